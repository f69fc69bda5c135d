//! Finds the command that springs a trap.

use super::course::Course;
use super::driver::{Driver, Move, Observer};
use super::trapped;
use crate::engine::rpgmaker::{Game, Notice, Status};
use crate::world::rpgmaker::{Cell, Op, Site};

/// This many of the first states on the last map are kept, beside the newest.
const MOST_KEPT: usize = 64;

#[derive(Clone, Copy)]
pub enum Blame {
    /// It led into the trap.
    Transfer(Site),
    /// It shut the way out.
    Command(Site),
}

/// Notes the last command that moved anyone, or changed a cell that bears on leaving the map.
struct Suspects<'a> {
    course: &'a Course<'a>,
    map: u32,
    running: Option<Site>,
    last: Option<Site>,
}

impl Observer for Suspects<'_> {
    fn notice(&mut self, notice: Notice) {
        let Notice::Command { site, .. } = notice else { return };
        self.running = Some(site);
        match &self.course.data.command(site).op {
            Op::Route { route, .. } if !route.displaces() => {}
            Op::Route { .. } | Op::PlaceEvent { .. } | Op::Transfer { .. } | Op::Erase => self.last = Some(site),
            _ => {}
        }
    }

    fn changed(&mut self, cell: Cell, value: f64) {
        let matters = self.course.slice_of_map(self.map).is_some_and(|slice| slice.cells.contains(&cell));
        let readings = &self.course.readings;
        if matters && (!matches!(cell, Cell::Variable(_)) || readings.telling_value(cell, value, false) != 0.0) {
            self.last = self.running;
        }
    }
}

/// The first game along these moves in which the player is trapped for good, with what did it.
pub fn sprung<'e>(course: &'e Course<'e>, start: &Game<'e>, moves: &[Move]) -> Option<(Game<'e>, Blame)> {
    let mut game = start.clone();
    let mut suspects = Suspects { course, map: 0, running: None, last: None };
    // The games on the last map in which the player had control.
    let mut on_last_map: Vec<(Game, Option<Blame>)> = Vec::new();
    for &chosen in moves {
        suspects.map = game.state.scene.map;
        Driver::new(course, &mut game, &mut suspects).make(chosen, None);
        let entrance = game.state.tally.last_transfer;
        on_last_map.retain(|(own, _)| own.state.tally.last_transfer == entrance);
        if *game.status() == Status::Ready {
            let arrival = entrance.filter(|_| on_last_map.is_empty()).map(Blame::Transfer);
            on_last_map.truncate(MOST_KEPT);
            on_last_map.push((game.clone(), arrival.or(suspects.last.map(Blame::Command))));
        }
    }
    let first = on_last_map.partition_point(|(own, _)| trapped::examine(course, own, &mut 0).is_none());
    match on_last_map.into_iter().nth(first) {
        Some((game, blame)) => Some((game, blame?)),
        // A script that play began with led here.
        None => game.state.tally.last_transfer.map(|site| (game, Blame::Transfer(site))),
    }
}
