//! Addresses: `"cave:altar"`, `"cave:4,7"`, `"altar"`, `"4,7"` and `"cave"`.

use std::fmt;
use std::sync::OnceLock;

use super::{EntityId, MapId, normalized};
use crate::diagnostic::Span;

/// A cell of a map: x right, y down. Infinite maps also have negative ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile {
    pub x: i32,
    pub y: i32,
}

impl Tile {
    pub const fn new(x: i32, y: i32) -> Tile {
        Tile { x, y }
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// What an address turned out to name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// A whole map. As a warp's target: the game itself picks the landing.
    Map(MapId),
    Tile(MapId, Tile),
    Entity(EntityId),
}

/// The part of an address after its map.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// An entity. With no map given: the quest's own name, else an entity of this map, else a map.
    Name(String),
    Tile(Tile),
    /// A landing in the target map's pixels.
    Pixel(f64, f64),
    /// An LDtk entity reference, which holds across maps.
    Reference(String),
    /// The map alone.
    Anywhere,
}

/// What an address is for, which decides what it may name and the code of its fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressRole {
    /// Where a warp leads.
    Landing,
    Entity,
    AnyPlace,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    /// `None` means the map that the address was written in.
    pub map: Option<String>,
    pub target: Target,
    pub span: Span,
    place: OnceLock<Place>,
}

impl Address {
    pub fn new(map: Option<&str>, target: Target, span: Span) -> Address {
        Address { map: map.map(|map| normalized(map).into_owned()), target, span, place: OnceLock::new() }
    }

    /// Any text is an address: what is not a tile is a name, which linking may find unknown.
    pub fn parse(text: &str, span: Span) -> Address {
        let (map, rest) = match text.split_once(':') {
            Some((map, rest)) => (Some(map.trim()), rest.trim()),
            None => (None, text.trim()),
        };
        let tile =
            rest.split_once(',').and_then(|(x, y)| Some(Tile::new(x.trim().parse().ok()?, y.trim().parse().ok()?)));
        Address::new(map, tile.map_or_else(|| Target::Name(normalized(rest).into_owned()), Target::Tile), span)
    }

    /// `None` if it is unknown, leads out of the project or into a broken file, or (in a
    /// playthrough) depends on where the player is.
    pub fn place(&self) -> Option<Place> {
        self.place.get().copied()
    }

    pub fn entity(&self) -> Option<EntityId> {
        match self.place()? {
            Place::Entity(entity) => Some(entity),
            Place::Map(_) | Place::Tile(..) => None,
        }
    }

    pub fn bind(&self, place: Place) {
        self.place.get_or_init(|| place);
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.map, &self.target) {
            (Some(map), Target::Anywhere) => f.write_str(map)?,
            (Some(map), _) => write!(f, "{map}:")?,
            (None, _) => {}
        }
        match &self.target {
            Target::Name(name) | Target::Reference(name) => f.write_str(name),
            Target::Tile(tile) => tile.fmt(f),
            Target::Pixel(x, y) => write!(f, "{x}px,{y}px"),
            Target::Anywhere => Ok(()),
        }
    }
}
