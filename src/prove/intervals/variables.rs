//! Turns each tracked cell into a variable that holds a whole number.

use rustc_hash::FxHashMap;

use super::interval::{Interval, VariableIndex};
use crate::engine::{Cell, Facts, Mark, QuestStatus, count};
use crate::prove::model::{Held, Sketch};
use crate::script::{QuestId, Value};
use crate::world::REP_LIMIT;

/// The author's numbers are followed this far each way. An `f32` holds each whole number up to it exactly.
pub const LARGEST_NUMBER: i64 = 1 << 23;

/// Where the engine needs the exact value of a count, each is tried if there are no more than this,
const MOST_EXACT_VALUES: i64 = 256;
/// and else, at first, only these.
const SMALL_VALUES: Interval = Interval { low: -4, high: 24 };

pub fn are_few_enough_to_try(values: Interval) -> bool {
    values.high - values.low < MOST_EXACT_VALUES
}

#[derive(Clone)]
pub struct Variable {
    pub cell: Cell,
    pub range: Interval,
    /// The values that are tried where it may hold too many to try all. Play is not followed with any other.
    pub tried: Interval,
    /// What each number from 0 stands for, in the order in which play is likely to go through them.
    /// Empty for a count, which stands for itself.
    pub values: Vec<Held>,
}

impl Variable {
    pub fn is_count(&self) -> bool {
        self.values.is_empty()
    }

    /// Whether it is only ever set, and has few enough values to give each a bit.
    pub fn fits_in_bits(&self) -> bool {
        (1..=u64::BITS as usize).contains(&self.values.len())
    }

    pub fn encode(&self, held: &Held) -> Option<i64> {
        if self.is_count() {
            held.whole().filter(|&number| self.range.contains(number))
        } else {
            self.values.iter().position(|value| value == held).map(|index| index as i64)
        }
    }

    pub fn decode(&self, number: i64) -> Held {
        if self.is_count() { Held::for_cell(self.cell, number) } else { self.values[number as usize].clone() }
    }
}

#[derive(Clone)]
pub struct Variables {
    pub all: Vec<Variable>,
    indices: FxHashMap<Cell, VariableIndex>,
}

impl Variables {
    pub fn new(sketch: &Sketch, start: &Facts) -> Variables {
        let all = sketch.cells.iter().map(|&cell| variable_for(sketch, start, cell)).collect();
        Variables { all, indices: sketch.cells.iter().enumerate().map(|(index, &cell)| (cell, index)).collect() }
    }

    /// Tries all values of each count that stays within a narrow `hull`. Says whether any of them is new.
    pub fn try_all_within(&mut self, hulls: &[Interval]) -> bool {
        let mut is_news = false;
        for (variable, &hull) in self.all.iter_mut().zip(hulls) {
            if !are_few_enough_to_try(variable.range) && are_few_enough_to_try(hull) && !variable.tried.covers(hull) {
                variable.tried = hull;
                is_news = true;
            }
        }
        is_news
    }

    pub fn index_of(&self, cell: Cell) -> Option<VariableIndex> {
        self.indices.get(&cell).copied()
    }

    pub fn encode(&self, facts: &Facts) -> Option<Vec<i64>> {
        self.all.iter().map(|variable| variable.encode(&Held::of(facts, variable.cell))).collect()
    }

    /// A quest's variable, and the values at which it is done or failed. The lower of the two is done.
    pub fn ending_of(&self, quest: QuestId) -> Option<(VariableIndex, Interval)> {
        let index = self.index_of(Cell::Quest(quest))?;
        let last = self.all[index].range.high;
        Some((index, Interval::new(last - 1, last)))
    }
}

fn variable_for(sketch: &Sketch, start: &Facts, cell: Cell) -> Variable {
    let engine = sketch.engine();
    let world = sketch.engine().world;
    let tried = SMALL_VALUES;
    let counted = |low: i64, high: i64| Variable { cell, range: Interval::new(low, high), tried, values: Vec::new() };
    let listed = |values: Vec<Held>| Variable { cell, range: Interval::new(0, values.len() as i64 - 1), tried, values };
    let wholes = |numbers: Vec<i32>| listed(numbers.into_iter().map(Held::Whole).collect());
    match cell {
        Cell::Health => counted(0, start.full_health.into()),
        Cell::Item(item) => counted(0, count(world.items[item].max).into()),
        Cell::Rep(_) => counted((-REP_LIMIT).into(), REP_LIMIT.into()),
        Cell::FullHealth | Cell::Formula(_) => wholes(vec![start.number(cell)]),
        Cell::Input(input) => wholes((0..engine.inputs()[input].values.len() as i32).collect()),
        Cell::Entity(_) => wholes([Mark::Fresh, Mark::Used, Mark::Removed].map(|mark| mark as i32).to_vec()),
        Cell::Quest(quest) => {
            let stages = world.quests[quest].stages.iter().map(|(stage, _)| QuestStatus::Active(stage));
            let statuses = [QuestStatus::NotStarted].into_iter().chain(stages);
            wholes(statuses.chain([QuestStatus::Done, QuestStatus::Failed]).map(QuestStatus::number).collect())
        }
        Cell::Variable(id) => {
            let (mut values, is_complete) = sketch.slice.values_of(id);
            if !is_complete && Held::of(start, cell).whole().is_some() {
                return counted(-LARGEST_NUMBER, LARGEST_NUMBER);
            }
            let number = |value: &Value| value.as_number().unwrap_or_default();
            values.sort_by(|a, b| number(a).total_cmp(&number(b)));
            listed(values.into_iter().map(Held::Value).collect())
        }
    }
}
