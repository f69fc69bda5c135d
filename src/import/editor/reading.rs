//! Reads a game's own objects by the rules of its conventions.

use super::pattern::{self, Capture};
use super::{Object, Property, ValueKind};
use crate::import::FileKind;
use crate::script::{Address, Target, Tile, normalized};
use crate::world::ObjectRule;

/// What a rule captured from an object.
#[derive(Default)]
pub struct Reading<'a>(Vec<(Capture, &'a str, &'a Property)>);

/// `None` unless the rule fits the object.
pub fn read<'a>(rule: &ObjectRule, object: &'a Object) -> Option<Reading<'a>> {
    let exempts = |property: &Property| rule.unless.matches(&property.name);
    let is_in_layer = || rule.layer.as_ref().is_none_or(|layer| layer.matches(&object.layer));
    if !rule.class.matches(&object.class) || !is_in_layer() || object.properties.given().any(exempts) {
        return None;
    }
    let mut reading = Reading::default();
    for (name, pattern) in &rule.read {
        let mut named = object.properties.iter().filter(|property| name.matches(&property.name));
        let (property, captures) =
            named.find_map(|property| Some((property, pattern::captures(&pattern.value, &property.value)?)))?;
        reading.0.extend(captures.into_iter().map(|(capture, text)| (capture, text, property)));
    }
    Some(reading)
}

/// The first rule that fits, and what it reads. One that finds only a blank landing gives way to the others.
pub fn first_fit<'a, 'r>(rules: &'r [ObjectRule], object: &'a Object) -> Option<(&'r ObjectRule, Reading<'a>)> {
    let mut fits = rules.iter().filter_map(|rule| Some((rule, read(rule, object)?)));
    let first = fits.next()?;
    let better = first.1.lands_on_blanks().then(|| fits.find(|(_, reading)| !reading.lands_on_blanks()));
    Some(better.flatten().unwrap_or(first))
}

impl<'a> Reading<'a> {
    fn find(&self, wanted: Capture) -> Option<(&'a str, &'a Property)> {
        self.0.iter().find(|found| found.0 == wanted).map(|&(_, text, property)| (text, property))
    }

    /// A map's id. A property of the editor's type `file` holds a path, whose stem is meant.
    pub fn map(&self, capture: Capture) -> Option<String> {
        let (text, property) = self.find(capture)?;
        if property.kind != ValueKind::File {
            return Some(normalized(text).into_owned());
        }
        let name = text.rsplit(['/', '\\']).next().unwrap_or(text);
        Some(FileKind::of(name).map_or_else(|| normalized(name).into_owned(), |(_, stem)| stem))
    }

    /// The name that a `spots` rule gives its object. A reference names the other end, not this one.
    pub fn spot(&self) -> Option<&'a str> {
        self.find(Capture::Spot).filter(|(_, property)| property.kind != ValueKind::Reference).map(|(text, _)| text)
    }

    /// Whether both numbers of the landing are a class's defaults of 0, which the author never filled in.
    fn lands_on_blanks(&self) -> bool {
        let mut numbers = self.0.iter().filter(|(capture, ..)| capture.is_number()).peekable();
        numbers.peek().is_some() && numbers.all(|(.., property)| property.kind == ValueKind::Blank)
    }

    fn pair(&self, x: Capture, y: Capture) -> Option<(f64, f64)> {
        let number = |capture| self.find(capture)?.0.parse().ok();
        number(x).zip(number(y))
    }

    /// Where a warp of the map `home` leads. Its faults point at the object.
    pub fn destination(&self, rule: &ObjectRule, object: &Object, home: &str) -> Address {
        let tile = |(x, y): (f64, f64)| Tile::new(x.floor() as i32, y.floor() as i32);
        let (tiles, pixels) = (self.pair(Capture::X, Capture::Y), self.pair(Capture::PixelX, Capture::PixelY));
        let target = match (self.find(Capture::Spot), tiles, pixels) {
            (Some((text, property)), ..) if property.kind == ValueKind::Reference => Target::Reference(text.to_owned()),
            (Some((name, _)), ..) => Target::Name(normalized(name).into_owned()),
            _ if self.lands_on_blanks() || tiles.or(pixels).map(tile) == rule.anywhere => Target::Anywhere,
            (_, Some(landing), _) => Target::Tile(tile(landing)),
            (_, _, Some((x, y))) => Target::Pixel(x, y),
            _ => Target::Anywhere,
        };
        let map = self.map(Capture::Map);
        let home = Some(home).filter(|_| !matches!(target, Target::Reference(_)));
        Address::new(map.as_deref().or(home), target, object.span)
    }
}
