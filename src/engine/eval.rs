//! Works out expressions and text.

use super::{Cell, Halt, Machine, Mark, QuestStatus, Roll};
use crate::script::*;
use crate::world::EntityKind;

impl Machine<'_, '_> {
    pub fn holds(&mut self, condition: &Expr) -> Result<bool, Halt> {
        if let Some(known) = self.medium.decide(condition) {
            return Ok(known);
        }
        self.evaluate(condition)?.as_bool().ok_or_else(|| mistyped(condition))
    }

    /// A condition that was left out holds.
    pub(super) fn holds_or_absent(&mut self, condition: Option<&Expr>) -> Result<bool, Halt> {
        condition.map_or(Ok(true), |condition| self.holds(condition))
    }

    pub fn text(&mut self, text: &Text) -> Result<String, Halt> {
        let mut shown = String::new();
        for part in &text.parts {
            match part {
                TextPart::Words(words) => shown += words,
                TextPart::Value(value) => shown += &self.evaluate(value)?.to_string(),
            }
        }
        Ok(shown)
    }

    /// `and` and `or` stop as soon as the answer is known, so that the prover sees no more reads than matter.
    pub fn evaluate(&mut self, expression: &Expr) -> Result<Value, Halt> {
        if expression.checked_type().is_none() {
            return expression.as_literal().cloned().ok_or(Halt::Broken);
        }
        let value = match &expression.kind {
            ExprKind::Variable(variable) => variable.id().map(|variable| self.medium.variable(variable)),
            ExprKind::Name(name) => name.place().map(|place| Value::Text(self.engine.name_of_place(place).into())),
            ExprKind::Not(operand) => Some(Value::Bool(!self.holds(operand)?)),
            ExprKind::Negate(operand) => self.evaluate(operand)?.as_number().map(|number| Value::Number(-number)),
            ExprKind::Binary(BinaryOp::And, left, right) => Some(Value::Bool(self.holds(left)? && self.holds(right)?)),
            ExprKind::Binary(BinaryOp::Or, left, right) => Some(Value::Bool(self.holds(left)? || self.holds(right)?)),
            ExprKind::Binary(operator, left, right) => self.operate(*operator, left, right)?,
            ExprKind::Call(call) => self.call(expression, call)?,
            ExprKind::Literal(_) | ExprKind::Case(_) | ExprKind::Invalid => expression.as_literal().cloned(),
        };
        value.ok_or_else(|| mistyped(expression))
    }

    /// The count that an expression is, if the medium keeps only an interval of it.
    pub(super) fn interval_read_by(&self, expression: &Expr) -> Option<Cell> {
        let cell = self.engine.cell_read_by(expression)?;
        (self.medium.keeps_interval(cell) && expression.checked_type() == Some(Type::Number)).then_some(cell)
    }

    fn operate(&mut self, operator: BinaryOp, left: &Expr, right: &Expr) -> Result<Option<Value>, Halt> {
        if let Some(mirrored) = operator.mirrored() {
            for (count, operator, other) in [(left, operator, right), (right, mirrored, left)] {
                if let Some(cell) = self.interval_read_by(count) {
                    let number = self.evaluate(other)?.as_number();
                    return Ok(number.map(|number| Value::Bool(self.medium.compare(cell, operator, number.into()))));
                }
            }
        }
        Ok(operator.apply(&self.evaluate(left)?, &self.evaluate(right)?))
    }

    fn call(&mut self, whole: &Expr, call: &Call) -> Result<Option<Value>, Halt> {
        let callee = call.callee().ok_or(Halt::Broken)?;
        if let Callee::Query(query) = callee {
            return self.answer(whole, query).map(Some);
        }
        let arguments = call.arguments.iter().map(|argument| self.evaluate(argument)).collect::<Result<Vec<_>, _>>()?;
        Ok(match callee {
            Callee::Builtin(builtin) => builtin.apply(&arguments),
            Callee::Chance(chance) => {
                roll_of(*chance, &arguments).map(|roll| self.medium.roll(roll)).transpose()?.map(Value::Number)
            }
            Callee::Host(Some(function)) => {
                let index = self.engine.cell_read_by(whole).map_or(0, |input| self.get(input));
                self.engine.world.settings.host.functions[function.index()].values.get(index as usize).cloned()
            }
            Callee::Host(None) | Callee::Query(_) => Some(stand_in(whole, call, &arguments)?),
        })
    }

    fn answer(&mut self, whole: &Expr, query: &Query) -> Result<Value, Halt> {
        let number = |number: i32| Value::Number(number as f32);
        Ok(match query {
            Query::Has(item) => Value::Bool(self.is_at_least(Cell::Item(*item), 1)),
            Query::Count(item) => number(self.get(Cell::Item(*item))),
            Query::Started(quest) => Value::Bool(self.status(*quest) != QuestStatus::NotStarted),
            Query::Active(quest) => Value::Bool(matches!(self.status(*quest), QuestStatus::Active(_))),
            Query::Done(quest) => Value::Bool(self.status(*quest) == QuestStatus::Done),
            Query::Failed(quest) => Value::Bool(self.status(*quest) == QuestStatus::Failed),
            Query::Stage(quest) => Value::Text(match self.status(*quest) {
                QuestStatus::Active(stage) => self.engine.world.quests[*quest].stages[stage].id.as_str().into(),
                _ => "".into(),
            }),
            Query::At(address) => Value::Bool(self.is_at(self.place(address)?)),
            Query::Gone(address) => {
                let Place::Entity(entity) = self.place(address)? else { return Err(mistyped(whole)) };
                // A robbed NPC is marked too, but is not gone.
                let is_npc = matches!(self.engine.world.entities[entity].kind, EntityKind::Npc(_));
                let mark = self.mark(entity);
                Value::Bool(mark == Mark::Removed || mark == Mark::Used && !is_npc)
            }
            Query::Rep(faction) => number(self.get(Cell::Rep(*faction))),
            Query::Health => number(self.get(Cell::Health)),
            Query::Attribute(name) => match self.engine.cell_read_by(whole) {
                Some(formula) => number(self.get(formula)),
                None => number(
                    self.engine
                        .world
                        .player_actor()
                        .and_then(|actor| actor.attributes.iter().find(|entry| entry.0 == *name))
                        .ok_or(Halt::Broken)?
                        .1,
                ),
            },
        })
    }

    /// In a playthrough, an address with no map means the one that the player is on.
    pub fn place(&self, address: &Address) -> Result<Place, Halt> {
        let world = self.engine.world;
        match (address.place(), &address.map) {
            (Some(place), _) => Ok(place),
            (None, Some(_)) => Err(Halt::Broken),
            (None, None) => world.find_place(address, Some(self.scene.map)).map_err(|_| {
                let name = address.to_string();
                let Some(elsewhere) = world.entities.values().find(|entity| entity.id_text() == Some(&name)) else {
                    return Halt::Broken;
                };
                let (here, there) = (&world.maps[self.scene.map].id, &world.maps[elsewhere.map].id);
                Halt::Failed(
                    address.span,
                    format!("the player is on `{here}`, which has no `{name}`; there is one on `{there}`"),
                )
            }),
        }
    }

    pub fn is_at(&self, place: Place) -> bool {
        match self.engine.place_meant(place) {
            Place::Entity(entity) => {
                self.engine.world.entities[entity].map == self.scene.map
                    && self.area_of(entity).contains(self.scene.tile)
            }
            place => self.engine.is_at(place, self.scene.map, self.scene.tile),
        }
    }
}

/// The value of a function that no manifest lists.
fn stand_in(whole: &Expr, call: &Call, arguments: &[Value]) -> Result<Value, Halt> {
    let kind = whole.checked_type().unwrap_or(Type::Any);
    match test_function_value(&call.name, arguments).filter(|value| value.kind().fits(kind)) {
        Some(Value::Bool(false)) if call.name == "assert" => {
            Err(Halt::Failed(whole.span, "an assertion does not hold".into()))
        }
        Some(value) => Ok(value),
        // Nothing tells its type, so it is only ever shown.
        None if kind == Type::Any => Ok(Value::Text(format!("{}(…)", call.name).into())),
        None => Ok(kind.default_value()),
    }
}

/// The ends of a range may come in either order.
fn roll_of(chance: Chance, arguments: &[Value]) -> Option<Roll> {
    let numbers: Vec<f32> = arguments.iter().map(Value::as_number).collect::<Option<_>>()?;
    Some(match (chance, &numbers[..]) {
        (Chance::Dice, &[sides]) => Roll::Whole(1, (sides as i32).max(1)),
        (Chance::RandomRange, &[a, b]) => Roll::Whole(a.min(b) as i32, a.max(b) as i32),
        (Chance::RandomRangeFloat, &[a, b]) => Roll::Real(a.min(b), a.max(b)),
        (Chance::Random, []) => Roll::Real(0.0, 1.0),
        _ => return None,
    })
}

/// What the type checker cannot rule out, such as `number("many")`.
fn mistyped(expression: &Expr) -> Halt {
    Halt::Failed(expression.span, "an expression cannot be worked out from the values that it is given".into())
}
