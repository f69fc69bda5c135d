//! Relaxed reachability: what could happen if each variable kept every value that it has ever had.
//!
//! That over-approximates play, in time linear in the game. What it does not reach, no play reaches.
//! The way in which it reaches a transition is a *relaxed plan*, which is a good guess at a real one.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::interval::{Interval, Term, Update, VariableIndex};
use super::system::{Quota, System, TransitionId};
use crate::engine::Dice;
use crate::prove::model::PointId;

/// What to explore.
pub struct Relaxation<'a> {
    system: &'a System<'a, 'a>,
    allowed: &'a FixedBitSet,
    /// No variable ever leaves these.
    pub limits: Option<&'a [Interval]>,
    /// The exploration stops at the first of these that it takes.
    pub wanted: Option<&'a FixedBitSet>,
    /// Varies the order, and so the plan.
    pub dice: Option<&'a mut Dice>,
}

pub struct Relaxed {
    /// For each variable, the values that it can have.
    pub hull: Vec<Interval>,
    /// For each listed variable, a bit for each value within its hull that it has only jumped over, as a quest does when it fails.
    holes: Vec<u64>,
    pub reached: FixedBitSet,
    pub taken: FixedBitSet,
    /// The wanted transition that it stopped at.
    pub found: Option<TransitionId>,
    /// The taken transitions, first to last.
    order: Vec<TransitionId>,
    /// For each point, the transition by which it was first reached.
    reached_by: Vec<Option<TransitionId>>,
    /// Each time that a variable's hull grew: the variable, its hull before that, and the transition.
    growths: Vec<(VariableIndex, Interval, TransitionId)>,
}

/// A step of a relaxed plan.
pub struct PlanStep {
    pub transition: TransitionId,
    /// The values that it is meant to give a variable, if that is why it is in the plan.
    pub purpose: Option<(VariableIndex, Interval)>,
}

impl<'a> Relaxation<'a> {
    pub fn new(system: &'a System<'a, 'a>, allowed: &'a FixedBitSet) -> Relaxation<'a> {
        Relaxation { system, allowed, limits: None, wanted: None, dice: None }
    }

    pub fn until(self, wanted: &'a FixedBitSet) -> Relaxation<'a> {
        Relaxation { wanted: Some(wanted), ..self }
    }

    pub fn explore(mut self, origins: impl IntoIterator<Item = PointId>, start: &[Interval]) -> Relaxed {
        let system = self.system;
        let mut relaxed = Relaxed {
            hull: start.to_vec(),
            holes: vec![0; start.len()],
            reached: FixedBitSet::with_capacity(system.points.len()),
            taken: FixedBitSet::with_capacity(system.transitions.len()),
            found: None,
            order: Vec::new(),
            reached_by: vec![None; system.points.len()],
            growths: Vec::new(),
        };
        let mut extents = Extents::new(start);
        let mut queue = VecDeque::new();
        // For each variable, the transitions whose guard it has kept shut so far.
        let mut waiting: FxHashMap<VariableIndex, Vec<TransitionId>> = FxHashMap::default();
        for origin in origins {
            relaxed.reached.insert(origin);
            self.enqueue(origin, &mut queue);
        }
        while let Some(id) = queue.pop_front() {
            let transition = &system.transitions[id];
            if let Some(shut) = transition.terms.iter().find(|term| !relaxed.opens(term)) {
                waiting.entry(shut.variable).or_default().push(id);
                continue;
            }
            relaxed.taken.insert(id);
            relaxed.order.push(id);
            if self.wanted.is_some_and(|wanted| wanted[id]) {
                relaxed.found = Some(id);
                break;
            }
            for term in transition.terms.iter().filter(|term| term.update != Update::Keep) {
                let limit = self.limits.map_or(term.range, |limits| limits[term.variable]);
                let before = relaxed.hull[term.variable];
                let has_grown = match term.update {
                    Update::Set(value) if system.variables.all[term.variable].fits_in_bits() => {
                        limit.contains(value) && relaxed.add_value(term.variable, value)
                    }
                    _ => {
                        relaxed.hull[term.variable] =
                            before.hull(extents.extend(term, transition.quota).intersection(limit));
                        relaxed.hull[term.variable] != before
                    }
                };
                if has_grown {
                    relaxed.growths.push((term.variable, before, id));
                    queue.extend(waiting.remove(&term.variable).unwrap_or_default());
                }
            }
            if !relaxed.reached.put(transition.to) {
                relaxed.reached_by[transition.to] = Some(id);
                self.enqueue(transition.to, &mut queue);
            }
        }
        system.spend(relaxed.order.len() + start.len() / 4);
        relaxed
    }

    fn enqueue(&mut self, point: PointId, queue: &mut VecDeque<TransitionId>) {
        let first = queue.len();
        queue.extend(self.system.outgoing[point].clone().filter(|&id| self.allowed[id]));
        if let Some(dice) = &mut self.dice {
            for place in first..queue.len() {
                queue.swap(place, dice.below(place as u64 + 1) as usize);
            }
        }
    }
}

/// How far each variable can get: to a base, and from there by all the gains and losses that have a quota.
struct Extents {
    bases: Vec<Interval>,
    /// For each variable, the sum of those losses and of those gains.
    sums: Vec<Interval>,
    /// For each variable, the values that the terms so far can leave in it. A count that is capped stays so, whatever the sums.
    images: Vec<Interval>,
    /// What each quota has put into those sums.
    counted: FxHashMap<(Quota, VariableIndex), Interval>,
}

impl Extents {
    fn new(start: &[Interval]) -> Extents {
        Extents {
            bases: start.to_vec(),
            sums: vec![Interval::only(0); start.len()],
            images: start.to_vec(),
            counted: FxHashMap::default(),
        }
    }

    /// Allows for one more term, and gives how far its variable can now get.
    fn extend(&mut self, term: &Term, quota: Option<Quota>) -> Interval {
        let base = &mut self.bases[term.variable];
        let sum = &mut self.sums[term.variable];
        let quota = quota.filter(|quota| quota.variable != term.variable && term.guard.low != term.guard.high);
        match (term.update, quota) {
            (Update::Add(change), Some(quota)) => {
                let counted = self.counted.entry((quota, term.variable)).or_insert(Interval::only(0));
                let most = counted.hull(Interval::only(change.saturating_mul(quota.times).clamp(-(1 << 34), 1 << 34)));
                *sum = Interval::new(sum.low + most.low - counted.low, sum.high + most.high - counted.high);
                *counted = most;
            }
            (Update::Add(change), None) if change > 0 => base.high = base.high.max(term.apply(term.guard.high)),
            (Update::Add(_), None) => base.low = base.low.min(term.apply(term.guard.low)),
            (Update::Set(value), _) => *base = base.hull(Interval::only(value)),
            (Update::Keep, _) => {}
        }
        let images = &mut self.images[term.variable];
        let image = term.image(term.range);
        *images = images.hull(match term.update {
            Update::Add(change) if change > 0 => Interval::new(images.low, image.high),
            Update::Add(_) => Interval::new(image.low, images.high),
            Update::Set(_) | Update::Keep => image,
        });
        Interval::new(base.low + sum.low, base.high + sum.high).intersection(*images)
    }
}

impl Relaxed {
    /// Whether the variable can have a value that passes the term's guard.
    pub fn opens(&self, term: &Term) -> bool {
        let passing = term.guard.intersection(self.hull[term.variable]);
        let holes = self.holes[term.variable];
        !passing.is_empty() && (holes == 0 || passing.bits() & !holes != 0)
    }

    /// For a variable that fits in bits. Says whether the value is new.
    fn add_value(&mut self, variable: VariableIndex, value: i64) -> bool {
        let known = self.hull[variable].bits() & !self.holes[variable];
        let added = Interval::only(value).bits();
        self.hull[variable] = self.hull[variable].hull(Interval::only(value));
        self.holes[variable] = self.hull[variable].bits() & !(known | added);
        known & added == 0
    }

    pub fn halts(&self, system: &System) -> bool {
        self.reached.ones().any(|point| system.is_halt(point))
    }

    /// The transitions that the found one rests on, and itself, in the order in which they were taken.
    pub fn plan(&self, system: &System) -> Option<Vec<PlanStep>> {
        let mut growths: FxHashMap<VariableIndex, Vec<(Interval, TransitionId)>> = FxHashMap::default();
        for &(variable, before, id) in &self.growths {
            growths.entry(variable).or_default().push((before, id));
        }
        let mut purposes = FxHashMap::default();
        let mut pending = vec![(self.found?, None)];
        while let Some((id, purpose)) = pending.pop() {
            if let Some(known) = purposes.get_mut(&id) {
                *known = purpose.or(*known);
                continue;
            }
            purposes.insert(id, purpose);
            let transition = &system.transitions[id];
            pending.extend(self.reached_by[transition.from].map(|id| (id, None)));
            for term in &transition.terms {
                let growths = growths.get(&term.variable).map_or(&[][..], Vec::as_slice);
                if system.variables.all[term.variable].fits_in_bits() {
                    let is_needed = growths.first().is_some_and(|(start, _)| !start.overlaps(term.guard));
                    let mut setters = growths.iter().map(|&(_, setter)| setter);
                    let setter = setters
                        .find(|&setter| is_needed && system.transitions[setter].brings(term.variable, term.guard));
                    pending.extend(setter.map(|setter| (setter, Some((term.variable, term.guard)))));
                    continue;
                }
                let needed = growths.partition_point(|(before, _)| !before.overlaps(term.guard));
                let Some(&(first, _)) = growths[..needed].first() else { continue };
                let sign = if term.guard.low > first.high { 1 } else { -1 };
                if let Some(income) = self.income_for(system, id, term, growths, needed) {
                    pending.push((income, Some((term.variable, term.guard))));
                    continue;
                }
                // Gains add up, so all of them count, back to the last time that the variable was set.
                for &(_, supporter) in growths[..needed].iter().rev() {
                    let gain = system.transitions[supporter].gain(term.variable);
                    if gain * sign >= 0 {
                        pending.push((supporter, Some((term.variable, term.guard))));
                    }
                    if gain == 0 {
                        break;
                    }
                }
            }
        }
        let step = |&transition: &TransitionId| Some(PlanStep { transition, purpose: *purposes.get(&transition)? });
        Some(self.order.iter().filter_map(step).collect())
    }

    /// A gain that can be repeated at no cost, if that is less trouble than the first `needed` of a count's `growths`.
    fn income_for(
        &self,
        system: &System,
        user: TransitionId,
        term: &Term,
        growths: &[(Interval, TransitionId)],
        needed: usize,
    ) -> Option<TransitionId> {
        /// So many repeats on one spot are as much trouble as one walk to something that lies about.
        const REPEATS_A_WALK: i64 = 20;
        let shortfall = term.guard.low - growths[0].0.high;
        if needed <= 2 || shortfall <= 0 {
            return None;
        }
        let is_income = |&id: &TransitionId| {
            let transition = &system.transitions[id];
            transition.quota.is_none()
                && transition.gain(term.variable).saturating_mul(REPEATS_A_WALK * needed as i64) >= shortfall
                && transition.terms.iter().all(|own| own.variable == term.variable || own.update == Update::Keep)
        };
        let income = growths.iter().map(|&(_, id)| id).find(is_income)?;
        // One that came later may itself rest on the user.
        self.order.iter().copied().find(|&id| id == income || id == user).filter(|&first| first != user)
    }
}
