//! The plain search: every state that the engine's own actions reach, one by one, with no reduction.

use indexmap::IndexSet;

use crate::engine::{Action, Cell, Engine, Game, Halt, QuestStatus, Roll, State};
use crate::prove::Verdict;
use crate::prove::turn::Position;
use crate::world::{Direction, Movement, Setup, Verb};

/// The verdict of the goal, each quest and each invariant (`Softlock` if it is broken); `None` if the game has more than `most` states, or an action that loops.
pub fn verdicts(engine: &Engine, most: usize) -> Option<Vec<Verdict>> {
    let setup = Setup { movement: Some(Movement::Grid { delay: 0 }), ..Setup::default() };
    let state = Game::start(engine, &setup).unwrap().state;
    let mut states = IndexSet::from([Position { scene: state.scene.clone(), facts: state.facts.clone() }]);
    let (mut before, mut live, mut won) = (vec![Vec::new()], Vec::new(), Vec::new());
    while let Some(position) = states.get_index(live.len()).cloned() {
        let (id, is_won) = (live.len(), position.is_won(engine));
        won.push(is_won);
        live.push(!is_won && !position.is_dead());
        for action in actions(engine, &position).into_iter().filter(|_| live[id]) {
            for after in outcomes(engine, &state, &position, action, &[])? {
                let (next, _) = states.insert_full(after);
                before.resize(states.len(), Vec::new());
                before[next].push(id);
            }
        }
        if states.len() > most {
            return None;
        }
    }
    let verdict = |is_met: &dyn Fn(usize) -> bool, is_over: &dyn Fn(usize) -> bool| {
        let mut can_end: Vec<bool> = (0..states.len()).map(is_over).collect();
        let mut stack: Vec<usize> = (0..states.len()).filter(|&id| can_end[id]).collect();
        while let Some(id) = stack.pop() {
            stack.extend(before[id].iter().filter(|&&earlier| !std::mem::replace(&mut can_end[earlier], true)));
        }
        match () {
            () if !(0..states.len()).any(is_met) => Verdict::Unwinnable,
            () if (0..states.len()).any(|id| live[id] && !can_end[id]) => Verdict::Softlock,
            () => Verdict::Proved,
        }
    };
    let goal = verdict(&|id| won[id], &|id| won[id]);
    let quests = engine.world.quests.iter().map(|(quest, written)| {
        // What happens as the player dies does not count.
        let status =
            |id: usize| if states[id].is_dead() { QuestStatus::NotStarted } else { states[id].facts.quests[quest] };
        let is_over = |id| written.missable || matches!(status(id), QuestStatus::Done | QuestStatus::Failed);
        verdict(&|id| status(id) == QuestStatus::Done, &is_over)
    });
    let invariants = engine.world.settings.always.iter().map(|condition| {
        if states.iter().any(|state| state.breaks(engine, condition)) { Verdict::Softlock } else { Verdict::Proved }
    });
    Some(std::iter::once(goal).chain(quests).chain(invariants).collect())
}

fn actions(engine: &Engine, position: &Position) -> Vec<Action> {
    let (world, scene) = (engine.world, &position.scene);
    let mut actions: Vec<Action> = match &scene.talk {
        Some(talk) => (0..talk.offered.len()).map(Action::Choose).collect(),
        None => {
            let near = world.maps[scene.map]
                .entities
                .iter()
                .filter(|&id| Engine::reaches(scene.tile, engine.resting_area(id)));
            let verbs = near.flat_map(|id| [Verb::Talk, Verb::Grab, Verb::Steal].map(|verb| Action::Use(verb, id)));
            Direction::ALL.map(Action::Step).into_iter().chain(verbs).collect()
        }
    };
    for id in world.variables.ids() {
        let values = engine.host_values(id).unwrap_or_default();
        actions.extend((0..values.len() as i32).map(|value| Action::Host(Cell::Variable(id), value)));
    }
    for (index, input) in engine.inputs().values().enumerate() {
        actions.extend((0..input.values.len() as i32).map(|value| Action::Host(Cell::Input(index), value)));
    }
    actions
}

/// Plays one action for real. Chance is fixed to `rolls` and then to an impossible value, which shows the range of any further call.
fn outcomes(
    engine: &Engine,
    start: &State,
    position: &Position,
    action: Action,
    rolls: &[f32],
) -> Option<Vec<Position>> {
    let mut game =
        Game::resume(engine, State { scene: position.scene.clone(), facts: position.facts.clone(), ..start.clone() });
    rolls.iter().chain(&[f32::MAX]).for_each(|&roll| game.state.dice.fix_next(roll));
    let values: Vec<f32> = match game.act(action) {
        Ok(()) => return Some(vec![Position { scene: game.state.scene, facts: game.state.facts }]),
        _ if rolls.len() > 4 => return None,
        Err(Halt::ImpossibleRoll(_, Roll::Whole(low, high))) => (low..=high).map(|value| value as f32).collect(),
        // The games compare `random()` with quarters only.
        Err(Halt::ImpossibleRoll(_, Roll::Real(..))) => (0..8_u8).map(|eighths| f32::from(eighths) / 8.0).collect(),
        Err(Halt::Runaway(_)) => return None,
        Err(halt) => panic!("{halt}"),
    };
    let after = |value| outcomes(engine, start, position, action, &[rolls, &[value]].concat());
    Some(values.into_iter().map(after).collect::<Option<Vec<_>>>()?.concat())
}
