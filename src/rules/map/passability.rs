//! All that the rules on landings and reachability know of a map: where the player could stand and step.
//!
//! Each engine answers by its own rules of play, and is generous: every door is open, and whatever can
//! move has moved out of the way.

use crate::script::{MapId, Tile};
use crate::world::Area;

/// Whether a search follows the steps that the player takes, or goes against them.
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

    /// How many tiles the map has. They are numbered from 0.
    fn tile_count(&self, map: MapId) -> usize;

    /// A tile's number. `None` where the player cannot stand.
    fn footing(&self, map: MapId, tile: Tile) -> Option<usize>;

    fn tile(&self, map: MapId, number: usize) -> Tile;

    /// The tiles of an area that the map has.
    fn tiles_in(&self, map: MapId, area: Area) -> impl Iterator<Item = Tile>;

    /// Visits the number of each tile that one step from `tile` leads to, or comes from.
    fn steps(&self, map: MapId, tile: Tile, along: Along, visit: impl FnMut(usize));

    /// Why the player can stand on no tile of `area`. `None` if they can stand on one.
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
