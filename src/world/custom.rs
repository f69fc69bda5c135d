//! The author's own data. No rule reads it: it only passes through the package to the game's code.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Patch, Point};

/// The author's own names and values: an editor's custom properties, or a `data` table.
///
/// This is `serde_json`'s map, so `serde_json::from_value` can turn it into a struct of the game's.
pub type CustomData = serde_json::Map<String, serde_json::Value>;

/// What a map holds beyond its terrain, entities and art.
#[derive(Clone, Debug, Default)]
pub struct MapExtras {
    pub properties: CustomData,
    pub layers: Vec<DataLayer>,
    /// The tiles that have a class or a property, by their numbers.
    pub tiles: BTreeMap<u32, TileExtras>,
    /// The objects that are no entity.
    pub objects: Vec<PlainObject>,
    /// The paths that its properties of the type `file` hold, as written. A package does not hold those files.
    pub named_files: BTreeSet<String>,
}

impl MapExtras {
    /// Whether there is nothing here but the layers that the terrain was made from.
    pub fn is_empty(&self) -> bool {
        let is_only_terrain = |layer: &DataLayer| layer.makes_terrain && layer.properties.is_empty();
        self.properties.is_empty()
            && self.layers.iter().all(is_only_terrain)
            && self.tiles.is_empty()
            && self.objects.is_empty()
    }
}

/// A layer whose name, properties or cells the map's art does not have: a hidden layer, a group, or a grid of LDtk's.
#[derive(Clone, Debug, Default)]
pub struct DataLayer {
    pub name: String,
    pub properties: CustomData,
    pub tiles: Arc<[Patch]>,
    /// Those of an IntGrid.
    pub values: Arc<[Patch]>,
    /// A convention looks for walls in it.
    pub makes_terrain: bool,
}

#[derive(Clone, Debug, Default)]
pub struct TileExtras {
    pub class: String,
    pub properties: CustomData,
}

#[derive(Clone, Debug)]
pub struct PlainObject {
    /// What a property that refers to it holds.
    pub editor_id: Option<String>,
    pub name: String,
    pub class: String,
    pub layer: String,
    /// `rectangle`, `ellipse`, `capsule`, `point`, `polygon` or `polyline`.
    pub shape: &'static str,
    /// In pixels: the top left corner, or the point that `points` count from.
    pub at: Point,
    pub size: Point,
    pub points: Vec<Point>,
    pub properties: CustomData,
}

/// The hashtags of a Yarn line, without their `#`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LineTags {
    /// With its `line:`, as in Yarn Spinner's tables.
    pub id: Option<String>,
    pub others: Vec<String>,
}
