//! A map: its terrain, its entities and its art.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{Art, Direction, Geometry, Grid, Ids, MapExtras, Orientation};
use crate::diagnostic::{Span, Speller};
use crate::script::{EntityId, Tile};

/// The most cells that a map may declare, over all its layers.
pub const MOST_CELLS: u64 = 64 << 20;

#[derive(Clone, Debug, Default)]
pub struct Map {
    /// The id that addresses use.
    pub id: String,
    /// The folder of its file, which decides between maps that share an id.
    pub folder: String,
    /// Where a fault of the whole map points.
    pub span: Span,
    /// Its file could not be read, so nothing is known of it but its id.
    pub broken: bool,
    /// Width and height, in pixels.
    pub tile_size: (u32, u32),
    pub orientation: Orientation,
    pub terrain: Grid<Terrain>,
    /// Its rows have a fault, so that not even the walls are certain, and no finding may rest on the terrain.
    pub terrain_unsure: bool,
    /// Where each row of terrain is written, in a format that has one sign for each tile.
    pub rows: Vec<Span>,
    /// An object could not be read, so the map may have entities that are not known.
    pub objects_unsure: bool,
    /// Filled in when the world is assembled.
    pub entities: Ids<EntityId>,
    /// Its entities by their ids. Filled in when one is first looked for.
    pub by_id: OnceLock<FxHashMap<String, Vec<EntityId>>>,
    /// Of its entities' ids.
    pub speller: Speller,
    pub art: Art,
    pub extras: MapExtras,
    pub editor: EditorNotes,
}

/// What is known of a Tiled or LDtk map beyond its terrain and entities.
#[derive(Clone, Debug, Default)]
pub struct EditorNotes {
    /// It is such a map, and could be read.
    pub is_read: bool,
    /// The conventions that fit something on it, by where the manifest states them.
    pub fitted: Vec<Span>,
    /// Its objects that no rule read: each layer and class, with their count.
    pub unread: BTreeMap<(String, String), usize>,
    /// The names of its layers of tiles or IntGrid values.
    pub layers: Vec<String>,
    pub placement: Option<Placement>,
}

/// Where a map lies in an LDtk world or a Tiled `.world` file.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    /// Maps can touch only if this is the same.
    pub world: String,
    /// Of the top left corner of the tile 0,0, in pixels.
    pub at: (i64, i64),
}

impl Map {
    /// The file of the LDtk project that it is a level of.
    pub fn ldtk_project(&self) -> Option<&str> {
        let (file, _world) = self.folder.rsplit_once('/')?;
        let (_, ending) = file.rsplit_once('.')?;
        (ending.eq_ignore_ascii_case("ldtk") || ending.eq_ignore_ascii_case("json")).then_some(file)
    }

    /// Where a tile's terrain is written; else the map as a whole.
    pub fn span_of(&self, tile: Tile) -> Span {
        let row = self.rows.get(tile.y as usize).filter(|row| (0..row.range().len()).contains(&(tile.x as usize)));
        row.map_or(self.span, |row| row.part(tile.x as usize..tile.x as usize + 1))
    }

    pub fn geometry(&self) -> Geometry {
        Geometry { orientation: self.orientation, tile_size: self.tile_size }
    }

    /// The tile that holds a point given in pixels.
    pub fn tile_at_pixel(&self, x: f64, y: f64) -> Tile {
        self.geometry().tile_at((x, y))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Terrain {
    #[default]
    Floor,
    Wall,
    Hole,
    Hazard,
    /// Cannot be crossed against its arrow.
    Ledge(Direction),
}

impl Terrain {
    const SIGNS: [(char, Terrain); 8] = [
        ('.', Terrain::Floor),
        ('#', Terrain::Wall),
        ('~', Terrain::Hole),
        ('!', Terrain::Hazard),
        ('^', Terrain::Ledge(Direction::Up)),
        ('v', Terrain::Ledge(Direction::Down)),
        ('<', Terrain::Ledge(Direction::Left)),
        ('>', Terrain::Ledge(Direction::Right)),
    ];

    pub fn from_sign(sign: char) -> Option<Terrain> {
        Terrain::SIGNS.iter().find(|entry| entry.0 == sign).map(|entry| entry.1)
    }

    /// Whether the player can stand on it.
    pub fn is_open(self) -> bool {
        !matches!(self, Terrain::Wall | Terrain::Hole)
    }

    /// Its character in a `collision` row.
    pub fn sign(self) -> char {
        Terrain::SIGNS.iter().find(|entry| entry.1 == self).map_or('.', |entry| entry.0)
    }
}
