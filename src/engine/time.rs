//! Ticks: held keys, the move delay, messages, the player's animation, patrols and followers.

use super::{Action, Game, Halt};
use crate::script::Ref;
use crate::world::{Animation, AnimationMode, Direction, Movement, Seeks, Timing};

pub const TICKS_A_SECOND: u32 = 60;
const MESSAGE_TICKS: u64 = 150;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
pub struct Clock {
    /// Since the start.
    pub ticks: u64,
    /// The last message, and the tick on which it was shown.
    pub message: Option<(String, u64)>,
    /// Ticks until a held key steps again, on the grid.
    pub move_delay: u32,
    /// The direction that the player faces, and for how many ticks they have walked since turning that way.
    pub facing: Option<(Direction, u64)>,
}

impl Clock {
    pub(super) fn show(&mut self, message: &str) {
        self.message = Some((message.to_owned(), self.ticks));
    }

    fn face(&mut self, direction: Direction, ticks: u64) {
        self.facing = Some(match self.facing {
            Some((before, time)) if before == direction => (direction, time.saturating_add(ticks)),
            _ => (direction, ticks.saturating_sub(1)),
        });
    }
}

/// The held keys that count: up beats down, and left beats right.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Keys {
    pub horizontal: Option<Direction>,
    pub vertical: Option<Direction>,
}

impl Keys {
    pub fn held(keys: &[Direction]) -> Keys {
        let first = |pair: [Direction; 2]| pair.into_iter().find(|key| keys.contains(key));
        Keys {
            horizontal: first([Direction::Left, Direction::Right]),
            vertical: first([Direction::Up, Direction::Down]),
        }
    }

    /// Horizontal wins on a diagonal.
    pub fn main(self) -> Option<Direction> {
        self.horizontal.or(self.vertical)
    }
}

impl Game<'_> {
    /// The message now showing.
    pub fn message(&self) -> Option<&str> {
        let clock = &self.state.clock;
        clock
            .message
            .as_ref()
            .filter(|(_, shown)| clock.ticks.saturating_sub(*shown) < MESSAGE_TICKS)
            .map(|(text, _)| text.as_str())
    }

    /// One tick with these keys held.
    pub fn tick(&mut self, keys: Keys) -> Result<(), Halt> {
        self.tick_toward(keys, None)
    }

    /// In pixels, the player goes no further than `stop`.
    pub(super) fn tick_toward(&mut self, keys: Keys, stop: Option<(f32, f32)>) -> Result<(), Halt> {
        let keys = if self.can_move() { keys } else { Keys::default() };
        let clock = &mut self.state.clock;
        clock.ticks = clock.ticks.saturating_add(1);
        if let Some(direction) = keys.main() {
            clock.face(direction, 1);
        }
        match self.state.movement {
            Movement::Grid { delay } => {
                clock.move_delay = clock.move_delay.saturating_sub(1);
                if let Some(direction) = keys.main().filter(|_| clock.move_delay == 0)
                    && self.grid_step(direction)?
                {
                    self.state.clock.move_delay = delay;
                }
            }
            Movement::Pixel(pixel) => self.slide(keys, pixel, stop)?,
        }
        self.move_movers(1);
        Ok(())
    }

    /// A whole step on the grid, which passes no time. Says whether the player moved.
    pub fn grid_step(&mut self, direction: Direction) -> Result<bool, Halt> {
        let before = (self.state.scene.map, self.state.scene.tile);
        self.act(Action::Step(direction))?;
        Ok(before != (self.state.scene.map, self.state.scene.tile))
    }

    /// Ticks in which the player does nothing, or finishes a step in the direction `walking`.
    pub fn pass(&mut self, ticks: u32, walking: Option<Direction>) {
        let clock = &mut self.state.clock;
        clock.ticks = clock.ticks.saturating_add(ticks.into());
        if let Some(direction) = walking {
            clock.face(direction, ticks.into());
            clock.move_delay = 0;
        }
        if ticks > 0 {
            self.stop_pushing();
        }
        self.move_movers(ticks);
    }

    fn move_movers(&mut self, ticks: u32) {
        let here = self.engine.movers_on(self.state.scene.map);
        if here.is_empty() {
            return;
        }
        let world = self.world();
        let player = self.player_pixel();
        for index in (0..ticks).flat_map(|_| here.clone()) {
            let Some(motion) = world.entities[self.engine.movers()[index]].motion() else { continue };
            let target = match &motion.seeks {
                Seeks::Points { .. } => None,
                Seeks::Player => Some(player),
                Seeks::Entity(address) => address.entity().map(|entity| self.pixel_of(entity)),
            };
            match target {
                Some(target) => self.state.movers[index].seek(target, motion),
                None => self.state.movers[index].patrol(motion),
            }
        }
    }

    /// The name of the player's animation, and the place in it. With no such animation, the place is 0.
    pub fn player_frame(&self) -> (&'static str, usize) {
        let (direction, ticks) = self.state.clock.facing.unwrap_or((Direction::Down, 0));
        let world = self.world();
        let sprite = world.settings.player.sprite.as_ref().and_then(Ref::id).map(|sprite| &world.sprites[sprite]);
        let animation =
            sprite.and_then(|sprite| world.animations_of(sprite).find(|animation| animation.name == direction.name()));
        (direction.name(), animation.map_or(0, |animation| place_in(animation, ticks)))
    }
}

/// Which of an animation's frames shows after so many ticks.
pub fn place_in(animation: &Animation, ticks: u64) -> usize {
    let count = animation.frame_count().max(1) as u64;
    // A lap goes there and back for ping-pong, and shows neither end twice.
    let lap = if animation.mode == AnimationMode::PingPong { (2 * count - 2).max(1) } else { count };
    let place = |step: u64| if step < count { step } else { lap - step } as usize;
    let steps = match &animation.timing {
        Timing::Fps(fps) => (ticks as f64 * f64::from(*fps) / f64::from(TICKS_A_SECOND)) as u64,
        Timing::Each(times) => {
            let time_of = |step: u64| times.get(place(step)).map_or(0, |&time| u64::from(time));
            let elapsed = ticks.saturating_mul(1000) / u64::from(TICKS_A_SECOND);
            let lap_time = (0..lap).map(time_of).sum::<u64>().max(1);
            let mut end = 0;
            let is_over = |&step: &u64| {
                end += time_of(step);
                end <= elapsed % lap_time
            };
            (elapsed / lap_time).saturating_mul(lap).saturating_add((0..lap).take_while(is_over).count() as u64)
        }
    };
    place(if animation.mode == AnimationMode::Once { steps.min(count - 1) } else { steps % lap })
}
