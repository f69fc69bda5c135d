//! Draws what the checks know over a map: walls, cut-off areas, events and landings.

use image::RgbaImage;

use super::Viewport;
use super::figures::Role;
use super::tiles::{closed_sides, terrain};
use crate::draw::map::canvas::{Colour, blend, fill, frame, label, label_reach, pixels_between};
use crate::draw::map::overlay::{BLACK, hatching, landing, wash};
use crate::rules::rpgmaker::access::Access;
use crate::script::Tile;
use crate::world::rpgmaker::{Data, Event};
use crate::world::{Direction, Point, Terrain};

const CLOSED_SIDE: Colour = [230, 20, 40, 230];
/// With smaller tiles, the events' numbers would hide the map.
const SMALLEST_NUMBERED: u32 = 12;

pub fn annotate(image: &mut RgbaImage, view: Viewport, data: &Data, id: u32, access: &Access, has_art: bool) {
    let Some(map) = data.map(id) else { return };
    let flags = data.tileset_flags(map.tileset);
    let cell = f64::from(view.cell);
    let is_cut_off = access.cut_off(id);
    let dot = (cell / 24.0).floor().max(1.0);
    for tile in map.bounds().tiles() {
        let [low, _, high, _] = corners(view, tile);
        let ground = terrain(flags, map, tile);
        // A map with no art already shows its terrain.
        if has_art && ground != Terrain::Floor {
            fill(image, low, high, wash(ground));
        }
        if matches!(ground, Terrain::Floor | Terrain::Hazard) {
            for side in closed_sides(flags, map, tile) {
                bar(image, low, high, side, dot);
            }
        }
        if is_cut_off(tile) {
            let (columns, rows) = pixels_between(image, low, high);
            for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
                blend(image.get_pixel_mut(x, y), hatching(x, y));
            }
        }
    }
    let start = Some(access.start()).filter(|start| start.map == id).map(|start| start.tile);
    for tile in access.landings(id).chain(start) {
        landing(image, view.centre(tile), cell, dot);
    }
    for event in &map.events {
        mark_event(image, view, event, dot);
    }
}

/// Clockwise from the top left.
pub fn corners(view: Viewport, tile: Tile) -> [Point; 4] {
    let (left, top) = view.corner(tile);
    let cell = f64::from(view.cell);
    [(left, top), (left + cell, top), (left + cell, top + cell), (left, top + cell)]
}

/// A line along one side of a tile.
fn bar(image: &mut RgbaImage, mut low: Point, mut high: Point, side: Direction, width: f64) {
    match side {
        Direction::Up => high.1 = low.1 + width,
        Direction::Down => low.1 = high.1 - width,
        Direction::Left => high.0 = low.0 + width,
        Direction::Right => low.0 = high.0 - width,
    }
    fill(image, low, high, CLOSED_SIDE);
}

/// In the colour of its first page that does anything.
fn mark_event(image: &mut RgbaImage, view: Viewport, event: &Event, dot: f64) {
    let role = event.pages.iter().map(Role::of).find(|&role| role != Role::Scenery).unwrap_or(Role::Scenery);
    let corners = corners(view, event.tile);
    let number = event.id.to_string();
    frame(image, corners, dot, role.colour());
    if view.cell >= SMALLEST_NUMBERED {
        let reach = label_reach(&number, dot);
        label(image, (corners[0].0 + reach.0, corners[0].1 + reach.1), &number, dot, BLACK, role.colour());
    }
}
