//! `MapNNN.json`.

use super::fields::Fields;
use super::{command, numbered_rows, route};
use crate::diagnostic::{Code, Finding, Findings, Span};
use crate::import::editor::Fatal;
use crate::script::Tile;
use crate::world::Direction;
use crate::world::rpgmaker::*;

const LAYERS: usize = 6;
const DRAWN_LAYERS: usize = 4;
/// The editor allows 256, and tools that go beyond it stay far below this.
const LONGEST_SIDE: u32 = 2048;

pub fn read(id: u32, fields: Fields, findings: &mut Findings) -> Result<Map, Fatal> {
    let (width, height) = (side(fields, "width")?, side(fields, "height")?);
    let data_span = fields.required("map", "data")?.json.head(fields.source);
    let tiles = fields.tiles("data");
    let area = width as usize * height as usize;
    // The editor itself may leave more than the map needs, and the engine takes those that are missing for empty.
    if tiles.len() < area * DRAWN_LAYERS {
        let message = format!("the map has {} tiles, but {width}x{height} needs {}", tiles.len(), area * LAYERS);
        let help = "restore the map from version control, or open it in the editor and save it";
        findings.push(Finding::with_help(Code::MapLayerSize, data_span, message, help)).lower();
    }
    let mut events = Vec::new();
    for (event_id, row) in (0..).zip(numbered_rows(fields.required("map", "events")?, "event", findings)?) {
        events.extend(row.map(|row| event(id, event_id, row)).transpose()?);
    }
    let scroll_type = fields.whole("scrollType");
    let music = fields.sound("bgm", "audio/bgm").filter(|_| fields.flag("autoplayBgm"));
    let ambience = fields.sound("bgs", "audio/bgs").filter(|_| fields.flag("autoplayBgs"));
    let battlebacks = [("battleback1Name", "img/battlebacks1"), ("battleback2Name", "img/battlebacks2")];
    let battlebacks = battlebacks.into_iter().filter_map(|(key, folder)| fields.image(key, folder));
    Ok(Map {
        span: Span::whole_file(fields.source.id),
        broken: false,
        note: fields.text("note"),
        width,
        height,
        loops_across: matches!(scroll_type, 2 | 3),
        loops_down: matches!(scroll_type, 1 | 3),
        allows_dashing: !fields.flag("disableDashing"),
        tileset: fields.whole("tilesetId"),
        tiles,
        encounters: fields.list("encounterList").map(encounter).collect(),
        encounter_steps: fields.whole("encounterStep"),
        events,
        assets: [music, ambience, fields.image("parallaxName", "img/parallaxes")].into_iter().flatten().collect(),
        battle_assets: battlebacks.filter(|_| fields.flag("specifyBattleback")).collect(),
    })
}

fn side(fields: Fields, key: &str) -> Result<i32, Fatal> {
    let written = fields.required("map", key)?;
    match fields.whole(key) {
        0 => Err(written.misshapen(&format!("a map's `{key}` must be 1 or more"))),
        side @ 1..=LONGEST_SIDE => Ok(side as i32),
        side => {
            let message = format!("this map's `{key}` is {side}, and {LONGEST_SIDE} is the most that is read");
            Err(Box::new(Finding::with_help(Code::FileLimit, written.span(), message, "split the map")))
        }
    }
}

fn encounter(row: Fields) -> Encounter {
    let regions = row.wholes("regionSet").into_iter().map(|region| region as u16).collect();
    Encounter { troop: row.whole("troopId"), weight: row.whole("weight"), regions }
}

fn event(map: u32, id: u32, row: Fields) -> Result<Event, Fatal> {
    let pages = row.required_list("event", "pages")?.take(u16::MAX.into());
    Ok(Event {
        id,
        name: row.text("name"),
        note: row.text("note"),
        span: row.span(),
        tile: Tile::new(row.number("x") as i32, row.number("y") as i32),
        pages: pages.map(|fields| page(map, id, fields)).collect::<Result<_, _>>()?,
    })
}

fn page(map: u32, event: u32, fields: Fields) -> Result<Page, Fatal> {
    let image = fields.required("page", "image")?;
    let tile_image = image.whole("tileId") as u16;
    let trigger = match fields.whole("trigger") {
        0 => Trigger::ActionButton,
        1 => Trigger::PlayerTouch,
        2 => Trigger::EventTouch,
        3 => Trigger::Autorun,
        4 => Trigger::Parallel,
        other => return Err(fields.misshapen(&format!("this page has the trigger {other}, and the editor has 0 to 4"))),
    };
    let route = fields.member("moveRoute").map(|route| route::read(route, &mut Vec::new()));
    Ok(Page {
        span: fields.span(),
        conditions: conditions(map, event, fields.required("page", "conditions")?),
        trigger,
        priority: match fields.whole("priorityType") {
            0 => Priority::Below,
            1 => Priority::SameAsCharacters,
            _ => Priority::Above,
        },
        through: fields.flag("through"),
        direction_fix: fields.flag("directionFix"),
        direction: direction_of_key(image.number("direction") as i32).unwrap_or(Direction::Down),
        tile_image,
        character_image: image.image("characterName", "img/characters").filter(|_| tile_image == 0),
        character_index: image.number("characterIndex") as i32,
        pattern: image.whole("pattern").min(2) as u8,
        has_walking_animation: fields.flag("walkAnime"),
        movement: match fields.whole("moveType") {
            1 => AutonomousMovement::Random,
            2 => AutonomousMovement::Approach,
            3 => AutonomousMovement::Custom,
            _ => AutonomousMovement::Fixed,
        },
        speed: fields.number("moveSpeed") as i8,
        frequency: fields.number("moveFrequency") as i8,
        route: route
            .transpose()
            .map_err(|misfit| fields.misshapen(&format!("this page's route {misfit}")))?
            .unwrap_or_default(),
        commands: command::list(fields, "page")?,
    })
}

fn conditions(map: u32, event: u32, fields: Fields) -> Vec<Requirement> {
    let mut conditions = Vec::new();
    for (is_set, id) in [("switch1Valid", "switch1Id"), ("switch2Valid", "switch2Id")] {
        if fields.flag(is_set) {
            conditions.push(Requirement::on(Cell::Switch(fields.whole(id))));
        }
    }
    if fields.flag("variableValid") {
        conditions.push(Requirement {
            cell: Cell::Variable(fields.whole("variableId")),
            least: fields.number("variableValue"),
        });
    }
    if fields.flag("selfSwitchValid") {
        let letter = fields.json.string("selfSwitchCh").bytes().next().unwrap_or(b'?');
        conditions.push(Requirement::on(Cell::SelfSwitch { map, event, letter }));
    }
    if fields.flag("itemValid") {
        conditions.push(Requirement::item(fields.whole("itemId")));
    }
    if fields.flag("actorValid") {
        conditions.push(Requirement::on(Cell::Member(fields.whole("actorId"))));
    }
    conditions
}
