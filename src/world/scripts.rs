//! One walk over every condition, effect and text of a game, for the linker and the rules.

use super::Step;
use super::{Instruction, Label, Line, World};
use crate::script::{
    Address, ConversationId, Effect, EffectKind, EntityId, Expr, NamespaceId, NodeId, QuestId, StageId, Text,
};

/// What a script belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Site {
    /// The manifest's `goal` or `always`.
    Goal,
    Entity(EntityId),
    /// Its `when`.
    Conversation(ConversationId),
    /// One instruction; or, at the label just past the last, the node's `leave`.
    Node(NodeId, Label),
    /// The value in a Yarn `<<declare>>`, which never runs: each use of a smart variable holds a copy of it.
    Declaration(NamespaceId),
    /// Its `requires`, `fail_when` or `reward`.
    Quest(QuestId),
    Stage(QuestId, StageId),
}

#[derive(Clone, Copy, Debug)]
pub enum Script<'a> {
    Condition(&'a Expr),
    /// An expression of any type. In a node it may decide where play goes on, as a condition does.
    Value(&'a Expr),
    Effect(&'a Effect),
    Text(&'a Text),
}

impl<'a> Script<'a> {
    /// Visits each whole expression in it; [`Expr::walk`] goes on into their parts.
    pub fn expressions(self, visit: &mut impl FnMut(&'a Expr)) {
        match self {
            Script::Condition(expression) | Script::Value(expression) => visit(expression),
            Script::Effect(effect) => effect.walk(&mut |effect| effect.expressions().for_each(&mut *visit)),
            Script::Text(text) => text.expressions().for_each(visit),
        }
    }
}

impl Instruction {
    pub fn scripts<'a>(&'a self, visit: &mut impl FnMut(Script<'a>)) {
        let texts = |line: &'a Line| line.speaker.iter().chain([&line.text]).map(Script::Text);
        match self {
            Instruction::Line(line) => texts(line).for_each(visit),
            Instruction::Run(effect) => visit(Script::Effect(effect)),
            Instruction::Test { condition, .. } => visit(Script::Condition(condition)),
            Instruction::Choose(choices) => {
                let scripts = choices
                    .iter()
                    .flat_map(|choice| texts(&choice.line).chain(choice.when.iter().map(Script::Condition)));
                scripts.for_each(visit);
            }
            Instruction::Pick(candidates) => {
                for candidate in candidates {
                    candidate.when.iter().map(Script::Condition).for_each(&mut *visit);
                    candidate.views.iter().map(Script::Value).for_each(&mut *visit);
                }
            }
            Instruction::Evaluate(value) | Instruction::Computed { title: value, .. } => visit(Script::Value(value)),
            Instruction::Goto(_) | Instruction::Jump(_) | Instruction::Detour(_) | Instruction::Stop => {}
        }
    }

    /// Visits each whole expression in it, to be rewritten.
    pub fn expressions_mut(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        fn in_line(line: &mut Line) -> impl Iterator<Item = &mut Expr> {
            line.speaker.iter_mut().chain([&mut line.text]).flat_map(Text::expressions_mut)
        }
        match self {
            Instruction::Line(line) => in_line(line).for_each(visit),
            Instruction::Run(effect) => effect.expressions_mut(visit),
            Instruction::Test { condition: value, .. }
            | Instruction::Evaluate(value)
            | Instruction::Computed { title: value, .. } => visit(value),
            Instruction::Choose(choices) => {
                choices.iter_mut().flat_map(|choice| in_line(&mut choice.line).chain(&mut choice.when)).for_each(visit);
            }
            Instruction::Pick(candidates) => candidates.iter_mut().flat_map(|each| &mut each.when).for_each(visit),
            Instruction::Goto(_) | Instruction::Jump(_) | Instruction::Detour(_) | Instruction::Stop => {}
        }
    }
}

impl World {
    /// Visits every script of the game, in a fixed order. Playthroughs are no part of the game.
    pub fn scripts<'a>(&'a self, visit: &mut impl FnMut(Site, Script<'a>)) {
        let mut all = |site,
                       conditions: &[Option<&'a Expr>],
                       texts: &[Option<&'a Text>],
                       effects: &mut dyn Iterator<Item = &'a Effect>| {
            for condition in conditions.iter().flatten() {
                visit(site, Script::Condition(condition));
            }
            for text in texts.iter().flatten() {
                visit(site, Script::Text(text));
            }
            for effect in effects {
                visit(site, Script::Effect(effect));
            }
        };
        for condition in self.settings.goal.iter().chain(&self.settings.always) {
            all(Site::Goal, &[Some(condition)], &[], &mut std::iter::empty());
        }
        for (id, entity) in self.entities.iter() {
            let lock = entity.lock();
            let conditions = [
                entity.when.as_ref(),
                lock.and_then(|lock| lock.pick.as_ref()),
                lock.and_then(|lock| lock.opens_when.as_ref()),
            ];
            all(
                Site::Entity(id),
                &conditions,
                &[entity.info.as_ref(), lock.and_then(|lock| lock.locked_text.as_ref())],
                &mut entity.effects(),
            );
        }
        for (id, quest) in self.quests.iter() {
            all(Site::Quest(id), &[quest.requires.as_ref(), quest.fail_when.as_ref()], &[], &mut quest.reward.iter());
            for (stage_id, stage) in quest.stages.iter() {
                all(
                    Site::Stage(id, stage_id),
                    &[stage.until.as_ref()],
                    &[stage.journal.as_ref()],
                    &mut stage.run.iter(),
                );
            }
        }
        for (id, conversation) in self.conversations.iter() {
            all(Site::Conversation(id), &[conversation.when.as_ref()], &[], &mut std::iter::empty());
        }
        for (id, node) in self.nodes.iter() {
            for (label, instruction) in node.code.iter().enumerate() {
                instruction.scripts(&mut |script| visit(Site::Node(id, label), script));
            }
            for effect in &node.leave {
                visit(Site::Node(id, node.code.len()), Script::Effect(effect));
            }
        }
        for (id, namespace) in self.namespaces.iter() {
            for declaration in &namespace.declarations {
                visit(Site::Declaration(id), Script::Value(&declaration.value));
            }
        }
    }

    /// The conditions of the playthroughs' `Expect` steps.
    pub fn expectations(&self) -> impl Iterator<Item = &Expr> {
        let steps = self.playthroughs.iter().flat_map(|playthrough| &playthrough.steps);
        steps.filter_map(|step| if let Step::Expect(condition) = &step.value { Some(condition) } else { None })
    }

    /// Visits every effect, also those inside an `if` or an alias.
    pub fn effects<'a>(&'a self, visit: &mut impl FnMut(Site, &'a Effect)) {
        self.scripts(&mut |site, script| {
            if let Script::Effect(effect) = script {
                effect.walk(&mut |effect| visit(site, effect));
            }
        });
    }

    /// Every way to warp the player: warps, buildings' doors and `warp` effects.
    pub fn warps(&self) -> Vec<(Site, &Address)> {
        let mut warps: Vec<_> =
            self.entities.iter().filter_map(|(id, entity)| Some((Site::Entity(id), entity.destination()?))).collect();
        self.effects(&mut |site, effect| {
            if let EffectKind::Warp(address) = &effect.kind {
                warps.push((site, address));
            }
        });
        warps
    }
}
