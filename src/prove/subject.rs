//! The author's words for what a turn is taken on, and for amounts of things.

use super::model::Attempt;
use crate::diagnostic::Span;
use crate::engine::{Action, Engine, Event};
use crate::script::{EntityId, NodeId, Place};
use crate::world::{EntityKind, Instruction, Item, Label, Terrain, Verb};

/// What a turn is taken on.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    pub span: Span,
    /// "the door `shed`".
    pub noun: String,
    /// "opening".
    pub doing: &'static str,
}

impl Subject {
    /// `events` are those of the turn.
    pub fn of(engine: &Engine, attempt: Attempt, events: &[Event]) -> Subject {
        if let Some(choice) = chosen(events).and_then(|choice| Subject::of_choice(engine, choice)) {
            return choice;
        }
        let met = events.iter().rev().find_map(|event| if let Event::Met(id) = event { Some(*id) } else { None });
        let world = engine.world;
        match (attempt.action, met) {
            (Action::Use(verb, entity), _) => Subject::of_entity(engine, entity, Some(verb)),
            (_, Some(entity)) => Subject::of_entity(engine, entity, None),
            (Action::Step(direction), None) => {
                let (map, from) = attempt.from;
                let tile = direction.from(from);
                let is_gate =
                    |&&id: &&EntityId| world.entities[id].is_solid() || world.entities[id].kind == EntityKind::Bridge;
                if let Some(&gate) = engine.occupants(map, tile).iter().find(is_gate) {
                    let passed = Subject::of_entity(engine, gate, None);
                    return Subject { noun: format!("the way past {}", passed.noun), doing: "taking", ..passed };
                }
                let ground = match world.maps[map].terrain.get(tile) {
                    Some(Terrain::Hazard) => "hazard at",
                    Some(Terrain::Ledge(_)) => "ledge at",
                    _ => "tile",
                };
                let noun = format!("the {ground} `{}`", world.address_of(Place::Tile(map, tile)));
                Subject { span: world.maps[map].span_of(tile), noun, doing: "stepping onto" }
            }
            _ => Subject {
                span: world.settings.manifest.unwrap_or_default(),
                noun: "one of the host's values".into(),
                doing: "a change in",
            },
        }
    }

    pub fn of_choice(engine: &Engine, (node, label, index): (NodeId, Label, usize)) -> Option<Subject> {
        let Instruction::Choose(choices) = &engine.world.nodes[node].code[label] else { return None };
        let text = &choices.get(index)?.line.text;
        Some(Subject { span: text.span, noun: format!("the choice \"{}\"", text.outline().trim()), doing: "taking" })
    }

    pub fn of_entity(engine: &Engine, id: EntityId, verb: Option<Verb>) -> Subject {
        let entity = &engine.world.entities[id];
        let doing = match (verb, &entity.kind) {
            (Some(Verb::Talk), _) => "talking to",
            (Some(Verb::Steal), EntityKind::Npc(_)) => "stealing from",
            (Some(Verb::Steal), _) => "picking the lock of",
            (_, EntityKind::Pickup { .. }) => "taking",
            (_, EntityKind::Chest(_) | EntityKind::Door(_)) => "opening",
            (_, EntityKind::Warp { .. } | EntityKind::Building(_)) => "entering",
            (Some(Verb::Grab), _) => "grabbing",
            _ => "touching",
        };
        let noun = match entity.id_text() {
            Some(_) => entity.describe(),
            None => {
                format!("the {} at `{}`", entity.kind.name().to_lowercase(), engine.world.address_of(Place::Entity(id)))
            }
        };
        Subject { span: entity.span, noun, doing }
    }

    /// Reads on from "after": "opening the door `shed` with a roll of 3".
    pub fn step(&self, rolls: &[f32]) -> String {
        let rolls: Vec<String> = rolls.iter().map(f32::to_string).collect();
        let luck = if rolls.is_empty() { String::new() } else { format!(" with a roll of {}", rolls.join(", ")) };
        format!("{} {}{luck}", self.doing, self.noun)
    }
}

/// The choice that was taken: its node, the label of its menu, and its index there.
pub fn chosen(events: &[Event]) -> Option<(NodeId, Label, usize)> {
    events.iter().find_map(|event| match *event {
        Event::Chose(node, label, index) => Some((node, label, index)),
        _ => None,
    })
}

/// "no gold", "1 key", "3 gold coins". A plural that the author did not write is not used, as it may be "golds".
pub fn amount_of(item: &Item, count: i64) -> String {
    let is_guessed = item.plural == format!("{}s", item.name);
    match count {
        0 => format!("no {}", item.name),
        1 => format!("1 {}", item.name),
        _ if is_guessed => format!("{count} × {}", item.name),
        _ => format!("{count} {}", item.plural),
    }
}
