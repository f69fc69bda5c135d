//! How a game marks walls, warps and spots in its Tiled and LDtk maps.

use std::fmt;

use super::{Direction, Terrain};
use crate::diagnostic::{Span, Spanned};
use crate::script::{Glob, Globs, Tile};

#[derive(Clone, Debug)]
pub struct Conventions {
    /// The map property that holds a map's id; with none, the id is the file's stem.
    pub map_id: Option<Spanned<Glob>>,
    /// A map's id may be written in another letter case, and with or without `_`, `-` and spaces.
    pub any_case: bool,
    /// Maps that touch in an LDtk world or a Tiled `.world` file are joined at their edges.
    pub neighbours: Spanned<bool>,
    /// Maps that the game's code provides.
    pub external: Globs,
    /// A later rule paints over an earlier one.
    pub collision: Vec<TerrainRule>,
    pub warps: Vec<ObjectRule>,
    pub spots: Vec<ObjectRule>,
    /// Where the manifest states each convention that ought to fit something, and the field that holds it.
    pub written: Vec<(Span, &'static str)>,
}

/// Says which tiles have one kind of terrain. Where a rule marks the floor, all else is wall.
#[derive(Clone, Debug)]
pub struct TerrainRule {
    pub marks: Terrain,
    pub source: CollisionSource,
    pub span: Span,
}

impl TerrainRule {
    pub fn wall(source: CollisionSource) -> TerrainRule {
        TerrainRule { marks: Terrain::Wall, source, span: Span::default() }
    }
}

#[derive(Clone, Debug)]
pub enum CollisionSource {
    Tiles {
        layer: Globs,
        first_of_tileset_walkable: bool,
        visible_only: bool,
    },
    Objects(ObjectRule),
    TileProperty {
        name: Globs,
        value: String,
        layer: Globs,
        visible_only: bool,
    },
    TileShapes {
        layer: Globs,
        visible_only: bool,
    },
    /// With no `values`, any but 0.
    IntGrid {
        layer: Globs,
        values: Option<Vec<i64>>,
    },
}

/// Says which objects are meant, and what to read from them.
#[derive(Clone, Debug, Default)]
pub struct ObjectRule {
    pub class: Globs,
    /// The object layers that are meant; with none, all.
    pub layer: Option<Globs>,
    /// Properties that exempt an object.
    pub unless: Globs,
    /// For each entry, some value of that name must have that pattern.
    pub read: Vec<(ReadKey, Spanned<String>)>,
    /// It is about painted tiles, with the properties of their tileset and layer, rather than objects.
    pub tiles: bool,
    pub step_on: bool,
    /// A landing that the game replaces with one of its own choice.
    pub anywhere: Option<Tile>,
    /// The game calls its top left tile 1,1.
    pub counts_from_one: bool,
    /// For a rule of the map itself: the side along which its warp lies.
    pub edge: Option<Direction>,
    /// Where the manifest states it, if it does.
    pub span: Option<Span>,
}

impl ObjectRule {
    /// Whether it names no object, and reads only the map's own properties.
    pub fn is_of_map(&self) -> bool {
        !self.read.is_empty()
            && self.read.iter().all(|(key, _)| matches!(key, ReadKey::MapProperty(_)))
            && self.layer.is_none()
            && self.class.patterns().eq(["*"])
    }
}

/// What an entry of a rule's `read` looks at.
#[derive(Clone, Debug)]
pub enum ReadKey {
    Property(Glob),
    Name,
    Class,
    Layer,
    MapProperty(Glob),
}

impl ReadKey {
    pub fn parse(key: &str) -> ReadKey {
        match key.to_lowercase().as_str() {
            "@name" => ReadKey::Name,
            "@class" => ReadKey::Class,
            "@layer" => ReadKey::Layer,
            key => match key.strip_prefix("@map.") {
                Some(name) => ReadKey::MapProperty(Glob::any_case(name)),
                None => ReadKey::Property(Glob::any_case(key)),
            },
        }
    }
}

impl fmt::Display for ReadKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            ReadKey::Property(name) => f.write_str(name.pattern()),
            ReadKey::Name => f.write_str("@name"),
            ReadKey::Class => f.write_str("@class"),
            ReadKey::Layer => f.write_str("@layer"),
            ReadKey::MapProperty(name) => write!(f, "@map.{}", name.pattern()),
        }
    }
}

/// The letters by which `any_case` compares names: `TOP_WORLD`, `TopWorld` and `top-world` have the same.
pub fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|sign| !matches!(sign, '_' | '-' | ' ')).flat_map(char::to_lowercase)
}

impl Conventions {
    /// Conventions with no rules, which read nothing.
    pub fn none() -> Conventions {
        Conventions {
            map_id: None,
            any_case: false,
            neighbours: Spanned::default(),
            external: Globs::default(),
            collision: Vec::new(),
            warps: Vec::new(),
            spots: Vec::new(),
            written: Vec::new(),
        }
    }

    /// Whether `written` names the map that has this id.
    pub fn names_map(&self, written: &str, id: &str) -> bool {
        written == id || self.any_case && folded(written).eq(folded(id))
    }
}

/// What holds when the manifest has no `conventions`.
impl Default for Conventions {
    fn default() -> Conventions {
        let named = |pattern| Globs(vec![Glob::any_case(pattern)]);
        let rule = |class, properties: &[&str]| {
            let capture =
                |name: &&str| (ReadKey::parse(name), Spanned { value: format!("{{{name}}}"), ..Spanned::default() });
            ObjectRule { class: named(class), read: properties.iter().map(capture).collect(), ..ObjectRule::default() }
        };
        let walls = [
            CollisionSource::Tiles {
                layer: named("collision*"),
                first_of_tileset_walkable: false,
                visible_only: false,
            },
            CollisionSource::Objects(rule("collision*", &[])),
            CollisionSource::IntGrid { layer: named("collision*"), values: None },
        ];
        Conventions {
            collision: walls.map(TerrainRule::wall).into(),
            warps: vec![rule("warp", &["map", "x", "y"]), rule("warp", &["map", "spot"])],
            spots: vec![rule("spot", &[])],
            ..Conventions::none()
        }
    }
}
