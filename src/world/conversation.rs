//! Conversations as lists of instructions, the form that RON and Yarn both lower to.

use super::Ids;
use crate::diagnostic::Span;
use crate::script::{ConversationId, Dialect, Effect, Expr, NodeId, Ref, Text};

/// Something that an NPC, an effect or the host can open.
#[derive(Clone, Debug)]
pub struct Conversation {
    pub id: String,
    pub span: Span,
    /// Its file could not be read, so nothing is known of it but its id.
    pub broken: bool,
    pub dialect: Dialect,
    /// An NPC opens it only while this holds.
    pub when: Option<Expr>,
    pub start: Ref<NodeId>,
    /// Filled in when the world is assembled.
    pub nodes: Ids<NodeId>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub id: String,
    pub span: Span,
    /// Filled in when the world is assembled.
    pub conversation: ConversationId,
    /// Runs from the first; running past the last ends the conversation.
    pub code: Vec<Instruction>,
}

/// A position in one node's `code`.
pub type Label = usize;

#[derive(Clone, Debug)]
pub enum Instruction {
    Line(Line),
    Run(Effect),
    /// Goes on if the condition holds, and else at `otherwise`.
    Test {
        condition: Expr,
        otherwise: Label,
    },
    /// Waits for one of the choices on offer; goes on if there is none.
    Choose(Vec<Choice>),
    Jump(Ref<NodeId>),
    Stop,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub speaker: Option<Text>,
    pub text: Text,
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub line: Line,
    /// It is on offer only while this holds.
    pub when: Option<Expr>,
    pub body: Label,
}
