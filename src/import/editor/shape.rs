//! The outlines of objects, and the cells that they cover.

use crate::script::Tile;
use crate::world::{Area, Geometry, Point, box_around};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    /// The top left corner, or the point that a polygon's points count from.
    pub at: Point,
    pub size: Point,
    pub outline: Outline,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Outline {
    #[default]
    Rectangle,
    Ellipse,
    /// A rectangle whose short sides are half circles.
    Capsule,
    Point,
    Polygon(Vec<Point>),
    Polyline(Vec<Point>),
}

impl Shape {
    pub fn rectangle(at: Point, size: Point) -> Shape {
        Shape { at, size, ..Shape::default() }
    }

    /// Turned clockwise around `pivot`.
    pub fn turned(self, degrees: f64, pivot: Point) -> Shape {
        if degrees % 360.0 == 0.0 {
            return self;
        }
        let (sin, cos) = libm::sincos(degrees.to_radians());
        self.mapped(|(x, y)| {
            let (x, y) = (x - pivot.0, y - pivot.1);
            (pivot.0 + x * cos - y * sin, pivot.1 + x * sin + y * cos)
        })
    }

    /// With each of its points moved. All that has an inside becomes a polygon.
    pub fn mapped(&self, moved: impl Fn(Point) -> Point) -> Shape {
        // Rounded, so that a quarter turn of a whole cell is again a whole cell.
        let tidy = |length: f64| (length * 1024.0).round() / 1024.0;
        let place = |&(x, y): &Point| {
            let (x, y) = moved((self.at.0 + x, self.at.1 + y));
            (tidy(x), tidy(y))
        };
        let all = |points: &[Point]| points.iter().map(place).collect();
        let (width, height) = self.size;
        let outline = match &self.outline {
            Outline::Point => return Shape { at: place(&(0.0, 0.0)), ..self.clone() },
            Outline::Polyline(points) => Outline::Polyline(all(points)),
            Outline::Polygon(points) => Outline::Polygon(all(points)),
            Outline::Rectangle => Outline::Polygon(all(&[(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)])),
            Outline::Ellipse => Outline::Polygon(all(&rounded(self.size, (width / 2.0, height / 2.0)))),
            Outline::Capsule => {
                let radius = width.min(height) / 2.0;
                Outline::Polygon(all(&rounded(self.size, (radius, radius))))
            }
        };
        Shape { outline, ..Shape::default() }
    }

    /// The top left and bottom right corners.
    fn bounds(&self) -> (Point, Point) {
        let moved = |&(x, y): &Point| (self.at.0 + x, self.at.1 + y);
        match &self.outline {
            Outline::Polygon(points) | Outline::Polyline(points) if !points.is_empty() => {
                box_around(points.iter().map(moved))
            }
            Outline::Point => (self.at, self.at),
            _ => box_around([self.at, moved(&self.size)]),
        }
    }

    /// Whether a point lies strictly inside.
    pub fn contains(&self, (x, y): Point) -> bool {
        let radius = (self.size.0.abs() / 2.0, self.size.1.abs() / 2.0);
        let off = ((x - self.at.0 - self.size.0 / 2.0).abs(), (y - self.at.1 - self.size.1 / 2.0).abs());
        match &self.outline {
            Outline::Point | Outline::Polyline(_) => false,
            Outline::Rectangle => off.0 < radius.0 && off.1 < radius.1,
            Outline::Ellipse => (off.0 / radius.0).powi(2) + (off.1 / radius.1).powi(2) < 1.0,
            Outline::Capsule => {
                let end = radius.0.min(radius.1);
                let past = |off: f64, radius: f64| (off - (radius - end)).max(0.0).powi(2);
                past(off.0, radius.0) + past(off.1, radius.1) < end * end
            }
            Outline::Polygon(points) => polygon_contains(edges(points), (x - self.at.0, y - self.at.1)),
        }
    }

    /// The cells of one row that it covers.
    pub fn covered(&self, row: Area, geometry: Geometry) -> impl Iterator<Item = Tile> {
        // Of a long coastline's edges, only a few come near any one row.
        let y = geometry.centre(row.at).1 - self.at.1;
        let reach = geometry.tile().1;
        let is_near = |(a, b): &Edge| a.1.min(b.1) <= y + reach && a.1.max(b.1) >= y - reach;
        let near: Option<Vec<Edge>> = match &self.outline {
            Outline::Polygon(points) => Some(edges(points).filter(is_near).collect()),
            _ => None,
        };
        row.tiles().filter(move |&tile| match (&near, geometry.centre(tile)) {
            (Some(near), (x, y)) => polygon_contains(near.iter().copied(), (x - self.at.0, y - self.at.1)),
            (None, centre) => self.contains(centre),
        })
    }

    /// A rectangle that holds every cell that it covers. Unless the map is staggered, those are
    /// exactly the cells whose centres lie in the box around the shape.
    pub fn candidates(&self, geometry: Geometry) -> Area {
        let ((left, top), (right, bottom)) = self.bounds();
        let step = geometry.step();
        let first = |edge: f64, step: f64| ((edge / step - 0.5).floor() + 1.0) as i64;
        let end = |edge: f64, step: f64| (edge / step - 0.5).ceil() as i64;
        let area = Area::between((first(left, step.0), first(top, step.1)), (end(right, step.0), end(bottom, step.1)));
        if geometry.is_staggered() { area.grown(2) } else { area }
    }

    /// The cells that an entity of this shape stands on: those that it covers, and at least one.
    pub fn footprint(&self, geometry: Geometry) -> Area {
        const MOST_TRIED: u64 = 1 << 16;
        let ((left, top), (right, bottom)) = self.bounds();
        // A shape that straddles two cells evenly belongs to the first.
        let middle = |start: f64, end: f64| start + (end - start) * 0.499;
        let middle = geometry.tile_at((middle(left, right), middle(top, bottom)));
        let area = self.candidates(geometry);
        if geometry.is_staggered() && area.cells() <= MOST_TRIED {
            let frame = Shape::rectangle((left, top), (right - left, bottom - top));
            let covered = area.tiles().filter(|&tile| frame.contains(geometry.centre(tile)));
            return covered.map(Area::of).reduce(Area::joined).unwrap_or(Area::of(middle));
        }
        let mut area = area;
        if area.width == 0 {
            (area.at.x, area.width) = (middle.x, 1);
        }
        if area.height == 0 {
            (area.at.y, area.height) = (middle.y, 1);
        }
        area
    }
}

/// The outline of a rectangle whose corners are quarters of an ellipse.
fn rounded((width, height): Point, radius: Point) -> Vec<Point> {
    const STEPS: u32 = 16;
    let (right, bottom) = (width - radius.0, height - radius.1);
    let mut points = Vec::new();
    for (quarter, centre) in (0..).zip([(right, bottom), (radius.0, bottom), radius, (right, radius.1)]) {
        for step in 0..=STEPS {
            let (sin, cos) = libm::sincos((f64::from(quarter * STEPS + step) * 90.0 / f64::from(STEPS)).to_radians());
            points.push((centre.0 + radius.0 * cos, centre.1 + radius.1 * sin));
        }
    }
    points
}

type Edge = (Point, Point);

fn edges(points: &[Point]) -> impl Iterator<Item = Edge> {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

/// By the even-odd rule. A point on an edge is outside.
fn polygon_contains(edges: impl Iterator<Item = Edge>, (x, y): Point) -> bool {
    let mut inside = false;
    for ((ax, ay), (bx, by)) in edges {
        let side = (bx - ax) * (y - ay) - (by - ay) * (x - ax);
        if side == 0.0 && (x - ax) * (x - bx) <= 0.0 && (y - ay) * (y - by) <= 0.0 {
            return false;
        }
        inside ^= (ay > y) != (by > y) && (side > 0.0) == (by > ay);
    }
    inside
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::Orientation;

    const GRID: Geometry = Geometry { orientation: Orientation::Orthogonal, tile_size: (16, 16) };

    fn covered(shape: &Shape) -> Vec<(i32, i32)> {
        shape.candidates(GRID).rows().flat_map(|row| shape.covered(row, GRID)).map(|t| (t.x, t.y)).collect()
    }

    #[test]
    fn a_centre_on_the_edge_is_outside() {
        assert_eq!(covered(&Shape::rectangle((8.0, 0.0), (32.0, 16.0))), [(1, 0)]);
        let triangle = Outline::Polygon(vec![(0.0, 0.0), (48.0, 0.0), (0.0, 48.0)]);
        assert_eq!(covered(&Shape { outline: triangle, ..Shape::default() }), [(0, 0), (1, 0), (0, 1)]);
    }

    #[test]
    fn round_shapes_leave_their_corners() {
        let of = |outline, size| covered(&Shape { outline, ..Shape::rectangle((0.0, 0.0), size) }).len();
        assert_eq!([of(Outline::Ellipse, (64.0, 64.0)), of(Outline::Capsule, (128.0, 64.0))], [12, 28]);
    }

    #[test]
    fn a_rotated_shape_covers_what_it_is_turned_onto() {
        let turned = Shape::rectangle((32.0, 0.0), (32.0, 16.0)).turned(90.0, (32.0, 0.0));
        assert_eq!(covered(&turned), [(1, 0), (1, 1)]);
        let capsule = Shape { outline: Outline::Capsule, ..Shape::rectangle((0.0, 0.0), (128.0, 64.0)) };
        assert_eq!(covered(&capsule.turned(90.0, (0.0, 0.0))).len(), 28);
        assert_eq!(turned.footprint(GRID), Area::new(Tile::new(1, 0), 1, 2));
    }

    #[test]
    fn an_entity_a_little_off_the_grid_keeps_its_size() {
        assert_eq!(Shape::rectangle((17.0, -1.0), (16.0, 16.0)).footprint(GRID), Area::of(Tile::new(1, 0)));
        assert_eq!(Shape::rectangle((33.0, 30.0), (2.0, 0.0)).footprint(GRID), Area::of(Tile::new(2, 1)));
    }
}
