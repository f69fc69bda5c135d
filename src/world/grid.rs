//! Directions, rectangles of tiles, and one value for each tile of a map.

use crate::script::Tile;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
)]
#[non_exhaustive]
/// A way to step on the grid.
pub enum Direction {
    /// Toward smaller `y`.
    Up,
    /// Toward larger `y`.
    Down,
    /// Toward smaller `x`.
    Left,
    /// Toward larger `x`.
    Right,
}

impl Direction {
    pub(crate) const ALL: [Direction; 4] = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];

    pub(crate) fn opposite(self) -> Direction {
        match self {
            Direction::Up => Direction::Down,
            Direction::Down => Direction::Up,
            Direction::Left => Direction::Right,
            Direction::Right => Direction::Left,
        }
    }

    /// The neighbour of `tile` on this side.
    pub(crate) fn from(self, tile: Tile) -> Tile {
        match self {
            Direction::Up => Tile::new(tile.x, tile.y.wrapping_sub(1)),
            Direction::Down => Tile::new(tile.x, tile.y.wrapping_add(1)),
            Direction::Left => Tile::new(tile.x.wrapping_sub(1), tile.y),
            Direction::Right => Tile::new(tile.x.wrapping_add(1), tile.y),
        }
    }

    /// Also the name of the player's animation.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Direction::Up => "up",
            Direction::Down => "down",
            Direction::Left => "left",
            Direction::Right => "right",
        }
    }
}

/// A rectangle of tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Area {
    /// The top left tile.
    pub at: Tile,
    pub width: u32,
    pub height: u32,
}

impl Area {
    pub fn new(at: Tile, width: u32, height: u32) -> Area {
        Area { at, width, height }
    }

    /// One past the last column.
    pub fn right(self) -> i64 {
        i64::from(self.at.x) + i64::from(self.width)
    }

    /// One past the last row.
    pub fn bottom(self) -> i64 {
        i64::from(self.at.y) + i64::from(self.height)
    }

    pub fn cells(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    pub fn contains(self, tile: Tile) -> bool {
        tile.x >= self.at.x
            && tile.y >= self.at.y
            && i64::from(tile.x) < self.right()
            && i64::from(tile.y) < self.bottom()
    }

    /// The tiles that lie in both; possibly none.
    pub fn clipped(self, other: Area) -> Area {
        let at = Tile::new(self.at.x.max(other.at.x), self.at.y.max(other.at.y));
        let width = self.right().min(other.right()) - i64::from(at.x);
        let height = self.bottom().min(other.bottom()) - i64::from(at.y);
        Area::new(at, width.max(0) as u32, height.max(0) as u32)
    }

    /// Row by row.
    pub fn tiles(self) -> impl Iterator<Item = Tile> + Clone {
        let columns = i64::from(self.at.x)..self.right();
        (i64::from(self.at.y)..self.bottom())
            .flat_map(move |y| columns.clone().map(move |x| Tile::new(x as i32, y as i32)))
    }
}

/// One value for each tile of a map. Tiles are also numbered densely, for searches.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid<T> {
    bounds: Area,
    cells: Vec<T>,
}

impl<T: Copy> Grid<T> {
    /// `cells` runs row by row, and is cut or filled up to fit.
    pub fn new(bounds: Area, mut cells: Vec<T>, filler: T) -> Grid<T> {
        cells.resize(bounds.cells() as usize, filler);
        Grid { bounds, cells }
    }

    /// The smallest rectangle that holds every tile.
    pub fn bounds(&self) -> Area {
        self.bounds
    }

    /// How many tiles there are: every [`Grid::index`] is less.
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// `None` off the map.
    pub fn index(&self, tile: Tile) -> Option<usize> {
        let (x, y) = (tile.x.wrapping_sub(self.bounds.at.x) as u32, tile.y.wrapping_sub(self.bounds.at.y) as u32);
        (x < self.bounds.width && y < self.bounds.height).then(|| y as usize * self.bounds.width as usize + x as usize)
    }

    /// The reverse of [`Grid::index`].
    pub fn tile(&self, index: usize) -> Tile {
        let width = self.bounds.width as usize;
        Tile::new(self.bounds.at.x + (index % width) as i32, self.bounds.at.y + (index / width) as i32)
    }

    /// `None` off the map.
    pub fn get(&self, tile: Tile) -> Option<T> {
        self.index(tile).map(|index| self.cells[index])
    }

    /// Does nothing off the map.
    pub fn set(&mut self, tile: Tile, value: T) {
        if let Some(index) = self.index(tile) {
            self.cells[index] = value;
        }
    }

    /// The tiles of `area` that are on the map. Its cost follows the map's size, however large the area.
    pub fn tiles_in(&self, area: Area) -> impl Iterator<Item = Tile> {
        area.clipped(self.bounds).tiles()
    }
}
