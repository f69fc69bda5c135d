//! Sets of states, and relations between states, as multi-valued decision diagrams.
//!
//! A state is one value for each *level*. A set is a graph with shared nodes, in which a level
//! that does not matter is skipped. So parts of a game that do not depend on one another add their
//! sizes rather than multiply them. Knows nothing of games.

use std::hash::{BuildHasher, Hash};

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::budget::Budget;

pub type Level = u32;
/// One of a level's values.
pub type Index = u16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Set(u32);

impl Set {
    pub const EMPTY: Set = Set(0);
    pub const ALL: Set = Set(1);

    pub fn is_empty(self) -> bool {
        self == Set::EMPTY
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Relation(u32);

impl Relation {
    /// Leaves every state as it is. Any relation does so on the levels that it skips.
    const SAME: Relation = Relation(0);
}

/// A moment in a diagram's life.
#[derive(Clone, Copy, Debug)]
pub struct Mark(usize);

/// Some of a diagram's levels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Levels(u32);

/// What one transition asks of a level, and does to it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub level: Level,
    /// In rising order; `None` for any.
    pub allowed: Option<Vec<Index>>,
    pub written: Option<Index>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation {
    Union,
    Intersection,
    Difference,
    Image,
    Preimage,
    Forget,
}

#[derive(Clone, Copy)]
struct Node {
    level: Level,
    children: u32,
}

/// A level, and its arcs: a value before, a value after, and the relation on the levels below.
type RelationNode = (Level, Vec<(Index, Index, Relation)>);

pub struct Diagram<'b> {
    widths: Vec<usize>,
    nodes: Vec<Node>,
    children: Vec<Set>,
    /// Open addressing over `nodes`, each entry with half of its hash; 0 is free.
    unique: Vec<(u32, u32)>,
    /// Results, each of which overwrites whatever shared its slot.
    cache: Vec<(u64, u32, Set)>,
    relations: IndexSet<RelationNode, FxBuildHasher>,
    /// Each with the lowest of its levels.
    level_sets: IndexSet<(Option<usize>, FixedBitSet), FxBuildHasher>,
    /// The children of the nodes that are being built, innermost last.
    scratch: Vec<Set>,
    budget: &'b Budget,
    /// The nodes that the last sweep left.
    swept: usize,
    work: u64,
    exhausted: bool,
}

const BOTTOM: Level = Level::MAX;
/// A larger one is slower, as it no longer fits the processor's own.
const LARGEST_CACHE: usize = 1 << 17;
/// Fewer new nodes than this are not worth sweeping.
const LEAST_GARBAGE: usize = 1 << 17;

fn hash_of(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl<'b> Diagram<'b> {
    /// `widths` holds the number of values of each level.
    pub fn new(widths: Vec<usize>, budget: &'b Budget) -> Diagram<'b> {
        Diagram {
            widths,
            nodes: vec![Node { level: BOTTOM, children: 0 }; 2],
            children: Vec::new(),
            unique: vec![(0, 0); 1 << 8],
            cache: vec![(0, 0, Set::EMPTY); 1 << 8],
            relations: [(BOTTOM, Vec::new())].into_iter().collect(),
            level_sets: IndexSet::default(),
            scratch: Vec::new(),
            budget,
            swept: 0,
            work: 0,
            exhausted: false,
        }
    }

    /// Once the budget has run out, every result is meaningless.
    pub fn is_exhausted(&self) -> bool {
        self.exhausted
    }

    fn level(&self, set: Set) -> Level {
        self.nodes[set.0 as usize].level
    }

    /// What is left of a set once `level`, which is not below its top, has the value `index`.
    fn child(&self, set: Set, level: Level, index: usize) -> Set {
        let node = self.nodes[set.0 as usize];
        if node.level == level { self.children[node.children as usize + index] } else { set }
    }

    /// The one node whose children are the scratch from `start` on. It is often one of `likely`, which spares the table.
    fn node(&mut self, level: Level, start: usize, likely: [Set; 2]) -> Set {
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

    /// The sets that exist now stay as they are through any sweep from this mark.
    pub fn mark(&self) -> Mark {
        Mark(self.nodes.len())
    }

    pub fn needs_sweep(&self) -> bool {
        self.nodes.len() - self.swept > self.swept.max(LEAST_GARBAGE)
    }

    /// Drops every node made since `mark` but those of `kept`, which are renumbered. No other set from since then may be used again.
    pub fn sweep(&mut self, Mark(first): Mark, mut kept: Vec<&mut Set>) {
        let young = |set: &Set| (set.0 as usize).checked_sub(first);
        let mut is_live = FixedBitSet::with_capacity(self.nodes.len() - first);
        is_live.extend(kept.iter().filter_map(|set| young(set)));
        // Children are older than their parents.
        for id in (first..self.nodes.len()).rev() {
            if is_live[id - first] {
                is_live.extend(self.children_of(Set(id as u32)).iter().filter_map(young));
            }
        }
        let (mut moved, mut nodes) = (vec![Set::EMPTY; is_live.len()], first);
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
        kept.iter_mut().for_each(|set| **set = young(set).map_or(**set, |id| moved[id]));
        self.nodes.truncate(nodes);
        self.children.truncate(children);
        self.swept = nodes;
        self.cache.fill((0, 0, Set::EMPTY));
        self.index((3 * nodes.max(LEAST_GARBAGE)).next_power_of_two().min(self.unique.len()));
    }

    /// Allows for the next doubling of the table.
    fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..])
            + size_of_val(&self.children[..])
            + 2 * size_of_val(&self.unique[..])
            + size_of_val(&self.cache[..])
    }

    fn cached(&mut self, operation: Operation, a: u32, b: u32, compute: impl FnOnce(&mut Self) -> Set) -> Set {
        let key = (u64::from(a) << 32 | u64::from(b), operation as u32 + 1);
        let hash = hash_of(key) as usize;
        let (operands, kind, result) = self.cache[hash & (self.cache.len() - 1)];
        if (operands, kind) == key {
            return result;
        }
        self.work += 1;
        if self.work.is_multiple_of(1 << 12) {
            self.exhausted |= !self.budget.allows(self.work, self.bytes());
        }
        if self.exhausted {
            return Set::EMPTY;
        }
        let result = compute(self);
        let slot = hash & (self.cache.len() - 1);
        self.cache[slot] = (key.0, key.1, result);
        result
    }

    pub fn union(&mut self, a: Set, b: Set) -> Set {
        match (a, b) {
            (Set::EMPTY, other) | (other, Set::EMPTY) => other,
            (Set::ALL, _) | (_, Set::ALL) => Set::ALL,
            _ if a == b => a,
            _ => self.pairwise(Operation::Union, Set(a.0.min(b.0)), Set(a.0.max(b.0)), Self::union),
        }
    }

    pub fn intersection(&mut self, a: Set, b: Set) -> Set {
        match (a, b) {
            (Set::ALL, other) | (other, Set::ALL) => other,
            (Set::EMPTY, _) | (_, Set::EMPTY) => Set::EMPTY,
            _ if a == b => a,
            _ => self.pairwise(Operation::Intersection, Set(a.0.min(b.0)), Set(a.0.max(b.0)), Self::intersection),
        }
    }

    pub fn difference(&mut self, a: Set, b: Set) -> Set {
        match (a, b) {
            (Set::EMPTY, _) | (_, Set::ALL) => Set::EMPTY,
            (_, Set::EMPTY) => a,
            _ if a == b => Set::EMPTY,
            _ => self.pairwise(Operation::Difference, a, b, Self::difference),
        }
    }

    fn pairwise(&mut self, operation: Operation, a: Set, b: Set, combine: impl Fn(&mut Self, Set, Set) -> Set) -> Set {
        self.cached(operation, a.0, b.0, |this| {
            let level = this.level(a).min(this.level(b));
            this.build(
                level,
                [a, b],
                |this, index| (this.child(a, level, index), this.child(b, level, index)),
                |this, (a, b)| combine(this, a, b),
            )
        })
    }

    /// A node with one child for each value. Neighbouring values often ask the same, which is worked out once.
    fn build<T: Copy + PartialEq>(
        &mut self,
        level: Level,
        likely: [Set; 2],
        ask: impl Fn(&Self, usize) -> T,
        answer: impl Fn(&mut Self, T) -> Set,
    ) -> Set {
        let (start, mut last) = (self.scratch.len(), None);
        for index in 0..self.widths[level as usize] {
            let question = ask(self, index);
            let child = match last {
                Some((asked, child)) if asked == question => child,
                _ => answer(self, question),
            };
            last = Some((question, child));
            self.scratch.push(child);
        }
        self.node(level, start, likely)
    }

    /// The states that `relation` leads to from `set`.
    pub fn image(&mut self, set: Set, relation: Relation) -> Set {
        self.apply(Operation::Image, set, relation)
    }

    /// The states from which `relation` can lead into `set`.
    pub fn preimage(&mut self, set: Set, relation: Relation) -> Set {
        self.apply(Operation::Preimage, set, relation)
    }

    fn apply(&mut self, way: Operation, set: Set, relation: Relation) -> Set {
        if set.is_empty() || relation == Relation::SAME {
            return set;
        }
        self.cached(way, set.0, relation.0, |this| {
            let (top, level) = (this.level(set), this.relations[relation.0 as usize].0);
            if top < level {
                return this.build(
                    top,
                    [set; 2],
                    |this, index| this.child(set, top, index),
                    |this, child| this.apply(way, child, relation),
                );
            }
            let start = this.scratch.len();
            this.scratch.resize(start + this.widths[level as usize], Set::EMPTY);
            for arc in 0..this.relations[relation.0 as usize].1.len() {
                let (before, after, below) = this.relations[relation.0 as usize].1[arc];
                let (from, to) = if way == Operation::Image { (before, after) } else { (after, before) };
                let part = this.apply(way, this.child(set, level, from.into()), below);
                let slot = start + usize::from(to);
                this.scratch[slot] = this.union(this.scratch[slot], part);
            }
            this.node(level, start, [set; 2])
        })
    }

    /// The union of some transitions, each with its terms in rising order of level. There must be at least one.
    pub fn relation(&mut self, transitions: &[&[Term]]) -> Relation {
        let Some(level) = transitions.iter().filter_map(|terms| Some(terms.first()?.level)).min() else {
            return Relation::SAME;
        };
        let mut groups = std::collections::BTreeMap::<(Index, Index), Vec<&[Term]>>::new();
        for &terms in transitions {
            let term = terms.first().filter(|term| term.level == level);
            let rest = &terms[usize::from(term.is_some())..];
            let mut add = |before| {
                groups.entry((before, term.and_then(|term| term.written).unwrap_or(before))).or_default().push(rest)
            };
            match term.and_then(|term| term.allowed.as_ref()) {
                Some(allowed) => allowed.iter().copied().for_each(&mut add),
                None => (0..self.widths[level as usize] as Index).for_each(&mut add),
            }
        }
        let mut known = FxHashMap::default();
        let mut below = |group: Vec<_>| *known.entry(group).or_insert_with_key(|group| self.relation(group));
        let arcs: Vec<_> = groups.into_iter().map(|((before, after), group)| (before, after, below(group))).collect();
        let changes_nothing = arcs.iter().all(|&(before, after, below)| before == after && below == arcs[0].2);
        if changes_nothing && arcs.len() == self.widths[level as usize] {
            return arcs[0].2;
        }
        Relation(self.relations.insert_full((level, arcs)).0 as u32)
    }

    /// For each relation, the levels that it reads or writes.
    pub fn supports(&self) -> impl Fn(Relation) -> Rc<FixedBitSet> + use<> {
        let mut supports: Vec<Rc<FixedBitSet>> = Vec::new();
        // A relation is made after all of those below it.
        for (level, arcs) in &self.relations {
            let mut support = FixedBitSet::with_capacity(self.widths.len());
            support.extend((*level != BOTTOM).then_some(*level as usize));
            arcs.chunk_by(|a, b| a.2 == b.2).for_each(|arcs| support.union_with(&supports[arcs[0].2.0 as usize]));
            supports.push(Rc::new(support));
        }
        move |relation| Rc::clone(&supports[relation.0 as usize])
    }

    pub fn levels(&mut self, levels: FixedBitSet) -> Levels {
        Levels(self.level_sets.insert_full((levels.maximum(), levels)).0 as u32)
    }

    /// The states that differ from one of `set` on these levels only.
    pub fn forget(&mut self, set: Set, levels: Levels) -> Set {
        let (top, (lowest, mask)) = (self.level(set), &self.level_sets[levels.0 as usize]);
        if Some(top as usize) > *lowest {
            return set;
        }
        let forgets_top = mask[top as usize];
        self.cached(Operation::Forget, set.0, levels.0, |this| {
            if !forgets_top {
                return this.build(
                    top,
                    [set; 2],
                    |this, index| this.child(set, top, index),
                    |this, child| this.forget(child, levels),
                );
            }
            let mut children = this.children_of(set).to_vec();
            children.dedup();
            children.into_iter().fold(Set::EMPTY, |all, child| {
                let child = this.forget(child, levels);
                this.union(all, child)
            })
        })
    }

    /// The states in which each of these levels has one of its values.
    pub fn product(&mut self, mut terms: Vec<(Level, Vec<Index>)>) -> Set {
        terms.sort();
        terms.iter().rev().fold(Set::ALL, |below, (level, allowed)| {
            self.build(
                *level,
                [below; 2],
                |_, index| allowed.contains(&(index as Index)),
                |_, is_allowed| if is_allowed { below } else { Set::EMPTY },
            )
        })
    }

    pub fn single(&mut self, state: &[Index]) -> Set {
        self.product(state.iter().enumerate().map(|(level, &index)| (level as Level, vec![index])).collect())
    }

    pub fn contains(&self, mut set: Set, state: &[Index]) -> bool {
        while let Some(&index) = state.get(self.level(set) as usize) {
            set = self.child(set, self.level(set), index.into());
        }
        set == Set::ALL
    }

    /// The nodes of these sets, each once, children before parents.
    fn nodes_of(&self, sets: &[Set]) -> Vec<Set> {
        let (mut seen, mut stack) = (FixedBitSet::with_capacity(self.nodes.len()), sets.to_vec());
        while let Some(set) = stack.pop() {
            if self.level(set) != BOTTOM && !seen.put(set.0 as usize) {
                stack.extend(self.children_of(set));
            }
        }
        seen.ones().map(|id| Set(id as u32)).collect()
    }

    fn children_of(&self, set: Set) -> &[Set] {
        let node = self.nodes[set.0 as usize];
        &self.children[node.children as usize..][..self.widths[node.level as usize]]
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
        sets.iter().filter(|set| !set.is_empty()).for_each(|&set| skip(0, set));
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
        self.nodes_of(sets)
            .into_iter()
            .map(|set| self.level(set) as usize)
            .for_each(|level| weights[level] += self.widths[level]);
        weights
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relation_moves_states_forward_and_back() {
        let budget = Budget::unlimited();
        let mut diagram = Diagram::new(vec![3, 2, 4], &budget);
        let term = |level, allowed: &[Index], written| Term { level, allowed: Some(allowed.to_vec()), written };
        let relation =
            diagram.relation(&[&[term(0, &[0, 1], Some(2)), term(2, &[3], None)], &[term(1, &[1], Some(0))]]);
        let start = diagram.single(&[0, 1, 3]);

        let after = diagram.image(start, relation);
        let expected = [diagram.single(&[2, 1, 3]), diagram.single(&[0, 0, 3])];
        assert_eq!(after, diagram.union(expected[0], expected[1]));

        let before = diagram.preimage(expected[0], relation);
        assert_eq!(before, diagram.product(vec![(0, vec![0, 1]), (1, vec![1]), (2, vec![3])]));
        assert!(diagram.contains(before, &[1, 1, 3]) && !diagram.contains(before, &[2, 1, 3]));
        assert_eq!(libm::exp10(diagram.magnitude(&[before, start])).round(), 3.0);
    }
}
