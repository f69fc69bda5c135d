//! Moves, and how each becomes the inputs that a player would give.

use super::course::Course;
use super::preview::Outlook;
use super::reach::{Approach, Reach, Wanderers, is_pressed_underfoot};
use crate::engine::rpgmaker::{AIRSHIP, Facts, Game, Input, Machine, Medium, Notice, Status, Who};
use crate::script::Tile;
use crate::world::Direction;
use crate::world::rpgmaker::{Button, Cell, MapTile, Priority, Site};

/// How often a move plans its way again, as events wander into it.
const MOST_PLANS: usize = 8;
/// A move stops short after so much work. A parallel loop with no wait makes every frame very slow.
const MOST_WORK: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Walks to the event at this index, and sets it off from this side.
    SetOff {
        map: u32,
        index: u32,
        side: Option<Direction>,
    },
    Walk(MapTile),
    /// Walks there, faces this way and presses the action button, to board a vehicle or to leave it.
    Moor(MapTile, Direction),
    Send(Input),
}

/// Follows play.
pub trait Observer {
    fn before_input(&mut self, _game: &mut Game, _input: Input) {}

    fn notice(&mut self, _notice: Notice) {}

    fn changed(&mut self, _cell: Cell, _value: f64) {}

    /// See [`Medium::settle_chance`].
    fn settle_chance(&mut self, _cell: Cell, _outcomes: f64) -> Option<f64> {
        None
    }

    /// See [`Medium::settle_condition`].
    fn settle_condition(&mut self, _site: Site) -> Option<bool> {
        None
    }
}

impl Observer for () {}

struct Observed<'a> {
    facts: &'a mut Facts,
    observer: &'a mut dyn Observer,
    has_begun: &'a mut bool,
}

impl Medium for Observed<'_> {
    fn get(&self, cell: Cell) -> f64 {
        self.facts.get(cell)
    }

    fn set(&mut self, cell: Cell, value: f64) {
        if self.facts.get(cell) != value {
            self.facts.set(cell, value);
            self.observer.changed(cell, value);
        }
    }

    fn notice(&mut self, notice: Notice) {
        *self.has_begun |= matches!(notice, Notice::Began(_));
        self.observer.notice(notice);
    }

    fn settle_chance(&mut self, cell: Cell, outcomes: f64) -> Option<f64> {
        self.observer.settle_chance(cell, outcomes)
    }

    fn settle_condition(&mut self, site: Site) -> Option<bool> {
        self.observer.settle_condition(site)
    }
}

/// Where the player can walk without being carried off by a touch event.
pub fn reach_of<'e>(course: &Course<'e>, game: &mut Game<'e>, wanderers: Wanderers) -> Reach<'e> {
    let map = game.map();
    let mut machine = game.machine();
    let reach = Reach::prepare(&course.floors, map, &mut machine, wanderers, |machine, each| {
        machine.page_of(each.index).is_some_and(|(page, _)| Outlook::of(course.data, machine, page).displaces)
    });
    reach.flood(&machine)
}

/// How a walk ended.
#[derive(PartialEq)]
enum Walked {
    Arrived,
    Blocked,
    /// Something asks, or has moved the player.
    Interrupted,
}

pub struct Driver<'a, 'e> {
    course: &'a Course<'e>,
    pub game: &'a mut Game<'e>,
    observer: &'a mut dyn Observer,
    /// In units of about one frame on a small map.
    pub work: u64,
    /// The last input set something off.
    has_begun: bool,
}

impl<'a, 'e> Driver<'a, 'e> {
    pub fn new(course: &'a Course<'e>, game: &'a mut Game<'e>, observer: &'a mut dyn Observer) -> Driver<'a, 'e> {
        Driver { course, game, observer, work: 0, has_begun: false }
    }

    pub fn send(&mut self, input: Input) {
        const EVENTS_A_UNIT: u64 = 32;
        const COMMANDS_A_UNIT: u64 = 8;
        self.observer.before_input(self.game, input);
        self.has_begun = false;
        let frame_before = self.game.state.tally.frame;
        let mut medium =
            Observed { facts: &mut self.game.facts, observer: self.observer, has_begun: &mut self.has_begun };
        let mut machine = Machine::new(self.game.engine, &mut self.game.state, &mut medium);
        machine.input(input);
        let commands = machine.commands_run() - machine.commands_skipped();
        let events = machine.map().events.len() as u64;
        let frames = self.game.state.tally.frame - frame_before;
        self.work += 1 + frames * (EVENTS_A_UNIT + events) / EVENTS_A_UNIT + commands / COMMANDS_A_UNIT;
    }

    /// Makes a move, and says whether it could be begun. A caller that already has [`reach_of`] this game, with
    /// [`Wanderers::StepAside`], may pass it as `reach` to save the work.
    pub fn make(&mut self, chosen: Move, reach: Option<Reach<'e>>) -> bool {
        let map = match chosen {
            Move::Send(input) => return self.try_to_send(input),
            Move::SetOff { map, .. } | Move::Walk(MapTile { map, .. }) | Move::Moor(MapTile { map, .. }, _) => map,
        };
        if *self.game.status() != Status::Ready || self.game.state.scene.map != map {
            return false;
        }
        let reach = reach.unwrap_or_else(|| self.reach(Wanderers::StepAside));
        let Some(mut steps) = self.plan(chosen, &reach, true) else { return false };
        for _ in 0..MOST_PLANS {
            match self.walk(&steps) {
                Walked::Arrived if self.conclude(chosen) => break,
                Walked::Arrived | Walked::Blocked => {}
                Walked::Interrupted => break,
            }
            let reach = self.reach(Wanderers::Block);
            steps = self.plan(chosen, &reach, false).unwrap_or_default();
            if steps.is_empty() && !self.pause() {
                break;
            }
        }
        true
    }

    fn reach(&mut self, wanderers: Wanderers) -> Reach<'e> {
        let reach = reach_of(self.course, self.game, wanderers);
        self.work += reach.work();
        reach
    }

    fn try_to_send(&mut self, input: Input) -> bool {
        let status = self.game.status().clone();
        let machine = self.game.machine();
        let fits = match input {
            _ if status.is_final() => false,
            Input::Buy(index) => machine.can_buy(index),
            _ if status.asks() => machine.accepts(input),
            Input::Use(item) => status == Status::Ready && machine.can_act() && machine.usable_items().contains(&item),
            _ => matches!(input, Input::Press(_) | Input::Wait),
        };
        if fits {
            self.send(input);
        }
        fits
    }

    /// Gives a wanderer time to move on. Says whether there is any, and the player is still free.
    fn pause(&mut self) -> bool {
        let place = self.game.state.scene.place();
        if !self.game.machine().has_wanderers() {
            return false;
        }
        self.send(Input::Wait);
        *self.game.status() == Status::Ready && self.game.state.scene.place() == place
    }

    fn plan(&mut self, chosen: Move, reach: &Reach, insists_on_side: bool) -> Option<Vec<Direction>> {
        let (index, side) = match chosen {
            Move::SetOff { index, side, .. } => (index as usize, side),
            Move::Walk(place) | Move::Moor(place, _) => return reach.steps_to(place.tile),
            Move::Send(_) => return None,
        };
        let machine = self.game.machine();
        let (_, page) = machine.page_of(index).filter(|(_, page)| page.trigger.is_by_player())?;
        let body = machine.scene.character(Who::Event(index));
        let mut approaches = reach.approaches(&machine, body.tile, body.priority);
        approaches.retain(|approach| approach.side == side || page.wanders() || !insists_on_side);
        let approach = approaches.into_iter().min_by_key(|each| (each.side != side, reach.distance(each.from)))?;
        // A player cannot turn to an event that is walked through, and must come straight at it.
        if let Some(side) = approach.side.filter(|_| body.through && body.priority == Priority::SameAsCharacters) {
            let behind = machine.map().neighbour(approach.from, side.opposite());
            if let Some(steps) = reach.steps_to(behind).filter(|_| reach.can_step(behind, side)) {
                return Some([&steps[..], &[side]].concat());
            }
        }
        reach.steps_to(approach.from)
    }

    fn walk(&mut self, steps: &[Direction]) -> Walked {
        for &direction in steps {
            let before = self.game.state.scene.place();
            let ahead = self.game.machine().map().neighbour(before.tile, direction);
            self.send(Input::Press(Button::Arrow(direction)));
            match self.game.state.scene.place() {
                _ if *self.game.status() != Status::Ready || self.work > MOST_WORK => return Walked::Interrupted,
                place if place == (MapTile { tile: ahead, ..before }) => {}
                place if place == before && !self.has_begun => return Walked::Blocked,
                _ => return Walked::Interrupted,
            }
        }
        Walked::Arrived
    }

    /// Does what the walk was for. Says whether the player was in place for it.
    fn conclude(&mut self, chosen: Move) -> bool {
        let here = self.game.state.scene.place().tile;
        match chosen {
            Move::SetOff { index, .. } => {
                let Some(approach) = self.approach_from(here, index as usize) else { return false };
                self.set_off(index as usize, approach);
            }
            Move::Walk(place) | Move::Moor(place, _) if place.tile != here => return false,
            Move::Moor(_, facing) => self.moor(facing),
            Move::Walk(_) | Move::Send(_) => {}
        }
        true
    }

    fn approach_from(&mut self, from: Tile, index: usize) -> Option<Approach> {
        let machine = self.game.machine();
        let body = machine.scene.character(Who::Event(index));
        let side = match body.priority {
            Priority::SameAsCharacters => Some(machine.facing_to_reach(from, body)?),
            _ if body.tile == from => None,
            _ => Some(Direction::ALL.into_iter().find(|&side| machine.map().neighbour(from, side) == body.tile)?),
        };
        Some(Approach { from, side })
    }

    /// The player stands where the approach begins.
    pub fn set_off(&mut self, index: usize, approach: Approach) {
        let machine = self.game.machine();
        let here = machine.scene.place().tile;
        // The action button would set off what the player stands on, and a step against the event does not.
        let must_bump = machine.page_of(index).is_some_and(|(_, page)| page.trigger.is_touch())
            && machine.events_in_play().any(|each| each.body.tile == here && is_pressed_underfoot(&each));
        let scene = &self.game.state.scene;
        let map = scene.map;
        let is_met_from_beside = scene.character(Who::Event(index)).priority == Priority::SameAsCharacters;
        if let Some(side) = approach.side.filter(|&side| !is_met_from_beside || must_bump || side != scene.facing()) {
            self.send(Input::Press(Button::Arrow(side)));
            if self.has_begun || *self.game.status() != Status::Ready || self.game.state.scene.map != map {
                return;
            }
        }
        self.send(Input::Press(Button::Ok));
    }

    /// Wins a random encounter with this troop, without the walking that it would take.
    pub fn fight(&mut self, troop: u32) {
        let mut medium =
            Observed { facts: &mut self.game.facts, observer: self.observer, has_begun: &mut self.has_begun };
        let mut machine = Machine::new(self.game.engine, &mut self.game.state, &mut medium);
        machine.meet_troop(troop);
        machine.input(Input::Other);
    }

    pub fn moor(&mut self, facing: Direction) {
        let here = self.game.state.scene.place().tile;
        let machine = self.game.machine();
        let is_by_air = machine.vehicle_tile(AIRSHIP) == Some(here);
        if !is_by_air && machine.scene.facing() != facing {
            self.send(Input::Press(Button::Arrow(facing)));
        }
        if *self.game.status() == Status::Ready {
            self.send(Input::Press(Button::Ok));
        }
    }
}
