//! What there is around the player, for whoever picks the next input.

use super::character::Character;
use super::{Game, Machine, Who};
use crate::script::Tile;
use crate::world::Direction;
use crate::world::rpgmaker::{Event, Page, Priority, flag};

/// An event that is on one of its pages.
pub struct EventInPlay<'a> {
    /// Among the map's events.
    pub index: usize,
    pub event: &'a Event,
    pub page: &'a Page,
    pub body: &'a Character,
}

impl Machine<'_> {
    pub fn events_in_play(&self) -> impl Iterator<Item = EventInPlay<'_>> {
        self.scene.events.iter().zip(&self.map.events).enumerate().filter_map(|(index, (state, event))| {
            Some(EventInPlay { index, event, page: &event.pages[usize::from(state.page?)], body: &state.body })
        })
    }

    pub fn has_wanderers(&self) -> bool {
        self.events_in_play().any(|each| each.page.wanders() || each.body.routes.is_forced)
    }

    pub fn is_counter(&self, tile: Tile) -> bool {
        self.map.has_flag(self.flags, tile, flag::COUNTER)
    }

    pub fn has_encounters(&self) -> bool {
        !self.scene.encounters_are_off
    }

    /// Whether the game goes on after the battle that is asked about is lost.
    pub fn can_lose_battle(&self) -> bool {
        self.scene.battle.is_some_and(|battle| battle.can_lose)
    }

    /// The way that a player on `tile` must face for the action button to reach an event.
    pub fn facing_to_reach(&self, tile: Tile, event: &Character) -> Option<Direction> {
        if event.priority != Priority::SameAsCharacters {
            return (event.tile == tile).then_some(self.scene.facing());
        }
        Direction::ALL.into_iter().find(|&facing| {
            let ahead = self.map.neighbour(tile, facing);
            event.tile == ahead || event.tile == self.map.neighbour(ahead, facing) && self.is_counter(ahead)
        })
    }
}

impl Game<'_> {
    /// `None` unless the player is on its map.
    pub fn event(&self, map: u32, id: u32) -> Option<&Character> {
        let index = self.engine.data.map(map).filter(|_| map == self.state.scene.map)?.event_index(id)?;
        Some(self.state.scene.character(Who::Event(index)))
    }

    pub fn actor_name(&self, id: u32) -> &str {
        let in_play = self.state.scene.actors.iter().find(|actor| actor.id == id);
        in_play.map_or(self.engine.data.actors.name(id), |actor| &actor.name)
    }
}
