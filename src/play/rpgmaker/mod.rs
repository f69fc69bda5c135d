//! An RPG Maker game under playthroughs, routes, the prompt and coverage, and its trace.
//!
//! Every step comes down to the inputs of a trace, so any playthrough can be checked against the real engine.

mod expect;
mod jump;
pub mod parts;
mod prompt;
mod replay;
mod session;
mod steps;
mod trace;
pub mod view;
mod walk;

pub use expect::{breaks, holds};
pub use replay::Replay;
pub use session::{Session, new_game};
pub use trace::Trace;
pub use view::choice_texts;

use rayon::prelude::*;

use super::coverage::Touched;
use super::runner::play_through;
use super::{Failure, Outcome};
pub use crate::engine::rpgmaker::Engine;
use crate::world::rpgmaker::Unknown;
use crate::world::{Playthrough, Settings};

/// Side by side, each with what it touched.
pub fn run_all(engine: &Engine, settings: &Settings, playthroughs: &[&Playthrough]) -> Vec<(Outcome, Touched)> {
    let run_one = |playthrough: &&Playthrough| {
        let (outcome, session) = play_through(playthrough, || Session::start(engine, settings, &playthrough.setup));
        (outcome, session.map(|session| session.touched).unwrap_or_default())
    };
    playthroughs.par_iter().with_max_len(1).map(run_one).collect()
}

impl From<Unknown> for Failure {
    fn from(unknown: Unknown) -> Failure {
        Failure::with_help(unknown.message, unknown.help)
    }
}
