//! Plays a game: playthroughs, routes, the interactive prompt and coverage.
//!
//! These work with both the native engine and RPG Maker's: playthroughs through `playable::Playable`, routes through `route::Walkable`, and the
//! prompt through `interactive::Interactive`. `rpgmaker/` has RPG Maker's side of all three.

pub mod choices;
pub mod compose;
pub mod coverage;
mod expect;
mod failure;
pub mod interactive;
mod jump;
pub mod obstacle;
mod playable;
pub mod route;
pub mod rpgmaker;
mod runner;
mod session;
mod simulation;
pub mod testplan;
mod text_map;
mod walk;
pub mod wording;
pub mod write;

pub use failure::Failure;
pub use playable::Playable;
pub use runner::{Outcome, play_through, run_all, select};
pub use session::{Session, Watcher};
pub use simulation::Simulation;
pub use text_map::text_map;
