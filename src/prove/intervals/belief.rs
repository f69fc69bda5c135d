//! Follows one unknown state of a dead end through the player's actions.
//!
//! All that is known of that state is a *belief*: where the player is, and an interval for each variable.
//! Play never leaves a dead end, so if an action leaves no belief at all, there is no such dead end.

use super::dead_end::{DeadEnd, Scope};
use super::history::History;
use super::interval::{Cube, Interval, VariableIndex, either, interval_in};
use super::system::{Transition, TransitionId};

#[derive(Clone)]
pub struct Belief {
    /// One of [`DeadEnd::nodes`].
    pub node: usize,
    /// Where it says more than the dead end's bounds.
    cube: Cube,
}

/// The state fits one of these, which are all at different nodes.
#[derive(Clone, Default)]
pub struct Beliefs(pub Vec<Belief>);

impl Belief {
    pub fn of_any_state_at(node: usize) -> Belief {
        Belief { node, cube: Cube::new() }
    }

    pub fn values(&self, dead_end: &DeadEnd, variable: VariableIndex) -> Interval {
        interval_in(&self.cube, variable).unwrap_or(dead_end.bounds()[variable])
    }

    /// The part of it with a variable in this interval; `None` if there is none.
    pub fn part(&self, dead_end: &DeadEnd, variable: VariableIndex, interval: Interval) -> Option<Belief> {
        let values = self.values(dead_end, variable).intersection(interval);
        if values.is_empty() {
            return None;
        }
        let mut part = self.clone();
        part.assign(dead_end, variable, values);
        Some(part)
    }

    fn assign(&mut self, dead_end: &DeadEnd, variable: VariableIndex, values: Interval) {
        let is_telling = values != dead_end.bounds()[variable];
        match self.cube.binary_search_by_key(&variable, |entry| entry.0) {
            Ok(place) if is_telling => self.cube[place].1 = values,
            Ok(place) => _ = self.cube.remove(place),
            Err(place) if is_telling => self.cube.insert(place, (variable, values)),
            Err(_) => {}
        }
    }

    pub fn as_history(&self, dead_end: &DeadEnd) -> History {
        let mut history = dead_end.history.clone();
        for &(variable, values) in &self.cube {
            history.bounds[variable] = values;
        }
        history
    }

    pub fn may_pass(&self, dead_end: &DeadEnd, transition: &Transition) -> bool {
        transition.terms.iter().all(|term| term.guard.overlaps(self.values(dead_end, term.variable)))
    }

    /// Whether each of its states that allows one transition allows the `other` too, so that only chance picks between them.
    pub fn can_choose(&self, dead_end: &DeadEnd, transition: &Transition, other: &Transition) -> bool {
        other.terms.iter().all(|term| {
            let guard = transition.term(term.variable).map_or(Interval::ALL, |own| own.guard);
            term.guard.covers(self.values(dead_end, term.variable).intersection(guard))
        })
    }

    /// What is known after a transition that is not fatal, at the `node` that it leads to; `None` if it leaves the dead end.
    pub fn after(&self, scope: &Scope, dead_end: &DeadEnd, id: TransitionId, node: usize) -> Option<Belief> {
        if !dead_end.inner[id] {
            return None;
        }
        let mut after = Belief { node, cube: self.cube.clone() };
        for term in &scope.system.transitions[id].terms {
            let before = self.values(dead_end, term.variable).intersection(dead_end.staying(term));
            let values = term.image(before).intersection(dead_end.bounds()[term.variable]);
            if values.is_empty() {
                return None;
            }
            after.assign(dead_end, term.variable, values);
        }
        Some(after)
    }
}

impl From<Belief> for Beliefs {
    fn from(belief: Belief) -> Beliefs {
        Beliefs(vec![belief])
    }
}

impl Extend<Belief> for Beliefs {
    /// Two beliefs at one node become one that covers both.
    fn extend<I: IntoIterator<Item = Belief>>(&mut self, beliefs: I) {
        for belief in beliefs {
            let Some(known) = self.0.iter_mut().find(|known| known.node == belief.node) else {
                self.0.push(belief);
                continue;
            };
            known.cube = either(&known.cube, &belief.cube);
        }
    }
}
