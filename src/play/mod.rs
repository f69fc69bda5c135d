//! Plays a game: playthroughs, routes, the interactive prompt and coverage.

mod compose;
pub mod coverage;
mod expect;
pub mod explore;
pub mod interactive;
mod obstacle;
pub mod route;
mod runner;
mod session;
mod simulation;
pub mod testplan;
mod text_map;
mod walk;
pub mod write;

pub use runner::{Outcome, run_all, select};
pub use session::{Failure, Session, Watcher};
pub use simulation::Simulation;
pub use text_map::text_map;
