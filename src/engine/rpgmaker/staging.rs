//! What only a tool does to a game: it sets up a scene that play did not lead to, and skips the dull parts.

use super::interpreter::Wait;
use super::message::MESSAGE_FRAMES;
use super::{Machine, Status, Who};
use crate::script::Tile;
use crate::world::Direction;
use crate::world::rpgmaker::{AutonomousMovement, Cell, Site};

impl Machine<'_> {
    /// As if the player had walked there, and met nothing on the way.
    pub fn put_player(&mut self, tile: Tile, facing: Direction) {
        self.scene.player.put_at(tile);
        self.scene.player.direction = facing;
        self.centre_camera(tile);
        self.put_followers_with_player();
    }

    /// As if the player had set off the event at this index.
    pub fn set_off(&mut self, index: usize) {
        self.start_event(index);
    }

    /// As if a list had come as far as this command.
    pub fn resume_at(&mut self, site: Site) {
        match self.begin(site.owner) {
            Ok(()) => self.scene.interpreter.at = Some(site),
            Err(crash) => self.scene.status = Status::Crash(crash),
        }
    }

    /// As if the player had walked about until this troop came.
    pub fn meet_troop(&mut self, troop: u32) {
        self.prepare_battle(troop, None);
    }

    /// As if something had given the cell this value.
    pub fn overrule(&mut self, cell: Cell, value: f64) {
        self.set(cell, value);
        self.refresh_stale_pages();
    }

    pub fn erase_event(&mut self, index: usize) {
        self.scene.events[index].is_erased = true;
        self.refresh_page(index);
    }

    /// Where they would be by now is anyone's guess, so they stay where they are.
    pub fn stop_wanderers(&mut self) {
        self.scene.events.iter_mut().for_each(|event| event.movement = AutonomousMovement::Fixed);
    }

    pub fn drop_forced_routes(&mut self) {
        let bodies = self.scene.events.iter_mut().map(|event| &mut event.body).chain([&mut self.scene.player]);
        bodies.filter(|body| body.routes.is_forced).for_each(|body| body.routes.release());
    }

    /// Whether anyone is on the way somewhere, or pausing in a route.
    pub fn has_movement(&self) -> bool {
        let mut bodies = self.scene.events.iter().map(|event| &event.body).chain([&self.scene.player]);
        bodies.any(|body| !body.is_still() || body.routes.wait_frames > 0)
    }

    pub fn has_forced_route(&self) -> bool {
        self.scene.player.routes.is_forced || self.scene.events.iter().any(|event| event.body.routes.is_forced)
    }

    /// Ends the message, the wait and the effects in the next frame.
    pub fn cut_waits_short(&mut self) {
        if self.scene.message.is_busy() {
            self.scene.message.frames_shown = MESSAGE_FRAMES - 1;
        }
        self.scene.effects.clear();
        self.scene.camera.start_scroll(None, 0.0, 0);
        self.scene.interpreter.innermost_mut().wait_frames = 0;
    }

    /// The route that must end before the player can act again, and whose it is.
    pub fn route_holding_player(&self) -> Option<(Who, Site)> {
        let who = match self.scene.interpreter.innermost().wait {
            Some(Wait::Route(who)) => who,
            _ if self.is_event_running() => return None,
            _ => Who::Player,
        };
        Some((who, self.scene.character(who).routes.forced_by()?))
    }
}
