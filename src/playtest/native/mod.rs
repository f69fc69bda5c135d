//! The tester for games in questwright's own formats. It plays at random, favouring what it has not yet touched.

mod moves;
mod report;
mod stuck;

pub use report::playtest;

use std::collections::BTreeSet;

use super::chance::weighted_index;
use super::tester::{Tester, Turn, Yield, key};
use super::tries::Milestones;
use crate::diagnostic::Span;
use crate::engine::{Game, Halt};
use crate::play::coverage::{Part, Touched};
use crate::play::{Failure, Session};
use crate::script::MapId;
use moves::Move;
use stuck::{Stuck, is_stuck};

/// A move costs about as much as so many frames of an RPG Maker game.
const WORK_A_MOVE: u64 = 200;
const WORK_A_SUSPICION: u64 = 20_000;
/// After so many choices in a row, a conversation is suspected of having no end.
const LONG_CONVERSATION: u32 = 20;
/// How often one map or conversation is searched for a way out.
const MOST_SUSPICIONS: u32 = 8;

struct NativeTester<'w> {
    start: Game<'w>,
    /// The one where a new game begins, which is never a trap.
    first_map: MapId,
}

#[derive(Clone)]
struct Line<'w> {
    game: Game<'w>,
    milestones: Milestones,
    /// What stopped the last move. `game` is as it was before that.
    stop: Option<Find>,
    /// The warp or conversation that led to this map.
    entrance: Option<Part>,
}

#[derive(Default)]
struct Plan {
    choices_in_a_row: u32,
}

#[derive(Default)]
struct Knowledge {
    touched: Touched,
    maps: BTreeSet<MapId>,
    ticks: u64,
    met_broken: bool,
}

#[derive(Clone, Copy, PartialEq, Hash)]
enum Find {
    /// A move never comes to rest, and loops through here.
    Runaway(Span),
    /// The `always` condition that is written here is false.
    Breach(Span),
    Stuck(Stuck, MapId),
    Ending,
}

impl<'w> NativeTester<'w> {
    /// A move that fails leaves the game as it was.
    fn make(&self, line: &mut Line<'w>, chosen: &Move, touched: &mut Touched) -> Result<(), Failure> {
        let mut session = Session::new(line.game.clone(), touched);
        let performed = chosen.steps(&line.game).iter().try_for_each(|step| session.perform(step));
        match performed {
            Ok(()) => {
                if session.game.state.scene.map != line.game.state.scene.map {
                    line.entrance = chosen.part();
                }
                line.game = session.game;
            }
            Err(Failure::Halted(Halt::Runaway(span))) => line.stop = Some(Find::Runaway(span)),
            Err(Failure::BrokenInvariant(span)) => line.stop = Some(Find::Breach(span)),
            Err(_) => {}
        }
        performed
    }

    fn pick(&self, line: &Line<'w>, candidates: &[Move], turn: &mut Turn<Self>) -> Option<Move> {
        let facts = key(&line.game.state.facts);
        let weigh = |candidate: &Move| {
            let is_tried = turn.tries.count(key((facts, candidate.aim()))) > 0;
            match candidate.part().filter(|_| !is_tried) {
                Some(part) if !turn.known.touched.has(part) && !turn.notes.touched.has(part) => 96,
                Some(part) if !line.milestones.has(key(part)) => 20,
                Some(_) => 12,
                // The way to what is new often leads through a warp that is not.
                None if candidate.leaves_map(line.game.world()) => 4,
                None => 1,
            }
        };
        let weights: Vec<u64> = candidates.iter().map(weigh).collect();
        let chosen = &candidates[weighted_index(turn.dice, &weights)?];
        turn.tries.add(key((facts, chosen.aim())));
        Some(chosen.clone())
    }

    /// Reports a game from which no action leads out, and says whether this is one.
    fn examine(&self, line: &Line<'w>, plan: &Plan, candidates: &[Move], turn: &mut Turn<Self>) -> bool {
        let game = &line.game;
        let map = line.game.state.scene.map;
        let conversation = game.state.scene.talk.as_ref().and_then(|talk| talk.frames.first()).map(|&(node, _)| node);
        let how = match conversation {
            Some(_) if plan.choices_in_a_row == LONG_CONVERSATION => Stuck::Frozen,
            None if map != self.first_map && !candidates.iter().any(|each| each.leaves_map(game.world())) => {
                Stuck::Trapped
            }
            _ => return false,
        };
        let cause = key((how, map));
        let is_new = turn.wants(cause) && turn.tries.add(key((cause, &game.state.facts))) == 0;
        if !is_new || turn.tries.add(cause) >= MOST_SUSPICIONS {
            return false;
        }
        turn.work += WORK_A_SUSPICION;
        let is_shown = is_stuck(game, how);
        if is_shown {
            turn.report(cause, Find::Stuck(how, map));
        }
        is_shown
    }

    fn take_stock(&self, line: &mut Line<'w>, touched: Touched, turn: &mut Turn<Self>) -> Yield {
        let mut yielded = Yield::Nothing;
        for part in touched.iter() {
            if line.milestones.pass(key(part)) {
                yielded = yielded.max(Yield::Progress);
            }
            if !turn.known.touched.has(part) && !turn.notes.touched.has(part) {
                turn.notes.touched.insert(part);
                yielded = Yield::Discovery;
            }
        }
        let scene = &line.game.state.scene;
        turn.notes.maps.insert(scene.map);
        if line.game.is_dead() {
            return Yield::End;
        }
        if yielded >= Yield::Progress {
            let discovery = (yielded == Yield::Discovery).then(|| key(&line.game.state.facts));
            turn.keep(key((scene.map, &scene.talk, discovery)), line.milestones.count(), line);
        }
        if line.game.is_won() {
            turn.report(key("ending"), Find::Ending);
        }
        yielded
    }
}

impl<'w> Tester for NativeTester<'w> {
    type Game = Line<'w>;
    type Move = Move;
    type Plan = Plan;
    type Knowledge = Knowledge;
    type Find = Find;

    fn act(&self, line: &mut Line<'w>, plan: &mut Plan, turn: &mut Turn<Self>) -> Yield {
        turn.work += WORK_A_MOVE;
        plan.choices_in_a_row = if line.game.state.scene.talk.is_some() { plan.choices_in_a_row + 1 } else { 0 };
        let candidates = moves::open_to(&mut line.game, turn.dice);
        if self.examine(line, plan, &candidates, turn) {
            return Yield::End;
        }
        let Some(chosen) = self.pick(line, &candidates, turn) else { return Yield::End };
        let ticks_before = line.game.state.clock.ticks;
        let mut touched = Touched::default();
        let made = self.make(line, &chosen, &mut touched);
        turn.notes.ticks += line.game.state.clock.ticks - ticks_before;
        turn.record(chosen);
        let Err(failure) = made else { return self.take_stock(line, touched, turn) };
        if let Some(find) = line.stop.take() {
            turn.report(key(find), find);
        }
        turn.notes.met_broken |= failure == Failure::Halted(Halt::Broken);
        turn.notes.touched.add(touched);
        turn.retract();
        Yield::Nothing
    }

    fn replay(&self, line: &mut Line<'w>, chosen: &Move) -> Option<u64> {
        if line.stop.is_some() || !chosen.fits(&line.game) {
            return None;
        }
        let made = self.make(line, chosen, &mut Touched::default());
        (made.is_ok() || line.stop.is_some()).then_some(WORK_A_MOVE)
    }

    fn whereabouts(&self, line: &Line<'w>) -> u64 {
        key((line.game.state.scene.map, &line.game.state.scene.talk))
    }

    fn size_of(&self, _: &Line<'w>) -> usize {
        const BYTES_A_PART: usize = 32;
        let world = self.start.world();
        let parts = world.entities.len() / 16 + world.items.len() + world.variables.len();
        size_of::<Line>() + Milestones::BYTES + (parts + self.start.state.movers.len()) * BYTES_A_PART
    }

    fn notes_for(&self, _: &Knowledge) -> Knowledge {
        Knowledge::default()
    }

    fn learn(&self, known: &mut Knowledge, notes: Knowledge) {
        known.touched.add(notes.touched);
        known.maps.extend(notes.maps);
        known.ticks += notes.ticks;
        known.met_broken |= notes.met_broken;
    }
}
