//! Works out a level's terrain from the conventions' sources.

use rustc_hash::FxHashMap;

use super::{CellLayer, Level, Object, Outline, Shape, TileInfo, native, reading};
use crate::script::Globs;
use crate::world::{Area, CollisionSource, Conventions, Gid, Grid, Patch, Terrain, TerrainRule, tileset_of};

/// A layer or tileset that cannot be read adds no walls, and those of the others stand.
pub fn terrain(level: &Level, conventions: &Conventions) -> Grid<Terrain> {
    let blank = |filler| Grid::covering(level.bounds, &level.parts, filler);
    let mut painter = Painter { level, conventions, grid: blank(Terrain::Wall), marks: Terrain::Floor };
    let is_floor = |rule: &&TerrainRule| rule.marks == Terrain::Floor;
    for rule in conventions.collision.iter().filter(is_floor) {
        painter.add(&rule.source);
    }
    // A rule that marks the floor is skipped on a map where it marks none. Otherwise that map would be all wall.
    if painter.grid == blank(Terrain::Wall) {
        painter.grid = blank(Terrain::Floor);
    }
    for rule in conventions.collision.iter().filter(|rule| !is_floor(rule)) {
        painter.marks = rule.marks;
        painter.add(&rule.source);
    }
    painter.grid
}

struct Painter<'a> {
    level: &'a Level,
    conventions: &'a Conventions,
    grid: Grid<Terrain>,
    marks: Terrain,
}

impl<'a> Painter<'a> {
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
                    level.tile(gid).is_some_and(|(_, tile)| has_property(tile, name, value))
                });
            }
            CollisionSource::TileShapes { layer, visible_only } => {
                self.tiles_by_tileset(layers(level, layer, *visible_only), |gid| shapes_cover_centre(level, gid));
            }
            CollisionSource::IntGrid { layer, values } => self.cells(
                layers(level, layer, false).filter(|found| found.is_int_grid).flat_map(CellLayer::cells),
                |value| values.as_ref().is_none_or(|values| values.contains(&value.0.into())),
            ),
            CollisionSource::Objects(_) => {}
        }
        for object in &level.objects {
            for shape in shapes_of(source, object, level, self.conventions) {
                self.cover(shape);
            }
        }
    }

    fn cells(&mut self, patches: impl Iterator<Item = &'a Patch>, mut is_wall: impl FnMut(Gid) -> bool) {
        for patch in patches {
            let strips = patch.strips(|gid| gid.number() != 0 && is_wall(gid));
            for (strip, _) in strips {
                self.grid.fill(strip, self.marks);
            }
        }
    }

    /// For the sources that look a tile up in its tileset. That is slow, so each tile is looked up once.
    fn tiles_by_tileset(&mut self, layers: impl Iterator<Item = &'a CellLayer>, is_wall: impl Fn(Gid) -> bool) {
        let mut known = FxHashMap::default();
        self.cells(layers.flat_map(CellLayer::tiles), |gid| *known.entry(gid).or_insert_with(|| is_wall(gid)));
    }

    fn cover(&mut self, shape: &Shape) {
        let geometry = self.level.geometry();
        let area = shape.candidates(geometry);
        if shape.outline == Outline::Rectangle && !geometry.is_staggered() {
            return self.grid.fill(area, self.marks);
        }
        for row in self.grid.parts_in(area).flat_map(Area::rows).collect::<Vec<_>>() {
            for tile in shape.covered(row, geometry) {
                self.grid.set(tile, self.marks);
            }
        }
    }
}

/// The shapes that a source takes from an object.
pub fn shapes_of<'a>(
    source: &CollisionSource,
    object: &'a Object,
    level: &Level,
    conventions: &Conventions,
) -> &'a [Shape] {
    match source {
        CollisionSource::Objects(rule) if reading::read(rule, object, level).is_some() => {
            std::slice::from_ref(&object.shape)
        }
        CollisionSource::TileShapes { layer, visible_only } if !object.tile_shapes.is_empty() => {
            let is_meant = layer.matches(&object.layer) && !(*visible_only && object.hidden);
            if is_meant && is_scenery(object, level, conventions) { &object.tile_shapes } else { &[] }
        }
        _ => &[],
    }
}

/// The shape of an entity, a warp or a named spot is where it is touched, and no wall.
fn is_scenery(object: &Object, level: &Level, conventions: &Conventions) -> bool {
    let spot = reading::first_fit(&conventions.spots, object, level);
    native::class_of(object).is_none()
        && reading::first_fit(&conventions.warps, object, level).is_none()
        && spot.is_none_or(|(_, reading)| reading.spot().unwrap_or(&object.name).is_empty())
}

fn has_property(tile: &TileInfo, name: &Globs, value: &str) -> bool {
    tile.all_properties().any(|found| name.matches(&found.name) && found.value.eq_ignore_ascii_case(value))
        || tile.class.eq_ignore_ascii_case(value) && name.patterns().any(|name| name == "@class")
}

/// Whether the level may have what a source looks for among its cells, even if nothing is painted with it yet.
pub fn finds_cells(source: &CollisionSource, level: &Level) -> bool {
    let tiles = || level.tilesets.iter().flat_map(|(_, tileset)| tileset.tiles.values());
    let has_layer = |names| layers(level, names, false).next().is_some();
    match source {
        CollisionSource::TileProperty { .. } | CollisionSource::TileShapes { .. }
            if level.tilesets.iter().any(|(_, tileset)| tileset.broken) =>
        {
            true
        }
        CollisionSource::Tiles { layer, .. } => layers(level, layer, false).any(|found| !found.is_int_grid),
        CollisionSource::TileProperty { name, value, layer, .. } => {
            has_layer(layer) && tiles().any(|tile| has_property(tile, name, value))
        }
        CollisionSource::TileShapes { layer, .. } => has_layer(layer) && tiles().any(|tile| !tile.shapes.is_empty()),
        CollisionSource::IntGrid { layer, values } => layers(level, layer, false).any(|found| {
            let is_defined = |value: &i64| found.value_names.iter().any(|(known, _)| i64::from(*known) == *value);
            found.is_int_grid
                && (found.value_names.is_empty() || values.as_ref().is_none_or(|values| values.iter().any(is_defined)))
        }),
        CollisionSource::Objects(_) => false,
    }
}

fn layers<'a>(level: &'a Level, names: &Globs, visible_only: bool) -> impl Iterator<Item = &'a CellLayer> {
    level.layers.iter().filter(move |layer| names.matches(&layer.name) && (layer.visible || !visible_only))
}

/// A tile stands on its cell's bottom left corner, and its shapes flip with it.
fn shapes_cover_centre(level: &Level, gid: Gid) -> bool {
    let Some((tileset, id)) = tileset_of(&level.tilesets, gid.number()) else { return false };
    let cell = level.geometry().tile();
    let flips = gid.flips();
    let size = tileset.size_of(id);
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
pub fn makes_walls(rules: &[TerrainRule], name: &str) -> bool {
    rules.iter().any(|rule| match &rule.source {
        CollisionSource::Tiles { layer, .. }
        | CollisionSource::TileProperty { layer, .. }
        | CollisionSource::TileShapes { layer, .. }
        | CollisionSource::IntGrid { layer, .. } => layer.matches(name),
        CollisionSource::Objects(_) => false,
    })
}
