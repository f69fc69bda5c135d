//! GitLab's Code Quality report, which a merge request shows as its new and its mended faults.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::json::write_escaped;
use super::{Context, errors_first};
use crate::diagnostic::{Report, Severity};

pub fn write(report: &Report, context: &Context, out: &mut dyn Write) -> io::Result<()> {
    let mut repeats = BTreeMap::<String, usize>::new();
    let mut issues = Vec::new();
    for diagnostic in errors_first(report) {
        // GitLab needs a file, also for a fault of the game as a whole.
        let path = context.path(diagnostic.file().unwrap_or("questwright.ron"));
        // It tells faults apart by their fingerprints. These hold no line, so a fault that has moved is not new.
        let identity = format!("{path}\n{}\n{}", diagnostic.code(), diagnostic.message());
        let count = repeats.entry(identity.clone()).or_default();
        *count += 1;
        let fingerprint = blake3::hash(format!("{identity}\n{count}").as_bytes()).to_hex();
        let help = diagnostic.help().map(|help| format!(" (help: {help})")).unwrap_or_default();
        issues.push(json!({
            "description": format!("{}{help}", diagnostic.message()),
            "check_name": diagnostic.code(),
            "fingerprint": &fingerprint[..32],
            "severity": if diagnostic.severity() == Severity::Error { "major" } else { "minor" },
            "location": {"path": path, "lines": {"begin": diagnostic.line().unwrap_or(1)}},
        }));
    }
    write_escaped(&Value::Array(issues), out)
}
