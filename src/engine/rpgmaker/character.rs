//! What the player, followers, vehicles and events share: a place, and the way it changes from frame to frame.

use std::hash::{Hash, Hasher};

use super::routes::Routes;
use crate::script::Tile;
use crate::world::Direction;
use crate::world::rpgmaker::{Map, Priority};

/// An event goes by its index among the map's events, not by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Who {
    Player,
    Follower(usize),
    Vehicle(usize),
    Event(usize),
}

/// A place in tiles, which may lie between two.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coordinates {
    pub x: f64,
    pub y: f64,
}

impl Eq for Coordinates {}

impl Hash for Coordinates {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        // Adding 0 makes both zeros one.
        ((self.x + 0.0).to_bits(), (self.y + 0.0).to_bits()).hash(hasher);
    }
}

impl From<Tile> for Coordinates {
    fn from(tile: Tile) -> Coordinates {
        Coordinates { x: tile.x.into(), y: tile.y.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Character {
    /// A step takes it to the next tile at once, and `drawn_at` then catches up.
    pub tile: Tile,
    pub(super) drawn_at: Coordinates,
    pub direction: Direction,
    pub(super) direction_fix: bool,
    pub through: bool,
    pub priority: Priority,
    pub(super) speed: i8,
    pub(super) frequency: i8,
    /// How long it has stood still, counted only as far as anything asks.
    pub(super) frames_stopped: u8,
    pub(super) jump_frames: i32,
    pub(super) jump_peak: i32,
    pub(super) tile_image: u16,
    pub(super) is_object: bool,
    pub(super) routes: Routes,
}

impl Default for Character {
    fn default() -> Character {
        Character {
            tile: Tile::default(),
            drawn_at: Coordinates::default(),
            direction: Direction::Down,
            direction_fix: false,
            through: false,
            priority: Priority::SameAsCharacters,
            speed: 4,
            frequency: 6,
            frames_stopped: 0,
            jump_frames: 0,
            jump_peak: 0,
            tile_image: 0,
            is_object: false,
            routes: Routes::default(),
        }
    }
}

/// A balloon or an animation that is playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Effect {
    pub on: Who,
    pub kind: EffectKind,
    pub frames_left: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EffectKind {
    Balloon,
    Animation,
}

/// In tiles a frame.
pub fn pace(speed: i32) -> f64 {
    f64::from(1_u32 << speed.clamp(0, 30)) / 256.0
}

impl Character {
    pub(super) fn is_moving(&self) -> bool {
        self.drawn_at != Coordinates::from(self.tile)
    }

    pub(super) fn is_jumping(&self) -> bool {
        self.jump_frames > 0
    }

    pub(super) fn is_still(&self) -> bool {
        !self.is_moving() && !self.is_jumping()
    }

    pub fn is_solid(&self) -> bool {
        !self.through && self.priority == Priority::SameAsCharacters
    }

    /// Even a turn that Direction Fix forbids puts off the character's next move of its own.
    pub(super) fn turn(&mut self, direction: Option<Direction>) {
        if let Some(direction) = direction.filter(|_| !self.direction_fix) {
            self.direction = direction;
        }
        self.frames_stopped = 0;
    }

    pub(super) fn put_at(&mut self, tile: Tile) {
        self.tile = tile;
        self.drawn_at = tile.into();
    }

    /// Nothing blocks a jump, not even the map's edge.
    pub(super) fn jump(&mut self, across: i32, down: i32) {
        if across.unsigned_abs() > down.unsigned_abs() {
            self.turn(Some(if across < 0 { Direction::Left } else { Direction::Right }));
        } else if down != 0 {
            self.turn(Some(if down < 0 { Direction::Up } else { Direction::Down }));
        }
        self.tile = Tile::new(self.tile.x.saturating_add(across), self.tile.y.saturating_add(down));
        let distance = libm::hypot(across.into(), down.into()).round() as i16;
        self.jump_peak = 10 + i32::from(distance) - i32::from(self.speed);
        self.jump_frames = self.jump_peak * 2;
        self.frames_stopped = 0;
    }

    /// In pixels.
    pub(super) fn jump_height(&self) -> f64 {
        let from_peak = f64::from(self.jump_frames - self.jump_peak);
        (f64::from(self.jump_peak) * f64::from(self.jump_peak) - from_peak * from_peak) / 2.0
    }

    /// One frame of a jump or a step.
    pub(super) fn glide(&mut self, map: &Map, is_dashing: bool) {
        let goal = Coordinates::from(self.tile);
        if self.is_jumping() {
            self.jump_frames -= 1;
            let left = f64::from(self.jump_frames);
            self.drawn_at.x = (self.drawn_at.x * left + goal.x) / (left + 1.0);
            self.drawn_at.y = (self.drawn_at.y * left + goal.y) / (left + 1.0);
            if self.jump_frames == 0 {
                self.put_at(map.wrapped(self.tile));
            }
        } else if self.drawn_at != goal {
            let pace = pace(i32::from(self.speed) + i32::from(is_dashing));
            let toward = |from: f64, to: f64| if to < from { (from - pace).max(to) } else { (from + pace).min(to) };
            self.drawn_at = Coordinates { x: toward(self.drawn_at.x, goal.x), y: toward(self.drawn_at.y, goal.y) };
        }
    }
}
