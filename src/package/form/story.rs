//! Conversations and quests.

use super::script::{Effect, Expr, Place, Text};
use super::{Properties, form};

/// A position in the node's `code`, from 0, or just past its end. It always lies ahead.
pub type Label = usize;

form! {
    pub struct Conversation {
        pub id: String,
        /// An NPC opens it only while this holds.
        pub when: Option<Expr>,
        /// Set if it was written in Yarn, whose lines hold markup.
        pub yarn: Option<Yarn>,
        /// Counts in `nodes`.
        pub start: usize,
        #[schemars(length(min = 1))]
        pub nodes: Vec<Node>,
    }

    pub struct Yarn {
        /// Counts in `yarn_projects`.
        pub project: usize,
        /// What computed jumps in that project call it.
        pub title: String,
    }

    pub struct Node {
        pub id: String,
        pub code: Vec<Instruction>,
        /// Runs whenever the node is left. It only sets variables.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub leave: Vec<Effect>,
    }

    /// Both count from 0, in `conversations` and in that one's `nodes`.
    pub struct NodeRef {
        pub conversation: usize,
        pub node: usize,
    }

    pub enum Instruction {
        Line(Line),
        Run(Effect),
        /// Works the value out, and drops it.
        Evaluate(Expr),
        Goto(Label),
        /// Goes on if the condition holds, and else at `otherwise`.
        Test { condition: Expr, otherwise: Label },
        /// Waits for one of the choices on offer; goes on if there is none.
        Choose(Vec<Choice>),
        /// Goes to the body of one candidate whose `when` holds; goes on if there is none.
        Pick(Vec<Candidate>),
        /// Leaves this node and every unfinished detour, and enters that node.
        Jump(NodeRef),
        /// Enters that node, and goes on here once it has run past its end.
        Detour(NodeRef),
        /// A jump, or if it `returns` a detour, to the conversation of this Yarn project with the title.
        Computed { title: Expr, returns: bool },
        /// Leaves this node and every unfinished detour, and ends the conversation.
        Stop {},
    }

    pub struct Line {
        pub speaker: Option<Text>,
        /// The spaces that were written after a Yarn speaker's colon.
        #[serde(default, skip_serializing_if = "String::is_empty")]
        pub gap: String,
        pub text: Text,
        /// Its `#line:` tag, without the `#`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub id: Option<String>,
        /// Its other hashtags, without their `#`.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub tags: Vec<String>,
        /// The language whose plural rules its markup follows, unless that is English.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub language: Option<String>,
    }

    pub struct Choice {
        pub line: Line,
        pub when: Option<Expr>,
        pub body: Label,
    }

    /// The fewest `views` wins, then the highest `complexity`; `dice(N)` breaks a tie among N.
    pub struct Candidate {
        pub when: Option<Expr>,
        pub complexity: u32,
        pub views: Option<Expr>,
        pub body: Label,
    }

    pub struct Quest {
        pub id: String,
        pub title: String,
        pub requires: Option<Expr>,
        /// Its places and people.
        pub names: Vec<Named>,
        #[schemars(length(min = 1))]
        pub stages: Vec<Stage>,
        pub fail_when: Option<Expr>,
        pub reward: Vec<Effect>,
        pub missable: bool,
        /// The author's own, for the game's code.
        #[serde(default, skip_serializing_if = "Properties::is_empty")]
        pub data: Properties,
    }

    pub struct Named {
        pub name: String,
        pub place: Place,
    }

    pub struct Stage {
        pub id: String,
        pub journal: Option<Text>,
        pub until: Option<Expr>,
        pub run: Vec<Effect>,
    }
}
