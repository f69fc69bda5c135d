//! Checks, packs, plays and proves the content of 2D RPGs.

mod atlas;
mod cli;
mod diagnostic;
mod draw;
mod engine;
mod import;
mod play;
mod project;
mod prove;
mod rules;
mod script;
mod world;

#[doc(hidden)]
pub use cli::main as cli_main;
pub use diagnostic::{Diagnostic, Error, Report, Severity};
pub use project::Project;
