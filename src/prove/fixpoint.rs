//! Computes a least fixpoint: sends sets of states along the model's links until no set grows.
//!
//! Forward, that gives every reachable state. Backward, it gives every state from which a target can be reached.

use super::diagram::{Checkpoint, Diagram, Index, Set};
use super::model::{Attempt, ControlPoint, Link, Model, Outcome, PointId, Via};
use super::network::Network;

#[derive(Clone, Copy, Debug)]
pub enum Heading<'a> {
    Forward,
    /// Backward, within these sets, to the states from which the target can be reached for some value of "many".
    MayReach(&'a [Set]),
    /// Backward, within these sets, to the states from which it can be reached for every value of "many".
    CanReach(&'a [Set]),
}

/// One set of states for each point.
pub struct Fixpoint {
    pub sets: Vec<Set>,
    /// For each point between actions, each time that its set grew. Kept only for [`Heading::CanReach`].
    history: Vec<Vec<Growth>>,
}

#[derive(Clone, Copy)]
struct Growth {
    time: usize,
    set: Set,
    attempt: Option<Attempt>,
}

impl Fixpoint {
    /// When a state was added, and the attempt that takes it toward the target; none for the target itself.
    /// Some outcome of that attempt was added earlier, so following the attempts always gets there.
    pub fn rank(&self, diagram: &Diagram, point: PointId, state: &[Index]) -> Option<(usize, Option<Attempt>)> {
        let history = &self.history[point];
        history
            .get(history.partition_point(|growth| !diagram.contains(growth.set, state)))
            .map(|growth| (growth.time, growth.attempt))
    }
}

#[derive(Clone, Copy)]
struct Edge<'a> {
    link: &'a Link,
    target: PointId,
    /// The version of the source's set that was last sent along this edge. The edge is skipped until that set grows again.
    sent_version: usize,
}

/// When following an edge makes its own point's set grow, so many of the edges before it are tried again at once.
const NEIGHBOURS: usize = 8;

struct Solver<'a, 'b> {
    model: &'a Model<'a>,
    network: &'a Network,
    diagram: &'a mut Diagram<'b>,
    heading: Heading<'a>,
    /// For each point, the links along which its set is sent.
    edges: Vec<Vec<Edge<'a>>>,
    /// For each point, its edges that are on a loop which changes only resources: an income, an inn.
    refills: Vec<Vec<usize>>,
    /// For each point, how many links and seeds feed it.
    sources: Vec<usize>,
    /// For each point, the version of its set: the time at which it last grew.
    versions: Vec<usize>,
    /// For each point, the version that was last sent along all of its edges.
    settled_versions: Vec<usize>,
    checkpoint: Checkpoint,
    /// For each point, whether a call of `settle` for it is under way.
    is_busy: Vec<bool>,
    time: usize,
    fixpoint: Fixpoint,
}

/// The result is incomplete if the diagram is exhausted afterwards.
pub fn solve(model: &Model, network: &Network, diagram: &mut Diagram, heading: Heading, seeds: Vec<Set>) -> Fixpoint {
    let count = seeds.len();
    let needs_certainty = matches!(heading, Heading::CanReach(_)) && !model.uncertainties.is_empty();
    let mut edges = vec![Vec::new(); count];
    let mut refills = vec![Vec::new(); count];
    let mut sources: Vec<usize> = seeds.iter().map(|seed| usize::from(!seed.is_empty())).collect();
    let links = if needs_certainty { &model.certain } else { &model.possible };
    let mut links: Vec<_> = links.iter().zip(&network.refills[usize::from(needs_certainty)]).collect();
    if !matches!(heading, Heading::Forward) {
        links.reverse();
    }
    for (link, &is_refill) in links {
        let (source, target) = match heading {
            Heading::Forward => (link.from, link.to),
            Heading::MayReach(within) | Heading::CanReach(within) if within[link.from].is_empty() => continue,
            Heading::MayReach(_) | Heading::CanReach(_) => (link.to, link.from),
        };
        let is_needless = matches!(heading, Heading::Forward) && network.over_approximation.is_some();
        if is_refill && !is_needless {
            refills[source].push(edges[source].len());
        }
        edges[source].push(Edge { link, target, sent_version: 0 });
        sources[target] += 1;
    }
    let history = seeds.iter().map(|&set| vec![Growth { time: 0, set, attempt: None }]).collect();
    let versions = seeds.iter().map(|seed| usize::from(!seed.is_empty())).collect();
    let checkpoint = diagram.checkpoint();
    let fixpoint = Fixpoint { sets: seeds, history };
    let settled_versions = vec![0; count];
    let is_busy = vec![false; count];
    let mut solver = Solver {
        model,
        network,
        diagram,
        heading,
        edges,
        refills,
        sources,
        versions,
        settled_versions,
        checkpoint,
        is_busy,
        time: 1,
        fixpoint,
    };
    // Each part of the game with no way back is finished before the next is begun.
    let components = network.components.members.iter();
    match heading {
        Heading::Forward => {
            for points in components {
                solver.finish(points);
            }
        }
        _ => {
            for points in components.rev() {
                solver.finish(points);
            }
        }
    }
    solver.fixpoint
}

impl Solver<'_, '_> {
    fn finish(&mut self, component: &[PointId]) {
        // The point with the most edges is settled last and outermost. Otherwise every visit to it would follow all its edges anew.
        let Some(&hub) = component.iter().max_by_key(|&&point| self.edges[point].len()) else { return };
        while component.iter().any(|&point| self.is_unsettled(point)) {
            self.is_busy[hub] = true;
            for &point in component.iter().filter(|&&point| point != hub) {
                self.settle(point);
            }
            self.settle(hub);
        }
        for &point in component {
            for edge in 0..self.edges[point].len() {
                self.send(point, edge);
            }
        }
    }

    fn is_unsettled(&self, point: PointId) -> bool {
        self.settled_versions[point] != self.versions[point] && !self.diagram.is_exhausted()
    }

    /// Follows each link as far as it leads, and again while that brings anything back, before it
    /// tries the next. So each part of the game is played out on all that the others have given,
    /// and the sets never record how far several parts have got relative to one another.
    fn settle(&mut self, point: PointId) {
        self.is_busy[point] = true;
        while self.is_unsettled(point) {
            self.refill(point);
            self.settled_versions[point] = self.versions[point];
            for edge in 0..self.edges[point].len() {
                // Neighbouring edges belong to one quest or dungeon, so each may unlock the others.
                let near = edge.saturating_sub(NEIGHBOURS)..edge;
                while self.follow(point, edge) {
                    let mut has_grown = false;
                    for neighbour in near.clone().rev() {
                        has_grown |= self.follow(point, neighbour);
                    }
                    if !has_grown {
                        break;
                    }
                }
            }
        }
        self.is_busy[point] = false;
    }

    /// Sends a set along one edge within its component, and settles the far end. Says whether the point's own set grew.
    fn follow(&mut self, point: PointId, edge: usize) -> bool {
        let before = self.versions[point];
        let target = self.edges[point][edge].target;
        let component_of = &self.network.components.of;
        while component_of[target] == component_of[point] && self.send(point, edge) {
            if !self.is_busy[target] {
                self.settle(target);
            }
            self.refill(point);
        }
        before != self.versions[point]
    }

    /// Plays incomes and inns out at once. Otherwise the sets would for a while record how much gold goes with which coins.
    fn refill(&mut self, point: PointId) {
        let mut grown = vec![point];
        while let Some(point) = grown.pop() {
            for index in 0..self.refills[point].len() {
                let edge = self.refills[point][index];
                if self.send(point, edge) {
                    grown.push(self.edges[point][edge].target);
                }
            }
        }
    }

    /// Sends a point's set along one link, and says whether the set at its end grew.
    fn send(&mut self, point: PointId, edge: usize) -> bool {
        let Edge { link, target, sent_version } = self.edges[point][edge];
        if sent_version == self.versions[point] {
            return false;
        }
        self.edges[point][edge].sent_version = self.versions[point];
        if self.diagram.needs_sweep() {
            self.sweep();
        }
        let set = self.fixpoint.sets[point];
        let arriving = match (link.via, self.heading) {
            (Via::Relation(relation), Heading::Forward) => self.diagram.image(set, relation),
            (Via::Relation(relation), _) => self.diagram.preimage(set, relation),
            (Via::Uncertainty(uncertainty), _) => self.in_every_case(&self.model.uncertainties[uncertainty]),
        };
        let arriving = self.adjust(arriving, point, target);
        // Sets only grow, so what one link brings holds all that it brought before.
        let grown =
            if self.sources[target] == 1 { arriving } else { self.diagram.union(self.fixpoint.sets[target], arriving) };
        if grown == self.fixpoint.sets[target] || self.diagram.is_exhausted() {
            return false;
        }
        self.fixpoint.sets[target] = grown;
        self.time += 1;
        self.versions[target] = self.time;
        if matches!(self.heading, Heading::CanReach(_)) && link.attempt.is_some() {
            self.fixpoint.history[target].push(Growth { time: self.time, set: grown, attempt: link.attempt });
        }
        true
    }

    fn sweep(&mut self) {
        let Fixpoint { sets, history } = &mut self.fixpoint;
        self.diagram.sweep(
            self.checkpoint,
            sets.iter_mut().chain(history.iter_mut().flatten().map(|growth| &mut growth.set)).collect(),
        );
    }

    /// Going forward, over-approximates what arrives. Going backward, keeps only what is reachable.
    fn adjust(&mut self, mut arriving: Set, source: PointId, target: PointId) -> Set {
        let is_rest = matches!(self.model.points[target], ControlPoint::Rest(_));
        let component_of = &self.network.components.of;
        match (self.heading, &self.network.over_approximation) {
            (Heading::Forward, Some(over_approximation)) => {
                if component_of[source] != component_of[target] {
                    arriving = self.diagram.forget(arriving, over_approximation.dead_levels[component_of[target]]);
                }
                if is_rest {
                    arriving = self.diagram.forget(arriving, over_approximation.resources);
                    arriving = self.diagram.intersection(arriving, over_approximation.alive);
                }
                arriving
            }
            (Heading::MayReach(within) | Heading::CanReach(within), _) => {
                self.diagram.intersection(arriving, within[target])
            }
            _ => arriving,
        }
    }

    /// The states from which each of the alternatives can lead into the sets found so far.
    fn in_every_case(&mut self, alternatives: &[Outcome]) -> Set {
        alternatives.iter().fold(Set::ALL, |all, alternative| {
            let mut some = Set::EMPTY;
            for &(to, relation) in alternative.sure.iter().filter(|_| !all.is_empty()) {
                let before = self.diagram.preimage(self.fixpoint.sets[to], relation);
                some = self.diagram.union(some, before);
            }
            for uncertainty in &alternative.uncertainties {
                let before = self.in_every_case(uncertainty);
                some = self.diagram.union(some, before);
            }
            self.diagram.intersection(all, some)
        })
    }
}
