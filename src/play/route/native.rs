//! Routes in a native game. Every step that could change anything is tried on the engine, against an overlay of the real facts.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::flood::Flood;
use super::overlay::{Changes, Overlay};
use super::{Care, Destination, LoudStep, Route, Stepped, Walkable, best, search};
use crate::engine::{Access, Action, Cell, Dice, Game, Halt, Machine, Medium, Scene};
use crate::script::{MapId, Tile};
use crate::world::{Direction, EntityKind};

/// `None` if there is no route. `Err` if there is none, but content with an error might have given one.
pub fn plan(game: &mut Game, destination: &Destination) -> Result<Option<Route>, Halt> {
    let mut walk = Walk::new(game, destination);
    match best(&mut walk) {
        None if walk.met_broken => Err(Halt::Broken),
        route => Ok(route),
    }
}

/// A shortest route on which nothing changes but the player's place.
pub fn quiet(game: &Game, destination: &Destination) -> Option<Route> {
    search(&mut Flood::new(&mut Walk::new(game, destination)), 1, Care::Quick)
}

struct Walk<'a> {
    game: &'a Game<'a>,
    destination: &'a Destination,
    keys: OnceCell<FxHashSet<Cell>>,
    met_broken: bool,
}

impl<'a> Walk<'a> {
    fn new(game: &'a Game<'a>, destination: &'a Destination) -> Walk<'a> {
        Walk { game, destination, keys: OnceCell::new(), met_broken: false }
    }

    fn try_step(
        &mut self,
        before: &(Changes, Dice),
        map: MapId,
        tile: Tile,
        direction: Direction,
    ) -> Stepped<(Changes, Dice)> {
        let mut overlay = Overlay { game: self.game, changes: before.0.clone(), dice: before.1.clone() };
        let mut scene = Scene::at(map, tile);
        let mut times = 0;
        while times == 0 || times == 1 && scene.popup.is_some() && scene.talk.is_none() {
            times += 1;
            let outcome = Machine::new(&self.game.engine, &mut scene, &mut overlay).act(Action::Step(direction));
            self.met_broken |= outcome == Err(Halt::Broken);
            if outcome.is_err() || overlay.number(Cell::Health) == 0 {
                return Stepped::Not;
            }
        }
        let changes = (overlay.changes, overlay.dice);
        let held_up = scene.talk.is_some();
        if changes == *before && !held_up {
            return Stepped::Quietly(scene.map, scene.tile, times);
        }
        let effort = 16 * (1 + changes.0.numbers.len());
        Stepped::Loudly(Box::new(LoudStep { map: scene.map, tile: scene.tile, times, changes, held_up, effort }))
    }
}

impl Walkable for Walk<'_> {
    type Changes = (Changes, Dice);
    type Key = Changes;

    fn start(&self) -> (MapId, Tile, Self::Changes) {
        let state = &self.game.state;
        (state.scene.map, state.scene.tile, (Changes::default(), state.dice.clone()))
    }

    fn step(
        &mut self,
        changes: &Self::Changes,
        map: MapId,
        tile: Tile,
        direction: Direction,
    ) -> Stepped<Self::Changes> {
        match self.game.engine.plain_step(map, tile, direction) {
            Some(false) => Stepped::Not,
            Some(true) => Stepped::Quietly(map, direction.from(tile), 1),
            None => self.try_step(changes, map, tile, direction),
        }
    }

    fn ends_at(&self, _: &Self::Changes, map: MapId, tile: Tile) -> bool {
        self.destination.ends_at(self.game, map, tile)
    }

    fn holds_at(&self, map: MapId, tile: Tile) -> bool {
        self.destination.holds_at(map, tile)
    }

    fn key(&self, (changes, _): &Self::Changes, exact: bool) -> Changes {
        if exact { changes.clone() } else { changes.only(self.keys.get_or_init(|| keys(self.game))) }
    }

    fn tile_number(&self, map: MapId, tile: Tile) -> Option<(usize, usize)> {
        let terrain = &self.game.world().maps[map].terrain;
        Some((terrain.index(tile)?, terrain.len()))
    }
}

/// The cells that may open a way: quests, the solid entities but chests, what locks need, and what conditions read.
fn keys(game: &Game) -> FxHashSet<Cell> {
    let world = game.world();
    let mut keys: FxHashSet<Cell> = world.quests.ids().iter().map(Cell::Quest).collect();
    for (id, entity) in world.entities.iter() {
        let may_make_way = entity.is_solid() && !matches!(entity.kind, EntityKind::Chest(_));
        for access in Access::of_entity(id, entity) {
            if matches!(access, Access::Needs(_)) || may_make_way && matches!(access, Access::NeedsPresence(_)) {
                keys.extend(access.cells(world));
            }
        }
        for condition in entity.conditions() {
            condition.walk(&mut |part| keys.extend(game.engine.cell_read_by(part)));
        }
    }
    keys
}
