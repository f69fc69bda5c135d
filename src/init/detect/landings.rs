//! Says where, beside the name of its map, an object may hold a warp's landing.

use super::draft::Draft;
use super::proposals::Proposal;
use super::survey::Survey;
use super::words::{arrives, goes, is_about_travel, mentions};
use crate::import::editor::{Object, Property, ValueKind};

pub fn is_separator(character: char) -> bool {
    character.is_ascii_whitespace() || ",:;|/\\()[]@#='\"".contains(character)
}

/// If `text` starts with two numbers, gives a pattern that reads them as `{x}` and `{y}`, and the rest of the text.
pub fn coordinates(text: &str) -> Option<(String, &str)> {
    let mut pattern = String::new();
    let mut rest = text;
    for capture in ["{x}", "{y}"] {
        let start = rest.find(|c| !is_separator(c))?;
        let end = rest[start..].find(is_separator).map_or(rest.len(), |length| start + length);
        rest[start..end].parse::<f64>().ok().filter(|number| number.is_finite())?;
        pattern = [&pattern, &rest[..start], capture].concat();
        rest = &rest[end..];
    }
    Some((pattern, rest))
}

/// The property that holds `y`, if this one holds `x`.
pub fn partner<'a>(object: &'a Object, x: &Property) -> Option<&'a Property> {
    let names = [("x", "y"), ("X", "Y"), ("col", "row"), ("Col", "Row"), ("column", "row")].into_iter().flat_map(
        |(across, down)| {
            x.name
                .match_indices(across)
                .map(move |(at, _)| [&x.name[..at], down, &x.name[at + across.len()..]].concat())
        },
    );
    let is_number = |property: &Property| property.value.parse::<f64>().is_ok();
    let mut partners = names.filter_map(|name| object.properties.iter().find(|y| y.name == name && is_number(y)));
    partners.next().filter(|_| is_number(x))
}

/// Proposals that add a landing to `bare`: one for each way that the object's other properties could hold one.
pub fn of(
    bare: &Proposal,
    survey: &Survey,
    (home, target): (usize, usize),
    object: &Object,
    map: &Property,
) -> Vec<Proposal> {
    const NOT_LANDINGS: &[&str] = &["offset", "dir", "size", "scale", "vel", "face", "facing"];
    let others =
        || object.properties.iter().filter(|other| other.name != map.name && !mentions(&other.name, NOT_LANDINGS));
    let reading = |property: &Property, pattern: &str| bare.warp.clone().reading(&property.name, pattern);
    let with = |warp, spot| Proposal { warp, spot, ..bare.clone() };
    let pairs = others().filter_map(|x| Some((x, partner(object, x)?)));
    let pairs = pairs.filter(|(x, y)| x.kind != ValueKind::Blank || y.kind != ValueKind::Blank);
    if let Some((x, y)) = pairs.min_by_key(|(x, _)| (!is_about_travel(&x.name) && !arrives(&x.name), x.name.len())) {
        return vec![with(reading(x, "{x}").reading(&y.name, "{y}"), None)];
    }
    for both in others() {
        if let Some((pattern, rest)) = coordinates(&both.value).filter(|(_, rest)| rest.chars().all(is_separator)) {
            return vec![with(reading(both, &(pattern + rest)), None)];
        }
    }
    let could_be_name = |name: &&Property| {
        // Small numbers are equal by chance all the time.
        let is_chance = name.value.parse::<f64>().is_ok() && !goes(&name.name) && !arrives(&name.name);
        name.kind != ValueKind::Blank && !matches!(&*name.value, "" | "true" | "false") && !is_chance
    };
    let named = others().filter(could_be_name).filter_map(|name| {
        let spot = find_spot(survey, home, target, &name.value, Some((name, map)))?;
        Some(with(reading(name, "{spot}"), Some(spot)))
    });
    named.collect()
}

/// The rule for the object of the target map that goes by `name`: as its own name, or in a property.
/// `written` are the warp's properties for the spot and the map, which the way back may share.
pub fn find_spot(
    survey: &Survey,
    home: usize,
    target: usize,
    name: &str,
    written: Option<(&Property, &Property)>,
) -> Option<Draft> {
    let objects = || survey.levels[target].objects.iter().filter(|object| !object.is_painted);
    let selector = |object: &Object| match object.class.as_str() {
        "" => Draft { layer: object.layer.to_lowercase(), ..Draft::default() },
        class => Draft::of_class(class),
    };
    let id_of = |object: &'_ Object| {
        let is_id =
            |key: &str| mentions(key, &["id", "name", "key", "tag", "label"]) && !mentions(key, &["target", "dest"]);
        object.properties.iter().find(|id| id.value == name && is_id(&id.name)).map(|id| id.name.clone())
    };
    let way_back = |object: &Object| {
        let (spot, map) = written.filter(|(spot, _)| Some(&spot.name) == id_of(object).as_ref())?;
        object.properties.iter().find(|back| back.name == map.name && back.value == survey.ids[home])?;
        Some(selector(object).reading(&spot.name, "{spot}").reading(&map.name, "{from}"))
    };
    // The spot may have the same property and value as the warp, but lack the property for the map.
    let counterpart = |object: &Object| {
        let (spot, map) = written.filter(|(_, map)| !map.name.starts_with('@'))?;
        let is_spot = object.properties.iter().any(|own| own.name == spot.name && own.value == name)
            && object.properties.given().all(|own| own.name != map.name);
        let draft = Draft { unless: Some(map.name.clone()), ..selector(object) };
        is_spot.then(|| draft.reading(&spot.name, "{spot}"))
    };
    // Both ends of a door have the same value for it.
    let other_end = |object: &Object| {
        let (spot, _) = written.filter(|(spot, _)| goes(&spot.name) && spot.value.parse::<f64>().is_err())?;
        let is_shared = object.properties.iter().any(|own| own.name == spot.name && own.value == name);
        is_shared.then(|| selector(object).reading(&spot.name, "{spot}"))
    };
    (objects().find_map(way_back))
        .or_else(|| objects().find(|object| object.name == name).map(selector))
        .or_else(|| objects().find_map(counterpart))
        .or_else(|| objects().find_map(|object| Some(selector(object).reading(&id_of(object)?, "{spot}"))))
        .or_else(|| objects().find_map(other_end).filter(|_| target != home))
}
