//! One row of each table of the database.

use super::command;
use super::fields::{Fields, asset};
use crate::import::editor::Fatal;
use crate::world::rpgmaker::*;

/// Plugins raise the editor's 99. A larger one is damage, and would make levelling up take very long.
const HIGHEST_LEVEL: u32 = 9999;
const CALLS_COMMON_EVENT: u32 = 44;

fn traits(row: Fields) -> Vec<Trait> {
    let lower =
        |each: Fields| Trait { code: each.whole("code"), id: each.whole("dataId"), value: each.number("value") };
    row.list("traits").map(lower).collect()
}

pub fn actor(row: Fields) -> Result<Actor, Fatal> {
    Ok(Actor {
        class: row.whole("classId"),
        level: row.whole("initialLevel").min(HIGHEST_LEVEL),
        max_level: row.whole("maxLevel").min(HIGHEST_LEVEL),
        equipment: row.wholes("equips"),
        traits: traits(row),
        character_image: row.image("characterName", "img/characters"),
        character_index: row.number("characterIndex") as i32,
        face: row.image("faceName", "img/faces"),
    })
}

pub fn class(row: Fields) -> Result<Class, Fatal> {
    let curve = row.numbers("expParams");
    Ok(Class {
        experience_curve: std::array::from_fn(|index| curve.get(index).copied().unwrap_or(0.0)),
        parameters: row.list("params").map(Fields::own_numbers).collect(),
        learnings: row.list("learnings").map(|each| (each.whole("level"), each.whole("skillId"))).collect(),
        traits: traits(row),
    })
}

pub fn usable(row: Fields) -> Result<Usable, Fatal> {
    let calls = row.list("effects").filter(|effect| effect.whole("code") == CALLS_COMMON_EVENT);
    Ok(Usable {
        item_type: row.whole("itypeId"),
        price: row.number("price"),
        is_consumed: row.flag("consumable"),
        works_from_menu: matches!(row.whole("occasion"), 0 | 2),
        common_events: calls.map(|effect| effect.whole("dataId")).collect(),
        formula: row.member("damage").map(|damage| damage.text("formula")).unwrap_or_default(),
    })
}

pub fn equipment(row: Fields) -> Result<Equipment, Fatal> {
    Ok(Equipment {
        price: row.number("price"),
        slot_type: row.whole("etypeId"),
        category: row.whole("wtypeId").max(row.whole("atypeId")),
        parameters: row.numbers("params"),
        traits: traits(row),
    })
}

pub fn enemy(row: Fields) -> Result<Enemy, Fatal> {
    let drop = |entry: Fields| {
        let kind = *GoodsKind::ALL.get(entry.whole("kind").checked_sub(1)? as usize)?;
        Some((Goods { kind, id: entry.whole("dataId") }, entry.number("denominator")))
    };
    Ok(Enemy {
        experience: row.number("exp"),
        gold: row.number("gold"),
        parameters: row.numbers("params"),
        drops: row.list("dropItems").filter_map(drop).collect(),
        battler: row.text("battlerName"),
    })
}

pub fn troop(row: Fields) -> Result<Troop, Fatal> {
    let member = |member: Fields| TroopMember { enemy: member.whole("enemyId"), is_hidden: member.flag("hidden") };
    let page = |page: Fields| Ok(TroopPage { span: page.span(), commands: command::list(page, "page")? });
    let pages = row.list("pages").take(u16::MAX.into()).map(page).collect::<Result<_, Fatal>>()?;
    Ok(Troop { members: row.list("members").map(member).collect(), pages })
}

pub fn state(row: Fields) -> Result<StateKind, Fatal> {
    Ok(StateKind {
        priority: row.number("priority") as i32,
        restriction: row.whole("restriction"),
        ends_by_restriction: row.flag("removeByRestriction"),
        ends_with_turn: row.whole("autoRemovalTiming") == 2,
        turns: (row.number("minTurns") as i32, row.number("maxTurns") as i32),
        ends_after_steps: row.flag("removeByWalking").then(|| row.whole("stepsToRemove")),
        added_message: row.text("message1"),
        removed_message: row.text("message4"),
        traits: traits(row),
    })
}

pub fn animation(row: Fields) -> Result<Animation, Fatal> {
    let images = ["animation1Name", "animation2Name"].into_iter().filter_map(|key| row.image(key, "img/animations"));
    let sounds = row.list("timings").chain(row.list("soundTimings")).filter_map(|each| each.sound("se", "audio/se"));
    Ok(Animation {
        frames: row.member("frames").map(|frames| frames.json.items().len() as u32),
        assets: images.chain(sounds).collect(),
    })
}

pub fn tileset(row: Fields) -> Result<Tileset, Fatal> {
    let sheets = row.list("tilesetNames").map(|name| asset("img/tilesets", name.json.text()?));
    Ok(Tileset { flags: row.tiles("flags"), sheets: sheets.collect() })
}

pub fn common_event(row: Fields) -> Result<CommonEvent, Fatal> {
    let trigger = match row.whole("trigger") {
        1 => Some(Trigger::Autorun),
        2 => Some(Trigger::Parallel),
        _ => None,
    };
    Ok(CommonEvent { trigger, switch: row.whole("switchId"), commands: command::list(row, "common event")? })
}
