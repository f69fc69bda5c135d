//! What the game's own code provides to scripts.

use super::{Definitions, Glob, Globs, HostFunctionId, Id, Value, is_effect};
use crate::diagnostic::Span;

#[derive(Clone, Debug, Default)]
pub struct Host {
    /// With no manifest, every command and conversation is the host's, and every function that Yarn lacks.
    pub owns_everything: bool,
    pub variables: Globs,
    /// The variables whose possible values are listed. `variables` matches each of them too.
    pub values: Vec<HostVariable>,
    pub commands: Globs,
    pub functions: Vec<HostFunction>,
    pub conversations: Globs,
    pub items: Globs,
    pub aliases: Vec<Alias>,
    pub definitions: Definitions,
}

#[derive(Clone, Debug)]
pub struct HostVariable {
    pub name: String,
    pub span: Span,
    /// What the game's own code can set it to: never empty, and all of one type.
    pub values: Vec<Value>,
}

#[derive(Clone, Debug)]
pub struct HostFunction {
    pub name: Glob,
    /// What it can return: never empty, and all of one type. The simulator takes the first.
    pub values: Vec<Value>,
}

/// Says which effect a command of the game's amounts to: `"add_item {i} {n}": "give {i} {n}"`.
#[derive(Clone, Debug)]
pub struct Alias {
    pub pattern: String,
    pub meaning: String,
    pub span: Span,
}

impl Host {
    /// Yarn's hidden variables have no `$`, and are never the host's, even under `*`.
    pub fn has_variable(&self, name: &str) -> bool {
        name.starts_with('$') && self.variables.matches(name)
    }

    /// An exact name wins over a glob.
    pub fn function(&self, name: &str) -> Option<HostFunctionId> {
        let exact = self.functions.iter().position(|function| function.name.pattern() == name);
        exact
            .or_else(|| self.functions.iter().position(|function| function.name.matches(name)))
            .map(HostFunctionId::new)
    }

    pub fn has_command(&self, name: &str) -> bool {
        self.owns_everything
            || self.commands.matches(name)
            || self.aliases.iter().any(|alias| alias.command() == name)
            || self.definitions.incomplete && !is_effect(name)
    }
}

impl Alias {
    pub fn command(&self) -> &str {
        self.pattern.split_whitespace().next().unwrap_or_default()
    }

    /// The effect that a command of these words stands for, if they fit the pattern.
    pub fn expand(&self, words: &[&str]) -> Option<String> {
        let pattern: Vec<&str> = self.pattern.split_whitespace().collect();
        let is_slot = |word: &str| word.starts_with('{') && word.ends_with('}');
        let fits = pattern.len() == words.len()
            && pattern.iter().zip(words).all(|(wanted, word)| is_slot(wanted) || wanted == word);
        let fill = |piece: &str| {
            let slot = pattern.iter().zip(words).find(|(slot, _)| is_slot(slot) && piece.ends_with(**slot));
            slot.map_or_else(
                || piece.to_owned(),
                |(slot, word)| format!("{}{word}", &piece[..piece.len() - slot.len()]),
            )
        };
        fits.then(|| self.meaning.split_inclusive('}').map(fill).collect())
    }
}
