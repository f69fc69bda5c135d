//! Parses XML into [`Element`]s, without recursion, and with a bound on what entities expand to.

use std::borrow::Cow;

use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;
use rustc_hash::FxHashMap;

use super::element::{Element, Written};
use crate::diagnostic::{Code, SourceFile, Span};
use crate::import::editor::{Fatal, fatal, too_deep};
use crate::import::syntax_fault;
use crate::script::DEEPEST_NESTING;
use crate::world::Gid;

/// The most bytes that a file's own entities may add. Tiled itself writes none.
const MOST_EXPANDED: usize = 1 << 20;

const USUAL_ATTRIBUTES: usize = 16;

pub fn parse(source: &SourceFile) -> Result<Element<'_>, Fatal> {
    Parser { source, open: Vec::new(), entities: FxHashMap::default(), expanded: 0 }.document()
}

struct Parser<'a> {
    source: &'a SourceFile,
    open: Vec<Element<'a>>,
    entities: FxHashMap<&'a str, &'a str>,
    expanded: usize,
}

impl<'a> Parser<'a> {
    fn document(mut self) -> Result<Element<'a>, Fatal> {
        let text = self.source.text.as_str();
        let mut reader = quick_xml::Reader::from_str(text);
        // The reader passes over a byte order mark without counting it.
        let skipped = if text.starts_with('\u{feff}') { 3 } else { 0 };
        let mut root = None;
        loop {
            let start = skipped + reader.buffer_position() as usize;
            let keeps_text = self.open.last().is_some_and(has_text);
            reader.config_mut().trim_text_start = !keeps_text;
            let event = reader.read_event();
            let written = text.get(start..skipped + reader.buffer_position() as usize).unwrap_or_default();
            let written = if keeps_text { written } else { written.trim_ascii_start() };
            let closed = match event
                .map_err(|error| self.malformed(skipped + reader.error_position() as usize, &error))?
            {
                Event::Start(_) | Event::Empty(_) if root.is_some() => return Err(self.stray(written)),
                Event::Start(tag) => self.start(written, &written[1..=tag.len()], tag.name().0.len()).map(|()| None)?,
                Event::Empty(tag) => {
                    self.start(written, &written[1..=tag.len()], tag.name().0.len())?;
                    self.end(written)?
                }
                Event::End(_) => self.end(written)?,
                Event::Text(_) => self.text(written, Cow::Borrowed(written)).map(|()| None)?,
                Event::CData(data) => self.text(written, data.into_inner()).map(|()| None)?,
                Event::GeneralRef(_) => {
                    let character = self.unescaped(written)?;
                    self.text(written, character).map(|()| None)?
                }
                Event::DocType(_) => {
                    self.entities.extend(declared_entities(written));
                    None
                }
                Event::Eof => return root.ok_or_else(|| self.truncated()),
                Event::Comment(_) | Event::Decl(_) | Event::PI(_) => None,
            };
            root = root.or(closed);
        }
    }

    fn start(&mut self, written: &'a str, tag: &'a str, name_length: usize) -> Result<(), Fatal> {
        let span = self.source.span_of(written);
        if self.open.len() >= DEEPEST_NESTING {
            return Err(too_deep(span));
        }
        if memchr::memchr(b'<', tag.as_bytes()).is_some() {
            return Err(self.fault(span.part(0..1), "this tag is not closed before the next `<`"));
        }
        let attributes = Vec::with_capacity(tag.bytes().filter(|&byte| byte == b'=').count().min(USUAL_ATTRIBUTES));
        let mut element = Element { name: &tag[..name_length], span, attributes, ..Element::default() };
        for attribute in Attributes::new(tag, name_length).with_checks(false) {
            let attribute =
                attribute.map_err(|_| self.fault(span, "this tag's attributes are not all `name=\"value\"`"))?;
            if let Cow::Borrowed(value) = attribute.value {
                let value = Written { text: self.unescaped(value)?, span: self.source.span_of(value) };
                element.attributes.push((attribute.key.0, value));
            }
        }
        self.open.push(element);
        Ok(())
    }

    /// Gives the root once that is closed.
    fn end(&mut self, written: &str) -> Result<Option<Element<'a>>, Fatal> {
        let mut element = self.open.pop().ok_or_else(|| self.stray(written))?;
        element.extent = element.span.to(self.source.span_of(written));
        match self.open.last_mut() {
            None => return Ok(Some(element)),
            Some(parent) if element.name == "tile" && matches!(parent.name, "data" | "chunk") => {
                parent.tiles.push(Gid(element.gid()?.unwrap_or(0)), 1);
            }
            Some(parent) => parent.children.push(element),
        }
        Ok(None)
    }

    fn text(&mut self, written: &'a str, text: Cow<'a, str>) -> Result<(), Fatal> {
        let span = self.source.span_of(written);
        match self.open.last_mut() {
            Some(element) if has_text(element) => {
                if element.text.text.is_empty() {
                    element.text = Written { text, span };
                } else if element.tiles.len() == 0 {
                    element.text.text.to_mut().push_str(&text);
                    element.text.span = element.text.span.to(span);
                }
                Ok(())
            }
            None => Err(self.stray(written)),
            Some(_) => Ok(()),
        }
    }

    fn unescaped(&mut self, written: &'a str) -> Result<Cow<'a, str>, Fatal> {
        if !written.bytes().any(|byte| byte == b'&') {
            return Ok(Cow::Borrowed(written));
        }
        let mut text = String::new();
        self.expand(written, &mut text, self.source.span_of(written), 0)?;
        Ok(Cow::Owned(text))
    }

    fn expand(&mut self, mut written: &str, text: &mut String, span: Span, depth: usize) -> Result<(), Fatal> {
        while let Some((before, rest)) = written.split_once('&') {
            let (name, rest) = rest.split_once(';').unwrap_or_default();
            text.push_str(before);
            written = rest;
            if let Some(character) = character(name) {
                text.push(character);
                continue;
            }
            let help = "write an ampersand as `&amp;`";
            let unknown = || fatal(Code::FileSyntax, span, "this `&` starts no known entity", help);
            let meaning = *self.entities.get(name).ok_or_else(unknown)?;
            self.expanded += meaning.len() + 1;
            if self.expanded > MOST_EXPANDED || depth >= DEEPEST_NESTING {
                let message = format!("this file's entities expand to more than {} MiB", MOST_EXPANDED >> 20);
                return Err(fatal(Code::FileLimit, span, message, "write the text out, and delete the `<!DOCTYPE>`"));
            }
            self.expand(meaning, text, span, depth + 1)?;
        }
        text.push_str(written);
        Ok(())
    }

    fn fault(&self, span: Span, message: impl Into<String>) -> Fatal {
        Box::new(syntax_fault(self.source, span, message, "mend the XML, or restore the file from version control"))
    }

    fn character_at(&self, at: usize) -> Span {
        let text = &self.source.text;
        self.source.span(text.floor_char_boundary(at)..text.ceil_char_boundary(at + 1))
    }

    fn malformed(&self, at: usize, error: &quick_xml::Error) -> Fatal {
        use quick_xml::errors::IllFormedError::MismatchedEndTag;
        let message = match error {
            quick_xml::Error::Syntax(_) if !self.source.text.trim_end().ends_with('>') => return self.truncated(),
            quick_xml::Error::IllFormed(MismatchedEndTag { expected, found }) => {
                format!("expected `</{expected}>`, but found `</{found}>`")
            }
            other => format!("this is not XML: {other}"),
        };
        self.fault(self.character_at(at), message)
    }

    fn stray(&self, written: &str) -> Fatal {
        let at = self.source.span_of(written).start as usize;
        self.fault(self.character_at(at), "this is not XML: it stands outside the one outermost element")
    }

    fn truncated(&self) -> Fatal {
        let place =
            self.open.last().map_or("before its first element".to_owned(), |open| format!("inside `<{}>`", open.name));
        let end = self.character_at(self.source.text.trim_end().len().saturating_sub(1));
        self.fault(end, format!("the file is truncated: it ends {place}"))
    }
}

fn has_text(element: &Element) -> bool {
    matches!(element.name, "data" | "chunk" | "property" | "item")
}

/// What `&name;` stands for in every XML file.
fn character(name: &str) -> Option<char> {
    let code = match name {
        "lt" => return Some('<'),
        "gt" => return Some('>'),
        "amp" => return Some('&'),
        "quot" => return Some('"'),
        "apos" => return Some('\''),
        _ => name.strip_prefix('#')?,
    };
    char::from_u32(code.strip_prefix('x').map_or_else(|| code.parse(), |hex| u32::from_str_radix(hex, 16)).ok()?)
}

/// The entities whose text the `<!DOCTYPE>` holds. One that names another file is never followed.
fn declared_entities(doctype: &str) -> impl Iterator<Item = (&str, &str)> {
    doctype.split("<!ENTITY").skip(1).filter_map(|declaration| {
        let (name, rest) = declaration.trim_start().split_once(char::is_whitespace)?;
        let quote = rest.trim_start().chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
        Some((name, rest.split(quote).nth(1)?))
    })
}
