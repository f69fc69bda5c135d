//! Pictures for people: maps, GIFs of playthroughs, graphs and the HTML report.

mod figures;
pub mod gif;
pub mod graph;
pub mod map;
mod png;
pub mod report;
