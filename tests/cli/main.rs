//! Runs the binary as an author would, on small projects that each test writes.

mod coverage;
mod docs;
mod example;
mod gif;
mod graph;
mod input;
mod interactive;
mod layers;
mod maps;
mod pack;
mod pipeline;
mod playtest;
mod prove;
mod report;
mod rpgmaker;
mod simulate;
mod story;
mod support;
mod translations;
mod yarn;
