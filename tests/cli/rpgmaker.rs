//! RPG Maker games. `editor.rs` writes small ones, as the editor would save them.

mod battles;
mod characters;
pub mod editor;
mod example;
mod files;
mod interpreter;
mod jumps;
mod local_runs;
mod pictures;
mod playtest;
mod playthroughs;
mod plugins;
mod prove;
mod rules;
mod text;
