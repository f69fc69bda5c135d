//! Narrows a long list of names to those that one name may be a misspelling of.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// Belongs to one list of names, and indexes it when it is first asked. Comparing each unknown
/// name with each known one would take quadratic time.
#[derive(Clone, Debug, Default)]
pub struct Speller(OnceLock<Index>);

#[derive(Clone, Debug)]
struct Index {
    names: Vec<String>,
    /// Places in `names`, by the hash of each name in lower case with at most one letter left out.
    /// Two names that are one slip apart have such a form in common.
    by_form: FxHashMap<u64, Vec<usize>>,
    /// Each name's letters forward, and then backward, in order. Names that start or end alike are neighbours there.
    orders: [Vec<(String, usize)>; 2],
}

/// A list of at most this many names needs no index.
const FEW: usize = 64;
const NEIGHBOURS: usize = 4;
const LONGEST_INDEXED: usize = 200;

impl Speller {
    /// The candidates to hand to [`nearest`](super::nearest). `names` must be the same in every call.
    pub fn names_like<'a>(&self, name: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<&str> {
        let index = self.0.get_or_init(|| Index::of(names.into_iter().map(str::to_owned).collect()));
        if index.names.len() <= FEW {
            return index.names.iter().map(String::as_str).collect();
        }
        let alike = forms(name).into_iter().filter_map(|form| index.by_form.get(&form));
        let mut places: Vec<usize> = alike.flat_map(|places| places.iter().take(FEW)).copied().collect();
        for (order, key) in index.orders.iter().zip(keys(name)) {
            let at = order.partition_point(|(other, _)| *other < key);
            places.extend(order[at.saturating_sub(NEIGHBOURS)..].iter().take(2 * NEIGHBOURS).map(|(_, place)| place));
        }
        places.sort_unstable();
        places.dedup();
        places.into_iter().map(|place| index.names[place].as_str()).collect()
    }
}

impl Index {
    fn of(mut names: Vec<String>) -> Index {
        names.sort_unstable();
        let mut by_form = FxHashMap::<u64, Vec<usize>>::default();
        let mut orders = [Vec::new(), Vec::new()];
        for (place, name) in names.iter().enumerate().filter(|_| names.len() > FEW) {
            for form in forms(name) {
                by_form.entry(form).or_default().push(place);
            }
            for (order, key) in orders.iter_mut().zip(keys(name)) {
                order.push((key, place));
            }
        }
        for order in orders.iter_mut() {
            order.sort_unstable();
        }
        Index { names, by_form, orders }
    }
}

fn keys(name: &str) -> [String; 2] {
    let lower = name.to_lowercase();
    let backward = lower.chars().rev().collect();
    [lower, backward]
}

fn forms(name: &str) -> Vec<u64> {
    let lower = name.to_lowercase();
    let without = |(at, letter): (usize, char)| [&lower[..at], &lower[at + letter.len_utf8()..]].concat();
    let shorter = lower.char_indices().filter(|_| lower.len() <= LONGEST_INDEXED).map(without);
    shorter.chain([lower.clone()]).map(|form| FxBuildHasher.hash_one(form)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::nearest;

    #[test]
    fn a_long_list_gives_few_candidates_and_the_right_one() {
        let names: Vec<String> = (0..5000).map(|number| format!("potion_{number}_of_luck")).collect();
        let speller = Speller::default();
        for slip in
            ["potoin_1234_of_luck", "potion_1234_of_luk", "Potion_1234_of_luck", "potion_1234", "ptn_1234_of_luck"]
        {
            let candidates = speller.names_like(slip, names.iter().map(String::as_str));
            assert!(candidates.len() < names.len() / 20, "{slip}");
            assert_eq!(nearest(slip, candidates), Some("potion_1234_of_luck"), "{slip}");
        }
    }
}
