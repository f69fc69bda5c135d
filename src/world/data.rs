//! Items, variables, factions, actors and name banks.

use super::CustomData;
use crate::diagnostic::Span;
use crate::script::{FactionId, ItemId, NamespaceId, Ref, Type, Value};

#[derive(Clone, Debug)]
pub struct Item {
    pub id: String,
    pub span: Span,
    pub name: String,
    pub plural: String,
    pub max: u32,
    pub data: CustomData,
}

impl Item {
    pub const DEFAULT_MAX: u32 = 999_999;

    /// One of which nothing is known but its id.
    pub fn plain(id: &str, span: Span) -> Item {
        Item {
            id: id.to_owned(),
            span,
            name: id.to_owned(),
            plural: format!("{id}s"),
            max: Item::DEFAULT_MAX,
            data: CustomData::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ItemCount {
    pub item: Ref<ItemId>,
    pub count: u32,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// With its `$`, unless it is hidden. No two variables share one: where several Yarn projects use
    /// a name, each one's is prefixed with the project's.
    pub id: String,
    pub span: Span,
    pub kind: Type,
    pub initial: Value,
    pub role: VariableRole,
    /// Set if only one Yarn project knows it.
    pub namespace: Option<NamespaceId>,
}

/// Who may read and set a variable. All are stored, read and set alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VariableRole {
    /// The author's.
    #[default]
    Story,
    /// The game's own code may set or read it at any time.
    Host,
    /// Yarn's own record of a `once`, a visit or a view.
    Hidden,
    /// A hidden view count that only decides which lines are shown, never what happens.
    Wording,
}

#[derive(Clone, Debug)]
pub struct Faction {
    pub id: String,
    pub span: Span,
    pub name: String,
    /// One person, whose NPCs go by the faction's name.
    pub individual: bool,
    pub rep: i8,
    pub allies: Vec<Ref<FactionId>>,
    pub enemies: Vec<Ref<FactionId>>,
}

/// Reputation stays within plus and minus this.
pub const REP_LIMIT: i8 = 100;

#[derive(Clone, Debug)]
pub struct Actor {
    pub id: String,
    pub span: Span,
    pub name: Option<String>,
    pub attributes: Vec<(String, i32)>,
    /// Those of `health`, `stamina` and `mana` that it has, in that order.
    pub formulas: Vec<(String, Formula)>,
    pub data: CustomData,
}

/// `"base|ATTRIBUTE|N"`, with the attribute already added to the base.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Formula {
    pub base: i32,
    /// The sides of the die that is added; 0 for none.
    pub die: u32,
}

impl super::World {
    pub fn player_actor(&self) -> Option<&Actor> {
        Some(&self.actors[self.settings.player.actor.as_ref()?.id()?])
    }

    /// The player's `health`, `stamina` and `mana`, as far as they are rolled.
    pub fn player_formulas(&self) -> &[(String, Formula)] {
        self.player_actor().map_or(&[], |actor| &actor.formulas)
    }
}

impl Actor {
    /// Every name that `attribute` takes.
    pub fn attribute_names(&self) -> impl Iterator<Item = &str> {
        self.attributes.iter().map(|entry| entry.0.as_str()).chain(self.formulas.iter().map(|entry| entry.0.as_str()))
    }
}

/// Each list holds the choices for one part of a name. None is empty.
#[derive(Clone, Debug)]
pub struct NameBank {
    pub id: String,
    pub span: Span,
    pub male: Vec<Vec<String>>,
    pub female: Vec<Vec<String>>,
    pub surname: Vec<Vec<String>>,
}
