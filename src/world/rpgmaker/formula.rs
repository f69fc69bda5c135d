//! A condition of a playthrough or a manifest, bound to an RPG Maker game.
//!
//! It is parsed as any condition is, but computes with the engine's own numbers, so that whole ones are exact.

use super::{Cell, Data, Spot, Unknown};
use crate::diagnostic::{Code, Finding, Span, did_you_mean};
use crate::script::{Address, BinaryOp, Call, Expr, ExprKind, Type, Value};

const FUNCTIONS: [&str; 5] = ["switch", "variable", "has", "count", "at"];

/// True is 1, and false is 0.
#[derive(Debug)]
pub enum Formula {
    Constant(f64),
    Cell(Cell),
    At(Address),
    Binary(BinaryOp, Box<Formula>, Box<Formula>),
}

/// `None` if the condition did not parse, which has been reported.
pub type BindingFault = Option<Box<Finding>>;

impl Formula {
    pub fn bind(condition: &Expr, data: &Data) -> Result<Formula, BindingFault> {
        bind_as(Type::Bool, condition, data)
    }

    /// Each with where it is written. Those that do not bind are left out, as loading has reported them.
    pub fn bind_all(conditions: &[Expr], data: &Data) -> Vec<(Formula, Span)> {
        let bound = |condition: &Expr| Some((Formula::bind(condition, data).ok()?, condition.span));
        conditions.iter().filter_map(bound).collect()
    }

    pub fn cells(&self) -> Vec<Cell> {
        match self {
            Formula::Cell(cell) => vec![*cell],
            Formula::Binary(_, left, right) => [left.cells(), right.cells()].concat(),
            Formula::Constant(_) | Formula::At(_) => Vec::new(),
        }
    }

    /// Whether it asks where on this map the player is.
    pub fn names_a_tile(&self, data: &Data, map: u32) -> bool {
        match self {
            Formula::At(address) => {
                data.find_spot(address, Some(map)).is_ok_and(|spot| spot.map() == map && spot != Spot::Map(map))
            }
            Formula::Binary(_, left, right) => left.names_a_tile(data, map) || right.names_a_tile(data, map),
            Formula::Constant(_) | Formula::Cell(_) => false,
        }
    }

    fn binary(operator: BinaryOp, left: Formula, right: Formula) -> Formula {
        Formula::Binary(operator, Box::new(left), Box::new(right))
    }
}

fn bind_as(wanted: Type, expr: &Expr, data: &Data) -> Result<Formula, BindingFault> {
    let (formula, kind) = bind(expr, data)?;
    if kind == wanted {
        return Ok(formula);
    }
    let help = "`switch`, `has` and `at` are true or false; compare `variable` and `count` with a number";
    Err(Some(Box::new(Finding::with_help(
        Code::ExprType,
        expr.span,
        format!("expected {wanted}, but this is {kind}"),
        help,
    ))))
}

fn bind(expr: &Expr, data: &Data) -> Result<(Formula, Type), BindingFault> {
    use BinaryOp::*;
    Ok(match &expr.kind {
        ExprKind::Invalid => return Err(None),
        ExprKind::Literal(Value::Bool(value)) => (Formula::Constant(f64::from(*value)), Type::Bool),
        ExprKind::Literal(Value::Number(_)) => (Formula::Constant(expr.exact_number()), Type::Number),
        ExprKind::Not(operand) => {
            (Formula::binary(Equal, bind_as(Type::Bool, operand, data)?, Formula::Constant(0.0)), Type::Bool)
        }
        ExprKind::Negate(operand) => {
            (Formula::binary(Subtract, Formula::Constant(0.0), bind_as(Type::Number, operand, data)?), Type::Number)
        }
        ExprKind::Binary(operator @ (Equal | NotEqual), left, right) => {
            let (left, kind) = bind(left, data)?;
            (Formula::binary(*operator, left, bind_as(kind, right, data)?), Type::Bool)
        }
        ExprKind::Binary(operator, left, right) => {
            let (takes, gives) = match operator {
                And | Or | Xor => (Type::Bool, Type::Bool),
                Add | Subtract | Multiply | Divide | Remainder => (Type::Number, Type::Number),
                _ => (Type::Number, Type::Bool),
            };
            (Formula::binary(*operator, bind_as(takes, left, data)?, bind_as(takes, right, data)?), gives)
        }
        ExprKind::Call(call) => bind_call(call, data).map_err(|unknown| Some(Box::new(unknown.at(expr.span))))?,
        _ => {
            let help = "ask with `switch(12)`, `variable(3)`, `has('Key')`, `count('gold')` or `at('Map002')`";
            return Err(Some(Box::new(Unknown::new("this means nothing in an RPG Maker game", help).at(expr.span))));
        }
    })
}

fn bind_call(call: &Call, data: &Data) -> Result<(Formula, Type), Unknown> {
    let function = call.name.as_str();
    if !FUNCTIONS.contains(&function) {
        let help = did_you_mean(function, FUNCTIONS, "it has `switch`, `variable`, `has`, `count` and `at`");
        return Err(Unknown::new(format!("an RPG Maker game has no function `{function}`"), help));
    }
    let arguments: Option<Vec<String>> =
        call.arguments.iter().map(|each| Some(each.as_literal()?.to_string())).collect();
    let Some([name]) = arguments.as_deref() else {
        let help = format!("write `{function}(3)` or `{function}('Name')`");
        return Err(Unknown::new(format!("`{function}` takes one name or number"), help));
    };
    Ok(match function {
        "switch" => (Formula::Cell(data.find_switch(name)?), Type::Bool),
        "variable" => (Formula::Cell(data.find_variable(name)?), Type::Number),
        "count" => (Formula::Cell(data.find_count(name)?), Type::Number),
        "has" => {
            let count = Formula::Cell(data.find_count(name)?);
            (Formula::binary(BinaryOp::Greater, count, Formula::Constant(0.0)), Type::Bool)
        }
        _ => (Formula::At(Address::parse(name, call.arguments[0].span)), Type::Bool),
    })
}
