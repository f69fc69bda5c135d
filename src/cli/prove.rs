//! `questwright prove`.

use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::options::{ProjectArgs, ReportArgs};
use super::{Outcome, Status};
use crate::diagnostic::format::Results;
use crate::output::write_folder;
use crate::project::Project;
use crate::prove::{Proof, prove};

/// Prove that the game and its quests can always still be finished, or show how the player gets stuck
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectArgs,
    /// Write the playthroughs that bear out the verdicts to this folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    report: ReportArgs,
}

#[derive(clap::Args)]
pub struct BudgetArgs {
    /// Give up proving, with the verdict `unknown`, after this long
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = seconds)]
    pub budget: Duration,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds, 0 or more")
}

pub fn run(args: Args) -> Outcome {
    let project = args.project.load_whole()?;
    project.refuse_rpgmaker("`prove` cannot decide one: use `check`, and playthroughs with `simulate`")?;
    let proof = prove_with_spinner(&project, args.budget.budget);

    let folder = args.output.as_deref();
    if let Some(folder) = folder {
        write_folder(folder, "prove", &proof.scripts)?;
    }
    let json = serde_json::json!(proof.summary(folder)).as_object().cloned().unwrap_or_default();
    let results = Results { lines: proof.lines(folder), json };
    let status = args.report.finish(&project, proof.findings.clone(), &results)?;
    Ok(if status == Status::Clean && proof.is_undecided() { Status::Undecided } else { status })
}

pub fn prove_with_spinner(project: &Project, budget: Duration) -> Proof {
    // The spinner hides itself unless standard error is a terminal.
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}")
        .unwrap_or_else(|_| ProgressStyle::default_spinner());
    let spinner = ProgressBar::new_spinner().with_style(style);
    spinner.enable_steady_tick(Duration::from_millis(100));
    let proof = prove(project, budget, &|doing| spinner.set_message(doing.to_owned()));
    spinner.finish_and_clear();
    proof
}
