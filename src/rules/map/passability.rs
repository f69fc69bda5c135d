//! The one thing that the rules on landings and reach know of a map: where the player could stand and step.
//!
//! Each engine answers by its own rules of play, and errs toward open: doors open, and what can move steps aside.

use crate::script::{MapId, Tile};
use crate::world::Area;

#[derive(Clone, Copy, PartialEq)]
pub enum Along {
    Forward,
    Backward,
}

/// Why the player cannot arrive at a place.
#[derive(Clone, Copy)]
pub enum Obstacle {
    Edge,
    Wall,
    Hole,
}

pub trait Passability {
    fn map_count(&self) -> usize;

    fn bounds(&self, map: MapId) -> Area;

    /// A map's tiles are numbered from 0 up to this.
    fn tile_count(&self, map: MapId) -> usize;

    /// A tile's number. `None` where the player cannot stand.
    fn footing(&self, map: MapId, tile: Tile) -> Option<usize>;

    fn tile(&self, map: MapId, number: usize) -> Tile;

    /// The tiles of an area that the map has.
    fn tiles_in(&self, map: MapId, area: Area) -> impl Iterator<Item = Tile>;

    /// Visits the number of each tile that one step from `tile` leads to, or comes from.
    fn steps(&self, map: MapId, tile: Tile, along: Along, visit: impl FnMut(usize));

    /// What keeps the player from every tile of `area`.
    fn obstacle(&self, map: MapId, area: Area) -> Option<Obstacle>;

    /// A help line that names the open tile nearest to `tile`, or else gives `advice`.
    fn suggest(&self, map: MapId, tile: Tile, advice: &str) -> String {
        const FARTHEST: u32 = 4;
        let near = self.tiles_in(map, Area::of(tile).grown(FARTHEST)).filter(|&near| self.footing(map, near).is_some());
        match near.min_by_key(|near| near.x.abs_diff(tile.x) + near.y.abs_diff(tile.y)) {
            Some(near) => format!("{advice}; the nearest open tile is {near}"),
            None => advice.to_owned(),
        }
    }
}

/// "40x40, from 0,0 to 39,39".
pub fn extent(bounds: Area) -> String {
    format!("{}x{}, from {} to {},{}", bounds.width, bounds.height, bounds.at, bounds.right() - 1, bounds.bottom() - 1)
}
