//! The report formats, one file each.

mod github;
mod gitlab;
#[cfg(feature = "cli")]
mod human;
mod json;
mod junit;
mod markdown;
mod sarif;

use std::io::{self, Write};

pub use json::{JsonReport, write_json_line};
pub use markdown::job_summary;
pub use sarif::left_out as left_out_of_sarif;

use super::{Code, Diagnostic, Report, Severity, counted, printable};

/// How a report is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// Source excerpts with labels and help
    #[default]
    Human,
    /// One line for each diagnostic
    Short,
    /// One JSON object
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML, for a CI system's list of tests
    Junit,
    /// GitLab's Code Quality report, for merge requests
    Gitlab,
}

/// What a command reports beside its diagnostics.
#[derive(Debug, Default)]
pub struct Results {
    /// Lines for people, written before the summary.
    pub lines: Vec<String>,
    /// Top-level keys of the JSON report.
    pub json: serde_json::Map<String, serde_json::Value>,
}

impl Results {
    /// Adds a top-level key.
    pub fn add(&mut self, key: &str, value: &impl serde::Serialize) {
        self.json.insert(key.to_owned(), serde_json::json!(value));
    }

    /// The file of each playthrough that ran, and whether it passed.
    pub fn playthroughs(&self) -> impl Iterator<Item = (&str, bool)> {
        let entries = self.json.get("playthroughs").and_then(|entries| entries.as_array()).into_iter().flatten();
        entries.filter_map(|entry| Some((entry["file"].as_str()?, entry["passed"].as_bool()?)))
    }

    pub fn has_verdicts(&self) -> bool {
        self.json.contains_key("quests")
    }
}

/// What the formats need to know of the run and its surroundings.
pub struct Context {
    pub colour: bool,
    pub deny_warnings: bool,
    /// The way from the repository's top to the project folder, with `/`.
    pub project_folder: String,
    /// A code's entry in the manual, whose first line is a summary.
    pub explain: fn(Code) -> String,
}

impl Context {
    pub fn fails(&self, diagnostic: &Diagnostic) -> bool {
        self.deny_warnings || diagnostic.severity() == Severity::Error
    }

    /// CI systems know a file by its path from the repository's top.
    fn path(&self, mut file: &str) -> String {
        let mut folder = self.project_folder.as_str();
        while let Some(rest) = file.strip_prefix("../").filter(|_| !folder.is_empty()) {
            folder = folder.rsplit_once('/').map_or("", |(parent, _)| parent);
            file = rest;
        }
        if folder.is_empty() || file.starts_with('/') { file.to_owned() } else { format!("{folder}/{file}") }
    }

    /// A diagnostic in full, as printable lines.
    fn describe(&self, report: &Report, diagnostic: &Diagnostic) -> String {
        let place = diagnostic.file().zip(diagnostic.line().zip(diagnostic.column()));
        let place = place.map(|(file, (line, column))| format!("{}:{line}:{column}: ", self.path(file)));
        let mut lines = vec![place.unwrap_or_default() + diagnostic.message()];
        lines.extend(diagnostic.finding.listing.iter().flat_map(|listing| listing.lines()).map(str::to_owned));
        lines.extend(diagnostic.help().map(|help| format!("help: {help}")));
        for (span, note) in &diagnostic.finding.related {
            lines.push(format!("note: {}: {note}", self.path(&report.sources.describe(*span))));
        }
        lines.extend(diagnostic.finding.details.iter().flat_map(|details| details.lines()).map(str::to_owned));
        lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
    }
}

#[cfg(feature = "cli")]
impl Format {
    pub fn write(self, report: &Report, results: &Results, context: &Context, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Format::Json => return json::write(report, results, out),
            Format::Sarif => return sarif::write(report, context, out),
            Format::Junit => return junit::write(report, results, context, out),
            Format::Gitlab => return gitlab::write(report, context, out),
            Format::Github => github::write(report, context, out)?,
            Format::Human => human::write(report, context.colour, out)?,
            Format::Short => write!(out, "{report}")?,
        }
        for line in closing_lines(report, results).map(|line| printable(line)) {
            writeln!(out, "{}", if self == Format::Github { github::inert(&line).into() } else { line })?;
        }
        writeln!(out, "{}", summary(report))
    }
}

/// What stands between the diagnostics and the summary.
fn closing_lines<'a>(report: &'a Report, results: &'a Results) -> impl Iterator<Item = &'a String> {
    results.lines.iter().chain(report.covered.iter().flat_map(|covered| &covered.gaps))
}

/// For a reader that takes only the first so many.
fn errors_first(report: &Report) -> Vec<&Diagnostic> {
    let mut diagnostics: Vec<&Diagnostic> = report.diagnostics().iter().collect();
    diagnostics.sort_by_key(|diagnostic| diagnostic.severity() != Severity::Error);
    diagnostics
}

/// "3 errors and 1 warning", with only the kinds that there are.
fn errors_and_warnings(errors: usize, warnings: usize) -> String {
    let kinds = [(errors, "error"), (warnings, "warning")].into_iter().filter(|&(count, _)| count > 0);
    kinds.map(|(count, noun)| counted(count, noun)).collect::<Vec<_>>().join(" and ")
}

fn summary(report: &Report) -> String {
    let has_gaps = report.covered.as_ref().is_some_and(|covered| !covered.gaps.is_empty());
    let faults = match (report.count(Severity::Error), report.count(Severity::Warning)) {
        (0, 0) if report.files == 0 => {
            "there is nothing here from Tiled, LDtk, Yarn Spinner, Aseprite, RPG Maker MV or MZ, or questwright"
                .to_owned()
        }
        (0, 0) if has_gaps => "nothing wrong in the part that was read".to_owned(),
        (0, 0) if report.hidden > 0 => "no new faults".to_owned(),
        (0, 0) => "no faults".to_owned(),
        (errors, warnings) => format!("{}, {}", counted(errors, "error"), counted(warnings, "warning")),
    };
    let hidden = (report.hidden > 0).then(|| format!(" ({} in the baseline)", report.hidden));
    let covered = report.covered.as_ref().map(|covered| format!(" Covered {covered}.")).unwrap_or_default();
    format!("Checked {}: {faults}{}.{covered}", counted(report.files, "file"), hidden.unwrap_or_default())
}
