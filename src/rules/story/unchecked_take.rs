//! `quest::unchecked-take`.

use super::analysis::{
    Analysis, Edge, Fact, Opener, Subject, Use, UseKind, Way, action, asks_the_game, conditions_of, subjects_of,
};
use crate::diagnostic::{Code, Findings};
use crate::engine::QuestStatus;
use crate::script::{Effect, EffectKind, EntityId, Expr, ItemId, NodeId, Value};
use crate::world::{EntityKind, Instruction, Site};

rule! {
    /// A `take` can run without a test that the player has the item.
    ///
    /// `take` never fails. If the player has none, it does nothing, and they get for free whatever it was
    /// to pay for. Test with `has(…)` or `count(…)` first, or use `buy`.
    ///
    /// If the item is handed over only once, a test of a flag or a quest is enough.
    ///
    /// A theft is not reported. On a map, a `take` counts as a payment only if it comes with a `give`. In a
    /// conversation, it counts only if the player chose it, or if it comes with another effect.
    ///
    /// ### Example
    ///
    /// `world.data.ron`:
    ///
    /// ```ron
    /// (items: {"gold": (), "pie": ()})
    /// ```
    ///
    /// `shop.map.ron`:
    ///
    /// ```ron
    /// (collision: [".."], entities: [
    ///     Pickup(at: (0, 0), item: "gold", count: 5),
    ///     Npc(at: (1, 0), talk: ["baker"]),
    /// ])
    /// ```
    ///
    /// `baker.talk.ron`:
    ///
    /// ```ron
    /// (nodes: {"start": (text: "A pie?", choices: [
    ///     (text: "Yes, please.", run: ["take gold 3", "give pie"]),
    ///     (text: "No, thanks."),
    /// ])})
    /// ```
    ///
    /// ### Mended
    ///
    /// `baker.talk.ron`:
    ///
    /// ```ron
    /// (nodes: {"start": (text: "A pie?", choices: [
    ///     (text: "Yes, please.", when: "count('gold') >= 3", run: ["take gold 3", "give pie"]),
    ///     (text: "No, thanks."),
    /// ])})
    /// ```
    QuestUncheckedTake
}

pub fn check(story: &Analysis, findings: &mut Findings) {
    for (id, item) in story.world.items.iter().filter(|(id, _)| !story.ledger.is_unobtainable(*id)) {
        let takes: Vec<_> = story.ledger.doing(UseKind::Takes, Subject::Item(id)).collect();
        for take in &takes {
            let Some(EffectKind::Take { count, .. }) = take.effect.map(action) else { continue };
            let Some(amount) = count.as_literal().and_then(Value::as_number) else { continue };
            let search = Search { story, item: id, is_handed_over: amount == 1.0 || takes.len() == 1 };
            if amount >= 1.0 && story.ledger.is_complete(Subject::Item(id)) && search.is_unchecked(take) {
                let test = if amount == 1.0 {
                    format!("has(\"{}\")", item.id)
                } else {
                    format!("count(\"{}\") >= {amount}", item.id)
                };
                findings
                    .add(
                        Code::QuestUncheckedTake,
                        take.span,
                        format!("`{}` is taken with no check that the player has it", item.id),
                    )
                    .help(format!("test `{test}` first"));
            }
        }
    }
}

struct Search<'a, 'w> {
    story: &'a Analysis<'w>,
    item: ItemId,
    /// The item is handed over once, and is not money. A test of a flag or a quest may then show that it is held.
    is_handed_over: bool,
}

impl<'w> Search<'_, 'w> {
    fn is_unchecked(&self, take: &Use<'w>) -> bool {
        let Some(effect) = take.effect else { return false };
        let flow = self.story.flow;
        if conditions_of(effect).into_iter().any(|condition| self.is_check(condition, true)) {
            return false;
        }
        match take.site {
            Site::Node(node, label) => {
                let opens = |id, opener| match opener {
                    Opener::Npc(_) => !self.has_check(flow.facts_on_opening(id, opener)),
                    Opener::Effect(..) | Opener::Outside => false,
                };
                self.is_bargain(node)
                    && self.story.is_reached(flow.point(node, label), false, |edge| self.is_unchecked_step(edge), opens)
            }
            Site::Entity(entity) => self.is_unchecked_trade(entity, effect),
            _ => false,
        }
    }

    /// Whether a `take` in this node is a payment, and no theft: it comes with a choice or another effect.
    fn is_bargain(&self, node: NodeId) -> bool {
        let Analysis { world, flow, .. } = self.story;
        let offers = |instruction: &Instruction| match instruction {
            Instruction::Run(effect) => {
                !matches!(effect.kind, EffectKind::Take { .. } | EffectKind::Say(_) | EffectKind::If { .. })
            }
            other => matches!(other, Instruction::Choose(_)),
        };
        let earlier = flow.leading_to(flow.point(node, 0)).iter().map(|edge| flow.node(edge.from));
        earlier.chain([node]).any(|node| world.nodes[node].code.iter().any(offers))
    }

    fn is_unchecked_step(&self, edge: &Edge<'w>) -> bool {
        let may_give = self.story.flow.effect(edge.from).is_some_and(|effect| self.may_give(effect));
        let is_unknown = matches!(edge.way, Way::Resume) && !self.story.is_idle_detour(edge.from);
        !(may_give || is_unknown || self.has_check(edge.facts()))
    }

    fn is_unchecked_trade(&self, entity: EntityId, take: &Effect) -> bool {
        let entity = &self.story.world.entities[entity];
        let EntityKind::Thing(thing) = &entity.kind else { return false };
        let list = if thing.touch.iter().any(|effect| std::ptr::eq(effect, take)) { &thing.touch } else { &thing.grab };
        list.iter().any(|effect| matches!(effect.kind, EffectKind::Give { .. }))
            && !list.iter().any(|effect| self.may_give(effect))
            && !entity.when.as_ref().is_some_and(|when| self.is_check(when, true))
    }

    fn may_give(&self, effect: &Effect) -> bool {
        !matches!(action(effect), EffectKind::Take { .. })
            && self.story.changes(effect).contains(&Subject::Item(self.item))
    }

    fn has_check(&self, facts: Vec<Fact>) -> bool {
        facts.iter().any(|fact| matches!(*fact, Fact::Holds(condition, truth) if self.is_check(condition, truth)))
    }

    /// Whether the condition, coming out as `truth`, may show that the player has the item.
    fn is_check(&self, condition: &Expr, truth: bool) -> bool {
        let subjects = subjects_of(condition);
        let item = Subject::Item(self.item);
        if subjects.contains(&item) {
            return !self.story.logic.ensures(item, Value::Number(0.0), condition, truth);
        }
        let tells_progress = |&subject: &Subject| {
            let at_first = match subject {
                Subject::Variable(id) => self.story.world.variables[id].initial.clone(),
                Subject::Quest(_) => QuestStatus::NotStarted.value(),
                Subject::Entity(_) => Value::Bool(false),
                _ => return false,
            };
            // A test that already passes in a new game does not show that the player has found the item.
            self.starts_with_it() || !self.story.logic.ensures(subject, at_first, condition, truth)
        };
        condition.checked_type().is_none()
            || asks_the_game(condition)
            || self.is_handed_over && subjects.iter().any(tells_progress)
    }

    fn starts_with_it(&self) -> bool {
        self.story.world.settings.player.items.iter().any(|held| held.item.id() == Some(self.item))
    }
}
