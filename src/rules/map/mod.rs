//! The `file`, `map` and `warp` families.

pub(super) mod blocked_start;
mod blocked_trigger;
mod entity_ways;
mod ground;
pub(super) mod landing;
mod loading;
pub(super) mod one_way_trap;
mod out_of_bounds;
pub(super) mod passability;
mod patrol;
mod reach;
mod unreachable;
mod unused_convention;
pub(super) mod ways;

pub use ground::Ground;
pub use reach::Reachability;

use super::Rule;
use crate::diagnostic::Findings;
use crate::world::{Entity, World};

pub const RULES: &[Rule] = &[
    loading::SYNTAX,
    loading::MISSING,
    loading::CASE,
    loading::DUPLICATE_ID,
    loading::LIMIT,
    loading::DRAFT,
    unused_convention::RULE,
    loading::NEAR_MISS,
    loading::LAYER_SIZE,
    loading::UNKNOWN_TILE,
    loading::TILESET_OVERLAP,
    loading::IMAGE_SIZE,
    loading::ANIMATION_TILE,
    loading::DUPLICATE_OBJECT_ID,
    loading::UNKNOWN_MAP,
    loading::UNKNOWN_SPOT,
    out_of_bounds::RULE,
    blocked_start::RULE,
    unreachable::ENTITY,
    unreachable::MAP,
    one_way_trap::RULE,
    patrol::ORBIT,
    patrol::BLOCKED,
    landing::OUT_OF_BOUNDS,
    landing::BLOCKED,
    blocked_trigger::RULE,
];

pub fn check(world: &World, findings: &mut Findings) {
    let ground = Ground::of(world);
    unused_convention::check(world, findings);
    out_of_bounds::check(world, findings);
    blocked_start::check(&ground, findings);
    landing::check(&ground, findings);
    blocked_trigger::check(&ground, findings);
    patrol::check(&ground, findings);
    if let Some(reach) = Reachability::from_start(world) {
        unreachable::check(&reach, findings);
        one_way_trap::check(&reach, findings);
    }
}

/// Names an entity in a message. An object that the conventions read goes by its name in the editor.
fn describe(entity: &Entity) -> String {
    match (&entity.convention, &entity.name) {
        (Some(_), Some(name)) => format!("the {} `{name}`", entity.kind.name().to_lowercase()),
        _ => entity.describe(),
    }
}
