//! The shape of the model's graph: its components, its refills, and what an over-approximation may forget.

use fixedbitset::FixedBitSet;
use petgraph::graph::DiGraph;

use super::diagram::{Diagram, Levels, Set};
use super::model::{ControlPoint, Held, Link, Model, PointId, Sketch, Via};
use crate::engine::Cell;

/// Groups of points between which links lead both ways.
pub struct Components {
    /// The points of each group. No link leads to an earlier group.
    pub members: Vec<Vec<PointId>>,
    /// For each point, the index of its group.
    pub of: Vec<usize>,
}

impl Components {
    fn new<'a>(points: usize, links: impl Iterator<Item = &'a Link>) -> Components {
        let mut graph = DiGraph::<(), ()>::with_capacity(points, 0);
        for _ in 0..points {
            graph.add_node(());
        }
        graph.extend_with_edges(links.map(|link| (link.from as u32, link.to as u32)));
        let mut components = Components { members: Vec::new(), of: vec![0; points] };
        for component in petgraph::algo::kosaraju_scc(&graph).into_iter().rev() {
            for point in component.iter() {
                components.of[point.index()] = components.members.len();
            }
            components.members.push_mut(component.iter().map(|point| point.index()).collect()).sort_unstable();
        }
        components
    }
}

/// The levels whose values an over-approximate search forgets.
pub struct OverApproximation {
    /// Health and the currencies, which may be anything between actions.
    pub resources: Levels,
    /// The states in which health is not 0.
    pub alive: Set,
    /// For each component, the levels that nothing from there on asks about.
    pub dead_levels: Vec<Levels>,
}

pub struct Network {
    pub components: Components,
    /// For each of the model's possible links, and each certain one: whether it is on a loop that changes only resources.
    pub refills: [Vec<bool>; 2],
    pub over_approximation: Option<OverApproximation>,
}

impl Network {
    pub fn new(sketch: &Sketch, model: &Model, diagram: &mut Diagram, is_over_approximate: bool) -> Network {
        let support_of = diagram.supports();
        let points = model.points.len();
        let resources = sketch.layout.resources as usize;
        let changes_only_resources = |link: &Link| {
            let mut relations = Vec::new();
            match link.via {
                Via::Relation(relation) => relations.push(relation),
                Via::Uncertainty(uncertainty) => {
                    for alternative in model.uncertainties[uncertainty].iter() {
                        alternative.relations(&mut relations);
                    }
                }
            }
            relations.into_iter().all(|relation| support_of(relation).maximum() < Some(resources))
        };
        let loops = Components::new(points, model.possible.iter().filter(|link| changes_only_resources(link)));
        let refills = [&model.possible, &model.certain].map(|links| {
            links.iter().map(|link| loops.of[link.from] == loops.of[link.to] && changes_only_resources(link)).collect()
        });
        let components = Components::new(points, model.possible.iter());
        let over_approximation = is_over_approximate.then(|| {
            let layout = &sketch.layout;
            let levels = sketch.layout.columns.len();
            // Verdicts ask about quests in every state.
            let mut asked = FixedBitSet::with_capacity(levels);
            asked.extend(
                sketch.slice.targets.iter().filter_map(|&quest| Some(layout.level_of(Cell::Quest(quest))? as usize)),
            );
            let mut ahead = vec![asked; components.members.len()];
            let mut links: Vec<&Link> = model.possible.iter().collect();
            links.sort_by_key(|link| std::cmp::Reverse(components.of[link.from]));
            for link in links {
                let (Via::Relation(relation), onward) = (link.via, ahead[components.of[link.to]].clone()) else {
                    continue;
                };
                ahead[components.of[link.from]].extend(onward.ones().chain(support_of(relation).ones()));
            }
            let complement = |mut levels: FixedBitSet| {
                levels.toggle_range(..);
                diagram.levels(levels)
            };
            let dead_levels = ahead.into_iter().map(complement).collect();
            let alive = layout.level_of(Cell::Health).map(|level| {
                let domain = &layout.column(level).domain;
                (
                    level,
                    (0..domain.width() as u16)
                        .filter(|&index| Some(index) != domain.index_of(&Held::Whole(0)))
                        .collect(),
                )
            });
            OverApproximation {
                resources: diagram.levels((0..resources).collect()),
                alive: diagram.product(alive.into_iter().collect()),
                dead_levels,
            }
        });
        Network { components, refills, over_approximation }
    }
}

/// Whether the player is alive at a point, and not in the middle of an action.
pub fn is_alive(point: &ControlPoint) -> bool {
    matches!(point, ControlPoint::Rest(_) | ControlPoint::Won)
}
