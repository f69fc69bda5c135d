//! Sets of states, and relations between states, as multi-valued decision diagrams.
//!
//! A state is one value for each *level*. A set is a graph with shared nodes, in which a level
//! that does not matter is skipped. So parts of a game that do not depend on one another add their
//! sizes rather than multiply them. Knows nothing of games.

mod measure;
mod relations;
mod store;

use std::hash::{BuildHasher, Hash};

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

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

/// How many nodes a diagram had at some time. A sweep from there leaves those nodes alone.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint(usize);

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
    /// The results of recent operations. A new one replaces whatever had its slot.
    cache: Vec<(u64, u32, Set)>,
    relations: IndexSet<RelationNode, FxBuildHasher>,
    /// The sets of levels that [`Levels`] stand for, each with its last level.
    level_sets: IndexSet<(Option<usize>, FixedBitSet), FxBuildHasher>,
    /// The children of the nodes that are being built, innermost last.
    scratch: Vec<Set>,
    budget: &'b Budget,
    /// The nodes that the last sweep left.
    swept: usize,
    work: u64,
    most_work: u64,
    exhausted: bool,
}

const BRIEF_WORK: u64 = 1 << 20;
const BOTTOM: Level = Level::MAX;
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
            most_work: u64::MAX,
            exhausted: false,
        }
    }

    /// Once the budget has run out, every result is meaningless.
    pub fn is_exhausted(&self) -> bool {
        self.exhausted
    }

    /// Gives a task up, with `None`, once it has taken [`BRIEF_WORK`] operations.
    pub fn briefly<T>(&mut self, task: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.most_work = self.work + BRIEF_WORK;
        let result = task(self);
        if std::mem::replace(&mut self.most_work, u64::MAX) >= self.work {
            return Some(result);
        }
        self.cache.fill((0, 0, Set::EMPTY));
        self.exhausted = false;
        None
    }

    fn level(&self, set: Set) -> Level {
        self.nodes[set.0 as usize].level
    }

    /// What is left of a set once `level`, which is not below its top, has the value `index`.
    fn child(&self, set: Set, level: Level, index: usize) -> Set {
        let node = self.nodes[set.0 as usize];
        if node.level == level { self.children[node.children as usize + index] } else { set }
    }

    /// The memory in use, with room for the table of nodes to double.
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
            self.exhausted |= self.work > self.most_work || !self.budget.allows(self.work, self.bytes());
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

    /// A node whose child for each value is `answer(ask(value))`. Where neighbouring values ask the same, it is answered once.
    fn build<T: Copy + PartialEq>(
        &mut self,
        level: Level,
        likely: [Set; 2],
        ask: impl Fn(&Self, usize) -> T,
        answer: impl Fn(&mut Self, T) -> Set,
    ) -> Set {
        let start = self.scratch.len();
        let mut last = None;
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

    pub fn levels(&mut self, levels: FixedBitSet) -> Levels {
        Levels(self.level_sets.insert_full((levels.maximum(), levels)).0 as u32)
    }

    /// The states that differ from one of `set` on these levels only.
    pub fn forget(&mut self, set: Set, levels: Levels) -> Set {
        let top = self.level(set);
        let (lowest, mask) = &self.level_sets[levels.0 as usize];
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

    fn children_of(&self, set: Set) -> &[Set] {
        let node = self.nodes[set.0 as usize];
        &self.children[node.children as usize..][..self.widths[node.level as usize]]
    }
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
