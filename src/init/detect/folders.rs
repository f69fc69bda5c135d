//! Finds the folders whose content is plainly not the game: old copies, tests, libraries and samples.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::proposals;
use super::survey::Survey;
use super::words::words_of;
use crate::import::FileKind;
use crate::import::editor::Level;

/// A folder with one of these words in its name is not the game.
const DEAD: &[&str] = &["old", "backup", "backups", "bak", "unused", "deprecated", "obsolete", "trash"];
/// A folder with exactly one of these names is not the game either.
const FOREIGN: &[&str] = &[
    "node_modules",
    "bower_components",
    "packagecache",
    "vendor",
    "third_party",
    "thirdparty",
    "test",
    "tests",
    "fixtures",
    "site-packages",
];
/// A folder with one of these names is not the game if its maps are copies, or lack their art.
const SUSPECT: &[&str] = &[
    "example",
    "examples",
    "sample",
    "samples",
    "demo",
    "demos",
    "template",
    "templates",
    "lib",
    "libs",
    "libraries",
    "build",
    "dist",
    "bin",
    "out",
    "target",
    "debug",
    "release",
    "docs",
    "archive",
    "export",
    "exports",
];

/// A content file, by what tells whether it is part of the game.
pub struct File<'a> {
    pub name: &'a str,
    /// Places in [`Survey::levels`]; none for a Yarn script.
    pub levels: std::ops::Range<usize>,
    /// It is broken, or refers to a file that is not there.
    pub is_faulty: bool,
}

pub fn is_in(name: &str, folder: &str) -> bool {
    name.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

fn is_named_dead(folder: &str) -> bool {
    let name = folder.rsplit('/').next().unwrap_or(folder);
    let words: Vec<_> = words_of(name).collect();
    let is_dead = |word: &String| DEAD.contains(&word.trim_end_matches(|sign: char| sign.is_ascii_digit()));
    // `old_town` is a place.
    let is_place = words.len() > 1 && words[0] == "old" && !words[1].starts_with("map");
    FOREIGN.contains(&name.to_lowercase().as_str()) || words.iter().any(is_dead) && !is_place
}

/// The folders that are not the game, each with the reason. A folder that the rest of the game leads into is never
/// among them.
pub fn dead(files: &[File], survey: &Survey) -> Vec<(String, &'static str)> {
    let mut folders = BTreeMap::<&str, Vec<&File>>::new();
    for file in files {
        for (end, _) in file.name.match_indices('/') {
            folders.entry(&file.name[..end]).or_default().push(file);
        }
    }
    let mut dead: Vec<(String, &str)> = Vec::new();
    // Folders that are dead by their names are found first, so that the others are compared with the real game alone.
    for by_name in [true, false] {
        for (folder, inside) in &folders {
            let is_live = |file: &&File| dead.iter().all(|(known, _)| !is_in(file.name, known));
            if !inside.iter().any(is_live) {
                continue;
            }
            let outside = || files.iter().filter(|file| !is_in(file.name, folder)).filter(is_live).collect::<Vec<_>>();
            let reason = match by_name {
                true => is_named_dead(folder).then_some("its name says that it is not the game"),
                false => by_evidence(folder, inside, &outside(), survey),
            };
            let Some(reason) = reason else { continue };
            let mut outside = outside();
            outside.retain(|file| !file.name.match_indices('/').any(|(end, _)| is_named_dead(&file.name[..end])));
            let has_kin = |file: &&File| outside.iter().any(|other| other.levels.is_empty() == file.levels.is_empty());
            if inside.iter().all(has_kin) && !leads_into(&outside, inside, survey) {
                dead.retain(|(known, _)| !is_in(known, folder));
                dead.push(((*folder).to_owned(), reason));
            }
        }
    }
    dead.sort();
    dead
}

fn by_evidence(folder: &str, inside: &[&File], outside: &[&File], survey: &Survey) -> Option<&'static str> {
    let is_suspect = words_of(folder.rsplit('/').next()?).any(|word| SUSPECT.contains(&word.as_str()));
    if inside.iter().any(|file| file.levels.is_empty()) {
        return None;
    }
    let is_tmx = |file: &&File| FileKind::TiledXml.fits(file.name);
    let may_be_export = !inside.iter().any(is_tmx);
    if is_suspect || may_be_export {
        let likeness = |level: &'_ Level| (level.name.clone(), level.bounds);
        let originals = outside.iter().filter(|file| is_suspect || is_tmx(file));
        let known: FxHashSet<_> =
            originals.flat_map(|file| &survey.levels[file.levels.clone()]).map(likeness).collect();
        if inside
            .iter()
            .flat_map(|file| &survey.levels[file.levels.clone()])
            .all(|level| known.contains(&likeness(level)))
        {
            return Some("its maps are copies of others");
        }
    }
    let faulty = inside.iter().filter(|file| file.is_faulty).count();
    let sound_outside = outside.iter().filter(|file| !file.is_faulty && !file.levels.is_empty()).count();
    let lacks_art = match is_suspect {
        true => 2 * faulty > inside.len() && sound_outside > 0,
        false => faulty == inside.len() && faulty > 1 && sound_outside > 10 * inside.len(),
    };
    lacks_art.then_some("its maps lack their files, and no other map leads to them")
}

fn leads_into(outside: &[&File], inside: &[&File], survey: &Survey) -> bool {
    let inside: BTreeSet<usize> = inside.iter().flat_map(|file| file.levels.clone()).collect();
    let outside: Vec<usize> = outside.iter().flat_map(|file| file.levels.clone()).collect();
    let known: BTreeSet<_> = outside.iter().map(|&level| &survey.ids[level]).collect();
    outside.iter().any(|&home| {
        let mut targets = survey.levels[home].objects.iter().flat_map(|object| proposals::of(survey, home, object));
        targets.any(|found| {
            !found.is_weak && found.target.is_some_and(|to| inside.contains(&to) && !known.contains(&survey.ids[to]))
        })
    })
}
