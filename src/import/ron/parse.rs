//! Parses RON with spans, and words the `ron` crate's errors for authors.
//!
//! The crate keeps no spans. But a borrowed `RawValue` is a slice of the source, so its address
//! gives its place, and it can then be parsed on its own. Serde has no way to hand context to a
//! value, so the file in hand is kept in a thread-local.

use std::cell::RefCell;
use std::sync::Arc;

use ron::error::{Error, SpannedError};
use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::de::{self, Deserialize, DeserializeOwned, Deserializer};

use crate::diagnostic::{Code, Finding, Findings, SourceFile, Span, Spanned, did_you_mean, listed_whole};
use crate::import::syntax_fault;
use crate::script::DEEPEST_NESTING;

struct InHand {
    source: Arc<SourceFile>,
    /// The innermost error. Serde passes on only its text, which loses the place.
    error: Option<Finding>,
    /// Faults that parsing goes on past.
    findings: Findings,
}

thread_local! {
    static IN_HAND: RefCell<Option<InHand>> = const { RefCell::new(None) };
}

fn in_hand<T>(action: impl FnOnce(&mut InHand) -> T) -> Option<T> {
    IN_HAND.with_borrow_mut(|in_hand| in_hand.as_mut().map(action))
}

/// `None` if the file does not parse, which is then among the findings.
pub fn parse<T: DeserializeOwned>(source: &Arc<SourceFile>, findings: &mut Findings) -> Option<T> {
    IN_HAND.set(Some(InHand { source: Arc::clone(source), error: None, findings: Findings::default() }));
    let parsed = parse_part(&source.text, &source.text);
    let in_hand = IN_HAND.take()?;
    findings.extend(in_hand.findings.into_iter().chain(in_hand.error));
    parsed
}

/// Parses `text`, which stands for `slice` of the file in hand.
pub fn parse_part<T: DeserializeOwned>(text: &str, slice: &str) -> Option<T> {
    // The crate counts two steps of recursion for each level of nesting.
    let options = ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME)
        .with_recursion_limit(2 * DEEPEST_NESTING);
    let keep = |error| in_hand(|file| _ = file.error.get_or_insert_with(|| worded(&file.source, slice, &error)));
    options.from_str(text).map_err(keep).ok()
}

/// Reports a fault without stopping the parser.
pub fn report(finding: Finding) {
    in_hand(|file| _ = file.findings.push(finding));
}

/// The text of the next value, without the comments around it.
pub fn raw_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<&'de str, D::Error> {
    let raw = <&RawValue>::deserialize(deserializer)?;
    // `trim` parses the value again, so it is kept for those that may have a comment.
    Ok(if raw.get_ron().contains('/') { raw.trim().get_ron() } else { raw.get_ron().trim() })
}

/// Passes on the failure of a [`parse_part`], whose error is already kept.
pub fn passed_on<T, E: de::Error>(parsed: Option<T>) -> Result<T, E> {
    parsed.ok_or_else(|| E::custom("invalid value"))
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Spanned<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = raw_text(deserializer)?;
        let span = passed_on(in_hand(|file| file.source.span_of(text)))?;
        Ok(Spanned { value: passed_on(parse_part(text, text))?, span })
    }
}

fn worded(source: &SourceFile, slice: &str, error: &SpannedError) -> Finding {
    let span = error_span(source, slice, error);
    let one_of = |names: &[&str]| format!("write {}", listed_whole(names, "or"));
    let (message, help) = match &error.code {
        Error::ExceededRecursionLimit => {
            return Finding::new(
                Code::FileLimit,
                span,
                format!("values nest too deep: the limit is {DEEPEST_NESTING} levels"),
            );
        }
        Error::NoSuchStructField { expected, found, .. } => {
            (format!("unknown field `{found}`"), did_you_mean(found, expected.iter().copied(), one_of(expected)))
        }
        Error::NoSuchEnumVariant { expected, found, .. } => {
            (format!("`{found}` is not allowed here"), did_you_mean(found, expected.iter().copied(), one_of(expected)))
        }
        Error::MissingStructField { field, .. } => {
            (format!("the field `{field}` is missing"), format!("add `{field}: …`"))
        }
        Error::DuplicateStructField { field, .. } => {
            (format!("the field `{field}` is given twice"), "delete one of them".into())
        }
        _ if is_cut_short(source, span, &error.code) => {
            (format!("`{}` ends too early", source.path), "it was cut short, or a bracket is not closed".into())
        }
        Error::ExpectedStringEnd => ("this text has no closing quote".into(), "end it with `\"`".into()),
        Error::ExpectedString => ("expected text in double quotes".into(), "write it as `\"text\"`".into()),
        Error::ExpectedComma => {
            ("expected a comma".into(), "put `,` between values, and check the brackets before this".into())
        }
        Error::InvalidEscape(_) => {
            ("this `\\` starts no known escape".into(), "for a backslash itself, write `\\\\`".into())
        }
        Error::IntegerOutOfBounds => {
            ("this number is out of range".into(), "sizes and counts cannot be negative or huge".into())
        }
        Error::ExpectedNamedStructLike(_) | Error::ExpectedStructLike | Error::ExpectedDifferentStructName { .. } => {
            ("expected `(`".into(), "fields and pairs go in round brackets, as in `(at: (1, 2))`".into())
        }
        other => {
            (lower_cased(&other.to_string()), "lists go in `[…]`, fields in `(…)`, and named entries in `{…}`".into())
        }
    };
    syntax_fault(source, span, message, help)
}

fn is_cut_short(source: &SourceFile, span: Span, error: &Error) -> bool {
    let rest = source.text.get(span.start as usize..).unwrap_or_default().trim();
    *error == Error::Eof || *error != Error::TrailingCharacters && !rest.contains([')', '\n'])
}

/// The name that the error is about, else the token that parsing stopped at.
fn error_span(source: &SourceFile, slice: &str, error: &SpannedError) -> Span {
    let position = error.span.end;
    let line_start: usize = slice.split_inclusive('\n').take(position.line.saturating_sub(1)).map(str::len).sum();
    let within = slice[line_start..]
        .char_indices()
        .nth(position.col.saturating_sub(1))
        .map_or(slice.len(), |(at, _)| line_start + at);
    let stopped = source.span_of(slice).start as usize + within;
    let (before, after) = source.text.split_at(stopped);
    let named = match &error.code {
        Error::NoSuchStructField { found, .. } | Error::NoSuchEnumVariant { found, .. } => Some(found.as_str()),
        Error::DuplicateStructField { field, .. } => Some(*field),
        _ => None,
    };
    if let Some((name, start)) = named.and_then(|name| Some((name, before.rfind(name)?))) {
        return source.span(start..start + name.len());
    }
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.');
    let after_value =
        matches!(error.code, Error::IntegerOutOfBounds | Error::InvalidValueForType { .. } | Error::Message(_));
    let (start, end) = if after.trim().is_empty() || after_value {
        let before = before.trim_end();
        (
            before.trim_end_matches(is_word).len().min(before.floor_char_boundary(before.len().saturating_sub(1))),
            before.len(),
        )
    } else {
        let token = after.trim_start();
        let start = source.text.len() - token.len();
        (start, start + (token.len() - token.trim_start_matches(is_word).len()).max(token.ceil_char_boundary(1)))
    };
    source.span(start..end)
}

fn lower_cased(sentence: &str) -> String {
    let (first, rest) = sentence.split_at(sentence.ceil_char_boundary(1));
    first.to_lowercase() + rest
}
