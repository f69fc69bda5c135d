//! Guesses an existing game's conventions from its maps.
//!
//! Names only suggest a rule. Each is then tried on the maps, and kept if the game mostly holds to it:
//! most warps lead to maps that exist, few of them land in what would be walls, and the ways between them stay open.

mod collision;
mod draft;
mod folders;
mod game_code;
mod host;
mod landings;
mod manifest;
mod map_warps;
mod measure;
mod proposals;
mod refine;
mod sources;
mod stock;
mod survey;
mod warps;
mod words;

use std::collections::BTreeSet;
use std::path::Path;

pub use self::manifest::EVERY_IMAGE;
use self::stock::Stock;
use self::survey::Survey;
use crate::diagnostic::{Error, counted, listed};
use crate::import::FileKind;
use crate::import::editor::{Level, is_own_warp};
use crate::script::{Glob, Globs};
use crate::world::Conventions;

/// How many rules of one kind are tried, as each trial goes over the whole game.
const MOST_TRIED: usize = 100;

#[derive(Default)]
struct Guess {
    include: Vec<String>,
    exclude: Vec<String>,
    has_images: bool,
    doubts_walls: bool,
    conventions: Option<Conventions>,
    /// The manifest's `host` field, as text.
    host: String,
    /// What was guessed, and on what evidence: one sentence each.
    notes: Vec<String>,
}

pub enum Folder {
    /// With a manifest for it, and the notes of the guess.
    HasContent { manifest: String, notes: Vec<String> },
    /// It may have loose images all the same.
    HasNone { has_images: bool },
}

pub fn guess(root: &Path) -> Result<Folder, Error> {
    let mut guess = Guess::default();
    let mut stock = Stock::take(root, &mut guess)?;
    guess.has_images = stock.found.iter().any(|name| FileKind::Image.fits(name));
    if stock.content.is_empty() {
        return Ok(Folder::HasNone { has_images: guess.has_images });
    }
    stock.leave_out_dead_folders(&mut guess);
    if !stock.levels.is_empty() {
        guess.notes.insert(0, format!("found {} from Tiled or LDtk", counted(stock.levels.len(), "map")));
        if lacks_its_art(&stock.levels) {
            guess.notes.push(
                "no tileset's image was found: if the art is kept elsewhere, add `rules: {\"file::missing\": Allow}`"
                    .into(),
            );
        }
        let survey = Survey::new(&stock.levels);
        guess.conventions = conventions(&survey, root, &mut guess.notes);
        guess.doubts_walls =
            guess.conventions.as_ref().is_some_and(|found| refine::doubts_walls(&survey, found, &mut guess.notes));
    }
    if stock.found.iter().any(|name| FileKind::Yarn.fits(name)) {
        host::guess(root, &mut guess)?;
    }
    let name = stock.root.file_name().map_or("game".into(), |name| name.to_string_lossy());
    Ok(Folder::HasContent { manifest: manifest::write(&name, &guess), notes: guess.notes })
}

fn lacks_its_art(levels: &[Level]) -> bool {
    let mut tilesets = levels.iter().flat_map(|level| &level.tilesets).peekable();
    tilesets.peek().is_some()
        && tilesets.all(|(_, tileset)| tileset.art.image.is_none() && tileset.art.collection.is_empty())
}

/// `None` if nothing was found, and the defaults serve as well as anything.
fn conventions(survey: &Survey, root: &Path, notes: &mut Vec<String>) -> Option<Conventions> {
    let mut conventions = Conventions::none();
    if let Some(property) = &survey.id_property {
        notes.push(format!("map ids: the map property `{}`, as objects name maps by it", property.value.pattern()));
        conventions.map_id = Some(property.clone());
    }
    warps::guess(survey, &mut conventions, notes);
    collision::guess(survey, &mut conventions, notes);
    refine::warps(survey, &mut conventions, notes);
    map_warps::guess_neighbours(survey, &mut conventions, notes);
    guess_external(survey, root, &mut conventions, notes);
    let has_warps = !conventions.warps.is_empty() || conventions.neighbours.value;
    if !has_warps && !survey.objects().any(|(_, object)| is_own_warp(object)) {
        notes
            .push("no object seems to lead to another map: if some do, describe them under `conventions.warps`".into());
    }
    if conventions.collision.is_empty() {
        notes.push("nothing seems to mark walls: if something does, describe it under `conventions.collision`".into());
    }
    (has_warps || !conventions.collision.is_empty()).then_some(conventions)
}

/// A target that is no map's file, but that the game's code has a word for, is the code's to provide.
fn guess_external(survey: &Survey, root: &Path, conventions: &mut Conventions, notes: &mut Vec<String>) {
    let lost = survey.all_trials(&conventions.warps).into_iter().filter(|trial| trial.to.is_none());
    let unknown: BTreeSet<String> = lost.filter_map(|trial| trial.address.map).collect();
    let named = game_code::named(root, &unknown);
    if !named.is_empty() {
        notes.push(format!("external: {}, which no map is called, but the game's code names", listed(&named, "and")));
        conventions.external = Globs(named.iter().map(|name| Glob::new(name)).collect());
    }
}
