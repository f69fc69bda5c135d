//! The plain values that a game takes and gives, and what each is inside the engine.

use crate::engine::{self, QuestStatus};
use crate::script;
use crate::world::{self, CustomData, World};

/// A way to step, or a key that is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Direction {
    /// Toward smaller `y`.
    Up,
    /// Toward larger `y`.
    Down,
    /// Toward smaller `x`.
    Left,
    /// Toward larger `x`.
    Right,
}

/// What the player can do to an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verb {
    /// Opens a conversation of an NPC's.
    Talk,
    /// Takes, opens or uses it.
    Grab,
    /// Robs an NPC, or picks a lock.
    Steal,
    /// Says what it is, from anywhere on its map.
    Info,
}

/// The value of a variable.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// True or false.
    Bool(bool),
    /// Scripts compute in 32 bits.
    Number(f32),
    /// Text.
    Text(String),
}

/// Something that happened, for the game to show or carry out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A short notice, such as "Picked up a gold coin."
    Message(String),
    /// A line of a conversation.
    #[non_exhaustive]
    Line {
        /// Who says it.
        speaker: Option<String>,
        /// What is said.
        text: String,
        /// Its `#line:` tag in Yarn, without the `#`.
        id: Option<String>,
        /// Its other hashtags, without their `#`.
        tags: Vec<String>,
    },
    /// A command of the host's, with its values filled in.
    Command(String),
    /// The player was moved to another place.
    #[non_exhaustive]
    Warped {
        /// The id of the map.
        map: String,
        /// The tile's x and y.
        tile: (i32, i32),
    },
    /// The player gained or lost some of an item.
    #[non_exhaustive]
    Item {
        /// The id of the item.
        item: String,
        /// How many are held now.
        count: u32,
    },
    /// A quest entered a stage.
    #[non_exhaustive]
    QuestStage {
        /// The id of the quest.
        quest: String,
        /// The id of the stage.
        stage: String,
    },
    /// The quest with this id is done.
    QuestDone(String),
    /// The quest with this id has failed.
    QuestFailed(String),
}

/// An entity that is present on the player's map.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entity<'p> {
    /// Its place among its map's `entities` in `game.json`, which is how [`Game::act`](super::Game::act) names it.
    pub index: usize,
    /// What addresses call it.
    pub id: Option<&'p str>,
    /// The id of its sprite.
    pub sprite: Option<&'p str>,
    /// The top left of its cell, in pixels.
    pub pixel: (f32, f32),
    /// Whether the player is near enough to talk, grab or steal.
    pub within_reach: bool,
    /// The author's own properties: those that are not fields of the entity.
    pub properties: &'p CustomData,
    /// What a property that refers to it holds.
    pub editor_id: Option<&'p str>,
}

/// A choice that is on offer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice<'p> {
    /// What the player reads.
    pub text: String,
    /// Its `#line:` tag in Yarn, without the `#`.
    pub id: Option<&'p str>,
    /// Its other hashtags, without their `#`.
    pub tags: &'p [String],
}

/// An active quest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JournalEntry<'p> {
    /// Its id.
    pub quest: &'p str,
    /// Its title.
    pub title: &'p str,
    /// The journal text of its stage.
    pub text: Option<String>,
}

impl Direction {
    pub(super) fn lower(self) -> world::Direction {
        match self {
            Direction::Up => world::Direction::Up,
            Direction::Down => world::Direction::Down,
            Direction::Left => world::Direction::Left,
            Direction::Right => world::Direction::Right,
        }
    }
}

impl Verb {
    pub(super) fn lower(self) -> world::Verb {
        match self {
            Verb::Talk => world::Verb::Talk,
            Verb::Grab => world::Verb::Grab,
            Verb::Steal => world::Verb::Steal,
            Verb::Info => world::Verb::Info,
        }
    }
}

impl Value {
    pub(super) fn of(value: &script::Value) -> Value {
        match value {
            script::Value::Bool(value) => Value::Bool(*value),
            script::Value::Number(number) => Value::Number(*number),
            script::Value::Text(text) => Value::Text(text.to_string()),
        }
    }

    pub(super) fn lower(self) -> script::Value {
        match self {
            Value::Bool(value) => script::Value::Bool(value),
            Value::Number(number) => script::Value::Number(number),
            Value::Text(text) => script::Value::Text(text.into()),
        }
    }
}

impl Event {
    /// `None` for what a game reads off the state instead, and for the engine's own notes.
    pub(super) fn of(event: engine::Event, world: &World) -> Option<Event> {
        Some(match event {
            engine::Event::Message(text) => Event::Message(text),
            engine::Event::Line(line) => {
                let tags = line.tags.as_deref().cloned().unwrap_or_default();
                Event::Line { speaker: line.speaker, text: line.text, id: tags.id, tags: tags.others }
            }
            engine::Event::Command(command) => Event::Command(command),
            engine::Event::Warped(map, tile) => {
                Event::Warped { map: world.maps[map].id.clone(), tile: (tile.x, tile.y) }
            }
            engine::Event::Item(item, count) => {
                Event::Item { item: world.items[item].id.clone(), count: count.unsigned_abs() }
            }
            engine::Event::Quest(id, status) => {
                let quest = world.quests[id].id.clone();
                match status {
                    QuestStatus::Active(stage) => {
                        Event::QuestStage { quest, stage: world.quests[id].stages[stage].id.clone() }
                    }
                    QuestStatus::Done => Event::QuestDone(quest),
                    QuestStatus::Failed | QuestStatus::NotStarted => Event::QuestFailed(quest),
                }
            }
            _ => return None,
        })
    }
}
