//! Lowers places, expressions, texts and effects.

use super::{Lowered, Lowering, OUTSIDE, each, optional, require};
use crate::package::compile::OPERATORS;
use crate::package::form::script as form;
use crate::script::*;

/// The linker and the engine recurse. No reader makes a deeper tree, even with Yarn's formulas written out.
const DEEPEST_TREE: usize = 1200;

pub fn value(value: &form::Value) -> Value {
    match value {
        form::Value::Bool(value) => Value::Bool(*value),
        form::Value::Number(number) => Value::Number(*number),
        form::Value::Text(text) => Value::Text(text.as_str().into()),
    }
}

fn operator(operator: form::Operator) -> BinaryOp {
    OPERATORS.iter().find(|pair| pair.1 == operator).expect("the table has every operator").0
}

impl Lowering<'_> {
    /// Bound already, as names alone cannot tell every place: an entity may have no id, and maps may share one.
    pub fn address(&self, place: &form::Place) -> Lowered<Address> {
        let map_at = |map: usize| self.game.maps.get(map).ok_or_else(|| format!("there is no map {map}"));
        let (map, target, place) = match *place {
            form::Place::Outside(ref text) => return Ok(Address::parse(text, OUTSIDE)),
            form::Place::Map { map } => (map_at(map)?, Target::Anywhere, Place::Map(MapId::new(map))),
            form::Place::Tile { map, at: (x, y) } => {
                (map_at(map)?, Target::Tile(Tile::new(x, y)), Place::Tile(MapId::new(map), Tile::new(x, y)))
            }
            form::Place::Entity { map, entity } => {
                let found =
                    map_at(map)?.entities.get(entity).ok_or_else(|| format!("map {map} has no entity {entity}"))?;
                let target = found.id.clone().map_or(Target::Tile(Tile::new(found.at.0, found.at.1)), Target::Name);
                (map_at(map)?, target, Place::Entity(EntityId::new(self.first_entities[map] + entity)))
            }
        };
        let address = Address::new(Some(&map.id), target, self.span);
        address.bind(place);
        Ok(address)
    }

    pub fn entity_address(&self, place: &form::Place) -> Lowered<Address> {
        require(matches!(place, form::Place::Entity { .. } | form::Place::Outside(_)), "a place must be an entity")?;
        self.address(place)
    }

    pub fn condition(&self, condition: &Option<form::Expr>) -> Lowered<Option<Expr>> {
        optional(condition, |condition| self.expression(condition))
    }

    pub fn expression(&self, expression: &form::Expr) -> Lowered<Expr> {
        self.part(expression, 0)
    }

    /// `depth` counts the operators and calls around it.
    fn part(&self, expression: &form::Expr, depth: usize) -> Lowered<Expr> {
        require(depth <= DEEPEST_TREE, "an expression is too long")?;
        let inner = |operand| self.part(operand, depth + 1).map(Box::new);
        let kind = match expression {
            form::Expr::Value(literal) => ExprKind::Literal(value(literal)),
            form::Expr::Variable(id) => ExprKind::Variable(self.name(id)),
            form::Expr::NameOf(name) => {
                ExprKind::Name(Address::new(None, Target::Name(name.clone()), self.span).into())
            }
            form::Expr::Not(operand) => ExprKind::Not(inner(operand)?),
            form::Expr::Negate(operand) => ExprKind::Negate(inner(operand)?),
            form::Expr::Chain { first, then } => return self.chain(first, then, depth),
            form::Expr::Builtin { name, arguments } => self.builtin(name, arguments, depth)?,
            form::Expr::Chance { name, arguments } | form::Expr::Host { name, arguments } => {
                ExprKind::Call(self.call(name, arguments, depth)?)
            }
            form::Expr::Has(id) => self.query("has", id),
            form::Expr::Count(id) => self.query("count", id),
            form::Expr::Started(id) => self.query("started", id),
            form::Expr::Active(id) => self.query("active", id),
            form::Expr::Done(id) => self.query("done", id),
            form::Expr::Failed(id) => self.query("failed", id),
            form::Expr::Stage(id) => self.query("stage", id),
            form::Expr::Rep(id) => self.query("rep", id),
            form::Expr::Attribute(name) => self.query("attribute", name),
            form::Expr::At(place) => self.place_query("at", self.address(place)?, Query::At),
            form::Expr::Gone(place) => self.place_query("gone", self.entity_address(place)?, Query::Gone),
            form::Expr::Health {} => ExprKind::Call(self.call("health", &[], depth)?),
        };
        Ok(Expr::new(kind, self.span))
    }

    fn chain(&self, first: &form::Expr, then: &[(form::Operator, form::Expr)], depth: usize) -> Lowered<Expr> {
        let mut whole = self.part(first, depth + then.len())?;
        for (index, (sign, operand)) in then.iter().enumerate() {
            let operand = self.part(operand, depth + then.len() - index)?;
            whole = Expr::new(ExprKind::Binary(operator(*sign), whole.into(), operand.into()), self.span);
        }
        Ok(whole)
    }

    fn call(&self, name: &str, arguments: &[form::Expr], depth: usize) -> Lowered<Box<Call>> {
        Ok(Call::new(name, self.span, each(arguments, |argument| self.part(argument, depth + 1))?).into())
    }

    fn builtin(&self, name: &str, arguments: &[form::Expr], depth: usize) -> Lowered<ExprKind> {
        let mut known = Builtin::NAMES.iter().map(|entry| entry.1).chain([Builtin::Lookup]);
        let builtin =
            known.find(|builtin| builtin.name() == name).ok_or_else(|| format!("`{name}` is not built in"))?;
        require(builtin != Builtin::Lookup || arguments.len() >= 2, "`lookup` needs a key and a default")?;
        let call = self.call(name, arguments, depth)?;
        call.bind(Callee::Builtin(builtin));
        Ok(ExprKind::Call(call))
    }

    fn query(&self, function: &str, name: &str) -> ExprKind {
        ExprKind::Call(Call::new(function, self.span, vec![Expr::literal(Value::Text(name.into()), self.span)]).into())
    }

    fn place_query(&self, function: &str, address: Address, query: fn(Address) -> Query) -> ExprKind {
        let call =
            Call::new(function, self.span, vec![Expr::literal(Value::Text(address.to_string().into()), address.span)]);
        if address.place().is_some() {
            call.bind(Callee::Query(query(address)));
        }
        ExprKind::Call(call.into())
    }

    pub fn text(&self, text: &form::Text) -> Lowered<Text> {
        let parts = each(text, |part| match part {
            form::TextPart::Words(words) => Ok(TextPart::Words(words.clone())),
            form::TextPart::Show(value) => self.expression(value).map(TextPart::Value),
        });
        Ok(Text { parts: parts?, span: self.span })
    }

    pub fn optional_text(&self, text: &Option<form::Text>) -> Lowered<Option<Text>> {
        optional(text, |text| self.text(text))
    }

    pub fn effects(&self, effects: &[form::Effect]) -> Lowered<Vec<Effect>> {
        each(effects, |effect| self.effect(effect))
    }

    pub fn effect(&self, effect: &form::Effect) -> Lowered<Effect> {
        use form::Effect as From;
        let expression = |expression| self.expression(expression);
        let kind = match effect {
            From::If { condition, then } => {
                EffectKind::If { condition: expression(condition)?, then: self.effect(then)?.into() }
            }
            From::Host { command, meaning } => EffectKind::Host {
                command: self.text(command)?,
                meaning: optional(meaning, |meaning| self.effect(meaning).map(Box::new))?,
            },
            From::Give { item, count } => EffectKind::Give { item: self.name(item), count: expression(count)? },
            From::Take { item, count } => EffectKind::Take { item: self.name(item), count: expression(count)? },
            From::Set { variable, operator: sign, value } => {
                let sign = sign.map(operator);
                require(
                    sign.is_none_or(|sign| !sign.is_logical() && !sign.is_comparison()),
                    "`set` takes only arithmetic",
                )?;
                EffectKind::Set { variable: self.name(variable), operator: sign, value: expression(value)? }
            }
            From::Buy { item, price, currency } => {
                EffectKind::Buy { item: self.name(item), price: expression(price)?, currency: self.name(currency) }
            }
            From::Say(text) => EffectKind::Say(self.text(text)?),
            From::Start(quest) => EffectKind::Start(self.name(quest)),
            From::Advance { quest, stage } => {
                EffectKind::Advance { quest: self.name(quest), stage: self.optional_name(stage) }
            }
            From::Complete(quest) => EffectKind::Complete(self.name(quest)),
            From::Fail(quest) => EffectKind::Fail(self.name(quest)),
            From::Warp(place) => EffectKind::Warp(self.address(place)?),
            From::Remove(place) => EffectKind::Remove(self.entity_address(place)?),
            From::Hurt(amount) => EffectKind::Hurt(expression(amount)?),
            From::Heal(amount) => EffectKind::Heal(expression(amount)?),
            From::Rep { faction, change } => {
                EffectKind::Rep { faction: self.name(faction), change: expression(change)? }
            }
            From::Talk(conversation) => EffectKind::Talk(self.name(conversation)),
        };
        Ok(Effect { kind, span: self.span })
    }
}
