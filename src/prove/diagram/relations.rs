//! Builds relations, and moves sets along them.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{BOTTOM, Diagram, Index, Operation, Relation, Set, Term};

impl Diagram<'_> {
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
            let top = this.level(set);
            let level = this.relations[relation.0 as usize].0;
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
            if *level != BOTTOM {
                support.insert(*level as usize);
            }
            for arcs in arcs.chunk_by(|a, b| a.2 == b.2) {
                support.union_with(&supports[arcs[0].2.0 as usize]);
            }
            supports.push(Rc::new(support));
        }
        move |relation| Rc::clone(&supports[relation.0 as usize])
    }
}
