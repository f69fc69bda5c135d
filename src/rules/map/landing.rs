//! `warp::out-of-bounds` and `warp::blocked-landing`.

use super::describe;
use super::ground::{Ground, Obstacle, extent};
use crate::diagnostic::{Code, Findings};
use crate::script::{Place, Tile};
use crate::world::Site;

rule! {
    /// A warp lands outside its target map.
    ///
    /// The player ends up in the void, or the game crashes. This follows from a map that was made
    /// smaller, from swapped coordinates, or from pixels written where tiles are meant. Tiles count from 0.
    OUT_OF_BOUNDS = WarpOutOfBounds
}

rule! {
    /// A warp lands in a wall, or in a hole that no bridge covers.
    ///
    /// The player arrives stuck, or inside the scenery. This most often follows from redrawing the
    /// target map. Move the landing, or clear the tile. If the game takes one landing to mean
    /// "wherever fits", name it as the warp rule's `anywhere` in the manifest's `conventions`.
    BLOCKED = WarpBlockedLanding
}

pub fn check(ground: &Ground, findings: &mut Findings) {
    for (site, address) in ground.world.warps() {
        let Some(place) = address.place().filter(|&place| !ground.is_stray_entity(place)) else { continue };
        let Some((id, area)) = ground.arrival(place) else { continue };
        let Some(obstacle) = ground.obstacle(id, area) else { continue };
        let (map, tile) = (&ground.world.maps[id], ground.world.landing(place).map_or(area.at, |(_, tile)| tile));
        let bounds = map.terrain.bounds();
        let (code, fault, help) = match obstacle {
            Obstacle::Edge => {
                let swapped = Tile::new(tile.y, tile.x);
                let hint = if bounds.contains(swapped) { format!("; did you mean {swapped}?") } else { String::new() };
                (
                    Code::WarpOutOfBounds,
                    "outside",
                    format!("choose a tile of that map, which is {}{hint}", extent(bounds)),
                )
            }
            Obstacle::Wall => (
                Code::WarpBlockedLanding,
                "in a wall of",
                ground.suggest(id, tile, "move the landing, or clear the wall"),
            ),
            Obstacle::Hole => (
                Code::WarpBlockedLanding,
                "in a hole of",
                ground.suggest(id, tile, "move the landing, or add a bridge"),
            ),
        };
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
