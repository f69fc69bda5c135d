//! The state of a game and the rules that change it: the only place that holds game rules.
//!
//! A [`Machine`] carries out one action, in small steps, against a [`Medium`] that stores the
//! facts. [`Game`] supplies the real facts and adds time; routes and proofs supply media of their
//! own, and so play by these very rules. Nothing here prints, or reads files or the clock.

mod access;
mod cell;
mod dice;
mod effects;
mod eval;
mod event;
mod game;
mod index;
mod machine;
mod mover;
mod names;
mod pixel;
mod quests;
pub mod rpgmaker;
pub mod save;
mod staging;
mod state;
mod talk;
mod time;
mod touch;

pub use access::Access;
pub use cell::{Cell, Mark, Medium, QuestStatus};
pub use dice::{Dice, Roll};
pub use event::{Event, Halt, Line};
pub use game::Game;
pub use index::Engine;
pub use machine::{Action, Agenda, Machine, RUNAWAY};
pub use mover::{Mover, corner};
pub use pixel::whole_strides;
pub use state::{DEFAULT_HEALTH, Facts, Scene, State, count};
pub use talk::Talk;
pub use time::{Keys, TICKS_A_SECOND, place_in};
pub use touch::is_against_ledge;
