//! `*.talk.ron`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Pairs, Reader, Written};
use crate::diagnostic::Findings;
use crate::import::{Content, Context, Input};
use crate::script::{ConversationId, Dialect, Ref};
use crate::world::*;

/// `*.talk.ron`: one conversation.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "Conversation")]
pub struct ConversationRon {
    /// An NPC opens it only while this holds.
    when: Option<Written>,
    /// The first node; `"start"` if left out.
    start: Option<Written>,
    nodes: Pairs<NodeRon>,
}

/// Runs `run`, shows `text`, and follows the first branch that holds; else offers its choices; else goes to `next`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "Node")]
struct NodeRon {
    speaker: Option<Written>,
    text: Option<Written>,
    run: Vec<Written>,
    branches: Vec<BranchRon>,
    choices: Vec<ChoiceRon>,
    next: Option<Written>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "Branch")]
struct BranchRon {
    when: Option<Written>,
    goto: Written,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "Choice")]
struct ChoiceRon {
    text: Written,
    when: Option<Written>,
    #[serde(default)]
    run: Vec<Written>,
    goto: Option<Written>,
}

pub fn read(input: &Input, context: &Context, findings: &mut Findings) -> Content {
    let (mut reader, file) = Reader::open::<ConversationRon>(input, context, findings);
    let span = reader.whole_file();
    let mut conversation = Conversation {
        id: input.id.clone(),
        span,
        broken: file.is_none(),
        dialect: Dialect::Native,
        namespace: None,
        when: None,
        start: Ref::new("start", span),
        nodes: Ids::default(),
    };
    let mut nodes = Vec::new();
    if let Some(file) = file {
        conversation.when = reader.condition(file.when);
        conversation.start = reader.optional_name(file.start).unwrap_or(conversation.start);
        nodes.extend(file.nodes.into_iter().map(|(id, node)| Node {
            code: node.lower(&mut reader),
            id: id.value,
            span: id.span,
            conversation: ConversationId::default(),
            leave: Vec::new(),
        }));
    }
    Content { conversations: vec![(conversation, nodes)], ..Content::default() }
}

impl NodeRon {
    fn lower(self, reader: &mut Reader) -> Vec<Instruction> {
        let leave = |to: Option<Written>, reader: &Reader| {
            reader.optional_name(to).map_or(Instruction::Stop, Instruction::Jump)
        };
        let mut code: Vec<_> = reader.effects(&self.run).into_iter().map(Instruction::Run).collect();
        if let Some(text) = &self.text {
            code.push(Instruction::Line(Line::new(reader.optional_text(self.speaker), reader.text(text))));
        }
        for branch in self.branches {
            let otherwise = code.len() + 2;
            code.extend(reader.condition(branch.when).map(|condition| Instruction::Test { condition, otherwise }));
            code.push(Instruction::Jump(reader.name(&branch.goto)));
        }
        // The choices' bodies follow the `Choose` and the instruction for when none is on offer.
        let mut choices = Vec::new();
        let mut bodies = Vec::new();
        for choice in self.choices {
            let line = Line::new(None, reader.text(&choice.text));
            choices.push(Choice { line, when: reader.condition(choice.when), body: code.len() + 2 + bodies.len() });
            bodies.extend(reader.effects(&choice.run).into_iter().map(Instruction::Run));
            bodies.push(leave(choice.goto, reader));
        }
        if !choices.is_empty() {
            code.push(Instruction::Choose(choices));
        }
        code.push(leave(self.next, reader));
        code.extend(bodies);
        code
    }
}
