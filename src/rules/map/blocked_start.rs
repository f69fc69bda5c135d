//! `map::blocked-start`.

use super::ground::{Ground, Obstacle, extent};
use crate::diagnostic::{Code, Findings};

rule! {
    /// The player starts in a wall, in a hole or off the map.
    ///
    /// Move `player.start` in the manifest to an open tile. Until then, nothing is said about what
    /// the player can reach.
    MapBlockedStart
}

pub fn check(ground: &Ground, findings: &mut Findings) {
    let Some(start) = &ground.world.settings.player.start else { return };
    let place = start.place().filter(|&place| !ground.is_stray_entity(place));
    let Some((id, area)) = place.and_then(|place| ground.arrival(place)) else { return };
    let map = &ground.world.maps[id];
    let (place, help) = match ground.obstacle(id, area) {
        None => return,
        Some(Obstacle::Edge) => {
            ("off the map", format!("choose a tile of the map, which is {}", extent(map.terrain.bounds())))
        }
        Some(Obstacle::Wall) => ("in a wall", ground.suggest(id, area.at, "start elsewhere")),
        Some(Obstacle::Hole) => ("in a hole", ground.suggest(id, area.at, "start elsewhere")),
    };
    let message = format!("the player starts {place}, at {} of `{}`", area.at, map.id);
    findings.add(Code::MapBlockedStart, start.span, message).help(help);
}
