//! Gives each tracked cell a level of the diagram, and counts pickups that are all alike on one level.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::domain::{Domain, Held, Widening};
use super::zones::{Aim, Attempt, Spot, ZoneId, Zones};
use crate::engine::{Cell, Facts, Mark};
use crate::prove::diagram::{Index, Level};
use crate::prove::safeguard::Safeguard;
use crate::prove::slice::{Counter, Slice};
use crate::script::EntityId;
use crate::world::{EntityKind, Terrain, Verb};

pub struct Column {
    pub cell: Cell,
    pub domain: Domain,
    /// For a pile, its pickups and how to grab each. The level then holds how many are gone, and
    /// the first one, whose mark `cell` is, stands for whichever is next.
    pub pile: Vec<(EntityId, Attempt)>,
}

#[derive(Default)]
pub struct Layout {
    pub columns: Vec<Column>,
    /// The first so many levels are health and the currencies, which nearly everything changes.
    pub resources: Level,
    levels: FxHashMap<Cell, Level>,
}

impl Layout {
    pub fn new(
        slice: &Slice,
        zones: &mut Zones,
        starts: &[&Facts],
        start: Spot,
        widenings: &FxHashMap<Cell, Widening>,
    ) -> Layout {
        let mut piles = piles(slice, zones);
        let stood_for: IndexSet<Cell> =
            piles.values().flat_map(|pile| &pile[1..]).map(|(entity, _)| Cell::Entity(*entity)).collect();
        let cells: IndexSet<Cell> = slice.cells().filter(|cell| !stood_for.contains(cell)).collect();
        let counters = slice.counters();
        let (no_counter, no_widening): (Counter, Widening) = Default::default();
        let column = |cell| match piles.swap_remove(&cell) {
            Some(pile) => Column { cell, domain: Domain::of_numbers(0..=pile.len() as i32), pile },
            None => {
                let counter = counters.get(&cell).unwrap_or(&no_counter);
                let widening = widenings.get(&cell).unwrap_or(&no_widening);
                Column {
                    cell,
                    domain: Domain::new(&slice.links.engine, cell, starts, counter, widening),
                    pile: Vec::new(),
                }
            }
        };
        let is_currency =
            |cell: &Cell| matches!(cell, Cell::Item(_)) && counters.get(cell).is_some_and(Counter::is_currency);
        let (mut resources, others): (Vec<Cell>, Vec<Cell>) =
            cells.iter().partition(|cell| **cell == Cell::Health || is_currency(cell));
        resources.sort();
        let others = super::order::order(slice, zones, start, &others.into_iter().collect());
        let columns: Vec<Column> = resources.iter().copied().chain(others).map(column).collect();
        let levels = columns.iter().enumerate().map(|(level, column)| (column.cell, level as Level)).collect();
        Layout { columns, resources: resources.len() as Level, levels }
    }

    pub fn level_of(&self, cell: Cell) -> Option<Level> {
        self.levels.get(&cell).copied()
    }

    pub fn column(&self, level: Level) -> &Column {
        &self.columns[level as usize]
    }

    /// What each level really holds.
    pub fn held<'a>(&'a self, facts: &'a Facts) -> impl Iterator<Item = Held> {
        self.columns.iter().map(|column| match &column.pile[..] {
            [] => Held::of(facts, column.cell),
            pile => Held::Whole(pile.iter().filter(|(entity, _)| facts.marks[*entity] != Mark::Fresh).count() as i32),
        })
    }

    pub fn encode(&self, facts: &Facts) -> Option<Vec<Index>> {
        self.held(facts).zip(&self.columns).map(|(held, column)| column.domain.index_of(&held)).collect()
    }
}

/// Finds the pickups that differ in nothing but their tile, by the mark of the first of each kind.
/// Their zone keeps one attempt for each pile: to grab the next.
fn piles(slice: &Slice, zones: &mut Zones) -> IndexMap<Cell, Vec<(EntityId, Attempt)>> {
    let engine = &slice.links.engine;
    let mut kinds = IndexMap::<_, Vec<(EntityId, Attempt)>>::new();
    // A warp may put the player on any tile, but only a step touches what is there.
    let mut steppers: FxHashMap<Spot, Vec<ZoneId>> = FxHashMap::default();
    for (zone, aim) in
        zones.zones.iter().enumerate().flat_map(|(id, zone)| zone.attempts.keys().map(move |aim| (id, aim)))
    {
        if let Aim::StepOnto(spot) = aim {
            steppers.entry(*spot).or_default().push(zone);
        }
    }
    for (id, entity) in engine.world.entities.iter().filter(|(id, _)| slice.tracks(Cell::Entity(*id))) {
        let (EntityKind::Pickup { item, count, run }, spot) = (&entity.kind, (entity.map, entity.area.at)) else {
            continue;
        };
        let is_plain =
            run.is_empty() && entity.when.is_none() && !slice.singles_out(id) || !Safeguard::Likeness.holds();
        let is_alone = entity.area.cells() == 1 && engine.occupants(spot.0, spot.1) == [id];
        let [(zone, _)] = zones.beside(engine, id)[..] else { continue };
        let is_in_zone =
            zones.zone_at(engine, spot) == Some(zone) && steppers.get(&spot).is_none_or(|steppers| *steppers == [zone]);
        let is_floor = engine.world.maps[spot.0].terrain.get(spot.1) == Some(Terrain::Floor);
        if let Some(&attempt) = zones.zones[zone]
            .attempts
            .get(&Aim::Use(Verb::Grab, id))
            .filter(|_| is_plain && is_alone && is_in_zone && is_floor)
        {
            kinds.entry((zone, item.id(), *count)).or_default().push((id, attempt));
        }
    }
    for (&(zone, ..), pile) in &kinds {
        for (index, &(id, _)) in pile.iter().enumerate() {
            let entity = &engine.world.entities[id];
            let attempts = &mut zones.zones[zone].attempts;
            attempts.swap_remove(&Aim::StepOnto((entity.map, entity.area.at)));
            if index > 0 {
                attempts.swap_remove(&Aim::Use(Verb::Grab, id));
            }
        }
    }
    kinds.into_values().map(|pile| (Cell::Entity(pile[0].0), pile)).collect()
}
