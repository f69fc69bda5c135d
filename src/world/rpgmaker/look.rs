//! How characters look. Play does not depend on it, and only pictures read it.

use super::Asset;

/// One character of a sheet in `img/characters`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CharacterImage {
    pub sheet: Asset,
    /// A sheet holds eight, in two rows, unless its name starts with `$`.
    pub index: u8,
}

impl CharacterImage {
    pub fn new(sheet: Option<Asset>, index: i32) -> Option<CharacterImage> {
        Some(CharacterImage { sheet: sheet?, index: index.clamp(0, 7) as u8 })
    }
}

/// A change in how one character is drawn.
#[derive(Clone, Debug)]
pub enum Look {
    Image(Option<CharacterImage>),
    Transparent(bool),
    Opacity(u8),
}

/// Whose look a command changes.
#[derive(Clone, Copy, Debug)]
pub enum Wearer {
    Player,
    Actor(u32),
    Vehicle(usize),
}
