//! Movement in pixels: boxes, contacts and the talking radius.

use super::mover::{corner, tile_under};
use super::{Game, Halt, Keys, Machine};
use crate::script::{EntityId, Tile};
use crate::world::{Area, Direction, Map, Movement, PixelMovement, Terrain};

const SECONDS_A_TICK: f32 = 0.016_666_7;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    /// The top left of the player's cell.
    pub position: (f32, f32),
    /// The entities that the player's box overlaps or pushes against, which are not touched again until it has left them.
    pub contacts: Vec<EntityId>,
}

/// What the player's box would overlap at some position.
#[derive(Default)]
struct Overlap {
    blocked: bool,
    /// Present ones, in file order, each with a tile on which it is met.
    entities: Vec<(EntityId, Tile)>,
}

/// The tiles whose box the player's overlaps. All boxes have one size and one offset within their
/// cells, so two overlap when their cells' corners are less than a box apart on both axes.
fn tiles_overlapped(map: &Map, position: (f32, f32), pixel: PixelMovement) -> Area {
    let along = |at: f32, extent: u32, size: u32| {
        let at = i64::from(at as i32);
        let extent = i64::from(extent);
        let size = i64::from(size);
        let (first, last) = ((at - extent).div_euclid(size) + 1, (at + extent - 1).div_euclid(size));
        (first as i32, if extent == 0 { 0 } else { (last + 1 - first) as u32 })
    };
    let (x, width) = along(position.0, pixel.hitbox.2, map.tile_size.0);
    let (y, height) = along(position.1, pixel.hitbox.3, map.tile_size.1);
    Area::new(Tile::new(x, y), width, height).clipped(map.terrain.bounds())
}

impl Machine<'_, '_> {
    fn overlap(&mut self, tiles: Area) -> Result<Overlap, Halt> {
        let engine = self.engine;
        let mut overlap = Overlap::default();
        for tile in tiles.tiles() {
            overlap.blocked |= !self.ground(tile)?.is_some_and(Terrain::is_open);
            for &entity in engine.occupants(self.scene.map, tile) {
                if self.is_present(entity)? {
                    overlap.blocked |= engine.world.entities[entity].is_solid();
                    overlap.entities.push((entity, tile));
                }
            }
        }
        // A building is met on its door if the box overlaps that tile at all.
        let off_door = |entity, tile| !engine.is_door_of(entity, tile);
        overlap.entities.sort_by_key(|&(entity, tile)| (entity, off_door(entity, tile)));
        overlap.entities.dedup_by_key(|&mut (entity, _)| entity);
        Ok(overlap)
    }
}

impl Game<'_> {
    /// Puts the body on the scene's tile. What it overlaps there is not touched.
    pub(super) fn arrive(&mut self) -> Result<(), Halt> {
        let Movement::Pixel(pixel) = self.state.movement else { return Ok(()) };
        let position = corner(self.map(), self.state.scene.tile);
        let overlap = self.overlap_at(position, pixel)?;
        self.state.body = Body { position, contacts: overlap.entities.into_iter().map(|(entity, _)| entity).collect() };
        Ok(())
    }

    fn overlap_at(&mut self, position: (f32, f32), pixel: PixelMovement) -> Result<Overlap, Halt> {
        let tiles = tiles_overlapped(self.map(), position, pixel);
        self.ask(|machine| machine.overlap(tiles))
    }

    /// With no key held the player no longer pushes against anything, so the next push is a new contact.
    pub fn stop_pushing(&mut self) {
        let world = self.world();
        self.state.body.contacts.retain(|&entity| !world.entities[entity].is_solid());
    }

    pub(super) fn slide(&mut self, keys: Keys, pixel: PixelMovement, stop: Option<(f32, f32)>) -> Result<(), Halt> {
        if keys.main().is_none() {
            self.stop_pushing();
            return Ok(());
        }
        let map = self.map();
        let world = self.world();
        let next = next_position(self.state.body.position, keys, pixel.speed, stop);
        let position = clamped(map, next);
        let tile = tile_under(map, position);
        let Overlap { blocked, mut entities } = self.overlap_at(next, pixel)?;
        let stays = blocked || self.is_against_ledge(tile);
        let contacts = &mut self.state.body.contacts;
        if stays {
            entities.retain(|&(entity, _)| world.entities[entity].is_solid() || contacts.contains(&entity));
        }
        let begun: Vec<_> = entities.iter().copied().filter(|(entity, _)| !contacts.contains(entity)).collect();
        // If the player does not move, the contacts with entities that are not solid stay as they were.
        contacts.retain(|&entity| stays && !world.entities[entity].is_solid());
        contacts.extend(entities.iter().map(|&(entity, _)| entity));
        contacts.sort_unstable();
        contacts.dedup();
        if !stays {
            self.state.body.position = position;
        }
        let entered = Some(tile).filter(|&tile| !stays && tile != self.state.scene.tile && self.has_room_on(tile));
        if entered.is_none() && begun.is_empty() {
            return Ok(());
        }
        self.with_machine(|machine| {
            machine.start_afresh();
            machine.touch_each(&begun);
            if let Some(tile) = entered {
                machine.enter_tile(tile);
            }
            machine.finish()
        })
    }

    /// A small box lets the centre lean over a wall or a solid entity. The player's tile is then still the one before.
    fn has_room_on(&mut self, tile: Tile) -> bool {
        self.ask(|machine| machine.overlap(Area::of(tile))).is_ok_and(|overlap| !overlap.blocked)
    }

    /// In pixels, a ledge stops the player when the body's centre would cross into or out of its tile the wrong way.
    fn is_against_ledge(&self, tile: Tile) -> bool {
        let map = self.state.scene.map;
        let from = self.state.scene.tile;
        if tile == from {
            return false;
        }
        let moves = [
            (tile.x < from.x, Direction::Left),
            (tile.x > from.x, Direction::Right),
            (tile.y < from.y, Direction::Up),
            (tile.y > from.y, Direction::Down),
        ];
        let terrain = &self.world().maps[map].terrain;
        let is_against = |direction| super::is_against_ledge(terrain.get(from), terrain.get(tile), direction);
        moves.into_iter().any(|(moves, direction)| moves && is_against(direction))
    }

    /// One tick of walking in a direction until the body is level with `tile` on that axis.
    /// Says whether the walk goes on: it ends on arrival, a warp or anything that stops the player.
    pub fn stride(&mut self, direction: Direction, tile: Tile) -> Result<bool, Halt> {
        let stop = corner(self.map(), tile);
        let before = self.state.body.position;
        let events = self.events.len();
        let is_horizontal = matches!(direction, Direction::Left | Direction::Right);
        self.tick_toward(Keys::held(&[direction]), Some(stop))?;
        let now = self.state.body.position;
        let warped = self.events[events..].iter().any(|event| matches!(event, super::Event::Warped(..)));
        Ok(!warped && now != before && if is_horizontal { now.0 != stop.0 } else { now.1 != stop.1 })
    }

    /// The keys that would bring the body level with a tile.
    pub fn keys_toward(&self, tile: Tile) -> Keys {
        let (stop, now) = (corner(self.map(), tile), self.state.body.position);
        let key = |now: f32, stop: f32, back, forth| (now != stop).then_some(if stop < now { back } else { forth });
        Keys {
            horizontal: key(now.0, stop.0, Direction::Left, Direction::Right),
            vertical: key(now.1, stop.1, Direction::Up, Direction::Down),
        }
    }

    /// From the player's centre to an entity's, in pixels.
    pub fn distance_to(&self, entity: EntityId) -> f32 {
        let area = self.engine.resting_area(entity);
        let (width, height) = self.map().tile_size;
        let (at, player) = (self.pixel_of(entity), self.player_pixel());
        let apart =
            |at: f32, player: f32, tiles: u32, size: u32| at - player + (tiles as f32 - 1.0) * size as f32 / 2.0;
        libm::hypotf(apart(at.0, player.0, area.width, width), apart(at.1, player.1, area.height, height))
    }
}

/// How much of a gap, in pixels, the player can walk into: a stride that would overshoot is not taken.
pub fn whole_strides(pixel: PixelMovement, gap: u32) -> f32 {
    let stride = pixel.speed * SECONDS_A_TICK;
    (gap as f32 / stride).floor() * stride
}

fn next_position(position: (f32, f32), keys: Keys, speed: f32, stop: Option<(f32, f32)>) -> (f32, f32) {
    let length =
        if keys.horizontal.is_some() && keys.vertical.is_some() { std::f32::consts::FRAC_1_SQRT_2 } else { 1.0 };
    let distance = length * speed * SECONDS_A_TICK;
    let along = |at: f32, key, stop: Option<f32>| match key {
        Some(Direction::Left | Direction::Up) => (at - distance).max(stop.unwrap_or(f32::MIN)),
        Some(Direction::Right | Direction::Down) => (at + distance).min(stop.unwrap_or(f32::MAX)),
        None => at,
    };
    (
        along(position.0, keys.horizontal, stop.map(|stop| stop.0)),
        along(position.1, keys.vertical, stop.map(|stop| stop.1)),
    )
}

fn clamped(map: &Map, position: (f32, f32)) -> (f32, f32) {
    let bounds = map.terrain.bounds();
    let (first, last) =
        (corner(map, bounds.at), corner(map, Tile::new(bounds.right() as i32 - 1, bounds.bottom() as i32 - 1)));
    (position.0.min(last.0).max(first.0), position.1.min(last.1).max(first.1))
}
