//! Drops all the detours of a long way at once. Trying them one by one would take a replay for each.
//!
//! A detour is a run of moves that comes back to the zone where it began, and changes no cell that the rest needs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::course::Course;
use super::driver::{Driver, Move, Observer, reach_of};
use super::reach::Wanderers;
use crate::engine::rpgmaker::{Game, Notice, Status};
use crate::world::rpgmaker::{Cell, Owner};

/// One move, as it was played.
#[derive(Default)]
struct Leg {
    map: u32,
    /// `None` if the player had no control when it began.
    zone: Option<u64>,
    began: Vec<Owner>,
    changed: FxHashSet<Cell>,
}

impl Observer for Leg {
    fn notice(&mut self, notice: Notice) {
        if let Notice::Began(owner) = notice
            && !self.began.contains(&owner)
        {
            self.began.push(owner);
        }
    }

    fn changed(&mut self, cell: Cell, _: f64) {
        self.changed.insert(cell);
    }
}

/// A guess at the cells that a leg hangs on.
type Needs<'a> = &'a dyn Fn(&Leg) -> Vec<Cell>;

/// Shorter ways that may lead to the same end. Those that drop the most come first. The caller must try each.
pub fn shortcuts<'e>(course: &Course<'e>, start: &Game<'e>, moves: &[Move]) -> Vec<Vec<Move>> {
    let legs = legs_of(course, start.clone(), moves);
    let of_lists = |leg: &Leg| leg.began.iter().flat_map(|&owner| course.data.deciding_cells(owner)).collect();
    let of_map = |leg: &Leg| course.slice_of_map(leg.map).into_iter().flat_map(|slice| &slice.cells).copied().collect();
    let of_last_map =
        |leg: &Leg| if Some(leg.map) == legs.last().map(|last| last.map) { of_map(leg) } else { Vec::new() };
    let of_nothing = |_: &Leg| Vec::new();
    let of_lists_and_last_map = |leg: &Leg| [of_lists(leg), of_last_map(leg)].concat();
    let of_lists_and_map = |leg: &Leg| [of_lists(leg), of_map(leg)].concat();
    let needs: [Needs; 4] = [&of_nothing, &of_last_map, &of_lists_and_last_map, &of_lists_and_map];
    let mut ways: Vec<Vec<Move>> =
        needs.into_iter().map(|needs| kept(&legs, needs).into_iter().map(|index| moves[index]).collect()).collect();
    ways.dedup();
    ways
}

fn legs_of<'e>(course: &Course<'e>, mut game: Game<'e>, moves: &[Move]) -> Vec<Leg> {
    const FEW_CHANGES: usize = 12;
    let mut legs = Vec::new();
    let mut changes: FxHashMap<Cell, usize> = FxHashMap::default();
    for &chosen in moves {
        let has_control = *game.status() == Status::Ready && game.state.tally.frame > 0;
        let reach = has_control.then(|| reach_of(course, &mut game, Wanderers::StepAside));
        let leg = Leg { map: game.state.scene.map, zone: reach.as_ref().map(|reach| reach.zone), ..Leg::default() };
        let leg = legs.push_mut(leg);
        Driver::new(course, &mut game, leg).make(chosen, reach);
        for &cell in &leg.changed {
            *changes.entry(cell).or_default() += 1;
        }
    }
    // A cell that changes all the time, such as the player's place, is set again on any way. No leg is kept for it.
    for leg in &mut legs {
        leg.changed.retain(|cell| changes[cell] <= FEW_CHANGES);
    }
    legs
}

/// The legs that are left, once the cells that they need have stopped growing.
fn kept(legs: &[Leg], needs: Needs) -> Vec<usize> {
    // For each cell, the last leg that needs it.
    let mut needed: FxHashMap<Cell, usize> = FxHashMap::default();
    loop {
        let is_needed =
            |index: usize| legs[index].changed.iter().any(|cell| needed.get(cell).is_some_and(|&last| index <= last));
        let mut kept = Vec::new();
        let mut index = 0;
        while index < legs.len() {
            let end = (index..legs.len()).find(|&later| is_needed(later)).unwrap_or(legs.len() - 1);
            let comes_back = |&later: &usize| legs[index].zone.is_some() && legs[later].zone == legs[index].zone;
            index = (index..=end).rfind(comes_back).unwrap_or(index);
            kept.push(index);
            index += 1;
        }
        let mut has_grown = false;
        for &index in &kept {
            for cell in needs(&legs[index]) {
                let last = needed.entry(cell).or_default();
                has_grown |= *last < index;
                *last = index.max(*last);
            }
        }
        if !has_grown {
            return kept;
        }
    }
}
