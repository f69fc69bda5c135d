//! A rule for objects as plain text, so that equal proposals can be counted.

use crate::diagnostic::Spanned;
use crate::script::{Glob, Globs};
use crate::world::{Direction, ObjectRule, ReadKey};

/// An empty `class` or `layer` is any.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Draft {
    pub class: String,
    pub layer: String,
    pub unless: Option<String>,
    /// Keys and patterns. In a warp's rule, the first holds the map.
    pub read: Vec<(String, String)>,
    pub tiles: bool,
    pub edge: Option<Direction>,
}

impl Draft {
    pub fn of_class(class: &str) -> Draft {
        Draft { class: class.to_lowercase(), ..Draft::default() }
    }

    pub fn reading(mut self, key: &str, pattern: &str) -> Draft {
        self.read.push((key.to_owned(), pattern.to_owned()));
        self
    }

    pub fn rule(&self) -> ObjectRule {
        let entry = |(key, pattern): &(String, String)| {
            (ReadKey::parse(key), Spanned { value: pattern.clone(), ..Spanned::default() })
        };
        ObjectRule {
            class: any_case([if self.class.is_empty() { "*" } else { &self.class }]),
            layer: (!self.layer.is_empty()).then(|| any_case([&self.layer])),
            unless: any_case(&self.unless),
            read: self.read.iter().map(entry).collect(),
            tiles: self.tiles,
            edge: self.edge,
            ..ObjectRule::default()
        }
    }
}

/// The manifest matches a name in any letter case, and so must a trial.
pub fn any_case(names: impl IntoIterator<Item = impl AsRef<str>>) -> Globs {
    Globs(names.into_iter().map(|name| Glob::any_case(name.as_ref())).collect())
}
