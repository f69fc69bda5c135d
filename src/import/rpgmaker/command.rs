//! Lists of event commands. The numbers here are the editor's codes, and the places of their parameters.

use std::sync::Arc;

use super::fields::Fields;
use super::parameters::{Misfit, Parameters};
use super::route;
use crate::import::editor::Fatal;
use crate::world::rpgmaker::*;

const SCRIPT: u16 = 355;
const MORE_SCRIPT: u16 = 655;
/// The editor has room for 5,000 switches and as many variables. A range is cut off far beyond that.
const HIGHEST_ID: u32 = 100_000;
const VEHICLES: [usize; 3] = [0, 1, 2];

/// The `list` of a page or a common event.
pub fn list(owner: Fields, noun: &str) -> Result<Vec<Command>, Fatal> {
    let written: Vec<Fields> = owner.required_list(noun, "list")?.collect();
    let mut commands = Vec::with_capacity(written.len());
    for (index, &fields) in written.iter().enumerate() {
        fields.required("command", "code")?;
        let (code, mut assets) = (fields.whole("code").min(u16::MAX.into()) as u16, Vec::new());
        let op = match code {
            SCRIPT => script(fields, &written[index + 1..]),
            _ => op(code, &Parameters::of(fields), &mut assets),
        };
        commands.push(Command {
            code,
            indent: fields.number("indent") as u16,
            span: fields.span(),
            op: op.unwrap_or_else(|misfit| Op::Malformed(misfit.0.into())),
            assets: assets.into(),
            look: look(code, fields).map(Box::new),
        });
    }
    Ok(commands)
}

fn script(first: Fields, following: &[Fields]) -> Result<Op, Misfit> {
    let more = following.iter().copied().take_while(|line| line.whole("code") == u32::from(MORE_SCRIPT));
    let lines: Vec<&str> =
        [first].into_iter().chain(more).map(|line| Parameters::of(line).text(0)).collect::<Result<_, _>>()?;
    Ok(Op::Opaque(lines.join("\n").into()))
}

fn op(code: u16, p: &Parameters, assets: &mut Vec<Asset>) -> Result<Op, Misfit> {
    add_assets(code, p, assets)?;
    let wait_if = |flag: usize, frames: usize| Ok(if p.flag(flag) { Op::Wait(p.whole(frames)?) } else { Op::Nothing });
    Ok(match code {
        101 => Op::ShowText,
        102 => choices(p)?,
        103 => Op::InputNumber { variable: p.whole(0)?, digits: p.whole(1)? },
        // The first editors had no choice of type, and offered the key items.
        104 => Op::SelectItem { variable: p.whole(0)?, item_type: if p.optional(1) == 0 { 2 } else { p.whole(1)? } },
        105 => Op::ScrollText,
        108 | 408 => Op::Comment(p.text(0).unwrap_or_default().into()),
        109 => Op::Skip,
        111 => Op::If(condition(p)?),
        112 => Op::Loop,
        113 => Op::BreakLoop,
        115 => Op::Exit,
        117 => Op::Call(p.whole(0)?),
        118 => Op::Label(p.text(0)?.into()),
        119 => Op::Jump(p.text(0)?.into()),
        121 => Op::Switches { ids: p.whole(0)?..=p.whole(1)?.min(HIGHEST_ID), on: p.is_zero(2)? },
        122 => variables(p)?,
        123 => Op::SelfSwitch { letter: p.letter(0)?, on: p.is_zero(1)? },
        124 => Op::Timer(if p.is_zero(0)? { Some(p.whole(1)?) } else { None }),
        125 => Op::Gold(amount(p, 0)?),
        126..=128 => {
            let goods = Goods { kind: GoodsKind::ALL[usize::from(code - 126)], id: p.whole(0)? };
            Op::Goods { goods, amount: amount(p, 1)?, with_equipped: code != 126 && p.flag(4) }
        }
        129 => Op::Party { actor: p.whole(0)?, joins: p.is_zero(1)?, resets: p.flag(2) },
        135 => Op::MenuAccess(!p.is_zero(0)?),
        136 => Op::Encounters(!p.is_zero(0)?),
        201 => Op::Transfer { to: location(p, 0)?, facing: direction_of_key(p.optional(4)) },
        202 => Op::PlaceVehicle { vehicle: p.one_of(0, &VEHICLES)?, to: location(p, 1)? },
        203 => Op::PlaceEvent { who: subject(p, 0)?, to: position(p, 1)?, facing: direction_of_key(p.optional(4)) },
        204 => {
            let direction = direction_of_key(p.integer(0)?);
            Op::Scroll { direction, distance: p.number(1)?, speed: p.integer(2)?, waits: p.flag(3) }
        }
        205 => Op::Route { who: subject(p, 0)?, route: Box::new(route::read(p.object(1, "a route")?, assets)?) },
        206 => Op::Board,
        212 => Op::Animation { who: subject(p, 0)?, id: p.whole(1)?, waits: p.flag(2) },
        213 => Op::Balloon { who: subject(p, 0)?, id: p.whole(1)?, waits: p.flag(2) },
        214 => Op::Erase,
        216 => Op::ShowFollowers(p.is_zero(0)?),
        217 => Op::Gather,
        221 | 222 => Op::Fade,
        223 | 224 => wait_if(2, 1)?,
        225 | 234 | 236 => wait_if(3, 2)?,
        230 => Op::Wait(p.whole(0)?),
        232 => wait_if(11, 10)?,
        261 => Op::Movie,
        282 => Op::Tileset(p.whole(0)?),
        285 => Op::LocationInfo { variable: p.whole(0)?, info: p.whole(1)?, at: position(p, 2)? },
        301 => {
            let troop = if p.integer(0)? >= 2 { None } else { Some(source(p, 0, 1)?) };
            Op::Battle { troop, can_escape: p.flag(2), can_lose: p.flag(3) }
        }
        302 => Op::Shop(ware(p)?),
        303 => Op::NameInput(p.whole(0)?),
        311..=318 | 326 => Op::Actor { who: source(p, 0, 1)?, change: actor_change(code, p)? },
        // These name one actor, and the number 0 is nobody rather than the party.
        319..=322 if p.is_zero(0)? => Op::Nothing,
        319..=322 => Op::Actor { who: Source::Constant(p.number(0)?), change: actor_change(code, p)? },
        351 | 352 => Op::OpenScreen,
        353 => Op::GameOver,
        354 => Op::Title,
        356 => Op::Opaque(p.text(0)?.into()),
        357 => {
            let arguments = p.object(3, "arguments").map_or("", |arguments| arguments.json.written);
            Op::Opaque(format!("{} {} {arguments}", p.text(0)?, p.text(1)?).trim_end_matches(" {}").into())
        }
        401 | 405 => Op::Line(p.text(0).unwrap_or_default().into()),
        402 => Op::WhenChoice(p.integer(0)?),
        403 => Op::WhenCancel,
        411 => Op::Else,
        413 => Op::RepeatAbove,
        601..=603 => Op::IfBattle(BattleOutcome::ALL[usize::from(code - 601)]),
        605 => Op::MoreWares(ware(p)?),
        _ => Op::Nothing,
    })
}

fn add_assets(code: u16, p: &Parameters, assets: &mut Vec<Asset>) -> Result<(), Misfit> {
    let named = match code {
        101 => [p.image(0, "img/faces"), None],
        132 | 241 => [p.sound(0, "audio/bgm")?, None],
        133 | 139 | 249 => [p.sound(0, "audio/me")?, None],
        140 => [p.sound(1, "audio/bgm")?, None],
        231 => [p.image(1, "img/pictures"), None],
        245 => [p.sound(0, "audio/bgs")?, None],
        250 => [p.sound(0, "audio/se")?, None],
        283 => [p.image(0, "img/battlebacks1"), p.image(1, "img/battlebacks2")],
        284 => [p.image(0, "img/parallaxes"), None],
        322 => [p.image(1, "img/characters"), p.image(3, "img/faces")],
        323 => [p.image(1, "img/characters"), None],
        _ => return Ok(()),
    };
    assets.extend(named.into_iter().flatten());
    Ok(())
}

fn look(code: u16, command: Fields) -> Option<(Wearer, Look)> {
    let p = matches!(code, 211 | 322 | 323).then(|| Parameters::of(command))?;
    let image = Look::Image(CharacterImage::new(p.image(1, "img/characters"), p.optional(2)));
    Some(match code {
        211 => (Wearer::Player, Look::Transparent(p.optional(0) == 0)),
        322 => (Wearer::Actor(p.whole(0).ok()?), image),
        _ => (Wearer::Vehicle(p.one_of(0, &VEHICLES).ok()?), image),
    })
}

fn choices(p: &Parameters) -> Result<Op, Misfit> {
    const NOT_ALLOWED: i32 = -1;
    const OWN_BRANCH: i32 = -2;
    let texts = p.texts(0)?;
    let cancel = match p.optional(1) {
        NOT_ALLOWED => None,
        answer if answer >= texts.len() as i32 => Some(OWN_BRANCH),
        answer => Some(answer),
    };
    Ok(Op::Choices(Arc::new(Choices { texts, cancel })))
}

/// The parameter at `kind` says whether the one at `value` is a constant or a variable.
fn source(p: &Parameters, kind: usize, value: usize) -> Result<Source, Misfit> {
    Ok(if p.is_zero(kind)? { Source::Constant(p.number(value)?) } else { Source::Variable(p.whole(value)?) })
}

fn amount(p: &Parameters, first: usize) -> Result<Amount, Misfit> {
    Ok(Amount { decreases: !p.is_zero(first)?, size: source(p, first + 1, first + 2)? })
}

fn location(p: &Parameters, kind: usize) -> Result<Location, Misfit> {
    Ok(Location { map: source(p, kind, kind + 1)?, x: source(p, kind, kind + 2)?, y: source(p, kind, kind + 3)? })
}

fn position(p: &Parameters, kind: usize) -> Result<Position, Misfit> {
    Ok(match p.integer(kind)? {
        0 | 1 => Position::Tile(source(p, kind, kind + 1)?, source(p, kind, kind + 2)?),
        _ => Position::Of(subject(p, kind + 1)?),
    })
}

fn subject(p: &Parameters, index: usize) -> Result<Subject, Misfit> {
    Ok(match p.integer(index)? {
        ..0 => Subject::Player,
        0 => Subject::ThisEvent,
        id => Subject::Event(id as u32),
    })
}

fn ware(p: &Parameters) -> Result<Ware, Misfit> {
    let goods = Goods { kind: p.one_of(0, &GoodsKind::ALL)?, id: p.whole(1)? };
    Ok(Ware { goods, price: if p.is_zero(2)? { None } else { Some(p.number(3)?) } })
}

fn condition(p: &Parameters) -> Result<Condition, Misfit> {
    use Comparison::*;
    Ok(match p.integer(0)? {
        0 => Condition::Switch { id: p.whole(1)?, on: p.is_zero(2)? },
        1 => {
            let comparison = p.one_of(4, &[Equal, AtLeast, AtMost, More, Less, NotEqual])?;
            Condition::Variable { id: p.whole(1)?, comparison, other: source(p, 2, 3)? }
        }
        2 => Condition::SelfSwitch { letter: p.letter(1)?, on: p.is_zero(2)? },
        3 => Condition::Timer { comparison: if p.is_zero(2)? { AtLeast } else { AtMost }, seconds: p.number(1)? },
        4 => Condition::Actor { actor: p.whole(1)?, test: actor_test(p)? },
        5 => Condition::Enemy { index: p.whole(1)?, state: if p.is_zero(2)? { None } else { Some(p.whole(3)?) } },
        6 => Condition::Facing { who: subject(p, 1)?, direction: direction_of_key(p.integer(2)?) },
        7 => Condition::Gold { comparison: p.one_of(2, &[AtLeast, AtMost, Less])?, amount: p.number(1)? },
        kind @ 8..=10 => {
            let goods = Goods { kind: GoodsKind::ALL[kind as usize - 8], id: p.whole(1)? };
            Condition::Has { goods, with_equipped: kind != 8 && p.flag(2) }
        }
        11 => Condition::Button { button: Button::from_name(p.text(1)?), just_pressed: p.optional(2) == 1 },
        12 => Condition::Opaque(p.text(1)?.into()),
        13 => Condition::Riding(p.one_of(1, &VEHICLES)?),
        _ => return Err(p.misfit(0, "a number from 0 to 13")),
    })
}

fn actor_test(p: &Parameters) -> Result<ActorTest, Misfit> {
    Ok(match p.integer(2)? {
        0 => ActorTest::InParty,
        1 => ActorTest::Name(p.text(3)?.into()),
        2 => ActorTest::Class(p.whole(3)?),
        3 => ActorTest::Skill(p.whole(3)?),
        4 => ActorTest::Wears(Goods { kind: GoodsKind::Weapon, id: p.whole(3)? }),
        5 => ActorTest::Wears(Goods { kind: GoodsKind::Armor, id: p.whole(3)? }),
        6 => ActorTest::State(p.whole(3)?),
        _ => return Err(p.misfit(2, "a number from 0 to 6")),
    })
}

fn variables(p: &Parameters) -> Result<Op, Misfit> {
    use Operator::*;
    let operand = match p.integer(3)? {
        0 | 1 => Operand::Plain(source(p, 3, 4)?),
        2 => Operand::Random(p.number(4)?, p.number(5)?),
        3 => game_data(p)?,
        4 => Operand::Opaque(p.text(4)?.into()),
        _ => return Err(p.misfit(3, "a number from 0 to 4")),
    };
    let operator = p.one_of(2, &[Set, Add, Subtract, Multiply, Divide, Remainder])?;
    Ok(Op::Variables { ids: p.whole(0)?..=p.whole(1)?.min(HIGHEST_ID), operator, operand })
}

fn game_data(p: &Parameters) -> Result<Operand, Misfit> {
    Ok(match (p.integer(4)?, p.whole(5)?) {
        (kind @ 0..=2, id) => Operand::Count(Goods { kind: GoodsKind::ALL[kind as usize], id }),
        (3, actor) => Operand::Actor { actor, stat: p.whole(6)? },
        (4, index) => Operand::Enemy { index, stat: p.whole(6)? },
        (5, _) => Operand::Character { who: subject(p, 5)?, stat: p.whole(6)? },
        (6, place) => Operand::Member(place),
        (7, 0) => Operand::MapId,
        (7, 1) => Operand::PartySize,
        (7, 2) => Operand::Gold,
        (7, 3) => Operand::Steps,
        (7, 4) => Operand::PlayTime,
        (7, 5) => Operand::Timer,
        (7, 7) => Operand::Battles,
        (7, 8) => Operand::Wins,
        (7, 9) => Operand::Escapes,
        (7 | 8, _) => Operand::Unplayed,
        _ => return Err(p.misfit(4, "a number from 0 to 8")),
    })
}

fn actor_change(code: u16, p: &Parameters) -> Result<ActorChange, Misfit> {
    Ok(match code {
        311 => ActorChange::Hp { amount: amount(p, 2)?, can_kill: p.flag(5) },
        312 => ActorChange::Mp(amount(p, 2)?),
        313 => ActorChange::State { state: p.whole(3)?, adds: p.is_zero(2)? },
        314 => ActorChange::RecoverAll,
        315 => ActorChange::Experience { amount: amount(p, 2)?, announces: p.flag(5) },
        316 => ActorChange::Level { amount: amount(p, 2)?, announces: p.flag(5) },
        317 => ActorChange::Parameter { parameter: p.one_of(2, &[0, 1, 2, 3, 4, 5, 6, 7])?, amount: amount(p, 3)? },
        318 => ActorChange::Skill { skill: p.whole(3)?, learns: p.is_zero(2)? },
        319 => ActorChange::Equip { slot: p.whole(1)?, id: p.whole(2)? },
        320 => ActorChange::Name(p.text(1)?.into()),
        321 => ActorChange::Class { class: p.whole(1)?, keeps_experience: p.flag(2) },
        322 => ActorChange::Image { is_object: p.image(1, "img/characters").is_some_and(|image| image.is_object()) },
        _ => ActorChange::Tp(amount(p, 2)?),
    })
}
