//! Finds real plays on a [`System`], by following relaxed plans and backing up from the states that have none.
//!
//! Nothing here has to be sound: a play counts only once the engine has replayed it.

use fixedbitset::FixedBitSet;

use super::interval::VariableIndex;
use super::relaxed::{PlanStep, Relaxation};
use super::system::{State, System, TransitionId};
use crate::engine::Dice;
use crate::prove::model::{ControlPoint, PointId};

/// The relaxed plans that are tried for a witness, and for a question that only an explanation depends on.
pub const PLANS_FOR_WITNESS: usize = 3000;
pub const PLANS_FOR_EXPLANATION: usize = 300;
const PLANS_TO_EARN: usize = 6;
/// To find the action that led to a setback is slow, so it is done once in so many.
const SETBACKS_A_LESSON: usize = 4;
/// How often in a row one action is taken, as when the player works for a fare.
pub const MOST_REPEATS: usize = 5000;
/// The most transitions in one play.
const LONGEST_PLAY: usize = 200_000;
/// The most transitions within one action.
const LONGEST_ACTION: usize = 2000;

/// Transitions from some state on, and the state that they lead to, which is never in the middle of an action.
#[derive(Clone)]
pub struct Play {
    pub transitions: Vec<TransitionId>,
    pub state: State,
}

impl Play {
    pub fn from(state: &State) -> Play {
        Play { transitions: Vec::new(), state: state.clone() }
    }

    pub fn push(&mut self, system: &System, id: TransitionId) {
        let transition = &system.transitions[id];
        for term in &transition.terms {
            self.state.values[term.variable] = term.apply(self.state.values[term.variable]);
        }
        self.state.point = transition.to;
        self.transitions.push(id);
    }

    /// This play and then these transitions, up to the last action that they finish.
    pub fn then(&self, system: &System, transitions: &[TransitionId]) -> Play {
        let finished = transitions.iter().rposition(|&id| !system.is_within(system.transitions[id].to));
        let mut play = self.clone();
        for &id in &transitions[..finished.map_or(0, |last| last + 1)] {
            play.push(system, id);
        }
        play
    }
}

/// What a play is to get to.
pub struct Objective<'a> {
    /// Transitions of which one has to be taken.
    pub wanted: &'a FixedBitSet,
    /// Transitions that may be taken.
    pub allowed: &'a FixedBitSet,
    /// Whether the action that takes a wanted transition may end the game.
    pub may_end: bool,
}

pub struct Planner<'a> {
    pub system: &'a System<'a, 'a>,
    pub dice: Dice,
    is_saving: bool,
}

impl<'a> Planner<'a> {
    pub fn new(system: &'a System<'a, 'a>) -> Planner<'a> {
        Planner { system, dice: Dice::new(1), is_saving: false }
    }

    /// Plays on until a wanted transition has been taken, with at most so many relaxed plans.
    pub fn reach(&mut self, origin: &Play, objective: &Objective, plans: usize) -> Option<Play> {
        let system = self.system;
        let mut play = Play::from(&origin.state);
        let mut setbacks = 0;
        // What has led to a state without a plan is avoided, for as long as there is a plan without it.
        let mut advisable = objective.allowed.clone();
        for round in 0..plans {
            if system.is_out_of_time() {
                return None;
            }
            let mut relaxation = Relaxation::new(system, &advisable).until(objective.wanted);
            relaxation.dice = (round > 0).then_some(&mut self.dice);
            let plan = relaxation.explore([play.state.point], &play.state.bounds()).plan(system);
            let Some(mut plan) = plan.filter(|_| origin.transitions.len() + play.transitions.len() < LONGEST_PLAY)
            else {
                if advisable != *objective.allowed && self.has_plan(&play.state, objective) {
                    advisable.clone_from(objective.allowed);
                    continue;
                }
                if play.transitions.is_empty() {
                    return None;
                }
                // Back up, further each time, and try something else from there.
                setbacks += 1;
                if setbacks % SETBACKS_A_LESSON == 0 {
                    let fatal = self.first_without_plan(&origin.state, &play, objective);
                    advisable.remove(play.transitions[fatal]);
                    play.transitions.truncate(fatal);
                }
                let back = 1 + self.dice.below(4 << setbacks.min(16)) as usize;
                play = Play::from(&origin.state)
                    .then(system, &play.transitions[..play.transitions.len().saturating_sub(back)]);
                continue;
            };
            // All that is needed in one part of the game is done before leaving it.
            plan.sort_by_key(|step| {
                let transition = &system.transitions[step.transition];
                (system.parts[transition.from], system.parts[transition.to] != system.parts[transition.from])
            });
            let objective = &Objective { allowed: &advisable, ..*objective };
            let before = play.transitions.len();
            let is_found = (setbacks > 0 && self.dice.below(2) == 0 && self.wander(&mut play, objective))
                || self.follow(&mut play, &plan, objective, setbacks > 0)
                || play.transitions.len() == before && self.wander(&mut play, objective);
            if is_found {
                return Some(origin.then(system, &play.transitions));
            }
        }
        None
    }

    fn has_plan(&self, state: &State, objective: &Objective) -> bool {
        let relaxation = Relaxation::new(self.system, objective.allowed).until(objective.wanted);
        relaxation.explore([state.point], &state.bounds()).found.is_some()
    }

    /// The place in a play of the action after which there is no plan any more.
    fn first_without_plan(&self, origin: &State, play: &Play, objective: &Objective) -> usize {
        let system = self.system;
        let after = |last: usize| Play::from(origin).then(system, &play.transitions[..=last]).state;
        let places: Vec<usize> = (0..play.transitions.len() - 1).collect();
        let last = places.partition_point(|&last| self.has_plan(&after(last), objective));
        play.transitions[..=last].iter().rposition(|&id| system.transitions[id].attempt.is_some()).unwrap_or(last)
    }

    /// Like [`Planner::reach`], but first it does what it can of a `guide` that worked from a state much like this one.
    pub fn reach_like(&mut self, origin: &Play, guide: &Play, objective: &Objective, plans: usize) -> Option<Play> {
        let system = self.system;
        let actions = guide.transitions.iter().filter(|&&id| system.transitions[id].attempt.is_some());
        let steps: Vec<PlanStep> = actions.map(|&transition| PlanStep { transition, purpose: None }).collect();
        let mut play = origin.clone();
        if self.follow(&mut play, &steps, objective, false) { Some(play) } else { self.reach(&play, objective, plans) }
    }

    /// Those of the transitions that do not lead on from the part of the game that this point is in.
    pub fn near(&self, point: PointId, transitions: &FixedBitSet) -> FixedBitSet {
        let parts = &self.system.parts;
        let mut near = FixedBitSet::with_capacity(transitions.len());
        near.extend(transitions.ones().filter(|&id| parts[self.system.transitions[id].to] == parts[point]));
        near
    }

    /// Follows relaxed plans for as long as there are any, and never backs up.
    pub fn press_on(&mut self, play: &mut Play, objective: &Objective, plans: usize) {
        for _ in 0..plans {
            let relaxation = Relaxation::new(self.system, objective.allowed).until(objective.wanted);
            let Some(plan) = relaxation.explore([play.state.point], &play.state.bounds()).plan(self.system) else {
                return;
            };
            let before = play.transitions.len();
            if self.follow(play, &plan, objective, false) || play.transitions.len() == before {
                return;
            }
        }
    }

    /// Takes each step of a plan that can be taken. Says whether a wanted transition was.
    fn follow(&mut self, play: &mut Play, plan: &[PlanStep], objective: &Objective, is_erratic: bool) -> bool {
        let system = self.system;
        for step in plan {
            let planned = &system.transitions[step.transition];
            let is_wanted = objective.wanted[step.transition];
            if is_erratic && self.dice.below(8) == 0 {
                return false;
            }
            for _ in 0..MOST_REPEATS {
                let values = &play.state.values;
                let is_served = step.purpose.is_some_and(|(variable, wanted)| wanted.contains(values[variable]));
                // An action may by now go another of its ways than the plan thought, to the same effect.
                let stands_in = |&id: &TransitionId| {
                    let other = &system.transitions[id];
                    let does_the_same =
                        id == step.transition || planned.quota.is_some() && other.quota == planned.quota;
                    objective.allowed[id] && other.passes(values) && does_the_same
                };
                let Some(id) = planned.siblings.clone().find(stands_in) else { break };
                if !is_wanted && (is_served || !system.transitions[id].changes(values)) {
                    break;
                }
                match self.take(play, id, objective) {
                    Some(true) => return true,
                    Some(false)
                        if step.purpose.is_some_and(|(variable, wanted)| {
                            let gain = planned.gain(variable);
                            let value = play.state.values[variable];
                            gain > 0 && value < wanted.low || gain < 0 && value > wanted.high
                        }) => {}
                    _ => break,
                }
            }
            if let Some((variable, wanted)) = step.purpose
                && planned.gain(variable) > 0
                && planned.quota.is_none_or(|quota| quota.times > 1)
                && self.save_up(play, variable, wanted.low, objective)
            {
                return true;
            }
        }
        false
    }

    /// Earns a count without spending any of it, where each gain needs preparing: a rest, or a monster that comes back.
    /// A plan would spend on that as fast as it earns. Says whether a wanted transition was taken.
    fn save_up(&mut self, play: &mut Play, variable: VariableIndex, least: i64, objective: &Objective) -> bool {
        let system = self.system;
        if self.is_saving || play.state.values[variable] >= least {
            return false;
        }
        let mut thrifty = objective.allowed.clone();
        let mut incomes = FixedBitSet::with_capacity(thrifty.len());
        for &id in &system.writers[variable] {
            let transition = &system.transitions[id];
            if transition.gain(variable) < 0 || transition.may_die {
                thrifty.remove(id);
            } else if transition.gain(variable) > 0 && system.prices_of(id).next().is_none() {
                incomes.insert(id);
            }
        }
        let earning = Objective { wanted: &incomes, allowed: &thrifty, may_end: false };
        let mut is_found = false;
        self.is_saving = true;
        for _ in 0..MOST_REPEATS {
            let before = play.state.values[variable];
            let more = self.reach(&Play::from(&play.state), &earning, PLANS_TO_EARN);
            let Some(more) = more.filter(|more| more.state.values[variable] > before) else { break };
            is_found = more.transitions.iter().any(|&id| objective.wanted[id]);
            play.transitions.extend(more.transitions);
            play.state = more.state;
            if is_found || play.state.values[variable] >= least {
                break;
            }
        }
        self.is_saving = false;
        is_found
    }

    /// Does something that changes the state, picked by chance. Says whether a wanted transition was taken.
    fn wander(&mut self, play: &mut Play, objective: &Objective) -> bool {
        let options = self.options(&play.state, objective.allowed);
        if options.is_empty() {
            return false;
        }
        let id = options[self.dice.below(options.len() as u64) as usize];
        self.take(play, id, objective) == Some(true)
    }

    /// The transitions within walking distance that would change the state.
    pub fn options(&self, state: &State, allowed: &FixedBitSet) -> Vec<TransitionId> {
        let system = self.system;
        let ways = self.quiet_ways(state, allowed, None);
        let near = (0..ways.len()).filter(|&point| ways[point].is_some() || point == state.point);
        let is_open = |&id: &TransitionId| {
            let transition = &system.transitions[id];
            allowed[id] && transition.passes(&state.values) && transition.changes(&state.values)
        };
        near.flat_map(|point| system.outgoing[point].clone()).filter(is_open).collect()
    }

    /// Walks to a transition, takes it, and finishes its action. Says whether a wanted transition was taken.
    /// `None`, with the play as it was, if that cannot be done or would end the game.
    pub fn take(&mut self, play: &mut Play, id: TransitionId, objective: &Objective) -> Option<bool> {
        let system = self.system;
        let from = system.transitions[id].from;
        let ways = self.quiet_ways(&play.state, objective.allowed, Some(from));
        let mut walk = vec![id];
        while let Some(step) =
            walk.last().map(|&id| system.transitions[id].from).filter(|&point| point != play.state.point)
        {
            walk.push(ways[step]?);
        }
        let mut next = Play::from(&play.state);
        for &step in walk.iter().rev() {
            next.push(system, step);
        }
        while system.is_within(next.state.point) && next.transitions.len() < walk.len() + LONGEST_ACTION {
            let open = system.outgoing[next.state.point]
                .clone()
                .filter(|&id| system.transitions[id].passes(&next.state.values));
            let open: Vec<TransitionId> = open.filter(|&id| objective.allowed[id]).collect();
            let lucky = open.iter().find(|&&id| objective.wanted[id]);
            next.push(system, *lucky.or_else(|| open.get(self.dice.below(open.len().max(1) as u64) as usize))?);
        }
        let is_found = next.transitions.iter().any(|&id| objective.wanted[id]);
        match system.points[next.state.point] {
            ControlPoint::Rest(_) => {}
            ControlPoint::Won | ControlPoint::Breached if is_found && objective.may_end => {}
            _ => return None,
        }
        play.transitions.extend(next.transitions);
        play.state = next.state;
        Some(is_found)
    }

    /// For each point, the last transition of a shortest way to it on which no value changes. It stops early at `goal`.
    fn quiet_ways(&self, state: &State, allowed: &FixedBitSet, goal: Option<PointId>) -> Vec<Option<TransitionId>> {
        let system = self.system;
        let mut ways = vec![None; system.points.len()];
        let mut queue = std::collections::VecDeque::from([state.point]);
        while let Some(point) = queue.pop_front().filter(|&point| Some(point) != goal) {
            system.spend(system.walks[point].len() / 2);
            for &id in &system.walks[point] {
                let transition = &system.transitions[id];
                let is_new = ways[transition.to].is_none() && transition.to != state.point;
                if is_new && allowed[id] && transition.passes(&state.values) && !transition.changes(&state.values) {
                    ways[transition.to] = Some(id);
                    queue.push_back(transition.to);
                }
            }
        }
        ways
    }
}
