//! Control points: all about a state but its cells. That is the player's zone, an open menu, or the rest of an action.

use super::{Attempt, Held, Sketch};
use crate::diagnostic::Span;
use crate::engine::{Action, Agenda, Cell, Halt, Machine, Medium, Scene};
use crate::world::{Instruction, World};

pub type PointId = usize;

/// Every list of points begins with [`ControlPoint::ENDS`].
pub const WON: PointId = 0;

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
    /// A cell gets a value that its domain lacks.
    Overflow(Cell, Held),
}

/// All that decides how an action goes on, but for the cells.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Control<'w> {
    pub scene: Scene,
    pub(super) agenda: Agenda<'w>,
    /// Once the agenda is empty, the goal is tested from this of its parts on.
    pub(super) goal_part: Option<usize>,
}

impl ControlPoint<'_> {
    pub const ENDS: [ControlPoint<'static>; 3] = [ControlPoint::Won, ControlPoint::Dead, ControlPoint::Breached];
}

/// A medium on which transitions are learned.
pub trait LearningMedium: Medium {
    /// Whether the run so far has written a cell that the goal or the invariant reads.
    fn touches_goal(&self) -> bool;
}

impl<'w> Control<'w> {
    /// Between two actions.
    pub fn at(scene: Scene) -> Control<'w> {
        Control { scene, ..Control::default() }
    }

    /// Begins the attempt, or else takes the engine's next step, or else tests the next part of the goal.
    /// Gives the point that the action has ended in, if it has.
    pub fn take_step(
        &mut self,
        sketch: &Sketch<'_, 'w>,
        attempt: Option<Attempt>,
        medium: &mut impl LearningMedium,
    ) -> Result<Option<ControlPoint<'w>>, Halt> {
        let engine = sketch.engine();
        if let Some(Attempt { from: (map, tile), action: Action::Step(direction) }) = attempt {
            let popup = super::sketch::popup_ahead(engine, (map, direction.from(tile)));
            self.scene = Scene { popup, ..Scene::at(map, tile) };
        }
        let left = (self.scene.map, self.scene.tile);
        if attempt.is_none() && self.agenda.is_empty() {
            return self.test_goal(sketch, medium);
        }
        let mut machine = Machine::new(engine, &mut self.scene, medium);
        machine.agenda = std::mem::take(&mut self.agenda);
        match attempt {
            Some(attempt) => machine.begin(attempt.action)?,
            None => machine.advance()?,
        }
        self.agenda = machine.agenda;
        // The goal did not hold before the action, so it is tested only if something that it reads has changed.
        let crosses =
            |&place: &_| engine.is_at(place, left.0, left.1) != engine.is_at(place, self.scene.map, self.scene.tile);
        if medium.touches_goal() || sketch.goal_places.iter().any(crosses) {
            self.goal_part = Some(0);
        }
        Ok(None)
    }

    /// Tests one part of the goal, and before the first part the invariant.
    fn test_goal(
        &mut self,
        sketch: &Sketch<'_, 'w>,
        medium: &mut dyn Medium,
    ) -> Result<Option<ControlPoint<'w>>, Halt> {
        let Some(part) = self.goal_part else { return Ok(Some(sketch.between_actions(&self.scene))) };
        let mut machine = Machine::new(sketch.engine(), &mut self.scene, medium);
        if let (0, Some(invariant)) = (part, sketch.slice.invariant)
            && !machine.holds(invariant)?
        {
            return Ok(Some(ControlPoint::Breached));
        }
        match sketch.goal.get(part) {
            None if part > 0 => Ok(Some(ControlPoint::Won)),
            Some(condition) if machine.holds(condition)? => {
                self.goal_part = Some(part + 1);
                Ok(None)
            }
            _ => Ok(Some(sketch.between_actions(&self.scene))),
        }
    }

    /// Whether some effects are running inside themselves.
    pub fn is_recursive(&self) -> bool {
        self.agenda.is_recursive()
    }

    pub fn depth(&self) -> usize {
        self.agenda.depth() + self.scene.talk.as_ref().map_or(0, |talk| talk.frames.len())
    }

    pub fn is_at_menu(&self, world: &World) -> bool {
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
