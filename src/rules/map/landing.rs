//! `warp::out-of-bounds` and `warp::blocked-landing`.

use super::describe;
use super::ground::Ground;
use super::passability::{Obstacle, Passability, extent};
use crate::diagnostic::{Code, Findings};
use crate::script::{MapId, Place, Tile};
use crate::world::{Area, Site};

rule! {
    /// A warp lands outside its target map.
    ///
    /// The player ends up in the void, or the game crashes. The map may have been made smaller, x and y may
    /// be swapped, or the landing may be in pixels where tiles are meant. Tiles are counted from 0.
    ///
    /// ### Example
    ///
    /// `cellar.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."])
    /// ```
    ///
    /// `inn.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [Warp(at: (2, 0), to: "cellar:0,2")])
    /// ```
    ///
    /// ### Mended
    ///
    /// `inn.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [Warp(at: (2, 0), to: "cellar:2,0")])
    /// ```
    OUT_OF_BOUNDS = WarpOutOfBounds
}

rule! {
    /// A warp lands in a wall, or in a hole that no bridge covers.
    ///
    /// The player arrives stuck, or inside the scenery. It usually happens after the target map was
    /// redrawn. Move the landing, or clear the tile.
    ///
    /// Some games use one landing, such as 0,0, to mean "wherever fits". Name that as `anywhere` in the
    /// manifest's convention for warps.
    ///
    /// In an RPG Maker game, a landing is reported only if the player cannot take a step, and no event
    /// moves them on.
    ///
    /// ### Example
    ///
    /// `cellar.map.ron`:
    ///
    /// ```ron
    /// (collision: ["#.."])
    /// ```
    ///
    /// `inn.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [Warp(at: (2, 0), to: "cellar:0,0")])
    /// ```
    ///
    /// ### Mended
    ///
    /// `inn.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [Warp(at: (2, 0), to: "cellar:1,0")])
    /// ```
    BLOCKED = WarpBlockedLanding
}

pub struct BadLanding {
    pub code: Code,
    /// The middle of the message "the warp lands … `cave`", such as "in a wall of".
    pub fault: &'static str,
    pub help: String,
}

/// What is wrong with a warp that aims at `tile`, and may put the player anywhere in `area`.
pub fn judge(ground: &impl Passability, map: MapId, area: Area, tile: Tile) -> Option<BadLanding> {
    let blocked =
        |fault, advice| BadLanding { code: Code::WarpBlockedLanding, fault, help: ground.suggest(map, tile, advice) };
    Some(match ground.obstacle(map, area)? {
        Obstacle::Edge => {
            let bounds = ground.bounds(map);
            let swapped = Tile::new(tile.y, tile.x);
            let hint = if bounds.contains(swapped) { format!("; did you mean {swapped}?") } else { String::new() };
            let help = format!("choose a tile of that map, which is {}{hint}", extent(bounds));
            BadLanding { code: Code::WarpOutOfBounds, fault: "outside", help }
        }
        Obstacle::Wall => blocked("in a wall of", "move the landing, or clear the wall"),
        Obstacle::Hole => blocked("in a hole of", "move the landing, or add a bridge"),
    })
}

pub fn check(ground: &Ground, findings: &mut Findings) {
    for (site, address) in ground.world.warps() {
        let Some(place) = address.place().filter(|&place| !ground.is_stray_entity(place)) else { continue };
        let Some((id, area)) = ground.arrival(place) else { continue };
        let map = &ground.world.maps[id];
        let tile = ground.world.landing(place).map_or(area.at, |(_, tile)| tile);
        let Some(BadLanding { code, fault, help }) = judge(ground, id, area, tile) else { continue };
        let warp = match site {
            Site::Entity(entity) if ground.world.entities[entity].destination() == Some(address) => {
                describe(&ground.world.entities[entity])
            }
            _ => "this warp".to_owned(),
        };
        let finding = findings.add(code, address.span, format!("{warp} lands {fault} `{}`, at {tile}", map.id));
        finding.help(help);
        if let Place::Entity(entity) = place {
            finding.related(ground.world.entities[entity].span, "it lands here");
        }
    }
}
