//! What a project defines once for all its levels: tilesets, and the names of IntGrid values.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::count;
use crate::diagnostic::{Findings, SourceFile};
use crate::import::Files;
use crate::import::editor::json::Json;
use crate::import::editor::{Property, TileInfo, TileTable, ValueKind, stale_size};
use crate::world::Tileset;

/// Room for this many tiles is kept for each tileset, to number them as Tiled would.
pub const MOST_TILES: u32 = 1 << 20;

#[derive(Default)]
pub struct Definitions {
    pub grid_size: u32,
    /// Each with the number of its first tile.
    pub tilesets: Vec<(u32, Arc<TileTable>)>,
    /// From a tileset's `uid` to its place among `tilesets`.
    places: FxHashMap<u32, usize>,
    /// By the layer's `uid`.
    pub value_names: FxHashMap<u32, Vec<(u32, String)>>,
}

impl Definitions {
    pub fn read(root: &Json, source: &SourceFile, files: &Files, findings: &mut Findings) -> Definitions {
        let mut definitions = Definitions { grid_size: count(root, "defaultGridSize"), ..Definitions::default() };
        let Some(json) = root.get("defs") else { return definitions };
        for (place, json) in json.list("tilesets").iter().enumerate() {
            let first = (place as u32).saturating_mul(MOST_TILES).saturating_add(1);
            definitions.places.insert(count(json, "uid"), place);
            definitions.tilesets.push((first, Arc::new(tileset(json, source, files, findings))));
        }
        for layer in json.list("layers") {
            let names = layer
                .list("intGridValues")
                .iter()
                .map(|value| (count(value, "value"), value.string("identifier").to_owned()));
            definitions.value_names.insert(count(layer, "uid"), names.collect());
        }
        definitions
    }

    /// The tileset that a layer draws with.
    pub fn tileset(&self, layer: &Json) -> Option<&(u32, Arc<TileTable>)> {
        let uid = layer.string("__tilesetDefUid").parse().ok()?;
        self.tilesets.get(*self.places.get(&uid)?)
    }
}

fn tileset(json: &Json, source: &SourceFile, files: &Files, findings: &mut Findings) -> TileTable {
    // LDtk's own icons have no path.
    let image = json.get("relPath").filter(|path| !path.written.is_empty()).and_then(|path| {
        let image = files.image(&files.locate(source, path.text()?, path.head(source), findings)?)?;
        findings.extend(stale_size(&image, (count(json, "pxWid"), count(json, "pxHei")), path.head(source)));
        Some(image)
    });
    let side = count(json, "tileGridSize");
    let margin = count(json, "padding");
    let spacing = count(json, "spacing");
    let art = Arc::new(Tileset { image, tile_size: (side, side), margin, spacing, ..Tileset::default() });
    let tile_text = |entry: &Json| (count(entry, "tileId"), entry.string("data").to_owned());
    TileTable {
        name: json.string("identifier").to_owned(),
        art,
        tiles: tagged_tiles(json, source),
        tile_texts: json.list("customData").iter().map(tile_text).collect(),
        ..TileTable::default()
    }
}

/// A tile's tags are its properties, each with the value `true`.
fn tagged_tiles(tileset: &Json, source: &SourceFile) -> BTreeMap<u32, TileInfo> {
    let mut tiles = BTreeMap::<u32, TileInfo>::new();
    for tag in tileset.list("enumTags") {
        let name = tag.string("enumValueId").to_owned();
        let property =
            Property { is_literal: true, ..Property::new(name, "true".to_owned(), tag.head(source), ValueKind::Text) };
        for tile in tag.get("tileIds").into_iter().flat_map(Json::plain_items).filter_map(|id| id.parse().ok()) {
            tiles.entry(tile).or_default().properties.0.push(property.clone());
        }
    }
    tiles
}
