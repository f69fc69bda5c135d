//! Finds what holds for ever once a transition has been taken and its action is over.
//!
//! A variable that only moves one way never comes back from where an action has left it. So whoever holds the reward
//! has also beaten the boss, with no need to tell cases apart.

use super::interval::{Cube, Interval, Term, either};
use super::system::{System, TransitionId};
use crate::prove::model::PointId;
use crate::prove::safeguard::Safeguard;

/// For each transition.
pub fn aftermaths(system: &System) -> Vec<Cube> {
    let mut of_rests = vec![None; system.points.len()];
    (0..system.transitions.len()).map(|id| aftermath(system, id, &mut of_rests)).collect()
}

/// `of_rests` remembers, for each cut, the aftermath of the rest of its action.
fn aftermath(system: &System, id: TransitionId, of_rests: &mut [Option<Cube>]) -> Cube {
    if !system.possible[id] {
        return Cube::new();
    }
    let transition = &system.transitions[id];
    let mut cube = aftermath_of_rest(system, transition.to, of_rests);
    for term in &transition.terms {
        let Some(values) = lasting_values(system, term) else { continue };
        match cube.binary_search_by_key(&term.variable, |entry| entry.0) {
            Ok(place) => cube[place].1 = cube[place].1.intersection(values),
            Err(place) => cube.insert(place, (term.variable, values)),
        }
    }
    cube
}

fn aftermath_of_rest(system: &System, point: PointId, of_rests: &mut [Option<Cube>]) -> Cube {
    if !system.is_within(point) {
        return Cube::new();
    }
    if let Some(known) = &of_rests[point] {
        return known.clone();
    }
    // A loop that comes back here learns nothing from it.
    of_rests[point] = Some(Cube::new());
    let ways = system.outgoing[point].clone().filter(|&id| system.possible[id]);
    let cube = ways.map(|id| aftermath(system, id, of_rests)).reduce(|a, b| either(&a, &b)).unwrap_or_default();
    of_rests[point] = Some(cube.clone());
    cube
}

/// `None` if the term says nothing that lasts.
fn lasting_values(system: &System, term: &Term) -> Option<Interval> {
    if !system.is_one_way[term.variable] && Safeguard::Aftermath.holds() {
        return None;
    }
    let hull = system.hull[term.variable];
    let left = term.image(hull);
    let values = match system.start.values[term.variable] {
        start if start == hull.low => Interval::at_least(left.low),
        start if start == hull.high => Interval::at_most(left.high),
        _ => return None,
    };
    (!left.is_empty() && !values.covers(hull)).then_some(values)
}
