//! A fault as data, before its level and position are worked out.

use super::{Code, Severity, Span};

/// One fault. The message states it in lower case; advice goes in `help`.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub code: Code,
    pub span: Span,
    pub message: String,
    /// A few words under the span.
    pub label: Option<String>,
    pub help: Option<String>,
    /// Other places that bear on the fault.
    pub related: Vec<(Span, String)>,
    /// Preformatted lines shown after the excerpt, such as a text map.
    pub details: Option<String>,
    /// What a baseline knows the fault by, where the message would change with unrelated edits.
    pub item: Option<String>,
    /// The one thing that is at fault, where many places may show it: a tileset, say.
    pub cause: Option<String>,
    /// Where it is by the numbers of an editor, outermost first, for content that authors never see as text.
    pub place: Vec<(&'static str, u32)>,
    /// That editor's view of it, which is shown in place of the source.
    pub listing: Option<String>,
    /// A playthrough that shows it.
    pub script: Option<String>,
    /// It is a warning although its code is an error, as when it is not certain to hurt a player.
    pub is_lowered: bool,
}

impl Finding {
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Finding {
        Finding {
            code,
            span,
            message: message.into(),
            label: None,
            help: None,
            related: Vec::new(),
            details: None,
            item: None,
            cause: None,
            place: Vec::new(),
            listing: None,
            script: None,
            is_lowered: false,
        }
    }

    /// The level that holds unless the manifest changes it.
    pub fn severity(&self) -> Severity {
        if self.is_lowered { Severity::Warning } else { self.code.severity() }
    }

    pub fn lower(&mut self) -> &mut Finding {
        self.is_lowered = true;
        self
    }

    pub fn with_help(code: Code, span: Span, message: impl Into<String>, help: impl Into<String>) -> Finding {
        Finding { help: Some(help.into()), ..Finding::new(code, span, message) }
    }

    pub fn label(&mut self, text: impl Into<String>) -> &mut Finding {
        self.label = Some(text.into());
        self
    }

    pub fn help(&mut self, text: impl Into<String>) -> &mut Finding {
        self.help = Some(text.into());
        self
    }

    pub fn related(&mut self, span: Span, text: impl Into<String>) -> &mut Finding {
        self.related.push((span, text.into()));
        self
    }

    pub fn cause(&mut self, name: impl Into<String>) -> &mut Finding {
        self.cause = Some(name.into());
        self
    }

    pub fn item(&mut self, name: impl Into<String>) -> &mut Finding {
        self.item = Some(name.into());
        self
    }
}

/// Collects findings in any order: the report sorts them and drops exact repeats.
#[derive(Clone, Debug, Default)]
pub struct Findings(Vec<Finding>);

impl Findings {
    pub fn add(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Finding {
        self.push(Finding::new(code, span, message))
    }

    pub fn push(&mut self, finding: Finding) -> &mut Finding {
        self.0.push_mut(finding)
    }

    /// The value, or else `None` once the fault has been added.
    pub fn or_report<T>(&mut self, result: Result<T, Box<Finding>>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(fault) => {
                self.push(*fault);
                None
            }
        }
    }

    pub fn retain(&mut self, keep: impl FnMut(&Finding) -> bool) {
        self.0.retain(keep);
    }
}

impl std::ops::Deref for Findings {
    type Target = [Finding];

    fn deref(&self) -> &[Finding] {
        &self.0
    }
}

impl Extend<Finding> for Findings {
    fn extend<I: IntoIterator<Item = Finding>>(&mut self, findings: I) {
        self.0.extend(findings);
    }
}

impl FromIterator<Finding> for Findings {
    fn from_iter<I: IntoIterator<Item = Finding>>(findings: I) -> Findings {
        Findings(findings.into_iter().collect())
    }
}

impl IntoIterator for Findings {
    type Item = Finding;
    type IntoIter = std::vec::IntoIter<Finding>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
