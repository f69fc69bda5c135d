//! Chooses the warp and spot rules that a game's objects support.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::draft::Draft;
use super::proposals::{self, Proposal};
use super::survey::{Survey, Trial};
use super::{MOST_TRIED, manifest, map_warps};
use crate::diagnostic::counted;
use crate::script::Target;
use crate::world::{Conventions, ObjectRule};

/// The evidence for one rule, from all the objects that propose it.
#[derive(Default)]
struct Votes {
    count: usize,
    /// How many of those objects have a name that suggests going somewhere.
    strong: usize,
    spots: BTreeMap<Draft, usize>,
}

impl Votes {
    fn is_weak(&self) -> bool {
        2 * self.strong < self.count
    }
}

fn lands(draft: &Draft) -> bool {
    draft.read.iter().any(|(_, pattern)| pattern.contains("{y}") || pattern.contains("{spot}"))
}

fn reads_own_name(draft: &Draft) -> bool {
    matches!(draft.read[0].0.as_str(), "@name" | "@class")
}

fn votes(survey: &Survey) -> Vec<(Draft, Votes)> {
    let of_level = |home: usize| -> Vec<Proposal> {
        let objects = survey.levels[home].objects.iter();
        objects
            .flat_map(|object| proposals::of(survey, home, object))
            .chain(map_warps::proposals(survey, home))
            .collect()
    };
    let proposals: Vec<_> = (0..survey.levels.len()).into_par_iter().flat_map_iter(of_level).collect();
    let mut votes = BTreeMap::<Draft, Votes>::new();
    for proposal in proposals {
        let entry = votes.entry(proposal.warp).or_default();
        entry.count += 1;
        entry.strong += usize::from(!proposal.is_weak);
        if let Some(spot) = proposal.spot {
            *entry.spots.entry(spot).or_default() += 1;
        }
    }
    let mut uses = BTreeMap::<String, usize>::new();
    for (draft, votes) in votes.iter() {
        *uses.entry(draft.read[0].0.clone()).or_default() += votes.count;
    }
    let mut votes: Vec<_> = votes.into_iter().collect();
    // The first rule that fits an object reads it, so one that knows no landing goes last, and `{map}` after `*/{map}`.
    votes.sort_by_cached_key(|(draft, votes)| {
        let (key, pattern) = &draft.read[0];
        let is_bare = pattern == "{map}" || pattern.starts_with("{map}.");
        (
            votes.is_weak(),
            draft.rule().is_of_map(),
            reads_own_name(draft),
            !lands(draft),
            Reverse(uses[key]),
            is_bare,
            Reverse(votes.count),
        )
    });
    votes
}

pub fn guess(survey: &Survey, conventions: &mut Conventions, notes: &mut Vec<String>) {
    let mut links = BTreeSet::new();
    let mut links_of_objects = BTreeSet::new();
    let mut spot_keys = BTreeSet::new();
    let mut has_signposts = false;
    for (draft, votes) in votes(survey).into_iter().take(MOST_TRIED) {
        let warp = in_its_unit(survey, draft.rule());
        let trials = survey.trials(&warp, &conventions.warps);
        let spots = with_needed_spots(survey, &trials, &votes, conventions);
        let sound: Vec<_> = trials.iter().filter(|trial| leads_somewhere(survey, trial, &spots)).collect();
        let own_links: BTreeSet<_> =
            sound.iter().filter_map(|trial| Some((trial.from, trial.to.filter(|&to| to != trial.from)?))).collect();
        if warp.is_of_map() && !links_of_objects.is_empty() {
            // Beside warps of objects, a property such as `north` may be only what a signpost says.
            let is_repeated = 2 * own_links.intersection(&links_of_objects).count() > own_links.len();
            let strays = trials.len() - sound.len();
            has_signposts |= is_repeated || strays > 1 && 10 * strays > trials.len();
            if has_signposts {
                notes.push(format!("left out {}, as it seems only to describe the map", manifest::rule(&warp)));
                continue;
            }
        }
        let is_borne_out = match votes.is_weak() {
            true => 5 * sound.len() >= 4 * trials.len() && joins_anew(&own_links, &links),
            // If the maps are joined already, an object that is named after the other map is more likely a spot than a
            // warp.
            false if reads_own_name(&draft) => 3 * sound.len() >= 2 * trials.len() && !own_links.is_subset(&links),
            false => 2 * sound.len() >= trials.len(),
        };
        // A spot is often named after the map that one comes from.
        if sound.is_empty() || !is_borne_out || spot_keys.contains(&draft.read[0].0) && draft.read[0].1 == "{map}" {
            continue;
        }
        notes.push(format!("warps: {}, which fits {}", manifest::rule(&warp), counted(trials.len(), "place")));
        guess_any_case(survey, &sound, conventions, notes);
        links_of_objects.extend(own_links.iter().copied().filter(|_| !warp.is_of_map() && !warp.tiles));
        conventions.warps.push(warp);
        links.extend(own_links);
        spot_keys.extend(draft.read.into_iter().filter(|(_, pattern)| pattern == "{spot}").map(|(key, _)| key));
        conventions.spots = spots;
    }
    notes.extend(conventions.spots.iter().map(|spot| format!("spots: {}, as warps name them", manifest::rule(spot))));
    add_defaults(survey, conventions, notes);
}

/// Whether most of the links have a way back, as doors do, and most are not known yet.
fn joins_anew(own: &BTreeSet<(usize, usize)>, known: &BTreeSet<(usize, usize)>) -> bool {
    let with_way_back = own.iter().filter(|&&(from, to)| own.contains(&(to, from))).count();
    let new = own.iter().filter(|&&(from, to)| !known.contains(&(from, to)) && !known.contains(&(to, from))).count();
    2 * with_way_back > own.len() && 2 * new > own.len()
}

/// The known spot rules, and each proposed one that gives more of the warps a landing.
fn with_needed_spots(survey: &Survey, trials: &[Trial], votes: &Votes, known: &Conventions) -> Vec<ObjectRule> {
    let mut spots = known.spots.clone();
    if votes.spots.is_empty() {
        return spots;
    }
    let earlier = survey.all_trials(&known.warps);
    let landed =
        |spots: &[ObjectRule]| earlier.iter().chain(trials).filter(|trial| survey.spot(trial, spots).is_some()).count();
    let mut proposed: Vec<_> = votes.spots.iter().collect();
    proposed.sort_by_key(|&(_, uses)| Reverse(uses));
    let mut most = landed(&spots);
    for (draft, _) in proposed.into_iter().take(MOST_TRIED) {
        // An object is read by the first rule that fits it, so the order matters.
        let rule = [draft.rule()];
        for wider in [[&spots[..], &rule].concat(), [&rule, &spots[..]].concat()] {
            let count = landed(&wider);
            if count > most {
                most = count;
                spots = wider;
            }
        }
    }
    spots
}

/// One name in another case among many is a slip, and is left to be reported.
fn guess_any_case(survey: &Survey, trials: &[&Trial], conventions: &mut Conventions, notes: &mut Vec<String>) {
    let names = trials.iter().filter_map(|trial| Some((trial.address.map.as_ref()?, &survey.ids[trial.to?])));
    let differing: Vec<_> = names.filter(|(written, id)| written != id).collect();
    if let Some((written, id)) =
        differing.first().filter(|_| 3 * differing.len() > trials.len() && !conventions.any_case)
    {
        notes.push(format!("any_case: warps write `{written}` for the map `{id}`"));
        conventions.any_case = true;
    }
}

/// Keeps each default rule that some object fits, even if none of those objects is a sound warp or spot.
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
    let landing = survey.landing(trial, &Conventions::none());
    landing.is_some_and(|(level, area)| survey.levels[level].bounds.contains(area.at))
}

fn leads_somewhere(survey: &Survey, trial: &Trial, spots: &[ObjectRule]) -> bool {
    match &trial.address.target {
        Target::Tile(_) | Target::Pixel(..) => is_on_map(survey, trial),
        Target::Name(_) => survey.spot(trial, spots).is_some(),
        Target::Reference(_) => true,
        Target::Anywhere => trial.to.is_some(),
    }
}

/// Landings are pixels if most of them lie off their maps as tiles, and on them as pixels.
fn in_its_unit(survey: &Survey, tiles: ObjectRule) -> ObjectRule {
    if tiles.read.iter().all(|(_, pattern)| !pattern.value.contains("{y}")) {
        return tiles;
    }
    let mut pixels = tiles.clone();
    for (_, pattern) in &mut pixels.read {
        pattern.value = pattern.value.replace("{x}", "{px}").replace("{y}", "{py}");
    }
    let on_map = |rule: &ObjectRule| survey.trials(rule, &[]).iter().filter(|trial| is_on_map(survey, trial)).count();
    if on_map(&pixels) > 2 * on_map(&tiles) { pixels } else { tiles }
}
