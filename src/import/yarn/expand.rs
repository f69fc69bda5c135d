//! Rewrites smart variables, `has_any_content`, `visited` and `visited_count` as plain expressions,
//! so that nothing after the reader needs to know of them.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::file::Passage;
use super::hidden::{Hidden, joined};
use crate::diagnostic::{Code, Findings, Span, Speller, did_you_mean};
use crate::script::{BinaryOp, Builtin, Call, Callee, Effect, EffectKind, Expr, ExprKind, Host, Ref, Value, Visits};
use crate::world::{Declaration, Instruction};

/// Formulas may use one another, so a few lines could otherwise grow without bound.
const MOST_COPIED_PARTS: usize = 4 << 20;
const DEEPEST_EXPANSION: usize = 1200;

/// The hidden variables that record the visits to one node.
#[derive(Default)]
struct Record {
    flag: Option<Hidden>,
    count: Option<Hidden>,
    /// No script can tell counts above this apart, so counting stops there and the game's states stay few.
    enough: f32,
}

pub struct Expander<'a> {
    host: &'a Host,
    findings: &'a mut Findings,
    incomplete: bool,
    smart: FxHashMap<String, Expr>,
    /// For each title, whether it has content to show.
    content: IndexMap<String, Expr>,
    title_speller: Speller,
    /// For each title and each member of a group, what its `tracking` header says.
    tracking: IndexMap<String, Option<bool>>,
    visits: FxHashMap<String, Record>,
    pub declarations: Vec<Declaration>,
    /// The formulas that are being copied, outermost first.
    open: Vec<String>,
    /// Whether the current expression holds a loop, or is too large.
    failed: bool,
    depth: usize,
    budget: usize,
}

impl<'a> Expander<'a> {
    pub fn new(
        groups: &IndexMap<String, Vec<Passage>>,
        declarations: &[Declaration],
        incomplete: bool,
        host: &'a Host,
        findings: &'a mut Findings,
    ) -> Expander<'a> {
        let smart = declarations.iter().rev().filter(|declaration| declaration.smart);
        let mut tracking = IndexMap::new();
        for (title, members) in groups {
            tracking.insert(title.clone(), members.iter().find_map(|member| member.tracked));
            let grouped = members.iter().filter(|member| member.when.is_some());
            tracking.extend(grouped.map(|member| (member.id.clone(), member.tracked)));
        }
        Expander {
            smart: smart.map(|declaration| (declaration.name.value.clone(), declaration.value.clone())).collect(),
            content: groups.iter().map(|(title, members)| (title.clone(), has_content(members))).collect(),
            title_speller: Speller::default(),
            tracking,
            host,
            findings,
            incomplete,
            visits: FxHashMap::default(),
            declarations: Vec::new(),
            open: Vec::new(),
            failed: false,
            depth: 0,
            budget: MOST_COPIED_PARTS,
        }
    }

    pub fn instruction(&mut self, instruction: &mut Instruction) {
        if let Instruction::Run(Effect { kind: kind @ EffectKind::Set { .. }, .. }) = instruction
            && let EffectKind::Set { variable, .. } = &*kind
            && let Some(formula) = self.smart.get(&variable.name)
        {
            if formula.kind != ExprKind::Invalid {
                self.findings
                    .add(Code::ExprType, variable.span, format!("the smart variable `{}` cannot be set", variable.name))
                    .related(formula.span, "its value is always worked out from this")
                    .help("set the variables that it is made of, or declare it with a plain value");
            }
            *kind = EffectKind::Invalid;
        }
        instruction.expressions_mut(&mut |expression| self.whole(expression));
        if let Instruction::Computed { title, returns } = instruction
            && let Some(name) = constant_text(title)
        {
            let target = Ref::new(&name, title.span);
            *instruction = if *returns { Instruction::Detour(target) } else { Instruction::Jump(target) };
        }
    }

    pub fn declaration(&mut self, declaration: &mut Declaration) {
        self.open.push(declaration.name.value.clone());
        self.whole(&mut declaration.value);
        self.open.clear();
    }

    /// What must run as a node is left. It is only known once every script has been expanded.
    pub fn on_leaving(&self, node: &str) -> Vec<Effect> {
        let Some(visits) = self.visits.get(node).filter(|_| self.tracking.get(node) != Some(&Some(false))) else {
            return Vec::new();
        };
        let count = |count: &Hidden| {
            let step = count.add_one();
            if visits.enough.is_infinite() {
                return step;
            }
            let number = |number| Expr::literal(Value::Number(number), step.span);
            let next = ExprKind::Binary(BinaryOp::Add, Box::new(count.read(step.span)), Box::new(number(1.0)));
            count.set(None, built_in(Builtin::Min, vec![Expr::new(next, step.span), number(visits.enough)], step.span))
        };
        visits.flag.iter().map(Hidden::raise).chain(visits.count.iter().map(count)).collect()
    }

    fn whole(&mut self, expression: &mut Expr) {
        self.expand(expression, f32::INFINITY);
        if std::mem::take(&mut self.failed) {
            expression.kind = ExprKind::Invalid;
        }
    }

    /// Values of the expression beyond `enough` are all alike to what uses it.
    fn expand(&mut self, expression: &mut Expr, enough: f32) {
        self.depth += 1;
        let span = expression.span;
        if self.depth > DEEPEST_EXPANSION {
            self.too_large(span);
        }
        match &mut expression.kind {
            _ if self.failed => {}
            ExprKind::Variable(variable) => {
                if let Some(formula) = self.smart.get(&variable.name).cloned() {
                    expression.kind = self.copy(variable.name.clone(), formula, span);
                }
            }
            ExprKind::Not(operand) | ExprKind::Negate(operand) => self.expand(operand, f32::INFINITY),
            ExprKind::Binary(operator, left, right) => {
                let beyond = |other: &Expr| {
                    let limit = other.as_literal().and_then(Value::as_number).filter(|_| operator.is_comparison());
                    limit.map_or(f32::INFINITY, |limit| limit.floor() + 1.0)
                };
                self.expand(left, beyond(right));
                self.expand(right, beyond(left));
            }
            ExprKind::Call(call) => {
                for argument in &mut call.arguments {
                    self.expand(argument, f32::INFINITY);
                }
                if matches!(call.name.as_str(), "visited" | "visited_count" | "has_any_content")
                    && self.host.function(&call.name).is_none()
                {
                    expression.kind = self.node_question(call, span, enough);
                }
            }
            _ => {}
        }
        self.depth -= 1;
    }

    fn copy(&mut self, name: String, mut formula: Expr, used_at: Span) -> ExprKind {
        if let Some(start) = self.open.iter().position(|open| *open == name) {
            // A loop is worded the same wherever it is met, so that its findings are merged into one.
            let mut circle = self.open[start..].to_vec();
            let first = (0..circle.len()).min_by_key(|&index| &circle[index]).unwrap_or_default();
            circle.rotate_left(first);
            let span = self.smart.get(&circle[0]).or(self.content.get(&circle[0])).map_or(used_at, |first| first.span);
            let message = format!("`{0}` depends on itself: {1} → {0}", circle[0], circle.join(" → "));
            self.findings.add(Code::ExprType, span, message).help("give one of them a plain value");
            self.failed = true;
        }
        let mut parts = 0;
        formula.walk(&mut |_| parts += 1);
        match self.budget.checked_sub(parts) {
            Some(left) => self.budget = left,
            None => self.too_large(used_at),
        }
        self.open.push(name);
        self.expand(&mut formula, f32::INFINITY);
        self.open.pop();
        formula.kind
    }

    fn too_large(&mut self, span: Span) {
        if std::mem::take(&mut self.budget) > 0 {
            self.findings
                .add(Code::FileLimit, span, "smart variables use one another too often to be worked out")
                .help("keep some of their values in plain variables");
        }
        self.failed = true;
    }

    fn node_question(&mut self, call: &mut Call, span: Span, enough: f32) -> ExprKind {
        let function = call.name.as_str();
        let default =
            Expr::literal(if function == "visited_count" { Value::Number(0.0) } else { Value::Bool(false) }, span);
        let [argument] = &call.arguments[..] else {
            self.findings
                .add(Code::ExprType, span, format!("`{function}` takes one node's title"))
                .help(format!("write `{function}(\"Title\")`"));
            return ExprKind::Invalid;
        };
        let mut arguments = vec![argument.clone(), default];
        match constant_text(argument) {
            Some(title) if self.tracking.contains_key(&title) => return self.answer(function, title, span, enough),
            Some(_) if self.incomplete => return ExprKind::Invalid,
            Some(title) => self.unknown_title(function, &title, argument.span),
            None => {
                for title in self.tracking.keys().cloned().collect::<Vec<_>>() {
                    match self.budget.checked_sub(2) {
                        Some(left) => self.budget = left,
                        None => self.too_large(span),
                    }
                    arguments.push(Expr::literal(Value::Text(title.as_str().into()), span));
                    arguments.push(Expr::new(self.answer(function, title, span, enough), span));
                }
            }
        }
        built_in(Builtin::Lookup, arguments, span)
    }

    fn answer(&mut self, function: &str, title: String, span: Span, enough: f32) -> ExprKind {
        let Some(question) = Visits::asked_by(function) else {
            let formula = self.content.get(&title).cloned().unwrap_or(Expr::literal(Value::Bool(true), span));
            return self.copy(title, formula, span);
        };
        let record = self.visits.entry(title.clone()).or_default();
        let variable = match question {
            Visits::Any => &mut record.flag,
            Visits::Count => {
                record.enough = record.enough.max(enough);
                &mut record.count
            }
        };
        let declare = || Hidden::of_visits(question, &title, span, &mut self.declarations);
        variable.get_or_insert_with(declare).read(span).kind
    }

    /// Yarn Spinner lets this pass, so with no manifest it is only a warning.
    fn unknown_title(&mut self, function: &str, title: &str, span: Span) {
        let alike = self.title_speller.names_like(title, self.content.keys().map(String::as_str));
        let code = if self.host.owns_everything { Code::ExprConstant } else { Code::TalkUnknownNode };
        self.findings
            .add(code, span, format!("`{function}` asks about `{title}`, but no node has that title"))
            .label("so the answer never changes")
            .help(did_you_mean(title, alike, "name a node of this Yarn project"));
    }
}

fn has_content(members: &[Passage]) -> Expr {
    let tests: Option<Vec<Expr>> = members.iter().map(|member| member.when.as_ref()?.test.clone()).collect();
    let always = || Expr::literal(Value::Bool(true), members[0].title.span);
    tests.and_then(|tests| joined(BinaryOp::Or, tests)).unwrap_or_else(always)
}

fn built_in(function: Builtin, arguments: Vec<Expr>, span: Span) -> ExprKind {
    let call = Call::new(function.name(), span, arguments);
    call.bind(Callee::Builtin(function));
    ExprKind::Call(Box::new(call))
}

fn constant_text(expression: &Expr) -> Option<String> {
    match &expression.kind {
        ExprKind::Literal(Value::Text(text)) => Some(text.to_string()),
        ExprKind::Binary(BinaryOp::Add, left, right) => Some(constant_text(left)? + &constant_text(right)?),
        _ => None,
    }
}
