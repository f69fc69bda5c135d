//! The game as a graph of control points, whose links are relations on the tracked cells.
//!
//! `sketch`, `zones` and `control` say what the points are, for every method. The rest serves the search on diagrams:
//! `layout`, `order` and `domain` encode the cells, and `learn` finds each link by running the engine on a `probe`.

mod control;
mod domain;
mod layout;
mod learn;
mod order;
mod probe;
mod sketch;
mod zones;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

pub use control::{Control, ControlPoint, LearningMedium, PointId, WON};
pub use domain::{Held, WIDEST, Widening};
use learn::{Branches, Learner};
pub use probe::{outcomes, sole_cell, truth_with};
pub use sketch::Sketch;
pub use zones::{Attempt, Spot, ZoneId};

use super::budget::{Budget, Exhausted};
use super::diagram::{Diagram, Relation, Term};
use crate::engine::Scene;
use crate::script::{EntityId, NodeId, QuestId, StageId};

/// Something that can be seen to happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sight {
    Entity(EntityId),
    Node(NodeId),
    Stage(QuestId, StageId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub from: PointId,
    pub to: PointId,
    /// `None` within an action.
    pub attempt: Option<Attempt>,
    pub via: Via,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Via {
    Relation(Relation),
    /// One of [`Model::uncertainties`], of which this link's end is one possible end.
    Uncertainty(usize),
}

/// Links to several points, one of which the player can make sure of.
#[derive(Debug, Default)]
pub struct Outcome {
    pub sure: Vec<(PointId, Relation)>,
    /// Each lists alternatives, of which the real value of "many" picks one. The player has no say in that.
    pub uncertainties: Vec<Vec<Outcome>>,
}

#[derive(Default)]
pub struct Model<'w> {
    pub points: IndexSet<ControlPoint<'w>, FxBuildHasher>,
    /// What can be done at each point between actions.
    pub attempts: Vec<Vec<Attempt>>,
    /// Every transition that some real state may have.
    pub possible: Vec<Link>,
    /// The transitions that every real state has, whatever "many" is in it. Empty if there are no `uncertainties`.
    pub certain: Vec<Link>,
    pub uncertainties: Vec<Vec<Outcome>>,
    /// A sight is seen if some state at the point is in the domain of the relation.
    pub sights: Vec<(PointId, Relation, Sight)>,
}

/// Roughly what a point takes, with its links and the sets that searches keep for it.
const BYTES_A_POINT: usize = 2048;

impl<'w> Model<'w> {
    pub fn learn(
        sketch: &Sketch<'_, 'w>,
        start: Spot,
        diagram: &mut Diagram,
        budget: &Budget,
    ) -> Result<Model<'w>, Exhausted> {
        let first = sketch.between_actions(&Scene::at(start.0, start.1));
        let mut model = Model { points: ControlPoint::ENDS.into_iter().chain([first]).collect(), ..Model::default() };
        let mut learner = Learner::new(sketch, budget);
        let mut depths = 0;
        while let Some(point) = model.points.get_index(model.attempts.len()).cloned() {
            depths += if let ControlPoint::Within(control) = &point { control.depth() } else { 0 };
            budget.check(model.points.len() * BYTES_A_POINT + depths * 64 + model.possible.len() * 256)?;
            let from = model.attempts.len();
            let (control, attempts) = match point {
                ControlPoint::Rest(scene) => {
                    (Control::at(scene.clone()), sketch.attempts(&scene).into_iter().map(Some).collect())
                }
                ControlPoint::Within(control) => (control, vec![None]),
                _ => Default::default(),
            };
            let mut known = IndexSet::new();
            for &attempt in &attempts {
                let branches = learner.learn(&control, attempt)?;
                model.add(from, attempt, &branches, &mut known, diagram);
            }
            model.attempts.push(attempts.into_iter().flatten().collect());
        }
        if model.uncertainties.is_empty() {
            model.certain.clear();
        }
        Ok(model)
    }

    /// Whether the points within actions form a loop.
    pub fn may_loop(&self) -> bool {
        let within =
            self.possible.iter().filter(|link| link.attempt.is_none()).map(|link| (link.from as u32, link.to as u32));
        petgraph::algo::toposort(&petgraph::graph::DiGraph::<(), ()>::from_edges(within), None).is_err()
    }

    /// `known` holds the links of this point so far: a second attempt that does just the same adds nothing.
    fn add(
        &mut self,
        from: PointId,
        attempt: Option<Attempt>,
        branches: &Branches<'w>,
        known: &mut IndexSet<(bool, PointId, Relation)>,
        diagram: &mut Diagram,
    ) {
        let mut leaves = Vec::new();
        all_leaves(branches, &mut leaves);
        let link = |(to, relation)| Link { from, to, attempt, via: Via::Relation(relation) };
        let possible = self.relations(leaves.iter().copied(), diagram);
        let outcome = if branches.uncertainties.is_empty() {
            Outcome { sure: possible.clone(), uncertainties: Vec::new() }
        } else {
            self.outcome(branches, diagram)
        };
        self.certain
            .extend(outcome.sure.into_iter().filter(|&(to, relation)| known.insert((true, to, relation))).map(link));
        for uncertainty in outcome.uncertainties {
            let mut ends = IndexSet::new();
            for alternative in uncertainty.iter() {
                alternative.ends(&mut ends);
            }
            self.certain.extend(ends.into_iter().map(|to| Link {
                from,
                to,
                attempt,
                via: Via::Uncertainty(self.uncertainties.len()),
            }));
            self.uncertainties.push(uncertainty);
        }
        self.possible
            .extend(possible.into_iter().filter(|&(to, relation)| known.insert((false, to, relation))).map(link));
        let mut seen: IndexMap<Sight, Vec<&[Term]>> = IndexMap::new();
        for (trace, _) in leaves.iter() {
            for &sight in &trace.sights {
                seen.entry(sight).or_default().push(&trace.terms);
            }
        }
        self.sights.extend(seen.into_iter().map(|(sight, terms)| (from, diagram.relation(&terms), sight)));
    }

    fn relations<'a>(
        &mut self,
        leaves: impl Iterator<Item = &'a (probe::Trace, ControlPoint<'w>)>,
        diagram: &mut Diagram,
    ) -> Vec<(PointId, Relation)>
    where
        'w: 'a,
    {
        let mut ends: IndexMap<PointId, Vec<&[Term]>> = IndexMap::new();
        for (trace, point) in leaves {
            let to = self.points.get_index_of(point).unwrap_or_else(|| self.points.insert_full(point.clone()).0);
            ends.entry(to).or_default().push(&trace.terms);
        }
        ends.into_iter().map(|(to, terms)| (to, diagram.relation(&terms))).collect()
    }

    fn outcome(&mut self, branches: &Branches<'w>, diagram: &mut Diagram) -> Outcome {
        let sure = self.relations(branches.leaves.iter(), diagram);
        Outcome {
            sure,
            uncertainties: branches
                .uncertainties
                .iter()
                .map(|uncertainty| uncertainty.iter().map(|branches| self.outcome(branches, diagram)).collect())
                .collect(),
        }
    }
}

fn all_leaves<'a, 'w>(branches: &'a Branches<'w>, leaves: &mut Vec<&'a (probe::Trace, ControlPoint<'w>)>) {
    leaves.extend(&branches.leaves);
    for alternative in branches.uncertainties.iter().flatten() {
        all_leaves(alternative, leaves);
    }
}

impl Outcome {
    pub fn relations(&self, found: &mut Vec<Relation>) {
        found.extend(self.sure.iter().map(|&(_, relation)| relation));
        for alternative in self.uncertainties.iter().flatten() {
            alternative.relations(found);
        }
    }

    fn ends(&self, ends: &mut IndexSet<PointId>) {
        ends.extend(self.sure.iter().map(|&(to, _)| to));
        for alternative in self.uncertainties.iter().flatten() {
            alternative.ends(ends);
        }
    }
}
