//! How the numbers of a slice are changed and tested.

use std::collections::BTreeSet;
use std::convert::identity;
use std::ops::Neg;

use rustc_hash::FxHashMap;

use super::{Links, Slice, Unknowable};
use crate::engine::Cell;
use crate::script::*;
use crate::world::EntityKind;

#[derive(Clone, Debug, Default)]
pub struct Counter {
    /// The fixed amounts that are added to it.
    pub changes: BTreeSet<i32>,
    /// All of its fixed gains together.
    pub supply: i64,
    /// The written-out values that it is set to.
    pub assigned: Vec<Value>,
    /// The numbers that it is compared with.
    pub thresholds: Vec<f32>,
    /// Something needs its exact value, or changes it by an amount that is not fixed.
    pub is_exact: bool,
    /// `buy` asks whether it is at its `max`.
    pub is_bought: bool,
    /// The engine keeps it from 0 to this.
    pub most: Option<u32>,
}

impl Counter {
    /// Whether it is gained and spent as money is, rather than counted out as keys are.
    pub fn is_currency(&self) -> bool {
        let prices = self.changes.range(..0).count();
        prices >= 3 || prices > 0 && self.supply >= 32
    }

    fn change(&mut self, amount: Option<i32>) {
        self.is_exact |= amount.is_none();
        self.changes.extend(amount);
        self.supply += i64::from(amount.unwrap_or(0).max(0));
    }
}

#[derive(Default)]
struct Counters {
    of: FxHashMap<Cell, Counter>,
    /// The `$n + 1` of `set $n = $n + 1` and the `count('gold')` of `take gold count('gold')`: changes, not readings.
    steps: Vec<*const Expr>,
}

impl<'w> Slice<'_, 'w> {
    pub fn counters(&self) -> &FxHashMap<Cell, Counter> {
        self.counters.get_or_init(|| self.find_counters())
    }

    fn find_counters(&self) -> FxHashMap<Cell, Counter> {
        let mut counters = Counters::default();
        counters.at(Cell::Health).change(Some(-1));
        counters.at(Cell::Health).thresholds.push(0.0);
        for &(cell, most) in &self.links.most_views {
            counters.at(cell).most = Some(most);
        }
        for effect in self.effects() {
            counters.note_effect(self, effect);
        }
        for cell in self.cells() {
            if let Cell::Variable(variable) = cell {
                counters.at(cell).assigned.extend_from_slice(self.links.engine.host_values(variable).unwrap_or(&[]));
            }
        }
        for (_, entity) in self.links.engine.world.entities.iter().filter(|(id, _)| self.minds(*id)) {
            let mut change = |item: &Ref<ItemId>, amount| {
                if let Some(item) = item.id() {
                    counters.at(Cell::Item(item)).change(amount);
                }
            };
            if let EntityKind::Pickup { item, count, .. } = &entity.kind {
                change(item, i32::try_from(*count).ok());
            }
            for lock in entity.lock().into_iter() {
                for entry in &lock.items {
                    change(&entry.item, i32::try_from(entry.count).ok());
                }
                for key in lock.key.iter().filter(|_| !lock.keep_key) {
                    change(key, Some(-1));
                }
            }
        }
        for expression in self.expressions() {
            if !counters.steps.contains(&std::ptr::from_ref(expression)) {
                counters.note_reads(self, expression);
            }
        }
        counters.of
    }

    /// One value of `random()` for each range on which the game acts alike; `Err` if it cannot be told.
    /// That needs each such call to be compared with a written-out number, at once or through a variable.
    pub fn random_samples(&self) -> Result<Vec<f32>, Unknowable> {
        let is_random =
            |part: &Expr| matches!(part.callee(), Some(Callee::Chance(Chance::Random | Chance::RandomRangeFloat)));
        let counters = self.counters();
        let mut thresholds = Vec::new();
        let mut sound = Vec::new();
        for effect in self.effects() {
            if let EffectKind::Set { variable, operator: None, value } = &effect.kind
                && is_random(value)
                && let Some(counter) = variable.id().and_then(|id| counters.get(&Cell::Variable(id)))
                && !counter.is_exact
                && counter.changes.is_empty()
            {
                thresholds.extend(&counter.thresholds);
                sound.push(std::ptr::from_ref(value));
            }
        }
        let mut unsound = None;
        for expression in self.expressions() {
            expression.walk(&mut |part| {
                if let Some((call, numbers)) = compared(self.links, part).filter(|(call, _)| is_random(call)) {
                    thresholds.extend(numbers);
                    sound.push(std::ptr::from_ref(call));
                } else if is_random(part) && !sound.contains(&std::ptr::from_ref(part)) {
                    unsound = unsound.or(Some(part.span));
                }
            });
        }
        thresholds.sort_by(f32::total_cmp);
        thresholds.dedup();
        let what = "a random number that is not simply compared with a written-out one".to_owned();
        unsound.map_or(Ok(thresholds), |span| Err(Unknowable { span, what }))
    }
}

/// For a comparison of which one side can only be a few numbers: the other side, and those numbers.
fn compared<'e>(links: &Links, expression: &'e Expr) -> Option<(&'e Expr, Vec<f32>)> {
    let ExprKind::Binary(operator, left, right) = &expression.kind else { return None };
    let mut sides = [(&**left, right), (&**right, left)].into_iter().filter(|_| operator.is_comparison());
    sides.find_map(|(side, other)| Some((side, links.numbers(other)?)))
}

impl Counters {
    fn at(&mut self, cell: Cell) -> &mut Counter {
        self.of.entry(cell).or_default()
    }

    /// Notes that a cell can change by `share(amount)`, for each of the amounts.
    fn change(&mut self, cell: Option<Cell>, amounts: &[Option<i32>], share: fn(i32) -> i32) {
        if let Some(cell) = cell {
            for amount in amounts.iter() {
                self.at(cell).change(amount.map(share));
            }
        }
    }

    fn note_effect(&mut self, slice: &Slice, effect: &Effect) {
        let links = slice.links;
        let engine = &slice.links.engine;
        match &effect.kind {
            EffectKind::Give { item, count } => self.change(item.id().map(Cell::Item), &links.amounts(count), identity),
            EffectKind::Take { item, count } if engine.cell_read_by(count) == item.id().map(Cell::Item) => {
                self.steps.push(count)
            }
            EffectKind::Take { item, count } => self.change(item.id().map(Cell::Item), &links.amounts(count), i32::neg),
            EffectKind::Heal(amount) => self.change(Some(Cell::Health), &links.amounts(amount), identity),
            EffectKind::Hurt(amount) => self.change(Some(Cell::Health), &links.amounts(amount), i32::neg),
            EffectKind::Buy { item, price, currency } => {
                let (Some(item), Some(currency)) = (item.id().map(Cell::Item), currency.id().map(Cell::Item)) else {
                    return;
                };
                self.at(item).change(Some(1));
                self.at(item).is_bought = true;
                self.change(Some(currency), &links.amounts(price), i32::neg);
                self.at(currency).is_exact |= item == currency;
                self.at(currency).thresholds.extend(links.numbers(price).into_iter().flatten());
            }
            EffectKind::Rep { faction, change } => {
                let Some(id) = faction.id() else { return };
                let faction = &engine.world.factions[id];
                let amounts = links.amounts(change);
                self.change(Some(Cell::Rep(id)), &amounts, identity);
                for ally in &faction.allies {
                    self.change(ally.id().map(Cell::Rep), &amounts, |n| n / 2);
                }
                for enemy in &faction.enemies {
                    self.change(enemy.id().map(Cell::Rep), &amounts, |n| -n / 2);
                }
            }
            EffectKind::Set { variable, operator, value } => {
                let Some(cell) = variable.id().map(Cell::Variable) else { return };
                let step = match (operator, &value.kind) {
                    (Some(operator), _) => Some((*operator, value)),
                    (None, ExprKind::Binary(operator, left, right))
                        if engine.cell_read_by(left) == Some(cell) && !links.amounts(right).contains(&None) =>
                    {
                        self.steps.push(value);
                        Some((*operator, &**right))
                    }
                    (None, _) => None,
                };
                match step {
                    Some((BinaryOp::Add, amount)) => self.change(Some(cell), &links.amounts(amount), identity),
                    Some((BinaryOp::Subtract, amount)) => self.change(Some(cell), &links.amounts(amount), i32::neg),
                    Some(_) => self.at(cell).change(None),
                    None => self.at(cell).assigned.extend(value.as_literal().cloned()),
                }
            }
            _ => {}
        }
    }

    fn note_reads(&mut self, slice: &Slice, expression: &Expr) {
        let engine = &slice.links.engine;
        let mut tested = Vec::new();
        // A comparison is visited before its sides.
        expression.walk(&mut |part| {
            if let Some((side, numbers)) = compared(slice.links, part)
                && let Some(cell) = engine.cell_read_by(side)
            {
                self.at(cell).thresholds.extend(numbers);
                tested.push(std::ptr::from_ref(side));
            } else if let Some(cell) = engine.cell_read_by(part) {
                self.at(cell).is_exact |=
                    !tested.contains(&std::ptr::from_ref(part)) && !matches!(part.as_query(), Some(Query::Has(_)));
            }
        });
    }
}
