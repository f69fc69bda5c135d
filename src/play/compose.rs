//! Makes the addresses for a playthrough that is being written.

use crate::diagnostic::Span;
use crate::engine::Game;
use crate::script::{Address, Place};

/// An address for a place on the player's map, which means the same place when it is read back.
///
/// It is `map:id` where possible. If that would name something else, because ids repeat, it is the bare tile.
pub fn address(game: &Game, place: Place) -> Address {
    let world = game.world();
    let here = game.state.scene.map;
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
