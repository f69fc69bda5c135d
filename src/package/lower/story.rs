//! Lowers conversations and quests.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Lowered, Lowering, each, optional, require, within};
use crate::package::form::script::Effect;
use crate::package::form::story as form;
use crate::script::{ConversationId, Dialect, Id, Language, NodeId, Ref, TextPart};
use crate::world::{Candidate, Choice, Conversation, Ids, Instruction, Label, Line, LineTags, Node, Quest, Stage};

impl Lowering<'_> {
    pub fn conversation(&self, index: usize, conversation: &form::Conversation) -> Lowered<(Conversation, Vec<Node>)> {
        let mut start = self.node_ref(&form::NodeRef { conversation: index, node: conversation.start })?;
        if let Some(yarn) = &conversation.yarn {
            start.name.clone_from(&yarn.title);
        }
        let lowered = Conversation {
            id: conversation.id.clone(),
            span: self.span,
            broken: false,
            dialect: if conversation.yarn.is_some() { Dialect::Yarn } else { Dialect::Native },
            namespace: optional(&conversation.yarn, |yarn| self.namespace(yarn.project))?,
            when: self.condition(&conversation.when)?,
            start,
            nodes: Ids::default(),
        };
        Ok((lowered, each(&conversation.nodes, |node| self.node(node).map_err(within("node", &node.id)))?))
    }

    fn node_ref(&self, &form::NodeRef { conversation, node }: &form::NodeRef) -> Lowered<Ref<NodeId>> {
        let found = self.game.conversations.get(conversation).and_then(|conversation| conversation.nodes.get(node));
        let target = self.name(&found.ok_or_else(|| format!("conversation {conversation} has no node {node}"))?.id);
        target.bind(Some(NodeId::new(self.first_nodes[conversation] + node)));
        Ok(target)
    }

    fn node(&self, node: &form::Node) -> Lowered<Node> {
        require(
            node.leave.iter().all(|effect| matches!(effect, Effect::Set { .. })),
            "`leave` may only set variables",
        )?;
        let code = node
            .code
            .iter()
            .enumerate()
            .map(|(at, instruction)| self.instruction(instruction, at + 1..=node.code.len()));
        Ok(Node {
            id: node.id.clone(),
            span: self.span,
            conversation: ConversationId::default(),
            code: code.collect::<Lowered<_>>()?,
            leave: self.effects(&node.leave)?,
        })
    }

    /// A label that led back could loop without ever entering a node, which is what the engine counts.
    fn instruction(&self, instruction: &form::Instruction, ahead: RangeInclusive<Label>) -> Lowered<Instruction> {
        use form::Instruction as From;
        let label = |label: Label| require(ahead.contains(&label), "a label does not lead ahead").map(|()| label);
        let choice = |choice: &form::Choice| {
            Ok(Choice {
                line: self.line(&choice.line)?,
                when: self.condition(&choice.when)?,
                body: label(choice.body)?,
            })
        };
        let candidate = |&form::Candidate { ref when, complexity, ref views, body }: &form::Candidate| {
            Ok(Candidate { when: self.condition(when)?, complexity, views: self.condition(views)?, body: label(body)? })
        };
        Ok(match instruction {
            From::Line(line) => Instruction::Line(self.line(line)?),
            From::Run(effect) => Instruction::Run(self.effect(effect)?),
            From::Evaluate(value) => Instruction::Evaluate(self.expression(value)?),
            From::Goto(to) => Instruction::Goto(label(*to)?),
            From::Test { condition, otherwise } => {
                Instruction::Test { condition: self.expression(condition)?, otherwise: label(*otherwise)? }
            }
            From::Choose(choices) => Instruction::Choose(each(choices, choice)?),
            From::Pick(candidates) => Instruction::Pick(each(candidates, candidate)?),
            From::Jump(target) => Instruction::Jump(self.node_ref(target)?),
            From::Detour(target) => Instruction::Detour(self.node_ref(target)?),
            From::Computed { title, returns } => {
                Instruction::Computed { title: self.expression(title)?, returns: *returns }
            }
            From::Stop {} => Instruction::Stop,
        })
    }

    fn line(&self, line: &form::Line) -> Lowered<Line> {
        let mut text = self.text(&line.text)?;
        if !line.gap.is_empty() {
            text.parts.insert(0, TextPart::Words(line.gap.clone()));
        }
        let has_tags = line.id.is_some() || !line.tags.is_empty();
        let tags = has_tags.then(|| Arc::new(LineTags { id: line.id.clone(), others: line.tags.clone() }));
        let language = line.language.as_deref().map_or(Language::default(), Language::of);
        Ok(Line { tags, language, ..Line::new(self.optional_text(&line.speaker)?, text) })
    }

    pub fn quest(&self, quest: &form::Quest) -> Lowered<Quest> {
        require(!quest.stages.is_empty(), "there are no stages")?;
        Ok(Quest {
            id: quest.id.clone(),
            span: self.span,
            broken: false,
            title: quest.title.clone(),
            requires: self.condition(&quest.requires)?,
            names: each(&quest.names, |named| Ok((self.spanned(named.name.clone()), self.address(&named.place)?)))?,
            stages: each(&quest.stages, |stage| self.stage(stage))?,
            fail_when: self.condition(&quest.fail_when)?,
            reward: self.effects(&quest.reward)?,
            missable: quest.missable,
            data: quest.data.clone(),
        })
    }

    fn stage(&self, stage: &form::Stage) -> Lowered<Stage> {
        Ok(Stage {
            id: stage.id.clone(),
            span: self.span,
            journal: self.optional_text(&stage.journal)?,
            until: self.condition(&stage.until)?,
            run: self.effects(&stage.run)?,
        })
    }
}
