//! A breadth-first search over the steps that change nothing but the player's place.

use rustc_hash::FxHashSet;

use super::overlay::{Changes, Overlay};
use super::{Destination, Route};
use crate::engine::{Action, Cell, Dice, Game, Halt, Machine, Medium, Scene};
use crate::script::{MapId, Tile};
use crate::world::{Direction, List};

/// Where a flood begins, and how the player got there.
pub struct Start {
    pub map: MapId,
    pub tile: Tile,
    pub changes: Changes,
    dice: Dice,
    pub route: Route,
    /// The tile that the last step went toward.
    pub stepped_at: Tile,
    /// A conversation waits, so the walk can end here but not go on.
    held_up: bool,
}

struct Visit {
    map: MapId,
    tile: Tile,
    /// The visit before, the step from it, and how often that was taken: a shop may need two touches.
    from: Option<(u32, Direction, u8)>,
}

pub struct Flood<'a> {
    pub game: &'a Game<'a>,
    destination: &'a Destination,
    /// For each tile, the last round in which it was reached. A map's are made when it is entered.
    reached: List<MapId, Vec<u32>>,
    round: u32,
    /// The circumstances of this flood, by number, if it is to share its marks with all others in the same ones.
    pub circumstances: Option<usize>,
    reached_in: FxHashSet<(usize, MapId, Tile)>,
    /// Tiles visited so far.
    pub effort: usize,
    pub met_broken: bool,
    /// The first route found that steps onto the destination but does not stay there.
    pub in_passing: Option<Route>,
}

enum Stepped {
    Quietly(MapId, Tile, u8),
    Loudly(Box<Start>, u8),
    Fatally,
}

impl<'a> Flood<'a> {
    pub fn new(game: &'a Game<'a>, destination: &'a Destination) -> Flood<'a> {
        let reached = game.world().maps.map(|_| Vec::new());
        Flood {
            game,
            destination,
            reached,
            round: 0,
            circumstances: None,
            reached_in: FxHashSet::default(),
            effort: 0,
            met_broken: false,
            in_passing: None,
        }
    }

    pub fn first_start(&self) -> Start {
        let (Scene { map, tile, .. }, dice) = (self.game.state.scene.clone(), self.game.state.dice.clone());
        Start {
            map,
            tile,
            changes: Changes::default(),
            dice,
            route: Route::default(),
            stepped_at: tile,
            held_up: false,
        }
    }

    pub fn forget(&mut self) {
        self.round += 1;
        self.circumstances = None;
    }

    /// Marks a tile, and says whether that is news.
    fn reach(&mut self, map: MapId, tile: Tile) -> bool {
        if let Some(circumstances) = self.circumstances {
            return self.reached_in.insert((circumstances, map, tile));
        }
        let (terrain, reached) = (&self.game.world().maps[map].terrain, &mut self.reached[map]);
        if reached.is_empty() {
            *reached = vec![0; terrain.len()];
        }
        terrain.index(tile).is_some_and(|index| std::mem::replace(&mut reached[index], self.round) != self.round)
    }

    /// A shortest quiet route on from `start`. The loud steps that it passes are added to `exits`.
    pub fn run(&mut self, start: &Start, exits: &mut Vec<Start>) -> Option<Route> {
        let mut visits = vec![Visit { map: start.map, tile: start.tile, from: None }];
        self.reach(start.map, start.tile);
        for index in 0.. {
            let &Visit { map, tile, .. } = visits.get(index)?;
            self.effort += 1;
            if self.destination.ends_at(self.game, map, tile) {
                return Some(route_to(start, &visits, index, None));
            }
            for direction in Direction::ALL.into_iter().filter(|_| !start.held_up) {
                let stepped = match self.game.engine.plain_step(map, tile, direction) {
                    Some(false) => continue,
                    Some(true) => Stepped::Quietly(map, direction.from(tile), 1),
                    None => self.try_step(start, map, tile, direction),
                };
                let has_left = match &stepped {
                    Stepped::Quietly(to_map, to, _) => (*to_map, *to) != (map, tile),
                    Stepped::Loudly(exit, _) => (exit.map, exit.tile) != (map, tile),
                    Stepped::Fatally => false,
                };
                if has_left && self.in_passing.is_none() && self.destination.holds_at(map, direction.from(tile)) {
                    self.in_passing =
                        Some(Route { ends_in_passing: true, ..route_to(start, &visits, index, Some((direction, 1))) });
                }
                match stepped {
                    Stepped::Quietly(map, tile, times) if self.reach(map, tile) => {
                        visits.push(Visit { map, tile, from: Some((index as u32, direction, times)) });
                    }
                    Stepped::Loudly(exit, times) => {
                        let route = route_to(start, &visits, index, Some((direction, times)));
                        self.effort += route.steps.len() / 8 + 16 * (1 + exit.changes.numbers.len());
                        exits.push(Start { route: Route { loud_steps: route.loud_steps + 1, ..route }, ..*exit });
                    }
                    Stepped::Quietly(..) | Stepped::Fatally => {}
                }
            }
        }
        None
    }

    fn try_step(&mut self, start: &Start, map: MapId, tile: Tile, direction: Direction) -> Stepped {
        let mut overlay = Overlay { game: self.game, changes: start.changes.clone(), dice: start.dice.clone() };
        let mut scene = Scene::at(map, tile);
        let mut times = 0;
        while times == 0 || times == 1 && scene.popup.is_some() && scene.talk.is_none() {
            times += 1;
            let outcome = Machine::new(&self.game.engine, &mut scene, &mut overlay).act(Action::Step(direction));
            self.met_broken |= outcome == Err(Halt::Broken);
            if outcome.is_err() || overlay.number(Cell::Health) == 0 {
                return Stepped::Fatally;
            }
        }
        let (Overlay { changes, dice, .. }, held_up) = (overlay, scene.talk.is_some());
        if changes == start.changes && dice == start.dice && !held_up {
            return Stepped::Quietly(scene.map, scene.tile, times);
        }
        let exit = Start {
            map: scene.map,
            tile: scene.tile,
            changes,
            dice,
            route: Route::default(),
            stepped_at: direction.from(tile),
            held_up,
        };
        Stepped::Loudly(Box::new(exit), times)
    }
}

/// The route to `start`, on to a visit, and then perhaps one step more.
fn route_to(start: &Start, visits: &[Visit], index: usize, last: Option<(Direction, u8)>) -> Route {
    let back = std::iter::successors(visits[index].from, |&(before, ..)| visits[before as usize].from);
    let moves = last.into_iter().chain(back.map(|(_, direction, times)| (direction, times)));
    let mut route = start.route.clone();
    route.steps.extend(moves.flat_map(|(direction, times)| std::iter::repeat_n(direction, times.into())));
    route.steps[start.route.steps.len()..].reverse();
    route
}
