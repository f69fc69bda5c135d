//! Findings with their levels and positions worked out, in a fixed order.

use std::fmt;
use std::sync::Arc;

use super::{Covered, Finding, Severity, SourceFile, Sources, printable};

/// One fault in the content.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub(crate) finding: Finding,
    pub(crate) source: Option<Arc<SourceFile>>,
    severity: Severity,
    position: Option<(usize, usize)>,
}

impl Diagnostic {
    /// The kind of fault, such as `warp::blocked-landing`.
    pub fn code(&self) -> &str {
        self.finding.code.name()
    }

    /// The level, after the manifest's `rules`.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.finding.message
    }

    /// How to mend it.
    pub fn help(&self) -> Option<&str> {
        self.finding.help.as_deref()
    }

    /// The file, relative to the project folder, with `/`.
    pub fn file(&self) -> Option<&str> {
        self.source.as_ref().map(|source| source.path.as_str())
    }

    /// The line, from 1.
    pub fn line(&self) -> Option<usize> {
        self.position.map(|(line, _)| line)
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> Option<usize> {
        self.position.map(|(_, column)| column)
    }

    /// The line and column just past the span, unless it is empty.
    pub(crate) fn end(&self) -> Option<(usize, usize)> {
        let span = self.finding.span;
        self.source.as_ref().filter(|_| span.end > span.start).map(|source| source.position(span.end as usize))
    }

    fn order(&self) -> impl Ord {
        (self.file(), self.line(), self.code(), self.column(), self.message(), self.help())
    }
}

/// One line: `file:line:column: severity[code]: message`.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let (Some(file), Some((line, column))) = (self.file(), self.position) {
            write!(f, "{}:{line}:{column}: ", printable(file))?;
        }
        write!(f, "{}[{}]: {}", self.severity, self.code(), printable(self.message()))
    }
}

/// The diagnostics of one run, ordered by file, line and code.
#[derive(Clone, Debug)]
#[must_use = "it may hold errors"]
pub struct Report {
    diagnostics: Vec<Diagnostic>,
    pub(crate) sources: Arc<Sources>,
    /// How many content files the run covered.
    pub(crate) files: usize,
    /// How many diagnostics a baseline took out.
    pub(crate) hidden: usize,
    /// Set if the run held maps to the map rules.
    pub(crate) covered: Option<Covered>,
}

impl Report {
    pub(crate) fn new(
        findings: impl IntoIterator<Item = (Finding, Severity)>,
        sources: Arc<Sources>,
        files: usize,
    ) -> Report {
        let locate = |(finding, severity): (Finding, Severity)| {
            let source = sources.get(finding.span.file);
            let position = source.as_ref().map(|source| source.position(finding.span.start as usize));
            Diagnostic { finding, source, severity, position }
        };
        let mut diagnostics: Vec<_> = findings.into_iter().map(locate).collect();
        diagnostics.sort_by(|a, b| a.order().cmp(&b.order()));
        diagnostics.dedup_by(|a, b| a.order() == b.order());
        Report { diagnostics, sources, files, hidden: 0, covered: None }
    }

    /// Every diagnostic.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    pub(crate) fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }

    pub(crate) fn finding_mut(&mut self, index: usize) -> &mut Finding {
        &mut self.diagnostics[index].finding
    }

    /// Takes out each diagnostic whose place in `known` is true.
    pub(crate) fn hide(&mut self, known: &[bool]) {
        self.hidden += known.iter().filter(|&&known| known).count();
        let mut known = known.iter();
        self.diagnostics.retain(|_| known.next() != Some(&true));
    }
}

/// One line for each diagnostic.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.diagnostics.iter().try_for_each(|diagnostic| writeln!(f, "{diagnostic}"))
    }
}
