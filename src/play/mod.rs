//! Plays a game: playthroughs, routes, the interactive prompt and coverage.

mod expect;
mod obstacle;
pub mod route;
mod runner;
mod session;
pub mod testplan;
mod text_map;
mod walk;
pub mod write;

pub use runner::{Outcome, run, run_all, select};
pub use session::{Failure, Session, Watcher};
pub use text_map::text_map;
