//! The ground that the player can cross, for a whole map at once. Route planners ask about it too often to go tile by tile.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Machine, Who};
use crate::script::Tile;
use crate::world::Direction;
use crate::world::rpgmaker::{Priority, side_flag};

impl Machine<'_> {
    /// The tile and the picture of each event that counts as ground.
    fn ground_events(&self) -> Vec<(Tile, u16)> {
        let bodies = self.scene.events.iter().map(|event| &event.body);
        let ground = bodies.filter(|body| body.tile_image > 0 && body.priority == Priority::Below && !body.through);
        ground.map(|body| (body.tile, body.tile_image)).collect()
    }

    /// A hash of all that [`Machine::floor`] hangs on.
    pub fn floor_key(&self) -> u64 {
        let scene = &self.scene;
        let footing = (self.vehicle_in_use(), scene.player.through);
        FxBuildHasher.hash_one((scene.map, scene.tileset, footing, self.ground_events()))
    }

    /// For each tile, row by row, the [`side_flag`] of each step that the player could take if nobody were in the way.
    pub fn floor(&mut self) -> Vec<u8> {
        // Each look at a tile goes through all the events, so they are set aside for the tiles that they do not cover.
        let events = std::mem::take(&mut self.scene.events);
        let tiles = (0..self.map.height).flat_map(|y| (0..self.map.width).map(move |x| Tile::new(x, y)));
        let mut floor: Vec<u8> = tiles.map(|tile| self.open_sides(tile)).collect();
        self.scene.events = events;
        for (covered, _) in self.ground_events() {
            for tile in Direction::ALL.map(|side| self.map.neighbour(covered, side)).into_iter().chain([covered]) {
                if let Some(number) = self.map.tile_number(tile) {
                    floor[number] = self.open_sides(tile);
                }
            }
        }
        floor
    }

    fn open_sides(&self, tile: Tile) -> u8 {
        let is_open = |&side: &Direction| {
            self.map.contains(self.map.neighbour(tile, side))
                && (self.scene.player.through || self.has_ground(Who::Player, tile, side))
        };
        Direction::ALL.into_iter().filter(is_open).map(|side| side_flag(side) as u8).sum()
    }
}
