//! Tests a guess at the walls against the places where the player must be able to stand.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::survey::{Survey, is_buried};
use super::words::{ACTORS, mentions};
use crate::import::editor::terrain;
use crate::script::Globs;
use crate::world::{Area, Conventions, Direction, Grid, Terrain, TerrainRule};

/// The places of each map that tell walls from floor.
pub struct Probes<'a> {
    survey: &'a Survey<'a>,
    conventions: Conventions,
    landings: Vec<Vec<Area>>,
    /// The tiles on and beside each warp.
    doors: Vec<Vec<Area>>,
    /// Where players, enemies and NPCs start.
    actors: Vec<Vec<Area>>,
}

#[derive(Clone, Copy, Default)]
pub struct Measure {
    /// How many maps get a wall from this guess.
    pub maps: usize,
    pub walls: usize,
    /// How many tiles those maps have.
    pub tiles: usize,
    /// How many warps would land in those walls.
    pub blocked: usize,
    pub buried_actors: usize,
}

impl<'a> Probes<'a> {
    pub fn new(survey: &'a Survey<'a>, conventions: &Conventions) -> Probes<'a> {
        let none = vec![Vec::new(); survey.levels.len()];
        let mut landings = none.clone();
        let mut doors = none.clone();
        let mut actors = none;
        for trial in survey.all_trials(&conventions.warps) {
            if let Some((level, area)) = survey.landing(&trial, conventions) {
                landings[level].push(area);
            }
            let geometry = survey.levels[trial.from].geometry();
            doors[trial.from].extend(trial.object.map(|object| object.shape.footprint(geometry).grown(1)));
        }
        for (level, object) in survey.objects() {
            if [&object.name, &object.class, &*object.layer].iter().any(|name| mentions(name, ACTORS)) {
                actors[level].push(object.shape.footprint(survey.levels[level].geometry()));
            }
        }
        Probes { survey, conventions: conventions.clone(), landings, doors, actors }
    }

    pub fn landing_count(&self) -> usize {
        self.landings.iter().map(Vec::len).sum()
    }

    pub fn actor_count(&self) -> usize {
        self.actors.iter().map(Vec::len).sum()
    }

    /// The values that the IntGrid layers of these names define.
    pub fn int_grid_values(&self, names: &Globs) -> Vec<i64> {
        let layers =
            self.survey.levels.iter().flat_map(|level| &level.layers).filter(|layer| names.matches(&layer.name));
        let values: BTreeSet<_> =
            layers.flat_map(|layer| &layer.value_names).map(|(value, _)| i64::from(*value)).collect();
        values.into_iter().collect()
    }

    fn grids(&self, rules: &[TerrainRule]) -> impl ParallelIterator<Item = (usize, Grid<Terrain>)> {
        let conventions = Conventions { collision: rules.to_vec(), ..self.conventions.clone() };
        self.survey.levels.par_iter().map(move |level| terrain(level, &conventions)).enumerate()
    }

    pub fn measure(&self, rules: &[TerrainRule]) -> Measure {
        let each = self.grids(rules).map(|(level, grid)| {
            let walls = grid.count(|terrain| terrain == Terrain::Wall);
            let buried = |areas: &[Area]| areas.iter().filter(|&&area| is_buried(&grid, area)).count();
            Measure {
                maps: usize::from(walls > 0),
                walls,
                tiles: if walls > 0 { grid.len() } else { 0 },
                blocked: buried(&self.landings[level]),
                buried_actors: buried(&self.actors[level]),
            }
        });
        each.reduce(Measure::default, |a, b| Measure {
            maps: a.maps + b.maps,
            walls: a.walls + b.walls,
            tiles: a.tiles + b.tiles,
            blocked: a.blocked + b.blocked,
            buried_actors: a.buried_actors + b.buried_actors,
        })
    }

    /// On how many maps the player could not walk between all the warps and landings, and how many have several.
    pub fn split_maps(&self, rules: &[TerrainRule]) -> (usize, usize) {
        let each = self.grids(rules).filter_map(|(level, grid)| {
            let places = [&self.landings[level][..], &self.doors[level]].concat();
            (places.len() > 1).then(|| (usize::from(!are_connected(&grid, &places)), 1))
        });
        each.reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1))
    }
}

/// Whether a walk from the first place gets to all the others that are on the map.
fn are_connected(grid: &Grid<Terrain>, places: &[Area]) -> bool {
    let mut places = places.iter().filter(|&&area| grid.tiles_in(area).next().is_some());
    let Some(&first) = places.next() else { return true };
    let mut seen = FixedBitSet::with_capacity(grid.len());
    let mut pending = grid.tiles_in(first).collect::<Vec<_>>();
    while let Some(tile) = pending.pop() {
        if grid.get(tile).is_some_and(Terrain::is_open) && grid.index(tile).is_some_and(|index| !seen.put(index)) {
            pending.extend(Direction::ALL.map(|side| side.from(tile)));
        }
    }
    places.all(|&area| grid.tiles_in(area).filter_map(|tile| grid.index(tile)).any(|index| seen[index]))
}
