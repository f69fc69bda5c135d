//! Reads one level: its IntGrid, tile and entity layers, and its background.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::definitions::MOST_TILES;
use super::{Project, count, entities, number, pair};
use crate::diagnostic::{Code, Findings, SourceFile};
use crate::import::editor::json::Json;
use crate::import::editor::measure;
use crate::import::editor::{CellBudget, CellLayer, Fatal, Level, colour, csv, fatal, wrong_size};
use crate::script::Tile;
use crate::world::{Area, DataLayer, Flips, Geometry, Gid, Grid, Layer, Paint, Patch, Picture, Point, Runs, Stamp};

/// `json` stands in `source`, which is the project's file or the level's own.
pub fn level(json: &Json, source: &SourceFile, project: &Project, findings: &mut Findings) -> Result<Level, Fatal> {
    let span = json.get("identifier").unwrap_or(json).head(source);
    let layers = json.list("layerInstances");
    let pixels = (count(json, "pxWid"), count(json, "pxHei"));
    if pixels.0 == 0 || pixels.1 == 0 {
        return Err(fatal(Code::FileSyntax, span, "this level has no `pxWid` and `pxHei`", "save it again from LDtk"));
    }
    let side = tile_size(layers, project);
    let bounds = Area::between((0, 0), (pixels.0.div_ceil(side).into(), pixels.1.div_ceil(side).into()));
    let mut budget = CellBudget::default();
    budget.spend(bounds.cells(), span)?;
    for (index, layer) in layers.iter().filter(|layer| layer.string("__type") != "Entities").enumerate() {
        let counted_already = if index == 0 { bounds.cells() } else { 0 };
        budget.spend(own_area(layer).cells().max(bounds.cells()) - counted_already, span)?;
    }
    let properties = entities::fields(json, source);
    let allowed = properties.allowed(source.span_of(json.written)).collect();
    let tilesets = project.definitions.tilesets.clone();
    let mut level = Level {
        span,
        tile_size: (side, side),
        bounds,
        parts: vec![bounds],
        properties,
        allowed,
        tilesets,
        ..Level::default()
    };
    level.art.background = colour(json.string("__bgColor"));
    level
        .art
        .layers
        .extend(background(json, source, project, findings).map(|stamp| Layer::plain(Paint::Stamps(vec![stamp]))));
    // LDtk lists layers from the top down.
    for layer in layers.iter() {
        add_objects(&mut level, layer, source);
    }
    for layer in layers.iter().rev() {
        let cells = cell_layer(&level, layer, source, project, findings);
        level.data_layers.extend(cells.as_ref().map(data_layer));
        level.layers.extend(cells);
        findings.extend(unknown_tile(layer, source, project).map(|fault| *fault));
        level.art.layers.extend(art(layer, project));
    }
    Ok(level)
}

fn tile_size(layers: &[Json], project: &Project) -> u32 {
    let grid = |layer: &Json| count(layer, "__gridSize");
    let first =
        |is_meant: &dyn Fn(&Json) -> bool| layers.iter().find(|layer| grid(layer) > 0 && is_meant(layer)).map(grid);
    first(&|layer| layer.string("__type") != "Entities" && (project.makes_walls)(layer.string("__identifier")))
        .or_else(|| first(&|layer| grid(layer) == project.definitions.grid_size))
        .or_else(|| first(&|_| true))
        .or(Some(project.definitions.grid_size).filter(|&size| size > 0))
        .unwrap_or(16)
}

/// In the layer's own cells.
fn own_area(layer: &Json) -> Area {
    Area::between((0, 0), (count(layer, "__cWid").into(), count(layer, "__cHei").into()))
}

fn offset(layer: &Json) -> Point {
    (number(layer, "__pxTotalOffsetX").unwrap_or(0.0), number(layer, "__pxTotalOffsetY").unwrap_or(0.0))
}

fn tiles<'a>(layer: &'a Json<'a>) -> impl Iterator<Item = &'a Json<'a>> {
    layer.list("autoLayerTiles").iter().chain(layer.list("gridTiles"))
}

fn add_objects(level: &mut Level, layer: &Json, source: &SourceFile) {
    let name = Arc::from(layer.string("__identifier"));
    let grid = count(layer, "__gridSize").into();
    for entity in layer.list("entityInstances") {
        let mut object = entities::object(entity, &name, offset(layer), grid, source);
        entities::scale_points(&mut object.properties, grid / f64::from(level.tile_size.0));
        level.allowed.extend(object.properties.allowed(source.span_of(entity.written)));
        level.objects.push(object);
    }
}

fn cell_layer(
    level: &Level,
    layer: &Json,
    source: &SourceFile,
    project: &Project,
    findings: &mut Findings,
) -> Option<CellLayer> {
    let (is_int_grid, patches) = match layer.string("__type") {
        "IntGrid" => (true, findings.or_report(int_grid(layer, source)).map(|patch| vec![patch])),
        "Tiles" | "AutoLayer" => (false, Some(tile_stacks(layer, project))),
        _ => return None,
    };
    let side = count(layer, "__gridSize").max(1);
    let resampled = |patch| in_map_cells(patch, side, offset(layer), level);
    let has_tags = project
        .definitions
        .tileset(layer)
        .is_some_and(|(_, tileset)| !tileset.tiles.is_empty() || !tileset.tile_texts.is_empty());
    let auto_tiles = if is_int_grid && has_tags { tile_stacks(layer, project) } else { Vec::new() };
    Some(CellLayer {
        name: layer.string("__identifier").to_owned(),
        is_int_grid,
        visible: layer.string("visible") != "false",
        patches: patches.into_iter().flatten().map(resampled).collect(),
        auto_tiles: auto_tiles.into_iter().map(resampled).collect(),
        value_names: project.definitions.value_names.get(&count(layer, "layerDefUid")).cloned().unwrap_or_default(),
    })
}

/// The art has LDtk's tiles as stamps, which do not tell a game what is in a cell.
fn data_layer(layer: &CellLayer) -> DataLayer {
    let cells = Arc::clone(&layer.patches);
    let named = DataLayer { name: layer.name.clone(), ..DataLayer::default() };
    match layer.is_int_grid {
        true => DataLayer { values: cells, tiles: layer.auto_tiles.as_slice().into(), ..named },
        false => DataLayer { tiles: cells, ..named },
    }
}

fn int_grid(layer: &Json, source: &SourceFile) -> Result<Patch, Fatal> {
    let area = own_area(layer);
    let Some(values) = layer.get("intGridCsv") else {
        // Before LDtk 0.8, only the cells with a value were listed, and values counted from 0.
        let listed = layer
            .list("intGrid")
            .iter()
            .map(|cell| (count(cell, "coordId").into(), count(cell, "v").saturating_add(1)));
        return Ok(scattered(area, listed.collect()));
    };
    let cells = csv::parse(values.inside()).map_err(|range| {
        let span = source.span_of(&values.inside()[range]);
        fatal(Code::FileSyntax, span, "this is no IntGrid value", "write a whole number, and 0 for an empty cell")
    })?;
    wrong_size(layer.string("__identifier"), cells.len(), area, layer.head(source)).map(|()| Patch { area, cells })
}

/// A cell may hold several tiles: one patch for the lowest of each, one for the next, and so on.
fn tile_stacks(layer: &Json, project: &Project) -> Vec<Patch> {
    const HIGHEST: usize = 8;
    let area = own_area(layer);
    let side = f64::from(count(layer, "__gridSize").max(1));
    let first = project.definitions.tileset(layer).map_or(1, |(first, _)| *first);
    let placed = tiles(layer).filter_map(|tile| {
        let (x, y) = pair(tile, "px")?;
        let cell = Some(Tile::new((x / side).floor() as i32, (y / side).floor() as i32))
            .filter(|&cell| area.contains(cell))?;
        Some((
            cell.y as u64 * u64::from(area.width) + cell.x as u64,
            first.saturating_add(count(tile, "t") % MOST_TILES),
        ))
    });
    let mut heights = FxHashMap::<u64, usize>::default();
    let mut storeys = vec![Vec::new()];
    for (cell, tile) in placed {
        let height = heights.entry(cell).and_modify(|height| *height = HIGHEST.min(*height + 1)).or_insert(1);
        storeys.resize(storeys.len().max(*height), Vec::new());
        storeys[*height - 1].push((cell, tile));
    }
    storeys.into_iter().map(|values| scattered(area, values)).collect()
}

/// The first tile that lies beyond its tileset's image.
fn unknown_tile(layer: &Json, source: &SourceFile, project: &Project) -> Option<Fatal> {
    let image = project.definitions.tileset(layer)?.1.art.image.as_ref()?;
    let is_beyond =
        |tile: &&Json| pair(tile, "src").is_some_and(|(x, y)| x >= image.width.into() || y >= image.height.into());
    let tile = tiles(layer).find(is_beyond)?;
    let message = format!(
        "the layer `{}` shows tile {}, which lies beyond `{}`",
        layer.string("__identifier"),
        count(tile, "t"),
        image.name
    );
    Some(fatal(Code::MapUnknownTile, layer.head(source), message, "paint over it, or restore the larger image"))
}

/// From values and the numbers of their cells, in any order. Of several in one cell, the last is on top.
fn scattered(area: Area, mut values: Vec<(u64, u32)>) -> Patch {
    values.retain(|&(cell, _)| cell < area.cells());
    values.sort_by_key(|&(cell, _)| cell);
    let mut cells = Runs::default();
    for &(cell, value) in values.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last) {
        cells.push(Gid(0), (cell - cells.len()) as u32);
        cells.push(Gid(value), 1);
    }
    Patch { area, cells }
}

/// A layer that is shifted, or on another grid than the map's, gives each of the map's cells the value under its centre.
fn in_map_cells(patch: Patch, side: u32, offset: Point, level: &Level) -> Patch {
    if side == level.tile_size.0 && offset == (0.0, 0.0) {
        return patch;
    }
    let mut values = Grid::new(patch.area, Vec::new(), 0);
    for (strip, value) in patch.strips(|value| value.0 != 0) {
        values.fill(strip, value.0);
    }
    let own = Geometry { tile_size: (side, side), ..level.geometry() };
    let map = level.geometry();
    let under = |(x, y): Point| values.get(own.tile_at((x - offset.0, y - offset.1))).unwrap_or(0);
    let cells = level.bounds.tiles().map(|tile| under(map.centre(tile))).collect();
    Patch { area: level.bounds, cells }
}

fn art(layer: &Json, project: &Project) -> Option<Layer> {
    let (_, tileset) = project.definitions.tileset(layer).filter(|_| layer.string("visible") != "false")?;
    let image = tileset.art.image.as_ref()?;
    let size = tileset.art.tile_size;
    let stamp = |tile: &Json| {
        let corner = pair(tile, "src")?;
        let flips = count(tile, "f");
        let picture =
            Picture { image: Arc::clone(image), corner: (corner.0 as u32, corner.1 as u32), size, transparent: None };
        let flips = Flips { horizontal: flips & 1 != 0, vertical: flips & 2 != 0, ..Flips::default() };
        Some(Stamp {
            flips,
            opacity: number(tile, "a").unwrap_or(1.0) as f32,
            ..Stamp::new(picture, pair(tile, "px")?)
        })
    };
    let tint = [1.0, 1.0, 1.0, number(layer, "__opacity").unwrap_or(1.0) as f32];
    let paint = Paint::Stamps(tiles(layer).filter_map(stamp).collect());
    Some(Layer { name: layer.string("__identifier").to_owned(), offset: offset(layer), tint, ..Layer::plain(paint) })
}

fn background(level: &Json, source: &SourceFile, project: &Project, findings: &mut Findings) -> Option<Stamp> {
    let path = level.get("bgRelPath").filter(|path| !path.written.is_empty())?;
    let name = project.files.locate(project.source, path.text()?, path.head(source), findings)?;
    let image = project.files.image(&name)?;
    let place = level.get("__bgPos")?;
    let crop: Vec<f64> = place.get("cropRect")?.plain_items().filter_map(measure).collect();
    let &[x, y, width, height] = crop.first_chunk()?;
    let scale = pair(place, "scale")?;
    let picture =
        Picture { image, corner: (x as u32, y as u32), size: (width as u32, height as u32), transparent: None };
    Some(Stamp { size: (width * scale.0, height * scale.1), ..Stamp::new(picture, pair(place, "topLeftPx")?) })
}
