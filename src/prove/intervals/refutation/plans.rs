//! Makes the relaxed plans that steer a refutation, and reads from them what is short or hopeless.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;

use super::splits::split_for;
use super::{Aim, Refuter};
use crate::prove::intervals::dead_end::DeadEnd;
use crate::prove::intervals::interval::{Term, VariableIndex};
use crate::prove::intervals::relaxed::{PlanStep, Relaxation};
use crate::prove::intervals::system::{Quota, TransitionId};
use crate::prove::model::WON;

impl Refuter<'_> {
    /// A relaxed plan from the sure points, to what is aimed for or to a point that no dead end holds. Empty if there is none.
    /// It spends none of the `unaffordable` counts.
    pub(super) fn plan(&self, dead_end: &DeadEnd, aim: Aim, unaffordable: &[VariableIndex]) -> Vec<PlanStep> {
        let system = self.scope.system;
        let mut allowed = self.survivable.clone();
        for &count in unaffordable {
            for &id in system.writers[count].iter().filter(|&&id| system.transitions[id].gain(count) < 0) {
                allowed.remove(id);
            }
        }
        let mut start = dead_end.bounds().to_vec();
        if let Aim::Values(variable, wanted) = aim {
            start[variable] = start[variable].without(wanted);
        }
        let mut wanted = FixedBitSet::with_capacity(system.transitions.len());
        wanted.extend(self.survivable.ones().filter(|&id| {
            let transition = &system.transitions[id];
            let is_aim = match aim {
                Aim::Contradiction => transition.to == WON,
                Aim::Values(variable, wanted) => transition.brings(variable, wanted),
                Aim::Point(point) => transition.to == point,
            };
            is_aim || self.scope.excluded[transition.to] && !dead_end.fatal[id]
        }));
        let relaxed = Relaxation::new(system, &allowed).until(&wanted).explore(dead_end.sure.ones(), &start);
        relaxed.plan(system).unwrap_or_default()
    }

    /// The quota of a step that is in a plan for what it adds to a count that only rises.
    pub(super) fn errand_of(&self, step: &PlanStep) -> Option<Quota> {
        let system = self.scope.system;
        let (count, _) = step.purpose?;
        let transition = &system.transitions[step.transition];
        transition.quota.filter(|_| system.is_one_way[count] && transition.gain(count) > 0)
    }

    pub(super) fn plan_errand(&self, dead_end: &DeadEnd, errand: Quota) -> Vec<PlanStep> {
        let system = self.scope.system;
        let wanted = system.possible_where(|transition| transition.quota == Some(errand));
        let relaxation = Relaxation::new(system, &self.survivable).until(&wanted);
        relaxation.explore(dead_end.sure.ones(), dead_end.bounds()).plan(system).unwrap_or_default()
    }

    /// A count that comes and goes, and that this plan pays with though another does not: a fare, where there is also a pass.
    pub(super) fn avoidable_price(
        &self,
        dead_end: &DeadEnd,
        aim: Aim,
        plan: &[PlanStep],
        unaffordable: &[VariableIndex],
    ) -> Option<VariableIndex> {
        let prices: IndexSet<VariableIndex> =
            plan.iter().flat_map(|step| self.scope.system.prices_of(step.transition)).collect();
        let can_do_without = |&price: &VariableIndex| {
            !dead_end.swings[price].is_empty()
                && !self.plan(dead_end, aim, &[unaffordable, &[price]].concat()).is_empty()
        };
        prices.into_iter().find(can_do_without)
    }

    /// Whether the plan gathers money that the player can waste without limit near the anchor, and cannot earn again.
    /// No case of how much was gathered could then be refuted, and there may be very many.
    pub(super) fn is_futile(&self, dead_end: &DeadEnd, plan: &[PlanStep]) -> bool {
        let system = self.scope.system;
        let gathers = |step: &PlanStep| {
            let (variable, _) = step.purpose?;
            let is_gain = system.transitions[step.transition].gain(variable) > 0;
            (is_gain && system.is_plentiful(variable)).then_some(variable)
        };
        let gathered: BTreeSet<VariableIndex> = plan.iter().filter_map(gathers).collect();
        let repeatable = |variable: VariableIndex, sign: i64| {
            system.possible_where(|transition| {
                let is_near = system.parts[transition.from] == system.parts[dead_end.history.point];
                let moves = |term: &Term| !term.moved(system.hull[variable], sign).is_empty();
                is_near && transition.quota.is_none() && transition.term(variable).is_some_and(moves)
            })
        };
        gathered.into_iter().filter(|&variable| repeatable(variable, 1).is_clear()).any(|variable| {
            let wastes = repeatable(variable, -1);
            let unconditional = system.possible_where(|transition| split_for(dead_end, transition).is_none());
            let relaxation = Relaxation::new(system, &unconditional).until(&wastes);
            !wastes.is_clear() && relaxation.explore(dead_end.sure.ones(), dead_end.bounds()).found.is_some()
        })
    }

    /// A count that the plan needs more of than the bounds allow, or any that is held down if there is no plan.
    pub(super) fn short_count(
        &self,
        dead_end: &DeadEnd,
        plan: &[PlanStep],
        balanced: &[VariableIndex],
    ) -> Option<VariableIndex> {
        let system = self.scope.system;
        let is_candidate = |&variable: &VariableIndex| {
            let is_spent = |&id: &TransitionId| dead_end.history.taken[id] && system.transitions[id].gain(variable) < 0;
            dead_end.bounds()[variable].high < system.hull[variable].high
                && !balanced.contains(&variable)
                && system.writers[variable].iter().any(is_spent)
        };
        if plan.is_empty() {
            return (0..system.hull.len()).find(is_candidate);
        }
        plan.iter().filter_map(|step| Some(step.purpose?.0)).find(is_candidate)
    }
}
