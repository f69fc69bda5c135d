//! The steps that move the player: `Move` and `WalkTo`, on the grid and in pixels.

use super::route::{self, Arrival, Destination, MOST_PLANS};
use super::session::within_limit;
use super::{Failure, Session, obstacle};
use crate::script::{Address, EntityId, Place};
use crate::world::{Direction, Movement, Verb};

impl Session<'_, '_> {
    pub(super) fn pass(&mut self, ticks: u32, walking: Option<Direction>) {
        if ticks > 0 && self.watcher.wants_moments() {
            for _ in 0..ticks {
                self.game.pass(1, walking);
                self.watcher.moment(&mut self.game);
            }
        } else {
            self.game.pass(ticks, walking);
        }
    }

    /// While the player cannot move, the steps are blocked, which is no failure.
    pub(super) fn move_by(&mut self, direction: Direction, steps: u32) -> Result<(), Failure> {
        if self.game.can_move() {
            self.begin_action();
        }
        for _ in 0..steps {
            self.take_step(direction)?;
        }
        Ok(())
    }

    fn take_step(&mut self, direction: Direction) -> Result<(), Failure> {
        match self.game.state.movement {
            Movement::Grid { delay } => {
                let walking = self.game.can_move().then_some(direction);
                self.advance(|game| game.grid_step(direction))?;
                self.pass(delay, walking);
            }
            Movement::Pixel(_) => {
                let tile = direction.from(self.game.state.scene.tile);
                self.game.stop_pushing();
                while self.advance(|game| game.stride(direction, tile))? {}
            }
        }
        Ok(())
    }

    /// With pixel movement, lines the player up with their tile, so that they do not catch on corners.
    fn square_up(&mut self) -> Result<(), Failure> {
        let Movement::Pixel(_) = self.game.state.movement else { return Ok(()) };
        let tile = self.game.state.scene.tile;
        let keys = self.game.keys_toward(tile);
        for direction in [keys.horizontal, keys.vertical].into_iter().flatten() {
            while self.game.state.scene.tile == tile && self.advance(|game| game.stride(direction, tile))? {}
        }
        Ok(())
    }

    pub(super) fn walk_to(&mut self, address: &Address) -> Result<(), Failure> {
        self.require_freedom()?;
        let place = self.place(address)?;
        self.begin_action();
        self.walk_up_to(place, address)?;
        if let Place::Entity(entity) = place { self.go_round(entity) } else { Ok(()) }
    }

    fn walk_up_to(&mut self, place: Place, address: &Address) -> Result<(), Failure> {
        for _ in 0..MOST_PLANS {
            if self.has_arrived(place) {
                return Ok(());
            }
            within_limit(1, self.ticks_a_step())?;
            self.square_up()?;
            let destination = Destination::of(&mut self.game, place);
            let route = route::plan(&mut self.game, &destination)?
                .ok_or_else(|| obstacle::explain(&mut self.game, &destination, address))?;
            let mut left = within_limit(route.steps.len() as u32, self.ticks_a_step())?;
            for &direction in &route.steps {
                if !self.game.can_move() || self.has_arrived(place) && !route.ends_in_passing {
                    break;
                }
                self.take_step(direction)?;
                left -= 1;
            }
            // With pixel movement, the target may open a conversation before the player is fully on its tile.
            if left == 0 && self.game.state.scene.talk.is_some() {
                return Ok(());
            }
            if let Place::Entity(entity) = place
                && !self.is_against(entity)
            {
                self.close_in(entity)?;
            }
            if route.ends_in_passing && destination.arrival == Arrival::Onto || self.has_arrived(place) {
                return Ok(());
            }
            self.require_freedom()?;
        }
        Err(Failure::with_help(
            format!("the player keeps walking toward `{address}`, but never gets there"),
            "it may be too fast, or the player's hitbox too large",
        ))
    }

    fn has_arrived(&mut self, place: Place) -> bool {
        match place {
            Place::Entity(entity) if route::is_met_from_beside(&mut self.game, entity) => {
                self.game.reaches(Verb::Talk, entity) || self.is_against(entity)
            }
            _ => Destination::of(&mut self.game, place).holds_at(self.game.state.scene.map, self.game.state.scene.tile),
        }
    }

    /// Whether the player stands beside a large entity. That counts as arriving, as its centre may be too far to reach.
    fn is_against(&self, entity: EntityId) -> bool {
        let area = self.game.area_of(entity);
        let scene = &self.game.state.scene;
        area.cells() > 1
            && self.game.world().entities[entity].map == scene.map
            && crate::engine::Engine::reaches(scene.tile, area)
    }

    /// If a large entity is out of reach from this side, walks to a better side, provided that nothing happens on the way.
    fn go_round(&mut self, entity: EntityId) -> Result<(), Failure> {
        if !self.game.can_move() || self.game.reaches(Verb::Talk, entity) {
            return Ok(());
        }
        let destination = Destination::of(&mut self.game, Place::Entity(entity)).near_centre(&self.game);
        let Some(route) = destination.and_then(|near| route::quiet(&self.game, &near)) else { return Ok(()) };
        within_limit(route.steps.len() as u32, self.ticks_a_step())?;
        self.square_up()?;
        for direction in route.steps {
            self.take_step(direction)?;
        }
        self.close_in(entity)
    }

    /// With pixel movement, an entity on the next tile may be just out of reach, so the player edges closer.
    fn close_in(&mut self, entity: EntityId) -> Result<(), Failure> {
        let area = self.game.area_of(entity);
        let scene = &self.game.state.scene;
        let toward = Direction::ALL.into_iter().find(|direction| area.contains(direction.from(scene.tile)));
        let is_here = self.game.world().entities[entity].map == scene.map;
        if let Some((direction, tile)) =
            toward.filter(|_| is_here).map(|direction| (direction, direction.from(scene.tile)))
        {
            while matches!(self.game.state.movement, Movement::Pixel(_))
                && route::is_met_from_beside(&mut self.game, entity)
                && !self.game.reaches(Verb::Talk, entity)
                && self.advance(|game| game.stride(direction, tile))?
            {}
        }
        Ok(())
    }
}
