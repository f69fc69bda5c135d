//! `questwright check`.

use std::io::{self, IsTerminal};

use super::options::{ProjectArgs, ReportArgs};
use super::{Outcome, Status, note, print};
use crate::diagnostic::Error;
use crate::diagnostic::format::Format;
use crate::project::watch::Watch;
use crate::rules::Checks;

/// Run every static rule: `validate`, `lint` and the sprite rules
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectArgs,
    /// Check again whenever a file changes, until interrupted
    #[arg(long, conflicts_with = "update_baseline")]
    watch: bool,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Outcome {
    if !args.watch {
        return args.report.run_checks(&args.project, Checks::All);
    }
    let mut watch = Watch::new()?;
    let mut last = args.check_watched(&mut watch)?;
    while last.has_reader {
        note("Watching for changes. Press Ctrl-C to stop.");
        watch.wait();
        // A file may be gone only for the moment, as while a branch is switched.
        match args.check_watched(&mut watch) {
            Ok(round) => last = round,
            Err(error) => note(&format!("error: {error}")),
        }
    }
    Ok(last.status)
}

struct Round {
    status: Status,
    has_reader: bool,
}

impl Args {
    fn check_watched(&self, watch: &mut Watch) -> Result<Round, Error> {
        let mut project = self.project.load()?;
        while watch.follow(&project, self.report.baseline.as_deref())? {
            project = self.project.load()?;
        }
        let results = project.extent();
        let report = self.report.report_of(&project, Checks::All, &results)?;
        let has_reader = print(|out| {
            if io::stdout().is_terminal() && matches!(self.report.format, Format::Human | Format::Short) {
                const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";
                write!(out, "{CLEAR_SCREEN}")?;
            }
            self.report.write(&project, &report, &results, out)
        })?;
        Ok(Round { status: self.report.status(&report), has_reader })
    }
}
