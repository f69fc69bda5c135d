//! The game as a transition system: points, and between them transitions with interval guards.

mod quota;
mod risks;
mod transition;

use std::collections::BTreeSet;
use std::ops::Range;

use fixedbitset::FixedBitSet;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashSet;

use super::interval::{Cube, Interval, Update, VariableIndex};
use super::learn::Learner;
use super::points::Points;
use super::relaxed::Relaxation;
use super::survival::Survival;
use super::variables::{LARGEST_NUMBER, Variables};
use crate::engine::Cell;
use crate::prove::budget::{Budget, Exhausted};
use crate::prove::model::{ControlPoint, PointId, Sketch, WON, ZoneId};
use crate::prove::safeguard::Safeguard;
use crate::prove::turn::Position;
pub use quota::Quota;
pub use transition::{Transition, TransitionId};

/// A share of effort is so many transitions looked at, for each second of the budget. A slow machine has time for about 50.
const SHARE_A_SECOND: u64 = 250_000;

/// How often the game is learned anew, because the values that a count can hold turn out to be few enough to try.
const MOST_LESSONS: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub point: PointId,
    pub values: Vec<i64>,
}

impl State {
    pub fn bounds(&self) -> Vec<Interval> {
        self.values.iter().copied().map(Interval::only).collect()
    }
}

pub struct System<'a, 'w> {
    pub sketch: &'a Sketch<'a, 'w>,
    pub variables: Variables,
    pub points: Points<'w>,
    /// The variables whose values the points stand for. A [`State`] keeps them as they were at the start.
    pub locals: BTreeSet<VariableIndex>,
    pub transitions: Vec<Transition>,
    pub start: State,
    /// For each point, the transitions from it, and those to it.
    pub outgoing: Vec<Range<TransitionId>>,
    pub incoming: Vec<Vec<TransitionId>>,
    /// For each point, the possible transitions that lead to another, and may change no value.
    pub walks: Vec<Vec<TransitionId>>,
    /// For each variable, the transitions that have a term for it, and those that may change it.
    pub mentions: Vec<Vec<TransitionId>>,
    pub writers: Vec<Vec<TransitionId>>,
    /// No play takes a transition that is not among these,
    pub possible: FixedBitSet,
    /// or gives a variable a value outside these.
    pub hull: Vec<Interval>,
    /// The possible transitions that go on with an action after a cut.
    continuations: FixedBitSet,
    /// For each variable, whether play only ever moves it in one direction.
    pub is_one_way: Vec<bool>,
    /// For each transition, what holds for ever once its action is over.
    pub aftermaths: Vec<Cube>,
    /// For each point, the part of the game that it is in. There is no way back to a part with a lower number.
    pub parts: Vec<usize>,
    /// For each part, what surely holds there.
    progress: Vec<Option<Cube>>,
    /// States that never occur between two actions.
    pub unsettled: Vec<Cube>,
    /// Whether it follows everything that play can do. If not, it can show a softlock but prove nothing.
    pub is_complete: bool,
    budget: &'a Budget,
    effort_left: std::cell::Cell<u64>,
}

impl<'a, 'w> System<'a, 'w> {
    /// `None` if the start holds a value that cannot be followed.
    pub fn learn(sketch: &'a Sketch<'a, 'w>, start: &Position, budget: &'a Budget) -> Result<Option<Self>, Exhausted> {
        let mut variables = Variables::new(sketch, &start.facts);
        for _ in 0..MOST_LESSONS {
            let system = System::learn_with(sketch, start, variables.clone(), budget)?;
            match system {
                Some(system) if !system.is_complete && variables.try_all_within(&system.hull) => {}
                system => return Ok(system),
            }
        }
        System::learn_with(sketch, start, variables, budget)
    }

    fn learn_with(
        sketch: &'a Sketch<'a, 'w>,
        start: &Position,
        variables: Variables,
        budget: &'a Budget,
    ) -> Result<Option<Self>, Exhausted> {
        let Some(values) = variables.encode(&start.facts) else { return Ok(None) };
        let mut learner = Learner::new(sketch, &variables, sketch.point_of(start));
        let transitions = learner.transitions(budget)?;
        let unsettled = learner.unsettled_cubes()?;
        let points = Points { learned: learner.points, ..Points::default() };
        let point = points.find(&sketch.point_of(start), &values).unwrap_or(WON);
        let mut system = System {
            sketch,
            start: State { point, values },
            locals: BTreeSet::new(),
            outgoing: Vec::new(),
            incoming: Vec::new(),
            mentions: Vec::new(),
            writers: Vec::new(),
            possible: FixedBitSet::new(),
            hull: Vec::new(),
            continuations: FixedBitSet::new(),
            is_one_way: Vec::new(),
            aftermaths: Vec::new(),
            is_complete: false,
            walks: Vec::new(),
            parts: Vec::new(),
            progress: Vec::new(),
            budget,
            effort_left: 0.into(),
            variables,
            points,
            transitions,
            unsettled,
        };
        system.index_points();
        system.index_variables();
        super::unrolling::unroll(&mut system);
        system.index_points();
        if let Some(survival) = Survival::new(&system) {
            system.transitions = survival.split(&system);
            system.index_points();
        }
        system.possible = (0..system.transitions.len()).collect();
        super::arrival::strengthen_guards(&mut system);
        system.index_variables();
        // Quotas need to know which transitions are possible, and then rule more of them out.
        system.find_possible();
        system.find_quotas();
        system.find_possible();
        if super::tokens::strengthen_guards(&mut system) {
            system.find_quotas();
            system.find_possible();
        }
        if super::capacity::strengthen_guards(&mut system) {
            system.index_variables();
            system.find_possible();
        }
        system.find_risks();
        system.find_walks();
        system.aftermaths = super::aftermath::aftermaths(&system);
        system.parts = system.components(system.possible.ones());
        system.progress = super::arrival::progress_in_parts(&system);
        system.is_complete = system.follows_everything();
        Ok(Some(system))
    }

    /// Begins a stage of the work, which may take so many shares of effort.
    pub fn grant_effort(&self, shares: u64) {
        self.effort_left.set(self.budget.effort_at(shares * SHARE_A_SECOND));
    }

    /// Notes that so many transitions have been looked at.
    pub fn spend(&self, effort: usize) {
        self.effort_left.set(self.effort_left.get().saturating_sub(effort as u64));
    }

    /// Whether it is time to leave what is still open to the next stage.
    pub fn is_spent(&self) -> bool {
        self.effort_left.get() == 0 || self.is_out_of_time()
    }

    pub fn is_out_of_time(&self) -> bool {
        self.budget.check(0).is_err()
    }

    pub fn state_of(&self, position: &Position) -> Option<State> {
        let mut values = self.variables.encode(&position.facts)?;
        let point = self.points.find(&self.sketch.point_of(position), &values)?;
        for &local in &self.locals {
            values[local] = self.start.values[local];
        }
        Some(State { point, values })
    }

    /// Whether so many transitions change a count that it is money, and not a key.
    pub fn is_plentiful(&self, variable: VariableIndex) -> bool {
        const MOST_SOURCES: usize = 64;
        self.writers[variable].len() > MOST_SOURCES
    }

    /// The counts that a transition takes from, besides health.
    pub fn prices_of(&self, id: TransitionId) -> impl Iterator<Item = VariableIndex> {
        let losses = self.transitions[id].updates().filter(|(_, update)| update.is_loss());
        losses.map(|(variable, _)| variable).filter(|&variable| self.variables.all[variable].cell != Cell::Health)
    }

    /// For each variable, the values that it may hold at this point.
    pub fn bounds_at(&self, point: PointId) -> Vec<Interval> {
        let mut bounds = self.hull.clone();
        for &(variable, interval) in self.progress[self.parts[point]].iter().flatten() {
            bounds[variable] = bounds[variable].intersection(interval);
        }
        bounds
    }

    pub fn is_rest(&self, point: PointId) -> bool {
        matches!(self.points[point], ControlPoint::Rest(_))
    }

    /// Whether the player stands in a zone there, with no conversation open.
    pub fn is_zone(&self, point: PointId) -> bool {
        matches!(&self.points[point], ControlPoint::Rest(scene) if scene.talk.is_none())
    }

    pub fn is_within(&self, point: PointId) -> bool {
        matches!(self.points[point], ControlPoint::Within(_))
    }

    pub fn is_halt(&self, point: PointId) -> bool {
        matches!(self.points[point], ControlPoint::Halted(..))
    }

    /// The zones that the player is in at these points.
    pub fn zones_among(&self, points: impl Iterator<Item = PointId>) -> FxHashSet<ZoneId> {
        let zone = |point: PointId| match &self.points[point] {
            ControlPoint::Rest(scene) => self.sketch.zone_of(scene),
            _ => None,
        };
        points.filter_map(zone).collect()
    }

    /// The zones that some play may get to; `None` if play can go where it is not followed.
    pub fn possible_zones(&self) -> Option<FxHashSet<ZoneId>> {
        let ends = self.possible.ones().map(|id| self.transitions[id].to);
        self.is_complete.then(|| self.zones_among(ends.chain([self.start.point])))
    }

    pub fn only(&self, id: TransitionId) -> FixedBitSet {
        let mut set = FixedBitSet::with_capacity(self.transitions.len());
        set.insert(id);
        set
    }

    /// The possible transitions that pass a test.
    pub fn possible_where(&self, test: impl Fn(&Transition) -> bool) -> FixedBitSet {
        let mut found = FixedBitSet::with_capacity(self.transitions.len());
        found.extend(self.possible.ones().filter(|&id| test(&self.transitions[id])));
        found
    }

    /// The points that these transitions lead to from `origin`, and that one.
    pub fn points_after(&self, origin: PointId, transitions: &FixedBitSet) -> FixedBitSet {
        self.flood(origin, |point| {
            self.outgoing[point].clone().filter(|&id| transitions[id]).map(|id| self.transitions[id].to)
        })
    }

    /// The points from which these transitions lead to `end`, and that one.
    pub fn points_before(&self, end: PointId, transitions: &FixedBitSet) -> FixedBitSet {
        self.flood(end, |point| {
            self.incoming[point].iter().filter(|&&id| transitions[id]).map(|&id| self.transitions[id].from)
        })
    }

    fn flood<I: Iterator<Item = PointId>>(&self, first: PointId, neighbours: impl Fn(PointId) -> I) -> FixedBitSet {
        let mut points = FixedBitSet::with_capacity(self.points.len());
        points.insert(first);
        let mut pending = vec![first];
        while let Some(point) = pending.pop() {
            for neighbour in neighbours(point) {
                if !points.put(neighbour) {
                    pending.push(neighbour);
                }
            }
        }
        points
    }

    /// For each point, the number of its strongly connected component along these transitions. None leads to a lower one.
    pub fn components(&self, transitions: impl Iterator<Item = TransitionId>) -> Vec<usize> {
        let mut graph = DiGraph::<(), ()>::new();
        for _ in 0..self.points.len() {
            graph.add_node(());
        }
        graph.extend_with_edges(
            transitions.map(|id| (self.transitions[id].from as u32, self.transitions[id].to as u32)),
        );
        let mut components = vec![0; self.points.len()];
        for (number, members) in petgraph::algo::kosaraju_scc(&graph).into_iter().rev().enumerate() {
            for member in members {
                components[member.index()] = number;
            }
        }
        components
    }

    fn index_points(&mut self) {
        self.outgoing = vec![0..0; self.points.len()];
        self.incoming = vec![Vec::new(); self.points.len()];
        for (id, transition) in self.transitions.iter().enumerate() {
            let outgoing = &mut self.outgoing[transition.from];
            *outgoing = if outgoing.end == 0 { id..id + 1 } else { outgoing.start..id + 1 };
            self.incoming[transition.to].push(id);
        }
    }

    fn index_variables(&mut self) {
        self.mentions = vec![Vec::new(); self.variables.all.len()];
        self.writers = self.mentions.clone();
        for (id, transition) in self.transitions.iter().enumerate() {
            for term in &transition.terms {
                self.mentions[term.variable].push(id);
                if term.update != Update::Keep {
                    self.writers[term.variable].push(id);
                }
            }
        }
    }

    fn find_possible(&mut self) {
        let relaxed = Relaxation::new(self, &self.possible).explore([self.start.point], &self.start.bounds());
        (self.possible, self.hull) = (relaxed.taken, relaxed.hull);
    }

    fn find_walks(&mut self) {
        let may_be_walk = |&id: &TransitionId| {
            let transition = &self.transitions[id];
            self.possible[id]
                && transition.from != transition.to
                && transition.terms.iter().all(|term| term.unchanged().overlaps(self.hull[term.variable]))
        };
        self.walks = self.outgoing.iter().map(|ids| ids.clone().filter(may_be_walk).collect()).collect();
    }

    fn follows_everything(&self) -> bool {
        let halts = self.possible.ones().any(|id| self.is_halt(self.transitions[id].to));
        // A number that grows without end is cut off at `LARGEST_NUMBER`. That is harmless unless it can count back from there.
        let counts_back = |variable: VariableIndex, sign: i64| {
            let mut writers = self.writers[variable].iter().filter(|&&id| self.possible[id]);
            matches!(self.variables.all[variable].cell, Cell::Variable(_))
                && self.hull[variable].signed(sign).high >= LARGEST_NUMBER
                && writers.any(|&id| self.transitions[id].gain(variable) * sign < 0)
        };
        let is_endless = (0..self.hull.len()).any(|variable| counts_back(variable, 1) || counts_back(variable, -1));
        !(halts || is_endless) || !Safeguard::Completeness.holds()
    }
}
