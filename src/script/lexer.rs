//! Cuts an expression into tokens.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Number,
    /// In either kind of quotes, which are part of the token.
    Quoted,
    /// A quote that is never closed.
    Unclosed,
    Variable,
    Word,
    /// An operator, a bracket, or any other character.
    Sign,
    End,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub range: Range<usize>,
}

const PAIRS: [&str; 11] = ["==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/=", "%="];

/// As in Yarn, names may hold nearly any character beyond ASCII. Typographic quotes are left out
/// so that pasting them gives a clear error.
fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || c.is_whitespace() || matches!(c, '‘' | '’' | '“' | '”'))
}

/// The first token at or after `from`.
pub fn token_at(source: &str, from: usize) -> Token<'_> {
    let rest = source[from..].trim_start();
    let start = source.len() - rest.len();
    let run =
        |from: usize, test: fn(char) -> bool| rest[from..].find(|c| !test(c)).map_or(rest.len(), |end| from + end);
    let (kind, length) = match rest.chars().next() {
        None => (TokenKind::End, 0),
        Some('0'..='9') => {
            let whole = run(0, |c| c.is_ascii_digit());
            let has_fraction = matches!(rest.as_bytes()[whole..], [b'.', b'0'..=b'9', ..]);
            (TokenKind::Number, if has_fraction { run(whole + 1, |c| c.is_ascii_digit()) } else { whole })
        }
        Some('"' | '\'') => {
            quoted_length(rest).map_or((TokenKind::Unclosed, rest.len()), |length| (TokenKind::Quoted, length))
        }
        Some('$') if rest[1..].starts_with(is_name_character) => (TokenKind::Variable, run(1, is_name_character)),
        Some(c) if is_name_character(c) => (TokenKind::Word, run(0, is_name_character)),
        Some(_) if PAIRS.iter().any(|pair| rest.starts_with(pair)) => (TokenKind::Sign, 2),
        Some(c) => (TokenKind::Sign, c.len_utf8()),
    };
    Token { kind, text: &rest[..length], range: start..start + length }
}

/// The length of the quoted text that `text` starts with, quotes included.
pub fn quoted_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = 1;
    while *bytes.get(at)? != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

/// A name as text in a condition. Single quotes need no escapes inside a RON string.
pub fn quoted(name: &str) -> String {
    format!("'{}'", name.replace('\\', "\\\\").replace('\'', "\\'"))
}

/// The text between the quotes, where `\` makes a quote or a backslash plain.
pub fn unquoted(token: &str) -> String {
    let mut characters = token[1..token.len() - 1].chars().peekable();
    let mut text = String::with_capacity(token.len());
    while let Some(c) = characters.next() {
        let escaped = characters.next_if(|next| c == '\\' && matches!(next, '"' | '\'' | '\\'));
        text.push(escaped.unwrap_or(c));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_name_reads_back_as_one_token() {
        for name in ["inn", "smith's yard", r"ends in \"] {
            assert_eq!(unquoted(token_at(&quoted(name), 0).text), name);
        }
    }
}
