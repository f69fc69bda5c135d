//! Checks the `#line:` and `#shadow:` tags of one namespace.

use rustc_hash::FxHashMap;

use super::file::LineTag;
use crate::diagnostic::{Code, Findings, Speller, did_you_mean};

/// With `incomplete` scripts, a line that is not found may be among the unread ones.
pub fn check_tags(tags: &[LineTag], incomplete: bool, findings: &mut Findings) {
    let mut lines: FxHashMap<&str, &LineTag> = FxHashMap::default();
    for tag in tags.iter().filter(|tag| !tag.is_shadow) {
        let first = lines.entry(tag.id).or_insert(tag);
        if first.span != tag.span {
            findings
                .add(Code::FileDuplicateId, tag.span, format!("two lines have the id `line:{}`", tag.id))
                .related(first.span, "the other one")
                .help("give one of them a new id; a true repeat can use `#shadow:` instead");
        }
    }
    let speller = Speller::default();
    for shadow in tags.iter().filter(|tag| tag.is_shadow) {
        match lines.get(shadow.id) {
            None if incomplete => {}
            None => {
                findings.add(Code::RefUnknown, shadow.span, format!("no line has the id `line:{}`", shadow.id)).help(
                    did_you_mean(
                        shadow.id,
                        speller.names_like(shadow.id, lines.keys().copied()),
                        "tag the line that this one repeats",
                    ),
                );
            }
            Some(source) if source.is_computed || shadow.is_computed => {
                findings
                    .add(Code::FileSyntax, shadow.span, "a line with `{…}` in it cannot be shadowed")
                    .help("give this line a `#line:` id of its own");
            }
            Some(source) if source.written != shadow.written => {
                findings
                    .add(Code::FileSyntax, shadow.span, "this shadow line differs from the line that it repeats")
                    .related(source.span, "the source line")
                    .help("make the two the same, or give this line a `#line:` id of its own");
            }
            Some(_) => {}
        }
    }
}
