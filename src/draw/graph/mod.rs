//! Graphs of the world, the quests and the conversations, with their faults marked.
//!
//! Each is plain vertices and edges, in a fixed order and with no layout.

mod builder;
mod places;
mod quests;
mod rpgmaker;
mod talk;
mod write;

pub use places::world;
pub use quests::quests;
pub use rpgmaker::rpgmaker;
pub use talk::{conversation, conversations};
pub use write::Notation;

use crate::diagnostic::Severity;

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub title: String,
    pub vertices: Vec<Vertex>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Debug)]
pub struct Vertex {
    pub kind: VertexKind,
    /// A name; or, for a passage, its first line.
    pub label: String,
    /// A few short lines under the label.
    pub details: Vec<String>,
    /// Play begins here.
    pub is_start: bool,
    pub faults: Vec<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VertexKind {
    Map,
    Entity,
    Conversation,
    Node,
    /// Part of a node, after a choice or a test.
    Passage,
    End,
    Quest,
    Item,
    Variable,
    /// A name that leads nowhere, or out of the project.
    Missing,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub severity: Severity,
    pub code: String,
    pub message: String,
}

/// Its ends are positions in [`Graph::vertices`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: String,
    pub kind: EdgeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EdgeKind {
    /// Play goes there, or one thing does something to another.
    Leads,
    /// The player's pick.
    Choice,
    /// A detour, or something that is only tested or needed.
    Aside,
}

impl Vertex {
    /// The worst of its faults.
    pub fn severity(&self) -> Option<Severity> {
        self.faults.iter().map(|fault| fault.severity).max_by_key(|&severity| severity == Severity::Error)
    }
}
