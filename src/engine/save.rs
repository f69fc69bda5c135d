//! The save file: a whole state as JSON that refers to content by name, so that it outlives edits to the game.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::pixel::Body;
use super::time::Clock;
use super::{Dice, Engine, Mark, Mover, QuestStatus, State, Talk};
use crate::script::{EntityId, Id, MapId, NodeId, Tile, Value};
use crate::world::{Instruction, Label, Movement, PixelMovement, REP_LIMIT, Setup, Table, World};

const FORMAT: u32 = 1;

/// A saved game. What it leaves out is as at the start of a game.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename = "Save")]
pub struct SaveFile {
    format: u32,
    map: String,
    tile: (i32, i32),
    health: i32,
    full_health: i32,
    /// The player's `health`, `stamina` and `mana`, as they were rolled.
    formulas: BTreeMap<String, i32>,
    items: BTreeMap<String, i32>,
    variables: BTreeMap<String, SavedValue>,
    /// The value of each call of the host's that can give several.
    host: BTreeMap<String, SavedValue>,
    reputation: BTreeMap<String, i8>,
    quests: BTreeMap<String, SavedQuest>,
    /// Chests and doors that were opened, and NPCs who were robbed.
    used: Vec<String>,
    removed: Vec<String>,
    talk: Option<SavedTalk>,
    /// The shop whose quality has just been shown.
    popup: Option<String>,
    dice: Dice,
    movement: SavedMovement,
    clock: Clock,
    /// The top left of the player's cell, under pixel movement.
    pixel: (f32, f32),
    contacts: Vec<String>,
    movers: BTreeMap<String, Mover>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
enum SavedValue {
    Bool(bool),
    Number(f32),
    Text(String),
    /// `inf`, `-inf` or `NaN`, which JSON has no numbers for.
    Special {
        number: String,
    },
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum SavedQuest {
    Stage(String),
    Done,
    Failed,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum SavedMovement {
    Grid { delay: u32 },
    Pixel { speed: f32, hitbox: (i32, i32, u32, u32), talk_radius: f32 },
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct SavedTalk {
    /// Each node with an unfinished detour, then the one that waits for a choice.
    frames: Vec<SavedFrame>,
    /// The place of each choice on offer among all of its menu's, from 0, and its text.
    choices: Vec<(usize, String)>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct SavedFrame {
    node: String,
    /// Which of the node's menus and detours it stands at, from 0.
    pause: usize,
}

impl From<&Value> for SavedValue {
    fn from(value: &Value) -> SavedValue {
        match value {
            Value::Bool(value) => SavedValue::Bool(*value),
            Value::Number(number) if number.is_finite() => SavedValue::Number(*number),
            Value::Number(number) => SavedValue::Special { number: number.to_string() },
            Value::Text(text) => SavedValue::Text(text.to_string()),
        }
    }
}

impl From<SavedValue> for Value {
    fn from(saved: SavedValue) -> Value {
        match saved {
            SavedValue::Bool(value) => Value::Bool(value),
            SavedValue::Number(number) => Value::Number(number),
            SavedValue::Special { number } => Value::Number(number.parse().unwrap_or(f32::NAN)),
            SavedValue::Text(text) => Value::Text(text.into()),
        }
    }
}

/// The names that a save knows maps, entities and nodes by. Where several would share one, the
/// later ones get `#2`, `#3` and so on.
struct Keys {
    maps: Table<MapId, String>,
    entities: Table<EntityId, String>,
    nodes: Table<NodeId, String>,
}

fn unique<I: Id>(names: impl Iterator<Item = String>) -> Table<I, String> {
    let mut table = Table::default();
    let mut uses = BTreeMap::new();
    for name in names {
        let count = *uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        let key = if count == 1 { name } else { format!("{name}#{count}") };
        table.insert(key.clone(), key);
    }
    table
}

impl Keys {
    fn of(world: &World) -> Keys {
        let maps: Table<MapId, String> = unique(world.maps.values().map(|map| map.id.clone()));
        let entities = unique(world.entities.values().map(|entity| match entity.id_text() {
            Some(id) => format!("{}:{id}", maps[entity.map]),
            None => format!("{}:{}@{}", maps[entity.map], entity.kind.name(), entity.area.at),
        }));
        let nodes = unique(
            world.nodes.values().map(|node| format!("{}:{}", world.conversations[node.conversation].id, node.id)),
        );
        Keys { maps, entities, nodes }
    }
}

/// The labels at which a node can stand between actions: just past each menu and detour.
fn pauses(world: &World, node: NodeId) -> impl Iterator<Item = Label> {
    let pauses = |instruction: &Instruction| {
        matches!(
            instruction,
            Instruction::Choose(_) | Instruction::Detour(_) | Instruction::Computed { returns: true, .. }
        )
    };
    world.nodes[node]
        .code
        .iter()
        .enumerate()
        .filter(move |(_, instruction)| pauses(instruction))
        .map(|(label, _)| label + 1)
}

pub fn write(engine: &Engine, state: &State) -> String {
    let world = engine.world;
    let facts = &state.facts;
    let keys = Keys::of(engine.world);
    let marked = |wanted| {
        facts.marks.iter().filter(|(_, mark)| **mark == wanted).map(|(id, _)| keys.entities[id].clone()).collect()
    };
    let frame = |&(node, label): &(NodeId, Label)| SavedFrame {
        node: keys.nodes[node].clone(),
        pause: pauses(world, node).take_while(|&pause| pause < label).count(),
    };
    let quest = |(id, quest): (_, &crate::world::Quest)| match facts.quests[id] {
        QuestStatus::NotStarted => None,
        QuestStatus::Active(stage) => Some((quest.id.clone(), SavedQuest::Stage(quest.stages[stage].id.clone()))),
        QuestStatus::Done => Some((quest.id.clone(), SavedQuest::Done)),
        QuestStatus::Failed => Some((quest.id.clone(), SavedQuest::Failed)),
    };
    let save = SaveFile {
        format: FORMAT,
        map: keys.maps[state.scene.map].clone(),
        tile: (state.scene.tile.x, state.scene.tile.y),
        health: facts.health,
        full_health: facts.full_health,
        formulas: world
            .player_formulas()
            .iter()
            .map(|formula| formula.0.clone())
            .zip(facts.formulas.iter().copied())
            .collect(),
        items: world
            .items
            .iter()
            .map(|(id, item)| (item.id.clone(), facts.items[id]))
            .filter(|entry| entry.1 > 0)
            .collect(),
        variables: (world.variables.iter().filter(|(id, variable)| facts.variables[*id] != variable.initial))
            .map(|(id, variable)| (variable.id.clone(), (&facts.variables[id]).into()))
            .collect(),
        host: engine
            .inputs()
            .iter()
            .zip(&facts.inputs)
            .map(|((call, input), &index)| (call.clone(), (&input.values[index as usize]).into()))
            .collect(),
        reputation: world.factions.iter().map(|(id, faction)| (faction.id.clone(), facts.rep[id])).collect(),
        quests: world.quests.iter().filter_map(quest).collect(),
        used: marked(Mark::Used),
        removed: marked(Mark::Removed),
        talk: state.scene.talk.as_ref().map(|talk| SavedTalk {
            frames: talk.frames.iter().map(frame).collect(),
            choices: talk.offered.iter().copied().zip(state.choices.iter().cloned()).collect(),
        }),
        popup: state.scene.popup.map(|shop| keys.entities[shop].clone()),
        dice: state.dice.clone(),
        movement: match state.movement {
            Movement::Grid { delay } => SavedMovement::Grid { delay },
            Movement::Pixel(PixelMovement { speed, hitbox, talk_radius }) => {
                SavedMovement::Pixel { speed, hitbox, talk_radius }
            }
        },
        clock: state.clock.clone(),
        pixel: state.body.position,
        contacts: state.body.contacts.iter().map(|&entity| keys.entities[entity].clone()).collect(),
        movers: engine
            .movers()
            .iter()
            .map(|&entity| keys.entities[entity].clone())
            .zip(state.movers.iter().copied())
            .collect(),
    };
    serde_json::to_string_pretty(&save).unwrap_or_else(|_| unreachable!("every key is text"))
}

fn find<I: Id, T>(table: &Table<I, T>, noun: &str, name: &str) -> Result<I, String> {
    table.find(name).ok_or_else(|| format!("it names the {noun} `{name}`, which this game does not have"))
}

/// `Err` says why the text is no save of this game. Nothing in a save is dropped in silence.
pub fn read(engine: &Engine, text: &str) -> Result<State, String> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let unreadable = |error| format!("it is not a save file: {error}");
    let Versioned { format } = serde_json::from_str(text).map_err(unreadable)?;
    if format != FORMAT {
        return Err(format!("it has format {format}, and this release reads format {FORMAT}"));
    }
    let mut save: SaveFile = serde_json::from_str(text).map_err(unreadable)?;
    let keys = Keys::of(engine.world);
    let map = find(&keys.maps, "map", &save.map)?;
    let tile = Tile::new(save.tile.0, save.tile.1);
    if engine.world.maps[map].terrain.get(tile).is_none() {
        return Err(format!("its tile {tile} is off the map `{}`", save.map));
    }
    let mut state = State::new(engine, &Setup::default(), map, tile);
    save.restore_facts(engine, &keys, &mut state)?;
    let entity = |key: &String| find(&keys.entities, "entity", key);
    if let Some(talk) = save.talk {
        state.scene.talk = Some(talk.restore(engine.world, &keys)?);
        state.choices = talk.choices.into_iter().map(|(_, text)| text).collect();
    }
    state.scene.popup = save.popup.as_ref().map(entity).transpose()?;
    state.body = Body { position: save.pixel, contacts: save.contacts.iter().map(entity).collect::<Result<_, _>>()? };
    for (key, mover) in &save.movers {
        let index = engine
            .movers()
            .binary_search(&entity(key)?)
            .map_err(|_| format!("`{key}` no longer patrols or follows"))?;
        state.movers[index] = *mover;
    }
    let movement = match save.movement {
        SavedMovement::Grid { delay } => Movement::Grid { delay },
        SavedMovement::Pixel { speed, hitbox, talk_radius } => {
            Movement::Pixel(PixelMovement { speed, hitbox, talk_radius })
        }
    };
    Ok(State { dice: save.dice, clock: save.clock, movement, ..state })
}

impl SaveFile {
    fn restore_facts(&mut self, engine: &Engine, keys: &Keys, state: &mut State) -> Result<(), String> {
        let world = engine.world;
        let facts = &mut state.facts;
        facts.full_health = self.full_health.max(0);
        facts.health = self.health.clamp(0, facts.full_health);
        for (value, (name, _)) in facts.formulas.iter_mut().zip(world.player_formulas()) {
            *value = self.formulas.get(name).copied().unwrap_or(*value);
        }
        facts.items = world.items.map(|_| 0);
        for (name, count) in &self.items {
            facts.items[find(&world.items, "item", name)?] = *count.max(&0);
        }
        for (name, saved) in std::mem::take(&mut self.variables) {
            let id = find(&world.variables, "variable", &name)?;
            let value = Value::from(saved);
            if !value.kind().fits(world.variables[id].kind) {
                return Err(format!(
                    "its `{name}` is {}, and this game's is {}",
                    value.kind(),
                    world.variables[id].kind
                ));
            }
            facts.variables[id] = value;
        }
        for (index, (call, input)) in facts.inputs.iter_mut().zip(engine.inputs()) {
            let saved = self.host.remove(call).map(Value::from);
            *index = input.values.iter().position(|value| Some(value) == saved.as_ref()).unwrap_or(0) as i32;
        }
        for (name, rep) in &self.reputation {
            facts.rep[find(&world.factions, "faction", name)?] = *rep.clamp(&-REP_LIMIT, &REP_LIMIT);
        }
        for (name, saved) in &self.quests {
            let id = find(&world.quests, "quest", name)?;
            facts.quests[id] = match saved {
                SavedQuest::Stage(stage) => QuestStatus::Active(
                    world.quests[id]
                        .find_stage(stage)
                        .ok_or_else(|| format!("the quest `{name}` has no stage `{stage}`"))?,
                ),
                SavedQuest::Done => QuestStatus::Done,
                SavedQuest::Failed => QuestStatus::Failed,
            };
        }
        for (key, mark) in
            (self.used.iter().map(|key| (key, Mark::Used))).chain(self.removed.iter().map(|key| (key, Mark::Removed)))
        {
            facts.marks[find(&keys.entities, "entity", key)?] = mark;
        }
        Ok(())
    }
}

impl SavedTalk {
    fn restore(&self, world: &World, keys: &Keys) -> Result<Talk, String> {
        let changed = || "the conversation that it was saved in has changed".to_owned();
        let frame = |saved: &SavedFrame| {
            let node = find(&keys.nodes, "node", &saved.node)?;
            Ok((node, pauses(world, node).nth(saved.pause).ok_or_else(changed)?))
        };
        let frames = self.frames.iter().map(frame).collect::<Result<Vec<_>, String>>()?;
        let offered: Vec<usize> = self.choices.iter().map(|choice| choice.0).collect();
        match frames.last().map(|&(node, label)| &world.nodes[node].code[label - 1]) {
            Some(Instruction::Choose(choices)) if offered.iter().max().is_some_and(|&last| last < choices.len()) => {
                Ok(Talk { frames, offered })
            }
            _ => Err(changed()),
        }
    }
}
