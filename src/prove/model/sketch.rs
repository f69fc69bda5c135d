//! The outline of a sliced game that all methods share: its zones, its goal, and what can be attempted at each point.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::layout::Layout;
use super::zones::{Aim, Zones};
use super::{Attempt, Control, ControlPoint, Held, Spot, Widening, ZoneId};
use crate::engine::{Action, Agenda, Cell, Engine, Facts, Scene, Talk};
use crate::prove::budget::{Budget, Exhausted};
use crate::prove::slice::Slice;
use crate::prove::turn::{MOST_TRIES, Position, Turn};
use crate::script::{BinaryOp, EntityId, Expr, ExprKind, Place, Query};
use crate::world::{Instruction, Verb};

/// What is known of a game before any transition is learned.
pub struct Sketch<'l, 'w> {
    pub slice: Slice<'l, 'w>,
    /// Those that the slice tracks.
    pub cells: Vec<Cell>,
    pub zones: Zones,
    pub layout: Layout,
    /// At the start.
    pub facts: Facts,
    /// The parts of the goal that `and` joins; none if there is no goal.
    pub(super) goal: Vec<&'w Expr>,
    /// What the goal and the slice's invariant read. They are tested only after an action that changes one of these.
    goal_cells: Vec<Cell>,
    pub(super) goal_places: Vec<Place>,
    /// The tracked cells that the host can set, each with the number of its values.
    host_cells: Vec<(Cell, i32)>,
    pub random_thresholds: Vec<f32>,
    pub keeps_sights: bool,
}

/// Under `Popup` a shop takes two touches. The first changes nothing, so the search begins at the second.
pub(super) fn popup_ahead(engine: &Engine, (map, tile): Spot) -> Option<EntityId> {
    engine.occupants(map, tile).iter().copied().find(|&entity| engine.is_door_of(entity, tile))
}

pub(super) fn follows(slice: &Slice, talk: &Talk) -> bool {
    talk.frames.last().is_some_and(|&(node, _)| slice.follows(slice.links.engine.world.nodes[node].conversation))
}

fn conjuncts<'w>(expression: &'w Expr, parts: &mut Vec<&'w Expr>) {
    match &expression.kind {
        ExprKind::Binary(BinaryOp::And, left, right) => {
            conjuncts(left, parts);
            conjuncts(right, parts);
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

    pub fn is_read_by_goal(&self, cell: Cell) -> bool {
        self.goal_cells.contains(&cell)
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
    pub fn turns<'p>(&'p self, position: &'p Position, attempt: Attempt) -> impl Iterator<Item = Turn> + 'p {
        self.outcomes(position, attempt).take(MOST_TRIES).flatten()
    }

    /// The same, with a `None` for each turn that cannot be followed.
    pub fn outcomes<'p>(
        &'p self,
        position: &'p Position,
        mut attempt: Attempt,
    ) -> impl Iterator<Item = Option<Turn>> + 'p {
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
        position.outcomes(self.engine(), &self.random_thresholds, attempt).map(|turn| {
            let mut turn = turn?;
            turn.after.scene.talk.take_if(|talk| !self.follows(talk));
            Some(turn)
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

    pub fn within_action(&self, control: Control<'w>) -> ControlPoint<'w> {
        let agenda = if control.agenda.is_empty() { Agenda::default() } else { control.agenda };
        ControlPoint::Within(Control { scene: self.in_zone(&control.scene), agenda, goal_part: control.goal_part })
    }

    /// All that can be done between two actions. Attempts that concern the upper levels come first.
    pub fn attempts(&self, scene: &Scene) -> Vec<Attempt> {
        let engine = self.engine();
        let from = (scene.map, scene.tile);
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
