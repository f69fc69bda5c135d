//! Every way that the player might get from one tile to another, as a graph.
//!
//! It errs toward too many ways: conditions hold, doors open, and solid entities step aside.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::blocked_trigger::{is_blocked, is_stepped_on};
use super::ground::{Ground, is_stray};
use crate::diagnostic::{Span, nearest};
use crate::script::{Address, EffectKind, Id, MapId, Tile};
use crate::world::{Area, Direction, Entity, EntityKind, Movement, Site, Terrain, World};

/// The tiles of all maps come first, then [`Ways::whole`] and [`Ways::anywhere`] of each map, then [`Ways::unknown`],
/// [`Ways::scripts`], and one for each warp.
pub type Node = usize;

#[derive(Clone, Copy, PartialEq)]
pub enum Along {
    Forward,
    Backward,
}

pub struct Ways<'w> {
    pub ground: Ground<'w>,
    /// Each map's first node, and then the number of tiles.
    starts: Vec<Node>,
    /// The edges that are not steps.
    forward: FxHashMap<Node, Vec<Node>>,
    backward: FxHashMap<Node, Vec<Node>>,
    /// Where each warp is written.
    warps: Vec<Span>,
    /// A script may warp the player who stands anywhere at all.
    pub warps_from_anywhere: bool,
}

impl<'w> Ways<'w> {
    pub fn of(world: &'w World) -> Ways<'w> {
        let ends = world.maps.values().scan(0, |end, map| {
            *end += map.terrain.len();
            Some(*end)
        });
        let (forward, backward) = Default::default();
        let starts = std::iter::once(0).chain(ends).collect();
        let mut ways = Ways {
            ground: Ground::of(world),
            starts,
            forward,
            backward,
            warps: Vec::new(),
            warps_from_anywhere: false,
        };
        world.warps().into_iter().for_each(|(site, address)| ways.add_warp(site, address));
        for entity in world.entities.values().filter(|entity| runs_scripts(entity)) {
            ways.connect(&ways.approaches(entity), &[ways.scripts()]);
        }
        for (id, _) in world.maps.iter().filter(|(_, map)| map.broken || map.objects_unsure) {
            ways.connect(&[ways.whole(id), ways.anywhere(id)], &[ways.unknown()]);
        }
        ways
    }

    fn add_warp(&mut self, site: Site, address: &Address) {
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
        let (warp, to) = (self.len(), self.arrivals(address, home));
        self.warps.push(address.span);
        self.connect(&from, &[warp]);
        self.connect(&[warp], &to);
    }

    /// A warp that is off the map or walled in has a finding of its own, and is taken to work from anywhere on its map.
    fn departures(&self, entity: &Entity) -> Vec<Node> {
        match &entity.kind {
            EntityKind::Building(building) if building.door.is_none() => Vec::new(),
            _ if is_stray(self.ground.world, entity) || is_blocked(&self.ground, entity) => {
                vec![self.whole(entity.map), self.anywhere(entity.map)]
            }
            _ => self.approaches(entity),
        }
    }

    fn connect(&mut self, from: &[Node], to: &[Node]) {
        from.iter().for_each(|&node| self.forward.entry(node).or_default().extend(to));
        to.iter().for_each(|&node| self.backward.entry(node).or_default().extend(from));
    }

    /// A faulty warp has a finding of its own, and is taken to lead wherever it may have been meant to.
    pub fn arrivals(&self, address: &Address, home: Option<MapId>) -> Vec<Node> {
        let world = self.ground.world;
        let Some(place) = address.place() else {
            let meant = |id: &String| {
                let is_foreign = world.gaps.maps || world.settings.conventions.external.matches(id);
                let near = || nearest(id, world.maps.names()).filter(|_| !is_foreign);
                world.find_map(id, home).or_else(|| world.find_map(near()?, home))
            };
            return vec![address.map.as_ref().and_then(meant).map_or(self.unknown(), |map| self.whole(map))];
        };
        let exact = self.ground.arrival(place).map(|(map, area)| self.open_tiles(map, area));
        exact.filter(|nodes| !nodes.is_empty()).unwrap_or_else(|| vec![self.whole(world.map_of(place))])
    }

    /// The tiles from which the player can touch an entity, or talk to it.
    pub fn approaches(&self, entity: &Entity) -> Vec<Node> {
        let (world, area) = (self.ground.world, entity.area);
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

    /// Where walls are not known, there are none.
    fn footing(&self, map: MapId, tile: Tile) -> Option<(Node, Terrain)> {
        let terrain = self.ground.terrain(map);
        let found = if self.ground.world.maps[map].terrain_unsure { Terrain::Floor } else { terrain.get(tile)? };
        found.is_open().then_some((self.starts[map.index()] + terrain.index(tile)?, found))
    }

    pub fn open_tiles(&self, map: MapId, area: Area) -> Vec<Node> {
        self.ground.terrain(map).tiles_in(area).filter_map(|tile| self.node(map, tile)).collect()
    }

    /// `None` where the player cannot stand.
    pub fn node(&self, map: MapId, tile: Tile) -> Option<Node> {
        self.footing(map, tile).map(|(node, _)| node)
    }

    /// `None` for a node that is no tile.
    pub fn place(&self, node: Node) -> Option<(MapId, Tile)> {
        let map = self.starts.partition_point(|&start| start <= node) - 1;
        (map + 1 < self.starts.len())
            .then(|| (MapId::new(map), self.ground.world.maps[MapId::new(map)].terrain.tile(node - self.starts[map])))
    }

    pub fn tiles(&self, map: MapId) -> Range<Node> {
        self.starts[map.index()]..self.starts[map.index() + 1]
    }

    /// Some tile of the map, which the game picks or which is not known.
    pub fn whole(&self, map: MapId) -> Node {
        self.starts[self.starts.len() - 1] + map.index()
    }

    /// Every tile of the map leads here, and so to whatever can be met anywhere on it.
    fn anywhere(&self, map: MapId) -> Node {
        self.whole(map) + self.ground.world.maps.len()
    }

    /// A broken file, or a map of the game's own code. From there, the player might get anywhere.
    pub fn unknown(&self) -> Node {
        self.anywhere(MapId::new(self.ground.world.maps.len()))
    }

    /// Any conversation or quest.
    pub fn scripts(&self) -> Node {
        self.unknown() + 1
    }

    /// Where the warp is written, if the node is one.
    pub fn warp(&self, node: Node) -> Option<Span> {
        self.warps.get(node.checked_sub(self.scripts() + 1)?).copied()
    }

    pub fn len(&self) -> usize {
        self.scripts() + 1 + self.warps.len()
    }

    pub fn neighbours(&self, node: Node, along: Along, mut visit: impl FnMut(Node)) {
        let edges = if along == Along::Forward { &self.forward } else { &self.backward };
        edges.get(&node).into_iter().flatten().copied().for_each(&mut visit);
        let Some((map, tile)) = self.place(node) else {
            if along == Along::Backward && (self.anywhere(MapId::new(0))..self.unknown()).contains(&node) {
                let map = MapId::new(node - self.anywhere(MapId::new(0)));
                self.open_tiles(map, self.ground.terrain(map).bounds()).into_iter().for_each(visit);
            }
            return;
        };
        let Some((_, here)) = self.footing(map, tile) else { return };
        if along == Along::Forward {
            visit(self.anywhere(map));
        }
        for side in Direction::ALL {
            let against = Terrain::Ledge(if along == Along::Forward { side.opposite() } else { side });
            let next = self.footing(map, side.from(tile)).filter(|&(_, there)| here != against && there != against);
            next.into_iter().for_each(|(next, _)| visit(next));
        }
        // Which of these are neighbours on a staggered map is its game's own business.
        if self.ground.world.maps[map].geometry().is_staggered() {
            let offsets = [(-1, -1), (1, -1), (-1, 1), (1, 1)];
            let corners = offsets.map(|(x, y)| Tile::new(tile.x.wrapping_add(x), tile.y.wrapping_add(y)));
            corners.into_iter().filter_map(|corner| self.node(map, corner)).for_each(visit);
        }
    }

    /// Adds to `seen` all that can be reached from `seeds` without passing through what it already holds.
    pub fn flood(&self, seen: &mut FixedBitSet, seeds: impl IntoIterator<Item = Node>, along: Along) {
        let mut queue: std::collections::VecDeque<Node> = seeds.into_iter().filter(|&seed| !seen.put(seed)).collect();
        while let Some(node) = queue.pop_front() {
            self.neighbours(node, along, |next| {
                if !seen.put(next) {
                    queue.push_back(next);
                }
            });
        }
    }
}

/// Whether it can open a conversation.
fn runs_scripts(entity: &Entity) -> bool {
    let mut talks = entity.npc().is_some_and(|npc| !npc.talk.is_empty());
    entity.effects().for_each(|effect| effect.walk(&mut |effect| talks |= matches!(effect.kind, EffectKind::Talk(_))));
    talks
}
