//! The cells that events test and change, and the medium through which the engine reaches them.

use std::hash::{Hash, Hasher};

use fixedbitset::FixedBitSet;

use super::{Blocker, Machine, Scene, Who};
use crate::script::Tile;
use crate::world::rpgmaker::{Cell, Look, MapTile, Owner, Site};

/// Holds the cells, and hears what happens.
pub trait Medium {
    fn get(&self, cell: Cell) -> f64;

    fn set(&mut self, cell: Cell, value: f64);

    fn notice(&mut self, _notice: Notice) {}

    /// For a film of the game: a step of a route changed how a character is drawn, which no state keeps.
    fn look_changed(&mut self, _who: Who, _look: &Look) {}

    /// For a film of the game.
    fn frame_ended(&mut self, _scene: &Scene) {}

    /// May decide which of so many outcomes a chance that changes this cell has, in place of the random number.
    fn settle_chance(&mut self, _cell: Cell, _outcomes: f64) -> Option<f64> {
        None
    }

    /// May decide whether this Conditional Branch holds, in place of its condition.
    fn settle_condition(&mut self, _site: Site) -> Option<bool> {
        None
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// The map's interpreter took up this list, which holds the player until it ends.
    Began(Owner),
    /// This command is about to run, for this event of the map, if any.
    Command {
        site: Site,
        event: Option<u32>,
        in_parallel: bool,
    },
    /// A message ended, or came to its question.
    Message(String),
    /// The choice at this index of this Show Choices was taken.
    Chose(Site, usize),
    /// A step of the route at this site could not be taken.
    Blocked {
        who: Who,
        route: Site,
        step: usize,
        toward: Tile,
        by: Blocker,
    },
    Transferred(MapTile),
}

/// The cells of real play. Most are 0, and only the others take room.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    switches: FixedBitSet,
    /// By number. Like every number in the original, they are floating-point.
    variables: Vec<(u32, f64)>,
    /// In order.
    others: Vec<(Cell, f64)>,
}

impl Facts {
    /// Roughly how many a copy takes.
    pub fn bytes(&self) -> usize {
        self.switches.len() / 8 + size_of_val(&self.variables[..]) + size_of_val(&self.others[..])
    }

    /// Every cell that is not 0, in order.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, f64)> {
        let switches = self.switches.ones().map(|id| (Cell::Switch(id as u32), 1.0));
        let variables = self.variables.iter().map(|&(id, value)| (Cell::Variable(id), value));
        switches.chain(variables).chain(self.others.iter().copied())
    }
}

impl Medium for Facts {
    fn get(&self, cell: Cell) -> f64 {
        match cell {
            Cell::Switch(id) => f64::from(self.switches.contains(id as usize)),
            Cell::Variable(id) => value_in(&self.variables, id),
            _ => value_in(&self.others, cell),
        }
    }

    fn set(&mut self, cell: Cell, value: f64) {
        match cell {
            Cell::Switch(id) if value != 0.0 => self.switches.grow_and_insert(id as usize),
            Cell::Switch(id) if self.switches.contains(id as usize) => {
                self.switches.remove(id as usize);
                // Equal facts must be equal values, so the set is never longer than its last switch.
                self.switches = self.switches.ones().collect();
            }
            Cell::Switch(_) => {}
            Cell::Variable(id) => store(&mut self.variables, id, value),
            _ => store(&mut self.others, cell, value),
        }
    }
}

/// No cell ever holds NaN.
impl Eq for Facts {}

impl Hash for Facts {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.iter().for_each(|(cell, value)| (cell, value.to_bits()).hash(hasher));
    }
}

fn value_in<K: Ord + Copy>(entries: &[(K, f64)], key: K) -> f64 {
    entries.binary_search_by_key(&key, |entry| entry.0).map_or(0.0, |index| entries[index].1)
}

fn store<K: Ord + Copy>(entries: &mut Vec<(K, f64)>, key: K, value: f64) {
    match (entries.binary_search_by_key(&key, |entry| entry.0), value == 0.0) {
        (Ok(index), true) => _ = entries.remove(index),
        (Ok(index), false) => entries[index].1 = value,
        (Err(index), false) => entries.insert(index, (key, value)),
        (Err(_), true) => {}
    }
}

impl Machine<'_> {
    pub fn get(&self, cell: Cell) -> f64 {
        self.medium.get(cell)
    }

    pub(super) fn is_on(&self, cell: Cell) -> bool {
        self.get(cell) != 0.0
    }

    pub(super) fn variable(&self, id: u32) -> f64 {
        self.get(Cell::Variable(id))
    }

    /// Pages are looked at again only before the next event starts, or in the next frame.
    pub(super) fn set(&mut self, cell: Cell, value: f64) {
        let before = self.get(cell);
        if before != value {
            self.scene.pages_are_stale = true;
            self.steady.note_write(cell, before);
        }
        self.medium.set(cell, value);
    }

    /// A switch past the end of the editor's list cannot be set.
    pub(super) fn set_switch(&mut self, id: u32, on: bool) {
        if (1..self.data.system.switches.len()).contains(&(id as usize)) {
            self.set(Cell::Switch(id), f64::from(on));
        }
    }

    /// Rounds down. Dividing by 0 leaves an infinity, but 0 / 0 reads as 0.
    pub(super) fn set_variable(&mut self, id: u32, value: f64) {
        if (1..self.data.system.variables.len()).contains(&(id as usize)) {
            self.set(Cell::Variable(id), if value.is_nan() { 0.0 } else { value.floor() });
        }
    }
}
