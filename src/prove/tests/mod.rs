//! Compares every verdict with the plain search's, on seeded random games.

mod economies;
mod games;
mod oracle;
mod safeguards;
mod shapes;
mod witnesses;

use rayon::prelude::*;

use super::safeguard::{DROPPED, Safeguard};
use super::*;
use crate::diagnostic::Findings;

/// Games with more states than this are passed over.
const MOST_STATES: usize = 30_000;

fn load(files: &[(String, String)]) -> Project {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let project = Project::load(folder.path()).unwrap();
    let faults = project.findings_of(Checks::Playable);
    assert!(faults.is_empty(), "{faults:#?}{files:#?}");
    project
}

/// A thing for each list of effects, which runs when it is grabbed. One that begins with `once` is then gone.
fn things(effects: &[&str]) -> String {
    let thing = |(index, effects): (usize, &&str)| {
        let (once, effects) = effects.strip_prefix("once ").map_or((false, *effects), |rest| (true, rest));
        format!("Thing(at: ({index}, 1), once: {once}, grab: {:?}),", effects.split("; ").collect::<Vec<_>>())
    };
    effects.iter().enumerate().map(thing).collect()
}

/// The verdicts of the goal, the quests and the invariants, by the plain search; `None` for a game that is no fair test.
fn expected(project: &Project) -> Option<Vec<Verdict>> {
    let engine = Engine::new(project.world());
    // The prover declines a `Popup` door under another solid entity.
    starts::unknowable(&slice::Slice::whole(&Links::new(&engine)))
        .is_none()
        .then(|| oracle::verdicts(&engine, MOST_STATES))?
}

/// The same by the prover, on this thread.
fn found(project: &Project, methods: Methods, dropped: Option<Safeguard>) -> Vec<Verdict> {
    DROPPED.set(dropped);
    let links = Links::new(&Engine::new(project.world()));
    // A rare game would take the diagrams minutes.
    let budget = if methods == Methods::Diagrams { Budget::unlimited().small() } else { Budget::unlimited() };
    let refinement =
        Refinement { links: &links, goal: &goal_text(project), budget: &budget, methods, progress: &|_| {} };
    let quests: Vec<Target> = project.world().quests.ids().iter().map(Target::Quest).collect();
    let mut answers = vec![refinement.answer(&[Target::Goal]), refinement.answer(&quests)];
    answers
        .extend((0..project.world().settings.always.len()).map(|index| refinement.answer(&[Target::Invariant(index)])));
    DROPPED.set(None);
    let summary = Proof::new(project, answers, Findings::default()).summary(None);
    let invariants = summary.always.iter().map(|entry| match entry.verdict {
        "proved" => Verdict::Proved,
        "broken" => Verdict::Softlock,
        _ => Verdict::Unknown,
    });
    summary.goal.iter().chain(summary.quests.values()).map(|entry| entry.verdict).chain(invariants).collect()
}

/// `unknown` is no wrong verdict.
fn is_wrong(found: &[Verdict], expected: &[Verdict]) -> bool {
    found.iter().zip(expected).any(|(found, expected)| found != expected && *found != Verdict::Unknown)
}

/// Seeds from here on give tight economies.
const FIRST_ECONOMY: u64 = 1 << 32;

fn files_of(seed: u64) -> Vec<(String, String)> {
    if seed < FIRST_ECONOMY { games::game(seed) } else { economies::game(seed) }
}

/// Few random games are softlocked, so only some of the others are kept.
fn fair_game(seed: u64) -> Option<(Project, Vec<Verdict>)> {
    let project = load(&files_of(seed));
    let is_kept = |verdicts: &Vec<Verdict>| match verdicts[0] {
        Verdict::Unwinnable => seed.is_multiple_of(5),
        Verdict::Proved => !seed.is_multiple_of(3),
        _ => true,
    };
    expected(&project).filter(is_kept).map(|expected| (project, expected))
}

/// The verdicts of one game.
#[derive(Debug)]
struct Comparison {
    seed: u64,
    expected: Vec<Verdict>,
    by_all: Vec<Verdict>,
    by_diagrams: Vec<Verdict>,
    by_intervals: Vec<Verdict>,
}

fn compare(seed: u64) -> Option<Comparison> {
    let (project, expected) = fair_game(seed)?;
    let [by_all, by_diagrams, by_intervals] =
        [Methods::All, Methods::Diagrams, Methods::Intervals].map(|methods| found(&project, methods, None));
    Some(Comparison { seed, expected, by_all, by_diagrams, by_intervals })
}

/// Small games seldom get as far as the diagrams or the intervals, so each is also tried alone. `PROVE_GAMES` sets the number of games.
#[test]
fn agrees_with_the_plain_search() {
    let wanted: usize = std::env::var("PROVE_GAMES").map_or(120, |games| games.parse().unwrap());
    // A batch waits for its slowest game, so a long run takes large ones.
    let batch_size = (wanted / 8).max(64);
    let from = |seed: u64| {
        let batch = |first| (first..first + batch_size as u64).into_par_iter().filter_map(compare).collect::<Vec<_>>();
        (seed..).step_by(batch_size).flat_map(batch).take(wanted / 2)
    };
    let compared: Vec<Comparison> = from(0).chain(from(FIRST_ECONOMY)).collect();
    let wrong: Vec<&Comparison> = compared
        .iter()
        .filter(|game| {
            [&game.by_all, &game.by_diagrams, &game.by_intervals].iter().any(|found| is_wrong(found, &game.expected))
        })
        .collect();
    if let Some(first) = wrong.first() {
        let files: String = files_of(first.seed).iter().map(|(name, text)| format!("== {name}\n{text}\n")).collect();
        panic!("{wrong:?}\n{files}");
    }

    let goals = |verdict| compared.iter().filter(|game| game.expected[0] == verdict).count();
    let unknowns = |verdicts: &[Verdict]| verdicts.iter().filter(|&&verdict| verdict == Verdict::Unknown).count();
    let verdicts: usize = compared.iter().map(|game| game.expected.len()).sum();
    let left_by_all: usize = compared.iter().map(|game| unknowns(&game.by_all)).sum();
    let left_by_intervals: usize = compared.iter().map(|game| unknowns(&game.by_intervals)).sum();
    println!("{wanted} games; goals: {} proved, {} softlocked", goals(Verdict::Proved), goals(Verdict::Softlock));
    println!("{verdicts} verdicts; unknown: {left_by_all}, and {left_by_intervals} by intervals alone");
    assert!(5 * goals(Verdict::Proved).min(goals(Verdict::Softlock)) >= wanted);
    // A rare game uses up the memory.
    assert!(left_by_all <= wanted / 2000);
    assert!(5 * left_by_intervals <= verdicts);
}
