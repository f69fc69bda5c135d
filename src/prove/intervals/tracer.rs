//! A medium that stands for many states at once, by an interval for each variable that the engine asks about.
//!
//! Unlike the diagrams' probe, it adds to a count and compares it without trying each of its values.

use rustc_hash::FxHashMap;

use super::interval::{Interval, Term, Update, VariableIndex};
use super::variables::{LARGEST_NUMBER, Variables, are_few_enough_to_try};
use crate::engine::{Cell, Halt, Medium, Roll};
use crate::prove::model::{Held, LearningMedium, Sketch, outcomes, sole_cell, truth_with};
use crate::prove::safeguard::Safeguard;
use crate::script::{BinaryOp, Expr, NodeId, Value, VariableId};
use crate::world::Label;

/// For each condition that reads one listed variable and nothing else: that variable, and its truth for each value.
pub type Truths = FxHashMap<*const Expr, Option<(VariableIndex, Vec<bool>)>>;

/// Why a run cannot go on. What the engine does for the rest of that step is thrown away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interruption {
    /// The run can go so many ways here, and the decisions do not say which.
    Fork(usize),
    /// A value that intervals of whole numbers cannot follow.
    Unfollowable,
}

pub struct Tracer<'a> {
    sketch: &'a Sketch<'a, 'a>,
    variables: &'a Variables,
    truths: &'a mut Truths,
    /// The way to take at each of the forks that are still to come.
    decisions: &'a [usize],
    /// The product of the ways of the forks so far.
    pub breadth: usize,
    /// What the run has assumed and done, in rising order of variable.
    pub terms: Vec<Term>,
    pub has_died: bool,
    touches_goal: bool,
    pub interruption: Option<Interruption>,
}

impl<'a> Tracer<'a> {
    pub fn new(sketch: &'a Sketch, variables: &'a Variables, truths: &'a mut Truths, decisions: &'a [usize]) -> Self {
        Tracer {
            sketch,
            variables,
            truths,
            decisions,
            breadth: 1,
            terms: Vec::new(),
            has_died: false,
            touches_goal: false,
            interruption: None,
        }
    }

    fn fork(&mut self, ways: usize) -> usize {
        if ways <= 1 || self.interruption.is_some() {
            return 0;
        }
        let Some((&way, later)) = self.decisions.split_first() else {
            self.interruption = Some(Interruption::Fork(ways));
            return 0;
        };
        self.decisions = later;
        self.breadth = self.breadth.saturating_mul(ways);
        way
    }

    fn give_up(&mut self) {
        self.interruption.get_or_insert(Interruption::Unfollowable);
    }

    fn term(&mut self, variable: VariableIndex) -> &mut Term {
        let place = self.terms.binary_search_by_key(&variable, |term| term.variable).unwrap_or_else(|place| {
            let range = self.variables.all[variable].range;
            self.terms.insert(place, Term { variable, range, guard: range, update: Update::Keep });
            place
        });
        &mut self.terms[place]
    }

    /// What the variable may hold now.
    fn current(&mut self, variable: VariableIndex) -> Interval {
        self.term(variable).image(Interval::ALL)
    }

    /// Forks on which of these parts holds the variable now. Together they must cover all that it may hold.
    fn choose(&mut self, variable: VariableIndex, mut parts: Vec<Interval>) -> Interval {
        let current = self.current(variable);
        parts.retain(|part| part.overlaps(current));
        let part = parts[self.fork(parts.len())];
        let term = self.term(variable);
        term.guard = term.preimage(part);
        part.intersection(current)
    }

    fn is_at_least(&mut self, variable: VariableIndex, bound: i64) -> bool {
        self.choose(variable, vec![Interval::at_least(bound), Interval::at_most(bound - 1)]).low >= bound
    }

    fn read(&mut self, variable: VariableIndex) -> Held {
        let current = self.current(variable);
        let tried = if are_few_enough_to_try(current) { current } else { self.variables.all[variable].tried };
        let mut parts: Vec<Interval> = (tried.low..=tried.high).map(Interval::only).collect();
        parts.extend([Interval::at_most(tried.low - 1), Interval::at_least(tried.high + 1)]);
        let part = self.choose(variable, parts);
        if !tried.covers(part) {
            self.give_up();
        }
        self.variables.all[variable].decode(part.low)
    }

    fn write(&mut self, cell: Cell, held: &Held) {
        let Some(variable) = self.variables.index_of(cell) else { return };
        self.touches_goal |= self.sketch.is_read_by_goal(cell);
        match self.variables.all[variable].encode(held) {
            Some(value) => self.term(variable).update = Update::Set(value),
            None => self.give_up(),
        }
    }
}

impl LearningMedium for Tracer<'_> {
    fn touches_goal(&self) -> bool {
        self.touches_goal
    }
}

impl Medium for Tracer<'_> {
    fn number(&mut self, cell: Cell) -> i32 {
        match self.variables.index_of(cell) {
            Some(variable) => self.read(variable).whole().unwrap_or_default() as i32,
            None => self.sketch.slice.fixed_number(&self.sketch.facts, cell),
        }
    }

    fn set_number(&mut self, cell: Cell, number: i32) {
        self.has_died |= cell == Cell::Health && number == 0;
        self.write(cell, &Held::Whole(number));
    }

    fn variable(&mut self, id: VariableId) -> Value {
        match self.variables.index_of(Cell::Variable(id)).map(|variable| self.read(variable)) {
            Some(Held::Value(value)) => value,
            _ => self.sketch.facts.variables[id].clone(),
        }
    }

    fn set_variable(&mut self, id: VariableId, value: Value) {
        self.write(Cell::Variable(id), &Held::Value(value));
    }

    fn roll(&mut self, roll: Roll) -> Result<f32, Halt> {
        let outcomes = outcomes(roll, &self.sketch.random_thresholds).ok_or(Halt::Broken)?;
        Ok(outcomes[self.fork(outcomes.len())])
    }

    fn defers(&self, menu: (NodeId, Label)) -> bool {
        self.sketch.slice.links.steady.contains(&menu)
    }

    fn decide(&mut self, condition: &Expr) -> Option<bool> {
        let engine = self.sketch.engine();
        let variables = self.variables;
        let table = self.truths.entry(condition).or_insert_with(|| {
            let index = variables.index_of(sole_cell(engine, condition)?)?;
            let variable = Some(&variables.all[index]).filter(|variable| !variable.is_count())?;
            let truths = variable.values.iter().map(|held| truth_with(engine, condition, held));
            Some((index, truths.collect::<Option<_>>()?))
        });
        let (variable, truths) = table.clone()?;
        let mut parts: Vec<Interval> = Vec::new();
        for run in truths.chunk_by(|a, b| a == b) {
            let low = parts.last().map_or(0, |last| last.high + 1);
            parts.push(Interval::new(low, low + run.len() as i64 - 1));
        }
        Some(truths[self.choose(variable, parts).low as usize])
    }

    fn keeps_interval(&self, cell: Cell) -> bool {
        self.variables.index_of(cell).is_some_and(|variable| self.variables.all[variable].is_count())
    }

    fn add(&mut self, cell: Cell, change: f64) {
        let Some(variable) = self.variables.index_of(cell) else { return };
        self.touches_goal |= self.sketch.is_read_by_goal(cell);
        if change.fract() != 0.0 || change.abs() > f64::from(u32::MAX) {
            return self.give_up();
        }
        let change = change as i64;
        let Term { range, update, .. } = *self.term(variable);
        // A gain and a loss add up only if the first did not stop at an end of the range.
        if let Update::Add(earlier) = update
            && earlier.signum() == -change.signum()
            && Safeguard::Sums.holds()
        {
            let end = if earlier > 0 { range.high } else { range.low };
            if self.choose(variable, vec![Interval::only(end), range.without(Interval::only(end))]).contains(end) {
                self.term(variable).update = Update::Set(end);
            }
        }
        let term = self.term(variable);
        term.update = match term.update {
            Update::Set(value) => Update::Set(range.clamp(value + change)),
            Update::Add(earlier) if earlier + change == 0 => Update::Keep,
            Update::Add(earlier) => Update::Add(earlier + change),
            Update::Keep if change == 0 => Update::Keep,
            Update::Keep => Update::Add(change),
        };
    }

    fn compare(&mut self, cell: Cell, operator: BinaryOp, number: f64) -> bool {
        let Some(variable) = self.variables.index_of(cell) else { return false };
        if number.is_nan() || number.abs() >= LARGEST_NUMBER as f64 {
            self.give_up();
            return false;
        }
        // Each blow forks, but its other way is a death, which ends the run. A cut between two blows would hide which
        // health is enough for both.
        let breadth = self.breadth;
        let holds_for =
            |side: f32| operator.apply(&Value::Number(side), &Value::Number(0.0)) == Some(Value::Bool(true));
        let [below, equal, above] = [-1.0, 0.0, 1.0].map(holds_for);
        let holds = if above != equal && self.is_at_least(variable, number.floor() as i64 + 1) {
            above
        } else if equal != below && self.is_at_least(variable, number.ceil() as i64) {
            equal
        } else {
            below
        };
        if cell == Cell::Health {
            self.breadth = breadth;
        }
        holds
    }
}
