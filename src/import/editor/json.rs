//! A JSON parser that keeps positions and leaves long rows of numbers undecoded.
//!
//! A layer has millions of numbers, and a tree with a node for each would cost many times the file.

use std::borrow::Cow;

use super::{Fatal, too_deep};
use crate::diagnostic::{SourceFile, Span};
use crate::import::syntax_fault;
use crate::script::DEEPEST_NESTING;

#[derive(Debug)]
pub struct Json<'a> {
    /// As it stands in the file; for a string, without its quotes.
    pub written: &'a str,
    pub value: Value<'a>,
}

#[derive(Debug)]
pub enum Value<'a> {
    Null,
    /// A number, `true` or `false`.
    Plain,
    String(Cow<'a, str>),
    /// A list of nothing but whole numbers that are not negative.
    Numbers,
    List(Vec<Json<'a>>),
    Object(Vec<(Cow<'a, str>, Json<'a>)>),
}

impl<'a> Json<'a> {
    pub fn members(&self) -> &[(Cow<'a, str>, Json<'a>)] {
        if let Value::Object(members) = &self.value { members } else { &[] }
    }

    /// `None` also for a member that is null.
    pub fn get(&self, key: &str) -> Option<&Json<'a>> {
        let member = self.members().iter().rfind(|(name, _)| name == key);
        member.map(|(_, value)| value).filter(|json| !matches!(json.value, Value::Null))
    }

    pub fn items(&self) -> &[Json<'a>] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// The items of a member; none if it is absent.
    pub fn list(&self, key: &str) -> &[Json<'a>] {
        self.get(key).map_or(&[], Json::items)
    }

    /// The text of a string, a number or a boolean.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::String(text) => Some(text),
            Value::Plain => Some(self.written),
            _ => None,
        }
    }

    /// The text of a member; empty if it has none.
    pub fn string(&self, key: &str) -> &str {
        self.get(key).and_then(Json::text).unwrap_or_default()
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_) | Value::Numbers)
    }

    /// What stands between the brackets of a list.
    pub fn inside(&self) -> &'a str {
        if self.is_list() { &self.written[1..self.written.len() - 1] } else { "" }
    }

    /// The items of a list of plain values, as written.
    pub fn plain_items(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.inside().split(',').map(str::trim).filter(|item| !item.is_empty())
    }

    /// Its first line, which is what a finding underlines.
    pub fn head(&self, source: &SourceFile) -> Span {
        const LONGEST: usize = 120;
        let start = &self.written[..self.written.floor_char_boundary(LONGEST)];
        source.span_of(start.lines().next().unwrap_or(start))
    }
}

pub fn parse(source: &SourceFile) -> Result<Json<'_>, Fatal> {
    let mut parser = Parser { source, text: &source.text, at: 0 };
    let json = parser.value(0)?;
    match parser.peek() {
        None => Ok(json),
        Some(_) => Err(parser.expected("the end of the file")),
    }
}

/// The value that starts at an offset of a file that is not all JSON.
pub fn parse_from(source: &SourceFile, at: usize) -> Result<Json<'_>, Fatal> {
    Parser { source, text: &source.text, at }.value(0)
}

struct Parser<'a> {
    source: &'a SourceFile,
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Option<u8> {
        self.at = self.text.len() - self.rest().trim_ascii_start().len();
        self.rest().first().copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn fault(&self, at: usize, message: String, help: &str) -> Fatal {
        let span = self.source.span(at..self.text.ceil_char_boundary(at + 1));
        Box::new(syntax_fault(self.source, span, message, help))
    }

    fn expected(&self, wanted: &str) -> Fatal {
        match self.text[self.at..].chars().next() {
            Some(found) => self.fault(
                self.at,
                format!("expected {wanted}, but found `{found}`"),
                "mend the JSON, or save the file again from its editor",
            ),
            None => {
                let end = self.text.floor_char_boundary(self.text.trim_end().len().saturating_sub(1));
                let message = format!("the file is truncated: it ends where {wanted} should follow");
                self.fault(end, message, "restore it from version control, or save it again from its editor")
            }
        }
    }

    fn value(&mut self, depth: usize) -> Result<Json<'a>, Fatal> {
        let first = self.peek();
        let start = self.at;
        let value = match first {
            Some(b'[' | b'{') if depth >= DEEPEST_NESTING => return Err(too_deep(self.source.span(start..start + 1))),
            Some(b'[') if self.skip_numbers() => Value::Numbers,
            Some(b'[') => Value::List(self.sequence(b']', |parser| parser.value(depth + 1))?),
            Some(b'{') => Value::Object(self.sequence(b'}', |parser| parser.member(depth + 1))?),
            Some(b'"') => {
                let value = Value::String(self.string()?);
                return Ok(Json { written: &self.text[start + 1..self.at - 1], value });
            }
            _ => self.word()?,
        };
        Ok(Json { written: &self.text[start..self.at], value })
    }

    /// Moves past the list that starts here if it is a sound [`Value::Numbers`].
    fn skip_numbers(&mut self) -> bool {
        let mut in_number = false;
        let mut has_number = false;
        for (index, byte) in self.rest().iter().enumerate().skip(1) {
            match byte {
                b'0'..=b'9' if in_number || !has_number => (in_number, has_number) = (true, true),
                b',' if has_number => (in_number, has_number) = (false, false),
                b' ' | b'\n' | b'\r' | b'\t' => in_number = false,
                b']' if has_number => {
                    self.at += index + 1;
                    return true;
                }
                _ => break,
            }
        }
        false
    }

    fn sequence<T>(&mut self, close: u8, item: impl Fn(&mut Self) -> Result<T, Fatal>) -> Result<Vec<T>, Fatal> {
        self.at += 1;
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() {
                let comma = self.at;
                if !self.eat(b',') {
                    return Err(self.expected(&format!("`,` or `{}`", char::from(close))));
                }
                if self.peek() == Some(close) {
                    return Err(self.fault(
                        comma,
                        "JSON allows no comma after the last entry".into(),
                        "delete this comma",
                    ));
                }
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn member(&mut self, depth: usize) -> Result<(Cow<'a, str>, Json<'a>), Fatal> {
        if self.peek() != Some(b'"') {
            return Err(self.expected("a name in double quotes"));
        }
        let name = self.string()?;
        if self.eat(b':') { Ok((name, self.value(depth)?)) } else { Err(self.expected("`:`")) }
    }

    fn string(&mut self) -> Result<Cow<'a, str>, Fatal> {
        let start = self.at;
        let mut has_escapes = false;
        self.at += 1;
        loop {
            let Some(found) = memchr::memchr2(b'"', b'\\', self.rest()) else {
                self.at = self.text.len();
                return Err(self.expected("a closing `\"`"));
            };
            let is_end = self.rest()[found] == b'"';
            self.at = (self.at + found + if is_end { 1 } else { 2 }).min(self.text.len());
            if is_end {
                break;
            }
            has_escapes = true;
        }
        if !has_escapes {
            return Ok(Cow::Borrowed(&self.text[start + 1..self.at - 1]));
        }
        let fault = |_| self.fault(start, "this string has a broken escape".into(), "write a backslash as `\\\\`");
        serde_json::from_str::<String>(&self.text[start..self.at]).map(Cow::Owned).map_err(fault)
    }

    fn word(&mut self) -> Result<Value<'a>, Fatal> {
        let length =
            self.rest().iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        let value = match &self.text[self.at..self.at + length] {
            "null" => Value::Null,
            "true" | "false" => Value::Plain,
            word if word.ends_with(|c: char| c.is_ascii_digit()) && word.parse::<f64>().is_ok() => Value::Plain,
            _ => return Err(self.expected("a value")),
        };
        self.at += length;
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::diagnostic::Sources;

    #[test]
    fn values_keep_their_places() {
        let source = Sources::default().add("a".into(), r#"{"a": [1, 2], "b": [-1.5, "é\n"], "c": null}"#.into());
        let json = parse(&source).unwrap();
        assert_eq!(json.get("a").unwrap().plain_items().collect::<Vec<_>>(), ["1", "2"]);
        assert_eq!((json.list("b")[1].text(), json.list("b")[1].written), (Some("é\n"), r"é\n"));
        assert!(json.get("c").is_none());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 4000, ..ProptestConfig::default() })]

        #[test]
        fn accepts_what_serde_json_accepts(text in r#"([\[\]{},: ]|\[1|1|"é"|"\\|"a":|null){0,7}"#) {
            let source = Sources::default().add("a".into(), text.clone());
            prop_assert_eq!(parse(&source).is_ok(), serde_json::from_str::<serde_json::Value>(&text).is_ok());
        }
    }
}
