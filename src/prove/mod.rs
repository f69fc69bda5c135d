//! Proves that the goal and each quest can always still be reached, or finds how the player gets stuck.
//!
//! The game is cut down to what can matter (`slice`), its transitions are learned from the engine
//! (`model`), and whole sets of states are moved along them at once (`diagram`, `spread`). Every
//! verdict but `unwinnable` comes with a playthrough that has been replayed. Running out of budget
//! gives `unknown`, never a guess. Reads no files and prints nothing.

mod budget;
mod diagram;
mod inquiry;
mod judge;
mod model;
mod network;
mod never;
mod proof;
mod safeguard;
mod script;
mod search;
mod slice;
mod spread;
mod squander;
mod starts;
mod story;
#[cfg(test)]
mod tests;
mod turn;

use std::time::Duration;

pub use proof::{Proof, Summary, Verdict};

use crate::diagnostic::Severity;
use crate::engine::Engine;
use crate::project::Project;
use crate::rules::Checks;
use budget::Budget;
use inquiry::{Answers, Doubt, Inquiry};
use judge::Target;
use slice::Links;

/// The diagram recurses once for each level, and a spread once for each point.
const STACK_BYTES: usize = 192 << 20;

/// The goal and the quests are searched side by side. `progress` is told what each is doing.
pub fn prove(project: &Project, budget: Duration, progress: &(dyn Fn(&str) + Sync)) -> Proof {
    let world = project.world();
    let goal: Vec<Target> = world.settings.goal.iter().map(|_| Target::Goal).collect();
    let quests: Vec<Target> = world.quests.ids().iter().map(Target::Quest).collect();
    let mut faults = project.findings_of(Checks::Playable);
    faults.retain(|fault| world.playthroughs.iter().all(|playthrough| playthrough.span.file != fault.span.file));
    let all_unknown = |doubt: Doubt| Answers {
        rulings: goal.iter().chain(&quests).map(|&target| (target, Err(doubt.clone()))).collect(),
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
            [all_unknown(Doubt { span: None, reason: reason.into(), help: help.into() })],
            faults,
        );
    }
    let (links, budget) = (Links::new(&Engine::new(world)), Budget::new(budget));
    let inquiry = Inquiry { links: &links, goal: &goal_text(project), budget: &budget, progress };
    let for_goal = || {
        let answers = inquiry.answer(&goal);
        let (never, runaway) = inquiry.survey().unwrap_or((answers.never, None));
        Answers { never, runaway: answers.runaway.or(runaway), ..answers }
    };
    let for_quests = || inquiry.answer(&quests);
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

/// As the author wrote it, without the escapes of its RON string.
fn goal_text(project: &Project) -> String {
    let span = project.world().settings.goal.as_ref().map(|goal| goal.span).unwrap_or_default();
    let Some(source) = project.files.sources().get(span.file) else { return String::new() };
    ron::from_str(&format!("\"{}\"", source.slice(span))).unwrap_or_else(|_| source.slice(span).to_owned())
}

/// Whether the game has a start, and a goal or a quest to prove.
pub fn has_claims(world: &crate::world::World) -> bool {
    world.settings.player.start.is_some() && (world.settings.goal.is_some() || !world.quests.is_empty())
}
