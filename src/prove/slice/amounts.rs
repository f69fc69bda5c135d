//! The few numbers that an expression can come to: a constant, a die, a variable that is only ever set to such.

use super::{Links, Slice};
use crate::engine::Cell;
use crate::script::{Callee, Chance, Expr, ExprKind, Value, VariableId};
use crate::world::VariableRole;

const MOST_NUMBERS: usize = 64;
/// How many variables may be set from one another. A count that is set from itself ends here too.
const LONGEST_CHAIN: usize = 3;

impl Slice<'_, '_> {
    /// The values that a variable is known to take, in the order in which they are written; and whether those are all.
    pub fn values_of(&self, id: VariableId) -> (Vec<Value>, bool) {
        let links = self.links;
        let mut values = indexmap::IndexSet::from([links.engine.world.variables[id].initial.clone()]);
        if let Some(&(_, most)) = links.most_views.iter().find(|entry| entry.0 == Cell::Variable(id)) {
            return ((0..=most).map(|views| Value::Number(views as f32)).collect(), true);
        }
        values.extend(links.engine.host_values(id).unwrap_or_default().iter().cloned());
        if let Some(Value::Bool(_)) = values.first() {
            let first = values[0] == Value::Bool(true);
            return (vec![Value::Bool(first), Value::Bool(!first)], true);
        }
        let mut is_complete = true;
        for &assigned in links.assignments.get(&id).into_iter().flatten() {
            match (assigned.and_then(Expr::as_literal), assigned.and_then(|value| links.numbers(value))) {
                (Some(literal), _) => values.extend([literal.clone()]),
                (None, Some(numbers)) => values.extend(numbers.into_iter().map(Value::Number)),
                (None, None) => is_complete = false,
            }
        }
        (values.into_iter().collect(), is_complete)
    }
}

impl Links<'_> {
    /// Every number that an expression can come to; `None` if they are many, or cannot be told.
    pub(super) fn numbers(&self, expression: &Expr) -> Option<Vec<f32>> {
        self.numbers_within(expression, LONGEST_CHAIN)
    }

    /// The same as whole numbers. A `None` among them stands for a fraction, or for an amount that cannot be told.
    pub(super) fn amounts(&self, expression: &Expr) -> Vec<Option<i32>> {
        let whole = |number: f32| (number.fract() == 0.0 && number.abs() < 1e6).then_some(number as i32);
        self.numbers(expression).map_or(vec![None], |numbers| numbers.into_iter().map(whole).collect())
    }

    fn numbers_within(&self, expression: &Expr, chain: usize) -> Option<Vec<f32>> {
        let of = |part| self.numbers_within(part, chain);
        let mut numbers = match (&expression.kind, expression.callee()) {
            (ExprKind::Negate(operand), _) => of(operand)?.into_iter().map(|number| -number).collect(),
            (ExprKind::Binary(operator, left, right), _) => {
                let (left, right) = (of(left)?, of(right)?);
                let pairs = left.iter().flat_map(|&a| right.iter().map(move |&b| (Value::Number(a), Value::Number(b))));
                pairs.map(|(a, b)| operator.apply(&a, &b)?.as_number()).collect::<Option<_>>()?
            }
            (ExprKind::Variable(variable), _) => self.held_by(variable.id()?, chain.checked_sub(1)?)?,
            (ExprKind::Call(call), Some(Callee::Chance(Chance::Dice | Chance::RandomRange))) => {
                let mut bounds = call.arguments.iter().map(of).collect::<Option<Vec<_>>>()?.concat();
                if call.arguments.len() == 1 {
                    bounds.push(1.0);
                }
                let lowest = bounds.iter().copied().reduce(f32::min)?.floor() as i32;
                let highest = bounds.iter().copied().reduce(f32::max)?.ceil() as i32;
                (lowest..=highest).take(MOST_NUMBERS + 1).map(|number| number as f32).collect()
            }
            _ => vec![expression.as_literal()?.as_number()?],
        };
        numbers.sort_by(f32::total_cmp);
        numbers.dedup();
        (numbers.len() <= MOST_NUMBERS && numbers.iter().all(|number| number.is_finite())).then_some(numbers)
    }

    fn held_by(&self, id: VariableId, chain: usize) -> Option<Vec<f32>> {
        let variable =
            Some(&self.engine.world.variables[id]).filter(|variable| variable.role == VariableRole::Story)?;
        let mut numbers = vec![variable.initial.as_number()?];
        for &value in self.assignments.get(&id).into_iter().flatten() {
            numbers.extend(self.numbers_within(value?, chain)?);
        }
        Some(numbers)
    }
}
