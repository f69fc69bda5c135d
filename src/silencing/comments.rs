//! `questwright: allow(CODE)` comments, which silence the item that follows them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::outline::{Comment, Outline};
use crate::diagnostic::{ALLOW_MARKER, Code, FileId, Finding, SourceFile, Span, allowed_codes, did_you_mean};
use crate::script::Glob;

/// The comments of each file that has been asked about.
#[derive(Default)]
pub struct AllowComments(FxHashMap<FileId, Vec<Allow>>);

/// One code or glob of one comment.
struct Allow {
    codes: Glob,
    written: Span,
    item: Range<usize>,
    leads_file: bool,
}

impl AllowComments {
    /// Whether a comment silences the finding. If one would but for a misspelt code, the finding gets a note.
    pub fn silence(&mut self, source: &SourceFile, finding: &mut Finding) -> bool {
        let span = finding.span;
        let names = || Code::ALL.iter().map(|code| code.name());
        let allows = self.0.entry(source.id).or_insert_with(|| read(source));
        for allow in allows.iter().filter(|allow| allow.covers(span)) {
            if allow.codes.matches(finding.code.name()) {
                return true;
            }
            if !names().any(|name| allow.codes.matches(name)) {
                let advice = did_you_mean(allow.codes.pattern(), names(), format!("write `{}`", finding.code.name()));
                finding.related(allow.written, format!("no code matches `{}`: {advice}", allow.codes.pattern()));
            }
        }
        false
    }
}

impl Allow {
    fn covers(&self, span: Span) -> bool {
        if span == Span::whole_file(span.file) { self.leads_file } else { self.item.contains(&(span.start as usize)) }
    }
}

fn read(source: &SourceFile) -> Vec<Allow> {
    if !source.text.contains(ALLOW_MARKER) {
        return Vec::new();
    }
    let mut allows = Vec::new();
    for Comment { text, item, leads_file } in Outline::of(source).comments {
        allows.extend(allowed_codes(&source.text[text]).map(|pattern| Allow {
            codes: Glob::new(pattern),
            written: source.span_of(pattern),
            item: item.clone(),
            leads_file,
        }));
    }
    allows
}
