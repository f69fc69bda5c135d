//! Replaces the player's tile by a *zone*: tiles that the player can roam and come back from with nothing changing.

use indexmap::{IndexMap, IndexSet};
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::engine::{Action, Cell, Engine, Facts, Halt, Machine, Medium, Roll, Scene};
use crate::prove::budget::{Budget, Exhausted};
use crate::prove::safeguard::Safeguard;
use crate::prove::slice::Slice;
use crate::script::{EntityId, MapId, Place, Tile, Value, VariableId};
use crate::world::{Direction, List, Verb};

pub type Spot = (MapId, Tile);
pub type ZoneId = usize;

/// What an attempt is aimed at. Two attempts of one zone with the same aim do the same, whichever tile they start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aim {
    StepOnto(Spot),
    Use(Verb, EntityId),
}

impl Aim {
    pub fn entities<'a>(&'a self, engine: &'a Engine) -> &'a [EntityId] {
        match self {
            Aim::StepOnto((map, tile)) => engine.occupants(*map, *tile),
            Aim::Use(_, entity) => std::slice::from_ref(entity),
        }
    }
}

/// An action, and the tile that it is taken on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attempt {
    pub from: Spot,
    pub action: Action,
}

pub struct Zone {
    /// The tile that stands for all of it.
    pub spot: Spot,
    pub attempts: IndexMap<Aim, Attempt, FxBuildHasher>,
}

pub struct Zones {
    pub zones: Vec<Zone>,
    spots: Vec<Spot>,
    /// For each tile of each map, its place in `spots` plus 1; 0 if the player is never there.
    numbers: List<MapId, Vec<u32>>,
    /// Where each step from each spot leads, if that is the same in every state and changes nothing that is tracked.
    quiet: Vec<[Option<u32>; 4]>,
    zone_of: Vec<ZoneId>,
}

/// A medium that notices whether an action reads or writes any tracked cell.
struct Tripwire<'a> {
    slice: &'a Slice<'a, 'a>,
    facts: &'a Facts,
    tripped: bool,
}

impl Medium for Tripwire<'_> {
    fn number(&mut self, cell: Cell) -> i32 {
        self.tripped |= self.slice.tracks(cell);
        self.slice.fixed_number(self.facts, cell)
    }

    fn set_number(&mut self, cell: Cell, _: i32) {
        self.tripped |= self.slice.tracks(cell);
    }

    fn variable(&mut self, variable: VariableId) -> Value {
        self.tripped |= self.slice.tracks(Cell::Variable(variable));
        self.facts.variables[variable].clone()
    }

    fn set_variable(&mut self, variable: VariableId, _: Value) {
        self.tripped |= self.slice.tracks(Cell::Variable(variable));
    }

    fn roll(&mut self, _: Roll) -> Result<f32, Halt> {
        Err(Halt::Broken)
    }
}

struct Survey<'a> {
    slice: &'a Slice<'a, 'a>,
    facts: &'a Facts,
    places: List<MapId, Vec<Place>>,
    /// The steps that are not quiet, each from the spot with that number.
    loud: Vec<(u32, Direction)>,
    zones: Zones,
}

impl Zones {
    pub fn new(slice: &Slice, facts: &Facts, start: Spot, budget: &Budget) -> Result<Zones, Exhausted> {
        let engine = &slice.links.engine;
        let world = slice.links.engine.world;
        let mut places = world.maps.map(|_| Vec::new());
        for place in slice.places().map(|place| engine.place_meant(place)).filter(|_| Safeguard::Places.holds()) {
            places[world.map_of(place)].push(place);
        }
        let zones = Zones {
            zones: Vec::new(),
            spots: Vec::new(),
            numbers: world.maps.map(|_| Vec::new()),
            quiet: Vec::new(),
            zone_of: Vec::new(),
        };
        let mut survey = Survey { slice, facts, places, loud: Vec::new(), zones };
        let landings = world.warps().into_iter().filter_map(|(_, address)| world.landing(address.place()?));
        for spot in std::iter::once(start).chain(landings) {
            survey.number(spot);
        }
        while let Some(&spot) = survey.zones.spots.get(survey.zones.quiet.len()) {
            if survey.zones.quiet.len().is_multiple_of(1 << 12) {
                budget.check(survey.zones.spots.len() * 160)?;
            }
            let steps = Direction::ALL.map(|direction| survey.step(spot, direction));
            survey.zones.quiet.push(steps);
        }
        survey.gather();
        survey.zones.absorb_single_tiles();
        Ok(survey.zones)
    }

    fn number_of(&self, engine: &Engine, (map, tile): Spot) -> Option<usize> {
        Some(self.numbers[map].get(engine.world.maps[map].terrain.index(tile)?)?.checked_sub(1)? as usize)
    }

    pub fn zone_at(&self, engine: &Engine, spot: Spot) -> Option<ZoneId> {
        self.number_of(engine, spot).map(|number| self.zone_of[number])
    }

    /// A shortest way that changes nothing that is tracked.
    pub fn way(&self, engine: &Engine, from: Spot, to: Spot) -> Option<Vec<Direction>> {
        let (from, to) = (self.number_of(engine, from)?, self.number_of(engine, to)?);
        let mut reached = IndexMap::<usize, Option<(usize, Direction)>, FxBuildHasher>::from_iter([(from, None)]);
        for index in 0.. {
            let here = *reached.get_index(index)?.0;
            if here == to {
                break;
            }
            for (next, direction) in self.quiet[here].into_iter().zip(Direction::ALL) {
                if let Some(next) = next {
                    reached.entry(next as usize).or_insert(Some((here, direction)));
                }
            }
        }
        let mut way: Vec<_> = std::iter::successors(reached[&to], |(before, _)| reached[before])
            .map(|(_, direction)| direction)
            .collect();
        way.reverse();
        Some(way)
    }

    /// A tile that costs something to enter, such as a coin's, is a zone of its own. But if the player
    /// can step off it into a zone that offers all that it does, being on it is as good as being there.
    fn absorb_single_tiles(&mut self) {
        let mut sizes = vec![0; self.zones.len()];
        for &zone in &self.zone_of {
            sizes[zone] += 1;
        }
        let mut hosts: FxHashMap<ZoneId, ZoneId> = FxHashMap::default();
        for (number, &zone) in self.zone_of.iter().enumerate().filter(|&(_, &zone)| sizes[zone] == 1) {
            let leads_to = |attempt: &Attempt| {
                let Action::Step(direction) = attempt.action else { return None };
                Some(
                    self.zone_of
                        [self.quiet[number][Direction::ALL.iter().position(|&other| other == direction)?]? as usize],
                )
            };
            let attempts = &self.zones[zone].attempts;
            let offers_all = |&host: &ZoneId| {
                attempts.iter().all(|(aim, attempt)| {
                    leads_to(attempt) == Some(host) || self.zones[host].attempts.contains_key(aim)
                })
            };
            hosts.extend(
                attempts
                    .values()
                    .filter_map(leads_to)
                    .find(|host| offers_all(host) || !Safeguard::Offers.holds())
                    .map(|host| (zone, host)),
            );
        }
        for zone in &mut self.zone_of {
            // Quiet steps between zones never lead back, so this ends.
            while let Some(&host) = hosts.get(zone) {
                *zone = host;
            }
        }
        for &zone in hosts.keys() {
            self.zones[zone].attempts.clear();
        }
    }
}

impl Survey<'_> {
    fn number(&mut self, spot: Spot) -> Option<u32> {
        let terrain = &self.slice.links.engine.world.maps[spot.0].terrain;
        let numbers = &mut self.zones.numbers[spot.0];
        numbers.resize(terrain.len(), 0);
        let number = &mut numbers[terrain.index(spot.1)?];
        if *number == 0 {
            self.zones.spots.push(spot);
            *number = self.zones.spots.len() as u32;
        }
        Some(*number - 1)
    }

    /// Whether every `at` that matters gives the same on both.
    fn look_alike(&self, a: Spot, b: Spot) -> bool {
        let engine = &self.slice.links.engine;
        self.places[a.0]
            .iter()
            .chain(&self.places[b.0])
            .all(|&place| engine.is_at(place, a.0, a.1) == engine.is_at(place, b.0, b.1))
    }

    /// Where a step leads if it is quiet: the same in every state, and changing nothing tracked. Any other goes into `loud`.
    fn step(&mut self, from: Spot, direction: Direction) -> Option<u32> {
        let engine = &self.slice.links.engine;
        let ahead = (from.0, direction.from(from.1));
        let end = match engine.plain_step(from.0, from.1, direction) {
            Some(moves) => Some(if moves { ahead } else { from }),
            None => self.try_step(from, direction, ahead),
        };
        match end.filter(|&end| end == from || self.look_alike(from, end)) {
            Some(end) if end == from => None,
            Some(end) => self.number(end),
            None => {
                self.loud.push((self.zones.quiet.len() as u32, direction));
                self.number(ahead);
                None
            }
        }
    }

    fn try_step(&self, from: Spot, direction: Direction, ahead: Spot) -> Option<Spot> {
        let engine = &self.slice.links.engine;
        let mut scene = Scene { popup: super::sketch::popup_ahead(engine, ahead), ..Scene::at(from.0, from.1) };
        let mut tripwire = Tripwire { slice: self.slice, facts: self.facts, tripped: false };
        let ends = Machine::new(engine, &mut scene, &mut tripwire).act(Action::Step(direction)).is_ok();
        let talks = scene.talk.as_ref().is_some_and(|talk| super::sketch::follows(self.slice, talk));
        (ends && !tripwire.tripped && !talks).then_some((scene.map, scene.tile))
    }

    /// Makes the zones, and gives each its attempts.
    fn gather(&mut self) {
        let engine = &self.slice.links.engine;
        let zones = &mut self.zones;
        let mut graph = DiGraph::<(), ()>::with_capacity(zones.spots.len(), 4 * zones.spots.len());
        for _ in &zones.spots {
            graph.add_node(());
        }
        let steps = |from: usize| {
            zones.quiet[from]
                .into_iter()
                .zip(Direction::ALL)
                .filter_map(move |(to, direction)| Some((from, to? as usize, direction)))
        };
        let quiet_steps: Vec<_> = (0..zones.spots.len()).flat_map(steps).collect();
        for &(from, to, _) in quiet_steps.iter() {
            graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
        }
        zones.zone_of = vec![0; zones.spots.len()];
        for component in petgraph::algo::kosaraju_scc(&graph) {
            for node in component.iter() {
                zones.zone_of[node.index()] = zones.zones.len();
            }
            zones.zones.push(Zone { spot: zones.spots[component[0].index()], attempts: IndexMap::default() });
        }
        let leaving = quiet_steps
            .iter()
            .filter(|&&(from, to, _)| zones.zone_of[from] != zones.zone_of[to])
            .map(|&(from, _, direction)| (from, direction));
        for (number, direction) in
            leaving.chain(self.loud.iter().map(|&(from, direction)| (from as usize, direction))).collect::<Vec<_>>()
        {
            let from = zones.spots[number];
            let aim = Aim::StepOnto((from.0, direction.from(from.1)));
            zones.zones[zones.zone_of[number]]
                .attempts
                .entry(aim)
                .or_insert(Attempt { from, action: Action::Step(direction) });
        }
        for (id, entity) in engine.world.entities.iter().filter(|(id, _)| self.slice.minds(*id)) {
            let verbs: Vec<Verb> =
                [Verb::Talk, Verb::Grab, Verb::Steal].into_iter().filter(|&verb| entity.answers_to(verb)).collect();
            for (zone, from) in zones.beside(engine, id) {
                for &verb in &verbs {
                    zones.zones[zone]
                        .attempts
                        .entry(Aim::Use(verb, id))
                        .or_insert(Attempt { from, action: Action::Use(verb, id) });
                }
            }
        }
    }
}

impl Zones {
    /// Each zone from which a verb reaches an entity, with one such tile.
    pub fn beside(&self, engine: &Engine, id: EntityId) -> Vec<(ZoneId, Spot)> {
        let map = engine.world.entities[id].map;
        let area = engine.resting_area(id);
        let tiles = engine.world.maps[map].terrain.tiles_in(area.grown(1)).filter(|&tile| Engine::reaches(tile, area));
        let mut seen = IndexSet::<ZoneId>::new();
        tiles
            .filter_map(|tile| Some((self.zone_at(engine, (map, tile))?, (map, tile))))
            .filter(|&(zone, _)| seen.insert(zone))
            .collect()
    }
}
