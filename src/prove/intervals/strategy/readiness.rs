//! Tells whether an action surely does what it is taken for, and if not, what is lacking.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{EFFORT, Need, Serves, Strategy};
use crate::prove::intervals::belief::Belief;
use crate::prove::intervals::interval::{Interval, VariableIndex};
use crate::prove::intervals::system::{Transition, TransitionId};
use crate::prove::model::PointId;
use crate::prove::safeguard::Safeguard;

/// The needs that are tried for one step of a preparation.
const MOST_NEEDS: usize = 3;

pub(super) enum Readiness {
    /// The action goes one of these ways. The `good` ones will do, and the `unfinished` ones may yet, after a cut.
    Ready { good: Vec<TransitionId>, unfinished: Vec<TransitionId> },
    /// To meet any of these would help.
    Lacks(Vec<Need>),
}

impl Strategy<'_> {
    /// A way on from a cut that will do, or that leads to one within the same action. `known` has the cuts looked at so far.
    pub(super) fn sequel(
        &mut self,
        belief: &Belief,
        cut: PointId,
        serves: Serves,
        known: &mut FxHashMap<PointId, Option<TransitionId>>,
    ) -> Option<TransitionId> {
        let system = self.scope.system;
        let dead_end = self.dead_end;
        if !system.is_within(cut) {
            return None;
        }
        if let Some(&sequel) = known.get(&cut) {
            return sequel;
        }
        known.insert(cut, None);
        self.effort += system.outgoing[cut].len();
        let is_open = |&way: &TransitionId| system.possible[way] && system.transitions[way].may_pass(dead_end.bounds());
        let ways = system.outgoing[cut].clone().filter(is_open);
        let sequel = ways.clone().find(|&way| dead_end.is_exit(way) || serves(belief, way)).or_else(|| {
            ways.filter(|&way| !dead_end.fatal[way])
                .find(|&way| self.sequel(belief, system.transitions[way].to, serves, known).is_some())
        });
        known.insert(cut, sequel);
        sequel
    }

    /// `None` if the action may go wrong in a way that no guard of this transition can shut, or if the effort is spent.
    pub(super) fn readiness(&mut self, belief: &Belief, id: TransitionId, serves: Serves) -> Option<Readiness> {
        let system = self.scope.system;
        let dead_end = self.dead_end;
        let hoped_for = self.transition(id);
        self.effort += hoped_for.siblings.len() + 2;
        if self.effort > EFFORT {
            return None;
        }
        let may_go = |&way: &TransitionId| system.possible[way] && belief.may_pass(dead_end, &system.transitions[way]);
        let will_do = |&way: &TransitionId| dead_end.is_exit(way) || serves(belief, way);
        let (good, mut bad): (Vec<_>, Vec<_>) = hoped_for.siblings.clone().filter(may_go).partition(will_do);
        self.effort += good.len() * bad.len() / 4;
        bad.retain(|&way| {
            !good.iter().any(|&other| belief.can_choose(dead_end, self.transition(way), self.transition(other)))
        });
        let mut known = FxHashMap::default();
        let may_yet_do = |&mut way: &mut TransitionId| {
            !dead_end.fatal[way] && self.sequel(belief, system.transitions[way].to, serves, &mut known).is_some()
        };
        let unfinished = bad.extract_if(.., may_yet_do).collect();
        if bad.is_empty() || !good.is_empty() && !Safeguard::Mishaps.holds() {
            return Some(Readiness::Ready { good, unfinished });
        }
        let mut needs = self.needs(belief, hoped_for, &bad);
        let can_be_met = |&(variable, wanted): &Need| {
            let values = belief.values(dead_end, variable);
            (values.low >= wanted.low || dead_end.swings_across(variable, wanted.low))
                && (values.high <= wanted.high || dead_end.swings_across(variable, wanted.high + 1))
        };
        if !needs.iter().any(can_be_met) {
            self.doubt = self.doubt.or(needs.first().copied());
            return None;
        }
        needs.retain(can_be_met);
        needs.truncate(MOST_NEEDS);
        Some(Readiness::Lacks(needs))
    }

    /// What would keep an action from going some of its `bad` ways. What keeps it from the most comes first.
    fn needs(&self, belief: &Belief, hoped_for: &Transition, bad: &[TransitionId]) -> Vec<Need> {
        let guards_on = |variable: VariableIndex| {
            bad.iter().map(move |&way| self.transition(way).term(variable).map_or(Interval::ALL, |term| term.guard))
        };
        let mut needs = Vec::new();
        for term in &hoped_for.terms {
            // With enough health for the hardest blow, it does not matter which armour is worn.
            let risky = guards_on(term.variable).fold(Interval::EMPTY, Interval::hull);
            let safe = term.guard.without(risky);
            let is_safe = !safe.is_empty() && !safe.overlaps(risky);
            needs.push((term.variable, if is_safe { safe } else { term.guard }));
        }
        let shut_by = |&(variable, wanted): &Need| guards_on(variable).filter(|guard| !guard.overlaps(wanted)).count();
        needs.retain(|need| shut_by(need) > 0 && !need.1.covers(belief.values(self.dead_end, need.0)));
        needs.sort_by_cached_key(|need| Reverse(shut_by(need)));
        needs
    }
}
