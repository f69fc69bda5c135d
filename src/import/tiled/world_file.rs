//! Checks that the maps which a `.world` file lists exist.

use super::Reader;
use crate::import::editor::json;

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
            reader.findings.extend(is_tileds.then_some(*fault));
            is_tileds
        }
    }
}
