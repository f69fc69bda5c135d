//! Gives a Rust game the author's own data: `data` tables, custom properties, layers and objects.

use std::collections::BTreeMap;

use super::Package;
use super::form::art;
use crate::script::{Id, MapId, normalized};
use crate::world::{CustomData, Gid, Table};

/// What the author put on a map for the game's own code.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MapData {
    /// The map's custom properties, or an LDtk level's fields.
    pub properties: CustomData,
    /// The layers that are drawn, from the bottom up, and then the others.
    pub layers: Vec<MapLayer>,
    /// The tiles that have a class or a property, by the numbers that [`MapLayer::tile_at`] gives.
    pub tiles: BTreeMap<u32, MapTile>,
    /// The objects that are no entity, such as lights and sounds.
    pub objects: Vec<MapObject>,
}

/// A layer of a map.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapLayer {
    /// Its name in the editor.
    pub name: String,
    /// False for a hidden layer, a group, and an IntGrid with no tiles.
    pub is_drawn: bool,
    /// Its custom properties.
    pub properties: CustomData,
    tiles: Vec<art::Patch>,
    values: Vec<art::Patch>,
}

/// What a tileset says of one tile.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapTile {
    /// Empty if it has none.
    pub class: String,
    /// Its custom properties. Each of LDtk's tags is `true`, and its custom data is `data`.
    pub properties: CustomData,
}

/// An object of a map that is no entity.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapObject {
    /// What a property that refers to it holds.
    pub editor_id: Option<String>,
    /// Empty if it has none.
    pub name: String,
    /// Empty if it has none.
    pub class: String,
    /// The name of its layer.
    pub layer: String,
    /// `rectangle`, `ellipse`, `capsule`, `point`, `polygon` or `polyline`. A shape that is turned is a polygon.
    pub shape: String,
    /// In pixels: the top left corner, or the point that `points` count from.
    pub at: (f64, f64),
    /// Width and height, in pixels.
    pub size: (f64, f64),
    /// The corners of a polygon or polyline.
    pub points: Vec<(f64, f64)>,
    /// Its custom properties.
    pub properties: CustomData,
}

impl MapLayer {
    /// The number of the topmost tile in a cell, without its flips; `None` if the cell is empty.
    pub fn tile_at(&self, cell: (i32, i32)) -> Option<u32> {
        topmost(&self.tiles, cell).map(|tile| Gid(tile).number())
    }

    /// The value of an LDtk IntGrid in a cell; `None` if the cell is empty.
    pub fn value_at(&self, cell: (i32, i32)) -> Option<u32> {
        topmost(&self.values, cell)
    }
}

fn topmost(patches: &[art::Patch], (x, y): (i32, i32)) -> Option<u32> {
    patches.iter().rev().find_map(|patch| {
        let column = u32::try_from(x.checked_sub(patch.at.0)?).ok().filter(|&column| column < patch.size.0)?;
        let row = u32::try_from(y.checked_sub(patch.at.1)?).ok()?;
        let index = usize::try_from(u64::from(row) * u64::from(patch.size.0) + u64::from(column)).ok()?;
        patch.tiles.get(index).copied().filter(|&number| number != 0)
    })
}

/// The author's own data.
impl Package {
    /// The `data` table of an item; `None` if the game has no such item.
    pub fn item_data(&self, item: &str) -> Option<&CustomData> {
        named(&self.world.items, item).map(|item| &item.data)
    }

    /// The `data` table of an actor; `None` if the game has no such actor.
    pub fn actor_data(&self, actor: &str) -> Option<&CustomData> {
        named(&self.world.actors, actor).map(|actor| &actor.data)
    }

    /// The `data` table of a quest; `None` if the game has no such quest.
    pub fn quest_data(&self, quest: &str) -> Option<&CustomData> {
        named(&self.world.quests, quest).map(|quest| &quest.data)
    }

    /// The data of the first map with this id; `None` if there is none. Each call reads the map's file, so keep the result.
    pub fn map_data(&self, map: &str) -> Option<MapData> {
        self.world.maps.find(&normalized(map)).map(|map| self.data_of(map))
    }

    pub(super) fn data_of(&self, map: MapId) -> MapData {
        // Opening the package has shown that the file parses.
        let file = self.art[map].as_ref().and_then(|name| self.contents.json(name).ok());
        file.map(map_data).unwrap_or_default()
    }
}

fn named<'w, I: Id, T>(table: &'w Table<I, T>, name: &str) -> Option<&'w T> {
    table.find(&normalized(name)).map(|id| &table[id])
}

fn map_data(file: art::MapArt) -> MapData {
    let tile = |(number, art::TileData { class, properties })| (number, MapTile { class, properties });
    let object = |art::Object { editor_id, name, class, layer, shape, at, size, points, properties }| MapObject {
        editor_id,
        name,
        class,
        layer,
        shape,
        at,
        size,
        points,
        properties,
    };
    MapData {
        properties: file.properties,
        layers: layers(file.layers, file.data_layers),
        tiles: file.tiles.into_iter().map(tile).collect(),
        objects: file.objects.into_iter().map(object).collect(),
    }
}

fn layers(drawn: Vec<art::Layer>, undrawn: Vec<art::DataLayer>) -> Vec<MapLayer> {
    let mut layers = Vec::new();
    for art::Layer { name, properties, paint, .. } in drawn {
        let tiles = if let art::Paint::Tiles(patches) = paint { patches } else { Vec::new() };
        layers.push(MapLayer { name, is_drawn: true, properties, tiles, values: Vec::new() });
    }
    for art::DataLayer { name, properties, tiles, values } in undrawn {
        // The file has each of LDtk's drawn layers twice: as stamps, and as cells.
        let is_same = |layer: &&mut MapLayer| layer.is_drawn && layer.name == name && layer.tiles.is_empty();
        match layers.iter_mut().find(is_same).filter(|_| properties.is_empty()) {
            Some(layer) => (layer.tiles, layer.values) = (tiles, values),
            None => layers.push(MapLayer { name, is_drawn: false, properties, tiles, values }),
        }
    }
    layers
}
