//! SARIF 2.1.0, which code-scanning services and editors read.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::json::write_escaped;
use super::{Context, errors_and_warnings, errors_first};
use crate::diagnostic::{Code, Diagnostic, Report, Severity, Span};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// GitHub rejects a file with more.
const MOST_RESULTS: usize = 25_000;

/// Says what does not fit the file, if anything.
pub fn left_out(report: &Report) -> Option<String> {
    let surplus = report.diagnostics().len().checked_sub(MOST_RESULTS).filter(|&surplus| surplus > 0)?;
    let warnings = surplus.min(report.count(Severity::Warning));
    let left_out = errors_and_warnings(surplus - warnings, warnings);
    Some(format!("left out of the SARIF file: {left_out}, as GitHub takes {MOST_RESULTS} results at most"))
}

pub fn write(report: &Report, context: &Context, out: &mut dyn Write) -> io::Result<()> {
    let is_used = |code: &Code| report.diagnostics().iter().any(|diagnostic| diagnostic.finding.code == *code);
    let codes: Vec<Code> = Code::ALL.iter().copied().filter(is_used).collect();
    let rules: Value = codes.iter().map(|&code| rule(code, context)).collect();
    let kept = errors_first(report).into_iter().take(MOST_RESULTS);
    let results: Value = kept.map(|entry| result(entry, &codes, report, context)).collect();
    let driver = json!({"name": "questwright", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    let mut run = json!({"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results});
    if let Some(note) = left_out(report) {
        let notification = json!({"level": "warning", "message": message(&note)});
        run["invocations"] = json!([{"executionSuccessful": true, "toolExecutionNotifications": [notification]}]);
    }
    write_escaped(&json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}), out)
}

fn rule(code: Code, context: &Context) -> Value {
    let explanation = (context.explain)(code);
    let summary = explanation.lines().next().unwrap_or(code.name());
    json!({
        "id": code.name(),
        "shortDescription": message(summary),
        "fullDescription": message(summary),
        "help": message(explanation.trim_end()),
        "defaultConfiguration": {"level": code.severity().name()},
    })
}

fn result(diagnostic: &Diagnostic, codes: &[Code], report: &Report, context: &Context) -> Value {
    let finding = &diagnostic.finding;
    let help = finding.help.iter().map(|help| format!("\nhelp: {help}"));
    let blocks = finding.listing.iter().chain(&finding.details).filter(|block| !block.is_empty());
    let rest: String = help.chain(blocks.map(|block| format!("\n{block}"))).collect();
    let related = finding.related.iter().enumerate().filter_map(|(id, (span, note))| {
        Some(json!({"id": id, "physicalLocation": location(*span, report, context)?, "message": message(note)}))
    });
    let place = location(finding.span, report, context).map(|place| json!({"physicalLocation": place}));
    json!({
        "ruleId": diagnostic.code(),
        "ruleIndex": codes.iter().position(|&code| code == finding.code),
        "level": diagnostic.severity().name(),
        "message": message(&format!("{}{rest}", finding.message)),
        "locations": place.as_slice(),
        "relatedLocations": related.collect::<Value>(),
    })
}

fn location(span: Span, report: &Report, context: &Context) -> Option<Value> {
    let source = report.sources.get(span.file)?;
    let (line, column) = source.position(span.start as usize);
    let mut region = json!({"startLine": line, "startColumn": column});
    if span.end > span.start {
        let (line, column) = source.position(span.end as usize);
        region["endLine"] = line.into();
        region["endColumn"] = column.into();
    }
    let artifact = json!({"uri": uri(&context.path(&source.path)), "uriBaseId": "%SRCROOT%"});
    Some(json!({"artifactLocation": artifact, "region": region}))
}

/// In a message, `{0}` would be a placeholder and `[a](b)` a link.
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    let as_text = || text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    json!({"text": if text.contains("](") { as_text() } else { text }})
}

fn uri(path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte);
    path.bytes().map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect()
}
