//! Works out what can influence a goal or quest, so that the search tracks nothing else.

mod amounts;
mod counters;
mod links;
mod menus;
mod talks;

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

pub use counters::Counter;
use links::Part;
pub use links::{Links, Owner};

use crate::diagnostic::Span;
use crate::engine::{Cell, Facts, QuestStatus};
use crate::script::{ConversationId, Effect, EntityId, Expr, Place, QuestId};

/// An input of the host's whose values cannot be listed.
#[derive(Clone, Debug, PartialEq)]
pub struct Unknowable {
    pub span: Span,
    /// Reads on from "it depends on".
    pub what: String,
}

/// All that can influence some targets. It is closed: nothing outside it changes what happens inside.
pub struct Slice<'l, 'w> {
    pub links: &'l Links<'w>,
    /// The quests whose verdicts are wanted.
    pub targets: Vec<QuestId>,
    /// The `always` condition whose verdict is wanted, if that is the only target.
    pub invariant: Option<&'w Expr>,
    parts: FxHashSet<Part>,
    /// The parts in the order in which they were found.
    order: Vec<Part>,
    counters: OnceCell<FxHashMap<Cell, Counter>>,
}

impl<'l, 'w> Slice<'l, 'w> {
    /// For the goal and these quests. The goal always counts, as play stops there.
    pub fn of(links: &'l Links<'w>, quests: &[QuestId]) -> Slice<'l, 'w> {
        Slice {
            targets: quests.to_vec(),
            ..Slice::from(links, quests.iter().map(|&quest| Part::Cell(Cell::Quest(quest))))
        }
    }

    /// For one of the manifest's `always` conditions.
    pub fn of_invariant(links: &'l Links<'w>, index: usize) -> Slice<'l, 'w> {
        let invariant = Some(&links.engine.world.settings.always[index]);
        Slice { invariant, ..Slice::from(links, std::iter::once(Part::Invariant(index))) }
    }

    /// For all that the player can see happen.
    pub fn whole(links: &'l Links<'w>) -> Slice<'l, 'w> {
        Slice::from(links, std::iter::once(Part::Everything))
    }

    fn from(links: &'l Links<'w>, roots: impl Iterator<Item = Part>) -> Slice<'l, 'w> {
        let mut slice = Slice {
            links,
            targets: Vec::new(),
            invariant: None,
            parts: FxHashSet::default(),
            order: Vec::new(),
            counters: OnceCell::new(),
        };
        let mut stack: Vec<Part> = roots.chain([Part::Always]).collect();
        while let Some(part) = stack.pop() {
            if slice.parts.insert(part) {
                slice.order.push(part);
                stack.extend(links.needs(part));
            }
        }
        slice
    }

    /// The cells that matter and can change.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.order
            .iter()
            .filter_map(|part| if let Part::Cell(cell) = *part { Some(cell) } else { None })
            .filter(|&cell| self.links.varies(cell))
    }

    pub fn tracks(&self, cell: Cell) -> bool {
        self.parts.contains(&Part::Cell(cell)) && self.links.varies(cell)
    }

    /// What the search takes an untracked cell to hold: what it holds at the start. But a quest
    /// that does not matter counts as over, so that nothing of it ever runs.
    pub fn fixed_number(&self, start: &Facts, cell: Cell) -> i32 {
        let is_idle = matches!(cell, Cell::Quest(_)) && !self.parts.contains(&Part::Cell(cell));
        if is_idle { QuestStatus::Failed.number() } else { start.number(cell) }
    }

    /// Whether acting on this entity can matter.
    pub fn minds(&self, entity: EntityId) -> bool {
        self.parts.contains(&Part::Entity(entity))
    }

    pub fn follows(&self, conversation: ConversationId) -> bool {
        self.parts.contains(&Part::Conversation(conversation))
    }

    /// The places that `at` asks about.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.order.iter().filter_map(|part| if let Part::Place(place) = *part { Some(place) } else { None })
    }

    /// Whether some script names this entity, so that it differs from others of its kind.
    pub fn singles_out(&self, entity: EntityId) -> bool {
        self.links.is_named(entity)
    }

    pub fn unknowable(&self) -> Option<&'l Unknowable> {
        self.order
            .iter()
            .filter_map(|part| if let Part::Unknowable(index) = *part { Some(index) } else { None })
            .min()
            .map(|index| &self.links.unknowables[index])
    }

    fn expressions(&self) -> impl Iterator<Item = &'w Expr> {
        self.order.iter().filter_map(|part| {
            if let Part::Expression(index) = *part { Some(self.links.expressions[index]) } else { None }
        })
    }

    fn effects(&self) -> impl Iterator<Item = &'w Effect> {
        self.order
            .iter()
            .filter_map(|part| if let Part::Effect(index) = *part { Some(self.links.effects[index]) } else { None })
    }
}
