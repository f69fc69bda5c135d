//! What was understood of a project's maps, and what was not.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::Project;
use crate::diagnostic::Covered;
use crate::script::MapId;
use crate::world::{Entity, EntityKind, Map, Site, Terrain};

/// The keys that `inspect` adds to the JSON report.
#[derive(Serialize, JsonSchema)]
pub struct Inspection {
    pub maps: Vec<InspectedMap>,
    /// The files that are no content, such as exports.
    pub passed_over: Vec<PassedOver>,
}

#[derive(Serialize, JsonSchema)]
pub struct InspectedMap {
    pub id: String,
    pub file: String,
    /// Its file could not be read, so nothing else is known of it.
    pub broken: bool,
    /// In tiles.
    pub width: u32,
    pub height: u32,
    /// This and the next three count tiles.
    pub walls: usize,
    pub holes: usize,
    pub hazards: usize,
    pub ledges: usize,
    pub warps: Vec<InspectedWarp>,
    pub entities: Vec<InspectedEntity>,
    /// The names of its layers of tiles or IntGrid values.
    pub layers: Vec<String>,
    /// Its objects that no rule read.
    pub unread: Vec<UnreadObjects>,
}

#[derive(Serialize, JsonSchema)]
pub struct InspectedWarp {
    pub at: (i32, i32),
    /// An address.
    pub to: String,
}

#[derive(Serialize, JsonSchema)]
pub struct InspectedEntity {
    pub kind: &'static str,
    pub id: Option<String>,
    pub at: (i32, i32),
    /// The game's own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<(String, String)>,
}

#[derive(Serialize, JsonSchema)]
pub struct UnreadObjects {
    pub layer: String,
    pub class: String,
    pub count: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct PassedOver {
    pub file: String,
    pub reason: String,
}

impl Project {
    fn file_of(&self, map: &Map) -> String {
        self.files.sources().get(map.span.file).map(|source| source.path.clone()).unwrap_or_default()
    }

    /// The maps that the report is about, each with its warps.
    fn maps_in_focus(&self) -> Vec<(&Map, Vec<InspectedWarp>)> {
        let world = &self.world;
        let mut warps = BTreeMap::<MapId, Vec<_>>::new();
        for (site, address) in world.warps() {
            let Site::Entity(entity) = site else { continue };
            let Entity { map, area, .. } = &world.entities[entity];
            let to = address.place().map_or_else(|| address.to_string(), |place| world.address_of(place));
            warps.entry(*map).or_default().push(InspectedWarp { at: (area.at.x, area.at.y), to });
        }
        let asked = world.maps.iter().filter(|(_, map)| self.is_in_focus(&self.file_of(map)));
        asked.map(|(id, map)| (map, warps.remove(&id).unwrap_or_default())).collect()
    }

    pub(crate) fn inspect(&self) -> Inspection {
        let passed = self.passed_over.iter().filter(|(file, _)| {
            self.part.as_ref().is_none_or(|part| file.strip_prefix(part).is_some_and(|rest| rest.starts_with('/')))
        });
        Inspection {
            maps: self.maps_in_focus().into_iter().map(|(map, warps)| self.inspect_map(map, warps)).collect(),
            passed_over: passed
                .map(|(file, reason)| PassedOver { file: file.clone(), reason: reason.clone() })
                .collect(),
        }
    }

    fn inspect_map(&self, map: &Map, warps: Vec<InspectedWarp>) -> InspectedMap {
        let entities = map.entities.iter().map(|entity| &self.world.entities[entity]);
        let entity = |entity: &Entity| InspectedEntity {
            kind: entity.kind.name(),
            id: entity.id_text().map(str::to_owned),
            at: (entity.area.at.x, entity.area.at.y),
            properties: entity.properties.clone(),
        };
        let unread = |((layer, class), &count): (&(String, String), &usize)| UnreadObjects {
            layer: layer.clone(),
            class: class.clone(),
            count,
        };
        let is_plain_warp = |own: &Entity| matches!(own.kind, EntityKind::Warp { .. }) && own.convention.is_some();
        InspectedMap {
            id: map.id.clone(),
            file: self.file_of(map),
            broken: map.broken,
            width: map.terrain.bounds().width,
            height: map.terrain.bounds().height,
            walls: map.terrain.count(|terrain| terrain == Terrain::Wall),
            holes: map.terrain.count(|terrain| terrain == Terrain::Hole),
            hazards: map.terrain.count(|terrain| terrain == Terrain::Hazard),
            ledges: map.terrain.count(|terrain| matches!(terrain, Terrain::Ledge(_))),
            warps,
            entities: entities.filter(|own| !is_plain_warp(own)).map(entity).collect(),
            layers: map.editor.layers.clone(),
            unread: map.editor.unread.iter().map(unread).collect(),
        }
    }

    /// How many maps, warps and walls were read, for the summary line; `None` with no maps.
    pub(crate) fn covered(&self) -> Option<Covered> {
        let world = &self.world;
        let maps = self.maps_in_focus();
        let has_walls = |map: &Map| map.terrain.count(|terrain| terrain == Terrain::Wall) > 0;
        let in_scripts = world.warps().iter().filter(|(site, _)| !matches!(site, Site::Entity(_))).count();
        let mut covered = Covered {
            maps: maps.len(),
            warps: maps.iter().map(|(_, warps)| warps.len()).sum::<usize>()
                + if self.part.is_none() { in_scripts } else { 0 },
            maps_with_walls: maps.iter().filter(|(map, _)| has_walls(map)).count(),
            gaps: Vec::new(),
        };
        // A lack of warps or walls is suspect only in maps from an editor, where they depend on the conventions. With a
        // broken manifest it is expected.
        if maps.iter().filter(|(map, _)| map.editor.is_read).count() > 1 && !world.gaps.settings {
            let mend = |field: &str| match world.settings.manifest {
                Some(_) => format!(
                    "describe them under `conventions.{field}` in the manifest; `questwright inspect` shows what was not read"
                ),
                None => "`questwright init` finds out how the game marks them".to_owned(),
            };
            if covered.warps == 0 {
                covered.gaps.push(format!("No warp was read, so none was checked: {}.", mend("warps")));
            }
            if covered.maps_with_walls == 0 {
                covered
                    .gaps
                    .push(format!("No wall was read, so nothing was checked against walls: {}.", mend("collision")));
            }
        }
        (covered.maps > 0).then_some(covered)
    }
}
