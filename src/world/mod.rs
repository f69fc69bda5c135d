//! The one model that every format lowers to. Ids are indices, and each part keeps its span.
//!
//! Reads no files. Once `project` has linked it, a world never changes.

mod art;
mod conventions;
mod conversation;
mod custom;
mod data;
mod edges;
mod entity;
mod geometry;
mod grid;
mod languages;
mod map;
mod namespace;
mod patch;
mod places;
mod playthrough;
mod quest;
mod random;
pub mod rpgmaker;
mod scripts;
mod settings;
mod sprite;
mod table;
mod test_plan;

pub use art::*;
pub use conventions::*;
pub use conversation::*;
pub use custom::*;
pub use data::*;
pub use edges::*;
pub use entity::*;
pub use geometry::*;
pub use grid::*;
pub use languages::*;
pub use map::*;
pub use namespace::*;
pub use patch::*;
pub use places::*;
pub use playthrough::*;
pub use quest::*;
pub use random::*;
pub use scripts::*;
pub use settings::*;
pub use sprite::*;
pub use table::*;
pub use test_plan::*;

use crate::script::{
    ActorId, AnimationTableId, ConversationId, EntityId, FactionId, ItemId, MapId, NameBankId, NamespaceId, NodeId,
    QuestId, SpriteId, VariableId,
};

#[derive(Debug, Default)]
pub struct World {
    pub settings: Settings,
    pub items: Table<ItemId, Item>,
    pub variables: Table<VariableId, Variable>,
    pub factions: Table<FactionId, Faction>,
    pub actors: Table<ActorId, Actor>,
    pub name_banks: Table<NameBankId, NameBank>,
    pub animation_tables: Table<AnimationTableId, AnimationTable>,
    /// Maps in different folders may share a name: see [`World::find_map`].
    pub maps: Table<MapId, Map>,
    pub entities: List<EntityId, Entity>,
    pub sprites: Table<SpriteId, Sprite>,
    pub conversations: Table<ConversationId, Conversation>,
    pub nodes: List<NodeId, Node>,
    pub namespaces: List<NamespaceId, Namespace>,
    /// Ordered by name, which is the order in which they settle.
    pub quests: Table<QuestId, Quest>,
    pub playthroughs: Vec<Playthrough>,
    pub test_plans: Vec<TestPlan>,
    pub allowances: Vec<Allowance>,
    pub gaps: Gaps,
    /// If there is one, it is the game that the playthroughs play.
    pub rpgmaker: Option<Box<rpgmaker::Data>>,
}

/// Kinds of names that a broken file may hold, so that one which is not found is no fault.
/// (A broken file that is named after what it holds keeps its id, and is marked `broken`.)
#[derive(Clone, Copy, Debug, Default)]
pub struct Gaps {
    /// The manifest: the host's names, the conventions and the player.
    pub settings: bool,
    /// Items, variables, factions, actors, name banks and animation tables.
    pub data: bool,
    pub maps: bool,
    /// Conversations, and the variables that they declare.
    pub conversations: bool,
}

impl World {
    /// Whether every script of the game could be read. Only then can a rule say that nothing does something.
    pub fn has_all_scripts(&self) -> bool {
        !(self.gaps.settings || self.gaps.maps || self.gaps.conversations)
            && self.maps.values().all(|map| !(map.broken || map.objects_unsure))
            && self.conversations.values().all(|conversation| !conversation.broken)
            && self.quests.values().all(|quest| !quest.broken)
    }
}
