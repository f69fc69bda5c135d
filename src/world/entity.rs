//! The things that stand on maps.

use super::{Area, CustomData, Direction, ItemCount, Verb};
use crate::diagnostic::{Span, Spanned};
use crate::script::{
    ActorId, Address, ConversationId, Effect, Expr, FactionId, ItemId, MapId, NameBankId, QuestId, Ref, SpriteId, Text,
    Tile,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    /// What addresses call it.
    pub id: Option<Spanned<String>>,
    /// Filled in when the world is assembled.
    pub map: MapId,
    /// The start of the entity or object: its kind, or its opening tag.
    pub span: Span,
    pub area: Area,
    /// What the player sees it called.
    pub name: Option<String>,
    pub sprite: Option<Ref<SpriteId>>,
    pub info: Option<Text>,
    /// It is present only while this holds.
    pub when: Option<Expr>,
    pub kind: EntityKind,
    /// Set for a warp or spot that the manifest's conventions read from one of the game's own objects.
    pub convention: Option<Convention>,
    /// The game's own properties of an entity that was written in an editor, as text, for `inspect`.
    pub properties: Vec<(String, String)>,
    /// The game's own properties, with their types, for the package.
    pub data: CustomData,
    /// What a property that refers to its object holds.
    pub editor_id: Option<String>,
}

/// What the conventions know of an object beyond its place and target.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Convention {
    /// The player must stand on the warp, rather than near it.
    pub step_on: bool,
    /// The spot only takes warps from this map.
    pub from: Option<String>,
    /// What an LDtk entity reference calls it.
    pub reference: Option<String>,
    /// The warp is the way off this side of its map.
    pub edge: Option<Direction>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum EntityKind {
    Spot,
    Warp { to: Address, run: Vec<Effect> },
    Pickup { item: Ref<ItemId>, count: u32, run: Vec<Effect> },
    Chest(Box<Lock>),
    Door(Box<Lock>),
    Npc(Box<Npc>),
    Building(Building),
    Bridge,
    Thing(Thing),
}

/// What chests and doors share. A door has no `items`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lock {
    pub items: Vec<ItemCount>,
    pub key: Option<Ref<ItemId>>,
    pub keep_key: bool,
    /// Steal opens it without its key while this holds.
    pub pick: Option<Expr>,
    pub opens_when: Option<Expr>,
    pub locked_text: Option<Text>,
    pub run: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Npc {
    pub talk: Vec<Ref<ConversationId>>,
    pub quests: Vec<Ref<QuestId>>,
    pub steal: Vec<Effect>,
    pub actor: Option<Ref<ActorId>>,
    pub faction: Option<Ref<FactionId>>,
    pub names: Option<Ref<NameBankId>>,
    pub gender: Gender,
    pub seed: u32,
    pub motion: Option<Motion>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
pub enum Gender {
    #[default]
    Male,
    Female,
}

/// How an NPC moves, in pixels a tick and radians a tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Motion {
    pub span: Span,
    pub speed: f32,
    pub turn: f32,
    pub seeks: Seeks,
}

/// What holds where the author gives no number.
impl Motion {
    pub const PATROL_SPEED: f32 = 2.5;
    pub const PATROL_TURN: f32 = 0.1;
    pub const PATROL_RADIUS: f32 = 20.0;
    pub const FOLLOW_SPEED: f32 = 2.0;
    pub const FOLLOW_TURN: f32 = 0.02;
}

#[derive(Clone, Debug, PartialEq)]
pub enum Seeks {
    /// A patrol. A point is reached once it is nearer than `radius`.
    Points {
        points: Vec<Spanned<(f32, f32)>>,
        radius: f32,
        looping: bool,
    },
    Entity(Address),
    Player,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Building {
    pub door: Option<Spanned<Tile>>,
    pub to: Option<Address>,
    /// From 1 to 20, for a shop.
    pub quality: Option<u8>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thing {
    pub solid: bool,
    pub touch: Vec<Effect>,
    pub grab: Vec<Effect>,
    pub once: bool,
}

impl Entity {
    /// One with nothing but a place and a kind.
    pub fn new(kind: EntityKind, area: Area, span: Span) -> Entity {
        Entity {
            id: None,
            map: MapId::default(),
            span,
            area,
            name: None,
            sprite: None,
            info: None,
            when: None,
            kind,
            convention: None,
            properties: Vec::new(),
            data: CustomData::new(),
            editor_id: None,
        }
    }

    pub fn id_text(&self) -> Option<&str> {
        self.id.as_ref().map(|id| id.value.as_str())
    }

    /// Whether it stops the player while it is present.
    pub fn is_solid(&self) -> bool {
        match &self.kind {
            EntityKind::Chest(_) | EntityKind::Door(_) | EntityKind::Building(_) => true,
            EntityKind::Npc(npc) => npc.motion.is_none(),
            EntityKind::Thing(thing) => thing.solid,
            EntityKind::Spot | EntityKind::Warp { .. } | EntityKind::Pickup { .. } | EntityKind::Bridge => false,
        }
    }

    /// Whether the verb can ever do anything to it.
    pub fn answers_to(&self, verb: Verb) -> bool {
        match (verb, &self.kind) {
            (Verb::Info, _) | (Verb::Grab, EntityKind::Pickup { .. } | EntityKind::Chest(_) | EntityKind::Door(_)) => {
                true
            }
            (Verb::Grab, EntityKind::Thing(thing)) => !thing.grab.is_empty(),
            (Verb::Talk, EntityKind::Npc(npc)) => !npc.talk.is_empty(),
            (Verb::Steal, EntityKind::Npc(npc)) => !npc.steal.is_empty(),
            (Verb::Steal, EntityKind::Chest(lock) | EntityKind::Door(lock)) => lock.pick.is_some(),
            _ => false,
        }
    }

    pub fn npc(&self) -> Option<&Npc> {
        if let EntityKind::Npc(npc) = &self.kind { Some(npc) } else { None }
    }

    pub fn lock(&self) -> Option<&Lock> {
        if let EntityKind::Chest(lock) | EntityKind::Door(lock) = &self.kind { Some(lock) } else { None }
    }

    pub fn motion(&self) -> Option<&Motion> {
        self.npc()?.motion.as_ref()
    }

    /// Where a warp or a building's door leads.
    pub fn destination(&self) -> Option<&Address> {
        match &self.kind {
            EntityKind::Warp { to, .. } => Some(to),
            EntityKind::Building(building) => building.to.as_ref(),
            _ => None,
        }
    }

    /// Its `when`, and its lock's `pick` and `opens_when`.
    pub fn conditions(&self) -> impl Iterator<Item = &Expr> {
        let of_lock = self.lock().into_iter().flat_map(|lock| lock.pick.iter().chain(&lock.opens_when));
        self.when.iter().chain(of_lock)
    }

    /// All of its effects, whatever runs them.
    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        let lists: [&[Effect]; 2] = match &self.kind {
            EntityKind::Warp { run, .. } | EntityKind::Pickup { run, .. } => [run, &[]],
            EntityKind::Chest(lock) | EntityKind::Door(lock) => [&lock.run, &[]],
            EntityKind::Npc(npc) => [&npc.steal, &[]],
            EntityKind::Thing(thing) => [&thing.touch, &thing.grab],
            EntityKind::Spot | EntityKind::Building(_) | EntityKind::Bridge => [&[], &[]],
        };
        lists.into_iter().flatten()
    }

    /// For messages: "the door `gate`", or "the pickup at 3,4".
    pub fn describe(&self) -> String {
        let noun = if self.npc().is_some() { "NPC".to_owned() } else { self.kind.name().to_lowercase() };
        match self.id_text() {
            Some(id) => format!("the {noun} `{id}`"),
            None => format!("the {noun} at {}", self.area.at),
        }
    }
}

impl EntityKind {
    /// As authors write it.
    pub fn name(&self) -> &'static str {
        match self {
            EntityKind::Spot => "Spot",
            EntityKind::Warp { .. } => "Warp",
            EntityKind::Pickup { .. } => "Pickup",
            EntityKind::Chest(_) => "Chest",
            EntityKind::Door(_) => "Door",
            EntityKind::Npc(_) => "Npc",
            EntityKind::Building(_) => "Building",
            EntityKind::Bridge => "Bridge",
            EntityKind::Thing(_) => "Thing",
        }
    }
}
