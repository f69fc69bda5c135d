//! Runs a project's playthroughs and test plans together, as `simulate` and `report` do.

use std::path::PathBuf;

use super::coverage::Touched;
use super::{Outcome, rpgmaker, run_all, select, testplan};
use crate::diagnostic::{Code, Error, Finding, Findings, Severity, counted};
use crate::engine::Engine;
use crate::import::FileKind;
use crate::project::Project;
use crate::world::Playthrough;

pub struct Simulation<'p> {
    playthroughs: Vec<&'p Playthrough>,
    /// The outcomes of the playthroughs, followed by those of the test plans.
    pub outcomes: Vec<Outcome>,
    pub touched: Touched,
}

impl<'p> Simulation<'p> {
    /// Runs the `scripts`, or if there are none, all that were asked about. Adds their failures to `findings`.
    pub fn run(
        project: &'p Project,
        engine: &Engine,
        scripts: &[PathBuf],
        findings: &mut Findings,
    ) -> Result<Simulation<'p>, Error> {
        let playthroughs = select(project, scripts, findings)?;
        let mut outcomes = Vec::new();
        let mut touched = Touched::default();
        let suspect = unreadable_part(project).filter(|_| project.rpgmaker().is_none());
        let played = match project.rpgmaker() {
            Some(data) => rpgmaker::run_all(&rpgmaker::Engine::new(data), &project.world().settings, &playthroughs),
            None => run_all(engine, &playthroughs),
        };
        for ((mut outcome, own), playthrough) in played.into_iter().zip(&playthroughs) {
            if let (Some(finding), Some(file)) = (&mut outcome.finding, &suspect) {
                finding.help(format!("mend `{file}` first: it cannot be read, which may be the cause"));
            }
            outcomes.push(given_its_errors(outcome, playthrough, project));
            touched.add(own);
        }
        for (outcome, own) in testplan::run_all(project, engine, scripts, findings) {
            outcomes.push(outcome);
            touched.add(own);
        }
        findings.extend(outcomes.iter().filter_map(|outcome| outcome.finding.clone()));
        Ok(Simulation { playthroughs, outcomes, touched })
    }

    /// The playthrough that played for the most ticks; of equals, the one with the most steps.
    pub fn longest(&self) -> Option<&'p Playthrough> {
        let played = self.playthroughs.iter().zip(&self.outcomes);
        played.max_by_key(|(playthrough, outcome)| (outcome.ticks, playthrough.steps.len())).map(|entry| *entry.0)
    }

    /// Whether a playthrough ran into broken content, and so failed with no finding of its own.
    pub fn met_broken(&self) -> bool {
        self.outcomes.iter().any(|outcome| !outcome.passed && outcome.finding.is_none())
    }

    pub fn passed(&self) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.passed).count()
    }

    pub fn lines(&self) -> Vec<String> {
        let summary = match self.outcomes.len() {
            0 => "There are no playthroughs: `simulate --interactive` can record one.".to_owned(),
            count => format!("{} of {} passed.", self.passed(), counted(count, "playthrough")),
        };
        self.outcomes.iter().map(Outcome::to_string).chain([summary]).collect()
    }
}

/// The first unreadable file that may make a step fail for no clear reason, such as a data file or a tileset.
///
/// Play goes on without such a file. A broken map or conversation is different: it stops play, and is named then.
fn unreadable_part(project: &Project) -> Option<String> {
    use FileKind::{Aseprite, Data, Json, RonSprite, TiledProject};
    let faults = project.findings.iter().filter(|fault| matches!(fault.code, Code::FileSyntax | Code::FileLimit));
    let files = faults.filter_map(|fault| Some(project.files.sources().get(fault.span.file)?.path.clone()));
    let is_part = |file: &String| match FileKind::of(file) {
        Some((kind, _)) => matches!(kind, Aseprite | Data | Json | RonSprite | TiledProject),
        // A tileset or template.
        None => true,
    };
    files.filter(is_part).min()
}

/// Takes the errors in the playthrough's own file into account.
///
/// With any, it has not passed. If one lies in the step that failed, that step is not reported a second time.
fn given_its_errors(outcome: Outcome, playthrough: &Playthrough, project: &Project) -> Outcome {
    let is_own = |fault: &&Finding| fault.span.file == playthrough.span.file && fault.severity() == Severity::Error;
    let errors = || project.findings.iter().filter(is_own);
    let finding = outcome.finding.filter(|finding| !errors().any(|error| finding.span.contains(error.span)));
    Outcome { passed: outcome.passed && errors().next().is_none(), finding, ..outcome }
}
