//! The commands that decide which command comes next.

use super::interpreter::{Flow, Interpreter, Nesting, Outcome};
use super::{Crash, Machine, Played};
use crate::world::rpgmaker::{Command, Edition, Op, Site, body_of, further_lines};

impl Machine<'_> {
    /// Runs the command at `site`, and leaves `site` at the last one that it takes along or passes over.
    pub(super) fn execute(
        &mut self,
        interpreter: &mut Interpreter,
        commands: &[Command],
        site: &mut Site,
        nesting: Nesting,
    ) -> Played<Flow> {
        let command = &commands[site.index];
        let enters = match &command.op {
            Op::Nothing | Op::Loop | Op::Label(_) | Op::Line(_) | Op::MoreWares(_) | Op::Malformed(_) => true,
            Op::If(condition) => {
                let is_true = self.holds(condition, interpreter)?;
                let holds = self.medium.settle_condition(*site).unwrap_or(is_true);
                interpreter.set_outcome(command.indent, Outcome::Holds(holds));
                holds
            }
            Op::Else => interpreter.outcome() == Outcome::Holds(false),
            Op::WhenChoice(answer) => interpreter.outcome() == Outcome::Answer(*answer),
            Op::WhenCancel => matches!(interpreter.outcome(), Outcome::Unset | Outcome::Answer(..0)),
            Op::IfBattle(outcome) => interpreter.outcome() == Outcome::Answer(*outcome as i32),
            Op::Skip => !self.is_mz(),
            Op::RepeatAbove => {
                let start = commands[..site.index].iter().rposition(|above| above.indent == command.indent);
                site.index = start.ok_or_else(|| Crash::new("this Repeat Above has no Loop", Some(*site)))?;
                true
            }
            Op::BreakLoop => {
                site.index = self.end_of_loop(commands, site.index);
                true
            }
            Op::Exit => {
                site.index = commands.len();
                true
            }
            Op::Call(id) => {
                self.call(interpreter, *id, nesting)?;
                true
            }
            Op::Jump(name) => return Ok(self.jump_to_label(interpreter, commands, site, name)),
            Op::ShowText | Op::ScrollText | Op::Choices(_) | Op::InputNumber { .. } | Op::SelectItem { .. } => {
                return Ok(self.show_message(interpreter, commands, site));
            }
            op => {
                let flow = self.carry_out(op, interpreter, *site)?;
                site.index += further_lines(commands, site.index).len();
                return Ok(flow);
            }
        };
        if !enters {
            let after = body_of(commands, site.index).end;
            if after == commands.len() {
                return Err(Crash::new("this branch has no end", Some(*site)));
            }
            site.index = after - 1;
        }
        Ok(Flow::Next)
    }

    /// Outside any loop, Break Loop ends the list.
    fn end_of_loop(&self, commands: &[Command], index: usize) -> usize {
        let goes_by_indent = self.data.version.is_before(Edition::Mv, [1, 5, 2]);
        let mut inner_loops = 0;
        for (later, command) in commands.iter().enumerate().skip(index + 1) {
            match command.op {
                // Early MV takes the first Repeat Above that is indented less, even that of another loop.
                Op::RepeatAbove if goes_by_indent && command.indent < commands[index].indent => return later,
                _ if goes_by_indent => {}
                Op::Loop => inner_loops += 1,
                Op::RepeatAbove if inner_loops == 0 => return later,
                Op::RepeatAbove => inner_loops -= 1,
                _ => {}
            }
        }
        commands.len() - 1
    }

    /// A label that is not there is ignored.
    fn jump_to_label(&self, interpreter: &mut Interpreter, commands: &[Command], site: &mut Site, name: &str) -> Flow {
        let is_label = |command: &Command| matches!(&command.op, Op::Label(own) if **own == *name);
        let Some(label) = commands.iter().position(is_label) else { return Flow::Next };
        let mut indent = interpreter.indent;
        for crossed in &commands[label.min(site.index)..=label.max(site.index)] {
            if crossed.indent != indent {
                interpreter.set_outcome(indent, Outcome::Cleared);
                indent = crossed.indent;
            }
        }
        site.index = label;
        // In MV a jump costs the rest of the frame.
        if self.is_mz() { Flow::Next } else { Flow::Stay }
    }

    /// How a command that must wait its turn goes on. MV gives up the frame after it, and MZ does not.
    pub(super) fn after_waiting_its_turn(&self) -> Flow {
        if self.is_mz() { Flow::Next } else { Flow::NextFrame }
    }
}
