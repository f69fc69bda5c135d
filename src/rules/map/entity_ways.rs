//! Adds a native game's warps, buildings and `warp` effects to the [`TravelGraph`].

use super::blocked_trigger::{is_blocked, is_stepped_on};
use super::ground::{Ground, is_stray};
use super::passability::Passability;
use super::ways::{Node, TravelGraph};
use crate::diagnostic::nearest;
use crate::script::{Address, EffectKind, MapId, Tile};
use crate::world::{Area, Entity, EntityKind, Movement, Site, World};

impl<'w> TravelGraph<Ground<'w>> {
    pub fn of(world: &'w World) -> Self {
        let mut ways = TravelGraph::new(Ground::of(world));
        for (site, address) in world.warps() {
            ways.connect_warp(site, address);
        }
        for entity in world.entities.values().filter(|entity| runs_scripts(entity)) {
            ways.connect(&ways.approaches(entity), &[ways.scripts()]);
        }
        for (id, _) in world.maps.iter().filter(|(_, map)| map.broken || map.objects_unsure) {
            ways.connect(&[ways.whole(id), ways.anywhere(id)], &[ways.unknown()]);
        }
        ways
    }

    fn connect_warp(&mut self, site: Site, address: &Address) {
        let world = self.ground.world;
        let (from, home) = match site {
            Site::Entity(entity) => (self.departures(&world.entities[entity]), Some(world.entities[entity].map)),
            Site::Goal | Site::Conversation(_) | Site::Node(..) | Site::Declaration(_) => {
                let host = &world.settings.host;
                self.warps_from_anywhere |= host.owns_everything || host.conversations.patterns().next().is_some();
                (vec![self.scripts()], None)
            }
            Site::Quest(_) | Site::Stage(..) => {
                self.warps_from_anywhere = true;
                (vec![self.scripts()], None)
            }
        };
        let warp = self.add_warp(address.span);
        let to = self.arrivals(address, home);
        self.connect(&from, &[warp]);
        self.connect(&[warp], &to);
    }

    /// The nodes from which the player can set off an entity's warp.
    ///
    /// A warp that is off the map or walled in is reported by another rule. It counts as working from anywhere
    /// on its map, so that the places behind it are not reported too.
    fn departures(&self, entity: &Entity) -> Vec<Node> {
        match &entity.kind {
            EntityKind::Building(building) if building.door.is_none() => Vec::new(),
            _ if is_stray(self.ground.world, entity) || is_blocked(&self.ground, entity) => {
                vec![self.whole(entity.map), self.anywhere(entity.map)]
            }
            _ => self.approaches(entity),
        }
    }

    /// The nodes at which a warp to `address` puts the player.
    ///
    /// A faulty warp is reported by another rule. It counts as leading to all of the map that was probably meant.
    pub fn arrivals(&self, address: &Address, home: Option<MapId>) -> Vec<Node> {
        let world = self.ground.world;
        let Some(place) = address.place() else {
            let meant = |id: &String| {
                let is_foreign = world.gaps.maps || world.settings.conventions.external.matches(id);
                let near = || nearest(id, world.maps.names_like(id)).filter(|_| !is_foreign);
                world.find_map(id, home).or_else(|| world.find_map(near()?, home))
            };
            return vec![address.map.as_ref().and_then(meant).map_or(self.unknown(), |map| self.whole(map))];
        };
        let exact = self.ground.arrival(place).map(|(map, area)| self.open_tiles(map, area));
        exact.filter(|nodes| !nodes.is_empty()).unwrap_or_else(|| vec![self.whole(world.map_of(place))])
    }

    /// The tiles from which the player can touch an entity, or talk to it.
    pub fn approaches(&self, entity: &Entity) -> Vec<Node> {
        let world = self.ground.world;
        let area = entity.area;
        let map = &world.maps[entity.map];
        if entity.motion().is_some() {
            return vec![self.whole(entity.map), self.anywhere(entity.map)];
        }
        if is_stepped_on(entity) && self.ground.obstacle(entity.map, area).is_none() {
            return self.open_tiles(entity.map, area);
        }
        let area = match &entity.kind {
            EntityKind::Building(building) => building.door.map_or(area, |door| Area::of(door.value)),
            _ => area,
        };
        // How many tiles away it can be used from. With `None`, only from the four sides.
        let reach = match world.settings.movement {
            _ if map.geometry().is_staggered() => Some(3),
            Movement::Pixel(pixel) => {
                // A small hitbox lets the player lean into a wall's tile.
                let side = map.tile_size.0.min(map.tile_size.1);
                let lean = side.saturating_sub(pixel.hitbox.2.min(pixel.hitbox.3));
                Some((((pixel.talk_radius + lean as f32) / side as f32) as u32).max(1))
            }
            Movement::Grid { .. } => entity.convention.as_ref().map(|_| 1),
        };
        if let Some(reach) = reach {
            return self.open_tiles(entity.map, area.grown(reach));
        }
        let wider = area.grown(1);
        let row = Area::new(Tile::new(wider.at.x, area.at.y), wider.width, area.height);
        let column = Area::new(Tile::new(area.at.x, wider.at.y), area.width, wider.height);
        [self.open_tiles(entity.map, row), self.open_tiles(entity.map, column)].concat()
    }
}

/// Whether it can open a conversation.
fn runs_scripts(entity: &Entity) -> bool {
    let mut talks = entity.npc().is_some_and(|npc| !npc.talk.is_empty());
    for effect in entity.effects() {
        effect.walk(&mut |effect| talks |= matches!(effect.kind, EffectKind::Talk(_)));
    }
    talks
}
