//! Finds a way out of a dead end that works from each of its states, as a player would: heal, earn, buy, and then go.
//!
//! To take an action, it first shuts each way in which that can go wrong, by moving one variable after another.
//! To move a variable, it takes some other action again and again. It only ever keeps a [`Belief`] for each place,
//! so gold, health and experience cost their sum, where a regression pays for their product.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::rc::Rc;

use indexmap::IndexMap;
use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::belief::{Belief, Beliefs};
use super::dead_end::{DeadEnd, Scope};
use super::interval::{Interval, Term, VariableIndex};
use super::system::{Transition, TransitionId};
use crate::prove::model::PointId;
use crate::prove::safeguard::Safeguard;

/// The transitions that may be looked at for one way out.
const EFFORT: usize = 100_000;
/// How deeply one action may be prepared by another, and in how many steps.
const DEEPEST: usize = 16;
const MOST_PREPARATIONS: usize = 16;
/// The needs that are tried for one step of a preparation, and the actions for one step of a walk.
const MOST_NEEDS: usize = 3;
const MOST_CROSSINGS: usize = 3;
/// How often the history is asked whether a lack can come about.
const MOST_TRAPS: usize = 8;
/// How often a walk may come by one node.
const MOST_VISITS: usize = 8;

/// Whether a way that an action can go does what the action is taken for.
type Serves<'s> = &'s dyn Fn(&Belief, TransitionId) -> bool;

/// For each node from which there is a way to some goal, what that costs.
type Distances = Rc<FxHashMap<usize, usize>>;

/// Transitions that all do the same, such as one choice in each form of its menu. Any of them will do.
type Deal = Rc<[TransitionId]>;

/// A variable, and the values that it should have.
type Need = (VariableIndex, Interval);

enum Readiness {
    /// The action goes one of these ways. The `good` ones will do, and the `unfinished` ones may yet, after a cut.
    Ready { good: Vec<TransitionId>, unfinished: Vec<TransitionId> },
    /// To meet any of these would help.
    Lacks(Vec<Need>),
}

pub struct Strategy<'a> {
    scope: &'a Scope<'a>,
    dead_end: &'a DeadEnd,
    node_of: &'a [usize],
    /// The inner transitions between nodes.
    crossings: DiGraph<(), TransitionId, usize>,
    distances: FxHashMap<Vec<usize>, Distances>,
    /// For a variable and a direction, the deals that move it so. The one that last worked is first.
    deals: FxHashMap<(VariableIndex, i64), Vec<Deal>>,
    /// The variables that are being moved, each for the sake of the one before.
    pursued: Vec<VariableIndex>,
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
        for _ in node_of {
            crossings.add_node(());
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
            distances: FxHashMap::default(),
            deals: FxHashMap::default(),
            pursued: Vec::new(),
            depth: 0,
            effort: 0,
            traps_left: 0,
            stocks_up: false,
            doubt: None,
        }
    }

    /// Whether the dead end surely has a state that allows an exit, or a transition that `is_wanted`. It aims for `id`.
    pub fn surely_takes(&mut self, id: TransitionId, is_wanted: &dyn Fn(TransitionId) -> bool) -> bool {
        let system = self.scope.system;
        let dead_end = self.dead_end;
        let hoped_for = self.transition(id);
        let related = match hoped_for.updates().next() {
            Some((variable, _)) => &system.writers[variable],
            None => &system.incoming[hoped_for.to],
        };
        let does_the_same = |&other: &TransitionId| {
            let transition = &system.transitions[other];
            system.possible[other]
                && (dead_end.is_exit(other) || is_wanted(other))
                && transition.updates().eq(hoped_for.updates())
                && transition.may_pass(dead_end.bounds())
        };
        let deal: Vec<TransitionId> = [id].into_iter().chain(related.iter().copied().filter(does_the_same)).collect();
        self.from_anchor(|strategy, belief| strategy.take(belief.into(), &deal, &|_, way| is_wanted(way)))
    }

    pub fn surely_gets_to(&mut self, point: PointId) -> bool {
        self.from_anchor(|strategy, belief| strategy.walk(belief, vec![strategy.node_of[point]]))
    }

    fn from_anchor(&mut self, play: impl Fn(&mut Self, Belief) -> Option<Beliefs>) -> bool {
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
        self.depth += 1;
        let results = self.prepare_and_take(beliefs, deal, serves);
        self.depth -= 1;
        results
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

    /// A way on from a cut that will do, or that leads to one within the same action. `known` has the cuts looked at so far.
    fn sequel(
        &mut self,
        belief: &Belief,
        cut: PointId,
        serves: Serves,
        known: &mut FxHashMap<PointId, Option<TransitionId>>,
    ) -> Option<TransitionId> {
        let system = self.scope.system;
        let dead_end = self.dead_end;
        if !system.is_within(cut) {
            return None;
        }
        if let Some(&sequel) = known.get(&cut) {
            return sequel;
        }
        known.insert(cut, None);
        self.effort += system.outgoing[cut].len();
        let is_open = |&way: &TransitionId| system.possible[way] && system.transitions[way].may_pass(dead_end.bounds());
        let ways = system.outgoing[cut].clone().filter(is_open);
        let sequel = ways.clone().find(|&way| dead_end.is_exit(way) || serves(belief, way)).or_else(|| {
            ways.filter(|&way| !dead_end.fatal[way])
                .find(|&way| self.sequel(belief, system.transitions[way].to, serves, known).is_some())
        });
        known.insert(cut, sequel);
        sequel
    }

    /// `None` if the action may go wrong in a way that no guard of this transition can shut, or if the effort is spent.
    fn readiness(&mut self, belief: &Belief, id: TransitionId, serves: Serves) -> Option<Readiness> {
        let system = self.scope.system;
        let dead_end = self.dead_end;
        let hoped_for = self.transition(id);
        self.effort += hoped_for.siblings.len() + 2;
        if self.effort > EFFORT {
            return None;
        }
        let may_go = |&way: &TransitionId| system.possible[way] && belief.may_pass(dead_end, &system.transitions[way]);
        let will_do = |&way: &TransitionId| dead_end.is_exit(way) || serves(belief, way);
        let (good, mut bad): (Vec<_>, Vec<_>) = hoped_for.siblings.clone().filter(may_go).partition(will_do);
        self.effort += good.len() * bad.len() / 4;
        bad.retain(|&way| {
            !good.iter().any(|&other| belief.can_choose(dead_end, self.transition(way), self.transition(other)))
        });
        let mut known = FxHashMap::default();
        let may_yet_do = |&mut way: &mut TransitionId| {
            !dead_end.fatal[way] && self.sequel(belief, system.transitions[way].to, serves, &mut known).is_some()
        };
        let unfinished = bad.extract_if(.., may_yet_do).collect();
        if bad.is_empty() || !good.is_empty() && !Safeguard::Mishaps.holds() {
            return Some(Readiness::Ready { good, unfinished });
        }
        let mut needs = self.needs(belief, hoped_for, &bad);
        let can_be_met = |&(variable, wanted): &Need| {
            let values = belief.values(dead_end, variable);
            (values.low >= wanted.low || dead_end.swings_across(variable, wanted.low))
                && (values.high <= wanted.high || dead_end.swings_across(variable, wanted.high + 1))
        };
        if !needs.iter().any(can_be_met) {
            self.doubt = self.doubt.or(needs.first().copied());
            return None;
        }
        needs.retain(can_be_met);
        needs.truncate(MOST_NEEDS);
        Some(Readiness::Lacks(needs))
    }

    /// What would keep an action from going some of its `bad` ways. What keeps it from the most comes first.
    fn needs(&self, belief: &Belief, hoped_for: &Transition, bad: &[TransitionId]) -> Vec<Need> {
        let guards_on = |variable: VariableIndex| {
            bad.iter().map(move |&way| self.transition(way).term(variable).map_or(Interval::ALL, |term| term.guard))
        };
        let mut needs = Vec::new();
        for term in &hoped_for.terms {
            // With enough health for the hardest blow, it does not matter which armour is worn.
            let risky = guards_on(term.variable).fold(Interval::EMPTY, Interval::hull);
            let safe = term.guard.without(risky);
            let is_safe = !safe.is_empty() && !safe.overlaps(risky);
            needs.push((term.variable, if is_safe { safe } else { term.guard }));
        }
        let shut_by = |&(variable, wanted): &Need| guards_on(variable).filter(|guard| !guard.overlaps(wanted)).count();
        needs.retain(|need| shut_by(need) > 0 && !need.1.covers(belief.values(self.dead_end, need.0)));
        needs.sort_by_cached_key(|need| Reverse(shut_by(need)));
        needs
    }

    /// Moves a variable toward what is needed, from the one side on which it may be.
    fn meet(&mut self, belief: Belief, (variable, wanted): Need) -> Option<Beliefs> {
        if self.pursued.contains(&variable) {
            return None;
        }
        let sign = if belief.values(self.dead_end, variable).low < wanted.low { 1 } else { -1 };
        let guard = wanted.signed(sign);
        let furthest = self.dead_end.swings[variable].signed(sign).high.min(guard.high);
        let plenty = furthest.min(4 * guard.low.abs() + 100);
        self.pursued.push(variable);
        let mut moved = None;
        if self.stocks_up && plenty > guard.low {
            moved = self.move_to(belief.clone(), variable, sign, plenty);
        }
        if moved.is_none() {
            moved = self.move_to(belief, variable, sign, guard.low);
        }
        self.pursued.pop();
        if moved.is_none() && self.pursued.is_empty() {
            self.doubt = self.doubt.or_else(|| self.doubtful_source(variable, sign));
        }
        moved
    }

    /// The part of a belief that has what is needed, if no play leads to the rest: what was sold can be bought back.
    fn rule_out_lack(&mut self, belief: &Belief, (variable, wanted): Need) -> Option<Beliefs> {
        let dead_end = self.dead_end;
        let lacking = belief.part(dead_end, variable, belief.values(dead_end, variable).without(wanted))?;
        // Money comes from too many places for that.
        if self.scope.system.is_plentiful(variable) || self.traps_left == 0 {
            return None;
        }
        self.traps_left -= 1;
        self.scope.system.spend(dead_end.history.taken.count_ones(..));
        let is_impossible = lacking.as_history(dead_end).cannot_be_entered(self.scope.system);
        is_impossible.then(|| Beliefs(Vec::from_iter(belief.part(dead_end, variable, wanted))))
    }

    /// A thing that can be had only once, if it is not known whether the player has had it.
    fn doubtful_source(&self, variable: VariableIndex, sign: i64) -> Option<Need> {
        let system = self.scope.system;
        let bounds = self.dead_end.bounds();
        let sources = system.writers[variable].iter().filter(|&&id| self.dead_end.history.taken[id]);
        let quotas = sources
            .map(|&id| self.transition(id))
            .filter(|source| source.gain(variable) * sign > 0)
            .filter_map(|source| source.quota);
        quotas
            .filter(|_| !system.is_plentiful(variable))
            .map(|quota| (quota.variable, quota.afterwards))
            .find(|&(mark, afterwards)| afterwards.overlaps(bounds[mark]) && !afterwards.covers(bounds[mark]))
    }

    /// Raises a variable, times `sign`, to `least` or more.
    fn move_to(&mut self, belief: Belief, variable: VariableIndex, sign: i64, least: i64) -> Option<Beliefs> {
        let dead_end = self.dead_end;
        let system = self.scope.system;
        let lowest =
            |beliefs: &Beliefs| beliefs.0.iter().map(|belief| belief.values(dead_end, variable).signed(sign).low).min();
        let part = |beliefs: &Beliefs, values: Interval| {
            Beliefs(
                beliefs.0.iter().filter_map(|belief| belief.part(dead_end, variable, values.signed(sign))).collect(),
            )
        };
        let moves_it = |belief: &Belief, way: TransitionId| {
            let moves = |term: &Term| !term.moved(belief.values(dead_end, variable), sign).is_empty();
            !dead_end.fatal[way] && system.transitions[way].term(variable).is_some_and(moves)
        };
        let moved_by = |id: TransitionId| {
            system.transitions[id]
                .term(variable)
                .map_or(Interval::EMPTY, |term| term.moved(Interval::ALL, sign).signed(sign))
        };
        let mut deals = self.deals_for(variable, sign);
        let mut failed = FxHashSet::default();
        let mut done = Beliefs::default();
        let mut open = Beliefs::from(belief);
        loop {
            done.extend(part(&open, Interval::at_least(least)).0);
            open = part(&open, Interval::at_most(least - 1));
            let Some(worst) = lowest(&open) else { break };
            let place =
                deals.iter().position(|deal| moved_by(deal[0]).contains(worst) && !failed.contains(&deal[0]))?;
            let moved = moved_by(deals[place][0]);
            match self.take(part(&open, moved), &deals[place], &moves_it) {
                Some(after) if lowest(&after).is_none_or(|now| now > worst) => {
                    open = part(&open, Interval::at_least(moved.high + 1));
                    open.extend(after.0);
                    deals[..=place].rotate_right(1);
                }
                _ => _ = failed.insert(deals[place][0]),
            }
        }
        self.deals.insert((variable, sign), deals);
        Some(done)
    }

    /// The deals that move a variable this way within the dead end. An income comes before a trade, and the near before the far.
    fn deals_for(&mut self, variable: VariableIndex, sign: i64) -> Vec<Deal> {
        if let Some(known) = self.deals.get(&(variable, sign)) {
            return known.clone();
        }
        let system = self.scope.system;
        let bounds = self.dead_end.bounds();
        let moves_it = |&id: &TransitionId| {
            let moves = |term: &Term| !term.moved(bounds[variable], sign).is_empty();
            self.dead_end.inner[id]
                && !self.dead_end.fatal[id]
                && system.transitions[id].term(variable).is_some_and(moves)
        };
        let mut movers: Vec<TransitionId> = system.writers[variable].iter().copied().filter(moves_it).collect();
        let from_anchor = self.distances(&[self.node_of[self.dead_end.history.point]], Direction::Outgoing);
        movers.sort_by_cached_key(|&id| {
            let transition = &system.transitions[id];
            let distance =
                from_anchor.get(&self.node_of[transition.from]).map_or(usize::MAX, |way| way + self.trouble(id));
            (system.prices_of(id, variable), distance, Reverse(transition.gain(variable) * sign))
        });
        self.effort += movers.len();
        let mut alike: IndexMap<_, Vec<TransitionId>, FxBuildHasher> = IndexMap::default();
        for id in movers {
            let transition = &system.transitions[id];
            let guard = transition.term(variable).map(|term| term.guard);
            alike.entry((guard, Vec::from_iter(transition.updates()))).or_default().push(id);
        }
        let deals: Vec<Deal> = alike.into_values().map(Deal::from).collect();
        self.deals.insert((variable, sign), deals.clone());
        deals
    }

    /// A guess at how hard it is to take a transition.
    fn trouble(&self, id: TransitionId) -> usize {
        let bounds = self.dead_end.bounds();
        let terms = &self.transition(id).terms;
        let guards = terms.iter().filter(|term| !term.guard.covers(bounds[term.variable]));
        // What does not swing cannot be helped.
        let obstacles: usize =
            guards.map(|term| if self.dead_end.swings[term.variable].is_empty() { 16 } else { 4 }).sum();
        1 + obstacles + 4 * usize::from(self.transition(id).has_loss())
    }

    /// Gets to one of these nodes.
    fn walk(&mut self, belief: Belief, goals: Vec<usize>) -> Option<Beliefs> {
        let distances = self.distances_to(goals);
        let distance_of = |belief: &Belief| distances.get(&belief.node).copied().unwrap_or(usize::MAX);
        let mut visits: FxHashMap<usize, usize> = FxHashMap::default();
        let mut beliefs = Beliefs::from(belief);
        loop {
            // The furthest goes first, so that those that meet on the way are joined.
            beliefs.0.sort_by_key(distance_of);
            let Some(belief) = beliefs.0.pop_if(|belief| distance_of(belief) > 0) else { return Some(beliefs) };
            let visit = visits.entry(belief.node).or_default();
            *visit += 1;
            // Most actions can end in several menus, of which any will do. Only if that leads in a circle is one insisted on.
            let is_patient = match *visit {
                1 => [true, false],
                ..=MOST_VISITS => [false, true],
                _ => return None,
            };
            beliefs.extend(is_patient.into_iter().find_map(|is_patient| self.step(&belief, &distances, is_patient))?.0);
        }
    }

    /// Takes an action that leads nearer to a goal. If it `is_patient`, a detour through a conversation will do too.
    fn step(&mut self, belief: &Belief, distances: &Distances, is_patient: bool) -> Option<Beliefs> {
        let system = self.scope.system;
        let node_of = self.node_of;
        let fatal = &self.dead_end.fatal;
        let distance = *distances.get(&belief.node)?;
        let distance_after = |id: TransitionId| distances.get(&node_of[system.transitions[id].to]).copied();
        let gets_nearer = |id: TransitionId| distance_after(id).is_some_and(|after| after < distance);
        let is_detour = |id: TransitionId| {
            let Transition { from, to, .. } = system.transitions[id];
            distance_after(id).is_some() && (system.is_within(from) || from != to && !system.is_zone(to))
        };
        let serves = |_: &Belief, id: TransitionId| !fatal[id] && (gets_nearer(id) || is_patient && is_detour(id));
        let crossings = self.crossings.edges(belief.node.into()).map(|edge| *edge.weight());
        let mut crossings: Vec<TransitionId> = crossings.filter(|&id| gets_nearer(id)).collect();
        self.effort += crossings.len();
        crossings.sort_by_cached_key(|&id| (distance_after(id).map(|after| after + self.trouble(id)), id));
        let mut actions = FxHashSet::default();
        crossings.retain(|&id| actions.insert(system.transitions[id].siblings.start));
        crossings.into_iter().take(MOST_CROSSINGS).find_map(|id| self.take(belief.clone().into(), &[id], &serves))
    }

    fn distances_to(&mut self, mut goals: Vec<usize>) -> Distances {
        goals.sort_unstable();
        goals.dedup();
        if let Some(known) = self.distances.get(&goals) {
            return known.clone();
        }
        let distances = Rc::new(self.distances(&goals, Direction::Incoming));
        self.distances.insert(goals, distances.clone());
        distances
    }

    /// What it costs to get from these nodes to each other, or, against the `direction` of play, to them.
    fn distances(&mut self, ends: &[usize], direction: Direction) -> FxHashMap<usize, usize> {
        self.effort += self.crossings.edge_count() / 2;
        let mut distances = FxHashMap::default();
        let mut queue: BinaryHeap<_> = ends.iter().map(|&end| Reverse((0, end))).collect();
        while let Some(Reverse((distance, node))) = queue.pop() {
            if distances.contains_key(&node) {
                continue;
            }
            distances.insert(node, distance);
            for edge in self.crossings.edges_directed(NodeIndex::new(node), direction) {
                let next = if direction == Direction::Incoming { edge.source() } else { edge.target() };
                queue.push(Reverse((distance + self.trouble(*edge.weight()), next.index())));
            }
        }
        distances
    }
}
