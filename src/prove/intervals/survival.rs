//! Finds how much health is enough to live through the rest of an action that has been cut.
//!
//! A blow may come after the cut. Without this, the whole action would count as one that may kill, at any health.

use super::interval::{Interval, Term, VariableIndex};
use super::system::{System, Transition, TransitionId};
use crate::engine::Cell;
use crate::prove::model::ControlPoint;
use crate::prove::safeguard::Safeguard;

const NO_HEALTH_IS_ENOUGH: i64 = Interval::ALL.high;
/// How often one transition is split on what else decides the blow, such as the armour that is worn.
const MOST_SPLITS: usize = 4;

pub struct Survival {
    health: VariableIndex,
    /// For each transition, its [`Survival::risky_health`].
    risks: Vec<Option<Interval>>,
}

impl Survival {
    /// `None` if health is not tracked.
    pub fn new(system: &System) -> Option<Survival> {
        let health = system.variables.index_of(Cell::Health)?;
        let mut survival = Survival { health, risks: vec![None; system.transitions.len()] };
        for id in 0..system.transitions.len() {
            survival.find_risk(system, id);
        }
        Some(survival)
    }

    fn find_risk(&mut self, system: &System, id: TransitionId) {
        if self.risks[id].is_some() {
            return;
        }
        // This stands for a loop that comes back here.
        self.risks[id] = Some(Interval::new(0, NO_HEALTH_IS_ENOUGH - 1));
        for sequel in sequels(system, &system.transitions[id]) {
            self.find_risk(system, sequel);
        }
        self.risks[id] = Some(self.risky_health(system, &system.transitions[id]));
    }

    /// Whether the player may not live to the end of the action, at some health.
    pub fn is_risky(&self, id: TransitionId) -> bool {
        self.risks[id].is_none_or(|risky| !risky.is_empty())
    }

    /// The health with which the player can take a transition, and may not live to the end of its action.
    fn risky_health(&self, system: &System, transition: &Transition) -> Interval {
        let mut enough = 0;
        if matches!(system.points[transition.to], ControlPoint::Dead) {
            enough = NO_HEALTH_IS_ENOUGH;
        }
        for risky in sequels(system, transition).filter_map(|sequel| self.risks[sequel]) {
            if !risky.is_empty() && Safeguard::Blows.holds() {
                enough = enough.max(risky.high + 1);
            }
        }
        let too_little = Interval::new(0, enough - 1);
        transition.term(self.health).map_or(too_little, |term| term.preimage(too_little))
    }

    /// The system's transitions, with the safe part of each split off from the rest.
    pub fn split(&self, system: &System) -> Vec<Transition> {
        let mut split: Vec<Transition> = Vec::new();
        for action in system.transitions.chunk_by(|a, b| a.siblings == b.siblings) {
            let first = split.len();
            for way in action {
                split.extend(self.safe_and_risky_parts(system, way, MOST_SPLITS).unwrap_or_else(|| vec![way.clone()]));
            }
            let siblings = first..split.len();
            for way in &mut split[first..] {
                way.siblings = siblings.clone();
            }
        }
        split
    }

    /// `None` if no part of it is known to be safe.
    fn safe_and_risky_parts(&self, system: &System, way: &Transition, splits_left: usize) -> Option<Vec<Transition>> {
        let range = system.variables.all[self.health].range;
        let guard = way.term(self.health).map_or(range, |term| term.guard);
        let risky = self.risky_health(system, way);
        if risky.is_empty() {
            return Some(vec![way.clone()]);
        }
        if risky.high < guard.high {
            return Some(split_at(way, self.health, range, risky.high + 1).into());
        }
        let (term, value) = self.decider(system, way).filter(|_| splits_left > 0)?;
        let halves = split_at(way, term.variable, term.range, value);
        let parts = halves.each_ref().map(|half| self.safe_and_risky_parts(system, half, splits_left - 1));
        let has_safe_part = parts.iter().any(Option::is_some);
        let all_parts = parts.into_iter().zip(halves).flat_map(|(parts, half)| parts.unwrap_or_else(|| vec![half]));
        has_safe_part.then(|| all_parts.collect())
    }

    /// A guard of the worst way on from a cut, and a value at which it divides the states that the transition leaves as they are.
    fn decider(&self, system: &System, way: &Transition) -> Option<(Term, i64)> {
        let risky_sequels = sequels(system, way).filter(|&sequel| self.is_risky(sequel));
        let worst = risky_sequels.max_by_key(|&sequel| self.risks[sequel].map(|risky| risky.high))?;
        let guards = system.transitions[worst].terms.iter().filter(|term| term.variable != self.health);
        guards.copied().find_map(|term| {
            let kept = way.term(term.variable).map_or(term.range, Term::unchanged);
            let divides = |&value: &i64| kept.low < value && value <= kept.high;
            [term.guard.low, term.guard.high + 1].into_iter().find(divides).map(|value| (term, value))
        })
    }
}

/// The ways on from the cut that a transition ends at, which what it leaves behind may allow.
fn sequels(system: &System, transition: &Transition) -> impl Iterator<Item = TransitionId> {
    let ways = if system.is_within(transition.to) { system.outgoing[transition.to].clone() } else { 0..0 };
    let may_pass =
        |term: &Term| transition.term(term.variable).is_none_or(|own| own.image(Interval::ALL).overlaps(term.guard));
    ways.filter(move |&way| system.transitions[way].terms.iter().all(may_pass))
}

/// Once with a variable at or above `value`, and once with it below.
fn split_at(way: &Transition, variable: VariableIndex, range: Interval, value: i64) -> [Transition; 2] {
    [Interval::at_least(value), Interval::at_most(value - 1)].map(|values| {
        let mut part = way.clone();
        part.ask(variable, range, values);
        part
    })
}
