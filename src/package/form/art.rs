//! Maps as a renderer sees them. Each `image` is a file of the package.

use std::collections::BTreeMap;

use super::form;
use super::script::Tile;

form! {
    /// `maps/NAME.json`: how to draw one map.
    pub struct MapArt {
        /// Red, green, blue and opacity.
        pub background: Option<[u8; 4]>,
        /// In rising order of `first`.
        pub tilesets: Vec<Tileset>,
        /// From the bottom up.
        pub layers: Vec<Layer>,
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
