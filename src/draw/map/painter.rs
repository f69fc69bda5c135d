//! Paints a map's own art, or plain colours for a map that has none.

use std::sync::Arc;

use image::{Rgba, RgbaImage};
use rustc_hash::FxHashMap;

use super::View;
use super::canvas::{Colour, blend, pixels_between};
use crate::diagnostic::Findings;
use crate::script::Tile;
use crate::world::box_around;
use crate::world::{Flips, Gid, ImageFile, Layer, Map, Orientation, Paint, Patch, Point, Stamp, Terrain, tileset_of};

/// The most bytes of decoded images that are kept for later.
const MOST_KEPT: usize = 1 << 30;

/// Keeps the images that it has decoded, so that one serves many maps or many frames.
#[derive(Default)]
pub struct Painter {
    images: FxHashMap<String, Option<Arc<RgbaImage>>>,
    kept: usize,
    /// The faults of images whose pixels could not be decoded. Their tiles are left out.
    pub findings: Findings,
}

impl Painter {
    /// The map's visible layers, on its background colour or on nothing.
    pub fn paint(&mut self, map: &Map, view: View) -> RgbaImage {
        let mut image = RgbaImage::from_pixel(view.size.0, view.size.1, Rgba(map.art.background.unwrap_or_default()));
        if !has_art(map) {
            paint_terrain(&mut image, map, view);
            return image;
        }
        for layer in &map.art.layers {
            match &layer.paint {
                Paint::Stamps(stamps) => stamps.iter().for_each(|stamp| self.stamp(&mut image, view, layer, stamp)),
                Paint::Tiles(patches) => self.tiles(&mut image, view, map, layer, patches),
            }
        }
        image
    }

    fn tiles(&mut self, image: &mut RgbaImage, view: View, map: &Map, layer: &Layer, patches: &[Patch]) {
        let geometry = map.geometry();
        let overhang = |(_, tileset): &(u32, Arc<crate::world::Tileset>)| {
            f64::from(tileset.tile_size.0.max(tileset.tile_size.1)) + tileset.offset.0.abs() + tileset.offset.1.abs()
        };
        let margin =
            map.art.tilesets.iter().map(overhang).fold(0.0, f64::max) + layer.offset.0.abs() + layer.offset.1.abs();
        let seen = view.tiles(geometry, margin);
        let strips = patches
            .iter()
            .filter(|patch| patch.area.clipped(seen).cells() > 0)
            .flat_map(|patch| patch.strips(|gid| gid.number() != 0));
        let mut strips: Vec<_> =
            strips.map(|(strip, gid)| (strip.clipped(seen), gid)).filter(|(strip, _)| strip.cells() > 0).collect();
        strips.sort_by_key(|(strip, _)| (strip.at.y, strip.at.x));
        // A tall tile covers those behind it. In staggered columns, a row's lower tiles are in front of its others.
        let passes: &[Option<bool>] = match map.orientation {
            Orientation::Staggered { columns: true, even, .. } => &[Some(!even), Some(even)],
            _ => &[None],
        };
        for (row, pass) in
            strips.chunk_by(|a, b| a.0.at.y == b.0.at.y).flat_map(|row| passes.iter().map(move |pass| (row, pass)))
        {
            let cells = row.iter().flat_map(|&(strip, gid)| strip.tiles().map(move |tile| (tile, gid)));
            let cells = cells.filter(|(tile, _)| pass.is_none_or(|even| even == (tile.x & 1 == 0)));
            cells
                .filter_map(|(tile, gid)| cell_stamp(map, tile, gid))
                .for_each(|stamp| self.stamp(image, view, layer, &stamp));
        }
    }

    fn pixels(&mut self, file: &ImageFile) -> Option<Arc<RgbaImage>> {
        if let Some(known) = self.images.get(&file.name) {
            return known.clone();
        }
        let bytes = 4 * file.width as usize * file.height as usize;
        if self.kept + bytes > MOST_KEPT {
            self.images.retain(|_, image| image.is_none());
            self.kept = 0;
        }
        self.kept += bytes;
        let decoded = crate::import::image::decode(file).map_err(|fault| self.findings.extend([*fault])).ok();
        self.images.entry(file.name.clone()).or_insert(decoded.map(Arc::new)).clone()
    }

    /// Each pixel of the image takes the nearest one of the stamp.
    fn stamp(&mut self, image: &mut RgbaImage, view: View, layer: &Layer, stamp: &Stamp) {
        let Stamp { picture, anchor, size, flips, .. } = stamp;
        let at = (stamp.at.0 + layer.offset.0, stamp.at.1 + layer.offset.1);
        let (sin, cos) = if stamp.rotation == 0.0 { (0.0, 1.0) } else { libm::sincos(stamp.rotation.to_radians()) };
        let placed = |(u, v): Point| {
            let (x, y) = ((u - anchor.0) * size.0, (v - anchor.1) * size.1);
            view.project((at.0 + x * cos - y * sin, at.1 + x * sin + y * cos))
        };
        let (low, high) = box_around([(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].map(placed));
        let (columns, rows) = pixels_between(image, low, high);
        let Some(pixels) = (!columns.is_empty() && !rows.is_empty()).then(|| self.pixels(&picture.image)).flatten()
        else {
            return;
        };
        let tint = [layer.tint[0], layer.tint[1], layer.tint[2], layer.tint[3] * stamp.opacity];
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let point = view.under(x, y);
            let (across, down) = (point.0 - at.0, point.1 - at.1);
            let within =
                ((across * cos + down * sin) / size.0 + anchor.0, (down * cos - across * sin) / size.1 + anchor.1);
            let Some((u, v)) = unflipped(within, *flips) else { continue };
            let offset = |share: f64, length: u32| ((share * f64::from(length)) as u32).min(length.saturating_sub(1));
            let source = (
                picture.corner.0.saturating_add(offset(u, picture.size.0)),
                picture.corner.1.saturating_add(offset(v, picture.size.1)),
            );
            let colour = pixels.get_pixel_checked(source.0, source.1).map(|pixel| pixel.0);
            if let Some(colour) =
                colour.filter(|&[red, green, blue, _]| picture.transparent != Some([red, green, blue]))
            {
                blend(image.get_pixel_mut(x, y), tinted(colour, tint));
            }
        }
    }
}

/// From a point of a stamp to that of its picture, both from (0, 0) to (1, 1); `None` outside.
#[inline]
fn unflipped((u, v): Point, flips: Flips) -> Option<Point> {
    let is_inside = (0.0..=1.0).contains(&u) && (0.0..=1.0).contains(&v);
    let (u, v) = (if flips.horizontal { 1.0 - u } else { u }, if flips.vertical { 1.0 - v } else { v });
    is_inside.then_some(if flips.diagonal { (v, u) } else { (u, v) })
}

#[inline]
fn tinted(colour: Colour, tint: [f32; 4]) -> Colour {
    if tint == [1.0; 4] {
        colour
    } else {
        std::array::from_fn(|part| (f32::from(colour[part]) * tint[part] + 0.5) as u8)
    }
}

/// A tile stands on the bottom left corner of its cell's box.
fn cell_stamp(map: &Map, tile: Tile, gid: Gid) -> Option<Stamp> {
    let (geometry, mut flips) = (map.geometry(), gid.flips());
    let (tileset, id) = tileset_of(&map.art.tilesets, gid.number())?;
    let (centre, cell) = (geometry.to_picture(geometry.centre(tile)), geometry.tile());
    let mut stamp = Stamp::new(tileset.picture(id)?, centre);
    if matches!(map.orientation, Orientation::Staggered { side: 1.., .. }) {
        stamp.rotation = 60.0 * f64::from(u8::from(flips.diagonal) + 2 * u8::from(flips.third_turn));
        flips.diagonal = false;
    }
    let size = match stamp.size {
        _ if tileset.fits_grid => cell,
        (width, height) if flips.diagonal => (height, width),
        size => size,
    };
    let at =
        (centre.0 + (size.0 - cell.0) / 2.0 + tileset.offset.0, centre.1 + (cell.1 - size.1) / 2.0 + tileset.offset.1);
    Some(Stamp { at, anchor: (0.5, 0.5), size, flips, ..stamp })
}

/// Whether any of its layers has something to draw.
pub fn has_art(map: &Map) -> bool {
    let has_tiles =
        map.art.tilesets.iter().any(|(_, tileset)| tileset.image.is_some() || !tileset.collection.is_empty());
    map.art.layers.iter().any(|layer| match &layer.paint {
        Paint::Tiles(_) => has_tiles,
        Paint::Stamps(stamps) => !stamps.is_empty(),
    })
}

fn paint_terrain(image: &mut RgbaImage, map: &Map, view: View) {
    let geometry = map.geometry();
    for (x, y, pixel) in image.enumerate_pixels_mut() {
        let tile = geometry.tile_at(geometry.to_map(view.under(x, y)));
        if let Some(terrain) = map.terrain.get(tile) {
            pixel.0 = plain_colour(terrain, tile);
        }
    }
}

/// Floors are chequered, so that tiles can be counted.
pub fn plain_colour(terrain: Terrain, tile: Tile) -> Colour {
    match terrain {
        Terrain::Floor if (tile.x ^ tile.y) & 1 == 0 => [226, 220, 200, 255],
        Terrain::Floor => [218, 211, 190, 255],
        Terrain::Wall => [72, 70, 84, 255],
        Terrain::Hole => [84, 132, 196, 255],
        Terrain::Hazard => [226, 136, 72, 255],
        Terrain::Ledge(_) => [176, 168, 128, 255],
    }
}
