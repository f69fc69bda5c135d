//! What the player could do next, and the steps that do it.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Span, Spanned};
use crate::engine::{Dice, Game};
use crate::play::coverage::Part;
use crate::play::{choices, compose};
use crate::playtest::chance::any_index;
use crate::script::{EntityId, Place, Tile, Type, Value};
use crate::world::{Direction, EntityKind, Movement, Step, Terrain, VariableRole, Verb, World};

/// The search for things to do stops at so many, so that its cost does not grow with a crowded map.
const MOST_NEARBY: usize = 48;

#[derive(Clone)]
pub enum Move {
    /// Steps onto or against an entity, from the tile beside it.
    Touch(EntityId, Tile, Direction),
    /// From that tile, which is beside the entity.
    Use(Verb, EntityId, Tile),
    /// By its place among those on offer.
    Choose(usize, Part),
    /// For what hangs on the player's place alone: hazards, and quests that wait `at` a tile.
    Wander(Tile),
    Host(String, Value),
}

impl Move {
    /// What it would touch.
    pub fn part(&self) -> Option<Part> {
        match *self {
            Move::Touch(entity, ..) | Move::Use(_, entity, _) => Some(Part::Entity(entity)),
            Move::Choose(_, choice) => Some(choice),
            Move::Wander(_) | Move::Host(..) => None,
        }
    }

    /// The same for moves that differ only in where the player stands.
    pub fn aim(&self) -> (Option<Part>, Option<Verb>) {
        (self.part(), if let Move::Use(verb, ..) = self { Some(*verb) } else { None })
    }

    /// Whether it makes sense in this game, which may not be the one that it was picked in.
    pub fn fits(&self, game: &Game) -> bool {
        let scene = &game.state.scene;
        match *self {
            Move::Touch(entity, ..) | Move::Use(_, entity, _) => game.world().entities[entity].map == scene.map,
            Move::Choose(index, _) => index < game.state.choices.len(),
            Move::Wander(_) | Move::Host(..) => scene.talk.is_none(),
        }
    }

    pub fn leaves_map(&self, world: &World) -> bool {
        matches!(self, Move::Touch(entity, ..) if world.entities[*entity].destination().is_some())
    }

    pub fn steps(&self, game: &Game) -> Vec<Step> {
        let walk_to = |tile| Step::WalkTo(compose::address(game, Place::Tile(game.state.scene.map, tile)));
        match self.clone() {
            Move::Touch(_, from, direction) => vec![walk_to(from), Step::Move(direction, 1)],
            Move::Use(verb, id, from) => {
                let entity = &game.world().entities[id];
                let address = compose::address(game, Place::Entity(id));
                // A patrol walks on, and in pixels the next tile may be out of reach.
                let may_be_off = entity.npc().is_some() || matches!(game.state.movement, Movement::Pixel(_));
                let by_name = may_be_off && entity.id.is_some();
                vec![if by_name { Step::WalkTo(address.clone()) } else { walk_to(from) }, Step::Use(verb, address)]
            }
            Move::Choose(index, _) => vec![choices::step(&game.state.choices, index)],
            Move::Wander(tile) => vec![walk_to(tile)],
            Move::Host(name, value) => vec![Step::Host(Spanned { value: name, span: Span::NOWHERE }, value)],
        }
    }
}

pub fn open_to(game: &mut Game, dice: &mut Dice) -> Vec<Move> {
    if let Some((talk, &(node, after))) =
        game.state.scene.talk.as_ref().and_then(|talk| Some((talk, talk.frames.last()?)))
    {
        let choice = |(place, &index)| Move::Choose(place, Part::Choice(node, after - 1, index));
        return talk.offered.iter().enumerate().map(choice).collect();
    }
    let (mut moves, tiles) = nearby(game);
    moves.extend(any_of(tiles, dice).map(Move::Wander));
    moves.extend(any_of(host_inputs(game), dice));
    moves
}

fn any_of<T>(options: Vec<T>, dice: &mut Dice) -> Option<T> {
    let index = any_index(dice, options.len());
    options.into_iter().nth(index)
}

pub fn host_inputs(game: &Game) -> Vec<Move> {
    let variables = game.world().variables.values();
    let flags = variables.filter(|variable| variable.role == VariableRole::Host && variable.kind == Type::Bool);
    let flags = flags.flat_map(|flag| [false, true].map(|value| Move::Host(flag.id.clone(), Value::Bool(value))));
    let calls = game.engine.inputs().iter();
    let calls =
        calls.flat_map(|(name, input)| input.values.iter().map(|value| Move::Host(name.clone(), value.clone())));
    flags.chain(calls).collect()
}

/// The moves at the nearest entities, and the tiles on the way. It only suggests: the engine decides what happens.
fn nearby(game: &mut Game) -> (Vec<Move>, Vec<Tile>) {
    let engine = game.engine.clone();
    let map = game.state.scene.map;
    let start = game.state.scene.tile;
    let mut moves = Vec::new();
    let mut tiles = Vec::new();
    let mut queue = VecDeque::from([start]);
    let mut seen = FxHashSet::from_iter([start]);
    let mut met = FxHashSet::default();
    let movers = engine.movers()[engine.movers_on(map)].iter().copied();
    for entity in movers.filter(|&entity| game.is_present(entity)).collect::<Vec<_>>() {
        met.insert(entity);
        moves.extend(uses(engine.world, entity, start));
    }
    let most = moves.len() + MOST_NEARBY;
    while let Some(from) = queue.pop_front().filter(|_| moves.len() < most) {
        tiles.push(from);
        for direction in Direction::ALL.into_iter().filter(|&way| engine.terrain_ahead(map, from, way).is_some()) {
            let to = direction.from(from);
            let mut is_open =
                !matches!(game.ask(|machine| machine.ground(to)), Ok(Some(Terrain::Wall | Terrain::Hole)));
            for &id in engine.occupants(map, to).iter().filter(|&&id| game.is_present(id)) {
                let entity = &engine.world.entities[id];
                is_open &= !entity.is_solid() && entity.destination().is_none();
                let is_side_wall = matches!(entity.kind, EntityKind::Building(_)) && !engine.is_door_of(id, to);
                if !is_side_wall && met.insert(id) {
                    if entity.npc().is_none() {
                        moves.push(Move::Touch(id, from, direction));
                    }
                    moves.extend(uses(engine.world, id, from));
                }
            }
            if is_open && seen.insert(to) {
                queue.push_back(to);
            }
        }
    }
    (moves, tiles)
}

fn uses(world: &World, id: EntityId, from: Tile) -> impl Iterator<Item = Move> {
    let entity = &world.entities[id];
    let adds = |&verb: &Verb| match verb {
        // An NPC with nothing to say is met all the same.
        Verb::Talk => entity.npc().is_some(),
        // Grabbing a pickup or a lock is the same as touching it.
        Verb::Grab => matches!(entity.kind, EntityKind::Thing(_)) && entity.answers_to(verb),
        _ => entity.answers_to(verb),
    };
    [Verb::Talk, Verb::Grab, Verb::Steal].into_iter().filter(adds).map(move |verb| Move::Use(verb, id, from))
}
