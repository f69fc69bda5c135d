//! The manifest's `conventions`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Bare, OneOrMany, Pairs, Reader, Written};
use crate::diagnostic::{Span, Spanned};
use crate::import::editor::pattern::Capture;
use crate::script::{Glob, Globs, Tile};
use crate::world::{CollisionSource, Conventions, Direction, ObjectRule, ReadKey, Terrain, TerrainRule};

/// Globs of names, matched in any letter case.
type Names = OneOrMany<String>;

/// How the game marks walls, warps and spots in its maps.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "Conventions")]
pub(super) struct ConventionsRon {
    map_id: Option<Spanned<MapIdRon>>,
    /// Warps may name a map in any letter case, and with or without `_`, `-` and spaces.
    any_case: bool,
    /// Maps that touch in an LDtk world or a Tiled `.world` file are joined at their edges.
    neighbours: Spanned<bool>,
    /// Maps that the game's code provides.
    external: Vec<String>,
    /// What marks walls.
    collision: Sources,
    /// What marks the floor, so that all else is wall.
    floor: Sources,
    holes: Sources,
    hazards: Sources,
    ledges: LedgesRon,
    warps: Vec<Spanned<ObjectRuleRon>>,
    spots: Vec<Spanned<ObjectRuleRon>>,
}

type Sources = Vec<Spanned<Bare<CollisionRon>>>;

/// What marks ledges, by the way that the player jumps off them.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "Ledges")]
struct LedgesRon {
    up: Sources,
    down: Sources,
    left: Sources,
    right: Sources,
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
    /// For each property, or `@name`, `@class`, `@layer` or `@map.PROPERTY`, the pattern of its value.
    read: Pairs<Written>,
    /// Read painted tiles, with the properties of their tileset and layer, instead of objects.
    tiles: bool,
    /// The player must stand on the warp.
    step_on: bool,
    /// A landing that the game replaces with one of its own choice.
    anywhere: Option<(i32, i32)>,
    /// The game calls its top left tile 1,1.
    counts_from_one: bool,
    /// For a rule that reads only the map's own properties: the side along which its warp lies.
    edge: Option<Spanned<Direction>>,
}

fn globs(names: Names) -> Globs {
    Globs(names.0.iter().map(|name| Glob::any_case(name)).collect())
}

fn globs_or_any(names: Option<Names>) -> Globs {
    names.map_or_else(|| Globs(vec![Glob::any_case("*")]), globs)
}

impl ConventionsRon {
    pub(super) fn lower(self, reader: &mut Reader) -> Conventions {
        let mut conventions = Conventions {
            any_case: self.any_case,
            neighbours: self.neighbours,
            external: Globs(self.external.iter().map(|id| Glob::new(id)).collect()),
            ..Conventions::none()
        };
        if let Some(Spanned { value: MapIdRon::Property(name), span }) = self.map_id {
            conventions.map_id = Some(Spanned { value: Glob::any_case(&name), span });
            conventions.written.push((span, "map_id"));
        }
        if self.neighbours.value {
            conventions.written.push((self.neighbours.span, "neighbours"));
        }
        let terrains = [
            ("floor", Terrain::Floor, self.floor),
            ("hazards", Terrain::Hazard, self.hazards),
            ("ledges", Terrain::Ledge(Direction::Up), self.ledges.up),
            ("ledges", Terrain::Ledge(Direction::Down), self.ledges.down),
            ("ledges", Terrain::Ledge(Direction::Left), self.ledges.left),
            ("ledges", Terrain::Ledge(Direction::Right), self.ledges.right),
            ("holes", Terrain::Hole, self.holes),
            ("collision", Terrain::Wall, self.collision),
        ];
        for (field, marks, sources) in terrains {
            for Spanned { value, span } in sources {
                conventions.collision.push(TerrainRule { marks, source: value.0.lower(reader), span });
                conventions.written.push((span, field));
            }
        }
        for (field, written, rules) in
            [("warps", self.warps, &mut conventions.warps), ("spots", self.spots, &mut conventions.spots)]
        {
            for Spanned { value, span } in written {
                rules.push(value.lower(Some(span), reader));
                conventions.written.push((span, field));
            }
        }
        conventions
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
                CollisionSource::Objects(rule.lower(None, reader))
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
    fn lower(self, span: Option<Span>, reader: &mut Reader) -> ObjectRule {
        let entry = |(name, pattern): (Written, Written)| {
            reader.check_placeholders(&pattern, &Capture::ALL.map(|(sign, _)| sign.trim_matches(['{', '}'])));
            (ReadKey::parse(&name.value), Written { span: reader.inside(&pattern), ..pattern })
        };
        let rule = ObjectRule {
            class: globs_or_any(self.class),
            layer: self.layer.map(globs),
            unless: globs(self.unless.unwrap_or_default()),
            read: self.read.into_iter().map(entry).collect(),
            tiles: self.tiles,
            step_on: self.step_on,
            anywhere: self.anywhere.map(|(x, y)| Tile::new(x, y)),
            counts_from_one: self.counts_from_one,
            edge: self.edge.map(|edge| edge.value),
            span,
        };
        if let Some(edge) = self.edge.filter(|_| !rule.is_of_map()) {
            reader
                .refuse(edge.span, "`edge` is only for a rule that reads nothing but the map's own properties")
                .help(r#"write it as `(edge: Up, read: {"@map.north": "{map}"})`, with no `class` or `layer`"#);
        }
        rule
    }
}
