//! What conditions test, and what Control Variables reads and computes.

use std::ops::RangeInclusive;

use super::interpreter::Interpreter;
use super::{Machine, Played};
use crate::world::rpgmaker::character_stat::{DIRECTION, MAP_X, MAP_Y, SCREEN_X, SCREEN_Y};
use crate::world::rpgmaker::*;

impl Machine<'_> {
    pub(super) fn value(&self, source: Source) -> f64 {
        match source {
            Source::Constant(number) => number,
            Source::Variable(id) => self.variable(id),
        }
    }

    pub(super) fn amount(&self, amount: Amount) -> f64 {
        if amount.decreases { -self.value(amount.size) } else { self.value(amount.size) }
    }

    pub(super) fn holds(&mut self, condition: &Condition, interpreter: &Interpreter) -> Played<bool> {
        Ok(match *condition {
            Condition::Switch { id, on } => self.is_on(Cell::Switch(id)) == on,
            Condition::Variable { id, comparison, other } => comparison.holds(self.variable(id), self.value(other)),
            // With no event, it is neither on nor off.
            Condition::SelfSwitch { letter, on } => interpreter
                .event
                .is_some_and(|event| self.is_on(Cell::SelfSwitch { map: interpreter.map, event, letter }) == on),
            Condition::Timer { comparison, seconds } => {
                // Only later MZ counts the part of a second.
                let is_exact = self.is_mz() && !self.data.version.is_before(Edition::Mz, [1, 3, 0]);
                let left = f64::from(self.scene.timer) / 60.0;
                self.scene.timer_runs && comparison.holds(if is_exact { left } else { left.floor() }, seconds)
            }
            Condition::Actor { actor, ref test } => self.test_actor(actor, test)?,
            Condition::Enemy { index, state } => self.test_enemy(index, state),
            Condition::Facing { who, direction } => {
                self.find(who, interpreter).is_some_and(|who| Some(self.scene.character(who).direction) == direction)
            }
            Condition::Gold { comparison, amount } => comparison.holds(self.get(Cell::Gold), amount),
            Condition::Has { goods, with_equipped } => {
                self.is_on(Cell::Goods(goods)) || with_equipped && self.is_worn(goods)
            }
            Condition::Button { button, just_pressed } => {
                button.is_some() && self.held == button && (self.just_pressed || !just_pressed || !self.is_mz())
            }
            Condition::Riding(vehicle) => self.is_riding(vehicle),
            Condition::Opaque(_) => false,
        })
    }

    pub(super) fn control_variables(
        &mut self,
        ids: &RangeInclusive<u32>,
        operator: Operator,
        operand: &Operand,
        interpreter: &Interpreter,
    ) -> Played {
        let least = self.operand(operand, interpreter)?;
        // MZ draws a random number for every variable that it sets, even from a range of one.
        let spread = match *operand {
            Operand::Random(_, most) if self.is_mz() => Some((most - least + 1.0).max(1.0)),
            Operand::Random(_, most) => Some(most - least + 1.0),
            _ => self.is_mz().then_some(1.0),
        };
        for id in ids.clone() {
            let mut drawn = spread.map_or(0.0, |spread| self.tally.random_below(spread));
            if let Some(spread) = spread.filter(|&spread| spread > 1.0) {
                drawn = self.medium.settle_chance(Cell::Variable(id), spread).unwrap_or(drawn);
            }
            let value = least + drawn;
            let result = match operator {
                Operator::Set => value,
                Operator::Add => self.variable(id) + value,
                Operator::Subtract => self.variable(id) - value,
                Operator::Multiply => self.variable(id) * value,
                Operator::Divide => self.variable(id) / value,
                Operator::Remainder => self.variable(id) % value,
            };
            self.set_variable(id, result);
        }
        Ok(())
    }

    /// Of a random one, the least that it can be.
    fn operand(&mut self, operand: &Operand, interpreter: &Interpreter) -> Played<f64> {
        Ok(match *operand {
            Operand::Plain(source) => self.value(source),
            Operand::Random(least, _) => least,
            Operand::Count(goods) => self.get(Cell::Goods(goods)),
            Operand::Actor { actor, stat } => self.actor_stat(actor, stat)?,
            Operand::Enemy { index, stat } => self.enemy_stat(index, stat),
            Operand::Character { who, stat } => self.find(who, interpreter).map_or(0.0, |who| {
                let character = self.scene.character(who);
                match stat {
                    MAP_X => character.tile.x.into(),
                    MAP_Y => character.tile.y.into(),
                    DIRECTION => key_of_direction(character.direction).into(),
                    SCREEN_X => self.screen_pixel(character).x,
                    SCREEN_Y => self.screen_pixel(character).y,
                    _ => 0.0,
                }
            }),
            Operand::Member(place) => self.scene.party.get(place as usize).copied().unwrap_or(0).into(),
            Operand::MapId => self.scene.map.into(),
            Operand::PartySize => self.scene.party.len() as f64,
            Operand::Gold => self.get(Cell::Gold),
            Operand::Steps => self.tally.steps as f64,
            Operand::PlayTime => (self.tally.frame / 60) as f64,
            Operand::Timer => (self.scene.timer / 60).into(),
            Operand::Battles => self.tally.battles.into(),
            Operand::Wins => self.tally.wins.into(),
            Operand::Escapes => self.tally.escapes.into(),
            Operand::Unplayed | Operand::Opaque(_) => 0.0,
        })
    }
}
