//! Workflow commands, which GitHub Actions shows as annotations on a change.

use std::io::{self, Write};

use super::Context;
use crate::diagnostic::{Diagnostic, Report, printable};

pub fn write(report: &Report, context: &Context, out: &mut dyn Write) -> io::Result<()> {
    for diagnostic in report.diagnostics() {
        let (place, title) = (place(diagnostic, context).unwrap_or_default(), property(diagnostic.code()));
        // The text names the place again, as the job's log shows nothing else.
        let text = data(&context.describe(report, diagnostic));
        writeln!(out, "::{} {place}title={title}::{text}", diagnostic.severity())?;
    }
    Ok(())
}

fn place(diagnostic: &Diagnostic, context: &Context) -> Option<String> {
    let (file, line, column) = (diagnostic.file()?, diagnostic.line()?, diagnostic.column()?);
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
