//! The facts of a game, one cell each, and the interface through which the rules reach them.

use super::{Event, Halt, Roll};
use crate::script::{
    BinaryOp, EntityId, Expr, FactionId, Id, ItemId, NodeId, QuestId, StageId, Tile, Value, VariableId,
};
use crate::world::Label;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    Health,
    /// The health that the player began with. It never changes.
    FullHealth,
    /// One of the player's formulas, as it was rolled at the start. It never changes.
    Formula(usize),
    /// Which of its listed values one of the engine's [`inputs`](super::Engine::inputs) has.
    Input(usize),
    Item(ItemId),
    Rep(FactionId),
    /// Holds a [`QuestStatus`].
    Quest(QuestId),
    /// Holds a [`Mark`].
    Entity(EntityId),
    /// The only kind that holds a [`Value`] rather than a whole number.
    Variable(VariableId),
}

/// What has become of an entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mark {
    #[default]
    Fresh,
    /// A chest or door that was opened, or an NPC who was robbed.
    Used,
    /// Picked up, fired its once, or removed.
    Removed,
}

impl Mark {
    pub fn from_number(number: i32) -> Mark {
        [Mark::Fresh, Mark::Used].get(number as usize).copied().unwrap_or(Mark::Removed)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum QuestStatus {
    #[default]
    NotStarted,
    Done,
    Failed,
    Active(StageId),
}

impl QuestStatus {
    const STAGELESS: [QuestStatus; 3] = [QuestStatus::NotStarted, QuestStatus::Done, QuestStatus::Failed];

    pub fn from_number(number: i32) -> QuestStatus {
        let stage = || QuestStatus::Active(StageId::new(number as usize - QuestStatus::STAGELESS.len()));
        QuestStatus::STAGELESS.get(number as usize).copied().unwrap_or_else(stage)
    }

    pub fn first_stage() -> QuestStatus {
        QuestStatus::Active(StageId::new(0))
    }

    /// Its number, for the rules that compare it with others.
    pub fn value(self) -> Value {
        Value::Number(self.number() as f32)
    }

    /// The stages come last, in their order.
    pub fn number(self) -> i32 {
        match self {
            QuestStatus::NotStarted => 0,
            QuestStatus::Done => 1,
            QuestStatus::Failed => 2,
            QuestStatus::Active(stage) => (QuestStatus::STAGELESS.len() + stage.index()) as i32,
        }
    }
}

/// Where the rules keep facts, get chance, and tell what happens.
pub trait Medium {
    /// Any cell but a variable.
    fn number(&mut self, cell: Cell) -> i32;
    fn set_number(&mut self, cell: Cell, number: i32);
    fn variable(&mut self, variable: VariableId) -> Value;
    fn set_variable(&mut self, variable: VariableId, value: Value);
    fn roll(&mut self, roll: Roll) -> Result<f32, Halt>;

    /// Whether this menu offers all of its choices, and tests a choice's condition only when it is taken.
    /// The prover asks for that where no condition can change in between.
    fn defers(&self, _menu: (NodeId, Label)) -> bool {
        false
    }

    /// The truth of a condition, for a medium that can tell it without settling the values that it reads.
    fn decide(&mut self, _condition: &Expr) -> Option<bool> {
        None
    }

    /// Whether the medium knows only an interval for this count. If so, the rules use [`Medium::add`] and
    /// [`Medium::compare`] on it wherever they can, rather than ask for its value.
    fn keeps_interval(&self, _cell: Cell) -> bool {
        false
    }

    /// Adds to such a count. The sum stops at the ends of what the cell can hold.
    fn add(&mut self, _cell: Cell, _change: f64) {}

    /// Compares such a count, on the left, with a number.
    fn compare(&mut self, _cell: Cell, _operator: BinaryOp, _number: f64) -> bool {
        false
    }

    /// Whether texts are wanted. If not, they are not worked out, and events that hold one are left out.
    fn listens(&self) -> bool {
        false
    }

    fn emit(&mut self, _event: Event) {}

    /// The tile under a patrol or follower, if it has left its `at`.
    fn whereabouts(&self, _entity: EntityId) -> Option<Tile> {
        None
    }
}
