//! Reads ahead through a list of commands, without playing it, to tell what it would do with the cells as they are.
//!
//! Where a branch hangs on the player, on chance or on anything but cells, both arms are read. It only guides the search.

use rustc_hash::FxHashMap;

use crate::engine::rpgmaker::Machine;
use crate::world::rpgmaker::*;

const DEEPEST_CALL: u32 = 4;
/// So many commands are read at most.
const LONGEST: u32 = 2000;

pub enum Foreseen<'d> {
    Command(Site, &'d Command),
    /// The cell would change to this value.
    Write(Cell, f64),
}

/// How the last branching command of an indent comes out.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Open,
    Holds(bool),
    Answer(i32),
    /// The list is read from within one arm, so no other is entered.
    Passed,
}

pub struct Preview<'a, 'm, 'd> {
    data: &'d Data,
    machine: &'a Machine<'m>,
    event: Option<(u32, u32)>,
    /// `None` for a value that is not known.
    written: FxHashMap<Cell, Option<f64>>,
    see: &'a mut dyn FnMut(Foreseen<'d>),
    commands_read: u32,
}

impl<'a, 'm, 'd> Preview<'a, 'm, 'd> {
    /// `event` is the one that the list would run for.
    pub fn new(
        data: &'d Data,
        machine: &'a Machine<'m>,
        event: Option<(u32, u32)>,
        see: &'a mut dyn FnMut(Foreseen<'d>),
    ) -> Preview<'a, 'm, 'd> {
        Preview { data, machine, event, written: FxHashMap::default(), see, commands_read: 0 }
    }

    /// Gives how many commands it read.
    pub fn of_list(mut self, owner: Owner) -> u32 {
        self.read_list(owner.at(0), Vec::new(), true, 0);
        self.commands_read
    }

    /// What follows an answer to the choice or the battle at this site.
    pub fn of_answer(mut self, question: Site, answer: i32) {
        let mut branches = vec![Branch::Passed; usize::from(self.data.command(question).indent)];
        branches.push(Branch::Answer(answer));
        self.read_list(question.owner.at(question.index + 1), branches, true, 0);
    }

    fn get(&self, cell: Cell) -> Option<f64> {
        self.written.get(&cell).copied().unwrap_or_else(|| Some(self.machine.get(cell)))
    }

    fn value(&self, source: Source) -> Option<f64> {
        source.constant().or_else(|| self.get(Cell::Variable(source.variable()?)))
    }

    fn decide(&self, condition: &Condition) -> Option<bool> {
        match *condition {
            Condition::Opaque(_) => Some(false),
            Condition::Variable { id, comparison, other } => {
                Some(comparison.holds(self.get(Cell::Variable(id))?, self.value(other)?))
            }
            _ => {
                let test = condition.as_test(self.event)?;
                Some(test.holds(self.get(test.cell)?))
            }
        }
    }

    fn read_list(&mut self, start: Site, branches: Vec<Branch>, is_certain: bool, depth: u32) {
        let mut labels = Vec::new();
        self.read_from(start, branches, is_certain, depth, &mut labels);
        let mut next = 0;
        while let Some(&label) = labels.get(next) {
            self.read_from(start.owner.at(label), Vec::new(), false, depth, &mut labels);
            next += 1;
        }
    }

    /// Adds to `labels` each that a jump may lead to.
    fn read_from(
        &mut self,
        start: Site,
        mut branches: Vec<Branch>,
        is_certain: bool,
        depth: u32,
        labels: &mut Vec<usize>,
    ) {
        let commands = self.data.commands(start.owner);
        let mut index = start.index;
        while let Some(command) = commands.get(index).filter(|_| self.commands_read < LONGEST) {
            self.commands_read += 1;
            (self.see)(Foreseen::Command(start.owner.at(index), command));
            let indent = usize::from(command.indent);
            branches.resize(indent + 1, Branch::Passed);
            let open_branch = branches[..indent].iter().rposition(|&branch| branch == Branch::Open);
            let branch = &mut branches[indent];
            let enters = match &command.op {
                Op::If(condition) => {
                    *branch = self.decide(condition).map_or(Branch::Open, Branch::Holds);
                    *branch != Branch::Holds(false)
                }
                Op::Choices(_) | Op::Battle { .. } => {
                    *branch = Branch::Open;
                    true
                }
                Op::Else => matches!(branch, Branch::Open | Branch::Holds(false)),
                Op::WhenChoice(answer) => *branch == Branch::Open || *branch == Branch::Answer(*answer),
                Op::WhenCancel => matches!(branch, Branch::Open | Branch::Answer(..0)),
                Op::IfBattle(outcome) => *branch == Branch::Open || *branch == Branch::Answer(*outcome as i32),
                Op::Loop => {
                    *branch = Branch::Open;
                    true
                }
                Op::Exit | Op::Title | Op::GameOver | Op::Jump(_) => {
                    if let Op::Jump(name) = &command.op {
                        let label = commands.iter().position(|own| matches!(&own.op, Op::Label(own) if own == name));
                        labels.extend(label.filter(|label| !labels.contains(label)));
                    }
                    // Only another arm of an open branch can get past this.
                    let Some(open) = open_branch else { return };
                    index += commands[index..].iter().take_while(|own| usize::from(own.indent) > open).count();
                    continue;
                }
                Op::Call(id) if depth < DEEPEST_CALL => {
                    self.read_list(
                        Owner::CommonEvent(*id).at(0),
                        Vec::new(),
                        is_certain && open_branch.is_none(),
                        depth + 1,
                    );
                    true
                }
                op => {
                    self.write(op, is_certain && open_branch.is_none());
                    true
                }
            };
            index = if enters { index + 1 } else { body_of(commands, index).end };
        }
    }

    fn write(&mut self, op: &Op, is_certain: bool) {
        for (cell, change) in self.data.changes(op, self.event) {
            self.commands_read += 1;
            let before = self.get(cell);
            let after = match change {
                Change::To(value) => Some(value),
                _ => before.zip(self.increase(op)).map(|(before, increase)| before + increase),
            };
            let after = after.map(|value| if let Cell::Variable(_) = cell { value } else { value.max(0.0) });
            if after != before {
                if let Some(value) = after {
                    (self.see)(Foreseen::Write(cell, value));
                }
                self.written.insert(cell, after.filter(|_| is_certain));
            }
        }
    }

    fn increase(&self, op: &Op) -> Option<f64> {
        match *op {
            Op::Gold(amount) | Op::Goods { amount, .. } if amount.decreases => Some(-self.value(amount.size)?),
            Op::Gold(amount) | Op::Goods { amount, .. } => self.value(amount.size),
            Op::Variables { operator: Operator::Add, operand: Operand::Plain(source), .. } => self.value(source),
            Op::Variables { operator: Operator::Subtract, operand: Operand::Plain(source), .. } => {
                Some(-self.value(source)?)
            }
            Op::Shop(_) | Op::MoreWares(_) => Some(1.0),
            _ => None,
        }
    }
}

/// Where a list may leave the player.
#[derive(Clone, Copy, Default)]
pub struct Outlook {
    /// On another tile.
    pub displaces: bool,
    /// Off the list's own map, or out of the game.
    pub leaves: bool,
}

impl Outlook {
    pub fn of(data: &Data, machine: &Machine, owner: Owner) -> Outlook {
        let mut outlook = Outlook::default();
        let mut see = |foreseen| {
            if let Foreseen::Command(_, command) = foreseen {
                outlook.add(&command.op, owner.map());
            }
        };
        Preview::new(data, machine, owner.event(), &mut see).of_list(owner);
        outlook
    }

    pub fn add(&mut self, op: &Op, map: Option<u32>) {
        self.displaces |= op.leaves() || op.player_route().is_some_and(Route::displaces);
        self.leaves |= match op {
            Op::Transfer { to, .. } => to.map.constant().is_none_or(|to| Some(to as u32) != map),
            _ => op.leaves(),
        };
    }
}
