//! Looks for a softlock by doing doubtful actions as early as they can be done: each alone, and then several in a row.
//!
//! Most real flaws are of that kind: a sale, a drop or an oath that is allowed too soon. An action is doubtful if it
//! spoils a step of a plan to the target, or leads to a place with no direct way back.

use std::hash::BuildHasher;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::interval::{Term, Update, VariableIndex};
use super::planner::{Objective, Planner, Play};
use super::relaxed::Relaxation;
use super::spoiler::{Spoiler, has_lost};
use super::system::{State, System, Transition, TransitionId};
use crate::engine::Cell;
use crate::prove::model::PointId;

/// The relaxed plans that are tried to get to a blunder, and to play on after the last.
const PLANS_TO_BLUNDER: usize = 60;
const PLANS_IN_A_ROW: usize = 12;
const PLANS_AFTERWARDS: usize = 40;
/// So many rows of blunders are played at most, and so many in which nothing new came about.
const MOST_ROWS: usize = 200;
const MOST_STALE_ROWS: usize = 8;
const LONGEST_ROW: usize = 48;

/// What the transitions of one blunder have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Blunder {
    Changes(Vec<(VariableIndex, Update)>),
    Entry(PointId),
}

/// For each blunder that has been tried, a play that ends with it. One target's plays serve the others too.
#[derive(Default)]
pub struct Blunders(FxHashMap<Blunder, Option<Play>>);

impl Blunders {
    /// A play that does little but one blunder, and after which no `wanted` transition can be taken.
    pub fn single(&mut self, planner: &mut Planner, wanted: &FixedBitSet) -> Option<Play> {
        let system = planner.system;
        let start = Play::from(&system.start);
        for (blunder, transitions) in doubtful_actions(system, &start.state, &system.possible, wanted) {
            if system.is_spent() {
                break;
            }
            let objective = Objective { wanted: &transitions, allowed: &system.possible, may_end: false };
            let play = self.0.entry(blunder).or_insert_with(|| planner.reach(&start, &objective, PLANS_TO_BLUNDER));
            if let Some(play) = play.as_ref().filter(|play| has_lost(system, play, wanted)) {
                return Some(play.clone());
            }
        }
        None
    }
}

/// The same for several blunders in a row, picked by chance. Each spoils the plan that the one before has left.
pub fn several(planner: &mut Planner, wanted: &FixedBitSet) -> Option<Play> {
    let system = planner.system;
    let mut allowed = system.possible.clone();
    allowed.difference_with(wanted);
    let mut seen = FxHashSet::default();
    let mut stale_rows = 0;
    for _ in 0..MOST_ROWS {
        let mut spoiler = Spoiler { planner, play: Play::from(&system.start), allowed: &allowed, wanted };
        let mut is_stale = true;
        for _ in 0..LONGEST_ROW {
            if system.is_spent() || !blunders_once_more(&mut spoiler) {
                break;
            }
            if seen.insert(FxBuildHasher.hash_one(&spoiler.play.state)) {
                is_stale = false;
                if let Some(stuck) = stuck_after(&mut spoiler) {
                    return Some(stuck);
                }
            }
        }
        stale_rows += usize::from(is_stale);
        if stale_rows == MOST_STALE_ROWS {
            break;
        }
    }
    None
}

/// Says whether it got to one.
fn blunders_once_more(spoiler: &mut Spoiler) -> bool {
    let system = spoiler.planner.system;
    let state = &spoiler.play.state;
    let within_reach = Relaxation::new(system, &system.possible).explore([state.point], &state.bounds()).taken;
    let mut actions = doubtful_actions(system, state, &within_reach, spoiler.wanted);
    while !actions.is_empty() && !system.is_spent() {
        let (_, transitions) = actions.swap_remove(spoiler.planner.dice.below(actions.len() as u64) as usize);
        let objective = Objective { wanted: &transitions, allowed: spoiler.allowed, may_end: false };
        if let Some(longer) = spoiler.planner.reach(&spoiler.play, &objective, PLANS_IN_A_ROW) {
            spoiler.play = longer;
            return true;
        }
    }
    false
}

/// A blunder may show at once, or when the player is careless there, or only when they play on as well as they can.
fn stuck_after(spoiler: &mut Spoiler) -> Option<Play> {
    let system = spoiler.planner.system;
    let wanted = spoiler.wanted;
    let mut careless =
        Spoiler { planner: spoiler.planner, play: spoiler.play.clone(), allowed: spoiler.allowed, wanted };
    if careless.is_stuck() || careless.wastes_what_is_near() {
        return Some(careless.play);
    }
    let mut play = spoiler.play.clone();
    let objective = Objective { wanted, allowed: &system.possible, may_end: true };
    spoiler.planner.press_on(&mut play, &objective, PLANS_AFTERWARDS);
    has_lost(system, &play, wanted).then_some(play)
}

/// Each with its transitions. Those that cost money come last, as there are many, and one seldom matters.
fn doubtful_actions(
    system: &System,
    state: &State,
    within_reach: &FixedBitSet,
    wanted: &FixedBitSet,
) -> Vec<(Blunder, FixedBitSet)> {
    let relaxed = Relaxation::new(system, &system.possible).until(wanted).explore([state.point], &state.bounds());
    let mut askers: FxHashMap<VariableIndex, Vec<&Transition>> = FxHashMap::default();
    for step in relaxed.plan(system).unwrap_or_default() {
        let transition = &system.transitions[step.transition];
        for term in &transition.terms {
            askers.entry(term.variable).or_default().push(transition);
        }
    }
    let mut actions: IndexMap<Blunder, FixedBitSet, FxBuildHasher> = IndexMap::default();
    for id in within_reach.difference(wanted) {
        let transition = &system.transitions[id];
        let does_harm = |term: &Term| {
            let mut askers = askers.get(&term.variable).into_iter().flatten();
            system.variables.all[term.variable].cell != Cell::Health
                && askers.any(|asker| spoils(transition, term, asker))
        };
        let blunder = if transition.terms.iter().any(does_harm) {
            Blunder::Changes(transition.updates().collect())
        } else if has_no_way_back(system, id) {
            Blunder::Entry(transition.to)
        } else {
            continue;
        };
        actions.entry(blunder).or_insert_with(|| FixedBitSet::with_capacity(system.transitions.len())).insert(id);
    }
    let mut actions = Vec::from_iter(actions);
    actions.sort_by_key(|(blunder, _)| match blunder {
        Blunder::Changes(changes) => {
            changes.iter().any(|&(variable, update)| system.is_plentiful(variable) && update.is_loss())
        }
        Blunder::Entry(_) => false,
    });
    actions
}

/// Whether a `term` of one transition may shut the guard of the `asker`, other than by doing what that does.
fn spoils(transition: &Transition, term: &Term, asker: &Transition) -> bool {
    let Some(asked) = asker.term(term.variable) else { return false };
    let is_the_same = transition.quota.is_some() && transition.quota == asker.quota;
    let shuts = match term.update {
        Update::Keep => false,
        Update::Set(value) => !asked.guard.contains(value),
        Update::Add(change) if change < 0 => asked.guard.low > asked.range.low,
        Update::Add(_) => asked.guard.high < asked.range.high,
    };
    shuts && !is_the_same
}

fn has_no_way_back(system: &System, id: TransitionId) -> bool {
    let Transition { from, to, .. } = system.transitions[id];
    let leads_back = |back: TransitionId| system.possible[back] && system.transitions[back].to == from;
    from != to && system.is_zone(to) && !system.outgoing[to].clone().any(leads_back)
}
