//! The game as a graph of *points* (a zone, a menu, the middle of an action) whose links are
//! relations on the tracked cells. Every link is learned from the engine: no rule is restated here.

mod domain;
mod layout;
mod learn;
mod order;
mod probe;
mod zones;

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use domain::{Held, WIDEST, Widening};
use layout::Layout;
use learn::{Learner, Ways};
pub use probe::outcomes;
use zones::{Aim, Zones};
pub use zones::{Deed, Spot};

use super::budget::{Budget, Exhausted};
use super::diagram::{Diagram, Relation, Term};
use super::slice::Slice;
use crate::diagnostic::Span;
use crate::engine::{Action, Agenda, Cell, Engine, Facts, Scene, Talk};
use crate::script::*;
use crate::world::Instruction;
use crate::world::{VariableRole, World};

pub type PointId = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Point<'w> {
    /// Between actions, alive and not won. The tile is the one that stands for its zone.
    Rest(Scene),
    Within(Control<'w>),
    Won,
    Dead,
    /// Play goes where the engine cannot follow.
    Halted(Span, String),
    Overflow(Cell, Held),
}

/// All that decides how an action goes on, but for the cells.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Control<'w> {
    pub scene: Scene,
    agenda: Agenda<'w>,
    /// Once the agenda is empty, the goal is tested from this of its parts on.
    goal_part: Option<usize>,
}

impl Control<'_> {
    fn depth(&self) -> usize {
        self.agenda.depth() + self.scene.talk.as_ref().map_or(0, |talk| talk.frames.len())
    }

    fn is_at_menu(&self, world: &World) -> bool {
        let frame = self.scene.talk.as_ref().and_then(|talk| talk.frames.last());
        let next = frame.and_then(|&(node, label)| world.nodes[node].code.get(label));
        matches!(next, Some(Instruction::Choose(_) | Instruction::Pick(_)))
    }

    /// The node or quest that it is in.
    pub fn span(&self, world: &World) -> Span {
        let node =
            self.scene.talk.as_ref().and_then(|talk| talk.frames.last()).map(|&(node, _)| world.nodes[node].span);
        node.or(self.agenda.settling().map(|quest| world.quests[quest].span))
            .or(world.settings.manifest)
            .unwrap_or_default()
    }
}

/// Something that can be seen to happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sight {
    Entity(EntityId),
    Node(NodeId),
    Stage(QuestId, StageId),
}

/// What is known of a game before any link is learned.
pub struct Sketch<'l, 'w> {
    pub slice: Slice<'l, 'w>,
    pub zones: Zones,
    pub layout: Layout,
    /// At the start.
    facts: Facts,
    /// The parts of the goal that `and` joins; none if there is no goal.
    goal: Vec<&'w Expr>,
    goal_cells: Vec<Cell>,
    goal_places: Vec<Place>,
    pub random_thresholds: Vec<f32>,
    pub keeps_sights: bool,
}

/// Under `Popup` a shop takes two touches. The first changes nothing, so the search begins at the second.
fn popup_ahead(engine: &Engine, (map, tile): Spot) -> Option<EntityId> {
    engine.occupants(map, tile).iter().copied().find(|&entity| engine.is_door_of(entity, tile))
}

fn follows(slice: &Slice, talk: &Talk) -> bool {
    talk.frames.last().is_some_and(|&(node, _)| slice.follows(slice.links.engine.world.nodes[node].conversation))
}

fn conjuncts<'w>(expression: &'w Expr, parts: &mut Vec<&'w Expr>) {
    match &expression.kind {
        ExprKind::Binary(BinaryOp::And, left, right) => {
            [left, right].into_iter().for_each(|side| conjuncts(side, parts))
        }
        _ => parts.push(expression),
    }
}

impl<'l, 'w> Sketch<'l, 'w> {
    pub fn new(
        slice: Slice<'l, 'w>,
        starts: &[&Facts],
        start: Spot,
        widenings: &FxHashMap<Cell, Widening>,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        let mut zones = Zones::new(&slice, starts[0], start, budget)?;
        let layout = Layout::new(&slice, &mut zones, starts, start, widenings);
        let (engine, mut goal, mut goal_cells, mut goal_places) =
            (&slice.links.engine, Vec::new(), Vec::new(), Vec::new());
        if let Some(whole) = &engine.world.settings.goal {
            conjuncts(whole, &mut goal);
            whole.walk(&mut |part| {
                goal_cells.extend(engine.cell_read_by(part));
                goal_places.extend(if let Some(Query::At(address)) = part.as_query() { address.place() } else { None });
            });
        }
        let random_thresholds = slice.random_samples().unwrap_or_default();
        Ok(Sketch {
            slice,
            zones,
            layout,
            facts: starts[0].clone(),
            goal,
            goal_cells,
            goal_places,
            random_thresholds,
            keeps_sights: false,
        })
    }

    pub fn engine(&self) -> &'l Engine<'w> {
        &self.slice.links.engine
    }

    /// Whether an open conversation can matter.
    pub fn follows(&self, talk: &Talk) -> bool {
        follows(&self.slice, talk)
    }

    fn in_zone(&self, scene: &Scene) -> Scene {
        let spot = (scene.map, scene.tile);
        let (map, tile) = self.zones.zone_at(self.engine(), spot).map_or(spot, |zone| self.zones.zones[zone].spot);
        Scene { talk: scene.talk.clone(), ..Scene::at(map, tile) }
    }

    /// A conversation that does not matter can always be left, so the player is as good as out of it.
    pub fn between_actions(&self, scene: &Scene) -> Point<'w> {
        let scene = self.in_zone(scene);
        let listing_all = |talk: Talk| Talk {
            offered: self.steady_menu(&talk).map_or(talk.offered, Vec::from_iter),
            frames: talk.frames,
        };
        Point::Rest(Scene { talk: scene.talk.filter(|talk| self.follows(talk)).map(listing_all), ..scene })
    }

    /// All the choices of the menu that waits, if the model lists them whether they are on offer or not.
    pub fn steady_menu(&self, talk: &Talk) -> Option<Range<usize>> {
        let &(node, after) = talk.frames.last().filter(|frame| self.slice.links.steady.contains(frame))?;
        if let Instruction::Choose(choices) = &self.engine().world.nodes[node].code[after - 1] {
            Some(0..choices.len())
        } else {
            None
        }
    }

    fn within_action(&self, control: Control<'w>) -> Point<'w> {
        let agenda = if control.agenda.is_empty() { Agenda::default() } else { control.agenda };
        Point::Within(Control { scene: self.in_zone(&control.scene), agenda, goal_part: control.goal_part })
    }

    /// All that can be done between two actions. Deeds that concern the upper levels come first.
    fn deeds(&self, scene: &Scene) -> Vec<Deed> {
        let (engine, from) = (self.engine(), (scene.map, scene.tile));
        let mut deeds: Vec<Deed> = match (&scene.talk, self.zones.zone_at(engine, from)) {
            (Some(talk), _) => {
                (0..talk.offered.len()).map(|number| Deed { from, action: Action::Choose(number) }).collect()
            }
            (None, Some(zone)) => {
                let mut deeds: Vec<_> = self.zones.zones[zone].deeds.iter().collect();
                deeds.sort_by_cached_key(|(aim, _)| self.depth(aim));
                deeds.into_iter().map(|(_, deed)| *deed).collect()
            }
            (None, None) => Vec::new(),
        };
        for column in &self.layout.columns {
            let is_hosts = match column.cell {
                Cell::Variable(variable) => engine.world.variables[variable].role == VariableRole::Host,
                cell => matches!(cell, Cell::Input(_)),
            };
            let values = if is_hosts { 0..column.domain.width() as i32 } else { 0..0 };
            deeds.extend(values.map(|value| Deed { from, action: Action::Host(column.cell, value) }));
        }
        deeds
    }

    fn depth(&self, aim: &Aim) -> Option<u32> {
        let met = aim.entities(self.engine());
        met.iter()
            .flat_map(|&entity| self.slice.links.cells_of(entity))
            .filter_map(|cell| self.layout.level_of(cell))
            .max()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub from: PointId,
    pub to: PointId,
    /// `None` within an action.
    pub deed: Option<Deed>,
    pub via: Via,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Via {
    Relation(Relation),
    /// One of [`Model::doubts`], of which this link's end is one possible end.
    Doubt(usize),
}

/// Links to several points, one of which the player can make sure of.
#[derive(Debug, Default)]
pub struct Outcome {
    pub sure: Vec<(PointId, Relation)>,
    /// For each, the player gets one of its alternatives and cannot tell which.
    pub doubts: Vec<Vec<Outcome>>,
}

pub struct Model<'w> {
    pub points: IndexSet<Point<'w>, FxBuildHasher>,
    /// What can be done at each point between actions.
    pub deeds: Vec<Vec<Deed>>,
    /// Every transition that some real state may have.
    pub possible: Vec<Link>,
    /// The transitions that every real state has, whatever "many" is in it. Empty if there are no `doubts`.
    pub certain: Vec<Link>,
    pub doubts: Vec<Vec<Outcome>>,
    /// What is seen on the way from a point, for the states that this relation takes.
    pub sights: Vec<(PointId, Relation, Sight)>,
}

pub const WON: PointId = 0;
pub const DEAD: PointId = 1;
/// Roughly what a point takes, with its links and the sets that searches keep for it.
const BYTES_A_POINT: usize = 2048;

impl<'w> Model<'w> {
    pub fn learn(
        sketch: &Sketch<'_, 'w>,
        start: Spot,
        diagram: &mut Diagram,
        budget: &Budget,
    ) -> Result<Model<'w>, Exhausted> {
        let points =
            [Point::Won, Point::Dead, sketch.between_actions(&Scene::at(start.0, start.1))].into_iter().collect();
        let (deeds, possible, certain, doubts, sights) = Default::default();
        let (mut model, mut learner) =
            (Model { points, deeds, possible, certain, doubts, sights }, Learner::new(sketch, budget));
        let mut depths = 0;
        while let Some(point) = model.points.get_index(model.deeds.len()).cloned() {
            depths += if let Point::Within(control) = &point { control.depth() } else { 0 };
            budget.check(model.points.len() * BYTES_A_POINT + depths * 64 + model.possible.len() * 256)?;
            let from = model.deeds.len();
            let (control, deeds) = match point {
                Point::Rest(scene) => (
                    Control { scene: scene.clone(), ..Control::default() },
                    sketch.deeds(&scene).into_iter().map(Some).collect(),
                ),
                Point::Within(control) => (control, vec![None]),
                _ => Default::default(),
            };
            let mut known = IndexSet::new();
            for &deed in &deeds {
                let ways = learner.learn(&control, deed)?;
                model.add(from, deed, &ways, &mut known, diagram);
            }
            model.deeds.push(deeds.into_iter().flatten().collect());
        }
        if model.doubts.is_empty() {
            model.certain.clear();
        }
        Ok(model)
    }

    /// Whether the points within actions form a loop.
    pub fn may_loop(&self) -> bool {
        let within =
            self.possible.iter().filter(|link| link.deed.is_none()).map(|link| (link.from as u32, link.to as u32));
        petgraph::algo::toposort(&petgraph::graph::DiGraph::<(), ()>::from_edges(within), None).is_err()
    }

    /// `known` holds the links of this point so far: a second deed that does just the same adds nothing.
    fn add(
        &mut self,
        from: PointId,
        deed: Option<Deed>,
        ways: &Ways<'w>,
        known: &mut IndexSet<(bool, PointId, Relation)>,
        diagram: &mut Diagram,
    ) {
        let mut leaves = Vec::new();
        all_leaves(ways, &mut leaves);
        let link = |(to, relation)| Link { from, to, deed, via: Via::Relation(relation) };
        let possible = self.relations(leaves.iter().copied(), diagram);
        let outcome = if ways.doubts.is_empty() {
            Outcome { sure: possible.clone(), doubts: Vec::new() }
        } else {
            self.outcome(ways, diagram)
        };
        self.certain
            .extend(outcome.sure.into_iter().filter(|&(to, relation)| known.insert((true, to, relation))).map(link));
        for doubt in outcome.doubts {
            let mut ends = IndexSet::new();
            doubt.iter().for_each(|alternative| alternative.ends(&mut ends));
            self.certain.extend(ends.into_iter().map(|to| Link { from, to, deed, via: Via::Doubt(self.doubts.len()) }));
            self.doubts.push(doubt);
        }
        self.possible
            .extend(possible.into_iter().filter(|&(to, relation)| known.insert((false, to, relation))).map(link));
        let mut seen: IndexMap<Sight, Vec<&[Term]>> = IndexMap::new();
        leaves.iter().for_each(|(trace, _)| {
            trace.sights.iter().for_each(|&sight| seen.entry(sight).or_default().push(&trace.terms))
        });
        self.sights.extend(seen.into_iter().map(|(sight, terms)| (from, diagram.relation(&terms), sight)));
    }

    fn relations<'a>(
        &mut self,
        leaves: impl Iterator<Item = &'a (probe::Trace, Point<'w>)>,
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

    fn outcome(&mut self, ways: &Ways<'w>, diagram: &mut Diagram) -> Outcome {
        let sure = self.relations(ways.leaves.iter(), diagram);
        Outcome {
            sure,
            doubts: ways
                .doubts
                .iter()
                .map(|doubt| doubt.iter().map(|ways| self.outcome(ways, diagram)).collect())
                .collect(),
        }
    }
}

fn all_leaves<'a, 'w>(ways: &'a Ways<'w>, leaves: &mut Vec<&'a (probe::Trace, Point<'w>)>) {
    leaves.extend(&ways.leaves);
    ways.doubts.iter().flatten().for_each(|alternative| all_leaves(alternative, leaves));
}

impl Outcome {
    pub fn relations(&self, found: &mut Vec<Relation>) {
        found.extend(self.sure.iter().map(|&(_, relation)| relation));
        self.doubts.iter().flatten().for_each(|alternative| alternative.relations(found));
    }

    fn ends(&self, ends: &mut IndexSet<PointId>) {
        ends.extend(self.sure.iter().map(|&(to, _)| to));
        self.doubts.iter().flatten().for_each(|alternative| alternative.ends(ends));
    }
}
