//! When a line of play suspects a fault, and what it reports.

use super::choose::Chooser;
use super::driver::Move;
use super::frozen::{self, Holder};
use super::reach::Reach;
use super::trapped;
use super::travel::is_within_reach;
use crate::diagnostic::Code;
use crate::engine::rpgmaker::{Crash, Status};
use crate::playtest::outcome::Unconfirmed;
use crate::playtest::tester::key;
use crate::world::rpgmaker::{Data, Site};

/// After so many questions in a row, they are suspected of having no end.
const MANY_QUESTIONS: u32 = 24;
const MINUTES_BETWEEN_SUSPICIONS: u32 = 5;
/// How often one place is searched for a way out. Each search costs thousands of frames.
const MOST_SUSPICIONS: u32 = 6;

#[derive(Clone)]
pub enum Find {
    /// With the status that the game stays in, and what holds the player.
    Frozen {
        map: u32,
        status: Status,
        holder: Holder,
    },
    /// On this map.
    Trapped(u32),
    /// A player on this map can leave only on some condition, which one who came more directly may not meet.
    MayTrap(u32),
    Crash(Crash),
    /// The `always` condition at this place in the list is false.
    Breach(usize),
    /// With the Return to Title Screen that ended the game, unless it is the manifest's goal.
    Ending(Option<Site>),
}

impl Find {
    pub fn unconfirmed(&self, data: &Data, reason: &str) -> Unconfirmed {
        match self {
            Find::Frozen { map, .. } => {
                Unconfirmed::new(Some(Code::PlayFrozen), &format!("a freeze on {}", data.describe_map(*map)), reason)
            }
            Find::Trapped(map) | Find::MayTrap(map) => {
                Unconfirmed::new(Some(Code::PlayTrapped), &format!("a trap on {}", data.describe_map(*map)), reason)
            }
            Find::Crash(crash) => {
                Unconfirmed::new(Some(Code::PlayCrash), &format!("a crash ({})", crash.reason), reason)
            }
            Find::Breach(_) => {
                Unconfirmed::new(Some(Code::ProveInvariant), "an `always` condition that is false", reason)
            }
            Find::Ending(_) => Unconfirmed::new(None, "an ending", reason),
        }
    }
}

impl Chooser<'_, '_, '_> {
    /// Reports an ending or a crash that the last move came to.
    pub fn report_outcome(&mut self) {
        let game = &self.line.game;
        for index in self.course.breached(game) {
            self.turn.report(key(("always", index)), Find::Breach(index));
        }
        if let Status::Crash(crash) = game.status() {
            self.turn.report(key((crash.site, &crash.reason)), Find::Crash((**crash).clone()));
        } else if self.course.is_ending(game) {
            let site = game.state.scene.running().filter(|_| self.course.goal.is_none());
            self.turn.report(key(("ending", site)), Find::Ending(site));
        }
    }

    /// The scene has come no further for a while.
    pub fn is_frozen(&mut self) -> bool {
        let game = &mut self.line.game;
        let patience = if game.status().asks() { MANY_QUESTIONS } else { MINUTES_BETWEEN_SUSPICIONS };
        let is_first_stall = self.plan.stalled_for == 1 && !game.status().asks();
        if !is_first_stall && !self.plan.stalled_for.is_multiple_of(patience) {
            return false;
        }
        let holder = frozen::holder(game);
        let known_to_freeze = key(("freezes", holder));
        if self.turn.tries.count(known_to_freeze) > 0 && !self.turn.wants(key(holder)) {
            return true;
        }
        if self.turn.tries.add(key(("held", holder))) >= MOST_SUSPICIONS {
            return self.turn.tries.count(known_to_freeze) > 0;
        }
        if frozen::examine(self.course, game, &mut self.turn.work).is_none() {
            return false;
        }
        self.turn.tries.add(known_to_freeze);
        self.turn
            .report(key(holder), Find::Frozen { map: game.state.scene.map, status: game.status().clone(), holder });
        true
    }

    /// No event in reach is sure to lead off the map. A zone is suspect anew whenever its events are on other pages.
    pub fn look_for_trap(&mut self, reach: &Reach, may_leave: bool) {
        let game = &mut self.line.game;
        let map = game.state.scene.map;
        let entrance = game.state.tally.last_transfer;
        if may_leave {
            return self.turn.report(key(("may trap", entrance)), Find::MayTrap(map));
        }
        if !self.turn.wants(key(("trap", entrance))) {
            return;
        }
        let machine = game.machine();
        let geography = &self.turn.known.geography;
        let leads_off = |to: u64| geography.zones.get(&to).is_some_and(|zone| zone.map != map);
        let has_open_edge = geography.exits_on(map).any(|exit| {
            matches!(exit.by, Move::Walk(_)) && leads_off(exit.to) && is_within_reach(exit, &machine, reach)
        });
        if has_open_edge {
            return;
        }
        let pages: Vec<_> = (0..machine.map().events.len()).map(|index| Some(machine.page_of(index)?.0)).collect();
        let cause = key(("trap", reach.zone));
        let was_suspected = self.turn.tries.add(key((cause, pages))) > 0;
        if was_suspected || self.turn.tries.add(cause) >= MOST_SUSPICIONS * 4 {
            return;
        }
        if trapped::examine(self.course, game, &mut self.turn.work).is_some() {
            self.turn.report(key(("trap", entrance)), Find::Trapped(map));
        }
    }
}
