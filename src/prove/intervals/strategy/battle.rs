//! Wins a battle: an action that is taken only after some rounds, in each of which a foe's health is a different one.
//!
//! How many rounds it takes may depend on the weapon or on luck. So there is no one node to walk to.

use petgraph::Direction;
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashSet;

use super::{Serves, Strategy};
use crate::engine::Cell;
use crate::prove::intervals::belief::{Belief, Beliefs};
use crate::prove::intervals::interval::Interval;
use crate::prove::intervals::system::TransitionId;

/// The rounds that are played in one battle, over all the ways that it can go.
const MOST_ROUNDS: usize = 400;

/// Where a battle is fought.
struct Arena {
    /// The nodes that are only rounds of a battle, and from which it can be won.
    rounds: FxHashSet<usize>,
    /// The other nodes from which a first blow is struck.
    entries: Vec<usize>,
}

impl Strategy<'_> {
    /// Like [`Strategy::take`], but it fights its way to a deal that ends a battle.
    pub(super) fn take_or_fight(&mut self, beliefs: Beliefs, deal: &[TransitionId], serves: Serves) -> Option<Beliefs> {
        let arena = self.arena_of(deal);
        if arena.rounds.is_empty() {
            return self.take(beliefs, deal, serves);
        }
        let mut fighters = Beliefs::default();
        for belief in beliefs.0 {
            for rested in self.rest(belief).0 {
                fighters.extend(self.walk(rested, arena.entries.clone())?.0);
            }
        }
        self.fight(fighters, &arena, deal, serves)
    }

    fn arena_of(&self, deal: &[TransitionId]) -> Arena {
        let mut arena = Arena { rounds: FxHashSet::default(), entries: Vec::new() };
        let mut pending: Vec<usize> = deal.iter().map(|&id| self.node_of[self.transition(id).from]).collect();
        while let Some(node) = pending.pop() {
            if !self.is_round[node] {
                arena.entries.push(node);
            } else if arena.rounds.insert(node) {
                let arrivals = self.crossings.edges_directed(node.into(), Direction::Incoming);
                pending.extend(arrivals.map(|edge| edge.source().index()));
            }
        }
        arena
    }

    /// Heals fully, if that can be done. To run from a battle for it would lose the rounds so far.
    fn rest(&mut self, belief: Belief) -> Beliefs {
        let Some(health) = self.scope.system.variables.index_of(Cell::Health) else { return belief.into() };
        let full = Interval::at_least(self.dead_end.swings[health].high);
        let doubt = self.doubt;
        let rested = self.meet(belief.clone(), (health, full));
        self.doubt = doubt;
        rested.unwrap_or_else(|| belief.into())
    }

    fn fight(&mut self, mut open: Beliefs, arena: &Arena, deal: &[TransitionId], serves: Serves) -> Option<Beliefs> {
        let system = self.scope.system;
        let node_of = self.node_of;
        let fatal = &self.dead_end.fatal;
        let distances = self.distances_to(deal.iter().map(|&id| node_of[system.transitions[id].from]).collect());
        let distance_of = |node: usize| distances.get(&node).copied().unwrap_or(usize::MAX);
        let node_after = |id: TransitionId| node_of[system.transitions[id].to];
        let fights_on = |id: TransitionId| !fatal[id] && arena.rounds.contains(&node_after(id));
        let will_do = |belief: &Belief, id: TransitionId| fights_on(id) || serves(belief, id);
        let mut results = Beliefs::default();
        for _ in 0..MOST_ROUNDS {
            // The furthest goes first, so that those that meet are joined.
            open.0.sort_by_key(|belief| distance_of(belief.node));
            let Some(belief) = open.0.pop() else { return Some(results) };
            let mut moves: Vec<TransitionId> = self
                .crossings
                .edges(belief.node.into())
                .map(|edge| *edge.weight())
                .filter(|&id| fights_on(id))
                .collect();
            moves.sort_by_key(|&id| distance_of(node_after(id)));
            let last_blows = deal.iter().copied().filter(|&id| node_of[system.transitions[id].from] == belief.node);
            moves.splice(..0, last_blows);
            self.effort += deal.len() / 4 + moves.len();
            moves.retain(|&id| belief.may_pass(self.dead_end, &system.transitions[id]));
            moves.sort_by_key(|&id| system.prices_of(id).count());
            for after in self.take_any(&belief, moves, &will_do)?.0 {
                if arena.rounds.contains(&after.node) {
                    open.extend([after]);
                } else {
                    results.extend([after]);
                }
            }
        }
        None
    }
}
