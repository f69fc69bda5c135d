//! Works out once, for the rules and the pictures, where the player can get to.

use fixedbitset::FixedBitSet;

use super::ground::Ground;
use super::passability::{Along, Passability};
use super::ways::{Node, TravelGraph};
use crate::script::{MapId, Tile};
use crate::world::World;

pub struct Reachability<G> {
    pub(in crate::rules) ways: TravelGraph<G>,
    pub(in crate::rules) start: Vec<Node>,
    /// The nodes that the player can get to by steps, and by warps whose landings are known.
    pub(in crate::rules) certain: FixedBitSet,
    /// Those, and what the player may get to after a warp whose landing on its map is not known.
    pub(in crate::rules) possible: FixedBitSet,
}

impl<G: Passability> Reachability<G> {
    pub fn new(ways: TravelGraph<G>, start: Vec<Node>) -> Reachability<G> {
        let mut certain = FixedBitSet::with_capacity(ways.len());
        ways.flood(&mut certain, start.iter().copied().chain([ways.scripts()]), Along::Forward);
        let mut possible = certain.clone();
        let mut left: Vec<MapId> = ways.maps().collect();
        loop {
            let entered: Vec<_> = left.extract_if(.., |&mut map| possible.contains(ways.whole(map))).collect();
            if entered.is_empty() {
                return Reachability { ways, start, certain, possible };
            }
            let tiles = entered.into_iter().flat_map(|map| ways.open_tiles(map, ways.ground.bounds(map)));
            ways.flood(&mut possible, tiles, Along::Forward);
        }
    }

    pub fn enters(&self, map: MapId) -> bool {
        self.possible.contains_any_in_range(self.ways.tiles(map)) || self.possible.contains(self.ways.whole(map))
    }

    /// Whether the player could stand on a tile, and yet never gets there.
    pub fn is_cut_off(&self, map: MapId, tile: Tile) -> bool {
        self.ways.node(map, tile).is_some_and(|node| !self.possible.contains(node))
    }
}

impl<'w> Reachability<Ground<'w>> {
    /// `None` unless the manifest has a sound start. Other games move the player in ways that their maps do not show.
    pub fn from_start(world: &'w World) -> Option<Self> {
        let address = world.settings.player.start.as_ref()?;
        let place = address.place()?;
        let ways = TravelGraph::of(world);
        if ways.ground.arrival(place).is_some_and(|(map, area)| ways.ground.obstacle(map, area).is_some()) {
            return None;
        }
        let start = ways.arrivals(address, None);
        Some(Reachability::new(ways, start))
    }

    /// Starts from every landing on one map, even of a warp that is out of reach. `None` if no warp lands there.
    pub fn from_landings(world: &'w World, map: MapId) -> Option<Self> {
        let ways = TravelGraph::of(world);
        let places = world.warps().into_iter().filter_map(|(_, address)| ways.ground.arrival(address.place()?));
        let start: Vec<_> =
            places.filter(|(to, _)| *to == map).flat_map(|(_, area)| ways.open_tiles(map, area)).collect();
        let mut certain = FixedBitSet::with_capacity(ways.len());
        ways.flood(&mut certain, start.iter().copied(), Along::Forward);
        (!start.is_empty()).then(|| Reachability { possible: certain.clone(), certain, start, ways })
    }

    /// Whether a broken file, or the game's own code, may lead to places that no known way does.
    pub(super) fn is_open_ended(&self) -> bool {
        self.has_unknown_scripts() || self.possible.contains(self.ways.unknown())
    }

    pub(super) fn has_unknown_scripts(&self) -> bool {
        let world = self.ways.ground.world;
        let mut has_invalid = false;
        world.effects(&mut |_, effect| has_invalid |= effect.kind == crate::script::EffectKind::Invalid);
        has_invalid
            || world.gaps.conversations
            || world.conversations.values().any(|conversation| conversation.broken)
            || world.quests.values().any(|quest| quest.broken)
    }
}
