//! The commands that change the game.

use super::character::{Effect, EffectKind};
use super::interpreter::{Awaited, Flow, Interpreter, Wait};
use super::state::{NextScreen, Transfer};
use super::{Crash, Machine, Played, Who};
use crate::script::Tile;
use crate::world::rpgmaker::*;

const FADE_FRAMES: u32 = 24;
const BALLOON_FRAMES: u32 = 76;
/// What stands in for an Effekseer effect, whose length only its own file knows.
const EFFEKSEER_FRAMES: u32 = 60;

impl Machine<'_> {
    pub(super) fn carry_out(&mut self, op: &Op, interpreter: &mut Interpreter, site: Site) -> Played<Flow> {
        match *op {
            Op::Transfer { .. } | Op::Fade | Op::Movie if self.scene.message.is_busy() => return Ok(Flow::Stay),
            Op::Transfer { to, facing } => {
                self.scene.transfer = Some(Transfer { to: self.place_at(to), facing, site: Some(site) });
                interpreter.wait = Some(Wait::Transfer);
                return Ok(self.after_waiting_its_turn());
            }
            Op::Fade => {
                interpreter.wait_frames = FADE_FRAMES;
                return Ok(self.after_waiting_its_turn());
            }
            Op::Movie => return Ok(self.after_waiting_its_turn()),
            Op::Scroll { .. } if self.scene.camera.is_scrolling() => {
                interpreter.wait = Some(Wait::Scroll);
                return Ok(Flow::Stay);
            }
            Op::Scroll { direction, distance, speed, waits } => {
                self.scene.camera.start_scroll(direction, distance, speed);
                interpreter.wait = (waits && self.is_mz()).then_some(Wait::Scroll);
            }
            Op::Wait(frames) => interpreter.wait_frames = frames,
            Op::Switches { ref ids, on } => ids.clone().for_each(|id| self.set_switch(id, on)),
            Op::Variables { ref ids, operator, ref operand } => {
                self.control_variables(ids, operator, operand, interpreter)?
            }
            // After a transfer it is still the switch of the event that began the list.
            Op::SelfSwitch { letter, on } => {
                if let Some(event) = interpreter.event {
                    self.set(Cell::SelfSwitch { map: interpreter.map, event, letter }, f64::from(on));
                }
            }
            Op::Timer(seconds) => {
                self.scene.timer_runs = seconds.is_some();
                self.scene.timer = seconds.map_or(self.scene.timer, |seconds| seconds.saturating_mul(60));
            }
            Op::Gold(amount) => self.gain_gold(self.amount(amount)),
            Op::Goods { goods, amount, with_equipped } => self.gain(goods, self.amount(amount), with_equipped),
            Op::Party { actor, joins, resets } => self.change_party(actor, joins, resets)?,
            Op::Actor { who, ref change } => self.change_actors(self.value(who), change)?,
            Op::MenuAccess(is_on) => self.scene.menu_is_off = !is_on,
            Op::Encounters(are_on) => {
                self.scene.encounters_are_off = !are_on;
                self.restart_encounter_countdown();
            }
            Op::Tileset(id) if self.data.tilesets.get(id).is_none() => {
                return Err(Crash::new(format!("there is no tileset {id}"), Some(site)));
            }
            Op::Tileset(id) => {
                (self.scene.tileset, self.flags) = (id, self.data.tileset_flags(id));
                self.steady.note_change();
                self.refresh_pages();
            }
            Op::LocationInfo { variable, info, at } => {
                let missing = || Crash::new("Get Location Info asks about an event that is not there", Some(site));
                let tile = self.tile_at(at, interpreter).ok_or_else(missing)?;
                self.set_variable(variable, self.location_info(info, tile).into());
            }
            Op::Battle { troop, can_escape, can_lose } => {
                let troop = match troop {
                    Some(troop) => self.value(troop) as u32,
                    None => self.pick_troop(),
                };
                if self.prepare_battle(troop, Some((can_escape, can_lose))) {
                    interpreter.awaits = Some(Awaited::Battle);
                    self.restart_encounter_countdown();
                }
            }
            Op::Shop(_) => self.next_screen = Some(NextScreen::Shop(site)),
            Op::NameInput(actor) if self.data.actors.get(actor).is_none() => {}
            Op::NameInput(_) | Op::OpenScreen => self.next_screen = Some(NextScreen::Map),
            Op::GameOver => self.next_screen = Some(NextScreen::GameOver),
            Op::Title => self.next_screen = Some(NextScreen::Title),
            _ => self.direct_characters(op, interpreter, site),
        }
        Ok(Flow::Next)
    }

    /// A command about an event that is not there does nothing, and waits for nothing.
    fn direct_characters(&mut self, op: &Op, interpreter: &mut Interpreter, site: Site) {
        match *op {
            Op::Route { who, ref route } => {
                // A page that changed just before would otherwise end the route in the next frame.
                self.refresh_stale_pages();
                let Some(who) = self.find(who, interpreter) else { return };
                self.scene.character_mut(who).routes.force(site);
                if let Who::Event(index) = who {
                    self.scene.events[index].direction_before_talk = None;
                }
                interpreter.wait = route.waits.then_some(Wait::Route(who));
            }
            Op::PlaceEvent { who, to, facing } => {
                let Some(who) = self.find(who, interpreter) else { return };
                if let Some(tile) = self.tile_at(to, interpreter) {
                    if let Position::Of(other) = to
                        && let Some(other) = self.find(other, interpreter)
                    {
                        self.locate(other, self.scene.character(who).tile);
                    }
                    self.locate(who, tile);
                }
                self.face(who, facing);
            }
            Op::Animation { who, id, waits } => {
                let length =
                    |animation: &Row<Animation>| animation.frames.map_or(EFFEKSEER_FRAMES, |frames| frames * 4 + 1);
                let frames = self.data.animations.get(id).map_or(0, length);
                self.play_effect(who, EffectKind::Animation, frames, waits, interpreter);
            }
            Op::Balloon { who, id, waits } => {
                self.play_effect(who, EffectKind::Balloon, if id > 0 { BALLOON_FRAMES } else { 0 }, waits, interpreter);
            }
            Op::Erase => {
                if let Some(Who::Event(index)) = self.find(Subject::ThisEvent, interpreter) {
                    self.scene.events[index].is_erased = true;
                    self.refresh_page(index);
                }
            }
            Op::PlaceVehicle { vehicle, to } => self.place_vehicle(vehicle, self.place_at(to)),
            Op::Board => _ = self.board_or_land(),
            Op::ShowFollowers(shows) => {
                self.scene.shows_followers = shows;
                self.refresh_player_image();
            }
            Op::Gather => {
                self.scene.is_gathering = true;
                interpreter.wait = Some(Wait::Gathering);
            }
            _ => {}
        }
    }

    /// A new one replaces the one that is playing.
    fn play_effect(&mut self, who: Subject, kind: EffectKind, frames: u32, waits: bool, interpreter: &mut Interpreter) {
        let Some(on) = self.find(who, interpreter) else { return };
        self.scene.effects.retain(|effect| (effect.on, effect.kind) != (on, kind));
        self.scene.effects.extend((frames > 0).then_some(Effect { on, kind, frames_left: frames }));
        interpreter.wait = waits.then_some(Wait::Effect(on, kind));
    }

    /// Once a list has moved the player to another map, it can reach no event of either.
    pub(super) fn find(&self, subject: Subject, interpreter: &Interpreter) -> Option<Who> {
        let id = match subject {
            Subject::Player => return Some(Who::Player),
            Subject::ThisEvent => interpreter.event?,
            Subject::Event(id) => id,
        };
        self.map.event_index(id).filter(|_| interpreter.map == self.scene.map).map(Who::Event)
    }

    fn place_at(&self, location: Location) -> MapTile {
        let tile = Tile::new(self.value(location.x) as i32, self.value(location.y) as i32);
        MapTile { map: self.value(location.map) as u32, tile }
    }

    fn tile_at(&self, position: Position, interpreter: &Interpreter) -> Option<Tile> {
        match position {
            Position::Tile(x, y) => Some(Tile::new(self.value(x) as i32, self.value(y) as i32)),
            Position::Of(who) => self.find(who, interpreter).map(|who| self.scene.character(who).tile),
        }
    }

    fn location_info(&self, info: u32, tile: Tile) -> u32 {
        match info {
            0 => self.map.terrain_tag(self.flags, tile).into(),
            1 => self
                .scene
                .events
                .iter()
                .position(|event| event.body.tile == tile)
                .map_or(0, |index| self.map.events[index].id),
            2..=5 => self.map.tile_at(tile, info - 2).into(),
            _ => self.map.region_at(tile).into(),
        }
    }
}
