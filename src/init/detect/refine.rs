//! Adds to the warp rules what only the walls, or all of the rules together, can tell.

use std::collections::BTreeSet;

use super::draft::any_case;
use super::manifest;
use super::measure::Probes;
use super::survey::{Survey, Trial, is_buried};
use super::words::mentions;
use crate::script::{Target, Tile};
use crate::world::{Area, Conventions, Grid, ObjectRule, Terrain};

struct Judge<'a> {
    survey: &'a Survey<'a>,
    conventions: Conventions,
    grids: Vec<Grid<Terrain>>,
}

impl<'a> Judge<'a> {
    fn new(survey: &'a Survey<'a>, conventions: &Conventions) -> Judge<'a> {
        Judge { survey, conventions: conventions.clone(), grids: survey.terrains(conventions) }
    }

    /// How many of a rule's landings are off their maps or in walls, and how many it has.
    fn faults(&self, rule: &ObjectRule) -> (usize, usize) {
        let trials = self.survey.trials(rule, &[]);
        let landings: Vec<_> =
            trials.iter().filter_map(|trial| self.survey.landing(trial, &self.conventions)).collect();
        // A spot may lie beyond the edge, for the player to drop in.
        let is_spot = rule.read.iter().any(|(_, pattern)| pattern.value.contains("{spot}"));
        let is_faulty = |&&(level, area): &&(usize, Area)| {
            let grid = &self.grids[level];
            area.clipped(grid.bounds()).cells() == 0 && !is_spot || is_buried(grid, area)
        };
        (landings.iter().filter(is_faulty).count(), landings.len())
    }
}

/// Some games call the top left tile 1,1. Then no landing has a 0, and far fewer are in walls when so counted.
pub fn guess_origin(survey: &Survey, conventions: &mut Conventions, notes: &mut Vec<String>) {
    let judge = Judge::new(survey, conventions);
    for rule in &mut conventions.warps {
        let trials = survey.trials(rule, &[]);
        let tiles: Vec<_> = (trials.iter())
            .filter_map(|trial| if let Target::Tile(tile) = trial.address.target { Some(tile) } else { None })
            .collect();
        if tiles.is_empty() || tiles.iter().any(|tile| tile.x < 1 || tile.y < 1) {
            continue;
        }
        let (from_zero, _) = judge.faults(rule);
        let (from_one, _) = judge.faults(&ObjectRule { counts_from_one: true, ..rule.clone() });
        if from_zero >= 3 && 3 * from_one < from_zero {
            rule.counts_from_one = true;
            notes.push(format!(
                "counts_from_one: {from_one} warps then land badly, and {from_zero} if tiles count from 0"
            ));
        }
    }
}

/// Properties that only some warps have, and that sound as if they switch one off.
fn switches<'a>(trials: &[Trial<'a>]) -> BTreeSet<&'a str> {
    let objects = || trials.iter().filter_map(|trial| trial.object);
    let mut names: BTreeSet<_> = objects()
        .flat_map(|object| object.properties.given())
        .map(|property| property.name.as_str())
        .filter(|name| mentions(name, &["ignore", "disable", "skip", "unused", "inactive"]))
        .collect();
    names.retain(|name| objects().any(|object| object.properties.given().all(|property| property.name != *name)));
    names
}

pub fn warps(survey: &Survey, conventions: &mut Conventions, notes: &mut Vec<String>) {
    let judge = Judge::new(survey, conventions);
    let is_open = |level: usize, tile: Tile| judge.grids[level].get(tile) == Some(Terrain::Floor);
    for rule in &mut conventions.warps {
        // `unless` is set only after all rules are chosen. Before that, a new rule would be proposed for the objects
        // that it exempts.
        rule.unless = any_case(switches(&survey.trials(rule, &[])));
        notes.extend(rule.unless.patterns().map(|name| format!("a warp with the property `{name}` is switched off")));
        let trials = survey.trials(rule, &[]);
        let by_numbers =
            trials.iter().filter(|trial| matches!(trial.address.target, Target::Tile(_) | Target::Pixel(..)));
        let landings: Vec<_> = by_numbers.filter_map(|trial| survey.landing(trial, &judge.conventions)).collect();
        rule.anywhere = [Tile::new(0, 0), Tile::new(-1, -1)].into_iter().find(|&corner| {
            let there: Vec<_> = landings.iter().filter(|(_, area)| area.at == corner).collect();
            there.len() >= 2 && there.iter().filter(|(level, _)| is_open(*level, corner)).count() * 2 < there.len()
        });
        let class = rule.class.patterns().collect::<String>();
        notes.extend(rule.anywhere.map(|tile| {
            format!("`{class}` warps to {tile} leave the landing to the game, as several lead there and it is no floor")
        }));
        let is_walled_in = |trial: &&Trial| {
            let geometry = survey.levels[trial.from].geometry();
            trial.object.is_some_and(|object| is_buried(&judge.grids[trial.from], object.shape.footprint(geometry)))
        };
        // A door or an event may be used from beside it.
        let is_trodden = mentions(&class, &["warp", "teleport", "portal"]) && !conventions.collision.is_empty();
        rule.step_on =
            is_trodden && trials.len() >= 10 && trials.iter().filter(is_walled_in).count() * 20 < trials.len();
        notes.extend(
            rule.step_on.then(|| format!("`{class}` warps must be stepped on, as nearly all lie on open ground")),
        );
        doubt_landings(&judge, rule, notes);
    }
}

/// A game that works does not have so many bad landings: they mean something else than was guessed.
fn doubt_landings(judge: &Judge, rule: &mut ObjectRule, notes: &mut Vec<String>) {
    let (faults, total) = judge.faults(rule);
    let names_map = rule.read.iter().any(|(_, pattern)| pattern.value.contains("{map}"));
    if faults < 3 || 3 * faults <= total || !names_map {
        return;
    }
    notes.push(format!(
        "the landings of {} are not checked, as {faults} of {total} would be in walls or off their maps",
        manifest::rule(rule)
    ));
    for (_, pattern) in &mut rule.read {
        for capture in ["{x}", "{y}", "{px}", "{py}", "{spot}"] {
            pattern.value = pattern.value.replace(capture, "*");
        }
    }
}

/// So many landings in walls show that the game's code opens some walls, or never uses some warps.
pub fn doubts_walls(survey: &Survey, conventions: &Conventions, notes: &mut Vec<String>) -> bool {
    const MOST_BELIEVED: usize = 10;
    let blocked = Probes::new(survey, conventions).measure(&conventions.collision).blocked;
    if blocked > MOST_BELIEVED {
        notes.push(format!(
            "`warp::blocked-landing` is only a warning, as {blocked} warps land in walls, which the game may open as it runs"
        ));
    }
    blocked > MOST_BELIEVED
}
