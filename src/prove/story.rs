//! Tells a softlock in the author's words: the step of no return, what is lost there, and what needed it.

use super::diagram::Set;
use super::model::Held;
use super::search::Search;
use super::slice::Owner;
use super::turn::{Position, Turn};
use crate::diagnostic::Span;
use crate::engine::{Action, Cell, Engine, Event, Mark, QuestStatus};
use crate::script::{EntityId, Place};
use crate::script::{Value, Visits};
use crate::world::VariableRole;
use crate::world::{EntityKind, Instruction, Terrain, Verb};

#[derive(Clone, Debug)]
pub struct Story {
    /// Of the step of no return.
    pub span: Span,
    /// Reads on from "after": "opening the door `shed`".
    pub step: String,
    /// What is lost there, and what needed it if that can be told.
    pub loss: String,
    /// Where the need is written.
    pub need: Option<Span>,
}

/// What a turn is taken on.
#[derive(PartialEq)]
struct Subject {
    span: Span,
    noun: String,
    doing: &'static str,
}

/// `fatal` leads from `before` to where the target is out of reach. `rescue` gets there from
/// `before` instead, and `hopeful` holds the states from which that is not ruled out.
pub fn tell(search: &Search, before: &Position, fatal: &Turn, rescue: &[Turn], hopeful: &[Set]) -> Story {
    let engine = search.sketch.engine();
    let subject = subject_of(engine, fatal);
    let rolls: Vec<String> = fatal.rolls.iter().map(f32::to_string).collect();
    let luck = if rolls.is_empty() { String::new() } else { format!(" with a roll of {}", rolls.join(", ")) };

    let columns = search.sketch.layout.columns.iter().filter(|column| column.pile.is_empty());
    let mut losses: Vec<(u8, Cell, String)> =
        columns.filter_map(|column| loss(engine, column.cell, before, fatal)).collect();
    losses.sort();
    let needer = |cell: Cell| {
        rescue
            .iter()
            .filter(|turn| turn.reads.contains(&cell))
            .map(|turn| subject_of(engine, turn))
            .find(|other| *other != subject)
    };
    // The surest sign of the culprit is that all would be well without that one change.
    let undone = losses.iter().find(|(_, cell, _)| search.holds(hopeful, &with_cell_of(&fatal.after, before, *cell)));
    let is_only_early = undone.is_none()
        && rescue
            .iter()
            .skip(1)
            .any(|turn| subject_of(engine, turn) == subject && turn.deed.action == fatal.deed.action);
    let culprit = undone.or_else(|| losses.iter().find(|(_, cell, _)| needer(*cell).is_some())).or(losses.first());

    let mut healed = fatal.after.clone();
    healed.facts.health = healed.facts.full_health;
    let (loss, need) = match culprit.filter(|_| !is_only_early) {
        Some((rank, cell, lost)) => {
            match needer(*cell).map(|needer| (needer.span, needer.noun)).or_else(|| quest_reading(search, *cell)) {
                Some((span, noun)) if lost.starts_with(&noun) => (format!("{lost}, but is still needed"), Some(span)),
                Some((span, noun)) => (
                    format!("{lost}, and {noun} {}", if *rank == 0 { "needs it" } else { "depends on that" }),
                    Some(span),
                ),
                None => (lost.clone(), None),
            }
        }
        None if search.holds(hopeful, &healed) => {
            (format!("{} health is too little for the way on from there", fatal.after.facts.health), None)
        }
        None => left_behind(search, before, rescue, &subject).map_or(("there is no way back".into(), None), |left| {
            (format!("there is no way back to {}, which is needed first", left.noun), Some(left.span))
        }),
    };
    Story { span: subject.span, step: format!("{} {}{luck}", subject.doing, subject.noun), loss, need }
}

fn with_cell_of(position: &Position, other: &Position, cell: Cell) -> Position {
    let mut position = position.clone();
    match cell {
        Cell::Variable(variable) => position.facts.variables[variable] = other.facts.variables[variable].clone(),
        _ => position.facts.set_number(cell, other.facts.number(cell)),
    }
    position
}

/// The first other thing that the winning line does which changes something.
fn left_behind(search: &Search, before: &Position, rescue: &[Turn], fatal: &Subject) -> Option<Subject> {
    let (engine, layout) = (search.sketch.engine(), &search.sketch.layout);
    let earlier = std::iter::once(before).chain(rescue.iter().map(|turn| &turn.after));
    let gains =
        earlier.zip(rescue).filter(|(earlier, turn)| !layout.held(&earlier.facts).eq(layout.held(&turn.after.facts)));
    gains.map(|(_, turn)| subject_of(engine, turn)).find(|subject| subject != fatal)
}

fn quest_reading(search: &Search, cell: Cell) -> Option<(Span, String)> {
    let quests = &search.sketch.engine().world.quests;
    search.sketch.slice.links.owners().find_map(|(owner, cells)| match owner {
        Owner::Quest(quest) if cells.contains(&cell) && cell != Cell::Quest(quest) => {
            Some((quests[quest].span, format!("the quest `{}`", quests[quest].id)))
        }
        _ => None,
    })
}

/// How a turn changed a cell, with how likely such a change is to do harm: the lower the likelier.
fn loss(engine: &Engine, cell: Cell, before: &Position, turn: &Turn) -> Option<(u8, Cell, String)> {
    let (world, was, now) = (engine.world, Held::of(&before.facts, cell), Held::of(&turn.after.facts, cell));
    let (old, new) = (was.whole().unwrap_or_default(), now.whole().unwrap_or_default());
    let (rank, words) = match cell {
        _ if was == now => return None,
        Cell::Item(item) => {
            let item = &world.items[item];
            let counted = |count| format!("{count} {}", if count == 1 { &item.name } else { &item.plural });
            match (old, new) {
                (1, 0) => (0, format!("the player's only {} is spent", item.name)),
                _ if new < old => (0, format!("the player is left with {}", counted(new))),
                _ => (6, format!("the player now holds {}", counted(new))),
            }
        }
        Cell::Health => (if new < old { 1 } else { 8 }, format!("the player is left with {new} health")),
        Cell::Rep(faction) => {
            (if new < old { 2 } else { 6 }, format!("reputation with {} goes to {new}", world.factions[faction].name))
        }
        Cell::Entity(entity) => {
            let is_own = turn.events.contains(&Event::Met(entity));
            let fate = if turn.after.facts.marks[entity] == Mark::Removed && !is_own {
                "is gone for good"
            } else {
                "is used up"
            };
            (if is_own { 7 } else { 2 }, format!("{} {fate}", world.entities[entity].describe()))
        }
        Cell::Variable(id) => {
            let name = &world.variables[id].id;
            let words = match (world.variables[id].role, Visits::held_by(name)) {
                (VariableRole::Hidden, Some((_, title))) => format!("the node `{title}` counts as visited"),
                (VariableRole::Hidden, None) if was == Held::Value(Value::Bool(false)) => "a `once` is used up".into(),
                (VariableRole::Hidden, None) => "a group moves on to its next member".into(),
                _ => format!("`{name}` becomes {}", turn.after.facts.variables[id].literal()),
            };
            (4, words)
        }
        Cell::Quest(quest) => {
            let (status, quest) = (turn.after.facts.quests[quest], &world.quests[quest]);
            match status {
                QuestStatus::Active(stage) => {
                    (5, format!("the quest `{}` enters the stage `{}`", quest.id, quest.stages[stage].id))
                }
                QuestStatus::Failed => (3, format!("the quest `{}` fails", quest.id)),
                QuestStatus::Done | QuestStatus::NotStarted => (5, format!("the quest `{}` is done", quest.id)),
            }
        }
        Cell::Input(_) | Cell::Formula(_) | Cell::FullHealth => return None,
    };
    Some((rank, cell, words))
}

fn subject_of(engine: &Engine, turn: &Turn) -> Subject {
    let (world, (map, tile)) = (engine.world, turn.deed.from);
    let met =
        turn.events.iter().rev().find_map(|event| if let Event::Met(entity) = event { Some(*entity) } else { None });
    let chosen = turn.events.iter().find_map(|event| {
        let Event::Chose(node, label, index) = *event else { return None };
        if let Instruction::Choose(choices) = &world.nodes[node].code[label] {
            Some(&choices[index].line.text)
        } else {
            None
        }
    });
    match (turn.deed.action, chosen, met) {
        (_, Some(text), _) => {
            Subject { span: text.span, noun: format!("the choice \"{}\"", text.outline().trim()), doing: "taking" }
        }
        (Action::Use(verb, entity), ..) => entity_subject(engine, entity, Some(verb)),
        (_, _, Some(entity)) => entity_subject(engine, entity, None),
        (Action::Step(direction), ..) => {
            let ground = match world.maps[map].terrain.get(direction.from(tile)) {
                Some(Terrain::Hazard) => "hazard at",
                Some(Terrain::Ledge(_)) => "ledge at",
                _ => "tile",
            };
            let noun = format!("the {ground} `{}`", world.address_of(Place::Tile(map, direction.from(tile))));
            Subject { span: world.maps[map].span_of(direction.from(tile)), noun, doing: "stepping onto" }
        }
        _ => Subject {
            span: world.settings.manifest.unwrap_or_default(),
            noun: "one of the host's values".into(),
            doing: "a change in",
        },
    }
}

fn entity_subject(engine: &Engine, id: EntityId, verb: Option<Verb>) -> Subject {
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
