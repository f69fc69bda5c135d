//! What only a tool does to a game: it changes the facts outright, and then lets the quests settle.

use super::{Action, Event, Game, Halt};
use crate::script::{ItemId, MapId, Tile};

impl Game<'_> {
    /// A negative count takes away.
    pub fn give(&mut self, item: ItemId, count: i32) -> Result<(), Halt> {
        self.with_machine(|machine| {
            machine.change_item(item, count);
            machine.act(Action::Begin)
        })
    }

    /// As after any warp, the player touches nothing there.
    pub fn put_player(&mut self, map: MapId, tile: Tile) -> Result<(), Halt> {
        self.with_machine(|machine| {
            machine.move_to(map, tile);
            machine.medium.emit(Event::Warped(map, tile));
            machine.act(Action::Begin)
        })
    }
}
