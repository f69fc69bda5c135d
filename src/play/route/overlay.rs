//! The facts as they would be after some steps: the real facts, with only the changes stored on top.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::engine::{Cell, Dice, Game, Halt, Medium, Roll};
use crate::script::{EntityId, Tile, Value, VariableId};

/// What differs from the real facts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Changes {
    pub numbers: BTreeMap<Cell, i32>,
    variables: BTreeMap<VariableId, Value>,
}

impl Changes {
    /// The variables, and the other cells that are `wanted`.
    pub fn only(&self, wanted: &FxHashSet<Cell>) -> Changes {
        let mut changes = self.clone();
        changes.numbers.retain(|cell, _| wanted.contains(cell));
        changes
    }
}

pub struct Overlay<'a> {
    pub game: &'a Game<'a>,
    pub changes: Changes,
    pub dice: Dice,
}

impl Medium for Overlay<'_> {
    fn number(&mut self, cell: Cell) -> i32 {
        self.changes.numbers.get(&cell).copied().unwrap_or_else(|| self.game.state.facts.number(cell))
    }

    fn set_number(&mut self, cell: Cell, number: i32) {
        if number == self.game.state.facts.number(cell) {
            self.changes.numbers.remove(&cell);
        } else {
            self.changes.numbers.insert(cell, number);
        }
    }

    fn variable(&mut self, variable: VariableId) -> Value {
        self.changes.variables.get(&variable).unwrap_or(&self.game.state.facts.variables[variable]).clone()
    }

    fn set_variable(&mut self, variable: VariableId, value: Value) {
        if value == self.game.state.facts.variables[variable] {
            self.changes.variables.remove(&variable);
        } else {
            self.changes.variables.insert(variable, value);
        }
    }

    fn roll(&mut self, roll: Roll) -> Result<f32, Halt> {
        self.dice.roll(roll)
    }

    /// Texts may roll dice, which real play will too.
    fn listens(&self) -> bool {
        true
    }

    fn whereabouts(&self, entity: EntityId) -> Option<Tile> {
        self.game.mover(entity).map(|_| self.game.area_of(entity).at)
    }
}
