//! Finds the transitions whose action may go on to end the game, after a cut.

use fixedbitset::FixedBitSet;

use super::{System, Transition, TransitionId};
use crate::prove::intervals::interval::{Interval, VariableIndex};
use crate::prove::intervals::relaxed::Relaxation;
use crate::prove::intervals::survival::Survival;
use crate::prove::model::{ControlPoint, PointId, WON};
use crate::prove::safeguard::Safeguard;

impl System<'_, '_> {
    /// Sets `may_die` and `may_win`, working back from the ends of actions.
    pub(super) fn find_risks(&mut self) {
        self.continuations = self.possible_where(|transition| transition.attempt.is_none());
        // A loop within an action ends if each round uses up a quota.
        let is_free =
            |&id: &TransitionId| self.transitions[id].attempt.is_none() && self.transitions[id].quota.is_none();
        let components = self.components(self.possible.ones().filter(is_free));
        let mut restless: Vec<PointId> = (0..self.points.len()).filter(|&point| self.is_halt(point)).collect();
        for id in self.possible.ones().filter(is_free) {
            let Transition { from, to, .. } = self.transitions[id];
            if components[from] == components[to] && Safeguard::Termination.holds() {
                restless.push(from);
            }
        }
        let mut deadly = self.leading_to(self.points.learned.get_index_of(&ControlPoint::Dead).into_iter().collect());
        if let Some(survival) = Survival::new(self) {
            deadly.retain(|&id| survival.is_risky(id));
        }
        for id in deadly.into_iter().chain(self.leading_to(restless)) {
            self.transitions[id].may_die = true;
        }
        for id in self.leading_to(vec![WON]) {
            self.transitions[id].may_win = true;
        }
    }

    /// The transitions after which the same action may get to one of these points.
    fn leading_to(&self, ends: Vec<PointId>) -> Vec<TransitionId> {
        let mut pending = ends.clone();
        let mut found = FixedBitSet::with_capacity(self.transitions.len());
        while let Some(point) = pending.pop() {
            for &id in self.incoming[point].iter().filter(|&&id| self.possible[id]) {
                if !found.put(id) && self.transitions[id].attempt.is_none() {
                    pending.push(self.transitions[id].from);
                }
            }
        }
        // Different actions can share a point after a cut. What a transition leaves behind may rule the end out.
        found.ones().filter(|&id| self.may_go_on_to(id, &self.hull, &ends)).collect()
    }

    /// Whether an action that takes this transition from a state within `bounds` surely sets a variable to one of some values.
    pub fn surely_brings(
        &self,
        id: TransitionId,
        bounds: &[Interval],
        (variable, wanted): (VariableIndex, Interval),
    ) -> bool {
        let transition = &self.transitions[id];
        if transition.brings(variable, wanted) {
            return true;
        }
        if !self.is_within(transition.to) {
            return false;
        }
        let after = transition.images(bounds);
        let sequels = self.outgoing[transition.to].clone().filter(|&sequel| self.possible[sequel]);
        let mut sequels = sequels.map(|sequel| &self.transitions[sequel]).filter(|sequel| sequel.may_pass(&after));
        sequels.all(|sequel| sequel.brings(variable, wanted))
    }

    /// Whether an action that takes this transition from a state within `bounds` may get to one of these points.
    pub fn may_go_on_to(&self, id: TransitionId, bounds: &[Interval], ends: &[PointId]) -> bool {
        let transition = &self.transitions[id];
        if ends.contains(&transition.to) {
            return true;
        }
        let after = transition.images(bounds);
        let relaxed = Relaxation::new(self, &self.continuations).explore([transition.to], &after);
        ends.iter().any(|&end| relaxed.reached[end])
    }
}
