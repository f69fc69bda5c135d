//! `questwright check`.

use super::Outcome;
use super::options::{ProjectArgs, ReportArgs};
use crate::rules::Checks;

/// Run every static rule: `validate`, `lint` and the sprite rules
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Outcome {
    args.report.run_checks(&args.project, Checks::All)
}
