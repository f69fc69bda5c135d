//! Entities written in an editor: an object whose class is an entity's name, with its fields as properties.

use super::classes::{CLASSES, Class};
use super::fields::{Fields, holds, is_exactly, pair};
use super::reading::first_fit;
use super::{ALLOW, Level, Object, Property, ValueKind, custom_data, motion, near_miss};
use crate::diagnostic::{Code, Findings, Spanned};
use crate::import::Context;
use crate::script::normalized;
use crate::world::{Building, Entity, EntityKind, Gender, ItemCount, Lock, Npc, Settings, Thing};

/// The class of entity that the object's own class names, in any letter case.
pub fn class_of(object: &Object) -> Option<&'static Class> {
    CLASSES.iter().find(|class| !object.is_painted && class.name.eq_ignore_ascii_case(object.class.trim()))
}

/// Whether the object has exactly this class, its required field, and no property but its fields.
pub fn is_plain(object: &Object, class: &Class) -> bool {
    let is_field = |property: &Property| {
        class.fields().any(|(field, _)| is_exactly(property, field)) || property.name.eq_ignore_ascii_case(ALLOW)
    };
    let has = |field| {
        let filled = |found: &Property| found.kind != ValueKind::Blank && !found.value.trim().is_empty();
        object.properties.iter().any(|found| is_exactly(found, field) && filled(found))
    };
    object.class == class.name && object.properties.0.iter().all(is_field) && class.required.is_none_or(has)
}

/// Whether the object is an entity that leads somewhere, whatever the manifest says.
pub fn is_own_warp(object: &Object) -> bool {
    let leads = || object.properties.given().any(|property| property.name == "to");
    class_of(object).is_some_and(|class| is_plain(object, class) && leads())
}

/// The class of entity that the object is; `None` if it is the game's own.
pub fn claim(object: &Object, level: &Level, settings: &Settings) -> Option<&'static Class> {
    let class = class_of(object)?;
    let conventions = &settings.conventions;
    let has_fields = object.properties.given().any(|found| class.fields().any(|(field, _)| holds(found, field)));
    let is_warp = || first_fit(&conventions.warps, object, level).is_some();
    let is_spot = || first_fit(&conventions.spots, object, level).is_some_and(|(rule, _)| rule.span.is_some());
    let is_ours = match (class.name, is_plain(object, class)) {
        ("Door", true) => has_fields || !is_warp(),
        (_, true) => true,
        // With no `player`, the game is not played by this tool's rules, and its `Door` is its own.
        _ if settings.player.start.is_none() => false,
        ("Door" | "Warp", _) => !is_warp() && (has_fields || !is_spot()),
        ("Spot", _) => !is_warp() && !is_spot(),
        _ => true,
    };
    is_ours.then_some(class)
}

/// `None` if the object lacks a field that it needs, which is reported.
pub fn entity(
    object: &Object,
    class: &Class,
    level: &Level,
    context: &Context,
    findings: &mut Findings,
) -> Option<Entity> {
    near_miss::check(object, class, findings);
    let mut fields = Fields { object, context, findings };
    let Some(kind) = kind(class, &mut fields, level) else {
        // It may be in a template or class that could not be read.
        if level.objects_unsure {
            return None;
        }
        let field = class.required.unwrap_or_default();
        findings
            .add(Code::FileSyntax, object.span, format!("this `{}` lacks the field `{field}`", class.name))
            .help(format!("add the property `{field}`; if the object is the game's own, give it another class"));
        return None;
    };
    let mut area = object.shape.footprint(level.geometry());
    area.at = fields.tile("at").map_or(area.at, |at| at.value);
    let size = |text: &str| pair(text).filter(|&(width, height)| width > 0 && height > 0);
    (area.width, area.height) =
        fields.parsed("size", "a size in tiles, such as `2,1`", size).unwrap_or((area.width, area.height));
    if let EntityKind::Building(Building { door: Some(door), .. }) = &kind
        && !area.contains(door.value)
    {
        let wanted = format!("a tile of the building, which is {}x{} tiles from {}", area.width, area.height, area.at);
        fields.fault(door.span, "door", &door.value.to_string(), &wanted);
    }
    let own_name = (!object.name.is_empty()).then(|| Spanned { value: object.name.clone(), span: object.span });
    let is_games_own = |property: &&Property| {
        !class.fields().any(|(field, _)| holds(property, field)) && !property.name.eq_ignore_ascii_case(ALLOW)
    };
    let own = object.properties.given().filter(is_games_own);
    Some(Entity {
        properties: own.map(|property| (property.name.clone(), property.value.clone())).collect(),
        data: custom_data(object.properties.0.iter().filter(is_games_own)),
        editor_id: object.reference.clone(),
        id: fields.string("id").or(own_name).map(|id| id.map(|id| normalized(&id).into_owned())),
        name: fields.string("name").map(|name| name.value),
        sprite: fields.name("sprite"),
        info: fields.text("info"),
        when: fields.condition("when"),
        ..Entity::new(kind, area, object.span)
    })
}

fn kind(class: &Class, fields: &mut Fields, level: &Level) -> Option<EntityKind> {
    Some(match class.name {
        "Spot" => EntityKind::Spot,
        "Bridge" => EntityKind::Bridge,
        "Warp" => EntityKind::Warp { to: fields.destination("to")?, run: fields.effects("run") },
        "Pickup" => EntityKind::Pickup {
            item: fields.name("item")?,
            count: fields.count("count").unwrap_or(1),
            run: fields.effects("run"),
        },
        "Chest" => {
            let items = fields.items("items");
            EntityKind::Chest(lock(fields, items))
        }
        "Door" => EntityKind::Door(lock(fields, Vec::new())),
        "Npc" => EntityKind::Npc(npc(fields, level)),
        "Building" => EntityKind::Building(Building {
            door: fields.tile("door"),
            to: fields.destination("to"),
            quality: fields.parsed("quality", "a number from 1 to 20", |text| {
                text.parse().ok().filter(|quality| (1..=20).contains(quality))
            }),
        }),
        "Thing" => EntityKind::Thing(Thing {
            solid: fields.flag("solid"),
            touch: fields.effects("touch"),
            grab: fields.effects("grab"),
            once: fields.flag("once"),
        }),
        _ => return None,
    })
}

fn lock(fields: &mut Fields, items: Vec<ItemCount>) -> Box<Lock> {
    Box::new(Lock {
        items,
        key: fields.name("key"),
        keep_key: fields.flag("keep_key"),
        pick: fields.condition("pick"),
        opens_when: fields.condition("opens_when"),
        locked_text: fields.text("locked_text"),
        run: fields.effects("run"),
    })
}

fn npc(fields: &mut Fields, level: &Level) -> Box<Npc> {
    let gender = |text: &str| match text.to_ascii_lowercase().as_str() {
        "male" => Some(Gender::Male),
        "female" => Some(Gender::Female),
        _ => None,
    };
    Box::new(Npc {
        talk: fields.names("talk"),
        quests: fields.names("quests"),
        steal: fields.effects("steal"),
        actor: fields.name("actor"),
        faction: fields.name("faction"),
        names: fields.name("names"),
        gender: fields.parsed("gender", "`Male` or `Female`", gender).unwrap_or_default(),
        seed: fields.count("seed").unwrap_or(1),
        motion: motion::motion(fields, level),
    })
}
