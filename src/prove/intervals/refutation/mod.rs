//! Proves that a target can always be reached, by showing that no dead end is without it.
//!
//! Each point in turn is assumed to be in a dead end. Propagation then plays the game out on intervals. Where that
//! stalls, a relaxed plan to the target shows what is in doubt, and each case is refuted by itself.

mod plans;
mod splits;

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::dead_end::{DeadEnd, Scope};
use super::history::History;
use super::interval::{Interval, VariableIndex};
use super::regression::{is_sealed_off, surely_gets_to};
use super::relaxed::PlanStep;
use super::strategy::Strategy;
use super::system::{Quota, System, Transition, TransitionId};
use crate::prove::model::PointId;
use crate::prove::target::Target;
use splits::{Split, split_at, split_for, split_for_aim};

/// The cases that may be looked at for one target at one point.
const MOST_CASES: usize = 10_000;
/// How often one case is probed.
const MOST_PROBINGS: usize = 3;
/// How many variables are split on, one within another, where no plan says which matter.
const MOST_BLIND_SPLITS: usize = 12;
/// The exits that a strategy is sought for, in one case.
const MOST_EXITS: usize = 4;

/// What a dead end is to be shown to have.
#[derive(Clone, Copy, PartialEq)]
enum Aim {
    /// Nothing will do but that it does not exist.
    Contradiction,
    /// A state with this variable in this interval, or a transition to one.
    Values(VariableIndex, Interval),
    Point(PointId),
}

enum Outcome {
    /// There is no such dead end.
    Refuted,
    /// Any such dead end has what was aimed for, and this is known of it.
    Met(DeadEnd),
    /// One that does not have it could not be ruled out.
    Open(DeadEnd),
}

/// What steers the plans for one case.
#[derive(Clone, Default)]
struct Leads {
    /// These are not aimed for again.
    tried_points: Vec<PointId>,
    /// No plan spends these counts.
    unaffordable: Vec<VariableIndex>,
    /// One of several gains that add up. Plans keep to it while it can be had, as the cases of half-done errands would multiply.
    errand: Option<Quota>,
}

struct Refuter<'a> {
    scope: Scope<'a>,
    /// The transitions that a plan may use.
    survivable: FixedBitSet,
    cases_left: usize,
}

/// For each target that is not proved safe, what is known of a dead end that may be without it.
/// `targets` are the goal or some quests.
pub fn suspects(system: &System, targets: &[Target]) -> BTreeMap<Target, History> {
    let scope = Scope::new(system, targets == [Target::Goal]);
    let survivable = system.possible_where(|transition| !transition.may_die);
    let mut refuter = Refuter { scope, survivable, cases_left: 0 };
    let mut suspects = BTreeMap::new();
    for anchor in (0..system.points.len()).filter(|&point| system.is_rest(point)) {
        if !refuter.leads_to_excluded(anchor) {
            let mut dead_end = DeadEnd::at(&refuter.scope, anchor);
            let is_possible = system.is_spent() || dead_end.propagate(&refuter.scope).is_ok();
            let mut last_suspect: Option<DeadEnd> = None;
            for &target in targets.iter().filter(|_| is_possible) {
                if suspects.contains_key(&target) {
                    continue;
                }
                let ending = if let Target::Quest(quest) = target { system.variables.ending_of(quest) } else { None };
                let aim = ending.map_or(Aim::Contradiction, |(variable, over)| Aim::Values(variable, over));
                if ending.is_some_and(|ending| refuter.has_ended_before(&dead_end, ending)) {
                    continue;
                }
                refuter.cases_left = MOST_CASES;
                if let Some(suspect) = last_suspect.clone().and_then(|suspect| refuter.as_suspect(suspect, aim)) {
                    suspects.insert(target, suspect.history);
                    continue;
                }
                match refuter.solve(dead_end.clone(), aim) {
                    Outcome::Refuted => break,
                    Outcome::Met(known) => dead_end = known,
                    Outcome::Open(suspect) => {
                        suspects.insert(target, suspect.history.clone());
                        last_suspect = Some(suspect);
                    }
                }
            }
        }
        refuter.scope.excluded.insert(anchor);
    }
    suspects
}

impl Refuter<'_> {
    /// Whether an action there always leads to a point that has been dealt with.
    fn leads_to_excluded(&self, point: PointId) -> bool {
        let Scope { system, fatal, excluded } = &self.scope;
        let leads_there = |id: TransitionId| !system.possible[id] || !fatal[id] && excluded[system.transitions[id].to];
        system.outgoing[point].clone().any(|id| system.transitions[id].siblings.clone().all(leads_there))
    }

    /// Whether propagation alone shows that a quest is over, as one of an earlier chapter is. Plans would only mislead there.
    fn has_ended_before(&self, dead_end: &DeadEnd, (variable, over): (VariableIndex, Interval)) -> bool {
        let system = self.scope.system;
        let is_in_first_part = system.parts[dead_end.history.point] == system.parts[system.start.point];
        if is_in_first_part || !system.is_one_way[variable] || system.is_spent() {
            return false;
        }
        dead_end.assuming(&self.scope, variable, Interval::at_most(over.low - 1)).is_err()
    }

    /// A case that was left open for another aim, if it has no way to this one either. To come upon it anew is slow.
    fn as_suspect(&mut self, case: DeadEnd, aim: Aim) -> Option<DeadEnd> {
        if !self.plan(&case, aim, &[]).is_empty() {
            return None;
        }
        if let Outcome::Open(suspect) = self.solve(case, aim) { Some(suspect) } else { None }
    }

    fn solve(&mut self, dead_end: DeadEnd, aim: Aim) -> Outcome {
        self.solve_with(dead_end, aim, Leads::default())
    }

    fn solve_with(&mut self, mut dead_end: DeadEnd, aim: Aim, mut leads: Leads) -> Outcome {
        let system = self.scope.system;
        let mut balanced = Vec::new();
        let mut probings = 0;
        loop {
            if self.cases_left == 0 || system.is_spent() {
                return Outcome::Open(dead_end);
            }
            self.cases_left -= 1;
            if self.meets(&dead_end, aim) {
                return Outcome::Met(dead_end);
            }
            if dead_end.propagate(&self.scope).is_err() {
                return Outcome::Refuted;
            }
            if self.meets(&dead_end, aim) {
                return Outcome::Met(dead_end);
            }
            let mut plan = leads.errand.map(|errand| self.plan_errand(&dead_end, errand)).unwrap_or_default();
            let is_on_errand = !plan.is_empty();
            if !is_on_errand {
                plan = self.plan(&dead_end, aim, &leads.unaffordable);
                leads.errand = plan.iter().find_map(|step| self.errand_of(step));
            }
            if plan.iter().any(|step| dead_end.rule_out_wins(system, step.transition)) {
                continue;
            }
            if self.is_futile(&dead_end, &plan) {
                return Outcome::Open(dead_end);
            }
            if let Some(variable) = self.short_count(&dead_end, &plan, &balanced) {
                balanced.push(variable);
                if dead_end.balance(&self.scope, variable).is_err() {
                    return Outcome::Refuted;
                }
                continue;
            }
            let mut steps = plan.iter().map(|step| &system.transitions[step.transition]);
            let doubtful = steps.clone().find(|step| !step.surely_passes(dead_end.bounds()));
            // The cases of how the player gets to a place are joined again there, so that they do not multiply.
            if let Some(&Transition { to, .. }) = doubtful
                && system.is_zone(to)
                && !dead_end.sure[to]
                && !matches!(aim, Aim::Point(_))
                && !leads.tried_points.contains(&to)
            {
                leads.tried_points.push(to);
                match self.solve(dead_end.clone(), Aim::Point(to)) {
                    Outcome::Refuted => return Outcome::Refuted,
                    Outcome::Met(known) => dead_end = known,
                    Outcome::Open(case) => {
                        // In a flawed game, this case is the shortest way to a suspect.
                        if let open @ Outcome::Open(_) = self.solve_with(case, aim, leads.clone()) {
                            return open;
                        }
                    }
                }
                continue;
            }
            let mut split = doubtful.and_then(|step| split_for(&dead_end, step));
            if split.is_none() {
                split = match self.find_strategy(&dead_end, aim, &plan) {
                    Ok(outcome) => return outcome,
                    Err(doubt) => doubt,
                };
            }
            if split.is_none() {
                if let Some(outcome) = self.regress(&dead_end, aim) {
                    return outcome;
                }
                split = steps.find_map(|step| split_for(&dead_end, step)).or(split_for_aim(&dead_end, aim));
            }
            if let Some((variable, value)) = split {
                return self.solve_cases(dead_end, aim, (variable, value), leads.errand);
            }
            if is_on_errand {
                leads.errand = None;
                continue;
            }
            if let Some(price) = self.avoidable_price(&dead_end, aim, &plan, &leads.unaffordable) {
                leads.unaffordable.push(price);
                continue;
            }
            // There may be another way to the target than by this point, and probing is slow.
            if matches!(aim, Aim::Point(_)) || probings == MOST_PROBINGS {
                return Outcome::Open(dead_end);
            }
            if is_sealed_off(system, &dead_end) || dead_end.fails_in_every_case(&self.scope, MOST_BLIND_SPLITS) {
                return Outcome::Refuted;
            }
            probings += 1;
            match dead_end.probe(&self.scope) {
                Ok(true) => {}
                Ok(false) => return Outcome::Open(dead_end),
                Err(_) => return Outcome::Refuted,
            }
        }
    }

    /// Once with the variable below `value`, and once with it at or above.
    fn solve_cases(&mut self, dead_end: DeadEnd, aim: Aim, (variable, value): Split, errand: Option<Quota>) -> Outcome {
        let mut known: Option<DeadEnd> = None;
        for side in [Interval::at_most(value - 1), Interval::at_least(value)] {
            let mut case = dead_end.clone();
            case.history.bounds[variable] = case.history.bounds[variable].intersection(side);
            match self.solve_with(case, aim, Leads { errand, ..Leads::default() }) {
                Outcome::Refuted => {}
                Outcome::Met(case) => known = Some(known.iter().fold(case, DeadEnd::either)),
                open @ Outcome::Open(_) => return open,
            }
        }
        known.map_or(Outcome::Refuted, Outcome::Met)
    }

    fn meets(&self, dead_end: &DeadEnd, aim: Aim) -> bool {
        let system = self.scope.system;
        match aim {
            Aim::Contradiction => false,
            Aim::Point(point) => dead_end.sure[point],
            Aim::Values(variable, wanted) => {
                let is_way_there = |&id: &TransitionId| {
                    let transition = &system.transitions[id];
                    self.is_ending(dead_end, id, aim)
                        && dead_end.sure[transition.from]
                        && transition.surely_passes(dead_end.bounds())
                };
                wanted.covers(dead_end.bounds()[variable]) || system.writers[variable].iter().any(is_way_there)
            }
        }
    }

    /// Plays toward the first steps of the plan that leave the dead end. The error is a split that might help with that.
    fn find_strategy(&self, dead_end: &DeadEnd, aim: Aim, plan: &[PlanStep]) -> Result<Outcome, Option<Split>> {
        let node_of = dead_end.nodes(&self.scope);
        let mut strategy = Strategy::new(&self.scope, dead_end, &node_of);
        let is_ending = |id: TransitionId| self.is_ending(dead_end, id, aim);
        let leaves = |&id: &TransitionId| {
            (dead_end.is_exit(id) || is_ending(id)) && self.scope.system.transitions[id].may_pass(dead_end.bounds())
        };
        for id in plan.iter().map(|step| step.transition).filter(leaves).take(MOST_EXITS) {
            if is_ending(id) && strategy.surely_takes(id, &is_ending) {
                return Ok(Outcome::Met(dead_end.clone()));
            }
            if !is_ending(id) && strategy.surely_takes(id, &|_| false) {
                return Ok(Outcome::Refuted);
            }
        }
        if let Aim::Point(point) = aim
            && strategy.surely_gets_to(point)
        {
            let mut known = dead_end.clone();
            known.sure.insert(point);
            return Ok(Outcome::Met(known));
        }
        Err(strategy.doubt.and_then(|(variable, guard)| split_at(dead_end, variable, guard)))
    }

    /// Whether a transition ends play with the player alive, and brings the values that are aimed for.
    fn is_ending(&self, dead_end: &DeadEnd, id: TransitionId, aim: Aim) -> bool {
        let Aim::Values(variable, wanted) = aim else { return false };
        self.survivable[id]
            && dead_end.fatal[id]
            && self.scope.system.surely_brings(id, dead_end.bounds(), (variable, wanted))
    }

    /// Works back from the exits whose guards hang only on what swings. `None` if that does not settle it.
    fn regress(&self, dead_end: &DeadEnd, aim: Aim) -> Option<Outcome> {
        let system = self.scope.system;
        let is_ready = |transition: &Transition| {
            transition.may_pass(dead_end.bounds()) && split_for(dead_end, transition).is_none()
        };
        let mut wanted = system.possible_where(is_ready);
        let endings: Vec<TransitionId> = wanted.ones().filter(|&id| self.is_ending(dead_end, id, aim)).collect();
        wanted.difference_with(&dead_end.inner);
        wanted.difference_with(&dead_end.fatal);
        if surely_gets_to(&self.scope, dead_end, &wanted, None) {
            return Some(Outcome::Refuted);
        }
        wanted.extend(endings.iter().copied());
        let point = if let Aim::Point(point) = aim { Some(point) } else { None };
        if point.is_none() && endings.is_empty() || !surely_gets_to(&self.scope, dead_end, &wanted, point) {
            return None;
        }
        let mut known = dead_end.clone();
        known.sure.extend(point);
        Some(Outcome::Met(known))
    }
}
