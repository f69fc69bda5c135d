//! Compiles what maps look like and the author's data on them, and gathers the images that they use.

use std::path::PathBuf;

use indexmap::IndexMap;

use crate::output::FileNames;
use crate::package::form::art as form;
use crate::world::{
    DataLayer, Flips, ImageFile, Layer, Map, Paint, Patch, Picture, PlainObject, Stamp, TileExtras, Tileset,
};

#[derive(Default)]
pub struct Gallery {
    names: FileNames,
    /// Each image on disk, with its name in the package, in the order of first use.
    pub images: IndexMap<PathBuf, String>,
}

impl Gallery {
    /// The name of the map's file and what it holds; `None` for a map with nothing to draw and no data of its own.
    pub fn add(&mut self, map: &Map) -> Option<(String, form::MapArt)> {
        let Map { art, extras, .. } = map;
        if art.layers.is_empty() && art.background.is_none() && extras.is_empty() {
            return None;
        }
        let tile = |(&number, tile): (&u32, &TileExtras)| {
            (number, form::TileData { class: tile.class.clone(), properties: tile.properties.clone() })
        };
        let art = form::MapArt {
            background: art.background,
            tilesets: art.tilesets.iter().map(|(first, tileset)| self.tileset(*first, tileset)).collect(),
            layers: art.layers.iter().map(|layer| self.layer(layer)).collect(),
            properties: extras.properties.clone(),
            data_layers: extras.layers.iter().map(data_layer).collect(),
            tiles: extras.tiles.iter().map(tile).collect(),
            objects: extras.objects.iter().map(object).collect(),
        };
        Some((self.names.claim(&format!("maps/{}", map.id), "json"), art))
    }

    /// Only the file's own name is kept, as its folder may lie outside the project.
    fn image(&mut self, image: &ImageFile) -> String {
        let name = image.name.rsplit('/').next().unwrap_or_default();
        let is_ending =
            |(_, ending): &(&str, &str)| !ending.is_empty() && ending.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let (stem, ending) = name.rsplit_once('.').filter(is_ending).unwrap_or((name, "image"));
        let claim = || self.names.claim(&format!("images/{stem}"), &ending.to_ascii_lowercase());
        self.images.entry(image.path.clone()).or_insert_with(claim).clone()
    }

    fn tileset(&mut self, first: u32, tileset: &Tileset) -> form::Tileset {
        let &Tileset { tile_size, margin, spacing, offset, transparent, fits_grid, .. } = tileset;
        let sheet = tileset.image.as_ref().zip(tileset.sheet_size()).map(|(image, (columns, rows))| form::Sheet {
            image: self.image(image),
            tile_size,
            columns,
            rows,
            margin,
            spacing,
            transparent,
        });
        let pictures = tileset.collection.iter().map(|(&tile, picture)| (tile, self.picture(picture))).collect();
        form::Tileset { first, sheet, pictures, offset, fits_grid, animations: tileset.animations.clone() }
    }

    fn picture(&mut self, picture: &Picture) -> form::Picture {
        let &Picture { corner, size, transparent, .. } = picture;
        form::Picture { image: self.image(&picture.image), at: corner, size, transparent }
    }

    fn layer(&mut self, layer: &Layer) -> form::Layer {
        let paint = match &layer.paint {
            Paint::Tiles(patches) => form::Paint::Tiles(patches.iter().map(patch).collect()),
            Paint::Stamps(stamps) => form::Paint::Stamps(stamps.iter().map(|stamp| self.stamp(stamp)).collect()),
        };
        form::Layer {
            name: layer.name.clone(),
            properties: layer.properties.clone(),
            offset: layer.offset,
            tint: layer.tint,
            paint,
        }
    }

    fn stamp(&mut self, stamp: &Stamp) -> form::Stamp {
        let &Stamp { at, anchor, size, rotation, opacity, .. } = stamp;
        let Flips { horizontal, vertical, diagonal, third_turn } = stamp.flips;
        let flips =
            [horizontal, vertical, diagonal, third_turn].into_iter().fold(0, |bits, bit| bits << 1 | u8::from(bit));
        form::Stamp { picture: self.picture(&stamp.picture), at, anchor, size, rotation, flips, opacity }
    }
}

fn data_layer(layer: &DataLayer) -> form::DataLayer {
    form::DataLayer {
        name: layer.name.clone(),
        properties: layer.properties.clone(),
        tiles: layer.tiles.iter().map(patch).collect(),
        values: layer.values.iter().map(patch).collect(),
    }
}

fn object(object: &PlainObject) -> form::Object {
    let PlainObject { editor_id, name, class, layer, shape, at, size, points, properties } = object.clone();
    form::Object { editor_id, name, class, layer, shape: shape.to_owned(), at, size, points, properties }
}

fn patch(patch: &Patch) -> form::Patch {
    let area = patch.area;
    let mut tiles: Vec<u32> =
        patch.strips(|_| true).flat_map(|(strip, gid)| std::iter::repeat_n(gid.0, strip.width as usize)).collect();
    tiles.resize(area.cells() as usize, 0);
    form::Patch { at: (area.at.x, area.at.y), size: (area.width, area.height), tiles }
}
