//! Reads an object's properties as the typed fields of an entity.

use std::str::FromStr;

use super::{Object, Property, ValueKind};
use crate::diagnostic::{Code, Findings, Span, Spanned};
use crate::import::Context;
use crate::script::{Address, Dialect, Effect, Expr, Ref, Snippet, Target, Text, Tile};
use crate::script::{parse_effect, parse_expr, parse_text};
use crate::world::{ItemCount, folded};

pub struct Fields<'a> {
    pub object: &'a Object,
    pub context: &'a Context<'a>,
    pub findings: &'a mut Findings,
}

/// LDtk allows no dot in a name, so `patrol_speed` stands for `patrol.speed`.
pub fn is_exactly(property: &Property, field: &str) -> bool {
    property.name == field || field.split_once('.').is_some_and(|parts| property.name.split_once('_') == Some(parts))
}

/// Whether a property holds `field`, also if it is spelt as `LockedText`.
pub fn holds(property: &Property, field: &str) -> bool {
    let letters = |name| folded(name).filter(|&sign| sign != '.');
    letters(property.name.as_str()).eq(letters(field))
}

impl<'a> Fields<'a> {
    /// An editor saves a field that was left blank as empty text.
    pub fn all(&self, field: &'a str) -> impl Iterator<Item = &'a Property> + use<'a> {
        self.object
            .properties
            .iter()
            .filter(|property| property.kind != ValueKind::Blank)
            .filter(move |property| holds(property, field) && !property.value.trim().is_empty())
    }

    pub fn get(&self, field: &'a str) -> Option<&'a Property> {
        self.all(field).min_by_key(|property| !is_exactly(property, field))
    }

    pub fn snippet(&self, property: &'a Property) -> Snippet<'a> {
        let source = self.context.files.sources().get(property.span.file);
        Snippet::decoded(&property.value, source.as_ref().map_or("", |file| file.slice(property.span)), property.span)
    }

    fn whole(&self, field: &'a str) -> Option<Snippet<'a>> {
        self.get(field).map(|property| self.snippet(property).trimmed())
    }

    /// The entries of a list, one a line.
    pub fn lines(&self, field: &'a str) -> Vec<Snippet<'a>> {
        let lines = |property| {
            let snippet = self.snippet(property);
            snippet.text.lines().map(str::trim).filter(|line| !line.is_empty()).map(move |line| snippet.part(line))
        };
        self.all(field).flat_map(lines).collect()
    }

    pub fn fault(&mut self, span: Span, field: &str, written: &str, wanted: &str) {
        self.findings
            .add(Code::FileSyntax, span, format!("`{written}` is no value for `{field}` of a `{}`", self.object.class))
            .help(format!("write {wanted}"));
    }

    /// `None` if the field is absent, or is not what is `wanted`, which is reported.
    pub fn parsed<T>(&mut self, field: &'a str, wanted: &str, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        let snippet = self.whole(field)?;
        let value = parse(snippet.text);
        if value.is_none() {
            self.fault(snippet.span(), field, snippet.text, wanted);
        }
        value
    }

    pub fn flag(&mut self, field: &'a str) -> bool {
        self.parsed(field, "`true` or `false`", |text| text.parse().ok()).unwrap_or(false)
    }

    pub fn count(&mut self, field: &'a str) -> Option<u32> {
        self.parsed(field, "a whole number that is not negative", |text| text.parse().ok())
    }

    pub fn tile(&mut self, field: &'a str) -> Option<Spanned<Tile>> {
        let (x, y) = self.parsed(field, "a tile, such as `4,7`", pair)?;
        Some(Spanned { value: Tile::new(x, y), span: self.get(field)?.span })
    }

    pub fn string(&self, field: &'a str) -> Option<Spanned<String>> {
        self.whole(field).map(|snippet| Spanned { value: snippet.text.to_owned(), span: snippet.span() })
    }

    pub fn name<I: Copy>(&self, field: &'a str) -> Option<Ref<I>> {
        self.whole(field).map(|snippet| Ref::new(snippet.text, snippet.span()))
    }

    pub fn names<I: Copy>(&self, field: &'a str) -> Vec<Ref<I>> {
        self.lines(field).iter().map(|line| Ref::new(line.text, line.span())).collect()
    }

    /// As with every warp, its faults point at the object.
    pub fn destination(&self, field: &'a str) -> Option<Address> {
        let Property { value, kind, .. } = self.get(field)?;
        Some(match kind {
            ValueKind::Reference => Address::new(None, Target::Reference(value.clone()), self.object.span),
            _ => Address::parse(value, self.object.span),
        })
    }

    pub fn text(&mut self, field: &'a str) -> Option<Text> {
        Some(parse_text(&self.whole(field)?, Dialect::Native, self.findings))
    }

    pub fn condition(&mut self, field: &'a str) -> Option<Expr> {
        Some(parse_expr(&self.whole(field)?, Dialect::Native, self.findings))
    }

    pub fn effects(&mut self, field: &'a str) -> Vec<Effect> {
        let host = &self.context.settings.host;
        self.lines(field).iter().map(|line| parse_effect(line, Dialect::Native, host, self.findings)).collect()
    }

    /// Lines such as `gold 5`, or `key` for one.
    pub fn items(&mut self, field: &'a str) -> Vec<ItemCount> {
        let mut items = Vec::new();
        for line in self.lines(field) {
            let counted = line.text.rsplit_once(char::is_whitespace).filter(|(_, last)| last.parse::<f64>().is_ok());
            let (item, count) = counted.map_or((line.text, "1"), |(item, count)| (item.trim_end(), count));
            let count = count.parse().unwrap_or_else(|_| {
                self.fault(line.span(), field, line.text, "an item and a whole number, such as `gold 5`");
                1
            });
            items.push(ItemCount { item: Ref::new(item, line.part(item).span()), count });
        }
        items
    }
}

/// `4,7` or `(4, 7)`.
pub fn pair<T: FromStr>(text: &str) -> Option<(T, T)> {
    let (x, y) = text.trim_start_matches('(').trim_end_matches([')', ',']).split_once(',')?;
    x.trim().parse().ok().zip(y.trim().parse().ok())
}
