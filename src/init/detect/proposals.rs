//! Says, for one object that names a map, which rules would read it as a warp.

use std::ops::Range;

use super::draft::Draft;
use super::landings::{self, coordinates, find_spot, is_separator, partner};
use super::survey::Survey;
use super::words::{PLACES, arrives, goes, is_about_travel, is_frame, mentions, stays, word_ranges};
use crate::import::FileKind;
use crate::import::editor::{Object, Property, ValueKind, is_own_warp};

#[derive(Clone, Debug, Default)]
pub struct Proposal {
    pub warp: Draft,
    /// The objects that its `{spot}` names.
    pub spot: Option<Draft>,
    /// The map that this object leads to.
    pub target: Option<usize>,
    /// No name speaks of going anywhere, so only the way that it joins the maps can bear it out.
    pub is_weak: bool,
}

pub fn of(survey: &Survey, home: usize, object: &Object) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    if is_own_warp(object) {
        return proposals;
    }
    for property in object.properties.iter() {
        match property.kind {
            ValueKind::Reference => proposals.extend(by_reference(survey, home, object, property)),
            _ => proposals.extend(by_name(survey, home, object, property).unwrap_or_default()),
        }
    }
    for (key, value) in [("@name", &object.name), ("@class", &object.class)] {
        let own = Property::new(key.to_owned(), value.clone(), object.span, ValueKind::Text);
        proposals.extend(by_name(survey, home, object, &own).unwrap_or_default());
    }
    proposals
}

/// A reference is a warp if it crosses to another level, or if its names say so.
fn by_reference(survey: &Survey, home: usize, object: &Object, property: &Property) -> Option<Proposal> {
    let crosses = survey.referent(&property.value, home).is_none_or(|(level, _)| level != home);
    let says_so = mentions(&object.class, &["warp", "teleport", "portal"]);
    let is_weak = !says_so && !is_about_travel(&object.class) && !is_about_travel(&property.name);
    let warp = Draft::of_class(&object.class).reading(&property.name, "{spot}");
    (says_so || crosses).then_some(Proposal { warp, is_weak, ..Proposal::default() })
}

/// Where a value holds the name of a map, and which map that is.
fn find_map(survey: &Survey, home: usize, object: &Object, property: &Property) -> Option<(Range<usize>, usize)> {
    let value = property.value.as_str();
    let whole_word = |word: Range<usize>| {
        let text = &value[word.clone()];
        let stem = FileKind::of(text)
            .filter(|_| survey.find(text, home).is_none())
            .map_or(text.len(), |_| text.rfind('.').unwrap_or(0));
        // Any count or coordinate may happen to be the name of a numbered map.
        let is_chance = text.parse::<f64>().is_ok()
            && (word.start > 0
                || !is_about_travel(&property.name)
                || partner(object, property).is_some()
                || property.name.ends_with(['y', 'Y']));
        Some((word.start..word.start + stem, survey.find(&text[..stem], home).filter(|_| !is_chance)?))
    };
    let framed = || {
        const LONGEST_FRAME: usize = 2;
        let words = word_ranges(value);
        let starts = words.iter().take(LONGEST_FRAME + 1).map(|word| word.start);
        let names =
            starts.flat_map(|start| words.iter().rev().take(LONGEST_FRAME + 1).map(move |word| start..word.end));
        let found = names.filter(|name| name.start < name.end).filter_map(|name| {
            let target = survey.find(&value[name.clone()], home)?;
            (is_frame(&value[..name.start]) && is_frame(&value[name.end..])).then_some((name, target))
        });
        found.max_by_key(|(name, _)| name.len())
    };
    whole_word(0..value.len()).or_else(framed).or_else(|| words(value).find_map(whole_word))
}

/// The class or layer that picks out objects like this one. A map's name in `key` is not enough to mark a warp.
fn selector(object: &Object, key: &str) -> Draft {
    let in_layer = || Draft { layer: object.layer.to_lowercase(), ..Draft::default() };
    match key {
        "@class" => {
            if goes(&object.name) {
                Draft::default()
            } else {
                in_layer()
            }
        }
        "@name" if object.class.is_empty() || !goes(&object.class) && goes(&object.layer) => in_layer(),
        _ => Draft::of_class(&object.class),
    }
}

/// One proposal for each way to read a landing, and one that reads none.
fn by_name(survey: &Survey, home: usize, object: &Object, property: &Property) -> Option<Vec<Proposal>> {
    const LONGEST_VALUE: usize = 500;
    let value = Some(property.value.as_str()).filter(|value| value.len() <= LONGEST_VALUE && !value.contains('\n'))?;
    let (name, target) =
        find_map(survey, home, object, property).filter(|_| !stays(&property.name) || goes(&property.name))?;
    // Such as `target_spawn`, beside the property for the map.
    if arrives(&property.name) && !mentions(&property.name, PLACES) && name.len() == value.len() {
        return None;
    }
    let (before, after) = (&value[..name.start], &value[name.end..]);
    let (ending, after) = after.split_at(after.find(is_separator).unwrap_or(after.len()));
    let key = numbered(&property.name);
    let is_own_name = property.name.starts_with('@');
    let others = [object.class.as_str(), &object.layer, &object.name].into_iter().filter(|other| *other != value);
    let names: Vec<&str> = others.chain([property.name.as_str()]).collect();
    let is_going =
        names.iter().any(|name| goes(name)) || is_frame(before) && !before.ends_with('/') && !before.is_empty();
    let is_place = names.iter().any(|name| mentions(name, PLACES));

    let (start, mut has_landing) = start_pattern(before);
    let mut spot = None;
    let end = match (coordinates(after).filter(|_| !has_landing), after.get(1..)) {
        (Some((pattern, rest)), _) => {
            has_landing = true;
            pattern + if rest.is_empty() && before.is_empty() { "" } else { "*" }
        }
        (None, Some(rest)) if !has_landing && !is_frame(rest) => {
            spot = find_spot(survey, home, target, rest, None);
            format!("{}{}", &after[..1], if spot.is_some() { "{spot}" } else { "*" })
        }
        _ => after.to_owned(),
    };
    let pattern =
        if property.kind == ValueKind::File { "{map}".to_owned() } else { format!("{start}{{map}}{ending}{end}") };
    let mut warp = Draft { tiles: object.is_painted, ..selector(object, &key) }.reading(&key, &pattern);
    if key == "@class" && goes(&object.name) {
        warp = warp.reading("@name", &object.name);
    }
    let bare = Proposal { warp, spot, target: Some(target), is_weak: false };
    let mut proposals = if has_landing || bare.spot.is_some() {
        Vec::new()
    } else {
        landings::of(&bare, survey, (home, target), object, property)
    };
    let has_tile = has_landing || proposals.iter().any(|proposal| proposal.spot.is_none());
    let has_spot = bare.spot.is_some() || proposals.iter().any(|proposal| proposal.spot.is_some());
    let is_whole_value = (before.ends_with('/') || is_frame(before)) && (is_frame(after) || !before.is_empty());
    let is_other_map = target != home && value.parse::<f64>().is_err();
    let is_meant = match FileKind::of(ending).map(|(kind, _)| kind) {
        Some(FileKind::TiledXml | FileKind::TiledJson | FileKind::Ldtk | FileKind::RonMap) => true,
        Some(FileKind::Json) => is_going || is_place,
        Some(_) => return None,
        None if is_own_name => is_going && is_other_map && (is_whole_value || has_landing || has_spot),
        None if has_tile || has_spot => is_going || is_place || has_tile,
        None => is_whole_value && (is_going || is_place && is_other_map),
    };
    if !is_meant && (!is_whole_value || !is_other_map || names.iter().any(|name| arrives(name))) {
        return None;
    }
    proposals.push(bare);
    for proposal in proposals.iter_mut() {
        proposal.is_weak = !is_meant;
    }
    Some(proposals)
}

/// What follows the value's last `/`, as an id may hold spaces, and then each of its words.
fn words(value: &str) -> impl Iterator<Item = Range<usize>> {
    let file_name = value.rsplit('/').next().into_iter();
    let place = |word: &str| {
        let start = word.as_ptr().addr() - value.as_ptr().addr();
        start..start + word.len()
    };
    file_name.chain(value.split(is_separator)).filter(|word| !word.is_empty()).map(place)
}

/// The pattern of what stands before a map's name, and whether that holds the landing.
fn start_pattern(before: &str) -> (String, bool) {
    if before.ends_with('/') {
        let command = before.rfind(|c| is_separator(c) && c != '/').map_or("", |at| &before[..=at]);
        return (format!("{command}*/"), false);
    }
    let starts = (0..before.len())
        .filter(|&at| before.is_char_boundary(at) && (at == 0 || before[..at].ends_with(is_separator)));
    let landing = starts
        .filter_map(|at| Some((at, coordinates(&before[at..])?)))
        .find(|(_, (_, rest))| rest.chars().all(is_separator));
    landing
        .map_or((before.to_owned(), false), |(at, (pattern, rest))| (format!("{}{pattern}{rest}", &before[..at]), true))
}

/// `act10` and `act20` are one property to a rule.
pub fn numbered(name: &str) -> String {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    if stem.len() < name.len() { format!("{stem}*") } else { name.to_owned() }
}
