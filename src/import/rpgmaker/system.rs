//! `System.json`.

use super::fields::Fields;
use crate::diagnostic::{Findings, Span};
use crate::import::editor::Fatal;
use crate::script::Tile;
use crate::world::rpgmaker::{CharacterImage, Edition, MapTile, System, TextSettings};

const VEHICLES: [&str; 3] = ["boat", "ship", "airship"];
/// The cursor, OK, cancel and buzzer sounds, which the engine loads as it starts.
const PRELOADED_SOUNDS: usize = 4;

pub fn broken(span: Span) -> (System, Edition) {
    (System { span, broken: true, screen: (816.0, 624.0), tile_size: 48.0, ..System::default() }, Edition::Mv)
}

pub fn read(fields: Fields, _: &mut Findings) -> Result<(System, Edition), Fatal> {
    const NOUN: &str = "game";
    let names = |key| fields.required_list(NOUN, key).map(|names| names.map(own_text).collect());
    let advanced = fields.member("advanced");
    let or_default = |number: Option<f64>, default: f64| number.filter(|&number| number > 0.0).unwrap_or(default);
    let screen_side = |key, default| or_default(advanced.map(|advanced| advanced.number(key)), default);
    let terms = fields.member("terms");
    let message = |key| terms.and_then(|terms| terms.member("messages")).map(|all| all.text(key)).unwrap_or_default();
    let mut system = System {
        span: Span::whole_file(fields.source.id),
        title: fields.text("gameTitle"),
        start: start_of(fields),
        start_span: fields.required(NOUN, "startMapId")?.span(),
        party: fields.wholes("partyMembers"),
        switches: names("switches")?,
        variables: names("variables")?,
        vehicles: VEHICLES.map(|key| fields.member(key).map(start_of).unwrap_or_default()),
        vehicle_images: VEHICLES.map(|key| fields.member(key).and_then(image_of)),
        starts_transparent: fields.flag("optTransparent"),
        shows_followers: fields.flag("optFollowers"),
        floors_can_kill: fields.flag("optFloorDeath"),
        poison_can_kill: fields.flag("optSlipDeath"),
        equipment_slots: fields.list("equipTypes").count().saturating_sub(1) as u32,
        screen: (screen_side("screenWidth", 816.0), screen_side("screenHeight", 624.0)),
        tile_size: or_default(advanced.map(|_| fields.number("tileSize")), 48.0),
        text: TextSettings {
            locale: fields.text("locale"),
            font_file: advanced.map(|advanced| advanced.text("mainFontFilename")).unwrap_or_default(),
            font_size: or_default(advanced.map(|advanced| advanced.number("fontSize")), 26.0),
            interface_width: screen_side("uiAreaWidth", 816.0),
        },
        level_word: terms.and_then(|terms| terms.list("basic").next()).map(own_text).unwrap_or_default(),
        level_up_message: message("levelUp"),
        new_skill_message: message("obtainSkill"),
        is_side_view: fields.flag("optSideView"),
        ..System::default()
    };
    add_assets(fields, &mut system);
    Ok((system, if advanced.is_some() { Edition::Mz } else { Edition::Mv }))
}

fn own_text(value: Fields) -> String {
    value.json.text().unwrap_or_default().to_owned()
}

fn start_of(fields: Fields) -> MapTile {
    let tile = Tile::new(fields.number("startX") as i32, fields.number("startY") as i32);
    MapTile { map: fields.whole("startMapId"), tile }
}

fn image_of(vehicle: Fields) -> Option<CharacterImage> {
    CharacterImage::new(vehicle.image("characterName", "img/characters"), vehicle.number("characterIndex") as i32)
}

fn add_assets(fields: Fields, system: &mut System) {
    system.assets.extend(fields.image("title1Name", "img/titles1"));
    system.assets.extend(fields.image("title2Name", "img/titles2"));
    system.assets.extend(fields.sound("titleBgm", "audio/bgm"));
    system.occasional_assets.extend(fields.sound("battleBgm", "audio/bgm"));
    for key in ["victoryMe", "defeatMe", "gameoverMe"] {
        system.occasional_assets.extend(fields.sound(key, "audio/me"));
    }
    for (index, sound) in fields.list("sounds").enumerate() {
        let assets = if index < PRELOADED_SOUNDS { &mut system.assets } else { &mut system.occasional_assets };
        assets.extend(sound.image("name", "audio/se"));
    }
    for vehicle in VEHICLES.into_iter().filter_map(|key| fields.member(key)) {
        // Every map makes a sprite for each vehicle, wherever that is.
        system.assets.extend(vehicle.image("characterName", "img/characters"));
        if vehicle.whole("startMapId") > 0 {
            system.occasional_assets.extend(vehicle.sound("bgm", "audio/bgm"));
        }
    }
}
