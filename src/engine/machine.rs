//! Carries out one action as a series of small steps.
//!
//! What is still to be done is data, an [`Agenda`], rather than the call stack. So no content can
//! overflow the stack, and the prover can pause an action between any two steps.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashSet;

use super::{Cell, Engine, Event, Halt, Mark, Medium, Scene};
use crate::diagnostic::Span;
use crate::script::{BinaryOp, ConversationId, Effect, EntityId, FactionId, MapId, QuestId, Tile, Value, VariableId};
use crate::world::{Direction, Saliency, Verb};

/// The most passes of settling, or nodes or stages entered, that one action may take.
pub const RUNAWAY: u32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Action {
    /// Settles every quest, as at the start.
    Begin,
    Step(Direction),
    /// Does nothing to an absent entity. Whether it is within reach is for the caller to check.
    Use(Verb, EntityId),
    /// By its place among the choices on offer, from 0.
    Choose(usize),
    Open(ConversationId),
    /// The game's own code sets a cell. For an input or a variable, the number is the index of one of its listed values.
    Host(Cell, i32),
}

/// Effects that are still to run. Two are compared by their address, not by their content.
#[derive(Clone, Copy, Debug)]
pub(super) struct Effects<'w>(pub &'w [Effect]);

impl PartialEq for Effects<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Effects<'_> {}

impl Hash for Effects<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Task<'w> {
    Run(Effects<'w>),
    /// The flag says whether the player touches a building's door tile.
    Touch(EntityId, bool),
    /// Hands over the items of a pickup or chest, from this one on.
    Loot(EntityId, usize),
    /// A `once` thing has fired.
    Spend(EntityId),
    /// An ally's or enemy's share of a change in reputation.
    Rep(FactionId, i32),
    /// Runs the next instruction of the open conversation.
    Converse,
}

/// The rest of an action. It is empty between actions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Agenda<'w> {
    /// The last is done first.
    pub(super) tasks: Vec<Task<'w>>,
    /// What a `talk` effect asked for.
    pub(super) opening: Option<ConversationId>,
    /// The quests that a change may have moved on, in order. Settling need not look at any other.
    /// They stay listed until settling ends, which gives the prover fewer different agendas to tell apart.
    pub(super) unsettled: Vec<QuestId>,
    /// The last quest that this pass of settling looked at.
    pub(super) settled_up_to: Option<QuestId>,
    /// This pass has changed something for a quest that it had already looked at.
    pub(super) needs_another_pass: bool,
    /// The scene's `popup` before this action.
    pub(super) popup_shown: Option<EntityId>,
}

impl Agenda<'_> {
    pub fn depth(&self) -> usize {
        self.tasks.len()
    }

    /// Whether some effects are running inside themselves.
    pub fn is_recursive(&self) -> bool {
        let mut seen = FxHashSet::default();
        self.tasks.iter().any(|task| matches!(task, Task::Run(effects) if !seen.insert(effects.0.as_ptr())))
    }

    /// The quest that settling last looked at.
    pub fn settling(&self) -> Option<QuestId> {
        self.settled_up_to
    }

    pub fn is_empty(&self) -> bool {
        self.tasks.is_empty() && self.opening.is_none() && self.unsettled.is_empty()
    }
}

#[derive(Default)]
pub(super) struct Effort {
    pub passes: u32,
    pub nodes: u32,
    pub stages: u32,
}

/// Counts one more turn of what may be an endless loop through `span`.
pub(super) fn spend(count: &mut u32, span: Span) -> Result<(), Halt> {
    *count += 1;
    if *count > RUNAWAY { Err(Halt::Runaway(span)) } else { Ok(()) }
}

pub struct Machine<'a, 'w> {
    pub(super) engine: &'a Engine<'w>,
    pub scene: &'a mut Scene,
    pub agenda: Agenda<'w>,
    pub(super) medium: &'a mut dyn Medium,
    pub(super) effort: Effort,
    pub saliency: Saliency,
}

impl<'a, 'w> Machine<'a, 'w> {
    pub fn new(engine: &'a Engine<'w>, scene: &'a mut Scene, medium: &'a mut dyn Medium) -> Machine<'a, 'w> {
        Machine {
            engine,
            scene,
            agenda: Agenda::default(),
            medium,
            effort: Effort::default(),
            saliency: Saliency::default(),
        }
    }

    /// Carries out a whole action for a living player.
    pub fn act(&mut self, action: Action) -> Result<(), Halt> {
        self.begin(action)?;
        self.finish()
    }

    /// Takes the first step of an action. While a conversation waits, the player can only choose.
    pub fn begin(&mut self, action: Action) -> Result<(), Halt> {
        if self.scene.talk.is_some() && !matches!(action, Action::Choose(_) | Action::Host(..)) {
            return Ok(());
        }
        if !matches!(action, Action::Use(Verb::Info, _) | Action::Host(..)) {
            self.start_afresh();
        }
        match action {
            Action::Begin => self.agenda.unsettled.extend(self.engine.world.quests.ids()),
            Action::Step(direction) => self.step(direction)?,
            Action::Use(verb, entity) => self.use_verb(verb, entity)?,
            Action::Choose(number) => self.choose(number)?,
            Action::Open(conversation) => self.open(conversation)?,
            Action::Host(Cell::Variable(variable), value) => {
                let value = self.engine.host_values(variable).and_then(|values| values.get(value as usize));
                self.set_variable(variable, value.ok_or(Halt::Broken)?.clone());
            }
            Action::Host(cell, value) => self.set(cell, value),
        }
        Ok(())
    }

    pub(super) fn start_afresh(&mut self) {
        self.agenda.popup_shown = self.scene.popup.take();
        for &quest in self.engine.restless_quests().iter() {
            self.unsettle(quest);
        }
    }

    pub fn finish(&mut self) -> Result<(), Halt> {
        while !self.agenda.is_empty() {
            self.advance()?;
        }
        Ok(())
    }

    /// Takes the next step: of the action's own tasks, then of a conversation that they asked for, then of settling.
    pub fn advance(&mut self) -> Result<(), Halt> {
        match self.agenda.tasks.pop() {
            Some(Task::Run(Effects(effects))) => {
                let Some((effect, rest)) = effects.split_first() else { return Ok(()) };
                self.schedule(rest);
                self.run(effect)?;
            }
            Some(Task::Touch(entity, on_door)) => self.touch(entity, on_door)?,
            Some(Task::Loot(entity, index)) => self.loot(entity, index)?,
            Some(Task::Spend(thing)) => self.set_mark(thing, Mark::Removed),
            Some(Task::Rep(faction, change)) => self.change_rep(faction, change),
            Some(Task::Converse) => self.converse()?,
            None => match self.agenda.opening.take() {
                Some(conversation) => self.open(conversation)?,
                None => self.settle_next()?,
            },
        }
        Ok(())
    }

    /// These effects run next, ahead of all that is already on the agenda.
    pub(super) fn schedule(&mut self, effects: &'w [Effect]) {
        if !effects.is_empty() {
            self.agenda.tasks.push(Task::Run(Effects(effects)));
        }
    }

    pub(super) fn unsettle(&mut self, quest: QuestId) {
        self.agenda.needs_another_pass |= Some(quest) <= self.agenda.settled_up_to;
        if let Err(place) = self.agenda.unsettled.binary_search(&quest) {
            self.agenda.unsettled.insert(place, quest);
        }
    }

    pub(super) fn get(&mut self, cell: Cell) -> i32 {
        self.medium.number(cell)
    }

    pub(super) fn set(&mut self, cell: Cell, number: i32) {
        self.medium.set_number(cell, number);
        self.unsettle_watchers(cell);
    }

    pub(super) fn set_variable(&mut self, variable: VariableId, value: Value) {
        self.medium.set_variable(variable, value);
        self.unsettle_watchers(Cell::Variable(variable));
    }

    /// For a cell of which the medium keeps an interval.
    pub(super) fn add(&mut self, cell: Cell, change: f64) {
        self.medium.add(cell, change);
        self.unsettle_watchers(cell);
    }

    pub(super) fn is_at_least(&mut self, cell: Cell, number: i32) -> bool {
        if self.medium.keeps_interval(cell) {
            self.medium.compare(cell, BinaryOp::GreaterOrEqual, number.into())
        } else {
            self.get(cell) >= number
        }
    }

    fn unsettle_watchers(&mut self, cell: Cell) {
        for &quest in self.engine.watchers(cell) {
            self.unsettle(quest);
        }
    }

    pub(super) fn move_to(&mut self, map: MapId, tile: Tile) {
        let engine = self.engine;
        let left = (self.scene.map, self.scene.tile);
        (self.scene.map, self.scene.tile) = (map, tile);
        let arriving = if map == left.0 { &[] } else { engine.place_watchers(map) };
        for &(quest, place) in engine.place_watchers(left.0).iter().chain(arriving) {
            if engine.is_at(place, left.0, left.1) != engine.is_at(place, map, tile) {
                self.unsettle(quest);
            }
        }
    }

    /// At health 0 the running action ends.
    pub(super) fn change_health(&mut self, change: i32) {
        if self.medium.keeps_interval(Cell::Health) {
            self.add(Cell::Health, change.into());
            if !self.is_at_least(Cell::Health, 1) {
                self.die();
            }
            return;
        }
        let before = self.get(Cell::Health);
        let health = before.saturating_add(change).clamp(0, self.get(Cell::FullHealth));
        if health != before {
            self.medium.emit(Event::Health(health));
        }
        if health == 0 {
            self.die();
        } else {
            self.set(Cell::Health, health);
        }
    }

    fn die(&mut self) {
        self.medium.set_number(Cell::Health, 0);
        self.agenda = Agenda::default();
        self.scene.talk = None;
    }

    /// Shows a message, which is worked out only if anyone listens.
    pub(super) fn say(&mut self, message: impl FnOnce(&mut Self) -> Result<String, Halt>) -> Result<(), Halt> {
        if self.medium.listens() {
            let message = message(self)?;
            self.medium.emit(Event::Message(message));
        }
        Ok(())
    }
}
