//! A piece of script together with where each of its bytes was written.

use std::ops::Range;

use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub struct Snippet<'a> {
    pub text: &'a str,
    span: Span,
    origin: Origin,
}

#[derive(Clone, Debug)]
enum Origin {
    Verbatim,
    /// For each byte of the text and for its end, the offset within the span.
    Offsets(Vec<u32>),
    /// Only the span as a whole is known.
    Opaque,
}

impl<'a> Snippet<'a> {
    /// Text that stands in its file exactly so, at `span`.
    pub fn verbatim(text: &'a str, span: Span) -> Snippet<'a> {
        Snippet { text, span, origin: Origin::Verbatim }
    }

    /// Text that no file holds as such; every part of it points at all of `span`.
    pub fn opaque(text: &'a str, span: Span) -> Snippet<'a> {
        Snippet { text, span, origin: Origin::Opaque }
    }

    /// Text decoded from `written`, which stands at `span` without its quotes and may hold the
    /// escapes of RON, JSON or XML.
    pub fn decoded(text: &'a str, written: &str, span: Span) -> Snippet<'a> {
        if text == written {
            return Snippet::verbatim(text, span);
        }
        let origin =
            ['\\', '&'].into_iter().find_map(|sign| align(text, written, sign)).map_or(Origin::Opaque, Origin::Offsets);
        Snippet { text, span, origin }
    }

    pub fn span(&self) -> Span {
        self.span_of(0..self.text.len())
    }

    /// Where these bytes of the text were written.
    pub fn span_of(&self, range: Range<usize>) -> Span {
        match &self.origin {
            Origin::Verbatim => self.span.part(range),
            Origin::Offsets(offsets) => self.span.part(offsets[range.start] as usize..offsets[range.end] as usize),
            Origin::Opaque => self.span,
        }
    }

    /// The snippet of `part`, which must be borrowed from this one's text.
    pub fn part(&self, part: &'a str) -> Snippet<'a> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        let range = start..start + part.len();
        match &self.origin {
            Origin::Offsets(offsets) => Snippet {
                text: part,
                span: self.span,
                origin: Origin::Offsets(offsets[range.start..=range.end].to_vec()),
            },
            origin => Snippet { text: part, span: self.span_of(range), origin: origin.clone() },
        }
    }

    pub fn trimmed(&self) -> Snippet<'a> {
        self.part(self.text.trim())
    }
}

/// Walks both texts together; each escape that starts with `sign` stands for one character.
fn align(text: &str, written: &str, sign: char) -> Option<Vec<u32>> {
    let mut offsets = Vec::with_capacity(text.len() + 1);
    let mut at = 0;
    for character in text.chars() {
        offsets.extend(std::iter::repeat_n(at as u32, character.len_utf8()));
        let rest = written.get(at..)?;
        at += match rest.as_bytes() {
            [b'&', ..] if sign == '&' => rest.find(';')? + 1,
            [b'\\', b'u', b'{', ..] if sign == '\\' => rest.find('}')? + 1,
            [b'\\', b'u', ..] if sign == '\\' => 6 * character.len_utf16(),
            [b'\\', b'x', ..] if sign == '\\' => 4,
            [b'\\', ..] if sign == '\\' => 2,
            [b'\r', b'\n', ..] if character != '\r' => 2,
            _ if rest.starts_with(character) || character == ' ' => character.len_utf8(),
            _ => return None,
        };
    }
    offsets.push(at as u32);
    (at == written.len()).then_some(offsets)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Sources;

    fn written_form_of_key(text: &str, written: &str) -> String {
        let file = Sources::default().add("a".into(), written.into());
        let snippet = Snippet::decoded(text, written, file.span(0..written.len()));
        let start = text.find("key").unwrap();
        file.slice(snippet.part(&text[start..start + 3]).span()).to_owned()
    }

    #[test]
    fn spans_allow_for_escapes() {
        assert_eq!(written_form_of_key("é and has(\"key\")", r#"\u{e9} and has(\"key\")"#), "key");
        assert_eq!(written_form_of_key("1 < 2 && has('key')", "1 &lt; 2 &amp;&amp; has('k&#101;y')"), "k&#101;y");
        assert_eq!(written_form_of_key("😀 key", r"\ud83d\ude00 key"), "key");
    }
}
