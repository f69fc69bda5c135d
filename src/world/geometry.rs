//! Where a map's cells lie, in each orientation.
//!
//! Objects are placed in *map space*. It is the picture's own space, except that an isometric or
//! oblique map measures along its slanted axes, an isometric one in tile heights on both.

use super::{Area, Direction};
use crate::script::Tile;

pub type Point = (f64, f64);

/// The top left and bottom right corners of the smallest box that holds the points.
pub fn box_around(points: impl IntoIterator<Item = Point>) -> (Point, Point) {
    let nothing = ((f64::INFINITY, f64::INFINITY), (f64::NEG_INFINITY, f64::NEG_INFINITY));
    let widen =
        |(low, high): (Point, Point), (x, y): Point| ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)));
    points.into_iter().fold(nothing, widen)
}

/// The outermost row or column of an area, on one side.
pub fn edge_of(area: Area, side: Direction) -> Area {
    let (left, top, right, bottom) = (area.at.x.into(), area.at.y.into(), area.right(), area.bottom());
    match side {
        Direction::Up => Area::between((left, top), (right, top + 1)),
        Direction::Down => Area::between((left, bottom - 1), (right, bottom)),
        Direction::Left => Area::between((left, top), (left + 1, bottom)),
        Direction::Right => Area::between((right - 1, top), (right, bottom)),
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Orientation {
    #[default]
    Orthogonal,
    Isometric,
    /// Each row moves right, and each column down, by so many pixels.
    Oblique(Point),
    /// Hexagons, or diamonds where `side` is 0.
    Staggered {
        /// Every other column is shifted, rather than every other row.
        columns: bool,
        /// The even ones are shifted.
        even: bool,
        side: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Geometry {
    pub orientation: Orientation,
    /// Neither side is 0.
    pub tile_size: (u32, u32),
}

impl Geometry {
    /// A cell's box, in pixels of the picture.
    pub fn tile(self) -> Point {
        (self.tile_size.0.into(), self.tile_size.1.into())
    }

    /// From one cell to the next, in map space.
    pub fn step(self) -> Point {
        let (width, height) = self.tile();
        let interlocked = |size: f64, side: u32| ((size + f64::from(side)) / 2.0).floor().max(1.0);
        match self.orientation {
            Orientation::Orthogonal | Orientation::Oblique(_) => (width, height),
            Orientation::Isometric => (height, height),
            Orientation::Staggered { columns: true, side, .. } => (interlocked(width, side), height),
            Orientation::Staggered { columns: false, side, .. } => (width, interlocked(height, side)),
        }
    }

    pub fn is_staggered(self) -> bool {
        matches!(self.orientation, Orientation::Staggered { .. })
    }

    /// In map space.
    pub fn centre(self, tile: Tile) -> Point {
        let (step_x, step_y) = self.step();
        let (width, height) = self.tile();
        let (x, y) = (f64::from(tile.x) * step_x, f64::from(tile.y) * step_y);
        let Orientation::Staggered { columns, even, .. } = self.orientation else {
            return (x + step_x / 2.0, y + step_y / 2.0);
        };
        let share = |index: i32| if (index & 1 == 0) == even { 1.0 } else { 0.5 };
        if columns {
            (x + width / 2.0, y + height * share(tile.x))
        } else {
            (x + width * share(tile.y), y + height / 2.0)
        }
    }

    /// The cell that holds a point of map space.
    pub fn tile_at(self, (x, y): Point) -> Tile {
        let (step_x, step_y) = self.step();
        let (width, height) = self.tile();
        let rough = Tile::new((x / step_x).floor() as i32, (y / step_y).floor() as i32);
        let Orientation::Staggered { side, .. } = self.orientation else { return rough };
        let distance = |tile: &Tile| {
            let centre = self.centre(*tile);
            let (across, down) = ((centre.0 - x).abs(), (centre.1 - y).abs());
            if side == 0 { across / width + down / height } else { across * across + down * down }
        };
        Area::of(rough).grown(1).tiles().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(rough)
    }

    /// From map space to the picture's. It is linear, so it also serves for distances.
    pub fn to_picture(self, (x, y): Point) -> Point {
        let (width, height) = self.tile();
        match self.orientation {
            Orientation::Isometric => ((x - y) * width / height / 2.0, (x + y) / 2.0),
            Orientation::Oblique(skew) => (x + y * skew.0 / height, y + x * skew.1 / width),
            Orientation::Orthogonal | Orientation::Staggered { .. } => (x, y),
        }
    }

    /// The reverse of [`Geometry::to_picture`].
    pub fn to_map(self, (x, y): Point) -> Point {
        let (a, b) = self.to_picture((1.0, 0.0));
        let (c, d) = self.to_picture((0.0, 1.0));
        let determinant = a * d - b * c;
        if determinant == 0.0 { (x, y) } else { ((x * d - y * c) / determinant, (y * a - x * b) / determinant) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn staggered(columns: bool, even: bool, side: u32) -> Geometry {
        Geometry { orientation: Orientation::Staggered { columns, even, side }, tile_size: (32, 16) }
    }

    #[test]
    fn every_cell_holds_its_own_centre() {
        let plain = [Orientation::Orthogonal, Orientation::Isometric, Orientation::Oblique((8.0, 4.0))];
        let plain = plain.map(|orientation| Geometry { orientation, tile_size: (32, 16) });
        for geometry in plain.into_iter().chain((0..8).map(|n| staggered(n & 1 > 0, n & 2 > 0, n / 4 * 8))) {
            for tile in Area::new(Tile::new(-3, -3), 6, 6).tiles() {
                let seen = geometry.to_picture(geometry.centre(tile));
                assert_eq!(geometry.tile_at(geometry.to_map(seen)), tile, "{geometry:?}");
            }
        }
    }

    #[test]
    fn shifted_rows_interlock() {
        assert_eq!(staggered(false, false, 0).centre(Tile::new(0, 1)), (32.0, 16.0));
        assert_eq!(staggered(false, false, 0).tile_at((30.0, 15.0)), Tile::new(0, 1));
        assert_eq!(staggered(true, true, 8).centre(Tile::new(2, 0)), (56.0, 16.0));
    }
}
