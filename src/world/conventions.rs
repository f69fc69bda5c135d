//! How a game marks walls, warps and spots in its Tiled and LDtk maps.

use crate::diagnostic::Spanned;
use crate::script::{Glob, Globs, Tile};

#[derive(Clone, Debug)]
pub struct Conventions {
    /// The map property that holds a map's id; with none, the id is the file's stem.
    pub map_id: Option<Glob>,
    /// Maps that the game's code provides.
    pub external: Globs,
    pub collision: Vec<CollisionSource>,
    pub warps: Vec<ObjectRule>,
    pub spots: Vec<ObjectRule>,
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
    /// For each entry, some property with that name must have a value of that pattern.
    pub read: Vec<(Glob, Spanned<String>)>,
    pub step_on: bool,
    /// A landing that the game replaces with one of its own choice.
    pub anywhere: Option<Tile>,
}

/// What holds when the manifest has no `conventions`.
impl Default for Conventions {
    fn default() -> Conventions {
        let named = |pattern| Globs(vec![Glob::any_case(pattern)]);
        let rule = |class, properties: &[&str]| {
            let capture =
                |name: &&str| (Glob::any_case(name), Spanned { value: format!("{{{name}}}"), ..Spanned::default() });
            ObjectRule { class: named(class), read: properties.iter().map(capture).collect(), ..ObjectRule::default() }
        };
        Conventions {
            map_id: None,
            external: Globs::default(),
            collision: vec![
                CollisionSource::Tiles {
                    layer: named("collision*"),
                    first_of_tileset_walkable: false,
                    visible_only: false,
                },
                CollisionSource::Objects(rule("collision*", &[])),
                CollisionSource::IntGrid { layer: named("collision*"), values: None },
            ],
            warps: vec![rule("warp", &["map", "x", "y"]), rule("warp", &["map", "spot"])],
            spots: vec![rule("spot", &[])],
        }
    }
}
