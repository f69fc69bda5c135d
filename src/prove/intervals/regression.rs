//! Works backward from some states, with sets that are unions of cubes.
//!
//! This handles what goes back and forth within a dead end, such as levers, an income, or wares that can be sold
//! and bought again. Only the variables that the way really asks about get into a cube, so other parts cost nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::dead_end::{DeadEnd, Scope};
use super::history::History;
use super::interval::{Cube, Interval, Term, VariableIndex, interval_in};
use super::system::{System, Transition, TransitionId};
use crate::prove::model::PointId;

/// The comparisons of two cubes that one regression may make.
const EFFORT: usize = 4_000_000;
/// The most states that may be shown unreachable to finish one proof.
const MOST_GAPS: usize = 64;
/// The closed passages that are looked at for one dead end.
const MOST_SEALS: usize = 4;

/// A union of cubes for each node. A node is a point, or points between which the player moves freely.
struct Regression<'a> {
    system: &'a System<'a, 'a>,
    /// Every state is within these, so a cube leaves out a variable for which it says no more.
    bounds: &'a [Interval],
    node_of: Vec<usize>,
    cubes: Vec<Vec<Cube>>,
    /// The cubes that have not been worked back from yet: the shortest first, and of those the newest.
    queue: BinaryHeap<(Reverse<usize>, usize)>,
    found: Vec<(usize, Cube)>,
    effort: usize,
}

impl<'a> Regression<'a> {
    fn new(system: &'a System<'a, 'a>, bounds: &'a [Interval], node_of: Vec<usize>) -> Regression<'a> {
        let cubes = vec![Vec::new(); node_of.len()];
        Regression { system, bounds, node_of, cubes, queue: BinaryHeap::new(), found: Vec::new(), effort: 0 }
    }

    /// The states from which a transition leads into `cube`; `None` if there are none.
    fn before(&self, transition: &Transition, cube: &Cube) -> Option<Cube> {
        let mut before: Cube = cube.iter().copied().filter(|entry| transition.term(entry.0).is_none()).collect();
        for term in &transition.terms {
            let bounds = self.bounds[term.variable];
            let wanted = interval_in(cube, term.variable).unwrap_or(Interval::ALL);
            match term.preimage(wanted).intersection(bounds) {
                interval if interval.is_empty() => return None,
                interval if interval != bounds => before.push((term.variable, interval)),
                _ => {}
            }
        }
        before.sort_unstable_by_key(|entry| entry.0);
        Some(before)
    }

    /// Adds a cube, first widened by its neighbours as far as they allow.
    fn add(&mut self, node: usize, mut cube: Cube) {
        let known = &mut self.cubes[node];
        let mut is_widened = true;
        while std::mem::take(&mut is_widened) {
            self.effort += known.len() + 8;
            for other in known.iter() {
                let mut narrower = other.iter().filter(|&&(variable, interval)| {
                    !interval_in(&cube, variable).is_some_and(|own| interval.covers(own))
                });
                let (variable, interval) = match (narrower.next(), narrower.next()) {
                    (None, _) => return,
                    (Some(&entry), None) => entry,
                    _ => continue,
                };
                let Some(place) = cube.iter().position(|entry| entry.0 == variable) else { continue };
                let own = cube[place].1;
                if own.adjoins(interval) && !own.covers(interval) {
                    cube[place].1 = own.hull(interval);
                    if cube[place].1 == self.bounds[variable] {
                        cube.remove(place);
                    }
                    is_widened = true;
                }
            }
        }
        known.retain(|other| !covers(&cube, other));
        known.push(cube.clone());
        self.queue.push((Reverse(cube.len()), self.found.len()));
        self.found.push((node, cube));
    }

    /// Works back along these transitions until `stops` says so, or nothing new is found, or the effort is spent.
    /// `simplify` may drop variables from each cube. Says whether it stopped because nothing new was found.
    fn run(&mut self, along: &FixedBitSet, simplify: impl Fn(&mut Cube), stops: impl Fn(usize, &Cube) -> bool) -> bool {
        let system = self.system;
        let mut entering: Vec<Vec<TransitionId>> = vec![Vec::new(); self.cubes.len()];
        // For a node and a variable, the transitions within that node that change it.
        let mut loops: FxHashMap<(usize, VariableIndex), Vec<TransitionId>> = FxHashMap::default();
        for id in along.ones() {
            let transition = &system.transitions[id];
            let node = self.node_of[transition.to];
            if self.node_of[transition.from] != node {
                entering[node].push(id);
                continue;
            }
            for (variable, _) in transition.updates() {
                loops.entry((node, variable)).or_default().push(id);
            }
        }
        while let Some((_, index)) = self.queue.pop() {
            let (node, cube) = self.found[index].clone();
            if stops(node, &cube) || self.effort > EFFORT {
                return false;
            }
            if !self.cubes[node].contains(&cube) {
                continue;
            }
            let changing = cube.iter().filter_map(|entry| loops.get(&(node, entry.0))).flatten();
            for &id in changing.chain(&entering[node]) {
                let transition = &system.transitions[id];
                let Some(mut before) = self.before(transition, &cube) else { continue };
                let from = self.node_of[transition.from];
                if from == node {
                    self.repeat(transition, &mut before);
                }
                simplify(&mut before);
                self.add(from, before);
            }
        }
        true
    }

    /// Works back along a loop for as long as that only widens the cube, as an income does.
    fn repeat(&mut self, transition: &Transition, cube: &mut Cube) {
        while self.effort <= EFFORT
            && let Some(wider) = self.before(transition, cube).filter(|wider| wider != cube && covers(wider, cube))
        {
            self.effort += 1;
            *cube = wider;
        }
    }

    /// Some states at a node that its cubes do not hold; `None` if they hold all of `within`.
    fn gap(&mut self, node: usize, within: &mut Cube) -> Option<Cube> {
        let bounds = self.bounds;
        let own = |within: &Cube, variable| interval_in(within, variable).unwrap_or(bounds[variable]);
        self.effort += self.cubes[node].len() + 8;
        let overlapping =
            self.cubes[node].iter().filter(|cube| cube.iter().all(|entry| entry.1.overlaps(own(within, entry.0))));
        let open = |cube: &Cube| -> Cube {
            cube.iter().copied().filter(|entry| !entry.1.covers(own(within, entry.0))).collect()
        };
        let Some(nearest) = overlapping.map(open).min_by_key(Vec::len).filter(|_| self.effort <= 2 * EFFORT) else {
            return Some(within.clone());
        };
        let &(variable, interval) = nearest.first()?;
        let whole = own(within, variable);
        [Interval::at_most(interval.low - 1), Interval::at_least(interval.high + 1), interval].into_iter().find_map(
            |part| {
                let mut part_of = within.clone();
                part_of.retain(|entry| entry.0 != variable);
                part_of.push((variable, Some(part.intersection(whole)).filter(|part| !part.is_empty())?));
                part_of.sort_unstable_by_key(|entry| entry.0);
                self.gap(node, &mut part_of)
            },
        )
    }
}

impl Drop for Regression<'_> {
    fn drop(&mut self) {
        self.system.spend(self.effort / 4 + self.system.transitions.len() / 4);
    }
}

fn covers(cube: &Cube, other: &Cube) -> bool {
    cube.iter().all(|&(variable, interval)| interval_in(other, variable).is_some_and(|theirs| interval.covers(theirs)))
}

/// Whether a dead end surely has a state that allows one of the `wanted` transitions, or else is at the `wanted_point`.
pub fn surely_gets_to(scope: &Scope, dead_end: &DeadEnd, wanted: &FixedBitSet, wanted_point: Option<PointId>) -> bool {
    let system = scope.system;
    let bounds = dead_end.bounds();
    let mut along = dead_end.inner.clone();
    along.difference_with(&dead_end.fatal);
    let node_of = dead_end.nodes(scope);
    let mut is_sure = vec![false; node_of.len()];
    for point in dead_end.sure.ones() {
        is_sure[node_of[point]] = true;
    }
    let mut regression = Regression::new(system, bounds, node_of);
    for id in wanted.ones() {
        let transition = &system.transitions[id];
        if let Some(cube) = regression.before(transition, &Cube::new()) {
            regression.add(regression.node_of[transition.from], cube);
        }
    }
    if let Some(point) = wanted_point {
        regression.add(regression.node_of[point], Cube::new());
    }
    regression.run(&along, |_| {}, |node, cube| is_sure[node] && cube.is_empty());
    if (0..is_sure.len()).any(|node| is_sure[node] && regression.cubes[node].iter().any(Vec::is_empty)) {
        return true;
    }
    // The states that are left may be ones that no play reaches, such as being behind a gate whose lever is outside and off.
    let anchor = regression.node_of[dead_end.history.point];
    for _ in 0..MOST_GAPS {
        let Some(gap) = regression.gap(anchor, &mut Cube::new()) else { return true };
        let mut stuck = shut_levers(scope, dead_end);
        stuck.retain(|entry| interval_in(&gap, entry.0).is_none());
        stuck.extend(&gap);
        stuck.sort_unstable_by_key(|entry| entry.0);
        if stuck.is_empty() || !is_unreachable(system, &dead_end.history, &stuck) {
            return false;
        }
        regression.cubes[anchor].push(gap);
    }
    false
}

/// The bounds of the variables that keep the player from leaving a sure point, and that elsewhere go both ways.
fn shut_levers(scope: &Scope, dead_end: &DeadEnd) -> Cube {
    let system = scope.system;
    let mut levers = Cube::new();
    for id in dead_end.sure.ones().flat_map(|point| system.outgoing[point].clone()) {
        let transition = &system.transitions[id];
        if !system.possible[id] || dead_end.inner[id] || transition.from == transition.to {
            continue;
        }
        for term in transition.terms.iter().filter(|term| !system.is_one_way[term.variable]) {
            let bounds = dead_end.bounds()[term.variable];
            if bounds != system.hull[term.variable] && interval_in(&levers, term.variable).is_none() {
                levers.push((term.variable, bounds));
            }
        }
    }
    levers
}

/// Whether the dead end lies behind a passage that has closed for good, and that can only close while the player is outside.
pub fn is_sealed_off(system: &System, dead_end: &DeadEnd) -> bool {
    let ways =
        dead_end.sure.ones().filter(|&point| system.is_zone(point)).flat_map(|zone| system.outgoing[zone].clone());
    let is_passage = |way: &&Transition| system.is_zone(way.to) && !dead_end.sure[way.to];
    let guards = ways.map(|id| &system.transitions[id]).filter(is_passage).flat_map(|way| &way.terms);
    let has_closed = |term: &&Term| {
        system.is_one_way[term.variable]
            && term.guard.contains(system.start.values[term.variable])
            && !term.guard.overlaps(dead_end.bounds()[term.variable])
    };
    let mut seals = guards.filter(has_closed).take(MOST_SEALS);
    seals
        .any(|seal| is_unreachable(system, &dead_end.history, &vec![(seal.variable, dead_end.bounds()[seal.variable])]))
}

/// Whether no play that fits the history is at its point in a state of `cube`. Only the cube's own variables are followed.
pub fn is_unreachable(system: &System, history: &History, cube: &Cube) -> bool {
    let mut regression = Regression::new(system, &system.hull, (0..system.points.len()).collect());
    regression.add(history.point, cube.clone());
    let simplify = |other: &mut Cube| other.retain(|entry| interval_in(cube, entry.0).is_some());
    let holds_start = |point: usize, other: &Cube| {
        point == system.start.point && other.iter().all(|entry| entry.1.contains(system.start.values[entry.0]))
    };
    regression.run(&history.taken, simplify, holds_start)
}
