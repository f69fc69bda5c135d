//! What each effect does.

use super::machine::Task;
use super::state::count;
use super::{Cell, Event, Halt, Machine, Mark};
use crate::script::{
    Address, BinaryOp, Builtin, Callee, Effect, EffectKind, Expr, ExprKind, FactionId, ItemId, Ref, Value, VariableId,
};
use crate::world::{EntityKind, NoPlace, REP_LIMIT};

fn bound<I: Copy>(name: &Ref<I>) -> Result<I, Halt> {
    name.id().ok_or(Halt::Broken)
}

/// `min(value, limit)` or `max(value, limit)`.
struct Bounded<'e> {
    value: &'e Expr,
    limit: &'e Expr,
    /// Holds between a value and the limit where the limit is the result.
    beyond: BinaryOp,
}

impl<'w> Machine<'_, 'w> {
    pub(super) fn run(&mut self, effect: &'w Effect) -> Result<(), Halt> {
        match &effect.kind {
            EffectKind::Give { item, count } => {
                let amount = self.amount(count)?;
                self.change_item(bound(item)?, amount);
            }
            EffectKind::Take { item, count } => {
                // To take all that the player holds, there is no need to know how much that is.
                let takes_all = self.interval_read_by(count) == Some(Cell::Item(bound(item)?));
                let amount = if takes_all { i32::MAX } else { self.amount(count)? };
                self.change_item(bound(item)?, amount.saturating_neg());
            }
            EffectKind::Set { variable, operator, value } => self.assign(bound(variable)?, *operator, value)?,
            EffectKind::If { condition, then } => {
                if self.holds(condition)? {
                    self.schedule(std::slice::from_ref(then));
                }
            }
            EffectKind::Buy { item, price, currency } => self.buy(bound(item)?, price, bound(currency)?)?,
            EffectKind::Say(text) => self.say(|machine| machine.text(text))?,
            EffectKind::Start(quest) => self.start_quest(bound(quest)?)?,
            EffectKind::Advance { quest, stage } => {
                self.advance_quest(bound(quest)?, stage.as_ref().map(bound).transpose()?)?
            }
            EffectKind::Complete(quest) => self.end_quest(bound(quest)?, true),
            EffectKind::Fail(quest) => self.end_quest(bound(quest)?, false),
            EffectKind::Warp(address) => self.warp(address)?,
            EffectKind::Remove(address) => {
                let entity = address.entity().ok_or(Halt::Broken)?;
                // An opened door is absent already. It keeps its mark, which is what makes a wall under it passable.
                if !matches!(self.engine.world.entities[entity].kind, EntityKind::Door(_))
                    || self.mark(entity) == Mark::Fresh
                {
                    self.set_mark(entity, Mark::Removed);
                }
            }
            EffectKind::Hurt(amount) => {
                let amount = self.amount(amount)?;
                self.change_health(amount.saturating_neg());
            }
            EffectKind::Heal(amount) => {
                let amount = self.amount(amount)?;
                self.change_health(amount);
            }
            EffectKind::Rep { faction, change } => self.change_standing(bound(faction)?, change)?,
            EffectKind::Talk(conversation) if self.scene.talk.is_none() => {
                // Of several `talk` effects in one action, the first wins.
                self.agenda.opening = self.agenda.opening.or(Some(bound(conversation)?));
            }
            EffectKind::Talk(_) => {}
            EffectKind::Host { command, meaning } => {
                if self.medium.listens() {
                    let command = self.text(command)?;
                    self.medium.emit(Event::Command(command));
                }
                if let Some(meaning) = meaning {
                    self.schedule(std::slice::from_ref(meaning));
                }
            }
            EffectKind::Invalid => return Err(Halt::Broken),
        }
        Ok(())
    }

    /// `operator` is the `+` of `+=`.
    fn assign(&mut self, variable: VariableId, operator: Option<BinaryOp>, value: &Expr) -> Result<(), Halt> {
        let cell = Cell::Variable(variable);
        if operator.is_none()
            && self.medium.keeps_interval(cell)
            && let Some(bounded) = self.as_bounded(cell, value)
        {
            return self.assign_bounded(variable, bounded);
        }
        let (operator, value) = match (operator, &value.kind) {
            // `$n = $n + 1` is `$n += 1`, and so is `$n = 1 + $n`.
            (None, ExprKind::Binary(operator, left, right)) if self.interval_read_by(left) == Some(cell) => {
                (Some(*operator), &**right)
            }
            (None, ExprKind::Binary(BinaryOp::Add, left, right)) if self.interval_read_by(right) == Some(cell) => {
                (Some(BinaryOp::Add), &**left)
            }
            _ => (operator, value),
        };
        match (operator, self.evaluate(value)?) {
            (Some(BinaryOp::Add), Value::Number(change)) if self.medium.keeps_interval(cell) => {
                self.add(cell, change.into())
            }
            (Some(BinaryOp::Subtract), Value::Number(change)) if self.medium.keeps_interval(cell) => {
                self.add(cell, (-change).into())
            }
            (Some(operator), operand) => {
                let value = operator.apply(&self.medium.variable(variable), &operand).ok_or(Halt::Broken)?;
                self.set_variable(variable, value);
            }
            (None, value) => self.set_variable(variable, value),
        }
        Ok(())
    }

    /// `None` unless the value is a `min` or a `max` with a side that reads this cell.
    fn as_bounded<'e>(&self, cell: Cell, value: &'e Expr) -> Option<Bounded<'e>> {
        let ExprKind::Call(call) = &value.kind else { return None };
        let beyond = match call.callee()? {
            Callee::Builtin(Builtin::Min) => BinaryOp::Greater,
            Callee::Builtin(Builtin::Max) => BinaryOp::Less,
            _ => return None,
        };
        let [first, second] = &call.arguments[..] else { return None };
        let reads_cell = |side: &Expr| {
            let mut reads = false;
            side.walk(&mut |part| reads |= self.interval_read_by(part) == Some(cell));
            reads
        };
        let (value, limit) = [(first, second), (second, first)].into_iter().find(|(value, _)| reads_cell(value))?;
        Some(Bounded { value, limit, beyond })
    }

    /// Assigns first and cuts back afterwards, so that a medium that keeps an interval need not try each value.
    fn assign_bounded(&mut self, variable: VariableId, bounded: Bounded) -> Result<(), Halt> {
        let limit = self.evaluate(bounded.limit)?.as_number().ok_or(Halt::Broken)?;
        self.assign(variable, None, bounded.value)?;
        if self.medium.compare(Cell::Variable(variable), bounded.beyond, limit.into()) {
            self.set_variable(variable, Value::Number(limit));
        }
        Ok(())
    }

    /// A computed amount is cut toward zero.
    fn amount(&mut self, amount: &Expr) -> Result<i32, Halt> {
        Ok(self.evaluate(amount)?.as_number().ok_or(Halt::Broken)? as i32)
    }

    pub(super) fn change_item(&mut self, item: ItemId, change: i32) {
        if self.medium.keeps_interval(Cell::Item(item)) {
            return self.add(Cell::Item(item), change.into());
        }
        let before = self.get(Cell::Item(item));
        let held = before.saturating_add(change).clamp(0, count(self.engine.world.items[item].max));
        self.set(Cell::Item(item), held);
        if held != before {
            self.medium.emit(Event::Item(item, held));
        }
    }

    fn buy(&mut self, item: ItemId, price: &Expr, currency: ItemId) -> Result<(), Halt> {
        let price = self.amount(price)?;
        if self.is_at_least(Cell::Item(currency), price)
            && !self.is_at_least(Cell::Item(item), count(self.engine.world.items[item].max))
        {
            self.change_item(currency, price.saturating_neg());
            self.change_item(item, 1);
        }
        Ok(())
    }

    fn change_standing(&mut self, id: FactionId, change: &Expr) -> Result<(), Halt> {
        let faction = &self.engine.world.factions[id];
        let change = self.amount(change)?;
        self.change_rep(id, change);
        // Each is a step of its own, as a faction may have many friends and foes.
        for (others, share) in [(&faction.enemies, -(change / 2)), (&faction.allies, change / 2)] {
            for other in others.iter().rev() {
                self.agenda.tasks.push(Task::Rep(bound(other)?, share));
            }
        }
        Ok(())
    }

    pub(super) fn change_rep(&mut self, faction: FactionId, change: i32) {
        if self.medium.keeps_interval(Cell::Rep(faction)) {
            return self.add(Cell::Rep(faction), change.into());
        }
        let rep = self.get(Cell::Rep(faction)).saturating_add(change).clamp((-REP_LIMIT).into(), REP_LIMIT.into());
        self.set(Cell::Rep(faction), rep);
        self.medium.emit(Event::Rep(faction, rep));
    }

    /// Arriving touches nothing, and ends the touches of the tile that was left.
    pub(super) fn warp(&mut self, address: &Address) -> Result<(), Halt> {
        let world = self.engine.world;
        let failed = |what: &str| Halt::Failed(address.span, format!("the player is warped to `{address}`, {what}"));
        let Some(place) = address.place() else {
            let is_external = address.map.as_ref().is_some_and(|map| world.settings.conventions.external.matches(map));
            let is_unknowable = world.find_place(address, Some(self.scene.map)) == Err(NoPlace::Unknowable);
            return Err(if is_external && is_unknowable {
                failed("a map that only the game's own code has")
            } else {
                Halt::Broken
            });
        };
        let (map, tile) =
            world.landing(place).ok_or_else(|| failed("where only the game's own code can pick the landing"))?;
        if world.maps[map].terrain.get(tile).is_none() {
            return Err(if world.maps[map].broken { Halt::Broken } else { failed("which is off its map") });
        }
        self.agenda.tasks.retain(|task| !matches!(task, Task::Touch(..)));
        self.move_to(map, tile);
        self.medium.emit(Event::Warped(map, tile));
        Ok(())
    }
}
