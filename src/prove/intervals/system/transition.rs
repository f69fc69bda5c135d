//! One way that an action can go: what it asks of the variables, and what it does to them.

use std::ops::Range;

use super::Quota;
use crate::prove::intervals::interval::{Interval, Term, Update, VariableIndex};
use crate::prove::model::{Attempt, PointId};

pub type TransitionId = usize;

#[derive(Clone)]
pub struct Transition {
    pub from: PointId,
    pub to: PointId,
    /// `None` within an action.
    pub attempt: Option<Attempt>,
    /// In rising order of variable.
    pub terms: Vec<Term>,
    /// All the ways that its action can go, itself among them. Every reachable state at `from` passes the guard of one.
    pub siblings: Range<TransitionId>,
    /// Set if it can be taken only so often in one play.
    pub quota: Option<Quota>,
    /// The action may go on to kill the player, or never come to rest.
    pub may_die: bool,
    /// The action may go on to win the game.
    pub may_win: bool,
}

impl Transition {
    pub fn new(from: PointId, to: PointId, attempt: Option<Attempt>, terms: Vec<Term>, siblings: Range<usize>) -> Self {
        Transition { from, to, attempt, terms, siblings, quota: None, may_die: false, may_win: false }
    }

    pub fn term(&self, variable: VariableIndex) -> Option<&Term> {
        self.terms.iter().find(|term| term.variable == variable)
    }

    /// Narrows its guard to these `values` of a variable, which can hold all of `range`.
    pub fn ask(&mut self, variable: VariableIndex, range: Interval, values: Interval) {
        let place = self.terms.binary_search_by_key(&variable, |term| term.variable).unwrap_or_else(|place| {
            self.terms.insert(place, Term { variable, range, guard: range, update: Update::Keep });
            place
        });
        self.terms[place].guard = self.terms[place].guard.intersection(values);
    }

    /// What it adds to a variable.
    pub fn gain(&self, variable: VariableIndex) -> i64 {
        if let Some(&Term { update: Update::Add(change), .. }) = self.term(variable) { change } else { 0 }
    }

    /// What it does, apart from what it asks.
    pub fn updates(&self) -> impl Iterator<Item = (VariableIndex, Update)> {
        self.terms.iter().filter(|term| term.update != Update::Keep).map(|term| (term.variable, term.update))
    }

    pub fn has_loss(&self) -> bool {
        self.terms.iter().any(|term| term.update.is_loss())
    }

    pub fn passes(&self, values: &[i64]) -> bool {
        self.terms.iter().all(|term| term.guard.contains(values[term.variable]))
    }

    pub fn changes(&self, values: &[i64]) -> bool {
        self.terms.iter().any(|term| term.apply(values[term.variable]) != values[term.variable])
    }

    pub fn may_pass(&self, bounds: &[Interval]) -> bool {
        self.terms.iter().all(|term| term.guard.overlaps(bounds[term.variable]))
    }

    pub fn surely_passes(&self, bounds: &[Interval]) -> bool {
        self.terms.iter().all(|term| term.guard.covers(bounds[term.variable]))
    }

    /// What each variable may hold afterwards, from a state within `bounds`.
    pub fn images(&self, bounds: &[Interval]) -> Vec<Interval> {
        let mut after = bounds.to_vec();
        for term in &self.terms {
            after[term.variable] = term.image(after[term.variable]);
        }
        after
    }

    /// Whether it leaves the variable within `wanted`, where it was not before.
    pub fn brings(&self, variable: VariableIndex, wanted: Interval) -> bool {
        self.term(variable).is_some_and(|term| matches!(term.update, Update::Set(value) if wanted.contains(value)))
    }
}
