//! Move routes: those that commands force on a character, and an event's own.

use super::movement::Stopped;
use super::{Machine, Notice, Who};
use crate::world::Direction;
use crate::world::rpgmaker::{Edition, Look, Op, Route, RouteStep, Site};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Routes {
    current: Option<Cursor>,
    /// The one to go back to when a forced route ends.
    original: Option<Cursor>,
    pub is_forced: bool,
    pub wait_frames: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Cursor {
    source: RouteSource,
    step: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum RouteSource {
    /// A page of the event itself.
    Page(u16),
    Command(Site),
}

impl Routes {
    pub fn force(&mut self, site: Site) {
        self.original = self.original.or(self.current);
        self.current = Some(Cursor { source: RouteSource::Command(site), step: 0 });
        self.is_forced = true;
        self.wait_frames = 0;
    }

    /// In MV a change of page ends a forced route. In MZ the forced route goes on, and the page's follows it.
    pub fn follow_page(&mut self, page: u16, is_mz: bool) {
        let own = Some(Cursor { source: RouteSource::Page(page), step: 0 });
        if is_mz && self.is_forced {
            self.original = own;
        } else {
            self.current = own;
            self.is_forced = false;
        }
    }

    pub fn release(&mut self) {
        self.is_forced = false;
        self.current = self.original.take();
    }

    /// How many steps of a forced route have been taken.
    pub fn forced_step(&self) -> Option<u32> {
        self.current.filter(|_| self.is_forced).map(|cursor| cursor.step)
    }

    /// The command whose route is being forced.
    pub fn forced_by(&self) -> Option<Site> {
        match self.current?.source {
            RouteSource::Command(site) if self.is_forced => Some(site),
            _ => None,
        }
    }
}

impl<'a> Machine<'a> {
    fn route_of(&self, who: Who) -> Option<(&'a Route, Cursor)> {
        let cursor = self.scene.character(who).routes.current?;
        let route = match (cursor.source, who) {
            (RouteSource::Page(page), Who::Event(index)) => &self.map.events[index].pages[usize::from(page)].route,
            (RouteSource::Page(_), _) => return None,
            (RouteSource::Command(site), _) => match &self.data.command(site).op {
                Op::Route { route, .. } => route,
                _ => return None,
            },
        };
        Some((route, cursor))
    }

    /// One step a frame, even of those that only change a setting.
    pub(super) fn follow_route(&mut self, who: Who) {
        let routes = &mut self.scene.character_mut(who).routes;
        if routes.wait_frames > 0 {
            routes.wait_frames -= 1;
            return;
        }
        let Some((route, cursor)) = self.route_of(who) else { return };
        let Some(step) = route.steps.get(cursor.step as usize) else { return };
        let succeeded = match step {
            RouteStep::End if route.repeats => return self.move_cursor(who, 0),
            RouteStep::End if self.scene.character(who).routes.is_forced => {
                self.scene.character_mut(who).routes.release();
                // The end counts as a step of the route that it goes back to, which so loses one. Later MZ mends that.
                !self.is_mz() || self.data.version.is_before(Edition::Mz, [1, 3, 0])
            }
            _ => match (self.take_route_step(who, step), cursor.source) {
                (Ok(()), _) => true,
                (Err((toward, by)), RouteSource::Command(route)) => {
                    self.medium.notice(Notice::Blocked { who, route, step: cursor.step as usize, toward, by });
                    false
                }
                (Err(_), RouteSource::Page(_)) => false,
            },
        };
        if let Some((route, cursor)) = self.route_of(who).filter(|(route, _)| succeeded || route.skippable) {
            let next = cursor.step + 1;
            self.move_cursor(who, if route.repeats && next as usize + 1 >= route.steps.len() { 0 } else { next });
        }
    }

    fn move_cursor(&mut self, who: Who, step: u32) {
        if let Some(cursor) = &mut self.scene.character_mut(who).routes.current {
            cursor.step = step;
        }
    }

    fn take_route_step(&mut self, who: Who, step: &RouteStep) -> Result<(), Stopped> {
        let facing = self.scene.character(who).direction;
        let away = |ways: [Option<Direction>; 2]| ways.map(|way| way.map(Direction::opposite));
        match *step {
            RouteStep::Move(direction) => self.step(who, direction)?,
            RouteStep::MoveDiagonally(across, down) => self.step_diagonally(who, across, down)?,
            RouteStep::MoveAtRandom => self.step_at_random(who),
            RouteStep::MoveTowardPlayer => self.step_either_way(who, self.ways_to_player(who))?,
            RouteStep::MoveAwayFromPlayer => self.step_either_way(who, away(self.ways_to_player(who)))?,
            RouteStep::StepForward => self.step_forward(who)?,
            RouteStep::StepBackward => {
                let was_fixed = std::mem::replace(&mut self.scene.character_mut(who).direction_fix, true);
                let stepped = self.step(who, facing.opposite());
                self.scene.character_mut(who).direction_fix = was_fixed;
                stepped?;
            }
            RouteStep::Jump(across, down) => {
                self.scene.character_mut(who).jump(across, down);
                if who == Who::Player {
                    self.jump_after_player();
                }
            }
            // The frame of the step itself is one of them.
            RouteStep::Wait(frames) => self.scene.character_mut(who).routes.wait_frames = frames.saturating_sub(1),
            RouteStep::Face(direction) => self.face(who, Some(direction)),
            RouteStep::TurnRight => self.face(who, Some(clockwise(facing))),
            RouteStep::TurnLeft => self.face(who, Some(clockwise(facing).opposite())),
            RouteStep::TurnAround => self.face(who, Some(facing.opposite())),
            RouteStep::TurnRightOrLeft => {
                let turns_right = self.tally.random_below(2) == 0.0;
                self.face(who, Some(if turns_right { clockwise(facing) } else { clockwise(facing).opposite() }));
            }
            RouteStep::TurnAtRandom => {
                let direction = self.random_direction();
                self.face(who, Some(direction));
            }
            RouteStep::TurnTowardPlayer => self.face(who, self.ways_to_player(who)[0]),
            RouteStep::TurnAwayFromPlayer => self.face(who, away(self.ways_to_player(who))[0]),
            RouteStep::Switch(id, on) => self.set_switch(id, on),
            RouteStep::Speed(speed) => self.scene.character_mut(who).speed = speed,
            RouteStep::Frequency(frequency) => self.scene.character_mut(who).frequency = frequency,
            RouteStep::DirectionFix(on) => self.scene.character_mut(who).direction_fix = on,
            RouteStep::Through(on) => self.scene.character_mut(who).through = on,
            RouteStep::Look(ref look) => {
                if let Look::Image(image) = look {
                    let character = self.scene.character_mut(who);
                    character.tile_image = 0;
                    character.is_object = image.as_ref().is_some_and(|image| image.sheet.is_object());
                }
                self.medium.look_changed(who, look);
            }
            RouteStep::End | RouteStep::Cosmetic | RouteStep::Opaque(_) => {}
        }
        Ok(())
    }

    /// With no direction, nothing happens at all.
    pub(super) fn face(&mut self, who: Who, direction: Option<Direction>) {
        if direction.is_some() {
            self.scene.character_mut(who).turn(direction);
        }
    }
}

fn clockwise(direction: Direction) -> Direction {
    match direction {
        Direction::Up => Direction::Right,
        Direction::Right => Direction::Down,
        Direction::Down => Direction::Left,
        Direction::Left => Direction::Up,
    }
}
