//! A game's maps, with what it takes to try a rule on them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::proposals;
use crate::import::editor::{Level, Object, map_id, reading};
use crate::script::{Address, Glob, Target, Tile};
use crate::world::ObjectRule;

pub struct Survey<'a> {
    pub levels: &'a [Level],
    /// The map property that holds ids, if it is not the files' names.
    pub id_property: Option<Glob>,
    pub ids: Vec<String>,
    by_id: FxHashMap<String, Vec<usize>>,
}

/// An object that a rule reads as a warp.
pub struct Trial<'a> {
    pub object: &'a Object,
    /// Places in [`Survey::levels`].
    pub from: usize,
    pub to: Option<usize>,
    pub address: Address,
}

impl<'a> Survey<'a> {
    /// Maps go by whichever name objects use most for other maps.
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
        let ids: Vec<_> = levels.iter().map(|level| map_id(level, id_property.as_ref())).collect();
        let mut by_id = FxHashMap::<_, Vec<_>>::default();
        ids.iter().enumerate().for_each(|(level, id)| by_id.entry(id.clone()).or_default().push(level));
        Survey { levels, id_property, ids, by_id }
    }

    fn mentions(&self) -> usize {
        self.objects().filter(|&(level, object)| !proposals::of(self, level, object).is_empty()).count()
    }

    pub fn objects(&self) -> impl Iterator<Item = (usize, &'a Object)> + use<'a> {
        self.levels
            .iter()
            .enumerate()
            .flat_map(|(place, level)| level.objects.iter().map(move |object| (place, object)))
    }

    /// Of several with this id, the one beside `home`.
    pub fn find(&self, id: &str, home: usize) -> Option<usize> {
        self.by_id.get(id)?.iter().copied().min_by_key(|&level| self.levels[level].folder != self.levels[home].folder)
    }

    /// The objects that `rule` reads, but for those that one of `earlier` does.
    pub fn trials(&self, rule: &ObjectRule, earlier: &[ObjectRule]) -> Vec<Trial<'a>> {
        let trial = |(from, object): (usize, &'a Object)| {
            let address = reading::read(rule, object)?.destination(rule, object, &self.ids[from]);
            let to = address.map.as_ref().and_then(|id| self.find(id, from));
            reading::first_fit(earlier, object).is_none().then_some(Trial { object, from, to, address })
        };
        self.objects().filter_map(trial).collect()
    }

    /// The level and tile that a warp lands on, if it names a tile.
    pub fn landing(&self, trial: &Trial) -> Option<(usize, Tile)> {
        let level = trial.to.filter(|&level| !self.levels[level].broken)?;
        match trial.address.target {
            Target::Tile(tile) => Some((level, tile)),
            Target::Pixel(x, y) => Some((level, self.levels[level].geometry().tile_at((x, y)))),
            _ => None,
        }
    }

    /// Those of all the rules.
    pub fn landings(&self, rules: &[ObjectRule]) -> Vec<(usize, Tile)> {
        let trials = rules.iter().enumerate().flat_map(|(index, rule)| self.trials(rule, &rules[..index]));
        trials.filter_map(|trial| self.landing(&trial)).collect()
    }
}
