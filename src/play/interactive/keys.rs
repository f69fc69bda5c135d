//! The keys that act at once, while nothing has been typed. No letter does, as it may begin a command.

use super::command::Scope;
use super::{Interactive, Prompt};
use crate::world::Direction;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    Arrow(Direction),
    Space,
    Escape,
    Digit(u8),
}

impl<G: Interactive> Prompt<'_, G> {
    /// Each with the command that it stands for now.
    pub fn keys(&mut self) -> Vec<(Key, String)> {
        let scope = self.game.scope();
        let mut keys = Vec::new();
        if scope != Scope::Conversation {
            keys.extend(Direction::ALL.map(|direction| (Key::Arrow(direction), direction.name().to_owned())));
            keys.push((Key::Space, "ok".to_owned()));
        }
        if scope == Scope::RpgMaker {
            keys.push((Key::Escape, "cancel".to_owned()));
        }
        // In a longer list, 1 may be the start of 12.
        if let answers @ ..=9 = self.game.numbered_answers() {
            keys.extend((1..=answers as u8).map(|digit| (Key::Digit(digit), digit.to_string())));
        }
        keys
    }
}
