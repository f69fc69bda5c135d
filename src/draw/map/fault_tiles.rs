//! Finds the tiles that a finding is about.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Finding, Span};
use crate::script::{Address, MapId, Tile};
use crate::world::World;

pub struct FaultTiles<'w> {
    world: &'w World,
    /// The tile of the entity that is written at a span, or that holds the script which is.
    owners: FxHashMap<Span, (MapId, Tile)>,
    /// The tile that the address at a span names.
    landings: FxHashMap<Span, (MapId, Tile)>,
}

impl<'w> FaultTiles<'w> {
    pub fn of(world: &'w World) -> FaultTiles<'w> {
        let mut owners = FxHashMap::default();
        for entity in world.entities.values() {
            let mut spans = vec![entity.span];
            spans.extend(entity.destination().map(|address| address.span));
            spans.extend(entity.motion().map(|motion| motion.span));
            owners.extend(spans.into_iter().map(|span| (span, (entity.map, entity.area.at))));
        }
        let landings = world.landings().map(|(address, landing)| (address.span, landing)).collect();
        FaultTiles { world, owners, landings }
    }

    /// The tile of `map` at which to mark a finding. A bad landing is marked at both ends, and
    /// at the landing if both lie on one map.
    pub fn tile(&self, finding: &Finding, map: MapId) -> Option<Tile> {
        let here = |&(found, tile): &(MapId, Tile)| (found == map).then_some(tile);
        let landing = match finding.code {
            Code::WarpBlockedLanding | Code::WarpOutOfBounds | Code::MapBlockedStart => {
                self.landings.get(&finding.span).and_then(here)
            }
            // These rules know a finding by the address of its tile.
            Code::MapOneWayTrap | Code::MapPatrolBlocked | Code::MapPatrolOrbit
                if finding.span.file == self.world.maps[map].span.file =>
            {
                let place = self.world.find_place(&Address::parse(finding.item.as_ref()?, finding.span), Some(map));
                self.world.landing(place.ok()?).as_ref().and_then(here)
            }
            _ => None,
        };
        landing.or_else(|| self.owners.get(&finding.span).and_then(here))
    }

    /// Whether a finding has a tile of `map`, or lies in a file that holds no other map.
    pub fn concerns(&self, finding: &Finding, map: MapId) -> bool {
        let span = self.world.maps[map].span;
        let is_alone = || self.world.maps.values().filter(|other| other.span.file == span.file).count() == 1;
        finding.span == span || self.tile(finding, map).is_some() || finding.span.file == span.file && is_alone()
    }
}
