//! The tiles that the player can walk to as things stand, and the sides from which an event can be set off.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::engine::rpgmaker::{AIRSHIP, EventInPlay, Machine, Who};
use crate::playtest::tester::key;
use crate::script::Tile;
use crate::world::Direction;
use crate::world::rpgmaker::{Map, Priority, Trigger, side_flag};

const MOST_FLOOR_BYTES: usize = 32 << 20;
/// Bits for what is on a tile. The four lower bits are its open sides.
const SOLID: u8 = 0x10;
const AVOIDED: u8 = 0x20;
const UNREACHED: u32 = u32::MAX;

#[derive(Default)]
pub struct Floors(Mutex<KnownFloors>);

/// Each floor that has been asked for, by its key, and their size in all.
#[derive(Default)]
struct KnownFloors {
    floors: FxHashMap<u64, Arc<[u8]>>,
    bytes: usize,
}

impl Floors {
    fn get(&self, machine: &mut Machine) -> Arc<[u8]> {
        let key = machine.floor_key();
        let KnownFloors { floors, bytes } = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if *bytes > MOST_FLOOR_BYTES {
            floors.clear();
            *bytes = 0;
        }
        let floor = floors.entry(key).or_insert_with(|| {
            let floor = machine.floor();
            *bytes += floor.len();
            floor.into()
        });
        Arc::clone(floor)
    }
}

/// Where the player stands to set off an event, and the way to face or to step. With no way, the event is underfoot.
#[derive(Clone, Copy)]
pub struct Approach {
    pub from: Tile,
    pub side: Option<Direction>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wanderers {
    Block,
    StepAside,
}

/// Whether the action button sets it off while the player stands on it.
pub fn is_pressed_underfoot(event: &EventInPlay) -> bool {
    event.page.trigger == Trigger::ActionButton && event.body.priority != Priority::SameAsCharacters
}

pub struct Reach<'d> {
    map: &'d Map,
    /// By the number of a tile: its open sides, and what is on it.
    cells: Vec<u8>,
    distances: Vec<u32>,
    last_steps: Vec<Direction>,
    /// Nearest first. The first is where the walk begins, which may be off the map.
    pub tiles: Vec<Tile>,
    /// The id of this part of the map. It is the same whichever of its tiles the walk begins on.
    pub zone: u64,
}

impl<'d> Reach<'d> {
    /// Marks the obstacles; [`Reach::flood`] then finds the tiles. A walk will keep off the touch events that `avoids` names.
    pub fn prepare(
        floors: &Floors,
        map: &'d Map,
        machine: &mut Machine,
        wanderers: Wanderers,
        avoids: impl Fn(&Machine, &EventInPlay) -> bool,
    ) -> Reach<'d> {
        let mut cells = floors.get(machine).to_vec();
        let is_through = machine.scene.character(Who::Player).through;
        let is_flying = machine.vehicle_in_use() == Some(AIRSHIP);
        for each in machine.events_in_play() {
            let Some(number) = map.tile_number(each.body.tile) else { continue };
            let is_underfoot = each.body.priority != Priority::SameAsCharacters;
            if each.body.is_solid() && !is_through && (wanderers == Wanderers::Block || !each.page.wanders()) {
                cells[number] |= SOLID;
            } else if is_underfoot && each.page.trigger.is_touch() && !is_flying && avoids(machine, &each) {
                cells[number] |= AVOIDED;
            }
        }
        for vehicle in (0..AIRSHIP).filter(|&vehicle| machine.vehicle_in_use() != Some(vehicle) && !is_through) {
            if let Some(number) = machine.vehicle_tile(vehicle).and_then(|tile| map.tile_number(tile)) {
                cells[number] |= SOLID;
            }
        }
        let size = cells.len();
        let distances = vec![UNREACHED; size];
        let last_steps = vec![Direction::Down; size];
        Reach { map, cells, distances, last_steps, tiles: Vec::new(), zone: 0 }
    }

    /// Reaches all that it can from the player's tile.
    pub fn flood(self, machine: &Machine) -> Reach<'d> {
        self.flood_with(machine, machine.scene.place().tile, |_, _| true)
    }

    /// Asks `allows` before each step that would reach a new tile.
    pub fn flood_with(
        mut self,
        machine: &Machine,
        start: Tile,
        mut allows: impl FnMut(Tile, Direction) -> bool,
    ) -> Reach<'d> {
        let mut lowest = self.map.tile_number(start);
        if let Some(number) = lowest {
            self.distances[number] = 0;
        }
        self.tiles.push(start);
        let mut next = 0;
        while let Some(&from) = self.tiles.get(next) {
            next += 1;
            let origin = self.map.tile_number(from);
            for direction in Direction::ALL {
                let is_open = match origin {
                    Some(origin) => self.cells[origin] & side_flag(direction) as u8 != 0,
                    None => machine.blocker(Who::Player, from, direction).is_none(),
                };
                let to = self.map.neighbour(from, direction);
                let Some(number) = self.map.tile_number(to).filter(|_| is_open) else { continue };
                let is_free = self.distances[number] == UNREACHED && self.cells[number] & (SOLID | AVOIDED) == 0;
                if is_free && allows(from, direction) {
                    self.distances[number] = origin.map_or(0, |origin| self.distances[origin]) + 1;
                    self.last_steps[number] = direction;
                    self.tiles.push(to);
                    lowest = Some(lowest.map_or(number, |lowest| lowest.min(number)));
                }
            }
        }
        self.zone = key((machine.scene.map, lowest, machine.vehicle_in_use()));
        self
    }

    /// What the flood cost, in units of about one frame of play.
    pub fn work(&self) -> u64 {
        const TILES_A_UNIT: u64 = 8;
        self.tiles.len() as u64 / TILES_A_UNIT
    }

    /// In steps.
    pub fn distance(&self, tile: Tile) -> Option<u32> {
        match self.map.tile_number(tile) {
            Some(number) => Some(self.distances[number]).filter(|&distance| distance != UNREACHED),
            None => (self.tiles.first() == Some(&tile)).then_some(0),
        }
    }

    pub fn has(&self, tile: Tile) -> bool {
        self.distance(tile).is_some()
    }

    pub fn steps_to(&self, mut tile: Tile) -> Option<Vec<Direction>> {
        let mut steps = Vec::new();
        for _ in 0..self.distance(tile)? {
            let step = *steps.push_mut(self.last_steps[self.map.tile_number(tile)?]);
            tile = self.map.neighbour(tile, step.opposite());
        }
        steps.reverse();
        Some(steps)
    }

    pub fn can_step(&self, from: Tile, direction: Direction) -> bool {
        let cell = |tile| self.map.tile_number(tile).map(|number| self.cells[number]);
        cell(from).is_some_and(|cell| cell & side_flag(direction) as u8 != 0)
            && cell(self.map.neighbour(from, direction)).is_some_and(|cell| cell & SOLID == 0)
    }

    /// Whether a walk may end on this tile, for all that is on it.
    pub fn can_return_to(&self, tile: Tile) -> bool {
        self.map.tile_number(tile).is_some_and(|number| self.cells[number] & (SOLID | AVOIDED) == 0)
    }

    /// For an event of this priority on this tile. One of the characters' priority is met from beside it or across a counter.
    pub fn approaches(&self, machine: &Machine, tile: Tile, priority: Priority) -> Vec<Approach> {
        let mut found = Vec::new();
        for side in Direction::ALL {
            let beside = self.map.neighbour(tile, side.opposite());
            let beyond = self.map.neighbour(beside, side.opposite());
            if self.has(beside) {
                if priority == Priority::SameAsCharacters || self.can_step(beside, side) {
                    found.push(Approach { from: beside, side: Some(side) });
                }
            } else if priority == Priority::SameAsCharacters && self.has(beyond) && machine.is_counter(beside) {
                found.push(Approach { from: beyond, side: Some(side) });
            }
        }
        if found.is_empty() && priority != Priority::SameAsCharacters && self.has(tile) {
            found.push(Approach { from: tile, side: None });
        }
        found
    }

    /// Where the action button would board a vehicle, or leave the one in use.
    pub fn moorings<'a>(&'a self, machine: &'a Machine) -> Box<dyn Iterator<Item = (Tile, Direction)> + 'a> {
        let stances = self.tiles.iter().flat_map(|&tile| Direction::ALL.map(|facing| (tile, facing)));
        match machine.vehicle_in_use() {
            Some(AIRSHIP) => Box::new(
                stances.filter(|&(tile, facing)| facing == Direction::Down && machine.can_land(AIRSHIP, tile, facing)),
            ),
            Some(vehicle) => Box::new(stances.filter(move |&(tile, facing)| {
                !self.can_step(tile, facing) && machine.can_land(vehicle, tile, facing)
            })),
            None => Box::new((0..=AIRSHIP).filter_map(|vehicle| {
                let tile = machine.vehicle_tile(vehicle)?;
                if vehicle == AIRSHIP {
                    return self.has(tile).then_some((tile, Direction::Down));
                }
                let beside = Direction::ALL.map(|facing| (self.map.neighbour(tile, facing.opposite()), facing));
                beside.into_iter().find(|&(from, _)| self.has(from))
            })),
        }
    }
}
