//! Where a walk may end.

use crate::engine::{Engine, Game, whole_strides};
use crate::script::{EntityId, MapId, Place, Tile};
use crate::world::{Area, Movement};

pub struct Destination {
    pub map: MapId,
    pub area: Area,
    pub arrival: Arrival,
}

/// Which tiles count as having arrived.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    Onto,
    /// The tiles beside the area will do as well.
    Beside,
    /// Only those of them from which, in pixels, the player can edge within reach of the area's centre.
    NearCentre,
}

/// Whether a walk to this entity ends within reach of it, rather than on it.
pub fn is_met_from_beside(game: &mut Game, id: EntityId) -> bool {
    let entity = &game.world().entities[id];
    (entity.is_solid() || entity.npc().is_some()) && game.is_present(id)
}

impl Destination {
    pub fn of(game: &mut Game, place: Place) -> Destination {
        let map = game.world().map_of(place);
        let (area, arrival) = match place {
            Place::Map(_) => (game.world().maps[map].terrain.bounds(), Arrival::Onto),
            Place::Tile(_, tile) => (Area::of(tile), Arrival::Onto),
            Place::Entity(entity) if is_met_from_beside(game, entity) => (game.area_of(entity), Arrival::Beside),
            Place::Entity(entity) => (game.area_of(entity), Arrival::Onto),
        };
        Destination { map, area, arrival }
    }

    /// This destination without the sides of a large entity that are too far from its centre to talk to it.
    /// `None` if the entity is not large, or no side is near enough.
    pub fn near_centre(&self, game: &Game) -> Option<Destination> {
        let Area { at, width, height } = self.area;
        let middles = [Tile::new(at.x + width as i32 / 2, at.y - 1), Tile::new(at.x - 1, at.y + height as i32 / 2)];
        let is_large = self.arrival == Arrival::Beside && self.area.cells() > 1;
        (is_large && middles.into_iter().any(|tile| self.is_in_radius(game, tile, true)))
            .then_some(Destination { arrival: Arrival::NearCentre, ..*self })
    }

    pub fn holds_at(&self, map: MapId, tile: Tile) -> bool {
        map == self.map
            && if self.arrival == Arrival::Onto { self.area.contains(tile) } else { Engine::reaches(tile, self.area) }
    }

    pub(super) fn ends_at(&self, game: &Game, map: MapId, tile: Tile) -> bool {
        // In pixels, the talking radius may reach further than the next tile, as across a counter.
        // A patrol occupies no tile, and is seldom square on the one that it covers.
        let is_in_earshot = || {
            map == self.map
                && self.is_in_radius(game, tile, false)
                && !game.engine.occupants(map, self.area.at).is_empty()
        };
        match self.arrival {
            Arrival::Onto => self.holds_at(map, tile),
            Arrival::Beside => self.holds_at(map, tile) || is_in_earshot(),
            Arrival::NearCentre => self.holds_at(map, tile) && self.is_in_radius(game, tile, true) || is_in_earshot(),
        }
    }

    /// Whether the area's centre is within the talking radius of a player on `tile`. With `edging`, the player first
    /// moves as close as their hitbox allows.
    fn is_in_radius(&self, game: &Game, tile: Tile, edging: bool) -> bool {
        let (Movement::Pixel(pixel), area) = (game.state.movement, self.area) else { return false };
        let (width, height) = game.world().maps[self.map].tile_size;
        let apart = |from: i32, tiles: u32, to: i32, size: u32, hitbox: u32| {
            let centres = (from as f32 + (tiles as f32 - 1.0) / 2.0 - to as f32).abs() * size as f32;
            let is_level = (0..i64::from(tiles)).contains(&(i64::from(to) - i64::from(from)));
            centres - if edging && !is_level { whole_strides(pixel, size.saturating_sub(hitbox)) } else { 0.0 }
        };
        let across = apart(area.at.x, area.width, tile.x, width, pixel.hitbox.2);
        libm::hypotf(across, apart(area.at.y, area.height, tile.y, height, pixel.hitbox.3)) < pixel.talk_radius
    }
}
