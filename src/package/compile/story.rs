//! Compiles conversations and quests.

use super::Compiler;
use crate::package::form::script::{Text, TextPart};
use crate::package::form::story as form;
use crate::script::{Dialect, Id, Language, NodeId, Ref};
use crate::world::{Candidate, Choice, Conversation, Instruction, Line, Node, Quest};

impl Compiler<'_> {
    pub fn conversation(&self, conversation: &Conversation) -> form::Conversation {
        let title = &conversation.start.name;
        form::Conversation {
            id: conversation.id.clone(),
            when: self.condition(&conversation.when),
            yarn: conversation
                .namespace
                .map(|namespace| form::Yarn { project: namespace.index(), title: title.clone() }),
            start: self.node_ref(&conversation.start).map_or(0, |start| start.node),
            nodes: conversation.nodes.iter().map(|node| self.node(&self.world.nodes[node])).collect(),
        }
    }

    fn node_ref(&self, target: &Ref<NodeId>) -> Option<form::NodeRef> {
        let node = target.id()?;
        let conversation = self.world.nodes[node].conversation;
        let first = self.world.conversations[conversation].nodes.iter().next()?;
        Some(form::NodeRef { conversation: conversation.index(), node: node.index() - first.index() })
    }

    fn node(&self, node: &Node) -> form::Node {
        let dialect = self.world.conversations[node.conversation].dialect;
        let code = node.code.iter().map(|instruction| self.instruction(instruction, dialect)).collect();
        form::Node { id: node.id.clone(), code, leave: self.effects(&node.leave) }
    }

    fn instruction(&self, instruction: &Instruction, dialect: Dialect) -> form::Instruction {
        use form::Instruction as To;
        match instruction {
            Instruction::Line(line) => To::Line(self.line(line, dialect)),
            Instruction::Run(effect) => To::Run(self.effect(effect)),
            Instruction::Evaluate(value) => To::Evaluate(self.expression(value)),
            Instruction::Goto(label) => To::Goto(*label),
            Instruction::Test { condition, otherwise } => {
                To::Test { condition: self.expression(condition), otherwise: *otherwise }
            }
            Instruction::Choose(choices) => {
                To::Choose(choices.iter().map(|choice| self.choice(choice, dialect)).collect())
            }
            Instruction::Pick(candidates) => To::Pick(candidates.iter().map(|each| self.candidate(each)).collect()),
            Instruction::Jump(target) => self.node_ref(target).map_or(To::Stop {}, To::Jump),
            Instruction::Detour(target) => self.node_ref(target).map_or(To::Stop {}, To::Detour),
            Instruction::Computed { title, returns } => {
                To::Computed { title: self.expression(title), returns: *returns }
            }
            Instruction::Stop => To::Stop {},
        }
    }

    fn line(&self, line: &Line, dialect: Dialect) -> form::Line {
        let mut text = self.text(&line.text);
        let gap = if dialect == Dialect::Yarn && line.speaker.is_some() {
            take_leading_spaces(&mut text)
        } else {
            String::new()
        };
        let tags = line.tags.as_deref().cloned().unwrap_or_default();
        let language = (line.language != Language::default()).then(|| line.language.code().to_owned());
        form::Line { speaker: self.optional_text(&line.speaker), gap, text, id: tags.id, tags: tags.others, language }
    }

    fn choice(&self, choice: &Choice, dialect: Dialect) -> form::Choice {
        form::Choice { line: self.line(&choice.line, dialect), when: self.condition(&choice.when), body: choice.body }
    }

    fn candidate(&self, Candidate { when, complexity, views, body }: &Candidate) -> form::Candidate {
        form::Candidate {
            when: self.condition(when),
            complexity: *complexity,
            views: self.condition(views),
            body: *body,
        }
    }

    pub fn quest(&self, quest: &Quest) -> form::Quest {
        let names = quest
            .names
            .iter()
            .map(|(name, address)| form::Named { name: name.value.clone(), place: self.place(address) });
        let stages = quest.stages.values().map(|stage| form::Stage {
            id: stage.id.clone(),
            journal: self.optional_text(&stage.journal),
            until: self.condition(&stage.until),
            run: self.effects(&stage.run),
        });
        form::Quest {
            id: quest.id.clone(),
            title: quest.title.clone(),
            requires: self.condition(&quest.requires),
            names: names.collect(),
            stages: stages.collect(),
            fail_when: self.condition(&quest.fail_when),
            reward: self.effects(&quest.reward),
            missable: quest.missable,
            data: quest.data.clone(),
        }
    }
}

fn take_leading_spaces(text: &mut Text) -> String {
    let Some(TextPart::Words(words)) = text.first_mut() else { return String::new() };
    let spaces = words.drain(..words.len() - words.trim_start().len()).collect();
    if words.is_empty() {
        text.remove(0);
    }
    spaces
}
