//! The method for tiny games: lists every state of the slice, one by one, by real play.
//!
//! A game can have few states and still be hard for the other methods, which have to allow for values that never occur.

use std::collections::VecDeque;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::explanation::{Misstep, WhatIf};
use super::model::{ControlPoint, Held, Sketch, ZoneId};
use super::starts::Start;
use super::target::{Ruling, Rulings, Target};
use super::turn::{Plan, Position, Turn};
use super::witness;
use crate::engine::QuestStatus;

/// The turns that are tried before a game counts as too large to list.
const MOST_TURNS: usize = 10_000;

type StateId = usize;

struct Listed {
    position: Position,
    /// The index of the origin that a shortest play to it begins at.
    origin: usize,
    /// The state before it on that play, and the turn from there.
    last: Option<(StateId, Turn)>,
    /// All the states that have a turn to it.
    before: Vec<StateId>,
}

/// All the states that play reaches from some origins, the nearest first.
pub struct Listing<'a, 'w> {
    sketch: &'a Sketch<'a, 'w>,
    states: IndexMap<(ControlPoint<'w>, Vec<Held>), Listed, FxBuildHasher>,
}

impl<'a, 'w> Listing<'a, 'w> {
    /// `None` if the states are too many, or an action cannot be followed to its end.
    pub fn new(sketch: &'a Sketch<'a, 'w>, origins: &[&Position]) -> Option<Listing<'a, 'w>> {
        let mut listing = Listing { sketch, states: IndexMap::default() };
        for (origin, &position) in origins.iter().enumerate() {
            listing.enter(position.clone(), origin, None);
        }
        let mut turns_left = MOST_TURNS;
        for id in 0.. {
            let Some(((point, _), listed)) = listing.states.get_index(id) else { break };
            let ControlPoint::Rest(scene) = point else { continue };
            let attempts = sketch.attempts(scene);
            let position = listed.position.clone();
            let origin = listed.origin;
            for turn in attempts.into_iter().flat_map(|attempt| sketch.outcomes(&position, attempt)) {
                turns_left = turns_left.checked_sub(1)?;
                let turn = turn?;
                let next = listing.enter(turn.after.clone(), origin, Some((id, turn)));
                listing.states[next].before.push(id);
            }
        }
        Some(listing)
    }

    fn enter(&mut self, position: Position, origin: usize, last: Option<(StateId, Turn)>) -> StateId {
        let values = self.sketch.cells.iter().map(|&cell| Held::of(&position.facts, cell)).collect();
        let entry = self.states.entry((self.sketch.point_of(&position), values));
        let id = entry.index();
        entry.or_insert(Listed { position, origin, last, before: Vec::new() });
        id
    }

    pub fn zones(&self) -> impl Iterator<Item = ZoneId> {
        let live = self.states.iter().filter(|((point, _), _)| matches!(point, ControlPoint::Rest(_)));
        live.filter_map(|(_, listed)| self.sketch.zone_of(&listed.position.scene))
    }

    fn nearest(&self, is_wanted: impl Fn(&Position) -> bool) -> Option<StateId> {
        self.states.values().position(|listed| is_wanted(&listed.position))
    }

    fn turns_to(&self, id: StateId) -> Vec<Turn> {
        let backward = std::iter::successors(self.states[id].last.as_ref(), |(id, _)| self.states[*id].last.as_ref());
        let mut turns: Vec<Turn> = backward.map(|(_, turn)| turn.clone()).collect();
        turns.reverse();
        turns
    }

    /// The nearest live state from which the target cannot be reached.
    fn nearest_stuck(&self, target: Target) -> Option<StateId> {
        let reaches = |listed: &Listed| target.is_reached(self.sketch.engine(), &listed.position);
        let mut is_hopeful: Vec<bool> = self.states.values().map(reaches).collect();
        let mut pending: VecDeque<StateId> = (0..is_hopeful.len()).filter(|&id| is_hopeful[id]).collect();
        while let Some(id) = pending.pop_front() {
            for &earlier in &self.states[id].before {
                if !std::mem::replace(&mut is_hopeful[earlier], true) {
                    pending.push_back(earlier);
                }
            }
        }
        self.states
            .keys()
            .zip(is_hopeful)
            .position(|((point, _), is_hopeful)| matches!(point, ControlPoint::Rest(_)) && !is_hopeful)
    }

    /// The listing must be of these starts. `goal` is the goal's text.
    pub fn judge(&mut self, starts: &[Start], targets: &[Target], goal: &str, rulings: &mut Rulings) {
        for &target in targets {
            let ruling = self.ruling(starts, target, goal);
            rulings.of.extend(ruling.map(|ruling| (target, ruling)));
        }
    }

    fn ruling(&mut self, starts: &[Start], target: Target, goal: &str) -> Option<Ruling> {
        let sketch = self.sketch;
        let engine = sketch.engine();
        let plan_to = |id: StateId| Plan { start: &starts[self.states[id].origin], turns: self.turns_to(id) };
        let is_met = |position: &Position| match target {
            Target::Quest(quest) => !position.is_dead() && position.facts.quests[quest] == QuestStatus::Done,
            _ => target.is_reached(engine, position),
        };
        let Some(best) = self.nearest(is_met).map(plan_to) else { return Some(Ruling::Unreachable) };
        let stuck = match target {
            Target::Invariant(_) => return witness::breaching(sketch, &best),
            Target::Quest(quest) if engine.world.quests[quest].missable => None,
            _ => self.nearest_stuck(target).map(plan_to),
        };
        let Some(stuck) = stuck else {
            return match target {
                Target::Quest(quest) => Some(Ruling::Proved(witness::completing(sketch, &best, &[quest])?.pop()?.1)),
                _ => witness::winning(sketch, &best, goal).map(Ruling::Proved),
            };
        };
        let misstep = stuck.turns.last().map(|fatal| {
            let index = stuck.turns.len() - 1;
            let before = stuck.after(index);
            let rescue = Listing::new(sketch, &[before])
                .and_then(|ahead| Some(ahead.turns_to(ahead.nearest(|position| target.is_reached(engine, position))?)));
            (index, Misstep { target, before, fatal, rescue: &rescue.unwrap_or_default() }.explain(self))
        });
        Some(witness::Trail::of(sketch, &stuck)?.stuck(sketch, stuck.turns.len(), target, misstep))
    }
}

impl WhatIf for Listing<'_, '_> {
    fn sketch(&self) -> &Sketch<'_, '_> {
        self.sketch
    }

    fn can_reach_from(&mut self, position: &Position, target: Target) -> Option<bool> {
        let ahead = Listing::new(self.sketch, &[position])?;
        Some(ahead.nearest(|position| target.is_reached(self.sketch.engine(), position)).is_some())
    }
}
