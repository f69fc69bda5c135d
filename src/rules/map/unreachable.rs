//! `map::unreachable` and `map::unreachable-map`.

use super::ground::{Ground, is_stray};
use super::{Reachability, blocked_trigger, describe};
use crate::diagnostic::{Code, Findings};
use crate::world::{Entity, EntityKind};

rule! {
    /// Walls, holes or ledges keep the player from an entity.
    ///
    /// No walk from the start leads to it, even with every door open, every bridge in place and every warp
    /// working. Open a way, or move the entity.
    ///
    /// Scenery is not reported: a `Thing` with no effects, a `Building` that leads nowhere, or a `Bridge`.
    /// The rule runs only if the manifest has `player.start`.
    ///
    /// ### Example
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (player: (start: "yard:0,0"))
    /// ```
    ///
    /// `yard.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..#.."], entities: [Thing(at: (4, 0), touch: ["say A well."])])
    /// ```
    ///
    /// ### Mended
    ///
    /// `yard.map.ron`:
    ///
    /// ```ron
    /// (collision: ["....."], entities: [Thing(at: (4, 0), touch: ["say A well."])])
    /// ```
    ENTITY = MapUnreachable
}

rule! {
    /// The player cannot get to a map.
    ///
    /// No warp, building or `warp` effect leads there, or the player cannot reach the ones that do. Add a
    /// way in. If the map is a draft, list it under `exclude` in the manifest. The rule runs only if the
    /// manifest has `player.start`.
    ///
    /// In an RPG Maker game, a map with no events is not reported. A group of maps that lead only to one
    /// another is reported once.
    ///
    /// ### Example
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (player: (start: "inn:0,0"))
    /// ```
    ///
    /// `cellar.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [Warp(at: (0, 0), to: "inn:1,0")])
    /// ```
    ///
    /// `inn.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."])
    /// ```
    ///
    /// ### Mended
    ///
    /// `inn.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [Warp(at: (2, 0), to: "cellar:1,0")])
    /// ```
    MAP = MapUnreachableMap
}

pub fn check(reach: &Reachability<Ground>, findings: &mut Findings) {
    if reach.is_open_ended() {
        return;
    }
    let world = reach.ways.ground.world;
    let warps = world.warps();
    for (id, map) in world.maps.iter().filter(|(_, map)| !map.broken) {
        if reach.enters(id) {
            let entities = map.entities.iter().map(|entity| &world.entities[entity]);
            for entity in entities.filter(|entity| is_cut_off(reach, entity)) {
                report_entity(entity, findings);
            }
            continue;
        }
        // A map and its export share an id and a folder. If one of them is reached, so is the other.
        if world
            .maps
            .find_all(&map.id)
            .iter()
            .any(|&other| world.maps[other].folder == map.folder && reach.enters(other))
        {
            continue;
        }
        let finding =
            findings.add(Code::MapUnreachableMap, map.span, format!("the player cannot get to the map `{}`", map.id));
        let leads_here = |place| world.map_of(place) == id;
        match warps.iter().find(|(_, to)| !to.span.file.eq(&map.span.file) && to.place().is_some_and(leads_here)) {
            Some((_, to)) => finding
                .related(to.span, "this leads there, but is out of reach itself")
                .help("open a way to a warp that leads here"),
            None => finding.help("add a warp that leads here, or list the map under `exclude` in the manifest"),
        };
    }
}

fn is_cut_off(reach: &Reachability<Ground>, entity: &Entity) -> bool {
    let ground = &reach.ways.ground;
    let matters = match &entity.kind {
        EntityKind::Bridge => false,
        EntityKind::Spot => entity.convention.is_none(),
        EntityKind::Thing(_) => entity.effects().next().is_some(),
        EntityKind::Building(building) => building.to.is_some(),
        _ => true,
    };
    let has_own_finding = is_stray(ground.world, entity) || blocked_trigger::is_blocked(ground, entity);
    matters && !has_own_finding && !reach.ways.approaches(entity).into_iter().any(|node| reach.possible.contains(node))
}

fn report_entity(entity: &Entity, findings: &mut Findings) {
    findings
        .add(Code::MapUnreachable, entity.span, format!("the player cannot get to {}", describe(entity)))
        .label(format!("at {}", entity.area.at))
        .help("open a way to it, or move it; `questwright render` shades what is out of reach");
}
