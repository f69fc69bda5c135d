//! Makes the warps that join maps at their edges, once the terrain on both sides is known.

use crate::diagnostic::Span;
use crate::import::Content;
use crate::script::{Address, Target};
use crate::world::{
    Convention, Conventions, Crossing, Direction, Entity, EntityKind, Map, Placed, crossings, touching,
};

pub fn join(contents: &mut [Content], conventions: &Conventions) {
    if !conventions.neighbours.value && conventions.warps.iter().all(|rule| rule.edge.is_none()) {
        return;
    }
    let (maps, mut entities): (Vec<&Map>, Vec<&mut Vec<Entity>>) =
        contents.iter_mut().flat_map(|content| &mut content.maps).map(|(map, entities)| (&*map, entities)).unzip();
    for (map, entities) in maps.iter().zip(&mut entities) {
        let landed = |entity: Entity| with_landings(&entity, map, &maps, conventions).unwrap_or_else(|| vec![entity]);
        **entities = entities.drain(..).flat_map(landed).collect();
    }
    if conventions.neighbours.value {
        let placed: Vec<_> =
            maps.iter().map(|map| Placed::new(map.editor.placement.as_ref(), map.geometry(), &map.terrain)).collect();
        for (from, side, to) in touching(&placed) {
            let found = crossings(&placed[from], side, &placed[to]).into_iter();
            entities[from].extend(found.map(|crossing| warp(crossing, side, maps[to], maps[from].span)));
        }
    }
}

/// Splits a warp along a whole edge into one warp for each stretch that is open on both maps. `None` leaves the warp as
/// it is, and the game then picks the landing.
fn with_landings(entity: &Entity, home: &Map, maps: &[&Map], conventions: &Conventions) -> Option<Vec<Entity>> {
    let side = entity.convention.as_ref()?.edge?;
    let name = entity.destination().filter(|to| to.target == Target::Anywhere)?.map.as_ref()?;
    let named: Vec<_> = maps.iter().filter(|map| conventions.names_map(name, &map.id)).collect();
    let target = match named[..] {
        [only] => only,
        _ => named.into_iter().find(|map| map.folder == home.folder)?,
    };
    let from = Placed::new(None, home.geometry(), &home.terrain);
    let to = Placed::new(None, target.geometry(), &target.terrain).beside(&from, side);
    let found = crossings(&from, side, &to);
    (!found.is_empty()).then(|| found.into_iter().map(|crossing| warp(crossing, side, target, entity.span)).collect())
}

fn warp((area, landing): Crossing, side: Direction, target: &Map, span: Span) -> Entity {
    let to = Address::new(Some(&target.id), Target::Tile(landing), span);
    let convention = Convention { step_on: true, edge: Some(side), ..Convention::default() };
    Entity { convention: Some(convention), ..Entity::new(EntityKind::Warp { to, run: Vec::new() }, area, span) }
}
