//! A text as a table has it: with `{0}`, `{1}` and so on in place of its expressions.

use std::fmt::Write;

use crate::script::{Expr, Text, TextPart};
use crate::world::Line;

pub fn of_text(text: &Text) -> String {
    joined(&[text])
}

/// As Yarn Spinner's compiler makes it, with the speaker.
pub fn of_line(line: &Line) -> String {
    match &line.speaker {
        Some(speaker) => joined(&[speaker, &line.text]),
        None => joined(&[&line.text]),
    }
}

fn joined(texts: &[&Text]) -> String {
    let mut template = String::with_capacity(texts.last().map_or(0, |text| text.span.range().len()));
    let mut count = 0;
    for (index, text) in texts.iter().enumerate() {
        template += if index > 0 { ":" } else { "" };
        for part in &text.parts {
            match part {
                TextPart::Words(words) => template += words,
                TextPart::Value(_) => {
                    _ = write!(template, "{{{count}}}");
                    count += 1;
                }
            }
        }
    }
    template
}

/// Each `{0}` or `{name}`: its offset, and what stands between its braces.
pub fn placeholders(template: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    memchr::memchr_iter(b'{', template.as_bytes()).filter_map(|at| {
        let rest = &template[at + 1..];
        let name = &rest[..rest.find(|sign: char| !sign.is_ascii_alphanumeric())?];
        (!name.is_empty() && rest[name.len()..].starts_with('}')).then_some((at, name))
    })
}

/// The parts of a translation. A number that stands for none of the `values` stays as it is written.
pub fn parts(template: &str, values: &[Expr]) -> Vec<TextPart> {
    let mut parts = Vec::new();
    let mut done = 0;
    for (at, name) in placeholders(template) {
        if let Some(value) = name.parse::<usize>().ok().and_then(|number| values.get(number)) {
            parts.extend([TextPart::Words(template[done..at].to_owned()), TextPart::Value(value.clone())]);
            done = at + name.len() + 2;
        }
    }
    parts.push(TextPart::Words(template[done..].to_owned()));
    parts
}

/// Where the colon is that ends the name of a Yarn line's speaker.
pub fn speaker_end(template: &str) -> Option<usize> {
    let mut in_marker = false;
    let mut bytes = template.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'[' if ["[character", "[nomarkup"].iter().any(|name| template[at..].starts_with(name)) => return None,
            b'[' | b']' => in_marker = byte == b'[',
            b':' if at > 0 && !in_marker => return Some(at),
            _ => {}
        }
    }
    None
}
