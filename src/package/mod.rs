//! Writes and opens game packages, and lets a program play one.
//!
//! `form` is the released format. `compile` turns a world into it, and `lower` turns it back.

mod archive;
mod build;
mod compile;
mod contents;
mod custom;
#[cfg(feature = "cli")]
pub mod editors;
mod form;
mod game;
mod lower;
mod open;
#[cfg(feature = "cli")]
pub mod schemas;
mod translations;

pub use build::Trial;
pub use custom::{MapData, MapLayer, MapObject, MapTile};
pub use game::{Choice, Direction, Entity, Event, Game, JournalEntry, Value, Verb};
pub use open::{Package, is_package, open_or_load};
