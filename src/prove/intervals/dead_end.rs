//! What can be concluded about a dead end, from the assumption that there is one.
//!
//! A *dead end* is a bottom strongly connected component of the game's states: play can go from each of its
//! states to each other, and nowhere else but to its death. All play can get to one. So nothing irreversible
//! can be done in a dead end: each chest in reach is open, and each door whose key is held.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::history::{Contradiction, History, least_count, sure_gain};
use super::interval::{Interval, Term, Update, VariableIndex};
use super::system::{System, Transition, TransitionId};
use crate::prove::model::{PointId, WON};
use crate::prove::safeguard::Safeguard;

/// The most losses of one count for which [`DeadEnd::balance`] asks what each brings back.
const MOST_LOSSES: usize = 200;
/// The variables that [`DeadEnd::probe`] tries.
const MOST_PROBED: usize = 16;

/// Which dead ends are looked for.
pub struct Scope<'a> {
    pub system: &'a System<'a, 'a>,
    /// The transitions that may end play, which the player can be trusted not to take.
    pub fatal: FixedBitSet,
    /// The points whose dead ends have been dealt with.
    pub excluded: FixedBitSet,
}

impl<'a> Scope<'a> {
    /// For the goal, to win is the way out of a dead end. For a quest, it ends play as death does.
    pub fn new(system: &'a System<'a, 'a>, is_for_goal: bool) -> Scope<'a> {
        let is_fatal = |transition: &Transition| {
            transition.may_die && Safeguard::Survival.holds()
                || transition.may_win && !is_for_goal && Safeguard::Endings.holds()
        };
        Scope {
            system,
            fatal: system.possible_where(is_fatal),
            excluded: FixedBitSet::with_capacity(system.points.len()),
        }
    }
}

/// What is known of any dead end that holds the history's point, the *anchor*.
#[derive(Clone)]
pub struct DeadEnd {
    /// Its bounds hold for every state of the dead end.
    pub history: History,
    /// The transitions that may be taken within it. Any other that is not fatal is an *exit*, so none of its states allows one.
    pub inner: FixedBitSet,
    /// Those of the scope's fatal transitions that may be fatal within these bounds too.
    pub fatal: FixedBitSet,
    /// Points that it surely holds.
    pub sure: FixedBitSet,
    /// For each variable, the values between which inner transitions may take it both up and down.
    /// Outside them, it has one value throughout.
    pub swings: Vec<Interval>,
}

impl DeadEnd {
    pub fn at(scope: &Scope, anchor: PointId) -> DeadEnd {
        let system = scope.system;
        let mut sure = FixedBitSet::with_capacity(system.points.len());
        sure.insert(anchor);
        let history = History::of_any_state_at(system, anchor);
        DeadEnd {
            history,
            inner: system.possible.clone(),
            fatal: scope.fatal.clone(),
            sure,
            swings: system.hull.clone(),
        }
    }

    pub fn bounds(&self) -> &[Interval] {
        &self.history.bounds
    }

    pub fn is_exit(&self, id: TransitionId) -> bool {
        !self.inner[id] && !self.fatal[id]
    }

    /// What is known if it is one or the other.
    pub fn either(mut self, other: &DeadEnd) -> DeadEnd {
        for (variable, bounds) in self.history.bounds.iter_mut().enumerate() {
            *bounds = bounds.hull(other.history.bounds[variable]);
            self.swings[variable] = self.swings[variable].hull(other.swings[variable]);
        }
        self.history.taken.union_with(&other.history.taken);
        self.inner.union_with(&other.inner);
        self.fatal.union_with(&other.fatal);
        self.sure.intersect_with(&other.sure);
        self
    }

    /// Whether the variable may go back and forth between `value` and the one below it.
    pub fn swings_across(&self, variable: VariableIndex, value: i64) -> bool {
        let swing = self.swings[variable];
        swing.low < value && value <= swing.high && Safeguard::Swings.holds()
    }

    /// For each point, the number of its *node*: the points between which the player moves freely, with no value changed.
    pub fn nodes(&self, scope: &Scope) -> Vec<usize> {
        let system = scope.system;
        let is_free = |&id: &TransitionId| {
            let transition = &system.transitions[id];
            let keeps = |term: &Term| term.update == Update::Keep || self.swings[term.variable].is_empty();
            transition.surely_passes(self.bounds()) && transition.terms.iter().all(keeps)
        };
        system.spend(self.inner.count_ones(..) + system.points.len());
        system.components(self.inner.difference(&self.fatal).filter(is_free))
    }

    /// Finds the ways of an action that may win the game from some states, but not from these. Says whether there were any.
    pub fn rule_out_wins(&mut self, system: &System, action: TransitionId) -> bool {
        let mut is_news = false;
        for id in system.transitions[action].siblings.clone() {
            let transition = &system.transitions[id];
            let is_in_doubt = self.fatal[id] && !transition.may_die && transition.may_pass(self.bounds());
            if is_in_doubt && !system.may_go_on_to(id, self.bounds(), &[WON]) {
                self.fatal.remove(id);
                is_news = true;
            }
        }
        is_news
    }

    /// Draws conclusions until there are no more.
    pub fn propagate(&mut self, scope: &Scope) -> Result<(), Contradiction> {
        loop {
            loop {
                let has_dropped = self.drop_exits(scope)?;
                if !self.shut_exits(scope)? && !has_dropped {
                    break;
                }
            }
            if !self.history.tighten(scope.system)? {
                return Ok(());
            }
            self.inner.intersect_with(&self.history.taken);
        }
    }

    /// What follows if a variable holds one of these values throughout.
    pub fn assuming(&self, scope: &Scope, variable: VariableIndex, values: Interval) -> Result<DeadEnd, Contradiction> {
        let mut case = self.clone();
        case.history.narrow(variable, values)?;
        case.propagate(scope)?;
        Ok(case)
    }

    /// The values with which an inner transition can pass this term and stay within the dead end.
    pub fn staying(&self, term: &Term) -> Interval {
        let bounds = self.bounds()[term.variable];
        let swing = self.swings[term.variable];
        term.unchanged().intersection(bounds).hull(term.preimage(swing).intersection(swing).intersection(bounds))
    }

    /// Finds the inner transitions that could not be undone, which are exits. Says whether there were any.
    fn drop_exits(&mut self, scope: &Scope) -> Result<bool, Contradiction> {
        let system = scope.system;
        system.spend(2 * self.inner.count_ones(..) + self.swings.len() / 2);
        let mut spans = vec![[Interval::EMPTY; 2]; self.swings.len()];
        for term in self.inner.ones().flat_map(|id| &system.transitions[id].terms) {
            if term.update != Update::Keep {
                let bounds = self.bounds()[term.variable];
                for (span, sign) in spans[term.variable].iter_mut().zip([1, -1]) {
                    let moved = term.moved(bounds, sign).intersection(term.preimage(bounds));
                    *span = span.hull(moved).hull(term.image(moved));
                }
            }
        }
        for (swing, [up, down]) in self.swings.iter_mut().zip(spans) {
            *swing = up.intersection(down);
        }
        let mut inner = self.inner.clone();
        for id in self.inner.ones() {
            let transition = &system.transitions[id];
            let stays =
                !scope.excluded[transition.to] && transition.terms.iter().all(|term| !self.staying(term).is_empty());
            inner.set(id, stays);
        }
        let mut points = system.points_after(self.history.point, &inner);
        points.intersect_with(&system.points_before(self.history.point, &inner));
        if !self.sure.is_subset(&points) {
            return Err(Contradiction);
        }
        for id in self.inner.ones() {
            if !(points[system.transitions[id].from] && points[system.transitions[id].to]) {
                inner.remove(id);
            }
        }
        Ok(std::mem::replace(&mut self.inner, inner) != self.inner)
    }

    /// Narrows the bounds so that no exit is open at a sure point, and finds more sure points. Says whether the bounds changed.
    fn shut_exits(&mut self, scope: &Scope) -> Result<bool, Contradiction> {
        let system = scope.system;
        let mut is_news = false;
        let mut pending: Vec<PointId> = self.sure.ones().collect();
        while let Some(point) = pending.pop() {
            let mut next = system.outgoing[point].start;
            while next < system.outgoing[point].end {
                let siblings = system.transitions[next].siblings.clone();
                next = siblings.end;
                is_news |= self.judge_action(scope, siblings, &mut pending)?;
            }
        }
        for cube in &system.unsettled {
            is_news |= self.rule_out(cube.iter().copied())?;
        }
        Ok(is_news)
    }

    /// For an action at a sure point, which must go one of its ways that are no exits. Adds the new sure points to `found`.
    fn judge_action(
        &mut self,
        scope: &Scope,
        siblings: std::ops::Range<usize>,
        found: &mut Vec<PointId>,
    ) -> Result<bool, Contradiction> {
        let system = scope.system;
        let mut is_news = false;
        for id in siblings.clone().filter(|&id| system.possible[id]) {
            if self.is_exit(id) {
                is_news |=
                    self.rule_out(system.transitions[id].terms.iter().map(|term| (term.variable, term.guard)))?;
            }
        }
        let is_open = |this: &DeadEnd, id: usize| {
            (this.inner[id] || this.fatal[id]) && system.transitions[id].may_pass(this.bounds())
        };
        let first = siblings.clone().find(|&id| is_open(self, id)).ok_or(Contradiction)?;
        for variable in system.transitions[first].terms.iter().map(|term| term.variable) {
            let mut hull = Interval::EMPTY;
            for id in siblings.clone().filter(|&id| is_open(self, id)) {
                hull = hull.hull(match system.transitions[id].term(variable) {
                    Some(term) if self.fatal[id] => term.guard,
                    Some(term) => self.staying(term),
                    None => Interval::ALL,
                });
            }
            is_news |= self.narrow_by_one_state(variable, hull)?;
        }
        let ends_alike = |id: usize| !self.fatal[id] && system.transitions[id].to == system.transitions[first].to;
        let all_end_alike = siblings.clone().filter(|&id| is_open(self, id)).all(ends_alike);
        for id in siblings.filter(|&id| self.inner[id] && !self.fatal[id]) {
            let transition = &system.transitions[id];
            let is_sure = all_end_alike && id == first || transition.surely_passes(&self.history.bounds);
            if is_sure && !self.sure.put(transition.to) {
                found.push(transition.to);
            }
        }
        Ok(is_news)
    }

    /// Some state of the dead end is outside this cube. If only one variable can make it so, that one does.
    fn rule_out(&mut self, cube: impl Iterator<Item = (VariableIndex, Interval)>) -> Result<bool, Contradiction> {
        let mut open = cube.filter(|&(variable, interval)| !interval.covers(self.history.bounds[variable]));
        match (open.next(), open.next()) {
            (None, _) => Err(Contradiction),
            (Some((variable, interval)), None) => {
                self.narrow_by_one_state(variable, self.history.bounds[variable].without(interval))
            }
            _ => Ok(false),
        }
    }

    /// Some state of the dead end has the variable within `interval`. So all have, but for where it swings.
    fn narrow_by_one_state(&mut self, variable: VariableIndex, mut interval: Interval) -> Result<bool, Contradiction> {
        if !interval.overlaps(self.bounds()[variable]) {
            return Err(Contradiction);
        }
        if self.swings_across(variable, interval.low) {
            interval.low = self.swings[variable].low;
        }
        if self.swings_across(variable, interval.high + 1) {
            interval.high = self.swings[variable].high;
        }
        self.history.narrow(variable, interval)
    }

    /// Those of the history's open questions that have one answer throughout the dead end.
    fn open_questions(&self, scope: &Scope) -> Vec<VariableIndex> {
        let mut questions = self.history.open_questions(scope.system);
        questions.retain(|&variable| self.swings[variable].is_empty());
        questions
    }

    /// Assumes the lowest and the highest value of a few variables in turn, and drops each that leads to a contradiction.
    /// Says whether any did.
    pub fn probe(&mut self, scope: &Scope) -> Result<bool, Contradiction> {
        let mut is_news = false;
        for variable in self.open_questions(scope).into_iter().take(MOST_PROBED) {
            let bounds = self.bounds()[variable];
            for value in [bounds.low, bounds.high].map(Interval::only) {
                if self.assuming(scope, variable, value).is_err() {
                    is_news |= self.history.narrow(variable, bounds.without(value))?;
                }
            }
        }
        Ok(is_news)
    }

    /// Whether each case of a few variables leads to a contradiction, as when either of two rivals gives a seal.
    pub fn fails_in_every_case(&self, scope: &Scope, splits_left: usize) -> bool {
        if splits_left == 0 || scope.system.is_spent() {
            return false;
        }
        let Some(&variable) = self.open_questions(scope).first() else { return false };
        let fails_with = |values: Interval| match self.assuming(scope, variable, values) {
            Ok(case) => case.fails_in_every_case(scope, splits_left - 1),
            Err(Contradiction) => true,
        };
        let lowest = self.bounds()[variable].low;
        fails_with(Interval::only(lowest)) && fails_with(Interval::at_least(lowest + 1))
    }

    /// Raises the lower bound of a count by setting each loss against the gains that follow from it, as when the room
    /// behind a door holds another key. Says whether that was news.
    pub fn balance(&mut self, scope: &Scope, variable: VariableIndex) -> Result<bool, Contradiction> {
        let system = scope.system;
        let Some(losses) = self.history.losses(system, variable, 1) else { return Ok(false) };
        let mut counted = FxHashSet::default();
        let mut new_gains = |history: &History| -> i64 {
            history
                .landmarks(system)
                .iter()
                .map(|landmark| sure_gain(system, landmark, variable, 1, &mut counted))
                .sum()
        };
        let mut balance = new_gains(&self.history);
        let lost = losses.iter().map(|(quota, loss)| quota.times.saturating_mul(*loss).min(1 << 34)).sum();
        let is_short = |balance| least_count(system, variable, 1, balance, lost) <= self.bounds()[variable].high;
        if losses.len() > MOST_LOSSES {
            return Ok(false);
        }
        let mut losses: Vec<_> = losses.into_iter().collect();
        losses.sort_by_key(|(quota, loss)| {
            (!quota.afterwards.covers(self.bounds()[quota.variable]), quota.variable, *loss)
        });
        for (quota, loss) in losses {
            if is_short(balance) {
                return Ok(false);
            }
            let mut net_loss = quota.times.saturating_mul(loss).min(1 << 34);
            if !quota.afterwards.covers(self.bounds()[quota.variable]) {
                net_loss = match self.assuming(scope, quota.variable, quota.afterwards) {
                    Ok(spent) => (net_loss - new_gains(&spent.history)).max(0),
                    Err(Contradiction) => 0,
                };
            }
            balance -= net_loss;
        }
        self.history.narrow(variable, Interval::at_least(least_count(system, variable, 1, balance, lost)))
    }
}
