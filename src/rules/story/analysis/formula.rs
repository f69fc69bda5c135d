//! Conditions as formulas over a few unknowns, each of which is only ever compared with constants.

use super::subject::{Subject, signature};
use crate::engine::QuestStatus;
use crate::script::{BinaryOp, Callee, Expr, ExprKind, Query, Type, Value, Visits};
use crate::world::World;

pub enum Formula {
    Fixed(bool),
    /// An unknown, by its position, against a constant.
    Compare(usize, BinaryOp, Value),
    Not(Box<Formula>),
    Join(BinaryOp, Box<[Formula; 2]>),
}

impl Formula {
    /// Its truth, if the values chosen for the first unknowns already decide it.
    pub fn truth(&self, chosen: &[&Value]) -> Option<bool> {
        match self {
            Formula::Fixed(truth) => Some(*truth),
            Formula::Compare(unknown, operator, constant) => {
                Some(operator.apply(chosen.get(*unknown)?, constant) == Some(Value::Bool(true)))
            }
            Formula::Not(inner) => inner.truth(chosen).map(|truth| !truth),
            Formula::Join(operator, sides) => match (operator, sides[0].truth(chosen), sides[1].truth(chosen)) {
                (BinaryOp::And, Some(false), _) | (BinaryOp::And, _, Some(false)) => Some(false),
                (BinaryOp::Or, Some(true), _) | (BinaryOp::Or, _, Some(true)) => Some(true),
                (_, a, b) => operator.apply(&Value::Bool(a?), &Value::Bool(b?))?.as_bool(),
            },
        }
    }
}

#[derive(PartialEq)]
pub enum Name {
    Subject(Subject),
    /// Any other expression, by its [`signature`]. Nothing is known of how it bears on the others.
    Opaque(String),
}

pub struct Unknown {
    pub name: Name,
    /// What it is compared with. Never empty.
    pub constants: Vec<Value>,
}

pub struct Builder<'w> {
    pub world: &'w World,
    pub unknowns: Vec<Unknown>,
}

impl Builder<'_> {
    /// Past this many, the question is given up, which keeps every one quick.
    pub const MOST_UNKNOWNS: usize = 64;

    pub fn compare(&mut self, name: Name, operator: BinaryOp, constant: Value) -> Formula {
        if self.unknowns.len() > Builder::MOST_UNKNOWNS {
            return Formula::Fixed(true);
        }
        let index = self.unknowns.iter().position(|unknown| unknown.name == name).unwrap_or_else(|| {
            self.unknowns.push(Unknown { name, constants: Vec::new() });
            self.unknowns.len() - 1
        });
        let constants = &mut self.unknowns[index].constants;
        constants.extend((!constants.contains(&constant)).then(|| constant.clone()));
        Formula::Compare(index, operator, constant)
    }

    pub fn condition(&mut self, condition: &Expr) -> Formula {
        match &condition.kind {
            ExprKind::Not(inner) => Formula::Not(Box::new(self.condition(inner))),
            ExprKind::Binary(operator, left, right)
                if operator.is_logical() || left.checked_type() == Some(Type::Bool) =>
            {
                Formula::Join(*operator, Box::new([self.condition(left), self.condition(right)]))
            }
            ExprKind::Binary(operator, left, right) => self.comparison(*operator, left, right),
            _ => match constant(condition) {
                Some(value) => Formula::Fixed(value == Value::Bool(true)),
                None => self.question(condition),
            },
        }
    }

    fn question(&mut self, question: &Expr) -> Formula {
        // Where a node's visits are also counted, the two are one unknown.
        if let Some(Subject::Variable(flag)) = Subject::read_by(question)
            && let Some((Visits::Any, title)) = Visits::held_by(&self.world.variables[flag].id)
            && let Some(count) = self.world.variables.find(&Visits::Count.variable(title))
        {
            return self.compare(Name::Subject(Subject::Variable(count)), BinaryOp::Greater, Value::Number(0.0));
        }
        let (operator, constant) = match question.as_query() {
            Some(Query::Has(_)) => (BinaryOp::Greater, Value::Number(0.0)),
            Some(Query::Started(_)) => (BinaryOp::NotEqual, QuestStatus::NotStarted.value()),
            Some(Query::Active(_)) => (BinaryOp::GreaterOrEqual, QuestStatus::first_stage().value()),
            Some(Query::Done(_)) => (BinaryOp::Equal, QuestStatus::Done.value()),
            Some(Query::Failed(_)) => (BinaryOp::Equal, QuestStatus::Failed.value()),
            _ => (BinaryOp::Equal, Value::Bool(true)),
        };
        self.compare(name_of(question), operator, constant)
    }

    fn comparison(&mut self, operator: BinaryOp, left: &Expr, right: &Expr) -> Formula {
        match (constant(left), constant(right)) {
            (Some(a), Some(b)) => Formula::Fixed(operator.apply(&a, &b) == Some(Value::Bool(true))),
            (None, Some(value)) => self.against(left, operator, value),
            (Some(value), None) => self.against(right, mirrored(operator), value),
            (None, None) => {
                let (a, b, zero) = (signature(left), signature(right), Value::Number(0.0));
                match a.cmp(&b) {
                    std::cmp::Ordering::Equal => {
                        Formula::Fixed(operator.apply(&zero, &zero) == Some(Value::Bool(true)))
                    }
                    std::cmp::Ordering::Less => self.compare(Name::Opaque(format!("- {a}{b}")), operator, zero),
                    std::cmp::Ordering::Greater => {
                        self.compare(Name::Opaque(format!("- {b}{a}")), mirrored(operator), zero)
                    }
                }
            }
        }
    }

    fn against(&mut self, term: &Expr, operator: BinaryOp, value: Value) -> Formula {
        let (Some(&Query::Stage(quest)), Some(stage)) = (term.as_query(), value.as_text()) else {
            return self.compare(name_of(term), operator, value);
        };
        let is_equal = match self.world.quests[quest].find_stage(stage) {
            Some(stage) => self.compare(name_of(term), BinaryOp::Equal, QuestStatus::Active(stage).value()),
            None => self.compare(name_of(term), BinaryOp::Less, QuestStatus::first_stage().value()),
        };
        if operator == BinaryOp::Equal { is_equal } else { Formula::Not(Box::new(is_equal)) }
    }
}

fn name_of(term: &Expr) -> Name {
    match Subject::read_by(term) {
        Some(Subject::Reputation | Subject::Position) | None => Name::Opaque(signature(term)),
        Some(subject) => Name::Subject(subject),
    }
}

/// The operator that means the same with its operands swapped.
fn mirrored(operator: BinaryOp) -> BinaryOp {
    match operator {
        BinaryOp::Less => BinaryOp::Greater,
        BinaryOp::LessOrEqual => BinaryOp::GreaterOrEqual,
        BinaryOp::Greater => BinaryOp::Less,
        BinaryOp::GreaterOrEqual => BinaryOp::LessOrEqual,
        symmetric => symmetric,
    }
}

/// The value of an expression that depends on nothing.
fn constant(expression: &Expr) -> Option<Value> {
    match (&expression.kind, expression.callee()) {
        (ExprKind::Negate(operand), _) => Some(Value::Number(-constant(operand)?.as_number()?)),
        (ExprKind::Binary(operator, left, right), _) => operator.apply(&constant(left)?, &constant(right)?),
        // A lookup with nothing to find asks about an unknown node, which the reader reports.
        (ExprKind::Call(call), Some(Callee::Builtin(builtin))) if *builtin != crate::script::Builtin::Lookup => {
            builtin.apply(&call.arguments.iter().map(constant).collect::<Option<Vec<_>>>()?)
        }
        _ => expression.as_literal().cloned(),
    }
}
