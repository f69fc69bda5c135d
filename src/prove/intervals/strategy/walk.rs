//! Gets from one node of a dead end to another, through doors, menus and fares.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use petgraph::Direction;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;

use super::{Distances, Strategy};
use crate::prove::intervals::belief::{Belief, Beliefs};
use crate::prove::intervals::system::{Transition, TransitionId};

/// How often a walk may come by one node.
const MOST_VISITS: usize = 8;

impl Strategy<'_> {
    /// A guess at how hard it is to take a transition.
    pub(super) fn trouble(&self, id: TransitionId) -> usize {
        let bounds = self.dead_end.bounds();
        let terms = &self.transition(id).terms;
        let guards = terms.iter().filter(|term| !term.guard.covers(bounds[term.variable]));
        // What does not swing cannot be helped.
        let obstacles: usize =
            guards.map(|term| if self.dead_end.swings[term.variable].is_empty() { 16 } else { 4 }).sum();
        1 + obstacles + 4 * usize::from(self.transition(id).has_loss())
    }

    /// Gets to one of these nodes.
    pub(super) fn walk(&mut self, belief: Belief, goals: Vec<usize>) -> Option<Beliefs> {
        let distances = self.distances_to(goals);
        let distance_of = |belief: &Belief| distances.get(&belief.node).copied().unwrap_or(usize::MAX);
        let mut visits: FxHashMap<usize, usize> = FxHashMap::default();
        let mut beliefs = Beliefs::from(belief);
        loop {
            // The furthest goes first, so that those that meet on the way are joined.
            beliefs.0.sort_by_key(distance_of);
            let Some(belief) = beliefs.0.pop_if(|belief| distance_of(belief) > 0) else { return Some(beliefs) };
            let visit = visits.entry(belief.node).or_default();
            *visit += 1;
            // Most actions can end in several menus, of which any will do. Only if that leads in a circle is one insisted on.
            let is_patient = match *visit {
                1 => [true, false],
                ..=MOST_VISITS => [false, true],
                _ => return None,
            };
            beliefs.extend(is_patient.into_iter().find_map(|is_patient| self.step(&belief, &distances, is_patient))?.0);
        }
    }

    /// Takes an action that leads nearer to a goal. If it `is_patient`, a detour through a conversation will do too.
    fn step(&mut self, belief: &Belief, distances: &Distances, is_patient: bool) -> Option<Beliefs> {
        let system = self.scope.system;
        let node_of = self.node_of;
        let fatal = &self.dead_end.fatal;
        let distance = *distances.get(&belief.node)?;
        let distance_after = |id: TransitionId| distances.get(&node_of[system.transitions[id].to]).copied();
        let gets_nearer = |id: TransitionId| distance_after(id).is_some_and(|after| after < distance);
        let is_detour = |id: TransitionId| {
            let Transition { from, to, .. } = system.transitions[id];
            distance_after(id).is_some() && (system.is_within(from) || from != to && !system.is_zone(to))
        };
        let serves = |_: &Belief, id: TransitionId| !fatal[id] && (gets_nearer(id) || is_patient && is_detour(id));
        let crossings = self.crossings.edges(belief.node.into()).map(|edge| *edge.weight());
        let mut crossings: Vec<TransitionId> = crossings.filter(|&id| gets_nearer(id)).collect();
        self.effort += crossings.len();
        crossings.sort_by_cached_key(|&id| (distance_after(id).map(|after| after + self.trouble(id)), id));
        self.take_any(belief, crossings, &serves)
    }

    pub(super) fn distances_to(&mut self, mut goals: Vec<usize>) -> Distances {
        goals.sort_unstable();
        goals.dedup();
        if let Some(known) = self.distances.get(&goals) {
            return known.clone();
        }
        let distances = Rc::new(self.distances(&goals, Direction::Incoming));
        self.distances.insert(goals, distances.clone());
        distances
    }

    /// What it costs to get from these nodes to each other, or, against the `direction` of play, to them.
    pub(super) fn distances(&mut self, ends: &[usize], direction: Direction) -> FxHashMap<usize, usize> {
        self.effort += self.crossings.edge_count() / 2;
        let mut distances = FxHashMap::default();
        let mut queue: BinaryHeap<_> = ends.iter().map(|&end| Reverse((0, end))).collect();
        while let Some(Reverse((distance, node))) = queue.pop() {
            if distances.contains_key(&node) {
                continue;
            }
            distances.insert(node, distance);
            for edge in self.crossings.edges_directed(NodeIndex::new(node), direction) {
                let next = if direction == Direction::Incoming { edge.source() } else { edge.target() };
                queue.push(Reverse((distance + self.trouble(*edge.weight()), next.index())));
            }
        }
        distances
    }
}
