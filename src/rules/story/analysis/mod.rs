//! What the story rules share: who does what to each thing, how conversations flow, and what conditions can hold.

mod domain;
mod flow;
mod formula;
mod guards;
mod ledger;
mod logic;
mod routes;
mod subject;

pub use flow::{Edge, Flow, FlowPoint, Opener, Way};
pub use guards::Guards;
pub use ledger::{Ledger, Use, UseKind};
pub use logic::{Answer, Fact, Logic, Stance};
pub use routes::MOST_STEPS;
pub use subject::{Subject, action, asks_the_game, conditions_of, signature, subjects_of};

use crate::world::World;

pub struct Analysis<'a> {
    pub world: &'a World,
    pub ledger: &'a Ledger<'a>,
    pub logic: &'a Logic<'a>,
    pub flow: &'a Flow<'a>,
}

impl Analysis<'_> {
    /// Analyses the world, and hands the result to `work`.
    pub fn with<T>(world: &World, work: impl FnOnce(&Analysis) -> T) -> T {
        let ledger = Ledger::new(world);
        let logic = Logic::new(world, &ledger);
        let flow = Flow::new(world, &ledger, &logic);
        work(&Analysis { world, ledger: &ledger, logic: &logic, flow: &flow })
    }
}
