//! Reads content files and lowers them to the parts of a [`World`](crate::world::World), one folder a format.
//!
//! A reader judges only its own format's soundness, and leaves every name unbound.

pub mod aseprite;
mod cache;
pub mod editor;
pub mod files;
pub mod image;
mod kind;
pub mod ldtk;
pub mod ron;
pub mod rpgmaker;
pub mod strings;
pub mod text;
pub mod tiled;
pub mod yarn;

pub use cache::Cache;
pub use files::Files;
pub use kind::FileKind;
pub use text::syntax_fault;

use std::sync::Arc;

use crate::diagnostic::SourceFile;
use crate::world::*;

/// What every reader is handed beside its file.
pub struct Context<'a> {
    pub files: &'a Files,
    pub settings: &'a Settings,
}

/// What one file holds. A broken file still gives what it can: at least its id.
#[derive(Debug, Default)]
pub struct Content {
    pub items: Vec<Item>,
    pub variables: Vec<Variable>,
    pub factions: Vec<Faction>,
    pub actors: Vec<Actor>,
    pub name_banks: Vec<NameBank>,
    pub animation_tables: Vec<AnimationTable>,
    pub maps: Vec<(Map, Vec<Entity>)>,
    pub sprites: Vec<Sprite>,
    pub conversations: Vec<(Conversation, Vec<Node>)>,
    /// Only the Yarn reader gives any, and it gives them all at once. So an index here is the namespace's id in the
    /// world.
    pub namespaces: Vec<Namespace>,
    pub quests: Vec<Quest>,
    pub playthroughs: Vec<Playthrough>,
    pub test_plans: Vec<TestPlan>,
    pub allowances: Vec<Allowance>,
    pub gaps: Gaps,
    /// The file turned out to be no content at all, like most `.json` files.
    pub foreign: bool,
}

/// One file to read, found under the project folder.
pub struct Input {
    pub kind: FileKind,
    /// The file's name without its ending.
    pub id: String,
    /// A binary file's has no text: its reader fetches the bytes.
    pub source: Arc<SourceFile>,
    /// False if the file could not be read. [`Files`] has then reported why, and the reader only keeps the file's id.
    pub readable: bool,
}
