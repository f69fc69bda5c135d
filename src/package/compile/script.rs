//! Compiles places, expressions, texts and effects.

use super::{Compiler, OPERATORS, name};
use crate::package::form::script as form;
use crate::script::*;

pub fn value(value: &Value) -> form::Value {
    match value {
        Value::Bool(value) => form::Value::Bool(*value),
        Value::Number(number) => form::Value::Number(*number),
        Value::Text(text) => form::Value::Text(text.to_string()),
    }
}

fn operator(operator: BinaryOp) -> form::Operator {
    OPERATORS.iter().find(|pair| pair.0 == operator).expect("the table has every operator").1
}

impl Compiler<'_> {
    pub fn place(&self, address: &Address) -> form::Place {
        match address.place() {
            None => form::Place::Outside(address.to_string()),
            Some(Place::Map(map)) => form::Place::Map { map: map.index() },
            Some(Place::Tile(map, tile)) => form::Place::Tile { map: map.index(), at: (tile.x, tile.y) },
            Some(Place::Entity(entity)) => {
                let map = self.world.entities[entity].map;
                let first = self.world.maps[map].entities.iter().next().unwrap_or(entity);
                form::Place::Entity { map: map.index(), entity: entity.index() - first.index() }
            }
        }
    }

    pub fn condition(&self, condition: &Option<Expr>) -> Option<form::Expr> {
        condition.as_ref().map(|condition| self.expression(condition))
    }

    pub fn expression(&self, expression: &Expr) -> form::Expr {
        match &expression.kind {
            ExprKind::Literal(_) | ExprKind::Case(_) | ExprKind::Invalid => {
                form::Expr::Value(expression.as_literal().map_or(form::Value::Bool(false), value))
            }
            ExprKind::Variable(variable) => form::Expr::Variable(self.variable(variable)),
            ExprKind::Name(name) => form::Expr::NameOf(name.to_string()),
            ExprKind::Not(operand) => form::Expr::Not(self.expression(operand).into()),
            ExprKind::Negate(operand) => form::Expr::Negate(self.expression(operand).into()),
            ExprKind::Binary(..) => self.chain(expression),
            ExprKind::Call(call) => self.call(call),
        }
    }

    /// `a and b and c …` is as deep a tree as it is long, and JSON readers limit depth.
    fn chain(&self, mut first: &Expr) -> form::Expr {
        let mut then = Vec::new();
        while let ExprKind::Binary(sign, left, right) = &first.kind {
            then.push((operator(*sign), self.expression(right)));
            first = left;
        }
        then.reverse();
        form::Expr::Chain { first: self.expression(first).into(), then }
    }

    /// A Yarn project's own variable may have another id than the name in its scripts.
    fn variable(&self, variable: &Ref<VariableId>) -> String {
        variable.id().map_or(&variable.name, |id| &self.world.variables[id].id).clone()
    }

    fn call(&self, call: &Call) -> form::Expr {
        let name = call.name.clone();
        let arguments = call.arguments.iter().map(|argument| self.expression(argument));
        // Only a question about a place outside the project stays unbound in a sound game.
        let outside =
            call.arguments.first().and_then(Expr::as_literal).map(|address| form::Place::Outside(address.to_string()));
        match (call.callee(), call.name.as_str(), outside) {
            (Some(Callee::Builtin(builtin)), ..) => {
                form::Expr::Builtin { name: builtin.name().into(), arguments: arguments.collect() }
            }
            (Some(Callee::Chance(_)), ..) => form::Expr::Chance { name, arguments: arguments.collect() },
            (Some(Callee::Query(query)), ..) => self.query(query),
            (None, "at", Some(place)) => form::Expr::At(place),
            (None, "gone", Some(place)) => form::Expr::Gone(place),
            (Some(Callee::Host(_)) | None, ..) => form::Expr::Host { name, arguments: arguments.collect() },
        }
    }

    fn query(&self, query: &Query) -> form::Expr {
        let item = |item: &ItemId| self.world.items[*item].id.clone();
        let quest = |quest: &QuestId| self.world.quests[*quest].id.clone();
        match query {
            Query::Has(id) => form::Expr::Has(item(id)),
            Query::Count(id) => form::Expr::Count(item(id)),
            Query::Started(id) => form::Expr::Started(quest(id)),
            Query::Active(id) => form::Expr::Active(quest(id)),
            Query::Done(id) => form::Expr::Done(quest(id)),
            Query::Failed(id) => form::Expr::Failed(quest(id)),
            Query::Stage(id) => form::Expr::Stage(quest(id)),
            Query::At(address) => form::Expr::At(self.place(address)),
            Query::Gone(address) => form::Expr::Gone(self.place(address)),
            Query::Rep(faction) => form::Expr::Rep(self.world.factions[*faction].id.clone()),
            Query::Health => form::Expr::Health {},
            Query::Attribute(name) => form::Expr::Attribute(name.clone()),
        }
    }

    pub fn text(&self, text: &Text) -> form::Text {
        let part = |part: &TextPart| match part {
            TextPart::Words(words) => form::TextPart::Words(words.clone()),
            TextPart::Value(value) => form::TextPart::Show(self.expression(value)),
        };
        text.parts.iter().map(part).collect()
    }

    pub fn optional_text(&self, text: &Option<Text>) -> Option<form::Text> {
        text.as_ref().map(|text| self.text(text))
    }

    pub fn effects(&self, effects: &[Effect]) -> Vec<form::Effect> {
        effects.iter().map(|effect| self.effect(effect)).collect()
    }

    pub fn effect(&self, effect: &Effect) -> form::Effect {
        use form::Effect as To;
        let expression = |expression| self.expression(expression);
        match &effect.kind {
            EffectKind::Give { item, count } => To::Give { item: item.name.clone(), count: expression(count) },
            EffectKind::Take { item, count } => To::Take { item: item.name.clone(), count: expression(count) },
            EffectKind::Set { variable, operator: sign, value } => {
                To::Set { variable: self.variable(variable), operator: sign.map(operator), value: expression(value) }
            }
            EffectKind::If { condition, then } => {
                To::If { condition: expression(condition), then: self.effect(then).into() }
            }
            EffectKind::Buy { item, price, currency } => {
                To::Buy { item: item.name.clone(), price: expression(price), currency: currency.name.clone() }
            }
            EffectKind::Say(text) => To::Say(self.text(text)),
            EffectKind::Start(quest) => To::Start(quest.name.clone()),
            EffectKind::Advance { quest, stage } => To::Advance { quest: quest.name.clone(), stage: name(stage) },
            EffectKind::Complete(quest) => To::Complete(quest.name.clone()),
            EffectKind::Fail(quest) => To::Fail(quest.name.clone()),
            EffectKind::Warp(address) => To::Warp(self.place(address)),
            EffectKind::Remove(address) => To::Remove(self.place(address)),
            EffectKind::Hurt(amount) => To::Hurt(expression(amount)),
            EffectKind::Heal(amount) => To::Heal(expression(amount)),
            EffectKind::Rep { faction, change } => {
                To::Rep { faction: faction.name.clone(), change: expression(change) }
            }
            EffectKind::Talk(conversation) => To::Talk(conversation.name.clone()),
            EffectKind::Host { command, meaning } => To::Host {
                command: self.text(command),
                meaning: meaning.as_ref().map(|meaning| self.effect(meaning).into()),
            },
            EffectKind::Invalid => To::Host { command: Vec::new(), meaning: None },
        }
    }
}
