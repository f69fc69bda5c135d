//! Which part of a map each picture shows.

use crate::draw::map::View;
use crate::world::{Map, Point};

/// Room for a few rows of text.
const SMALLEST: (u32, u32) = (256, 176);
pub const LARGEST: (u32, u32) = (800, 600);
/// A picture shows so many tiles, or this many pixels if that is more.
const TILES: (u32, u32) = (20, 15);
const USUAL: (u32, u32) = (480, 320);
/// How far the player may stray from the centre, as a share of the picture, before the camera follows.
/// A still camera is what keeps a GIF small.
const SLACK: f64 = 0.2;

pub struct Camera {
    pub size: (u32, u32),
}

impl Camera {
    /// No larger than the largest of the maps needs.
    pub fn for_maps<'w>(maps: impl Iterator<Item = &'w Map>) -> Camera {
        let size = maps.fold(SMALLEST, |size, map| {
            let whole = View::whole(map, 1.0, u32::MAX).size;
            let width = map.tile_size.0.saturating_mul(TILES.0).clamp(USUAL.0, LARGEST.0);
            let height = map.tile_size.1.saturating_mul(TILES.1).clamp(USUAL.1, LARGEST.1);
            (size.0.max(whole.0.min(width)), size.1.max(whole.1.min(height)))
        });
        Camera { size }
    }

    /// `before` is the last view of this map; with none, the camera cuts to the player.
    pub fn follow(&self, map: &Map, player: Point, before: Option<View>) -> View {
        let (whole, before) = (View::whole(map, 1.0, u32::MAX), before.map(|view| view.origin));
        let origin = (
            start(self.size.0, (whole.origin.0, whole.size.0), player.0, before.map(|origin| origin.0)),
            start(self.size.1, (whole.origin.1, whole.size.1), player.1, before.map(|origin| origin.1)),
        );
        View { origin, scale: 1.0, size: self.size }
    }
}

/// Where the picture starts along one axis. A map that is shorter than the picture is centred.
fn start(picture: u32, (map_start, map_length): (f64, u32), player: f64, before: Option<f64>) -> f64 {
    let (picture, room) = (f64::from(picture), f64::from(map_length) - f64::from(picture));
    let (centred, slack) = (player - picture / 2.0, picture * SLACK);
    let wanted = before.unwrap_or(centred).max(centred - slack).min(centred + slack);
    (if room < 0.0 { map_start + room / 2.0 } else { wanted.max(map_start).min(map_start + room) }).round()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_then_follows_then_stops_at_the_edge() {
        let at = |player, before| start(100, (0.0, 1000), player, before);
        assert_eq!([at(500.0, None), at(515.0, Some(450.0)), at(530.0, Some(450.0))], [450.0, 450.0, 460.0]);
        assert_eq!([at(10.0, None), at(995.0, Some(900.0))], [0.0, 900.0]);
        assert_eq!(start(100, (0.0, 60), 5.0, None), -20.0);
    }
}
