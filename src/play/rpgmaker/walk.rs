//! `WalkTo` and `Talk`.
//!
//! A route is planned on the map as it stands, and each step that sets off an event is tried on a copy of the game.
//! Events wander meanwhile, so the walk plans anew whenever a step does not get anywhere.

use std::cell::RefCell;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::session::Session;
use crate::engine::rpgmaker::{Facts, Game, Input, Status, Who};
use crate::play::Failure;
use crate::play::route::{self, LoudStep, MOST_PLANS, Stepped, Walkable};
use crate::script::{Address, Id, MapId, Tile};
use crate::world::Direction;
use crate::world::rpgmaker::{Button, Cell, MapTile, Priority, Spot};

/// How often a walk with no route waits for wandering events to clear the way.
const MOST_WAITS: usize = 40;
/// What trying a step on a copy of the game costs, in tiles visited: so much, and one for each frame.
const EFFORT_OF_A_COPY: usize = 500;

impl Session<'_> {
    pub(super) fn walk_to(&mut self, address: &Address) -> Result<(), Failure> {
        self.wait_out_scene()?;
        self.require_no_question()?;
        let spot = self.data().find_spot(address, Some(self.game.state.scene.map))?;
        let mut waits = 0;
        for _ in 0..MOST_PLANS {
            let place = self.game.state.scene.place();
            if has_arrived(&mut self.game, spot, place) {
                return Ok(());
            }
            self.require_no_question()?;
            match route::best(&mut Walk::new(&self.game, spot)) {
                Some(route) => {
                    let is_walked = self.follow(&route.steps)?;
                    if is_walked && (route.ends_in_passing || self.require_no_question().is_err()) {
                        return Ok(());
                    }
                }
                None if waits < MOST_WAITS && self.game.machine().has_wanderers() => {
                    waits += 1;
                    self.send(Input::Wait)?;
                    self.wait_out_scene()?;
                }
                None => {
                    let help = "a walk takes arrow keys only: open any door that needs `Talk`, and answer any event on the way, in steps of their own";
                    return Err(Failure::with_help(format!("there is no route from `{place}` to `{address}`"), help));
                }
            }
        }
        let message = format!("the player keeps walking toward `{address}`, but never gets there");
        Err(Failure::with_help(message, "it may be too fast, or a parallel event may keep moving the player"))
    }

    /// Says whether every step was taken.
    fn follow(&mut self, steps: &[Direction]) -> Result<bool, Failure> {
        for (taken, &direction) in (1..).zip(steps) {
            let before = self.game.state.scene.place();
            self.send(Input::Press(Button::Arrow(direction)))?;
            self.wait_out_scene()?;
            let has_stopped = self.require_no_question().is_err();
            if has_stopped || self.game.state.scene.place() == before {
                return Ok(has_stopped && taken == steps.len());
            }
        }
        Ok(true)
    }

    pub(super) fn talk_to(&mut self, address: &Address) -> Result<(), Failure> {
        self.wait_out_scene()?;
        self.require_no_question()?;
        let (data, here) = (self.data(), self.game.state.scene.place());
        let walk_first = format!("put `WalkTo(\"{address}\")` before this step");
        let index = match data.find_spot(address, Some(here.map))? {
            spot if spot.map() != here.map => {
                let message = format!("`{address}` is on another map: the player is on `{}`", data.map_id(here.map));
                return Err(Failure::with_help(message, walk_first));
            }
            Spot::Event { map, event } => data.maps[&map].event_index(event),
            Spot::Tile(MapTile { tile, .. }) => {
                self.game.machine().events_in_play().find(|each| each.body.tile == tile).map(|each| each.index)
            }
            Spot::Map(_) => None,
        };
        let index = index.ok_or_else(|| Failure::new(format!("there is no event at `{address}`")))?;
        let name = data.describe_event(here.map, data.maps[&here.map].events[index].id);
        let machine = self.game.machine();
        let Some((_, page)) = machine.page_of(index) else {
            return Err(Failure::new(format!("{name} is absent: it is erased, or none of its pages' conditions hold")));
        };
        let (body, is_touched) = (machine.scene.character(Who::Event(index)), page.trigger.is_touch());
        let Some(facing) = machine.facing_to_reach(here.tile, body) else {
            let message = format!("{name} is out of reach: it is at {}, and the player at {}", body.tile, here.tile);
            return Err(Failure::with_help(message, walk_first));
        };
        if facing != machine.scene.facing() {
            // Turning toward a touch event bumps into it, which is all that it needs.
            let bumps = is_touched && data.maps[&here.map].neighbour(here.tile, facing) == body.tile;
            self.send(Input::Press(Button::Arrow(facing)))?;
            if bumps {
                return Ok(());
            }
            self.require_no_question()?;
        }
        self.send(Input::Press(Button::Ok))
    }
}

/// A walk to an event ends within reach of it if it is of the characters' priority, and else on it.
fn has_arrived(game: &mut Game, spot: Spot, place: MapTile) -> bool {
    match spot {
        Spot::Map(map) => place.map == map,
        Spot::Tile(tile) => place == tile,
        Spot::Event { map, event } => game.event(map, event).cloned().is_some_and(|body| {
            let is_met_from_beside = body.priority == Priority::SameAsCharacters && !body.through;
            if is_met_from_beside {
                game.machine().facing_to_reach(place.tile, &body).is_some()
            } else {
                body.tile == place.tile
            }
        }),
    }
}

struct Walk<'a, 'e> {
    game: &'a Game<'e>,
    spot: Spot,
    /// The maps' numbers, by [`MapId`].
    maps: Vec<u32>,
}

impl<'a, 'e> Walk<'a, 'e> {
    fn new(game: &'a Game<'e>, spot: Spot) -> Self {
        Walk { game, spot, maps: game.engine.data.maps.keys().copied().collect() }
    }

    fn map_id(&self, game: &Game) -> MapId {
        MapId::new(self.maps.partition_point(|&map| map < game.state.scene.map))
    }

    fn place(&self, map: MapId, tile: Tile) -> MapTile {
        MapTile { map: self.maps[map.index()], tile }
    }

    fn try_step(&self, before: &Game<'e>, tile: Tile, direction: Direction) -> LoudStep<RefCell<Game<'e>>> {
        let mut game = before.clone();
        game.machine().put_player(tile, direction);
        game.input(Input::Press(Button::Arrow(direction)), drop);
        if *game.status() == Status::Busy {
            game.input(Input::Wait, drop);
        }
        LoudStep {
            map: self.map_id(&game),
            tile: game.state.scene.place().tile,
            times: 1,
            held_up: *game.status() != Status::Ready,
            effort: EFFORT_OF_A_COPY + (game.state.tally.frame - before.state.tally.frame) as usize,
            changes: RefCell::new(game),
        }
    }
}

impl<'e> Walkable for Walk<'_, 'e> {
    /// The whole game. Even looking at one takes a machine, and so needs it mutable.
    type Changes = RefCell<Game<'e>>;
    type Key = u64;

    fn start(&self) -> (MapId, Tile, Self::Changes) {
        (self.map_id(self.game), self.game.state.scene.place().tile, RefCell::new(self.game.clone()))
    }

    fn step(&mut self, game: &Self::Changes, map: MapId, tile: Tile, direction: Direction) -> Stepped<Self::Changes> {
        let mut game = game.borrow_mut();
        let to = game.engine.data.maps[&game.state.scene.map].neighbour(tile, direction);
        let machine = game.machine();
        let is_blocked = machine.blocker(Who::Player, tile, direction).is_some();
        let is_set_off = machine.events_in_play().any(|each| {
            let is_met = each.body.tile == to && (each.body.priority == Priority::SameAsCharacters) == is_blocked;
            is_met && each.page.trigger.is_touch() && each.page.can_start()
        });
        match (is_set_off, is_blocked) {
            (true, _) => Stepped::Loudly(Box::new(self.try_step(&game, tile, direction))),
            (false, true) => Stepped::Not,
            (false, false) => Stepped::Quietly(map, to, 1),
        }
    }

    fn ends_at(&self, game: &Self::Changes, map: MapId, tile: Tile) -> bool {
        has_arrived(&mut game.borrow_mut(), self.spot, self.place(map, tile))
    }

    fn holds_at(&self, map: MapId, tile: Tile) -> bool {
        let place = self.place(map, tile);
        match self.spot {
            Spot::Map(_) => false,
            Spot::Tile(wanted) => place == wanted,
            Spot::Event { map, event } => {
                place.map == map && self.game.engine.data.event(map, event).is_some_and(|event| event.tile == tile)
            }
        }
    }

    fn key(&self, game: &Self::Changes, exact: bool) -> u64 {
        let facts: &Facts = &game.borrow().facts;
        let opens_ways = |(cell, _): &(Cell, f64)| matches!(cell, Cell::Switch(_) | Cell::SelfSwitch { .. });
        let switches = || facts.iter().filter(opens_ways).map(|(cell, _)| cell).collect::<Vec<_>>();
        if exact { FxBuildHasher.hash_one(facts) } else { FxBuildHasher.hash_one(switches()) }
    }

    fn tile_number(&self, map: MapId, tile: Tile) -> Option<(usize, usize)> {
        let map = self.game.engine.data.map(self.maps[map.index()])?;
        Some((map.tile_number(tile)?, map.bounds().cells() as usize))
    }
}
