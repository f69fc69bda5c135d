//! Says, for one object that names a map, which rule would read it as a warp.

use std::ops::Range;

use super::mentions;
use super::survey::Survey;
use crate::import::FileKind;
use crate::import::editor::{Object, Property, ValueKind};

/// Words in the name of a class, layer or property that speak of going somewhere.
const GOING: &[&str] = &[
    "warp",
    "teleport",
    "portal",
    "door",
    "exit",
    "entrance",
    "transition",
    "transfer",
    "travel",
    "stair",
    "gate",
    "link",
    "connect",
    "dest",
    "target",
    "goto",
    "next",
];
/// These may as well be an enemy's level, or the zone of an encounter.
const PLACES: &[&str] = &["map", "level", "room", "scene", "zone"];

fn is_about_travel(name: &str) -> bool {
    mentions(name, GOING) || mentions(name, PLACES)
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Proposal {
    pub class: String,
    /// Property names and patterns. The first holds the map.
    pub read: Vec<(String, String)>,
    pub spot: Option<SpotProposal>,
}

/// The objects that a warp's `{spot}` names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SpotProposal {
    pub class: String,
    pub read: Vec<(String, String)>,
}

pub fn of(survey: &Survey, home: usize, object: &Object) -> Vec<Proposal> {
    let propose = |property: &Property| match property.kind {
        ValueKind::Reference => by_reference(survey, home, object, property),
        _ => by_name(survey, home, object, property),
    };
    object.properties.iter().filter_map(propose).collect()
}

/// A reference is a warp if it crosses to another level, or if its names say so.
fn by_reference(survey: &Survey, home: usize, object: &Object, property: &Property) -> Option<Proposal> {
    let stays = survey.levels[home].objects.iter().any(|other| other.reference.as_ref() == Some(&property.value));
    let says_so = mentions(&object.class, &["warp", "teleport", "portal"]);
    let travels = !stays && (is_about_travel(&object.class) || is_about_travel(&property.name));
    let read = vec![(property.name.clone(), "{spot}".to_owned())];
    (says_so || travels).then(|| Proposal { class: object.class.clone(), read, spot: None })
}

fn by_name(survey: &Survey, home: usize, object: &Object, property: &Property) -> Option<Proposal> {
    const LONGEST_VALUE: usize = 500;
    let value = Some(property.value.as_str()).filter(|value| value.len() <= LONGEST_VALUE && !value.contains('\n'))?;
    let says = |words| [&object.class, &*object.layer, &property.name].iter().any(|name| mentions(name, words));
    let goes = says(GOING) || property.name.eq_ignore_ascii_case("to");
    let (name, target) = words(value).find_map(|word| {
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
    })?;
    let mut proposal = Proposal { class: object.class.clone(), read: Vec::new(), spot: None };
    let (before, after) = (&value[..name.start], &value[name.end..]);
    let (ending, after) = after.split_at(after.find(is_separator).unwrap_or(after.len()));
    let (start, mut has_landing) = start_pattern(before);
    let end = match (coordinates(after).filter(|_| !has_landing), after.get(1..)) {
        (Some((pattern, rest)), _) => {
            has_landing = true;
            pattern + if rest.is_empty() && before.is_empty() { "" } else { "*" }
        }
        (None, Some(spot)) if !has_landing => {
            proposal.spot = Some(find_spot(survey, home, target, spot, None)?);
            format!("{}{{spot}}", &after[..1])
        }
        _ => after.to_owned(),
    };
    let pattern =
        if property.kind == ValueKind::File { "{map}".to_owned() } else { format!("{start}{{map}}{ending}{end}") };
    proposal.read.push((numbered(&property.name), pattern));
    has_landing =
        has_landing || proposal.spot.is_some() || add_landing(&mut proposal, survey, (home, target), object, property);
    let is_whole_value = (before.is_empty() || before.ends_with('/')) && after.is_empty();
    let is_other_map = target != home && value.parse::<f64>().is_err();
    let is_meant = match FileKind::of(ending).map(|(kind, _)| kind) {
        Some(FileKind::TiledXml | FileKind::TiledJson | FileKind::Ldtk | FileKind::RonMap) => true,
        Some(FileKind::Json) if goes || says(PLACES) => true,
        Some(kind) if kind != FileKind::Json => false,
        _ if has_landing => goes || says(PLACES) || proposal.spot.is_none(),
        _ => is_whole_value && (goes || says(PLACES) && is_other_map),
    };
    is_meant.then_some(proposal)
}

fn is_separator(character: char) -> bool {
    character.is_ascii_whitespace() || ",:;|/\\()[]@#='\"".contains(character)
}

/// The whole value, as an id may hold spaces, then what follows its last `/`, and then each of its words.
fn words(value: &str) -> impl Iterator<Item = Range<usize>> {
    let file_name = value.rsplit('/').next().into_iter();
    let place = |word: &str| {
        let start = word.as_ptr().addr() - value.as_ptr().addr();
        start..start + word.len()
    };
    std::iter::once(value).chain(file_name).chain(value.split(is_separator)).filter(|word| !word.is_empty()).map(place)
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

/// If `text` starts with two numbers: their pattern, and the rest.
fn coordinates(text: &str) -> Option<(String, &str)> {
    let (mut pattern, mut rest) = (String::new(), text);
    for capture in ["{x}", "{y}"] {
        let start = rest.find(|c| !is_separator(c))?;
        let end = rest[start..].find(is_separator).map_or(rest.len(), |length| start + length);
        rest[start..end].parse::<f64>().ok().filter(|number| number.is_finite())?;
        pattern = [&pattern, &rest[..start], capture].concat();
        rest = &rest[end..];
    }
    Some((pattern, rest))
}

/// `act10` and `act20` are one property to a rule.
fn numbered(name: &str) -> String {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    if stem.len() < name.len() { format!("{stem}*") } else { name.to_owned() }
}

/// The property that holds `y`, if this one holds `x`.
fn partner<'a>(object: &'a Object, x: &Property) -> Option<&'a Property> {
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

/// Looks for the landing among the object's other properties.
fn add_landing(
    proposal: &mut Proposal,
    survey: &Survey,
    (home, target): (usize, usize),
    object: &Object,
    map: &Property,
) -> bool {
    let others = || object.properties.iter().filter(|other| other.name != map.name);
    let entry = |property: &Property, pattern: &str| (property.name.clone(), pattern.to_owned());
    let pairs = others().filter_map(|x| Some((x, partner(object, x)?)));
    let pairs = pairs.filter(|(x, y)| x.kind != ValueKind::Blank || y.kind != ValueKind::Blank);
    let is_other_pair = |name: &str| mentions(name, &["offset", "dir", "size", "scale", "vel", "face", "facing"]);
    if let Some((x, y)) = pairs.filter(|(x, _)| !is_other_pair(&x.name)).min_by_key(|(x, _)| !is_about_travel(&x.name))
    {
        proposal.read.extend([entry(x, "{x}"), entry(y, "{y}")]);
    } else if let Some((both, (pattern, rest))) = others()
        .filter(|both| !is_other_pair(&both.name))
        .find_map(|both| Some((both, coordinates(&both.value).filter(|(_, rest)| rest.chars().all(is_separator))?)))
    {
        proposal.read.push(entry(both, &(pattern + rest)));
    } else if let Some((name, spot)) = others()
        .filter(|name| name.kind != ValueKind::Blank)
        .filter(|name| !matches!(&*name.value, "" | "true" | "false") && !is_other_pair(&name.name))
        .find_map(|name| Some((name, find_spot(survey, home, target, &name.value, Some((name, map)))?)))
    {
        proposal.read.push(entry(name, "{spot}"));
        proposal.spot = Some(spot);
    }
    proposal.read.len() > 1
}

/// The object of the target map that goes by `name`: as its own name, or in a property that sounds like one.
/// `written` are the warp's properties for the spot and the map, which the way back may share.
fn find_spot(
    survey: &Survey,
    home: usize,
    target: usize,
    name: &str,
    written: Option<(&Property, &Property)>,
) -> Option<SpotProposal> {
    let objects = || survey.levels[target].objects.iter();
    let by_name = objects()
        .find(|object| object.name == name)
        .map(|object| SpotProposal { class: object.class.clone(), read: Vec::new() });
    let by_property = |object: &Object, needs_way_back: bool| {
        let is_name = |property: &&Property| {
            property.value == name && mentions(&property.name, &["id", "name", "key", "tag", "label"])
        };
        let mut read = vec![(object.properties.iter().find(is_name)?.name.clone(), "{spot}".to_owned())];
        if needs_way_back {
            let (_, map) = written.filter(|(spot, _)| spot.name == read[0].0)?;
            object.properties.iter().find(|back| back.name == map.name && back.value == survey.ids[home])?;
            read.push((map.name.clone(), "{from}".to_owned()));
        }
        Some(SpotProposal { class: object.class.clone(), read })
    };
    let with = |way_back| objects().find_map(|object| by_property(object, way_back));
    with(true).or(by_name).or_else(|| with(false))
}
