//! The JSON report. Other tools build on these keys: add to them, never change them.

use std::io::{self, Write};

use schemars::JsonSchema;
use serde::Serialize;

use super::Results;
use crate::diagnostic::{Diagnostic, Report, Severity};

/// What a checking command prints under `--format json`.
#[derive(Serialize, JsonSchema)]
struct JsonReport<'a> {
    /// Ordered by file, line and code.
    diagnostics: Vec<JsonDiagnostic<'a>>,
    summary: Summary,
    #[serde(flatten)]
    results: &'a serde_json::Map<String, serde_json::Value>,
}

#[derive(Serialize, JsonSchema)]
struct JsonDiagnostic<'a> {
    code: &'a str,
    severity: Severity,
    message: &'a str,
    /// Relative to the project folder, with `/`.
    file: Option<&'a str>,
    /// From 1.
    line: Option<usize>,
    /// From 1, in characters.
    column: Option<usize>,
    help: Option<&'a str>,
    /// Other places that bear on the fault.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    related: Vec<Related<'a>>,
    /// Preformatted lines, such as the last events of a playthrough.
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct Related<'a> {
    message: &'a str,
    file: String,
    line: usize,
    column: usize,
}

#[derive(Serialize, JsonSchema)]
struct Summary {
    files: usize,
    errors: usize,
    warnings: usize,
}

pub fn write(report: &Report, results: &Results, out: &mut dyn Write) -> io::Result<()> {
    let json = JsonReport {
        diagnostics: report.diagnostics().iter().map(|diagnostic| entry(report, diagnostic)).collect(),
        summary: Summary {
            files: report.files,
            errors: report.count(Severity::Error),
            warnings: report.count(Severity::Warning),
        },
        results: &results.json,
    };
    serde_json::to_writer_pretty(&mut *out, &json)?;
    writeln!(out)
}

fn entry<'a>(report: &Report, diagnostic: &'a Diagnostic) -> JsonDiagnostic<'a> {
    let related = diagnostic.finding.related.iter().filter_map(|(span, message)| {
        let source = report.sources.get(span.file)?;
        let (line, column) = source.position(span.start as usize);
        Some(Related { message, file: source.path.clone(), line, column })
    });
    JsonDiagnostic {
        code: diagnostic.code(),
        severity: diagnostic.severity(),
        message: diagnostic.message(),
        file: diagnostic.file(),
        line: diagnostic.line(),
        column: diagnostic.column(),
        help: diagnostic.help(),
        related: related.collect(),
        details: diagnostic.finding.details.as_deref(),
    }
}
