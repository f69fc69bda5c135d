//! Finds the counts that another holds down, as missiles never exceed five for each tank.
//!
//! No interval can say that. So it is put into the guards: what asks for 30 missiles also asks for 6 tanks.

use std::collections::BTreeMap;

use super::interval::{Interval, Term, Update, VariableIndex};
use super::system::{System, Transition};
use crate::prove::safeguard::Safeguard;

/// The claim that `count` is never more than `base`, plus `slope` for each of `holder`.
struct Capacity {
    count: VariableIndex,
    holder: VariableIndex,
    base: i64,
    slope: i64,
}

/// Says whether any guard now asks for more.
pub fn strengthen_guards(system: &mut System) -> bool {
    let mut is_news = false;
    for capacity in candidates(system) {
        if !capacity.holds(system) && Safeguard::Capacities.holds() {
            continue;
        }
        let range = system.variables.all[capacity.holder].range;
        for transition in &mut system.transitions {
            let Some(term) = transition.term(capacity.count) else { continue };
            let least = capacity.holders_for(term.guard.low);
            if least > system.hull[capacity.holder].low {
                transition.ask(capacity.holder, range, Interval::at_least(least));
                is_news = true;
            }
        }
    }
    is_news
}

/// Each count, with each other count whose exact value is asked for where the first is raised.
fn candidates(system: &System) -> Vec<Capacity> {
    let is_count = |term: &&Term| system.variables.all[term.variable].is_count();
    // For each such pair, what a refill sets the first to at each value of the second.
    let mut refills: BTreeMap<(VariableIndex, VariableIndex), BTreeMap<i64, i64>> = BTreeMap::new();
    for id in system.possible.ones() {
        let counts = system.transitions[id].terms.iter().filter(is_count);
        for raised in counts.clone().filter(|term| !term.moved(Interval::ALL, 1).is_empty()) {
            for read in counts.clone().filter(|term| term.update == Update::Keep && term.guard.low == term.guard.high) {
                let levels = refills.entry((raised.variable, read.variable)).or_default();
                if let Update::Set(level) = raised.update {
                    levels.insert(read.guard.low, level);
                }
            }
        }
    }
    let capacity = |((count, holder), levels): (_, BTreeMap<i64, i64>)| {
        let (base, slope) = line_through(&Vec::from_iter(levels)).unwrap_or((0, 1));
        Capacity { count, holder, base, slope }
    };
    refills.into_iter().map(capacity).collect()
}

/// The base and slope of the line through the first two points, if it rises.
fn line_through(points: &[(i64, i64)]) -> Option<(i64, i64)> {
    let &[(first, first_level), (second, second_level), ..] = points else { return None };
    let slope = (second_level - first_level) / (second - first);
    (slope > 0).then_some((first_level - slope * first, slope))
}

impl Capacity {
    fn room_in(&self, holders: i64) -> i64 {
        self.base.saturating_add(self.slope.saturating_mul(holders))
    }

    /// The fewest that have room for this much.
    fn holders_for(&self, amount: i64) -> i64 {
        (amount - self.base + self.slope - 1).div_euclid(self.slope)
    }

    fn holds(&self, system: &System) -> bool {
        let start = &system.start.values;
        let mut writers = system.writers[self.count].iter().chain(&system.writers[self.holder]);
        start[self.count] <= self.room_in(start[self.holder])
            && writers.all(|&id| !system.possible[id] || self.is_kept_by(system, &system.transitions[id]))
    }

    /// Whether it holds after a transition, if it held before.
    fn is_kept_by(&self, system: &System, transition: &Transition) -> bool {
        let term_of = |variable: VariableIndex| {
            let range = system.variables.all[variable].range;
            transition.term(variable).copied().unwrap_or(Term { variable, range, guard: range, update: Update::Keep })
        };
        let held = term_of(self.count);
        let holder = term_of(self.holder);
        let grows_as_much = match (held.update, holder.update) {
            (Update::Keep, Update::Keep) => true,
            (Update::Add(gain), Update::Keep) => gain <= 0,
            (Update::Keep, Update::Add(growth)) => growth >= 0,
            (Update::Add(gain), Update::Add(growth)) => {
                gain.max(0) <= self.slope.saturating_mul(growth) && held.range.high <= self.room_in(holder.range.high)
            }
            (Update::Set(_), _) | (_, Update::Set(_)) => false,
        };
        let holders = holder.guard.intersection(system.hull[self.holder]);
        let after = held.image(Interval::at_most(self.room_in(holders.high)));
        grows_as_much || after.is_empty() || holders.is_empty() || after.high <= self.room_in(holder.image(holders).low)
    }
}
