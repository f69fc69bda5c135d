//! Hashes the parts of a scene by which a search tells two games apart. A whole scene never repeats while anyone wanders.

use std::hash::{Hash, Hasher};

use super::events::EventState;
use super::interpreter::Parallel;
use super::{Scene, Who};

impl Scene {
    /// Roughly how many bytes a copy takes.
    pub fn bytes(&self) -> usize {
        const BYTES_A_PARALLEL: usize = 160;
        let running = self.events.iter().filter(|event| event.parallel != Parallel::Off).count();
        let parallels = (running + self.common_parallels.len()) * BYTES_A_PARALLEL;
        size_of::<Scene>() + self.events.len() * size_of::<EventState>() + parallels
    }

    /// The map, what the player may do there, and the question that is open, if any.
    pub fn hash_footing(&self, hasher: &mut impl Hasher) {
        (self.map, self.tileset, self.player.through, self.menu_is_off, self.encounters_are_off).hash(hasher);
        (self.ride, &self.status).hash(hasher);
        self.vehicles.iter().for_each(|vehicle| vehicle.place().hash(hasher));
        if self.status.asks() {
            self.question().hash(hasher);
            let mut interpreter = Some(&self.interpreter);
            while let Some(own) = interpreter {
                (own.at, own.map, own.event).hash(hasher);
                interpreter = own.child.as_deref();
            }
        }
    }

    /// Where the event at this index stands, and whether it is in anyone's way.
    pub fn hash_event(&self, index: usize, with_tile: bool, hasher: &mut impl Hasher) {
        let EventState { body, is_erased, .. } = &self.events[index];
        (is_erased, body.through, with_tile.then_some(body.tile)).hash(hasher);
    }

    /// Where a character stands, and how far it has come in its route.
    pub fn hash_route(&self, who: Who, hasher: &mut impl Hasher) {
        let character = self.character(who);
        (character.tile, character.routes.forced_step()).hash(hasher);
    }

    pub fn hash_party(&self, hasher: &mut impl Hasher) {
        (&self.party, &self.actors, self.battle).hash(hasher);
    }

    /// In seconds. `None` unless it runs.
    pub fn timer_left(&self) -> Option<u32> {
        self.timer_runs.then_some(self.timer / 60)
    }
}
