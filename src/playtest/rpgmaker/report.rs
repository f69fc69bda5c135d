//! Runs the search on an RPG Maker game, and gathers what it found and reached.

use rayon::prelude::*;

use super::borders::Borders;
use super::case::case_of;
use super::course::Course;
use super::dismissal::Dismissal;
use super::find::Find;
use super::knowledge::Knowledge;
use super::opaque::Excuse;
use super::tester::{Line, RpgTester};
use crate::diagnostic::counted;
use crate::engine::rpgmaker::{Game, Input, Status};
use crate::play::coverage::{Part, Touched};
use crate::play::play_through;
use crate::play::rpgmaker::{Session, new_game, parts};
use crate::playtest::outcome::Case;
use crate::playtest::search::Search;
use crate::playtest::tester::{Finds, Found};
use crate::playtest::tries::Milestones;
use crate::playtest::{NoStart, Options, Playtest};
use crate::project::Project;
use crate::rules::rpgmaker::Survey;
use crate::world::rpgmaker::Data;

pub fn playtest(project: &Project, data: &Data, options: &Options) -> Result<Playtest, NoStart> {
    let survey = Survey::of(project, data);
    let course = Course::new(project, &survey);
    let mut playtest = Playtest::empty(options);
    let settings = &project.world().settings;
    let new_game = new_game(&survey.engine, settings, &playtest.setup).map_err(|_| None)?;
    let mut start = new_game.clone();
    if let Some(script) = options.script {
        let (outcome, session) = play_through(script, || Session::start(&survey.engine, settings, &script.setup));
        let session = session.filter(|_| outcome.passed).ok_or(outcome.finding.map(Box::new))?;
        start = session.game;
        playtest.touched = session.touched;
    }
    Ok(search_from(project, &course, &new_game, start, options, playtest))
}

/// From a new game.
pub fn playtest_on<'e>(project: &Project, course: &'e Course<'e>, new_game: &Game<'e>, options: &Options) -> Playtest {
    search_from(project, course, new_game, new_game.clone(), options, Playtest::empty(options))
}

/// The map where a game begins, and the one where its opening leaves the player.
pub fn first_maps(new_game: &Game) -> Vec<u32> {
    const MOST_INPUTS: usize = 200;
    let mut game = new_game.clone();
    for _ in 0..MOST_INPUTS {
        let input = game.machine().offers().first().copied();
        game.input(input.unwrap_or(Input::Wait), drop);
        if *game.status() == Status::Ready || game.status().is_final() {
            break;
        }
    }
    vec![new_game.state.scene.map, game.state.scene.map]
}

fn search_from<'e>(
    project: &Project,
    course: &'e Course<'e>,
    new_game: &Game<'e>,
    start: Game<'e>,
    options: &Options,
    mut playtest: Playtest,
) -> Playtest {
    let data = course.data;
    let mut known = Knowledge::new(course);
    known.note_place(course, &start);
    known.highest.extend(start.facts.iter());
    for part in playtest.touched.iter() {
        if let Part::Command(site) = part {
            known.commands.insert(course.command_number(site));
        }
    }
    let tester = RpgTester { course, first_maps: first_maps(new_game) };
    let start = Line { game: start, milestones: Milestones::default() };
    let uncounted = course.uncounted.count_ones(..);
    let search = Search::run(&tester, start.clone(), known, options.seed, options.limits, |search| {
        let commands = counted(search.known.commands.count_ones(..) - uncounted, "command");
        let maps = counted(search.known.maps.len(), "map");
        let is_fault = |found: &&Found<RpgTester>| !matches!(found.find, Find::MayTrap(_) | Find::Ending(_));
        let faults = counted(search.finds.values().filter(is_fault).count(), "suspected fault");
        (options.progress)(&format!("{maps}, {commands}, {faults}"));
    });

    (options.progress)("cutting the playthroughs down");
    let finds = worth_judging(&search.finds);
    let judged: Vec<_> = finds.par_iter().with_max_len(1).map(|found| case_of(&tester, &start, found)).collect();
    let mut excuses: Vec<Excuse> = Vec::new();
    for (found, judgement) in finds.iter().zip(judged) {
        match judgement {
            Ok(case) if playtest.cases.iter().any(|known| has_same_cause(known, &case)) => {}
            Ok(case) => playtest.cases.push(case),
            Err(Dismissal::Excused(excuse)) if excuses.iter().any(|known| known.owner == excuse.owner) => {}
            Err(Dismissal::Excused(excuse)) => excuses.push(excuse),
            Err(Dismissal::Unconfirmed(reason)) => playtest.add_unconfirmed(found.find.unconfirmed(data, reason)),
            Err(Dismissal::NothingToReport) => {}
        }
    }
    playtest.met_broken = finds.iter().any(|found| matches!(&found.find, Find::Crash(crash) if crash.is_broken_file));

    let mut known = search.known;
    known.survey_frontier(course);
    playtest.touched.add(touched(course, &known));
    for &map in data.maps.keys() {
        if known.maps.contains(&map) {
            playtest.maps.push(data.map_id(map));
        } else {
            playtest.maps_not_reached.push(data.map_id(map));
        }
    }
    Playtest {
        actions: search.actions,
        frames: known.frames,
        commands: parts::commands(data, &playtest.touched),
        borders: Borders { course, known: &known, sources: project.files.sources() }.list(&excuses),
        ..playtest
    }
}

/// Two traps on one map that the same command or the same map is to blame for are one, as are two freezes at one command.
fn has_same_cause(one: &Case, other: &Case) -> bool {
    let (Some(own), Some(others)) = (&one.finding, &other.finding) else { return false };
    own.code == others.code && (own.span == others.span || own.cause.is_some() && own.cause == others.cause)
}

fn touched(course: &Course, known: &Knowledge) -> Touched {
    let mut touched = Touched::default();
    for (owner, _) in course.data.lists() {
        for (index, number) in course.command_numbers(owner).enumerate() {
            if known.commands.contains(number) && !course.uncounted.contains(number) {
                touched.insert(Part::Command(owner.at(index)));
                touched.insert_list(owner);
            }
        }
    }
    for &map in &known.maps {
        touched.insert(Part::Map(map));
    }
    for &(site, index) in &known.answers {
        touched.insert(Part::Answer(site, index));
    }
    touched
}

/// All the finds, but of the places that may trap only the nearest, as each takes a replay.
fn worth_judging<'f, 'e>(finds: &'f Finds<RpgTester<'e>>) -> Vec<&'f Found<RpgTester<'e>>> {
    const MOVES_FOR_SUSPECTS: usize = 5000;
    let (mut suspects, mut judged): (Vec<_>, Vec<_>) =
        finds.values().partition(|found| matches!(found.find, Find::MayTrap(_)));
    suspects.sort_by_key(|found| found.moves.len());
    let mut moves = 0;
    for suspect in suspects {
        moves += suspect.moves.len();
        if moves <= MOVES_FOR_SUSPECTS {
            judged.push(suspect);
        }
    }
    judged
}
