//! Workflow commands, which GitHub Actions shows as annotations on a change.

use std::io::{self, Write};

use super::{Context, errors_and_warnings, errors_first};
use crate::diagnostic::{Diagnostic, Report, Severity, printable};

/// Of each step, GitHub shows so many errors as annotations, and as many warnings. The others are only in the log.
const MOST_SHOWN: usize = 10;

pub fn write(report: &Report, context: &Context, out: &mut dyn Write) -> io::Result<()> {
    for diagnostic in errors_first(report) {
        let place = place(diagnostic, context).unwrap_or_default();
        let title = property(diagnostic.code());
        // The text names the place again, as the job's log shows nothing else.
        let text = data(&context.describe(report, diagnostic));
        writeln!(out, "::{} {place}title={title}::{text}", diagnostic.severity())?;
    }
    let unshown = |severity| report.count(severity).saturating_sub(MOST_SHOWN);
    let left_out = errors_and_warnings(unshown(Severity::Error), unshown(Severity::Warning));
    if !left_out.is_empty() {
        writeln!(
            out,
            "::notice title=questwright::Not shown as annotations: {left_out}. GitHub shows {MOST_SHOWN} of each kind; \
             see this job's summary, or its log."
        )?;
    }
    Ok(())
}

fn place(diagnostic: &Diagnostic, context: &Context) -> Option<String> {
    let file = diagnostic.file()?;
    let line = diagnostic.line()?;
    let column = diagnostic.column()?;
    // An annotation of several lines may have no columns.
    let extent = match diagnostic.end() {
        Some((last, _)) if last > line => format!("endLine={last}"),
        Some((_, past)) => format!("col={column},endColumn={past}"),
        None => format!("col={column}"),
    };
    Some(format!("file={},line={line},{extent},", property(&printable(&context.path(file)))))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

/// An ordinary line of the log, which must not pass for a command in either of the runner's two syntaxes.
pub fn inert(line: &str) -> String {
    let line = line.replace("##[", "## [");
    if line.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line }
}

#[cfg(test)]
mod tests {
    use super::inert;

    #[test]
    fn a_file_name_cannot_become_a_command() {
        assert_eq!(inert("  ::error::x.play.ron passed"), "  : :error::x.play.ron passed");
        assert_eq!(inert("a ##[error]b::c"), "a ## [error]b::c");
    }
}
