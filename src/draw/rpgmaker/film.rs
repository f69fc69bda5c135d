//! A playthrough of an RPG Maker game as an animated GIF.

use std::rc::Rc;

use image::RgbaImage;

use super::camera::Camera;
use super::pixels::{paste, scaled};
use super::shots::{Shot, shoot};
use super::tiles::Tiles;
use super::viewport::tile_side;
use super::{Images, Viewport, figures};
use crate::diagnostic::Error;
use crate::draw::gif::caption::{Caption, Edge};
use crate::draw::gif::{Extent, Gif};
use crate::play::rpgmaker::Replay;
use crate::world::rpgmaker::Map;

/// The fewest pixels that a side of a tile has. An ending, which is shown beside a finding, has no more.
const SMALLEST_CELL: u32 = 24;
const LARGEST_CELL: u32 = 48;
/// In a picture this wide, the letters are twice their size.
const WIDE: u32 = 600;

/// A step that fails ends the film with its message.
pub fn film(images: &Images, replay: Replay, extent: Extent, zoom: u16) -> Result<Gif, Error> {
    let data = images.data;
    let reel = shoot(replay, extent);
    let shots = || reel.shots.iter().filter_map(|(shot, frames)| Some((shot, data.map(shot.map)?, *frames)));
    let cell = tile_side(data).clamp(SMALLEST_CELL, if extent == Extent::Whole { LARGEST_CELL } else { SMALLEST_CELL });
    let camera = Camera::for_maps(data, shots().map(|(_, map, _)| map), cell);
    let size = camera.view.size();
    let mut stage = Stage { images, camera, set: None, lettering: None };
    Gif::encode(size, zoom, reel.speed, shots().map(|(shot, map, frames)| (stage.picture(shot, map), frames)))
}

struct Stage<'a> {
    images: &'a Images<'a>,
    camera: Camera,
    set: Option<Set<'a>>,
    /// The last caption, drawn on a clear picture.
    lettering: Option<(Rc<Caption>, Edge, RgbaImage)>,
}

/// What lies under the characters, which serves until the camera cuts.
struct Set<'a> {
    /// The map, the tileset and the view.
    key: (u32, u32, Viewport),
    tiles: Tiles<'a>,
    ground: RgbaImage,
}

impl Stage<'_> {
    fn picture(&mut self, shot: &Shot, map: &Map) -> RgbaImage {
        let view = self.camera.follow(shot.map, map, shot.player);
        let key = (shot.map, shot.tileset, view);
        let set = self.set.take().filter(|set| set.key == key).unwrap_or_else(|| {
            let mut tiles = Tiles::new(self.images, shot.tileset, view.cell);
            Set { key, ground: tiles.paint_below(map, view), tiles }
        });
        let Set { tiles, ground, .. } = self.set.insert(set);
        let mut picture = ground.clone();
        figures::paint(&mut picture, self.images, tiles, map, view, &shot.figures);
        if shot.caption.letters() > 0 {
            // A message keeps to the bottom unless it would hide the player there.
            let is_low = view.project(view.nearest(map, shot.player)).1 > f64::from(view.size().1) * 0.55;
            self.write(&mut picture, &shot.caption, if is_low { Edge::Top } else { Edge::Bottom });
        }
        picture
    }

    fn write(&mut self, picture: &mut RgbaImage, caption: &Rc<Caption>, edge: Edge) {
        let kept = self.lettering.take().filter(|last| last.0 == *caption && last.1 == edge);
        let (.., lettering) = self.lettering.insert(kept.unwrap_or_else(|| {
            let times = if picture.width() >= WIDE { 2 } else { 1 };
            let mut lettering = RgbaImage::new(picture.width() / times, picture.height() / times);
            caption.draw(&mut lettering, edge);
            (Rc::clone(caption), edge, scaled(lettering, times.into()))
        }));
        paste(picture, lettering, (0.0, 0.0), 255);
    }
}
