//! JUnit XML: one suite a file, and one test case for each diagnostic or passing playthrough.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use super::{Context, Results};
use crate::diagnostic::{Diagnostic, Report, printable};

const TOOL: &str = "questwright";

struct Case<'a> {
    name: String,
    diagnostic: Option<&'a Diagnostic>,
}

pub fn write(report: &Report, results: &Results, context: &Context, out: &mut dyn Write) -> io::Result<()> {
    let suites = suites(report, results);
    let counts = |cases: Vec<&Case>| {
        let failures = cases.iter().filter(|case| case.diagnostic.is_some_and(|entry| context.fails(entry))).count();
        format!(r#"tests="{}" failures="{failures}" errors="0""#, cases.len())
    };
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<testsuites name="{TOOL}" {}>"#, counts(suites.values().flatten().collect()))?;
    for (file, cases) in &suites {
        let path = file.map(|file| escaped(&printable(&context.path(file))));
        let suite = path.as_deref().unwrap_or(TOOL);
        writeln!(out, r#"  <testsuite name="{suite}" {}>"#, counts(cases.iter().collect()))?;
        for Case { name, diagnostic } in cases {
            let file = path.as_ref().map(|path| format!(r#" file="{path}""#)).unwrap_or_default();
            let body = diagnostic.map(|diagnostic| body(diagnostic, report, context)).unwrap_or_default();
            writeln!(out, r#"    <testcase name="{name}" classname="{suite}"{file}>{body}</testcase>"#)?;
        }
        writeln!(out, "  </testsuite>")?;
    }
    writeln!(out, "</testsuites>")
}

fn suites<'a>(report: &'a Report, results: &'a Results) -> BTreeMap<Option<&'a str>, Vec<Case<'a>>> {
    let mut suites = BTreeMap::<_, Vec<_>>::new();
    let mut taken = BTreeSet::new();
    for (index, diagnostic) in report.diagnostics().iter().enumerate() {
        let place = diagnostic.line().zip(diagnostic.column()).map(|(line, column)| format!(" at {line}:{column}"));
        let mut name = format!("{}{}", diagnostic.code(), place.unwrap_or_default());
        // GitLab shows only the first of two cases with one name.
        if !taken.insert((diagnostic.file(), name.clone())) {
            name += &format!(" ({})", index + 1);
        }
        suites.entry(diagnostic.file()).or_default().push(Case { name, diagnostic: Some(diagnostic) });
    }
    for (file, _) in results.playthroughs().filter(|&(_, passed)| passed) {
        suites.entry(Some(file)).or_default().push(Case { name: "playthrough".into(), diagnostic: None });
    }
    // Jenkins takes a report with no tests for a failure.
    if suites.is_empty() {
        suites.insert(None, vec![Case { name: "no faults".into(), diagnostic: None }]);
    }
    suites
}

/// A warning that does not fail the run does not fail its case either.
fn body(diagnostic: &Diagnostic, report: &Report, context: &Context) -> String {
    let text = escaped(&context.describe(report, diagnostic));
    if context.fails(diagnostic) {
        let message = escaped(&printable(diagnostic.message()));
        format!(r#"<failure type="{}" message="{message}">{text}</failure>"#, diagnostic.code())
    } else {
        format!("<system-out>{}: {text}</system-out>", diagnostic.severity())
    }
}

/// For text that is already printable. XML cannot hold the last two characters of the first plane at all.
fn escaped(text: &str) -> String {
    quick_xml::escape::escape(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
