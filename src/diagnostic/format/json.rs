//! The JSON report. Other tools build on these keys: add to them, never change them.

use std::borrow::Cow;
use std::io::{self, Write};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::Results;
use crate::diagnostic::{Covered, Diagnostic, Report, Severity, printable};

/// What a checking command prints under `--format json`.
#[derive(Serialize, JsonSchema)]
#[serde(rename = "Report")]
pub struct JsonReport<'a> {
    /// Ordered by file, line and code.
    diagnostics: Vec<JsonDiagnostic<'a>>,
    summary: Summary,
    #[serde(flatten)]
    results: &'a serde_json::Map<String, serde_json::Value>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename = "Diagnostic")]
struct JsonDiagnostic<'a> {
    code: &'a str,
    /// Errors fail a run, and warnings only under `--deny-warnings`.
    #[schemars(extend("enum" = ["warning", "error"]))]
    severity: &'a str,
    message: &'a str,
    /// Relative to the project folder, with `/`.
    file: Option<&'a str>,
    /// From 1.
    line: Option<usize>,
    /// From 1, in characters.
    column: Option<usize>,
    help: Option<&'a str>,
    /// In an RPG Maker game: `map` and `event`, or `common_event`, or `troop`; `page`, from 1; `command`, from 0.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    place: IndexMap<&'a str, u32>,
    /// In an RPG Maker game: the commands there, as the editor lists them.
    #[serde(skip_serializing_if = "Option::is_none")]
    listing: Option<&'a str>,
    /// A playthrough that shows the fault, if one was written.
    #[serde(skip_serializing_if = "Option::is_none")]
    script: Option<&'a str>,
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
    /// How many known faults `--baseline` hid.
    #[serde(skip_serializing_if = "Option::is_none")]
    baselined: Option<usize>,
    /// How many maps, warps and walls were read.
    #[serde(skip_serializing_if = "Option::is_none")]
    covered: Option<Covered>,
}

pub fn write(report: &Report, results: &Results, out: &mut dyn Write) -> io::Result<()> {
    let json = JsonReport {
        diagnostics: report.diagnostics().iter().map(|diagnostic| entry(report, diagnostic)).collect(),
        summary: Summary {
            files: report.files,
            errors: report.count(Severity::Error),
            warnings: report.count(Severity::Warning),
            baselined: Some(report.hidden).filter(|&hidden| hidden > 0),
            covered: report.covered.clone(),
        },
        results: &results.json,
    };
    write_escaped(&json, out)
}

/// JSON that is safe on a terminal too: serde leaves some control characters as they are.
pub fn write_escaped(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    write_text_escaped(&serde_json::to_string_pretty(value)?, out)
}

/// The same on one line, for a value that has no map with keys that are not text or numbers.
pub fn write_json_line(value: &impl Serialize, lines: &mut Vec<u8>) {
    let start = lines.len();
    // Writing to memory cannot fail.
    _ = serde_json::to_writer(&mut *lines, value);
    if lines[start..].iter().max() < Some(&0x7f) {
        lines.push(b'\n');
    } else {
        let text = String::from_utf8(lines.split_off(start)).unwrap_or_default();
        _ = write_text_escaped(&text, lines);
    }
}

fn write_text_escaped(text: &str, out: &mut dyn Write) -> io::Result<()> {
    let is_unsafe = |c: char| c >= '\u{7f}' && matches!(printable(c.encode_utf8(&mut [0; 4])), Cow::Owned(_));
    let mut written = 0;
    for (at, c) in text.char_indices().filter(|&(_, c)| is_unsafe(c)) {
        write!(out, "{}\\u{:04x}", &text[written..at], u32::from(c))?;
        written = at + c.len_utf8();
    }
    writeln!(out, "{}", &text[written..])
}

fn entry<'a>(report: &Report, diagnostic: &'a Diagnostic) -> JsonDiagnostic<'a> {
    let related = diagnostic.finding.related.iter().filter_map(|(span, message)| {
        let source = report.sources.get(span.file)?;
        let (line, column) = source.position(span.start as usize);
        Some(Related { message, file: source.path.clone(), line, column })
    });
    JsonDiagnostic {
        code: diagnostic.code(),
        severity: diagnostic.severity().name(),
        message: diagnostic.message(),
        file: diagnostic.file(),
        line: diagnostic.line(),
        column: diagnostic.column(),
        help: diagnostic.help(),
        place: diagnostic.finding.place.iter().copied().collect(),
        listing: diagnostic.finding.listing.as_deref().filter(|listing| !listing.is_empty()),
        script: diagnostic.finding.script.as_deref(),
        related: related.collect(),
        details: diagnostic.finding.details.as_deref(),
    }
}
