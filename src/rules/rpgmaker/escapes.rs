//! Splits a line of a message into letters and escape codes, as the engine does.

#[derive(Debug, PartialEq)]
pub enum Piece<'a> {
    Letter(char),
    Escape(Escape<'a>),
}

#[derive(Debug, PartialEq)]
pub struct Escape<'a> {
    /// With its backslash and its brackets.
    pub written: &'a str,
    /// In capitals: `V`, `FS` or `{`. Empty for a backslash that starts no code.
    pub code: String,
    pub argument: Argument,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument {
    None,
    Number(u32),
    /// Such as `[\V[1]]`, which the engine fills in first.
    Computed,
}

/// The codes of one sign. All others are made of letters.
pub const SIGN_CODES: &str = "$.|^!><{}";

pub fn pieces(line: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut rest = line;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        if first != '\\' {
            rest = &rest[first.len_utf8()..];
            return Some(Piece::Letter(first));
        }
        if let Some(after) = rest.strip_prefix("\\\\") {
            rest = after;
            return Some(Piece::Letter('\\'));
        }
        let escape = read_escape(rest);
        rest = &rest[escape.written.len()..];
        Some(Piece::Escape(escape))
    })
}

fn read_escape(text: &str) -> Escape<'_> {
    let after = &text[1..];
    // The engine replaces `\G` before it reads other codes, so letters may follow that one.
    let code_length = if after.starts_with(|sign| SIGN_CODES.contains(sign) || matches!(sign, 'G' | 'g')) {
        1
    } else {
        after.find(|sign: char| !sign.is_ascii_alphabetic()).unwrap_or(after.len())
    };
    let (code, rest) = after.split_at(code_length);
    let takes_argument = code.starts_with(|sign: char| sign.is_ascii_alphabetic()) && !code.eq_ignore_ascii_case("G");
    let (argument, length) = read_argument(rest).filter(|_| takes_argument).unwrap_or((Argument::None, 0));
    Escape { written: &text[..1 + code_length + length], code: code.to_ascii_uppercase(), argument }
}

/// The `[12]` that `text` starts with, and its length.
fn read_argument(text: &str) -> Option<(Argument, usize)> {
    let inside = text.strip_prefix('[')?;
    if inside.starts_with("\\V[") || inside.starts_with("\\v[") {
        return Some((Argument::Computed, text.find("]]")? + 2));
    }
    let digits = &inside[..inside.find(|sign: char| !sign.is_ascii_digit())?];
    let is_whole = !digits.is_empty() && inside[digits.len()..].starts_with(']');
    is_whole.then(|| (Argument::Number(digits.parse().unwrap_or(u32::MAX)), digits.len() + 2))
}
