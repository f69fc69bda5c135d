//! The steps that jump ahead in a native game: `Give`, `Set` and `Warp`.

use super::{Failure, Session};
use crate::diagnostic::{did_you_mean, listed};
use crate::engine::{self, Action, Game, Halt, QuestStatus};
use crate::script::{Address, EntityId, MapId, Place, Tile, Value};
use crate::world::{Direction, Terrain, VariableRole, World, goes_by};

impl Session<'_, '_> {
    pub(super) fn give(&mut self, name: &str, count: i32) -> Result<(), Failure> {
        self.require_freedom()?;
        let items = &self.game.world().items;
        let item = items.find(name).ok_or_else(|| {
            let help = did_you_mean(name, items.values().map(|item| item.id.as_str()), "write an item's id");
            Failure::with_help(format!("there is no item `{name}`"), help)
        })?;
        self.begin_action();
        self.advance(|game| game.give(item, count))
    }

    /// `setting` is `NAME=VALUE`.
    pub(super) fn set(&mut self, setting: &str) -> Result<(), Failure> {
        self.require_freedom()?;
        let no_value = || Failure::with_help(format!("`{setting}` has no value"), "write `NAME=VALUE`");
        let (name, text) = setting.split_once('=').ok_or_else(no_value)?;
        if !set_fact(&mut self.game, name.trim(), text.trim())? {
            return Err(unknown_fact(self.game.world(), name.trim()));
        }
        self.act(Action::Begin)
    }

    pub(super) fn warp(&mut self, address: &Address) -> Result<(), Failure> {
        self.require_freedom()?;
        let place = self.place(address)?;
        let world = self.game.world();
        let map = world.map_of(place);
        if world.maps[map].broken {
            return Err(Halt::Broken.into());
        }
        let tile = match place {
            Place::Tile(_, tile) => Some(tile),
            Place::Entity(entity) => free_tile_at(&mut self.game, entity),
            Place::Map(_) => world.landings().find(|(_, to)| to.0 == map).map(|(_, to)| to.1),
        };
        let Some(tile) = tile.filter(|&tile| world.maps[map].terrain.get(tile).is_some()) else {
            return Err(nowhere_to_land(address, &world.maps[map].id));
        };
        self.begin_action();
        self.advance(|game| game.put_player(map, tile))
    }
}

pub fn nowhere_to_land(address: &Address, map: &str) -> Failure {
    let help = format!("name a tile of the map, as in `{map}:4,7`");
    Failure::with_help(format!("there is nowhere to land at `{address}`"), help)
}

/// The entity's own tile if the player can stand there, and else one beside it.
fn free_tile_at(game: &mut Game, entity: EntityId) -> Option<Tile> {
    let area = game.area_of(entity);
    let map = game.world().entities[entity].map;
    let beside = area.tiles().flat_map(|tile| Direction::ALL.map(|side| side.from(tile)));
    [area.at].into_iter().chain(beside).find(|&tile| is_free(game, map, tile))
}

fn is_free(game: &mut Game, map: MapId, tile: Tile) -> bool {
    let world = game.world();
    let mut blocks =
        |id: EntityId| world.entities[id].is_solid() && game.area_of(id).contains(tile) && game.is_present(id);
    world.maps[map].terrain.get(tile) == Some(Terrain::Floor) && !world.maps[map].entities.iter().any(&mut blocks)
}

pub fn unknown_fact(world: &World, name: &str) -> Failure {
    let variables =
        world.variables.values().filter(|each| matches!(each.role, VariableRole::Story | VariableRole::Host));
    let names = variables.map(|variable| variable.id.as_str());
    let names = names.chain(world.items.values().map(|item| item.id.as_str()));
    let names = names.chain(world.quests.values().map(|quest| quest.id.as_str()));
    let help = did_you_mean(name, names, "write a variable with its `$`, or the id of an item or a quest");
    Failure::with_help(format!("there is no variable, item or quest `{name}`"), help)
}

/// What was typed, as a number, a boolean or else a text.
pub fn value(text: &str) -> Value {
    let number = text.parse().ok().filter(|number: &f32| number.is_finite()).map(Value::Number);
    number.or(text.parse().ok().map(Value::Bool)).unwrap_or_else(|| Value::Text(text.trim_matches(['"', '\'']).into()))
}

/// Changes a variable, an item's count or a quest's stage outright. `false` if the name is none of them.
pub fn set_fact(game: &mut Game, name: &str, text: &str) -> Result<bool, Failure> {
    let world = game.world();
    let facts = &mut game.state.facts;
    let wanted = value(text);
    let refusal =
        |takes: String| Failure::with_help(format!("`{name}` cannot be `{text}`"), format!("it takes {takes}"));
    let variables: Vec<_> = world.variables.iter().filter(|(_, variable)| goes_by(&variable.id, name)).collect();
    if let Some((_, first)) = variables.first() {
        let fitting: Vec<_> = variables.iter().filter(|(_, variable)| variable.kind == wanted.kind()).collect();
        if fitting.is_empty() {
            return Err(refusal(format!("a value such as {}", first.initial.literal())));
        }
        for (id, _) in fitting {
            facts.variables[*id] = wanted.clone();
        }
    } else if let Some((item, count)) = world.items.find(name).zip(text.parse::<u32>().ok()) {
        facts.items[item] = engine::count(count.min(world.items[item].max));
    } else if let Some(id) = world.quests.find(name) {
        let stages = world.quests[id].stages.values().map(|stage| stage.id.as_str());
        facts.quests[id] = match (world.quests[id].find_stage(text), text) {
            (Some(stage), _) => QuestStatus::Active(stage),
            (None, "done") => QuestStatus::Done,
            (None, "failed") => QuestStatus::Failed,
            _ => return Err(refusal(listed(stages.chain(["done", "failed"]), "or"))),
        };
    } else if world.items.find(name).is_some() {
        return Err(refusal("a count".into()));
    } else {
        return Ok(false);
    }
    Ok(true)
}
