//! Spreads sets of states along the model's links until nothing grows: forward to all that can be
//! reached, or backward to all from which a target can be.

use super::diagram::{Diagram, Index, Mark, Set};
use super::model::{Deed, Link, Model, Outcome, Point, PointId, Via};
use super::network::Network;

#[derive(Clone, Copy, Debug)]
pub enum Heading<'a> {
    Forward,
    /// To the states, among these, from which the target may be reachable.
    MayReach(&'a [Set]),
    /// To those from which it surely is.
    CanReach(&'a [Set]),
}

/// One set of states for each point.
pub struct Spread {
    pub sets: Vec<Set>,
    /// For each point between actions, each time that its set grew. Kept only for [`Heading::CanReach`].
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

#[derive(Clone, Copy)]
struct Outlet<'a> {
    link: &'a Link,
    target: PointId,
    /// When the set that last went along it came about.
    poured: usize,
}

/// How many outlets before one that has brought something back are tried again at once.
const NEIGHBOURS: usize = 8;

struct Spreader<'a, 'b> {
    model: &'a Model<'a>,
    network: &'a Network,
    diagram: &'a mut Diagram<'b>,
    heading: Heading<'a>,
    /// For each point, the links along which its set spreads.
    outlets: Vec<Vec<Outlet<'a>>>,
    /// For each point, its outlets that are on a loop which changes only resources: an income, an inn.
    refills: Vec<Vec<usize>>,
    /// For each point, how many links and seeds feed it.
    inlets: Vec<usize>,
    /// For each point, when its set last grew, and when the set came about with which all its outlets were last followed.
    grown: Vec<usize>,
    settled: Vec<usize>,
    mark: Mark,
    is_busy: Vec<bool>,
    time: usize,
    spread: Spread,
}

/// The result is incomplete if the diagram is exhausted afterwards.
pub fn spread(model: &Model, network: &Network, diagram: &mut Diagram, heading: Heading, seeds: Vec<Set>) -> Spread {
    let (count, is_careful) = (seeds.len(), matches!(heading, Heading::CanReach(_)) && !model.doubts.is_empty());
    let (mut outlets, mut refills) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    let mut inlets: Vec<usize> = seeds.iter().map(|seed| usize::from(!seed.is_empty())).collect();
    let links = if is_careful { &model.certain } else { &model.possible };
    let mut links: Vec<_> = links.iter().zip(&network.refills[usize::from(is_careful)]).collect();
    if !matches!(heading, Heading::Forward) {
        links.reverse();
    }
    for (link, &is_refill) in links {
        let (source, target) = match heading {
            Heading::Forward => (link.from, link.to),
            Heading::MayReach(within) | Heading::CanReach(within) if within[link.from].is_empty() => continue,
            Heading::MayReach(_) | Heading::CanReach(_) => (link.to, link.from),
        };
        let is_needless = matches!(heading, Heading::Forward) && network.blur.is_some();
        refills[source].extend((is_refill && !is_needless).then_some(outlets[source].len()));
        outlets[source].push(Outlet { link, target, poured: 0 });
        inlets[target] += 1;
    }
    let history = seeds.iter().map(|&set| vec![Growth { time: 0, set, deed: None }]).collect();
    let (grown, mark) = (seeds.iter().map(|seed| usize::from(!seed.is_empty())).collect(), diagram.mark());
    let (spread, settled, is_busy) = (Spread { sets: seeds, history }, vec![0; count], vec![false; count]);
    let mut spreader = Spreader {
        model,
        network,
        diagram,
        heading,
        outlets,
        refills,
        inlets,
        grown,
        settled,
        mark,
        is_busy,
        time: 1,
        spread,
    };
    // Each part of the game with no way back is finished before the next is begun.
    let components = network.components.members.iter();
    match heading {
        Heading::Forward => components.for_each(|points| spreader.finish(points)),
        _ => components.rev().for_each(|points| spreader.finish(points)),
    }
    spreader.spread
}

impl Spreader<'_, '_> {
    fn finish(&mut self, component: &[PointId]) {
        // Trips are made from the point with the most outlets. From any other, each trip would do all of that one's anew.
        let Some(&hub) = component.iter().max_by_key(|&&point| self.outlets[point].len()) else { return };
        while component.iter().any(|&point| self.is_unsettled(point)) {
            self.is_busy[hub] = true;
            component.iter().filter(|&&point| point != hub).for_each(|&point| self.settle(point));
            self.settle(hub);
        }
        for &point in component {
            (0..self.outlets[point].len()).for_each(|outlet| _ = self.pour(point, outlet));
        }
    }

    fn is_unsettled(&self, point: PointId) -> bool {
        self.settled[point] != self.grown[point] && !self.diagram.is_exhausted()
    }

    /// Follows each link as far as it leads, and again while that brings anything back, before it
    /// tries the next. So each part of the game is played out on all that the others have given,
    /// and the sets never record how far several parts have got relative to one another.
    fn settle(&mut self, point: PointId) {
        self.is_busy[point] = true;
        while self.is_unsettled(point) {
            self.refill(point);
            self.settled[point] = self.grown[point];
            for outlet in 0..self.outlets[point].len() {
                // Neighbouring outlets belong to one quest or dungeon, so each may unlock the others.
                let near = outlet.saturating_sub(NEIGHBOURS)..outlet;
                while self.follow(point, outlet)
                    && near.clone().rev().filter(|&near| self.follow(point, near)).count() > 0
                {}
            }
        }
        self.is_busy[point] = false;
    }

    /// Says whether that brought anything back to the point.
    fn follow(&mut self, point: PointId, outlet: usize) -> bool {
        let (before, target, component_of) =
            (self.grown[point], self.outlets[point][outlet].target, &self.network.components.of);
        while component_of[target] == component_of[point] && self.pour(point, outlet) {
            if !self.is_busy[target] {
                self.settle(target);
            }
            self.refill(point);
        }
        before != self.grown[point]
    }

    /// Plays incomes and inns out at once. Otherwise the sets would for a while record how much gold goes with which coins.
    fn refill(&mut self, point: PointId) {
        let mut grown = vec![point];
        while let Some(point) = grown.pop() {
            for index in 0..self.refills[point].len() {
                let outlet = self.refills[point][index];
                if self.pour(point, outlet) {
                    grown.push(self.outlets[point][outlet].target);
                }
            }
        }
    }

    /// Sends a point's set along one link, and says whether the set at its end grew.
    fn pour(&mut self, point: PointId, outlet: usize) -> bool {
        let Outlet { link, target, poured } = self.outlets[point][outlet];
        if poured == self.grown[point] {
            return false;
        }
        self.outlets[point][outlet].poured = self.grown[point];
        if self.diagram.needs_sweep() {
            self.sweep();
        }
        let set = self.spread.sets[point];
        let arriving = match (link.via, self.heading) {
            (Via::Relation(relation), Heading::Forward) => self.diagram.image(set, relation),
            (Via::Relation(relation), _) => self.diagram.preimage(set, relation),
            (Via::Doubt(doubt), _) => self.in_every_case(&self.model.doubts[doubt]),
        };
        let arriving = self.adjust(arriving, point, target);
        // Sets only grow, so what one link brings holds all that it brought before.
        let grown =
            if self.inlets[target] == 1 { arriving } else { self.diagram.union(self.spread.sets[target], arriving) };
        if grown == self.spread.sets[target] || self.diagram.is_exhausted() {
            return false;
        }
        self.spread.sets[target] = grown;
        self.time += 1;
        self.grown[target] = self.time;
        if matches!(self.heading, Heading::CanReach(_)) && link.deed.is_some() {
            self.spread.history[target].push(Growth { time: self.time, set: grown, deed: link.deed });
        }
        true
    }

    fn sweep(&mut self) {
        let Spread { sets, history } = &mut self.spread;
        self.diagram.sweep(
            self.mark,
            sets.iter_mut().chain(history.iter_mut().flatten().map(|growth| &mut growth.set)).collect(),
        );
    }

    /// Blurs what arrives going forward, and bounds what arrives going backward.
    fn adjust(&mut self, mut arriving: Set, source: PointId, target: PointId) -> Set {
        let (is_rest, component_of) =
            (matches!(self.model.points[target], Point::Rest(_)), &self.network.components.of);
        match (self.heading, &self.network.blur) {
            (Heading::Forward, Some(blur)) => {
                if component_of[source] != component_of[target] {
                    arriving = self.diagram.forget(arriving, blur.bygones[component_of[target]]);
                }
                if is_rest {
                    arriving = self.diagram.forget(arriving, blur.resources);
                    arriving = self.diagram.intersection(arriving, blur.alive);
                }
                arriving
            }
            (Heading::MayReach(within) | Heading::CanReach(within), _) => {
                self.diagram.intersection(arriving, within[target])
            }
            _ => arriving,
        }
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
