//! Moves the *locals* into the points: the variables that each conversation sets before it reads them.
//!
//! A foe's health in a battle is one. As a variable, it would seem to be both full and spent at once. With a copy of
//! the menu for each of its values, the battle is a walk from round to round, like any other.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::interval::{Update, VariableIndex};
use super::points::PointCopy;
use super::system::{System, Transition};
use crate::engine::Cell;
use crate::prove::model::PointId;
use crate::prove::safeguard::Safeguard;

/// The most transitions that all the copies may have together.
const MOST_TRANSITIONS: usize = 40_000;
const MOST_COPIES_OF_A_POINT: usize = 512;

/// The transitions of a system with some locals moved into its points.
struct Unrolling<'a> {
    system: &'a System<'a, 'a>,
    locals: BTreeSet<VariableIndex>,
    live_locals: FxHashMap<PointId, Vec<VariableIndex>>,
    copies: IndexSet<PointCopy, FxBuildHasher>,
    transitions: Vec<Transition>,
}

/// Leaves the system as it is if it has no locals, or if they can hold too many values.
pub fn unroll(system: &mut System) {
    let locals: Vec<(VariableIndex, BTreeSet<PointId>)> =
        (0..system.variables.all.len()).filter_map(|variable| Some((variable, scope_of(system, variable)?))).collect();
    if locals.is_empty() {
        return;
    }
    let mut unrolling = Unrolling {
        system,
        locals: locals.iter().map(|&(local, _)| local).collect(),
        live_locals: FxHashMap::default(),
        copies: IndexSet::default(),
        transitions: Vec::new(),
    };
    for (local, scope) in locals {
        for point in scope {
            unrolling.live_locals.entry(point).or_default().push(local);
        }
    }
    if unrolling.copy_all_transitions() {
        let Unrolling { locals, live_locals, copies, transitions, .. } = unrolling;
        system.locals = locals;
        system.points.live_locals = live_locals;
        system.points.copies = copies;
        system.transitions = transitions;
    }
}

/// The points at which a variable is *live*: it may be read before it is set again. `None` if it is no local.
fn scope_of(system: &System, variable: VariableIndex) -> Option<BTreeSet<PointId>> {
    let is_the_authors = matches!(system.variables.all[variable].cell, Cell::Variable(_));
    let is_watched = || system.unsettled.iter().flatten().any(|&(watched, _)| watched == variable);
    if !is_the_authors || Safeguard::Locals.holds() && is_watched() {
        return None;
    }
    let mut pending: Vec<PointId> = Vec::new();
    for transition in system.mentions[variable].iter().map(|&id| &system.transitions[id]) {
        if transition.term(variable).is_some_and(|term| term.guard != term.range) {
            pending.push(transition.from);
        }
    }
    let mut scope = BTreeSet::new();
    while let Some(point) = pending.pop() {
        if system.is_zone(point) || point == system.start.point {
            return None;
        }
        if scope.insert(point) {
            let arrivals = system.incoming[point].iter().map(|&id| &system.transitions[id]);
            let sets_it =
                |way: &Transition| way.term(variable).is_some_and(|term| matches!(term.update, Update::Set(_)));
            pending.extend(arrivals.filter(|arrival| !sets_it(arrival)).map(|arrival| arrival.from));
        }
    }
    (!scope.is_empty()).then_some(scope)
}

impl Unrolling<'_> {
    /// Says whether they were few enough.
    fn copy_all_transitions(&mut self) -> bool {
        let learned = self.system.points.len();
        for point in 0..learned {
            if !self.live_locals.contains_key(&point) {
                self.copy_transitions(&(point, Vec::new()), point);
            }
        }
        let most = self.transitions.len() + MOST_TRANSITIONS;
        let mut copies_of = vec![0; learned];
        let mut index = 0;
        while let Some(copy) = self.copies.get_index(index).cloned() {
            self.copy_transitions(&copy, learned + index);
            copies_of[copy.0] += 1;
            if self.transitions.len() > most || copies_of[copy.0] > MOST_COPIES_OF_A_POINT {
                return false;
            }
            index += 1;
        }
        true
    }

    /// Adds those transitions of a learned point that these values allow, as transitions `from` its copy.
    fn copy_transitions(&mut self, (point, values): &PointCopy, from: PointId) {
        let system = self.system;
        let allows = |way: &&Transition| {
            values.iter().all(|&(local, value)| way.term(local).is_none_or(|term| term.guard.contains(value)))
        };
        for action in system.transitions[system.outgoing[*point].clone()].chunk_by(|a, b| a.siblings == b.siblings) {
            let ways: Vec<&Transition> = action.iter().filter(allows).collect();
            let siblings = self.transitions.len()..self.transitions.len() + ways.len();
            for way in ways {
                let to = self.destination(way, values);
                let terms = way.terms.iter().copied().filter(|term| !self.locals.contains(&term.variable)).collect();
                self.transitions.push(Transition::new(from, to, way.attempt, terms, siblings.clone()));
            }
        }
    }

    /// The point or copy that a transition leads to from these values.
    fn destination(&mut self, way: &Transition, values: &[(VariableIndex, i64)]) -> PointId {
        let Some(locals) = self.live_locals.get(&way.to) else { return way.to };
        let afterwards = |&local: &VariableIndex| {
            // A local that was not live before is set on the way, so any value will do.
            let before = values.iter().find(|entry| entry.0 == local).map_or(0, |entry| entry.1);
            (local, way.term(local).map_or(before, |term| term.apply(before)))
        };
        let (index, _) = self.copies.insert_full((way.to, locals.iter().map(afterwards).collect()));
        self.system.points.len() + index
    }
}
