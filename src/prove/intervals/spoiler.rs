//! Plays badly on purpose, to turn a dead end that could not be ruled out into a real softlock.
//!
//! It does all that the suspect's history allows, and wastes all that can be wasted. A state counts as stuck
//! only once relaxed reachability shows that the target is out of reach from it.

use fixedbitset::FixedBitSet;

use super::history::History;
use super::interval::Update;
use super::planner::{MOST_REPEATS, Objective, Planner, Play};
use super::relaxed::Relaxation;
use super::system::{State, System, Transition, TransitionId};

/// The relaxed plans that are tried to get to one more thing to do, and to the suspect's point.
const PLANS_A_STEP: usize = 40;
const PLANS_TO_ANCHOR: usize = 400;
/// How often everything that can be repeated is gone through.
const MOST_ROUNDS: usize = 12;

/// Whether no play from this state takes a wanted transition.
pub fn is_hopeless(system: &System, state: &State, wanted: &FixedBitSet) -> bool {
    let relaxed = Relaxation::new(system, &system.possible).until(wanted).explore([state.point], &state.bounds());
    relaxed.found.is_none() && !relaxed.halts(system)
}

/// A play that ends in a live state from which no `wanted` transition can be taken, and that takes none itself.
pub fn spoil(planner: &mut Planner, suspect: &History, wanted: &FixedBitSet) -> Option<Play> {
    let system = planner.system;
    let start = Play::from(&system.start);
    let mut as_suspected = suspect.taken.clone();
    as_suspected.difference_with(wanted);
    let mut anything = system.possible.clone();
    anything.difference_with(wanted);
    let arrivals = system.possible_where(|transition| transition.to == suspect.point);
    let to_anchor = Objective { wanted: &arrivals, allowed: &as_suspected, may_end: false };
    let at_anchor = planner.reach(&start, &to_anchor, PLANS_TO_ANCHOR).unwrap_or_else(|| start.clone());
    for (origin, allowed) in
        [(&at_anchor, &as_suspected), (&start, &as_suspected), (&start, &anything), (&at_anchor, &anything)]
    {
        let mut spoiler = Spoiler { planner, play: origin.clone(), allowed, wanted };
        if spoiler.gets_stuck() {
            return Some(spoiler.play);
        }
    }
    None
}

struct Spoiler<'a, 'p> {
    planner: &'a mut Planner<'p>,
    play: Play,
    allowed: &'a FixedBitSet,
    wanted: &'a FixedBitSet,
}

impl Spoiler<'_, '_> {
    fn is_stuck(&self) -> bool {
        is_hopeless(self.planner.system, &self.play.state, self.wanted)
    }

    fn gets_stuck(&mut self) -> bool {
        let system = self.planner.system;
        let updates = |transition: &Transition| transition.terms.iter().any(|term| term.update != Update::Keep);
        let mut untried = system.possible_where(updates);
        untried.intersect_with(self.allowed);
        let mut repeatable: Vec<TransitionId> =
            untried.ones().filter(|&id| system.transitions[id].quota.is_none_or(|quota| quota.times > 1)).collect();
        for _ in 0..MOST_ROUNDS {
            if self.is_stuck() || self.try_everything(&mut untried) {
                return true;
            }
            let before = self.play.state.clone();
            for place in 1..repeatable.len() {
                repeatable.swap(place, self.planner.dice.below(place as u64 + 1) as usize);
            }
            if repeatable.iter().any(|&id| self.overdo(id) && self.is_stuck()) {
                return true;
            }
            if self.play.state == before || self.planner.budget.check(0).is_err() {
                break;
            }
        }
        self.strays()
    }

    /// Takes each untried transition that can be got to, the nearest first. Says whether the player is then stuck.
    fn try_everything(&mut self, untried: &mut FixedBitSet) -> bool {
        loop {
            let objective = Objective { wanted: untried, allowed: self.allowed, may_end: false };
            let Some(more) = self.planner.reach(&Play::from(&self.play.state), &objective, PLANS_A_STEP) else {
                return self.is_stuck();
            };
            for &id in &more.transitions {
                untried.remove(id);
            }
            self.play.transitions.extend(more.transitions);
            self.play.state = more.state;
        }
    }

    /// Takes a transition if it is within walking distance, and again for as long as that loses something.
    fn overdo(&mut self, id: TransitionId) -> bool {
        let transition = &self.planner.system.transitions[id];
        let loses = transition.terms.iter().any(|term| matches!(term.update, Update::Add(change) if change < 0));
        let objective = Objective { wanted: self.wanted, allowed: self.allowed, may_end: false };
        let before = self.play.transitions.len();
        for _ in 0..if loses { MOST_REPEATS } else { 1 } {
            let values = &self.play.state.values;
            let still_loses =
                !loses || transition.terms.iter().any(|term| term.apply(values[term.variable]) < values[term.variable]);
            let is_open = transition.passes(values) && transition.changes(values) && still_loses;
            if !is_open || self.planner.take(&mut self.play, id, &objective).is_none() {
                break;
            }
        }
        self.play.transitions.len() > before
    }

    /// Walks to each zone in turn, as there may be no way back from one. Says whether the player is then stuck.
    fn strays(&mut self) -> bool {
        let system = self.planner.system;
        let objective = Objective { wanted: self.wanted, allowed: self.allowed, may_end: false };
        let mut is_visited = FixedBitSet::with_capacity(system.points.len());
        for id in self.allowed.ones() {
            let transition = &system.transitions[id];
            if system.is_zone(transition.to) && !is_visited[transition.to] && transition.passes(&self.play.state.values)
            {
                let mut play = Play::from(&self.play.state);
                if self.planner.take(&mut play, id, &objective).is_some() {
                    is_visited.insert(transition.to);
                    if is_hopeless(system, &play.state, self.wanted) {
                        self.play = self.play.then(system, &play.transitions);
                        return true;
                    }
                }
            }
        }
        false
    }
}
