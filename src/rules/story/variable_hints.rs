//! "Did you mean" for a variable that is never set, or never read.

use super::analysis::Subject;
use crate::diagnostic::{Speller, did_you_mean, is_one_slip, nearest};
use crate::world::World;

pub struct VariableHints<'w> {
    /// The variables that lack the other half: if one is never set, those that are never read.
    counterparts: Vec<&'w str>,
    counterpart_speller: Speller,
    /// The variables that are both set and read.
    sound: Vec<&'w str>,
    sound_speller: Speller,
}

impl<'w> VariableHints<'w> {
    pub fn new(world: &'w World, counterparts: &[Subject], sound: &[Subject]) -> VariableHints<'w> {
        let names = |variables: &[Subject]| variables.iter().map(|variable| variable.name(world)).collect();
        VariableHints {
            counterparts: names(counterparts),
            counterpart_speller: Speller::default(),
            sound: names(sound),
            sound_speller: Speller::default(),
        }
    }

    /// A counterpart is probably the same variable even if its name is not very close. A sound one must be one slip away.
    pub fn help(&self, name: &str, advice: &str) -> String {
        let counterparts = self.counterpart_speller.names_like(name, self.counterparts.iter().copied());
        let sound = self.sound_speller.names_like(name, self.sound.iter().copied());
        let slips = sound.into_iter().filter(|other| is_one_slip(name, other));
        did_you_mean(name, slips.chain(nearest(name, counterparts)), advice)
    }
}
