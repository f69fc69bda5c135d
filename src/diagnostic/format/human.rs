//! Diagnostics with source excerpts, drawn by miette.

use std::fmt::{self, Display};
use std::io::{self, Write};

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan,
    SpanContents,
};

use crate::diagnostic::{Diagnostic, Report, Severity, SourceFile, Span, folded, printable};

/// Nobody reads more excerpts than this; the rest get one line each.
const MOST_DRAWN: usize = 200;
/// Characters kept on each side of a span's start, so that minified files stay readable.
const MARGIN: usize = 100;

pub fn write(report: &Report, colour: bool, out: &mut dyn Write) -> io::Result<()> {
    let theme = if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme).with_width(120).with_links(false).with_break_words(false);
    let entries = folded(report.diagnostics());
    let (drawn, listed) = entries.split_at(entries.len().min(MOST_DRAWN));
    let write_count = |note: Option<String>, out: &mut dyn Write| match note {
        Some(note) => writeln!(out, "  note: {}; `--format short` lists them all", printable(&note)),
        None => Ok(()),
    };
    for entry in drawn {
        let diagnostic = entry.first;
        let mut text = String::new();
        handler.render_report(&mut text, &Drawn::new(diagnostic)).map_err(io::Error::other)?;
        writeln!(out, "{}", text.trim_end())?;
        if let Some(listing) = &diagnostic.finding.listing {
            write_listing(report, diagnostic, listing, out)?;
        }
        for (span, note) in &diagnostic.finding.related {
            writeln!(out, "  note: {}: {}", printable(&report.sources.describe(*span)), printable(note))?;
        }
        write_count(entry.note(), out)?;
        for line in diagnostic.finding.details.iter().flat_map(|details| details.lines()) {
            writeln!(out, "{}", format!("  {}", printable(line)).trim_end())?;
        }
        writeln!(out)?;
    }
    for entry in listed {
        writeln!(out, "{}", entry.first)?;
        write_count(entry.note(), out)?;
    }
    Ok(())
}

/// An editor's view has no line numbers, so miette cannot draw it. The help follows it, as it follows an excerpt.
fn write_listing(report: &Report, diagnostic: &Diagnostic, listing: &str, out: &mut dyn Write) -> io::Result<()> {
    let place = report.sources.describe(diagnostic.finding.span);
    if listing.is_empty() {
        writeln!(out, "   ──[{}]", printable(&place))?;
    } else {
        writeln!(out, "   ╭─[{}]", printable(&place))?;
        listing.lines().try_for_each(|line| writeln!(out, "   │ {}", printable(line)))?;
        writeln!(out, "   ╰────")?;
    }
    diagnostic.help().map_or(Ok(()), |help| writeln!(out, "  help: {}", printable(help)))
}

/// The line that a span starts on, cleaned and clipped. Handing miette only this keeps the cost
/// of a diagnostic independent of its file's size.
#[derive(Debug)]
struct Excerpt {
    path: String,
    text: String,
    marked: SourceSpan,
    line: usize,
    column: usize,
}

impl Excerpt {
    fn new(source: &SourceFile, span: Span) -> Excerpt {
        let (line, column) = source.position(span.start as usize);
        let whole = source.line(line);
        let start = source.text.floor_char_boundary(span.start as usize).min(whole.end);
        let end = source.text.floor_char_boundary((span.end as usize).min(start + MARGIN)).clamp(start, whole.end);
        let from = source.text.ceil_char_boundary(start.saturating_sub(MARGIN)).max(whole.start);
        let to = source.text.floor_char_boundary(end + MARGIN).min(whole.end);
        let cut = |is_cut| if is_cut { "…" } else { "" };
        let before = format!("{}{}", cut(from > whole.start), printable(&source.text[from..start]));
        let marked = printable(&source.text[start..end]);
        let after = printable(&source.text[end..to]);
        // A span at the end of a line points at one blank past it.
        let filler = if start == whole.end { " " } else { "" };
        Excerpt {
            path: printable(&source.path).into_owned(),
            text: format!("{before}{marked}{after}{}{filler}", cut(to < whole.end)),
            marked: (before.len(), marked.len()).into(),
            line,
            column,
        }
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let whole = (0, self.text.len()).into();
        Ok(Box::new(MietteSpanContents::new_named(
            self.path.clone(),
            self.text.as_bytes(),
            whole,
            self.line - 1,
            self.column - 1,
            1,
        )))
    }
}

#[derive(Debug)]
struct Drawn<'a> {
    diagnostic: &'a Diagnostic,
    excerpt: Option<Excerpt>,
}

impl Drawn<'_> {
    fn new(diagnostic: &Diagnostic) -> Drawn<'_> {
        let span = diagnostic.finding.span;
        let source =
            diagnostic.source.as_ref().filter(|source| !source.text.is_empty() && span != Span::whole_file(source.id));
        let source = source.filter(|_| diagnostic.finding.listing.is_none());
        Drawn { diagnostic, excerpt: source.map(|source| Excerpt::new(source, span)) }
    }
}

impl Display for Drawn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // With no excerpt to name the file, the message does.
        let is_named = self.excerpt.is_some() || self.diagnostic.finding.listing.is_some();
        match self.diagnostic.file().filter(|file| !is_named && !self.diagnostic.message().contains(file)) {
            Some(file) => write!(f, "{}: {}", printable(file), printable(self.diagnostic.message())),
            None => f.write_str(&printable(self.diagnostic.message())),
        }
    }
}

impl std::error::Error for Drawn<'_> {}

impl miette::Diagnostic for Drawn<'_> {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(format!("{}[{}]", self.diagnostic.severity(), self.diagnostic.code())))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.diagnostic.severity() {
            Severity::Warning => miette::Severity::Warning,
            Severity::Error => miette::Severity::Error,
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(printable(self.diagnostic.help().filter(|_| self.diagnostic.finding.listing.is_none())?)))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.excerpt.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let label = self.diagnostic.finding.label.as_deref().map(|label| printable(label).into_owned());
        Some(Box::new(std::iter::once(LabeledSpan::new_primary_with_span(label, self.excerpt.as_ref()?.marked))))
    }
}
