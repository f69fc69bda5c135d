//! What happens during an action, and why one may not finish.

use std::fmt;
use std::sync::Arc;

use super::{QuestStatus, Roll};
use crate::diagnostic::Span;
use crate::script::{EntityId, FactionId, ItemId, MapId, NodeId, Place, QuestId, Tile};
use crate::world::{Label, LineTags, World};

/// A line of a conversation, as the player sees it.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub speaker: Option<String>,
    /// The spaces after the speaker's colon, which a Yarn line keeps as they were written.
    pub gap: String,
    pub text: String,
    pub tags: Option<Arc<LineTags>>,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.speaker.iter().try_for_each(|speaker| write!(f, "{speaker}:{}", self.gap))?;
        f.write_str(&self.text)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Message(String),
    Line(Line),
    /// The choices on offer.
    Menu(Vec<String>),
    /// A command of the host's, with its values filled in.
    Command(String),
    Warped(MapId, Tile),
    /// The player holds this many now.
    Item(ItemId, i32),
    Health(i32),
    Rep(FactionId, i32),
    Quest(QuestId, QuestStatus),
    /// The player touched an entity, or used a verb on it.
    Met(EntityId),
    Entered(NodeId),
    /// The choice at this index of the `Choose` at this label.
    Chose(NodeId, Label, usize),
}

impl Event {
    /// One line for a transcript; `None` for what the player would not notice.
    pub fn describe(&self, world: &World) -> Option<String> {
        Some(match self {
            Event::Message(text) => format!("message: {text}"),
            Event::Line(line) => format!("line: {line}"),
            Event::Menu(choices) => format!("choices: {}", choices.join(" | ")),
            Event::Command(command) => format!("command: {command}"),
            Event::Warped(map, tile) => format!("warped to {}", world.address_of(Place::Tile(*map, *tile))),
            Event::Item(item, count) => format!("now holds {count} {}", world.items[*item].id),
            Event::Health(health) => format!("health is now {health}"),
            Event::Rep(faction, rep) => format!("reputation with {} is now {rep}", world.factions[*faction].id),
            Event::Quest(quest, status) => {
                let quest = &world.quests[*quest];
                match status {
                    QuestStatus::Active(stage) => format!("quest {} is at stage {}", quest.id, quest.stages[*stage].id),
                    QuestStatus::Done => format!("quest {} is done", quest.id),
                    QuestStatus::Failed | QuestStatus::NotStarted => format!("quest {} has failed", quest.id),
                }
            }
            Event::Met(_) | Event::Entered(_) | Event::Chose(..) => return None,
        })
    }
}

/// Why an action stopped short. The state is then fit only to be looked at.
#[derive(Clone, Debug, PartialEq)]
pub enum Halt {
    /// It ran into a script or name whose fault loading has reported.
    Broken,
    /// It never comes to rest. The span is a node or quest on the loop.
    Runaway(Span),
    /// A fixed roll that its chance call cannot give.
    ImpossibleRoll(f32, Roll),
    /// Something that only shows in play, such as a warp out of the project's maps.
    Failed(Span, String),
}

impl fmt::Display for Halt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Halt::Broken => f.write_str("play ran into content that has an error"),
            Halt::Runaway(_) => f.write_str("this action never comes to rest"),
            Halt::ImpossibleRoll(value, roll) => {
                write!(f, "`Roll({value})` is not possible: the chance call gives {roll}")
            }
            Halt::Failed(_, reason) => f.write_str(reason),
        }
    }
}
