//! Lists what could mark a game's walls, by the names in its maps and tilesets.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::{Draft, any_case};
use super::survey::Survey;
use super::words::{BORDERS, MAYBE_SOLID, OBSTACLES, OPEN, SOLID, WALKABLE, means_wall, mentions, sounds_like};
use crate::import::editor::{CellLayer, Object, Outline, reading};
use crate::script::Globs;
use crate::world::{CollisionSource, Conventions, ObjectRule};

/// Whether a layer of this name makes walls under the default conventions.
fn is_default(layer: &str) -> bool {
    layer.to_lowercase().starts_with("collision")
}

/// What is drawn in tiles may be scenery, but shapes and IntGrid values are there for the game's code.
pub fn marks_walls(name: &str) -> bool {
    sounds_like(name, SOLID) || sounds_like(name, MAYBE_SOLID)
}

/// What is plainly there to stop the player.
pub fn plain(survey: &Survey, conventions: &Conventions) -> Vec<CollisionSource> {
    let marked = marked_layers(survey);
    let is_marked = |name: &str| marked.contains(&name.to_lowercase());
    let mut sources = tile_layers(survey, |layer| {
        let is_hidden_wall = !layer.visible && marks_walls(&layer.name);
        sounds_like(&layer.name, SOLID) || is_default(&layer.name) || is_marked(&layer.name) || is_hidden_wall
    });
    let objects = || survey.objects().map(|(_, object)| object);
    let layers = distinct(objects().map(|object| &*object.layer).filter(|name| marks_walls(name) || is_marked(name)));
    sources.extend(layers.iter().map(|layer| object_layer(survey, layer, conventions)));
    let elsewhere = || objects().filter(|object| !layers.contains(&object.layer.to_lowercase()));
    for class in distinct(elsewhere().map(|object| object.class.as_str()).filter(|class| marks_walls(class))) {
        sources.push(with_exceptions(survey, Draft::of_class(&class).rule()));
    }
    let unclassed = || elsewhere().filter(|object| !marks_walls(&object.class));
    for name in distinct(unclassed().map(|object| object.name.as_str()).filter(|name| marks_walls(name))) {
        // One object of such a name is a thing in the story, such as a wall that gives way.
        if unclassed().filter(|object| object.name.eq_ignore_ascii_case(&name)).nth(2).is_some() {
            sources.push(with_exceptions(survey, Draft::default().reading("@name", &name).rule()));
        }
    }
    let flags = unclassed().filter(|object| !object.is_tile).flat_map(|object| object.properties.iter());
    let flags: BTreeSet<_> = flags.map(|flag| (flag.name.as_str(), flag.value.as_str())).collect();
    for (name, value) in flags.into_iter().filter(|(name, value)| !value.is_empty() && means_wall(name, value)) {
        sources.push(CollisionSource::Objects(Draft::default().reading(name, value).rule()));
    }
    sources.extend(int_grids(survey).into_iter().filter_map(|(layer, values)| int_grid(layer, values)));
    sources.extend(tile_properties(survey));
    sources.extend(tile_shapes(survey));
    sources
}

/// What stops the player in some games, beside their plain walls.
pub fn companions(survey: &Survey, conventions: &Conventions) -> Vec<CollisionSource> {
    let mut sources = tile_layers(survey, |layer| sounds_like(&layer.name, BORDERS));
    // Where walls are shapes on a layer named for them, so is the water that the player cannot enter.
    let is_wall_layer = |layer: &Globs| layer.patterns().any(|name| mentions(name, &["wall"]));
    let names_things = conventions.collision.iter().any(|rule| {
        matches!(&rule.source, CollisionSource::Objects(objects) if objects.layer.as_ref().is_some_and(is_wall_layer))
    });
    let layers =
        bare_layers(survey).into_iter().filter(|layer| mentions(layer, &["water"]) || mentions(layer, OBSTACLES));
    let layers = layers.filter(|layer| names_things && !marks_walls(layer));
    sources.extend(layers.map(|layer| object_layer(survey, &layer, conventions)));
    sources
}

/// What marks either the floor or the walls.
pub fn walkable(survey: &Survey, conventions: &Conventions) -> Vec<CollisionSource> {
    let is_named = |name: &str| sounds_like(name, WALKABLE) && !sounds_like(name, SOLID);
    let mut sources = tile_layers(survey, |layer| is_named(&layer.name));
    let grids = int_grids(survey).into_keys().filter(|layer| is_named(layer));
    sources.extend(grids.map(|layer| CollisionSource::IntGrid { layer: any_case([layer]), values: None }));
    let layers = bare_layers(survey).into_iter().filter(|layer| is_named(layer));
    sources.extend(layers.map(|layer| object_layer(survey, &layer, conventions)));
    sources
}

/// Layers of tiles that are named after walls, and may be only their pictures.
pub fn drawn(survey: &Survey) -> Vec<CollisionSource> {
    tile_layers(survey, |layer| sounds_like(&layer.name, MAYBE_SOLID) && !sounds_like(&layer.name, SOLID))
}

/// Sources whose names say nothing, but which could hardly be anything but walls: layers of bare shapes, and IntGrid
/// values.
pub fn nameless(survey: &Survey, conventions: &Conventions) -> Vec<CollisionSource> {
    let mut sources: Vec<_> = bare_layers(survey)
        .into_iter()
        .filter(|layer| !mentions(layer, &["bound", "camera", "zone", "room", "spawn", "light", "water", "grass"]))
        .map(|layer| Draft { layer, ..Draft::default() }.rule())
        .map(|rule| ObjectRule { class: any_case([""]), ..rule })
        .filter(|rule| survey.trials(rule, &conventions.warps).len() >= 3 * survey.levels.len().min(4))
        .map(CollisionSource::Objects)
        .collect();
    for (layer, names) in int_grids(survey).into_iter().filter(|(layer, _)| !mentions(layer, OPEN)) {
        sources.extend(closed_values(layer, names));
    }
    sources
}

/// Spellings that differ only in letter case are one name to a rule.
fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> BTreeSet<String> {
    names.collect::<BTreeSet<_>>().into_iter().map(str::to_lowercase).collect()
}

fn tile_layers(survey: &Survey, is_meant: impl Fn(&CellLayer) -> bool) -> Vec<CollisionSource> {
    let layers = survey.levels.iter().flat_map(|level| &level.layers);
    let names = distinct(layers.filter(|layer| !layer.is_int_grid && is_meant(layer)).map(|layer| layer.name.as_str()));
    let source = |name| CollisionSource::Tiles {
        layer: any_case([name]),
        first_of_tileset_walkable: false,
        visible_only: false,
    };
    names.into_iter().map(source).collect()
}

/// The names of the layers that a property such as `collides` marks, on most of the maps that have them.
fn marked_layers(survey: &Survey) -> BTreeSet<String> {
    let layers = survey.levels.iter().flat_map(|level| &level.layer_properties);
    let mut marks = BTreeMap::<String, usize>::new();
    for (name, _) in layers.filter(|(_, properties)| properties.iter().any(|flag| means_wall(&flag.name, &flag.value)))
    {
        *marks.entry(name.to_lowercase()).or_default() += 1;
    }
    let uses = |name: &str| {
        let cell_layers = survey.levels.iter().flat_map(|level| &level.layers);
        cell_layers.filter(|layer| layer.name.eq_ignore_ascii_case(name)).count()
    };
    marks.into_iter().filter(|(name, marked)| 2 * marked > uses(name)).map(|(name, _)| name).collect()
}

/// The object layers that hold next to nothing but shapes with no name and no property.
fn bare_layers(survey: &Survey) -> BTreeSet<String> {
    let is_bare = |object: &Object| {
        let has_inside = !matches!(object.shape.outline, Outline::Point);
        has_inside
            && !object.is_tile
            && object.name.is_empty()
            && object.class.is_empty()
            && object.properties.0.is_empty()
    };
    let mut counts = BTreeMap::<String, (usize, usize)>::new();
    for (_, object) in survey.objects() {
        let (bare, all) = counts.entry(object.layer.to_lowercase()).or_default();
        *bare += usize::from(is_bare(object));
        *all += 1;
    }
    counts
        .into_iter()
        .filter(|(name, (bare, all))| 5 * bare >= 4 * all && !name.is_empty())
        .map(|(name, _)| name)
        .collect()
}

/// A source for all the objects of a layer. If some are warps or are named after open ground, it takes only those with
/// no class.
fn object_layer(survey: &Survey, layer: &str, conventions: &Conventions) -> CollisionSource {
    let mut rule = Draft { layer: layer.to_owned(), ..Draft::default() }.rule();
    let is_other = |(level, object): (usize, &Object)| {
        !object.class.is_empty()
            && object.layer.eq_ignore_ascii_case(layer)
            && (mentions(&object.class, OPEN)
                || reading::first_fit(&conventions.warps, object, &survey.levels[level]).is_some())
    };
    if survey.objects().any(is_other) {
        let classes = survey.objects().filter(|(_, object)| object.layer.eq_ignore_ascii_case(layer));
        let classes = classes.map(|(_, object)| object.class.as_str());
        rule.class = any_case(distinct(classes.filter(|class| class.is_empty() || marks_walls(class))));
    }
    with_exceptions(survey, rule)
}

/// A wall that has a property which most lack, and which speaks of a way through, is no plain wall.
fn with_exceptions(survey: &Survey, rule: ObjectRule) -> CollisionSource {
    const WAYS_THROUGH: &[&str] = &[
        "oneway",
        "one_way",
        "one-way",
        "enter",
        "exit",
        "pass",
        "through",
        "sensor",
        "trigger",
        "platform",
        "ignore",
        "disable",
        "unless",
        "condition",
    ];
    let trials = survey.trials(&rule, &[]);
    let mut uses = BTreeMap::<&str, usize>::new();
    for property in trials.iter().filter_map(|trial| trial.object).flat_map(|object| object.properties.given()) {
        *uses.entry(&property.name).or_default() += 1;
    }
    uses.retain(|name, count| 4 * *count < trials.len() && mentions(name, WAYS_THROUGH));
    CollisionSource::Objects(ObjectRule { unless: any_case(uses.into_keys()), ..rule })
}

fn int_grids<'a>(survey: &Survey<'a>) -> BTreeMap<&'a str, &'a [(u32, String)]> {
    let layers = survey.levels.iter().flat_map(|level| &level.layers).filter(|layer| layer.is_int_grid);
    layers.map(|layer| (layer.name.as_str(), &layer.value_names[..])).collect()
}

/// The values of an IntGrid that are walls. If the layer is named after walls, all are, but for those named after open
/// ground. Otherwise only those named after obstacles are.
fn int_grid(layer: &str, names: &[(u32, String)]) -> Option<CollisionSource> {
    if marks_walls(layer) {
        return closed_values(layer, names);
    }
    let is_wall = |name: &str| marks_walls(name) || sounds_like(name, OBSTACLES) && !mentions(name, OPEN);
    let walls = names.iter().filter(|(_, name)| is_wall(name)).map(|(value, _)| (*value).into()).collect();
    let is_meant = names.iter().any(|(_, name)| marks_walls(name));
    is_meant.then(|| CollisionSource::IntGrid { layer: any_case([layer]), values: Some(walls) })
}

fn closed_values(layer: &str, names: &[(u32, String)]) -> Option<CollisionSource> {
    let is_open = |name: &str| mentions(name, OPEN) && !marks_walls(name);
    let closed: Vec<i64> = names.iter().filter(|(_, name)| !is_open(name)).map(|(value, _)| (*value).into()).collect();
    let values = (closed.len() < names.len()).then_some(closed);
    values
        .as_ref()
        .is_none_or(|values| !values.is_empty())
        .then(|| CollisionSource::IntGrid { layer: any_case([layer]), values })
}

fn tile_properties(survey: &Survey) -> Vec<CollisionSource> {
    let mut written = BTreeSet::new();
    for tile in survey.tilesets().flat_map(|tileset| tileset.tiles.values()) {
        written.extend(tile.all_properties().map(|property| (property.name.as_str(), property.value.as_str())));
        if !tile.class.is_empty() {
            written.insert(("@class", tile.class.as_str()));
        }
    }
    let marks = written.into_iter().filter(|(name, value)| means_wall(name, value));
    let marks: BTreeSet<_> = marks.map(|(name, value)| (name.to_lowercase(), value.to_lowercase())).collect();
    let source = |(name, value): (String, String)| CollisionSource::TileProperty {
        name: any_case([name]),
        value,
        layer: any_case(["*"]),
        visible_only: false,
    };
    marks.into_iter().map(source).collect()
}

fn tile_shapes(survey: &Survey) -> Option<CollisionSource> {
    let has_shapes = survey.tilesets().flat_map(|tileset| tileset.tiles.values()).any(|tile| !tile.shapes.is_empty());
    has_shapes.then(|| CollisionSource::TileShapes { layer: any_case(["*"]), visible_only: false })
}
