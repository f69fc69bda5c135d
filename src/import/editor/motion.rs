//! An NPC's `patrol` or `follow`, in the forms that an editor can hold.
//!
//! The property is RON, as in a map file, or just the points or the target, with the rest in
//! properties such as `patrol.speed`.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::fields::{Fields, pair};
use super::measure;
use super::{Level, Object, Outline, Property, ValueKind};
use crate::diagnostic::{Code, Span, Spanned};
use crate::script::Address;
use crate::world::{Motion, Seeks};

const ROUTES: [&str; 2] = ["patrol", "patrol.points"];
const TARGETS: [&str; 2] = ["follow", "follow.target"];

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Patrol {
    points: Vec<(f32, f32)>,
    speed: Option<f32>,
    turn: Option<f32>,
    radius: Option<f32>,
    #[serde(default)]
    looping: bool,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Follow {
    target: String,
    speed: Option<f32>,
    turn: Option<f32>,
}

pub fn motion(fields: &mut Fields, level: &Level) -> Option<Motion> {
    let route = ROUTES.iter().copied().find_map(|field| Some((field, fields.get(field)?)));
    let target = TARGETS.iter().find_map(|field| fields.get(field));
    match (route, target) {
        (Some(_), Some(target)) => {
            let message = "an NPC cannot both patrol and follow";
            fields.findings.add(Code::FileSyntax, target.span, message).help("remove `patrol` or `follow`");
            None
        }
        (Some((field, route)), None) => patrol(fields, level, field, route),
        (None, Some(target)) => follow(fields, level, target),
        (None, None) => None,
    }
}

fn is_ron(property: &Property) -> bool {
    property.value.trim_start().starts_with('(') && property.value.contains(':')
}

fn from_ron<T: DeserializeOwned>(
    fields: &mut Fields,
    property: &Property,
    example: &str,
    is_sound: impl Fn(&T) -> bool,
) -> Option<T> {
    let options = ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    let cause = match options.from_str(&property.value) {
        Ok(value) if is_sound(&value) => return Some(value),
        Ok(_) => "a speed, turn or radius is negative, or a number is not finite".to_owned(),
        Err(error) => error.code.to_string(),
    };
    let message = format!("cannot read `{}`: {cause}", property.name);
    fields.findings.add(Code::FileSyntax, property.span, message).help(format!("write it as `{example}`"));
    None
}

fn is_amount(number: &f32) -> bool {
    *number >= 0.0 && number.is_finite()
}

fn amount(fields: &mut Fields, field: &'static str) -> Option<f32> {
    fields.parsed(field, "a number that is not negative", |text| text.parse().ok().filter(is_amount))
}

fn referent<'a>(level: &'a Level, property: &Property) -> Option<&'a Object> {
    let objects = level.objects.iter().filter(|_| property.kind == ValueKind::Reference);
    objects.into_iter().find(|object| object.reference.as_ref() == Some(&property.value))
}

fn patrol(fields: &mut Fields, level: &Level, field: &'static str, route: &Property) -> Option<Motion> {
    let (written, points) = if is_ron(route) {
        let is_sound = |patrol: &Patrol| {
            patrol.points.iter().all(|(x, y)| x.is_finite() && y.is_finite())
                && [patrol.speed, patrol.turn, patrol.radius].iter().flatten().all(is_amount)
        };
        let written = from_ron(fields, route, "(points: [(10, 10), (400, 10)], speed: 2.5)", is_sound)?;
        let points = written.points.iter().map(|&value| Spanned { value, span: route.span }).collect();
        (written, points)
    } else {
        (Patrol::default(), points(fields, level, field, route))
    };
    Some(Motion {
        span: fields.object.span,
        speed: amount(fields, "patrol.speed").or(written.speed).unwrap_or(Motion::PATROL_SPEED),
        turn: amount(fields, "patrol.turn").or(written.turn).unwrap_or(Motion::PATROL_TURN),
        seeks: Seeks::Points {
            points,
            radius: amount(fields, "patrol.radius").or(written.radius).unwrap_or(Motion::PATROL_RADIUS),
            looping: fields.flag("patrol.looping") || written.looping,
        },
    })
}

/// Pixels, one point a line; or LDtk's points, which are cells; or a line drawn in Tiled.
fn points(fields: &mut Fields, level: &Level, field: &'static str, route: &Property) -> Vec<Spanned<(f32, f32)>> {
    let point = |(x, y): (f64, f64), span: Span| Spanned { value: (x as f32, y as f32), span };
    if let Some(Object { shape, span, .. }) = referent(level, route)
        && let Outline::Polyline(points) | Outline::Polygon(points) = &shape.outline
    {
        return points.iter().map(|(x, y)| point((shape.at.0 + x, shape.at.1 + y), *span)).collect();
    }
    let scale = if route.kind == ValueKind::Cell { level.geometry().tile() } else { (1.0, 1.0) };
    let mut points = Vec::new();
    for line in fields.lines(field) {
        match pair::<String>(line.text).and_then(|(x, y)| measure(&x).zip(measure(&y))) {
            Some((x, y)) => points.push(point((x * scale.0, y * scale.1), line.span())),
            None => fields.fault(
                line.span(),
                field,
                line.text,
                "one point a line, such as `400,10`, or refer to a polyline",
            ),
        }
    }
    points
}

fn follow(fields: &mut Fields, level: &Level, target: &Property) -> Option<Motion> {
    let is_sound = |follow: &Follow| [follow.speed, follow.turn].iter().flatten().all(is_amount);
    let written = match referent(level, target) {
        _ if is_ron(target) => from_ron(fields, target, "(target: \"guard\", speed: 2)", is_sound)?,
        Some(object) => {
            let id = object.properties.iter().find(|property| property.name == "id");
            Follow { target: id.map_or(&object.name, |id| &id.value).clone(), ..Follow::default() }
        }
        None => Follow { target: target.value.trim().to_owned(), ..Follow::default() },
    };
    Some(Motion {
        span: fields.object.span,
        speed: amount(fields, "follow.speed").or(written.speed).unwrap_or(Motion::FOLLOW_SPEED),
        turn: amount(fields, "follow.turn").or(written.turn).unwrap_or(Motion::FOLLOW_TURN),
        seeks: match written.target.as_str() {
            "player" => Seeks::Player,
            entity => Seeks::Entity(Address::parse(entity, target.span)),
        },
    })
}
