//! The parts of the game's state that scripts ask about and change.

use std::fmt::Write;

use crate::engine::Access;
use crate::script::*;
use crate::world::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    Variable(VariableId),
    Item(ItemId),
    Quest(QuestId),
    Conversation(ConversationId),
    /// Whether it is gone.
    Entity(EntityId),
    /// With any faction, as a change to one spreads to others.
    Reputation,
    Health,
    /// Where the player is.
    Position,
}

impl Subject {
    /// What this expression reads itself, leaving its parts aside.
    pub fn read_by(expression: &Expr) -> Option<Subject> {
        if let ExprKind::Variable(variable) = &expression.kind {
            return variable.id().map(Subject::Variable);
        }
        match expression.as_query()? {
            Query::Has(item) | Query::Count(item) => Some(Subject::Item(*item)),
            Query::Gone(address) => address.entity().map(Subject::Entity),
            Query::At(_) => Some(Subject::Position),
            Query::Rep(_) => Some(Subject::Reputation),
            Query::Health => Some(Subject::Health),
            query => query.quest().map(Subject::Quest),
        }
    }

    /// What an [`action`] changes at first hand.
    pub fn changed_by(action: &EffectKind) -> impl Iterator<Item = Subject> {
        Access::of_effect(action).into_iter().filter_map(|access| match access {
            Access::Gives(item) | Access::Takes(item) => item.id().map(Subject::Item),
            Access::Sets(variable) => variable.id().map(Subject::Variable),
            Access::Starts(quest) | Access::Advances(quest) | Access::Completes(quest) | Access::Fails(quest) => {
                quest.id().map(Subject::Quest)
            }
            Access::UsesUp(entity) => Some(Subject::Entity(entity)),
            Access::Warps(_) => Some(Subject::Position),
            Access::Hurts | Access::Heals => Some(Subject::Health),
            Access::ChangesRep(_) => Some(Subject::Reputation),
            Access::Needs(_) | Access::NeedsRoomFor(_) | Access::NeedsPresence(_) | Access::Opens(_) => None,
        })
    }

    /// As scripts call it.
    pub fn name(self, world: &World) -> &str {
        match self {
            Subject::Variable(variable) => {
                let id = &world.variables[variable].id;
                &id[id.rfind('$').unwrap_or(0)..]
            }
            Subject::Item(item) => &world.items[item].id,
            Subject::Quest(quest) => &world.quests[quest].id,
            Subject::Conversation(conversation) => &world.conversations[conversation].id,
            Subject::Entity(entity) => world.entities[entity].id_text().unwrap_or_default(),
            Subject::Reputation => "rep",
            Subject::Health => "health",
            Subject::Position => "at",
        }
    }
}

/// Everything that an expression reads, once each.
pub fn subjects_of(expression: &Expr) -> Vec<Subject> {
    let mut subjects = Vec::new();
    expression.walk(&mut |part| subjects.extend(Subject::read_by(part)));
    subjects.sort_unstable();
    subjects.dedup();
    subjects
}

/// Whether any part of it is a call of the host's.
pub fn asks_the_game(expression: &Expr) -> bool {
    let mut asks = false;
    expression.walk(&mut |part| asks |= matches!(part.callee(), Some(Callee::Host(_))));
    asks
}

/// What an effect does in the end, inside any `if` and through any alias.
pub fn action(effect: &Effect) -> &EffectKind {
    let mut innermost = effect;
    effect.walk(&mut |inner| innermost = inner);
    &innermost.kind
}

/// The conditions of the `if`s around an effect's [`action`].
pub fn conditions_of(effect: &Effect) -> Vec<&Expr> {
    let mut conditions = Vec::new();
    effect.walk(&mut |inner| {
        if let EffectKind::If { condition, .. } = &inner.kind {
            conditions.push(condition);
        }
    });
    conditions
}

/// A text that two expressions share if they are written alike, and hold no chance.
pub fn signature(expression: &Expr) -> String {
    let mut text = String::new();
    expression.walk(&mut |part| {
        _ = match (&part.kind, part.as_literal()) {
            (_, Some(value)) => write!(text, "{value:?} "),
            (ExprKind::Variable(variable), _) => write!(text, "{} ", variable.name),
            (ExprKind::Binary(operator, ..), _) => write!(text, "{} ", operator.symbol()),
            (ExprKind::Not(_), _) => write!(text, "not "),
            (ExprKind::Negate(_), _) => write!(text, "negated "),
            (ExprKind::Call(call), _) if !matches!(call.callee(), Some(Callee::Chance(_))) => {
                write!(text, "{}/{} ", call.name, call.arguments.len())
            }
            _ => write!(text, "{part:p} "),
        };
    });
    text
}
