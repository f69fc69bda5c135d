//! Real states, and the turns between them, with each outcome of chance.

use std::collections::VecDeque;

use super::model::{Deed, outcomes};
use crate::engine::{Action, Cell, Engine, Event, Facts, Halt, Machine, Medium, Roll, Scene};
use crate::script::{Value, VariableId};

/// Chance can loop for ever, so only so many of an action's outcomes, and of its first rolls, are tried.
const MOST_TRIES: usize = 20_000;
const MOST_ROLLS_VARIED: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub scene: Scene,
    pub facts: Facts,
}

#[derive(Clone, Debug)]
pub struct Turn {
    pub deed: Deed,
    pub rolls: Vec<f32>,
    /// How often the action is taken: a shop may need two touches.
    pub times: u32,
    pub after: Position,
    pub events: Vec<Event>,
    pub reads: Vec<Cell>,
}

/// Gives fixed rolls and then the lowest ones, and records all that happens.
struct Recorder<'a> {
    facts: Facts,
    fixed: &'a [f32],
    rolls: Vec<(Roll, f32)>,
    events: Vec<Event>,
    reads: Vec<Cell>,
}

impl<'a> Recorder<'a> {
    fn new(facts: &Facts, fixed: &'a [f32]) -> Recorder<'a> {
        Recorder { facts: facts.clone(), fixed, rolls: Vec::new(), events: Vec::new(), reads: Vec::new() }
    }
}

impl Medium for Recorder<'_> {
    fn number(&mut self, cell: Cell) -> i32 {
        self.reads.push(cell);
        self.facts.number(cell)
    }

    fn set_number(&mut self, cell: Cell, number: i32) {
        self.facts.set_number(cell, number);
    }

    fn variable(&mut self, variable: VariableId) -> Value {
        self.reads.push(Cell::Variable(variable));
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
        Ok(self.rolls.push_mut((roll, self.fixed.get(self.rolls.len()).copied().unwrap_or(lowest))).1)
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

    /// Each way that a deed can turn out, with the player first put on its tile. Those that halt are left out.
    pub fn turns<'a>(
        &'a self,
        engine: &'a Engine,
        thresholds: &'a [f32],
        deed: Deed,
    ) -> impl Iterator<Item = Turn> + 'a {
        let mut untried = VecDeque::from([Vec::new()]);
        let attempt = move || {
            let fixed = untried.pop_front()?;
            let mut recorder = Recorder::new(&self.facts, &fixed);
            let mut scene = self.scene.clone();
            if matches!(deed.action, Action::Step(_) | Action::Use(..)) {
                (scene.map, scene.tile) = deed.from;
            }
            let mut times = 1;
            let mut ends = Machine::new(engine, &mut scene, &mut recorder).act(deed.action).is_ok();
            if ends && scene.popup.is_some() {
                times += 1;
                ends = Machine::new(engine, &mut scene, &mut recorder).act(deed.action).is_ok();
            }
            let Recorder { facts, rolls: rolled, events, reads, .. } = recorder;
            let rolls: Vec<f32> = rolled.iter().map(|&(_, value)| value).collect();
            for (index, &(roll, given)) in rolled.iter().enumerate().take(MOST_ROLLS_VARIED).skip(fixed.len()) {
                let others = outcomes(roll, thresholds).into_iter().flatten().filter(|&value| value != given);
                untried.extend(
                    others
                        .map(|value| [&rolls[..index], &[value]].concat())
                        .take(MOST_TRIES.saturating_sub(untried.len())),
                );
            }
            Some(ends.then_some(Turn { deed, rolls, times, after: Position { scene, facts }, events, reads }))
        };
        std::iter::from_fn(attempt).take(MOST_TRIES).flatten()
    }
}
