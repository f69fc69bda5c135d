//! How the numbers of a slice are changed and tested.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Slice, Unknowable};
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
}

fn number(expression: &Expr) -> Option<f32> {
    expression.as_literal()?.as_number()
}

fn whole(expression: &Expr) -> Option<i32> {
    number(expression).filter(|number| number.fract() == 0.0 && number.abs() < 1e6).map(|number| number as i32)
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
    /// The `$n + 1` of each `set $n = $n + 1`, which is a change and no reading.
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
        self.effects().for_each(|effect| counters.note_effect(self, effect));
        for (_, entity) in self.links.engine.world.entities.iter().filter(|(id, _)| self.minds(*id)) {
            let mut change = |item: &Ref<ItemId>, amount| {
                item.id().into_iter().for_each(|item| counters.at(Cell::Item(item)).change(amount))
            };
            if let EntityKind::Pickup { item, count, .. } = &entity.kind {
                change(item, i32::try_from(*count).ok());
            }
            for lock in entity.lock().into_iter() {
                lock.items.iter().for_each(|entry| change(&entry.item, i32::try_from(entry.count).ok()));
                lock.key.iter().filter(|_| !lock.keep_key).for_each(|key| change(key, Some(-1)));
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
        let (counters, mut thresholds, mut sound) = (self.counters(), Vec::new(), Vec::new());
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
                if let Some((call, threshold)) = compared(part).filter(|(call, _)| is_random(call)) {
                    thresholds.push(threshold);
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

/// The other side, and the number, of a comparison with a written-out number.
fn compared(expression: &Expr) -> Option<(&Expr, f32)> {
    let ExprKind::Binary(operator, left, right) = &expression.kind else { return None };
    let sides = number(right).map(|number| (&**left, number)).or_else(|| Some((&**right, number(left)?)));
    sides.filter(|_| operator.is_comparison())
}

impl Counters {
    fn at(&mut self, cell: Cell) -> &mut Counter {
        self.of.entry(cell).or_default()
    }

    fn change(&mut self, cell: Option<Cell>, amount: Option<i32>) {
        cell.inspect(|&cell| self.at(cell).change(amount));
    }

    fn note_effect(&mut self, slice: &Slice, effect: &Effect) {
        let engine = &slice.links.engine;
        let negated = |amount: &Expr| whole(amount).map(|amount| -amount);
        match &effect.kind {
            EffectKind::Give { item, count } => self.change(item.id().map(Cell::Item), whole(count)),
            EffectKind::Take { item, count } => self.change(item.id().map(Cell::Item), negated(count)),
            EffectKind::Heal(amount) => self.change(Some(Cell::Health), whole(amount)),
            EffectKind::Hurt(amount) => self.change(Some(Cell::Health), negated(amount)),
            EffectKind::Buy { item, price, currency } => {
                let (Some(item), Some(currency)) = (item.id().map(Cell::Item), currency.id().map(Cell::Item)) else {
                    return;
                };
                self.at(item).change(Some(1));
                self.at(item).is_bought = true;
                self.at(currency).change(negated(price).filter(|_| item != currency));
                self.at(currency).thresholds.extend(number(price));
            }
            EffectKind::Rep { faction, change } => {
                let Some(id) = faction.id() else { return };
                self.change(Some(Cell::Rep(id)), whole(change));
                let faction = &engine.world.factions[id];
                faction
                    .allies
                    .iter()
                    .for_each(|ally| self.change(ally.id().map(Cell::Rep), whole(change).map(|change| change / 2)));
                faction
                    .enemies
                    .iter()
                    .for_each(|enemy| self.change(enemy.id().map(Cell::Rep), negated(change).map(|change| change / 2)));
            }
            EffectKind::Set { variable, operator, value } => {
                let Some(cell) = variable.id().map(Cell::Variable) else { return };
                let step = match (operator, &value.kind) {
                    (Some(operator), _) => Some((*operator, value)),
                    (None, ExprKind::Binary(operator, left, right))
                        if engine.cell_read_by(left) == Some(cell) && whole(right).is_some() =>
                    {
                        self.steps.push(value);
                        Some((*operator, &**right))
                    }
                    (None, _) => None,
                };
                match step {
                    Some((BinaryOp::Add, amount)) => self.at(cell).change(whole(amount)),
                    Some((BinaryOp::Subtract, amount)) => self.at(cell).change(negated(amount)),
                    Some(_) => self.at(cell).change(None),
                    None => self.at(cell).assigned.extend(value.as_literal().cloned()),
                }
            }
            _ => {}
        }
    }

    fn note_reads(&mut self, slice: &Slice, expression: &Expr) {
        let (engine, mut tested) = (&slice.links.engine, Vec::new());
        // A comparison is visited before its sides.
        expression.walk(&mut |part| {
            if let Some((side, threshold)) = compared(part)
                && let Some(cell) = engine.cell_read_by(side)
            {
                self.at(cell).thresholds.push(threshold);
                tested.push(std::ptr::from_ref(side));
            } else if let Some(cell) = engine.cell_read_by(part) {
                self.at(cell).is_exact |=
                    !tested.contains(&std::ptr::from_ref(part)) && !matches!(part.as_query(), Some(Query::Has(_)));
            }
        });
    }
}
