//! Draws what the checks know over a map's art: terrain, cut-off areas, entities, landings and faults.

use image::RgbaImage;
use indexmap::IndexMap;

use super::View;
use super::canvas::{Colour, blend, frame, label, label_reach, ring};
use super::painter::has_art;
use super::view::outline;
use crate::rules::map::{Ground, Reachability};
use crate::script::{MapId, Tile};
use crate::world::{EntityKind, Map, Point, Terrain, World};

const WHITE: Colour = [255; 4];
pub const BLACK: Colour = [0, 0, 0, 255];
const LANDING: Colour = [40, 230, 90, 255];
const FAULT: Colour = [220, 0, 0, 255];

/// `faults` are numbers to show, each at its tile. `reach` says which areas to shade as cut off.
pub fn annotate(
    image: &mut RgbaImage,
    view: View,
    world: &World,
    id: MapId,
    reach: Option<&Reachability<Ground>>,
    faults: &[(usize, Tile)],
) {
    let map = &world.maps[id];
    let (geometry, cell) = (map.geometry(), f64::from(map.tile_size.0.min(map.tile_size.1)) * view.scale);
    let dot = (cell / 12.0).floor().max(1.0);
    terrain(image, view, map, |tile| reach.is_some_and(|reach| reach.is_cut_off(id, tile)));
    for tile in map.terrain.tiles_in(view.tiles(geometry, 0.0)).filter(|_| cell >= 6.0) {
        if let Some(ledge @ Terrain::Ledge(_)) = map.terrain.get(tile) {
            label(image, view.centre(geometry, tile), &ledge.sign().to_string(), 2.0 * dot, BLACK, [0; 4]);
        }
    }
    for entity in map.entities.iter().map(|entity| &world.entities[entity]) {
        let (sign, colour) = badge(&entity.kind);
        frame(image, outline(geometry, entity.area).map(|corner| view.project(corner)), dot, colour);
        label(image, view.centre(geometry, entity.area.at), sign, dot, BLACK, colour);
    }
    for (_, (_, tile)) in world.landings().filter(|(_, (to, _))| *to == id) {
        landing(image, view.centre(geometry, tile), cell, dot);
    }
    number(image, faults, cell, |tile| view.centre(geometry, tile));
}

/// `cell` is the side of a tile in the image, and `dot` the width of a line.
pub fn landing(image: &mut RgbaImage, centre: Point, cell: f64, dot: f64) {
    let radius = (cell * 0.42).max(3.0);
    ring(image, centre, radius - dot - 1.5..radius + 1.0, BLACK);
    ring(image, centre, radius - dot - 0.5..radius, LANDING);
}

/// The tint that shows a terrain over a map's art.
pub fn wash(terrain: Terrain) -> Colour {
    match terrain {
        Terrain::Floor => [0; 4],
        Terrain::Wall => [200, 20, 40, 90],
        Terrain::Hole => [20, 70, 220, 110],
        Terrain::Hazard => [255, 140, 0, 120],
        Terrain::Ledge(_) => [255, 240, 120, 130],
    }
}

/// The shade of one pixel of an area that is cut off.
pub fn hatching(x: u32, y: u32) -> Colour {
    [10, 0, 30, if (x + y) % 8 < 2 { 190 } else { 80 }]
}

/// The sign and colour that stand for a kind of entity.
pub fn badge(kind: &EntityKind) -> (&'static str, Colour) {
    match kind {
        EntityKind::Spot => ("S", LANDING),
        EntityKind::Warp { .. } => ("W", [255, 110, 255, 255]),
        EntityKind::Pickup { .. } => ("P", [255, 225, 60, 255]),
        EntityKind::Chest(_) => ("C", [255, 170, 50, 255]),
        EntityKind::Door(_) => ("D", [215, 160, 110, 255]),
        EntityKind::Npc(_) => ("N", [70, 220, 255, 255]),
        EntityKind::Building(_) => ("B", [180, 160, 255, 255]),
        EntityKind::Bridge => ("=", [215, 190, 140, 255]),
        EntityKind::Thing(_) => ("T", [240, 240, 240, 255]),
    }
}

/// A map with no art already shows its terrain. Cut-off areas are hatched, so that they need no colour to be seen.
fn terrain(image: &mut RgbaImage, view: View, map: &Map, is_cut_off: impl Fn(Tile) -> bool) {
    let (geometry, has_art) = (map.geometry(), has_art(map));
    let describe =
        |tile: Tile| (tile, map.terrain.get(tile).filter(|_| has_art).map_or([0; 4], wash), is_cut_off(tile));
    let mut last = describe(Tile::default());
    for (x, y, pixel) in image.enumerate_pixels_mut() {
        let tile = geometry.tile_at(geometry.to_map(view.under(x, y)));
        if tile != last.0 {
            last = describe(tile);
        }
        blend(pixel, last.1);
        if last.2 {
            blend(pixel, hatching(x, y));
        }
    }
}

/// Faults of one tile share a label. One off the map is marked at the nearest edge.
pub fn number(image: &mut RgbaImage, faults: &[(usize, Tile)], cell: f64, centre_of: impl Fn(Tile) -> Point) {
    let size = image.dimensions();
    let mut numbers = IndexMap::<Tile, Vec<String>>::new();
    faults.iter().for_each(|(number, tile)| numbers.entry(*tile).or_default().push(number.to_string()));
    let dot = (cell / 8.0).max(f64::from(size.0.max(size.1)) / 500.0).floor().max(2.0);
    let within = |(x, y): (f64, f64), margin: (f64, f64)| {
        (x.min(f64::from(size.0) - margin.0).max(margin.0), y.min(f64::from(size.1) - margin.1).max(margin.1))
    };
    for (tile, numbers) in numbers {
        let (text, radius) = (numbers.join(","), (cell * 0.7).max(2.0 * dot));
        let (centre, reach) = (within(centre_of(tile), (0.0, 0.0)), label_reach(&text, dot));
        ring(image, centre, radius - 1.0..radius + dot + 1.0, WHITE);
        ring(image, centre, radius..radius + dot, FAULT);
        let side = if centre.1 > radius + 2.0 * reach.1 { -1.0 } else { 1.0 };
        label(image, within((centre.0, centre.1 + side * (radius + reach.1)), reach), &text, dot, WHITE, BLACK);
    }
}
