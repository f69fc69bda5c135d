//! Makes steps that mean the same once they are written to a playthrough and read back.

use crate::diagnostic::Span;
use crate::engine::Game;
use crate::script::{Address, Place};

/// The fullest address that leads back to a place on the player's map. Ids may repeat, and then a tile has to do.
pub fn address(game: &Game, place: Place) -> Address {
    let (world, here) = (game.world(), game.state.scene.map);
    let tile = match place {
        Place::Entity(entity) => game.area_of(entity).at,
        Place::Tile(_, tile) => tile,
        Place::Map(_) => game.state.scene.tile,
    };
    let full = Address::parse(&world.address_of(place), Span::NOWHERE);
    let is_unnamed = matches!(place, Place::Entity(entity) if world.entities[entity].id.is_none());
    match world.find_place(&full, None) {
        Ok(found) if found == place || is_unnamed && found == Place::Tile(here, tile) => full.bind(found),
        _ => return Address::parse(&tile.to_string(), Span::NOWHERE),
    }
    full
}
