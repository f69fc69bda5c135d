//! Everything about a game that changes, apart from the world that does not.

use super::pixel::Body;
use super::time::Clock;
use super::{Cell, Dice, Engine, Mark, Mover, QuestStatus, Talk};
use crate::script::{EntityId, FactionId, ItemId, MapId, QuestId, Tile, Value, VariableId};
use crate::world::{List, Movement, Setup};

pub const DEFAULT_HEALTH: u32 = 10;

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub scene: Scene,
    pub facts: Facts,
    pub dice: Dice,
    pub movement: Movement,
    pub clock: Clock,
    pub body: Body,
    /// One for each of [`Engine::movers`].
    pub movers: Vec<Mover>,
    /// The texts of the choices on offer.
    pub choices: Vec<String>,
}

/// Where the player is, and in the middle of what.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scene {
    pub map: MapId,
    pub tile: Tile,
    pub talk: Option<Talk>,
    /// The shop whose quality the last action showed, which the next touch enters.
    pub popup: Option<EntityId>,
}

impl Scene {
    pub fn at(map: MapId, tile: Tile) -> Scene {
        Scene { map, tile, talk: None, popup: None }
    }
}

/// The value of every [`Cell`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Facts {
    pub health: i32,
    pub full_health: i32,
    pub formulas: Vec<i32>,
    pub inputs: Vec<i32>,
    pub items: List<ItemId, i32>,
    pub rep: List<FactionId, i8>,
    pub quests: List<QuestId, QuestStatus>,
    pub marks: List<EntityId, Mark>,
    pub variables: List<VariableId, Value>,
}

/// Counts are whole numbers of 32 bits; what is larger stops at the largest.
pub fn count(number: u32) -> i32 {
    number.try_into().unwrap_or(i32::MAX)
}

impl Facts {
    /// As they are before the first action. The player's formulas are rolled with `dice`.
    pub fn new(engine: &Engine, setup: &Setup, dice: &mut Dice) -> Facts {
        let world = engine.world;
        let player = &engine.world.settings.player;
        let written = world.player_formulas();
        let mut die = |sides: u32| if sides == 0 { 0 } else { count(dice.below(sides.into()) as u32 + 1) };
        let mut formulas: Vec<i32> =
            written.iter().map(|(_, formula)| formula.base.saturating_add(die(formula.die))).collect();
        let rolled = written.iter().position(|(name, _)| name == "health");
        let given = setup.health.or(player.health).map(count);
        let health = given.or(rolled.map(|index| formulas[index].max(0))).unwrap_or(count(DEFAULT_HEALTH));
        if let Some(index) = rolled {
            formulas[index] = health;
        }
        let mut items = world.items.map(|_| 0);
        for entry in setup.items.as_ref().unwrap_or(&player.items) {
            if let Some(item) = entry.item.id() {
                items[item] = count(entry.count.min(world.items[item].max));
            }
        }
        Facts {
            health,
            full_health: health,
            formulas,
            inputs: vec![0; engine.inputs().len()],
            items,
            rep: world.factions.map(|faction| faction.rep),
            quests: world.quests.map(|_| QuestStatus::NotStarted),
            marks: world.entities.map(|_| Mark::Fresh),
            variables: world.variables.map(|variable| variable.initial.clone()),
        }
    }

    /// Any cell but a variable.
    pub fn number(&self, cell: Cell) -> i32 {
        match cell {
            Cell::Health => self.health,
            Cell::FullHealth => self.full_health,
            Cell::Formula(index) => self.formulas[index],
            Cell::Input(index) => self.inputs[index],
            Cell::Item(item) => self.items[item],
            Cell::Rep(faction) => self.rep[faction].into(),
            Cell::Quest(quest) => self.quests[quest].number(),
            Cell::Entity(entity) => self.marks[entity] as i32,
            Cell::Variable(_) => unreachable!("a variable holds a value"),
        }
    }

    pub fn set_number(&mut self, cell: Cell, number: i32) {
        match cell {
            Cell::Health => self.health = number,
            Cell::FullHealth => self.full_health = number,
            Cell::Formula(index) => self.formulas[index] = number,
            Cell::Input(index) => self.inputs[index] = number,
            Cell::Item(item) => self.items[item] = number,
            Cell::Rep(faction) => self.rep[faction] = number as i8,
            Cell::Quest(quest) => self.quests[quest] = QuestStatus::from_number(number),
            Cell::Entity(entity) => self.marks[entity] = Mark::from_number(number),
            Cell::Variable(_) => unreachable!("a variable holds a value"),
        }
    }
}

impl State {
    /// With the player on this tile, before quests have settled.
    pub fn new(engine: &Engine, setup: &Setup, map: MapId, tile: Tile) -> State {
        let world = engine.world;
        let mut dice = Dice::new(setup.seed);
        let mover = |&id: &EntityId| Mover::new(&world.entities[id], &world.maps[world.entities[id].map]);
        State {
            scene: Scene::at(map, tile),
            facts: Facts::new(engine, setup, &mut dice),
            dice,
            movement: setup.movement.unwrap_or(world.settings.movement),
            clock: Clock::default(),
            body: Body::default(),
            movers: engine.movers().iter().map(mover).collect(),
            choices: Vec::new(),
        }
    }
}
