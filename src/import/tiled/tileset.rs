//! Reads tilesets, embedded or in files of their own, and holds them against their images.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::element::Element;
use super::object::Draft;
use super::{Reader, properties};
use crate::diagnostic::{Code, counted};
use crate::import::editor::{Extent, Fatal, TileInfo, TileTable, colour, stale_size};
use crate::world::{Picture, Point, Tileset};

/// The tileset that a map's or template's `<tileset>` holds or refers to, and the number of its first tile.
pub fn used(element: &Element, reader: &mut Reader) -> Result<(u32, Arc<TileTable>), Fatal> {
    let first = element.count("firstgid")?.unwrap_or(1);
    let written = element.string("source");
    if written.is_empty() {
        return Ok((first, Arc::new(read(element, reader)?)));
    }
    let unreadable = || Arc::new(TileTable { name: written.to_owned(), broken: true, ..TileTable::default() });
    let Some(name) = reader.locate(written, element.span) else { return Ok((first, unreadable())) };
    let load = || reader.read_shared(&name, "tileset", read).map_or_else(unreadable, Arc::new);
    Ok((first, reader.shared.tilesets.get(&name, load)))
}

/// The whole of the `<image>` in `owner`; `None` if it has none that can be read.
pub fn picture(owner: &Element, reader: &mut Reader) -> Result<Option<Picture>, Fatal> {
    let Some(element) = owner.child("image") else { return Ok(None) };
    let name = reader.locate(element.string("source"), element.span);
    let Some(image) = name.and_then(|name| reader.files.image(&name)) else { return Ok(None) };
    reader.findings.extend(stale_size(&image, element.size("width", "height")?, element.span));
    let transparent = colour(element.string("trans")).map(|[red, green, blue, _]| [red, green, blue]);
    Ok(Some(Picture { transparent, ..Picture::whole(image) }))
}

fn read(element: &Element, reader: &mut Reader) -> Result<TileTable, Fatal> {
    let is_sheet =
        element.child("image").is_some_and(|image| image.attribute("source").is_none_or(|s| !s.text.is_empty()));
    let sheet = picture(element, reader)?;
    let mut art = Tileset {
        transparent: sheet.as_ref().and_then(|sheet| sheet.transparent),
        image: sheet.map(|sheet| sheet.image),
        tile_size: match is_sheet {
            true => (element.required("tilewidth")?, element.required("tileheight")?),
            false => element.size("tilewidth", "tileheight")?,
        },
        margin: element.count("margin")?.unwrap_or(0),
        spacing: element.count("spacing")?.unwrap_or(0),
        offset: element.child("tileoffset").map_or(Ok((0.0, 0.0)), |offset| offset.point("x", "y"))?,
        fits_grid: element.string("tilerendersize") == "grid",
        ..Tileset::default()
    };
    let mut allowed: Vec<_> = properties::read(element, reader.source).allowed(element.extent).collect();
    let mut tiles = BTreeMap::<u32, TileInfo>::new();
    for tile in element.all("tile") {
        let id = tile.count("id")?.unwrap_or(0);
        art.collection.extend(own_picture(tile, reader)?.map(|picture| (id, picture)));
        for frame in frames(tile) {
            art.animations.entry(id).or_default().push(frame.size("tileid", "duration")?);
        }
        let info = tiles.entry(id).or_default();
        add_info(info, tile, reader)?;
        allowed.extend(info.properties.allowed(tile.extent));
    }
    let classes = reader.classes();
    for info in tiles.values_mut() {
        let own = info.properties.0.len();
        classes.complete(&mut info.properties, "tile", &info.class);
        info.defaults.0 = info.properties.0.split_off(own);
    }
    let extent = match art.sheet_size() {
        Some((columns, rows)) => Extent::Sheet(columns.saturating_mul(rows)),
        None if is_sheet || tiles.is_empty() => Extent::Unknown,
        None => Extent::Collection,
    };
    let name = element.string("name").to_owned();
    let anchor = anchor(element.string("objectalignment"));
    let table = TileTable { name, art: Arc::new(art), extent, tiles, anchor, allowed, ..TileTable::default() };
    check_animations(element, &table, reader)?;
    Ok(table)
}

/// A tile of a collection may show only a part of its image.
fn own_picture(tile: &Element, reader: &mut Reader) -> Result<Option<Picture>, Fatal> {
    let corner = tile.size("x", "y")?;
    let size = tile.size("width", "height")?;
    Ok(picture(tile, reader)?
        .map(|whole| if size.0.min(size.1) > 0 { Picture { corner, size, ..whole } } else { whole }))
}

/// Old JSON describes one tile in two places.
fn add_info(info: &mut TileInfo, tile: &Element, reader: &Reader) -> Result<(), Fatal> {
    if !tile.class().is_empty() {
        info.class = tile.class().to_owned();
    }
    info.properties.0.extend(properties::read(tile, reader.source).0);
    for object in tile.all("objectgroup").flat_map(|group| group.all("object")) {
        info.shapes.push(Draft::read(object, reader.source)?.plain_shape(object.point("x", "y")?));
    }
    Ok(())
}

fn anchor(alignment: &str) -> Option<Point> {
    const ALIGNMENTS: [&str; 9] =
        ["topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"];
    let place = ALIGNMENTS.iter().position(|name| *name == alignment)?;
    Some(((place % 3) as f64 / 2.0, (place / 3) as f64 / 2.0))
}

fn frames<'a>(tile: &'a Element) -> impl Iterator<Item = &'a Element<'a>> {
    tile.all("animation").flat_map(|animation| animation.all("frame"))
}

fn check_animations(tileset: &Element, table: &TileTable, reader: &mut Reader) -> Result<(), Fatal> {
    for frame in tileset.all("tile").flat_map(frames) {
        let tile = frame.count("tileid")?.unwrap_or(0);
        if !table.has(tile) {
            let message = format!("this frame shows tile {tile}, which the tileset `{}` lacks", table.name);
            let finding = reader.findings.add(Code::MapAnimationTile, frame.span, message);
            finding.help("choose another tile for the frame, or restore the image that had this one");
            if let Extent::Sheet(count) = table.extent {
                finding.label(format!("the image holds {}, counted from 0", counted(count as usize, "tile")));
            }
        }
    }
    Ok(())
}
