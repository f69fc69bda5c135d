//! Reaches verdicts on a [`System`], each with a witness that the engine has replayed.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;

use super::blunders::{self, Blunders};
use super::history::History;
use super::interval::{Cube, Interval};
use super::last_hope::last_hope;
use super::planner::{Objective, PLANS_FOR_EXPLANATION, PLANS_FOR_WITNESS, Planner, Play};
use super::refutation::suspects;
use super::regression::is_unreachable;
use super::spoiler::{has_lost, is_hopeless, spoil};
use super::system::{State, System, TransitionId};
use crate::engine::Cell;
use crate::prove::budget::Budget;
use crate::prove::explanation::{Misstep, WhatIf};
use crate::prove::model::{ControlPoint, Sketch, WON};
use crate::prove::starts::Start;
use crate::prove::target::{Ruling, Rulings, Target, quests_among};
use crate::prove::turn::{Plan, Position, Turn};
use crate::prove::witness::{self, Trail};
use crate::script::QuestId;

/// The shares of effort for each stage.
const SHARES_TO_WIN: u64 = 16;
const SHARES_TO_GLANCE: u64 = 1;
const SHARES_TO_REFUTE: u64 = 32;
const SHARES_TO_SPOIL: u64 = 16;
const SHARES_BY_CHANCE: u64 = 4;

pub struct Judge<'a> {
    system: &'a System<'a, 'a>,
    start: &'a Start,
    budget: &'a Budget,
    planner: Planner<'a>,
    /// Whether the plainest flaws are looked for before a refutation, which in a flawed game takes long and never works.
    pub glances_first: bool,
}

/// A play as the engine takes it. Many targets may be lost along one, and to write it out is slow.
struct PlayedOut<'a> {
    transitions: Vec<TransitionId>,
    plan: Plan<'a>,
    trail: Trail,
}

impl<'a> Judge<'a> {
    pub fn new(system: &'a System<'a, 'a>, start: &'a Start, budget: &'a Budget) -> Judge<'a> {
        Judge { system, start, budget, planner: Planner::new(system), glances_first: true }
    }

    /// Enters the verdicts that it can reach. `goal` is the goal's text.
    pub fn judge(&mut self, targets: &[Target], goal: &str, rulings: &mut Rulings) {
        let system = self.system;
        // A game that is over at the start is too small to be of interest here.
        if !system.is_rest(system.start.point) {
            return;
        }
        system.grant_effort(SHARES_TO_WIN);
        let mut win = None;
        match targets {
            [Target::Quest(_), ..] => self.complete(&quests_among(targets), rulings),
            &[target] => {
                let plan = self.reach(&system.start, target, PLANS_FOR_WITNESS).and_then(|play| self.plan_of(&play));
                if target == Target::Goal {
                    win = plan.and_then(|plan| witness::winning(system.sketch, &plan, goal));
                    rulings.is_winnable |= win.is_some();
                } else if let Some(breach) = plan.and_then(|plan| witness::breaching(system.sketch, &plan)) {
                    rulings.of.insert(target, breach);
                }
            }
            _ => {}
        }
        let mut possible = Vec::new();
        for target in rulings.open_among(targets) {
            match target {
                Target::Goal if win.is_some() => possible.push(target),
                Target::Quest(quest) if rulings.completions.contains_key(&quest) => {
                    if system.sketch.engine().world.quests[quest].missable {
                        rulings.prove(&[quest]);
                    } else {
                        possible.push(target);
                    }
                }
                _ if self.is_out_of_reach(target) => {
                    rulings.of.insert(target, Ruling::Unreachable);
                }
                _ => {}
            }
        }
        let mut blunders = Blunders::default();
        if self.glances_first {
            system.grant_effort(SHARES_TO_GLANCE);
            self.bear_out(&possible, rulings, |planner, _, wanted| blunders.single(planner, wanted));
        }
        let open = rulings.open_among(&possible);
        if open.is_empty() {
            return;
        }
        system.grant_effort(SHARES_TO_REFUTE);
        let suspects = suspects(system, &open);
        for target in open.into_iter().filter(|target| system.is_complete && !suspects.contains_key(target)) {
            match target {
                Target::Quest(quest) => rulings.prove(&[quest]),
                _ => rulings.of.extend(win.take().map(|win| (target, Ruling::Proved(win)))),
            }
        }
        let suspected = Vec::from_iter(suspects.keys().copied());
        system.grant_effort(SHARES_TO_SPOIL);
        self.bear_out(&suspected, rulings, |planner, target, wanted| {
            spoil(planner, &suspects[&target], wanted).or_else(|| blunders.single(planner, wanted))
        });
        system.grant_effort(SHARES_BY_CHANCE);
        self.bear_out(&suspected, rulings, |planner, _, wanted| blunders::several(planner, wanted));
    }

    /// Enters a softlock for each open target for which `lose` finds a real play.
    fn bear_out(
        &mut self,
        targets: &[Target],
        rulings: &mut Rulings,
        mut lose: impl FnMut(&mut Planner, Target, &FixedBitSet) -> Option<Play>,
    ) {
        let system = self.system;
        let mut bad_plays: Vec<Play> = Vec::new();
        let mut softlocks: Vec<(Target, Play)> = Vec::new();
        for target in rulings.open_among(targets) {
            let wanted = system.reaching(target);
            if let Some(known) = bad_plays.iter().find(|play| has_lost(system, play, &wanted)) {
                softlocks.push((target, first_hopeless_part(system, known, &wanted)));
                continue;
            }
            if system.is_spent() {
                continue;
            }
            let Some(play) = lose(&mut self.planner, target, &wanted) else { continue };
            let shortened = self.shortened(&play, &wanted);
            bad_plays.extend([shortened.clone(), play]);
            softlocks.push((target, shortened));
        }
        self.confirm(softlocks, rulings);
    }

    /// Has the engine replay each losing play, and enters its softlock.
    fn confirm(&mut self, mut softlocks: Vec<(Target, Play)>, rulings: &mut Rulings) {
        softlocks.sort_by_key(|(_, play)| Reverse(play.transitions.len()));
        let mut played: Vec<PlayedOut> = Vec::new();
        for (target, stuck) in softlocks {
            let begins_so = |played: &PlayedOut| played.transitions.starts_with(&stuck.transitions);
            if !played.iter().any(begins_so) {
                played.extend(self.play_out(&stuck));
            }
            let ruling = played.iter().find(|own| begins_so(own)).and_then(|own| self.softlock(target, &stuck, own));
            rulings.of.extend(ruling.map(|ruling| (target, ruling)));
        }
    }

    fn reach(&mut self, state: &State, target: Target, plans: usize) -> Option<Play> {
        let objective =
            Objective { wanted: &self.system.reaching(target), allowed: &self.system.possible, may_end: true };
        self.planner.reach(&Play::from(state), &objective, plans)
    }

    /// Finds playthroughs that complete the quests. Each play goes on from one quest to the nearest other.
    fn complete(&mut self, quests: &[QuestId], rulings: &mut Rulings) {
        let system = self.system;
        let mut open: Vec<QuestId> = quests.to_vec();
        open.retain(|quest| !rulings.completions.contains_key(quest));
        while !open.is_empty() && !system.is_spent() {
            let mut play = Play::from(&system.start);
            let mut done = Vec::new();
            loop {
                let wanted = system.completing(&open);
                let objective = Objective { wanted: &wanted, allowed: &system.possible, may_end: true };
                let plans = if done.is_empty() { PLANS_FOR_WITNESS } else { PLANS_FOR_EXPLANATION };
                // A quest that is left behind would need a play of its own.
                let near = self.planner.near(play.state.point, &system.possible);
                let nearby =
                    self.planner.reach(&play, &Objective { allowed: &near, ..objective }, PLANS_FOR_EXPLANATION);
                let Some(longer) = nearby.or_else(|| self.planner.reach(&play, &objective, plans)) else { break };
                play = longer;
                let is_done = |quest: &mut QuestId| {
                    system
                        .variables
                        .ending_of(*quest)
                        .is_some_and(|(variable, over)| play.state.values[variable] == over.low)
                };
                let before = done.len();
                done.extend(open.extract_if(.., is_done));
                if done.len() == before {
                    break;
                }
            }
            if done.is_empty() {
                return;
            }
            let texts = self.plan_of(&play).and_then(|plan| witness::completing(system.sketch, &plan, &done));
            rulings.completions.extend(texts.unwrap_or_default());
        }
    }

    /// Whether no play wins, completes the quest, or breaks the invariant.
    fn is_out_of_reach(&self, target: Target) -> bool {
        let system = self.system;
        let wanted =
            if let Target::Quest(quest) = target { system.completing(&[quest]) } else { system.reaching(target) };
        let is_never_taken = |id: TransitionId| {
            let transition = &system.transitions[id];
            let guard: Cube = transition.terms.iter().map(|term| (term.variable, term.guard)).collect();
            let mut history = History::of_any_state_at(system, transition.from);
            for &(variable, interval) in &guard {
                history.bounds[variable] = history.bounds[variable].intersection(interval);
            }
            loop {
                match history.tighten(system) {
                    Ok(true) => {}
                    Ok(false) => return is_unreachable(system, &history, &guard),
                    Err(_) => return true,
                }
            }
        };
        let is_done_at_start =
            matches!(target, Target::Quest(_)) && target.is_reached(system.sketch.engine(), &self.start.position);
        system.is_complete && !is_done_at_start && wanted.ones().all(|id| !system.is_spent() && is_never_taken(id))
    }

    /// `play` ends where no `wanted` transition can be taken any more, and so does the result.
    fn shortened(&mut self, play: &Play, wanted: &FixedBitSet) -> Play {
        let system = self.system;
        let start = Play::from(&system.start);
        let mut stuck = first_hopeless_part(system, play, wanted);
        // Most of a bad play has nothing to do with the softlock. Its last action alone may be enough.
        if let Some(&last) = stuck.transitions.iter().rfind(|&&id| system.transitions[id].attempt.is_some()) {
            let only_last = system.only(last);
            let mut allowed = system.possible.clone();
            allowed.difference_with(wanted);
            let objective = Objective { wanted: &only_last, allowed: &allowed, may_end: false };
            let direct = self.planner.reach(&start, &objective, PLANS_FOR_EXPLANATION);
            if let Some(direct) = direct.filter(|direct| is_hopeless(system, &direct.state, wanted)) {
                stuck = first_hopeless_part(system, &direct, wanted);
            }
        }
        stuck
    }

    fn play_out(&self, play: &Play) -> Option<PlayedOut<'a>> {
        let plan = self.plan_of(play)?;
        let trail = Trail::of(self.system.sketch, &plan)?;
        Some(PlayedOut { transitions: play.transitions.clone(), plan, trail })
    }

    /// `played` begins with `stuck`, which ends where the target is out of reach.
    fn softlock(&mut self, target: Target, stuck: &Play, played: &PlayedOut) -> Option<Ruling> {
        let system = self.system;
        let plan = &played.plan;
        let turns = stuck.transitions.iter().filter(|&&id| !system.is_within(system.transitions[id].to)).count();
        let (hopeful, rescue) = last_hope(&mut self.planner, plan, turns, &system.reaching(target))?;
        let before = plan.after(hopeful);
        let rescue = rescue.and_then(|rescue| self.turns_of(before, &rescue)).unwrap_or_default();
        let explanation = Misstep { target, before, fatal: &plan.turns[hopeful], rescue: &rescue }.explain(self);
        Some(played.trail.stuck(system.sketch, turns, target, Some((hopeful, explanation))))
    }

    fn plan_of(&self, play: &Play) -> Option<Plan<'a>> {
        Some(Plan { start: self.start, turns: self.turns_of(&self.start.position, play)? })
    }

    /// The engine's own turns for a play from this position; `None` if the engine disagrees with it.
    fn turns_of(&self, origin: &Position, play: &Play) -> Option<Vec<Turn>> {
        let system = self.system;
        let mut replay = Play::from(&system.state_of(origin)?);
        let mut turns: Vec<Turn> = Vec::new();
        let mut attempt = None;
        for &id in &play.transitions {
            attempt = system.transitions[id].attempt.or(attempt);
            replay.push(system, id);
            if !system.is_within(replay.state.point) {
                let position = turns.last().map_or(origin, |turn| &turn.after);
                self.budget
                    .check(turns.len() * (position.facts.marks.len() + 16 * position.facts.variables.len()))
                    .ok()?;
                let agrees = |turn: &Turn| system.state_of(&turn.after).as_ref() == Some(&replay.state);
                let turn = system.sketch.turns(position, attempt?).find(agrees)?;
                turns.push(turn);
            }
        }
        Some(turns)
    }
}

/// The shortest start of a play after which no wanted transition can be taken. That is so after the whole of it.
fn first_hopeless_part(system: &System, play: &Play, wanted: &FixedBitSet) -> Play {
    let start = Play::from(&system.start);
    let lengths: Vec<usize> = (0..play.transitions.len()).collect();
    let part = |length: usize| start.then(system, &play.transitions[..length]);
    let shortest = part(lengths.partition_point(|&length| !is_hopeless(system, &part(length).state, wanted)));
    // The relaxation is not monotone along a play, so the search for the place is only a guess.
    if is_hopeless(system, &shortest.state, wanted) { shortest } else { play.clone() }
}

impl System<'_, '_> {
    /// The possible transitions that win, end the quest, or break the invariant.
    pub fn reaching(&self, target: Target) -> FixedBitSet {
        self.possible_where(|transition| match target {
            Target::Goal => transition.to == WON,
            Target::Invariant(_) => self.points[transition.to] == ControlPoint::Breached,
            Target::Quest(quest) => {
                let ending = self.variables.ending_of(quest);
                self.points[transition.to] != ControlPoint::Dead
                    && ending.is_some_and(|(variable, over)| transition.brings(variable, over))
            }
        })
    }

    /// The possible transitions that complete one of these quests.
    fn completing(&self, quests: &[QuestId]) -> FixedBitSet {
        let mut found = FixedBitSet::with_capacity(self.transitions.len());
        for (variable, over) in quests.iter().filter_map(|&quest| self.variables.ending_of(quest)) {
            found.extend(self.writers[variable].iter().copied().filter(|&id| {
                let transition = &self.transitions[id];
                self.possible[id]
                    && self.points[transition.to] != ControlPoint::Dead
                    && transition.brings(variable, Interval::only(over.low))
            }));
        }
        found
    }
}

impl WhatIf for Judge<'_> {
    fn sketch(&self) -> &Sketch<'_, '_> {
        self.system.sketch
    }

    fn can_reach_from(&mut self, position: &Position, target: Target) -> Option<bool> {
        let state = self.system.state_of(position)?;
        if is_hopeless(self.system, &state, &self.system.reaching(target)) {
            return Some(false);
        }
        self.reach(&state, target, PLANS_FOR_EXPLANATION).map(|_| true)
    }

    fn is_live(&self, position: &Position, cell: Cell) -> bool {
        let system = self.system;
        let is_local = system.variables.index_of(cell).is_some_and(|variable| system.locals.contains(&variable));
        !is_local || system.state_of(position).is_none_or(|state| system.points.is_copy(state.point))
    }

    fn way_from(&mut self, position: &Position, target: Target) -> Option<Vec<Turn>> {
        let play = self.reach(&self.system.state_of(position)?, target, PLANS_FOR_EXPLANATION)?;
        self.turns_of(position, &play)
    }
}
