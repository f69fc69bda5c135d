//! What a map looks like: its tilesets and tile layers.

use std::path::PathBuf;
use std::sync::Arc;

use super::Grid;
use crate::diagnostic::FileId;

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

#[derive(Clone, Debug, Default)]
pub struct Art {
    /// Each with the number of its first tile, in rising order.
    pub tilesets: Vec<(u32, Arc<Tileset>)>,
    /// From the bottom up.
    pub layers: Vec<TileLayer>,
}

#[derive(Clone, Debug, Default)]
pub struct Tileset {
    /// `None` if it is missing or unreadable.
    pub image: Option<Arc<ImageFile>>,
    pub tile_size: (u32, u32),
}

#[derive(Clone, Debug, Default)]
pub struct TileLayer {
    pub name: String,
    /// Tile numbers; 0 is empty.
    pub tiles: Grid<u32>,
}
