//! `questwright build`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::options::{ProjectArgs, ReportArgs};
use super::pack::AtlasArgs;
use super::prove::{BudgetArgs, prove_with_spinner};
use super::{Outcome, Status, note, print};
use crate::diagnostic::format::Results;
use crate::diagnostic::{Error, counted};
use crate::output::Written;
use crate::package::Trial;
use crate::prove::{Proof, Verdict, has_claims};
use crate::world::World;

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
    /// Also run `prove`, and write nothing unless the goal and every quest are proved
    #[arg(long)]
    prove: bool,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    atlas: AtlasArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Outcome {
    if args.budget.is_given() && !args.prove {
        note("warning: `--budget` does nothing without `--prove`, so this build proves nothing");
    }
    let project = args.project.load()?;
    project.refuse_build()?;
    if args.prove && !project.world().gaps.settings && !has_claims(project.world()) {
        let advice = "give the manifest a `player` with a `start`, and a `goal` or some quests";
        return Err(Error::Usage(format!("`--prove` has nothing to prove: {advice}")));
    }
    let trial = Trial::run(&project, args.atlas.pack(&project))?;
    let mut findings = trial.findings.clone();
    let mut results = Results { lines: trial.outcomes.iter().map(ToString::to_string).collect(), ..Results::default() };
    results.add("playthroughs", &trial.outcomes);
    let proof = args.prove.then(|| prove_with_spinner(&project, args.budget.duration()));
    if let Some(proof) = &proof {
        findings.extend(proof.findings.iter().cloned());
        results.lines.extend(proof.lines(None));
        results.json.extend(serde_json::json!(proof.summary(None)).as_object().cloned().unwrap_or_default());
    }
    let mut report = trial.with_obstacles(args.report.report(&project, findings, &results)?);
    report.covered = project.covered();
    print(|out| args.report.write(&project, &report, &results, out))?;
    let status = args.report.status(&report);
    if status != Status::Clean {
        note("nothing was written");
        return Ok(status);
    }
    if let Some(status) = proof.and_then(|proof| refusal(&proof)) {
        note("nothing was written, as the game is not proved");
        return Ok(status);
    }
    let (files, written) = trial.write(&args.output, args.zip)?;
    let change = if written == Written::default() { "; nothing changed" } else { "" };
    note(&format!("built a package of {files} files in `{}`{change}", args.output.display()));
    note_files_left_out(project.world());
    Ok(status)
}

fn note_files_left_out(world: &World) {
    let files: BTreeSet<&String> = world.maps.values().flat_map(|map| &map.extras.named_files).collect();
    if let Some(first) = files.first() {
        let count = counted(files.len(), "file");
        note(&format!("custom properties name {count}, such as `{first}`; the package holds the paths, not the files"));
    }
}

/// Goes by the verdicts, so that no warning and no silenced finding lets a game through.
fn refusal(proof: &Proof) -> Option<Status> {
    let summary = proof.summary(None);
    let mut verdicts = summary.goal.iter().chain(summary.quests.values()).map(|entry| entry.verdict);
    if verdicts.any(|verdict| !matches!(verdict, Verdict::Proved | Verdict::Unknown)) {
        Some(Status::Faults)
    } else {
        proof.is_undecided().then_some(Status::Undecided)
    }
}
