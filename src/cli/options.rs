//! The options that several subcommands share.

use std::io::IsTerminal;
use std::path::PathBuf;

use super::{Outcome, Status, print};
use crate::diagnostic::format::{Format, Results};
use crate::diagnostic::{Error, Findings, Severity};
use crate::project::{Project, Request};
use crate::rules::Checks;

#[derive(clap::Args)]
pub struct ProjectArgs {
    /// A project folder, or one file in it [default: the nearest project at or above the current folder]
    pub path: Option<PathBuf>,
    /// A manifest kept elsewhere; its globs are then relative to PATH
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

impl ProjectArgs {
    pub fn request(&self) -> Request {
        Request { path: self.path.clone(), config: self.config.clone(), ..Request::default() }
    }

    pub fn load(&self) -> Result<Project, Error> {
        Project::open(&self.request())
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Report")]
pub struct ReportArgs {
    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Exit with status 1 on a warning too
    #[arg(long)]
    pub deny_warnings: bool,
}

impl ReportArgs {
    /// Loads the project, runs one set of rules and prints the report.
    pub fn run_checks(&self, project: &ProjectArgs, checks: Checks) -> Outcome {
        let project = project.load()?;
        self.finish(&project, project.findings_of(checks), &Results::default())
    }

    /// Prints the report, and gives the status that it calls for.
    pub fn finish(&self, project: &Project, findings: Findings, results: &Results) -> Outcome {
        let report = project.report(findings);
        print(|out| self.format.write(&report, results, wants_colour(), out))?;
        let fails = report.has_errors() || self.deny_warnings && report.count(Severity::Warning) > 0;
        Ok(if fails { Status::Faults } else { Status::Clean })
    }
}

fn wants_colour() -> bool {
    std::io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
