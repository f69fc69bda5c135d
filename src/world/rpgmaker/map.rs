//! Maps, their events, and the events' pages.

use super::{Asset, Cell, Command, Goods, Route, key_of_direction};
use crate::diagnostic::Span;
use crate::script::Tile;
use crate::world::{Area, Direction};

#[derive(Debug, Default)]
pub struct Map {
    /// The file as a whole.
    pub span: Span,
    /// Its file could not be read.
    pub broken: bool,
    pub note: String,
    pub width: i32,
    pub height: i32,
    pub loops_across: bool,
    pub loops_down: bool,
    pub allows_dashing: bool,
    pub tileset: u32,
    /// Four layers of tiles, then the shadows, then the regions.
    pub tiles: Vec<u16>,
    pub encounters: Vec<Encounter>,
    /// How many steps lie between two encounters, on average.
    pub encounter_steps: u32,
    /// In the order of their numbers.
    pub events: Vec<Event>,
    /// Those that entering it loads.
    pub assets: Vec<Asset>,
    pub battle_assets: Vec<Asset>,
}

#[derive(Debug)]
pub struct Encounter {
    pub troop: u32,
    pub weight: u32,
    /// With none, the whole map.
    pub regions: Vec<u16>,
}

#[derive(Debug)]
pub struct Event {
    pub id: u32,
    pub name: String,
    pub note: String,
    pub span: Span,
    pub tile: Tile,
    pub pages: Vec<Page>,
}

#[derive(Debug)]
pub struct Page {
    pub span: Span,
    pub conditions: Vec<Requirement>,
    pub trigger: Trigger,
    pub priority: Priority,
    pub through: bool,
    pub direction_fix: bool,
    pub direction: Direction,
    /// The tile that is its picture, or 0.
    pub tile_image: u16,
    pub character_image: Option<Asset>,
    pub character_index: i32,
    /// Which of its three pictures it shows while it stands.
    pub pattern: u8,
    pub has_walking_animation: bool,
    pub movement: AutonomousMovement,
    pub speed: i8,
    pub frequency: i8,
    pub route: Route,
    pub commands: Vec<Command>,
}

/// One of a page's conditions: a cell must hold at least so much.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Requirement {
    pub cell: Cell,
    pub least: f64,
}

impl Requirement {
    pub fn on(cell: Cell) -> Requirement {
        Requirement { cell, least: 1.0 }
    }

    pub fn item(id: u32) -> Requirement {
        Requirement::on(Cell::Goods(Goods::item(id)))
    }

    /// Whether it holds when its cell has this value.
    pub fn is_met_by(self, value: f64) -> bool {
        value >= self.least
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trigger {
    ActionButton,
    PlayerTouch,
    EventTouch,
    Autorun,
    Parallel,
}

impl Trigger {
    pub fn is_touch(self) -> bool {
        matches!(self, Trigger::PlayerTouch | Trigger::EventTouch)
    }

    pub fn is_by_player(self) -> bool {
        self == Trigger::ActionButton || self.is_touch()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Priority {
    Below,
    SameAsCharacters,
    Above,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AutonomousMovement {
    Fixed,
    Random,
    Approach,
    Custom,
}

/// The bits of a tile's flags. The lowest four close its sides.
pub mod flag {
    /// The tile is drawn above the characters, and the one under it decides who may pass.
    pub const STAR: u16 = 0x10;
    pub const LADDER: u16 = 0x20;
    pub const BUSH: u16 = 0x40;
    pub const COUNTER: u16 = 0x80;
    pub const DAMAGE: u16 = 0x100;
    pub const NO_BOAT: u16 = 0x200;
    pub const NO_SHIP: u16 = 0x400;
    pub const NO_AIRSHIP_LANDING: u16 = 0x800;
    pub const ALL_SIDES: u16 = 0xf;
}

/// The bit that closes one side of a tile.
pub fn side_flag(side: Direction) -> u16 {
    1 << (key_of_direction(side) / 2 - 1)
}

impl Event {
    /// The last page whose conditions all hold is the one in force. Pages are numbered from 0.
    pub fn page_in_force(&self, value_of: impl Fn(Cell) -> f64) -> Option<u16> {
        self.pages.iter().rposition(|page| page.conditions_hold(&value_of)).map(|number| number as u16)
    }
}

impl Page {
    pub fn conditions_hold(&self, value_of: impl Fn(Cell) -> f64) -> bool {
        self.conditions.iter().all(|condition| condition.is_met_by(value_of(condition.cell)))
    }

    pub fn has_content(&self) -> bool {
        self.commands.iter().any(Command::is_content)
    }

    /// The engine does not start a list that holds nothing but its end.
    pub fn can_start(&self) -> bool {
        self.commands.len() > 1
    }

    pub fn has_image(&self) -> bool {
        self.tile_image > 0 || self.character_image.is_some()
    }

    /// Whether its picture is a tile that counts as part of the ground, as a bridge's does.
    pub fn is_ground(&self) -> bool {
        self.tile_image > 0 && self.priority == Priority::Below && !self.through
    }

    /// Whether it is in the player's way, and never steps aside by itself.
    pub fn is_fixed_obstacle(&self) -> bool {
        self.priority == Priority::SameAsCharacters && !self.through && !self.wanders()
    }

    pub fn wanders(&self) -> bool {
        match self.movement {
            AutonomousMovement::Fixed => false,
            AutonomousMovement::Random | AutonomousMovement::Approach => true,
            AutonomousMovement::Custom => self.route.displaces(),
        }
    }
}

impl Map {
    pub fn event_index(&self, id: u32) -> Option<usize> {
        self.events.binary_search_by_key(&id, |event| event.id).ok()
    }

    pub fn event(&self, id: u32) -> Option<&Event> {
        self.event_index(id).map(|index| &self.events[index])
    }

    pub fn bounds(&self) -> Area {
        Area::new(Tile::new(0, 0), self.width as u32, self.height as u32)
    }

    pub fn contains(&self, tile: Tile) -> bool {
        (0..self.width).contains(&tile.x) && (0..self.height).contains(&tile.y)
    }

    /// Row by row. `None` off the map.
    pub fn tile_number(&self, tile: Tile) -> Option<usize> {
        self.contains(tile).then(|| (tile.y * self.width + tile.x) as usize)
    }

    /// Brings a tile that is past the seam of a looping map back onto it.
    pub fn wrapped(&self, tile: Tile) -> Tile {
        let x = if self.loops_across { tile.x.rem_euclid(self.width) } else { tile.x };
        let y = if self.loops_down { tile.y.rem_euclid(self.height) } else { tile.y };
        Tile::new(x, y)
    }

    pub fn neighbour(&self, tile: Tile, side: Direction) -> Tile {
        self.wrapped(side.from(tile))
    }

    /// How far `from` lies right of and below `to`, the short way round.
    pub fn offset(&self, from: Tile, to: Tile) -> (i32, i32) {
        let along = |distance: i32, loops: bool, size: i32| {
            if loops && distance.saturating_abs() > size / 2 { distance - distance.signum() * size } else { distance }
        };
        let across = along(from.x.saturating_sub(to.x), self.loops_across, self.width);
        (across, along(from.y.saturating_sub(to.y), self.loops_down, self.height))
    }

    /// As in the engine, a tile that is off the map's side reads from the next row.
    pub fn tile_at(&self, tile: Tile, layer: u32) -> u16 {
        let row = i64::from(layer) * i64::from(self.height) + i64::from(tile.y);
        let index = row * i64::from(self.width) + i64::from(tile.x);
        usize::try_from(index).ok().and_then(|index| self.tiles.get(index)).copied().unwrap_or(0)
    }

    /// Topmost first.
    pub fn layers_at(&self, tile: Tile) -> [u16; 4] {
        [3, 2, 1, 0].map(|layer| self.tile_at(tile, layer))
    }

    pub fn region_at(&self, tile: Tile) -> u16 {
        if self.contains(tile) { self.tile_at(tile, 5) } else { 0 }
    }

    /// Whether any layer has this bit.
    pub fn has_flag(&self, flags: &[u16], tile: Tile, bit: u16) -> bool {
        self.contains(tile) && self.layers_at(tile).into_iter().any(|id| flags_of(flags, id) & bit != 0)
    }

    pub fn terrain_tag(&self, flags: &[u16], tile: Tile) -> u16 {
        let mut tags = self.layers_at(tile).into_iter().map(|id| flags_of(flags, id) >> 12);
        tags.find(|&tag| tag > 0 && self.contains(tile)).unwrap_or(0)
    }
}

/// A tile that the tileset does not list has no flags, and so is open.
pub fn flags_of(flags: &[u16], tile_id: u16) -> u16 {
    flags.get(usize::from(tile_id)).copied().unwrap_or(0)
}

/// Whether a stack of tiles, topmost first, is open for these bits. The topmost one with no star decides.
pub fn is_passable(flags: &[u16], stack: impl IntoIterator<Item = u16>, bits: u16) -> bool {
    for own in stack.into_iter().map(|id| flags_of(flags, id)).filter(|own| own & flag::STAR == 0) {
        if own & bits == 0 {
            return true;
        }
        if own & bits == bits {
            return false;
        }
    }
    false
}
