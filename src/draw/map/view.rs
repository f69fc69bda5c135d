//! The part of a map that a picture shows.

use crate::script::Tile;
use crate::world::box_around;
use crate::world::{Area, Geometry, Map, Orientation, Point};

#[derive(Clone, Copy, Debug)]
pub struct View {
    /// The top left corner, in the map's pixels as an editor shows them.
    pub origin: Point,
    /// Pixels of the image for each of the map's.
    pub scale: f64,
    /// Of the image.
    pub size: (u32, u32),
}

impl View {
    /// All of a map, at `scale` or at as much of it as keeps each side within `longest`.
    pub fn whole(map: &Map, scale: f64, longest: u32) -> View {
        let (low, high) = box_around(outline(map.geometry(), map.terrain.bounds()));
        let (width, height) = (high.0 - low.0, high.1 - low.1);
        let scale = scale.min(f64::from(longest) / width.max(height));
        let side = |length: f64| ((length * scale).round() as u32).clamp(1, longest);
        View { origin: low, scale, size: (side(width), side(height)) }
    }

    /// From the map's pixels to the image's.
    pub fn project(self, (x, y): Point) -> Point {
        ((x - self.origin.0) * self.scale, (y - self.origin.1) * self.scale)
    }

    /// The point of the map at the centre of an image's pixel.
    pub(super) fn under(self, x: u32, y: u32) -> Point {
        (self.origin.0 + (f64::from(x) + 0.5) / self.scale, self.origin.1 + (f64::from(y) + 0.5) / self.scale)
    }

    /// A tile's centre, in the image.
    pub fn centre(self, geometry: Geometry, tile: Tile) -> Point {
        self.project(geometry.to_picture(geometry.centre(tile)))
    }

    /// A rectangle that holds every tile within `margin` of the map's pixels from the view.
    pub(super) fn tiles(self, geometry: Geometry, margin: f64) -> Area {
        let (near, far) = (self.under(0, 0), self.under(self.size.0, self.size.1));
        let ((left, top), (right, bottom)) = ((near.0 - margin, near.1 - margin), (far.0 + margin, far.1 + margin));
        let corners = [(left, top), (right, top), (left, bottom), (right, bottom)];
        let tiles = corners.map(|corner| Area::of(geometry.tile_at(geometry.to_map(corner))));
        tiles.into_iter().fold(tiles[0], Area::joined).grown(1)
    }
}

/// The four corners of a rectangle of tiles, clockwise, in the map's pixels.
pub(super) fn outline(geometry: Geometry, area: Area) -> [Point; 4] {
    let (step, tile) = (geometry.step(), geometry.tile());
    let (left, top) = (f64::from(area.at.x) * step.0, f64::from(area.at.y) * step.1);
    let (mut right, mut bottom) = (area.right() as f64 * step.0, area.bottom() as f64 * step.1);
    if let Orientation::Staggered { columns, .. } = geometry.orientation {
        if area.cells() == 1 {
            let ((x, y), (across, down)) = (geometry.centre(area.at), (tile.0 / 2.0, tile.1 / 2.0));
            return [(x, y - down), (x + across, y), (x, y + down), (x - across, y)];
        }
        right += if columns { tile.0 - step.0 } else { tile.0 / 2.0 };
        bottom += if columns { tile.1 / 2.0 } else { tile.1 - step.1 };
    }
    [(left, top), (right, top), (right, bottom), (left, bottom)].map(|corner| geometry.to_picture(corner))
}
