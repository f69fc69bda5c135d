//! Pictures for people: maps, GIFs of playthroughs and graphs.

pub mod figures;
pub mod gif;
pub mod graph;
pub mod map;
pub mod png;
pub mod rpgmaker;
pub mod studio;
