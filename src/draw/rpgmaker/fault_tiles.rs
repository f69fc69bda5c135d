//! Finds the map and the tile that a finding is about.

use crate::diagnostic::{Code, Finding};
use crate::script::Tile;
use crate::world::rpgmaker::{Data, MapTile, Op, Owner};

fn number(finding: &Finding, key: &str) -> Option<u32> {
    finding.place.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
}

/// The tile of `map` at which to mark a finding. A bad landing is marked at both ends, and at the landing if both
/// lie on one map.
pub fn tile(data: &Data, finding: &Finding, map: u32) -> Option<Tile> {
    let event = || data.event(number(finding, "map").filter(|&own| own == map)?, number(finding, "event")?);
    landing(data, finding).filter(|to| to.map == map).map(|to| to.tile).or_else(|| Some(event()?.tile))
}

pub fn concerns(data: &Data, finding: &Finding, map: u32) -> bool {
    let is_in_its_file = data.maps.get(&map).is_some_and(|map| map.span.file == finding.span.file);
    is_in_its_file || tile(data, finding, map).is_some()
}

fn landing(data: &Data, finding: &Finding) -> Option<MapTile> {
    if finding.span == data.system.start_span {
        return Some(data.system.start);
    }
    let index = number(finding, "command")
        .filter(|_| matches!(finding.code, Code::WarpBlockedLanding | Code::WarpOutOfBounds))?;
    let owner = match number(finding, "common_event") {
        Some(id) => Owner::CommonEvent(id),
        None => {
            let page = number(finding, "page")?.checked_sub(1)? as u16;
            Owner::Page { map: number(finding, "map")?, event: number(finding, "event")?, page }
        }
    };
    let Op::Transfer { to, .. } = data.commands(owner).get(index as usize)?.op else { return None };
    to.constant()
}
