//! Finds the counts that never exceed another, as missiles never exceed what the tanks hold.
//!
//! No interval can say that. So it is put into the guards: what asks for 30 missiles also asks for room for 30.

use std::collections::BTreeSet;

use super::interval::{Interval, Term, Update, VariableIndex};
use super::system::{System, Transition};
use crate::prove::safeguard::Safeguard;

/// Says whether any guard now asks for more.
pub fn strengthen_guards(system: &mut System) -> bool {
    let mut is_news = false;
    for (count, capacity) in candidates(system) {
        let keeps_within = |id| keeps_within(system, &system.transitions[id], count, capacity);
        let mut writers = system.writers[count].iter().chain(&system.writers[capacity]).copied();
        let holds = system.start.values[count] <= system.start.values[capacity]
            && writers.all(|id| !system.possible[id] || keeps_within(id));
        if !holds && Safeguard::Capacities.holds() {
            continue;
        }
        let range = system.variables.all[capacity].range;
        for transition in &mut system.transitions {
            let Some(least) = transition.term(count).map(|term| term.guard.low) else { continue };
            if least > system.hull[capacity].low {
                transition.ask(capacity, range, Interval::at_least(least));
                is_news = true;
            }
        }
    }
    is_news
}

/// Each count, with each other count whose exact value is asked for where the first is raised.
fn candidates(system: &System) -> BTreeSet<(VariableIndex, VariableIndex)> {
    let is_count = |term: &&Term| system.variables.all[term.variable].is_count();
    let mut pairs = BTreeSet::new();
    for id in system.possible.ones() {
        let counts = system.transitions[id].terms.iter().filter(is_count);
        for raised in counts.clone().filter(|term| !term.moved(Interval::ALL, 1).is_empty()) {
            let read = counts.clone().filter(|term| term.update == Update::Keep && term.guard.low == term.guard.high);
            pairs.extend(read.map(|term| (raised.variable, term.variable)));
        }
    }
    pairs
}

/// Whether a count that is within its capacity before a transition is so after it too.
fn keeps_within(system: &System, transition: &Transition, count: VariableIndex, capacity: VariableIndex) -> bool {
    let term_of = |variable: VariableIndex| {
        let range = system.variables.all[variable].range;
        transition.term(variable).copied().unwrap_or(Term { variable, range, guard: range, update: Update::Keep })
    };
    let held = term_of(count);
    let room = term_of(capacity);
    let grows_as_much = match (held.update, room.update) {
        (Update::Keep, Update::Keep) => true,
        (Update::Add(gain), Update::Keep) => gain <= 0,
        (Update::Keep, Update::Add(growth)) => growth >= 0,
        (Update::Add(gain), Update::Add(growth)) => gain.max(0) <= growth && held.range.high <= room.range.high,
        (Update::Set(_), _) | (_, Update::Set(_)) => false,
    };
    let rooms = room.guard.intersection(system.hull[capacity]);
    let after = held.image(Interval::at_most(rooms.high));
    grows_as_much || after.is_empty() || rooms.is_empty() || after.high <= room.image(rooms).low
}
