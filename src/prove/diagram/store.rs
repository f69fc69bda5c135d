//! Keeps each node once, and sweeps away those that are no longer needed.

use fixedbitset::FixedBitSet;

use super::{Checkpoint, Diagram, Level, Node, Set, hash_of};

/// A larger cache is slower, as it no longer fits in the processor's cache.
const LARGEST_CACHE: usize = 1 << 17;
/// Fewer new nodes than this are not worth sweeping.
const LEAST_GARBAGE: usize = 1 << 17;

impl Diagram<'_> {
    /// The one node whose children are the scratch from `start` on. It is often one of `likely`, which saves a lookup.
    pub(super) fn node(&mut self, level: Level, start: usize, likely: [Set; 2]) -> Set {
        let wanted = &self.scratch[start..];
        let is_wanted = |set: Set| self.level(set) == level && self.children_of(set) == wanted;
        let is_skipped = wanted.iter().all(|&child| child == wanted[0]);
        let found = is_skipped
            .then_some(wanted[0])
            .or_else(|| likely.into_iter().find(|&set| is_wanted(set)))
            .ok_or_else(|| {
                let hash = hash_of((level, wanted)) as u32;
                (hash, probe(&self.unique, hash, |(id, other)| other == hash && is_wanted(Set(id))))
            });
        let found = found.unwrap_or_else(|(hash, slot)| {
            if self.unique[slot].0 == 0 {
                self.unique[slot] = (self.nodes.len() as u32, hash);
                self.nodes.push(Node { level, children: self.children.len() as u32 });
                self.children.extend_from_slice(&self.scratch[start..]);
            }
            Set(self.unique[slot].0)
        });
        self.scratch.truncate(start);
        if self.nodes.len() * 3 > self.unique.len() * 2 {
            self.index(self.unique.len() * 2);
        }
        found
    }

    /// Makes the table anew, with so many slots.
    fn index(&mut self, slots: usize) {
        self.unique.clear();
        self.unique.resize(slots, (0, 0));
        for set in (2..self.nodes.len() as u32).map(Set) {
            let hash = hash_of((self.level(set), self.children_of(set))) as u32;
            let slot = probe(&self.unique, hash, |_| false);
            self.unique[slot] = (set.0, hash);
        }
        self.cache.resize(slots.min(LARGEST_CACHE).max(self.cache.len()), (0, 0, Set::EMPTY));
    }

    /// The sets that exist now stay as they are through any sweep from this checkpoint.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.nodes.len())
    }

    pub fn needs_sweep(&self) -> bool {
        self.nodes.len() - self.swept > self.swept.max(LEAST_GARBAGE)
    }

    /// Drops every node made since `checkpoint` but those of `kept`, which are renumbered. No other set from since then may be used again.
    pub fn sweep(&mut self, Checkpoint(first): Checkpoint, mut kept: Vec<&mut Set>) {
        let young = |set: &Set| (set.0 as usize).checked_sub(first);
        let mut is_live = FixedBitSet::with_capacity(self.nodes.len() - first);
        is_live.extend(kept.iter().filter_map(|set| young(set)));
        // Children are older than their parents.
        for id in (first..self.nodes.len()).rev() {
            if is_live[id - first] {
                is_live.extend(self.children_of(Set(id as u32)).iter().filter_map(young));
            }
        }
        let mut moved = vec![Set::EMPTY; is_live.len()];
        let mut nodes = first;
        let mut children = self.nodes.get(first).map_or(self.children.len(), |node| node.children as usize);
        for id in is_live.ones() {
            let node = self.nodes[first + id];
            self.nodes[nodes] = Node { children: children as u32, ..node };
            for from in (node.children as usize..).take(self.widths[node.level as usize]) {
                let child = self.children[from];
                self.children[children] = young(&child).map_or(child, |child| moved[child]);
                children += 1;
            }
            moved[id] = Set(nodes as u32);
            nodes += 1;
        }
        for set in kept.iter_mut() {
            **set = young(set).map_or(**set, |id| moved[id]);
        }
        self.nodes.truncate(nodes);
        self.children.truncate(children);
        self.swept = nodes;
        self.cache.fill((0, 0, Set::EMPTY));
        self.index((3 * nodes.max(LEAST_GARBAGE)).next_power_of_two().min(self.unique.len()));
    }
}

/// The slot of the entry that `is_wanted`, or else the free slot for it.
fn probe(table: &[(u32, u32)], hash: u32, is_wanted: impl Fn((u32, u32)) -> bool) -> usize {
    let mut slot = hash as usize & (table.len() - 1);
    while table[slot].0 != 0 && !is_wanted(table[slot]) {
        slot = (slot + 1) & (table.len() - 1);
    }
    slot
}
