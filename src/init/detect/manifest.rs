//! Writes guessed conventions as a manifest that an author can read and mend.

use super::Guess;
use crate::import::ron::quoted;
use crate::script::Globs;
use crate::world::{CollisionSource, Conventions, ObjectRule, Terrain};

pub const EVERY_IMAGE: &str = "    // `pack` takes every image. To choose, write `images: [\"art/**\"]` instead.\n    atlas: (every_image: true),\n";

pub(super) fn write(name: &str, guess: &Guess) -> String {
    let mut text = format!("(\n    format: 1,\n    name: {},\n", quoted(name));
    text += "    // Name the player's first tile to have reachability checked too:\n";
    text += "    // player: (start: \"MAP:X,Y\"),\n";
    text += &texts("    ", "include", &guess.include);
    text += &texts("    ", "exclude", &guess.exclude);
    if guess.has_images {
        text += EVERY_IMAGE;
    }
    if guess.doubts_walls {
        text += "    // Many warps land in what was guessed to be walls. Delete this once the rest are true faults.\n";
        text += "    rules: {\"warp::blocked-landing\": Warning},\n";
    }
    if let Some(conventions) = &guess.conventions {
        text += "    // Guessed from the maps. Mend what the game does differently.\n    conventions: (\n";
        if let Some(name) = &conventions.map_id {
            text += &format!("        map_id: Property({}),\n", quoted(name.value.pattern()));
        }
        for (field, is_set) in [("any_case", conventions.any_case), ("neighbours", conventions.neighbours.value)] {
            if is_set {
                text += &format!("        {field}: true,\n");
            }
        }
        text += &texts("        ", "external", conventions.external.patterns());
        text += &terrain("floor", Terrain::Floor, conventions);
        text += &terrain("collision", Terrain::Wall, conventions);
        text += &list("warps", conventions.warps.iter().map(rule));
        text += &list("spots", conventions.spots.iter().map(rule));
        text += "    ),\n";
    }
    text + &guess.host + ")\n"
}

/// A field that lists texts: on one line if they fit, and not at all if there are none.
pub fn texts(indent: &str, field: &str, values: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const WIDEST: usize = 80;
    let values: Vec<_> = values.into_iter().map(|value| quoted(value.as_ref())).collect();
    match values.join(", ") {
        line if line.is_empty() => line,
        line if line.len() <= WIDEST => format!("{indent}{field}: [{line}],\n"),
        _ => format!("{indent}{field}: [\n{indent}    {},\n{indent}],\n", values.join(&format!(",\n{indent}    "))),
    }
}

fn terrain(field: &str, marks: Terrain, conventions: &Conventions) -> String {
    list(field, conventions.collision.iter().filter(|rule| rule.marks == marks).map(|rule| source(&rule.source)))
}

fn list(name: &str, entries: impl Iterator<Item = String>) -> String {
    let lines: String = entries.map(|entry| format!("            {entry},\n")).collect();
    if lines.is_empty() { lines } else { format!("        {name}: [\n{lines}        ],\n") }
}

/// `None` for no names, or for any.
fn names(field: &str, globs: &Globs) -> Option<String> {
    match &globs.patterns().collect::<Vec<_>>()[..] {
        [] | ["*"] => None,
        [name] => Some(format!("{field}: {}", quoted(name))),
        several => {
            Some(format!("{field}: [{}]", several.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", ")))
        }
    }
}

fn fields(fields: impl IntoIterator<Item = Option<String>>) -> String {
    format!("({})", fields.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

pub fn rule(rule: &ObjectRule) -> String {
    let read: Vec<_> = rule
        .read
        .iter()
        .map(|(name, pattern)| format!("{}: {}", quoted(&name.to_string()), quoted(&pattern.value)))
        .collect();
    fields([
        names("class", &rule.class),
        rule.layer.as_ref().and_then(|layer| names("layer", layer)),
        names("unless", &rule.unless),
        rule.tiles.then(|| "tiles: true".to_owned()),
        rule.step_on.then(|| "step_on: true".to_owned()),
        rule.counts_from_one.then(|| "counts_from_one: true".to_owned()),
        rule.edge.map(|side| format!("edge: {side:?}")),
        rule.anywhere.map(|tile| format!("anywhere: ({}, {})", tile.x, tile.y)),
        (!read.is_empty()).then(|| format!("read: {{{}}}", read.join(", "))),
    ])
}

pub fn source(source: &CollisionSource) -> String {
    match source {
        CollisionSource::Tiles { layer, first_of_tileset_walkable, .. } => {
            format!(
                "Tiles{}",
                fields([
                    names("layer", layer),
                    first_of_tileset_walkable.then(|| "walkable: FirstOfTileset".to_owned())
                ])
            )
        }
        CollisionSource::Objects(objects) => format!("Objects{}", rule(objects)),
        CollisionSource::TileProperty { name, value, .. } => {
            format!(
                "TileProperty{}",
                fields([names("name", name), (value != "true").then(|| format!("value: {}", quoted(value)))])
            )
        }
        CollisionSource::TileShapes { .. } => "TileShapes()".to_owned(),
        CollisionSource::IntGrid { layer, values } => {
            format!(
                "IntGrid{}",
                fields([names("layer", layer), values.as_ref().map(|values| format!("values: {values:?}"))])
            )
        }
    }
}
