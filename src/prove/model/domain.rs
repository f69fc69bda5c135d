//! The values that the search tells apart for one cell.

use std::ops::RangeInclusive;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::engine::{Cell, Engine, Facts, Mark, QuestStatus};
use crate::prove::diagram::Index;
use crate::prove::safeguard::Safeguard;
use crate::prove::slice::Counter;
use crate::script::{Id, StageId, Type, Value};
use crate::world::{EntityKind, REP_LIMIT};

/// The most values that one cell may have.
pub const WIDEST: usize = 20_000;
/// A count whose gains add up to no more than this is followed exactly from the first try.
const SMALL_SUPPLY: i64 = 64;

/// What a cell holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Held {
    Whole(i32),
    Value(Value),
}

impl Held {
    pub fn of(facts: &Facts, cell: Cell) -> Held {
        match cell {
            Cell::Variable(variable) => Held::Value(facts.variables[variable].clone()),
            _ => Held::Whole(facts.number(cell)),
        }
    }

    pub fn for_cell(cell: Cell, number: i64) -> Held {
        if matches!(cell, Cell::Variable(_)) {
            Held::Value(Value::Number(number as f32))
        } else {
            Held::Whole(number as i32)
        }
    }

    pub fn whole(&self) -> Option<i64> {
        match *self {
            Held::Whole(number) => Some(number.into()),
            Held::Value(Value::Number(number)) if number.fract() == 0.0 => Some(number as i64),
            Held::Value(_) => None,
        }
    }
}

/// "Many": all whole numbers from a bound outward, on which every test of the game gives one answer.
#[derive(Clone, Debug)]
struct Tail {
    numbers: RangeInclusive<i64>,
    /// Whatever one step does with any of its numbers, it does with one of these. The first is the bound.
    representatives: Vec<Held>,
}

/// What earlier tries have shown a cell to need.
#[derive(Clone, Debug, Default)]
pub struct Widening {
    /// Each one multiplies the numbers that are told apart by four.
    pub rounds: u32,
    pub values: Vec<Held>,
}

#[derive(Clone, Debug, Default)]
pub struct Domain {
    listed: IndexSet<Held, FxBuildHasher>,
    /// Their indices follow those of `listed`.
    tails: Vec<Tail>,
}

impl Domain {
    pub fn of_numbers(numbers: impl IntoIterator<Item = i32>) -> Domain {
        Domain { listed: numbers.into_iter().map(Held::Whole).collect(), tails: Vec::new() }
    }

    /// It need not be complete: a value that it lacks is noticed once it is reached, and leads to a wider one.
    pub fn new(engine: &Engine, cell: Cell, starts: &[&Facts], counter: &Counter, widening: &Widening) -> Domain {
        let world = engine.world;
        let limits = match cell {
            Cell::Quest(quest) => {
                return Domain::of_numbers(
                    0..QuestStatus::Active(StageId::new(world.quests[quest].stages.len())).number(),
                );
            }
            Cell::Input(input) => return Domain::of_numbers(0..engine.inputs()[input].values.len() as i32),
            Cell::Entity(entity) => {
                let entity = &world.entities[entity];
                let can_be_used =
                    entity.lock().is_some() || matches!(&entity.kind, EntityKind::Npc(npc) if !npc.steal.is_empty());
                return Domain::of_numbers(
                    [Mark::Fresh, Mark::Removed]
                        .into_iter()
                        .chain(can_be_used.then_some(Mark::Used))
                        .map(|mark| mark as i32),
                );
            }
            Cell::Variable(variable) if world.variables[variable].kind == Type::Bool => {
                return Domain {
                    listed: [false, true].map(|value| Held::Value(Value::Bool(value))).into_iter().collect(),
                    tails: Vec::new(),
                };
            }
            Cell::Health => 0..=starts[0].full_health.into(),
            Cell::Item(item) => 0..=i64::from(world.items[item].max).min(i32::MAX.into()),
            Cell::Rep(_) => (-REP_LIMIT).into()..=REP_LIMIT.into(),
            Cell::Variable(_) | Cell::Formula(_) | Cell::FullHealth => {
                counter.most.map_or(i64::MIN..=i64::MAX, |most| 0..=most.into())
            }
        };
        let known =
            starts.iter().map(|facts| Held::of(facts, cell)).chain(counter.assigned.iter().cloned().map(Held::Value));
        let known: Vec<Held> = known.chain(widening.values.iter().cloned()).collect();
        let mut domain = Domain::default();
        if !counter.is_exact && !counter.changes.is_empty() {
            domain.tails = tails(cell, counter, &known[0], &limits, widening.rounds);
        }
        domain.close(cell, known, counter, &limits, widening.rounds);
        domain
    }

    /// Lists the known values, and all that fixed changes make of them.
    fn close(&mut self, cell: Cell, known: Vec<Held>, counter: &Counter, limits: &RangeInclusive<i64>, rounds: u32) {
        let most = if self.tails.is_empty() {
            (known.len() + (256 << (2 * rounds.min(6)))).min(WIDEST + 1)
        } else {
            WIDEST + 1
        };
        let changed = |held: &Held| {
            let sums = held
                .whole()
                .into_iter()
                .flat_map(|number| counter.changes.iter().map(move |&change| number.saturating_add(change.into())));
            sums.map(|number| Held::for_cell(cell, number.clamp(*limits.start(), *limits.end()))).collect::<Vec<_>>()
        };
        let from_tails = self.tails.iter().flat_map(|tail| &tail.representatives).flat_map(changed);
        let mut queue: std::collections::VecDeque<Held> = known.into_iter().chain(from_tails).collect();
        while let Some(held) = queue.pop_front().filter(|_| self.listed.len() < most) {
            if self.index_of(&held).is_none() {
                queue.extend(changed(&held));
                self.listed.insert(held);
            }
        }
        // Neighbouring numbers mostly lead to the same states, so this order keeps the diagram quick.
        self.listed.sort_by_key(Held::whole);
    }

    pub fn width(&self) -> usize {
        self.listed.len() + self.tails.len()
    }

    /// The indices of the tails that have several representatives, so that a step from them has no one outcome.
    pub fn uncertain(&self) -> impl Iterator<Item = Index> {
        (self.listed.len() as Index..self.width() as Index).filter(|&index| self.values(index).len() > 1)
    }

    pub fn index_of(&self, held: &Held) -> Option<Index> {
        let in_tail = || {
            Some(
                self.listed.len()
                    + self
                        .tails
                        .iter()
                        .position(|tail| held.whole().is_some_and(|number| tail.numbers.contains(&number)))?,
            )
        };
        self.listed.get_index_of(held).or_else(in_tail).map(|index| index as Index)
    }

    /// The one value with this index, or the representatives of a tail.
    pub fn values(&self, index: Index) -> &[Held] {
        let index = usize::from(index);
        self.listed
            .get_index(index)
            .map_or_else(|| &self.tails[index - self.listed.len()].representatives[..], std::slice::from_ref)
    }
}

fn tails(cell: Cell, counter: &Counter, start: &Held, limits: &RangeInclusive<i64>, rounds: u32) -> Vec<Tail> {
    let tested = || counter.thresholds.iter().copied().chain([0.0]);
    let (lowest, highest) = (tested().fold(0.0, f32::min).floor() as i64, tested().fold(0.0, f32::max).ceil() as i64);
    let [largest_loss, largest_gain] =
        [-1, 1].map(|sign| counter.changes.iter().map(|&change| sign * i64::from(change)).max().unwrap_or(0).max(0));
    // If it only ever moves outward, "many" loses nothing. Otherwise it pays to follow a small supply exactly.
    let supply = if largest_loss == 0 { 0 } else { (counter.supply + start.whole().unwrap_or(0)).min(SMALL_SUPPLY) };
    let scale = 1 << (2 * rounds.min(12));
    let (upper, lower) =
        (highest.max(supply).saturating_add(1).saturating_mul(scale), lowest.saturating_sub(1).saturating_mul(scale));
    let held = |numbers: &mut dyn Iterator<Item = i64>| {
        numbers
            .take(if Safeguard::Representatives.holds() { WIDEST } else { 1 })
            .map(|number| Held::for_cell(cell, number))
            .collect()
    };
    let mut tails = Vec::new();
    let fits = |bound: i64, reach: i64| bound.unsigned_abs().saturating_add(reach as u64) < WIDEST as u64;
    if fits(upper, largest_loss) && upper + largest_loss + 1 < *limits.end() {
        let mut numbers = (upper..=upper + largest_loss).chain(counter.is_bought.then_some(*limits.end()));
        tails.push(Tail { numbers: upper..=*limits.end(), representatives: held(&mut numbers) });
    }
    if largest_loss > 0 && fits(lower, largest_gain) && lower - largest_gain - 1 > *limits.start() {
        tails.push(Tail {
            numbers: *limits.start()..=lower,
            representatives: held(&mut (lower - largest_gain..=lower).rev()),
        });
    }
    tails
}
