//! What the rules look up again and again, worked out once for a world.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Cell;
use crate::diagnostic::listed;
use crate::script::*;
use crate::world::{Area, EntityKind, List, VariableRole, World};

/// A world made ready for play. Clones share their tables.
#[derive(Clone, Debug)]
pub struct Engine<'w> {
    pub world: &'w World,
    index: Arc<Index>,
}

/// A call of the host's that can give several values, such as `is_night()`.
#[derive(Clone, Debug)]
pub struct HostInput {
    pub values: Vec<Value>,
}

impl HostInput {
    /// What its [`Cell::Input`] holds for this value. `Err` says what `call` can give instead.
    pub fn index_of(&self, call: &str, value: &Value) -> Result<i32, String> {
        let index = self.values.iter().position(|listed| listed == value).map(|index| index as i32);
        let possible = || listed(self.values.iter().map(Value::literal), "or");
        index.ok_or_else(|| format!("`{call}` cannot give {}, only {}", value.literal(), possible()))
    }
}

#[derive(Debug)]
struct Index {
    tiles: List<MapId, OnceLock<Occupants>>,
    /// Patrols and followers; those of one map stand together.
    movers: Vec<EntityId>,
    /// By the text of the call.
    inputs: IndexMap<String, HostInput>,
    watchers: FxHashMap<Cell, Vec<QuestId>>,
    /// The quests that a change of the player's place on each map may move on.
    place_watchers: List<MapId, Vec<(QuestId, Place)>>,
    /// The quests that ask where a patrol or follower is, which changes with no action.
    restless: Vec<QuestId>,
}

/// The entities on each tile of a map, so that a step's cost does not depend on those elsewhere.
#[derive(Debug)]
struct Occupants {
    list_of_tile: Vec<u32>,
    lists: Vec<Vec<EntityId>>,
}

impl<'w> Engine<'w> {
    pub fn new(world: &'w World) -> Engine<'w> {
        let mut index = Index {
            tiles: world.maps.map(|_| OnceLock::new()),
            movers: world.entities.iter().filter(|(_, entity)| entity.motion().is_some()).map(|(id, _)| id).collect(),
            inputs: host_inputs(world),
            watchers: FxHashMap::default(),
            place_watchers: world.maps.map(|_| Vec::new()),
            restless: Vec::new(),
        };
        for (id, quest) in world.quests.iter() {
            for condition in quest.stages.values().filter_map(|stage| stage.until.as_ref()).chain(&quest.fail_when) {
                condition.walk(&mut |part| index.watch(world, id, part));
            }
        }
        Engine { world, index: Arc::new(index) }
    }

    /// The entities on a tile that a step can meet, present or not, in file order: all but spots, patrols and followers.
    pub fn occupants(&self, map: MapId, tile: Tile) -> &[EntityId] {
        let occupants = self.index.tiles[map].get_or_init(|| Occupants::of(self.world, map));
        self.world.maps[map]
            .terrain
            .index(tile)
            .map_or(&[], |index| &occupants.lists[occupants.list_of_tile[index] as usize])
    }

    pub fn movers(&self) -> &[EntityId] {
        &self.index.movers
    }

    /// The part of [`Engine::movers`] that is on this map.
    pub fn movers_on(&self, map: MapId) -> std::ops::Range<usize> {
        let before =
            |map: usize| self.index.movers.partition_point(|&mover| self.world.entities[mover].map.index() < map);
        before(map.index())..before(map.index() + 1)
    }

    /// The tiles that an entity covers before any time has passed.
    pub fn resting_area(&self, entity: EntityId) -> Area {
        let entity = &self.world.entities[entity];
        if entity.motion().is_some() { Area::of(entity.area.at) } else { entity.area }
    }

    pub fn inputs(&self) -> &IndexMap<String, HostInput> {
        &self.index.inputs
    }

    /// What the game's own code can set a variable to between two actions; `None` unless that is known.
    pub fn host_values(&self, variable: VariableId) -> Option<&'w [Value]> {
        static BOOLEANS: [Value; 2] = [Value::Bool(false), Value::Bool(true)];
        let variable = &self.world.variables[variable];
        if variable.role != VariableRole::Host {
            return None;
        }
        match self.world.settings.host.values.iter().find(|listed| listed.name == variable.id) {
            Some(listed) => Some(&listed.values),
            None => (variable.kind == Type::Bool).then_some(&BOOLEANS),
        }
    }

    /// The cell that this part of an expression reads by itself, if any.
    pub fn cell_read_by(&self, part: &Expr) -> Option<Cell> {
        self.index.cell_read_by(self.world, part)
    }

    pub fn watchers(&self, cell: Cell) -> &[QuestId] {
        self.index.watchers.get(&cell).map_or(&[], Vec::as_slice)
    }

    pub(super) fn place_watchers(&self, map: MapId) -> &[(QuestId, Place)] {
        &self.index.place_watchers[map]
    }

    pub fn restless_quests(&self) -> &[QuestId] {
        &self.index.restless
    }

    /// What `at` means by a place: for a building, the map that it leads to.
    pub fn place_meant(&self, place: Place) -> Place {
        place_meant(self.world, place)
    }

    /// Whether `at` holds for a player on this tile, with patrols and followers at their `at`.
    pub fn is_at(&self, place: Place, map: MapId, tile: Tile) -> bool {
        match self.place_meant(place) {
            Place::Map(wanted) => wanted == map,
            Place::Tile(wanted, at) => (wanted, at) == (map, tile),
            Place::Entity(entity) => self.world.entities[entity].map == map && self.resting_area(entity).contains(tile),
        }
    }
}

fn place_meant(world: &World, place: Place) -> Place {
    let Place::Entity(entity) = place else { return place };
    let EntityKind::Building(building) = &world.entities[entity].kind else { return place };
    building.to.as_ref().and_then(Address::place).map_or(place, |inside| Place::Map(world.map_of(inside)))
}

impl Index {
    fn watch(&mut self, world: &World, quest: QuestId, part: &Expr) {
        if let Some(cell) = self.cell_read_by(world, part) {
            self.watchers.entry(cell).or_default().push(quest);
        }
        let Some(Query::At(address)) = part.as_query() else { return };
        let Some(place) = address.place().map(|place| place_meant(world, place)) else { return };
        self.place_watchers[world.map_of(place)].push((quest, place));
        if matches!(place, Place::Entity(entity) if world.entities[entity].motion().is_some()) {
            self.restless.push(quest);
        }
    }

    fn cell_read_by(&self, world: &World, part: &Expr) -> Option<Cell> {
        let call = match &part.kind {
            ExprKind::Variable(variable) => return variable.id().map(Cell::Variable),
            ExprKind::Call(call) => call,
            _ => return None,
        };
        match call.callee()? {
            Callee::Query(Query::Has(item) | Query::Count(item)) => Some(Cell::Item(*item)),
            Callee::Query(Query::Gone(address)) => address.entity().map(Cell::Entity),
            Callee::Query(Query::Rep(faction)) => Some(Cell::Rep(*faction)),
            Callee::Query(Query::Health) => Some(Cell::Health),
            Callee::Query(Query::Attribute(name)) => {
                world.player_formulas().iter().position(|formula| formula.0 == *name).map(Cell::Formula)
            }
            Callee::Query(query) => query.quest().map(Cell::Quest),
            Callee::Host(_) if !self.inputs.is_empty() => self.inputs.get_index_of(&call_text(call)?).map(Cell::Input),
            Callee::Host(_) | Callee::Builtin(_) | Callee::Chance(_) => None,
        }
    }
}

/// `None` if an argument is computed.
fn call_text(call: &Call) -> Option<String> {
    let arguments: Option<Vec<String>> =
        call.arguments.iter().map(|argument| argument.as_literal().map(Value::literal)).collect();
    Some(format!("{}({})", call.name, arguments?.join(", ")))
}

fn host_inputs(world: &World) -> IndexMap<String, HostInput> {
    let functions = &world.settings.host.functions;
    let mut inputs = IndexMap::new();
    if functions.iter().all(|function| function.values.len() == 1) {
        return inputs;
    }
    let mut note = |part: &Expr| {
        if let (ExprKind::Call(call), Some(Callee::Host(Some(function)))) = (&part.kind, part.callee()) {
            let values = &functions[function.index()].values;
            inputs.extend(
                call_text(call).filter(|_| values.len() > 1).map(|text| (text, HostInput { values: values.clone() })),
            );
        }
    };
    world.scripts(&mut |_, script| script.expressions(&mut |expression| expression.walk(&mut note)));
    inputs
}

impl Occupants {
    fn of(world: &World, map: MapId) -> Occupants {
        let terrain = &world.maps[map].terrain;
        let mut occupants = Occupants { list_of_tile: vec![0; terrain.len()], lists: vec![Vec::new()] };
        for id in world.maps[map].entities {
            let entity = &world.entities[id];
            if entity.kind == EntityKind::Spot || entity.motion().is_some() {
                continue;
            }
            // Tiles that had the same list before share one after.
            let mut extended = FxHashMap::default();
            for index in terrain.tiles_in(entity.area).filter_map(|tile| terrain.index(tile)) {
                let Occupants { list_of_tile, lists } = &mut occupants;
                let before = list_of_tile[index];
                list_of_tile[index] = *extended.entry(before).or_insert_with(|| {
                    lists.push([&lists[before as usize][..], &[id]].concat());
                    lists.len() as u32 - 1
                });
            }
        }
        occupants
    }
}
