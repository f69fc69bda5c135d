//! Works out a level's walls from the conventions' collision sources.

use rustc_hash::FxHashMap;

use super::{CellLayer, Level, Outline, Shape, reading};
use crate::script::Globs;
use crate::world::{Area, CollisionSource, Gid, Grid, Patch, Terrain, tileset_of};

/// A layer or tileset that cannot be read adds no walls, and those of the others stand.
pub fn terrain(level: &Level, sources: &[CollisionSource]) -> Grid<Terrain> {
    let mut walls = Walls { level, grid: Grid::covering(level.bounds, &level.parts, Terrain::Floor) };
    sources.iter().for_each(|source| walls.add(source));
    walls.grid
}

struct Walls<'a> {
    level: &'a Level,
    grid: Grid<Terrain>,
}

impl<'a> Walls<'a> {
    fn add(&mut self, source: &CollisionSource) {
        let level = self.level;
        match source {
            CollisionSource::Tiles { layer, first_of_tileset_walkable, visible_only } => {
                let is_first = |gid: Gid| tileset_of(&level.tilesets, gid.number()).is_some_and(|(_, tile)| tile == 0);
                let painted = layers(level, layer, *visible_only).filter(|found| !found.is_int_grid);
                self.cells(painted.flat_map(CellLayer::cells), |gid| !(*first_of_tileset_walkable && is_first(gid)));
            }
            CollisionSource::TileProperty { name, value, layer, visible_only } => {
                self.tiles_by_tileset(layers(level, layer, *visible_only), |gid| {
                    let mut properties = level.tile(gid).into_iter().flat_map(|(_, tile)| tile.all_properties());
                    properties.any(|found| name.matches(&found.name) && found.value.eq_ignore_ascii_case(value))
                });
            }
            CollisionSource::TileShapes { layer, visible_only } => {
                self.tiles_by_tileset(layers(level, layer, *visible_only), |gid| shapes_cover_centre(level, gid));
            }
            CollisionSource::IntGrid { layer, values } => self.cells(
                layers(level, layer, false).filter(|found| found.is_int_grid).flat_map(CellLayer::cells),
                |value| values.as_ref().is_none_or(|values| values.contains(&value.0.into())),
            ),
            CollisionSource::Objects(rule) => {
                let objects = level.objects.iter().filter(|object| reading::read(rule, object).is_some());
                objects.for_each(|object| self.cover(&object.shape));
            }
        }
    }

    fn cells(&mut self, patches: impl Iterator<Item = &'a Patch>, mut is_wall: impl FnMut(Gid) -> bool) {
        for patch in patches {
            let strips = patch.strips(|gid| gid.number() != 0 && is_wall(gid));
            strips.for_each(|(strip, _)| self.grid.fill(strip, Terrain::Wall));
        }
    }

    /// For the sources that ask a tile's tileset, which is slow enough to ask only once.
    fn tiles_by_tileset(&mut self, layers: impl Iterator<Item = &'a CellLayer>, is_wall: impl Fn(Gid) -> bool) {
        let mut known = FxHashMap::default();
        self.cells(layers.flat_map(CellLayer::tiles), |gid| *known.entry(gid).or_insert_with(|| is_wall(gid)));
    }

    fn cover(&mut self, shape: &Shape) {
        let geometry = self.level.geometry();
        let area = shape.candidates(geometry);
        if shape.outline == Outline::Rectangle && !shape.rotated && !geometry.is_staggered() {
            return self.grid.fill(area, Terrain::Wall);
        }
        for row in self.grid.parts_in(area).flat_map(Area::rows).collect::<Vec<_>>() {
            shape.covered(row, geometry).for_each(|tile| self.grid.set(tile, Terrain::Wall));
        }
    }
}

fn layers<'a>(level: &'a Level, names: &Globs, visible_only: bool) -> impl Iterator<Item = &'a CellLayer> {
    level.layers.iter().filter(move |layer| names.matches(&layer.name) && (layer.visible || !visible_only))
}

/// A tile stands on its cell's bottom left corner, and its shapes flip with it.
fn shapes_cover_centre(level: &Level, gid: Gid) -> bool {
    let Some((tileset, id)) = tileset_of(&level.tilesets, gid.number()) else { return false };
    let (cell, flips, size) = (level.geometry().tile(), gid.flips(), tileset.size_of(id));
    let (width, height) = if flips.diagonal { (size.1, size.0) } else { size };
    let offset = tileset.art.offset;
    let (x, y) = match tileset.art.fits_grid {
        true => (width / 2.0, height / 2.0),
        false => (cell.0 / 2.0 - offset.0, height - cell.1 / 2.0 - offset.1),
    };
    let (x, y) = (if flips.horizontal { width - x } else { x }, if flips.vertical { height - y } else { y });
    let centre = if flips.diagonal { (y, x) } else { (x, y) };
    tileset.tiles.get(&id).is_some_and(|tile| tile.shapes.iter().any(|shape| shape.contains(centre)))
}

/// Whether a source looks for walls in the cell layer of this name.
pub fn makes_walls(sources: &[CollisionSource], name: &str) -> bool {
    sources.iter().any(|source| match source {
        CollisionSource::Tiles { layer, .. }
        | CollisionSource::TileProperty { layer, .. }
        | CollisionSource::TileShapes { layer, .. }
        | CollisionSource::IntGrid { layer, .. } => layer.matches(name),
        CollisionSource::Objects(_) => false,
    })
}
