//! A game's maps, with what it takes to try a rule on them.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::proposals;
use crate::diagnostic::Spanned;
use crate::import::editor::{Level, Object, TileTable, map_id, reading, terrain};
use crate::script::{Address, Glob, Target};
use crate::world::{Area, Conventions, Grid, ObjectRule, Terrain, folded};

pub struct Survey<'a> {
    pub levels: &'a [Level],
    /// The map property that holds ids, if it is not the files' names.
    pub id_property: Option<Spanned<Glob>>,
    pub ids: Vec<String>,
    by_folded_id: FxHashMap<String, Vec<usize>>,
    by_reference: FxHashMap<&'a str, Vec<(usize, &'a Object)>>,
}

/// Something that a rule reads as a warp.
pub struct Trial<'a> {
    /// `None` for a property of the map itself.
    pub object: Option<&'a Object>,
    /// Places in [`Survey::levels`].
    pub from: usize,
    pub to: Option<usize>,
    pub address: Address,
}

/// A map, by its index in [`Survey::levels`], and an area of it in which at least one tile must be open.
pub type Landing = (usize, Area);

impl<'a> Survey<'a> {
    /// A map's id may be its file's name or one of its properties. This picks the one that objects use most to name
    /// other maps.
    pub fn new(levels: &'a [Level]) -> Survey<'a> {
        let mut values = BTreeMap::<&str, BTreeSet<&str>>::new();
        for property in levels.iter().flat_map(|level| level.properties.iter()) {
            values.entry(&property.name).or_default().insert(&property.value);
        }
        let could_be_ids = values.into_iter().filter(|(_, values)| 2 * values.len() > levels.len());
        let by_stem = Survey::by(levels, None);
        let by_property = could_be_ids.map(|(name, _)| Survey::by(levels, Some(Glob::new(name))));
        let best = by_property.map(|survey| (survey.mentions(), survey)).max_by_key(|(mentions, _)| *mentions);
        best.filter(|(mentions, _)| *mentions > 2 * by_stem.mentions()).map_or(by_stem, |(_, survey)| survey)
    }

    fn by(levels: &'a [Level], id_property: Option<Glob>) -> Survey<'a> {
        let id_property = id_property.map(|value| Spanned { value, span: Default::default() });
        let ids: Vec<_> = levels.iter().map(|level| map_id(level, id_property.as_ref())).collect();
        let mut by_folded_id = FxHashMap::<_, Vec<_>>::default();
        let mut by_reference = FxHashMap::<_, Vec<_>>::default();
        for (place, (level, id)) in levels.iter().zip(&ids).enumerate() {
            by_folded_id.entry(folded(id).collect()).or_default().push(place);
            for object in &level.objects {
                if let Some(reference) = &object.reference {
                    by_reference.entry(reference.as_str()).or_default().push((place, object));
                }
            }
        }
        Survey { levels, id_property, ids, by_folded_id, by_reference }
    }

    fn mentions(&self) -> usize {
        let names_map = |&(level, object): &_| proposals::of(self, level, object).iter().any(|found| !found.is_weak);
        self.objects().filter(names_map).count()
    }

    pub fn objects(&self) -> impl Iterator<Item = (usize, &'a Object)> + use<'a> {
        self.levels
            .iter()
            .enumerate()
            .flat_map(|(place, level)| level.objects.iter().map(move |object| (place, object)))
    }

    pub fn tilesets(&self) -> impl Iterator<Item = &'a TileTable> + use<'a> {
        self.levels.iter().flat_map(|level| &level.tilesets).map(|(_, tileset)| &**tileset)
    }

    /// The map that has this id, or else has it in another letter case. Of several, the one nearest to `home`.
    pub fn find(&self, id: &str, home: usize) -> Option<usize> {
        let alike = self.by_folded_id.get(&folded(id).collect::<String>())?;
        alike.iter().copied().min_by_key(|&level| (self.ids[level] != id, self.distance(level, home)))
    }

    fn distance(&self, level: usize, home: usize) -> impl Ord {
        let folder = &self.levels[level].folder;
        let home = &self.levels[home].folder;
        let shared = folder.split('/').zip(home.split('/')).take_while(|(a, b)| a == b).count();
        (folder != home, std::cmp::Reverse(shared))
    }

    pub fn referent(&self, reference: &str, home: usize) -> Option<(usize, &'a Object)> {
        self.by_reference.get(reference)?.iter().copied().min_by_key(|&(level, _)| self.distance(level, home))
    }

    /// What `rule` reads, but for the objects that one of `earlier` does.
    pub fn trials(&self, rule: &ObjectRule, earlier: &[ObjectRule]) -> Vec<Trial<'a>> {
        let mut trials = Vec::new();
        for (from, level) in self.levels.iter().enumerate() {
            let mut add = |object, reading: reading::Reading, span| {
                let address = reading.destination(rule, span, &self.ids[from]);
                let to = match &address.target {
                    Target::Reference(reference) => self.referent(reference, from).map(|(level, _)| level),
                    _ => address.map.as_ref().and_then(|id| self.find(id, from)),
                };
                trials.push(Trial { object, from, to, address });
            };
            for object in &level.objects {
                if let Some(reading) = reading::read(rule, object, level)
                    && reading::first_fit(earlier, object, level).is_none()
                {
                    add(Some(object), reading, object.span);
                }
            }
            for (span, reading) in reading::read_map(rule, level) {
                add(None, reading, span);
            }
        }
        trials
    }

    /// The trials of every rule. Each object goes to the first rule that fits it.
    pub fn all_trials(&self, rules: &[ObjectRule]) -> Vec<Trial<'a>> {
        rules.iter().enumerate().flat_map(|(index, rule)| self.trials(rule, &rules[..index])).collect()
    }

    /// The object that a warp names as its landing.
    pub fn spot(&self, trial: &Trial, spots: &[ObjectRule]) -> Option<&'a Object> {
        let level = &self.levels[trial.to?];
        match &trial.address.target {
            Target::Reference(reference) => self.referent(reference, trial.from).map(|(_, object)| object),
            Target::Name(name) => level.objects.iter().find(|object| {
                let read = reading::first_fit(spots, object, level);
                read.is_some_and(|(_, reading)| reading.spot().unwrap_or(&object.name) == name)
            }),
            _ => None,
        }
    }

    /// `None` if the warp names no landing, or one that does not exist.
    pub fn landing(&self, trial: &Trial, conventions: &Conventions) -> Option<Landing> {
        let place = trial.to.filter(|&level| !self.levels[level].broken)?;
        let level = &self.levels[place];
        let geometry = self.levels[place].geometry();
        let area = match trial.address.target {
            Target::Tile(tile) => Area::of(tile),
            Target::Pixel(x, y) => Area::of(geometry.tile_at((x, y))),
            _ => {
                let area = self.spot(trial, &conventions.spots)?.shape.footprint(geometry);
                // A spot on a warp is a door, and the game puts the player beside it.
                let is_door = level.objects.iter().any(|other| {
                    other.shape.footprint(geometry).clipped(area).cells() > 0
                        && reading::first_fit(&conventions.warps, other, level).is_some()
                });
                area.grown(is_door.into())
            }
        };
        Some((place, area))
    }

    /// Each map's terrain under these conventions.
    pub fn terrains(&self, conventions: &Conventions) -> Vec<Grid<Terrain>> {
        self.levels.par_iter().map(|level| terrain(level, conventions)).collect()
    }
}

/// Whether an area has tiles on the map, and none of them is open.
pub fn is_buried(grid: &Grid<Terrain>, area: Area) -> bool {
    let mut tiles = grid.tiles_in(area).filter_map(|tile| grid.get(tile)).peekable();
    tiles.peek().is_some() && !tiles.any(Terrain::is_open)
}
