//! A breadth-first search over the steps that change nothing but the player's place.

use rustc_hash::FxHashSet;

use super::{LoudStep, Route, Stepped, Walkable};
use crate::script::{Id, MapId, Tile};
use crate::world::Direction;

/// Where a flood begins, and how the player got there.
pub struct Start<C> {
    pub map: MapId,
    pub tile: Tile,
    pub changes: C,
    pub route: Route,
    /// The tile that the last step went toward.
    pub stepped_at: Tile,
    held_up: bool,
}

struct Visit {
    map: MapId,
    tile: Tile,
    /// The visit before, the step from it, and how often that was taken.
    from: Option<(u32, Direction, u8)>,
}

pub struct Flood<'a, W> {
    pub walkable: &'a mut W,
    /// For each tile of each map, the last round in which it was reached. A map's are made when it is entered.
    reached: Vec<Vec<u32>>,
    round: u32,
    /// If set, floods with the same number share their visited tiles. The number stands for the changes that may open a way.
    pub circumstances: Option<usize>,
    reached_in: FxHashSet<(usize, MapId, Tile)>,
    /// Tiles visited so far.
    pub effort: usize,
    /// The first route found that steps onto the destination but does not stay there.
    pub in_passing: Option<Route>,
}

impl<'a, W: Walkable> Flood<'a, W> {
    pub fn new(walkable: &'a mut W) -> Flood<'a, W> {
        Flood {
            walkable,
            reached: Vec::new(),
            round: 0,
            circumstances: None,
            reached_in: FxHashSet::default(),
            effort: 0,
            in_passing: None,
        }
    }

    pub fn first_start(&self) -> Start<W::Changes> {
        let (map, tile, changes) = self.walkable.start();
        Start { map, tile, changes, route: Route::default(), stepped_at: tile, held_up: false }
    }

    pub fn forget(&mut self) {
        self.round += 1;
        self.circumstances = None;
    }

    /// Marks a tile as visited, and says whether it was not before.
    fn reach(&mut self, map: MapId, tile: Tile) -> bool {
        if let Some(circumstances) = self.circumstances {
            return self.reached_in.insert((circumstances, map, tile));
        }
        let Some((number, count)) = self.walkable.tile_number(map, tile) else { return false };
        if self.reached.len() <= map.index() {
            self.reached.resize(map.index() + 1, Vec::new());
        }
        let reached = &mut self.reached[map.index()];
        if reached.is_empty() {
            *reached = vec![0; count];
        }
        std::mem::replace(&mut reached[number], self.round) != self.round
    }

    /// A shortest quiet route on from `start`. The loud steps that it passes are added to `exits`.
    pub fn run(&mut self, start: &Start<W::Changes>, exits: &mut Vec<Start<W::Changes>>) -> Option<Route> {
        let mut visits = vec![Visit { map: start.map, tile: start.tile, from: None }];
        self.reach(start.map, start.tile);
        for index in 0.. {
            let &Visit { map, tile, .. } = visits.get(index)?;
            self.effort += 1;
            if self.walkable.ends_at(&start.changes, map, tile) {
                return Some(route_to(start, &visits, index, None));
            }
            for direction in Direction::ALL.into_iter().filter(|_| !start.held_up) {
                let stepped = self.walkable.step(&start.changes, map, tile, direction);
                let has_left = match &stepped {
                    Stepped::Not => continue,
                    Stepped::Quietly(to_map, to, _) => (*to_map, *to) != (map, tile),
                    Stepped::Loudly(exit) => (exit.map, exit.tile) != (map, tile),
                };
                if has_left && self.in_passing.is_none() && self.walkable.holds_at(map, direction.from(tile)) {
                    self.in_passing =
                        Some(Route { ends_in_passing: true, ..route_to(start, &visits, index, Some((direction, 1))) });
                }
                match stepped {
                    Stepped::Quietly(map, tile, times) if self.reach(map, tile) => {
                        visits.push(Visit { map, tile, from: Some((index as u32, direction, times)) });
                    }
                    Stepped::Loudly(exit) => {
                        let stepped_at = direction.from(tile);
                        let LoudStep { map, tile, times, changes, held_up, effort } = *exit;
                        let mut route = route_to(start, &visits, index, Some((direction, times)));
                        route.loud_steps += 1;
                        self.effort += route.steps.len() / 8 + effort;
                        exits.push(Start { map, tile, changes, route, stepped_at, held_up });
                    }
                    Stepped::Quietly(..) | Stepped::Not => {}
                }
            }
        }
        None
    }
}

/// The route to `start`, on to a visit, and then perhaps one step more.
fn route_to<C>(start: &Start<C>, visits: &[Visit], index: usize, last: Option<(Direction, u8)>) -> Route {
    let back = std::iter::successors(visits[index].from, |&(before, ..)| visits[before as usize].from);
    let moves = last.into_iter().chain(back.map(|(_, direction, times)| (direction, times)));
    let mut route = start.route.clone();
    route.steps.extend(moves.flat_map(|(direction, times)| std::iter::repeat_n(direction, times.into())));
    route.steps[start.route.steps.len()..].reverse();
    route
}
