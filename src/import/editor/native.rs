//! Entities written in an editor: an object whose class is an entity's name, with its fields as properties.

use super::fields::{Fields, pair};
use super::{ALLOW, Level, Object, Property, motion};
use crate::diagnostic::{Findings, Spanned};
use crate::import::Context;
use crate::script::normalized;
use crate::world::{Building, Entity, EntityKind, Gender, Lock, Npc, Thing};

const COMMON_FIELDS: &[&str] = &["id", "at", "size", "name", "sprite", "info", "when"];

fn own_fields(class: &str) -> Option<&'static [&'static str]> {
    Some(match class {
        "Spot" | "Bridge" => &[],
        "Warp" => &["to", "run"],
        "Pickup" => &["item", "count", "run"],
        "Chest" => &["items", "key", "keep_key", "pick", "run", "opens_when", "locked_text"],
        "Door" => &["key", "keep_key", "pick", "run", "opens_when", "locked_text"],
        "Npc" => &["talk", "quests", "steal", "actor", "faction", "names", "gender", "seed"],
        "Building" => &["door", "to", "quality"],
        "Thing" => &["solid", "touch", "grab", "once"],
        _ => return None,
    })
}

/// Whether the object's class is an entity's name, and each of its properties a field of that entity.
fn fits(object: &Object) -> bool {
    own_fields(&object.class).is_some_and(|own| {
        let is_field = |property: &Property| {
            COMMON_FIELDS.iter().chain(own).any(|field| property.name == *field)
                || property.name.eq_ignore_ascii_case(ALLOW)
                || object.class == "Npc" && motion::is_field(property)
        };
        object.properties.0.iter().all(is_field)
    })
}

/// `None` if the object is the game's own: it has other properties, or lacks a required one.
pub fn entity(object: &Object, level: &Level, context: &Context, findings: &mut Findings) -> Option<Entity> {
    if !fits(object) {
        return None;
    }
    let mut fields = Fields { object, context, findings };
    let kind = kind(&mut fields, level)?;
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
    Some(Entity {
        id: fields.string("id").or(own_name).map(|id| id.map(|id| normalized(&id).into_owned())),
        name: fields.string("name").map(|name| name.value),
        sprite: fields.name("sprite"),
        info: fields.text("info"),
        when: fields.condition("when"),
        ..Entity::new(kind, area, object.span)
    })
}

fn kind(fields: &mut Fields, level: &Level) -> Option<EntityKind> {
    Some(match fields.object.class.as_str() {
        "Spot" => EntityKind::Spot,
        "Bridge" => EntityKind::Bridge,
        "Warp" => EntityKind::Warp { to: fields.destination("to")?, run: fields.effects("run") },
        "Pickup" => EntityKind::Pickup {
            item: fields.name("item")?,
            count: fields.count("count").unwrap_or(1),
            run: fields.effects("run"),
        },
        "Chest" => EntityKind::Chest(lock(fields)),
        "Door" => EntityKind::Door(lock(fields)),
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

fn lock(fields: &mut Fields) -> Box<Lock> {
    Box::new(Lock {
        items: fields.items("items"),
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
