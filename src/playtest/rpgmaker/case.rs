//! Turns a find into a case: cut down, replayed, shown anew, and worded.

use rustc_hash::FxHashMap;

use super::course::Course;
use super::driver::Move;
use super::exhaustive::Expander;
use super::find::Find;
use super::script::Transcript;
use super::tester::{Line, RpgTester};
use super::opaque::Excuse;
use super::{blame, detours, frozen, trapped, wording};
use crate::engine::rpgmaker::Game;
use crate::playtest::outcome::Case;
use crate::playtest::shrink::shrunk;
use crate::playtest::tester::{Found, Tester};

/// Fails with `None` if there turns out to be nothing to report.
pub fn case_of<'e>(
    tester: &RpgTester<'e>,
    start: &Line<'e>,
    found: &Found<RpgTester<'e>>,
) -> Result<Case, Option<Excuse>> {
    let course = tester.course;
    let find = &found.find;
    let end_of = |moves: &[Move]| {
        let mut line = start.clone();
        moves.iter().all(|chosen| tester.replay(&mut line, chosen).is_some()).then_some(line)
    };
    let is_suspect = matches!(find, Find::MayTrap(_));
    let mut end = if is_suspect { start.game.clone() } else { end_of(&found.moves).ok_or(None)?.game };
    let holder = frozen::holder(&mut end);
    let mut traps: FxHashMap<u64, bool> = FxHashMap::default();
    let mut shows = |line: &mut Line<'e>| {
        let game = &mut line.game;
        match *find {
            Find::Frozen => game.status() == end.status() && frozen::holder(game) == holder,
            Find::Trapped(map) | Find::MayTrap(map) => {
                game.state.scene.map == map && is_trapped(course, game, &mut traps)
            }
            Find::Crash(_) => game.status() == end.status(),
            Find::Breach(index) => course.breached(game).contains(&index),
            Find::Ending(site) => {
                course.is_ending(game) && site.is_none_or(|site| game.state.scene.running() == Some(site))
            }
        }
    };
    let mut shortcuts = detours::shortcuts(course, &start.game, &found.moves).into_iter();
    let shortcut = shortcuts.find(|moves| end_of(moves).is_some_and(|mut line| shows(&mut line)));
    let moves = shortcut.or((!is_suspect).then(|| found.moves.clone())).ok_or(None)?;
    // One that is excused is not worth cutting down any further.
    let whole = match replayed(course, &start.game, &moves, find) {
        Err(None) => replayed(course, &start.game, &found.moves, find)?,
        judged => judged?,
    };
    let moves = shrunk(tester, start, &moves, &mut shows);
    Ok(replayed(course, &start.game, &moves, find).unwrap_or(whole))
}

fn is_trapped<'e>(course: &Course<'e>, game: &mut Game<'e>, known: &mut FxHashMap<u64, bool>) -> bool {
    let Some(slice) = course.slice_of_map(game.state.scene.map) else { return false };
    let fingerprint = Expander::new(course, slice).fingerprint(game);
    *known.entry(fingerprint).or_insert_with(|| trapped::examine(course, game, &mut 0).is_some())
}

fn replayed<'e>(course: &'e Course<'e>, start: &Game<'e>, moves: &[Move], find: &Find) -> Result<Case, Option<Excuse>> {
    let (transcript, game) = Transcript::replayed(course, start, moves).ok_or(None)?;
    let finding = match find {
        Find::Frozen => {
            let freeze = frozen::examine(course, &game, &mut 0).ok_or(None)?;
            Some(wording::frozen(course, &game, &freeze, &transcript.last_scene)?)
        }
        Find::Trapped(_) | Find::MayTrap(_) => {
            let trap = trapped::examine(course, &game, &mut 0).ok_or(None)?;
            let (mut first, blame) = blame::sprung(course, start, moves).ok_or(None)?;
            Some(wording::trapped(course, &mut first, &trap, blame)?)
        }
        Find::Crash(crash) => Some(wording::crashed(course, &game, crash, &transcript.last_scene).ok_or(None)?),
        Find::Breach(index) => Some(wording::breach(course, &game, *index)),
        Find::Ending(_) => None,
    };
    Ok(Case { finding, entries: transcript.entries })
}
