//! The method for large games: reasoning on intervals, which never lists states.
//!
//! `learn` runs the engine on a `tracer` to get a transition `system` over `variables` and `points`.
//! `unrolling` gives each round of a battle a point of its own.
//! `survival`, `arrival`, `capacity`, `tokens` and `aftermath` add what holds around each transition. Then:
//!
//! - `planner` finds plays that win, guided by `relaxed` reachability.
//! - `refutation` proves that no play gets stuck. It assumes a `dead_end`, and derives a contradiction from what
//!   cannot be left undone there, and from its `history`. For what goes back and forth, it looks for a `strategy` that
//!   leads every `belief` out, and then tries a `regression`.
//! - Where a dead end is left, `blunders` and `spoiler` try to play into it.
//! - `judge` turns all that into verdicts. `last_hope` finds the step of no return, and `obstacle` names what keeps a
//!   target out of reach.
//!
//! The method is sound but not complete. What it leaves open goes to the search on diagrams.

mod aftermath;
mod arrival;
mod belief;
mod blunders;
mod capacity;
mod dead_end;
mod history;
mod interval;
mod judge;
mod last_hope;
mod learn;
mod obstacle;
mod planner;
mod points;
mod refutation;
mod regression;
mod relaxed;
mod spoiler;
mod strategy;
mod survival;
mod system;
mod tokens;
mod tracer;
mod unrolling;
mod variables;

pub use judge::Judge;
pub use obstacle::{Obstacle, first_obstacle};
pub use system::System;
