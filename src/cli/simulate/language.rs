//! `simulate --language`: puts the game into that language before it is played.

use super::Args;
use crate::cli::note;
use crate::diagnostic::{Error, Findings};
use crate::engine::Engine;
use crate::package;
use crate::play::wording::without_wording;
use crate::project::Project;
use crate::strings::phrasebook::{Phrasebook, choose_language};
use crate::world::is_same_language;

/// Gives the faults that kept a table from being read.
pub fn translate(project: &mut Project, args: &Args, wanted: &str) -> Result<Findings, Error> {
    project.refuse_rpgmaker("`--language` does not apply to it, as it has no tables of strings")?;
    let world = project.world();
    let mut faults = Findings::default();
    let phrasebook = match args.project.path.as_deref().filter(|path| package::is_package(path)) {
        Some(path) => package::Package::open(path)?.phrasebook(wanted)?,
        None => {
            let tables = world.localisations().filter(|(_, each)| each.strings.is_some());
            let offered: Vec<&str> =
                tables.map(|(_, each)| each.language.as_str()).chain(world.base_languages()).collect();
            let chosen = choose_language(wanted, &offered)?;
            Phrasebook::all(project, &mut faults, |language| is_same_language(language, chosen)).pop()
        }
    };
    // The game is written in it.
    let Some(phrasebook) = phrasebook else { return Ok(faults) };
    let engine = Engine::new(world);
    project.world.playthroughs = world.playthroughs.iter().map(|each| without_wording(&engine, each)).collect();
    if args.script.is_empty() && !std::mem::take(&mut project.world.test_plans).is_empty() {
        note(
            "note: test plans hold the original's words, so in another language only one that `--script` names is run",
        );
    }
    phrasebook.apply(&mut project.world);
    Ok(faults)
}
