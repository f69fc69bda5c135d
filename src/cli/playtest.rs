//! `questwright playtest`.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use signal_hook::consts::SIGINT;

use super::options::{ProjectArgs, ReportArgs, seconds, spinner};
use super::{Outcome, Status};
use crate::diagnostic::Error;
use crate::output::write_folder;
use crate::play::coverage::Coverage;
use crate::play::select;
use crate::playtest::{Limits, Options, playtest};
use crate::project::Request;
use crate::rules::Checks;

const DEFAULT_BUDGET: Duration = Duration::from_secs(20);

/// Let the game play itself, to find where it freezes, crashes or traps the player
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectArgs,
    /// Write a playthrough for each fault and each ending to this folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Play for this long [default: 20, or no limit with --actions]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    budget: Option<Duration>,
    /// Stop after so many actions; with the same seed, the result is the same on any machine
    #[arg(long, value_name = "N")]
    actions: Option<u64>,
    /// Decides the moves, and the game's own chance
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Begin where this playthrough ends
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// List everything that was not touched
    #[arg(long)]
    coverage: bool,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Outcome {
    let budget = args.budget.or(args.actions.is_none().then_some(DEFAULT_BUDGET));
    let deadline = budget.and_then(|budget| Instant::now().checked_add(budget));
    let scripts: Vec<PathBuf> = args.script.iter().cloned().collect();
    let project = super::options::open(&Request { whole: true, extra: scripts.clone(), ..args.project.request() })?;
    let mut findings = project.findings_of(Checks::Playable);
    let chosen = select(&project, &scripts, &mut findings)?;
    let script = chosen.first().copied().filter(|_| args.script.is_some());
    if args.script.is_some() && script.is_none() {
        return Err(Error::Usage("`--script` takes a playthrough, whose name ends in `.play.ron`".into()));
    }

    let interrupted = interrupt_flag();
    let spinner = spinner();
    let limits = Limits { actions: args.actions, deadline, interrupted: &interrupted, stops_when_stale: false };
    let progress = |doing: &str| spinner.set_message(doing.to_owned());
    let played = playtest(&project, &Options { seed: args.seed, script, limits, progress: &progress });
    spinner.finish_and_clear();

    let mut results = project.extent();
    let played = match played {
        Ok(played) => played,
        Err(no_start) => {
            findings.extend(no_start.map(|finding| *finding));
            results.lines.push("Played nothing: the game cannot start.".to_owned());
            return args.report.finish(&project, findings, &results).map(|_| Status::Faults);
        }
    };
    let folder = args.output.as_deref();
    if let Some(folder) = folder {
        write_folder(folder, "playtest", &played.files())?;
    }
    findings.extend(played.findings(folder));
    let coverage = Coverage::of(&project, &played.touched);
    if args.coverage {
        results.lines.extend(coverage.untouched_lines());
        results.add("coverage", &coverage);
    }
    results.lines.extend(played.lines(folder, &coverage.summary()));
    results.add("playtest", &played.summary(folder));
    let status = args.report.finish(&project, findings, &results)?;
    Ok(if played.met_broken { Status::Faults } else { status })
}

/// The first Ctrl-C sets it, so that the search stops and reports. The second ends the process.
fn interrupt_flag() -> Arc<AtomicBool> {
    const ENDED_BY_SIGINT: i32 = 130;
    let flag = Arc::new(AtomicBool::new(false));
    // If no handler can be set, Ctrl-C ends the process as it always does.
    _ = signal_hook::flag::register_conditional_shutdown(SIGINT, ENDED_BY_SIGINT, Arc::clone(&flag));
    _ = signal_hook::flag::register(SIGINT, Arc::clone(&flag));
    flag
}
