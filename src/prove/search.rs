//! All the states that a slice of the game can reach, and real ways to get to some of them.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::budget::{Budget, Exhausted};
use super::diagram::{Diagram, Index, Set};
use super::model::{DEAD, Deed, Model, Point, PointId, Sketch, WIDEST, WON, Widening};
use super::network::Network;
use super::slice::Slice;
use super::spread::{Heading, Spread, spread};
use super::starts::Start;
use super::turn::{Position, Turn};
use crate::diagnostic::Span;
use crate::engine::{Action, Cell};
use crate::world::Verb;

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
pub enum Focus {
    /// After each action, health and money may be anything, and so may all that nothing ahead asks
    /// about. That only adds states, and keeps the sets small. A game that can always be won even so is proved.
    Blurred,
    Sharp,
    /// Sharp, and keeping what is seen on the way.
    Watchful,
}

pub struct Search<'a, 'w> {
    pub sketch: Sketch<'a, 'w>,
    pub model: Model<'w>,
    pub diagram: Diagram<'a>,
    pub starts: &'a [Start],
    /// For each point. With doubts it may hold states that no play reaches.
    pub reach: Vec<Set>,
    network: Network,
    budget: &'a Budget,
}

/// Turns from one of the starts. Between them the player walks within a zone.
#[derive(Clone)]
pub struct Plan<'a> {
    pub start: &'a Start,
    pub turns: Vec<Turn>,
}

impl Plan<'_> {
    /// The position after so many turns.
    pub fn after(&self, turns: usize) -> &Position {
        turns.checked_sub(1).map_or(&self.start.position, |last| &self.turns[last].after)
    }

    pub fn end(&self) -> &Position {
        self.after(self.turns.len())
    }
}

impl<'a, 'w> Search<'a, 'w> {
    /// Learns the model and spreads forward. `reach` is only part of the truth if [`Search::check`] then fails.
    pub fn new(
        slice: Slice<'a, 'w>,
        starts: &'a [Start],
        widenings: &Widenings,
        focus: Focus,
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        let facts: Vec<_> = starts.iter().map(|start| &start.position.facts).collect();
        let spot = (starts[0].position.scene.map, starts[0].position.scene.tile);
        let mut sketch = Sketch::new(slice, &facts, spot, widenings, budget)?;
        sketch.keeps_sights = focus == Focus::Watchful;
        if let Some(column) = sketch.layout.columns.iter().find(|column| column.domain.width() > WIDEST) {
            return Err(Stop::TooWide(column.cell));
        }
        let mut diagram =
            Diagram::new(sketch.layout.columns.iter().map(|column| column.domain.width()).collect(), budget);
        let model = Model::learn(&sketch, spot, &mut diagram, budget)?;
        let network = Network::new(&sketch, &model, &mut diagram, focus == Focus::Blurred);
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
        spread(&self.model, &self.network, &mut self.diagram, Heading::Forward, seeds).sets
    }

    /// With no blur; `None` unless little work is needed.
    pub fn readily_reached_from(&mut self, position: &Position) -> Option<Vec<Set>> {
        let (seeds, blur) = (self.seeds(std::iter::once(position)), self.network.blur.take());
        let ahead =
            self.diagram.briefly(0, |diagram| spread(&self.model, &self.network, diagram, Heading::Forward, seeds));
        self.network.blur = blur;
        ahead.map(|ahead| ahead.sets)
    }

    /// Whether, as far as the links alone show, the player can get from the second point back to the first.
    pub fn leads_back(&self, from: PointId, to: PointId) -> bool {
        self.network.components.of[from] == self.network.components.of[to]
    }

    /// Like [`Search::can_reach`], but `None` if that takes much more work than all before it.
    pub fn can_readily_reach(&mut self, target: &[Set]) -> Result<Option<Spread>, Stop> {
        let (model, network, heading) = (&self.model, &self.network, Heading::CanReach(&self.reach));
        let found = self
            .diagram
            .briefly(self.diagram.work() * 5 / 4, |diagram| spread(model, network, diagram, heading, target.to_vec()));
        self.check().map(|()| found)
    }

    pub fn reached(&self) -> impl Iterator<Item = (PointId, &Point<'w>)> {
        self.model.points.iter().enumerate().filter(|&(id, _)| !self.reach[id].is_empty())
    }

    /// Makes room for each value that play reached but a domain lacks, and says whether there was one.
    pub fn widen_overflows(&self, widenings: &mut Widenings) -> bool {
        let overflowed: indexmap::IndexSet<Cell> = self
            .reached()
            .filter_map(|(_, point)| if let Point::Overflow(cell, _) = point { Some(*cell) } else { None })
            .collect();
        overflowed.iter().for_each(|&cell| widenings.entry(cell).or_default().rounds += 1);
        for point in &self.model.points {
            if let Point::Overflow(cell, held) = point
                && overflowed.contains(cell)
            {
                widenings.entry(*cell).or_default().values.push(held.clone());
            }
        }
        !overflowed.is_empty()
    }

    /// Tells more numbers apart wherever play reached "many", and says whether it did anywhere.
    pub fn widen_tails(&self, widenings: &mut Widenings) -> bool {
        let columns = self.sketch.layout.columns.iter().zip(self.diagram.values(&self.reach));
        let reaching_many =
            columns.filter(|(column, values)| column.domain.doubtful().any(|index| values[usize::from(index)]));
        reaching_many.map(|(column, _)| widenings.entry(column.cell).or_default().rounds += 1).count() > 0
    }

    /// Where play can go that the engine cannot follow, and why.
    pub fn halt(&self) -> Option<(Span, String)> {
        self.reached().find_map(|(_, point)| {
            if let Point::Halted(span, reason) = point { Some((*span, reason.clone())) } else { None }
        })
    }

    pub fn is_blurred(&self) -> bool {
        self.network.blur.is_some()
    }

    pub fn is_exact(&self) -> bool {
        self.model.doubts.is_empty() && self.halt().is_none()
    }

    /// The reachable states in `set`, at the points that `counts`.
    pub fn select(&mut self, set: Set, counts: fn(&Point) -> bool) -> Vec<Set> {
        let pick = |(point, &reached)| if counts(point) { self.diagram.intersection(reached, set) } else { Set::EMPTY };
        self.model.points.iter().zip(&self.reach).map(pick).collect()
    }

    /// The states from which the player can surely get into `target`.
    pub fn can_reach(&mut self, target: &[Set]) -> Result<Spread, Stop> {
        let found =
            spread(&self.model, &self.network, &mut self.diagram, Heading::CanReach(&self.reach), target.to_vec());
        self.check().map(|()| found)
    }

    /// The states from which `target` is not ruled out. Beyond a halt anything may happen.
    pub fn may_reach(&mut self, target: &[Set]) -> Result<Vec<Set>, Stop> {
        let halts = self.select(Set::ALL, |point| matches!(point, Point::Halted(..)));
        let seeds = target.iter().zip(halts).map(|(&set, halted)| self.diagram.union(set, halted)).collect();
        let found = spread(&self.model, &self.network, &mut self.diagram, Heading::MayReach(&self.reach), seeds);
        self.check().map(|()| found.sets)
    }

    /// The live states that are not in `sets`; `None` if there are none.
    pub fn live_outside(&mut self, sets: &[Set]) -> Result<Option<Vec<Set>>, Stop> {
        let live = self.select(Set::ALL, |point| matches!(point, Point::Rest(_)));
        let outside: Vec<Set> =
            live.into_iter().zip(sets).map(|(live, &set)| self.diagram.difference(live, set)).collect();
        self.check().map(|()| Some(outside).filter(|outside| outside.iter().any(|set| !set.is_empty())))
    }

    pub fn locate(&self, position: &Position) -> Option<(PointId, Vec<Index>)> {
        let point = match position {
            _ if position.is_dead() => DEAD,
            _ if position.is_won(self.sketch.engine()) => WON,
            _ => self.model.points.get_index_of(&self.sketch.between_actions(&position.scene))?,
        };
        Some((point, self.sketch.layout.encode(&position.facts)?))
    }

    pub fn holds(&self, sets: &[Set], position: &Position) -> bool {
        self.locate(position).is_some_and(|(point, state)| self.diagram.contains(sets[point], &state))
    }

    /// The real turns of one of the model's deeds, which leave conversations that do not matter at once.
    pub fn turns<'p>(&'p self, position: &'p Position, mut deed: Deed) -> impl Iterator<Item = Turn> + 'p {
        if let Action::Use(Verb::Grab, entity) = deed.action
            && let Some(level) = self.sketch.layout.level_of(Cell::Entity(entity))
        {
            let mut pile = self.sketch.layout.column(level).pile.iter();
            deed = pile
                .find(|(pickup, _)| position.facts.marks[*pickup] == Default::default())
                .map_or(deed, |&(_, next)| next);
        }
        if let (Action::Choose(index), Some(talk)) = (deed.action, &position.scene.talk)
            && self.sketch.steady_menu(talk).is_some()
        {
            // Past the last one on offer, a choice does nothing.
            deed.action = Action::Choose(talk.offered.iter().position(|&other| other == index).unwrap_or(usize::MAX));
        }
        position.turns(self.sketch.engine(), &self.sketch.random_thresholds, deed).map(|mut turn| {
            turn.after.scene.talk.take_if(|talk| !self.sketch.follows(talk));
            turn
        })
    }

    /// A real way into `target`: a shortest one if that is quickly found, else one that `known`, or a new spread, gives.
    pub fn plan(&mut self, target: &[Set], known: Option<&Spread>) -> Result<Option<Plan<'a>>, Stop> {
        if target.iter().all(|set| set.is_empty()) {
            return Ok(None);
        }
        if let Some(plan) = self.shortest(target) {
            return Ok(Some(plan));
        }
        let spread = if known.is_none() { Some(self.can_reach(target)?) } else { None };
        let follow =
            |start: &'a Start| Some(Plan { start, turns: self.follow(known.or(spread.as_ref())?, &start.position)? });
        Ok(self.starts.iter().find_map(follow))
    }

    fn shortest(&self, target: &[Set]) -> Option<Plan<'a>> {
        let mut effort = SHORTEST_EFFORT / (self.sketch.layout.columns.len() + 32);
        // Each state, with the start that it is reached from and the last turn to it.
        let mut seen = IndexMap::<_, (&Start, Option<(usize, Turn)>), FxBuildHasher>::default();
        seen.extend(self.starts.iter().filter_map(|start| Some((self.locate(&start.position)?, (start, None)))));
        let is_wanted = |(point, state): &(PointId, Vec<Index>)| self.diagram.contains(target[*point], state);
        let (mut found, mut next) = (seen.keys().position(is_wanted), 0);
        while found.is_none() {
            let ((point, _), &(start, ref last)) = seen.get_index(next)?;
            let (deeds, position) =
                (&self.model.deeds[*point], last.as_ref().map_or(&start.position, |(_, turn)| &turn.after).clone());
            for turn in deeds.iter().flat_map(|&deed| self.turns(&position, deed)) {
                effort = effort.checked_sub(1)?;
                let Some(key) = self.locate(&turn.after).filter(|key| !seen.contains_key(key)) else { continue };
                found = found.or(is_wanted(&key).then_some(seen.len()));
                seen.insert(key, (start, Some((next, turn))));
            }
            next += 1;
        }
        let (start, last) = &seen[found?];
        let mut turns: Vec<Turn> = std::iter::successors(last.as_ref(), |(before, _)| seen[*before].1.as_ref())
            .map(|(_, turn)| turn.clone())
            .collect();
        turns.reverse();
        Some(Plan { start, turns })
    }

    /// Plays from a position into the target of a spread, each turn to a state that joined it earlier.
    pub fn follow(&self, spread: &Spread, from: &Position) -> Option<Vec<Turn>> {
        let rank = |position: &Position| {
            self.locate(position).and_then(|(point, state)| spread.rank(&self.diagram, point, &state))
        };
        let (mut turns, mut position, mut now) = (Vec::new(), from.clone(), rank(from)?);
        while let (time, Some(deed)) = now {
            self.budget.check(turns.len() * size_of_val(position.facts.marks.values().as_slice())).ok()?;
            let closer = |turn: Turn| Some((rank(&turn.after).filter(|next| next.0 < time)?, turn));
            let (next, turn) = self.turns(&position, deed).find_map(closer)?;
            (now, position) = (next, turn.after.clone());
            turns.push(turn);
        }
        Some(turns)
    }
}
