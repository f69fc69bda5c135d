//! The tree of an expression.

use std::sync::OnceLock;

use super::{
    Address, BinaryOp, Builtin, Chance, FactionId, HostFunctionId, ItemId, QuestId, Ref, Type, Value, VariableId,
};
use crate::diagnostic::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    checked: OnceLock<Type>,
    /// For a number literal: the rounding error, which is the written number minus its `f32`.
    rounding: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Literal(Value),
    Variable(Ref<VariableId>),
    /// A case of a Yarn enum. Once linked it is a constant, which [`Expr::as_literal`] gives.
    Case(Box<Case>),
    /// A bare word. In a quest's text it stands for the name of one of its places or people.
    Name(Box<Address>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    Call(Box<Call>),
    /// Did not parse, which has been reported.
    Invalid,
}

/// `Food.Apple`, or `.Apple` where the enum is inferred.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub owner: Option<String>,
    pub name: String,
    value: OnceLock<Value>,
}

impl Case {
    pub fn new(owner: Option<&str>, name: &str) -> Case {
        let owner = owner.map(|owner| super::normalized(owner).into_owned());
        Case { owner, name: super::normalized(name).into_owned(), value: OnceLock::new() }
    }

    pub fn bind(&self, value: Value) {
        self.value.get_or_init(|| value);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub name: String,
    pub name_span: Span,
    pub arguments: Vec<Expr>,
    callee: OnceLock<Callee>,
}

/// What a call turned out to mean.
#[derive(Clone, Debug, PartialEq)]
pub enum Callee {
    /// Computes from its arguments alone.
    Builtin(Builtin),
    Chance(Chance),
    Query(Query),
    /// `None` where the project has no manifest to list the function.
    Host(Option<HostFunctionId>),
}

/// A question about the game's state.
#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    Has(ItemId),
    Count(ItemId),
    Started(QuestId),
    Active(QuestId),
    Done(QuestId),
    Failed(QuestId),
    Stage(QuestId),
    At(Address),
    Gone(Address),
    Rep(FactionId),
    Health,
    Attribute(String),
}

impl Query {
    /// The quest that it asks about, if any.
    pub fn quest(&self) -> Option<QuestId> {
        match *self {
            Query::Started(quest)
            | Query::Active(quest)
            | Query::Done(quest)
            | Query::Failed(quest)
            | Query::Stage(quest) => Some(quest),
            _ => None,
        }
    }
}

impl Call {
    pub fn new(name: &str, name_span: Span, arguments: Vec<Expr>) -> Call {
        Call { name: super::normalized(name).into_owned(), name_span, arguments, callee: OnceLock::new() }
    }

    /// `None` if the call has a fault, or names something in a broken file.
    pub fn callee(&self) -> Option<&Callee> {
        self.callee.get()
    }

    pub fn bind(&self, callee: Callee) {
        self.callee.get_or_init(|| callee);
    }
}

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Expr {
        Expr { kind, span, checked: OnceLock::new(), rounding: 0.0 }
    }

    pub fn literal(value: Value, span: Span) -> Expr {
        Expr::new(ExprKind::Literal(value), span)
    }

    /// Notes the number that a literal was written as, which its value may only be near to.
    pub(super) fn written_as(mut self, exact: f64) -> Expr {
        self.rounding = (exact - self.exact_number()) as f32;
        self
    }

    /// A number literal's value, which is exact for whole numbers of up to 14 digits.
    pub fn exact_number(&self) -> f64 {
        f64::from(self.as_literal().and_then(Value::as_number).unwrap_or(0.0)) + f64::from(self.rounding)
    }

    /// The type, once this and all its parts have checked without a fault.
    pub fn checked_type(&self) -> Option<Type> {
        self.checked.get().copied()
    }

    pub(super) fn mark_checked(&self, kind: Type) {
        self.checked.get_or_init(|| kind);
    }

    pub fn as_literal(&self) -> Option<&Value> {
        match &self.kind {
            ExprKind::Literal(value) => Some(value),
            ExprKind::Case(case) => case.value.get(),
            _ => None,
        }
    }

    pub fn callee(&self) -> Option<&Callee> {
        if let ExprKind::Call(call) = &self.kind { call.callee() } else { None }
    }

    pub fn as_query(&self) -> Option<&Query> {
        if let Callee::Query(query) = self.callee()? { Some(query) } else { None }
    }

    /// Visits this expression and then each of its parts, left to right.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        match &self.kind {
            ExprKind::Not(operand) | ExprKind::Negate(operand) => operand.walk(visit),
            ExprKind::Binary(_, left, right) => {
                left.walk(visit);
                right.walk(visit);
            }
            ExprKind::Call(call) => call.arguments.iter().for_each(|argument| argument.walk(visit)),
            ExprKind::Literal(_)
            | ExprKind::Variable(_)
            | ExprKind::Case(_)
            | ExprKind::Name(_)
            | ExprKind::Invalid => {}
        }
    }
}
