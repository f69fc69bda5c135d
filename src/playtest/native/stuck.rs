//! Shows that a player is frozen or trapped, by trying every action on the turn-based grid.

use std::collections::VecDeque;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rustc_hash::FxHashSet;

use super::moves;
use crate::engine::{Action, Game};
use crate::play::Session;
use crate::script::EntityId;
use crate::world::{Direction, Movement, Verb};

/// Beyond so many states the question is left open.
const MOST_STATES: usize = 5000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stuck {
    /// In a conversation that no choice ends.
    Frozen,
    /// On a map that no action leaves.
    Trapped,
}

/// Whether no sequence of actions gets the player out. Where chance has a say, it may.
pub fn is_stuck(game: &Game, how: Stuck) -> bool {
    let is_out = |after: &mut Game| {
        let has_left = match how {
            Stuck::Frozen => after.state.scene.talk.is_none(),
            Stuck::Trapped => after.state.scene.map != game.state.scene.map,
        };
        has_left || after.is_dead() || after.is_won() || after.state.dice != game.state.dice
    };
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let key = |game: &Game| hasher.hash_one((&game.state.scene, &game.state.facts));
    let entities = game.world().entities.iter().filter(|(_, entity)| entity.map == game.state.scene.map);
    let entities: Vec<EntityId> = entities.map(|(id, _)| id).collect();
    let mut seen = FxHashSet::from_iter([key(game)]);
    let mut waiting = VecDeque::from([game.clone()]);
    while let Some(mut before) = waiting.pop_front() {
        if is_out(&mut before) || seen.len() > MOST_STATES {
            return false;
        }
        let Some(successors) = successors(&before, &entities) else { return false };
        for after in successors {
            if seen.insert(key(&after)) {
                waiting.push_back(after);
            }
        }
    }
    true
}

/// `None` if an action cannot be played to its end.
fn successors<'w>(game: &Game<'w>, entities: &[EntityId]) -> Option<Vec<Game<'w>>> {
    let mut actions: Vec<Action> = (0..game.state.choices.len()).map(Action::Choose).collect();
    if game.state.scene.talk.is_none() {
        actions.extend(Direction::ALL.map(Action::Step));
        // A patrol may come by, and in pixels the player may reach farther than on the grid.
        let may_come_near = |id| game.mover(id).is_some() || matches!(game.state.movement, Movement::Pixel(_));
        for &id in entities {
            let verbs = [Verb::Talk, Verb::Grab, Verb::Steal].into_iter();
            let verbs = verbs.filter(|&verb| may_come_near(id) || game.reaches(verb, id));
            actions.extend(verbs.map(|verb| Action::Use(verb, id)));
        }
    }
    let mut successors = Vec::new();
    for action in actions {
        let after = successors.push_mut(game.clone());
        after.act(action).ok()?;
        after.events.clear();
    }
    for step in moves::host_inputs(game).iter().flat_map(|input| input.steps(game)) {
        let mut nobody = ();
        let mut session = Session::new(game.clone(), &mut nobody);
        session.perform(&step).ok()?;
        successors.push(session.game);
    }
    Some(successors)
}
