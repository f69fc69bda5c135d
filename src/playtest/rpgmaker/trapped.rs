//! Shows that no input ever leads off the map, to an ending or to a game over.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashSet;

use super::course::Course;
use super::exhaustive::Expander;
use crate::engine::rpgmaker::{Game, Notice, Status};
use crate::world::rpgmaker::{Op, Owner, Site};

/// Beyond so many states, or so much work, the question is left open.
const MOST_STATES: usize = 400;
const MOST_WORK: u64 = 1_500_000;

/// All that can still run in a trap.
#[derive(Default)]
pub struct Trap {
    pub began: BTreeSet<Owner>,
    /// Each with whether it ran in parallel.
    pub commands: FxHashSet<(Site, bool)>,
}

/// `None` if there is a way out, or there are too many states to tell.
pub fn examine<'e>(course: &Course<'e>, game: &Game<'e>, work: &mut u64) -> Option<Trap> {
    let mut expander = Expander::new(course, course.slice_of_map(game.state.scene.map)?);
    let trap = search(course, &mut expander, game);
    *work += expander.work;
    trap
}

fn search<'e>(course: &Course<'e>, expander: &mut Expander<'_, 'e>, start: &Game<'e>) -> Option<Trap> {
    let map = start.state.scene.map;
    if *start.status() != Status::Ready || course.is_ending(start) {
        return None;
    }
    let mut trap = Trap::default();
    let mut listener = |notice| match notice {
        Notice::Began(owner) => _ = trap.began.insert(owner),
        Notice::Command { site, in_parallel, .. } => _ = trap.commands.insert((site, in_parallel)),
        _ => {}
    };
    let mut waiting = VecDeque::from([start.clone()]);
    let mut seen = FxHashSet::from_iter([expander.fingerprint(&mut waiting[0])]);
    while let Some(mut game) = waiting.pop_front() {
        for leap in expander.leaps(&mut game).ok()? {
            for mut after in expander.outcomes(&game, leap, &mut listener).ok()? {
                let is_out = after.state.scene.map != map || after.status().is_final() || course.is_ending(&after);
                if is_out || seen.len() > MOST_STATES || expander.work > MOST_WORK {
                    return None;
                }
                if seen.insert(expander.fingerprint(&mut after)) {
                    waiting.push_back(after);
                }
            }
        }
    }
    // The search keeps no count of health, and what hurts may end the game in time.
    let hurts = |site: Site| matches!(&course.data.command(site).op, Op::Actor { change, .. } if change.may_kill());
    (!trap.commands.iter().any(|&(site, _)| hurts(site))).then_some(trap)
}
