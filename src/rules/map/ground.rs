//! Where the player could ever stand, if every door were open and every bridge present.

use rustc_hash::FxHashMap;

use super::passability::{Along, Obstacle, Passability};
use crate::script::{MapId, Place, Tile};
use crate::world::{Area, Direction, Entity, EntityKind, Grid, Terrain, World};

pub struct Ground<'w> {
    pub world: &'w World,
    /// A copy of the terrain of each map that has doors or bridges, in which their tiles are floor.
    opened: FxHashMap<MapId, Grid<Terrain>>,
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

    /// Where a warp to this place may put the player.
    ///
    /// For a spot that the conventions read, that is its whole area: the game's code picks the tile.
    pub fn arrival(&self, place: Place) -> Option<(MapId, Area)> {
        let world = self.world;
        match place {
            Place::Entity(spot) if world.entities[spot].convention.is_some() => {
                let spot = &world.entities[spot];
                let mut neighbours = world.maps[spot.map].entities.iter().map(|other| &world.entities[other]);
                // A spot that overlaps a warp is a door. Doors often lie in a wall, so the player may land beside it.
                let is_door = neighbours.any(|other| {
                    other.convention.is_some()
                        && other.destination().is_some()
                        && other.area.clipped(spot.area).cells() > 0
                });
                let area = spot.area.grown(is_door.into());
                Some((spot.map, entered_from(area, world.maps[spot.map].terrain.bounds())))
            }
            _ => world.landing(place).map(|(map, tile)| (map, Area::of(tile))),
        }
    }

    /// Whether the place is an entity that `map::out-of-bounds` reports.
    pub fn is_stray_entity(&self, place: Place) -> bool {
        matches!(place, Place::Entity(entity) if is_stray(self.world, &self.world.entities[entity]))
    }

    /// A tile's number and terrain, if it is open. If the map's walls could not be read, every tile is.
    fn open_terrain(&self, map: MapId, tile: Tile) -> Option<(usize, Terrain)> {
        let terrain = self.terrain(map);
        let found = if self.world.maps[map].terrain_unsure { Terrain::Floor } else { terrain.get(tile)? };
        found.is_open().then_some((terrain.index(tile)?, found))
    }
}

impl Passability for Ground<'_> {
    fn map_count(&self) -> usize {
        self.world.maps.len()
    }

    fn bounds(&self, map: MapId) -> Area {
        self.world.maps[map].terrain.bounds()
    }

    fn tile_count(&self, map: MapId) -> usize {
        self.world.maps[map].terrain.len()
    }

    fn footing(&self, map: MapId, tile: Tile) -> Option<usize> {
        self.open_terrain(map, tile).map(|(number, _)| number)
    }

    fn tile(&self, map: MapId, number: usize) -> Tile {
        self.world.maps[map].terrain.tile(number)
    }

    fn tiles_in(&self, map: MapId, area: Area) -> impl Iterator<Item = Tile> {
        self.terrain(map).tiles_in(area)
    }

    fn steps(&self, map: MapId, tile: Tile, along: Along, mut visit: impl FnMut(usize)) {
        let Some((_, here)) = self.open_terrain(map, tile) else { return };
        for side in Direction::ALL {
            let walked = if along == Along::Forward { side } else { side.opposite() };
            if let Some((next, there)) = self.open_terrain(map, side.from(tile))
                && !crate::engine::is_against_ledge(Some(here), Some(there), walked)
            {
                visit(next);
            }
        }
        // On a staggered map, only the game's code knows which diagonal tiles are neighbours. So all may be.
        if self.world.maps[map].geometry().is_staggered() {
            let offsets = [(-1, -1), (1, -1), (-1, 1), (1, 1)];
            let corners = offsets.map(|(x, y)| Tile::new(tile.x.wrapping_add(x), tile.y.wrapping_add(y)));
            corners.into_iter().filter_map(|corner| self.footing(map, corner)).for_each(visit);
        }
    }

    /// The void between the chunks of an infinite map is no obstacle, since the game may treat it as floor.
    fn obstacle(&self, map: MapId, area: Area) -> Option<Obstacle> {
        let terrain = self.terrain(map);
        if area.clipped(terrain.bounds()).cells() == 0 {
            return Some(Obstacle::Edge);
        }
        let mut found = terrain.tiles_in(area).filter_map(|tile| terrain.get(tile)).peekable();
        let first = *found.peek()?;
        let is_blocked = !self.world.maps[map].terrain_unsure && !found.any(Terrain::is_open);
        is_blocked.then_some(if first == Terrain::Hole { Obstacle::Hole } else { Obstacle::Wall })
    }
}

/// Grows an area that lies just beyond the edge until it touches the map. The player drops or walks in from there.
fn entered_from(area: Area, bounds: Area) -> Area {
    const FARTHEST: u32 = 4;
    let mut widened = (0..=FARTHEST).map(|margin| area.grown(margin));
    widened.find(|wide| wide.clipped(bounds).cells() > 0).unwrap_or(area)
}

/// Whether an entity reaches past its map. Objects that the conventions read are exempt: exits often lie off the edge.
pub fn is_stray(world: &World, entity: &Entity) -> bool {
    entity.convention.is_none() && entity.area.clipped(world.maps[entity.map].terrain.bounds()) != entity.area
}
