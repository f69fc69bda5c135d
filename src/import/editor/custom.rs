//! Gathers what the game's own code may want of a level: its custom properties, and the objects that are no entity.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::{ALLOW, Level, Object, Outline, Property, ValueKind, makes_walls};
use crate::world::{Conventions, CustomData, Entity, MapExtras, PlainObject, TileExtras};

/// Takes the level's data layers out of it.
pub fn extras(level: &mut Level, entities: &[Entity], conventions: &Conventions) -> MapExtras {
    let mut layers = std::mem::take(&mut level.data_layers);
    for layer in &mut layers {
        layer.makes_terrain = makes_walls(&conventions.collision, &layer.name);
    }
    let of_entities: FxHashSet<_> = entities.iter().map(|entity| entity.span).collect();
    let others = level.objects.iter().filter(|object| !object.is_painted && !of_entities.contains(&object.span));
    MapExtras {
        properties: custom_data(&level.properties.0),
        tiles: tiles(level),
        objects: others.map(plain_object).collect(),
        layers,
        named_files: named_files(level, entities),
    }
}

/// A warp's properties are left out: the file that one names is the map that it leads to.
fn named_files(level: &Level, entities: &[Entity]) -> BTreeSet<String> {
    let warps: FxHashSet<_> =
        entities.iter().filter(|entity| entity.destination().is_some()).map(|entity| entity.span).collect();
    let of_objects =
        level.objects.iter().filter(|object| !warps.contains(&object.span)).map(|object| &object.properties);
    let of_layers = level.layer_properties.iter().map(|(_, properties)| properties);
    let tiles = level.tilesets.iter().flat_map(|(_, tileset)| tileset.tiles.values());
    let of_tiles = tiles.flat_map(|tile| [&tile.properties, &tile.defaults]);
    let all = of_objects.chain(of_layers).chain(of_tiles).chain([&level.properties]).flat_map(|each| &each.0);
    let files = all.filter(|property| property.kind == ValueKind::File && !property.value.is_empty());
    files.map(|property| property.value.clone()).collect()
}

/// The items of a list become one array again. A member of a nested value keeps its name, `parent.member`.
pub fn custom_data<'a>(properties: impl IntoIterator<Item = &'a Property>) -> CustomData {
    let mut data = CustomData::new();
    for property in properties {
        if property.kind == ValueKind::Class || property.name.eq_ignore_ascii_case(ALLOW) {
            continue;
        }
        let value = json_value(property);
        match data.get_mut(&property.name) {
            Some(Value::Array(items)) => items.push(value),
            // Tiled writes each name once, but a file from elsewhere may not.
            Some(first) => *first = Value::Array(vec![first.take(), value]),
            None => {
                data.insert(property.name.clone(), if property.is_item { Value::Array(vec![value]) } else { value });
            }
        }
    }
    data
}

fn json_value(property: &Property) -> Value {
    let text = || Value::String(property.value.clone());
    match property.kind {
        ValueKind::Unset => Value::Null,
        ValueKind::Reference => text(),
        _ if property.is_literal => serde_json::from_str(&property.value).unwrap_or_else(|_| text()),
        _ => text(),
    }
}

fn tiles(level: &Level) -> BTreeMap<u32, TileExtras> {
    let mut tiles = BTreeMap::new();
    for (first, tileset) in &level.tilesets {
        for (&tile, info) in &tileset.tiles {
            let properties = custom_data(info.properties.0.iter().chain(&info.defaults.0));
            if !info.class.is_empty() || !properties.is_empty() {
                tiles.insert(first.saturating_add(tile), TileExtras { class: info.class.clone(), properties });
            }
        }
        for (&tile, text) in &tileset.tile_texts {
            let extras = tiles.entry(first.saturating_add(tile)).or_default();
            extras.properties.insert("data".to_owned(), text.clone().into());
        }
    }
    tiles
}

fn plain_object(object: &Object) -> PlainObject {
    let (shape, points) = match &object.shape.outline {
        Outline::Rectangle => ("rectangle", Vec::new()),
        Outline::Ellipse => ("ellipse", Vec::new()),
        Outline::Capsule => ("capsule", Vec::new()),
        Outline::Point => ("point", Vec::new()),
        Outline::Polygon(points) => ("polygon", points.clone()),
        Outline::Polyline(points) => ("polyline", points.clone()),
    };
    PlainObject {
        editor_id: object.reference.clone(),
        name: object.name.clone(),
        class: object.class.clone(),
        layer: object.layer.to_string(),
        shape,
        at: object.shape.at,
        size: object.shape.size,
        points,
        properties: custom_data(&object.properties.0),
    }
}
