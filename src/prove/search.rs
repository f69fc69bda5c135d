//! All the states that a slice of the game can reach, and real ways to get to some of them.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::budget::{Budget, Exhausted};
use super::diagram::{Diagram, Index, Set};
use super::fixpoint::{Fixpoint, Heading, solve};
use super::model::{ControlPoint, Model, PointId, Sketch, WIDEST, Widening};
use super::network::Network;
use super::slice::Slice;
use super::starts::Start;
use super::turn::{Plan, Position, Turn};
use crate::diagnostic::Span;
use crate::engine::Cell;

/// The turns that a breadth-first search for a shortest plan may try, over the number of levels.
const SHORTEST_EFFORT: usize = 1_000_000;

pub type Widenings = FxHashMap<Cell, Widening>;

/// Why a search gave no answer.
#[derive(Clone, Debug)]
pub enum Stop {
    Exhausted(Exhausted),
    TooWide(Cell),
}

impl From<Exhausted> for Stop {
    fn from(cause: Exhausted) -> Stop {
        Stop::Exhausted(cause)
    }
}

/// How closely a search follows the game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    /// After each action, health and money may be anything, and so may all that nothing ahead asks
    /// about. That only adds states, and keeps the sets small. A game that can always be won even so is proved.
    OverApproximate,
    Exact,
    /// Exact, and keeping which entities, nodes and stages are seen on the way.
    Observing,
}

pub struct Search<'a, 'w> {
    pub sketch: Sketch<'a, 'w>,
    pub model: Model<'w>,
    pub diagram: Diagram<'a>,
    pub starts: &'a [Start],
    /// For each point. With uncertainties it may hold states that no play reaches.
    pub reach: Vec<Set>,
    network: Network,
    budget: &'a Budget,
}

impl<'a, 'w> Search<'a, 'w> {
    /// Learns the model and finds every reachable state. `reach` is only part of the truth if [`Search::check`] then fails.
    pub fn new(
        slice: Slice<'a, 'w>,
        starts: &'a [Start],
        widenings: &Widenings,
        precision: Precision,
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        let facts: Vec<_> = starts.iter().map(|start| &start.position.facts).collect();
        let spot = (starts[0].position.scene.map, starts[0].position.scene.tile);
        let mut sketch = Sketch::new(slice, &starts[0].position, budget)?;
        sketch.lay_out(&facts, spot, widenings);
        sketch.keeps_sights = precision == Precision::Observing;
        if let Some(column) = sketch.layout.columns.iter().find(|column| column.domain.width() > WIDEST) {
            return Err(Stop::TooWide(column.cell));
        }
        let mut diagram =
            Diagram::new(sketch.layout.columns.iter().map(|column| column.domain.width()).collect(), budget);
        let model = Model::learn(&sketch, spot, &mut diagram, budget)?;
        let network = Network::new(&sketch, &model, &mut diagram, precision == Precision::OverApproximate);
        let mut search = Search { sketch, model, diagram, starts, reach: Vec::new(), network, budget };
        search.reach = search.reach_from(starts.iter().map(|start| &start.position));
        Ok(search)
    }

    pub fn check(&self) -> Result<(), Stop> {
        if self.diagram.is_exhausted() { Err(self.budget.cause().into()) } else { Ok(self.budget.check(0)?) }
    }

    fn seeds<'p>(&mut self, positions: impl Iterator<Item = &'p Position>) -> Vec<Set> {
        let mut seeds = vec![Set::EMPTY; self.model.points.len()];
        for (point, state) in positions.filter_map(|position| self.locate(position)).collect::<Vec<_>>() {
            let single = self.diagram.single(&state);
            seeds[point] = self.diagram.union(seeds[point], single);
        }
        seeds
    }

    pub fn reach_from<'p>(&mut self, positions: impl Iterator<Item = &'p Position>) -> Vec<Set> {
        let seeds = self.seeds(positions);
        solve(&self.model, &self.network, &mut self.diagram, Heading::Forward, seeds).sets
    }

    /// The exact states that can be reached from one; `None` unless that takes little work.
    pub fn readily_reached_from(&mut self, position: &Position) -> Option<Vec<Set>> {
        let seeds = self.seeds(std::iter::once(position));
        let over_approximation = self.network.over_approximation.take();
        let ahead = self.diagram.briefly(|diagram| solve(&self.model, &self.network, diagram, Heading::Forward, seeds));
        self.network.over_approximation = over_approximation;
        ahead.map(|ahead| ahead.sets)
    }

    pub fn reached(&self) -> impl Iterator<Item = (PointId, &ControlPoint<'w>)> {
        self.model.points.iter().enumerate().filter(|&(id, _)| !self.reach[id].is_empty())
    }

    /// Makes room for each value that play reached but a domain lacks, and says whether there was one.
    pub fn widen_overflows(&self, widenings: &mut Widenings) -> bool {
        let overflowed: indexmap::IndexSet<Cell> = self
            .reached()
            .filter_map(|(_, point)| if let ControlPoint::Overflow(cell, _) = point { Some(*cell) } else { None })
            .collect();
        for &cell in &overflowed {
            widenings.entry(cell).or_default().rounds += 1;
        }
        for point in &self.model.points {
            if let ControlPoint::Overflow(cell, held) = point
                && overflowed.contains(cell)
            {
                widenings.entry(*cell).or_default().values.push(held.clone());
            }
        }
        !overflowed.is_empty()
    }

    /// Tells more numbers apart wherever play reached "many", and says whether it did anywhere.
    pub fn widen_tails(&self, widenings: &mut Widenings) -> bool {
        let mut has_widened = false;
        for (column, is_reached) in self.sketch.layout.columns.iter().zip(self.diagram.values(&self.reach)) {
            if column.domain.uncertain().any(|index| is_reached[usize::from(index)]) {
                widenings.entry(column.cell).or_default().rounds += 1;
                has_widened = true;
            }
        }
        has_widened
    }

    /// Where play can go that the engine cannot follow, and why.
    pub fn halt(&self) -> Option<(Span, String)> {
        self.reached().find_map(|(_, point)| {
            if let ControlPoint::Halted(span, reason) = point { Some((*span, reason.clone())) } else { None }
        })
    }

    pub fn is_over_approximate(&self) -> bool {
        self.network.over_approximation.is_some()
    }

    pub fn is_exact(&self) -> bool {
        self.model.uncertainties.is_empty() && self.halt().is_none()
    }

    /// The reachable states in `set`, at the points that `counts`.
    pub fn select(&mut self, set: Set, counts: fn(&ControlPoint) -> bool) -> Vec<Set> {
        let pick = |(point, &reached)| if counts(point) { self.diagram.intersection(reached, set) } else { Set::EMPTY };
        self.model.points.iter().zip(&self.reach).map(pick).collect()
    }

    /// The states from which the player can surely get into `target`.
    pub fn can_reach(&mut self, target: &[Set]) -> Result<Fixpoint, Stop> {
        let found =
            solve(&self.model, &self.network, &mut self.diagram, Heading::CanReach(&self.reach), target.to_vec());
        self.check().map(|()| found)
    }

    /// The states from which `target` is not ruled out. Beyond a halt anything may happen.
    pub fn may_reach(&mut self, target: &[Set]) -> Result<Vec<Set>, Stop> {
        let halts = self.select(Set::ALL, |point| matches!(point, ControlPoint::Halted(..)));
        let seeds = target.iter().zip(halts).map(|(&set, halted)| self.diagram.union(set, halted)).collect();
        let found = solve(&self.model, &self.network, &mut self.diagram, Heading::MayReach(&self.reach), seeds);
        self.check().map(|()| found.sets)
    }

    /// The live states that are not in `sets`; `None` if there are none.
    pub fn live_outside(&mut self, sets: &[Set]) -> Result<Option<Vec<Set>>, Stop> {
        let live = self.select(Set::ALL, |point| matches!(point, ControlPoint::Rest(_)));
        let outside: Vec<Set> =
            live.into_iter().zip(sets).map(|(live, &set)| self.diagram.difference(live, set)).collect();
        self.check().map(|()| Some(outside).filter(|outside| outside.iter().any(|set| !set.is_empty())))
    }

    pub fn locate(&self, position: &Position) -> Option<(PointId, Vec<Index>)> {
        let point = self.model.points.get_index_of(&self.sketch.point_of(position))?;
        Some((point, self.sketch.layout.encode(&position.facts)?))
    }

    /// A real way into `target`: a shortest one if that is quickly found, else one that `known`, or a new fixpoint, gives.
    pub fn plan(&mut self, target: &[Set], known: Option<&Fixpoint>) -> Result<Option<Plan<'a>>, Stop> {
        if target.iter().all(|set| set.is_empty()) {
            return Ok(None);
        }
        let positions: Vec<&Position> = self.starts.iter().map(|start| &start.position).collect();
        if let Some((start, turns)) = self.shortest(&positions, target) {
            return Ok(Some(Plan { start: &self.starts[start], turns }));
        }
        let fixpoint = match known {
            Some(known) => known,
            None => &self.can_reach(target)?,
        };
        let follow = |start: &'a Start| Some(Plan { start, turns: self.follow(fixpoint, &start.position)? });
        Ok(self.starts.iter().find_map(follow))
    }

    /// A breadth-first search in real play, which soon gives up. Gives the index of the origin, and the turns from it.
    pub fn shortest(&self, origins: &[&Position], target: &[Set]) -> Option<(usize, Vec<Turn>)> {
        let mut effort = SHORTEST_EFFORT / (self.sketch.layout.columns.len() + 32);
        // Each state, with its origin, and the state and turn before it.
        let mut seen = IndexMap::<_, (usize, Option<(usize, Turn)>), FxBuildHasher>::default();
        for (origin, position) in origins.iter().enumerate() {
            seen.extend(self.locate(position).map(|state| (state, (origin, None))));
        }
        let is_wanted = |(point, state): &(PointId, Vec<Index>)| self.diagram.contains(target[*point], state);
        let mut found = seen.keys().position(is_wanted);
        let mut next = 0;
        while found.is_none() {
            let (&(point, _), &(origin, ref last)) = seen.get_index(next)?;
            let position = last.as_ref().map_or(origins[origin], |(_, turn)| &turn.after).clone();
            for turn in self.model.attempts[point].iter().flat_map(|&attempt| self.sketch.turns(&position, attempt)) {
                effort = effort.checked_sub(1)?;
                let Some(key) = self.locate(&turn.after).filter(|key| !seen.contains_key(key)) else { continue };
                if found.is_none() && is_wanted(&key) {
                    found = Some(seen.len());
                }
                seen.insert(key, (origin, Some((next, turn))));
            }
            next += 1;
        }
        let (origin, last) = &seen[found?];
        let backward = std::iter::successors(last.as_ref(), |(before, _)| seen[*before].1.as_ref());
        let mut turns: Vec<Turn> = backward.map(|(_, turn)| turn.clone()).collect();
        turns.reverse();
        Some((*origin, turns))
    }

    /// Plays from a position into the target of a fixpoint, each turn to a state that joined it earlier.
    pub fn follow(&self, fixpoint: &Fixpoint, from: &Position) -> Option<Vec<Turn>> {
        let rank = |position: &Position| {
            self.locate(position).and_then(|(point, state)| fixpoint.rank(&self.diagram, point, &state))
        };
        let mut turns = Vec::new();
        let mut position = from.clone();
        let mut now = rank(from)?;
        while let (time, Some(attempt)) = now {
            self.budget.check(turns.len() * size_of_val(position.facts.marks.values().as_slice())).ok()?;
            let closer = |turn: Turn| Some((rank(&turn.after).filter(|next| next.0 < time)?, turn));
            let (next, turn) = self.sketch.turns(&position, attempt).find_map(closer)?;
            (now, position) = (next, turn.after.clone());
            turns.push(turn);
        }
        Some(turns)
    }
}
