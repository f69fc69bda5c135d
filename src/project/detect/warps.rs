//! Chooses the warp and spot rules that a game's objects bear out.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::proposals::{self, SpotProposal};
use super::survey::{Survey, Trial};
use super::{MOST_TRIED, any_case, globs, manifest, mentions};
use crate::diagnostic::{Spanned, counted};
use crate::import::editor::{reading, terrain};
use crate::script::{Glob, Target, Tile};
use crate::world::{Conventions, Grid, ObjectRule, Terrain};

fn rule(class: &str, read: &[(String, String)]) -> ObjectRule {
    let entry = |(name, pattern): &(String, String)| {
        (Glob::new(name), Spanned { value: pattern.clone(), ..Spanned::default() })
    };
    ObjectRule {
        class: any_case(if class.is_empty() { "*" } else { class }),
        read: read.iter().map(entry).collect(),
        ..ObjectRule::default()
    }
}

pub fn guess(survey: &Survey, conventions: &mut Conventions, notes: &mut Vec<String>) {
    let mut votes = BTreeMap::<_, (usize, BTreeMap<SpotProposal, usize>)>::new();
    for proposal in survey.objects().flat_map(|(level, object)| proposals::of(survey, level, object)) {
        let (count, spots) = votes.entry((proposal.class, proposal.read)).or_default();
        *count += 1;
        proposal.spot.into_iter().for_each(|spot| *spots.entry(spot).or_default() += 1);
    }
    let mut proposals: Vec<_> = votes.into_iter().collect();
    // The first rule that fits an object reads it, so one that knows no landing goes last.
    let lands = |read: &[(String, String)]| {
        read.iter().any(|(_, pattern)| pattern.contains("{y}") || pattern.contains("{spot}"))
    };
    proposals.sort_by_key(|((_, read), (count, _))| (!lands(read), std::cmp::Reverse(*count)));
    for ((class, read), (count, spots)) in proposals.into_iter().take(MOST_TRIED) {
        let warp = in_its_unit(survey, rule(&class, &read));
        let trials = survey.trials(&warp, &conventions.warps);
        // Any object may share a spot's name by chance.
        let spots = spots.iter().filter(|&(_, uses)| 10 * uses > count);
        let spots: Vec<_> = spots.map(|(spot, _)| rule(&spot.class, &spot.read)).collect();
        let sound = trials.iter().filter(|trial| leads_somewhere(survey, trial, &spots)).count();
        if sound == 0 || 2 * sound < trials.len() {
            continue;
        }
        notes.push(format!("warps: {}, which fits {}", manifest::rule(&warp), counted(trials.len(), "object")));
        conventions.warps.push(warp);
        for spot in spots {
            if conventions.spots.iter().all(|known| manifest::rule(known) != manifest::rule(&spot)) {
                notes.push(format!("spots: {}, as warps name them", manifest::rule(&spot)));
                conventions.spots.push(spot);
            }
        }
    }
    add_defaults(survey, conventions, notes);
}

/// Objects that are marked as this tool's own defaults have it count even if none of them is sound.
fn add_defaults(survey: &Survey, conventions: &mut Conventions, notes: &mut Vec<String>) {
    let defaults = Conventions::default();
    for (kind, rules, known) in
        [("warps", defaults.warps, &mut conventions.warps), ("spots", defaults.spots, &mut conventions.spots)]
    {
        for rule in rules {
            let count = survey.trials(&rule, known).len();
            if count > 0 {
                notes.push(format!("{kind}: {}, which fits {}", manifest::rule(&rule), counted(count, "object")));
                known.push(rule);
            }
        }
    }
}

fn is_on_map(survey: &Survey, trial: &Trial) -> bool {
    survey.landing(trial).is_some_and(|(level, tile)| survey.levels[level].bounds.contains(tile))
}

fn leads_somewhere(survey: &Survey, trial: &Trial, spots: &[ObjectRule]) -> bool {
    match &trial.address.target {
        Target::Tile(_) | Target::Pixel(..) => is_on_map(survey, trial),
        Target::Name(name) => trial.to.into_iter().flat_map(|level| &survey.levels[level].objects).any(|object| {
            reading::first_fit(spots, object).is_some_and(|(_, reading)| reading.spot().unwrap_or(&object.name) == name)
        }),
        Target::Reference(_) => true,
        Target::Anywhere => trial.to.is_some(),
    }
}

/// Landings are pixels if most of them lie off their maps as tiles, and on them as pixels.
fn in_its_unit(survey: &Survey, tiles: ObjectRule) -> ObjectRule {
    let mut pixels = tiles.clone();
    pixels
        .read
        .iter_mut()
        .for_each(|(_, pattern)| pattern.value = pattern.value.replace("{x}", "{px}").replace("{y}", "{py}"));
    let on_map = |rule: &ObjectRule| survey.trials(rule, &[]).iter().filter(|trial| is_on_map(survey, trial)).count();
    if on_map(&pixels) > 2 * on_map(&tiles) { pixels } else { tiles }
}

/// Properties that only some warps have, and that sound as if they switch one off.
fn switches<'a>(trials: &[Trial<'a>]) -> BTreeSet<&'a str> {
    let properties = trials.iter().flat_map(|trial| trial.object.properties.given());
    let mut names: BTreeSet<_> = properties
        .map(|property| property.name.as_str())
        .filter(|name| mentions(name, &["ignore", "disable", "skip", "unused", "inactive"]))
        .collect();
    names.retain(|name| {
        trials.iter().any(|trial| trial.object.properties.given().all(|property| property.name != *name))
    });
    names
}

/// Adds what only the walls, or all of the rules together, can tell.
pub fn refine(survey: &Survey, conventions: &mut Conventions, notes: &mut Vec<String>) {
    let grids: Vec<Grid<Terrain>> =
        survey.levels.par_iter().map(|level| terrain(level, &conventions.collision)).collect();
    let is_open = |level: usize, tile: Tile| grids[level].get(tile) == Some(Terrain::Floor);
    for rule in &mut conventions.warps {
        // Only now, or a later rule would take up the objects that an earlier one exempts.
        rule.unless = globs(switches(&survey.trials(rule, &[])));
        notes.extend(rule.unless.patterns().map(|name| format!("a warp with the property `{name}` is switched off")));
        let trials = survey.trials(rule, &[]);
        let landings: Vec<_> = trials.iter().filter_map(|trial| survey.landing(trial)).collect();
        rule.anywhere = [Tile::new(0, 0), Tile::new(-1, -1)].into_iter().find(|&corner| {
            let there: Vec<_> = landings.iter().filter(|(_, tile)| *tile == corner).collect();
            there.len() >= 2 && there.iter().filter(|(level, _)| is_open(*level, corner)).count() * 2 < there.len()
        });
        let class = rule.class.patterns().collect::<String>();
        notes.extend(rule.anywhere.map(|tile| {
            format!("`{class}` warps to {tile} leave the landing to the game, as several lead there and it is no floor")
        }));
        let is_buried = |trial: &&Trial| {
            let area = trial.object.shape.footprint(survey.levels[trial.from].geometry());
            !grids[trial.from].tiles_in(area).any(|tile| is_open(trial.from, tile))
        };
        // A door or an event may be used from beside it.
        let is_trodden = mentions(&class, &["warp", "teleport", "portal"]) && !conventions.collision.is_empty();
        rule.step_on = is_trodden && trials.len() >= 10 && trials.iter().filter(is_buried).count() * 20 < trials.len();
        notes.extend(
            rule.step_on.then(|| format!("`{class}` warps must be stepped on, as nearly all lie on open ground")),
        );
    }
}
