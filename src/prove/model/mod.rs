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
use learn::{Branches, Learner};
pub use probe::outcomes;
use zones::{Aim, Zones};
pub use zones::{Attempt, Spot, ZoneId};

use super::budget::{Budget, Exhausted};
use super::diagram::{Diagram, Relation, Term};
use super::slice::Slice;
use super::turn::{Position, Turn};
use crate::diagnostic::Span;
use crate::engine::{Action, Agenda, Cell, Engine, Facts, Scene, Talk};
use crate::script::*;
use crate::world::{Instruction, Verb, World};

pub type PointId = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ControlPoint<'w> {
    /// Between actions, alive and not won. The tile is the one that stands for its zone.
    Rest(Scene),
    Within(Control<'w>),
    Won,
    Dead,
    /// The slice's invariant is false.
    Breached,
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
    /// Those that the slice tracks.
    pub cells: Vec<Cell>,
    pub zones: Zones,
    pub layout: Layout,
    /// At the start.
    facts: Facts,
    /// The parts of the goal that `and` joins; none if there is no goal.
    goal: Vec<&'w Expr>,
    /// What the goal and the slice's invariant read. They are tested only after an action that changes one of these.
    goal_cells: Vec<Cell>,
    goal_places: Vec<Place>,
    /// The tracked cells that the host can set, each with the number of its values.
    host_cells: Vec<(Cell, i32)>,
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
    /// With an empty layout, which only the search on diagrams needs.
    pub fn new(slice: Slice<'l, 'w>, start: &Position, budget: &Budget) -> Result<Self, Exhausted> {
        let engine = &slice.links.engine;
        let zones = Zones::new(&slice, &start.facts, (start.scene.map, start.scene.tile), budget)?;
        let mut goal = Vec::new();
        if let Some(whole) = &engine.world.settings.goal {
            conjuncts(whole, &mut goal);
        }
        let mut goal_cells = Vec::new();
        let mut goal_places = Vec::new();
        for condition in goal.iter().copied().chain(slice.invariant) {
            condition.walk(&mut |part| {
                goal_cells.extend(engine.cell_read_by(part));
                if let Some(Query::At(address)) = part.as_query() {
                    goal_places.extend(address.place());
                }
            });
        }
        let host_values = |cell| match cell {
            Cell::Variable(variable) => Some((cell, engine.host_values(variable)?.len() as i32)),
            Cell::Input(input) => Some((cell, engine.inputs()[input].values.len() as i32)),
            _ => None,
        };
        Ok(Sketch {
            host_cells: slice.cells().filter_map(host_values).collect(),
            random_thresholds: slice.random_samples().unwrap_or_default(),
            cells: slice.cells().collect(),
            slice,
            zones,
            layout: Layout::default(),
            facts: start.facts.clone(),
            goal,
            goal_cells,
            goal_places,
            keeps_sights: false,
        })
    }

    /// Gives each tracked cell a level of the diagram.
    pub fn lay_out(&mut self, starts: &[&Facts], start: Spot, widenings: &FxHashMap<Cell, Widening>) {
        self.layout = Layout::new(&self.slice, &mut self.zones, starts, start, widenings);
    }

    pub fn engine(&self) -> &'l Engine<'w> {
        &self.slice.links.engine
    }

    /// Whether an open conversation can matter.
    pub fn follows(&self, talk: &Talk) -> bool {
        follows(&self.slice, talk)
    }

    /// Whether all tracked cells hold the same in both.
    pub fn agree(&self, a: &Facts, b: &Facts) -> bool {
        self.cells.iter().all(|&cell| Held::of(a, cell) == Held::of(b, cell))
    }

    pub fn zone_of(&self, scene: &Scene) -> Option<ZoneId> {
        self.zones.zone_at(self.engine(), (scene.map, scene.tile))
    }

    /// The point that stands for a real state.
    pub fn point_of(&self, position: &Position) -> ControlPoint<'w> {
        if position.is_dead() {
            ControlPoint::Dead
        } else if self.slice.invariant.is_some_and(|condition| position.breaks(self.engine(), condition)) {
            ControlPoint::Breached
        } else if position.is_won(self.engine()) {
            ControlPoint::Won
        } else {
            self.between_actions(&position.scene)
        }
    }

    /// The real turns of one of [`Sketch::attempts`]. A conversation that does not matter counts as left at once.
    pub fn turns<'p>(&'p self, position: &'p Position, mut attempt: Attempt) -> impl Iterator<Item = Turn> + 'p {
        if let Action::Use(Verb::Grab, entity) = attempt.action
            && let Some(level) = self.layout.level_of(Cell::Entity(entity))
        {
            let mut pile = self.layout.column(level).pile.iter();
            if let Some(&(_, next)) = pile.find(|(pickup, _)| position.facts.marks[*pickup] == Default::default()) {
                attempt = next;
            }
        }
        if let (Action::Choose(index), Some(talk)) = (attempt.action, &position.scene.talk)
            && self.steady_menu(talk).is_some()
        {
            // Past the last one on offer, a choice does nothing.
            let place = talk.offered.iter().position(|&other| other == index);
            attempt.action = Action::Choose(place.unwrap_or(usize::MAX));
        }
        position.turns(self.engine(), &self.random_thresholds, attempt).map(|mut turn| {
            turn.after.scene.talk.take_if(|talk| !self.follows(talk));
            turn
        })
    }

    fn in_zone(&self, scene: &Scene) -> Scene {
        let spot = (scene.map, scene.tile);
        let (map, tile) = self.zones.zone_at(self.engine(), spot).map_or(spot, |zone| self.zones.zones[zone].spot);
        Scene { talk: scene.talk.clone(), ..Scene::at(map, tile) }
    }

    /// A conversation that does not matter can always be left, so the player is as good as out of it.
    pub fn between_actions(&self, scene: &Scene) -> ControlPoint<'w> {
        let scene = self.in_zone(scene);
        let listing_all = |talk: Talk| Talk {
            offered: self.steady_menu(&talk).map_or(talk.offered, Vec::from_iter),
            frames: talk.frames,
        };
        ControlPoint::Rest(Scene { talk: scene.talk.filter(|talk| self.follows(talk)).map(listing_all), ..scene })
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

    fn within_action(&self, control: Control<'w>) -> ControlPoint<'w> {
        let agenda = if control.agenda.is_empty() { Agenda::default() } else { control.agenda };
        ControlPoint::Within(Control { scene: self.in_zone(&control.scene), agenda, goal_part: control.goal_part })
    }

    /// All that can be done between two actions. Attempts that concern the upper levels come first.
    fn attempts(&self, scene: &Scene) -> Vec<Attempt> {
        let (engine, from) = (self.engine(), (scene.map, scene.tile));
        let mut attempts: Vec<Attempt> = match (&scene.talk, self.zones.zone_at(engine, from)) {
            (Some(talk), _) => {
                (0..talk.offered.len()).map(|number| Attempt { from, action: Action::Choose(number) }).collect()
            }
            (None, Some(zone)) => {
                let mut attempts: Vec<_> = self.zones.zones[zone].attempts.iter().collect();
                attempts.sort_by_cached_key(|(aim, _)| self.depth(aim));
                attempts.into_iter().map(|(_, attempt)| *attempt).collect()
            }
            (None, None) => Vec::new(),
        };
        for &(cell, values) in &self.host_cells {
            attempts.extend((0..values).map(|value| Attempt { from, action: Action::Host(cell, value) }));
        }
        attempts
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
    /// For each, the player gets one of its alternatives and cannot tell which.
    pub uncertainties: Vec<Vec<Outcome>>,
}

pub struct Model<'w> {
    pub points: IndexSet<ControlPoint<'w>, FxBuildHasher>,
    /// What can be done at each point between actions.
    pub attempts: Vec<Vec<Attempt>>,
    /// Every transition that some real state may have.
    pub possible: Vec<Link>,
    /// The transitions that every real state has, whatever "many" is in it. Empty if there are no `uncertainties`.
    pub certain: Vec<Link>,
    pub uncertainties: Vec<Vec<Outcome>>,
    /// What is seen on the way from a point, for the states that this relation takes.
    pub sights: Vec<(PointId, Relation, Sight)>,
}

pub const WON: PointId = 0;
/// Roughly what a point takes, with its links and the sets that searches keep for it.
const BYTES_A_POINT: usize = 2048;

impl<'w> Model<'w> {
    pub fn learn(
        sketch: &Sketch<'_, 'w>,
        start: Spot,
        diagram: &mut Diagram,
        budget: &Budget,
    ) -> Result<Model<'w>, Exhausted> {
        let points = [
            ControlPoint::Won,
            ControlPoint::Dead,
            ControlPoint::Breached,
            sketch.between_actions(&Scene::at(start.0, start.1)),
        ]
        .into_iter()
        .collect();
        let (attempts, possible, certain, uncertainties, sights) = Default::default();
        let (mut model, mut learner) =
            (Model { points, attempts, possible, certain, uncertainties, sights }, Learner::new(sketch, budget));
        let mut depths = 0;
        while let Some(point) = model.points.get_index(model.attempts.len()).cloned() {
            depths += if let ControlPoint::Within(control) = &point { control.depth() } else { 0 };
            budget.check(model.points.len() * BYTES_A_POINT + depths * 64 + model.possible.len() * 256)?;
            let from = model.attempts.len();
            let (control, attempts) = match point {
                ControlPoint::Rest(scene) => (
                    Control { scene: scene.clone(), ..Control::default() },
                    sketch.attempts(&scene).into_iter().map(Some).collect(),
                ),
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
            uncertainty.iter().for_each(|alternative| alternative.ends(&mut ends));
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
        leaves.iter().for_each(|(trace, _)| {
            trace.sights.iter().for_each(|&sight| seen.entry(sight).or_default().push(&trace.terms))
        });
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
    branches.uncertainties.iter().flatten().for_each(|alternative| all_leaves(alternative, leaves));
}

impl Outcome {
    pub fn relations(&self, found: &mut Vec<Relation>) {
        found.extend(self.sure.iter().map(|&(_, relation)| relation));
        self.uncertainties.iter().flatten().for_each(|alternative| alternative.relations(found));
    }

    fn ends(&self, ends: &mut IndexSet<PointId>) {
        ends.extend(self.sure.iter().map(|&(to, _)| to));
        self.uncertainties.iter().flatten().for_each(|alternative| alternative.ends(ends));
    }
}
