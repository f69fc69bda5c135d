//! Reads one line of dialogue: its speaker, words, condition and hashtags.

use std::sync::Arc;

use super::file::{LineTag, Reader};
use super::lexer::Command;
use crate::diagnostic::Span;
use crate::script::{Dialect, Expr, ExprKind, Parser, Text, TextPart, markup_fault};
use crate::world::Line;

pub struct Said<'a> {
    pub line: Line,
    /// The speaker and the words, as they stand in the file.
    pub written: &'a str,
    pub guard: Guard,
    /// From its `#line:` tag.
    pub id: Option<&'a str>,
}

/// `if CONDITION`, `once` or `once if CONDITION`.
#[derive(Default)]
pub struct Guard {
    pub condition: Option<Expr>,
    pub once: Option<Span>,
}

impl Guard {
    /// `None` if the command is neither `if` nor `once`.
    pub fn read<'a>(command: Command<'a>, reader: &mut Reader<'a>) -> Option<Guard> {
        match command.keyword {
            "if" => Some(Guard { condition: Some(reader.argument(command)), once: None }),
            "once" => {
                reader.needs_yarn3(command.keyword, "`once` conditions");
                let rest = Command::new(command.rest);
                if !matches!(rest.keyword, "" | "if") {
                    reader.fault(rest.keyword, "only `if` may follow `once`", "write `once`, or `once if CONDITION`");
                }
                let condition = (rest.keyword == "if").then(|| reader.argument(rest));
                Some(Guard { condition, once: Some(reader.span(command.keyword)) })
            }
            _ => None,
        }
    }
}

pub fn read_said<'a>(text: &'a str, may_have_speaker: bool, reader: &mut Reader<'a>) -> Said<'a> {
    let mut words = Words { source: text, may_have_speaker, ..Words::default() };
    let end = words.read(reader);
    let written = text[..end].trim_end();
    if written.is_empty() {
        reader.fault(text, "this line has no text", "write its text first; a `#` that is to be shown is `\\#`");
    }
    if let Some(fault) = markup_fault(written) {
        let span = reader.span(&written[fault.range.clone()]);
        reader.findings.push(fault.into_finding(span));
    }
    let mut said = Said { line: words.into_line(reader.span(written)), written, guard: Guard::default(), id: None };
    read_ending(&text[end..], written, &mut said, reader);
    said
}

#[derive(Default)]
struct Words<'a> {
    source: &'a str,
    may_have_speaker: bool,
    /// The parts before the colon, and where that is.
    speaker: Option<(Vec<TextPart>, usize)>,
    parts: Vec<TextPart>,
    pending: String,
    in_marker: bool,
}

impl<'a> Words<'a> {
    /// Reads up to the line's condition, hashtags or comment, and gives that offset.
    fn read(&mut self, reader: &mut Reader<'a>) -> usize {
        let text = self.source;
        let mut at = 0;
        loop {
            let is_sign = |byte| matches!(byte, b'\\' | b'{' | b'#' | b'<' | b'/' | b':' | b'[' | b']');
            let plain = text[at..].bytes().position(is_sign).map_or(text.len(), |found| at + found);
            self.pending.push_str(&text[at..plain]);
            at = match text.as_bytes()[plain..] {
                [] | [b'#', ..] | [b'<', b'<', ..] | [b'/', b'/', ..] => return plain,
                [b'\\', ..] => self.escape(plain, reader),
                [b'{', ..] => self.expression(plain, reader),
                [b':', ..] if self.may_have_speaker && !self.in_marker && plain > 0 => {
                    self.flush();
                    self.speaker = Some((std::mem::take(&mut self.parts), plain));
                    self.may_have_speaker = false;
                    plain + 1
                }
                [sign, ..] => {
                    self.in_marker = sign == b'[' || self.in_marker && sign != b']';
                    let hides_colon = ["[character", "[nomarkup"].iter().any(|name| text[plain..].starts_with(name));
                    self.may_have_speaker &= !hides_colon;
                    self.pending.push(char::from(sign));
                    plain + 1
                }
            };
        }
    }

    fn escape(&mut self, at: usize, reader: &mut Reader<'a>) -> usize {
        let escaped = self.source[at + 1..].chars().next();
        let end = at + 1 + escaped.map_or(0, char::len_utf8);
        let written = &self.source[at..end];
        match escaped {
            // These are resolved with the markup, as the line is shown.
            Some('[' | ']' | ':') => self.pending.push_str(written),
            Some(sign @ ('\\' | '<' | '>' | '{' | '}' | '#' | '/')) => self.pending.push(sign),
            _ => reader.fault(written, format!("Yarn has no escape `{written}`"), "write `\\\\` to show a backslash"),
        }
        end
    }

    fn expression(&mut self, brace: usize, reader: &mut Reader<'a>) -> usize {
        let snippet = reader.snippet(self.source);
        let (value, end) =
            Parser::new(&snippet, brace + 1, Dialect::Yarn).expression_before("}").unwrap_or_else(|fault| {
                reader.findings.push(*fault);
                (Expr::new(ExprKind::Invalid, snippet.span()), self.source.len())
            });
        self.flush();
        self.parts.push(TextPart::Value(value));
        end
    }

    fn flush(&mut self) {
        if !self.pending.is_empty() {
            self.parts.push(TextPart::Words(std::mem::take(&mut self.pending)));
        }
    }

    fn into_line(mut self, span: Span) -> Line {
        self.pending.truncate(self.pending.trim_end().len());
        self.flush();
        let speaker = self.speaker.map(|(parts, colon)| Text { parts, span: span.part(0..colon) });
        Line::new(speaker, Text { parts: self.parts, span })
    }
}

/// Reads the condition, hashtags and comment that follow the words.
fn read_ending<'a>(mut rest: &'a str, written: &'a str, said: &mut Said<'a>, reader: &mut Reader<'a>) {
    let mut guarded = false;
    let mut named = false;
    while !rest.is_empty() && !rest.starts_with("//") {
        if rest.starts_with("<<") {
            let Some((command, after)) = reader.command(rest) else { return };
            match Guard::read(command, reader) {
                Some(guard) if !guarded => (said.guard, guarded) = (guard, true),
                Some(_) => reader.fault(command.whole, "this line has two conditions", "join them with `and`"),
                None => {
                    let message = format!("`<<{}>>` cannot follow text on the same line", command.keyword);
                    reader.fault(command.whole, message, "move it to a line of its own");
                }
            }
            said.line.ending = reader.span(after).start - said.line.text.span.end;
            rest = after.trim_start();
        } else if let Some(tag) = rest.strip_prefix('#').map(str::trim_start) {
            let (tag, after) = tag.split_at(tag.find([' ', '\t', '#', '<']).unwrap_or(tag.len()));
            let tags = Arc::make_mut(said.line.tags.get_or_insert_default());
            if tag.starts_with("line:") {
                tags.id = Some(tag.to_owned());
            } else if !tag.is_empty() {
                tags.others.push(tag.to_owned());
            }
            if let Some((kind @ ("line" | "shadow"), id)) = tag.split_once(':') {
                if std::mem::replace(&mut named, true) {
                    reader.fault(tag, "a line can have only one `#line:` or `#shadow:` tag", "remove one of them");
                }
                said.id = said.id.or((kind == "line").then_some(id));
                let mut texts = said.line.speaker.iter().chain([&said.line.text]);
                let is_computed = texts.any(|text| text.expressions().next().is_some());
                reader.tags.push(LineTag {
                    id,
                    span: reader.span(tag),
                    is_shadow: kind == "shadow",
                    written,
                    is_computed,
                });
            }
            said.line.ending = reader.span(after).start - said.line.text.span.end;
            rest = after.trim_start();
        } else {
            let help = "move the text to the front; a `#` that is to be shown is `\\#`";
            return reader.fault(rest.trim_end(), "text cannot follow a line's hashtag or condition", help);
        }
    }
}
