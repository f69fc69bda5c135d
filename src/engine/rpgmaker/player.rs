//! The player: keys, what they set off, and the followers.

use super::character::Character;
use super::movement::ways_back;
use super::{Machine, Played, Who};
use crate::world::rpgmaker::{Button, Trigger, flag};

impl Machine<'_> {
    /// Whether a key would be heeded, once any step has ended.
    fn has_control(&self) -> bool {
        let is_held_up = self.is_event_running() || self.scene.message.is_busy();
        !(is_held_up || self.scene.player.routes.is_forced || self.scene.is_gathering || self.is_held_by_vehicle())
    }

    pub fn can_act(&self) -> bool {
        self.has_control() && self.scene.player.is_still() && self.scene.transfer.is_none()
    }

    /// On foot, and by the player's own will.
    pub(super) fn walks_freely(&self) -> bool {
        self.scene.ride.is_none() && !self.scene.player.routes.is_forced
    }

    pub(super) fn update_player(&mut self) -> Played {
        let (was_on_screen, was_moving) = (self.on_screen(&self.scene.player), self.scene.player.is_moving());
        if !was_moving {
            let has_control = self.held.is_some() && self.has_control();
            let may_dash = self.scene.ride.is_none() && self.map.allows_dashing;
            self.scene.is_dashing = has_control && may_dash && self.held == Some(Button::Shift);
            if let Some(Button::Arrow(direction)) = self.held.filter(|_| has_control) {
                _ = self.step(Who::Player, direction);
            }
        }
        if self.scene.player.routes.is_forced && self.scene.player.is_still() && !self.is_changing_vehicle() {
            self.follow_route(Who::Player);
        }
        self.scene.player.glide(self.map, self.scene.is_dashing);
        self.follow_player(was_on_screen);
        self.update_ride();
        // A step that ends while an event runs sets off nothing, so a cutscene may walk the player over any tile.
        if !self.scene.player.is_moving() && !self.is_event_running() {
            self.stand(was_moving)?;
        }
        self.update_followers();
        Ok(())
    }

    fn stand(&mut self, has_arrived: bool) -> Played {
        if has_arrived {
            self.walk_party();
            self.start_events_at(self.scene.player.tile, Trigger::is_touch, false);
            if self.begin_next_event()? {
                return Ok(());
            }
        }
        let has_acted = self.held == Some(Button::Ok) && self.just_pressed && self.has_control() && self.act()?;
        if has_arrived && !has_acted {
            self.approach_encounter();
        }
        Ok(())
    }

    /// The action button. Says whether anything came of it.
    fn act(&mut self) -> Played<bool> {
        if self.board_or_land() {
            return Ok(true);
        }
        let (here, facing) = (self.scene.player.tile, self.scene.player.direction);
        self.start_events_at(here, |trigger| trigger == Trigger::ActionButton, false);
        if self.begin_next_event()? {
            return Ok(true);
        }
        // The button also sets off touch events, and reaches across one counter.
        let ahead = self.map.neighbour(here, facing);
        self.start_events_at(ahead, Trigger::is_by_player, true);
        if self.map.has_flag(self.flags, ahead, flag::COUNTER) {
            self.start_events_at(self.map.neighbour(ahead, facing), Trigger::is_by_player, true);
        }
        self.begin_next_event()
    }

    /// What follows from the player being put on a tile.
    pub(super) fn settle_player(&mut self) {
        self.centre_camera(self.scene.player.tile);
        self.restart_encounter_countdown();
        if let Some(ride) = self.scene.ride {
            self.refresh_vehicle(ride.vehicle);
        }
        self.put_followers_with_player();
    }

    pub(super) fn visible_followers(&self) -> &[Character] {
        let count = if self.scene.shows_followers { self.scene.party.len().saturating_sub(1) } else { 0 };
        &self.scene.followers[..count.min(self.scene.followers.len())]
    }

    pub(super) fn put_followers_with_player(&mut self) {
        let tile = self.scene.player.tile;
        self.scene.followers.iter_mut().for_each(|follower| follower.put_at(tile));
    }

    fn player_speed(&self) -> i8 {
        self.scene.player.speed.saturating_add(self.scene.is_dashing.into())
    }

    /// Each follower, seen or not, steps toward the one before it.
    pub(super) fn chase_player(&mut self) {
        for index in (0..self.scene.followers.len()).rev() {
            let (who, leader) = (Who::Follower(index), index.checked_sub(1).map_or(Who::Player, Who::Follower));
            let (right, below) = self.map.offset(self.scene.character(who).tile, self.scene.character(leader).tile);
            _ = match ways_back(right, below) {
                (Some(across), Some(down)) => self.step_diagonally(who, across, down),
                (Some(direction), None) | (None, Some(direction)) => self.step(who, direction),
                (None, None) => Ok(()),
            };
            self.scene.followers[index].speed = self.player_speed();
        }
    }

    pub(super) fn jump_after_player(&mut self) {
        let player = &self.scene.player;
        for follower in self.scene.followers.iter_mut().filter(|_| player.is_jumping()) {
            let (across, down) = self.map.offset(player.tile, follower.tile);
            follower.jump(across, down);
        }
    }

    fn update_followers(&mut self) {
        if self.scene.is_gathering {
            if !self.visible_followers().iter().any(Character::is_moving) {
                self.chase_player();
            }
            let has_arrived = |follower: &Character| !follower.is_moving() && follower.tile == self.scene.player.tile;
            self.scene.is_gathering = !self.visible_followers().iter().all(has_arrived);
        }
        let speed = self.player_speed();
        for follower in &mut self.scene.followers {
            follower.glide(self.map, false);
            follower.speed = speed;
        }
    }
}
