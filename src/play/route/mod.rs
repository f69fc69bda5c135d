//! Finds the way for `WalkTo`: a shortest quiet route, else one with the fewest steps that change something.
//!
//! Every step that could change anything is tried on the engine, against an overlay of the real facts.

mod destination;
mod flood;
mod overlay;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

pub use destination::{Approach, Destination, is_met_from_beside};
use flood::{Flood, Start};
use overlay::Changes;

use crate::engine::{Cell, Game, Halt};
use crate::script::{MapId, Tile};
use crate::world::{Direction, EntityKind};

/// Tiles that a careful search may visit before the best route so far has to do. The exact
/// search grows with each subset of the pickups on the way, so it cannot always finish.
const MOST_EFFORT: usize = 3_000_000;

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
    let mut best: Option<Route> = None;
    for care in [Care::Quick, Care::Keys, Care::Exact] {
        // With at most one loud step there is nothing better to find.
        let fewest = best.as_ref().or(flood.in_passing.as_ref()).map_or(usize::MAX, |route| route.loud_steps);
        if fewest > 1 {
            best = search(&mut flood, fewest, care).or(best);
        }
    }
    match best.or(flood.in_passing) {
        None if flood.met_broken => Err(Halt::Broken),
        route => Ok(route),
    }
}

/// A shortest route on which nothing changes but the player's place.
pub fn quiet(game: &Game, destination: &Destination) -> Option<Route> {
    search(&mut Flood::new(game, destination), 1, Care::Quick)
}

/// Which earlier changes make a loud step worth taking again.
#[derive(Clone, Copy, PartialEq)]
enum Care {
    /// None, and no tile is flooded twice.
    Quick,
    /// Those that may open a way, so that a field of coins does not hide the way to a key and back.
    Keys,
    Exact,
}

/// Floods from the start, then from the end of each loud step, and so on, with fewer than `limit` of them.
fn search(flood: &mut Flood, limit: usize, care: Care) -> Option<Route> {
    let keys = if care == Care::Keys { keys(flood.game) } else { FxHashSet::default() };
    let mut circumstances = IndexSet::new();
    let mut starts = vec![flood.first_start()];
    let mut seen: FxHashSet<(MapId, Tile, Changes)> = FxHashSet::default();
    flood.forget();
    flood.effort = 0;
    for _ in 0..limit {
        let (mut best, mut next): (Option<Route>, Vec<Start>) = (None, Vec::new());
        starts.sort_by_key(|start| start.route.steps.len());
        for start in starts {
            match care {
                Care::Quick => {}
                _ if flood.effort > MOST_EFFORT => return best,
                Care::Keys => flood.circumstances = Some(circumstances.insert_full(start.changes.only(&keys)).0),
                Care::Exact => flood.forget(),
            }
            let found = flood.run(&start, &mut next);
            best = best.into_iter().chain(found).min_by_key(|route| route.steps.len());
        }
        next.sort_by_key(|start| start.route.steps.len());
        next.retain(|start| {
            let (key, tile) = match care {
                Care::Quick => (Changes::default(), start.stepped_at),
                Care::Keys => (start.changes.only(&keys), start.stepped_at),
                Care::Exact => (start.changes.clone(), start.tile),
            };
            seen.insert((start.map, tile, key))
        });
        if best.is_some() || next.is_empty() {
            return best;
        }
        starts = next;
    }
    None
}

/// The cells that may open a way: doors, their keys, quests, and what the entities' conditions read.
fn keys(game: &Game) -> FxHashSet<Cell> {
    let mut keys: FxHashSet<Cell> = game.world().quests.iter().map(|(id, _)| Cell::Quest(id)).collect();
    for (id, entity) in game.world().entities.iter() {
        let lock = entity.lock();
        keys.extend(lock.and_then(|lock| lock.key.as_ref()?.id()).map(Cell::Item));
        keys.extend((entity.is_solid() && !matches!(entity.kind, EntityKind::Chest(_))).then_some(Cell::Entity(id)));
        for condition in entity.when.iter().chain(lock.and_then(|lock| lock.opens_when.as_ref())) {
            condition.walk(&mut |part| keys.extend(game.engine.cell_read_by(part)));
        }
    }
    keys
}
