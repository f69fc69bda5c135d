//! A medium that stands for many states at once: it settles a cell's value only when the engine asks for it.

use rustc_hash::FxHashMap;

use super::domain::Held;
use super::layout::Layout;
use super::{LearningMedium, Sight, Sketch};
use crate::engine::{Cell, Engine, Event, Halt, Machine, Mark, Medium, QuestStatus, Roll, Scene};
use crate::prove::diagram::{Index, Level, Term};
use crate::script::NodeId;
use crate::script::{Callee, Expr, Query, Value, VariableId};
use crate::world::Label;

/// The most outcomes that one chance call may have.
const MOST_OUTCOMES: u32 = 4096;

/// A point at which a run can go several ways.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fork {
    pub ways: usize,
    /// The way depends on what "many" really is, which the search does not know.
    pub is_uncertain: bool,
}

/// Why a run cannot go on as it is. What the engine does for the rest of that step is thrown away.
#[derive(Clone, Debug, PartialEq)]
pub enum Interruption {
    /// The decisions do not say which way to take.
    Fork(Fork),
    /// A value that the cell's domain lacks.
    Overflow(Cell, Held),
}

/// For each condition that reads one tracked cell and nothing else: that level, and its truth for each value.
pub type Truths = FxHashMap<*const Expr, Option<(Level, Vec<bool>)>>;

/// What a run has assumed and done so far.
#[derive(Clone, Default)]
pub struct Trace {
    pub terms: Vec<Term>,
    pub sights: Vec<Sight>,
    pub has_died: bool,
    pub touches_goal: bool,
}

pub struct Probe<'a> {
    pub sketch: &'a Sketch<'a, 'a>,
    truths: &'a mut Truths,
    /// The way to take at each fork, in order.
    decisions: &'a [usize],
    pub forks_passed: usize,
    /// The product of the ways of those forks.
    pub breadth: usize,
    pub trace: Trace,
    /// What "many" has been taken to be during this step.
    exact: Vec<(Level, Held)>,
    pub interruption: Option<Interruption>,
}

impl<'a> Probe<'a> {
    pub fn new(sketch: &'a Sketch, truths: &'a mut Truths, decisions: &'a [usize]) -> Probe<'a> {
        Probe {
            sketch,
            truths,
            decisions,
            forks_passed: 0,
            breadth: 1,
            trace: Trace::default(),
            exact: Vec::new(),
            interruption: None,
        }
    }

    /// Forgets which number "many" was taken to be, as a representative stands for the others for one step only.
    pub fn begin_step(&mut self) {
        self.exact.clear();
    }

    fn layout(&self) -> &'a Layout {
        &self.sketch.layout
    }

    fn fork(&mut self, ways: usize, is_uncertain: bool) -> usize {
        if ways <= 1 || self.interruption.is_some() {
            return 0;
        }
        let Some(&way) = self.decisions.get(self.forks_passed) else {
            self.interruption = Some(Interruption::Fork(Fork { ways, is_uncertain }));
            return 0;
        };
        self.forks_passed += 1;
        self.breadth = self.breadth.saturating_mul(ways);
        way
    }

    fn term(&mut self, level: Level) -> &mut Term {
        let terms = &mut self.trace.terms;
        let place = terms.binary_search_by_key(&level, |term| term.level).unwrap_or_else(|place| {
            terms.insert(place, Term { level, allowed: None, written: None });
            place
        });
        &mut terms[place]
    }

    fn index(&mut self, level: Level) -> Index {
        let width = self.layout().column(level).domain.width();
        let term = self.term(level);
        if let Some(written) = term.written {
            return written;
        }
        let ways = term.allowed.as_ref().map_or(width, Vec::len);
        let way = self.fork(ways, false);
        let allowed = &mut self.term(level).allowed;
        let index = allowed.as_ref().map_or(way as Index, |allowed| allowed[way]);
        *allowed = Some(vec![index]);
        index
    }

    fn read(&mut self, level: Level) -> Held {
        if let Some((_, held)) = self.exact.iter().rfind(|entry| entry.0 == level) {
            return held.clone();
        }
        let values = self.layout().column(level).domain.values(self.index(level));
        let held = values[self.fork(values.len(), true)].clone();
        self.exact.push((level, held.clone()));
        held
    }

    fn write(&mut self, cell: Cell, held: Held) {
        let Some(level) = self.layout().level_of(cell) else { return };
        self.trace.touches_goal |= self.sketch.is_read_by_goal(cell);
        match self.layout().column(level).domain.index_of(&held) {
            Some(index) => self.term(level).written = Some(index),
            None => _ = self.interruption.get_or_insert(Interruption::Overflow(cell, held.clone())),
        }
        self.exact.push((level, held));
    }

    fn whole(&mut self, level: Level) -> i32 {
        self.read(level).whole().unwrap_or_default() as i32
    }

    /// The size of the pile that this level counts, if it counts one.
    fn pile(&self, level: Level) -> Option<i32> {
        Some(self.layout().column(level).pile.len() as i32).filter(|&size| size > 0)
    }
}

impl LearningMedium for Probe<'_> {
    fn touches_goal(&self) -> bool {
        self.trace.touches_goal
    }
}

impl Medium for Probe<'_> {
    fn number(&mut self, cell: Cell) -> i32 {
        let Some(level) = self.layout().level_of(cell) else {
            return self.sketch.slice.fixed_number(&self.sketch.facts, cell);
        };
        let number = self.whole(level);
        self.pile(level).map_or(number, |size| if number < size { Mark::Fresh } else { Mark::Removed } as i32)
    }

    fn set_number(&mut self, cell: Cell, number: i32) {
        self.trace.has_died |= cell == Cell::Health && number == 0;
        let pile = self.layout().level_of(cell).filter(|&level| self.pile(level).is_some());
        let number = pile.map_or(number, |level| self.whole(level) + 1);
        self.write(cell, Held::Whole(number));
    }

    fn variable(&mut self, variable: VariableId) -> Value {
        match self.layout().level_of(Cell::Variable(variable)).map(|level| self.read(level)) {
            Some(Held::Value(value)) => value,
            _ => self.sketch.facts.variables[variable].clone(),
        }
    }

    fn set_variable(&mut self, variable: VariableId, value: Value) {
        self.write(Cell::Variable(variable), Held::Value(value));
    }

    fn roll(&mut self, roll: Roll) -> Result<f32, Halt> {
        let outcomes = outcomes(roll, &self.sketch.random_thresholds);
        let outcomes = outcomes.ok_or_else(|| {
            Halt::Failed(Default::default(), format!("a chance call has more than {MOST_OUTCOMES} outcomes"))
        })?;
        Ok(outcomes[self.fork(outcomes.len(), false)])
    }

    fn defers(&self, menu: (NodeId, Label)) -> bool {
        self.sketch.slice.links.steady.contains(&menu)
    }

    fn decide(&mut self, condition: &Expr) -> Option<bool> {
        let sketch = self.sketch;
        let (level, truth) = self.truths.entry(condition).or_insert_with(|| truth_table(sketch, condition)).as_ref()?;
        let (level, term) = (*level, self.trace.terms.iter().find(|term| term.level == *level));
        if let Some(written) = term.and_then(|term| term.written) {
            return Some(truth[usize::from(written)]);
        }
        let allowed = term.and_then(|term| term.allowed.clone()).unwrap_or_else(|| (0..truth.len() as Index).collect());
        let (yes, no): (Vec<Index>, Vec<Index>) = allowed.into_iter().partition(|&index| truth[usize::from(index)]);
        if yes.is_empty() || no.is_empty() {
            return Some(no.is_empty());
        }
        let holds = self.fork(2, false) == 0;
        self.term(level).allowed = Some(if holds { yes } else { no });
        Some(holds)
    }

    fn emit(&mut self, event: Event) {
        self.trace.sights.extend(match event {
            _ if !self.sketch.keeps_sights => None,
            Event::Met(entity) => Some(Sight::Entity(entity)),
            Event::Entered(node) => Some(Sight::Node(node)),
            Event::Quest(quest, QuestStatus::Active(stage)) => Some(Sight::Stage(quest, stage)),
            _ => None,
        });
    }
}

/// Each whole number; of a real range, each of the game's thresholds and one number from each stretch between them.
pub fn outcomes(roll: Roll, thresholds: &[f32]) -> Option<Vec<f32>> {
    match roll {
        Roll::Whole(low, high) => {
            (high.abs_diff(low) < MOST_OUTCOMES).then(|| (low..=high).map(|number| number as f32).collect())
        }
        Roll::Real(low, high) => {
            let marks: Vec<f32> = [low]
                .into_iter()
                .chain(thresholds.iter().copied().filter(|&mark| low < mark && mark < high))
                .chain([high])
                .collect();
            Some(
                marks
                    .windows(2)
                    .flat_map(|pair| [pair[0], pair[0].midpoint(pair[1])])
                    .filter(|&value| roll.can_give(value))
                    .collect(),
            )
        }
    }
}

/// A medium in which every cell holds one value.
struct Uniform<'a>(&'a Held);

impl Medium for Uniform<'_> {
    fn number(&mut self, _: Cell) -> i32 {
        self.0.whole().unwrap_or_default() as i32
    }

    fn variable(&mut self, _: VariableId) -> Value {
        if let Held::Value(value) = self.0 { value.clone() } else { Value::Bool(false) }
    }

    fn set_number(&mut self, _: Cell, _: i32) {}

    fn set_variable(&mut self, _: VariableId, _: Value) {}

    fn roll(&mut self, _: Roll) -> Result<f32, Halt> {
        Err(Halt::Broken)
    }
}

/// The cell that a condition reads, if it hangs on just one and on nothing else.
pub fn sole_cell(engine: &Engine, condition: &Expr) -> Option<Cell> {
    let mut cells = Vec::new();
    let mut reads_more = false;
    condition.walk(&mut |part| {
        cells.extend(engine.cell_read_by(part));
        reads_more |= matches!(part.callee(), Some(Callee::Chance(_) | Callee::Query(Query::At(_))));
    });
    cells.dedup();
    if let (&[cell], false) = (&cells[..], reads_more) { Some(cell) } else { None }
}

/// The truth of a condition while its [`sole_cell`] holds this.
pub fn truth_with(engine: &Engine, condition: &Expr, held: &Held) -> Option<bool> {
    Machine::new(engine, &mut Scene::default(), &mut Uniform(held)).holds(condition).ok()
}

fn truth_table(sketch: &Sketch, condition: &Expr) -> Option<(Level, Vec<bool>)> {
    let level = sketch.layout.level_of(sole_cell(sketch.engine(), condition)?)?;
    let domain = &sketch.layout.column(level).domain;
    let truth = |index| truth_with(sketch.engine(), condition, &domain.values(index)[0]);
    Some((level, (0..domain.width() as Index).map(truth).collect::<Option<_>>()?))
}
