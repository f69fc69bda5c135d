//! The tiles that a picture shows, and how large.

use crate::script::Tile;
use crate::world::rpgmaker::{Data, Map};
use crate::world::{Area, Point};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// On a looping map, it may reach past the seam.
    pub area: Area,
    /// The side of a tile, in the picture's pixels.
    pub cell: u32,
}

/// The side of a tile in the game's images. The editor offers 16 to 48.
pub fn tile_side(data: &Data) -> u32 {
    (data.system.tile_size as u32).clamp(2, 256)
}

impl Viewport {
    /// All of a map, at `scale` or at as much of it as keeps each side within `longest`. A tile has whole pixels.
    pub fn whole(data: &Data, map: &Map, scale: f64, longest: u32) -> Viewport {
        let most = longest / map.width.max(map.height).max(1) as u32;
        Viewport { area: map.bounds(), cell: ((f64::from(tile_side(data)) * scale).round() as u32).min(most).max(1) }
    }

    /// In pixels.
    pub fn size(self) -> (u32, u32) {
        (self.area.width * self.cell, self.area.height * self.cell)
    }

    /// The top left pixel of a place that is given in tiles.
    pub fn project(self, (x, y): Point) -> Point {
        let cell = f64::from(self.cell);
        ((x - f64::from(self.area.at.x)) * cell, (y - f64::from(self.area.at.y)) * cell)
    }

    pub fn corner(self, tile: Tile) -> Point {
        self.project((tile.x.into(), tile.y.into()))
    }

    pub fn centre(self, tile: Tile) -> Point {
        self.project((f64::from(tile.x) + 0.5, f64::from(tile.y) + 0.5))
    }

    /// On a looping map, the copy of a place that is nearest to the middle of the picture.
    pub fn nearest(self, map: &Map, (x, y): Point) -> Point {
        let along = |place: f64, loops: bool, start: i32, length: u32, size: i32| {
            let from = f64::from(start) + (f64::from(length) - f64::from(size) - 1.0) / 2.0;
            if loops { from + (place - from).rem_euclid(size.into()) } else { place }
        };
        let Area { at, width, height } = self.area;
        (along(x, map.loops_across, at.x, width, map.width), along(y, map.loops_down, at.y, height, map.height))
    }
}
