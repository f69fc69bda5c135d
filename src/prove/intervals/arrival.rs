//! Finds what holds whenever play arrives at a menu or in the middle of an action, and adds it to the guards there.
//!
//! A choice that was tested as it was offered has no guard of its own. Without this, "once only" would be lost on it.
//!
//! It also finds how far the story has surely come in each part of the game that the player cannot go back from.

use rustc_hash::FxHashMap;

use super::interval::{Cube, Interval, Update, VariableIndex, either, interval_in};
use super::system::{System, Transition};
use crate::prove::safeguard::Safeguard;

/// After a point's cube has grown so often, a count that grows again is dropped from it. That ends loops that count.
const MOST_GROWTHS: u32 = 3;

pub fn strengthen_guards(system: &mut System) {
    let cubes = cubes_on_arrival(system);
    for (id, transition) in system.transitions.iter_mut().enumerate() {
        let Some(cube) = cubes[transition.from].as_ref().filter(|cube| after(transition, cube).is_some()) else {
            system.possible.remove(id);
            continue;
        };
        for &(variable, interval) in cube {
            transition.ask(variable, system.variables.all[variable].range, interval);
        }
    }
}

/// For each point; `None` if play never gets there. Nothing is kept for a zone.
fn cubes_on_arrival(system: &System) -> Vec<Option<Cube>> {
    let mut cubes: Vec<Option<Cube>> = vec![None; system.points.len()];
    let mut growths = vec![0; system.points.len()];
    let mut pending: std::collections::VecDeque<usize> =
        (0..cubes.len()).filter(|&point| system.is_zone(point) || point == system.start.point).collect();
    for &point in &pending {
        cubes[point] = Some(Cube::new());
    }
    while let Some(point) = pending.pop_front() {
        for transition in &system.transitions[system.outgoing[point].clone()] {
            let Some(arriving) = cubes[point].as_ref().and_then(|cube| after(transition, cube)) else { continue };
            let joined = match &cubes[transition.to] {
                Some(known) => {
                    let may_grow = |variable: VariableIndex| {
                        growths[transition.to] < MOST_GROWTHS || !system.variables.all[variable].is_count()
                    };
                    let mut joined = either(known, &arriving);
                    joined.retain(|entry| may_grow(entry.0) || known.contains(entry));
                    joined
                }
                None => arriving,
            };
            if cubes[transition.to].as_ref() != Some(&joined) {
                cubes[transition.to] = Some(joined);
                growths[transition.to] += 1;
                pending.push_back(transition.to);
            }
        }
    }
    cubes
}

/// For each part of the game, what holds wherever the player is in it.
pub fn progress_in_parts(system: &System) -> Vec<Option<Cube>> {
    let parts = &system.parts;
    let mut cubes: Vec<Option<Cube>> = vec![None; system.points.len()];
    cubes[parts[system.start.point]] = Some(Cube::new());
    let transitions = system.possible.ones().map(|id| &system.transitions[id]);
    let (mut crossings, inner): (Vec<&Transition>, Vec<&Transition>) =
        transitions.partition(|each| parts[each.from] != parts[each.to]);
    // For a part and a variable, the values that the transitions within that part can give it.
    let mut given: FxHashMap<(usize, VariableIndex), Interval> = FxHashMap::default();
    for transition in inner.into_iter().filter(|_| Safeguard::Progress.holds()) {
        for term in &transition.terms {
            let hull = system.hull[term.variable];
            let value = match term.update {
                Update::Keep => continue,
                Update::Set(value) => value,
                Update::Add(change) if change > 0 => hull.high,
                Update::Add(_) => hull.low,
            };
            let values = given.entry((parts[transition.from], term.variable)).or_insert(Interval::EMPTY);
            *values = values.hull(Interval::only(value));
        }
    }
    crossings.sort_by_key(|crossing| parts[crossing.from]);
    for crossing in crossings {
        let Some(arriving) = cubes[parts[crossing.from]].as_ref().and_then(|cube| after(crossing, cube)) else {
            continue;
        };
        let lasting = |(variable, interval): (VariableIndex, Interval)| {
            let later = given.get(&(parts[crossing.to], variable)).map_or(interval, |&values| interval.hull(values));
            (!later.covers(system.hull[variable])).then_some((variable, later))
        };
        let progress: Cube = arriving.into_iter().filter_map(lasting).collect();
        let known = &mut cubes[parts[crossing.to]];
        *known = Some(match known {
            Some(known) => either(known, &progress),
            None => progress,
        });
    }
    cubes
}

/// What holds after a transition from a state in `before`; `None` if none passes its guard.
fn after(transition: &Transition, before: &Cube) -> Option<Cube> {
    let mut cube: Cube = before.iter().copied().filter(|entry| transition.term(entry.0).is_none()).collect();
    for term in &transition.terms {
        let image = term.image(interval_in(before, term.variable).unwrap_or(Interval::ALL));
        if image.is_empty() {
            return None;
        }
        // What is known of a count only because something was added to it says little, and would clutter the guards.
        let is_telling = !matches!(term.update, Update::Add(_)) || term.guard != term.range;
        if image != term.range && is_telling {
            cube.push((term.variable, image));
        }
    }
    cube.sort_by_key(|entry| entry.0);
    Some(cube)
}
