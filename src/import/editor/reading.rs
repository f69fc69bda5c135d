//! Reads a game's own objects by the rules of its conventions.

use super::pattern::{self, Capture};
use super::{Level, Object, Property, ValueKind};
use crate::diagnostic::Span;
use crate::import::FileKind;
use crate::script::{Address, Target, Tile, normalized};
use crate::world::{ObjectRule, ReadKey};

/// What a rule captured, each with the kind of value that it came from.
#[derive(Default)]
pub struct Reading<'a>(Vec<(Capture, &'a str, ValueKind)>);

/// `None` unless the rule fits the object, which stands on `level`.
pub fn read<'a>(rule: &ObjectRule, object: &'a Object, level: &'a Level) -> Option<Reading<'a>> {
    if rule.tiles != object.is_painted {
        return None;
    }
    let exempts = |property: &Property| rule.unless.matches(&property.name);
    let is_in_layer = || rule.layer.as_ref().is_none_or(|layer| layer.matches(&object.layer));
    if !rule.class.matches(&object.class)
        || !is_in_layer()
        || object.properties.given().any(exempts)
        || rule.is_of_map()
    {
        return None;
    }
    let mut reading = Reading::default();
    for (key, pattern) in &rule.read {
        let pattern = &pattern.value;
        let fits = match key {
            ReadKey::Name => reading.add_name(pattern, &object.name),
            ReadKey::Class => reading.add_name(pattern, &object.class),
            ReadKey::Layer => reading.add_name(pattern, &object.layer),
            ReadKey::Property(name) => {
                object.properties.iter().any(|found| name.matches(&found.name) && reading.add(pattern, found))
            }
            ReadKey::MapProperty(name) => {
                level.properties.iter().any(|found| name.matches(&found.name) && reading.add(pattern, found))
            }
        };
        if !fits {
            return None;
        }
    }
    Some(reading)
}

/// For a rule that reads the map's own properties: one reading for each property that holds its `{map}`.
pub fn read_map<'a>(rule: &ObjectRule, level: &'a Level) -> Vec<(Span, Reading<'a>)> {
    if !rule.is_of_map() || level.properties.given().any(|property| rule.unless.matches(&property.name)) {
        return Vec::new();
    }
    let named =
        |key: &ReadKey, property: &Property| matches!(key, ReadKey::MapProperty(name) if name.matches(&property.name));
    let leading = rule.read.iter().position(|(_, pattern)| pattern.value.contains("{map}")).unwrap_or(0);
    let read_one = |property: &'a Property| {
        let mut reading = Reading::default();
        let fits = rule.read.iter().enumerate().all(|(index, (key, pattern))| match index == leading {
            true => named(key, property) && reading.add(&pattern.value, property),
            false => level.properties.iter().any(|other| named(key, other) && reading.add(&pattern.value, other)),
        });
        fits.then_some((property.span, reading))
    };
    level.properties.iter().filter_map(read_one).collect()
}

/// The first rule that fits, and what it reads. One that finds only a blank landing gives way to the others.
pub fn first_fit<'a, 'r>(
    rules: &'r [ObjectRule],
    object: &'a Object,
    level: &'a Level,
) -> Option<(&'r ObjectRule, Reading<'a>)> {
    let mut fits = rules.iter().filter_map(|rule| Some((rule, read(rule, object, level)?)));
    let first = fits.next()?;
    let better = first.1.lands_on_blanks().then(|| fits.find(|(_, reading)| !reading.lands_on_blanks()));
    Some(better.flatten().unwrap_or(first))
}

impl<'a> Reading<'a> {
    /// Whether the property's value has the pattern.
    fn add(&mut self, pattern: &str, property: &'a Property) -> bool {
        self.keep(pattern::captures(pattern, &property.value, false), property.kind)
    }

    /// The names of objects, classes and layers match in any letter case.
    fn add_name(&mut self, pattern: &str, name: &'a str) -> bool {
        self.keep(pattern::captures(pattern, name, true), ValueKind::Text)
    }

    fn keep(&mut self, captures: Option<Vec<(Capture, &'a str)>>, kind: ValueKind) -> bool {
        let Some(captures) = captures else { return false };
        self.0.extend(captures.into_iter().map(|(capture, text)| (capture, text, kind)));
        true
    }

    fn find(&self, wanted: Capture) -> Option<(&'a str, ValueKind)> {
        self.0.iter().find(|found| found.0 == wanted).map(|&(_, text, kind)| (text, kind))
    }

    /// A map's id. A property of the editor's type `file` holds a path, whose stem is meant.
    pub fn map(&self, capture: Capture) -> Option<String> {
        let (text, kind) = self.find(capture)?;
        if kind != ValueKind::File {
            return Some(normalized(text).into_owned());
        }
        let name = text.rsplit(['/', '\\']).next().unwrap_or(text);
        Some(FileKind::of(name).map_or_else(|| normalized(name).into_owned(), |(_, stem)| stem))
    }

    /// The name that a `spots` rule gives its object. A reference names the other end, not this one.
    pub fn spot(&self) -> Option<&'a str> {
        self.find(Capture::Spot).filter(|(_, kind)| *kind != ValueKind::Reference).map(|(text, _)| text)
    }

    /// Whether both numbers of the landing are a class's defaults of 0, which the author never filled in.
    fn lands_on_blanks(&self) -> bool {
        let mut numbers = self.0.iter().filter(|(capture, ..)| capture.is_number()).peekable();
        numbers.peek().is_some() && numbers.all(|(.., kind)| *kind == ValueKind::Blank)
    }

    fn pair(&self, x: Capture, y: Capture) -> Option<(f64, f64)> {
        let number = |capture| self.find(capture)?.0.parse().ok();
        number(x).zip(number(y))
    }

    /// Where a warp of the map `home` leads. Its faults point at `span`.
    pub fn destination(&self, rule: &ObjectRule, span: Span, home: &str) -> Address {
        let tile = |(x, y): (f64, f64)| Tile::new(x.floor() as i32, y.floor() as i32);
        let tiles = self.pair(Capture::X, Capture::Y);
        let pixels = self.pair(Capture::PixelX, Capture::PixelY);
        let target = match (self.find(Capture::Spot), tiles, pixels) {
            (Some((text, ValueKind::Reference)), ..) => Target::Reference(text.to_owned()),
            (Some((name, _)), ..) => Target::Name(normalized(name).into_owned()),
            _ if self.lands_on_blanks() || tiles.or(pixels).map(tile) == rule.anywhere => Target::Anywhere,
            (_, Some((x, y)), _) if rule.counts_from_one => Target::Tile(tile((x - 1.0, y - 1.0))),
            (_, Some(landing), _) => Target::Tile(tile(landing)),
            (_, _, Some((x, y))) => Target::Pixel(x, y),
            _ => Target::Anywhere,
        };
        let map = self.map(Capture::Map);
        let home = Some(home).filter(|_| !matches!(target, Target::Reference(_)));
        Address::new(map.as_deref().or(home), target, span)
    }
}
