//! `questwright prove`.

use std::path::PathBuf;
use std::time::Duration;

use super::options::{ProjectArgs, ReportArgs, seconds, spinner};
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
    /// Give up proving, with the verdict `unknown`, after this long [default: 20]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    budget: Option<Duration>,
}

impl BudgetArgs {
    pub fn is_given(&self) -> bool {
        self.budget.is_some()
    }

    pub fn duration(&self) -> Duration {
        const DEFAULT: Duration = Duration::from_secs(20);
        self.budget.unwrap_or(DEFAULT)
    }
}

pub fn run(args: Args) -> Outcome {
    let project = args.project.load_whole()?;
    let proof = prove_with_spinner(&project, args.budget.duration());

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
    let spinner = spinner();
    let proof = prove(project, budget, &|doing| spinner.set_message(doing.to_owned()));
    spinner.finish_and_clear();
    proof
}
