//! `questwright lint`.

use super::Outcome;
use super::options::{ProjectArgs, ReportArgs};
use crate::rules::Checks;

/// Check conversations, quests and their links
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Outcome {
    args.report.run_checks(&args.project, Checks::Lint)
}
