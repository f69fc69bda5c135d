//! Move routes.

use super::fields::Fields;
use super::parameters::{Misfit, Parameters};
use crate::world::Direction::{Down, Left, Right, Up};
use crate::world::rpgmaker::{Asset, CharacterImage, Look, Route, RouteStep};

/// Adds the images and sounds that it names to `assets`.
pub fn read(fields: Fields, assets: &mut Vec<Asset>) -> Result<Route, Misfit> {
    if !fields.member("list").is_some_and(|list| list.json.is_list()) {
        return Err(Misfit("has no list of steps".to_owned()));
    }
    let lower = |(number, written): (usize, Fields)| {
        step(written, assets).map_err(|misfit| Misfit(format!("has a step {number} that {misfit}")))
    };
    Ok(Route {
        steps: (1..).zip(fields.list("list")).map(lower).collect::<Result<_, _>>()?,
        repeats: fields.flag("repeat"),
        skippable: fields.flag("skippable"),
        waits: fields.flag("wait"),
    })
}

fn step(written: Fields, assets: &mut Vec<Asset>) -> Result<RouteStep, Misfit> {
    let (code, parameters) = (written.whole("code") as usize, Parameters::of(written));
    // A jump of more tiles than any map has would only make its frames overflow.
    let distance = |index| parameters.integer(index).map(|tiles| tiles.clamp(-10_000, 10_000));
    Ok(match code {
        0 => RouteStep::End,
        1..=4 => RouteStep::Move([Down, Left, Right, Up][code - 1]),
        5..=8 => RouteStep::MoveDiagonally([Left, Right][(code - 5) % 2], [Down, Up][(code - 5) / 2]),
        9 => RouteStep::MoveAtRandom,
        10 => RouteStep::MoveTowardPlayer,
        11 => RouteStep::MoveAwayFromPlayer,
        12 => RouteStep::StepForward,
        13 => RouteStep::StepBackward,
        14 => RouteStep::Jump(distance(0)?, distance(1)?),
        15 => RouteStep::Wait(parameters.integer(0)?),
        16..=19 => RouteStep::Face([Down, Left, Right, Up][code - 16]),
        20 => RouteStep::TurnRight,
        21 => RouteStep::TurnLeft,
        22 => RouteStep::TurnAround,
        23 => RouteStep::TurnRightOrLeft,
        24 => RouteStep::TurnAtRandom,
        25 => RouteStep::TurnTowardPlayer,
        26 => RouteStep::TurnAwayFromPlayer,
        27 | 28 => RouteStep::Switch(parameters.whole(0)?, code == 27),
        29 => RouteStep::Speed(parameters.number(0)? as i8),
        30 => RouteStep::Frequency(parameters.number(0)? as i8),
        35 | 36 => RouteStep::DirectionFix(code == 35),
        37 | 38 => RouteStep::Through(code == 37),
        39 | 40 => RouteStep::Look(Look::Transparent(code == 39)),
        41 => {
            let image = parameters.image(0, "img/characters");
            assets.extend(image.clone());
            RouteStep::Look(Look::Image(CharacterImage::new(image, parameters.optional(1))))
        }
        42 => RouteStep::Look(Look::Opacity(parameters.optional(0).clamp(0, 255) as u8)),
        44 => {
            assets.extend(parameters.sound(0, "audio/se")?);
            RouteStep::Cosmetic
        }
        45 => RouteStep::Opaque(parameters.text(0)?.into()),
        _ => RouteStep::Cosmetic,
    })
}
