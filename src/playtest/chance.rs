//! The random draws with which the search and its testers choose.

use crate::engine::Dice;

/// A place in a list of this length. It is 0 if the list is empty.
pub fn any_index(dice: &mut Dice, length: usize) -> usize {
    dice.below(length.max(1) as u64) as usize
}

/// The place of one of the weights, each as likely as it is heavy. `None` if they add up to 0.
pub fn weighted_index(dice: &mut Dice, weights: &[u64]) -> Option<usize> {
    let mut drawn = dice.below(weights.iter().sum::<u64>().max(1));
    for (index, &weight) in weights.iter().enumerate() {
        if drawn < weight {
            return Some(index);
        }
        drawn -= weight;
    }
    None
}

/// A count of tries, times a random factor. The option with the lowest is mostly, but not always, the least tried.
pub fn noisy_tries(dice: &mut Dice, tries: u32) -> u64 {
    u64::from(1 + tries) * (16 + dice.below(64))
}
