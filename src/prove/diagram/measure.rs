//! What sets hold, and how large they are.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{BOTTOM, Diagram, Set};

impl Diagram<'_> {
    /// The nodes of these sets, each once, children before parents.
    fn nodes_of(&self, sets: &[Set]) -> Vec<Set> {
        let mut seen = FixedBitSet::with_capacity(self.nodes.len());
        let mut stack = sets.to_vec();
        while let Some(set) = stack.pop() {
            if self.level(set) != BOTTOM && !seen.put(set.0 as usize) {
                stack.extend(self.children_of(set));
            }
        }
        seen.ones().map(|id| Set(id as u32)).collect()
    }

    /// The decimal logarithm of the number of states in all of these sets, which can be far past any float.
    pub fn magnitude(&self, sets: &[Set]) -> f64 {
        let sum = |logs: Vec<f64>| {
            let largest = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            if largest.is_finite() {
                largest + libm::log10(logs.iter().map(|log| libm::exp10(log - largest)).sum())
            } else {
                largest
            }
        };
        // Each set's share of all states, so that skipped levels need no counting.
        let mut shares = FxHashMap::from_iter([(Set::EMPTY, f64::NEG_INFINITY), (Set::ALL, 0.0)]);
        for set in self.nodes_of(sets) {
            let children = self.children_of(set);
            shares.insert(
                set,
                sum(children.iter().map(|child| shares[child]).collect()) - libm::log10(children.len() as f64),
            );
        }
        sum(sets.iter().map(|set| shares[set]).collect())
            + self.widths.iter().map(|&width| libm::log10(width as f64)).sum::<f64>()
    }

    /// For each level, which of its values some state of these sets has.
    pub fn values(&self, sets: &[Set]) -> Vec<Vec<bool>> {
        let mut values: Vec<Vec<bool>> = self.widths.iter().map(|&width| vec![false; width]).collect();
        // For each level, where the longest run of skipped levels that begins there ends.
        let mut skips = vec![0; self.widths.len() + 1];
        let mut skip =
            |from: usize, to: Set| skips[from] = skips[from].max((self.level(to) as usize).min(self.widths.len()));
        for &set in sets.iter().filter(|set| !set.is_empty()) {
            skip(0, set);
        }
        for set in self.nodes_of(sets) {
            let level = self.level(set) as usize;
            for (index, &child) in self.children_of(set).iter().enumerate().filter(|(_, child)| !child.is_empty()) {
                values[level][index] = true;
                skip(level + 1, child);
            }
        }
        let mut free_until = 0;
        for (level, values) in values.iter_mut().enumerate() {
            free_until = skips[level].max(free_until);
            if level < free_until {
                values.fill(true);
            }
        }
        values
    }

    /// For each level, the room that these sets take on it.
    pub fn weights(&self, sets: &[Set]) -> Vec<usize> {
        let mut weights = vec![0; self.widths.len()];
        for level in self.nodes_of(sets).into_iter().map(|set| self.level(set) as usize) {
            weights[level] += self.widths[level];
        }
        weights
    }
}
