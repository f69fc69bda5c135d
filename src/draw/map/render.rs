//! The job of `render`: finds the map that is meant, and makes its picture and the list of its faults.

use super::{FaultTiles, Painter, View, annotate};
use crate::diagnostic::{Error, Report, did_you_mean, listed};
use crate::draw::png;
use crate::project::Project;
use crate::rules::Checks;
use crate::rules::map::Reachability;
use crate::script::{MapId, normalized};
use crate::world::Map;

/// A larger map is scaled down to this many pixels a side.
pub const LONGEST_SIDE: u32 = 8192;

pub struct Rendering {
    /// The map's id.
    pub id: String,
    /// `None` if the map's file is broken.
    pub png: Option<Vec<u8>>,
    pub size: (u32, u32),
    /// What the picture lacks, if anything.
    pub remark: Option<String>,
    /// The picture numbers its diagnostics from 1.
    pub report: Report,
}

/// The first map that lies in `file` and has the id `id`, as far as those are given.
/// `Ok(None)` if a broken file may hold it.
pub fn find(project: &Project, file: Option<&str>, id: Option<&str>) -> Result<Option<MapId>, Error> {
    let (world, sources) = (project.world(), project.files.sources());
    let is_in = |map: &Map, file: &str| {
        map.ldtk_project() == Some(file) || sources.get(map.span.file).is_some_and(|source| source.path == file)
    };
    let maps = || world.maps.iter().filter(|(_, map)| file.is_none_or(|file| is_in(map, file)));
    if let Some((found, _)) = maps().find(|(_, map)| id.is_none_or(|id| map.id == normalized(id))) {
        return Ok(Some(found));
    }
    let ids = || maps().map(|(_, map)| map.id.as_str());
    Err(Error::Usage(match id {
        _ if world.gaps.maps && ids().next().is_none() => return Ok(None),
        Some(id) if ids().next().is_some() => {
            format!("there is no map `{id}`: {}", did_you_mean(id, ids(), format!("name {}", listed(ids(), "or"))))
        }
        _ => format!("`{}` is no map: name a map's file, or its id within a project", file.or(id).unwrap_or_default()),
    }))
}

/// With `bare`, the picture has the map's art alone.
pub fn render(project: &Project, id: MapId, scale: f64, bare: bool) -> Result<Rendering, Error> {
    let (world, mut painter) = (project.world(), Painter::default());
    let (map, marks) = (&world.maps[id], FaultTiles::of(world));
    let view = View::whole(map, scale, LONGEST_SIDE);
    let image = (!map.broken).then(|| painter.paint(map, view));
    let mut findings = project.findings_of(Checks::Validate);
    findings.retain(|finding| map.broken && finding.code.family() == "file" || marks.concerns(finding, id));
    findings.extend(painter.findings);
    let report = project.report(findings);
    let rendering = Rendering { id: map.id.clone(), png: None, size: view.size, remark: None, report };
    let Some(mut image) = image else { return Ok(rendering) };
    if !bare {
        let numbered = rendering.report.diagnostics().iter().zip(1..);
        let faults: Vec<_> =
            numbered.filter_map(|(fault, number)| Some((number, marks.tile(&fault.finding, id)?))).collect();
        let reach = Reachability::from_start(world).or_else(|| Reachability::from_landings(world, id));
        annotate(&mut image, view, world, id, reach.as_ref(), &faults);
    }
    Ok(Rendering { png: Some(png::encode(&image)?), ..rendering })
}
