//! Puts the cells in order. That decides only the size of the diagram, never a verdict.
//!
//! It stays small while cells that depend on one another stand close. And an operation costs as
//! much as lies above the cells that it concerns, so the earlier parts of the game go on top.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::{IndexMap, IndexSet};
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

use super::zones::{Aim, Spot, ZoneId, Zones};
use crate::engine::Cell;
use crate::prove::slice::{Owner, Slice};
use crate::world::EntityKind;

pub fn order(slice: &Slice, zones: &Zones, start: Spot, cells: &IndexSet<Cell>) -> Vec<Cell> {
    let tour = Tour::new(slice, zones, start, cells);
    let owned = slice.links.owners().filter(|(owner, _)| *owner != Owner::Game).map(|(_, cells)| cells.to_vec());
    let groups: Vec<_> = owned.chain(tour.gated.iter().map(|pair| pair.to_vec())).collect();
    let epochs = tour.epochs();
    // A cell that no zone concerns stays with its neighbour.
    let dated = cluster(cells, &groups).into_iter().scan(0, |epoch, cell| {
        *epoch = epochs.get(&cell).copied().unwrap_or(*epoch);
        Some((*epoch, cell))
    });
    let mut dated: Vec<(usize, Cell)> = dated.collect();
    dated.sort_by_key(|&(epoch, _)| epoch);
    dated.into_iter().map(|(_, cell)| cell).collect()
}

/// A walk over the zones from the start, taking every attempt to be possible.
#[derive(Default)]
struct Tour {
    /// Each zone, with the cell of the last gate on the way to it.
    gates: IndexMap<ZoneId, Option<Cell>>,
    /// The cell of a gate, and one of something behind it.
    gated: Vec<[Cell; 2]>,
    /// Which zone leads to which, and which zone concerns which cell. Zones are numbered by their place in `gates`.
    ways: Vec<(u32, u32)>,
    mentions: Vec<(usize, Cell)>,
}

impl Tour {
    fn new(slice: &Slice, zones: &Zones, start: Spot, cells: &IndexSet<Cell>) -> Tour {
        let links = slice.links;
        let engine = &slice.links.engine;
        let mut tour = Tour::default();
        tour.gates.extend(zones.zone_at(engine, start).map(|zone| (zone, None)));
        for here in 0.. {
            let Some((&zone, &gate)) = tour.gates.get_index(here) else { break };
            for aim in zones.zones[zone].attempts.keys() {
                let met = aim.entities(engine);
                let own: Vec<Cell> =
                    met.iter().flat_map(|&entity| links.cells_of(entity)).filter(|cell| cells.contains(cell)).collect();
                tour.gated.extend(gate.zip(own.first()).map(|(gate, &cell)| [gate, cell]));
                tour.mentions.extend(own.iter().map(|&cell| (here, cell)));
                let is_gate =
                    met.iter().any(|&entity| !matches!(engine.world.entities[entity].kind, EntityKind::Pickup { .. }));
                let (stepped, gate) = match *aim {
                    Aim::StepOnto(spot) => (Some(spot), own.first().copied().filter(|_| is_gate).or(gate)),
                    Aim::Use(..) => (None, None),
                };
                let landings = met
                    .iter()
                    .flat_map(|&entity| links.landings_of(entity))
                    .filter_map(|place| engine.world.landing(place));
                for next in landings.chain(stepped).filter_map(|spot| zones.zone_at(engine, spot)) {
                    let next = tour.gates.entry(next);
                    tour.ways.push((here as u32, next.index() as u32));
                    next.or_insert(gate);
                }
            }
        }
        tour
    }

    /// For each cell, the first of the parts of the game with no way back in which it comes up.
    fn epochs(&self) -> FxHashMap<Cell, usize> {
        let mut epoch_of = vec![0; self.gates.len()];
        for (epoch, zones) in
            petgraph::algo::kosaraju_scc(&DiGraph::<(), ()>::from_edges(&self.ways)).iter().rev().enumerate()
        {
            for zone in zones.iter() {
                epoch_of[zone.index()] = epoch;
            }
        }
        let mut epochs = FxHashMap::default();
        for &(zone, cell) in &self.mentions {
            epochs.entry(cell).and_modify(|epoch| *epoch = epoch_of[zone].min(*epoch)).or_insert(epoch_of[zone]);
        }
        epochs
    }
}

/// Orders the cells so that those of one group stand close. It starts at the cell that is in the most groups, and
/// always goes on to a cell that shares the smallest group with one that is placed, the latest placed first.
fn cluster(cells: &IndexSet<Cell>, groups: &[Vec<Cell>]) -> Vec<Cell> {
    let members =
        |group: &Vec<Cell>| group.iter().filter_map(|cell| cells.get_index_of(cell)).collect::<IndexSet<usize>>();
    let groups: Vec<IndexSet<usize>> = groups.iter().map(members).filter(|group| group.len() > 1).collect();
    let mut groups_of = vec![Vec::new(); cells.len()];
    for group in groups.iter() {
        for &cell in group.iter() {
            groups_of[cell].push(group);
        }
    }
    let mut roots: Vec<usize> = (0..cells.len()).collect();
    roots.sort_by_key(|&cell| (Reverse(groups_of[cell].len()), cells[cell]));
    let mut placed = IndexSet::new();
    let mut ties = BinaryHeap::new();
    let mut roots = roots.into_iter();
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
