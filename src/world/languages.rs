//! The languages of a game, as its manifest or a Yarn project lists them.

use super::World;
use crate::diagnostic::Spanned;
use crate::script::NamespaceId;

#[derive(Clone, Debug, Default)]
pub struct Languages {
    /// The code of the one that the game is written in, if that is stated.
    pub base: Option<String>,
    pub localisations: Vec<Localisation>,
}

/// Its paths are relative to the file that lists it.
#[derive(Clone, Debug)]
pub struct Localisation {
    /// Such as `de` or `pt-BR`.
    pub language: String,
    /// Its table of strings.
    pub strings: Option<Spanned<String>>,
    /// Its folder of voice files.
    pub assets: Option<Spanned<String>>,
}

impl World {
    /// Each with the Yarn project that lists it, or with `None` for the manifest.
    pub fn localisations(&self) -> impl Iterator<Item = (Option<NamespaceId>, &Localisation)> {
        let of_yarn = self.namespaces.iter().map(|(id, namespace)| (Some(id), &namespace.languages));
        let all = [(None, &self.settings.languages)].into_iter().chain(of_yarn);
        all.flat_map(|(owner, languages)| languages.localisations.iter().map(move |each| (owner, each)))
    }

    /// Those that any part of the game is written in.
    pub fn base_languages(&self) -> impl Iterator<Item = &str> {
        let own = (self.settings.manifest.is_some() || self.namespaces.is_empty()).then_some(None);
        own.into_iter().chain(self.namespaces.ids().iter().map(Some)).map(|namespace| self.base_language(namespace))
    }

    /// The language that a Yarn project, or else the rest of the game, is written in.
    pub fn base_language(&self, namespace: Option<NamespaceId>) -> &str {
        let own = namespace.and_then(|id| self.namespaces[id].languages.base.as_deref());
        own.or(self.settings.languages.base.as_deref()).unwrap_or("en")
    }
}

/// Codes are the same in any letter case, and with `_` for `-`.
pub fn is_same_language(one: &str, other: &str) -> bool {
    one.replace('_', "-").eq_ignore_ascii_case(&other.replace('_', "-"))
}
