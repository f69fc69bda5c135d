//! Compares every verdict with the plain search's, on seeded random games.

mod games;
mod oracle;

use rayon::prelude::*;

use super::safeguard::{DROPPED, Safeguard};
use super::*;
use crate::diagnostic::Findings;

/// Games with more states than this are passed over.
const MOST_STATES: usize = 30_000;

fn load(seed: u64) -> Project {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in games::game(seed) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let project = Project::load(folder.path()).unwrap();
    let faults = project.report(project.findings_of(Checks::Playable));
    assert!(faults.diagnostics().is_empty(), "game {seed}: {faults}{:#?}", games::game(seed));
    project
}

/// The plain search's verdicts and the prover's, the goal's first; `None` for a game that is no fair test.
fn compare(seed: u64, dropped: Option<Safeguard>) -> Option<(Vec<Verdict>, Vec<Verdict>)> {
    let project = load(seed);
    let (world, budget) = (project.world(), Budget::unlimited());
    let engine = Engine::new(world);
    // The prover declines a `Popup` door under another solid entity.
    starts::obstacle(&slice::Slice::whole(&Links::new(&engine))).is_none().then_some(())?;
    let expected = oracle::verdicts(&engine, MOST_STATES)?;

    DROPPED.set(dropped);
    let inquiry =
        Inquiry { links: &Links::new(&engine), goal: &goal_text(&project), budget: &budget, progress: &|_| {} };
    let quests: Vec<Target> = world.quests.ids().iter().map(Target::Quest).collect();
    let summary = Proof::new(&project, [inquiry.answer(&[Target::Goal]), inquiry.answer(&quests)], Findings::default())
        .summary(None);
    DROPPED.set(None);
    Some((expected, summary.goal.iter().chain(summary.quests.values()).map(|entry| entry.verdict).collect()))
}

/// `PROVE_GAMES=10000 cargo test --release agrees_with -- --nocapture` runs the full comparison.
#[test]
fn agrees_with_the_plain_search() {
    let wanted: usize = std::env::var("PROVE_GAMES").map_or(300, |games| games.parse().unwrap());
    let seeds = 0..wanted as u64 * 11 / 10;
    let compared: Vec<_> = seeds.into_par_iter().filter_map(|seed| Some((seed, compare(seed, None)?))).collect();
    let wrong: Vec<_> = compared.iter().filter(|(_, (expected, found))| expected != found).collect();
    if let Some((seed, _)) = wrong.first() {
        panic!(
            "seed, (plain, prover): {wrong:?}\n{}",
            games::game(*seed).iter().map(|(name, text)| format!("== {name}\n{text}\n")).collect::<String>()
        );
    }

    let share = |verdict| compared.iter().filter(|(_, (expected, _))| expected[0] == verdict).count();
    let (proved, softlocked) = (share(Verdict::Proved), share(Verdict::Softlock));
    let verdicts: usize = compared.iter().map(|(_, (expected, _))| expected.len()).sum();
    println!("{} games, {verdicts} verdicts; goals: {proved} proved, {softlocked} softlocked", compared.len());
    assert!(compared.len() >= wanted && 4 * proved.min(softlocked) >= compared.len());
}

#[test]
fn each_safeguard_is_needed() {
    use Safeguard::*;
    for safeguard in [Guards, Exits, Forks, Places, Offers, Likeness, Representatives] {
        let differs = |&seed: &u64| {
            compare(seed, Some(safeguard))
                .is_some_and(|(expected, found)| expected != found && !found.contains(&Verdict::Unknown))
        };
        println!("{safeguard:?} {:?}", (0..20000).into_par_iter().find_first(differs));
    }
}
