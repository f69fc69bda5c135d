//! The library's `Game`. It wraps the engine in names and plain values, so that the engine stays free to change.

mod values;

use std::fmt;

pub use values::{Choice, Direction, Entity, Event, JournalEntry, Value, Verb};

use super::{MapData, Package};
use crate::diagnostic::Error;
use crate::engine::{self, Action, Cell, Engine, Halt, Keys, save};
use crate::script::{self, EntityId, Id};
use crate::world::{self, Instruction, Movement, Setup, Table};

/// One game in progress, by the same rules as `questwright simulate`.
///
/// An action that fails with [`Error::Play`] leaves the game as it was. One that the rules do not
/// allow just now, such as a step during a conversation, does nothing.
#[derive(Clone)]
pub struct Game<'p> {
    package: &'p Package,
    inner: engine::Game<'p>,
}

fn halted(halt: Halt) -> Error {
    Error::Play(halt.to_string())
}

fn find<I: Id, T>(table: &Table<I, T>, noun: &str, name: &str) -> Result<I, Error> {
    table.find(&script::normalized(name)).ok_or_else(|| Error::Play(format!("the game has no {noun} `{name}`")))
}

impl Package {
    /// Starts a new game. The same seed and actions always give the same game.
    pub fn start(&self, seed: u64) -> Result<Game<'_>, Error> {
        let engine = Engine::new(&self.world);
        let setup = Setup { seed, ..Setup::default() };
        engine::Game::start(&engine, &setup).map(|inner| Game { package: self, inner }).map_err(halted)
    }

    /// Goes on from what [`Game::save`] gave. A save names content by its ids, so it outlives most edits to the game.
    pub fn resume(&self, save: &str) -> Result<Game<'_>, Error> {
        let engine = Engine::new(&self.world);
        let state = save::read(&engine, save).map_err(|fault| Error::Play(format!("cannot load the save: {fault}")))?;
        Ok(Game { package: self, inner: engine::Game::resume(&engine, state) })
    }
}

/// Actions.
impl<'p> Game<'p> {
    fn attempt(&mut self, action: impl FnOnce(&mut engine::Game<'p>) -> Result<(), Halt>) -> Result<(), Error> {
        let state = self.inner.state.clone();
        let events = self.inner.events.len();
        action(&mut self.inner).map_err(|halt| {
            self.inner.state = state;
            self.inner.events.truncate(events);
            halted(halt)
        })
    }

    /// Passes 1/60 of a second with these keys held: the heart of a real-time game.
    pub fn tick(&mut self, held: &[Direction]) -> Result<(), Error> {
        let held: Vec<_> = held.iter().map(|key| key.lower()).collect();
        self.attempt(|game| game.tick(Keys::held(&held)))
    }

    /// Tries one whole step to a neighbouring tile, for a turn-based game. On the grid it passes no time.
    pub fn step(&mut self, direction: Direction) -> Result<(), Error> {
        let direction = direction.lower();
        self.attempt(|game| {
            if let Movement::Grid { .. } = game.state.movement {
                return game.grid_step(direction).map(drop);
            }
            let tile = direction.from(game.state.scene.tile);
            game.stop_pushing();
            while game.stride(direction, tile)? {}
            Ok(())
        })
    }

    /// Uses a verb on the entity with this [`Entity::index`], which must be present and within reach.
    pub fn act(&mut self, verb: Verb, entity: usize) -> Result<(), Error> {
        let verb = verb.lower();
        let reached = self
            .inner
            .map()
            .entities
            .iter()
            .nth(entity)
            .filter(|&id| self.inner.reaches(verb, id) && self.inner.is_present(id));
        let id = reached.ok_or_else(|| Error::Play(format!("entity {entity} is absent or out of reach")))?;
        self.attempt(|game| game.act(Action::Use(verb, id)))
    }

    /// Takes one of the [`Game::choices`], counted from 0.
    pub fn choose(&mut self, choice: usize) -> Result<(), Error> {
        if choice >= self.choices().len() {
            return Err(Error::Play(format!("choice {choice} is not on offer")));
        }
        self.attempt(|game| game.act(Action::Choose(choice)))
    }

    /// Opens a conversation by its id, with no NPC.
    pub fn open(&mut self, conversation: &str) -> Result<(), Error> {
        let id = find(&self.inner.world().conversations, "conversation", conversation)?;
        self.attempt(|game| game.act(Action::Open(id)))
    }

    /// Sets how many of an item the player holds, up to its `max`.
    pub fn set_count(&mut self, item: &str, count: u32) -> Result<(), Error> {
        let id = find(&self.inner.world().items, "item", item)?;
        let count = engine::count(count.min(self.inner.world().items[id].max));
        self.attempt(|game| game.act(Action::Host(Cell::Item(id), count)))
    }

    /// Sets a variable, named with its `$`, to a value of its own type.
    pub fn set_variable(&mut self, name: &str, value: Value) -> Result<(), Error> {
        let id = find(&self.inner.world().variables, "variable", name)?;
        let value = value.lower();
        let kind = self.inner.world().variables[id].kind;
        if !value.kind().fits(kind) {
            return Err(Error::Play(format!("`{name}` is {kind}, not {}", value.kind())));
        }
        self.attempt(|game| {
            game.state.facts.variables[id] = value;
            game.act(Action::Begin)
        })
    }

    /// Sets what a call of the host's, written as in a condition (`is_night()`, `owns('boat')`), gives from now on.
    /// The manifest must list several values for its function, and this must be one of them.
    pub fn set_call(&mut self, call: &str, value: Value) -> Result<(), Error> {
        let call = script::normalized(call);
        let value = value.lower();
        let unknown = || Error::Play(format!("no script makes the call `{call}`, or its function has only one value"));
        let (cell, _, input) = self.inner.engine.inputs().get_full(&*call).ok_or_else(unknown)?;
        let index = input.index_of(&call, &value).map_err(Error::Play)?;
        self.attempt(|game| game.act(Action::Host(Cell::Input(cell), index)))
    }
}

/// What there is to show.
impl<'p> Game<'p> {
    /// What has happened since the last call, in order.
    pub fn take_events(&mut self) -> Vec<Event> {
        let world = self.inner.world();
        self.inner.events.drain(..).filter_map(|event| Event::of(event, world)).collect()
    }

    /// The choices on offer; none unless a conversation waits.
    pub fn choices(&self) -> &[String] {
        &self.inner.state.choices
    }

    /// The same as [`Game::choices`], with the id and tags of each.
    pub fn tagged_choices(&self) -> Vec<Choice<'p>> {
        let Some(talk) = &self.inner.state.scene.talk else { return Vec::new() };
        // A conversation that waits stands just past its `Choose`.
        let world = &self.package.world;
        let waiting = talk.frames.last().and_then(|&(node, after)| world.nodes[node].code.get(after.checked_sub(1)?));
        let Some(Instruction::Choose(written)) = waiting else { return Vec::new() };
        let choice = |(text, &index): (&String, &usize)| {
            let tags = written[index].line.tags.as_deref();
            Choice {
                text: text.clone(),
                id: tags.and_then(|tags| tags.id.as_deref()),
                tags: tags.map_or(&[], |tags| &tags.others),
            }
        };
        self.choices().iter().zip(&talk.offered).map(choice).collect()
    }

    /// The message now showing.
    pub fn message(&self) -> Option<&str> {
        self.inner.message()
    }

    /// The id of the player's map.
    pub fn map(&self) -> &'p str {
        &self.inner.map().id
    }

    /// The file of the package that says how to draw the player's map; `None` if it has neither art nor data.
    pub fn map_art(&self) -> Option<&'p str> {
        self.package.art[self.inner.state.scene.map].as_deref()
    }

    /// The author's own data on the player's map. Each call reads the map's file, so keep the result until the next warp.
    pub fn map_data(&self) -> MapData {
        self.package.data_of(self.inner.state.scene.map)
    }

    /// The player's tile.
    pub fn tile(&self) -> (i32, i32) {
        (self.inner.state.scene.tile.x, self.inner.state.scene.tile.y)
    }

    /// The top left of the player's cell, in pixels.
    pub fn pixel(&self) -> (f32, f32) {
        self.inner.player_pixel()
    }

    /// The player's animation (`up`, `down`, `left` or `right`), and the place in it from 0.
    pub fn animation(&self) -> (&'p str, usize) {
        self.inner.player_frame()
    }

    /// The entities that are present on the player's map, in the order of its file.
    pub fn entities(&self) -> Vec<Entity<'p>> {
        let mut game = self.asked();
        let entity = |(index, id): (usize, EntityId)| {
            let entity = &game.world().entities[id];
            game.is_present(id).then(|| Entity {
                index,
                id: entity.id_text(),
                sprite: entity.sprite.as_ref().map(|sprite| sprite.name.as_str()),
                pixel: game.pixel_of(id),
                within_reach: game.reaches(world::Verb::Talk, id),
                properties: &entity.data,
                editor_id: entity.editor_id.as_deref(),
            })
        };
        self.inner.map().entities.iter().enumerate().filter_map(entity).collect()
    }

    /// The active quests.
    pub fn journal(&self) -> Vec<JournalEntry<'p>> {
        let quests = &self.inner.world().quests;
        let entry = |(id, text)| JournalEntry { quest: &quests[id].id, title: &quests[id].title, text };
        self.asked().journal().into_iter().map(entry).collect()
    }

    /// How many of an item the player holds.
    pub fn count(&self, item: &str) -> u32 {
        find(&self.inner.world().items, "item", item).map_or(0, |id| self.inner.state.facts.items[id].unsigned_abs())
    }

    /// A variable, named with its `$`.
    pub fn variable(&self, name: &str) -> Option<Value> {
        let id = find(&self.inner.world().variables, "variable", name).ok()?;
        Some(Value::of(&self.inner.state.facts.variables[id]))
    }

    /// At 0 the player is dead, and actions do nothing.
    pub fn health(&self) -> u32 {
        self.inner.state.facts.health.unsigned_abs()
    }

    /// Whether the manifest's goal holds, with the player alive.
    pub fn is_won(&self) -> bool {
        self.asked().is_won()
    }

    /// The whole state, as JSON, for [`Package::resume`].
    pub fn save(&self) -> String {
        save::write(&self.inner.engine, &self.inner.state)
    }

    /// A copy to evaluate conditions on. The engine needs `&mut` for that, and the callers have only `&self`.
    fn asked(&self) -> engine::Game<'p> {
        engine::Game::resume(&self.inner.engine, self.inner.state.clone())
    }
}

impl fmt::Debug for Game<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Game").field("map", &self.map()).field("tile", &self.tile()).finish_non_exhaustive()
    }
}
