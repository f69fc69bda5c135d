//! Works out the types of undeclared variables, unlisted functions and `.Case`s from how they are used.
//!
//! It reports only what concerns enums and those functions. Once each name has a type, the checker finds the rest.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::types::{Known, Term, Types};
use crate::diagnostic::{Code, Findings, Span, counted, did_you_mean, listed};
use crate::script::*;
use crate::world::{Enum, NamespaceKind, Script, World};

/// A name, and the namespace that it was written in.
pub type Key<'w> = (Option<NamespaceId>, &'w str);

pub struct Slot<'w> {
    pub term: Term<'w>,
    /// Where it is declared, or else first named.
    pub span: Span,
    pub is_read: bool,
}

pub struct Signature<'w> {
    parameters: Vec<Term<'w>>,
    pub result: Term<'w>,
}

pub struct Inference<'w, 'f> {
    pub world: &'w World,
    pub findings: &'f mut Findings,
    pub types: Types<'w>,
    /// The Yarn project of the script that is being read.
    pub namespace: Option<NamespaceId>,
    pub variables: IndexMap<Key<'w>, Slot<'w>, FxBuildHasher>,
    pub functions: IndexMap<Key<'w>, Signature<'w>, FxBuildHasher>,
    pub enums: FxHashMap<Key<'w>, &'w Enum>,
    /// The enums that have a case of this name, with its value in each.
    pub owners: FxHashMap<Key<'w>, Vec<(&'w Enum, &'w Value)>>,
    /// The `.Case`s that several enums have.
    pub open_cases: Vec<(Key<'w>, &'w Case, Span, Term<'w>)>,
}

impl<'w> Inference<'w, '_> {
    pub fn script(&mut self, script: Script<'w>) {
        match script {
            Script::Condition(condition) => self.expect(condition, Type::Bool),
            Script::Effect(effect) => effect.walk(&mut |effect| self.effect(effect)),
            Script::Value(_) | Script::Text(_) => script.expressions(&mut |value| _ = self.expression(value)),
        }
    }

    fn effect(&mut self, effect: &'w Effect) {
        match &effect.kind {
            EffectKind::Set { variable, operator, value } => {
                let held = self.variable(&variable.name, variable.span).term;
                let given = self.expression(value);
                self.unify(held, given, value.span);
                if let Some(operator) = *operator {
                    self.operand(operator, held, variable.span);
                }
            }
            EffectKind::If { condition, .. } => self.expect(condition, Type::Bool),
            EffectKind::Say(text) | EffectKind::Host { command: text, .. } => self.script(Script::Text(text)),
            _ => effect.expressions().for_each(|amount| self.convert(amount, Type::Number)),
        }
    }

    pub fn variable(&mut self, name: &'w str, span: Span) -> &mut Slot<'w> {
        let key = (self.namespace, name);
        if let Some(index) = self.variables.get_index_of(&key) {
            return &mut self.variables[index];
        }
        let term = match self.world.variables.find(name) {
            Some(declared) => Term::Known(Known::Foreign(self.world.variables[declared].kind)),
            None if self.namespace.is_some() && self.world.settings.host.has_variable(name) => {
                let shared = Slot { term: self.types.fresh(), span, is_read: true };
                self.variables.entry((None, name)).or_insert(shared).term
            }
            None => self.types.fresh(),
        };
        self.variables.entry(key).or_insert(Slot { term, span, is_read: false })
    }

    pub fn unify(&mut self, wanted: Term<'w>, found: Term<'w>, span: Span) {
        if let Some((wanted, found)) = self.types.unify(wanted, found) {
            self.findings
                .add(Code::ExprType, span, format!("this must be {wanted}, but it is {found}"))
                .help("a case only mixes with cases of its own enum; `string(…)` or `number(…)` gives its value");
        }
    }

    fn expect(&mut self, expression: &'w Expr, wanted: Type) {
        let found = self.expression(expression);
        self.unify(Term::plain(wanted), found, expression.span);
    }

    /// As [`Self::expect`], but an enum's case may stand for its value.
    pub fn convert(&mut self, expression: &'w Expr, wanted: Type) {
        let found = self.expression(expression);
        if wanted != Type::Any && !matches!(expression.kind, ExprKind::Case(_)) {
            self.types.unify(Term::plain(wanted), found);
        }
    }

    pub fn expression(&mut self, expression: &'w Expr) -> Term<'w> {
        match &expression.kind {
            ExprKind::Literal(value) if self.namespace.is_none() => Term::Known(Known::Foreign(value.kind())),
            ExprKind::Literal(value) => Term::plain(value.kind()),
            ExprKind::Variable(variable) => {
                let slot = self.variable(&variable.name, variable.span);
                slot.is_read = true;
                slot.term
            }
            ExprKind::Case(case) => self.case(case, expression.span),
            ExprKind::Not(operand) | ExprKind::Negate(operand) => {
                let kind = if matches!(expression.kind, ExprKind::Not(_)) { Type::Bool } else { Type::Number };
                self.expect(operand, kind);
                Term::plain(kind)
            }
            ExprKind::Binary(operator, left, right) => {
                let (a, b) = (self.expression(left), self.expression(right));
                self.operand(*operator, a, left.span);
                self.operand(*operator, b, right.span);
                self.unify(a, b, right.span);
                if operator.is_comparison() { Term::plain(Type::Bool) } else { a }
            }
            ExprKind::Call(call) => self.call(call, expression.span),
            ExprKind::Name(_) | ExprKind::Invalid => Term::Faulty,
        }
    }

    fn operand(&mut self, operator: BinaryOp, operand: Term<'w>, span: Span) {
        match (operator.operand_types(), self.types.known(operand)) {
            (&[only], _) => self.unify(Term::plain(only), operand, span),
            ([_, _], Some(known @ Known::Enum(_))) => self.unify(Term::plain(known.stored()), operand, span),
            _ => {}
        }
    }

    fn call(&mut self, call: &'w Call, span: Span) -> Term<'w> {
        let host = &self.world.settings.host;
        let dialect = if self.namespace.is_some() { Dialect::Yarn } else { Dialect::Native };
        let (parameters, result): (&[Type], _) = match Function::of(call, host, dialect) {
            Function::Builtin(Builtin::Lookup) => (&[Type::Text], self.expression(&call.arguments[1])),
            Function::Builtin(builtin) => (builtin.signature().0, Term::plain(builtin.signature().1)),
            Function::Chance(chance) => (chance.parameters(), Term::plain(Type::Number)),
            Function::Query(result) => (&[], Term::plain(result)),
            Function::Host(Some(id)) => (&[], Term::Known(Known::Foreign(host.functions[id.index()].values[0].kind()))),
            Function::Host(None) => return self.unlisted_call(call, span),
            Function::Unknown => (&[], Term::Faulty),
        };
        for (index, argument) in call.arguments.iter().enumerate() {
            self.convert(argument, parameters.get(index).copied().unwrap_or(Type::Any));
        }
        result
    }

    fn defined_call(&mut self, call: &'w Call, definition: &Definition) -> Term<'w> {
        for (position, argument) in call.arguments.iter().enumerate() {
            self.convert(argument, definition.parameter(position).map_or(Type::Any, |parameter| parameter.kind));
        }
        let types = &mut self.types;
        let signature = self.functions.entry((self.namespace, &call.name)).or_insert_with(|| {
            let result = match definition.result {
                Type::Any => types.fresh(),
                known => Term::Known(Known::Foreign(known)),
            };
            Signature { parameters: Vec::new(), result }
        });
        signature.result
    }

    /// A game's function may take anything, but in a script that stands alone the first call sets its parameters.
    fn unlisted_call(&mut self, call: &'w Call, span: Span) -> Term<'w> {
        if let Some(definition) = self.world.settings.host.definitions.functions.get(&call.name) {
            return self.defined_call(call, definition);
        }
        let is_alone = self.namespace.is_some_and(|id| self.world.namespaces[id].kind == NamespaceKind::Alone);
        let arguments: Vec<Term> = call.arguments.iter().map(|argument| self.expression(argument)).collect();
        let types = &mut self.types;
        let Signature { parameters, result } =
            self.functions.entry((self.namespace, &call.name)).or_insert_with(|| {
                match test_function_signature(&call.name).filter(|_| is_alone) {
                    Some((parameters, result)) => Signature {
                        parameters: parameters.iter().map(|&kind| Term::Known(Known::Foreign(kind))).collect(),
                        result: Term::Known(Known::Foreign(result)),
                    },
                    None => Signature { parameters: arguments.clone(), result: types.fresh() },
                }
            });
        let help = "call it in one way; if the game's own function takes both, list it in a manifest's `host`";
        if is_alone && parameters.len() != arguments.len() {
            let name = &call.name;
            let count = counted(parameters.len(), "argument");
            self.findings
                .add(Code::ExprType, span, format!("`{name}` takes {count}, not {}", arguments.len()))
                .help(help);
            return *result;
        }
        for ((&wanted, found), argument) in parameters.iter().zip(arguments).zip(&call.arguments).filter(|_| is_alone) {
            match (types.known(wanted), types.known(found)) {
                (Some(wanted), Some(found)) if !wanted.stored().fits(found.stored()) => {
                    let message = format!("`{}` takes {wanted} here, but this is {found}", call.name);
                    self.findings.add(Code::ExprType, argument.span, message).help(help);
                }
                (Some(wanted), _) if wanted.stored() == Type::Any => {}
                _ => {
                    types.unify(wanted, found);
                }
            }
        }
        *result
    }

    fn case(&mut self, case: &'w Case, span: Span) -> Term<'w> {
        let key = (self.namespace, case.name.as_str());
        let owners = self.owners.get(&key).map_or(&[][..], Vec::as_slice);
        let mut fitting =
            owners.iter().filter(|(owner, _)| case.owner.as_ref().is_none_or(|name| *name == owner.name.value));
        match (fitting.next(), fitting.next()) {
            (Some(&(owner, value)), None) => {
                case.bind(value.clone());
                Term::Known(Known::Enum(owner))
            }
            (Some(_), Some(_)) => self.open_cases.push_mut((key, case, span, self.types.fresh())).3,
            (None, _) => {
                self.unknown_case(case, span);
                Term::Faulty
            }
        }
    }

    fn unknown_case(&mut self, case: &Case, span: Span) {
        if self.namespace.is_some_and(|id| self.world.namespaces[id].incomplete) {
            return;
        }
        let is_here = |key: &Key<'w>| (key.0 == self.namespace).then_some(key.1);
        let name = case.name.as_str();
        let advice = "declare it with `<<enum Name>>` and `<<case Name>>`";
        let (message, help) = match case.owner.as_deref().map(|owner| (owner, self.enums.get(&(self.namespace, owner))))
        {
            None => (
                format!("no enum has a case `{name}`"),
                did_you_mean(name, self.owners.keys().filter_map(is_here), advice),
            ),
            Some((owner, None)) => {
                (format!("unknown enum `{owner}`"), did_you_mean(owner, self.enums.keys().filter_map(is_here), advice))
            }
            Some((owner, Some(found))) => {
                let cases = || found.cases.iter().map(|case| case.0.as_str());
                let advice = format!("its cases are {}", listed(cases(), "and"));
                (format!("the enum `{owner}` has no case `{name}`"), did_you_mean(name, cases(), advice))
            }
        };
        self.findings.add(Code::RefUnknown, span, message).help(help);
    }

    /// Binds the cases that several enums have, now that every use has been seen.
    pub fn settle_cases(&mut self) {
        for (key, case, span, term) in std::mem::take(&mut self.open_cases) {
            let owners = &self.owners[&key];
            let message = match self.types.resolve(term) {
                Term::Faulty => continue,
                Term::Known(Known::Enum(wanted)) => match owners.iter().find(|owner| std::ptr::eq(owner.0, wanted)) {
                    Some((_, value)) => {
                        case.bind((*value).clone());
                        continue;
                    }
                    None => format!("the enum `{}` has no case `{}`", wanted.name.value, case.name),
                },
                _ => format!("nothing tells which enum `.{}` belongs to", case.name),
            };
            let spellings = owners.iter().map(|owner| format!("{}.{}", owner.0.name.value, case.name));
            self.findings.add(Code::ExprType, span, message).help(format!("write {}", listed(spellings, "or")));
            self.types.unify(term, Term::Faulty);
        }
    }
}
