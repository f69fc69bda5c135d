//! Picks where to divide a dead end into two cases.

use super::Aim;
use crate::prove::intervals::dead_end::DeadEnd;
use crate::prove::intervals::interval::{Interval, Term, Update, VariableIndex};
use crate::prove::intervals::system::Transition;

/// A variable, and a value by which to tell two cases: below it, and at or above it.
pub type Split = (VariableIndex, i64);

/// A variable and a value by which to tell the cases in which a guard passes from those in which it does not.
/// A variable that the transition uses up is preferred, as "not yet" says much about the past.
pub(super) fn split_for(dead_end: &DeadEnd, transition: &Transition) -> Option<Split> {
    let rank = |term: &Term| match term.update {
        _ if transition.quota.is_some_and(|quota| quota.variable == term.variable) => 0,
        Update::Set(_) => 1,
        Update::Keep => 2,
        Update::Add(_) => 3,
    };
    let splits =
        transition.terms.iter().filter_map(|term| Some((rank(term), split_at(dead_end, term.variable, term.guard)?)));
    splits.min().map(|(_, split)| split)
}

pub(super) fn split_for_aim(dead_end: &DeadEnd, aim: Aim) -> Option<Split> {
    if let Aim::Values(variable, wanted) = aim { split_at(dead_end, variable, wanted) } else { None }
}

pub(super) fn split_at(dead_end: &DeadEnd, variable: VariableIndex, interval: Interval) -> Option<Split> {
    let bounds = dead_end.bounds()[variable];
    let divides = |&value: &i64| bounds.low < value && value <= bounds.high && !dead_end.swings_across(variable, value);
    [interval.low, interval.high + 1].into_iter().find(divides).map(|value| (variable, value))
}
