//! The outline of RON and JSON, where an item runs to the next comma or closing bracket.

use std::mem::take;
use std::ops::Range;

use super::{Naming, OpenItem, Outline};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Ron,
    /// Quoted keys are fields, where in RON they are the author's own names.
    Json,
}

/// What is open between one pair of brackets.
#[derive(Default)]
struct Frame<'a> {
    /// An item, then any parts of it that have comments of their own.
    items: Vec<OpenItem<'a>>,
    /// The item's first token, and how many it has had.
    head: &'a str,
    tokens: usize,
}

pub fn outline(text: &str, syntax: Syntax) -> Outline {
    let mut outline = Outline::default();
    let mut frames = vec![Frame::default()];
    let mut comments = Vec::new();
    let mut at_top = true;
    for range in tokens(text) {
        let token = &text[range.clone()];
        let is_nested = frames.len() > 1;
        let Some((frame, outer)) = frames.split_last_mut() else { break };
        match token {
            _ if token.starts_with("//") || token.starts_with("/*") => comments.push(range),
            _ if token.starts_with('#') => {}
            "," => frame.close(&mut outline, range.start),
            ")" | "]" | "}" => {
                frame.close(&mut outline, range.start);
                comments.clear();
                frames.truncate(frames.len() - usize::from(is_nested));
            }
            _ => {
                if frame.items.is_empty() || !comments.is_empty() {
                    let start = range.start;
                    let comments = take(&mut comments);
                    frame.items.push(OpenItem { start, comments, leads_file: at_top, name: None });
                }
                at_top &= !is_nested;
                frame.note(token, syntax, outer.last_mut());
                if matches!(token, "(" | "[" | "{") {
                    frames.push(Frame::default());
                }
            }
        }
    }
    for frame in frames.iter_mut() {
        frame.close(&mut outline, text.len());
    }
    outline
}

impl<'a> Frame<'a> {
    /// Picks up names: `"key": …` names this item, and `id: "…"` the one around it.
    fn note(&mut self, token: &'a str, syntax: Syntax, outer: Option<&mut Frame<'a>>) {
        let unquoted = |token: &'a str| token.trim_matches('"');
        let is_entry = syntax == Syntax::Ron && self.head.starts_with('"');
        self.tokens += 1;
        match (self.tokens, outer.and_then(|outer| outer.items.first_mut())) {
            (1, _) => self.head = token,
            (2, _) if token == ":" && is_entry => self.items[0].name = Some((Naming::Id, unquoted(self.head))),
            (3, Some(around)) if !is_entry && token.starts_with(|c: char| c == '"' || c.is_ascii_digit()) => {
                around.offer_name(unquoted(self.head), unquoted(token));
            }
            _ => {}
        }
    }

    fn close(&mut self, outline: &mut Outline, end: usize) {
        for item in self.items.drain(..) {
            outline.close(item, end);
        }
        self.tokens = 0;
    }
}

fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start();
        let start = text.len() - rest.len();
        end = start + rest.ceil_char_boundary(token_length(rest).unwrap_or(rest.len()));
        (end > start).then_some(start..end)
    })
}

/// `None` if the token runs to the end of the text.
fn token_length(rest: &str) -> Option<usize> {
    let past = |needle: &str, from: usize| Some(from + rest[from..].find(needle)? + needle.len());
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '-');
    match rest.as_bytes() {
        [b'/', b'/', ..] => rest.find(['\n', '\r']),
        [b'/', b'*', ..] => block_comment_length(rest.as_bytes()),
        [b'#', b'!', ..] => past("]", 0),
        [b'"' | b'\'', ..] => quoted_length(rest.as_bytes()),
        [b'r', b'#' | b'"', ..] if rest[1..].trim_start_matches('#').starts_with('"') => {
            let opening = past("\"", 0)?;
            past(&format!("\"{}", &rest[1..opening - 1]), opening)
        }
        _ => Some(rest.find(|c| !is_word(c))?.max(1)),
    }
}

fn quoted_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr2(bytes[0], b'\\', bytes.get(at..)?)?;
        if bytes[at] != b'\\' {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// Block comments nest.
fn block_comment_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 2;
    let mut depth = 1;
    while depth > 0 {
        (at, depth) = match bytes.get(at..at + 2)? {
            b"/*" => (at + 2, depth + 1),
            b"*/" => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    Some(at)
}
