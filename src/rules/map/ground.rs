//! Where the player could ever stand, if every door were open and every bridge present.

use rustc_hash::FxHashMap;

use crate::script::{MapId, Place, Tile};
use crate::world::{Area, Entity, EntityKind, Grid, Terrain, World};

pub struct Ground<'w> {
    pub world: &'w World,
    /// The terrain of the maps that have doors or bridges, with those made floor.
    opened: FxHashMap<MapId, Grid<Terrain>>,
}

/// Why the player cannot arrive at a place.
#[derive(Clone, Copy)]
pub enum Obstacle {
    Edge,
    Wall,
    Hole,
}

impl<'w> Ground<'w> {
    pub fn of(world: &'w World) -> Ground<'w> {
        let mut opened = FxHashMap::default();
        for entity in world.entities.values() {
            let opens: &[Terrain] = match entity.kind {
                EntityKind::Door(_) => &[Terrain::Wall, Terrain::Hole],
                EntityKind::Bridge => &[Terrain::Hole],
                _ => continue,
            };
            let terrain = &world.maps[entity.map].terrain;
            for tile in terrain.tiles_in(entity.area) {
                if terrain.get(tile).is_some_and(|found| opens.contains(&found)) {
                    opened.entry(entity.map).or_insert_with(|| terrain.clone()).set(tile, Terrain::Floor);
                }
            }
        }
        Ground { world, opened }
    }

    pub fn terrain(&self, map: MapId) -> &Grid<Terrain> {
        self.opened.get(&map).unwrap_or(&self.world.maps[map].terrain)
    }

    /// What keeps the player from every tile of `area`. The void in a sparse map is nothing certain.
    pub fn obstacle(&self, map: MapId, area: Area) -> Option<Obstacle> {
        let terrain = self.terrain(map);
        if area.clipped(terrain.bounds()).cells() == 0 {
            return Some(Obstacle::Edge);
        }
        let mut found = terrain.tiles_in(area).filter_map(|tile| terrain.get(tile)).peekable();
        let first = *found.peek()?;
        let is_blocked = !self.world.maps[map].terrain_unsure && !found.any(Terrain::is_open);
        is_blocked.then_some(if first == Terrain::Hole { Obstacle::Hole } else { Obstacle::Wall })
    }

    /// Where a warp to this place may put the player. A game picks its own point within its own spot.
    pub fn arrival(&self, place: Place) -> Option<(MapId, Area)> {
        let world = self.world;
        match place {
            Place::Entity(spot) if world.entities[spot].convention.is_some() => {
                let spot = &world.entities[spot];
                let mut neighbours = world.maps[spot.map].entities.iter().map(|other| &world.entities[other]);
                // A spot on one of the game's own warps is a door, often in a wall, and the game puts the player beside it.
                let is_door = neighbours.any(|other| {
                    other.convention.is_some()
                        && other.destination().is_some()
                        && other.area.clipped(spot.area).cells() > 0
                });
                Some((spot.map, spot.area.grown(is_door.into())))
            }
            _ => world.landing(place).map(|(map, tile)| (map, Area::of(tile))),
        }
    }

    /// Whether the place is an entity that `map::out-of-bounds` reports.
    pub fn is_stray_entity(&self, place: Place) -> bool {
        matches!(place, Place::Entity(entity) if is_stray(self.world, &self.world.entities[entity]))
    }

    /// A help line that names the open tile nearest to `tile`, or else gives `advice`.
    pub fn suggest(&self, map: MapId, tile: Tile, advice: &str) -> String {
        const FARTHEST: u32 = 4;
        let terrain = self.terrain(map);
        let near = terrain
            .tiles_in(Area::of(tile).grown(FARTHEST))
            .filter(|&near| terrain.get(near).is_some_and(Terrain::is_open));
        match near.min_by_key(|near| near.x.abs_diff(tile.x) + near.y.abs_diff(tile.y)) {
            Some(near) => format!("{advice}; the nearest open tile is {near}"),
            None => advice.to_owned(),
        }
    }
}

/// Whether an entity reaches past its map. A game's own objects may: its exits often lie just off the edge.
pub fn is_stray(world: &World, entity: &Entity) -> bool {
    entity.convention.is_none() && entity.area.clipped(world.maps[entity.map].terrain.bounds()) != entity.area
}

/// "40x40, from 0,0 to 39,39".
pub fn extent(bounds: Area) -> String {
    format!("{}x{}, from {} to {},{}", bounds.width, bounds.height, bounds.at, bounds.right() - 1, bounds.bottom() - 1)
}
