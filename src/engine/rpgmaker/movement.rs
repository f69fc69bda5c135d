//! Who may step where, and what a step does.

use super::{Machine, Who};
use crate::script::Tile;
use crate::world::Direction;
use crate::world::rpgmaker::{Priority, flag, is_passable, side_flag};

/// What stops a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocker {
    Edge,
    Wall,
    /// By its index among the map's events.
    Event(usize),
    Vehicle,
    Player,
    Follower,
}

/// A step that was not taken: the tile that it was toward, and what stopped it.
pub type Stopped = (Tile, Blocker);

impl Machine<'_> {
    /// An event that shows a tile below the characters lies on top of the map's own tiles, so it can bridge or block.
    pub fn is_open(&self, tile: Tile, bits: u16) -> bool {
        let bodies = self.scene.events.iter().map(|event| &event.body);
        let ground = bodies.filter(|body| body.tile == tile && body.priority == Priority::Below && !body.through);
        let stack = ground.map(|body| body.tile_image).filter(|&image| image > 0).chain(self.map.layers_at(tile));
        is_passable(self.flags, stack, bits)
    }

    /// What would stop this character's step from `from`, wherever it stands now.
    pub fn blocker(&self, who: Who, from: Tile, direction: Direction) -> Option<Blocker> {
        let (to, mover) = (self.map.neighbour(from, direction), self.scene.character(who));
        if !self.map.contains(to) {
            return Some(Blocker::Edge);
        }
        if mover.through {
            return None;
        }
        if self.has_ground(who, from, direction) { self.occupant(who, to) } else { Some(Blocker::Wall) }
    }

    pub(super) fn has_ground(&self, who: Who, from: Tile, direction: Direction) -> bool {
        let to = self.map.neighbour(from, direction);
        match self.scene.ride.filter(|_| who == Who::Player) {
            Some(ride) => self.carries(ride.vehicle, to),
            None => self.is_open(from, side_flag(direction)) && self.is_open(to, side_flag(direction.opposite())),
        }
    }

    pub(super) fn occupant(&self, mover: Who, tile: Tile) -> Option<Blocker> {
        // The player walks over and under events, but no event can share a tile with another of any priority.
        let is_event = matches!(mover, Who::Event(_));
        let mut bodies = self.scene.events.iter().map(|event| &event.body);
        if let Some(index) = bodies.position(|body| body.tile == tile && (body.is_solid() || is_event && !body.through))
        {
            return Some(Blocker::Event(index));
        }
        if self.has_boat_or_ship_at(tile) {
            return Some(Blocker::Vehicle);
        }
        if !is_event || self.scene.character(mover).priority != Priority::SameAsCharacters || self.scene.player.through
        {
            return None;
        }
        if self.scene.player.tile == tile {
            return Some(Blocker::Player);
        }
        self.visible_followers().iter().any(|follower| follower.tile == tile).then_some(Blocker::Follower)
    }

    /// A character turns even if it cannot go.
    pub(super) fn step(&mut self, who: Who, direction: Direction) -> Result<(), Stopped> {
        let from = self.scene.character(who).tile;
        let (to, blocker) = (self.map.neighbour(from, direction), self.blocker(who, from, direction));
        if blocker.is_none() && who == Who::Player {
            self.chase_player();
        }
        let character = self.scene.character_mut(who);
        character.turn(Some(direction));
        if let Some(blocker) = blocker {
            self.bump(who, to);
            return Err((to, blocker));
        }
        character.tile = to;
        character.drawn_at = direction.opposite().from(to).into();
        self.count_step(who);
        Ok(())
    }

    /// It needs a free way round one side or the other, and touches nothing if it has none.
    pub(super) fn step_diagonally(&mut self, who: Who, across: Direction, down: Direction) -> Result<(), Stopped> {
        let from = self.scene.character(who).tile;
        let round = |first: Direction, second: Direction| {
            self.blocker(who, from, first).or_else(|| self.blocker(who, self.map.neighbour(from, first), second))
        };
        let blocker = round(down, across).filter(|_| round(across, down).is_some());
        let to = self.map.neighbour(self.map.neighbour(from, across), down);
        if blocker.is_none() {
            if who == Who::Player {
                self.chase_player();
            }
            let character = self.scene.character_mut(who);
            character.tile = to;
            character.drawn_at = across.opposite().from(down.opposite().from(to)).into();
            self.count_step(who);
        }
        let character = self.scene.character_mut(who);
        for direction in [across, down] {
            if character.direction == direction.opposite() {
                character.turn(Some(direction));
            }
        }
        blocker.map_or(Ok(()), |blocker| Err((to, blocker)))
    }

    fn count_step(&mut self, who: Who) {
        let is_on_ladder = self.map.has_flag(self.flags, self.scene.character(who).tile, flag::LADDER);
        self.scene.character_mut(who).turn(is_on_ladder.then_some(Direction::Up));
        if who == Who::Player && self.walks_freely() {
            self.tally.steps += 1;
        }
    }

    /// The ways toward the player, the longer distance first. Of equal ones, that is up or down.
    pub(super) fn ways_to_player(&self, who: Who) -> [Option<Direction>; 2] {
        let (right, below) = self.map.offset(self.scene.character(who).tile, self.scene.player.tile);
        let (across, down) = ways_back(right, below);
        if right.unsigned_abs() > below.unsigned_abs() { [across, down] } else { [down, across] }
    }

    /// The second way is tried only if the first is blocked.
    pub(super) fn step_either_way(&mut self, who: Who, ways: [Option<Direction>; 2]) -> Result<(), Stopped> {
        let Some(first) = ways[0] else { return Ok(()) };
        self.step(who, first).or_else(|stopped| ways[1].map_or(Err(stopped), |second| self.step(who, second)))
    }

    pub(super) fn random_direction(&mut self) -> Direction {
        [Direction::Down, Direction::Left, Direction::Right, Direction::Up][self.tally.random_below(4) as usize]
    }

    /// A way that is blocked counts as taken, and the character does not even turn.
    pub(super) fn step_at_random(&mut self, who: Who) {
        let direction = self.random_direction();
        if self.blocker(who, self.scene.character(who).tile, direction).is_none() {
            _ = self.step(who, direction);
        }
    }

    pub(super) fn step_forward(&mut self, who: Who) -> Result<(), Stopped> {
        self.step(who, self.scene.character(who).direction)
    }

    pub(super) fn locate(&mut self, who: Who, tile: Tile) {
        self.scene.character_mut(who).put_at(tile);
        match who {
            Who::Player => self.settle_player(),
            Who::Event(index) => self.scene.events[index].direction_before_talk = None,
            Who::Follower(_) | Who::Vehicle(_) => {}
        }
    }
}

/// The horizontal and the vertical way that would undo an offset.
pub fn ways_back(right: i32, below: i32) -> (Option<Direction>, Option<Direction>) {
    let across = (right != 0).then_some(if right > 0 { Direction::Left } else { Direction::Right });
    (across, (below != 0).then_some(if below > 0 { Direction::Up } else { Direction::Down }))
}
