//! Real states, and the turns between them, with each outcome of chance.

use std::collections::VecDeque;

use super::model::{Attempt, outcomes};
use super::starts::Start;
use crate::engine::{Action, Cell, Engine, Event, Facts, Halt, Machine, Medium, Roll, Scene};
use crate::script::{Expr, Value, VariableId};

/// Chance can loop for ever, so only so many of an action's outcomes, and of its first rolls, are tried.
pub const MOST_TRIES: usize = 20_000;
const MOST_ROLLS_VARIED: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub scene: Scene,
    pub facts: Facts,
}

#[derive(Clone, Debug)]
pub struct Turn {
    pub attempt: Attempt,
    pub rolls: Vec<f32>,
    /// How often the action is taken: a shop may need two touches.
    pub times: u32,
    pub after: Position,
    pub events: Vec<Event>,
}

/// Turns from one of the starts. Between them the player walks within a zone.
#[derive(Clone)]
pub struct Plan<'a> {
    pub start: &'a Start,
    pub turns: Vec<Turn>,
}

impl Plan<'_> {
    /// The position after so many turns.
    pub fn after(&self, turns: usize) -> &Position {
        turns.checked_sub(1).map_or(&self.start.position, |last| &self.turns[last].after)
    }

    pub fn end(&self) -> &Position {
        self.after(self.turns.len())
    }
}

/// Gives fixed rolls and then the lowest ones, and records all that happens.
struct Recorder<'a> {
    facts: Facts,
    fixed: &'a [f32],
    rolls: Vec<(Roll, f32)>,
    events: Vec<Event>,
}

impl<'a> Recorder<'a> {
    fn new(facts: &Facts, fixed: &'a [f32]) -> Recorder<'a> {
        Recorder { facts: facts.clone(), fixed, rolls: Vec::new(), events: Vec::new() }
    }
}

impl Medium for Recorder<'_> {
    fn number(&mut self, cell: Cell) -> i32 {
        self.facts.number(cell)
    }

    fn set_number(&mut self, cell: Cell, number: i32) {
        self.facts.set_number(cell, number);
    }

    fn variable(&mut self, variable: VariableId) -> Value {
        self.facts.variables[variable].clone()
    }

    fn set_variable(&mut self, variable: VariableId, value: Value) {
        self.facts.variables[variable] = value;
    }

    fn roll(&mut self, roll: Roll) -> Result<f32, Halt> {
        let lowest = match roll {
            Roll::Whole(low, _) => low as f32,
            Roll::Real(low, _) => low,
        };
        let value = self.fixed.get(self.rolls.len()).copied().unwrap_or(lowest);
        self.rolls.push((roll, value));
        Ok(value)
    }

    /// Texts may roll dice, and a playthrough must fix those rolls too.
    fn listens(&self) -> bool {
        true
    }

    fn emit(&mut self, event: Event) {
        self.events.push(event);
    }
}

impl Position {
    pub fn is_dead(&self) -> bool {
        self.facts.health == 0
    }

    pub fn is_won(&self, engine: &Engine) -> bool {
        let Some(goal) = engine.world.settings.goal.as_ref().filter(|_| !self.is_dead()) else { return false };
        Machine::new(engine, &mut self.scene.clone(), &mut Recorder::new(&self.facts, &[])).holds(goal) == Ok(true)
    }

    /// Whether the condition is false, with the player alive.
    pub fn breaks(&self, engine: &Engine, condition: &Expr) -> bool {
        let mut recorder = Recorder::new(&self.facts, &[]);
        !self.is_dead() && Machine::new(engine, &mut self.scene.clone(), &mut recorder).holds(condition) == Ok(false)
    }

    /// Each way that an attempt can turn out, with the player first put on its tile. Those that halt are left out.
    pub fn turns<'a>(
        &'a self,
        engine: &'a Engine,
        thresholds: &'a [f32],
        attempt: Attempt,
    ) -> impl Iterator<Item = Turn> + 'a {
        self.outcomes(engine, thresholds, attempt).take(MOST_TRIES).flatten()
    }

    /// The same, with a `None` for each way that halts, and wherever the rolls are too many to be all tried.
    pub fn outcomes<'a>(
        &'a self,
        engine: &'a Engine,
        thresholds: &'a [f32],
        attempt: Attempt,
    ) -> impl Iterator<Item = Option<Turn>> + 'a {
        let mut untried = VecDeque::from([Vec::new()]);
        let try_next = move || {
            let fixed = untried.pop_front()?;
            let mut recorder = Recorder::new(&self.facts, &fixed);
            let mut scene = self.scene.clone();
            if matches!(attempt.action, Action::Step(_) | Action::Use(..)) {
                (scene.map, scene.tile) = attempt.from;
            }
            let mut times = 1;
            let mut ends = Machine::new(engine, &mut scene, &mut recorder).act(attempt.action).is_ok();
            if ends && scene.popup.is_some() {
                times += 1;
                ends = Machine::new(engine, &mut scene, &mut recorder).act(attempt.action).is_ok();
            }
            let Recorder { facts, rolls: rolled, events, .. } = recorder;
            let rolls: Vec<f32> = rolled.iter().map(|&(_, value)| value).collect();
            for (index, &(roll, given)) in rolled.iter().enumerate().take(MOST_ROLLS_VARIED).skip(fixed.len()) {
                let others = outcomes(roll, thresholds).into_iter().flatten().filter(|&value| value != given);
                untried.extend(
                    others
                        .map(|value| [&rolls[..index], &[value]].concat())
                        .take(MOST_TRIES.saturating_sub(untried.len())),
                );
            }
            let is_listed = |&(roll, _): &(Roll, f32)| outcomes(roll, thresholds).is_some();
            let misses_some = rolled.len() > MOST_ROLLS_VARIED || !rolled.iter().all(is_listed);
            let turn = ends.then_some(Turn { attempt, rolls, times, after: Position { scene, facts }, events });
            Some(std::iter::once(turn).chain(misses_some.then_some(None)))
        };
        std::iter::from_fn(try_next).flatten()
    }
}
