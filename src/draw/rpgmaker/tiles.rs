//! Paints a map's tiles: those under the characters, with the parallax and the shadows, and those over them.

use std::sync::Arc;

use image::{Rgba, RgbaImage};
use rustc_hash::FxHashMap;

use super::images::Images;
use super::layout::{self, QUARTERS};
use super::pixels::{cut, paste, scaled};
use super::viewport::{Viewport, tile_side};
use crate::draw::gif::VOID;
use crate::draw::map::canvas::{Colour, blend, fill};
use crate::draw::map::plain_colour;
use crate::script::Tile;
use crate::world::rpgmaker::{Map, flag, flags_of, is_passable, side_flag};
use crate::world::{Direction, Terrain};

const SHADOW_LAYER: u32 = 4;
const SHADOW: Colour = [0, 0, 0, 128];

enum Sheet {
    Read(Arc<RgbaImage>),
    Unread,
    /// The tileset has none in this place, and the game draws nothing for its tiles.
    Absent,
}

/// One tileset, at one size.
pub struct Tiles<'a> {
    images: &'a Images<'a>,
    flags: &'a [u16],
    sheets: Vec<Sheet>,
    /// The side of a tile in the sheets, and in the picture.
    side: u32,
    cell: u32,
    made: FxHashMap<(u16, Piece), RgbaImage>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Piece {
    Whole,
    /// What hangs from a table into the tile below.
    Legs,
}

impl<'a> Tiles<'a> {
    pub fn new(images: &'a Images<'a>, tileset: u32, cell: u32) -> Tiles<'a> {
        let data = images.data;
        let read = |asset| images.sheet(asset).map_or(Sheet::Unread, Sheet::Read);
        let assets = data.tilesets.get(tileset).into_iter().flat_map(|tileset| &tileset.sheets);
        let sheets = assets.map(|asset| asset.as_ref().map_or(Sheet::Absent, read)).collect();
        let flags = data.tileset_flags(tileset);
        let side = tile_side(data);
        Tiles { images, flags, sheets, side, cell, made: FxHashMap::default() }
    }

    pub fn has_art(&self) -> bool {
        self.sheets.iter().any(|sheet| matches!(sheet, Sheet::Read(_)))
    }

    fn sheet(&self, tile: u16) -> &Sheet {
        layout::sheet_of(tile).and_then(|index| self.sheets.get(index)).unwrap_or(&Sheet::Absent)
    }

    /// `None` if its sheet is not there.
    pub fn picture(&mut self, tile: u16) -> Option<&RgbaImage> {
        self.piece(tile, Piece::Whole)
    }

    fn piece(&mut self, tile: u16, piece: Piece) -> Option<&RgbaImage> {
        if !self.made.contains_key(&(tile, piece)) {
            let Sheet::Read(sheet) = self.sheet(tile) else { return None };
            let made = scaled(self.assemble(sheet, tile, piece), f64::from(self.cell) / f64::from(self.side));
            self.made.insert((tile, piece), made);
        }
        self.made.get(&(tile, piece))
    }

    fn assemble(&self, sheet: &RgbaImage, tile: u16, piece: Piece) -> RgbaImage {
        let half = self.side / 2;
        let mut picture = RgbaImage::new(self.side, self.side);
        for (x, y) in QUARTERS {
            let mut copy = |(column, row): (u32, u32), down: f64| {
                let quarter = cut(sheet, (column * half, row * half), (half, half));
                paste(&mut picture, &quarter, ((x * half).into(), f64::from(half) * down), 255);
            };
            let source = layout::source(tile, (x, y));
            // A table's front is drawn half a quarter lower than it lies in the sheet.
            match (piece, self.is_table(tile).then(|| layout::table_top(tile, (x, y))).flatten()) {
                (Piece::Whole, None) => copy(source, y.into()),
                (Piece::Whole, Some(top)) => {
                    copy(top, y.into());
                    copy(source, f64::from(y) + 0.5);
                }
                (Piece::Legs, _) if y == 1 => copy(source, -0.5),
                (Piece::Legs, _) => {}
            }
        }
        picture
    }

    fn is_table(&self, tile: u16) -> bool {
        layout::can_be_table(tile) && flags_of(self.flags, tile) & flag::COUNTER != 0
    }

    fn is_above_characters(&self, tile: u16) -> bool {
        flags_of(self.flags, tile) & flag::STAR != 0
    }

    /// All that lies under the characters. The picture is opaque.
    pub fn paint_below(&mut self, map: &Map, view: Viewport) -> RgbaImage {
        let mut image = RgbaImage::from_pixel(view.size().0, view.size().1, Rgba(VOID));
        let has_parallax = self.paint_parallax(&mut image, map, view);
        let half = f64::from(self.cell) / 2.0;
        for (tile, place) in places(map, view) {
            let layers = [0, 1, 2, 3].map(|layer| map.tile_at(tile, layer));
            let corner = view.corner(place);
            let lacks_art = !self.has_art() && !has_parallax;
            if lacks_art || layers.iter().any(|&id| matches!(self.sheet(id), Sheet::Unread)) {
                let far = (corner.0 + 2.0 * half, corner.1 + 2.0 * half);
                fill(&mut image, corner, far, plain_colour(terrain(self.flags, map, tile), tile));
            }
            self.paint_layers(&mut image, &layers[..2], corner, false);
            for (bit, (x, y)) in QUARTERS.into_iter().enumerate() {
                if !lacks_art && map.tile_at(tile, SHADOW_LAYER) >> bit & 1 == 1 {
                    let low = (corner.0 + f64::from(x) * half, corner.1 + f64::from(y) * half);
                    fill(&mut image, low, (low.0 + half, low.1 + half), SHADOW);
                }
            }
            let behind = Some(map.neighbour(tile, Direction::Up)).filter(|&behind| map.contains(behind));
            let table = behind.map(|behind| map.tile_at(behind, 1)).filter(|&id| self.is_table(id));
            if let Some(table) = table
                && !self.is_table(layers[1])
                && !layout::is_building(layers[0])
                && let Some(legs) = self.piece(table, Piece::Legs)
            {
                paste(&mut image, legs, corner, 255);
            }
            self.paint_layers(&mut image, &layers[2..], corner, false);
        }
        image
    }

    /// The tiles with a star.
    pub fn paint_above(&mut self, image: &mut RgbaImage, map: &Map, view: Viewport) {
        for (tile, place) in places(map, view) {
            self.paint_layers(image, &[0, 1, 2, 3].map(|layer| map.tile_at(tile, layer)), view.corner(place), true);
        }
    }

    fn paint_layers(&mut self, image: &mut RgbaImage, layers: &[u16], corner: (f64, f64), above: bool) {
        for &id in layers {
            if id > 0
                && self.is_above_characters(id) == above
                && let Some(picture) = self.picture(id)
            {
                paste(image, picture, corner, 255);
            }
        }
    }

    /// As the editor shows it: repeated from the map's corner. Says whether there was one to paint.
    fn paint_parallax(&self, image: &mut RgbaImage, map: &Map, view: Viewport) -> bool {
        let asset = map.assets.iter().find(|asset| asset.folder == "img/parallaxes");
        let Some(parallax) = asset.and_then(|asset| self.images.load(asset)) else { return false };
        // It may be far larger than the map, so it is sampled rather than enlarged.
        let scale = f64::from(self.cell) / f64::from(self.side);
        let parallax = scaled(parallax, scale.min(1.0));
        let step = 1.0 / scale.max(1.0);
        let origin = view.corner(Tile::default());
        let cell = f64::from(self.cell);
        let along = |pixel: u32, origin: f64, tiles: i32, loops: bool, period: u32| {
            let within = f64::from(pixel) - origin;
            let is_on_map = loops || (0.0..f64::from(tiles) * cell).contains(&within);
            is_on_map.then(|| ((within * step).floor() as i64).rem_euclid(period.into()) as u32)
        };
        for (x, y, pixel) in image.enumerate_pixels_mut() {
            let column = along(x, origin.0, map.width, map.loops_across, parallax.width());
            if let Some((column, row)) = column.zip(along(y, origin.1, map.height, map.loops_down, parallax.height())) {
                blend(pixel, parallax.get_pixel(column, row).0);
            }
        }
        true
    }
}

/// Each tile of the map that is in view, and its place there, which differs past the seam of a looping map.
fn places(map: &Map, view: Viewport) -> impl Iterator<Item = (Tile, Tile)> {
    view.area.tiles().map(|place| (map.wrapped(place), place)).filter(|&(tile, _)| map.contains(tile))
}

/// The sides by which a tile can be neither left nor entered.
pub fn closed_sides(flags: &[u16], map: &Map, tile: Tile) -> Vec<Direction> {
    Direction::ALL.into_iter().filter(|&side| !is_passable(flags, map.layers_at(tile), side_flag(side))).collect()
}

/// Water counts as a hole.
pub fn terrain(flags: &[u16], map: &Map, tile: Tile) -> Terrain {
    match closed_sides(flags, map, tile).len() {
        4 if is_passable(flags, map.layers_at(tile), flag::NO_SHIP) => Terrain::Hole,
        4 => Terrain::Wall,
        _ if map.has_flag(flags, tile, flag::DAMAGE) => Terrain::Hazard,
        _ => Terrain::Floor,
    }
}
