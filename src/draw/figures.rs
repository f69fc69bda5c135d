//! Draws entities and the player onto a map's picture: as their sprites, or else as plain markers.

use image::{RgbaImage, imageops};
use rustc_hash::FxHashMap;

use super::map::{View, badge, has_art};
use crate::atlas::sprite_frames;
use crate::engine::place_in;
use crate::script::{EntityId, Ref, SpriteId, Tile};
use crate::world::{Direction, EntityKind, Map, Point, World};

const PLAYER_COLOUR: [u8; 4] = [225, 60, 70, 255];
const OUTLINE: [u8; 4] = [34, 30, 52, 255];
/// The most bytes of decoded frames that are kept for later.
const MOST_KEPT: usize = 1 << 29;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    /// `None` for the player.
    pub entity: Option<EntityId>,
    /// The top left of its first cell, in the engine's pixels.
    pub at: (f32, f32),
    pub pose: Pose,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pose {
    Idle,
    Open,
    /// With the ticks that it has walked.
    Walking(Direction, u64),
}

/// Keeps the frames that it has decoded.
pub struct Cast<'w> {
    world: &'w World,
    frames: FxHashMap<SpriteId, Vec<RgbaImage>>,
    kept: usize,
}

/// Where a point of the engine's, whose cells are plain rectangles, lies in the map's picture.
pub fn in_picture(map: &Map, (x, y): (f32, f32)) -> Point {
    let (geometry, step) = (map.geometry(), map.geometry().step());
    let (across, down) = (f64::from(x) / f64::from(map.tile_size.0), f64::from(y) / f64::from(map.tile_size.1));
    let tile = Tile::new(across.floor() as i32, down.floor() as i32);
    let centre = geometry.centre(tile);
    let beyond = |at: f64, cell: i32| at - f64::from(cell) - 0.5;
    geometry.to_picture((centre.0 + beyond(across, tile.x) * step.0, centre.1 + beyond(down, tile.y) * step.1))
}

impl Figure {
    /// Its centre and its size, in the map's picture.
    pub fn place(&self, world: &World, map: &Map) -> (Point, Point) {
        let entity = self.entity.map(|id| &world.entities[id]).filter(|entity| entity.motion().is_none());
        let (columns, rows) = entity.map_or((1.0, 1.0), |entity| (entity.area.width as f32, entity.area.height as f32));
        let size = (columns * map.tile_size.0 as f32, rows * map.tile_size.1 as f32);
        (in_picture(map, (self.at.0 + size.0 / 2.0, self.at.1 + size.1 / 2.0)), (size.0.into(), size.1.into()))
    }
}

impl<'w> Cast<'w> {
    pub fn new(world: &'w World) -> Cast<'w> {
        Cast { world, frames: FxHashMap::default(), kept: 0 }
    }

    /// What lies flat comes first, and then the rest from the back to the front. `ticks` drives idle animations.
    pub fn draw(&mut self, picture: &mut RgbaImage, view: View, map: &Map, figures: &[Figure], ticks: u64) {
        let world = self.world;
        let mut placed: Vec<_> = figures.iter().map(|figure| (figure, figure.place(world, map))).collect();
        placed.sort_by_key(|(figure, (centre, size))| {
            let kind = figure.entity.map(|id| &world.entities[id].kind);
            (!matches!(kind, Some(EntityKind::Bridge | EntityKind::Warp { .. })), (centre.1 + size.1 / 2.0) as i64)
        });
        for (figure, (centre, size)) in placed {
            let entity = figure.entity.map(|id| &world.entities[id]);
            let sprite = entity.map_or(&world.settings.player.sprite, |entity| &entity.sprite);
            match sprite.as_ref().and_then(Ref::id).and_then(|sprite| self.frame(sprite, figure.pose, ticks)) {
                Some(frame) => stand(picture, frame, view.project((centre.0, centre.1 + size.1 / 2.0)), view.scale),
                None => {
                    let size = (size.0 * view.scale, size.1 * view.scale);
                    mark(
                        picture,
                        entity.map(|entity| &entity.kind),
                        figure.pose,
                        has_art(map),
                        view.project(centre),
                        size,
                    )
                }
            }
        }
    }

    /// Of the animation that is named after the pose; else of `idle`; else the first of `down`, or of the sprite.
    fn frame(&mut self, id: SpriteId, pose: Pose, ticks: u64) -> Option<&RgbaImage> {
        let (world, sprite) = (self.world, &self.world.sprites[id]);
        let wanted: &[(&str, u64)] = match pose {
            Pose::Idle => &[],
            Pose::Open => &[("open", ticks)],
            Pose::Walking(direction, walked) => &[(direction.name(), walked), ("right", walked)],
        };
        let index = wanted.iter().chain(&[("idle", ticks), ("down", 0)]).find_map(|&(name, ticks)| {
            let animation = world.animations_of(sprite).find(|animation| animation.name == name)?;
            Some(animation.steps(sprite.source.as_ref()?)?.get(place_in(animation, ticks))?.frame)
        });
        if self.kept > MOST_KEPT {
            (self.frames, self.kept) = Default::default();
        }
        let frames = self.frames.entry(id).or_insert_with(|| {
            // `check` reports an image that does not decode; here a marker takes its place.
            let frames = sprite_frames(sprite).unwrap_or_default();
            self.kept += frames.iter().map(|frame| frame.len()).sum::<usize>();
            frames
        });
        frames.get(index.unwrap_or(0))
    }
}

/// With the middle of its bottom edge at `foot`.
fn stand(picture: &mut RgbaImage, frame: &RgbaImage, foot: Point, scale: f64) {
    let side = |length: u32| (f64::from(length) * scale).ceil() as u32;
    let scaled =
        (scale != 1.0).then(|| imageops::resize(frame, side(frame.width()), side(frame.height()), imageops::Nearest));
    let frame = scaled.as_ref().unwrap_or(frame);
    let corner = (foot.0 - f64::from(frame.width()) / 2.0, foot.1 - f64::from(frame.height()));
    imageops::overlay(picture, frame, corner.0.round() as i64, corner.1.round() as i64);
}

/// A disc for a person or a pickup, and a box for the rest. On a map with art, scenery is taken to be in the tiles.
fn mark(picture: &mut RgbaImage, kind: Option<&EntityKind>, pose: Pose, has_art: bool, centre: Point, size: Point) {
    let (is_round, inset) = match kind {
        None | Some(EntityKind::Npc(_)) => (true, 0.1),
        Some(EntityKind::Pickup { .. }) => (true, 0.28),
        Some(EntityKind::Chest(_)) => (false, 0.15),
        Some(EntityKind::Door(_)) => (false, 0.0),
        Some(EntityKind::Spot) => return,
        Some(_) if has_art => return,
        Some(EntityKind::Building(_) | EntityKind::Bridge) => (false, 0.0),
        Some(EntityKind::Warp { .. } | EntityKind::Thing(_)) => (false, 0.2),
    };
    let colour = kind.map_or(PLAYER_COLOUR, |kind| badge(kind).1);
    let least = size.0.min(size.1);
    let half = (size.0 / 2.0 - least * inset, size.1 / 2.0 - least * inset);
    let span = |centre: f64, half: f64, limit: u32| (centre - half) as u32..((centre + half + 1.0) as u32).min(limit);
    for y in span(centre.1, half.1, picture.height()) {
        for x in span(centre.0, half.0, picture.width()) {
            let (across, down) = ((f64::from(x) + 0.5 - centre.0).abs(), (f64::from(y) + 0.5 - centre.1).abs());
            let depth = match is_round {
                true => half.0.min(half.1) - (across * across + down * down).sqrt(),
                false => (half.0 - across).min(half.1 - down),
            };
            if depth > 0.0 {
                let is_dark = depth < 1.2 || pose == Pose::Open && depth > 3.0;
                picture.put_pixel(x, y, if is_dark { OUTLINE } else { colour }.into());
            }
        }
    }
}
