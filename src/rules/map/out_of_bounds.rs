//! `map::out-of-bounds`.

use super::ground::is_stray;
use super::passability::extent;
use crate::diagnostic::{Code, Findings};
use crate::world::World;

rule! {
    /// An entity lies off its map, wholly or in part.
    ///
    /// The player can never get to that part of it. Move it, make it smaller, or enlarge the map. Tiles are
    /// counted from 0.
    ///
    /// ### Example
    ///
    /// `yard.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [Spot(id: "gate", at: (3, 0))])
    /// ```
    ///
    /// ### Mended
    ///
    /// `yard.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [Spot(id: "gate", at: (2, 0))])
    /// ```
    MapOutOfBounds
}

pub fn check(world: &World, findings: &mut Findings) {
    for entity in world.entities.values().filter(|entity| is_stray(world, entity)) {
        let area = entity.area;
        let bounds = world.maps[entity.map].terrain.bounds();
        let fault = if area.clipped(bounds).cells() == 0 { "lies off" } else { "reaches past the edge of" };
        findings
            .add(Code::MapOutOfBounds, entity.span, format!("{} {fault} its map", entity.describe()))
            .label(format!("{}x{} at {}", area.width, area.height, area.at))
            .help(format!("move it onto the map, which is {}", extent(bounds)));
    }
}
