//! What the screen would show of a scene, for whoever draws it.

use super::{Scene, Who};
use crate::world::Direction;
use crate::world::rpgmaker::Priority;

/// A character that is on the player's map.
pub struct Sighting {
    pub who: Who,
    /// In tiles. It lies between two during a step.
    pub at: (f64, f64),
    /// In pixels above the ground.
    pub height: f64,
    pub direction: Direction,
    pub priority: Priority,
    pub is_walking: bool,
    /// A command is moving it.
    pub is_directed: bool,
}

impl Scene {
    /// The events that have a page, the vehicles, and the party unless it is in one of them.
    pub fn sightings(&self) -> Vec<Sighting> {
        let sight = |who: Who| {
            let body = self.character(who);
            Sighting {
                who,
                at: (body.drawn_at.x, body.drawn_at.y),
                height: body.jump_height().max(0.0),
                direction: body.direction,
                priority: body.priority,
                is_walking: body.is_moving(),
                is_directed: body.routes.is_forced,
            }
        };
        let events = (0..self.events.len()).map(Who::Event).filter(|&who| self.page_of(who).is_some());
        let mut seen: Vec<Sighting> = events.map(sight).collect();
        for (index, vehicle) in self.vehicles.iter().enumerate().filter(|(_, vehicle)| vehicle.map == self.map) {
            let mover = sight(if vehicle.is_driven { Who::Player } else { Who::Vehicle(index) });
            let priority = if vehicle.altitude > 0 { Priority::Above } else { mover.priority };
            seen.push(Sighting { who: Who::Vehicle(index), height: vehicle.altitude.into(), priority, ..mover });
        }
        if !self.vehicles.iter().any(|vehicle| vehicle.is_driven) {
            let followers = if self.shows_followers { self.party.len().saturating_sub(1) } else { 0 };
            seen.extend((0..followers.min(self.followers.len())).rev().map(Who::Follower).map(sight));
            seen.push(sight(Who::Player));
        }
        seen
    }

    /// The number of the page that an event is on.
    pub fn page_of(&self, who: Who) -> Option<u16> {
        if let Who::Event(index) = who { self.events.get(index)?.page } else { None }
    }

    /// In tiles. It lies between two during a step.
    pub fn player_drawn_at(&self) -> (f64, f64) {
        (self.player.drawn_at.x, self.player.drawn_at.y)
    }

    pub fn tileset(&self) -> u32 {
        self.tileset
    }

    /// The raw text of the message window. Empty if that is closed.
    pub fn message_text(&self) -> String {
        self.message.lines.join("\n")
    }
}
