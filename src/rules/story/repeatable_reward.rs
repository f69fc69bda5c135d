//! `quest::repeatable-reward`.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::{
    Deed, Edge, Fact, Opener, Point, Story, Subject, Way, action, asks_the_game, conditions_of, subjects_of,
};
use crate::diagnostic::{Code, Findings};
use crate::engine::QuestStatus;
use crate::script::{BinaryOp, Effect, EffectKind, Expr, ExprKind, Value};
use crate::world::{EntityKind, Site, VariableRole};

rule! {
    /// A conversation gives something for nothing, again and again.
    ///
    /// The player can collect it without end by talking again. Guard it with a flag that is then
    /// set, `once` or `visited`; ask for a payment; `remove` the giver; or give it under a test of
    /// a quest that the same talk moves on. Simplest of all, make it the quest's `reward`.
    ///
    /// If it is meant to be endless, silence it with a `questwright: allow(…)` comment.
    QuestRepeatableReward
}

/// How many points on each side of a gift are searched for what closes its guard.
const NEIGHBOURHOOD: usize = 256;
/// Most guards are closed this near, which spares the wider search.
const NEXT_DOOR: usize = 8;

pub fn check(story: &Story, findings: &mut Findings) {
    let Story { world, ledger, flow, .. } = story;
    for (id, item) in world.items.iter().filter(|(id, _)| ledger.is_complete(Subject::Item(*id))) {
        // Another of something that is held once and for ever is no gain.
        if item.max == 1 && !ledger.anything(Deed::Takes, Subject::Item(id)) {
            continue;
        }
        for gift in ledger.doing(Deed::Gives, Subject::Item(id)) {
            if let (Site::Node(node, label), Some(effect)) = (gift.site, gift.effect)
                && matches!(action(effect), EffectKind::Give { .. })
                && flow.live[flow.point(node, label)]
                && [NEXT_DOOR, NEIGHBOURHOOD]
                    .into_iter()
                    .all(|reach| Gift::new(story, flow.point(node, label), reach).is_endless(effect))
            {
                findings
                    .add(
                        Code::QuestRepeatableReward,
                        gift.span,
                        format!("the player can be given `{}` again and again", item.id),
                    )
                    .label("nothing keeps this from running twice")
                    .help("guard it with a flag or `once`, ask for a payment, or move it to the quest's `reward`");
            }
        }
    }
}

struct Gift<'a, 'w> {
    story: &'a Story<'w>,
    point: Point,
    /// What may run in the same talk, by what it changes.
    nearby: FxHashMap<Subject, Vec<&'w Effect>>,
    /// More may run than `nearby` holds.
    is_partial: bool,
}

impl<'a, 'w> Gift<'a, 'w> {
    fn new(story: &'a Story<'w>, point: Point, reach: usize) -> Gift<'a, 'w> {
        let mut gift = Gift { story, point, nearby: FxHashMap::default(), is_partial: false };
        gift.look_around(true, reach);
        gift.look_around(false, reach);
        gift.is_partial &= reach == NEIGHBOURHOOD;
        gift
    }

    fn look_around(&mut self, ahead: bool, reach: usize) {
        let Story { world, flow, ledger, .. } = self.story;
        let (mut pending, mut seen) = (VecDeque::from([self.point]), FxHashSet::from_iter([self.point]));
        while let Some(point) = pending.pop_front() {
            for effect in flow.effect(point).into_iter().chain(&world.nodes[flow.node(point)].leave) {
                let changed = self.story.changes(effect);
                let moved =
                    changed.iter().flat_map(|&subject| ledger.watchers(subject)).map(|&quest| Subject::Quest(quest));
                changed
                    .iter()
                    .copied()
                    .chain(moved)
                    .for_each(|subject| self.nearby.entry(subject).or_default().push(effect));
            }
            for edge in if ahead { flow.out_of(point) } else { flow.leading_to(point) } {
                if seen.len() >= reach {
                    self.is_partial = true;
                    break;
                }
                self.is_partial |= !ahead && matches!(edge.way, Way::Call | Way::Resume);
                let next = if ahead { edge.to } else { edge.from };
                pending.extend(seen.insert(next).then_some(next));
            }
        }
    }

    fn is_endless(&self, effect: &Effect) -> bool {
        let is_free = |edge: &Edge<'w>| !self.costs(edge) && !self.has_guard(edge.facts());
        let opens =
            |id, opener| self.is_repeatable(opener) && !self.has_guard(self.story.flow.facts_on_opening(id, opener));
        // As at a bank, the amount may itself be used up.
        let mut amounts = effect.expressions().flat_map(subjects_of);
        !amounts.any(|subject| self.nearby.contains_key(&subject))
            && !conditions_of(effect).into_iter().any(|condition| self.is_guard(condition, true))
            && self.story.is_reached(self.point, true, is_free, opens)
            && self.can_leave_for_free()
    }

    /// Whether the player can end the talk, or come round to the gift again, with nothing paid.
    fn can_leave_for_free(&self) -> bool {
        let (mut pending, mut seen) = (vec![self.point], FxHashSet::default());
        while let Some(point) = pending.pop().filter(|_| seen.len() < 8 * NEIGHBOURHOOD) {
            let edges = self.story.flow.out_of(point);
            if edges.is_empty() || point == self.point && !seen.is_empty() {
                return true;
            }
            let free = edges.iter().filter(|edge| !matches!(edge.way, Way::Call) && !self.costs(edge));
            pending.extend(free.map(|edge| edge.to).filter(|&next| seen.insert(next)));
        }
        false
    }

    /// Whether this step may be a payment, or part the player from the giver.
    fn costs(&self, edge: &Edge) -> bool {
        use EffectKind::{Buy, Hurt, Remove, Take, Warp};
        let is_cost = |effect| matches!(action(effect), Take { .. } | Buy { .. } | Hurt(_) | Remove(_) | Warp(_));
        self.story.flow.effect(edge.from).is_some_and(is_cost)
            || matches!(edge.way, Way::Resume) && !self.story.is_idle_detour(edge.from)
    }

    fn is_repeatable(&self, opener: Opener) -> bool {
        match opener {
            Opener::Npc(_) => true,
            Opener::Effect(Site::Entity(id), effect) => {
                let entity = &self.story.world.entities[id];
                matches!(&entity.kind, EntityKind::Thing(thing) if !thing.once)
                    && entity.when.is_none()
                    && entity.effects().all(|other| std::ptr::eq(other, effect))
                    && conditions_of(effect).is_empty()
            }
            Opener::Effect(..) | Opener::Outside => false,
        }
    }

    fn has_guard(&self, facts: Vec<Fact>) -> bool {
        facts.iter().any(|fact| matches!(*fact, Fact::Holds(condition, truth) if self.is_guard(condition, truth)))
    }

    /// Whether this outcome may be spoiled, for the next time, by something in the same talk.
    fn is_guard(&self, condition: &Expr, truth: bool) -> bool {
        match &condition.kind {
            _ if condition.checked_type().is_none() => true,
            ExprKind::Not(inner) => self.is_guard(inner, !truth),
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, left, right) => {
                self.is_guard(left, truth) || self.is_guard(right, truth)
            }
            _ => {
                asks_the_game(condition)
                    || subjects_of(condition).into_iter().any(|subject| self.may_spoil(subject, condition, truth))
            }
        }
    }

    fn may_spoil(&self, subject: Subject, condition: &Expr, truth: bool) -> bool {
        let Story { world, ledger, logic, .. } = self.story;
        if matches!(subject, Subject::Variable(id) if world.variables[id].role == VariableRole::Host)
            || !ledger.is_complete(subject)
        {
            return true;
        }
        let survives = |value| logic.ensures(subject, value, condition, truth);
        let spoils = |effect: &Effect| {
            let is_direct = Subject::changed_by(action(effect)).any(|changed| changed == subject);
            match (subject, action(effect)) {
                (Subject::Quest(_), EffectKind::Start(_)) if is_direct => {
                    !survives(QuestStatus::first_stage().value()) && !survives(QuestStatus::Done.value())
                }
                (Subject::Quest(_), EffectKind::Fail(_)) if is_direct => !survives(QuestStatus::Failed.value()),
                (Subject::Quest(_), _) => !survives(QuestStatus::Done.value()),
                _ if !is_direct => true,
                (Subject::Item(item), EffectKind::Give { .. }) => {
                    !survives(Value::Number(world.items[item].max as f32))
                }
                (_, EffectKind::Set { operator: None, value, .. }) => {
                    !value.as_literal().cloned().is_some_and(survives)
                }
                _ => true,
            }
        };
        let anywhere = ledger.uses(subject).iter().filter_map(|found| found.effect).take_while(|_| self.is_partial);
        self.nearby.get(&subject).into_iter().flatten().copied().chain(anywhere).any(spoils)
    }
}
