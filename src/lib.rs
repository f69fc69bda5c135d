//! Checks, packs, plays and proves the content of 2D RPGs.

mod atlas;
mod diagnostic;
mod draw;
mod import;
mod rules;
mod script;
mod world;

pub use diagnostic::{Diagnostic, Error, Report, Severity};
