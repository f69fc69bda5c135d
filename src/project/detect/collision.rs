//! Chooses the collision sources that a game's names suggest and its warps' landings bear out.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::survey::Survey;
use super::{MOST_TRIED, any_case, globs, manifest, mentions};
use crate::diagnostic::counted;
use crate::import::editor::{Object, terrain};
use crate::script::{Globs, Tile};
use crate::world::{CollisionSource, Conventions, ObjectRule, Terrain};

const SOLID: &[&str] = &[
    "collis", "collid", "colis", "kollis", "solid", "block", "obstac", "obstruct", "impass", "barrier", "unwalk",
    "nowalk",
];
/// These may as well be scenery, with doorways drawn in them.
const MAYBE_SOLID: &[&str] = &["wall"];

pub fn sounds_solid(name: &str) -> bool {
    sounds_like(name, SOLID)
}

fn sounds_like(name: &str, words: &[&str]) -> bool {
    let lower = name.to_lowercase();
    let is_denied = ["no", "non", "not", "un"]
        .iter()
        .filter_map(|no| lower.strip_prefix(no))
        .any(|rest| words.iter().any(|word| rest.trim_start_matches(['_', '-', ' ']).starts_with(word)));
    mentions(name, words)
        && !is_denied
        && !mentions(name, &["shadow", "top", "decor", "paper", "line", "sight", "light"])
}

/// Such a layer makes walls with no manifest too, so it takes much to doubt it.
fn is_default(layer: &str) -> bool {
    layer.to_lowercase().starts_with("collision")
}

pub fn guess(survey: &Survey, conventions: &mut Conventions, notes: &mut Vec<String>) {
    let mut landings = vec![Vec::new(); survey.levels.len()];
    survey.landings(&conventions.warps).into_iter().for_each(|(level, tile)| landings[level].push(tile));
    let total: usize = landings.iter().map(Vec::len).sum();
    let by_tiles = || tile_properties(survey).into_iter().chain(tile_shapes(survey));
    let strong = by_name(survey, SOLID).into_iter().chain(by_tiles()).collect();
    for candidates in [strong, by_name(survey, MAYBE_SOLID)] {
        let measured: Vec<_> =
            candidates.into_iter().take(MOST_TRIED).map(|source| best_form(survey, source, &landings)).collect();
        let widest = measured.iter().map(|(_, measure)| measure.maps).max().unwrap_or(0);
        for (source, measure) in measured {
            let written = manifest::source(&source);
            // Beside the game's own way, a name that a few maps use is more likely that of some scenery.
            let is_stray = 10 * measure.maps < widest && !mentions(&written, &["colli"]);
            let is_trusted = written.split('"').nth(1).is_some_and(is_default);
            if measure.blocked > 1 && measure.blocked * if is_trusted { 2 } else { 4 } > total {
                notes.push(format!(
                    "left out {written}, as {} of {total} warps would land in its walls",
                    measure.blocked
                ));
            } else if measure.maps > 0 && !is_stray {
                notes.push(format!("collision: {written}, which makes walls on {}", counted(measure.maps, "map")));
                conventions.collision.push(source);
            }
        }
        if !conventions.collision.is_empty() {
            return;
        }
    }
}

#[derive(Clone, Copy)]
struct Measure {
    /// How many maps have a wall from it.
    maps: usize,
    /// How many warps would land in those walls.
    blocked: usize,
}

fn measure(survey: &Survey, source: &CollisionSource, landings: &[Vec<Tile>]) -> Measure {
    let each = survey.levels.par_iter().zip(landings).map(|(level, landings)| {
        let grid = terrain(level, std::slice::from_ref(source));
        let is_wall = |tile: &Tile| grid.get(*tile) == Some(Terrain::Wall);
        (
            usize::from(grid.tiles_in(grid.bounds()).any(|tile| is_wall(&tile))),
            landings.iter().filter(|tile| is_wall(tile)).count(),
        )
    });
    let (maps, blocked) = each.reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    Measure { maps, blocked }
}

/// Some games paint open ground with the first tile of their collision tileset.
fn best_form(survey: &Survey, source: CollisionSource, landings: &[Vec<Tile>]) -> (CollisionSource, Measure) {
    let plain = measure(survey, &source, landings);
    let CollisionSource::Tiles { layer, visible_only, .. } = source.clone() else { return (source, plain) };
    let exempting = CollisionSource::Tiles { layer, first_of_tileset_walkable: true, visible_only };
    let exempt = measure(survey, &exempting, landings);
    let keeps_its_walls = 10 * exempt.maps >= 9 * plain.maps;
    // One landing among several may simply be a fault.
    let needed = landings.iter().map(Vec::len).sum::<usize>().clamp(1, 2);
    if keeps_its_walls && exempt.blocked + needed <= plain.blocked { (exempting, exempt) } else { (source, plain) }
}

/// Spellings that differ only in letter case are one name to a rule.
fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let names: BTreeSet<_> = names.collect();
    names.into_iter().map(|name| (name.to_lowercase(), name)).collect::<BTreeMap<_, _>>().into_values().collect()
}

fn by_name(survey: &Survey, words: &[&str]) -> Vec<CollisionSource> {
    let layers = || survey.levels.iter().flat_map(|level| &level.layers);
    let objects = || survey.objects().map(|(_, object)| object);
    let named = |name: &&str| sounds_like(name, words);
    let is_wall_layer = |name: &&str| named(name) || words == SOLID && is_default(name);
    let tiles =
        distinct(layers().filter(|layer| !layer.is_int_grid).map(|layer| layer.name.as_str()).filter(is_wall_layer));
    let mut sources: Vec<_> = (tiles.iter())
        .map(|name| CollisionSource::Tiles {
            layer: any_case(name),
            first_of_tileset_walkable: false,
            visible_only: false,
        })
        .collect();
    for class in distinct(objects().map(|object| object.class.as_str()).filter(named)) {
        let unless = exceptions(objects().filter(|object| object.class.eq_ignore_ascii_case(class)));
        sources.push(CollisionSource::Objects(ObjectRule { class: any_case(class), unless, ..ObjectRule::default() }));
    }
    let unclassed = || objects().filter(|object| object.class.is_empty());
    for layer in distinct(unclassed().map(|object| &*object.layer).filter(named)) {
        let unless = exceptions(unclassed().filter(|object| object.layer.eq_ignore_ascii_case(layer)));
        sources.push(CollisionSource::Objects(ObjectRule {
            class: globs([""]),
            layer: Some(any_case(layer)),
            unless,
            ..ObjectRule::default()
        }));
    }
    let int_grids: BTreeMap<_, _> =
        layers().filter(|layer| layer.is_int_grid).map(|layer| (&layer.name, &layer.value_names)).collect();
    sources.extend(int_grids.into_iter().filter_map(|(layer, values)| int_grid(layer, values, words)));
    sources
}

/// A wall that has properties which most lack is often one with a condition, or with an open side.
fn exceptions<'a>(objects: impl Iterator<Item = &'a Object>) -> Globs {
    let (mut uses, mut total) = (BTreeMap::<&str, usize>::new(), 0);
    for object in objects {
        total += 1;
        object.properties.given().for_each(|property| *uses.entry(&property.name).or_default() += 1);
    }
    globs(uses.into_iter().filter(|&(_, count)| 4 * count < total).map(|(name, _)| name))
}

/// The values that are named like walls; failing those, the lowest, if the layer is.
fn int_grid(layer: &str, names: &[(u32, String)], words: &[&str]) -> Option<CollisionSource> {
    let is_named = sounds_like(layer, words);
    let is_wall =
        |name: &str| sounds_like(name, words) || is_named && mentions(name, &["wall", "stone", "rock", "dirt"]);
    let walls: Vec<i64> = names.iter().filter(|(_, name)| is_wall(name)).map(|(value, _)| (*value).into()).collect();
    let values = match names {
        _ if !walls.is_empty() => Some(walls),
        _ if !is_named => return None,
        [] | [_] => None,
        _ => names.iter().map(|(value, _)| *value).min().map(|lowest| vec![lowest.into()]),
    };
    Some(CollisionSource::IntGrid { layer: globs([layer]), values })
}

fn tile_properties(survey: &Survey) -> Vec<CollisionSource> {
    let tilesets = survey.levels.iter().flat_map(|level| &level.tilesets);
    let properties = tilesets.flat_map(|(_, tileset)| tileset.tiles.values()).flat_map(|tile| tile.all_properties());
    let written: BTreeSet<_> = properties.map(|property| (property.name.as_str(), property.value.as_str())).collect();
    let means_wall = |&(name, value): &(&str, &str)| match value.to_lowercase().as_str() {
        _ if mentions(name, &["left", "right", "_up", "down", "bottom", "north", "south", "east", "west"]) => false,
        "true" | "1" | "yes" | "" => sounds_solid(name) || sounds_like(name, MAYBE_SOLID),
        "false" | "0" | "no" => !sounds_solid(name) && mentions(name, &["walkable", "passable"]),
        value => mentions(name, &["type", "kind", "terrain"]) && (sounds_solid(value) || value == "wall"),
    };
    let source = |(name, value): (&str, &str)| CollisionSource::TileProperty {
        name: globs([name]),
        value: value.to_owned(),
        layer: globs(["*"]),
        visible_only: false,
    };
    written.into_iter().filter(means_wall).map(source).collect()
}

fn tile_shapes(survey: &Survey) -> Option<CollisionSource> {
    let mut tiles =
        survey.levels.iter().flat_map(|level| &level.tilesets).flat_map(|(_, tileset)| tileset.tiles.values());
    tiles
        .any(|tile| !tile.shapes.is_empty())
        .then(|| CollisionSource::TileShapes { layer: globs(["*"]), visible_only: false })
}
