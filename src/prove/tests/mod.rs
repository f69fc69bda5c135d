//! Compares every verdict with the plain search's, on seeded random games.

mod games;
mod oracle;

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
    let faults = project.report(project.findings_of(Checks::Playable));
    assert!(faults.diagnostics().is_empty(), "{faults}{files:#?}");
    project
}

/// The goal's verdict and then each quest's, by the plain search; `None` for a game that is no fair test.
fn expected(project: &Project) -> Option<Vec<Verdict>> {
    let engine = Engine::new(project.world());
    // The prover declines a `Popup` door under another solid entity.
    starts::obstacle(&slice::Slice::whole(&Links::new(&engine)))
        .is_none()
        .then(|| oracle::verdicts(&engine, MOST_STATES))?
}

/// The same by the prover, on this thread.
fn found(project: &Project, dropped: Option<Safeguard>) -> Vec<Verdict> {
    DROPPED.set(dropped);
    let (links, budget) = (Links::new(&Engine::new(project.world())), Budget::unlimited());
    let refinement = Refinement { links: &links, goal: &goal_text(project), budget: &budget, progress: &|_| {} };
    let quests: Vec<Target> = project.world().quests.ids().iter().map(Target::Quest).collect();
    let answers = [refinement.answer(&[Target::Goal]), refinement.answer(&quests)];
    DROPPED.set(None);
    let summary = Proof::new(project, answers, Findings::default()).summary(None);
    summary.goal.iter().chain(summary.quests.values()).map(|entry| entry.verdict).collect()
}

/// Few random games are softlocked, so only some of the others are kept.
fn fair_game(seed: u64) -> Option<(Project, Vec<Verdict>)> {
    let project = load(&games::game(seed));
    let is_kept = |verdicts: &Vec<Verdict>| match verdicts[0] {
        Verdict::Unwinnable => seed.is_multiple_of(5),
        Verdict::Proved => !seed.is_multiple_of(3),
        _ => true,
    };
    expected(&project).filter(is_kept).map(|expected| (project, expected))
}

/// `PROVE_GAMES` sets the number of games.
#[test]
fn agrees_with_the_plain_search() {
    let wanted: usize = std::env::var("PROVE_GAMES").map_or(300, |games| games.parse().unwrap());
    let compare = |seed| fair_game(seed).map(|(project, expected)| (seed, expected, found(&project, None)));
    let batches =
        (0..).step_by(64).flat_map(|first| (first..first + 64).into_par_iter().filter_map(compare).collect::<Vec<_>>());
    let compared: Vec<_> = batches.take(wanted).collect();
    let mut wrong: Vec<_> = compared.iter().filter(|(_, expected, found)| expected != found).collect();
    // A rare game uses up the memory, which is no wrong verdict.
    let is_unknown = |found: &[Verdict]| found.iter().all(|&verdict| verdict == Verdict::Unknown);
    let unknown = wrong.extract_if(.., |(.., found)| is_unknown(found)).take(wanted / 5000).count();
    if let Some((seed, ..)) = wrong.first() {
        let files: String = games::game(*seed).iter().map(|(name, text)| format!("== {name}\n{text}\n")).collect();
        panic!("(seed, plain search, prover): {wrong:?}\n{files}");
    }

    let share = |verdict| compared.iter().filter(|(_, expected, _)| expected[0] == verdict).count();
    let (proved, softlocked) = (share(Verdict::Proved), share(Verdict::Softlock));
    let verdicts: usize = compared.iter().map(|(_, expected, _)| expected.len()).sum();
    println!("{wanted} games, {verdicts} verdicts; goals: {proved} proved, {softlocked} softlocked, {unknown} unknown");
    assert!(4 * proved.min(softlocked) >= wanted);
}

/// `unknown` is no wrong verdict.
fn is_wrong(found: &[Verdict], expected: &[Verdict]) -> bool {
    found.iter().zip(expected).any(|(found, expected)| found != expected && *found != Verdict::Unknown)
}

/// Each search begins at a seed that is known to go wrong, and looks further if the games have changed.
#[test]
fn random_games_go_wrong_without_a_safeguard() {
    use Safeguard::*;
    for (safeguard, first) in [(Guards, 2001), (Exits, 43), (Forks, 287), (Places, 46), (Offers, 4), (Steadiness, 853)]
    {
        let goes_wrong = |seed| {
            fair_game(seed).is_some_and(|(project, expected)| is_wrong(&found(&project, Some(safeguard)), &expected))
        };
        let found = (first..first + 12_000).find(|&seed| goes_wrong(seed));
        println!("{safeguard:?} is needed by the game {found:?}");
        assert!(found.is_some(), "no game needs {safeguard:?}");
    }
}

/// Random games are too cramped for piles, and too poor for "many", to show these two.
#[test]
fn written_games_go_wrong_without_a_safeguard() {
    let unlike_coins = r#"Pickup(at: (1, 1), item: "gold"), Pickup(at: (3, 1), item: "gold", run: ["set $a = true"])"#;
    let toll = r#"Thing(at: (0, 1), once: true, grab: ["take gold 50", "set $a = true"])"#;
    for (safeguard, entities, gold) in
        [(Safeguard::Likeness, unlike_coins, 60), (Safeguard::Representatives, toll, 120)]
    {
        let manifest =
            format!(r#"(player: (start: "m:0,0", items: {{"gold": {gold}}}), goal: "$a and count('gold') > 61")"#);
        let project = load(&[
            ("questwright.ron".into(), manifest),
            ("m.map.ron".into(), format!(r#"(collision: [".....", ".....", "....."], entities: [{entities}])"#)),
            ("m.data.ron".into(), r#"(items: {"gold": ()}, variables: {"$a": false})"#.into()),
        ]);
        assert_eq!(expected(&project), Some(vec![Verdict::Proved]));
        assert_eq!(found(&project, None), [Verdict::Proved]);
        assert_eq!(found(&project, Some(safeguard)), [Verdict::Unwinnable], "{safeguard:?}");
    }
}
