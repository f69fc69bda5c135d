//! Reads a map's own attributes and its list of tilesets.

use std::sync::Arc;

use super::element::Element;
use super::layers::Layers;
use super::{Reader, properties, tileset};
use crate::diagnostic::{Code, Finding, Span, counted};
use crate::import::editor::{CellBudget, Extent, Fatal, Level, TileTable, colour, fatal};
use crate::script::Tile;
use crate::world::{Area, Gid, Orientation, tileset_of};

pub fn read(map: &Element, reader: &mut Reader) -> Result<Level, Fatal> {
    let tile_size = (map.required("tilewidth")?, map.required("tileheight")?);
    let infinite = map.flag("infinite").unwrap_or(false);
    let (width, height) =
        if infinite { map.size("width", "height")? } else { (map.required("width")?, map.required("height")?) };
    let declared = Area::between((0, 0), (width.into(), height.into()));
    let mut budget = CellBudget::default();
    if !infinite {
        budget.spend(declared.cells().saturating_mul(tile_layers(map).max(1)), map.span)?;
    }
    let mut level = Level {
        tile_size,
        orientation: orientation(map)?,
        bounds: declared,
        parts: if infinite { Vec::new() } else { vec![declared] },
        properties: properties::read(map, reader.source),
        tilesets: tilesets(map, reader)?,
        ..Level::default()
    };
    level.allowed.extend(level.properties.allowed(reader.source.span_of(&reader.source.text)));
    level.art.background = colour(map.string("backgroundcolor"));
    level.art.tilesets = level.tilesets.iter().map(|(first, table)| (*first, Arc::clone(&table.art))).collect();
    Layers::new(&mut level, reader, budget, infinite).read(map)?;
    // An infinite map's recorded size is only where its author began, but nothing within it is off the map.
    let parts = level.parts.iter().copied().chain([declared]).filter(|part| part.cells() > 0);
    level.bounds = parts.reduce(Area::joined).unwrap_or(Area::of(Tile::default()));
    Ok(level)
}

fn tile_layers(parent: &Element) -> u64 {
    parent.all("layer").count() as u64 + parent.all("group").map(tile_layers).sum::<u64>()
}

fn orientation(map: &Element) -> Result<Orientation, Fatal> {
    let columns = map.string("staggeraxis") == "x";
    let even = map.string("staggerindex") == "even";
    Ok(match map.string("orientation") {
        "orthogonal" | "" => Orientation::Orthogonal,
        "isometric" => Orientation::Isometric,
        "oblique" => Orientation::Oblique(map.point("skewx", "skewy")?),
        "staggered" => Orientation::Staggered { columns, even, side: 0 },
        "hexagonal" => Orientation::Staggered { columns, even, side: map.count("hexsidelength")?.unwrap_or(0) },
        other => {
            let span = map.attribute("orientation").map_or(map.span, |written| written.span);
            let help = "write `orthogonal`, `isometric`, `staggered`, `hexagonal` or `oblique`";
            return Err(fatal(Code::FileSyntax, span, format!("`{other}` is no orientation of Tiled's"), help));
        }
    })
}

fn tilesets(map: &Element, reader: &mut Reader) -> Result<Vec<(u32, Arc<TileTable>)>, Fatal> {
    let with_span = |element: &Element| Ok((tileset::used(element, reader)?, element.span));
    let mut tilesets = map.all("tileset").map(with_span).collect::<Result<Vec<_>, Fatal>>()?;
    tilesets.sort_by_key(|((first, _), _)| *first);
    for [((first, table), span), ((next_first, next), next_span)] in tilesets.array_windows() {
        let room = next_first - first;
        if let Some(end) = table.end().filter(|&end| end > room) {
            let message = format!("the tileset `{}` runs into `{}`, the next one", table.name, next.name);
            let finding = reader.findings.add(Code::MapTilesetOverlap, *span, message);
            finding.label(format!("has {}, and room for {room}", counted(end as usize, "tile")));
            finding.cause(table.name.clone());
            finding.related(*next_span, format!("starts at {next_first}"));
            finding.help("open the map in Tiled and save it, which numbers its tilesets anew");
        }
    }
    Ok(tilesets.into_iter().map(|(tileset, _)| tileset).collect())
}

/// Every number below this one is known, which spares nearly all cells a search.
pub fn first_gap(tilesets: &[(u32, Arc<TileTable>)]) -> u32 {
    let mut end = 1;
    for (first, table) in tilesets {
        end = match table.extent {
            _ if *first > end => break,
            Extent::Sheet(count) => first.saturating_add(count),
            Extent::Unknown => u32::MAX,
            Extent::Collection => return *first,
        };
    }
    end
}

pub fn is_known(tilesets: &[(u32, Arc<TileTable>)], gid: Gid) -> bool {
    gid.number() == 0 || tileset_of(tilesets, gid.number()).is_some_and(|(table, tile)| table.has(tile))
}

/// The `map::unknown-tile` finding, if no tileset has this tile. `user` starts its message.
pub fn unknown_tile(tilesets: &[(u32, Arc<TileTable>)], gid: Gid, span: Span, user: &str) -> Option<Finding> {
    if is_known(tilesets, gid) {
        return None;
    }
    let number = gid.number();
    let help = match tileset_of(tilesets, number) {
        Some((table, tile)) => match table.extent {
            Extent::Sheet(count) => format!(
                "it would be tile {tile} of `{}`, whose image holds {}: paint over it, or restore the larger image",
                table.name,
                counted(count as usize, "tile")
            ),
            _ => format!("it would be tile {tile} of `{}`: paint over it, or put that tile back", table.name),
        },
        None => "add the tileset that it came from, or paint over it".to_owned(),
    };
    let cause = tileset_of(tilesets, number).map(|(table, _)| table.name.clone());
    Some(Finding {
        cause,
        ..*fatal(Code::MapUnknownTile, span, format!("{user} tile {number}, which no tileset has"), help)
    })
}
