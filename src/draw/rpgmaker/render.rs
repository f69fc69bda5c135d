//! A whole map as the editor shows it, and the job of `render`.

use image::RgbaImage;

use super::figures::{self, Figure, Role};
use super::tiles::Tiles;
use super::{Images, Viewport, cast, fault_tiles, overlay};
use crate::diagnostic::Error;
use crate::draw::map::overlay::number;
use crate::draw::map::render::{LONGEST_SIDE, Rendering};
use crate::draw::png;
use crate::project::Project;
use crate::rules::Checks;
use crate::rules::rpgmaker::access::Access;
use crate::script::Tile;
use crate::world::rpgmaker::{Data, Map, MapTile};

/// The map whose file is `file`, or else whose id or name in the editor is `name`.
pub fn find(project: &Project, data: &Data, file: Option<&str>, name: Option<&str>) -> Result<u32, Error> {
    let Some(file) = file else {
        let found = data.find_map(name.unwrap_or_default());
        return found.map_err(|unknown| Error::Usage(format!("{}: {}", unknown.message, unknown.help)));
    };
    let is_in_file = |map: &Map| project.files.sources().get(map.span.file).is_some_and(|source| source.path == file);
    let found = data.maps.iter().find(|(_, map)| is_in_file(map)).map(|(&id, _)| id);
    found.ok_or_else(|| Error::Usage(format!("`{file}` is no map: name one such as `data/Map001.json` or `Map001`")))
}

/// With `bare`, the picture has the map and its characters alone.
pub fn render(project: &Project, data: &Data, id: u32, scale: f64, bare: bool) -> Result<Rendering, Error> {
    let mut findings = project.findings_of(Checks::All);
    findings.retain(|finding| fault_tiles::concerns(data, finding, id));
    let map = &data.maps[&id];
    let report = project.report(findings);
    let view = Viewport::whole(data, map, scale, LONGEST_SIDE);
    let rendering = Rendering { id: data.map_id(id), png: None, size: view.size(), remark: None, report };
    if map.broken {
        return Ok(rendering);
    }
    let images = Images::new(data, &project.files);
    let access = Access::of(project, data);
    let (mut image, has_art) = whole_map(&images, id, view, access.start());
    if !bare {
        let numbered = rendering.report.diagnostics().iter().zip(1..);
        let faults: Vec<(usize, Tile)> = numbered
            .filter_map(|(fault, number)| Some((number, fault_tiles::tile(data, &fault.finding, id)?)))
            .collect();
        overlay::annotate(&mut image, view, data, id, &access, has_art);
        number(&mut image, &faults, view.cell.into(), |tile| view.centre(tile));
    }
    Ok(Rendering { png: Some(png::encode(&image)?), remark: images.remark(), ..rendering })
}

/// Each event is on its first page, and the player and the vehicles are where they start. Also says whether the
/// tileset has any art.
pub fn whole_map(images: &Images, id: u32, view: Viewport, start: MapTile) -> (RgbaImage, bool) {
    let data = images.data;
    let map = &images.data.maps[&id];
    let mut all: Vec<Figure> =
        map.events.iter().filter_map(|event| Some(Figure::of_page(event.pages.first()?, event.tile))).collect();
    for (place, image) in data.system.vehicles.iter().zip(&data.system.vehicle_images) {
        if place.map == id {
            all.push(Figure::standing(image.clone().into(), Role::Vehicle, place.tile));
        }
    }
    let leader = data.system.party.first().and_then(|&actor| cast::actor_image(data, actor));
    if start.map == id {
        all.push(Figure::standing(leader.into(), Role::Player, start.tile));
    }

    let mut tiles = Tiles::new(images, map.tileset, view.cell);
    let mut image = tiles.paint_below(map, view);
    figures::paint(&mut image, images, &mut tiles, map, view, &all);
    (image, tiles.has_art())
}
