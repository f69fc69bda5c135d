//! Conversations as lists of instructions, the form that RON and Yarn both lower to.

use std::sync::Arc;

use super::{Ids, LineTags};
use crate::diagnostic::{Error, Span, did_you_mean, listed};
use crate::script::{ConversationId, Dialect, Effect, Expr, Language, NamespaceId, NodeId, Ref, Text, normalized};

/// Something that an NPC, an effect or the host can open.
#[derive(Clone, Debug)]
pub struct Conversation {
    pub id: String,
    pub span: Span,
    /// Its file could not be read, so nothing is known of it but its id.
    pub broken: bool,
    /// The lines of a Yarn conversation hold markup, which is applied as they are shown.
    pub dialect: Dialect,
    /// Where a Yarn conversation's jumps and variables are looked up. Without one, jumps stay among its own nodes.
    pub namespace: Option<NamespaceId>,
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
    /// Runs from the first. Running past the last leaves the node: play goes on after the newest
    /// unfinished detour, and with none the conversation ends.
    pub code: Vec<Instruction>,
    /// Runs whenever the node is left, in whatever way. It only ever sets hidden variables: Yarn's visit counts.
    pub leave: Vec<Effect>,
}

impl super::World {
    /// The one that a name on the command line means.
    pub fn conversation_called(&self, name: &str) -> Result<ConversationId, Error> {
        let name = normalized(name);
        let ids = || self.conversations.values().map(|conversation| conversation.id.as_str());
        let found = self.conversations.iter().find(|(_, conversation)| super::goes_by(&conversation.id, &name));
        self.conversations.find(&name).or(found.map(|(id, _)| id)).ok_or_else(|| {
            let advice = match ids().next() {
                Some(_) => format!("name {}", listed(ids(), "or")),
                None => "no `*.talk.ron` or `*.yarn` file was found".to_owned(),
            };
            Error::Usage(format!("there is no conversation `{name}`: {}", did_you_mean(&name, ids(), advice)))
        })
    }

    /// What reports call a node. `None` for a Yarn node that holds only declarations, and so needs no visit.
    pub fn name_of_node(&self, node: &Node) -> Option<String> {
        let conversation = &self.conversations[node.conversation];
        match conversation.dialect {
            Dialect::Native => Some(format!("{}/{}", conversation.id, node.id)),
            Dialect::Yarn => (!node.code.is_empty()).then(|| node.id.clone()),
        }
    }
}

/// A position in one node's `code`, or just past its end.
pub type Label = usize;

#[derive(Clone, Debug)]
pub enum Instruction {
    Line(Line),
    Run(Effect),
    /// Works the value out and drops it: Yarn's `<<call>>`. Only its use of chance changes anything.
    Evaluate(Expr),
    /// Always leads forward, as does every label of one node, so only jumps and detours can loop.
    Goto(Label),
    /// Goes on if the condition holds, and else at `otherwise`.
    Test {
        condition: Expr,
        otherwise: Label,
    },
    /// Waits for one of the choices on offer; goes on if there is none.
    Choose(Vec<Choice>),
    /// Goes on at the body of one candidate whose `when` holds, or at the next instruction if there is none.
    /// It takes the one with the fewest `views`, then the highest `complexity`; a tie among N is broken by `dice(N)`.
    /// If the fewest are [`Candidate::most_views`], all of those candidates first lose one.
    Pick(Vec<Candidate>),
    /// Leaves this node and every node with an unfinished detour, newest first, and enters that one.
    Jump(Ref<NodeId>),
    /// Enters that node without leaving this one, and goes on here once it has run past its end.
    Detour(Ref<NodeId>),
    /// A `Jump`, or if it `returns` a `Detour`, to whichever node of this one's namespace has the title.
    Computed {
        title: Expr,
        returns: bool,
    },
    /// Leaves this node and every node with an unfinished detour, and ends the conversation.
    Stop,
}

/// One line of a Yarn line group, or one node of a node group.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub when: Option<Expr>,
    pub complexity: u32,
    /// A hidden variable, to which the body's first instruction adds 1. The only candidate of a group has none.
    pub views: Option<Expr>,
    pub body: Label,
}

impl Candidate {
    /// Where a group's view counts stop in a game, so that its states are finite. With no conditions,
    /// no candidate gets ahead by more than one, and nothing is lost.
    pub fn most_views(group: &[Candidate]) -> u32 {
        if group.iter().all(|candidate| candidate.when.is_none()) { 1 } else { 3 }
    }
}

#[derive(Clone, Debug)]
pub struct Line {
    pub speaker: Option<Text>,
    /// In Yarn, all that follows the speaker's colon, with its spaces.
    pub text: Text,
    /// `None` if it has no hashtag.
    pub tags: Option<Arc<LineTags>>,
    /// In Yarn, how many bytes its condition and hashtags take after its words.
    pub ending: u32,
    /// Whose plural rules its markup follows.
    pub language: Language,
}

impl Line {
    pub fn new(speaker: Option<Text>, text: Text) -> Line {
        Line { speaker, text, tags: None, ending: 0, language: Language::default() }
    }

    /// That of its `#line:` tag, with the `line:`.
    pub fn id(&self) -> Option<&str> {
        self.tags.as_ref()?.id.as_deref()
    }

    /// For a line with a `#shadow:` tag, the id of the line that it repeats.
    pub fn shadowed_id(&self) -> Option<String> {
        self.tags.as_ref()?.others.iter().find_map(|tag| Some(format!("line:{}", tag.strip_prefix("shadow:")?)))
    }
}

impl Instruction {
    /// A line, or the lines of its choices.
    pub fn lines_mut(&mut self) -> impl Iterator<Item = &mut Line> {
        let (line, choices) = match self {
            Instruction::Line(line) => (Some(line), &mut [][..]),
            Instruction::Choose(choices) => (None, &mut choices[..]),
            _ => (None, &mut [][..]),
        };
        line.into_iter().chain(choices.iter_mut().map(|choice| &mut choice.line))
    }
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub line: Line,
    /// It is on offer only while this holds.
    pub when: Option<Expr>,
    pub body: Label,
}
