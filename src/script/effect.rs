//! The tree of an effect.

use super::{Address, BinaryOp, ConversationId, Expr, FactionId, ItemId, QuestId, Ref, StageId, Text, VariableId};
use crate::diagnostic::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub kind: EffectKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum EffectKind {
    Give {
        item: Ref<ItemId>,
        count: Expr,
    },
    Take {
        item: Ref<ItemId>,
        count: Expr,
    },
    /// `operator` is the `+` of `+=`.
    Set {
        variable: Ref<VariableId>,
        operator: Option<BinaryOp>,
        value: Expr,
    },
    If {
        condition: Expr,
        then: Box<Effect>,
    },
    Buy {
        item: Ref<ItemId>,
        price: Expr,
        currency: Ref<ItemId>,
    },
    Say(Text),
    Start(Ref<QuestId>),
    Advance {
        quest: Ref<QuestId>,
        stage: Option<Ref<StageId>>,
    },
    Complete(Ref<QuestId>),
    Fail(Ref<QuestId>),
    Warp(Address),
    Remove(Address),
    Hurt(Expr),
    Heal(Expr),
    Rep {
        faction: Ref<FactionId>,
        change: Expr,
    },
    Talk(Ref<ConversationId>),
    /// A command of the game's own. `meaning` is what one of the manifest's aliases says it does.
    Host {
        command: Text,
        meaning: Option<Box<Effect>>,
    },
    /// Did not parse, which has been reported.
    Invalid,
}

impl Effect {
    /// Visits this effect and then those inside it: the body of an `if`, the meaning of an alias.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Effect)) {
        visit(self);
        if let EffectKind::If { then: inner, .. } | EffectKind::Host { meaning: Some(inner), .. } = &self.kind {
            inner.walk(visit);
        }
    }

    /// Visits each whole expression in it, and in those inside it, to be rewritten.
    pub fn expressions_mut(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        match &mut self.kind {
            EffectKind::Give { count: expression, .. }
            | EffectKind::Take { count: expression, .. }
            | EffectKind::Set { value: expression, .. }
            | EffectKind::If { condition: expression, .. }
            | EffectKind::Buy { price: expression, .. }
            | EffectKind::Rep { change: expression, .. }
            | EffectKind::Hurt(expression)
            | EffectKind::Heal(expression) => visit(expression),
            EffectKind::Say(text) | EffectKind::Host { command: text, .. } => {
                text.expressions_mut().for_each(&mut *visit)
            }
            _ => {}
        }
        if let EffectKind::If { then: inner, .. } | EffectKind::Host { meaning: Some(inner), .. } = &mut self.kind {
            inner.expressions_mut(visit);
        }
    }

    /// The expressions of this effect itself, not of those inside it.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let (expression, text) = match &self.kind {
            EffectKind::Give { count: expression, .. }
            | EffectKind::Take { count: expression, .. }
            | EffectKind::Set { value: expression, .. }
            | EffectKind::If { condition: expression, .. }
            | EffectKind::Buy { price: expression, .. }
            | EffectKind::Rep { change: expression, .. }
            | EffectKind::Hurt(expression)
            | EffectKind::Heal(expression) => (Some(expression), None),
            EffectKind::Say(text) | EffectKind::Host { command: text, .. } => (None, Some(text)),
            _ => (None, None),
        };
        expression.into_iter().chain(text.into_iter().flat_map(Text::expressions))
    }
}
