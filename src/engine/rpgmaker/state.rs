//! All of a game in progress but its cells.

use std::sync::Arc;

use super::actor::ActorState;
use super::battle::Battle;
use super::camera::Camera;
use super::character::{Character, Effect, Who};
use super::events::EventState;
use super::interpreter::{Interpreter, Parallel};
use super::message::Message;
use super::vehicles::{Ride, Vehicle};
use crate::world::Direction;
use crate::world::rpgmaker::{MapTile, Owner, Site};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    pub scene: Scene,
    pub tally: Tally,
}

/// What only ever moves on. A search that compares two states would leave it out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tally {
    pub frame: u64,
    pub(super) steps: u64,
    pub(super) battles: u32,
    pub(super) wins: u32,
    pub(super) escapes: u32,
    pub(super) random: u32,
    /// The last list that held the player.
    pub last_begun: Option<Owner>,
    /// The last Transfer Player that took the player to another map.
    pub last_transfer: Option<Site>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scene {
    pub status: Status,
    pub map: u32,
    pub(super) tileset: u32,
    pub(super) camera: Camera,
    /// In the order of the map's own.
    pub(super) events: Vec<EventState>,
    /// How many of them are waiting to start.
    pub(super) events_starting: u32,
    pub(super) pages_are_stale: bool,
    /// Runs the events that hold the player, one at a time.
    pub(super) interpreter: Interpreter,
    /// One for each parallel common event of the game.
    pub(super) common_parallels: Vec<Parallel>,
    /// The common events that a used item has called for.
    pub(super) reserved: Vec<u32>,
    pub(super) player: Character,
    pub(super) is_dashing: bool,
    pub(super) transfer: Option<Transfer>,
    pub(super) followers: [Character; 3],
    pub(super) shows_followers: bool,
    pub(super) is_gathering: bool,
    pub(super) vehicles: [Vehicle; 3],
    pub(super) ride: Option<Ride>,
    pub(super) effects: Vec<Effect>,
    pub(super) message: Message,
    /// In frames. It stays set when it stops.
    pub(super) timer: u32,
    pub(super) timer_runs: bool,
    /// Quarter steps until the next encounter.
    pub(super) encounter_countdown: i64,
    pub(super) encounters_are_off: bool,
    pub(super) menu_is_off: bool,
    /// The one that is asked about, or else the last.
    pub(super) battle: Option<Battle>,
    pub party: Vec<u32>,
    /// Those that play has touched. They seldom change, so copies of a state share them.
    pub(super) actors: Vec<Arc<ActorState>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Transfer {
    pub to: MapTile,
    pub facing: Option<Direction>,
    pub site: Option<Site>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Status {
    /// The player can act, or the game is being moved on.
    #[default]
    Ready,
    /// The player could not act for a long time.
    Busy,
    Choice,
    Number,
    Item,
    Battle,
    /// That of the Shop Processing at this site.
    Shop(Site),
    Title,
    GameOver,
    Crash(Box<Crash>),
    /// An answer was given that the screen would not offer.
    BadInput,
}

impl Status {
    pub fn name(&self) -> &'static str {
        match self {
            Status::Ready => "ready",
            Status::Busy => "busy",
            Status::Choice => "choice",
            Status::Number => "number",
            Status::Item => "item",
            Status::Battle => "battle",
            Status::Shop(_) => "shop",
            Status::Title => "title",
            Status::GameOver => "gameover",
            Status::Crash(_) => "crash",
            Status::BadInput => "bad-input",
        }
    }

    pub fn asks(&self) -> bool {
        matches!(self, Status::Choice | Status::Number | Status::Item | Status::Battle | Status::Shop(_))
    }

    pub fn is_final(&self) -> bool {
        matches!(self, Status::Title | Status::GameOver | Status::Crash(_) | Status::BadInput)
    }
}

/// Why the engine would throw.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Crash {
    pub reason: String,
    pub site: Option<Site>,
    /// The cause is a file that could not be read, which has been reported.
    pub is_broken_file: bool,
}

impl Crash {
    pub(super) fn new(reason: impl Into<String>, site: Option<Site>) -> Box<Crash> {
        Box::new(Crash { reason: reason.into(), site, is_broken_file: false })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NextScreen {
    /// The map again, after a transfer or a screen that changes nothing.
    Map,
    Battle,
    Shop(Site),
    Title,
    GameOver,
}

impl Tally {
    /// From 0 up to 1, by the generator mulberry32.
    pub(super) fn random(&mut self) -> f64 {
        self.random = self.random.wrapping_add(0x6d2b_79f5);
        let mut bits = (self.random ^ self.random >> 15).wrapping_mul(self.random | 1);
        bits ^= bits.wrapping_add((bits ^ bits >> 7).wrapping_mul(bits | 61));
        f64::from(bits ^ bits >> 14) / 4_294_967_296.0
    }

    /// A whole number from 0 up to, not including, `limit`.
    pub(super) fn random_below(&mut self, limit: impl Into<f64>) -> f64 {
        (limit.into() * self.random()).floor()
    }
}

impl Scene {
    pub fn character(&self, who: Who) -> &Character {
        match who {
            Who::Player => &self.player,
            Who::Follower(index) => &self.followers[index],
            Who::Vehicle(index) => &self.vehicles[index].body,
            Who::Event(index) => &self.events[index].body,
        }
    }

    pub(super) fn character_mut(&mut self, who: Who) -> &mut Character {
        match who {
            Who::Player => &mut self.player,
            Who::Follower(index) => &mut self.followers[index],
            Who::Vehicle(index) => &mut self.vehicles[index].body,
            Who::Event(index) => &mut self.events[index].body,
        }
    }

    pub fn place(&self) -> MapTile {
        MapTile { map: self.map, tile: self.player.tile }
    }

    pub fn facing(&self) -> Direction {
        self.player.direction
    }
}
