//! Checks types, and binds each name to what a [`Scope`] says it is.

use super::*;
use crate::diagnostic::{Code, Findings, Span, counted, did_you_mean};

/// The names that one script can see. Each method binds its name or reports it, except that a
/// name which a broken file may hold stays unbound in silence.
pub trait Scope {
    fn host(&self) -> &Host;
    fn dialect(&self) -> Dialect;
    fn item(&self, name: &Ref<ItemId>, findings: &mut Findings);
    fn quest(&self, name: &Ref<QuestId>, findings: &mut Findings);
    fn stage(&self, quest: QuestId, name: &Ref<StageId>, findings: &mut Findings);
    fn faction(&self, name: &Ref<FactionId>, findings: &mut Findings);
    fn conversation(&self, name: &Ref<ConversationId>, findings: &mut Findings);
    fn variable(&self, name: &Ref<VariableId>, findings: &mut Findings) -> Option<Type>;
    /// What a function returns that no manifest lists, as far as its uses tell.
    fn unlisted_function(&self, name: &str) -> Type;
    /// Whether the player has this attribute.
    fn attribute(&self, name: &str, span: Span, findings: &mut Findings) -> bool;
    /// Whether the address is sound. In a playthrough it may be sound and yet unbound.
    fn address(&self, address: &Address, role: AddressRole, findings: &mut Findings) -> bool;
    /// Binds a bare word to a place or person of the current quest, or reports it.
    fn quest_name(&self, name: &Address, findings: &mut Findings) -> bool;
}

pub struct Checker<'a> {
    scope: &'a dyn Scope,
    findings: &'a mut Findings,
    allows_chance: bool,
}

impl<'a> Checker<'a> {
    pub fn new(scope: &'a dyn Scope, findings: &'a mut Findings) -> Checker<'a> {
        Checker { scope, findings, allows_chance: scope.dialect() == Dialect::Yarn }
    }

    pub fn condition(&mut self, condition: &Expr) {
        self.expect(condition, Type::Bool, "a condition");
    }

    pub fn value(&mut self, value: &Expr) {
        self.expression(value);
    }

    pub fn text(&mut self, text: &Text) {
        for expression in text.expressions() {
            self.expression(expression);
        }
    }

    pub fn effect(&mut self, effect: &Effect) {
        match &effect.kind {
            EffectKind::Give { item, count } | EffectKind::Take { item, count } => {
                self.scope.item(item, self.findings);
                self.amount(count);
            }
            EffectKind::Set { variable, operator, value } => self.assignment(variable, *operator, value),
            EffectKind::If { condition, then } => {
                self.condition(condition);
                self.effect(then);
            }
            EffectKind::Buy { item, price, currency } => {
                self.scope.item(item, self.findings);
                self.scope.item(currency, self.findings);
                self.amount(price);
            }
            EffectKind::Say(text) => self.text(text),
            EffectKind::Start(quest) | EffectKind::Complete(quest) | EffectKind::Fail(quest) => {
                self.scope.quest(quest, self.findings)
            }
            EffectKind::Advance { quest, stage } => {
                self.scope.quest(quest, self.findings);
                if let (Some(quest), Some(stage)) = (quest.id(), stage) {
                    self.scope.stage(quest, stage, self.findings);
                }
            }
            EffectKind::Warp(address) => {
                self.scope.address(address, AddressRole::Landing, self.findings);
            }
            EffectKind::Remove(address) => {
                self.scope.address(address, AddressRole::Entity, self.findings);
            }
            EffectKind::Hurt(amount) | EffectKind::Heal(amount) => self.amount(amount),
            EffectKind::Rep { faction, change } => {
                self.scope.faction(faction, self.findings);
                self.amount(change);
            }
            EffectKind::Talk(conversation) => self.scope.conversation(conversation, self.findings),
            EffectKind::Host { command, meaning } => {
                self.text(command);
                if let Some(meaning) = meaning {
                    self.effect(meaning);
                }
            }
            EffectKind::Invalid => {}
        }
    }

    fn assignment(&mut self, variable: &Ref<VariableId>, operator: Option<BinaryOp>, value: &Expr) {
        let held = self.scope.variable(variable, self.findings);
        let allowed_before = std::mem::replace(&mut self.allows_chance, true);
        self.expect(value, held.unwrap_or(Type::Any), &format!("a value for `{}`", variable.name));
        self.allows_chance = allowed_before;
        if let (Some(held), Some(operator)) = (held, operator) {
            self.operator_takes(operator, held, variable.span);
        }
    }

    fn amount(&mut self, amount: &Expr) {
        if amount.as_literal().and_then(Value::as_number).is_some_and(|number| number.fract() != 0.0) {
            self.findings
                .add(Code::ExprType, amount.span, "an amount must be a whole number")
                .help("round it up or down");
        }
        self.expect(amount, Type::Number, "an amount");
    }

    /// Whether the expression is sound and of the wanted type.
    fn expect(&mut self, expression: &Expr, wanted: Type, role: &str) -> bool {
        let Some(found) = self.infer(expression) else { return false };
        if !found.fits(wanted) {
            let help = match (wanted, found) {
                (Type::Bool, Type::Number) => "compare it with something, as in `… > 0`",
                (Type::Bool, _) => "compare it with something, as in `… == \"text\"`",
                (Type::Text, _) => "put text in quotes, or convert with `string(…)`",
                _ => "write a number without quotes, or convert with `number(…)`",
            };
            let message = format!("{role} must be {wanted}, but this is {found}");
            self.findings.add(Code::ExprType, expression.span, message).label(found.to_string()).help(help);
            return false;
        }
        expression.mark_checked(found);
        true
    }

    fn expression(&mut self, expression: &Expr) -> Option<Type> {
        let kind = self.infer(expression)?;
        expression.mark_checked(kind);
        Some(kind)
    }

    fn infer(&mut self, expression: &Expr) -> Option<Type> {
        match &expression.kind {
            ExprKind::Literal(value) => Some(value.kind()),
            ExprKind::Variable(variable) => self.scope.variable(variable, self.findings),
            ExprKind::Case(_) => expression.as_literal().map(Value::kind),
            ExprKind::Name(name) => self.scope.quest_name(name, self.findings).then_some(Type::Text),
            ExprKind::Not(operand) => self.expect(operand, Type::Bool, "what follows `not`").then_some(Type::Bool),
            ExprKind::Negate(operand) => self.expect(operand, Type::Number, "what follows `-`").then_some(Type::Number),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, expression.span),
            ExprKind::Call(call) => self.call(call, expression.span),
            ExprKind::Invalid => None,
        }
    }

    fn binary(&mut self, operator: BinaryOp, left: &Expr, right: &Expr, span: Span) -> Option<Type> {
        let operands = if let [only] = *operator.operand_types() {
            let role = format!("each side of `{}`", operator.symbol());
            (self.expect(left, only, &role) & self.expect(right, only, &role)).then_some(only)?
        } else {
            let (a, b) = (self.expression(left), self.expression(right));
            let (a, b) = (a?, b?);
            if !a.fits(b) {
                let message = format!(
                    "`{}` needs two values of one type, but the left is {a} and the right is {b}",
                    operator.symbol()
                );
                self.findings
                    .add(Code::ExprType, span, message)
                    .help("convert one side with `string(…)` or `number(…)`");
                return None;
            }
            let operands = if a == Type::Any { b } else { a };
            let sound = self.operator_takes(operator, operands, span)
                && self.stage_name(left, right)
                && self.stage_name(right, left);
            sound.then_some(operands)?
        };
        Some(if operator.is_comparison() { Type::Bool } else { operands })
    }

    fn operator_takes(&mut self, operator: BinaryOp, operands: Type, span: Span) -> bool {
        let takes = operator.operand_types().iter().any(|kind| kind.fits(operands));
        if !takes {
            let message = format!("`{}` does not work on {operands}", operator.symbol());
            self.findings.add(Code::ExprType, span, message).help("use it on numbers");
        }
        takes
    }

    /// Checks the text in `stage('quest') == 'text'`.
    fn stage_name(&mut self, query: &Expr, other: &Expr) -> bool {
        let name = other.as_literal().and_then(Value::as_text).filter(|name| !name.is_empty());
        let (Some(&Query::Stage(quest)), Some(name)) = (query.as_query(), name) else { return true };
        let stage = Ref::new(name, other.span);
        self.scope.stage(quest, &stage, self.findings);
        stage.id().is_some()
    }

    fn call(&mut self, call: &Call, span: Span) -> Option<Type> {
        let (callee, kind) = match Function::of(call, self.scope.host(), self.scope.dialect()) {
            Function::Builtin(Builtin::Lookup) => return self.lookup(call),
            Function::Builtin(builtin) => {
                let (parameters, result) = builtin.signature();
                self.arguments(call, parameters, span).then_some((Callee::Builtin(builtin), result))?
            }
            Function::Chance(chance) => (self.chance_allowed(call) && self.arguments(call, chance.parameters(), span))
                .then_some((Callee::Chance(chance), Type::Number))?,
            Function::Query(result) => (Callee::Query(self.query(call, span)?), result),
            Function::Host(listed) => {
                let result = match listed {
                    Some(id) => self.scope.host().functions[id.index()].values[0].kind(),
                    None => self.scope.unlisted_function(&call.name),
                };
                self.host_arguments(call, span).then_some((Callee::Host(listed), result))?
            }
            Function::Unknown => {
                self.unknown_function(call);
                return None;
            }
        };
        call.bind(callee);
        Some(kind)
    }

    fn lookup(&mut self, call: &Call) -> Option<Type> {
        let (key, answers) = call.arguments.split_first()?;
        let kinds: Option<Vec<Type>> = answers.iter().map(|answer| self.expression(answer)).collect();
        self.expect(key, Type::Text, "a node's title").then_some(*kinds?.first()?)
    }

    fn arguments(&mut self, call: &Call, parameters: &[Type], span: Span) -> bool {
        if call.arguments.len() != parameters.len() {
            let message = format!(
                "`{}` takes {}, not {}",
                call.name,
                counted(parameters.len(), "argument"),
                call.arguments.len()
            );
            let wanted: Vec<String> = parameters.iter().map(Type::to_string).collect();
            self.findings.add(Code::ExprType, span, message).help(format!(
                "write `{}({})`",
                call.name,
                wanted.join(", ")
            ));
            return false;
        }
        let role = format!("the argument of `{}`", call.name);
        let faults =
            call.arguments.iter().zip(parameters).filter(|(argument, wanted)| !self.expect(argument, **wanted, &role));
        faults.count() == 0
    }

    /// A function of the game's takes anything, unless a definitions file says what.
    fn host_arguments(&mut self, call: &Call, span: Span) -> bool {
        let count = call.arguments.len();
        let Some(definition) = self.scope.host().definitions.functions.get(&call.name) else {
            return self.arguments(call, &vec![Type::Any; count], span);
        };
        if let Some(message) = definition.miscount(&call.name, count) {
            let help = format!("write `{}({})`", call.name, definition.parameter_names().join(", "));
            self.findings.add(Code::ExprType, span, message).help(help);
            return false;
        }
        let parameters = (0..count).filter_map(|position| definition.parameter(position));
        let kinds: Vec<Type> = parameters.map(|parameter| parameter.kind).collect();
        self.arguments(call, &kinds, span)
    }

    fn chance_allowed(&mut self, call: &Call) -> bool {
        if !self.allows_chance {
            self.findings
                .add(Code::ExprType, call.name_span, format!("`{}` may only stand on the right of `set`", call.name))
                .help("roll once, as in `set $roll = dice(6)`, and use `$roll` here");
        }
        self.allows_chance
    }

    fn query(&mut self, call: &Call, span: Span) -> Option<Query> {
        if call.name == "health" {
            return self.arguments(call, &[], span).then_some(Query::Health);
        }
        let (name, span) = self.quoted_name(call, span)?;
        let scope = self.scope;
        let findings = &mut *self.findings;
        let mut bound_address =
            |role| Some(Address::parse(name, span)).filter(|address| scope.address(address, role, findings));
        match call.name.as_str() {
            "at" => bound_address(AddressRole::AnyPlace).map(Query::At),
            "gone" => bound_address(AddressRole::Entity).map(Query::Gone),
            "has" => self.bound(name, span, Scope::item).map(Query::Has),
            "count" => self.bound(name, span, Scope::item).map(Query::Count),
            "started" => self.bound(name, span, Scope::quest).map(Query::Started),
            "active" => self.bound(name, span, Scope::quest).map(Query::Active),
            "done" => self.bound(name, span, Scope::quest).map(Query::Done),
            "failed" => self.bound(name, span, Scope::quest).map(Query::Failed),
            "stage" => self.bound(name, span, Scope::quest).map(Query::Stage),
            "rep" => self.bound(name, span, Scope::faction).map(Query::Rep),
            _ => scope.attribute(name, span, self.findings).then(|| Query::Attribute(name.to_owned())),
        }
    }

    fn bound<I: Copy>(
        &mut self,
        name: &str,
        span: Span,
        bind: fn(&(dyn Scope + 'a), &Ref<I>, &mut Findings),
    ) -> Option<I> {
        let reference = Ref::new(name, span);
        bind(self.scope, &reference, self.findings);
        reference.id()
    }

    /// The one argument of a query. It must be written out, or no rule could know what is asked about.
    fn quoted_name<'e>(&mut self, call: &'e Call, span: Span) -> Option<(&'e str, Span)> {
        if let [argument] = &call.arguments[..]
            && let Some(name) = argument.as_literal().and_then(Value::as_text)
        {
            argument.mark_checked(Type::Text);
            return Some((name, argument.span));
        }
        let example = match call.arguments.first().map(|argument| &argument.kind) {
            Some(ExprKind::Name(word)) => word.to_string(),
            _ => "name".to_owned(),
        };
        let quote = if self.scope.dialect() == Dialect::Yarn { '"' } else { '\'' };
        self.findings
            .add(Code::ExprType, span, format!("`{}` takes one name, in quotes", call.name))
            .help(format!("write `{}({quote}{example}{quote})`", call.name));
        None
    }

    fn unknown_function(&mut self, call: &Call) {
        let listed = self.scope.host().functions.iter().map(|function| function.name.pattern());
        let defined = self.scope.host().definitions.functions.keys().map(String::as_str);
        let known = Function::built_in_names().chain(listed).chain(defined);
        let advice = "if the game's own code provides it, list it in the manifest: `host: (functions: {…})`";
        self.findings
            .add(Code::RefUnknown, call.name_span, format!("unknown function `{}`", call.name))
            .label("neither built in nor the host's")
            .help(did_you_mean(&call.name, known, advice));
    }
}
