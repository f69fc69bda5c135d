//! Runs whole playthroughs, and words their failures.

use std::path::PathBuf;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Failure, Session, Watcher, text_map};
use crate::diagnostic::{Code, Error, Finding, Findings, Span, counted};
use crate::engine::{Engine, Game, Halt};
use crate::project::Project;
use crate::script::Place;
use crate::world::Playthrough;

/// How one playthrough went.
#[derive(Clone, Debug, serde::Serialize, schemars::JsonSchema)]
#[serde(rename = "PlaythroughOutcome")]
pub struct Outcome {
    pub file: String,
    pub passed: bool,
    /// How long it played, in sixtieths of a second.
    pub ticks: u64,
    /// Why it failed; `None` if the cause is a fault that loading has reported.
    #[serde(skip)]
    pub finding: Option<Finding>,
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match (self.passed, &self.finding) {
            (true, _) => write!(f, "passed  {} ({})", self.file, counted(self.ticks as usize, "tick")),
            (false, Some(_)) => write!(f, "FAILED  {}", self.file),
            (false, None) => write!(f, "FAILED  {}: it needs content that has an error", self.file),
        }
    }
}

/// The playthroughs that `scripts` names, else all that the command is about. The findings in others are dropped.
pub fn select<'p>(
    project: &'p Project,
    scripts: &[PathBuf],
    findings: &mut Findings,
) -> Result<Vec<&'p Playthrough>, Error> {
    let all = &project.world().playthroughs;
    let named = |script: &PathBuf| {
        let name = project.name_of(script)?;
        let refusal = || {
            Error::Usage(format!(
                "`{}` is not a playthrough: its name must end in `.play.ron` or `.testplan`",
                script.display()
            ))
        };
        all.iter().find(|playthrough| playthrough.path == name).ok_or_else(refusal)
    };
    let chosen: Vec<_> = if scripts.is_empty() {
        all.iter().filter(|playthrough| project.is_in_focus(&playthrough.path)).collect()
    } else {
        scripts.iter().filter(|script| !super::testplan::is_plan(script)).map(named).collect::<Result<_, _>>()?
    };
    let files = |list: &mut dyn Iterator<Item = &Playthrough>| {
        list.map(|playthrough| playthrough.span.file).collect::<FxHashSet<_>>()
    };
    let (every, kept) = (files(&mut all.iter()), files(&mut chosen.iter().copied()));
    findings.retain(|finding| kept.contains(&finding.span.file) || !every.contains(&finding.span.file));
    Ok(chosen)
}

/// Side by side, each with a watcher of its own.
pub fn run_all<W: Watcher + Default + Send>(engine: &Engine, playthroughs: &[&Playthrough]) -> Vec<(Outcome, W)> {
    let run_one = |playthrough: &&Playthrough| {
        let mut watcher = W::default();
        (run(engine, playthrough, &mut watcher), watcher)
    };
    playthroughs.par_iter().with_max_len(1).map(run_one).collect()
}

/// Stops at the first step that fails.
pub fn run(engine: &Engine, playthrough: &Playthrough, watcher: &mut dyn Watcher) -> Outcome {
    let outcome = |passed, ticks, finding| Outcome { file: playthrough.path.clone(), passed, ticks, finding };
    let started = if playthrough.broken { Err(Halt::Broken) } else { Game::start(engine, &playthrough.setup) };
    let mut session = match started {
        Ok(game) => Session::new(game, watcher),
        Err(halt) => return outcome(false, 0, Failure::Halted(halt).into_finding(playthrough.span)),
    };
    for step in &playthrough.steps {
        if let Err(failure) = session.perform(&step.value) {
            let finding = failure
                .into_finding(step.span)
                .map(|finding| Finding { details: Some(session.circumstances()), ..finding });
            return outcome(false, session.game.state.clock.ticks, finding);
        }
    }
    outcome(true, session.game.state.clock.ticks, None)
}

impl Failure {
    /// `None` if the cause is a fault that loading has reported.
    pub fn into_finding(self, step: Span) -> Option<Finding> {
        let mut finding = Finding::new(Code::PlayFailed, step, self.to_string());
        match self {
            Failure::Halted(Halt::Broken) => return None,
            Failure::Halted(Halt::Runaway(span)) => {
                finding.code = Code::PlayRunaway;
                finding
                    .related(span, "it loops through here")
                    .help("give the loop a condition that ends it, or a choice");
            }
            Failure::Halted(Halt::Failed(span, _)) if span != Span::NOWHERE && !step.contains(span) => {
                _ = finding.related(span, "because of this")
            }
            Failure::Halted(_) => {}
            Failure::Unmet { help, related, .. } => {
                (finding.help, finding.related) = (help, related.into_iter().collect())
            }
        }
        finding.help.get_or_insert_with(|| "mend the game, or this step if the game changed on purpose".into());
        Some(finding)
    }
}

impl Session<'_, '_> {
    /// The last events, and the map around the player.
    fn circumstances(&mut self) -> String {
        let mut lines: Vec<String> =
            self.recent_events().map(|(tick, event)| format!("  tick {tick}: {event}")).collect();
        if !lines.is_empty() {
            lines.insert(0, "last events:".into());
        }
        let state = &self.game.state;
        let place = self.game.world().address_of(Place::Tile(state.scene.map, state.scene.tile));
        lines.push(format!(
            "at tick {} the player is at {place}, with {} health:",
            state.clock.ticks, state.facts.health
        ));
        lines.extend(text_map(&mut self.game, 10, 3).lines().map(|line| format!("  {line}")));
        lines.join("\n")
    }
}
