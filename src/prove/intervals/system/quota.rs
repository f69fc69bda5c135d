//! Finds the variables that only move one way, and from them how often each transition can be taken.

use super::{System, TransitionId};
use crate::engine::Cell;
use crate::prove::intervals::interval::{Interval, Term, Update, VariableIndex};
use crate::prove::safeguard::Safeguard;

/// A variable that only ever moves one way, and a stretch of that way. The transitions that share a quota each
/// move it along that stretch, so together they are taken at most `times` times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Quota {
    pub variable: VariableIndex,
    /// What the variable holds for ever once one of them has been taken.
    pub afterwards: Interval,
    /// What it holds at the end of the stretch.
    end: i64,
    /// What each of them adds to it; 0 if they set it.
    stride: i64,
    pub times: i64,
}

impl System<'_, '_> {
    pub(super) fn find_quotas(&mut self) {
        let moves = |variable: VariableIndex, sign| {
            let mut writers = self.writers[variable].iter().filter(|&&id| self.possible[id]);
            let term = |id: TransitionId| self.transitions[id].term(variable);
            writers.any(|&id| term(id).is_some_and(|term| !term.moved(self.hull[variable], sign).is_empty()))
        };
        let is_one_way = |variable| !(moves(variable, 1) && moves(variable, -1) && Safeguard::Quotas.holds());
        let is_one_way: Vec<bool> = (0..self.hull.len()).map(is_one_way).collect();
        for transition in &mut self.transitions {
            let terms = transition.terms.iter().filter(|term| is_one_way[term.variable]);
            let quotas = terms.filter_map(|term| quota_of(term, self.hull[term.variable]));
            // All the ways of opening one chest should share a quota, so its own mark is preferred.
            let is_mark = |quota: &Quota| matches!(self.variables.all[quota.variable].cell, Cell::Entity(_));
            // So should those of finishing a side quest, though some also move the main quest on.
            let writers = |quota: &Quota| self.writers[quota.variable].len();
            transition.quota = quotas.min_by_key(|quota| (quota.times, !is_mark(quota), writers(quota)));
        }
        self.is_one_way = is_one_way;
    }
}

/// For a term of a variable that only moves one way; `None` unless the term surely moves it.
fn quota_of(term: &Term, hull: Interval) -> Option<Quota> {
    let before = term.guard.intersection(hull);
    if before.is_empty() || term.unchanged().overlaps(before) {
        return None;
    }
    let sign = if term.moved(before, 1).is_empty() { -1 } else { 1 };
    let after = term.image(before).signed(sign);
    let (stride, times) = match term.update {
        Update::Add(change) => (change, (before.high - before.low) / change.abs() + 1),
        Update::Set(_) | Update::Keep => (0, 1),
    };
    Some(Quota {
        variable: term.variable,
        afterwards: Interval::at_least(after.low).signed(sign),
        end: after.high,
        stride,
        times,
    })
}
