//! Which part of a map each picture of a film shows.
//!
//! The camera stands still, and cuts when the player comes near the edge of the picture. A GIF of a scrolling map
//! would be many times larger.

use super::Viewport;
use super::viewport::tile_side;
use crate::script::Tile;
use crate::world::rpgmaker::{Data, Map};
use crate::world::{Area, Point};

/// In tiles. The smallest has room for a few rows of text.
const SMALLEST: (u32, u32) = (13, 9);
const LARGEST: (u32, u32) = (27, 17);
const MARGIN: f64 = 2.0;

pub struct Camera {
    /// Before any shot, it only has its size.
    pub view: Viewport,
    map: Option<u32>,
}

impl Camera {
    /// The size of the game's screen, or less if none of these maps fills that.
    pub fn for_maps<'d>(data: &Data, maps: impl Iterator<Item = &'d Map>, cell: u32) -> Camera {
        let needed = maps.fold((0, 0), |size, map| (size.0.max(map.width), size.1.max(map.height)));
        let tiles = |screen: f64, needed: i32| (screen as u32).div_ceil(tile_side(data)).min(needed as u32);
        let width = tiles(data.system.screen.0, needed.0).clamp(SMALLEST.0, LARGEST.0);
        let height = tiles(data.system.screen.1, needed.1).clamp(SMALLEST.1, LARGEST.1);
        Camera { view: Viewport { area: Area::new(Tile::default(), width, height), cell }, map: None }
    }

    pub fn follow(&mut self, id: u32, map: &Map, player: Point) -> Viewport {
        let before = (self.map.replace(id) == Some(id)).then_some(self.view.area.at);
        let player = self.view.nearest(map, player);
        let area = self.view.area;
        self.view.area.at = Tile::new(
            start(area.width, (map.width, map.loops_across), player.0, before.map(|corner| corner.x)),
            start(area.height, (map.height, map.loops_down), player.1, before.map(|corner| corner.y)),
        );
        self.view
    }
}

/// The first tile of the picture along one axis. A map that is shorter than the picture is centred.
fn start(picture: u32, (map, loops): (i32, bool), player: f64, before: Option<i32>) -> i32 {
    let last = f64::from(picture - 1);
    let room = map - picture as i32;
    let is_well_inside = |start: &i32| (MARGIN..=last - MARGIN).contains(&(player - f64::from(*start)));
    // A jump or a transfer may put the player anywhere.
    let wanted = before.filter(is_well_inside).unwrap_or((player - last / 2.0).round().clamp(-1e6, 1e6) as i32);
    match (loops, room) {
        (true, _) => wanted.rem_euclid(map),
        (false, ..0) => room / 2,
        (false, _) => wanted.clamp(0, room),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_then_cuts_and_stops_at_the_edge() {
        let at = |player, before| start(11, (40, false), player, before);
        assert_eq!([at(20.0, None), at(23.0, Some(15)), at(23.25, Some(15))], [15, 15, 18]);
        assert_eq!([at(1.0, None), at(39.0, Some(29))], [0, 29]);
        assert_eq!([start(11, (7, false), 1.0, None), start(11, (40, true), 1.0, None)], [-2, 36]);
    }
}
