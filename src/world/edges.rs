//! Which maps of a world touch, and where the player can step from one onto the other.

use rustc_hash::FxHashMap;

use super::{Area, Direction, Geometry, Grid, Orientation, Placement, Terrain, edge_of};
use crate::script::Tile;

/// A map's terrain, at its place in its world.
pub struct Placed<'a> {
    /// `None` for a map that lies in no world.
    world: Option<&'a str>,
    at: (i64, i64),
    tile_size: (i64, i64),
    terrain: &'a Grid<Terrain>,
}

/// Open tiles side by side along an edge, and a tile that they lead to.
pub type Crossing = (Area, Tile);

impl<'a> Placed<'a> {
    pub fn new(placement: Option<&'a Placement>, geometry: Geometry, terrain: &'a Grid<Terrain>) -> Placed<'a> {
        let placement = placement.filter(|_| geometry.orientation == Orientation::Orthogonal && terrain.len() > 0);
        Placed {
            world: placement.map(|placement| placement.world.as_str()),
            at: placement.map_or((0, 0), |placement| placement.at),
            tile_size: (geometry.tile_size.0.max(1).into(), geometry.tile_size.1.max(1).into()),
            terrain,
        }
    }

    /// Moved to lie against one side of `other`, with their first rows or columns in line.
    pub fn beside(mut self, other: &Placed, side: Direction) -> Placed<'a> {
        let gap = other.line(side).saturating_sub(self.line(side.opposite()));
        let (x, y) = self.at;
        self.at = match side {
            Direction::Left | Direction::Right => (x.saturating_add(gap), other.at.1),
            Direction::Up | Direction::Down => (other.at.0, y.saturating_add(gap)),
        };
        self
    }

    /// The world's `x` of its left or right edge, or the `y` of its top or bottom.
    fn line(&self, side: Direction) -> i64 {
        let bounds = self.terrain.bounds();
        let (start, tiles, size) = match side {
            Direction::Left => (self.at.0, bounds.at.x.into(), self.tile_size.0),
            Direction::Right => (self.at.0, bounds.right(), self.tile_size.0),
            Direction::Up => (self.at.1, bounds.at.y.into(), self.tile_size.1),
            Direction::Down => (self.at.1, bounds.bottom(), self.tile_size.1),
        };
        start.saturating_add(tiles.saturating_mul(size))
    }

    /// The tile of this map that lies under the centre of a tile of `other`.
    fn tile_under(&self, other: &Placed, tile: Tile) -> Tile {
        let convert = |index: i32, (other_at, other_size): (i64, i64), (at, size): (i64, i64)| {
            let centre = other_at as f64 + (f64::from(index) + 0.5) * other_size as f64;
            ((centre - at as f64) / size as f64).floor() as i32
        };
        Tile::new(
            convert(tile.x, (other.at.0, other.tile_size.0), (self.at.0, self.tile_size.0)),
            convert(tile.y, (other.at.1, other.tile_size.1), (self.at.1, self.tile_size.1)),
        )
    }

    fn is_open(&self, tile: Tile) -> bool {
        self.terrain.get(tile).is_some_and(Terrain::is_open)
    }
}

/// Each map, a side of it, and a map that shares some of that edge.
pub fn touching(maps: &[Placed]) -> Vec<(usize, Direction, usize)> {
    let mut on_line = FxHashMap::<_, Vec<usize>>::default();
    let sides = || {
        let placed = maps.iter().enumerate().filter(|(_, map)| map.world.is_some());
        placed.flat_map(|(place, map)| Direction::ALL.map(|side| (place, map, side)))
    };
    for (place, map, side) in sides() {
        on_line.entry((map.world, side, map.line(side))).or_default().push(place);
    }
    let mut pairs = Vec::new();
    for (place, map, side) in sides() {
        let (start, end) = match side {
            Direction::Left | Direction::Right => (Direction::Up, Direction::Down),
            Direction::Up | Direction::Down => (Direction::Left, Direction::Right),
        };
        for &other in on_line.get(&(map.world, side.opposite(), map.line(side))).into_iter().flatten() {
            if map.line(start) < maps[other].line(end) && maps[other].line(start) < map.line(end) {
                pairs.push((place, side, other));
            }
        }
    }
    pairs
}

/// Each stretch of one edge of `from` that is open on both maps. It leads to the tile across from its middle.
pub fn crossings(from: &Placed, side: Direction, to: &Placed) -> Vec<Crossing> {
    let across = |tile: Tile| to.tile_under(from, side.from(tile));
    let mut stretches: Vec<Area> = Vec::new();
    let edge = from.terrain.tiles_in(edge_of(from.terrain.bounds(), side));
    for tile in edge.filter(|&tile| from.is_open(tile) && to.is_open(across(tile))) {
        match stretches.last_mut() {
            Some(last) if last.grown(1).contains(tile) => *last = last.joined(Area::of(tile)),
            _ => stretches.push(Area::of(tile)),
        }
    }
    let middle = |area: Area| Tile::new(area.at.x + (area.width / 2) as i32, area.at.y + (area.height / 2) as i32);
    stretches.into_iter().map(|area| (area, across(middle(area)))).collect()
}
