//! Every way that the player might get from one tile to another, as a graph.
//!
//! It has too many ways rather than too few: every condition is true, every door opens, and no entity blocks a tile.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::passability::{Along, Passability};
use crate::diagnostic::Span;
use crate::script::{Id, MapId, Tile};
use crate::world::Area;

/// A place in the graph. The nodes are numbered in this order:
///
/// 1. the tiles of all maps
/// 2. [`TravelGraph::whole`] of each map
/// 3. [`TravelGraph::anywhere`] of each map
/// 4. [`TravelGraph::unknown`] and [`TravelGraph::scripts`]
/// 5. one for each warp
pub type Node = usize;

pub struct TravelGraph<G> {
    pub ground: G,
    /// Each map's first node. The last entry is the number of tiles in all maps.
    starts: Vec<Node>,
    /// The edges, by where they start and by where they end. Steps from tile to tile are not stored.
    forward: FxHashMap<Node, Vec<Node>>,
    backward: FxHashMap<Node, Vec<Node>>,
    /// Where each warp is written.
    warps: Vec<Span>,
    /// Whether a quest, or a conversation that the game opens, may warp the player from any tile at all.
    pub warps_from_anywhere: bool,
}

impl<G: Passability> TravelGraph<G> {
    /// A graph that has only the steps from tile to tile.
    pub fn new(ground: G) -> TravelGraph<G> {
        let mut starts = vec![0];
        for map in 0..ground.map_count() {
            starts.push(starts[map] + ground.tile_count(MapId::new(map)));
        }
        TravelGraph {
            ground,
            starts,
            forward: FxHashMap::default(),
            backward: FxHashMap::default(),
            warps: Vec::new(),
            warps_from_anywhere: false,
        }
    }

    pub fn maps(&self) -> impl Iterator<Item = MapId> + use<G> {
        (0..self.ground.map_count()).map(MapId::new)
    }

    /// A node for something that is written at `span` and may move the player.
    pub fn add_warp(&mut self, span: Span) -> Node {
        self.warps.push(span);
        self.len() - 1
    }

    pub fn connect(&mut self, from: &[Node], to: &[Node]) {
        for &node in from {
            self.forward.entry(node).or_default().extend(to);
        }
        for &node in to {
            self.backward.entry(node).or_default().extend(from);
        }
    }

    pub fn open_tiles(&self, map: MapId, area: Area) -> Vec<Node> {
        self.ground.tiles_in(map, area).filter_map(|tile| self.node(map, tile)).collect()
    }

    /// `None` where the player cannot stand.
    pub fn node(&self, map: MapId, tile: Tile) -> Option<Node> {
        self.ground.footing(map, tile).map(|number| self.starts[map.index()] + number)
    }

    /// `None` for a node that is no tile.
    pub fn place(&self, node: Node) -> Option<(MapId, Tile)> {
        let map = self.starts.partition_point(|&start| start <= node) - 1;
        (map + 1 < self.starts.len())
            .then(|| (MapId::new(map), self.ground.tile(MapId::new(map), node - self.starts[map])))
    }

    pub fn tiles(&self, map: MapId) -> Range<Node> {
        self.starts[map.index()]..self.starts[map.index() + 1]
    }

    /// Stands for arriving on the map at a tile that is not known.
    pub fn whole(&self, map: MapId) -> Node {
        self.starts[self.starts.len() - 1] + map.index()
    }

    /// Stands for being on the map. Every tile leads here, and this leads to what can be met anywhere, such as a patrol.
    pub fn anywhere(&self, map: MapId) -> Node {
        self.whole(map) + self.ground.map_count()
    }

    /// A broken file, or a map of the game's own code. From there, the player might get anywhere.
    pub fn unknown(&self) -> Node {
        self.anywhere(MapId::new(self.ground.map_count()))
    }

    /// Stands for being in any conversation or quest. Their `warp` effects start here.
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
        for &next in edges.get(&node).into_iter().flatten() {
            visit(next);
        }
        let Some((map, tile)) = self.place(node) else {
            if along == Along::Backward && (self.anywhere(MapId::new(0))..self.unknown()).contains(&node) {
                let map = MapId::new(node - self.anywhere(MapId::new(0)));
                self.open_tiles(map, self.ground.bounds(map)).into_iter().for_each(visit);
            }
            return;
        };
        if along == Along::Forward {
            visit(self.anywhere(map));
        }
        self.ground.steps(map, tile, along, |next| visit(self.starts[map.index()] + next));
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
