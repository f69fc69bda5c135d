//! How patrols and followers move, one tick at a time.

use std::f32::consts::{PI, TAU};

use crate::script::Tile;
use crate::world::{Entity, Map, Motion, Seeks};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
pub struct Mover {
    /// The top left of its cell, in pixels.
    pub position: (f32, f32),
    /// In radians; 0 is to the right, and a quarter turn is down.
    pub heading: f32,
    /// How many points it has reached, counting each lap.
    pub reached: u32,
}

/// The top left pixel of a tile.
pub fn corner(map: &Map, tile: Tile) -> (f32, f32) {
    (tile.x as f32 * map.tile_size.0 as f32, tile.y as f32 * map.tile_size.1 as f32)
}

/// The tile under the centre of a cell whose top left is at `position`.
pub fn tile_under(map: &Map, position: (f32, f32)) -> Tile {
    let along = |at: f32, size: u32| libm::floorf(at / size as f32 + 0.5) as i32;
    Tile::new(along(position.0, map.tile_size.0), along(position.1, map.tile_size.1))
}

impl Mover {
    pub fn new(entity: &Entity, map: &Map) -> Mover {
        Mover { position: corner(map, entity.area.at), heading: 0.0, reached: 0 }
    }

    pub fn tile(&self, map: &Map) -> Tile {
        tile_under(map, self.position)
    }

    /// The index of the point that a patrol is making for; `None` once it has stopped, and for a follower.
    pub fn current_point(&self, motion: &Motion) -> Option<usize> {
        let Seeks::Points { points, looping, .. } = &motion.seeks else { return None };
        let reached = self.reached as usize;
        if *looping { reached.checked_rem(points.len()) } else { Some(reached).filter(|&index| index < points.len()) }
    }

    /// One tick of a patrol. It does nothing for a follower.
    pub fn patrol(&mut self, motion: &Motion) {
        let Seeks::Points { points, radius, .. } = &motion.seeks else { return };
        // If every point of a loop is within the radius, the patrol would pass them for ever. So a tick ends after one lap.
        for _ in 0..=points.len() {
            let Some(point) = self.current_point(motion).map(|index| points[index].value) else { return };
            let (dx, dy) = (point.0 - self.position.0, point.1 - self.position.1);
            if dx * dx + dy * dy >= radius * radius {
                return self.seek(point, motion);
            }
            self.reached = self.reached.wrapping_add(1);
        }
    }

    /// Turns toward `target` as far as it may, the shorter way round, and moves on.
    pub fn seek(&mut self, target: (f32, f32), motion: &Motion) {
        let wanted = libm::atan2f(target.1 - self.position.1, target.0 - self.position.0);
        let turn = within_half_turn(wanted - self.heading).max(-motion.turn).min(motion.turn);
        self.heading = within_half_turn(self.heading + turn);
        let (sine, cosine) = libm::sincosf(self.heading);
        self.position = (self.position.0 + cosine * motion.speed, self.position.1 + sine * motion.speed);
    }
}

/// The same direction as an angle from -π to π. `angle` must be less than a whole turn either way.
fn within_half_turn(angle: f32) -> f32 {
    match angle {
        _ if angle > PI => angle - TAU,
        _ if angle < -PI => angle + TAU,
        _ => angle,
    }
}
