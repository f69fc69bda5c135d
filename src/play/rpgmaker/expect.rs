//! Tests a condition, and says what was so instead.

use super::session::Session;
use crate::engine::Halt;
use crate::engine::rpgmaker::{Game, Medium, Status};
use crate::play::{Failure, expect};
use crate::script::{BinaryOp, Expr};
use crate::world::rpgmaker::{Cell, Formula, Spot};

impl Session<'_> {
    pub(super) fn expect(&mut self, condition: &Expr) -> Result<(), Failure> {
        let formula = Formula::bind(condition, self.data()).map_err(|fault| match fault {
            Some(fault) => Failure::Unmet { message: fault.message, help: fault.help, related: None },
            None => Halt::Broken.into(),
        })?;
        if evaluate(&self.game, &formula)? != 0.0 {
            return Ok(());
        }
        let mut facts = Vec::new();
        self.gather_facts(&formula, &mut facts);
        Err(expect::unmet(&facts))
    }

    fn gather_facts(&self, formula: &Formula, facts: &mut Vec<String>) {
        let fact = match formula {
            Formula::Constant(_) => return,
            Formula::At(_) => format!("the player is at `{}`", self.game.state.scene.place()),
            Formula::Cell(cell) => {
                let (name, value) = (self.data().describe_cell(*cell), self.game.facts.get(*cell));
                match cell {
                    Cell::Switch(_) => format!("{name} is {}", if value == 0.0 { "off" } else { "on" }),
                    Cell::Variable(_) => format!("{name} is {value}"),
                    Cell::Gold => format!("the party has {value} gold"),
                    _ => format!("the party has {value} of {name}"),
                }
            }
            Formula::Binary(operator, left, right) => {
                // Of `a and b`, only the side that fails says anything.
                let matters = |side: &&Formula| {
                    *operator != BinaryOp::And || evaluate(&self.game, side).is_ok_and(|value| value == 0.0)
                };
                return [&**left, right].into_iter().filter(matters).for_each(|side| self.gather_facts(side, facts));
            }
        };
        if !facts.contains(&fact) {
            facts.push(fact);
        }
    }
}

/// An `always` condition need not hold once the game is lost.
pub fn breaks(game: &Game, invariant: &Formula) -> bool {
    !matches!(game.status(), Status::GameOver | Status::Crash(_) | Status::BadInput) && !holds(game, invariant)
}

/// A condition that names a place which does not exist never holds.
pub fn holds(game: &Game, formula: &Formula) -> bool {
    evaluate(game, formula).is_ok_and(|value| value != 0.0)
}

fn evaluate(game: &Game, formula: &Formula) -> Result<f64, Failure> {
    let (operator, left, right) = match formula {
        Formula::Constant(number) => return Ok(*number),
        Formula::Cell(cell) => return Ok(game.facts.get(*cell)),
        Formula::At(address) => {
            return Ok(is_at(game, game.engine.data.find_spot(address, Some(game.state.scene.map))?).into());
        }
        Formula::Binary(operator, left, right) => (operator, evaluate(game, left)?, evaluate(game, right)?),
    };
    Ok(match operator {
        BinaryOp::And => f64::from(left != 0.0 && right != 0.0),
        BinaryOp::Or => f64::from(left != 0.0 || right != 0.0),
        BinaryOp::Xor | BinaryOp::NotEqual => f64::from(left != right),
        BinaryOp::Equal => f64::from(left == right),
        BinaryOp::Less => f64::from(left < right),
        BinaryOp::LessOrEqual => f64::from(left <= right),
        BinaryOp::Greater => f64::from(left > right),
        BinaryOp::GreaterOrEqual => f64::from(left >= right),
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left * right,
        BinaryOp::Divide => left / right,
        BinaryOp::Remainder => left % right,
    })
}

fn is_at(game: &Game, spot: Spot) -> bool {
    let scene = &game.state.scene;
    match spot {
        Spot::Map(map) => scene.map == map,
        Spot::Tile(place) => scene.place() == place,
        Spot::Event { map, event } => game.event(map, event).is_some_and(|body| body.tile == scene.place().tile),
    }
}
