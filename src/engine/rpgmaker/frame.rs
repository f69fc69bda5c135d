//! The order of one frame, and the changes of screen and of map that end it.

use super::camera::Camera;
use super::state::{NextScreen, Transfer};
use super::{Crash, Machine, Notice, Played, Status, Who};

impl Machine<'_> {
    /// A crash becomes the status.
    pub fn frame(&mut self) {
        if let Err(crash) = self.try_frame() {
            self.scene.status = Status::Crash(crash);
        }
        self.medium.frame_ended(self.scene);
    }

    fn try_frame(&mut self) -> Played {
        self.tally.frame += 1;
        self.scene.effects.retain_mut(|effect| {
            effect.frames_left -= 1;
            effect.frames_left > 0
        });
        self.refresh_stale_pages();
        self.update_main_interpreter()?;
        self.update_scroll();
        self.update_events()?;
        self.update_airship();
        self.update_player()?;
        if self.scene.timer_runs {
            self.scene.timer = self.scene.timer.saturating_sub(1);
        }
        self.just_pressed = false;
        self.change_screen()?;
        if self.scene.status == Status::Ready {
            self.update_message();
        }
        Ok(())
    }

    fn change_screen(&mut self) -> Played {
        if self.next_screen.is_none() && !self.scene.message.is_busy() {
            if self.is_party_dead() {
                self.next_screen = Some(NextScreen::GameOver);
            } else if self.scene.transfer.is_some() {
                self.next_screen = Some(NextScreen::Map);
            } else {
                self.meet_encounter();
            }
        }
        match self.next_screen.take() {
            Some(NextScreen::Map) => self.scene.transfer.map_or(Ok(()), |transfer| self.transfer(transfer))?,
            Some(NextScreen::Battle) => self.open_battle(),
            Some(NextScreen::Shop(site)) => self.scene.status = Status::Shop(site),
            Some(NextScreen::Title) => self.scene.status = Status::Title,
            Some(NextScreen::GameOver) => self.scene.status = Status::GameOver,
            None => {}
        }
        Ok(())
    }

    /// A transfer within a map leaves its events as they are. It sets off nothing on the tile where it lands.
    pub(super) fn transfer(&mut self, Transfer { to, facing, site }: Transfer) -> Played {
        let Some(map) = self.data.map(to.map) else {
            let reason = format!("it cannot load `data/{}.json`", self.data.map_id(to.map));
            return Err(Box::new(Crash { reason, site, is_broken_file: self.data.maps.contains_key(&to.map) }));
        };
        self.scene.player.turn(facing);
        if !std::ptr::eq(map, self.map) {
            self.tally.last_transfer = site;
            self.outlast_events();
            self.scene.effects.retain(|effect| !matches!(effect.on, Who::Event(_)));
            (self.scene.map, self.scene.tileset, self.scene.camera) = (to.map, map.tileset, Camera::default());
            (self.map, self.flags) = (map, self.data.tileset_flags(map.tileset));
            self.create_events();
        }
        self.locate(Who::Player, to.tile);
        self.refresh_player_image();
        self.scene.transfer = None;
        self.medium.notice(Notice::Transferred(to));
        Ok(())
    }
}
