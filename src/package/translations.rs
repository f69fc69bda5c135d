//! A package's translations: one file for each language.

use std::collections::BTreeSet;

use super::{Package, form};
use crate::diagnostic::{Error, Findings};
use crate::output::FileNames;
use crate::project::Project;
use crate::strings::phrasebook::{Phrasebook, choose_language};

/// Lists them in `game`, and gives each with the name of its file. `check` has reported a table that cannot be read.
pub(super) fn add(project: &Project, game: &mut form::Game) -> Vec<(String, form::Strings)> {
    let mut names = FileNames::default();
    let mut files = Vec::new();
    for Phrasebook { language, texts, yarn } in Phrasebook::all(project, &mut Findings::default(), |_| true) {
        let name = format!("strings/{}", names.claim(&language, "json"));
        game.translations.insert(language, name.clone());
        files.push((name, form::Strings { texts, yarn_projects: yarn }));
    }
    let bases: BTreeSet<&str> = project.world().base_languages().filter(|_| !files.is_empty()).collect();
    game.base_languages = bases.into_iter().map(str::to_owned).collect();
    files
}

impl Package {
    /// The codes of the languages that the game is translated into, in order.
    pub fn languages(&self) -> impl Iterator<Item = &str> {
        self.translations.keys().map(String::as_str)
    }

    /// The same package, with the game in one of its [`languages`](Package::languages), or in the one that it is
    /// written in. Texts with no translation stay as they were written. A save loads in any language.
    pub fn in_language(self, language: &str) -> Result<Package, Error> {
        let phrasebook = self.phrasebook(language)?;
        let mut package = Package::of(self.contents)?;
        if let Some(phrasebook) = phrasebook {
            phrasebook.apply(&mut package.world);
        }
        Ok(package)
    }

    /// `None` for the language that the game is written in.
    pub(crate) fn phrasebook(&self, wanted: &str) -> Result<Option<Phrasebook>, Error> {
        if self.translations.is_empty() {
            return Err(Error::Usage("this package has no translations".into()));
        }
        let offered: Vec<&str> = self.languages().chain(self.base_languages.iter().map(String::as_str)).collect();
        let language = choose_language(wanted, &offered)?;
        let Some(name) = self.translations.get(language) else { return Ok(None) };
        let form::Strings { texts, yarn_projects } = self.contents.json(name)?;
        Ok(Some(Phrasebook { language: language.to_owned(), texts, yarn: yarn_projects }))
    }
}
