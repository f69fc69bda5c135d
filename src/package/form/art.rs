//! Maps as a renderer and the game's own code see them. Each `image` is a file of the package.

use std::collections::BTreeMap;

use super::script::Tile;
use super::{Properties, form};

form! {
    /// `maps/NAME.json`: how to draw one map, and the author's own data on it.
    pub struct MapArt {
        /// Red, green, blue and opacity.
        pub background: Option<[u8; 4]>,
        /// In rising order of `first`.
        pub tilesets: Vec<Tileset>,
        /// From the bottom up.
        pub layers: Vec<Layer>,
        /// The author's own, for the game's code.
        #[serde(default, skip_serializing_if = "Properties::is_empty")]
        pub properties: Properties,
        /// Hidden layers and groups, and the cells of LDtk's layers. They are not drawn.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub data_layers: Vec<DataLayer>,
        /// The tiles that have a class or a property, by their numbers.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub tiles: BTreeMap<u32, TileData>,
        /// The objects that are no entity.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub objects: Vec<Object>,
    }

    pub struct DataLayer {
        pub name: String,
        /// The author's own, for the game's code.
        #[serde(default, skip_serializing_if = "Properties::is_empty")]
        pub properties: Properties,
        /// Tile numbers. Where LDtk stacks tiles, a later patch lies on an earlier one.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub tiles: Vec<Patch>,
        /// The values of an IntGrid.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub values: Vec<Patch>,
    }

    pub struct TileData {
        #[serde(default, skip_serializing_if = "String::is_empty")]
        pub class: String,
        /// The author's own, for the game's code.
        #[serde(default, skip_serializing_if = "Properties::is_empty")]
        pub properties: Properties,
    }

    pub struct Object {
        /// What a property that refers to it holds.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub editor_id: Option<String>,
        pub name: String,
        pub class: String,
        /// The name of its layer.
        pub layer: String,
        /// `rectangle`, `ellipse`, `capsule`, `point`, `polygon` or `polyline`. A shape that is turned is a polygon.
        pub shape: String,
        /// In pixels: the top left corner, or the point that `points` count from.
        pub at: (f64, f64),
        pub size: (f64, f64),
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub points: Vec<(f64, f64)>,
        /// The author's own, for the game's code.
        #[serde(default, skip_serializing_if = "Properties::is_empty")]
        pub properties: Properties,
    }

    pub struct Tileset {
        /// The number of its first tile.
        pub first: u32,
        pub sheet: Option<Sheet>,
        /// With no sheet: the picture of each tile, by its number less `first`.
        pub pictures: BTreeMap<u32, Picture>,
        /// Moves each tile from its cell, in pixels.
        pub offset: (f64, f64),
        /// Tiles are scaled to the map's cells.
        pub fits_grid: bool,
        /// For each animated tile, the tiles that it shows in turn and the milliseconds of each. All count less `first`.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub animations: BTreeMap<u32, Vec<(u32, u32)>>,
    }

    /// Tiles run row by row.
    pub struct Sheet {
        pub image: String,
        pub tile_size: (u32, u32),
        pub columns: u32,
        pub rows: u32,
        pub margin: u32,
        pub spacing: u32,
        /// The colour that stands for no paint.
        pub transparent: Option<[u8; 3]>,
    }

    /// A rectangle of an image.
    pub struct Picture {
        pub image: String,
        pub at: (u32, u32),
        pub size: (u32, u32),
        /// The colour that stands for no paint.
        pub transparent: Option<[u8; 3]>,
    }

    pub struct Layer {
        #[serde(default, skip_serializing_if = "String::is_empty")]
        pub name: String,
        /// The author's own, for the game's code.
        #[serde(default, skip_serializing_if = "Properties::is_empty")]
        pub properties: Properties,
        /// In pixels.
        pub offset: (f64, f64),
        /// Multiplies red, green, blue and opacity.
        pub tint: [f32; 4],
        pub paint: Paint,
    }

    pub enum Paint {
        Tiles(Vec<Patch>),
        Stamps(Vec<Stamp>),
    }

    /// A rectangle of cells.
    #[derive(Clone, PartialEq)]
    pub struct Patch {
        pub at: Tile,
        pub size: (u32, u32),
        /// Row by row; 0 is no tile. As in Tiled, the top four bits say how the tile is flipped.
        pub tiles: Vec<u32>,
    }

    /// A picture at a place of its own rather than in a cell.
    pub struct Stamp {
        pub picture: Picture,
        /// The point that it hangs on, in pixels.
        pub at: (f64, f64),
        /// Where that point lies in the stamp, from 0, 0 at its top left to 1, 1.
        pub anchor: (f64, f64),
        pub size: (f64, f64),
        /// Degrees clockwise around `at`.
        pub rotation: f64,
        /// The same four bits as a tile's, moved down: 8 horizontal, 4 vertical, 2 diagonal, 1 a third of a turn.
        pub flips: u8,
        pub opacity: f32,
    }
}

impl MapArt {
    pub fn images(&self) -> impl Iterator<Item = &String> {
        let sheets = self.tilesets.iter().filter_map(|tileset| tileset.sheet.as_ref()).map(|sheet| &sheet.image);
        let stamps = self
            .layers
            .iter()
            .flat_map(|layer| if let Paint::Stamps(stamps) = &layer.paint { &stamps[..] } else { &[] });
        let pictures = self.tilesets.iter().flat_map(|tileset| tileset.pictures.values());
        sheets.chain(pictures.chain(stamps.map(|stamp| &stamp.picture)).map(|picture| &picture.image))
    }
}
