//! The events of the map: which page each is on, what sets it off, and how it moves by itself.

use super::character::Character;
use super::interpreter::Parallel;
use super::{Machine, Played, Who};
use crate::script::Tile;
use crate::world::Direction;
use crate::world::rpgmaker::{Asset, AutonomousMovement, Cell, Owner, Page, Priority, Trigger};

/// An event that approaches the player wanders instead from this many steps away.
const SIGHT: u32 = 20;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EventState {
    pub body: Character,
    pub page: Option<u16>,
    /// Those of the page, kept here as every frame asks for them.
    pub trigger: Option<Trigger>,
    pub movement: AutonomousMovement,
    /// Until the player leaves the map.
    pub is_erased: bool,
    is_starting: bool,
    /// It has turned to the player who set it off, and stands still until its list ends.
    is_talking: bool,
    pub direction_before_talk: Option<Direction>,
    /// That of the last page's picture.
    page_direction: Direction,
    pub parallel: Parallel,
}

impl<'a> Machine<'a> {
    pub(super) fn create_events(&mut self) {
        let create = |tile: Tile| EventState {
            // An event with no page can be walked through.
            body: Character { tile, drawn_at: tile.into(), through: true, ..Character::default() },
            page: None,
            trigger: None,
            movement: AutonomousMovement::Fixed,
            is_erased: false,
            is_starting: false,
            is_talking: false,
            direction_before_talk: None,
            page_direction: Direction::Down,
            parallel: Parallel::Off,
        };
        self.scene.events = self.map.events.iter().map(|event| create(event.tile)).collect();
        self.scene.events_starting = 0;
        self.steady.note_change();
        self.scene.common_parallels = vec![Parallel::Off; self.engine.parallel_common_events.len()];
        self.refresh_pages();
    }

    /// The page that the event at this index is on.
    pub fn page_of(&self, index: usize) -> Option<(Owner, &'a Page)> {
        let (event, page) = (&self.map.events[index], self.scene.events[index].page?);
        Some((Owner::Page { map: self.scene.map, event: event.id, page }, &event.pages[usize::from(page)]))
    }

    pub(super) fn refresh_stale_pages(&mut self) {
        if self.scene.pages_are_stale {
            self.refresh_pages();
        }
    }

    pub(super) fn refresh_pages(&mut self) {
        (0..self.scene.events.len()).for_each(|index| self.refresh_page(index));
        for (index, &(_, switch)) in self.engine.parallel_common_events.iter().enumerate() {
            let is_on = self.is_on(Cell::Switch(switch));
            let parallel = &mut self.scene.common_parallels[index];
            if is_on == (*parallel == Parallel::Off) {
                *parallel = Parallel::fresh(is_on);
            }
        }
        self.scene.pages_are_stale = false;
    }

    pub(super) fn refresh_page(&mut self, index: usize) {
        let written = &self.map.events[index];
        let event = &self.scene.events[index];
        let number = if event.is_erased { None } else { written.page_in_force(|cell| self.get(cell)) };
        if number == event.page {
            return;
        }
        let is_mz = self.is_mz();
        let event = &mut self.scene.events[index];
        event.page = number;
        match number {
            Some(number) => event.take_page(&written.pages[usize::from(number)], number, is_mz),
            None => event.lose_page(),
        }
        self.cancel_start(index);
        self.start_if_autorun(index);
    }

    pub(super) fn update_events(&mut self) -> Played {
        for index in 0..self.scene.events.len() {
            let event = &mut self.scene.events[index];
            if event.body.is_still() {
                event.body.frames_stopped =
                    if event.is_talking { 1 } else { event.body.frames_stopped.saturating_add(1) };
                // Most events do nothing in most frames.
                if !event.body.routes.is_forced
                    && event.movement == AutonomousMovement::Fixed
                    && !matches!(event.trigger, Some(Trigger::Autorun | Trigger::Parallel))
                {
                    continue;
                }
                self.move_still_event(index);
            }
            self.scene.events[index].body.glide(self.map, false);
            self.start_if_autorun(index);
            if self.scene.events[index].parallel != Parallel::Off
                && let Some((owner, _)) = self.page_of(index)
            {
                self.run_parallel(owner, |scene| &mut scene.events[index].parallel)?;
            }
        }
        for (index, &(id, _)) in self.engine.parallel_common_events.iter().enumerate() {
            self.run_parallel(Owner::CommonEvent(id), |scene| &mut scene.common_parallels[index])?;
        }
        Ok(())
    }

    fn move_still_event(&mut self, index: usize) {
        let who = Who::Event(index);
        if self.scene.events[index].body.routes.is_forced {
            self.follow_route(who);
        }
        let event = &self.scene.events[index];
        let pause = 30 * (5 - i32::from(event.body.frequency));
        let is_due = i32::from(event.body.frames_stopped) > pause && !event.body.routes.is_forced && !event.is_talking;
        if !is_due || event.movement == AutonomousMovement::Fixed || !self.is_near_screen(&event.body) {
            return;
        }
        match event.movement {
            AutonomousMovement::Fixed => {}
            AutonomousMovement::Custom => self.follow_route(who),
            AutonomousMovement::Random => match self.tally.random_below(6) as u8 {
                0 | 1 => self.step_at_random(who),
                2..=4 => _ = self.step_forward(who),
                _ => self.scene.events[index].body.frames_stopped = 0,
            },
            AutonomousMovement::Approach => self.approach_player(who),
        }
    }

    fn approach_player(&mut self, who: Who) {
        let (right, below) = self.map.offset(self.scene.character(who).tile, self.scene.player.tile);
        if right.unsigned_abs().saturating_add(below.unsigned_abs()) >= SIGHT {
            return self.step_at_random(who);
        }
        match self.tally.random_below(6) as u8 {
            0..=3 => _ = self.step_either_way(who, self.ways_to_player(who)),
            4 => self.step_at_random(who),
            _ => _ = self.step_forward(who),
        }
    }

    pub fn is_event_running(&self) -> bool {
        self.in_main_interpreter || self.scene.interpreter.is_running() || self.scene.events_starting > 0
    }

    /// A step toward `tile` was blocked. Whatever blocked it, a solid event there may be set off.
    pub(super) fn bump(&mut self, who: Who, tile: Tile) {
        match who {
            Who::Player => self.start_events_at(tile, Trigger::is_touch, true),
            Who::Event(index) => {
                let event = &self.scene.events[index];
                let touches = event.trigger == Some(Trigger::EventTouch) && self.scene.player.tile == tile;
                if touches && event.body.priority == Priority::SameAsCharacters && !self.is_event_running() {
                    self.start_event(index);
                }
            }
            Who::Follower(_) | Who::Vehicle(_) => {}
        }
    }

    /// The player sets off events of the characters' priority from beside them, and all others from their own tile.
    pub(super) fn start_events_at(&mut self, tile: Tile, responds: fn(Trigger) -> bool, from_beside: bool) {
        if self.is_event_running() || self.is_in_airship() {
            return;
        }
        for index in 0..self.scene.events.len() {
            let event = &self.scene.events[index];
            let is_met = event.body.tile == tile && (event.body.priority == Priority::SameAsCharacters) == from_beside;
            if is_met && event.trigger.is_some_and(responds) {
                self.start_event(index);
            }
        }
    }

    fn start_if_autorun(&mut self, index: usize) {
        let event = &self.scene.events[index];
        if event.trigger == Some(Trigger::Autorun) && !event.is_starting {
            self.start_event(index);
        }
    }

    /// It begins when the map's interpreter is next free.
    pub(super) fn start_event(&mut self, index: usize) {
        let Some((_, page)) = self.page_of(index).filter(|(_, page)| page.can_start()) else { return };
        let event = &mut self.scene.events[index];
        self.scene.events_starting += u32::from(!event.is_starting);
        event.is_starting = true;
        if page.trigger.is_by_player() && !event.is_talking {
            event.direction_before_talk = Some(event.body.direction);
            event.is_talking = true;
            self.face(Who::Event(index), self.ways_to_player(Who::Event(index))[0]);
        }
    }

    pub(super) fn cancel_start(&mut self, index: usize) {
        let was_starting = std::mem::take(&mut self.scene.events[index].is_starting);
        self.scene.events_starting -= u32::from(was_starting);
    }

    /// Of several, the one with the lowest number goes first.
    pub(super) fn take_starting_event(&mut self) -> Option<Owner> {
        if self.scene.events_starting == 0 {
            return None;
        }
        let index = self.scene.events.iter().position(|event| event.is_starting)?;
        self.cancel_start(index);
        self.page_of(index).map(|(owner, _)| owner)
    }

    /// It goes by the number alone, so after a transfer it is the new map's event that is let go.
    pub(super) fn end_talk(&mut self, id: u32) {
        if let Some(event) = self.map.event_index(id).map(|index| &mut self.scene.events[index])
            && std::mem::take(&mut event.is_talking)
        {
            event.body.turn(event.direction_before_talk.take());
        }
    }
}

impl EventState {
    fn take_page(&mut self, page: &Page, number: u16, is_mz: bool) {
        let body = &mut self.body;
        body.tile_image = page.tile_image;
        body.is_object = page.tile_image > 0 || page.character_image.as_ref().is_some_and(Asset::is_object);
        // The event turns only if this page's picture faces another way than the last one's.
        if self.page_direction != page.direction {
            self.page_direction = page.direction;
            self.direction_before_talk = None;
            body.direction_fix = false;
            body.turn(Some(page.direction));
        }
        body.speed = page.speed;
        body.frequency = page.frequency;
        body.priority = page.priority;
        body.direction_fix = page.direction_fix;
        body.through = page.through;
        body.routes.follow_page(number, is_mz);
        self.movement = page.movement;
        self.trigger = Some(page.trigger);
        self.parallel = Parallel::fresh(page.trigger == Trigger::Parallel);
    }

    /// It stays on the map, unseen, and a forced route goes on moving it.
    fn lose_page(&mut self) {
        self.body.tile_image = 0;
        self.body.is_object = false;
        self.body.through = true;
        self.movement = AutonomousMovement::Fixed;
        self.trigger = None;
        self.parallel = Parallel::Off;
    }
}
