//! Proves a game without following its money, its party or its scripts, if it is sound whatever they hold.
//!
//! The search goes both ways at each open condition, so it finds every real state, and more. The player can count on a
//! leap only if all those ways will do. That can prove a game, but never show a fault.

use std::collections::BTreeSet;

use super::graph::{Graph, Target};
use super::yielding::yielding_pages;
use super::{Decision, Prover, opaque};
use crate::playtest::rpgmaker::{Course, Slice};
use crate::world::rpgmaker::Op;

const MOST_WORK: u64 = 4_000_000;

pub enum Outcome {
    /// The goal and each `always` condition are proved.
    Proved {
        playthrough: Option<String>,
        assumptions: Vec<String>,
    },
    /// Only code that is not played stands in the way, which no search would get past. The verdict is `unknown`.
    Obstructed(Box<Decision>),
    Open,
}

/// Takes the game, its start and its target from the exact search.
pub fn prove(exact: &Prover) -> Outcome {
    let course = exact.course;
    let mut maps = linked_maps(course, exact.graph.start.state.scene.map);
    loop {
        let slice = Slice::coarse(course, &Vec::from_iter(maps.iter().copied()));
        let mut coarse = on_slice(exact, &slice);
        coarse.search(MOST_WORK);
        if coarse.graph.maps().is_subset(&maps) {
            return judge(&coarse);
        }
        // An item, a common event or a variable led elsewhere.
        maps.extend(coarse.graph.maps());
        maps.extend(course.data.maps.keys());
    }
}

fn on_slice<'a, 'e>(other: &Prover<'a, 'e>, slice: &'a Slice) -> Prover<'a, 'e> {
    let mut graph = Graph::new(other.course, slice, other.graph.start.clone());
    graph.yielding = yielding_pages(other.course.data, slice);
    Prover { slice, graph, target: other.target.clone(), doubt: None, ..*other }
}

fn judge(coarse: &Prover) -> Outcome {
    let graph = &coarse.graph;
    let hopeful = graph.hopeful(&coarse.target);
    let is_proved = coarse.has_every_state()
        && hopeful.contains(0)
        && graph.first_stuck(&hopeful).is_none()
        && graph.breaches.is_empty()
        && coarse.hanging_on_time("the goal").is_none();
    if !is_proved {
        return Outcome::Open;
    }
    if let Some((owner, reason)) = opaque::doubt(coarse.course, coarse.slice, &graph.commands) {
        return Outcome::Obstructed(Box::new(coarse.unknown("the goal", owner, reason, opaque::HELP)));
    }
    let assumptions = opaque::assumptions(coarse.course, &coarse.target, graph);
    if coarse.target != Target::Ending {
        return Outcome::Proved { playthrough: None, assumptions };
    }
    match real_win(coarse) {
        None => Outcome::Open,
        playthrough => Outcome::Proved { playthrough, assumptions },
    }
}

/// With its conditions asked as in real play, the same search only takes ways that a player can.
fn real_win(coarse: &Prover) -> Option<String> {
    let mut slice = coarse.slice.clone();
    slice.open_conditions.clear();
    let mut real = on_slice(coarse, &slice);
    real.search(MOST_WORK);
    real.proved().playthrough
}

/// The maps that the fixed transfers of events lead to, from this one on.
fn linked_maps(course: &Course, first: u32) -> BTreeSet<u32> {
    let data = course.data;
    let mut maps = BTreeSet::new();
    let mut pending = vec![first];
    while let Some(map) = pending.pop() {
        if !maps.insert(map) {
            continue;
        }
        for (_, command) in data.pages_of_map(map).flat_map(|(page, _)| data.commands_with_callees(page)) {
            if let Op::Transfer { to, .. } = &command.op {
                pending.extend(to.constant().map(|place| place.map));
            }
        }
    }
    maps
}
