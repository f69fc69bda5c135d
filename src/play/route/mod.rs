//! Finds the way for `WalkTo`: a shortest quiet route, else one with the fewest steps that change something.
//!
//! Every step that could change anything is tried on the engine, against an overlay of the real facts.

mod flood;
mod overlay;

use rustc_hash::FxHashSet;

use flood::{Flood, Start};
use overlay::Changes;

use crate::engine::{Engine, Game, Halt};
use crate::script::{EntityId, MapId, Place, Tile};
use crate::world::{Area, Direction};

/// Tiles that the exact search may visit before the first route that was found has to do. The
/// search grows with each subset of the pickups on the way, so it cannot always finish.
const EXACT_EFFORT: usize = 3_000_000;

/// The tiles on which a walk may end.
pub struct Destination {
    pub map: MapId,
    pub area: Area,
    /// The tiles beside the area will do as well.
    pub beside: bool,
}

/// Whether a walk to this entity ends within reach of it, rather than on it.
pub fn is_met_from_beside(game: &mut Game, id: EntityId) -> bool {
    let entity = &game.world().entities[id];
    (entity.is_solid() || entity.npc().is_some()) && game.is_present(id)
}

impl Destination {
    pub fn of(game: &mut Game, place: Place) -> Destination {
        let map = game.world().map_of(place);
        let (area, beside) = match place {
            Place::Map(_) => (game.world().maps[map].terrain.bounds(), false),
            Place::Tile(_, tile) => (Area::of(tile), false),
            Place::Entity(entity) => (game.area_of(entity), is_met_from_beside(game, entity)),
        };
        Destination { map, area, beside }
    }

    pub fn holds_at(&self, map: MapId, tile: Tile) -> bool {
        map == self.map && if self.beside { Engine::reaches(tile, self.area) } else { self.area.contains(tile) }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Route {
    pub steps: Vec<Direction>,
    /// The last step leads onto the destination, which at once warps the player on.
    pub ends_in_passing: bool,
    /// How many of the steps change something.
    pub loud_steps: usize,
}

/// `None` if there is no route. `Err` if there is none, but content with an error might have given one.
pub fn plan(game: &mut Game, destination: &Destination) -> Result<Option<Route>, Halt> {
    let mut flood = Flood::new(game, destination);
    let first = search(&mut flood, usize::MAX, false);
    // With at most one loud step the first search has tried everything.
    let fewest = first.as_ref().map_or(usize::MAX, |route| route.loud_steps);
    let better = if fewest > 1 { search(&mut flood, fewest, true) } else { None };
    match better.or(first).or(flood.in_passing) {
        None if flood.met_broken => Err(Halt::Broken),
        route => Ok(route),
    }
}

/// A shortest route on which nothing changes but the player's place.
pub fn quiet(game: &Game, destination: &Destination) -> Option<Route> {
    search(&mut Flood::new(game, destination), 1, false)
}

/// Floods from the start, then from the end of each loud step, and so on, with fewer than `limit` of them.
/// Unless it is `exact`, a tile that was reached once is not flooded again in other circumstances.
fn search(flood: &mut Flood, limit: usize, exact: bool) -> Option<Route> {
    let mut starts = vec![flood.first_start()];
    let mut seen: FxHashSet<(MapId, Tile, Changes)> = FxHashSet::default();
    flood.forget();
    flood.effort = 0;
    for _ in 0..limit {
        let (mut best, mut next): (Option<Route>, Vec<Start>) = (None, Vec::new());
        starts.sort_by_key(|start| start.route.steps.len());
        for start in starts {
            if exact && flood.effort > EXACT_EFFORT {
                return best;
            }
            if exact {
                flood.forget();
            }
            let found = flood.run(&start, &mut next);
            best = best.into_iter().chain(found).min_by_key(|route| route.steps.len());
        }
        next.sort_by_key(|start| start.route.steps.len());
        next.retain(|start| {
            // The quick search takes each loud step once, whatever went before.
            let (key, tile) =
                if exact { (start.changes.clone(), start.tile) } else { (Changes::default(), start.stepped_at) };
            seen.insert((start.map, tile, key))
        });
        if best.is_some() || next.is_empty() {
            return best;
        }
        starts = next;
    }
    None
}
