//! Reasons about the past: given that play has come to a state within some bounds, what can it have done on the way?
//!
//! A flag that is only ever set, and is still clear, was always clear, so nothing behind it has happened.
//! That limits which losses a count can have had, and the flags that are set tell which gains it surely had.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::interval::{Interval, Term, Update, VariableIndex, interval_in};
use super::relaxed::Relaxation;
use super::system::{Quota, System, TransitionId};
use crate::prove::model::PointId;
use crate::prove::safeguard::Safeguard;

/// For a variable that has come further than this from its start, only the first steps are landmarks.
const MOST_LANDMARKS: i64 = 64;

/// No play fits what was assumed.
#[derive(Debug)]
pub struct Contradiction;

/// Transitions of which play has surely taken at least one.
pub type Landmark = Vec<TransitionId>;

/// What is known of a state, and of every play that leads to it.
#[derive(Clone)]
pub struct History {
    pub point: PointId,
    /// For each variable, the values that it may hold in the state.
    pub bounds: Vec<Interval>,
    /// The transitions that such a play may have taken.
    pub taken: FixedBitSet,
}

impl History {
    pub fn of_any_state_at(system: &System, point: PointId) -> History {
        History { point, bounds: system.bounds_at(point), taken: system.possible.clone() }
    }

    /// Says whether that was news.
    pub fn narrow(&mut self, variable: VariableIndex, interval: Interval) -> Result<bool, Contradiction> {
        let before = self.bounds[variable];
        self.bounds[variable] = before.intersection(interval);
        if self.bounds[variable].is_empty() { Err(Contradiction) } else { Ok(self.bounds[variable] != before) }
    }

    /// Draws each kind of conclusion once, and says whether any was news.
    pub fn tighten(&mut self, system: &System) -> Result<bool, Contradiction> {
        system.spend(3 * self.taken.count_ones(..));
        let mut is_news = self.replay(system)?;
        let mut sums: Vec<[i64; 2]> = vec![[0; 2]; self.bounds.len()];
        let mut counted = FxHashSet::default();
        let landmarks = self.landmarks(system);
        for landmark in &landmarks {
            let first = landmark.first().ok_or(Contradiction)?;
            is_news |= self.add_aftermath(system, landmark)?;
            for term in &system.transitions[*first].terms {
                let Update::Add(change) = term.update else { continue };
                sums[term.variable][usize::from(change > 0)] +=
                    sure_gain(system, landmark, term.variable, change.signum(), &mut counted);
            }
        }
        for (variable, &[sure_losses, sure_gains]) in sums.iter().enumerate() {
            for (sign, sure) in [(1, sure_gains), (-1, sure_losses)] {
                if sure > 0
                    && let Some(losses) = self.losses(system, variable, sign)
                {
                    let lost = losses.iter().map(|(quota, loss)| quota.times.saturating_mul(*loss).min(1 << 34)).sum();
                    let least = least_count(system, variable, sign, sure - lost, lost);
                    is_news |= self.narrow(variable, Interval::at_least(least).signed(sign))?;
                }
            }
        }
        // The rest is slow, and after any news there is another round.
        if is_news {
            return Ok(true);
        }
        let mut gained = (0..sums.len()).filter(|&variable| sums[variable][1] > 0);
        if self.cannot_be_entered(system) || gained.any(|count| self.was_too_low_for(system, &landmarks, count)) {
            return Err(Contradiction);
        }
        Ok(false)
    }

    /// Whether a count that only rises was too low, before some sure gains, for play to get to any of them.
    /// Whoever needs two tanks to get into a cave, and finds two more there, cannot have three.
    fn was_too_low_for(&self, system: &System, landmarks: &[Landmark], count: VariableIndex) -> bool {
        let most = self.bounds[count].high;
        if most >= system.hull[count].high || !system.is_one_way[count] && Safeguard::LateGains.holds() {
            return false;
        }
        let mut counted = FxHashSet::default();
        let gains = landmarks.iter().map(|landmark| (landmark, sure_gain(system, landmark, count, 1, &mut counted)));
        let mut late: Vec<(&Landmark, i64)> = gains.filter(|&(_, gain)| gain > 0).collect();
        let mut limits = system.hull.clone();
        while !late.is_empty() {
            limits[count].high = most - late.iter().map(|(_, gain)| gain).sum::<i64>();
            let mut relaxation = Relaxation::new(system, &self.taken);
            relaxation.limits = Some(&limits);
            let within_reach = relaxation.explore([system.start.point], &system.start.bounds()).taken;
            let before = late.len();
            late.retain(|(landmark, _)| !landmark.iter().any(|&id| within_reach[id]));
            if late.len() == before {
                return true;
            }
        }
        false
    }

    /// Adds the aftermath that a landmark's transitions have in common. Says whether that was news.
    fn add_aftermath(&mut self, system: &System, landmark: &Landmark) -> Result<bool, Contradiction> {
        // The landmark's own action may not be over yet.
        if system.is_within(self.point) {
            return Ok(false);
        }
        let (&first, others) = landmark.split_first().ok_or(Contradiction)?;
        let mut is_news = false;
        for &(variable, values) in &system.aftermaths[first] {
            let widened = |values: Interval, &id: &TransitionId| {
                let other = interval_in(&system.aftermaths[id], variable);
                other.filter(|_| !values.covers(self.bounds[variable])).map(|other| values.hull(other))
            };
            if let Some(values) = others.iter().try_fold(values, widened) {
                is_news |= self.narrow(variable, values)?;
            }
        }
        Ok(is_news)
    }

    /// Explores from the start, without the transitions after which the bounds could not be met any more.
    fn replay(&mut self, system: &System) -> Result<bool, Contradiction> {
        let known = self.taken.count_ones(..);
        for variable in 0..self.bounds.len() {
            self.drop_wrong_turns(system, variable);
        }
        // A variable can have been above its bounds only at a value from which something brings it down.
        let mut limits = self.bounds.clone();
        for term in self.taken.ones().flat_map(|id| &system.transitions[id].terms) {
            if term.update != Update::Keep && Safeguard::Returns.holds() {
                let hull = system.hull[term.variable];
                let limit = &mut limits[term.variable];
                for sign in [1, -1] {
                    let moved = term.moved(hull, sign);
                    if !moved.is_empty() && sign > 0 {
                        limit.low = limit.low.min(moved.low);
                    } else if !moved.is_empty() {
                        limit.high = limit.high.max(moved.high);
                    }
                }
            }
        }
        let start = system.start.bounds();
        for (limit, &first) in limits.iter_mut().zip(&start) {
            *limit = limit.hull(first);
        }
        let mut allowed = self.taken.clone();
        for id in self.taken.ones() {
            let mut terms = system.transitions[id].terms.iter();
            allowed.set(id, terms.all(|term| term.image(limits[term.variable]).overlaps(limits[term.variable])));
        }
        let mut relaxation = Relaxation::new(system, &allowed);
        relaxation.limits = Some(&limits);
        let relaxed = relaxation.explore([system.start.point], &start);
        if !relaxed.reached[self.point] {
            return Err(Contradiction);
        }
        // A play that took any other transition could not have come to this point afterwards.
        let leading_here = system.points_before(self.point, &relaxed.taken);
        self.taken.clear();
        self.taken.extend(relaxed.taken.ones().filter(|&id| leading_here[system.transitions[id].to]));
        let mut is_news = self.taken.count_ones(..) != known;
        for (variable, hull) in relaxed.hull.into_iter().enumerate() {
            is_news |= self.narrow(variable, hull)?;
        }
        Ok(is_news)
    }

    /// No transition was taken that sets a variable to a value from which nothing leads into its bounds.
    /// Whoever is sworn to one house has never been sworn to another.
    fn drop_wrong_turns(&mut self, system: &System, variable: VariableIndex) {
        let hull = system.hull[variable];
        if hull.high - hull.low < 2 || self.bounds[variable] == hull || !system.variables.all[variable].fits_in_bits() {
            return;
        }
        let writers = system.writers[variable].iter().copied().filter(|&id| self.taken[id]);
        let mut setters: Vec<(TransitionId, &Term)> =
            writers.filter_map(|id| Some((id, system.transitions[id].term(variable)?))).collect();
        let mut leading_there = self.bounds[variable].bits();
        loop {
            let before = leading_there;
            for (_, term) in setters.extract_if(.., |(_, term)| term.image(hull).bits() & before != 0) {
                leading_there |= term.guard.bits();
            }
            if leading_there == before || !Safeguard::Detours.holds() {
                break;
            }
        }
        for (id, _) in setters {
            self.taken.remove(id);
        }
    }

    /// One for each value that a variable has had to get past, on its way from the start into its bounds.
    pub fn landmarks(&self, system: &System) -> Vec<Landmark> {
        let mut landmarks = Vec::new();
        for (variable, (&start, bounds)) in system.start.values.iter().zip(&self.bounds).enumerate() {
            let sign = if start < bounds.low { 1 } else { -1 };
            let first = start * sign;
            let distance = bounds.signed(sign).low - first;
            // "Some coin has been picked up" tells nothing, and is slow to list.
            if system.variables.all[variable].is_count() && (distance > MOST_LANDMARKS || system.is_plentiful(variable))
            {
                continue;
            }
            for passed in (first..).take(distance.clamp(0, MOST_LANDMARKS) as usize) {
                let before = Interval::at_most(passed).signed(sign);
                let after = Interval::at_least(passed + 1).signed(sign);
                let crosses = |&id: &TransitionId| {
                    self.taken[id]
                        && system.transitions[id].term(variable).is_some_and(|term| term.image(before).overlaps(after))
                };
                landmarks.push(system.writers[variable].iter().copied().filter(crosses).collect());
            }
        }
        // A transition is counted for the first landmark that has it. "This chest" says more than "some chest".
        let quota = |id: &TransitionId| system.transitions[*id].quota;
        landmarks.sort_by_cached_key(|landmark: &Landmark| {
            (landmark.iter().any(|id| quota(id).is_none() || quota(id) != quota(&landmark[0])), landmark.len())
        });
        landmarks
    }

    /// The listed variables that the landmarks ask about and that may still hold several values, the most asked first.
    pub fn open_questions(&self, system: &System) -> Vec<VariableIndex> {
        let mut askers = vec![0; self.bounds.len()];
        for id in self.landmarks(system).into_iter().flatten() {
            for term in system.transitions[id].terms.iter().filter(|term| term.update == Update::Keep) {
                askers[term.variable] += usize::from(!term.guard.covers(self.bounds[term.variable]));
            }
        }
        let is_open = |&variable: &VariableIndex| {
            let bounds = self.bounds[variable];
            askers[variable] > 0 && bounds.low < bounds.high && !system.variables.all[variable].is_count()
        };
        let mut variables: Vec<VariableIndex> = (0..askers.len()).filter(is_open).collect();
        variables.sort_by_key(|&variable| Reverse(askers[variable]));
        variables
    }

    /// The most that a count can have lost by each use of each quota; `None` if its losses have no limit.
    /// With a `sign` of -1, the same for its gains.
    pub fn losses(&self, system: &System, variable: VariableIndex, sign: i64) -> Option<FxHashMap<Quota, i64>> {
        let mut losses = FxHashMap::default();
        for &id in system.writers[variable].iter().filter(|&&id| self.taken[id]) {
            let transition = &system.transitions[id];
            match transition.term(variable)?.update {
                Update::Add(change) if change * sign < 0 => {
                    let loss = losses.entry(transition.quota?).or_insert(0);
                    *loss = change.abs().max(*loss);
                }
                Update::Set(_) => return None,
                Update::Add(_) | Update::Keep => {}
            }
        }
        Some(losses)
    }

    /// Whether, for some of the variables, the start is outside the bounds and no transition leads into them.
    /// So a thing that is only ever traded for another cannot just be gone. Petri nets call this a trap.
    pub fn cannot_be_entered(&self, system: &System) -> bool {
        let mut is_kept: Vec<bool> =
            self.bounds.iter().zip(&system.hull).map(|(bounds, hull)| bounds != hull).collect();
        let excludes_start = |variable: VariableIndex| !self.bounds[variable].contains(system.start.values[variable]);
        let mut excluding = (0..is_kept.len()).filter(|&variable| excludes_start(variable)).count();
        let mut pending: Vec<TransitionId> = self.taken.ones().collect();
        let mut is_pending = self.taken.clone();
        while let Some(id) = pending.pop().filter(|_| excluding > 0) {
            is_pending.remove(id);
            let terms = &system.transitions[id].terms;
            let before =
                |term: &Term| term.preimage(self.bounds[term.variable]).intersection(system.hull[term.variable]);
            if terms.iter().any(|term| is_kept[term.variable] && before(term).is_empty()) {
                continue;
            }
            for term in terms {
                if is_kept[term.variable] && !self.bounds[term.variable].covers(before(term)) {
                    is_kept[term.variable] = false;
                    excluding -= usize::from(excludes_start(term.variable));
                    for &other in &system.mentions[term.variable] {
                        if self.taken[other] && !is_pending.put(other) {
                            pending.push(other);
                        }
                    }
                }
            }
        }
        excluding > 0
    }
}

/// What a landmark has surely added to a count, times `sign`. It is 0 if one of its transitions is already `counted`.
pub fn sure_gain(
    system: &System,
    landmark: &Landmark,
    variable: VariableIndex,
    sign: i64,
    counted: &mut FxHashSet<(VariableIndex, TransitionId)>,
) -> i64 {
    let gain = landmark.iter().map(|&id| system.transitions[id].gain(variable) * sign).min().unwrap_or(0);
    let is_counted = landmark.iter().any(|&id| counted.contains(&(variable, id)));
    if gain <= 0 || is_counted && Safeguard::Landmarks.holds() {
        return 0;
    }
    counted.extend(landmark.iter().map(|&id| (variable, id)));
    gain
}

/// The least that a count can hold, times `sign`, if its changes add up to `balance` or more and its losses to `lost` at most.
pub fn least_count(system: &System, variable: VariableIndex, sign: i64, balance: i64, lost: i64) -> i64 {
    let by_sum = system.start.values[variable] * sign + balance;
    // Gains past the end of its range are lost, and all the losses may have come after that.
    let from_full = system.variables.all[variable].range.signed(sign).high - lost;
    if Safeguard::Ceilings.holds() { by_sum.min(from_full) } else { by_sum }
}
