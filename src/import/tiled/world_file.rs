//! Reads `.world` files: the maps that one lists must exist, and it says where they lie.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::Reader;
use crate::import::editor::json;
use crate::import::files::join;
use crate::import::{FileKind, Files};
use crate::world::Placement;

/// The `.world` files under the project folder. They are read when the first map is.
#[derive(Debug, Default)]
pub struct Worlds {
    names: Vec<String>,
    /// By the name of the map's file.
    placements: OnceLock<FxHashMap<String, Placement>>,
}

impl Worlds {
    pub fn among(found: &[String]) -> Worlds {
        let names = found.iter().filter(|name| FileKind::TiledWorld.fits(name)).cloned().collect();
        Worlds { names, ..Worlds::default() }
    }

    /// Where the first world that lists this map puts it.
    pub fn placement(&self, map: &str, files: &Files) -> Option<Placement> {
        self.placements.get_or_init(|| self.read(files)).get(map).cloned()
    }

    fn read(&self, files: &Files) -> FxHashMap<String, Placement> {
        let mut placements = FxHashMap::default();
        for name in &self.names {
            let text = files.peek(name, u64::MAX).unwrap_or_default();
            let world: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
            let folder = name.rsplit_once('/').map_or("", |(folder, _)| folder);
            for map in world["maps"].as_array().into_iter().flatten() {
                let pixels = |key: &str| map[key].as_f64().unwrap_or(0.0) as i64;
                let placement = Placement { world: name.clone(), at: (pixels("x"), pixels("y")) };
                placements.entry(join(folder, map["fileName"].as_str().unwrap_or_default())).or_insert(placement);
            }
        }
        placements
    }
}

/// Whether the file is Tiled's. Other programs use this ending too.
pub fn check(reader: &mut Reader) -> bool {
    let source = reader.source;
    let text = source.text.trim_start();
    match json::parse(source) {
        Ok(world) => {
            for map in world.list("maps") {
                reader.locate(map.string("fileName"), map.head(source));
            }
            world.get("maps").or(world.get("patterns")).is_some()
        }
        Err(fault) => {
            let is_tileds = text.is_empty() || text.starts_with('{');
            if is_tileds {
                reader.findings.push(*fault);
            }
            is_tileds
        }
    }
}
