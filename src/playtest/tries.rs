//! How often the search has tried each thing, and what one line of play has done. Neither grows with time.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

const SLOTS: usize = 1 << 22;
const MEMORY_BITS: usize = 1 << 15;

/// The counts of all earlier rounds. Keys that share a slot share a count.
pub struct TryCounts(Vec<u16>);

/// Those counts, with one turn's own on top.
pub struct Tries<'a> {
    earlier: &'a TryCounts,
    own: OwnTries,
}

#[derive(Default)]
pub struct OwnTries(FxHashMap<usize, u16>);

impl Default for TryCounts {
    fn default() -> TryCounts {
        TryCounts(vec![0; SLOTS])
    }
}

impl TryCounts {
    pub fn for_turn(&self) -> Tries<'_> {
        Tries { earlier: self, own: OwnTries::default() }
    }

    pub fn count(&self, key: u64) -> u32 {
        self.0[key as usize % SLOTS].into()
    }

    pub fn add(&mut self, own: OwnTries) {
        for (slot, count) in own.0 {
            self.0[slot] = self.0[slot].saturating_add(count);
        }
    }
}

impl Tries<'_> {
    pub fn count(&self, key: u64) -> u32 {
        self.earlier.count(key) + self.own.0.get(&(key as usize % SLOTS)).map_or(0, |&count| u32::from(count))
    }

    /// Counts one more try, and gives the count before it.
    pub fn add(&mut self, key: u64) -> u32 {
        let before = self.count(key);
        let own = self.own.0.entry(key as usize % SLOTS).or_default();
        *own = own.saturating_add(1);
        before
    }

    pub fn into_own(self) -> OwnTries {
        self.own
    }
}

/// The milestones that one line of play has passed, by their keys.
#[derive(Clone)]
pub struct Milestones {
    passed: FixedBitSet,
    count: u32,
}

impl Default for Milestones {
    fn default() -> Milestones {
        Milestones { passed: FixedBitSet::with_capacity(MEMORY_BITS), count: 0 }
    }
}

impl Milestones {
    pub const BYTES: usize = MEMORY_BITS / 8;

    pub fn has(&self, key: u64) -> bool {
        self.passed.contains(key as usize % MEMORY_BITS)
    }

    /// Notes a milestone, and says whether this line had not passed it before.
    pub fn pass(&mut self, key: u64) -> bool {
        let is_new = !self.passed.put(key as usize % MEMORY_BITS);
        self.count += u32::from(is_new);
        is_new
    }

    /// How far the line has come.
    pub fn count(&self) -> u32 {
        self.count
    }
}
