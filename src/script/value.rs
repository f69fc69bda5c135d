//! Values, their types, and the operators on them.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    Number,
    Text,
    /// Comes from the game's own code, and fits wherever it is used.
    Any,
}

impl Type {
    pub fn fits(self, other: Type) -> bool {
        self == other || self == Type::Any || other == Type::Any
    }

    pub fn default_value(self) -> Value {
        match self {
            Type::Bool | Type::Any => Value::Bool(false),
            Type::Number => Value::Number(0.0),
            Type::Text => Value::Text("".into()),
        }
    }
}

/// Reads as part of a sentence: "this is a number".
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Type::Bool => "true or false",
            Type::Number => "a number",
            Type::Text => "text",
            Type::Any => "any value",
        })
    }
}

/// Numbers are `f32`, as in Yarn Spinner, so that scripts compute the same in both.
#[derive(Clone, Debug)]
pub enum Value {
    Bool(bool),
    Number(f32),
    Text(Arc<str>),
}

impl Value {
    pub fn kind(&self) -> Type {
        match self {
            Value::Bool(_) => Type::Bool,
            Value::Number(_) => Type::Number,
            Value::Text(_) => Type::Text,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(value) = *self { Some(value) } else { None }
    }

    pub fn as_number(&self) -> Option<f32> {
        if let Value::Number(value) = *self { Some(value) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    /// As it would be written in a condition.
    pub fn literal(&self) -> String {
        match self {
            Value::Bool(value) => value.to_string(),
            Value::Number(_) => self.to_string(),
            Value::Text(text) => format!("'{text}'"),
        }
    }
}

/// Both zeros are one number, and so are all NaNs, so that states can be hashed.
fn number_key(number: f32) -> u32 {
    if number.is_nan() { f32::NAN.to_bits() } else { (number + 0.0).to_bits() }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Number(a), Value::Number(b)) => number_key(*a) == number_key(*b),
            (Value::Text(a), Value::Text(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Value::Bool(value) => value.hash(state),
            Value::Number(number) => number_key(*number).hash(state),
            Value::Text(text) => text.hash(state),
        }
    }
}

/// As it is shown to the player.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Bool(value) => f.write_str(if *value { "True" } else { "False" }),
            Value::Number(number) => (number + 0.0).fmt(f),
            Value::Text(text) => f.write_str(text),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            BinaryOp::And => "and",
            BinaryOp::Or => "or",
            BinaryOp::Xor => "xor",
            BinaryOp::Equal => "==",
            BinaryOp::NotEqual => "!=",
            BinaryOp::Less => "<",
            BinaryOp::LessOrEqual => "<=",
            BinaryOp::Greater => ">",
            BinaryOp::GreaterOrEqual => ">=",
            BinaryOp::Add => "+",
            BinaryOp::Subtract => "-",
            BinaryOp::Multiply => "*",
            BinaryOp::Divide => "/",
            BinaryOp::Remainder => "%",
        }
    }

    /// Higher binds tighter. As in Yarn, `and`, `or` and `xor` share one level and read left to right.
    pub fn precedence(self) -> u8 {
        match self {
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => 1,
            BinaryOp::Equal | BinaryOp::NotEqual => 2,
            BinaryOp::Less | BinaryOp::LessOrEqual | BinaryOp::Greater | BinaryOp::GreaterOrEqual => 3,
            BinaryOp::Add | BinaryOp::Subtract => 4,
            BinaryOp::Multiply | BinaryOp::Divide | BinaryOp::Remainder => 5,
        }
    }

    pub fn is_logical(self) -> bool {
        self.precedence() == 1
    }

    pub fn is_comparison(self) -> bool {
        matches!(self.precedence(), 2 | 3)
    }

    /// For a comparison, the one that says the same with its sides swapped.
    pub fn mirrored(self) -> Option<BinaryOp> {
        match self {
            BinaryOp::Equal | BinaryOp::NotEqual => Some(self),
            BinaryOp::Less => Some(BinaryOp::Greater),
            BinaryOp::LessOrEqual => Some(BinaryOp::GreaterOrEqual),
            BinaryOp::Greater => Some(BinaryOp::Less),
            BinaryOp::GreaterOrEqual => Some(BinaryOp::LessOrEqual),
            _ => None,
        }
    }

    /// The types that both operands may have.
    pub fn operand_types(self) -> &'static [Type] {
        match self {
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => &[Type::Bool],
            BinaryOp::Equal | BinaryOp::NotEqual => &[Type::Bool, Type::Number, Type::Text],
            BinaryOp::Add => &[Type::Number, Type::Text],
            _ => &[Type::Number],
        }
    }

    /// `None` if the operands have the wrong types.
    pub fn apply(self, left: &Value, right: &Value) -> Option<Value> {
        use Value::{Bool, Number, Text};
        Some(match (self, left, right) {
            (BinaryOp::Equal, ..) => Bool(left == right),
            (BinaryOp::NotEqual, ..) => Bool(left != right),
            (BinaryOp::And, Bool(a), Bool(b)) => Bool(a & b),
            (BinaryOp::Or, Bool(a), Bool(b)) => Bool(a | b),
            (BinaryOp::Xor, Bool(a), Bool(b)) => Bool(a ^ b),
            (BinaryOp::Less, Number(a), Number(b)) => Bool(a < b),
            (BinaryOp::LessOrEqual, Number(a), Number(b)) => Bool(a <= b),
            (BinaryOp::Greater, Number(a), Number(b)) => Bool(a > b),
            (BinaryOp::GreaterOrEqual, Number(a), Number(b)) => Bool(a >= b),
            (BinaryOp::Add, Number(a), Number(b)) => Number(a + b),
            (BinaryOp::Add, Text(a), Text(b)) => Text(joined(a, b)),
            (BinaryOp::Subtract, Number(a), Number(b)) => Number(a - b),
            (BinaryOp::Multiply, Number(a), Number(b)) => Number(a * b),
            (BinaryOp::Divide, Number(a), Number(b)) => Number(a / b),
            // Yarn Spinner rounds both sides first. Adding 0 makes -0 plain 0.
            (BinaryOp::Remainder, Number(a), Number(b)) => Number(a.round_ties_even() % b.round_ties_even() + 0.0),
            _ => return None,
        })
    }
}

/// Cut at a length that no real line reaches, so that a loop which doubles a text cannot fill memory.
fn joined(a: &str, b: &str) -> Arc<str> {
    const LONGEST_TEXT: usize = 1 << 16;
    let text = [a, b].concat();
    text[..text.floor_char_boundary(LONGEST_TEXT)].into()
}
