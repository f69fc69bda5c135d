//! Checks, packs, plays and proves the content of 2D RPGs.
//!
//! Most work is done with the `questwright` command. This library is for build scripts, which turn a
//! [`Project`] into a package, and for games, which open that [`Package`] and drive a [`Game`].
//!
//! ```
//! use questwright::{Direction, Package, Project};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let scratch = tempfile::tempdir()?;
//! # let archive = scratch.path().join("game.zip");
//! let report = Project::load("fixtures/frozen/content")?.build(&archive)?;
//! assert!(!report.has_errors(), "{report}");
//!
//! let package = Package::open(&archive)?;
//! let mut game = package.start(1)?;
//! game.step(Direction::Right)?;
//! assert_eq!(game.message(), Some("You find 4 gold coins."));
//!
//! let resumed = package.resume(&game.save())?;
//! assert_eq!(resumed.count("gold"), 7);
//! # Ok(())
//! # }
//! ```
//!
//! A fault in the content is a [`Diagnostic`] in a [`Report`]. An [`Error`] means that the job could not be done at all.
//!
//! The default feature `cli` builds the command. A game can turn it off, with `default-features = false`.

// Much of what the command line calls lies in the folders that the library uses too.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod atlas;
#[cfg(feature = "cli")]
mod cli;
mod diagnostic;
#[cfg(feature = "cli")]
mod draw;
mod engine;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
#[doc(hidden)]
pub mod fuzz;
mod import;
#[cfg(feature = "cli")]
mod init;
mod output;
mod package;
mod play;
#[cfg(feature = "cli")]
mod playtest;
mod project;
#[cfg(feature = "cli")]
mod prove;
#[cfg(feature = "cli")]
mod report;
mod rules;
mod script;
mod silencing;
mod strings;
mod world;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as cli_main;
pub use diagnostic::{Diagnostic, Error, Report, Severity};
pub use package::{
    Choice, Direction, Entity, Event, Game, JournalEntry, MapData, MapLayer, MapObject, MapTile, Package, Value, Verb,
};
pub use project::Project;
pub use world::CustomData;
