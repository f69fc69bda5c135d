//! Proves that the goal and each quest can always still be reached, or finds how the player gets stuck.
//!
//! How the parts connect, in the order in which a proof uses them:
//!
//! 1. `slice` cuts the game down to the cells that can influence a `target`, and `starts` lists the first states.
//! 2. `model` merges tiles into zones, and lists what the player can attempt in each.
//! 3. `refinement` tries three methods in turn. Each learns the game's transitions by running the engine.
//!    - For a tiny game, `listing` goes through the states one by one.
//!    - For a small game, `search` finds all reachable states as a `fixpoint` over sets that `diagram` holds, on an
//!      over-approximation first and then exactly. `judge` works back from the target; what it misses is stuck.
//!    - For a large game, `intervals` shows that there is no dead end, without listing states.
//! 4. `witness` turns a plan of real `turn`s into a playthrough and replays it. `explanation` names the cause.
//! 5. `proof` words the verdicts and the findings, and `never` lists what no play reaches.
//!
//! Running out of `budget` gives `unknown`, never a guess. Nothing here reads files or prints.
//! docs/design/prover.md says why each reduction is sound, and `safeguard` lets the tests check that.

mod budget;
mod diagram;
mod explanation;
mod fixpoint;
mod intervals;
mod judge;
mod listing;
mod model;
mod network;
mod never;
mod proof;
mod refinement;
mod rpgmaker;
mod safeguard;
mod search;
mod slice;
mod starts;
mod subject;
mod target;
#[cfg(test)]
mod tests;
mod turn;
mod witness;

use std::time::Duration;

pub use proof::{Proof, Summary, Verdict};

use crate::diagnostic::{Severity, Span};
use crate::engine::Engine;
use crate::project::Project;
use crate::rules::Checks;
use budget::Budget;
use refinement::{Answers, Methods, Refinement, Undecided};
use slice::Links;
use target::Target;

/// The diagram recurses once for each level, and a fixpoint once for each point.
const STACK_BYTES: usize = 192 << 20;

/// The goal and the quests are searched side by side. `progress` is told what each is doing.
pub fn prove(project: &Project, budget: Duration, progress: &(dyn Fn(&str) + Sync)) -> Proof {
    let world = project.world();
    let goal: Vec<Target> = world.settings.goal.iter().map(|_| Target::Goal).collect();
    let quests: Vec<Target> = world.quests.ids().iter().map(Target::Quest).collect();
    let invariants: Vec<Target> = (0..world.settings.always.len()).map(Target::Invariant).collect();
    let mut faults = project.findings_of(Checks::Playable);
    faults.retain(|fault| world.playthroughs.iter().all(|playthrough| playthrough.span.file != fault.span.file));
    if let Some(data) = project.rpgmaker() {
        return rpgmaker::prove(project, data, Budget::new(budget), faults, progress);
    }
    let all_unknown = |undecided: Undecided| Answers {
        rulings: goal
            .iter()
            .chain(&quests)
            .chain(&invariants)
            .map(|&target| (target, Err(undecided.clone())))
            .collect(),
        ..Answers::default()
    };
    let is_sound = faults.iter().all(|fault| fault.code.severity() == Severity::Warning);
    if !is_sound || world.settings.player.start.is_none() {
        let (reason, help) = match is_sound {
            true => ("the player has nowhere to start", "give the manifest a `player: (start: \"MAP:X,Y\")`"),
            false => ("the content has errors", "mend them first; `questwright check` lists them"),
        };
        return Proof::new(
            project,
            [all_unknown(Undecided { span: None, reason: reason.into(), help: help.into() })],
            faults,
        );
    }
    let links = Links::new(&Engine::new(world));
    let budget = Budget::new(budget);
    let refinement =
        Refinement { links: &links, goal: &goal_text(project), budget: &budget, methods: Methods::All, progress };
    let for_goal = || {
        let mut answers = refinement.answer(&goal);
        for &invariant in &invariants {
            answers.rulings.extend(refinement.answer(&[invariant]).rulings);
        }
        let (never, runaway) = refinement.survey().unwrap_or((answers.never, None));
        Answers { never, runaway: answers.runaway.or(runaway), ..answers }
    };
    let for_quests = || refinement.answer(&quests);
    let answers = std::thread::scope(|scope| {
        let jobs: [&(dyn Fn() -> Answers + Sync); 2] = [&for_goal, &for_quests];
        let threads = jobs
            .map(|job| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, job).map_err(|_| job));
        // Where the system has no room for such a thread, this one has to do.
        threads.map(|thread| {
            thread.map_or_else(
                |job| job(),
                |thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            )
        })
    });
    Proof::new(project, answers, faults)
}

fn goal_text(project: &Project) -> String {
    condition_text(project, Target::Goal.span(project.world()))
}

/// A condition of the manifest as the author wrote it, without the escapes of its RON string.
fn condition_text(project: &Project, span: Span) -> String {
    let Some(source) = project.files.sources().get(span.file) else { return String::new() };
    ron::from_str(&format!("\"{}\"", source.slice(span))).unwrap_or_else(|_| source.slice(span).to_owned())
}

/// Whether the game has a start, and a goal, a quest or an invariant to prove.
pub fn has_claims(world: &crate::world::World) -> bool {
    (world.settings.player.start.is_some() || world.rpgmaker.is_some())
        && (world.settings.goal.is_some() || !world.quests.is_empty() || !world.settings.always.is_empty())
}
