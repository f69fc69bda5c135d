//! The tree that both of Tiled's syntaxes are read into.

use std::borrow::Cow;

use crate::diagnostic::{Code, Span};
use crate::import::editor::measure;
use crate::import::editor::{Fatal, fatal};
use crate::world::{Point, Runs};

#[derive(Debug, Default)]
pub struct Element<'a> {
    pub name: &'a str,
    /// Its opening tag or brace.
    pub span: Span,
    /// All of it.
    pub extent: Span,
    pub attributes: Vec<(&'a str, Written<'a>)>,
    pub children: Vec<Element<'a>>,
    pub text: Written<'a>,
    /// The `<tile>` children of a layer's data, which are too many to keep as elements.
    pub tiles: Runs,
}

/// Text, with its escapes resolved, and where it stands.
#[derive(Clone, Debug, Default)]
pub struct Written<'a> {
    pub text: Cow<'a, str>,
    pub span: Span,
}

impl<'a> Element<'a> {
    pub fn child(&self, name: &str) -> Option<&Element<'a>> {
        self.children.iter().find(|child| child.name == name)
    }

    pub fn all(&self, name: &'static str) -> impl Iterator<Item = &Element<'a>> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn attribute(&self, name: &str) -> Option<&Written<'a>> {
        self.attributes.iter().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    /// Empty if it is absent.
    pub fn string(&self, name: &str) -> &str {
        self.attribute(name).map_or("", |value| &value.text)
    }

    /// Tiled has called it `type`, then `class`, and then `type` again.
    pub fn class(&self) -> &str {
        Some(self.string("class")).filter(|class| !class.is_empty()).unwrap_or_else(|| self.string("type"))
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.attribute(name).map(|value| !matches!(&*value.text, "0" | "false" | ""))
    }

    fn parsed<T>(&self, name: &str, wanted: &str, convert: impl Fn(f64) -> Option<T>) -> Result<Option<T>, Fatal> {
        let Some(Written { text, span }) = self.attribute(name).filter(|value| !value.text.is_empty()) else {
            return Ok(None);
        };
        let value = text.trim().parse().ok().filter(|number: &f64| number.is_finite()).and_then(convert);
        let fault =
            || fatal(Code::FileSyntax, *span, format!("`{text}` is no value for `{name}`"), format!("write {wanted}"));
        value.map(Some).ok_or_else(fault)
    }

    pub fn number(&self, name: &str) -> Result<Option<f64>, Fatal> {
        self.parsed(name, "a number of 15 digits at most", |_| measure(self.string(name)))
    }

    /// Each is 0 if it is absent.
    pub fn point(&self, x: &str, y: &str) -> Result<Point, Fatal> {
        Ok((self.number(x)?.unwrap_or(0.0), self.number(y)?.unwrap_or(0.0)))
    }

    /// One that is too large is cut to the largest, which is past every limit.
    pub fn count(&self, name: &str) -> Result<Option<u32>, Fatal> {
        self.parsed(name, "a whole number that is not negative", |n| (n >= 0.0 && n.fract() == 0.0).then_some(n as u32))
    }

    /// Each is 0 if it is absent.
    pub fn size(&self, width: &str, height: &str) -> Result<(u32, u32), Fatal> {
        Ok((self.count(width)?.unwrap_or(0), self.count(height)?.unwrap_or(0)))
    }

    /// Some exporters write a flipped tile's number as a negative one.
    pub fn gid(&self) -> Result<Option<u32>, Fatal> {
        let fits = |n: f64| n.fract() == 0.0 && (f64::from(i32::MIN)..=f64::from(u32::MAX)).contains(&n);
        self.parsed("gid", "a tile number", |n| fits(n).then_some(n as i64 as u32))
    }

    pub fn required(&self, name: &str) -> Result<u32, Fatal> {
        let fault = |span, message| fatal(Code::FileSyntax, span, message, format!("give it a `{name}` of 1 or more"));
        match (self.count(name)?, self.attribute(name)) {
            (Some(0), Some(zero)) => Err(fault(zero.span, format!("this {}'s `{name}` is 0", self.name))),
            (count, _) => count.ok_or_else(|| fault(self.span, format!("this {} has no `{name}`", self.name))),
        }
    }
}
