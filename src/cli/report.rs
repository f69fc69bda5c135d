//! `questwright report`.

use std::path::PathBuf;

use super::options::{ProjectArgs, ReportArgs};
use super::{Outcome, Status, print};
use crate::diagnostic::format::Results;
use crate::engine::Engine;
use crate::output::write_folder;
use crate::play::Simulation;
use crate::play::coverage::Coverage;
use crate::playtest::{self, Limits};
use crate::prove::{Proof, has_claims, prove};
use crate::report::{self, PAGE, Subject};
use crate::rules::Checks;

/// Write one offline HTML report: faults, maps, graphs, sprites, coverage and verdicts
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectArgs,
    /// The folder for index.html and its pictures
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    budget: super::prove::BudgetArgs,
    /// For an RPG Maker game: how many actions its playtest may take
    #[arg(long, value_name = "N", default_value_t = 20_000)]
    actions: u64,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Outcome {
    let project = args.project.load_whole()?;
    let world = project.world();
    let mut findings = project.findings_of(Checks::All);
    let simulation = Simulation::run(&project, &Engine::new(world), &[], &mut findings)?;
    let mut touched = simulation.touched.clone();
    let mut witnesses = Vec::new();
    // An RPG Maker game seldom has playthroughs, so its report rests on a playtest. A game that cannot start has a finding already.
    if let Some(Ok(played)) = project.rpgmaker().map(|_| playtest::explore(&project, Limits::at_most(args.actions), 1))
    {
        findings.extend(played.findings(None));
        witnesses = played.witnesses();
        touched.add(played.touched);
    }
    let coverage = Coverage::of(&project, &touched);
    let proof = has_claims(world).then(|| prove(&project, args.budget.duration(), &|_| {}));
    findings.extend(proof.iter().flat_map(|proof| proof.findings.iter().cloned()));

    let mut results =
        Results { lines: vec![format!("Wrote `{}`.", args.output.join(PAGE).display())], ..Results::default() };
    results.add("playthroughs", &simulation.outcomes);
    let mut report = args.report.report(&project, findings, &results)?;
    report.covered = project.covered();
    let subject = Subject {
        project: &project,
        report: &report,
        simulation: &simulation,
        coverage: &coverage,
        proof: proof.as_ref(),
        witnesses: &witnesses,
        touched: &touched,
    };
    write_folder(&args.output, "report", &report::files(&subject)?)?;
    print(|out| args.report.write(&project, &report, &results, out))?;
    Ok(match args.report.status(&report) {
        _ if simulation.met_broken() => Status::Faults,
        Status::Clean if proof.as_ref().is_some_and(Proof::is_undecided) => Status::Undecided,
        status => status,
    })
}
