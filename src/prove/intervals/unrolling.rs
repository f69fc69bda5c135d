//! Moves the *locals* into the points: the variables that each conversation sets before it reads them, or resets
//! before it ends.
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

/// The points at which a local is *live*. Anywhere else it may be taken to hold what it did at the start.
/// `None` if it is no local.
fn scope_of(system: &System, variable: VariableIndex) -> Option<BTreeSet<PointId>> {
    let is_the_authors = matches!(system.variables.all[variable].cell, Cell::Variable(_));
    let is_watched = || system.unsettled.iter().flatten().any(|&(watched, _)| watched == variable);
    if !is_the_authors || Safeguard::Locals.holds() && is_watched() {
        return None;
    }
    points_before_reads(system, variable).or_else(|| points_before_resets(system, variable))
}

/// Where a variable may be read before it is set again; `None` if that is so outside conversations, or nowhere.
fn points_before_reads(system: &System, variable: VariableIndex) -> Option<BTreeSet<PointId>> {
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

/// Where a variable may have changed and not been reset yet; `None` if that is so outside conversations, or nowhere.
fn points_before_resets(system: &System, variable: VariableIndex) -> Option<BTreeSet<PointId>> {
    let reset = Update::Set(system.start.values[variable]);
    let keeps_a_change = |way: &&Transition| way.term(variable).is_none_or(|term| term.update != reset);
    let writers = system.writers[variable].iter().map(|&id| &system.transitions[id]);
    let mut pending: Vec<PointId> = writers.filter(keeps_a_change).map(|way| way.to).collect();
    let mut scope = BTreeSet::new();
    while let Some(point) = pending.pop() {
        if system.is_zone(point) || point == system.start.point {
            return None;
        }
        if (system.is_rest(point) || system.is_within(point)) && scope.insert(point) {
            pending.extend(
                system.transitions[system.outgoing[point].clone()].iter().filter(keeps_a_change).map(|way| way.to),
            );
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
        for action in system.transitions[system.outgoing[*point].clone()].chunk_by(|a, b| a.siblings == b.siblings) {
            let ways: Vec<&Transition> = action.iter().filter(|way| self.allows(way, values)).collect();
            let siblings = self.transitions.len()..self.transitions.len() + ways.len();
            for way in ways {
                let to = self.destination(way, values);
                let terms = way.terms.iter().copied().filter(|term| !self.locals.contains(&term.variable)).collect();
                self.transitions.push(Transition::new(from, to, way.attempt, terms, siblings.clone()));
            }
        }
    }

    fn allows(&self, way: &Transition, values: &[(VariableIndex, i64)]) -> bool {
        let mut on_locals = way.terms.iter().filter(|term| self.locals.contains(&term.variable));
        on_locals.all(|term| term.guard.contains(self.value_of(term.variable, values)))
    }

    fn value_of(&self, local: VariableIndex, values: &[(VariableIndex, i64)]) -> i64 {
        values.iter().find(|entry| entry.0 == local).map_or(self.system.start.values[local], |entry| entry.1)
    }

    /// The point or copy that a transition leads to from these values.
    fn destination(&mut self, way: &Transition, values: &[(VariableIndex, i64)]) -> PointId {
        let Some(locals) = self.live_locals.get(&way.to) else { return way.to };
        let afterwards = |&local: &VariableIndex| {
            let before = self.value_of(local, values);
            (local, way.term(local).map_or(before, |term| term.apply(before)))
        };
        let copy = (way.to, locals.iter().map(afterwards).collect());
        let (index, _) = self.copies.insert_full(copy);
        self.system.points.len() + index
    }
}
