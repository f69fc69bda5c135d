//! The entities of a `*.map.ron`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{AnyValue, Pairs, Reader, Written};
use crate::diagnostic::{Span, Spanned};
use crate::script::{Tile, normalized};
use crate::world::*;

/// Gives every variant the fields that all entities have. Serde's `flatten` would lose both the
/// spans and the check for unknown fields.
macro_rules! entities {
    ($($(#[$doc:meta])* $variant:ident { $($(#[$attribute:meta])* $field:ident: $kind:ty,)* })*) => {
        #[derive(Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields, rename = "Entity")]
        pub(super) enum EntityRon {
            $($(#[$doc])* $variant {
                at: (i32, i32),
                id: Option<Written>,
                size: Option<Spanned<(u32, u32)>>,
                name: Option<String>,
                sprite: Option<Written>,
                /// What Info says.
                info: Option<Written>,
                /// It is present only while this holds.
                when: Option<Written>,
                /// For the game's own code. It passes through to the package.
                #[serde(default)]
                properties: Pairs<AnyValue>,
                $($(#[$attribute])* $field: $kind,)*
            },)*
        }

        /// The fields that are each kind's own.
        enum Own {
            $($variant { $($field: $kind,)* },)*
        }

        impl EntityRon {
            fn split(self) -> (Common, Own) {
                match self {
                    $(EntityRon::$variant { at, id, size, name, sprite, info, when, properties, $($field,)* } => {
                        (Common { at, id, size, name, sprite, info, when, properties }, Own::$variant { $($field,)* })
                    })*
                }
            }
        }
    };
}

struct Common {
    at: (i32, i32),
    id: Option<Written>,
    size: Option<Spanned<(u32, u32)>>,
    name: Option<String>,
    sprite: Option<Written>,
    info: Option<Written>,
    when: Option<Written>,
    properties: Pairs<AnyValue>,
}

entities! {
    /// A named place.
    Spot {}
    Warp {
        to: Written,
        #[serde(default)] run: Vec<Written>,
    }
    Pickup {
        item: Written,
        count: Option<Spanned<u32>>,
        #[serde(default)] run: Vec<Written>,
    }
    Chest {
        #[serde(default)] items: Pairs<u32>,
        key: Option<Written>,
        #[serde(default)] keep_key: bool,
        pick: Option<Written>,
        opens_when: Option<Written>,
        locked_text: Option<Written>,
        #[serde(default)] run: Vec<Written>,
    }
    Door {
        key: Option<Written>,
        #[serde(default)] keep_key: bool,
        pick: Option<Written>,
        opens_when: Option<Written>,
        locked_text: Option<Written>,
        #[serde(default)] run: Vec<Written>,
    }
    Npc {
        #[serde(default)] talk: Vec<Written>,
        #[serde(default)] quests: Vec<Written>,
        #[serde(default)] steal: Vec<Written>,
        actor: Option<Written>,
        faction: Option<Written>,
        names: Option<Written>,
        gender: Option<Gender>,
        seed: Option<u32>,
        patrol: Option<Spanned<PatrolRon>>,
        follow: Option<Spanned<FollowRon>>,
    }
    Building {
        door: Option<Spanned<(i32, i32)>>,
        to: Option<Written>,
        quality: Option<Spanned<u32>>,
    }
    /// Holes under it can be walked on.
    Bridge {}
    Thing {
        #[serde(default)] solid: bool,
        #[serde(default)] touch: Vec<Written>,
        #[serde(default)] grab: Vec<Written>,
        #[serde(default)] once: bool,
    }
}

/// In pixels, pixels a tick and radians a tick.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "Patrol")]
pub(super) struct PatrolRon {
    points: Vec<Spanned<(f32, f32)>>,
    speed: Option<Spanned<f32>>,
    turn: Option<Spanned<f32>>,
    radius: Option<Spanned<f32>>,
    #[serde(default)]
    looping: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "Follow")]
pub(super) struct FollowRon {
    /// An entity of the same map, or `"player"`.
    target: Written,
    speed: Option<Spanned<f32>>,
    turn: Option<Spanned<f32>>,
}

impl EntityRon {
    pub(super) fn lower(self, span: Span, reader: &mut Reader) -> Entity {
        let (common, own) = self.split();
        let size = common.size.and_then(|size| {
            reader.positive(size.map(|(width, height)| width.min(height)), "size").map(|_| size.value)
        });
        let (width, height) = size.unwrap_or((1, 1));
        let area = Area::new(Tile::new(common.at.0, common.at.1), width, height);
        Entity {
            id: common.id.map(|id| id.map(|id| normalized(&id).into_owned())),
            name: common.name,
            sprite: reader.optional_name(common.sprite),
            info: reader.optional_text(common.info),
            when: reader.condition(common.when),
            data: common.properties.into_data(),
            ..Entity::new(own.lower(area, reader), area, reader.head(span))
        }
    }
}

impl Own {
    fn lower(self, area: Area, reader: &mut Reader) -> EntityKind {
        let mut lock = |items, key, keep_key, pick, opens_when, locked_text, run: &[Written]| {
            Box::new(Lock {
                items: reader.items(items),
                key: reader.optional_name(key),
                keep_key,
                pick: reader.condition(pick),
                opens_when: reader.condition(opens_when),
                locked_text: reader.optional_text(locked_text),
                run: reader.effects(run),
            })
        };
        match self {
            Own::Spot {} => EntityKind::Spot,
            Own::Bridge {} => EntityKind::Bridge,
            Own::Warp { to, run } => EntityKind::Warp { to: reader.address(&to), run: reader.effects(&run) },
            Own::Pickup { item, count, run } => EntityKind::Pickup {
                item: reader.name(&item),
                count: count.and_then(|count| reader.positive(count, "count")).unwrap_or(1),
                run: reader.effects(&run),
            },
            Own::Chest { items, key, keep_key, pick, opens_when, locked_text, run } => {
                EntityKind::Chest(lock(items, key, keep_key, pick, opens_when, locked_text, &run))
            }
            Own::Door { key, keep_key, pick, opens_when, locked_text, run } => {
                EntityKind::Door(lock(Pairs::default(), key, keep_key, pick, opens_when, locked_text, &run))
            }
            Own::Npc { talk, quests, steal, actor, faction, names, gender, seed, patrol, follow } => {
                EntityKind::Npc(Box::new(Npc {
                    talk: reader.names(&talk),
                    quests: reader.names(&quests),
                    steal: reader.effects(&steal),
                    actor: reader.optional_name(actor),
                    faction: reader.optional_name(faction),
                    names: reader.optional_name(names),
                    gender: gender.unwrap_or_default(),
                    seed: seed.unwrap_or(1),
                    motion: motion(patrol, follow, reader),
                }))
            }
            Own::Building { door, to, quality } => EntityKind::Building(building(door, to, quality, area, reader)),
            Own::Thing { solid, touch, grab, once } => {
                EntityKind::Thing(Thing { solid, touch: reader.effects(&touch), grab: reader.effects(&grab), once })
            }
        }
    }
}

fn building(
    door: Option<Spanned<(i32, i32)>>,
    to: Option<Written>,
    quality: Option<Spanned<u32>>,
    area: Area,
    reader: &mut Reader,
) -> Building {
    let door = door.map(|door| door.map(|(x, y)| Tile::new(x, y)));
    if let Some(door) = door.filter(|door| !area.contains(door.value)) {
        let help = format!(
            "`door` is in map coordinates; the building is {}x{} tiles from {}",
            area.width, area.height, area.at
        );
        reader.refuse(door.span, format!("the door at {} is not a tile of its building", door.value)).help(help);
    }
    if let Some(quality) = quality.filter(|quality| !(1..=20).contains(&quality.value)) {
        reader.refuse(quality.span, "`quality` must be from 1 to 20").help("leave it out if the building is no shop");
    }
    Building {
        door,
        to: to.map(|to| reader.address(&to)),
        quality: quality.map(|quality| quality.value.clamp(1, 20) as u8),
    }
}

fn motion(
    patrol: Option<Spanned<PatrolRon>>,
    follow: Option<Spanned<FollowRon>>,
    reader: &mut Reader,
) -> Option<Motion> {
    if let (Some(_), Some(follow)) = (&patrol, &follow) {
        reader.refuse(follow.span, "an NPC cannot both patrol and follow").help("delete `patrol` or `follow`");
    }
    let points = patrol.iter().flat_map(|patrol| &patrol.value.points);
    if let Some(point) = points.into_iter().find(|point| !(point.value.0.is_finite() && point.value.1.is_finite())) {
        reader.refuse(point.span, "this point is nowhere").help("write two finite numbers, in pixels");
    }
    let mut rate = |number: Option<Spanned<f32>>, field, default| match number {
        Some(number) if number.value == 0.0 => 0.0,
        number => number.and_then(|number| reader.positive(number, field)).unwrap_or(default),
    };
    if let Some(Spanned { value: patrol, span }) = patrol {
        let seeks = Seeks::Points {
            points: patrol.points,
            radius: rate(patrol.radius, "radius", Motion::PATROL_RADIUS),
            looping: patrol.looping,
        };
        return Some(Motion {
            span,
            speed: rate(patrol.speed, "speed", Motion::PATROL_SPEED),
            turn: rate(patrol.turn, "turn", Motion::PATROL_TURN),
            seeks,
        });
    }
    let Spanned { value: follow, span } = follow?;
    let speed = rate(follow.speed, "speed", Motion::FOLLOW_SPEED);
    let turn = rate(follow.turn, "turn", Motion::FOLLOW_TURN);
    let seeks =
        if follow.target.value == "player" { Seeks::Player } else { Seeks::Entity(reader.address(&follow.target)) };
    Some(Motion { span, speed, turn, seeks })
}
