//! `warp::blocked-trigger`.

use super::describe;
use super::ground::Ground;
use super::passability::{Obstacle, Passability};
use crate::diagnostic::{Code, Findings};
use crate::world::{Entity, EntityKind};

rule! {
    /// A warp that the player must step on lies wholly in walls or holes.
    ///
    /// It can never fire. Clear one of its tiles, or move it.
    ///
    /// A warp that the manifest's `conventions` read is checked only if its convention says
    /// `step_on: true`.
    ///
    /// ### Example
    ///
    /// `inn.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..#"], entities: [Warp(at: (2, 0), to: "0,0")])
    /// ```
    ///
    /// ### Mended
    ///
    /// `inn.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [Warp(at: (2, 0), to: "0,0")])
    /// ```
    WarpBlockedTrigger
}

pub fn is_stepped_on(entity: &Entity) -> bool {
    matches!(entity.kind, EntityKind::Warp { .. })
        && entity.convention.as_ref().is_none_or(|convention| convention.step_on)
}

/// Whether this rule reports the entity.
pub fn is_blocked(ground: &Ground, entity: &Entity) -> bool {
    is_stepped_on(entity) && matches!(ground.obstacle(entity.map, entity.area), Some(Obstacle::Wall | Obstacle::Hole))
}

pub fn check(ground: &Ground, findings: &mut Findings) {
    for entity in ground.world.entities.values().filter(|entity| is_blocked(ground, entity)) {
        let area = entity.area;
        let tiles = if area.cells() == 1 {
            "its tile, at".to_owned()
        } else {
            format!("all {} of its tiles, from", area.cells())
        };
        findings
            .add(Code::WarpBlockedTrigger, entity.span, format!("{} cannot be stepped on", describe(entity)))
            .label(format!("no ground on {tiles} {}", area.at))
            .help(ground.suggest(entity.map, area.at, "clear a tile under it, or move it"));
    }
}
