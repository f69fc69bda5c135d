//! Plays a game by itself, to find where it freezes, crashes or traps the player.
//!
//! `search` returns to the checkpoints of an `archive` and lets a `tester::Tester` play on from them. `native` and
//! `rpgmaker` are the two testers: they pick moves, and show each fault by trying every input. `shrink` cuts the way
//! to each find down, and `outcome` holds what is reported. Reads no files and prints nothing.
//!
//! Some words have one meaning throughout:
//!
//! | Word | Meaning |
//! |---|---|
//! | line of play | one game, played on from a checkpoint until it finds nothing new. Each runs in a *lane* |
//! | niche | a kind of situation, such as a part of a map. The archive keeps one checkpoint for each |
//! | milestone | a step forward in the game, such as a switch that turns on. A line's *score* counts those it has passed |
//! | lead | a checkpoint that is kept for something that could have been tried there, and was not |
//! | work | the search's measure of time, in units of about one frame of play. It is the same on any machine |
//! | find | a fault or an ending that play came to. Once it is cut down and replayed, it is a *case* |

mod archive;
mod chance;
mod native;
mod outcome;
pub mod rpgmaker;
mod search;
mod shrink;
mod tester;
mod tries;

pub use outcome::{Exploration, Playtest, Summary};
pub use search::Limits;

use crate::diagnostic::Finding;
use crate::project::Project;
use crate::world::Playthrough;

pub struct Options<'a> {
    /// Decides the moves and, without a script, the game's own chance.
    pub seed: u64,
    /// Play begins where this ends.
    pub script: Option<&'a Playthrough>,
    pub limits: Limits<'a>,
    /// Is told how far play has come.
    pub progress: &'a dyn Fn(&str),
}

/// Why play cannot begin. `None` if the cause is a fault that loading has reported.
pub type NoStart = Option<Box<Finding>>;

/// From a new game, with nobody watching.
pub fn explore(project: &Project, limits: Limits, seed: u64) -> Result<Playtest, NoStart> {
    playtest(project, &Options { seed, script: None, limits, progress: &|_| {} })
}

pub fn playtest(project: &Project, options: &Options) -> Result<Playtest, NoStart> {
    match project.rpgmaker() {
        Some(data) => rpgmaker::playtest(project, data, options),
        None => native::playtest(project, options),
    }
}
