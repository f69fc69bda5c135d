//! `questwright build`.

use std::path::PathBuf;

use super::options::{ProjectArgs, ReportArgs};
use super::pack::AtlasArgs;
use super::{Outcome, Status, note, print};
use crate::diagnostic::format::Results;
use crate::output::Written;
use crate::package::Trial;

/// Check, pack and simulate, and then write the game package; nothing is written unless all pass
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectArgs,
    /// The folder to write into; a name that ends in .zip gives that archive instead
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Write the package as one archive, DIR/game.zip
    #[arg(long)]
    zip: bool,
    #[command(flatten)]
    atlas: AtlasArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Outcome {
    let project = args.project.load()?;
    project.refuse_build()?;
    let trial = Trial::run(&project, args.atlas.pack(&project))?;
    let mut results = Results { lines: trial.outcomes.iter().map(ToString::to_string).collect(), ..Results::default() };
    results.add("playthroughs", &trial.outcomes);
    let mut report = trial.with_obstacles(args.report.report(&project, trial.findings.clone(), &results)?);
    report.covered = project.covered();
    print(|out| args.report.write(&project, &report, &results, out))?;
    let status = args.report.status(&report);
    if status != Status::Clean {
        note("nothing was written");
        return Ok(status);
    }
    let (files, written) = trial.write(&args.output, args.zip)?;
    let change = if written == Written::default() { "; nothing changed" } else { "" };
    note(&format!("built a package of {files} files in `{}`{change}", args.output.display()));
    Ok(status)
}
