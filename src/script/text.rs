//! Text with `{expression}` in it.

use super::parse_expr::Parser;
use super::{Dialect, Expr, ExprKind, Snippet};
use crate::diagnostic::{Findings, Span};

#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub parts: Vec<TextPart>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TextPart {
    Words(String),
    Value(Expr),
}

impl Text {
    pub fn plain(words: &str, span: Span) -> Text {
        Text { parts: vec![TextPart::Words(words.to_owned())], span }
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.parts.iter().filter_map(|part| if let TextPart::Value(value) = part { Some(value) } else { None })
    }

    pub fn expressions_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        self.parts.iter_mut().filter_map(|part| if let TextPart::Value(value) = part { Some(value) } else { None })
    }

    /// The words, with `{…}` for each expression: enough to name the text in a message.
    pub fn outline(&self) -> String {
        self.parts.iter().map(|part| if let TextPart::Words(words) = part { words } else { "{…}" }).collect()
    }
}

/// `\{` and `\}` are plain braces.
pub fn parse_text(snippet: &Snippet, dialect: Dialect, findings: &mut Findings) -> Text {
    let mut parts = Vec::new();
    let mut words = String::new();
    let mut at = 0;
    while let Some(brace) = snippet.text[at..].find(['{', '}']).map(|found| at + found) {
        let before = &snippet.text[at..brace];
        let sign = &snippet.text[brace..=brace];
        at = brace + 1;
        if before.ends_with('\\') || sign == "}" {
            words.extend([before.strip_suffix('\\').unwrap_or(before), sign]);
            continue;
        }
        words.push_str(before);
        if !words.is_empty() {
            parts.push(TextPart::Words(std::mem::take(&mut words)));
        }
        let (value, end) = Parser::new(snippet, at, dialect).expression_before("}").unwrap_or_else(|fault| {
            findings.push(*fault);
            (Expr::new(ExprKind::Invalid, snippet.span()), snippet.text.len())
        });
        parts.push(TextPart::Value(value));
        at = end;
    }
    words.push_str(&snippet.text[at..]);
    if !words.is_empty() {
        parts.push(TextPart::Words(words));
    }
    Text { parts, span: snippet.span() }
}
