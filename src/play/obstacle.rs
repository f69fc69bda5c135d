//! Says what is in the way of a `WalkTo` that has no route.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::Failure;
use super::route::Destination;
use crate::engine::Game;
use crate::script::{Address, EntityId, MapId, Place, Tile};
use crate::world::{Direction, EntityKind, Terrain};

/// What may block a walk. The earlier an obstacle is listed, the more likely the author meant the player to pass it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Obstacle {
    Hazard,
    /// An entity whose effects could stop a walk: it talks, hurts or warps.
    Trigger(EntityId),
    /// A warp or a bridge that is not there just now.
    Absent(EntityId),
    Solid(EntityId),
    Ledge,
    Hole,
    Wall,
}

impl Obstacle {
    fn cost(self) -> u64 {
        match self {
            Obstacle::Hazard | Obstacle::Trigger(_) => 1,
            Obstacle::Absent(_) | Obstacle::Solid(_) => 1 << 10,
            Obstacle::Ledge => 1 << 16,
            Obstacle::Hole | Obstacle::Wall => 1 << 20,
        }
    }
}

/// The worst obstacle on a way, and where it is. `None` if the way is clear.
type Found = Option<(Obstacle, MapId, Tile)>;

pub fn explain(game: &mut Game, destination: &Destination, address: &Address) -> Failure {
    let (reason, entity) = in_the_way(game, destination);
    let related = entity.map(|id| (game.world().entities[id].span, "it is written here".to_owned()));
    Failure::Unmet { message: format!("there is no route to `{address}`: {reason}"), help: None, related }
}

/// Why there is no route, and the entity that is to blame if one is.
pub fn in_the_way(game: &mut Game, destination: &Destination) -> (String, Option<EntityId>) {
    let world = game.world();
    match worst_on_best_way(game, destination) {
        Some(Some((obstacle, map, tile))) => {
            let place = world.address_of(Place::Tile(map, tile));
            let named = |id: EntityId| match world.entities[id].id_text() {
                Some(_) => format!("{} at `{place}`", world.entities[id].describe()),
                None => format!("the {} at `{place}`", world.entities[id].kind.name().to_lowercase()),
            };
            match obstacle {
                Obstacle::Hazard => (format!("the hazard at `{place}` and those after it would kill the player"), None),
                Obstacle::Trigger(id) => (format!("{} stops the player on the way", named(id)), Some(id)),
                Obstacle::Absent(id) => (format!("{} is absent", named(id)), Some(id)),
                Obstacle::Solid(id) => (format!("{} is in the way{}", named(id), lock_note(game, id)), Some(id)),
                Obstacle::Ledge => (format!("the ledge at `{place}` only leads the other way"), None),
                Obstacle::Hole => (format!("the hole at `{place}` is in the way"), None),
                Obstacle::Wall => (format!("the wall at `{place}` is in the way"), None),
            }
        }
        Some(None) => ("something on the way stops the player".to_owned(), None),
        None if game.map().id == world.maps[destination.map].id => ("it is off the map just now".to_owned(), None),
        None => {
            (format!("no warp or door leads from `{}` to `{}`", game.map().id, world.maps[destination.map].id), None)
        }
    }
}

fn lock_note(game: &Game, id: EntityId) -> String {
    let entity = &game.world().entities[id];
    let EntityKind::Door(lock) = &entity.kind else { return String::new() };
    match lock.key.as_ref().filter(|key| key.id().is_some_and(|key| game.state.facts.items[key] == 0)) {
        Some(key) => format!(", and the player has no `{}`", key.name),
        None if lock.opens_when.is_some() => ", and its `opens_when` does not hold".to_owned(),
        None => String::new(),
    }
}

/// Finds the way that the author probably meant, and gives its worst obstacle.
///
/// This is Dijkstra's search, in which passing through an obstacle has a cost. `None` if even that finds no way.
fn worst_on_best_way(game: &mut Game, destination: &Destination) -> Option<Found> {
    let scene = &game.state.scene;
    let mut queue = BinaryHeap::from([Reverse((0, 0, scene.map, scene.tile, None))]);
    let mut seen = FxHashSet::default();
    while let Some(Reverse((cost, steps, map, tile, worst))) = queue.pop() {
        if destination.holds_at(map, tile) {
            return Some(worst);
        }
        if !seen.insert((map, tile)) {
            continue;
        }
        for direction in Direction::ALL {
            for (obstacle, to_map, to) in ways(game, map, tile, direction) {
                let price = obstacle.map_or(0, Obstacle::cost);
                let is_worse = price > worst.map_or(0, |(worst, ..): (Obstacle, _, _)| worst.cost());
                let worst =
                    if is_worse { obstacle.map(|obstacle| (obstacle, map, direction.from(tile))) } else { worst };
                queue.push(Reverse((cost + price, steps + 1_u32, to_map, to, worst)));
            }
        }
    }
    None
}

/// Each place that one step could lead to, with the obstacle on the way there. A warp adds its landing.
fn ways(game: &mut Game, map: MapId, from: Tile, direction: Direction) -> Vec<(Option<Obstacle>, MapId, Tile)> {
    let world = game.world();
    let engine = game.engine.clone();
    let tile = direction.from(from);
    let ground = game.ask(|machine| {
        machine.scene.map = map;
        machine.ground(tile)
    });
    let mut obstacle = match ground.unwrap_or_default() {
        None => return Vec::new(),
        _ if engine.terrain_ahead(map, from, direction).is_none() => Some(Obstacle::Ledge),
        Some(Terrain::Wall) => Some(Obstacle::Wall),
        Some(Terrain::Hole) => Some(Obstacle::Hole),
        Some(Terrain::Hazard) => Some(Obstacle::Hazard),
        Some(Terrain::Floor | Terrain::Ledge(_)) => None,
    };
    let terrain = obstacle;
    let mut ways = Vec::new();
    for &id in engine.occupants(map, tile) {
        let entity = &world.entities[id];
        let present = game.is_present(id);
        let leads_on = !matches!(entity.kind, EntityKind::Building(_)) || engine.is_door_of(id, tile);
        if let Some((to_map, to)) = entity.destination().filter(|_| leads_on).and_then(|to| world.landing(to.place()?))
        {
            ways.push((
                if present { terrain.filter(|_| !entity.is_solid()) } else { Some(Obstacle::Absent(id)) },
                to_map,
                to,
            ));
        }
        obstacle = match (&entity.kind, present) {
            (EntityKind::Door(_), true) => Some(Obstacle::Solid(id)),
            (EntityKind::Bridge, false) if obstacle == Some(Obstacle::Hole) => Some(Obstacle::Absent(id)),
            (EntityKind::Warp { .. }, true) => obstacle.max(Some(Obstacle::Solid(id))),
            (_, true) if entity.is_solid() => obstacle.max(Some(Obstacle::Solid(id))),
            (_, true) if entity.effects().next().is_some() => obstacle.max(Some(Obstacle::Trigger(id))),
            _ => obstacle,
        };
    }
    ways.push((obstacle, map, tile));
    ways
}
