//! The search that both engines share, after Go-Explore: keep promising games, return to one, and play on from there.
//!
//! Several lines of play take turns in rounds. Within a round each reads only what earlier rounds left, and their
//! results are merged in a fixed order. Turns are measured in work, not time. So the number of threads changes nothing.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use rayon::prelude::*;

use super::archive::{Archive, Checkpoints};
use super::tester::{Finds, Tester, Turn, Yield};
use super::tries::{OwnTries, TryCounts};
use crate::engine::Dice;

const LANES: u64 = 16;
/// Lanes open one by one, as a short search does best with few lines of play that know all of one another's results.
const WORK_TO_OPEN_A_LANE: u64 = 100_000;
/// One lane in this many is thorough: see [`Turn::is_thorough`].
const LANES_TO_A_THOROUGH_ONE: usize = 4;
/// So many lanes mostly resume where play has come farthest.
const LEADING_LANES: usize = 2;
const WORK_A_TURN: u64 = 20_000;
const ACTIONS_A_TURN: u64 = 200;
/// A line of play that keeps making discoveries gets so many times the work.
const BONUS: u64 = 8;
/// A line of play ends after so many moves in a row that yield nothing. Travel counts for a quarter.
const PATIENCE: u32 = 30;
/// A search never counts as stale before it has taken this many actions.
const FEWEST_ACTIONS: u64 = 300;
const MOST_MOVES: usize = 100_000;

/// When a search stops: at whichever comes first.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    pub actions: Option<u64>,
    pub deadline: Option<Instant>,
    pub interrupted: &'a AtomicBool,
    /// It also stops once it has made no discovery for a long time, which soon happens in a small game.
    pub stops_when_stale: bool,
}

impl Limits<'_> {
    /// With no deadline, so that the result is the same on any machine.
    pub fn exactly(actions: u64) -> Limits<'static> {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Limits { actions: Some(actions), deadline: None, interrupted: &NEVER, stops_when_stale: false }
    }

    pub fn at_most(actions: u64) -> Limits<'static> {
        Limits { stops_when_stale: true, ..Limits::exactly(actions) }
    }

    fn is_out_of_time(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed) || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

pub struct Search<'t, T: Tester> {
    tester: &'t T,
    archive: Archive<T>,
    tries: TryCounts,
    pub known: T::Knowledge,
    pub finds: Finds<T>,
    pub actions: u64,
    actions_at_last_discovery: u64,
    work: u64,
}

/// One line of play, from a checkpoint until it goes stale.
struct Episode<T: Tester> {
    game: T::Game,
    moves: Vec<T::Move>,
    plan: T::Plan,
    dice: Dice,
    /// The niche where it resumed.
    origin: u64,
    is_thorough: bool,
    /// How long it has yielded nothing, in quarters of a move.
    staleness: u32,
}

/// What a turn hands back, to be merged once the round is over.
struct TurnResult<T: Tester> {
    notes: T::Knowledge,
    tries: OwnTries,
    checkpoints: Checkpoints<T>,
    finds: Finds<T>,
    /// The niche where its line of play resumed.
    origin: u64,
    end: TurnEnd,
}

/// What is known of a turn only once it is over.
#[derive(Default)]
struct TurnEnd {
    work: u64,
    actions: u64,
    has_discovered: bool,
    ends_episode: bool,
}

impl<'t, T: Tester> Search<'t, T> {
    /// Calls `progress` after each round.
    pub fn run(
        tester: &'t T,
        start: T::Game,
        known: T::Knowledge,
        seed: u64,
        limits: Limits,
        progress: impl Fn(&Search<T>),
    ) -> Search<'t, T> {
        let archive = Archive::new(tester, start);
        let mut search = Search {
            tester,
            archive,
            tries: TryCounts::default(),
            known,
            finds: Finds::default(),
            actions: 0,
            actions_at_last_discovery: 0,
            work: 0,
        };
        let mut dice = Dice::new(!seed);
        let mut lanes: Vec<Option<Episode<T>>> = Vec::new();
        loop {
            let actions_left = limits.actions.unwrap_or(u64::MAX) - search.actions;
            let is_stale = search.actions > search.actions_at_last_discovery * 4 + FEWEST_ACTIONS;
            if actions_left == 0 || limits.stops_when_stale && is_stale || search.actions > 0 && limits.is_out_of_time()
            {
                return search;
            }
            let width = (1 + search.work / WORK_TO_OPEN_A_LANE).min(LANES).min(actions_left);
            lanes.resize_with(width as usize, || None);
            for (number, lane) in lanes.iter_mut().enumerate() {
                lane.get_or_insert_with(|| search.resume(number, &mut dice));
            }
            search.play_round(&mut lanes, actions_left / width, limits);
            progress(&search);
        }
    }

    fn resume(&mut self, lane: usize, dice: &mut Dice) -> Episode<T> {
        let is_leader = lane < LEADING_LANES && dice.below(u64::from(4 + self.archive.misses_of_farthest())) < 3;
        let (origin, checkpoint) =
            if is_leader { self.archive.pick_farthest() } else { self.archive.pick_promising(dice, &self.tries) };
        Episode {
            game: checkpoint.game.clone(),
            moves: checkpoint.moves.clone(),
            plan: T::Plan::default(),
            dice: Dice::new(dice.below(u64::MAX)),
            origin,
            is_thorough: lane.is_multiple_of(LANES_TO_A_THOROUGH_ONE),
            staleness: 0,
        }
    }

    fn play_round(&mut self, lanes: &mut [Option<Episode<T>>], most_actions: u64, limits: Limits) {
        let play = |lane: &mut Option<Episode<T>>| Some(self.play_turn(lane.as_mut()?, most_actions, limits));
        let results: Vec<_> = lanes.par_iter_mut().with_max_len(1).map(play).collect();
        for (lane, result) in lanes.iter_mut().zip(results) {
            let Some(result) = result else { continue };
            if result.end.ends_episode {
                *lane = None;
            }
            self.merge(result);
        }
    }

    fn play_turn(&self, episode: &mut Episode<T>, most_actions: u64, limits: Limits) -> TurnResult<T> {
        let mut turn = Turn {
            known: &self.known,
            notes: self.tester.notes_for(&self.known),
            tries: self.tries.for_turn(),
            dice: &mut episode.dice,
            is_thorough: episode.is_thorough,
            work: 0,
            moves: &mut episode.moves,
            archive: &self.archive,
            earlier_finds: &self.finds,
            checkpoints: Default::default(),
            finds: Finds::default(),
        };
        let mut end = TurnEnd::default();
        loop {
            let yielded = self.tester.act(&mut episode.game, &mut episode.plan, &mut turn);
            episode.staleness = match yielded {
                Yield::Nothing => episode.staleness + 4,
                Yield::Travel => episode.staleness + 1,
                _ => 0,
            };
            end.actions += 1;
            end.has_discovered |= yielded == Yield::Discovery;
            end.ends_episode =
                yielded == Yield::End || episode.staleness > PATIENCE * 4 || turn.moves.len() >= MOST_MOVES;
            let share = if end.has_discovered { BONUS } else { 1 };
            let is_spent = turn.work >= WORK_A_TURN * share || end.actions >= most_actions.min(ACTIONS_A_TURN * share);
            if end.ends_episode || is_spent || limits.is_out_of_time() {
                break;
            }
        }
        end.work = turn.work;
        TurnResult {
            notes: turn.notes,
            tries: turn.tries.into_own(),
            checkpoints: turn.checkpoints,
            finds: turn.finds,
            origin: episode.origin,
            end,
        }
    }

    fn merge(&mut self, result: TurnResult<T>) {
        let TurnResult { notes, tries, checkpoints, finds, origin, end } = result;
        self.actions += end.actions;
        self.work += end.work;
        self.tester.learn(&mut self.known, notes);
        self.tries.add(tries);
        if end.has_discovered {
            self.actions_at_last_discovery = self.actions;
            self.archive.reward(origin);
        }
        for (niche, checkpoint) in checkpoints {
            self.archive.offer(self.tester, niche, checkpoint);
        }
        for (cause, found) in finds {
            if self.finds.get(&cause).is_none_or(|known| found.moves.len() < known.moves.len()) {
                self.finds.insert(cause, found);
            }
        }
    }
}
