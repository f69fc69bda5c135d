//! A game in progress: an engine, a state and its cells.

use super::character::Character;
use super::state::Transfer;
use super::vehicles::Vehicle;
use super::{Engine, Facts, Input, Machine, Medium, Notice, Played, State, Status};
use crate::world::rpgmaker::{Cell, Map, MapTile};

/// How a game begins, where that differs from a new game.
#[derive(Clone, Debug, Default)]
pub struct Beginning {
    pub seed: u32,
    pub start: Option<MapTile>,
    /// Set before the first map is loaded. Gold and goods are added to the party's.
    pub cells: Vec<(Cell, f64)>,
}

#[derive(Clone)]
pub struct Game<'e> {
    pub engine: &'e Engine<'e>,
    pub state: State,
    pub facts: Facts,
}

/// Real cells, with someone listening.
struct Listened<'a, L> {
    facts: &'a mut Facts,
    listener: L,
}

impl<L: FnMut(Notice)> Medium for Listened<'_, L> {
    fn get(&self, cell: Cell) -> f64 {
        self.facts.get(cell)
    }

    fn set(&mut self, cell: Cell, value: f64) {
        self.facts.set(cell, value);
    }

    fn notice(&mut self, notice: Notice) {
        (self.listener)(notice);
    }
}

impl<'e> Game<'e> {
    /// It stands on its first tile at frame 0. If it cannot start, its status is a crash.
    pub fn new(engine: &'e Engine<'e>, beginning: &Beginning) -> Game<'e> {
        let mut game = Game { engine, state: State::default(), facts: Facts::default() };
        game.machine().start(beginning);
        game
    }

    pub fn machine(&mut self) -> Machine<'_> {
        Machine::new(self.engine, &mut self.state, &mut self.facts)
    }

    pub fn input(&mut self, input: Input, listener: impl FnMut(Notice)) {
        Machine::new(self.engine, &mut self.state, &mut Listened { facts: &mut self.facts, listener }).input(input);
    }

    /// The one that the player is on.
    pub fn map(&self) -> &'e Map {
        self.engine.data.map(self.state.scene.map).unwrap_or(&self.engine.no_map)
    }

    pub fn status(&self) -> &Status {
        &self.state.scene.status
    }
}

impl Machine<'_> {
    /// Makes a default [`State`] a new game.
    pub fn start(&mut self, beginning: &Beginning) {
        if let Err(crash) = self.try_start(beginning) {
            self.scene.status = Status::Crash(crash);
        }
    }

    fn try_start(&mut self, beginning: &Beginning) -> Played {
        let system = &self.data.system;
        self.tally.random = beginning.seed;
        self.scene.followers.fill(Character { through: true, ..Character::default() });
        self.scene.shows_followers = system.shows_followers;
        self.scene.vehicles = std::array::from_fn(|index| Vehicle::new(index, system.vehicles[index]));
        self.gather_first_party()?;
        for &(cell, value) in &beginning.cells {
            match cell {
                Cell::Switch(id) => self.set_switch(id, value != 0.0),
                Cell::Variable(id) => self.set_variable(id, value),
                Cell::SelfSwitch { .. } => self.set(cell, value),
                Cell::Goods(goods) => self.gain(goods, value, false),
                Cell::Gold => self.gain_gold(value),
                Cell::Member(actor) => self.change_party(actor, value != 0.0, false)?,
            }
        }
        // No map is loaded yet, whatever number the state has.
        self.map = &self.engine.no_map;
        self.transfer(Transfer { to: beginning.start.unwrap_or(system.start), facing: None, site: None })
    }
}
