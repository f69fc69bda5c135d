//! The report formats, one file each.

mod human;
mod json;

use std::io::{self, Write};

use super::{Report, Severity, counted};

/// How a report is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Source excerpts with labels and help
    #[default]
    Human,
    /// One line for each diagnostic
    Short,
    /// One JSON object
    Json,
}

/// What a command reports beside its diagnostics.
#[derive(Debug, Default)]
pub struct Results {
    /// Lines for people, written before the summary.
    pub lines: Vec<String>,
    /// Top-level keys of the JSON report.
    pub json: serde_json::Map<String, serde_json::Value>,
}

impl Format {
    pub fn write(self, report: &Report, results: &Results, colour: bool, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Format::Json => return json::write(report, results, out),
            Format::Human => human::write(report, colour, out)?,
            Format::Short => write!(out, "{report}")?,
        }
        for line in &results.lines {
            writeln!(out, "{}", super::printable(line))?;
        }
        writeln!(out, "{}", summary(report))
    }
}

fn summary(report: &Report) -> String {
    let files = counted(report.files, "file");
    match (report.count(Severity::Error), report.count(Severity::Warning)) {
        (0, 0) => format!("Checked {files}: no faults."),
        (errors, warnings) => {
            format!("Checked {files}: {}, {}.", counted(errors, "error"), counted(warnings, "warning"))
        }
    }
}
