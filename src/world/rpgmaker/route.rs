//! Move routes.

use super::Look;
use crate::world::Direction;

#[derive(Debug, Default)]
pub struct Route {
    /// The editor ends them with [`RouteStep::End`].
    pub steps: Vec<RouteStep>,
    pub repeats: bool,
    /// A step that cannot be taken is skipped. If not, it is tried again in every frame.
    pub skippable: bool,
    pub waits: bool,
}

#[derive(Debug)]
pub enum RouteStep {
    End,
    Move(Direction),
    /// Horizontal, then vertical.
    MoveDiagonally(Direction, Direction),
    MoveAtRandom,
    MoveTowardPlayer,
    MoveAwayFromPlayer,
    StepForward,
    StepBackward,
    Jump(i32, i32),
    Wait(i32),
    Face(Direction),
    TurnRight,
    TurnLeft,
    TurnAround,
    TurnRightOrLeft,
    TurnAtRandom,
    TurnTowardPlayer,
    TurnAwayFromPlayer,
    Switch(u32, bool),
    Speed(i8),
    Frequency(i8),
    DirectionFix(bool),
    Through(bool),
    Look(Look),
    /// It only changes the picture or the sound, and takes a frame as every step does.
    Cosmetic,
    Opaque(Box<str>),
}

impl RouteStep {
    pub fn opaque_code(&self) -> Option<&str> {
        if let RouteStep::Opaque(code) = self { Some(code) } else { None }
    }

    /// Whether it goes to a neighbouring tile, and so may be blocked.
    pub fn walks(&self) -> bool {
        use RouteStep::*;
        matches!(
            self,
            Move(_)
                | MoveDiagonally(..)
                | MoveAtRandom
                | MoveTowardPlayer
                | MoveAwayFromPlayer
                | StepForward
                | StepBackward
        )
    }

    /// Whether it may leave the character on another tile.
    pub fn displaces(&self) -> bool {
        self.walks()
            || matches!(self, RouteStep::Opaque(_))
            || matches!(self, RouteStep::Jump(x, y) if (*x, *y) != (0, 0))
    }

    pub fn is_random(&self) -> bool {
        matches!(self, RouteStep::MoveAtRandom | RouteStep::TurnRightOrLeft | RouteStep::TurnAtRandom)
    }
}

impl Route {
    pub fn displaces(&self) -> bool {
        self.steps.iter().any(RouteStep::displaces)
    }

    /// What it leaves Through at, if it changes that.
    pub fn leaves_through(&self) -> Option<bool> {
        self.steps.iter().rev().find_map(|step| if let RouteStep::Through(on) = step { Some(*on) } else { None })
    }
}
