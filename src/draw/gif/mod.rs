//! A playthrough as an animated GIF.
//!
//! It is played first, into a bounded list of small shots, and painted afterwards, one picture at a time.

mod camera;
mod caption;
mod encode;
mod film;

use image::{RgbaImage, imageops};

use super::figures::Cast;
use super::map::{Painter, View};
use crate::diagnostic::Error;
use crate::engine::Engine;
use crate::script::MapId;
use crate::world::{Playthrough, World};
use camera::Camera;
use caption::Edge;
use encode::Animation;
use film::Shot;

/// What shows around a small map, and through its empty cells.
const VOID: [u8; 4] = [28, 26, 43, 255];

pub struct Gif {
    pub bytes: Vec<u8>,
    pub size: (u32, u32),
    /// The playthrough was too long to show whole, so only every so many shots are kept.
    pub speed: usize,
}

/// `None` if the game cannot start. A step that fails ends the film, with its message.
pub fn film(engine: &Engine, playthrough: &Playthrough, zoom: u16) -> Result<Option<Gif>, Error> {
    let Some((shots, speed)) = film::shoot(engine, playthrough) else { return Ok(None) };
    let camera = Camera::for_maps(shots.iter().map(|shot| &engine.world.maps[shot.map]));
    let (width, height) = camera.size;
    let mut stage = Stage {
        world: engine.world,
        camera,
        painter: Painter::default(),
        cast: Cast::new(engine.world),
        backdrop: None,
    };
    let encoded = Animation::new((width as u16, height as u16), zoom).and_then(|mut animation| {
        shots.iter().try_for_each(|shot| animation.show(stage.picture(shot), shot.ticks))?;
        animation.finish()
    });
    let bytes = encoded.map_err(|error| Error::Usage(format!("cannot encode the GIF: {error}")))?;
    Ok(Some(Gif { bytes, size: (width * u32::from(zoom), height * u32::from(zoom)), speed }))
}

struct Stage<'w> {
    world: &'w World,
    camera: Camera,
    painter: Painter,
    cast: Cast<'w>,
    /// The tiles of the last picture, which serve again until the camera moves.
    backdrop: Option<(MapId, View, RgbaImage)>,
}

impl Stage<'_> {
    fn picture(&mut self, shot: &Shot) -> RgbaImage {
        let map = &self.world.maps[shot.map];
        let player = shot.figures.last().map(|player| player.place(self.world, map).0).unwrap_or_default();
        let before = self.backdrop.take().filter(|backdrop| backdrop.0 == shot.map);
        let view = self.camera.follow(map, player, before.as_ref().map(|backdrop| backdrop.1));
        let tiles = before.filter(|backdrop| backdrop.1.origin == view.origin).map(|backdrop| backdrop.2);
        let tiles = tiles.unwrap_or_else(|| {
            let mut tiles = RgbaImage::from_pixel(view.size.0, view.size.1, VOID.into());
            imageops::overlay(&mut tiles, &self.painter.paint(map, view), 0, 0);
            tiles
        });
        let mut picture = self.backdrop.insert((shot.map, view, tiles)).2.clone();
        self.cast.draw(&mut picture, view, map, &shot.figures, shot.time);
        // A conversation keeps to the bottom unless it would hide the player there.
        let is_low = view.project(player).1 > f64::from(view.size.1) * 0.62 && shot.dialogue.letters() > 0;
        shot.notices.draw(&mut picture, if is_low { Edge::Bottom } else { Edge::Top });
        shot.dialogue.draw(&mut picture, if is_low { Edge::Top } else { Edge::Bottom });
        // Blending may round an opaque pixel's alpha down.
        picture.pixels_mut().for_each(|pixel| pixel[3] = 255);
        picture
    }
}
