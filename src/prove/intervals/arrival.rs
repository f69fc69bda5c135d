//! Finds what holds whenever play arrives at a menu or in the middle of an action, and adds it to the guards there.
//!
//! A choice that was tested as it was offered has no guard of its own. Without this, "once only" would be lost on it.

use super::interval::{Cube, Interval, Term, Update, interval_in};
use super::system::{System, Transition};

/// After a point's cube has grown so often, a variable that grows again is dropped from it. That ends loops that count.
const MOST_GROWTHS: u32 = 3;

pub fn strengthen_guards(system: &mut System) {
    let cubes = cubes_on_arrival(system);
    for (id, transition) in system.transitions.iter_mut().enumerate() {
        let Some(cube) = cubes[transition.from].as_ref().filter(|cube| after(transition, cube).is_some()) else {
            system.possible.remove(id);
            continue;
        };
        for &(variable, interval) in cube {
            match transition.terms.binary_search_by_key(&variable, |term| term.variable) {
                Ok(place) => transition.terms[place].guard = transition.terms[place].guard.intersection(interval),
                Err(place) => {
                    let range = system.variables.all[variable].range;
                    transition.terms.insert(place, Term { variable, range, guard: interval, update: Update::Keep });
                }
            }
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
                Some(known) => join(known, &arriving, growths[transition.to] >= MOST_GROWTHS),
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

fn join(known: &Cube, arriving: &Cube, drops_growth: bool) -> Cube {
    let joined = |&(variable, interval): &(usize, Interval)| {
        let hull = interval.hull(interval_in(arriving, variable)?);
        (hull == interval || !drops_growth).then_some((variable, hull))
    };
    known.iter().filter_map(joined).collect()
}
