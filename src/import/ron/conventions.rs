//! The manifest's `conventions`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Bare, OneOrMany, Pairs, Reader, Written};
use crate::import::editor::pattern::Capture;
use crate::script::{Glob, Globs, Tile};
use crate::world::{CollisionSource, Conventions, ObjectRule};

/// Globs of names, matched in any letter case.
type Names = OneOrMany<String>;

/// How the game marks walls, warps and spots in its maps.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "Conventions")]
pub(super) struct ConventionsRon {
    map_id: Option<MapIdRon>,
    /// Maps that the game's code provides.
    external: Vec<String>,
    collision: Vec<Bare<CollisionRon>>,
    warps: Vec<ObjectRuleRon>,
    spots: Vec<ObjectRuleRon>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "MapId")]
enum MapIdRon {
    /// The file's name without its ending, or an LDtk level's identifier.
    Stem,
    Property(String),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "Collision")]
enum CollisionRon {
    /// Any tile on such a layer.
    Tiles { layer: Names, walkable: Option<Walkable>, visible_only: Option<bool> },
    /// Any tile whose centre such an object covers.
    Objects { class: Option<Names>, layer: Option<Names>, unless: Option<Names>, read: Option<Pairs<Written>> },
    /// Any tile that has this property.
    TileProperty { name: Names, value: Option<String>, layer: Option<Names>, visible_only: Option<bool> },
    /// Any tile whose own collision shapes cover its centre.
    TileShapes { layer: Option<Names>, visible_only: Option<bool> },
    /// Any of these LDtk values; by default, any but 0.
    IntGrid { layer: Names, values: Option<Vec<i64>> },
}

#[derive(Deserialize, JsonSchema)]
enum Walkable {
    FirstOfTileset,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "ObjectRule")]
struct ObjectRuleRon {
    class: Option<Names>,
    /// The object layers to look in; by default, all.
    layer: Option<Names>,
    /// Properties that exempt an object.
    unless: Option<Names>,
    /// For each property, the pattern of its value.
    read: Pairs<Written>,
    /// The player must stand on the warp.
    step_on: bool,
    /// A landing that the game replaces with one of its own choice.
    anywhere: Option<(i32, i32)>,
}

fn globs(names: Names) -> Globs {
    Globs(names.0.iter().map(|name| Glob::any_case(name)).collect())
}

fn globs_or_any(names: Option<Names>) -> Globs {
    names.map_or_else(|| Globs(vec![Glob::any_case("*")]), globs)
}

impl ConventionsRon {
    pub(super) fn lower(self, reader: &mut Reader) -> Conventions {
        Conventions {
            map_id: if let Some(MapIdRon::Property(name)) = self.map_id { Some(Glob::any_case(&name)) } else { None },
            external: Globs(self.external.iter().map(|id| Glob::new(id)).collect()),
            collision: self.collision.into_iter().map(|source| source.0.lower(reader)).collect(),
            warps: self.warps.into_iter().map(|rule| rule.lower(reader)).collect(),
            spots: self.spots.into_iter().map(|rule| rule.lower(reader)).collect(),
        }
    }
}

impl CollisionRon {
    fn lower(self, reader: &mut Reader) -> CollisionSource {
        match self {
            CollisionRon::Tiles { layer, walkable, visible_only } => CollisionSource::Tiles {
                layer: globs(layer),
                first_of_tileset_walkable: walkable.is_some(),
                visible_only: visible_only.unwrap_or_default(),
            },
            CollisionRon::Objects { class, layer, unless, read } => {
                let rule =
                    ObjectRuleRon { class, layer, unless, read: read.unwrap_or_default(), ..ObjectRuleRon::default() };
                CollisionSource::Objects(rule.lower(reader))
            }
            CollisionRon::TileProperty { name, value, layer, visible_only } => CollisionSource::TileProperty {
                name: globs(name),
                value: value.unwrap_or_else(|| "true".into()),
                layer: globs_or_any(layer),
                visible_only: visible_only.unwrap_or_default(),
            },
            CollisionRon::TileShapes { layer, visible_only } => CollisionSource::TileShapes {
                layer: globs_or_any(layer),
                visible_only: visible_only.unwrap_or_default(),
            },
            CollisionRon::IntGrid { layer, values } => CollisionSource::IntGrid { layer: globs(layer), values },
        }
    }
}

impl ObjectRuleRon {
    fn lower(self, reader: &mut Reader) -> ObjectRule {
        let entry = |(name, pattern): (Written, Written)| {
            reader.check_placeholders(&pattern, &Capture::ALL.map(|(sign, _)| sign.trim_matches(['{', '}'])));
            (Glob::any_case(&name.value), Written { span: reader.inside(&pattern), ..pattern })
        };
        ObjectRule {
            class: globs_or_any(self.class),
            layer: self.layer.map(globs),
            unless: globs(self.unless.unwrap_or_default()),
            read: self.read.into_iter().map(entry).collect(),
            step_on: self.step_on,
            anywhere: self.anywhere.map(|(x, y)| Tile::new(x, y)),
        }
    }
}
