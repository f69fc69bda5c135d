//! The zones that play has found, what lies in each, and the moves that lead from one to another.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::driver::Move;
use crate::engine::rpgmaker::Input;
use crate::world::rpgmaker::Owner;

const MOST_ZONES: usize = 20_000;
const MOST_EXITS: usize = 96;

/// A part of a map in which the player can walk from any tile to any other.
#[derive(Clone)]
pub struct Zone {
    pub map: u32,
    /// By their index: the events that lie within reach, whether or not they were on any page.
    pub events: FixedBitSet,
    /// A parallel event watches the player here, and some tile has not yet been stepped on.
    pub has_unwalked: bool,
    pub exits: Vec<Exit>,
}

#[derive(Clone)]
pub struct Exit {
    pub by: Move,
    /// The page that the move set off.
    pub page: Option<Owner>,
    /// The answers that were given on the way.
    pub answers: Vec<Input>,
    pub to: u64,
}

#[derive(Default)]
pub struct Geography {
    pub zones: IndexMap<u64, Zone, FxBuildHasher>,
}

impl Zone {
    pub fn add_exit(&mut self, exit: Exit) {
        let is_known = self.exits.iter().any(|own| own.to == exit.to && own.page == exit.page);
        if !is_known && self.exits.len() < MOST_EXITS {
            self.exits.push(exit);
        }
    }
}

impl Geography {
    pub fn add_zone(&mut self, id: u64, zone: Zone) {
        let has_room = self.zones.len() < MOST_ZONES;
        match self.zones.get_mut(&id) {
            Some(known) => {
                known.events.union_with(&zone.events);
                known.has_unwalked &= zone.has_unwalked;
                for exit in zone.exits {
                    known.add_exit(exit);
                }
            }
            None if has_room => _ = self.zones.insert(id, zone),
            None => {}
        }
    }

    pub fn add(&mut self, other: Geography) {
        for (id, zone) in other.zones {
            self.add_zone(id, zone);
        }
    }

    /// The exits of all the zones of a map. A door that opens makes a new zone, which the old exits still lead out of.
    pub fn exits_on(&self, map: u32) -> impl Iterator<Item = &Exit> {
        self.zones.values().filter(move |zone| zone.map == map).flat_map(|zone| &zone.exits)
    }
}
