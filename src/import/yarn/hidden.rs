//! Yarn's own bookkeeping, as hidden variables and the plain tests and `set`s that use them.

use super::line::Guard;
use crate::diagnostic::{Span, Spanned};
use crate::script::{BinaryOp, Effect, EffectKind, Expr, ExprKind, Ref, Value, Visits};
use crate::world::{Candidate, Declaration, Instruction, Label, VariableRole};

/// A hidden variable. Saves keep its name, so that comes from what the author wrote, not from a position in a file.
#[derive(Clone)]
pub struct Hidden(Spanned<String>);

impl Hidden {
    pub fn declare(name: String, span: Span, initial: Value, role: VariableRole, all: &mut Vec<Declaration>) -> Hidden {
        let name = Spanned { value: name, span };
        let value = Expr::literal(initial, span);
        all.push(Declaration { name: name.clone(), value, stated_type: None, smart: false, role });
        Hidden(name)
    }

    pub fn of_visits(question: Visits, title: &str, span: Span, all: &mut Vec<Declaration>) -> Hidden {
        let initial = if question == Visits::Any { Value::Bool(false) } else { Value::Number(0.0) };
        Hidden::declare(question.variable(title), span, initial, VariableRole::Hidden, all)
    }

    pub fn read(&self, span: Span) -> Expr {
        Expr::new(ExprKind::Variable(Ref::new(&self.0.value, span)), span)
    }

    pub fn set(&self, operator: Option<BinaryOp>, value: ExprKind) -> Effect {
        let span = self.0.span;
        let variable = Ref::new(&self.0.value, span);
        let value = Expr::new(value, span);
        Effect { kind: EffectKind::Set { variable, operator, value }, span }
    }

    pub fn raise(&self) -> Effect {
        self.set(None, ExprKind::Literal(Value::Bool(true)))
    }

    pub fn add_one(&self) -> Effect {
        self.set(Some(BinaryOp::Add), ExprKind::Literal(Value::Number(1.0)))
    }
}

/// When a line, option, block or node may run.
#[derive(Clone)]
pub struct Condition {
    pub test: Option<Expr>,
    /// The hidden flag of its `once`, which is set when it runs.
    pub once: Option<Hidden>,
    /// What saliency ranks it by: 1 for each `once`, each condition, and each `and`, `or` and `xor` in one.
    pub complexity: u32,
}

impl Condition {
    pub fn of(
        guards: impl IntoIterator<Item = Guard>,
        name: impl FnOnce() -> String,
        declarations: &mut Vec<Declaration>,
    ) -> Condition {
        let mut tests = Vec::new();
        let mut once = None;
        let mut complexity = 0;
        for guard in guards {
            complexity += u32::from(guard.once.is_some()) + guard.condition.as_ref().map_or(0, count_terms);
            once = once.or(guard.once);
            tests.extend(guard.condition);
        }
        let once = once.map(|span| {
            let flag = Hidden::declare(
                format!("once:{}", name()),
                span,
                Value::Bool(false),
                VariableRole::Hidden,
                declarations,
            );
            tests.push(Expr::new(ExprKind::Not(Box::new(flag.read(span))), span));
            flag
        });
        Condition { test: joined(BinaryOp::And, tests), once, complexity }
    }
}

fn count_terms(condition: &Expr) -> u32 {
    let mut terms = 1;
    condition.walk(&mut |part| terms += u32::from(matches!(part.kind, ExprKind::Binary(op, ..) if op.is_logical())));
    terms
}

/// Joins the operands in a balanced tree, so that very many stay shallow.
pub fn joined(operator: BinaryOp, mut operands: Vec<Expr>) -> Option<Expr> {
    if operands.len() <= 1 {
        return operands.pop();
    }
    let right = joined(operator, operands.split_off(operands.len() / 2))?;
    let left = joined(operator, operands)?;
    let span = if left.span.file == right.span.file { left.span.to(right.span) } else { left.span };
    Some(Expr::new(ExprKind::Binary(operator, Box::new(left), Box::new(right)), span))
}

/// One member of a line group or node group, whose body starts with a slot that [`candidates`] fills.
pub struct Member {
    pub name: String,
    pub span: Span,
    pub condition: Condition,
    pub body: Label,
}

/// Gives each member a view count, unless there is nothing to choose between.
pub fn candidates(
    members: Vec<Member>,
    only_wording: bool,
    code: &mut [Instruction],
    declarations: &mut Vec<Declaration>,
) -> Vec<Candidate> {
    let role = if only_wording { VariableRole::Wording } else { VariableRole::Hidden };
    let is_contest = members.len() > 1;
    let candidate = |Member { name, span, condition, body }| {
        let views =
            is_contest.then(|| Hidden::declare(format!("views:{name}"), span, Value::Number(0.0), role, declarations));
        code[body] = views.as_ref().map_or(Instruction::Goto(body + 1), |views| Instruction::Run(views.add_one()));
        let views = views.map(|views| views.read(span));
        Candidate { when: condition.test, complexity: condition.complexity, views, body }
    };
    members.into_iter().map(candidate).collect()
}
