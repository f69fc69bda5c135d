//! The game's one source of chance.

use std::collections::VecDeque;
use std::fmt;

use super::Halt;
use crate::world::next_random;

/// What one chance call can give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Roll {
    /// A whole number, both ends included.
    Whole(i32, i32),
    /// Any number from the first up to the second.
    Real(f32, f32),
}

impl Roll {
    pub fn can_give(self, value: f32) -> bool {
        match self {
            Roll::Whole(low, high) => value.fract() == 0.0 && (low as f32..=high as f32).contains(&value),
            Roll::Real(low, high) => value == low || (low..high).contains(&value),
        }
    }
}

impl fmt::Display for Roll {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Roll::Whole(low, high) => write!(f, "a whole number from {low} to {high}"),
            Roll::Real(low, high) => write!(f, "a number from {low} up to {high}"),
        }
    }
}

/// The source of chance.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
pub struct Dice {
    /// The generator's state, as its high and low halves: JSON readers lose bits of larger numbers.
    state: [u32; 2],
    /// What the next chance calls return instead, first to last.
    #[serde(default)]
    fixed: VecDeque<f32>,
}

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice { state: halves(seed), fixed: VecDeque::new() }
    }

    pub fn fix_next(&mut self, value: f32) {
        self.fixed.push_back(value);
    }

    /// A number below `bound`, which must not be 0.
    pub fn below(&mut self, bound: u64) -> u64 {
        let mut state = u64::from(self.state[0]) << 32 | u64::from(self.state[1]);
        let number = next_random(&mut state);
        self.state = halves(state);
        ((u128::from(number) * u128::from(bound)) >> 64) as u64
    }

    pub fn roll(&mut self, roll: Roll) -> Result<f32, Halt> {
        const STEPS: u64 = 1 << f32::MANTISSA_DIGITS;
        Ok(match (self.fixed.pop_front(), roll) {
            (Some(value), _) if roll.can_give(value) => value,
            (Some(value), _) => return Err(Halt::ImpossibleRoll(value, roll)),
            (None, Roll::Whole(low, high)) => {
                (i64::from(low) + self.below(u64::from(high.abs_diff(low)) + 1) as i64) as f32
            }
            (None, Roll::Real(low, high)) => low + (high - low) * (self.below(STEPS) as f32 / STEPS as f32),
        })
    }
}

fn halves(number: u64) -> [u32; 2] {
    [(number >> 32) as u32, number as u32]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_the_published_splitmix64_sequence() {
        let mut dice = Dice::new(0);
        assert_eq!([dice.below(1 << 32), dice.below(1 << 32)], [0xe220_a839, 0x6e78_9e6a]);
    }

    #[test]
    fn a_fixed_value_must_be_possible() {
        let mut dice = Dice::new(1);
        for value in [6.0, 7.0, 2.5].into_iter() {
            dice.fix_next(value);
        }
        let mut roll = || dice.roll(Roll::Whole(1, 6)).ok();
        assert_eq!([roll(), roll(), roll()], [Some(6.0), None, None]);
    }
}
