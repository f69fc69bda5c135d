//! Yarn projects: each has its own node titles, variables and enums.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Languages, VariableRole, World};
use crate::diagnostic::{FileId, Spanned, Speller};
use crate::script::{Expr, NodeId, Type, Value, VariableId};

#[derive(Clone, Debug, Default)]
pub struct Namespace {
    /// The path of its project file or only script, without the ending. Empty for the scripts that no project lists.
    pub name: String,
    pub kind: NamespaceKind,
    /// Its scripts.
    pub files: Vec<FileId>,
    /// The node that each title opens. Filled in when the world is assembled.
    pub titles: FxHashMap<String, NodeId>,
    pub title_speller: Speller,
    /// Titles that need nothing to open them: a test plan does, or the node only holds declarations.
    pub standalone: FxHashSet<String>,
    pub declarations: Vec<Declaration>,
    pub declaration_speller: Speller,
    pub enums: Vec<Enum>,
    pub languages: Languages,
    /// Every variable that its scripts name, its own or the game's. Filled in by the linker.
    pub variables: FxHashMap<String, VariableId>,
    /// What the functions return that no manifest lists. Filled in by the linker.
    pub functions: FxHashMap<String, Type>,
    /// Some of its scripts could not be read, so a name that is not found is no fault.
    pub incomplete: bool,
    /// Not even all of its titles are known.
    pub lacks_titles: bool,
    /// Its project file is broken, so it may hold scripts that do not belong together.
    pub is_guessed: bool,
}

/// How much is known of the functions that a namespace's scripts call, when no manifest lists them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NamespaceKind {
    /// Part of a game, whose functions may take anything.
    #[default]
    Game,
    /// One script by itself, held to what Yarn Spinner's compiler could work out from it alone.
    Alone,
}

/// `<<declare $name = value as Type>>`, or a hidden variable of Yarn's own.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: Spanned<String>,
    pub value: Expr,
    pub stated_type: Option<Spanned<String>>,
    /// Its value is a formula, so it is not stored.
    pub smart: bool,
    pub role: VariableRole,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub name: Spanned<String>,
    /// Each case and the value that stands for it. The values differ, and are of one type.
    pub cases: Vec<(String, Value)>,
}

impl Namespace {
    /// Those of its titles that `title` may be a misspelling of.
    pub fn titles_like(&self, title: &str) -> Vec<&str> {
        self.title_speller.names_like(title, self.titles.keys().map(String::as_str))
    }

    /// Those of its declared variables that `name` may be a misspelling of.
    pub fn declared_like(&self, name: &str) -> Vec<&str> {
        self.declaration_speller.names_like(name, self.declarations.iter().map(|known| known.name.value.as_str()))
    }

    /// A name of this namespace's, made distinct from the same name in another.
    pub fn qualified(&self, name: &str) -> String {
        if self.name.is_empty() { name.to_owned() } else { format!("{}:{name}", self.name) }
    }
}

impl World {
    /// The namespace in which a node's computed jumps find their titles.
    pub fn namespace_of(&self, node: NodeId) -> Option<&Namespace> {
        Some(&self.namespaces[self.conversations[self.nodes[node].conversation].namespace?])
    }
}

/// Whether an id is `name`, but for the prefix of its Yarn project.
pub fn goes_by(id: &str, name: &str) -> bool {
    id == name || id.strip_suffix(name).is_some_and(|project| project.ends_with(':'))
}
