//! Every state that play can get to, found breadth first, and the states from which the target can still be met.

use std::collections::{BTreeSet, VecDeque};

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::rpgmaker::{Game, Input, Notice, Status};
use crate::playtest::rpgmaker::{Course, Doubt, Expander, Leap, Slice};
use crate::prove::safeguard::Safeguard;
use crate::world::rpgmaker::{Owner, Site};

const BYTES_A_NODE: usize = 120;

/// What must stay possible.
#[derive(Clone, PartialEq)]
pub enum Target {
    /// The manifest's goal, or else a return to the title.
    Ending,
    /// To act, and to leave any map but these.
    Freedom(Vec<u32>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// The player has control.
    Free,
    /// Something asks, or a scene runs.
    Held,
    Won,
    /// A game over, or a title that is not the goal.
    Over,
    Crashed,
}

pub struct Node {
    pub kind: Kind,
    pub map: u32,
    /// The node before it on a shortest way, the leap from there, and which outcome of chance that had.
    pub parent: Option<(u32, Leap, u32)>,
}

/// A leap that met an open condition. The player can count only on what holds of all its outcomes.
#[derive(Clone)]
struct Fork {
    from: u32,
    outcomes: Vec<u32>,
}

pub struct Graph<'a, 'e> {
    course: &'a Course<'e>,
    pub expander: Expander<'a, 'e>,
    pub start: Game<'e>,
    pub nodes: Vec<Node>,
    numbers: FxHashMap<u64, u32>,
    /// The player can bring each of these about, with luck.
    edges: Vec<(u32, u32)>,
    forks: Vec<Fork>,
    /// Where the player can set off one of these pages, nothing else is tried first.
    pub yielding: FxHashSet<Owner>,
    /// Only these games are kept. Any other is played again from the start.
    waiting: VecDeque<(u32, Game<'e>)>,
    waiting_bytes: usize,
    /// Every command that has run.
    pub commands: FxHashSet<Site>,
    /// The lists that changed something while the player only waited.
    pub timed: BTreeSet<Owner>,
    /// The first node in which each of the manifest's `always` conditions fails, by the condition's place in the list.
    pub breaches: Vec<(usize, u32)>,
}

fn bytes_of(game: &Game) -> usize {
    game.state.scene.bytes() + game.facts.bytes()
}

impl<'a, 'e> Graph<'a, 'e> {
    pub fn new(course: &'a Course<'e>, slice: &'a Slice, start: Game<'e>) -> Graph<'a, 'e> {
        let mut graph = Graph {
            course,
            expander: Expander::new(course, slice),
            start: start.clone(),
            nodes: vec![Node { kind: Kind::Held, map: start.state.scene.map, parent: None }],
            numbers: FxHashMap::default(),
            edges: Vec::new(),
            forks: Vec::new(),
            yielding: FxHashSet::default(),
            waiting: VecDeque::new(),
            waiting_bytes: bytes_of(&start),
            commands: FxHashSet::default(),
            timed: BTreeSet::new(),
            breaches: Vec::new(),
        };
        graph.waiting.push_back((0, start));
        graph
    }

    pub fn is_complete(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.waiting_bytes + (self.nodes.len() + self.forks.len()) * BYTES_A_NODE + size_of_val(&self.edges[..])
    }

    /// Plays every leap from the nearest state that has not had that yet.
    pub fn expand_next(&mut self) -> Result<(), Doubt> {
        let Some((from, mut game)) = self.waiting.pop_front() else { return Ok(()) };
        self.waiting_bytes -= bytes_of(&game);
        // A new game has not yet run what begins by itself.
        let leaps = if from == 0 { vec![Leap::Send(Input::Wait)] } else { self.expander.leaps(&mut game)? };
        if let Some(&clearing) = leaps.iter().find(|&&leap| self.clears_the_way(&mut game, leap)) {
            let outcomes = self.take(from, &mut game, clearing)?;
            if !outcomes.contains(&from) {
                return Ok(());
            }
        }
        for leap in leaps {
            self.take(from, &mut game, leap)?;
        }
        Ok(())
    }

    fn clears_the_way(&self, game: &mut Game, leap: Leap) -> bool {
        let (Leap::SetOff(index, _) | Leap::Meet(index)) = leap else { return false };
        game.machine().page_of(index).is_some_and(|(page, _)| self.yielding.contains(&page))
    }

    /// Enters the outcomes of a leap, and gives their numbers.
    fn take(&mut self, from: u32, game: &mut Game<'e>, leap: Leap) -> Result<Vec<u32>, Doubt> {
        let mut listener = |notice| {
            if let Notice::Command { site, .. } = notice {
                self.commands.insert(site);
            }
        };
        let games = self.expander.outcomes(game, leap, &mut listener)?;
        let mut outcomes: Vec<u32> =
            (0..).zip(games).map(|(outcome, after)| self.enter(after, (from, leap, outcome))).collect();
        outcomes.sort_unstable();
        outcomes.dedup();
        if outcomes != [from] && matches!(leap, Leap::Wait) {
            self.timed.extend(self.expander.running_by_themselves(game));
        }
        if self.expander.has_forked && outcomes.len() > 1 && Safeguard::OpenConditions.holds() {
            self.forks.push(Fork { from, outcomes: outcomes.clone() });
            return Ok(outcomes);
        }
        for &to in outcomes.iter().filter(|&&to| to != from) {
            let mut own_edges = self.edges.iter().rev().take_while(|edge| edge.0 == from);
            if !own_edges.any(|edge| edge.1 == to) {
                self.edges.push((from, to));
            }
        }
        Ok(outcomes)
    }

    pub fn maps(&self) -> BTreeSet<u32> {
        self.nodes.iter().map(|node| node.map).collect()
    }

    fn enter(&mut self, mut game: Game<'e>, parent: (u32, Leap, u32)) -> u32 {
        let next = self.nodes.len() as u32;
        let number = *self.numbers.entry(self.expander.fingerprint(&mut game)).or_insert(next);
        if number != next {
            return number;
        }
        let kind = match game.status() {
            _ if self.course.is_ending(&game) => Kind::Won,
            Status::Ready => Kind::Free,
            Status::Crash(_) => Kind::Crashed,
            status if status.is_final() => Kind::Over,
            _ => Kind::Held,
        };
        self.nodes.push(Node { kind, map: game.state.scene.map, parent: Some(parent) });
        for condition in self.course.breached(&game) {
            if self.breaches.iter().all(|&(known, _)| known != condition) {
                self.breaches.push((condition, number));
            }
        }
        if matches!(kind, Kind::Free | Kind::Held) {
            self.waiting_bytes += bytes_of(&game);
            self.waiting.push_back((number, game));
        }
        number
    }

    pub fn number_of(&mut self, game: &mut Game<'e>) -> Option<u32> {
        self.numbers.get(&self.expander.fingerprint(game)).copied()
    }

    /// The nodes from which the target can be met, as far as the search has come: one that still waits may meet it.
    pub fn hopeful(&self, target: &Target) -> FixedBitSet {
        let mut seeds: Vec<u32> = self.waiting.iter().map(|&(number, _)| number).collect();
        for (number, node) in (0..).zip(&self.nodes) {
            let meets_it = match (target, node.kind) {
                (_, Kind::Won) | (Target::Freedom(_), Kind::Over) => true,
                (Target::Freedom(first_maps), Kind::Free) => first_maps.contains(&node.map),
                _ => false,
            };
            seeds.extend(meets_it.then_some(number));
        }
        let mut forks = self.forks.clone();
        if let Target::Freedom(_) = target {
            let node = |number: u32| &self.nodes[number as usize];
            let leaves = |from: u32, to: u32| node(from).kind == Kind::Free && node(from).map != node(to).map;
            seeds.extend(self.edges.iter().filter(|&&(from, to)| leaves(from, to)).map(|&(from, _)| from));
            for Fork { from, outcomes } in &mut forks {
                outcomes.retain(|&to| !leaves(*from, to));
                seeds.extend(outcomes.is_empty().then_some(*from));
            }
        }
        self.leading_to(seeds, &forks)
    }

    /// The nearest node in which the player is still in the game, and can no longer meet the target.
    pub fn first_stuck(&self, hopeful: &FixedBitSet) -> Option<u32> {
        // A scene that can only end in a game over leaves nobody stuck.
        let ends = (0..).zip(&self.nodes).filter(|(_, node)| node.kind != Kind::Held).map(|(number, _)| number);
        let lets_go = self.leading_to(ends.collect(), &self.forks);
        let is_stuck = |&number: &usize| match self.nodes[number].kind {
            Kind::Free | Kind::Crashed => true,
            Kind::Held => !lets_go.contains(number),
            Kind::Won | Kind::Over => false,
        };
        hopeful.zeroes().find(is_stuck).map(|number| number as u32)
    }

    fn leading_to(&self, mut seeds: Vec<u32>, forks: &[Fork]) -> FixedBitSet {
        let mut forks_into: FxHashMap<u32, Vec<&Fork>> = FxHashMap::default();
        for fork in forks {
            for &to in &fork.outcomes {
                forks_into.entry(to).or_default().push(fork);
            }
        }
        let mut backward: Vec<(u32, u32)> = self.edges.iter().map(|&(from, to)| (to, from)).collect();
        backward.sort_unstable();
        let mut reached = FixedBitSet::with_capacity(self.nodes.len());
        while let Some(number) = seeds.pop() {
            if !reached.put(number as usize) {
                let first = backward.partition_point(|&(to, _)| to < number);
                seeds.extend(backward[first..].iter().take_while(|&&(to, _)| to == number).map(|&(_, from)| from));
                let is_sure = |fork: &&&Fork| fork.outcomes.iter().all(|&to| reached.contains(to as usize));
                seeds.extend(forks_into.get(&number).into_iter().flatten().filter(is_sure).map(|fork| fork.from));
            }
        }
        reached
    }

    /// The nodes of a shortest way to this one, without the start.
    pub fn way_to(&self, mut number: u32) -> Vec<u32> {
        let mut way = Vec::new();
        while let Some((parent, ..)) = self.nodes[number as usize].parent {
            way.push(number);
            number = parent;
        }
        way.reverse();
        way
    }

    pub fn game_at(&mut self, number: u32) -> Option<Game<'e>> {
        let mut game = self.start.clone();
        for node in self.way_to(number) {
            let (_, leap, outcome) = self.nodes[node as usize].parent?;
            game = self.expander.outcomes(&game, leap, &mut drop).ok()?.into_iter().nth(outcome as usize)?;
        }
        Some(game)
    }

    /// For a game that play may never get to. It says no if a short search finds no way.
    pub fn can_still_win(&mut self, game: Game<'e>, hopeful: &FixedBitSet) -> bool {
        const MOST_STATES: usize = 200;
        let mut seen = FxHashSet::default();
        let mut waiting = VecDeque::from([game]);
        while let Some(mut game) = waiting.pop_front().filter(|_| seen.len() < MOST_STATES) {
            let fingerprint = self.expander.fingerprint(&mut game);
            let known = self.numbers.get(&fingerprint);
            if self.course.is_ending(&game) || known.is_some_and(|&number| hopeful.contains(number as usize)) {
                return true;
            }
            if known.is_none() && !game.status().is_final() && seen.insert(fingerprint) {
                for leap in self.expander.leaps(&mut game).unwrap_or_default() {
                    waiting.extend(self.expander.outcomes(&game, leap, &mut drop).unwrap_or_default());
                }
            }
        }
        false
    }
}
