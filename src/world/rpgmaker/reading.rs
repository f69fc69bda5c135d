//! What a command reads, and the conditions that come down to one cell.

use super::*;

/// A comparison of one cell with a constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test {
    pub cell: Cell,
    pub comparison: Comparison,
    pub value: f64,
}

impl Test {
    fn is(cell: Cell, on: bool) -> Test {
        Test { cell, comparison: if on { Comparison::AtLeast } else { Comparison::Less }, value: 1.0 }
    }

    pub fn holds(self, value: f64) -> bool {
        self.comparison.holds(value, self.value)
    }

    pub fn negated(self) -> Test {
        let comparison = match self.comparison {
            Comparison::Equal => Comparison::NotEqual,
            Comparison::NotEqual => Comparison::Equal,
            Comparison::AtLeast => Comparison::Less,
            Comparison::Less => Comparison::AtLeast,
            Comparison::AtMost => Comparison::More,
            Comparison::More => Comparison::AtMost,
        };
        Test { comparison, ..self }
    }

    /// The least that the cell must hold, if it must hold at least something.
    pub fn as_requirement(self) -> Option<Requirement> {
        match self.comparison {
            Comparison::Equal | Comparison::AtLeast => Some(Requirement { cell: self.cell, least: self.value }),
            Comparison::More => Some(Requirement { cell: self.cell, least: self.value + 1.0 }),
            _ => None,
        }
    }
}

impl From<Requirement> for Test {
    fn from(requirement: Requirement) -> Test {
        Test { cell: requirement.cell, comparison: Comparison::AtLeast, value: requirement.least }
    }
}

impl Change {
    /// Whether it may bring a cell with this value nearer to passing a test.
    pub fn may_help(self, test: Test, value: f64) -> bool {
        match self {
            Change::To(after) => test.holds(after),
            Change::Up => value <= test.value && !matches!(test.comparison, Comparison::Less | Comparison::AtMost),
            Change::Down => value >= test.value && !matches!(test.comparison, Comparison::More | Comparison::AtLeast),
            Change::Any => test.cell != Cell::Gold,
        }
    }
}

impl Condition {
    /// When it runs for this event. `None` unless one cell and a constant decide it.
    pub fn as_test(&self, event: Option<(u32, u32)>) -> Option<Test> {
        Some(match *self {
            Condition::Switch { id, on } => Test::is(Cell::Switch(id), on),
            Condition::Variable { id, comparison, other } => {
                Test { cell: Cell::Variable(id), comparison, value: other.constant()? }
            }
            Condition::SelfSwitch { letter, on } => {
                let (map, event) = event?;
                Test::is(Cell::SelfSwitch { map, event, letter }, on)
            }
            Condition::Gold { comparison, amount } => Test { cell: Cell::Gold, comparison, value: amount },
            Condition::Has { goods, .. } => Test::is(Cell::Goods(goods), true),
            Condition::Actor { actor, test: ActorTest::InParty } => Test::is(Cell::Member(actor), true),
            _ => return None,
        })
    }
}

impl Op {
    /// The cells that it reads when it runs for this event, each with the constant that it is compared with, if any.
    /// A cell that it only adds to is not among them.
    pub fn reads(&self, event: Option<(u32, u32)>) -> Vec<(Cell, Option<f64>)> {
        let sources = match *self {
            Op::If(Condition::Variable { id, other: other @ Source::Variable(_), .. }) => {
                vec![Source::Variable(id), other]
            }
            Op::If(ref condition) => {
                return condition.as_test(event).map(|test| (test.cell, Some(test.value))).into_iter().collect();
            }
            Op::Variables { operand: Operand::Count(goods), .. } => return vec![(Cell::Goods(goods), None)],
            Op::Variables { operand: Operand::Gold, .. } | Op::Shop(_) | Op::MoreWares(_) => {
                return vec![(Cell::Gold, None)];
            }
            Op::Variables { operand: Operand::Plain(source), .. } | Op::Battle { troop: Some(source), .. } => {
                vec![source]
            }
            Op::Gold(amount) | Op::Goods { amount, .. } => vec![amount.size],
            Op::Transfer { to, .. } | Op::PlaceVehicle { to, .. } => vec![to.map, to.x, to.y],
            Op::PlaceEvent { to: Position::Tile(x, y), .. } | Op::LocationInfo { at: Position::Tile(x, y), .. } => {
                vec![x, y]
            }
            Op::Actor { who, ref change } => {
                [who].into_iter().chain(change.amount().map(|amount| amount.size)).collect()
            }
            _ => return Vec::new(),
        };
        sources.into_iter().filter_map(Source::variable).map(|id| (Cell::Variable(id), None)).collect()
    }
}

impl Data {
    /// The cells that decide whether a list is the page in force, and which of its branches run.
    pub fn deciding_cells(&self, owner: Owner) -> Vec<Cell> {
        let later = self.later_pages(owner).iter().flat_map(|page| page.conditions.iter().copied());
        let conditions = self.commands_with_callees(owner).filter(|(_, command)| matches!(command.op, Op::If(_)));
        let tested = conditions.flat_map(|(_, command)| command.op.reads(owner.event())).map(|(cell, _)| cell);
        self.requirements(owner).into_iter().chain(later).map(|each| each.cell).chain(tested).collect()
    }
}

impl ActorChange {
    fn amount(&self) -> Option<Amount> {
        match *self {
            ActorChange::Hp { amount, .. }
            | ActorChange::Mp(amount)
            | ActorChange::Tp(amount)
            | ActorChange::Experience { amount, .. }
            | ActorChange::Level { amount, .. }
            | ActorChange::Parameter { amount, .. } => Some(amount),
            _ => None,
        }
    }

    pub fn may_kill(&self) -> bool {
        matches!(
            self,
            ActorChange::Hp { can_kill: true, amount: Amount { decreases: true, .. } }
                | ActorChange::State { state: DEATH, adds: true }
        )
    }
}

/// The Conditional Branches that the command at `index` lies in, innermost first, each with whether it must hold.
pub fn enclosing_conditions(commands: &[Command], index: usize) -> Vec<(usize, bool)> {
    let mut conditions = Vec::new();
    let mut indent = commands[index].indent;
    let mut is_in_else = false;
    for (above, command) in commands[..index].iter().enumerate().rev() {
        if indent == 0 && !is_in_else {
            break;
        }
        if command.indent < indent || is_in_else && command.indent == indent {
            if let Op::If(_) = command.op {
                conditions.push((above, !is_in_else));
            }
            indent = command.indent;
            is_in_else = matches!(command.op, Op::Else);
        }
    }
    conditions
}
