//! `map::blocked-start`.

use super::ground::Ground;
use super::passability::{Obstacle, Passability, extent};
use crate::diagnostic::{Code, Findings};
use crate::script::MapId;
use crate::world::Area;

rule! {
    /// The player starts in a wall, in a hole or off the map.
    ///
    /// Move `player.start` in the manifest to an open tile. Until you do, questwright cannot tell what the
    /// player can reach.
    ///
    /// In an RPG Maker game, set the player's starting position in the editor.
    ///
    /// ### Example
    ///
    /// `yard.map.ron`:
    ///
    /// ```ron
    /// (collision: ["#.."])
    /// ```
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (player: (start: "yard:0,0"))
    /// ```
    ///
    /// ### Mended
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (player: (start: "yard:1,0"))
    /// ```
    MapBlockedStart
}

/// Where the player starts, such as "in a wall", and what to do about it. `None` if the start is sound.
pub fn judge(ground: &impl Passability, map: MapId, area: Area) -> Option<(&'static str, String)> {
    Some(match ground.obstacle(map, area)? {
        Obstacle::Edge => ("off the map", format!("choose a tile of the map, which is {}", extent(ground.bounds(map)))),
        Obstacle::Wall => ("in a wall", ground.suggest(map, area.at, "start elsewhere")),
        Obstacle::Hole => ("in a hole", ground.suggest(map, area.at, "start elsewhere")),
    })
}

pub fn check(ground: &Ground, findings: &mut Findings) {
    let Some(start) = &ground.world.settings.player.start else { return };
    let place = start.place().filter(|&place| !ground.is_stray_entity(place));
    let Some((id, area)) = place.and_then(|place| ground.arrival(place)) else { return };
    let map = &ground.world.maps[id];
    let Some((place, help)) = judge(ground, id, area) else { return };
    let message = format!("the player starts {place}, at {} of `{}`", area.at, map.id);
    findings.add(Code::MapBlockedStart, start.span, message).help(help);
}
