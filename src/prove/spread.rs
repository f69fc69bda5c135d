//! Spreads sets of states along the model's links until nothing grows: forward to all that can be
//! reached, or backward to all from which a target can be.

use petgraph::graph::{DiGraph, NodeIndex};

use super::diagram::{Diagram, Index, Set};
use super::model::{Deed, Link, Model, Outcome, PointId, Via};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heading {
    Forward,
    /// To the states from which the target may be reachable.
    MayReach,
    /// To those from which it surely is.
    CanReach,
}

/// One set of states for each point.
pub struct Spread {
    pub sets: Vec<Set>,
    /// For each point between actions, each time that its set grew. Kept only going backward.
    history: Vec<Vec<Growth>>,
}

#[derive(Clone, Copy)]
struct Growth {
    time: usize,
    set: Set,
    deed: Option<Deed>,
}

impl Spread {
    /// When a state joined, and by which deed: none for the target itself. Some outcome of that deed joined earlier.
    pub fn rank(&self, diagram: &Diagram, point: PointId, state: &[Index]) -> Option<(usize, Option<Deed>)> {
        let history = &self.history[point];
        history
            .get(history.partition_point(|growth| !diagram.contains(growth.set, state)))
            .map(|growth| (growth.time, growth.deed))
    }
}

struct Spreader<'a, 'b> {
    model: &'a Model<'a>,
    diagram: &'a mut Diagram<'b>,
    heading: Heading,
    /// No set grows past these.
    bounds: Option<&'a [Set]>,
    /// For each point, the links along which its set spreads, each with the set that last went along it.
    outlets: Vec<Vec<(&'a Link, Set)>>,
    component_of: Vec<usize>,
    is_busy: Vec<bool>,
    time: usize,
    spread: Spread,
}

/// The result is incomplete if the diagram is exhausted afterwards.
pub fn spread(
    model: &Model,
    diagram: &mut Diagram,
    heading: Heading,
    seeds: Vec<Set>,
    bounds: Option<&[Set]>,
) -> Spread {
    let links = if heading == Heading::CanReach && !model.doubts.is_empty() { &model.certain } else { &model.possible };
    let count = model.points.len();
    let (mut outlets, mut graph) = (vec![Vec::new(); count], DiGraph::<(), ()>::with_capacity(count, links.len()));
    (0..count).for_each(|_| _ = graph.add_node(()));
    for link in links
        .iter()
        .filter(|link| bounds.is_none_or(|bounds| !bounds[link.from].is_empty() && !bounds[link.to].is_empty()))
    {
        let (source, target) = ends(link, heading);
        outlets[source].push((link, Set::EMPTY));
        graph.add_edge(NodeIndex::new(source), NodeIndex::new(target), ());
    }
    let components = petgraph::algo::kosaraju_scc(&graph);
    let mut component_of = vec![0; count];
    components
        .iter()
        .enumerate()
        .for_each(|(id, component)| component.iter().for_each(|point| component_of[point.index()] = id));
    let history = seeds.iter().map(|&set| vec![Growth { time: 0, set, deed: None }]).collect();
    let spread = Spread { sets: seeds, history };
    let mut spreader = Spreader {
        model,
        diagram,
        heading,
        bounds,
        outlets,
        component_of,
        is_busy: vec![false; count],
        time: 0,
        spread,
    };
    // Each part of the game with no way back is finished before the next is begun.
    for component in components.iter().rev() {
        let mut points: Vec<PointId> = component.iter().map(|point| point.index()).collect();
        points.sort_unstable();
        points.iter().for_each(|&point| spreader.settle(point));
        for &point in &points {
            (0..spreader.outlets[point].len()).for_each(|outlet| _ = spreader.pour(point, outlet));
        }
    }
    spreader.spread
}

fn ends(link: &Link, heading: Heading) -> (PointId, PointId) {
    if heading == Heading::Forward { (link.from, link.to) } else { (link.to, link.from) }
}

impl Spreader<'_, '_> {
    /// Follows each link as far as it leads, and again while that brings anything back, before it
    /// tries the next. So each part of the game is played out on all that the others have given,
    /// and the sets never record how far several parts have got relative to one another.
    fn settle(&mut self, point: PointId) {
        self.is_busy[point] = true;
        let mut settled = Set::EMPTY;
        while settled != self.spread.sets[point] && !self.diagram.is_exhausted() {
            settled = self.spread.sets[point];
            for outlet in 0..self.outlets[point].len() {
                let target = ends(self.outlets[point][outlet].0, self.heading).1;
                while self.component_of[target] == self.component_of[point] && self.pour(point, outlet) {
                    if !self.is_busy[target] {
                        self.settle(target);
                    }
                }
            }
        }
        self.is_busy[point] = false;
    }

    /// Sends a point's set along one link, and says whether the set at its end grew.
    fn pour(&mut self, point: PointId, outlet: usize) -> bool {
        let (set, (link, last)) = (self.spread.sets[point], &mut self.outlets[point][outlet]);
        if std::mem::replace(last, set) == set {
            return false;
        }
        let (link, target) = (*link, ends(link, self.heading).1);
        let poured = match link.via {
            Via::Relation(relation) if self.heading == Heading::Forward => self.diagram.image(set, relation),
            Via::Relation(relation) => self.diagram.preimage(set, relation),
            Via::Doubt(doubt) => self.in_every_case(&self.model.doubts[doubt]),
        };
        let poured = self.bounds.map_or(poured, |bounds| self.diagram.intersection(poured, bounds[target]));
        let grown = self.diagram.union(self.spread.sets[target], poured);
        if grown == self.spread.sets[target] || self.diagram.is_exhausted() {
            return false;
        }
        self.spread.sets[target] = grown;
        self.time += 1;
        if self.heading != Heading::Forward && link.deed.is_some() {
            self.spread.history[target].push(Growth { time: self.time, set: grown, deed: link.deed });
        }
        true
    }

    fn in_every_case(&mut self, alternatives: &[Outcome]) -> Set {
        alternatives.iter().fold(Set::ALL, |all, alternative| {
            let mut some = Set::EMPTY;
            for &(to, relation) in alternative.sure.iter().filter(|_| !all.is_empty()) {
                let before = self.diagram.preimage(self.spread.sets[to], relation);
                some = self.diagram.union(some, before);
            }
            for doubt in &alternative.doubts {
                let before = self.in_every_case(doubt);
                some = self.diagram.union(some, before);
            }
            self.diagram.intersection(all, some)
        })
    }
}
