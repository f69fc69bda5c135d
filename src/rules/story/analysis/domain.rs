//! The values that a variable can have, going by everything that sets it.

use rustc_hash::FxHashSet;

use super::ledger::{Ledger, UseKind};
use super::subject::{Subject, action};
use crate::script::{BinaryOp, EffectKind, Expr, ExprKind, Value, VariableId, Visits};
use crate::world::{VariableRole, World};

const MOST_VALUES: usize = 64;

#[derive(Clone, Debug)]
pub enum Domain {
    Values(Vec<Value>),
    /// From the first to the second, both included.
    WholeNumbers(f32, f32),
    Unknown,
}

impl Domain {
    pub fn of(id: VariableId, world: &World, ledger: &Ledger) -> Domain {
        let (variable, subject) = (&world.variables[id], Subject::Variable(id));
        if let Some((Visits::Count, _)) = Visits::held_by(&variable.id) {
            return Domain::WholeNumbers(0.0, f32::INFINITY);
        }
        // One that nothing sets has its own rule, and may well be set by the game.
        if variable.role == VariableRole::Host
            || !ledger.is_complete(subject)
            || !ledger.anything(UseKind::Sets, subject)
        {
            return Domain::Unknown;
        }
        let mut values = vec![variable.initial.clone()];
        let mut seen = FxHashSet::from_iter([&variable.initial]);
        let mut steps = Vec::new();
        for effect in ledger.doing(UseKind::Sets, subject).filter_map(|set| set.effect) {
            let EffectKind::Set { operator, value, .. } = action(effect) else { continue };
            match (operator, value.as_literal(), step(id, *operator, value)) {
                (None, Some(value), _) => values.extend(seen.insert(value).then(|| value.clone())),
                (_, _, Some(step)) => steps.push(step),
                _ => return Domain::Unknown,
            }
        }
        if steps.is_empty() && values.len() <= MOST_VALUES {
            return Domain::Values(values);
        }
        let numbers: Vec<f32> = values.iter().filter_map(Value::as_number).collect();
        if numbers.len() < values.len() || numbers.iter().chain(&steps).any(|number| number.fract() != 0.0) {
            return Domain::Unknown;
        }
        let far = steps.iter().filter(|&&step| step != 0.0).map(|step| step * f32::INFINITY);
        let reached = || numbers.iter().copied().chain(far.clone());
        Domain::WholeNumbers(reached().fold(f32::INFINITY, f32::min), reached().fold(f32::NEG_INFINITY, f32::max))
    }
}

/// How much `$v += 2` or `$v = $v - 1` adds.
fn step(variable: VariableId, operator: Option<BinaryOp>, value: &Expr) -> Option<f32> {
    match (operator, &value.kind) {
        (Some(BinaryOp::Add), _) => value.as_literal()?.as_number(),
        (Some(BinaryOp::Subtract), _) => Some(-value.as_literal()?.as_number()?),
        (None, ExprKind::Binary(operator, left, right))
            if Subject::read_by(left) == Some(Subject::Variable(variable)) =>
        {
            step(variable, Some(*operator), right)
        }
        _ => None,
    }
}
