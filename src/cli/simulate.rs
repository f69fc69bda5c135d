//! `questwright simulate`.

use std::path::PathBuf;

use super::options::{ProjectArgs, ReportArgs};
use super::{Outcome, Status};
use crate::diagnostic::counted;
use crate::diagnostic::format::Results;
use crate::engine::Engine;
use crate::play;
use crate::project::{Project, Request};
use crate::rules::Checks;

/// Play the game headless, by its playthroughs
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectArgs,
    /// Run this playthrough rather than all of the project's; may be given more than once
    #[arg(long, value_name = "FILE")]
    script: Vec<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Outcome {
    let request = Request { extra: args.script.clone(), ..args.project.request() };
    let project = Project::open(&play::testplan::with_scripts(request))?;
    let mut findings = project.findings_of(Checks::Playable);
    let chosen = play::select(&project, &args.script, &mut findings)?;
    let engine = Engine::new(project.world());
    let mut outcomes: Vec<_> = play::run_all::<()>(&engine, &chosen).into_iter().map(|(outcome, ())| outcome).collect();
    outcomes.extend(play::testplan::run_all(&project, &engine, &args.script, &mut findings));
    findings.extend(outcomes.iter().filter_map(|outcome| outcome.finding.clone()));

    let mut results = Results { lines: outcomes.iter().map(play::Outcome::to_string).collect(), ..Results::default() };
    let passed = outcomes.iter().filter(|outcome| outcome.passed).count();
    results.lines.push(format!("{passed} of {} passed.", counted(outcomes.len(), "playthrough")));
    results.json.insert("playthroughs".into(), serde_json::json!(outcomes));
    let status = args.report.finish(&project, findings, &results)?;
    // One that ran into broken content has no finding of its own.
    Ok(if outcomes.iter().any(|outcome| !outcome.passed && outcome.finding.is_none()) {
        Status::Faults
    } else {
        status
    })
}
