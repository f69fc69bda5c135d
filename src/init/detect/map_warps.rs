//! Finds the ways between maps that no object states: in a map's own properties, and where maps touch.

use std::collections::BTreeSet;

use super::draft::Draft;
use super::proposals::{Proposal, numbered};
use super::survey::Survey;
use super::words::{goes, has_word, stays};
use crate::diagnostic::counted;
use crate::import::FileKind;
use crate::import::editor::{Property, ValueKind};
use crate::world::{Conventions, Direction, Placed, crossings, touching};

const SIDES: [(Direction, &[&str]); 4] = [
    (Direction::Up, &["north", "up", "top", "above", "n"]),
    (Direction::Down, &["south", "down", "bottom", "below", "s"]),
    (Direction::Left, &["west", "left", "w"]),
    (Direction::Right, &["east", "right", "e"]),
];

pub fn proposals(survey: &Survey, home: usize) -> impl Iterator<Item = Proposal> {
    let propose = move |property| whole_value(survey, home, property).or_else(|| in_record(survey, home, property));
    survey.levels[home].properties.iter().filter_map(propose).map(|warp| Proposal { warp, ..Proposal::default() })
}

/// Such as `north: cave`, or `next_level: maps/cave.tmx`.
fn whole_value(survey: &Survey, home: usize, property: &Property) -> Option<Draft> {
    let (path, rest) = match property.value.find([',', ';', '#', '|']) {
        Some(end) => (&property.value[..end], format!("{}*", &property.value[end..=end])),
        None => (property.value.as_str(), String::new()),
    };
    let (folder, file) = path.rsplit_once('/').map_or(("", path), |(_, file)| ("*/", file));
    let stem = match FileKind::of(file) {
        Some((FileKind::Image, _)) => return None,
        Some(_) => file.rsplit_once('.')?.0,
        None => file,
    };
    survey.find(stem, home).filter(|&target| target != home)?;
    let edge = SIDES.iter().find(|(_, words)| has_word(&property.name, words)).map(|(side, _)| *side);
    let pattern = match property.kind {
        ValueKind::File => "{map}".to_owned(),
        _ => format!("{folder}{{map}}{}{rest}", &file[stem.len()..]),
    };
    let draft = Draft { edge, ..Draft::default() }.reading(&format!("@map.{}", numbered(&property.name)), &pattern);
    ((edge.is_some() || goes(&property.name)) && !stays(&property.name)).then_some(draft)
}

/// A value that is itself JSON, with a member such as `"target": "cave"`.
fn in_record(survey: &Survey, home: usize, property: &Property) -> Option<Draft> {
    let pieces: Vec<&str> = property.value.trim_start().strip_prefix('{')?.split('"').collect();
    let names_map = |&&[key, colon, value]: &&[&str; 3]| {
        colon.trim() == ":" && goes(key) && survey.find(value, home).is_some_and(|target| target != home)
    };
    let [key, colon, _] = pieces.array_windows().find(names_map)?;
    let pattern = format!("*\"{key}\"{colon}\"{{map}}\"*");
    Some(Draft::default().reading(&format!("@map.{}", numbered(&property.name)), &pattern))
}

/// Maps that touch are joined if the player can walk from one to the other, and no warp joins any maps.
pub fn guess_neighbours(survey: &Survey, conventions: &mut Conventions, notes: &mut Vec<String>) {
    if survey.levels.iter().all(|level| level.placement.is_none()) || conventions.collision.is_empty() {
        return;
    }
    let terrains = survey.terrains(conventions);
    let placed: Vec<_> = (survey.levels.iter().zip(&terrains))
        .map(|(level, terrain)| Placed::new(level.placement.as_ref(), level.geometry(), terrain))
        .collect();
    let mut joined = BTreeSet::new();
    for (from, side, to) in touching(&placed) {
        if !crossings(&placed[from], side, &placed[to]).is_empty() {
            joined.extend([from, to]);
        }
    }
    if joined.is_empty() {
        return;
    }
    let evidence = format!("{} touch another where both have open ground", counted(joined.len(), "map"));
    let trials = survey.all_trials(&conventions.warps);
    conventions.neighbours.value = trials.iter().all(|trial| trial.to.is_none_or(|to| to == trial.from));
    notes.push(match conventions.neighbours.value {
        true => format!("neighbours: {evidence}"),
        false => format!("{evidence}: if the player walks across, add `neighbours: true` to `conventions`"),
    });
}
