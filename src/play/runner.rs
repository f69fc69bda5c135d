//! Runs whole playthroughs, and turns a failed step into a finding.

use std::path::PathBuf;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::playable::{Playable, circumstances};
use super::{Failure, Session, Watcher, text_map};
use crate::diagnostic::{Error, Finding, Findings, counted};
use crate::engine::{Engine, Game, Halt};
use crate::project::Project;
use crate::script::Place;
use crate::world::{Playthrough, Step};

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

/// The playthroughs that `scripts` names. If it is empty, all in the part of the project that was asked about.
///
/// The findings in the other playthroughs are removed from `findings`.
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
    let every = files(&mut all.iter());
    let kept = files(&mut chosen.iter().copied());
    findings.retain(|finding| kept.contains(&finding.span.file) || !every.contains(&finding.span.file));
    Ok(chosen)
}

/// Runs the playthroughs in parallel, each with a watcher of its own.
pub fn run_all<W: Watcher + Default + Send>(engine: &Engine, playthroughs: &[&Playthrough]) -> Vec<(Outcome, W)> {
    let run_one = |playthrough: &&Playthrough| {
        let mut watcher = W::default();
        (run(engine, playthrough, &mut watcher), watcher)
    };
    playthroughs.par_iter().with_max_len(1).map(run_one).collect()
}

pub fn run(engine: &Engine, playthrough: &Playthrough, watcher: &mut dyn Watcher) -> Outcome {
    play_through(playthrough, move || Ok(Session::new(Game::start(engine, &playthrough.setup)?, watcher))).0
}

/// Plays up to the first step that fails. Also gives the session in its last state, unless it could not start.
pub fn play_through<P: Playable>(
    playthrough: &Playthrough,
    start: impl FnOnce() -> Result<P, Failure>,
) -> (Outcome, Option<P>) {
    let outcome = |passed, ticks, finding| Outcome { file: playthrough.path.clone(), passed, ticks, finding };
    let started = if playthrough.broken { Err(Halt::Broken.into()) } else { start() };
    let mut session = match started {
        Ok(session) => session,
        Err(failure) => return (outcome(false, 0, failure.into_start_finding(playthrough.span)), None),
    };
    for step in &playthrough.steps {
        if let Err(failure) = session.perform(&step.value) {
            let finding = failure.into_finding(step.span);
            let finding = finding.map(|finding| Finding { details: Some(session.circumstances()), ..finding });
            return (outcome(false, session.ticks(), finding), Some(session));
        }
    }
    (outcome(true, session.ticks(), None), Some(session))
}

impl Playable for Session<'_, '_> {
    fn perform(&mut self, step: &Step) -> Result<(), Failure> {
        Session::perform(self, step)
    }

    fn ticks(&self) -> u64 {
        self.game.state.clock.ticks
    }

    fn circumstances(&mut self) -> String {
        let state = &self.game.state;
        let place = self.game.world().address_of(Place::Tile(state.scene.map, state.scene.tile));
        let whereabouts =
            format!("at tick {} the player is at {place}, with {} health:", self.ticks(), state.facts.health);
        let map = text_map(&mut self.game, 10, 3);
        circumstances(self.recent_events(), whereabouts, &map)
    }
}
