//! Meets a need by taking other actions: it earns, buys, heals and pulls levers.

use std::cmp::Reverse;

use indexmap::IndexMap;
use petgraph::Direction;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Deal, Need, Strategy};
use crate::prove::intervals::belief::{Belief, Beliefs};
use crate::prove::intervals::interval::{Interval, Term, VariableIndex};
use crate::prove::intervals::system::TransitionId;

impl Strategy<'_> {
    /// Moves a variable toward what is needed, from the one side on which it may be.
    pub(super) fn meet(&mut self, belief: Belief, (variable, wanted): Need) -> Option<Beliefs> {
        if self.pursued.contains(&variable) {
            return None;
        }
        let sign = if belief.values(self.dead_end, variable).low < wanted.low { 1 } else { -1 };
        let guard = wanted.signed(sign);
        let furthest = self.dead_end.swings[variable].signed(sign).high.min(guard.high);
        let plenty = furthest.min(4 * guard.low.abs() + 100);
        self.pursued.push(variable);
        let mut moved = None;
        if self.stocks_up && plenty > guard.low {
            moved = self.move_to(belief.clone(), variable, sign, plenty);
        }
        if moved.is_none() {
            moved = self.move_to(belief, variable, sign, guard.low);
        }
        self.pursued.pop();
        if moved.is_none() && self.pursued.is_empty() {
            self.doubt = self.doubt.or_else(|| self.doubtful_source(variable, sign));
        }
        moved
    }

    /// The part of a belief that has what is needed, if no play leads to the rest: what was sold can be bought back.
    pub(super) fn rule_out_lack(&mut self, belief: &Belief, (variable, wanted): Need) -> Option<Beliefs> {
        let dead_end = self.dead_end;
        let lacking = belief.part(dead_end, variable, belief.values(dead_end, variable).without(wanted))?;
        // Money comes from too many places for that.
        if self.scope.system.is_plentiful(variable) || self.traps_left == 0 {
            return None;
        }
        self.traps_left -= 1;
        self.scope.system.spend(dead_end.history.taken.count_ones(..));
        let is_impossible = lacking.as_history(dead_end).cannot_be_entered(self.scope.system);
        is_impossible.then(|| Beliefs(Vec::from_iter(belief.part(dead_end, variable, wanted))))
    }

    /// A thing that can be had only once, if it is not known whether the player has had it.
    fn doubtful_source(&self, variable: VariableIndex, sign: i64) -> Option<Need> {
        let system = self.scope.system;
        let bounds = self.dead_end.bounds();
        let sources = system.writers[variable].iter().filter(|&&id| self.dead_end.history.taken[id]);
        let quotas = sources
            .map(|&id| self.transition(id))
            .filter(|source| source.gain(variable) * sign > 0)
            .filter_map(|source| source.quota);
        quotas
            .filter(|_| !system.is_plentiful(variable))
            .map(|quota| (quota.variable, quota.afterwards))
            .find(|&(mark, afterwards)| afterwards.overlaps(bounds[mark]) && !afterwards.covers(bounds[mark]))
    }

    /// Raises a variable, times `sign`, to `least` or more.
    fn move_to(&mut self, belief: Belief, variable: VariableIndex, sign: i64, least: i64) -> Option<Beliefs> {
        let dead_end = self.dead_end;
        let system = self.scope.system;
        let lowest =
            |beliefs: &Beliefs| beliefs.0.iter().map(|belief| belief.values(dead_end, variable).signed(sign).low).min();
        let part = |beliefs: &Beliefs, values: Interval| {
            Beliefs(
                beliefs.0.iter().filter_map(|belief| belief.part(dead_end, variable, values.signed(sign))).collect(),
            )
        };
        let moves_it = |belief: &Belief, way: TransitionId| {
            let moves = |term: &Term| !term.moved(belief.values(dead_end, variable), sign).is_empty();
            !dead_end.fatal[way] && system.transitions[way].term(variable).is_some_and(moves)
        };
        let moved_by = |id: TransitionId| {
            system.transitions[id]
                .term(variable)
                .map_or(Interval::EMPTY, |term| term.moved(Interval::ALL, sign).signed(sign))
        };
        let mut deals = self.deals_for(variable, sign);
        let mut failed = FxHashSet::default();
        let mut done = Beliefs::default();
        let mut open = Beliefs::from(belief);
        loop {
            done.extend(part(&open, Interval::at_least(least)).0);
            open = part(&open, Interval::at_most(least - 1));
            let Some(worst) = lowest(&open) else { break };
            let may_help = |id: TransitionId| {
                moved_by(id).contains(worst)
                    && !failed.contains(&id)
                    && !system.prices_of(id).any(|price| self.equipment.contains(&price))
            };
            let place = deals.iter().position(|deal| may_help(deal[0]))?;
            let moved = moved_by(deals[place][0]);
            match self.take_or_fight(part(&open, moved), &deals[place], &moves_it) {
                Some(after) if lowest(&after).is_none_or(|now| now > worst) => {
                    open = part(&open, Interval::at_least(moved.high + 1));
                    open.extend(after.0);
                    deals[..=place].rotate_right(1);
                    // A prayer may have given the strength to earn the price of a bed.
                    failed.clear();
                }
                _ => _ = failed.insert(deals[place][0]),
            }
        }
        self.deals.insert((variable, sign), deals);
        Some(done)
    }

    /// The deals that move a variable this way within the dead end. An income comes before a trade, and the near before the far.
    fn deals_for(&mut self, variable: VariableIndex, sign: i64) -> Vec<Deal> {
        if let Some(known) = self.deals.get(&(variable, sign)) {
            return known.clone();
        }
        let system = self.scope.system;
        let bounds = self.dead_end.bounds();
        let moves_it = |&id: &TransitionId| {
            let moves = |term: &Term| !term.moved(bounds[variable], sign).is_empty();
            self.dead_end.inner[id]
                && !self.dead_end.fatal[id]
                && system.transitions[id].term(variable).is_some_and(moves)
        };
        let mut movers: Vec<TransitionId> = system.writers[variable].iter().copied().filter(moves_it).collect();
        let from_anchor = self.distances(&[self.node_of[self.dead_end.history.point]], Direction::Outgoing);
        movers.sort_by_cached_key(|&id| {
            let transition = &system.transitions[id];
            let distance =
                from_anchor.get(&self.node_of[transition.from]).map_or(usize::MAX, |way| way + self.trouble(id));
            let prices = system.prices_of(id).filter(|&price| price != variable).count();
            (prices, distance, Reverse(transition.gain(variable) * sign))
        });
        self.effort += movers.len();
        let mut alike: IndexMap<_, Vec<TransitionId>, FxBuildHasher> = IndexMap::default();
        for id in movers {
            let transition = &system.transitions[id];
            let guard = transition.term(variable).map(|term| term.guard);
            alike.entry((guard, Vec::from_iter(transition.updates()))).or_default().push(id);
        }
        let deals: Vec<Deal> = alike.into_values().map(Deal::from).collect();
        self.deals.insert((variable, sign), deals.clone());
        deals
    }
}
