//! The summary of a job, which GitHub Actions shows on the page of its run.

use super::{Context, Results, closing_lines, errors_and_warnings, errors_first, summary};
use crate::diagnostic::{Diagnostic, Report, Severity, printable};

/// GitHub drops a summary of over 1 MiB, which all the commands of one step share.
const MOST_BYTES: usize = 100_000;
const MOST_LINES: usize = 200;

/// `title` says which command this is about.
pub fn job_summary(title: &str, report: &Report, results: &Results, context: &Context) -> String {
    let mut text = format!("### {}\n\n{}\n\n", escaped(title), escaped(&summary(report)));
    let lines: Vec<&String> = closing_lines(report, results).collect();
    for line in lines.iter().take(MOST_LINES) {
        text += &format!("- {}\n", escaped(line.trim()));
    }
    if lines.len() > MOST_LINES {
        text += &format!("- and {} more in the job's log\n", lines.len() - MOST_LINES);
    }
    let mut diagnostics = errors_first(report).into_iter();
    if diagnostics.len() > 0 {
        text += "\n| Level | Place | Code | Fault |\n|---|---|---|---|\n";
    }
    let limit = text.len() + MOST_BYTES;
    while text.len() < limit
        && let Some(diagnostic) = diagnostics.next()
    {
        text += &row(diagnostic, context);
    }
    let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics.partition(|each| each.severity() == Severity::Error);
    let left_out = errors_and_warnings(errors.len(), warnings.len());
    if !left_out.is_empty() {
        text += &format!("\nNot listed here: {left_out}. The job's log has them all.\n");
    }
    text + "\n"
}

fn row(diagnostic: &Diagnostic, context: &Context) -> String {
    let place = diagnostic.file().zip(diagnostic.line()).map(|(file, line)| format!("{}:{line}", context.path(file)));
    let help = diagnostic.help().map(|help| format!("<br>help: {}", escaped(help))).unwrap_or_default();
    format!(
        "| {} | {} | `{}` | {}{help} |\n",
        diagnostic.severity(),
        escaped(&place.unwrap_or_default()),
        diagnostic.code(),
        escaped(diagnostic.message())
    )
}

/// Users' text must not become markup, or end a cell of the table.
fn escaped(text: &str) -> String {
    const LONGEST: usize = 1000;
    let mut safe = String::new();
    for sign in printable(text).chars().take(LONGEST) {
        if r"\`*_[]<>|&#~$@!".contains(sign) {
            safe.push('\\');
        }
        safe.push(sign);
    }
    safe
}
