//! Finds a way out of a dead end that works from each of its states, as a player would: heal, earn, buy, and then go.
//!
//! To take an action, it asks `readiness` what could make that go wrong. `supply` then moves one variable after another,
//! each by taking some other action again and again, `walk` gets to the place, and `battle` fights there.
//! It only ever keeps a [`Belief`] for each place, so gold, health and experience cost their sum, where a regression pays for their product.

mod battle;
mod readiness;
mod supply;
mod walk;

use std::collections::BTreeMap;
use std::rc::Rc;

use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};

use super::belief::{Belief, Beliefs};
use super::dead_end::{DeadEnd, Scope};
use super::interval::{Interval, Update, VariableIndex};
use super::system::{Transition, TransitionId};
use crate::prove::model::PointId;
use readiness::Readiness;

/// The transitions that may be looked at for one way out.
const EFFORT: usize = 100_000;
/// How deeply one action may be prepared by another, and in how many steps.
const DEEPEST: usize = 16;
const MOST_PREPARATIONS: usize = 16;
/// The actions that are tried for one step of a walk, or one round of a battle.
const MOST_ACTIONS: usize = 3;
/// How often the history is asked whether a lack can come about.
const MOST_TRAPS: usize = 8;

/// Whether a way that an action can go does what the action is taken for.
type Serves<'s> = &'s dyn Fn(&Belief, TransitionId) -> bool;

/// For each node from which there is a way to some goal, what that costs.
type Distances = Rc<FxHashMap<usize, usize>>;

/// Transitions that all do the same, such as one choice in each form of its menu. Any of them will do.
type Deal = Rc<[TransitionId]>;

/// A variable, and the values that it should have.
type Need = (VariableIndex, Interval);

pub struct Strategy<'a> {
    scope: &'a Scope<'a>,
    dead_end: &'a DeadEnd,
    node_of: &'a [usize],
    /// The inner transitions between nodes.
    crossings: DiGraph<(), TransitionId, usize>,
    /// For each node, whether all its points are copies, as the later rounds of a battle are.
    is_round: Vec<bool>,
    distances: FxHashMap<Vec<usize>, Distances>,
    /// For a variable and a direction, the deals that move it so. The one that last worked is first.
    deals: FxHashMap<(VariableIndex, i64), Vec<Deal>>,
    /// The variables that are being moved, each for the sake of the one before.
    pursued: Vec<VariableIndex>,
    /// The things that the actions in hand ask for, and that are therefore not sold to pay for them.
    equipment: Vec<VariableIndex>,
    depth: usize,
    effort: usize,
    traps_left: usize,
    /// Whether it lays in more of a count than the next action needs, as for a long way without a spring.
    stocks_up: bool,
    /// The first guard that stood in the way and that no action can open. Cases can be split on it.
    pub doubt: Option<Need>,
}

impl<'a> Strategy<'a> {
    /// `node_of` is from [`DeadEnd::nodes`].
    pub fn new(scope: &'a Scope<'a>, dead_end: &'a DeadEnd, node_of: &'a [usize]) -> Strategy<'a> {
        let mut crossings = DiGraph::default();
        let mut is_round = vec![true; node_of.len()];
        for (point, &node) in node_of.iter().enumerate() {
            crossings.add_node(());
            is_round[node] &= scope.system.points.is_copy(point);
        }
        for id in dead_end.inner.difference(&dead_end.fatal) {
            let Transition { from, to, .. } = scope.system.transitions[id];
            if node_of[from] != node_of[to] {
                crossings.add_edge(node_of[from].into(), node_of[to].into(), id);
            }
        }
        Strategy {
            scope,
            dead_end,
            node_of,
            crossings,
            is_round,
            distances: FxHashMap::default(),
            deals: FxHashMap::default(),
            pursued: Vec::new(),
            equipment: Vec::new(),
            depth: 0,
            effort: 0,
            traps_left: 0,
            stocks_up: false,
            doubt: None,
        }
    }

    /// Whether the dead end surely has a state that allows an exit, or a transition that `is_wanted`. It aims for `id`.
    pub fn surely_takes(&mut self, mut id: TransitionId, is_wanted: &dyn Fn(TransitionId) -> bool) -> bool {
        let system = self.scope.system;
        let dead_end = self.dead_end;
        let is_open = |&other: &TransitionId| {
            system.possible[other]
                && (dead_end.is_exit(other) || is_wanted(other))
                && system.transitions[other].may_pass(dead_end.bounds())
        };
        // A plan ends a battle as fast as it can, with bombs that the player may lack.
        let Transition { from, to, quota, .. } = *self.transition(id);
        if system.points.is_copy(from) {
            let ends_the_same_battle = |&other: &TransitionId| system.transitions[other].quota == quota;
            let last_blows = system.incoming[to].iter().copied().filter(ends_the_same_battle).filter(is_open);
            id = last_blows.min_by_key(|&other| system.prices_of(other).count()).unwrap_or(id);
        }
        let hoped_for = self.transition(id);
        let related = match hoped_for.updates().next() {
            Some((variable, _)) => &system.writers[variable],
            None => &system.incoming[hoped_for.to],
        };
        let does_the_same =
            |other: &TransitionId| is_open(other) && system.transitions[*other].updates().eq(hoped_for.updates());
        let deal: Vec<TransitionId> = [id].into_iter().chain(related.iter().copied().filter(does_the_same)).collect();
        self.try_from_anchor(|strategy, belief| strategy.take_or_fight(belief.into(), &deal, &|_, way| is_wanted(way)))
    }

    pub fn surely_gets_to(&mut self, point: PointId) -> bool {
        self.try_from_anchor(|strategy, belief| strategy.walk(belief, vec![strategy.node_of[point]]))
    }

    fn try_from_anchor(&mut self, play: impl Fn(&mut Self, Belief) -> Option<Beliefs>) -> bool {
        for stocks_up in [false, true] {
            self.stocks_up = stocks_up;
            self.effort = 0;
            self.traps_left = MOST_TRAPS;
            let has_worked = play(self, Belief::of_any_state_at(self.node_of[self.dead_end.history.point])).is_some();
            self.scope.system.spend(self.effort);
            if has_worked {
                return true;
            }
        }
        false
    }

    fn transition(&self, id: TransitionId) -> &'a Transition {
        &self.scope.system.transitions[id]
    }

    /// Prepares the action of one of these transitions, walks to it, and takes it.
    fn take(&mut self, beliefs: Beliefs, deal: &[TransitionId], serves: Serves) -> Option<Beliefs> {
        if self.depth == DEEPEST {
            return None;
        }
        let hull = &self.scope.system.hull;
        let asked = self.transition(deal[0]).terms.iter().filter(|term| term.update == Update::Keep);
        let worn = asked.filter(|term| term.guard.low == 1 && hull[term.variable].high == 1);
        let equipped = self.equipment.len();
        self.equipment.extend(worn.map(|term| term.variable));
        self.depth += 1;
        let results = self.prepare_and_take(beliefs, deal, serves);
        self.equipment.truncate(equipped);
        self.depth -= 1;
        results
    }

    /// Tries the actions of these transitions in turn, but only the first few.
    fn take_any(&mut self, belief: &Belief, mut ways: Vec<TransitionId>, serves: Serves) -> Option<Beliefs> {
        let mut actions = FxHashSet::default();
        ways.retain(|&id| actions.insert(self.transition(id).siblings.start));
        ways.into_iter().take(MOST_ACTIONS).find_map(|id| self.take(belief.clone().into(), &[id], serves))
    }

    fn prepare_and_take(&mut self, mut beliefs: Beliefs, deal: &[TransitionId], serves: Serves) -> Option<Beliefs> {
        let node_of = self.node_of;
        let transitions = &self.scope.system.transitions;
        let node_before = |id: TransitionId| node_of[transitions[id].from];
        let mut results = Beliefs::default();
        for _ in 0..MOST_PREPARATIONS {
            for belief in std::mem::take(&mut beliefs).0 {
                self.effort += deal.len() / 4;
                let at_hand = deal.iter().copied().filter(|&id| node_before(id) == belief.node);
                let at_hand = at_hand.min_by_key(|&id| !belief.may_pass(self.dead_end, &transitions[id]));
                match self.readiness(&belief, at_hand.unwrap_or(deal[0]), serves)? {
                    Readiness::Lacks(needs) => {
                        let met = needs.iter().find_map(|&need| self.meet(belief.clone(), need));
                        beliefs.extend(met.or_else(|| self.rule_out_lack(&belief, needs[0]))?.0);
                    }
                    Readiness::Ready { .. } if at_hand.is_none() => {
                        beliefs.extend(self.walk(belief, deal.iter().map(|&id| node_before(id)).collect())?.0);
                    }
                    Readiness::Ready { good, unfinished } => {
                        results.extend(good.into_iter().filter_map(|way| self.after(&belief, way)));
                        results.extend(self.finish(&belief, &unfinished, serves)?.0);
                    }
                }
            }
            if beliefs.0.is_empty() {
                return Some(results);
            }
        }
        None
    }

    fn after(&self, belief: &Belief, way: TransitionId) -> Option<Belief> {
        belief.after(self.scope, self.dead_end, way, self.node_of[self.transition(way).to])
    }

    /// Takes these ways, which end at cuts, and goes on with the action from there.
    fn finish(&mut self, belief: &Belief, ways: &[TransitionId], serves: Serves) -> Option<Beliefs> {
        let mut at_cuts: BTreeMap<PointId, Beliefs> = BTreeMap::new();
        for &way in ways {
            at_cuts.entry(self.transition(way).to).or_default().extend(self.after(belief, way));
        }
        let mut results = Beliefs::default();
        for (cut, beliefs) in at_cuts {
            let sequel = self.sequel(belief, cut, serves, &mut FxHashMap::default())?;
            results.extend(self.take(beliefs, &[sequel], serves)?.0);
        }
        Some(results)
    }
}
