//! Finds the faults in one line's Yarn markup.
//!
//! It serves scripts and their translations alike, so a line may hold `{$name}` or `{0}`.

use std::ops::Range;

use crate::diagnostic::{Code, Finding, Span};

#[derive(Debug, PartialEq)]
pub struct MarkupFault {
    /// The bytes of the line that are at fault.
    pub range: Range<usize>,
    pub message: String,
    pub help: String,
}

impl MarkupFault {
    pub fn into_finding(self, span: Span) -> Finding {
        Finding::with_help(Code::TextMarkup, span, self.message, self.help)
    }
}

/// The first fault in a line as it is written, with its escapes. Later faults would mostly be echoes of it.
pub fn markup_fault(line: &str) -> Option<MarkupFault> {
    if !line.contains('[') {
        return None;
    }
    let mut open: Vec<Marker> = Vec::new();
    let mut at = 0;
    while let Some(start) = next_bracket(line, at) {
        let marker = match Marker::read(line, start) {
            Ok(marker) => marker,
            Err(Unreadable::Computed) => return None,
            Err(Unreadable::Malformed) => return Some(malformed(line, start)),
        };
        at = marker.range.end;
        if marker.lacks_value() {
            let name = marker.name;
            return Some(
                marker.fault(format!("`[{name}]` has no `value`"), format!("write `[{name} value={{…}} … /]`")),
            );
        }
        match marker.kind {
            Kind::SelfClosing => {}
            Kind::Opening if marker.name == "nomarkup" => match line[at..].find(END_OF_RAW_TEXT) {
                Some(length) => at += length + END_OF_RAW_TEXT.len(),
                None if line[at..].contains("[/]") => return None,
                None => return Some(marker.never_closed()),
            },
            Kind::Opening => open.push(marker),
            Kind::Closing if marker.name.is_empty() => open.clear(),
            // Markers may overlap, so this need not close the newest.
            Kind::Closing => match open.iter().rposition(|opening| opening.name == marker.name) {
                Some(position) => _ = open.remove(position),
                None => return Some(marker.closes_nothing(open.last())),
            },
        }
    }
    open.first().map(Marker::never_closed)
}

const END_OF_RAW_TEXT: &str = "[/nomarkup]";
const PLAIN_BRACKETS: &str = "to show the brackets, write `\\[` and `\\]`";

/// The next `[` that is neither escaped nor inside `{…}`.
fn next_bracket(line: &str, mut at: usize) -> Option<usize> {
    loop {
        at += line[at..].find(['[', '\\', '{'])?;
        match line.as_bytes()[at] {
            b'[' => return Some(at),
            b'\\' => at += 1 + line[at + 1..].chars().next()?.len_utf8(),
            _ => at += line[at..].find('}').unwrap_or(0) + 1,
        }
    }
}

fn malformed(line: &str, start: usize) -> MarkupFault {
    let rest = &line[start..];
    let (length, message, advice) = match rest.find(']') {
        Some(end) => {
            (end + 1, format!("`{}` is no valid marker", &rest[..=end]), "write `[name]` or `[name key=\"value\"]`")
        }
        None => (rest.len(), "this `[` starts a marker that has no `]`".to_owned(), "end the marker"),
    };
    MarkupFault { range: start..start + length, message, help: format!("{advice}; {PLAIN_BRACKETS}") }
}

struct Marker<'a> {
    range: Range<usize>,
    /// Empty for `[/]`, which closes all.
    name: &'a str,
    kind: Kind,
    has_value: bool,
}

#[derive(PartialEq)]
enum Kind {
    Opening,
    Closing,
    SelfClosing,
}

enum Unreadable {
    Malformed,
    /// A `{…}` stands for a name, so only the running game knows what the marker is.
    Computed,
}

impl<'a> Marker<'a> {
    /// The marker whose `[` is at `start`.
    fn read(line: &'a str, start: usize) -> Result<Marker<'a>, Unreadable> {
        let mut cursor = Cursor { rest: &line[start + 1..] };
        let mut kind = if cursor.take('/') { Kind::Closing } else { Kind::Opening };
        let name = cursor.name()?;
        let mut has_value = false;
        if kind == Kind::Opening {
            if name.is_empty() {
                return Err(Unreadable::Malformed);
            }
            // `[wave=2]` is short for `[wave wave=2]`.
            if cursor.take('=') {
                cursor.skip_value()?;
            }
            while let key = cursor.name()?
                && !key.is_empty()
            {
                cursor.expect('=')?;
                cursor.skip_value()?;
                has_value |= key.eq_ignore_ascii_case("value");
            }
            if cursor.take('/') {
                kind = Kind::SelfClosing;
            }
        }
        cursor.expect(']')?;
        Ok(Marker { range: start..line.len() - cursor.rest.len(), name, kind, has_value })
    }

    fn lacks_value(&self) -> bool {
        self.kind == Kind::SelfClosing && matches!(self.name, "select" | "plural" | "ordinal") && !self.has_value
    }

    fn fault(&self, message: String, help: String) -> MarkupFault {
        MarkupFault { range: self.range.clone(), message, help }
    }

    fn never_closed(&self) -> MarkupFault {
        let name = self.name;
        let help = format!("close it with `[/{name}]`, or end it with `/]` if it stands alone; {PLAIN_BRACKETS}");
        self.fault(format!("the marker `[{name}]` is never closed"), help)
    }

    fn closes_nothing(&self, still_open: Option<&Marker>) -> MarkupFault {
        let help = match still_open {
            Some(opening) => format!("did you mean `[/{}]`?", opening.name),
            None => format!("put `[{}]` earlier in this line, or remove it", self.name),
        };
        self.fault(format!("`[/{}]` closes a marker that is not open", self.name), help)
    }
}

/// Reads the parts of a marker. Spaces may stand before each.
struct Cursor<'a> {
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    fn take(&mut self, sign: char) -> bool {
        let Some(after) = self.rest.trim_start().strip_prefix(sign) else { return false };
        self.rest = after;
        true
    }

    fn expect(&mut self, sign: char) -> Result<(), Unreadable> {
        if self.take(sign) { Ok(()) } else { Err(Unreadable::Malformed) }
    }

    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'a str {
        let text = self.rest.trim_start();
        let (taken, rest) = text.split_at(text.find(|sign| !fits(sign)).unwrap_or(text.len()));
        self.rest = rest;
        taken
    }

    /// Empty if there is none.
    fn name(&mut self) -> Result<&'a str, Unreadable> {
        let name = self.take_while(|sign| sign.is_alphanumeric() || matches!(sign, '_' | '|'));
        if self.rest.starts_with('{') { Err(Unreadable::Computed) } else { Ok(name) }
    }

    fn skip_value(&mut self) -> Result<(), Unreadable> {
        if self.take('"') {
            self.skip_past('"')
        } else if self.take('{') {
            self.skip_past('}')?;
            self.rest = self.rest.trim_start_matches(char::is_alphanumeric);
            Ok(())
        } else if self.take_while(|sign| !sign.is_whitespace() && !matches!(sign, ']' | '/' | '=')).is_empty() {
            Err(Unreadable::Malformed)
        } else {
            Ok(())
        }
    }

    /// Skips escapes and `{…}` on the way, since either may hold the `end` sign.
    fn skip_past(&mut self, end: char) -> Result<(), Unreadable> {
        let mut signs = self.rest.chars();
        loop {
            match signs.next().ok_or(Unreadable::Malformed)? {
                sign if sign == end => break,
                '\\' => _ = signs.next(),
                '{' => _ = signs.find(|&sign| sign == '}'),
                _ => {}
            }
        }
        self.rest = signs.as_str();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sound_markup_passes() {
        for line in [
            "no markup, a ] and a \\",
            "[b][wave size = 2]hi[/b] there[/wave] [a][b]x[/]",
            r#"[pause=500/] [emotion name="so [sad]" /] [color=\#ff0]x[/color]"#,
            r#"[plural value={0} one="% \"pie\"" other="{f("x")} pies"/]"#,
            r"\[not a marker\] [nomarkup][b[/nomarkup] {f(\[)}",
            "[{$style}]computed[/b]",
        ] {
            assert_eq!(markup_fault(line), None, "{line}");
        }
    }

    #[test]
    fn a_fault_points_at_its_marker() {
        for (line, marker, message) in [
            ("That is [wave my flour.", "[wave my flour.", "has no `]`"),
            ("Hands off[/shout]!", "[/shout]", "is not open"),
            ("é [wave]hi[/wav]", "[/wav]", "is not open"),
            ("[b]bold [i]x[/i]", "[b]", "never closed"),
            ("[Leave the inn]", "[Leave the inn]", "no valid marker"),
            ("a [] b", "[]", "no valid marker"),
            (r#"[a b="c] d"#, r#"[a b="c]"#, "no valid marker"),
            (r#"[plural one="x"/]"#, r#"[plural one="x"/]"#, "no `value`"),
            ("[nomarkup]x", "[nomarkup]", "never closed"),
        ] {
            let fault = markup_fault(line).unwrap();
            assert_eq!(&line[fault.range], marker);
            assert!(fault.message.contains(message), "{line}: {}", fault.message);
        }
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..Default::default()
        })]

        #[test]
        fn a_fault_lies_within_its_line(line in r#"[\[\]/\\{}"= aé]{0,16}"#) {
            if let Some(fault) = markup_fault(&line) {
                assert!(line[fault.range].starts_with('['));
            }
        }
    }
}
