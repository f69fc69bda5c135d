//! A playthrough as an animated GIF.
//!
//! It is played first, into a bounded list of small shots, and painted afterwards, one picture at a time.

mod camera;
pub(super) mod caption;
mod encode;
mod film;

use image::{RgbaImage, imageops};

use super::figures::Cast;
use super::map::{Painter, View};
use crate::diagnostic::Error;
use crate::engine::{Engine, TICKS_A_SECOND};
use crate::script::MapId;
use crate::world::{Playthrough, World};
use camera::Camera;
use caption::Edge;
use encode::Animation;
use film::Shot;

/// What shows around a small map, and through its empty cells.
pub(super) const VOID: [u8; 4] = [28, 26, 43, 255];

/// How long an [`Extent::Ending`] lasts, in ticks.
pub(super) const ENDING: u32 = 12 * TICKS_A_SECOND;

/// A short pause in a film, in ticks.
pub(super) const BEAT: u32 = 36;

/// Whenever a film has this many shots, every other one is dropped.
pub(super) const MOST_SHOTS: usize = 2000;

/// How much of a playthrough a film shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Whole,
    Ending,
}

pub struct Gif {
    pub bytes: Vec<u8>,
    pub size: (u32, u32),
    /// The playthrough was too long to show whole, so only every so many shots are kept.
    pub speed: usize,
}

impl Gif {
    /// Each picture is opaque, has the `size`, and comes with the ticks that it lasts.
    pub(super) fn encode(
        (width, height): (u32, u32),
        zoom: u16,
        speed: usize,
        mut pictures: impl Iterator<Item = (RgbaImage, u32)>,
    ) -> Result<Gif, Error> {
        let encoded = Animation::new((width as u16, height as u16), zoom).and_then(|mut animation| {
            pictures.try_for_each(|(picture, ticks)| animation.show(picture, ticks))?;
            animation.finish()
        });
        let bytes = encoded.map_err(|error| Error::Usage(format!("cannot encode the GIF: {error}")))?;
        Ok(Gif { bytes, size: (width * u32::from(zoom), height * u32::from(zoom)), speed })
    }
}

/// `None` if the game cannot start. A step that fails ends the film, with its message.
pub fn film(engine: &Engine, playthrough: &Playthrough, extent: Extent, zoom: u16) -> Result<Option<Gif>, Error> {
    let Some((mut shots, speed)) = film::shoot(engine, playthrough) else { return Ok(None) };
    let mut ticks_left: u32 = shots.iter().map(|shot| shot.ticks).sum();
    shots.retain(|shot| {
        ticks_left -= shot.ticks;
        extent == Extent::Whole || ticks_left < ENDING
    });
    let camera = Camera::for_maps(shots.iter().map(|shot| &engine.world.maps[shot.map]));
    let size = camera.size;
    let mut stage = Stage {
        world: engine.world,
        camera,
        painter: Painter::default(),
        cast: Cast::new(engine.world),
        last_view: None,
        backdrop: None,
    };
    Gif::encode(size, zoom, speed, shots.iter().map(|shot| (stage.picture(shot), shot.ticks))).map(Some)
}

struct Stage<'w> {
    world: &'w World,
    camera: Camera,
    painter: Painter,
    cast: Cast<'w>,
    last_view: Option<(MapId, View)>,
    /// The tiles around the camera, which serve until it leaves them.
    backdrop: Option<(MapId, View, RgbaImage)>,
}

impl Stage<'_> {
    fn tiles(&mut self, id: MapId, view: View) -> RgbaImage {
        let (width, height) = view.size;
        let corner_in = |wide: &View| {
            let (x, y) = wide.project(view.origin);
            ((0.0..=f64::from(width)).contains(&x) && (0.0..=f64::from(height)).contains(&y))
                .then_some((x as u32, y as u32))
        };
        let kept = self.backdrop.take().filter(|(map, wide, _)| *map == id && corner_in(wide).is_some());
        let (_, wide, tiles) = self.backdrop.insert(kept.unwrap_or_else(|| {
            let origin = (view.origin.0 - f64::from(width / 2), view.origin.1 - f64::from(height / 2));
            let wide = View { origin, size: (2 * width, 2 * height), ..view };
            let mut tiles = RgbaImage::from_pixel(wide.size.0, wide.size.1, VOID.into());
            imageops::overlay(&mut tiles, &self.painter.paint(&self.world.maps[id], wide), 0, 0);
            (id, wide, tiles)
        }));
        let (left, top) = corner_in(wide).unwrap_or_default();
        let mut picture = RgbaImage::new(width, height);
        let length = width as usize * 4;
        for (row, wide_row) in picture.chunks_mut(length).zip(tiles.chunks(2 * length).skip(top as usize)) {
            row.copy_from_slice(&wide_row[left as usize * 4..][..length]);
        }
        picture
    }

    fn picture(&mut self, shot: &Shot) -> RgbaImage {
        let map = &self.world.maps[shot.map];
        let player = shot.figures.last().map(|player| player.place(self.world, map).0).unwrap_or_default();
        let view = self.camera.follow(map, player, self.last_view.filter(|last| last.0 == shot.map).map(|last| last.1));
        self.last_view = Some((shot.map, view));
        let mut picture = self.tiles(shot.map, view);
        self.cast.draw(&mut picture, view, map, &shot.figures, shot.time);
        // A conversation keeps to the bottom unless it would hide the player there.
        let is_low = view.project(player).1 > f64::from(view.size.1) * 0.62 && shot.dialogue.letters() > 0;
        shot.notices.draw(&mut picture, if is_low { Edge::Bottom } else { Edge::Top });
        shot.dialogue.draw(&mut picture, if is_low { Edge::Top } else { Edge::Bottom });
        picture
    }
}
