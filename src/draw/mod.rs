//! Pictures for people: maps, GIFs of playthroughs, graphs and the HTML report.

pub mod graph;
pub mod map;
