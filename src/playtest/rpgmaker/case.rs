//! Turns a find into a case: cut down, replayed, shown anew, and worded.

use rustc_hash::FxHashMap;

use super::course::Course;
use super::dismissal::Dismissal;
use super::driver::Move;
use super::exhaustive::Expander;
use super::find::Find;
use super::script::Transcript;
use super::tester::{Line, RpgTester};
use super::{blame, detours, frozen, trapped, wording};
use crate::engine::rpgmaker::{Game, Status};
use crate::playtest::outcome::{Case, NO_CAUSE, NOT_REPLAYED};
use crate::playtest::shrink::shrunk;
use crate::playtest::tester::{Found, Tester};

pub fn case_of<'e>(tester: &RpgTester<'e>, start: &Line<'e>, found: &Found<RpgTester<'e>>) -> Result<Case, Dismissal> {
    let course = tester.course;
    let find = &found.find;
    let end_of = |moves: &[Move]| {
        let mut line = start.clone();
        for chosen in moves {
            tester.replay(&mut line, chosen)?;
        }
        Some(line)
    };
    let mut traps: FxHashMap<u64, bool> = FxHashMap::default();
    let mut shows_find = |line: &mut Line<'e>| shows(course, find, &mut line.game, &mut traps);
    let mut shortcuts = detours::shortcuts(course, &start.game, &found.moves).into_iter();
    let moves = match shortcuts.find(|moves| end_of(moves).is_some_and(|mut line| shows_find(&mut line))) {
        Some(shortcut) => shortcut,
        None if matches!(find, Find::MayTrap(_)) => return Err(Dismissal::NothingToReport),
        None => found.moves.clone(),
    };
    // It is judged before it is cut down, as that work is wasted on a find that is dismissed.
    let whole = match replayed(course, &start.game, &moves, find) {
        Err(Dismissal::Unconfirmed(_)) if moves != found.moves => replayed(course, &start.game, &found.moves, find)?,
        judged => judged?,
    };
    let moves = shrunk(tester, start, &moves, &mut shows_find);
    Ok(replayed(course, &start.game, &moves, find).unwrap_or(whole))
}

/// `traps` remembers, by fingerprint, which games are traps.
fn shows<'e>(course: &Course<'e>, find: &Find, game: &mut Game<'e>, traps: &mut FxHashMap<u64, bool>) -> bool {
    match find {
        Find::Frozen { status, holder, .. } => game.status() == status && frozen::holder(game) == *holder,
        Find::Trapped(map) | Find::MayTrap(map) => game.state.scene.map == *map && is_trapped(course, game, traps),
        Find::Crash(crash) => matches!(game.status(), Status::Crash(own) if **own == *crash),
        Find::Breach(index) => course.breached(game).contains(index),
        Find::Ending(site) => course.is_ending(game) && (site.is_none() || game.state.scene.running() == *site),
    }
}

fn is_trapped<'e>(course: &Course<'e>, game: &mut Game<'e>, known: &mut FxHashMap<u64, bool>) -> bool {
    let Some(slice) = course.slice_of_map(game.state.scene.map) else { return false };
    let fingerprint = Expander::new(course, slice).fingerprint(game);
    *known.entry(fingerprint).or_insert_with(|| trapped::examine(course, game, &mut 0).is_some())
}

fn replayed<'e>(course: &'e Course<'e>, start: &Game<'e>, moves: &[Move], find: &Find) -> Result<Case, Dismissal> {
    let (transcript, game) = Transcript::replayed(course, start, moves).ok_or(Dismissal::Unconfirmed(NOT_REPLAYED))?;
    let finding = match find {
        Find::Frozen { .. } => {
            let freeze = frozen::examine(course, &game, &mut 0).ok_or(Dismissal::Unconfirmed(NOT_REPLAYED))?;
            Some(wording::frozen(course, &game, &freeze, &transcript.last_scene)?)
        }
        Find::Trapped(_) | Find::MayTrap(_) => {
            let trap = trapped::examine(course, &game, &mut 0).ok_or(Dismissal::Unconfirmed(NOT_REPLAYED))?;
            let (mut first, blame) = blame::sprung(course, start, moves).ok_or(Dismissal::Unconfirmed(NO_CAUSE))?;
            Some(wording::trapped(course, &mut first, &trap, blame)?)
        }
        Find::Crash(crash) => {
            Some(wording::crashed(course, &game, crash, &transcript.last_scene).ok_or(Dismissal::NothingToReport)?)
        }
        Find::Breach(index) => Some(wording::breach(course, &game, *index)),
        Find::Ending(_) => None,
    };
    Ok(Case { finding, entries: transcript.entries })
}
