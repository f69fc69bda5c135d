//! Finds the way for `WalkTo`: a shortest quiet route, else one with the fewest steps that change something.
//!
//! A step that changes something is *loud*. Each engine tries those on its own rules, behind [`Walkable`].

mod destination;
mod flood;
mod native;
mod overlay;

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

pub use destination::{Arrival, Destination, is_met_from_beside};
use flood::{Flood, Start};
pub use native::{plan, quiet};

use crate::script::{MapId, Tile};
use crate::world::Direction;

/// How often one walk may be planned again, which is needed when its target moves.
pub const MOST_PLANS: usize = 200;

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

/// A game and a destination in it, as the search for a route sees them.
pub trait Walkable {
    /// What the loud steps so far have changed.
    type Changes;
    /// The part of those changes by which the search tells whether it has been in a situation before.
    type Key: Default + Hash + Eq;

    fn start(&self) -> (MapId, Tile, Self::Changes);

    fn step(&mut self, changes: &Self::Changes, map: MapId, tile: Tile, direction: Direction)
    -> Stepped<Self::Changes>;

    /// Whether the walk may end here.
    fn ends_at(&self, changes: &Self::Changes, map: MapId, tile: Tile) -> bool;

    /// Whether a step onto this tile arrives, even if it at once sends the player on.
    fn holds_at(&self, map: MapId, tile: Tile) -> bool;

    /// The key of all the changes if `exact` is set, and else of only those that may open a way.
    fn key(&self, changes: &Self::Changes, exact: bool) -> Self::Key;

    /// A tile's number, and how many its map has.
    fn tile_number(&self, map: MapId, tile: Tile) -> Option<(usize, usize)>;
}

pub enum Stepped<C> {
    /// It is blocked, or it would be the end of the player.
    Not,
    /// Where it leads, and how often it is taken: a shop may need two touches.
    Quietly(MapId, Tile, u8),
    Loudly(Box<LoudStep<C>>),
}

pub struct LoudStep<C> {
    pub map: MapId,
    pub tile: Tile,
    pub times: u8,
    pub changes: C,
    /// Something waits for an answer, so the walk can end here but not go on.
    pub held_up: bool,
    /// What trying it cost, in tiles visited.
    pub effort: usize,
}

/// `None` if there is no route.
pub fn best(walkable: &mut impl Walkable) -> Option<Route> {
    let mut flood = Flood::new(walkable);
    let mut best: Option<Route> = None;
    for care in [Care::Quick, Care::Keys, Care::Exact] {
        // With at most one loud step there is nothing better to find.
        let fewest = best.as_ref().or(flood.in_passing.as_ref()).map_or(usize::MAX, |route| route.loud_steps);
        if fewest > 1 {
            best = search(&mut flood, fewest, care).or(best);
        }
    }
    best.or(flood.in_passing)
}

/// Which differences in the earlier changes make the search try the same loud step again.
#[derive(Clone, Copy, PartialEq)]
enum Care {
    /// None, and no tile is flooded twice.
    Quick,
    /// Those that may open a way, so that a field of coins does not hide the way to a key and back.
    Keys,
    /// All.
    Exact,
}

/// Floods from the start, then from the end of each loud step, and so on, with fewer than `limit` of them.
fn search<W: Walkable>(flood: &mut Flood<W>, limit: usize, care: Care) -> Option<Route> {
    let mut circumstances = IndexSet::new();
    let mut starts = vec![flood.first_start()];
    let mut seen: FxHashSet<(MapId, Tile, W::Key)> = FxHashSet::default();
    flood.forget();
    flood.effort = 0;
    for _ in 0..limit {
        let mut best: Option<Route> = None;
        let mut next: Vec<Start<W::Changes>> = Vec::new();
        starts.sort_by_key(|start| start.route.steps.len());
        for start in starts {
            match care {
                Care::Quick => {}
                _ if flood.effort > MOST_EFFORT => return best,
                Care::Keys => {
                    flood.circumstances = Some(circumstances.insert_full(flood.walkable.key(&start.changes, false)).0)
                }
                Care::Exact => flood.forget(),
            }
            let found = flood.run(&start, &mut next);
            best = best.into_iter().chain(found).min_by_key(|route| route.steps.len());
        }
        next.sort_by_key(|start| start.route.steps.len());
        next.retain(|start| {
            let (key, tile) = match care {
                Care::Quick => (W::Key::default(), start.stepped_at),
                Care::Keys => (flood.walkable.key(&start.changes, false), start.stepped_at),
                Care::Exact => (flood.walkable.key(&start.changes, true), start.tile),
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
