//! Tells which tests may keep play from coming to a point of a conversation again.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Analysis, Fact, FlowPoint, Opener, Subject, Way, action, asks_the_game, conditions_of, subjects_of};
use crate::engine::QuestStatus;
use crate::script::{BinaryOp, Effect, EffectKind, Expr, ExprKind, Value};
use crate::world::{EntityKind, Site, VariableRole};

/// How many points on each side are searched for what closes a guard.
const NEIGHBOURHOOD: usize = 256;
/// Most guards are closed this near, which spares the wider search.
const NEXT_DOOR: usize = 8;

pub struct Guards<'a, 'w> {
    story: &'a Analysis<'w>,
    point: FlowPoint,
    /// What may run in the same talk, by what it changes.
    nearby: FxHashMap<Subject, Vec<&'w Effect>>,
    /// More may run than `nearby` holds.
    is_partial: bool,
}

impl<'a, 'w> Guards<'a, 'w> {
    /// What is seen by ever wider searches. A point comes round again only if none of them finds it guarded.
    pub fn around(story: &'a Analysis<'w>, point: FlowPoint) -> impl Iterator<Item = Guards<'a, 'w>> {
        [NEXT_DOOR, NEIGHBOURHOOD].into_iter().map(move |reach| Guards::new(story, point, reach))
    }

    /// As [`Guards::around`], if only the points `ahead` run after this one.
    pub fn before(
        story: &'a Analysis<'w>,
        point: FlowPoint,
        ahead: &[FlowPoint],
    ) -> impl Iterator<Item = Guards<'a, 'w>> {
        [NEXT_DOOR, NEIGHBOURHOOD].into_iter().map(move |reach| {
            let mut guards = Guards { story, point, nearby: FxHashMap::default(), is_partial: false };
            for &later in ahead.iter().take(reach) {
                guards.note_effects_at(later);
            }
            guards.look_around(false, reach);
            guards.is_partial &= reach == NEIGHBOURHOOD;
            guards
        })
    }

    fn new(story: &'a Analysis<'w>, point: FlowPoint, reach: usize) -> Guards<'a, 'w> {
        let mut guards = Guards { story, point, nearby: FxHashMap::default(), is_partial: false };
        guards.look_around(true, reach);
        guards.look_around(false, reach);
        guards.is_partial &= reach == NEIGHBOURHOOD;
        guards
    }

    fn look_around(&mut self, ahead: bool, reach: usize) {
        let flow = self.story.flow;
        let (mut pending, mut seen) = (VecDeque::from([self.point]), FxHashSet::from_iter([self.point]));
        while let Some(point) = pending.pop_front() {
            self.note_effects_at(point);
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

    fn note_effects_at(&mut self, point: FlowPoint) {
        let Analysis { world, flow, ledger, .. } = self.story;
        for effect in flow.effect(point).into_iter().chain(&world.nodes[flow.node(point)].leave) {
            let changed = self.story.changes(effect);
            let moved =
                changed.iter().flat_map(|&subject| ledger.watchers(subject)).map(|&quest| Subject::Quest(quest));
            for subject in changed.iter().copied().chain(moved) {
                self.nearby.entry(subject).or_default().push(effect);
            }
        }
    }

    pub fn is_changed_nearby(&self, subject: Subject) -> bool {
        self.nearby.contains_key(&subject)
    }

    pub fn any_among(&self, facts: Vec<Fact>) -> bool {
        facts.iter().any(|fact| matches!(*fact, Fact::Holds(condition, truth) if self.is_guard(condition, truth)))
    }

    /// Whether this outcome may be spoiled, for the next time, by something in the same talk.
    pub fn is_guard(&self, condition: &Expr, truth: bool) -> bool {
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
        let Analysis { world, ledger, logic, .. } = self.story;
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

impl Analysis<'_> {
    /// Whether it plainly opens its conversation as often as the player likes.
    pub fn is_repeatable(&self, opener: Opener) -> bool {
        match opener {
            Opener::Npc(_) => true,
            Opener::Effect(Site::Entity(id), effect) => {
                let entity = &self.world.entities[id];
                matches!(&entity.kind, EntityKind::Thing(thing) if !thing.once)
                    && entity.when.is_none()
                    && entity.effects().all(|other| std::ptr::eq(other, effect))
                    && conditions_of(effect).is_empty()
            }
            Opener::Effect(..) | Opener::Outside => false,
        }
    }
}
