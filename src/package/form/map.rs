//! Maps as play sees them: terrain and entities.

use std::num::NonZeroU32;

use super::script::{Effect, Expr, Place, Text, Tile};
use super::{Properties, Stack, form, is_false};

form! {
    pub struct Map {
        /// Maps in different folders may share one.
        pub id: String,
        pub folder: String,
        /// Width and height, in pixels.
        pub tile_size: (NonZeroU32, NonZeroU32),
        pub orientation: Orientation,
        /// One part, unless the map is mostly void. Tiles that no part has cannot be walked on.
        pub terrain: Vec<TerrainPart>,
        /// In the order in which they are touched.
        pub entities: Vec<Entity>,
        /// The file of the package that says how to draw it, and holds its custom properties.
        pub art: Option<String>,
    }

    pub enum Orientation {
        Orthogonal {},
        Isometric {},
        /// Each row moves right, and each column down, by so many pixels.
        Oblique { skew: (f64, f64) },
        /// Hexagons, or diamonds where `side` is 0. The odd or `even` rows or `columns` are shifted.
        Staggered { columns: bool, even: bool, side: u32 },
    }

    pub struct TerrainPart {
        /// Its top left tile.
        pub at: Tile,
        /// Of equal length: `.` floor, `#` wall, `~` hole, `!` hazard, and `^ v < >` ledges.
        pub rows: Vec<String>,
    }

    pub struct Entity {
        #[serde(skip_serializing_if = "Option::is_none")]
        pub id: Option<String>,
        pub at: Tile,
        pub size: (u32, u32),
        pub kind: Kind,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub sprite: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub info: Option<Text>,
        /// It is present only while this holds.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub when: Option<Expr>,
        /// Set if the manifest's conventions read it from one of the game's own objects.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub convention: Option<Convention>,
        /// What a property that refers to it holds.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub editor_id: Option<String>,
        /// The author's own, for the game's code.
        #[serde(default, skip_serializing_if = "Properties::is_empty")]
        pub properties: Properties,
    }

    pub struct Convention {
        /// The player must stand on the warp, rather than near it.
        #[serde(default, skip_serializing_if = "is_false")]
        pub step_on: bool,
        /// The spot only takes warps from the map with this id.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub from: Option<String>,
    }

    pub enum Kind {
        Spot {},
        Warp { to: Place, run: Vec<Effect> },
        Pickup { item: String, count: u32, run: Vec<Effect> },
        Chest(Box<Lock>),
        Door(Box<Lock>),
        Npc(Box<Npc>),
        Building {
            door: Option<Tile>,
            to: Option<Place>,
            #[schemars(range(min = 1, max = 20))]
            quality: Option<u8>,
        },
        Bridge {},
        Thing { solid: bool, touch: Vec<Effect>, grab: Vec<Effect>, once: bool },
    }

    pub struct Lock {
        pub items: Vec<Stack>,
        pub key: Option<String>,
        pub keep_key: bool,
        pub pick: Option<Expr>,
        pub opens_when: Option<Expr>,
        pub locked_text: Option<Text>,
        pub run: Vec<Effect>,
    }

    pub struct Npc {
        pub talk: Vec<String>,
        pub quests: Vec<String>,
        pub steal: Vec<Effect>,
        pub actor: Option<String>,
        pub faction: Option<String>,
        /// A name bank.
        pub names: Option<String>,
        pub gender: Gender,
        pub seed: u32,
        pub motion: Option<Motion>,
    }

    pub enum Gender {
        Male,
        Female,
    }

    /// In pixels a tick and radians a tick.
    pub struct Motion {
        pub speed: f32,
        pub turn: f32,
        pub seeks: Seeks,
    }

    pub enum Seeks {
        /// In pixels.
        Patrol { points: Vec<(f32, f32)>, radius: f32, looping: bool },
        Follow(Place),
        Player {},
    }
}
