//! Guesses an existing game's conventions from its maps.
//!
//! Names only suggest a rule. Each is then tried on the maps, and kept if the game mostly holds to it:
//! most warps lead to maps that exist, and few of them land in what would be walls.

mod collision;
mod manifest;
mod proposals;
mod survey;
mod warps;

use std::path::Path;

use rayon::prelude::*;

use self::survey::Survey;
use super::{Request, discover, read};
use crate::diagnostic::{Error, Findings, counted};
use crate::import::editor::{Level, Levels};
use crate::import::{FileKind, Files, ldtk, tiled};
use crate::script::{Glob, Globs};
use crate::world::{Conventions, Settings};

/// How many rules of one kind are tried, as each trial goes over the whole game.
const MOST_TRIED: usize = 100;

pub struct Guess {
    pub manifest: String,
    /// What was guessed, and on what evidence: one sentence each.
    pub notes: Vec<String>,
}

/// A manifest for the game in `root`; `None` if the folder has no content.
pub fn guess(root: &Path) -> Result<Option<Guess>, Error> {
    let location = Request { path: Some(root.to_owned()), folder_alone: true, ..Request::default() }.locate()?;
    let mut files = Files::new(location.root.clone());
    let found = discover::files(&location, &Settings::default(), &mut Findings::default())?;
    files.tiled.find_projects(&found);
    let content: Vec<Levels> =
        found.par_iter().filter_map(|name| levels(name, &files)).filter(|file| !file.foreign).collect();
    if content.is_empty() {
        return Ok(None);
    }
    let levels: Vec<_> = content.into_iter().flat_map(|file| file.levels).collect();
    let name = location.root.file_name().map_or("game".into(), |name| name.to_string_lossy());
    let mut notes = Vec::new();
    let conventions = (!levels.is_empty()).then(|| {
        notes.push(format!("found {} from Tiled or LDtk", counted(levels.len(), "map")));
        if lacks_its_art(&levels) {
            notes.push(
                "no tileset's image was found: if the art is kept elsewhere, add `rules: {\"file::missing\": Allow}`"
                    .into(),
            );
        }
        conventions(&Survey::new(&levels), &mut notes)
    });
    Ok(Some(Guess { manifest: manifest::write(&name, conventions.flatten().as_ref()), notes }))
}

/// `None` for a file that is no content. Its faults are left for `validate` to report.
fn levels(name: &str, files: &Files) -> Option<Levels> {
    let (kind, id) = FileKind::of(name)?;
    let (input, findings) = (|| read::input(name, kind, id, files), &mut Findings::default());
    match kind {
        FileKind::Image | FileKind::TiledProject => None,
        FileKind::TiledXml | FileKind::TiledJson | FileKind::Json => Some(tiled::levels(&input()?, files, findings)),
        FileKind::Ldtk => Some(ldtk::levels(&input()?, files, &collision::sounds_solid, findings)),
        _ => Some(Levels::default()),
    }
}

fn lacks_its_art(levels: &[Level]) -> bool {
    let mut tilesets = levels.iter().flat_map(|level| &level.tilesets).peekable();
    tilesets.peek().is_some()
        && tilesets.all(|(_, tileset)| tileset.art.image.is_none() && tileset.art.collection.is_empty())
}

/// `None` if nothing was found, and the defaults serve as well as anything.
fn conventions(survey: &Survey, notes: &mut Vec<String>) -> Option<Conventions> {
    let mut conventions =
        Conventions { collision: Vec::new(), warps: Vec::new(), spots: Vec::new(), ..Conventions::default() };
    if let Some(property) = &survey.id_property {
        notes.push(format!("map ids: the map property `{}`, as objects name maps by it", property.pattern()));
        conventions.map_id = Some(property.clone());
    }
    warps::guess(survey, &mut conventions, notes);
    collision::guess(survey, &mut conventions, notes);
    warps::refine(survey, &mut conventions, notes);
    if conventions.warps.is_empty() {
        notes
            .push("no object seems to lead to another map: if some do, describe them under `conventions.warps`".into());
    }
    if conventions.collision.is_empty() {
        notes.push("nothing seems to mark walls: if something does, describe it under `conventions.collision`".into());
    }
    (!conventions.warps.is_empty() || !conventions.collision.is_empty()).then_some(conventions)
}

/// Whether a name holds one of some words, in any letter case.
fn mentions(name: &str, words: &[&str]) -> bool {
    let name = name.to_lowercase();
    words.iter().any(|word| name.contains(word))
}

fn globs(names: impl IntoIterator<Item = impl AsRef<str>>) -> Globs {
    Globs(names.into_iter().map(|name| Glob::new(name.as_ref())).collect())
}

/// The manifest matches a name in any letter case, and so must a trial.
fn any_case(name: &str) -> Globs {
    Globs(vec![Glob::any_case(name)])
}
