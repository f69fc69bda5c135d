//! `text::markup`, in a translation. The Yarn reader reports it in a script, and has its rule's text.

use crate::diagnostic::Findings;
use crate::script::markup_fault;
use crate::strings::{Entry, Original};

pub fn check(entry: &Entry, original: &Original, findings: &mut Findings) {
    // Only Yarn has markup. A fault that the line itself has is reported there.
    if original.yarn.is_some()
        && entry.text.contains('[')
        && let Some(fault) = markup_fault(&entry.text)
        && markup_fault(&original.template).is_none()
    {
        findings.push(fault.into_finding(entry.row.span)).related(original.span, "its line");
    }
}
