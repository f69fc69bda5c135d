//! Directions, rectangles of tiles, and one value for each tile of a map.

use rustc_hash::FxHashMap;

use crate::script::Tile;

/// A way to step on the grid.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
)]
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
    pub const ALL: [Direction; 4] = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];

    pub fn opposite(self) -> Direction {
        match self {
            Direction::Up => Direction::Down,
            Direction::Down => Direction::Up,
            Direction::Left => Direction::Right,
            Direction::Right => Direction::Left,
        }
    }

    /// The neighbour of `tile` on this side.
    pub fn from(self, tile: Tile) -> Tile {
        match self {
            Direction::Up => Tile::new(tile.x, tile.y.wrapping_sub(1)),
            Direction::Down => Tile::new(tile.x, tile.y.wrapping_add(1)),
            Direction::Left => Tile::new(tile.x.wrapping_sub(1), tile.y),
            Direction::Right => Tile::new(tile.x.wrapping_add(1), tile.y),
        }
    }

    /// Also the name of the player's animation.
    pub fn name(self) -> &'static str {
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

    pub fn of(tile: Tile) -> Area {
        Area::new(tile, 1, 1)
    }

    /// From `left` and `top` up to, not including, `right` and `bottom`; cut to the tiles that can be named.
    pub fn between((left, top): (i64, i64), (right, bottom): (i64, i64)) -> Area {
        let cut = |edge: i64| edge.clamp(i32::MIN.into(), i32::MAX.into());
        let length = |start, end| (cut(end) - cut(start)).max(0) as u32;
        Area::new(Tile::new(cut(left) as i32, cut(top) as i32), length(left, right), length(top, bottom))
    }

    /// With `margin` more tiles on every side.
    pub fn grown(self, margin: u32) -> Area {
        let x = i64::from(self.at.x);
        let y = i64::from(self.at.y);
        let margin = i64::from(margin);
        Area::between((x - margin, y - margin), (self.right() + margin, self.bottom() + margin))
    }

    /// The smallest rectangle that holds both.
    pub fn joined(self, other: Area) -> Area {
        let corner = (self.at.x.min(other.at.x).into(), self.at.y.min(other.at.y).into());
        Area::between(corner, (self.right().max(other.right()), self.bottom().max(other.bottom())))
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

    pub fn rows(self) -> impl Iterator<Item = Area> {
        Area::new(self.at, self.width.min(1), self.height).tiles().map(move |first| Area::new(first, self.width, 1))
    }

    /// Row by row.
    pub fn tiles(self) -> impl Iterator<Item = Tile> + Clone {
        let columns = i64::from(self.at.x)..self.right();
        (i64::from(self.at.y)..self.bottom())
            .flat_map(move |y| columns.clone().map(move |x| Tile::new(x as i32, y as i32)))
    }
}

/// The side of the squares that a sparse grid is made of.
const BLOCK: i32 = 16;
const BLOCK_CELLS: usize = (BLOCK * BLOCK) as usize;

/// One value for each tile of a map. Tiles are also numbered densely, for searches.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid<T> {
    bounds: Area,
    /// Empty for as long as all are `filler`, so that a map costs nothing for merely declaring a size.
    cells: Vec<T>,
    filler: T,
    /// Set where the map's parts lie far apart. The void between them has no tiles.
    sparse: Option<Box<Blocks>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Blocks {
    corners: Vec<Tile>,
    numbers: FxHashMap<Tile, usize>,
}

fn block_corner(tile: Tile) -> Tile {
    Tile::new(tile.x & -BLOCK, tile.y & -BLOCK)
}

/// The corners of the blocks that `area` touches.
fn blocks_of(area: Area) -> impl Iterator<Item = Tile> {
    let first = block_corner(area.at);
    let steps = |start: i32, end: i64| (i64::from(start)..end).step_by(BLOCK as usize).map(|at| at as i32);
    steps(first.y, area.bottom()).flat_map(move |y| steps(first.x, area.right()).map(move |x| Tile::new(x, y)))
}

impl<T: Copy> Grid<T> {
    /// `cells` runs row by row, and is cut or filled up to fit.
    pub fn new(bounds: Area, mut cells: Vec<T>, filler: T) -> Grid<T> {
        cells.resize(if cells.is_empty() { 0 } else { bounds.cells() as usize }, filler);
        Grid { bounds, cells, filler, sparse: None }
    }

    /// A grid that has every tile of `parts`, and all of `bounds` too unless that is mostly void.
    pub fn covering(bounds: Area, parts: &[Area], filler: T) -> Grid<T> {
        const ALWAYS_DENSE: u64 = 1 << 20;
        if bounds.cells() <= ALWAYS_DENSE.max(4 * parts.iter().map(|part| part.cells()).sum::<u64>()) {
            return Grid::new(bounds, Vec::new(), filler);
        }
        let mut corners: Vec<Tile> = parts.iter().flat_map(|&part| blocks_of(part)).collect();
        corners.sort_unstable_by_key(|corner| (corner.y, corner.x));
        corners.dedup();
        let numbers = corners.iter().copied().zip(0..).collect();
        Grid { bounds, cells: Vec::new(), filler, sparse: Some(Box::new(Blocks { corners, numbers })) }
    }

    /// The smallest rectangle that holds every tile.
    pub fn bounds(&self) -> Area {
        self.bounds
    }

    /// How many tiles there are: every [`Grid::index`] is less.
    pub fn len(&self) -> usize {
        self.sparse.as_ref().map_or(self.bounds.cells() as usize, |blocks| blocks.corners.len() * BLOCK_CELLS)
    }

    /// `None` off the map.
    #[inline]
    pub fn index(&self, tile: Tile) -> Option<usize> {
        if let Some(blocks) = &self.sparse {
            let corner = block_corner(tile);
            let within = ((tile.y - corner.y) * BLOCK + (tile.x - corner.x)) as usize;
            return blocks
                .numbers
                .get(&corner)
                .filter(|_| self.bounds.contains(tile))
                .map(|n| n * BLOCK_CELLS + within);
        }
        let (x, y) = (tile.x.wrapping_sub(self.bounds.at.x) as u32, tile.y.wrapping_sub(self.bounds.at.y) as u32);
        (x < self.bounds.width && y < self.bounds.height).then(|| y as usize * self.bounds.width as usize + x as usize)
    }

    /// The reverse of [`Grid::index`].
    pub fn tile(&self, index: usize) -> Tile {
        let (corner, width, index) = match &self.sparse {
            Some(blocks) => (blocks.corners[index / BLOCK_CELLS], BLOCK as usize, index % BLOCK_CELLS),
            None => (self.bounds.at, self.bounds.width as usize, index),
        };
        Tile::new(corner.x + (index % width) as i32, corner.y + (index / width) as i32)
    }

    /// `None` off the map.
    #[inline]
    pub fn get(&self, tile: Tile) -> Option<T> {
        self.index(tile).map(|index| self.cells.get(index).copied().unwrap_or(self.filler))
    }

    /// How many tiles have a value that is `wanted`.
    pub fn count(&self, wanted: impl Fn(T) -> bool) -> usize {
        let in_part = |part: Area| match self.cells.is_empty() {
            true => usize::from(wanted(self.filler)) * part.cells() as usize,
            false => {
                let rows =
                    part.rows().filter_map(|row| Some(&self.cells[self.index(row.at)?..][..part.width as usize]));
                rows.flatten().filter(|&&value| wanted(value)).count()
            }
        };
        self.parts_in(self.bounds).map(in_part).sum()
    }

    fn cells_mut(&mut self) -> &mut [T] {
        if self.cells.is_empty() {
            self.cells = vec![self.filler; self.len()];
        }
        &mut self.cells
    }

    /// Does nothing off the map.
    pub fn set(&mut self, tile: Tile, value: T) {
        if let Some(index) = self.index(tile) {
            self.cells_mut()[index] = value;
        }
    }

    /// Sets the tiles of `area` that are on the map.
    pub fn fill(&mut self, area: Area, value: T) {
        let fill_rows = |grid: &mut Grid<T>, part: Area| {
            for row in part.rows() {
                if let Some(start) = grid.index(row.at) {
                    grid.cells_mut()[start..][..part.width as usize].fill(value);
                }
            }
        };
        if self.sparse.is_none() {
            return fill_rows(self, area.clipped(self.bounds));
        }
        for part in self.parts_in(area).collect::<Vec<_>>() {
            fill_rows(self, part);
        }
    }

    /// The tiles of `area` that are on the map. Its cost follows the map's size, however large the area.
    pub fn tiles_in(&self, area: Area) -> impl Iterator<Item = Tile> {
        self.parts_in(area).flat_map(Area::tiles)
    }

    /// Rectangles that together hold the tiles of `area` that are on the map.
    pub fn parts_in(&self, area: Area) -> impl Iterator<Item = Area> {
        let area = area.clipped(self.bounds);
        let corners = self.sparse.as_ref().map_or_else(Vec::new, |blocks| {
            let is_small = u64::from(area.width.max(area.height)).pow(2) < self.len() as u64;
            let near = blocks_of(area).filter(|corner| blocks.numbers.contains_key(corner));
            if is_small { near.collect() } else { blocks.corners.clone() }
        });
        let blocks = corners.into_iter().map(move |at| Area::new(at, BLOCK as u32, BLOCK as u32).clipped(area));
        self.sparse.is_none().then_some(area).into_iter().chain(blocks).filter(|part| part.cells() > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn far_apart_parts_cost_only_their_own_cells() {
        let parts = [Area::new(Tile::new(-2_000_000_000, -16), 16, 16), Area::new(Tile::new(2_000_000_000, 0), 16, 16)];
        let mut grid = Grid::covering(parts[0].joined(parts[1]), &parts, 0);
        assert_eq!(grid.len(), 512);
        grid.fill(Area::between((i64::MIN, -1), (i64::MAX, 1)), 7);
        assert_eq!(grid.tiles_in(grid.bounds()).filter(|&tile| grid.get(tile) == Some(7)).count(), 32);
        assert_eq!(grid.get(Tile::new(0, 0)), None);
        assert!((0..grid.len()).all(|index| grid.index(grid.tile(index)) == Some(index)));
    }

    #[test]
    fn near_parts_have_floor_between_them() {
        let parts = [Area::new(Tile::new(-16, -16), 16, 16), Area::new(Tile::new(16, 0), 16, 16)];
        assert_eq!(Grid::covering(parts[0].joined(parts[1]), &parts, 0).get(Tile::new(3, 3)), Some(0));
    }
}
