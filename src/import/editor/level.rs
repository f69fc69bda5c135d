//! A map as Tiled or LDtk saved it, with templates applied and every place worked out.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Shape;
use crate::diagnostic::Span;
use crate::world::{Area, Art, DataLayer, Geometry, Gid, Orientation, Patch, Placement, Tileset, tileset_of};

/// The property that silences codes for whatever has it.
pub const ALLOW: &str = "questwright_allow";

/// The maps of one file.
#[derive(Debug, Default)]
pub struct Levels {
    pub levels: Vec<Level>,
    /// The file is broken, and may hold maps whose names are not known.
    pub gap: bool,
    /// The file is not the editor's at all.
    pub foreign: bool,
}

#[derive(Debug, Default)]
pub struct Level {
    /// The file's stem, or the level's identifier.
    pub name: String,
    pub folder: String,
    pub span: Span,
    pub broken: bool,
    pub tile_size: (u32, u32),
    pub orientation: Orientation,
    pub bounds: Area,
    /// The rectangles within `bounds` that have cells: all of it, or an infinite map's chunks.
    pub parts: Vec<Area>,
    pub properties: Properties,
    /// Each with the number of its first tile, in rising order.
    pub tilesets: Vec<(u32, Arc<TileTable>)>,
    pub layers: Vec<CellLayer>,
    pub objects: Vec<Object>,
    /// The properties of each layer that has any, by its name.
    pub layer_properties: Vec<(String, Properties)>,
    pub placement: Option<Placement>,
    /// An object's template, tile or Tiled project could not be read, so its class or properties are not known.
    pub objects_unsure: bool,
    /// The value of each [`ALLOW`] property, and the extent of what has it.
    pub allowed: Vec<(String, Span)>,
    pub art: Art,
    pub data_layers: Vec<DataLayer>,
}

impl Level {
    pub fn geometry(&self) -> Geometry {
        Geometry { orientation: self.orientation, tile_size: self.tile_size }
    }

    /// The tileset of a tile, and what it says of that tile.
    pub fn tile(&self, gid: Gid) -> Option<(&TileTable, &TileInfo)> {
        let (table, tile) = tileset_of(&self.tilesets, gid.number())?;
        Some((table, table.tiles.get(&tile)?))
    }
}

/// A tileset, with what it says of its tiles beside their looks.
#[derive(Debug, Default)]
pub struct TileTable {
    pub name: String,
    pub art: Arc<Tileset>,
    pub extent: Extent,
    pub tiles: BTreeMap<u32, TileInfo>,
    /// LDtk's "custom data" of each tile that has some.
    pub tile_texts: BTreeMap<u32, String>,
    /// The point of a tile object that its position names, from (0, 0) at the top left to (1, 1).
    pub anchor: Option<(f64, f64)>,
    pub allowed: Vec<(String, Span)>,
    /// Its file could not be read.
    pub broken: bool,
}

/// Which tiles a tileset has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Extent {
    /// Its file or its image cannot be read, so no tile of it is a fault.
    #[default]
    Unknown,
    Sheet(u32),
    /// Those that it lists, whose ids may have gaps.
    Collection,
}

impl TileTable {
    pub fn has(&self, tile: u32) -> bool {
        match self.extent {
            Extent::Unknown => true,
            Extent::Sheet(count) => tile < count,
            Extent::Collection => self.tiles.contains_key(&tile),
        }
    }

    /// One past its last tile.
    pub fn end(&self) -> Option<u32> {
        match self.extent {
            Extent::Unknown => None,
            Extent::Sheet(count) => Some(count),
            Extent::Collection => Some(self.tiles.keys().next_back().map_or(0, |last| last.saturating_add(1))),
        }
    }

    /// In pixels.
    pub fn size_of(&self, tile: u32) -> (f64, f64) {
        let (width, height) = self.art.collection.get(&tile).map_or(self.art.tile_size, |picture| picture.size);
        (width.into(), height.into())
    }
}

#[derive(Debug, Default)]
pub struct TileInfo {
    pub class: String,
    pub properties: Properties,
    /// What it has by its class. An object does not inherit these: it may be of another class.
    pub defaults: Properties,
    /// In the tile's own pixels.
    pub shapes: Vec<Shape>,
}

impl TileInfo {
    pub fn all_properties(&self) -> impl Iterator<Item = &Property> {
        self.properties.iter().chain(self.defaults.iter())
    }
}

/// A layer of tiles, or of an IntGrid's values, in the map's own cells.
#[derive(Debug, Default)]
pub struct CellLayer {
    pub name: String,
    pub is_int_grid: bool,
    pub visible: bool,
    /// Empty if they could not be read.
    pub patches: Arc<[Patch]>,
    /// The tiles that an IntGrid's rules drew, if their tileset has tags.
    pub auto_tiles: Vec<Patch>,
    /// What an IntGrid calls its values.
    pub value_names: Vec<(u32, String)>,
}

impl CellLayer {
    pub fn cells(&self) -> &[Patch] {
        &self.patches
    }

    /// The cells that hold tiles.
    pub fn tiles(&self) -> &[Patch] {
        if self.is_int_grid { &self.auto_tiles } else { self.cells() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Object {
    pub name: String,
    /// Its name is its template's.
    pub inherits_name: bool,
    pub class: String,
    /// The name of its layer.
    pub layer: Arc<str>,
    /// Its opening tag or brace.
    pub span: Span,
    /// In map space.
    pub shape: Shape,
    /// Of a tile object: its tile's collision shapes, in map space.
    pub tile_shapes: Vec<Shape>,
    pub is_tile: bool,
    /// It stands for tiles that are painted on a layer.
    pub is_painted: bool,
    /// Its layer is hidden.
    pub hidden: bool,
    pub properties: Properties,
    /// What a property of [`ValueKind::Reference`] calls it.
    pub reference: Option<String>,
}

/// A list has one entry for each of its items, all under one name. A member of a
/// nested value is named `parent.member`.
#[derive(Clone, Debug, Default)]
pub struct Properties(pub Vec<Property>);

#[derive(Clone, Debug)]
pub struct Property {
    pub name: String,
    pub value: String,
    /// The value as written, without its quotes.
    pub span: Span,
    pub kind: ValueKind,
    /// The editor has it as a number or a truth value, and not as text.
    pub is_literal: bool,
    /// It is an item of a list, even if the only one.
    pub is_item: bool,
}

impl Property {
    pub fn new(name: String, value: String, span: Span, kind: ValueKind) -> Property {
        Property { name, value, span, kind, is_literal: false, is_item: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueKind {
    Text,
    /// A path.
    File,
    /// Names an object.
    Reference,
    /// A cell, as `x,y`.
    Cell,
    /// LDtk saves every field of an entity. This one is `false`, which does not count as having it.
    Off,
    /// A Tiled class's default of `0` or `false`. A pattern may read it, but it does not count as having it either.
    Blank,
    /// It is null, or refers to nothing.
    Unset,
    /// No rule can read it, but the package keeps it: an empty list or a tile of LDtk's. The value is its JSON.
    Opaque,
    /// No value, but the name of the class whose members follow.
    Class,
}

impl Properties {
    /// Those that have a value.
    pub fn iter(&self) -> impl Iterator<Item = &Property> {
        self.0
            .iter()
            .filter(|property| !matches!(property.kind, ValueKind::Unset | ValueKind::Opaque | ValueKind::Class))
    }

    /// Less those that an editor fills in for whatever lacks them.
    pub fn given(&self) -> impl Iterator<Item = &Property> {
        self.iter().filter(|property| !matches!(property.kind, ValueKind::Off | ValueKind::Blank))
    }

    /// Adds those of a template or tile. A class-typed property that is overridden is replaced whole.
    pub fn inherit_whole(&mut self, parent: &Properties) {
        let classes = self.0.iter().filter(|own| own.kind == ValueKind::Class);
        let prefixes: Vec<String> = classes.map(|own| format!("{}.", own.name)).collect();
        if prefixes.is_empty() {
            return self.inherit(parent);
        }
        let kept = parent.0.iter().filter(|member| !prefixes.iter().any(|prefix| member.name.starts_with(prefix)));
        self.inherit(&Properties(kept.cloned().collect()));
    }

    /// Adds those of `parent` that are not overridden.
    pub fn inherit(&mut self, parent: &Properties) {
        let own = self.0.len();
        for property in &parent.0 {
            if self.0[..own].iter().all(|other| other.name != property.name) {
                self.0.push(property.clone());
            }
        }
    }

    /// The entries for [`Level::allowed`], for something that covers `extent`. One that is inherited
    /// also covers the values that come with it.
    pub fn allowed(&self, extent: Span) -> impl Iterator<Item = (String, Span)> {
        let allows = self.iter().filter(|property| property.name.eq_ignore_ascii_case(ALLOW));
        allows.flat_map(move |allow| {
            let values = self.0.iter().map(|property| property.span);
            let inherited = values.filter(move |value| value.file == allow.span.file && value.file != extent.file);
            inherited.chain([extent]).map(|within| (allow.value.clone(), within))
        })
    }
}
