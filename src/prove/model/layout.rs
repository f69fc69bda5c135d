//! Gives each tracked cell a level of the diagram, and counts pickups that are all alike on one level.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::domain::{Domain, Held, Widening};
use super::zones::{Aim, Deed, Spot, ZoneId, Zones};
use crate::engine::{Cell, Facts, Mark};
use crate::prove::diagram::{Index, Level};
use crate::prove::safeguard::Safeguard;
use crate::prove::slice::{Counter, Owner, Slice};
use crate::script::EntityId;
use crate::world::{EntityKind, Terrain, Verb};

pub struct Column {
    pub cell: Cell,
    pub domain: Domain,
    /// For a pile, its pickups and how to grab each. The level then holds how many are gone, and
    /// the first one, whose mark `cell` is, stands for whichever is next.
    pub pile: Vec<(EntityId, Deed)>,
}

pub struct Layout {
    pub columns: Vec<Column>,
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
        let (counters, (no_counter, no_widening)): (_, (Counter, Widening)) = (slice.counters(), Default::default());
        let column = |cell| match piles.swap_remove(&cell) {
            Some(pile) => Column { cell, domain: Domain::of_numbers(0..=pile.len() as i32), pile },
            None => {
                let (counter, widening) =
                    (counters.get(&cell).unwrap_or(&no_counter), widenings.get(&cell).unwrap_or(&no_widening));
                Column {
                    cell,
                    domain: Domain::new(&slice.links.engine, cell, starts, counter, widening),
                    pile: Vec::new(),
                }
            }
        };
        let columns: Vec<Column> = order(&cells, &groups(slice, zones, start)).into_iter().map(column).collect();
        Layout {
            levels: columns.iter().enumerate().map(|(level, column)| (column.cell, level as Level)).collect(),
            columns,
        }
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
/// Their zone keeps one deed for each pile: to grab the next.
fn piles(slice: &Slice, zones: &mut Zones) -> IndexMap<Cell, Vec<(EntityId, Deed)>> {
    let (engine, mut kinds) = (&slice.links.engine, IndexMap::<_, Vec<(EntityId, Deed)>>::new());
    // A warp may put the player on any tile, but only a step touches what is there.
    let mut steppers: FxHashMap<Spot, Vec<ZoneId>> = FxHashMap::default();
    for (zone, aim) in zones.zones.iter().enumerate().flat_map(|(id, zone)| zone.deeds.keys().map(move |aim| (id, aim)))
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
        if let Some(&deed) = zones.zones[zone]
            .deeds
            .get(&Aim::Use(Verb::Grab, id))
            .filter(|_| is_plain && is_alone && is_in_zone && is_floor)
        {
            kinds.entry((zone, item.id(), *count)).or_default().push((id, deed));
        }
    }
    for (&(zone, ..), pile) in &kinds {
        for (index, &(id, _)) in pile.iter().enumerate() {
            let (entity, deeds) = (&engine.world.entities[id], &mut zones.zones[zone].deeds);
            deeds.swap_remove(&Aim::StepOnto((entity.map, entity.area.at)));
            if index > 0 {
                deeds.swap_remove(&Aim::Use(Verb::Grab, id));
            }
        }
    }
    kinds.into_values().map(|pile| (Cell::Entity(pile[0].0), pile)).collect()
}

/// Groups of cells that depend on one another: those of one entity, node or quest, and those of an
/// entity with those of the last gate on the way to it.
fn groups(slice: &Slice, zones: &Zones, start: Spot) -> Vec<Vec<Cell>> {
    let (links, engine) = (slice.links, &slice.links.engine);
    let mut groups: Vec<Vec<Cell>> =
        links.owners().filter(|(owner, _)| *owner != Owner::Game).map(|(_, cells)| cells.to_vec()).collect();
    let mut gates = IndexMap::<ZoneId, Option<Cell>>::from_iter(zones.zone_at(engine, start).map(|zone| (zone, None)));
    for index in 0.. {
        let Some((&zone, &gate)) = gates.get_index(index) else { break };
        for aim in zones.zones[zone].deeds.keys() {
            let met = match *aim {
                Aim::StepOnto((map, tile)) => engine.occupants(map, tile),
                Aim::Use(_, ref entity) => std::slice::from_ref(entity),
            };
            let cells = || met.iter().flat_map(|&entity| links.cells_of(entity)).filter(|&cell| slice.tracks(cell));
            groups.extend(gate.zip(cells().next()).map(|(gate, cell)| vec![gate, cell]));
            let onward = met
                .iter()
                .filter_map(|&entity| engine.world.landing(engine.world.entities[entity].destination()?.place()?));
            let is_gate =
                met.iter().any(|&entity| !matches!(engine.world.entities[entity].kind, EntityKind::Pickup { .. }));
            if let Aim::StepOnto(spot) = *aim {
                for next in onward.chain([spot]).filter_map(|spot| zones.zone_at(engine, spot)) {
                    gates.entry(next).or_insert(cells().next().filter(|_| is_gate).or(gate));
                }
            }
        }
        // What only an effect warps to comes next, behind no gate.
        if index + 1 == gates.len() {
            let unseen = (0..zones.zones.len())
                .filter(|zone| !gates.contains_key(zone))
                .max_by_key(|&zone| zones.zones[zone].deeds.len());
            gates.extend(unseen.filter(|&zone| !zones.zones[zone].deeds.is_empty()).map(|zone| (zone, None)));
        }
    }
    groups
}

/// The diagram stays small while cells that depend on one another stand close. This grows a spanning
/// tree from the cell that most others depend on, always along the tightest and then the newest tie.
fn order(cells: &IndexSet<Cell>, groups: &[Vec<Cell>]) -> Vec<Cell> {
    let members =
        |group: &Vec<Cell>| group.iter().filter_map(|cell| cells.get_index_of(cell)).collect::<IndexSet<usize>>();
    let groups: Vec<IndexSet<usize>> = groups.iter().map(members).filter(|group| group.len() > 1).collect();
    let mut groups_of = vec![Vec::new(); cells.len()];
    groups.iter().for_each(|group| group.iter().for_each(|&cell| groups_of[cell].push(group)));
    let mut roots: Vec<usize> = (0..cells.len()).collect();
    roots.sort_by_key(|&cell| (cells[cell] != Cell::Health, Reverse(groups_of[cell].len()), cells[cell]));
    let (mut placed, mut ties) = (IndexSet::new(), BinaryHeap::new());
    let mut roots = roots.into_iter();
    // Health is first by itself: it ties nothing together, and hazards change it everywhere.
    placed.extend(cells.get_index_of(&Cell::Health));
    while let Some(cell) = ties.pop().map(|(_, _, _, cell)| cell).or_else(|| roots.next()) {
        if placed.insert(cell) {
            for (rank, group) in groups_of[cell].iter().enumerate() {
                let looseness = groups_of[cell].len() * group.len();
                ties.extend(
                    group
                        .iter()
                        .filter(|other| !placed.contains(*other))
                        .map(|&other| (Reverse(looseness), placed.len(), Reverse(rank), other)),
                );
            }
        }
    }
    placed.into_iter().map(|cell| cells[cell]).collect()
}
