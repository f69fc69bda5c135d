//! What a map looks like: its tilesets, tile layers and freely placed pictures.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{CustomData, Patch};
use crate::diagnostic::FileId;
use crate::script::normalized;

/// An image on disk whose header could be read. Its pixels are decoded only when needed.
#[derive(Clone, Debug, PartialEq)]
pub struct ImageFile {
    /// Relative to the project folder, with `/`.
    pub name: String,
    pub path: PathBuf,
    /// Where a fault in its pixels points.
    pub file: FileId,
    pub width: u32,
    pub height: u32,
}

impl ImageFile {
    /// What it is called as a loose image.
    pub fn name_without_ending(&self) -> String {
        normalized(self.name.rsplit_once('.').map_or(&*self.name, |(stem, _)| stem)).into_owned()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Art {
    /// Each with the number of its first tile, in rising order.
    pub tilesets: Vec<(u32, Arc<Tileset>)>,
    /// The visible ones, from the bottom up.
    pub layers: Vec<Layer>,
    pub background: Option<[u8; 4]>,
}

/// The tileset that a tile number falls in, and the tile's place within it.
pub fn tileset_of<T>(tilesets: &[(u32, T)], number: u32) -> Option<(&T, u32)> {
    let (first, tileset) = tilesets[..tilesets.partition_point(|(first, _)| *first <= number)].last()?;
    Some((tileset, number - first))
}

#[derive(Clone, Debug, Default)]
pub struct Tileset {
    /// The sheet; `None` for a collection, or if it is missing or unreadable.
    pub image: Option<Arc<ImageFile>>,
    pub tile_size: (u32, u32),
    pub margin: u32,
    pub spacing: u32,
    /// Moves each tile from its cell, in pixels.
    pub offset: (f64, f64),
    /// The colour that stands for no paint.
    pub transparent: Option<[u8; 3]>,
    /// Tiles are scaled to the map's cells.
    pub fits_grid: bool,
    /// The tiles that have an image of their own.
    pub collection: BTreeMap<u32, Picture>,
    /// For each animated tile, the tiles that it shows in turn, and the milliseconds of each.
    pub animations: BTreeMap<u32, Vec<(u32, u32)>>,
}

impl Tileset {
    /// The columns and rows that the sheet really has. It needs no margin on its far sides.
    pub fn sheet_size(&self) -> Option<(u32, u32)> {
        let image = self.image.as_ref()?;
        let count = |size: u32, tile: u32| {
            let room = (u64::from(size) + u64::from(self.spacing)).saturating_sub(self.margin.into());
            room.checked_div(u64::from(tile) + u64::from(self.spacing)).map(|count| count as u32)
        };
        count(image.width, self.tile_size.0).zip(count(image.height, self.tile_size.1))
    }

    pub fn picture(&self, tile: u32) -> Option<Picture> {
        let Some((columns, rows)) = self.sheet_size() else { return self.collection.get(&tile).cloned() };
        let row = tile.checked_div(columns).filter(|&row| row < rows)?;
        let start = |index: u32, size: u32| self.margin + index * size + index * self.spacing;
        let corner = (start(tile % columns, self.tile_size.0), start(row, self.tile_size.1));
        Some(Picture { image: self.image.clone()?, corner, size: self.tile_size, transparent: self.transparent })
    }
}

/// A rectangle of an image.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub image: Arc<ImageFile>,
    pub corner: (u32, u32),
    pub size: (u32, u32),
    pub transparent: Option<[u8; 3]>,
}

impl Picture {
    pub fn whole(image: Arc<ImageFile>) -> Picture {
        Picture { corner: (0, 0), size: (image.width, image.height), image, transparent: None }
    }
}

/// A tile number, with the way that the tile is flipped in its top four bits. 0 is no tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Gid(pub u32);

impl Gid {
    pub fn number(self) -> u32 {
        self.0 & 0x0fff_ffff
    }

    pub fn flips(self) -> Flips {
        let bit = |place: u32| self.0 >> place & 1 == 1;
        Flips { horizontal: bit(31), vertical: bit(30), diagonal: bit(29), third_turn: bit(28) }
    }
}

/// The diagonal flip comes first. On a hexagonal map it turns the tile by 60 degrees instead.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flips {
    pub horizontal: bool,
    pub vertical: bool,
    pub diagonal: bool,
    /// Turns a hexagonal map's tile by 120 degrees.
    pub third_turn: bool,
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub name: String,
    pub properties: CustomData,
    /// In pixels of the picture.
    pub offset: (f64, f64),
    /// Multiplies red, green, blue and opacity.
    pub tint: [f32; 4],
    pub paint: Paint,
}

impl Layer {
    pub fn plain(paint: Paint) -> Layer {
        Layer { name: String::new(), properties: CustomData::new(), offset: (0.0, 0.0), tint: [1.0; 4], paint }
    }
}

#[derive(Clone, Debug)]
pub enum Paint {
    Tiles(Arc<[Patch]>),
    Stamps(Vec<Stamp>),
}

/// A picture at a place of its own rather than in a cell.
#[derive(Clone, Debug)]
pub struct Stamp {
    pub picture: Picture,
    /// The point that it hangs on, in pixels of the map's picture.
    pub at: (f64, f64),
    /// Where that point lies in the stamp, from (0, 0) at its top left to (1, 1).
    pub anchor: (f64, f64),
    pub size: (f64, f64),
    /// Degrees clockwise around `at`.
    pub rotation: f64,
    pub flips: Flips,
    pub opacity: f32,
}

impl Stamp {
    /// Unscaled, with its top left corner at `at`.
    pub fn new(picture: Picture, at: (f64, f64)) -> Stamp {
        let size = (picture.size.0.into(), picture.size.1.into());
        Stamp { picture, at, anchor: (0.0, 0.0), size, rotation: 0.0, flips: Flips::default(), opacity: 1.0 }
    }
}
