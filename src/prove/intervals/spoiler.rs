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
const PLANS_A_STEP: usize = 12;
const PLANS_TO_ANCHOR: usize = 400;
/// The ways of wasting money that are each tried alone, and the plans to get to one.
const MOST_WASTES: usize = 24;
const PLANS_A_WASTE: usize = 60;
/// How often everything that can be repeated is gone through.
const MOST_ROUNDS: usize = 12;

/// Whether no play from this state takes a wanted transition.
pub fn is_hopeless(system: &System, state: &State, wanted: &FixedBitSet) -> bool {
    let relaxed = Relaxation::new(system, &system.possible).until(wanted).explore([state.point], &state.bounds());
    relaxed.found.is_none() && !relaxed.halts(system)
}

/// Whether a play has taken no wanted transition, and none can be taken after it.
pub fn has_lost(system: &System, play: &Play, wanted: &FixedBitSet) -> bool {
    !play.transitions.iter().any(|&id| wanted[id]) && is_hopeless(system, &play.state, wanted)
}

/// A play that ends in a live state from which no `wanted` transition can be taken, and that takes none itself.
pub fn spoil(planner: &mut Planner, suspect: &History, wanted: &FixedBitSet) -> Option<Play> {
    let system = planner.system;
    let start = Play::from(&system.start);
    let mut as_suspected = suspect.taken.clone();
    as_suspected.difference_with(wanted);
    let mut anything = system.possible.clone();
    anything.difference_with(wanted);
    if let Some(play) = squander(planner, &anything, wanted) {
        return Some(play);
    }
    let arrivals = system.possible_where(|transition| transition.to == suspect.point);
    let to_anchor = Objective { wanted: &arrivals, allowed: &as_suspected, may_end: false };
    let at_anchor = planner.reach(&start, &to_anchor, PLANS_TO_ANCHOR).unwrap_or_else(|| start.clone());
    // Money that is first spent on what is needed cannot be missed there afterwards.
    let mut miserly = as_suspected.clone();
    miserly.difference_with(&system.possible_where(|transition| is_single_purchase(system, transition)));
    let with_miser = (miserly != as_suspected).then_some((&at_anchor, &miserly));
    let others = [(&at_anchor, &as_suspected), (&start, &as_suspected), (&start, &anything), (&at_anchor, &anything)];
    for (origin, allowed) in with_miser.into_iter().chain(others) {
        let mut spoiler = Spoiler { planner, play: origin.clone(), allowed, wanted };
        if !system.is_spent() && spoiler.gets_stuck() {
            return Some(spoiler.play);
        }
    }
    None
}

/// Goes straight to each way of losing money without limit, and loses all. To do everything else first might make up for it.
fn squander(planner: &mut Planner, allowed: &FixedBitSet, wanted: &FixedBitSet) -> Option<Play> {
    let system = planner.system;
    let wastes = system.possible_where(|transition| transition.quota.is_none() && pays(system, transition));
    for waste in wastes.intersection(allowed).take(MOST_WASTES).take_while(|_| !system.is_spent()) {
        let only_waste = system.only(waste);
        let objective = Objective { wanted: &only_waste, allowed, may_end: false };
        let Some(play) = planner.reach(&Play::from(&system.start), &objective, PLANS_A_WASTE) else { continue };
        let mut spoiler = Spoiler { planner, play, allowed, wanted };
        spoiler.overdo(waste);
        if spoiler.is_stuck() {
            return Some(spoiler.play);
        }
    }
    None
}

fn pays(system: &System, transition: &Transition) -> bool {
    transition.terms.iter().any(|term| system.is_plentiful(term.variable) && term.update.is_loss())
}

fn is_single_purchase(system: &System, transition: &Transition) -> bool {
    transition.quota.is_some_and(|quota| quota.times == 1) && pays(system, transition)
}

pub struct Spoiler<'a, 'p> {
    pub planner: &'a mut Planner<'p>,
    pub play: Play,
    pub allowed: &'a FixedBitSet,
    pub wanted: &'a FixedBitSet,
}

impl Spoiler<'_, '_> {
    pub fn is_stuck(&self) -> bool {
        is_hopeless(self.planner.system, &self.play.state, self.wanted)
    }

    /// Takes each loss within walking distance, as often as it can be taken. Says whether the player is then stuck.
    pub fn wastes_what_is_near(&mut self) -> bool {
        let system = self.planner.system;
        let mut losses = self.planner.options(&self.play.state, self.allowed);
        losses.retain(|&id| system.transitions[id].has_loss());
        losses.into_iter().any(|id| self.overdo(id) && self.is_stuck())
    }

    fn gets_stuck(&mut self) -> bool {
        let system = self.planner.system;
        let updates = |transition: &Transition| transition.terms.iter().any(|term| term.update != Update::Keep);
        let mut untried = system.possible_where(|transition| updates(transition) && !transition.may_die);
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
            if self.play.state == before || system.is_spent() {
                break;
            }
        }
        self.strays()
    }

    /// Takes each untried transition that can be got to, the nearest first. Says whether the player is then stuck.
    fn try_everything(&mut self, untried: &mut FixedBitSet) -> bool {
        let system = self.planner.system;
        let mut candidates = untried.clone();
        while !system.is_spent() {
            // What is left behind cannot be tried any more, so all that is near comes first.
            let state = &self.play.state;
            let near = self.planner.near(state.point, &candidates);
            let first_of = |wanted: &FixedBitSet| {
                Relaxation::new(system, self.allowed).until(wanted).explore([state.point], &state.bounds()).found
            };
            let Some(next) = first_of(&near).or_else(|| first_of(&candidates)) else { break };
            candidates.remove(next);
            let wanted = system.only(next);
            let objective = Objective { wanted: &wanted, allowed: self.allowed, may_end: false };
            let Some(more) = self.planner.reach(&Play::from(state), &objective, PLANS_A_STEP) else { continue };
            for &id in &more.transitions {
                untried.remove(id);
                candidates.remove(id);
            }
            self.play.transitions.extend(more.transitions);
            self.play.state = more.state;
        }
        self.is_stuck()
    }

    /// Takes a transition if it is within walking distance, and again for as long as that loses something.
    fn overdo(&mut self, id: TransitionId) -> bool {
        let transition = &self.planner.system.transitions[id];
        let loses = transition.has_loss();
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
