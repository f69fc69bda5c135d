//! Makes objects of painted tiles, for the games whose doors are tiles or layers with properties.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{CellLayer, Level, Object, Properties, Shape};
use crate::world::Gid;

/// One object for each row of like tiles that is `wanted`, with the properties of its tile and its layer.
/// `None` if there would be more than `most`.
pub fn painted_objects(level: &Level, most: usize, wanted: impl Fn(&Object) -> bool) -> Option<Vec<Object>> {
    let geometry = level.geometry();
    let step = geometry.step();
    let mut objects = Vec::new();
    for layer in &level.layers {
        let mut known = FxHashMap::<u32, Option<Object>>::default();
        for (strip, gid) in layer.tiles().iter().flat_map(|patch| patch.strips(|gid| gid.number() != 0)) {
            let model = known.entry(gid.number()).or_insert_with(|| object_of(gid, layer, level).filter(&wanted));
            let Some(model) = model.as_ref() else { continue };
            if objects.len() == most {
                return None;
            }
            let centre = geometry.centre(strip.at);
            let corner = (centre.0 - step.0 / 2.0, centre.1 - step.1 / 2.0);
            let shape = Shape::rectangle(corner, (step.0 * f64::from(strip.width), step.1));
            objects.push(Object { shape, ..model.clone() });
        }
    }
    Some(objects)
}

/// The object for one tile. Its span is that of its first property; `None` if it has no property.
fn object_of(gid: Gid, layer: &CellLayer, level: &Level) -> Option<Object> {
    let tile = level.tile(gid).map(|(_, tile)| tile);
    let mut properties = Properties(tile.into_iter().flat_map(|tile| tile.all_properties()).cloned().collect());
    for (_, own) in level.layer_properties.iter().filter(|(name, _)| *name == layer.name) {
        properties.inherit(own);
    }
    Some(Object {
        class: tile.map(|tile| tile.class.clone()).unwrap_or_default(),
        layer: Arc::from(layer.name.as_str()),
        span: properties.0.first()?.span,
        properties,
        is_tile: true,
        is_painted: true,
        ..Object::default()
    })
}
