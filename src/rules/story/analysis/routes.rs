//! Looks back from one place in a script over the ways that lead to it.
//!
//! Each search is cut off after a fixed number of steps, which keeps the rules linear; it then claims nothing.

use rustc_hash::FxHashSet;

use super::*;
use crate::engine::QuestStatus;
use crate::script::{ConversationId, Effect, EffectKind};
use crate::world::Site;

pub const MOST_STEPS: usize = 2048;
const MOST_CASES: usize = 48;

/// What is known of one way back.
#[derive(Clone, PartialEq)]
struct Case<'w> {
    facts: Vec<Fact<'w>>,
    /// The subjects of the question that nothing on the way has changed, so that earlier tests still bear on them.
    watched: Vec<Subject>,
    /// The way passes a choice, at which quests settle.
    has_settled: bool,
}

impl<'w> Case<'w> {
    fn new(facts: Vec<Fact<'w>>) -> Case<'w> {
        let mut watched: Vec<_> = facts.iter().flat_map(Fact::subjects).collect();
        watched.sort_unstable();
        watched.dedup();
        Case { facts, watched, has_settled: false }
    }

    /// Takes in the facts that bear on the question, and on nothing that has changed since.
    fn learn(&mut self, facts: Vec<Fact<'w>>, asked: &[Subject]) {
        for fact in facts {
            let relevant: Vec<_> = fact.subjects().into_iter().filter(|subject| asked.contains(subject)).collect();
            let is_fresh = !relevant.is_empty() && relevant.iter().all(|subject| self.watched.contains(subject));
            if is_fresh && !self.facts.contains(&fact) {
                self.facts.push(fact);
            }
        }
    }
}

impl<'w> Analysis<'w> {
    /// Whether the facts can hold as this effect's action runs.
    pub fn can_hold_at_effect(&self, site: Site, effect: &'w Effect, mut facts: Vec<Fact<'w>>) -> Answer {
        facts.extend(conditions_of(effect).into_iter().map(|condition| Fact::Holds(condition, true)));
        let world = self.world;
        let (siblings, known): (Vec<&Effect>, _) = match site {
            Site::Node(node, label) => return self.can_hold_at(self.flow.point(node, label), facts, Stance::Generous),
            Site::Entity(id) => {
                let entity = &world.entities[id];
                (entity.effects().collect(), entity.when.as_ref().map(|when| Fact::Holds(when, true)))
            }
            Site::Stage(quest, stage) => (
                world.quests[quest].stages[stage].run.iter().collect(),
                Some(Fact::quest(quest, QuestStatus::Active(stage))),
            ),
            Site::Quest(quest) => {
                (world.quests[quest].reward.iter().collect(), Some(Fact::quest(quest, QuestStatus::Done)))
            }
            _ => return Answer::Unsure,
        };
        let asked = Case::new(facts.clone()).watched;
        let mut earlier = siblings.into_iter().take_while(|sibling| !std::ptr::eq(*sibling, effect));
        // A pickup or chest changes items and is gone before its effects run.
        let is_own =
            |subject: &Subject| matches!((site, subject), (Site::Entity(_), Subject::Item(_) | Subject::Entity(_)));
        if asked.iter().any(is_own)
            || earlier.any(|sibling| self.changes(sibling).iter().any(|changed| asked.contains(changed)))
        {
            return Answer::Unsure;
        }
        facts.extend(known);
        self.logic.can_hold(&facts, Stance::Generous)
    }

    /// Whether there is a way to this point at whose end the facts can hold.
    pub fn can_hold_at(&self, point: FlowPoint, facts: Vec<Fact<'w>>, stance: Stance) -> Answer {
        let anywhere = self.logic.can_hold(&facts, stance);
        if anywhere != Answer::Yes || !self.flow.live[point] {
            return anywhere;
        }
        let mut cases = vec![Case::new(facts)];
        let asked = cases[0].watched.clone();
        let (mut pending, mut seen, mut answer) = (vec![(point, 0)], FxHashSet::default(), Answer::No);
        while let Some((point, index)) = pending.pop() {
            if cases[index].watched.is_empty() || self.opens_with(point, &cases[index], &asked, stance) {
                return Answer::Yes;
            }
            for edge in self.flow.leading_to(point).iter().filter(|edge| self.flow.live[edge.from]) {
                if seen.len() > MOST_STEPS || cases.len() > MOST_CASES {
                    return Answer::Unsure;
                }
                let Some(before) = self.step_back(edge, cases[index].clone(), &asked, stance) else {
                    answer = Answer::Unsure;
                    continue;
                };
                let index = match cases.iter().position(|case| *case == before) {
                    Some(known) => known,
                    None => match self.logic.can_hold(&before.facts, stance) {
                        Answer::Yes => {
                            cases.push(before);
                            cases.len() - 1
                        }
                        refused => {
                            answer = if refused == Answer::Unsure { refused } else { answer };
                            continue;
                        }
                    },
                };
                pending.extend(seen.insert((edge.from, index)).then_some((edge.from, index)));
            }
        }
        answer
    }

    fn opens_with(&self, point: FlowPoint, case: &Case<'w>, asked: &[Subject], stance: Stance) -> bool {
        let Some(conversation) = self.flow.starting_at(point) else { return false };
        self.flow.openers[conversation].iter().any(|&opener| {
            let mut case = case.clone();
            case.learn(self.flow.facts_on_opening(conversation, opener), asked);
            // That the game opens a node which jumps also lead to is a guess, and holds for a first visit at most.
            let is_guess = matches!(opener, Opener::Outside) && !self.flow.leading_to(point).is_empty();
            for &subject in case.watched.iter().filter(|_| is_guess && stance == Stance::Strict) {
                if let Subject::Variable(id) = subject {
                    case.facts.push(Fact::Is(subject, self.world.variables[id].initial.clone()));
                }
            }
            let answer = self.logic.can_hold(&case.facts, stance);
            answer == Answer::Yes || answer == Answer::Unsure && stance == Stance::Generous
        })
    }

    /// What is known before the edge, from what is known after it. `None` if the way cannot be judged.
    fn step_back(&self, edge: &Edge<'w>, mut case: Case<'w>, asked: &[Subject], stance: Stance) -> Option<Case<'w>> {
        let leaving =
            if matches!(edge.way, Way::Jump) { &self.world.nodes[self.flow.node(edge.from)].leave[..] } else { &[] };
        for effect in self.flow.effect(edge.from).into_iter().chain(leaving) {
            self.undo(effect, &mut case, stance)?;
        }
        if matches!(edge.way, Way::Resume) && !self.is_idle_detour(edge.from) {
            return None;
        }
        case.has_settled |= matches!(edge.way, Way::Chosen(_)) && asked.iter().any(|s| matches!(s, Subject::Quest(_)));
        case.learn(edge.facts(), asked);
        Some(case)
    }

    fn undo(&self, effect: &'w Effect, case: &mut Case<'w>, stance: Stance) -> Option<()> {
        let mut changed = self.changes(effect);
        if let EffectKind::Start(quest) = action(effect)
            && let (Some(quest), [_], false) = (quest.id(), &changed[..], case.has_settled)
            && self.logic.refutes(&[&case.facts[..], &[Fact::quest(quest, QuestStatus::first_stage())]].concat())
        {
            // The facts only hold if it did nothing.
            return Some(());
        }
        if case.has_settled {
            let moved: Vec<_> = changed.iter().flat_map(|&subject| self.ledger.watchers(subject)).collect();
            changed.extend(moved.into_iter().copied().map(Subject::Quest));
        }
        for subject in changed {
            let Some(position) = case.watched.iter().position(|&watched| watched == subject) else { continue };
            case.watched.remove(position);
            match &effect.kind {
                EffectKind::Set { operator: None, value, variable }
                    if variable.id().map(Subject::Variable) == Some(subject) =>
                {
                    match value.as_literal() {
                        Some(value) => case.facts.push(Fact::Is(subject, value.clone())),
                        None if matches!(value.callee(), Some(crate::script::Callee::Chance(_))) => {}
                        None if stance == Stance::Strict => return None,
                        None => {}
                    }
                }
                _ if stance == Stance::Strict => return None,
                _ => {}
            }
        }
        Some(())
    }

    /// Whether the detour at this point is known to change nothing.
    pub fn is_idle_detour(&self, point: FlowPoint) -> bool {
        use crate::world::Instruction::{Computed, Detour, Run};
        let Some(Detour(target)) = self.flow.instruction(point) else { return false };
        let is_idle = |step: &_| match step {
            Run(effect) => Subject::changed_by(action(effect)).next().is_none(),
            step => !matches!(step, Detour(_) | Computed { .. }),
        };
        target
            .id()
            .map(|id| &self.world.nodes[id])
            .is_some_and(|node| node.leave.is_empty() && node.code.iter().all(is_idle))
    }

    /// All that an effect may change, also through the stages and rewards of the quests that it moves.
    pub fn changes(&self, effect: &Effect) -> Vec<Subject> {
        let mut changed: Vec<_> = Subject::changed_by(action(effect)).collect();
        let mut followed = FxHashSet::default();
        let mut next = 0;
        while let Some(&subject) = changed.get(next) {
            next += 1;
            if let Subject::Quest(id) = subject
                && followed.insert(id)
            {
                let quest = &self.world.quests[id];
                let only_starts = next == 1 && matches!(action(effect), EffectKind::Start(_));
                let stages = quest.stages.values().take(if only_starts { 1 } else { usize::MAX });
                let effects = stages.flat_map(|stage| &stage.run).chain(quest.reward.iter().filter(|_| !only_starts));
                changed.extend(effects.flat_map(|effect| Subject::changed_by(action(effect))));
                if only_starts {
                    followed.remove(&id);
                }
            }
        }
        changed
    }

    /// Whether play can get here from the opening of a conversation, or if `or_again` from here, by allowed steps.
    pub fn is_reached(
        &self,
        goal: FlowPoint,
        or_again: bool,
        mut allows: impl FnMut(&Edge<'w>) -> bool,
        mut opens: impl FnMut(ConversationId, Opener<'w>) -> bool,
    ) -> bool {
        let (mut pending, mut seen) = (vec![goal], FxHashSet::from_iter([goal]));
        while let Some(point) = pending.pop().filter(|_| seen.len() < MOST_STEPS) {
            if self
                .flow
                .starting_at(point)
                .is_some_and(|id| self.flow.openers[id].iter().any(|&opener| opens(id, opener)))
            {
                return true;
            }
            for edge in self
                .flow
                .leading_to(point)
                .iter()
                .take(MOST_STEPS)
                .filter(|edge| self.flow.live[edge.from] && allows(edge))
            {
                if or_again && edge.from == goal {
                    return true;
                }
                pending.extend(seen.insert(edge.from).then_some(edge.from));
            }
        }
        false
    }
}
