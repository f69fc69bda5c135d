//! The options that several subcommands share.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::{Outcome, Status, note, print};
use crate::diagnostic::baseline::Baseline;
use crate::diagnostic::format::{Context, Format, Results, job_summary, left_out_of_sarif};
use crate::diagnostic::{Error, Findings, Report, Severity, counted};
use crate::output;
use crate::package::is_package;
use crate::project::{Project, Request};
use crate::rules::{Checks, Rule};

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
        open(&self.request())
    }

    pub fn load_whole(&self) -> Result<Project, Error> {
        open(&Request { whole: true, ..self.request() })
    }
}

pub fn note_unread_manifest(project: &Project) {
    if let Some(name) = &project.unread_manifest {
        note(&format!("note: `{name}` is not in force here; for that project, name its folder"));
    }
}

pub fn open(request: &Request) -> Result<Project, Error> {
    let project = Project::open(request)?;
    note_unread_manifest(&project);
    // Its files are no content, so it would pass any check.
    match request.path.as_deref().filter(|path| project.content_files == 0 && is_package(path)) {
        Some(path) => Err(Error::Usage(format!(
            "`{}` is a package, which only `simulate` opens: name the project's folder",
            path.display()
        ))),
        None => Ok(project),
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
    /// Hide the faults that this file lists
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Write this run's faults to the baseline, and drop those that are mended
    #[arg(long, requires = "baseline")]
    pub update_baseline: bool,
}

impl ReportArgs {
    /// Loads the project, runs one set of rules and prints the report.
    pub fn run_checks(&self, project: &ProjectArgs, checks: Checks) -> Outcome {
        let project = open(&Request { only_checks: true, ..project.request() })?;
        let results = project.extent();
        let report = self.report_of(&project, checks, &results)?;
        print(|out| self.write(&project, &report, &results, out))?;
        // The process is about to end. Freeing a large project piece by piece takes a noticeable time.
        std::mem::forget(project);
        Ok(self.status(&report))
    }

    /// The report of one set of rules, with what the map rules among them had to go on.
    pub fn report_of(&self, project: &Project, checks: Checks, results: &Results) -> Result<Report, Error> {
        let mut report = self.report(project, project.findings_of(checks), results)?;
        if matches!(checks, Checks::All | Checks::Validate) {
            report.covered = project.covered();
        }
        Ok(report)
    }

    /// Prints the report, and gives the status that it calls for.
    pub fn finish(&self, project: &Project, findings: Findings, results: &Results) -> Outcome {
        let report = self.report(project, findings, results)?;
        print(|out| self.write(project, &report, results, out))?;
        Ok(self.status(&report))
    }

    /// The report, less what the baseline hides.
    pub fn report(&self, project: &Project, findings: Findings, results: &Results) -> Result<Report, Error> {
        let mut report = project.report(findings);
        let Some(path) = &self.baseline else { return Ok(report) };
        let mut baseline = Baseline::read(path, self.update_baseline)?;
        if self.update_baseline {
            project.update_baseline(&mut baseline, &report, &project.check(), results);
            output::write_atomic(path, baseline.to_json().as_bytes())?;
            note(&format!("`{}` now lists {}.", path.display(), counted(baseline.total(), "fault")));
        }
        baseline.hide(&mut report);
        Ok(report)
    }

    pub fn write(&self, project: &Project, report: &Report, results: &Results, out: &mut dyn Write) -> io::Result<()> {
        let context = context(project, self.deny_warnings);
        match self.format {
            Format::Github => add_job_summary(report, results, &context),
            Format::Sarif => {
                if let Some(left_out) = left_out_of_sarif(report) {
                    note(&format!("note: {left_out}"));
                }
            }
            _ => {}
        }
        self.format.write(report, results, &context, out)
    }

    pub fn status(&self, report: &Report) -> Status {
        let fails = report.has_errors() || self.deny_warnings && report.count(Severity::Warning) > 0;
        if fails { Status::Faults } else { Status::Clean }
    }
}

/// GitHub Actions names a file for each step to add to. The report is still worth having if that fails.
fn add_job_summary(report: &Report, results: &Results, context: &Context) {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else { return };
    let command = std::env::args_os().nth(1).unwrap_or_default();
    let text = job_summary(&format!("questwright {}", command.display()), report, results, context);
    let added =
        File::options().create(true).append(true).open(&path).and_then(|mut file| file.write_all(text.as_bytes()));
    if let Err(error) = added {
        note(&format!("note: cannot add the job's summary to `{}`: {error}", path.display()));
    }
}

pub fn context(project: &Project, deny_warnings: bool) -> Context {
    Context {
        colour: wants_colour(),
        deny_warnings,
        project_folder: project.place_in_repository(),
        explain: |code| Rule::of(code).map(Rule::plain_explanation).unwrap_or_default(),
    }
}

pub fn wants_colour() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds, 0 or more")
}

/// It hides itself unless standard error is a terminal.
pub fn spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}")
        .unwrap_or_else(|_| ProgressStyle::default_spinner());
    let spinner = ProgressBar::new_spinner().with_style(style);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}
