//! `*.map.ron`.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::entity::EntityRon;
use super::{AnyValue, OneOrMany, Pairs, Reader, Written};
use crate::diagnostic::{Code, Findings, Span, Spanned, counted};
use crate::import::{Content, Context, Files, Input};
use crate::script::Tile;
use crate::world::*;

/// `*.map.ron`: one map.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "Map")]
pub struct MapRon {
    /// In pixels; 32 if left out.
    tile_size: Option<Spanned<u32>>,
    /// Images. Tile numbers run through them in order, from 1.
    tilesets: Vec<Written>,
    layers: Vec<LayerRon>,
    /// Rows of `.` floor, `#` wall, `~` hole, `!` hazard and `^ v < >` ledges.
    collision: Vec<Written>,
    entities: Vec<Spanned<EntityRon>>,
    /// For the game's own code. It passes through to the package.
    properties: Pairs<AnyValue>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "Layer")]
struct LayerRon {
    #[serde(default)]
    name: String,
    /// Rows of tile numbers; 0 is empty.
    tiles: Vec<Spanned<Vec<u32>>>,
    /// Inclusive ranges of the tile numbers that are walls, for a map with no `collision`.
    #[serde(default)]
    walls: OneOrMany<(u32, u32)>,
    /// The same, for holes.
    #[serde(default)]
    holes: OneOrMany<(u32, u32)>,
    /// For the game's own code. It passes through to the package.
    #[serde(default)]
    properties: Pairs<AnyValue>,
}

pub fn read(input: &Input, context: &Context, findings: &mut Findings) -> Content {
    let (mut reader, file) = Reader::open::<MapRon>(input, context, findings);
    let mut map = Map {
        id: input.id.clone(),
        folder: input.source.folder().to_owned(),
        span: reader.whole_file(),
        ..Map::default()
    };
    let entities = file.and_then(|file| file.lower(&mut map, context.files, &mut reader));
    map.broken = entities.is_none();
    Content { maps: vec![(map, entities.unwrap_or_default())], ..Content::default() }
}

impl MapRon {
    fn lower(self, map: &mut Map, files: &Files, reader: &mut Reader) -> Option<Vec<Entity>> {
        let tile_size = self.tile_size.map_or(Some(32), |size| reader.positive(size, "tile_size"))?;
        let bounds = self.bounds(reader)?;
        let sound = self.check_sizes(bounds, reader);
        map.tile_size = (tile_size, tile_size);
        map.terrain = if self.collision.is_empty() {
            self.terrain_of_layers(bounds)
        } else {
            self.terrain_of_rows(bounds, reader)?
        };
        map.terrain_unsure = !sound;
        map.rows = self.collision.iter().map(|row| reader.inside(row)).collect();
        let (tilesets, tile_count) = self.tilesets(tile_size, files, reader);
        map.art.tilesets = tilesets;
        map.extras.properties = self.properties.into_data();
        for layer in self.layers {
            if let Some(count) = tile_count {
                layer.check_tiles(count, reader);
            }
            let paint = Paint::Tiles(Arc::new([layer.patch(bounds)]));
            map.art.layers.push(Layer {
                name: layer.name,
                properties: layer.properties.into_data(),
                ..Layer::plain(paint)
            });
        }
        let entities: Vec<_> =
            self.entities.into_iter().map(|entity| entity.value.lower(entity.span, reader)).collect();
        reader.refuse_repeats(
            "entity",
            entities.iter().filter_map(|entity| entity.id.as_ref()).map(|id| (id.value.as_str(), id.span)),
        );
        Some(entities)
    }

    /// The width and span of each row, of `collision` first and then of each layer.
    fn row_sets(&self) -> impl Iterator<Item = (String, Vec<(usize, Span)>)> {
        let collision = (
            "`collision`".to_owned(),
            self.collision.iter().map(|row| (row.value.chars().count(), row.span)).collect(),
        );
        let rows = |layer: &LayerRon| layer.tiles.iter().map(|row| (row.value.len(), row.span)).collect();
        let layers = self.layers.iter().map(move |layer| (format!("layer `{}`", layer.name), rows(layer)));
        (!self.collision.is_empty()).then_some(collision).into_iter().chain(layers)
    }

    /// The width is that of most rows, so that the odd one out takes the blame.
    fn bounds(&self, reader: &mut Reader) -> Option<Area> {
        let rows = self.row_sets().next().map(|(_, rows)| rows).unwrap_or_default();
        let mut tally = indexmap::IndexMap::<usize, usize>::new();
        for row in rows.iter() {
            *tally.entry(row.0).or_default() += 1;
        }
        let width = tally.into_iter().rev().max_by_key(|&(_, rows)| rows).map_or(0, |(width, _)| width);
        let bounds = Area::new(Tile::default(), width as u32, rows.len() as u32);
        if bounds.cells() == 0 {
            reader.refuse(reader.whole_file(), "this map has no tiles").help("give it `collision` rows, or `layers`");
            return None;
        }
        if bounds.cells().saturating_mul(self.layers.len().max(1) as u64) > MOST_CELLS {
            let message = format!("this map has more than {} Mi cells over all its layers", MOST_CELLS >> 20);
            reader.findings.add(Code::FileLimit, reader.whole_file(), message).help("split it into several maps");
            return None;
        }
        Some(bounds)
    }

    /// Whether every layer has the map's size.
    fn check_sizes(&self, bounds: Area, reader: &mut Reader) -> bool {
        let faults_before = reader.findings.len();
        for (name, rows) in self.row_sets() {
            let (span, message) = match rows.iter().find(|row| row.0 != bounds.width as usize) {
                Some(&(width, span)) => (span, format!("this row of {name} has {}", counted(width, "tile"))),
                None if rows.len() == bounds.height as usize => continue,
                None => (
                    rows.last().map_or(reader.whole_file(), |row| row.1),
                    format!("{name} has {}", counted(rows.len(), "row")),
                ),
            };
            let size = format!("{}x{}", bounds.width, bounds.height);
            reader
                .findings
                .add(Code::MapLayerSize, span, format!("{message}, but the map is {size}"))
                .help(format!("make it {size}"));
        }
        reader.findings.len() == faults_before
    }

    fn terrain_of_rows(&self, bounds: Area, reader: &mut Reader) -> Option<Grid<Terrain>> {
        let mut terrain = Grid::new(bounds, Vec::new(), Terrain::Floor);
        for (y, row) in self.collision.iter().enumerate() {
            for (x, sign) in row.value.chars().enumerate() {
                let Some(kind) = Terrain::from_sign(sign) else {
                    let inside = reader.inside(row);
                    let span = reader
                        .source
                        .slice(inside)
                        .find(sign)
                        .map_or(inside, |at| inside.part(at..at + sign.len_utf8()));
                    let help = "write `.` for floor, `#` for a wall, `~` for a hole, `!` for a hazard, or `^`, `v`, `<`, `>` for a ledge";
                    reader.refuse(span, format!("`{sign}` is no kind of terrain")).help(help);
                    return None;
                };
                terrain.set(Tile::new(x as i32, y as i32), kind);
            }
        }
        Some(terrain)
    }

    /// A wall on any layer beats a hole on another.
    fn terrain_of_layers(&self, bounds: Area) -> Grid<Terrain> {
        let mut terrain = Grid::new(bounds, Vec::new(), Terrain::Floor);
        let within =
            |ranges: &OneOrMany<(u32, u32)>, number| ranges.0.iter().any(|&(low, high)| (low..=high).contains(&number));
        for layer in &self.layers {
            for (tile, number) in layer.cells() {
                if within(&layer.walls, number) {
                    terrain.set(tile, Terrain::Wall);
                } else if within(&layer.holes, number) && terrain.get(tile) == Some(Terrain::Floor) {
                    terrain.set(tile, Terrain::Hole);
                }
            }
        }
        terrain
    }

    /// The tilesets up to the first unreadable one, and the count of all tiles if it is known.
    /// With no tilesets, tile numbers only stand for terrain.
    fn tilesets(&self, tile_size: u32, files: &Files, reader: &mut Reader) -> (Vec<(u32, Arc<Tileset>)>, Option<u32>) {
        let mut tilesets = Vec::new();
        let mut count = Some(0_u32).filter(|_| !self.tilesets.is_empty());
        for path in &self.tilesets {
            let image = files.needed_image(reader.source, &path.value, reader.inside(path), reader.findings);
            count = count.zip(image).map(|(before, image)| {
                let tiles = (image.width / tile_size) * (image.height / tile_size);
                let tileset = Tileset { image: Some(image), tile_size: (tile_size, tile_size), ..Tileset::default() };
                tilesets.push((before.saturating_add(1), Arc::new(tileset)));
                before.saturating_add(tiles)
            });
        }
        (tilesets, count)
    }
}

impl LayerRon {
    fn cells(&self) -> impl Iterator<Item = (Tile, u32)> {
        let rows = self.tiles.iter().enumerate();
        rows.flat_map(|(y, row)| {
            row.value.iter().enumerate().map(move |(x, &number)| (Tile::new(x as i32, y as i32), number))
        })
    }

    fn patch(&self, area: Area) -> Patch {
        let number = |tile: Tile| self.tiles.get(tile.y as usize)?.value.get(tile.x as usize).copied();
        Patch { area, cells: area.tiles().map(|tile| number(tile).unwrap_or(0)).collect() }
    }

    fn check_tiles(&self, count: u32, reader: &mut Reader) {
        let mut unknown = self.cells().filter(|&(_, number)| number > count);
        let Some((tile, number)) = unknown.next() else { return };
        let row = self.tiles[tile.y as usize].span;
        let written =
            reader.source.slice(row).split(|c: char| !c.is_ascii_digit()).find(|digits| digits.parse() == Ok(number));
        let others = match unknown.count() {
            0 => String::new(),
            more => format!(", nor {} of this layer", counted(more, "other")),
        };
        let message = format!("the tilesets do not have tile {number}, at {tile}{others}");
        let span = written.map_or(row, |digits| reader.source.span_of(digits));
        reader
            .findings
            .add(Code::MapUnknownTile, span, message)
            .help(format!("their last tile is {count}: use another, or add a tileset"));
    }
}
