//! Writes guessed conventions as a manifest that an author can read and mend.

use crate::import::ron::quoted;
use crate::script::Globs;
use crate::world::{CollisionSource, Conventions, ObjectRule};

pub fn write(name: &str, conventions: Option<&Conventions>) -> String {
    let mut text = format!("(\n    format: 1,\n    name: {},\n", quoted(name));
    text += "    // Name the player's first tile to have reachability checked too:\n";
    text += "    // player: (start: \"MAP:X,Y\"),\n";
    if let Some(conventions) = conventions {
        text += "    // Guessed from the maps. Mend what the game does differently.\n    conventions: (\n";
        text.extend(
            conventions.map_id.iter().map(|name| format!("        map_id: Property({}),\n", quoted(name.pattern()))),
        );
        text += &list("collision", conventions.collision.iter().map(source));
        text += &list("warps", conventions.warps.iter().map(rule));
        text += &list("spots", conventions.spots.iter().map(rule));
        text += "    ),\n";
    }
    text + ")\n"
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
        .map(|(name, pattern)| format!("{}: {}", quoted(name.pattern()), quoted(&pattern.value)))
        .collect();
    fields([
        names("class", &rule.class),
        rule.layer.as_ref().and_then(|layer| names("layer", layer)),
        names("unless", &rule.unless),
        rule.step_on.then(|| "step_on: true".to_owned()),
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
