//! Runs the binary as an author would, on small projects that each test writes.

mod graph;
mod input;
mod maps;
mod pack;
mod pipeline;
mod prove;
mod simulate;
mod story;
mod support;
mod yarn;
