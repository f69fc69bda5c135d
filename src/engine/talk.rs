//! Runs conversations, one instruction a step.

use super::machine::{Task, spend};
use super::{Cell, Event, Halt, Line, Machine, Roll};
use crate::script::{ConversationId, Dialect, Expr, NodeId, Value, without_markup};
use crate::world::{self, Candidate, Choice, Instruction, Label, Saliency};

/// An open conversation. Between actions it always waits for a choice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Talk {
    /// The call stack: each node with an unfinished detour, then the current one, each with its next instruction.
    pub frames: Vec<(NodeId, Label)>,
    /// The choices on offer, as indices into the waiting `Choose`, which stands just before the current node's next instruction.
    pub offered: Vec<usize>,
}

impl<'w> Machine<'_, 'w> {
    pub(super) fn open(&mut self, conversation: ConversationId) -> Result<(), Halt> {
        self.scene.talk = Some(Talk::default());
        self.agenda.tasks.push(Task::Converse);
        self.enter_node(self.engine.world.conversations[conversation].start.id())
    }

    fn frames(&mut self) -> &mut Vec<(NodeId, Label)> {
        &mut self.scene.talk.get_or_insert_default().frames
    }

    fn enter_node(&mut self, node: Option<NodeId>) -> Result<(), Halt> {
        let node = node.ok_or(Halt::Broken)?;
        spend(&mut self.effort.nodes, self.engine.world.nodes[node].span)?;
        self.frames().push((node, 0));
        self.medium.emit(Event::Entered(node));
        Ok(())
    }

    /// Leaves all but the first `kept` frames. Their `leave` effects run next, newest first.
    fn leave_nodes(&mut self, kept: usize) {
        for (node, _) in self.frames().split_off(kept) {
            self.schedule(&self.engine.world.nodes[node].leave);
        }
    }

    fn go_to(&mut self, label: Label) {
        if let Some(frame) = self.frames().last_mut() {
            frame.1 = label;
        }
    }

    pub(super) fn converse(&mut self) -> Result<(), Halt> {
        let Some(&(node, label)) = self.frames().last() else {
            self.scene.talk = None;
            return Ok(());
        };
        self.agenda.tasks.push(Task::Converse);
        self.go_to(label + 1);
        let Some(instruction) = self.engine.world.nodes[node].code.get(label) else {
            let callers = self.frames().len() - 1;
            self.leave_nodes(callers);
            return Ok(());
        };
        match instruction {
            Instruction::Line(line) if self.medium.listens() => {
                let is_yarn = self.is_in_yarn();
                let line = self.line(line, is_yarn)?;
                self.medium.emit(Event::Line(line));
            }
            Instruction::Line(_) => {}
            Instruction::Run(effect) => self.run(effect)?,
            Instruction::Evaluate(value) => {
                self.evaluate(value)?;
            }
            Instruction::Goto(label) => self.go_to(*label),
            Instruction::Test { condition, otherwise } => {
                if !self.holds(condition)? {
                    self.go_to(*otherwise);
                }
            }
            Instruction::Choose(choices) if self.medium.defers((node, label + 1)) => self.offer_untested(choices)?,
            Instruction::Choose(choices) => self.offer(choices)?,
            Instruction::Pick(candidates) => self.pick(candidates)?,
            Instruction::Jump(target) => self.jump(target.id(), false)?,
            Instruction::Detour(target) => self.jump(target.id(), true)?,
            Instruction::Computed { title, returns } => {
                let target = self.titled(node, title)?;
                self.jump(Some(target), *returns)?;
            }
            Instruction::Stop => self.leave_nodes(0),
        }
        Ok(())
    }

    fn jump(&mut self, target: Option<NodeId>, returns: bool) -> Result<(), Halt> {
        if !returns {
            self.leave_nodes(0);
        }
        self.enter_node(target)
    }

    fn titled(&mut self, from: NodeId, title: &Expr) -> Result<NodeId, Halt> {
        let wanted = self.evaluate(title)?.to_string();
        let found = self.engine.world.namespace_of(from).and_then(|namespace| namespace.titles.get(&wanted));
        found.copied().ok_or_else(|| Halt::Failed(title.span, format!("no node has the title `{wanted}`")))
    }

    /// The instruction that the next step runs, if it runs one.
    pub fn next_instruction(&self) -> Option<&'w Instruction> {
        let &(node, label) = self.scene.talk.as_ref()?.frames.last()?;
        self.engine.world.nodes[node].code.get(label).filter(|_| self.agenda.tasks.last() == Some(&Task::Converse))
    }

    fn is_in_yarn(&mut self) -> bool {
        let world = self.engine.world;
        self.frames()
            .last()
            .is_some_and(|frame| world.conversations[world.nodes[frame.0].conversation].dialect == Dialect::Yarn)
    }

    pub fn line(&mut self, line: &world::Line, is_yarn: bool) -> Result<Line, Halt> {
        let mut shown =
            |text| self.text(text).map(|text| if is_yarn { without_markup(&text, line.language) } else { text });
        let speaker = line.speaker.as_ref().map(&mut shown).transpose()?;
        let mut text = shown(&line.text)?;
        let gap = match speaker {
            Some(_) if is_yarn => text.drain(..text.len() - text.trim_start().len()).collect(),
            _ => " ".to_owned(),
        };
        Ok(Line { speaker, gap, text, tags: line.tags.clone() })
    }

    fn offer(&mut self, choices: &[Choice]) -> Result<(), Halt> {
        let mut offered = Vec::new();
        for (index, choice) in choices.iter().enumerate() {
            if self.holds_or_absent(choice.when.as_ref())? {
                offered.push(index);
            }
        }
        if offered.is_empty() {
            return Ok(());
        }
        if self.medium.listens() {
            let is_yarn = self.is_in_yarn();
            let texts = offered
                .iter()
                .map(|&index| self.line(&choices[index].line, is_yarn).map(|line| line.to_string()))
                .collect::<Result<_, _>>()?;
            self.medium.emit(Event::Menu(texts));
        }
        self.wait_for(offered);
        Ok(())
    }

    fn offer_untested(&mut self, choices: &[Choice]) -> Result<(), Halt> {
        let mut has_any = choices.iter().any(|choice| choice.when.is_none());
        for choice in choices {
            has_any = has_any || self.holds_or_absent(choice.when.as_ref())?;
        }
        if has_any {
            self.wait_for((0..choices.len()).collect());
        }
        Ok(())
    }

    fn wait_for(&mut self, offered: Vec<usize>) {
        self.scene.talk.get_or_insert_default().offered = offered;
        self.agenda.tasks.pop();
    }

    pub(super) fn choose(&mut self, number: usize) -> Result<(), Halt> {
        let Some(talk) = &self.scene.talk else { return Ok(()) };
        let (Some(&index), Some(&(node, after))) = (talk.offered.get(number), talk.frames.last()) else {
            return Ok(());
        };
        let Instruction::Choose(choices) = &self.engine.world.nodes[node].code[after - 1] else { return Ok(()) };
        if self.medium.defers((node, after)) && !self.holds_or_absent(choices[index].when.as_ref())? {
            return Ok(());
        }
        self.scene.talk.get_or_insert_default().offered.clear();
        self.medium.emit(Event::Chose(node, after - 1, index));
        self.go_to(choices[index].body);
        self.agenda.tasks.push(Task::Converse);
        Ok(())
    }

    fn pick(&mut self, candidates: &[Candidate]) -> Result<(), Halt> {
        let mut ranked = Vec::new();
        for candidate in candidates {
            if self.holds_or_absent(candidate.when.as_ref())? {
                let views = candidate.views.as_ref().map(|views| self.evaluate(views)).transpose()?;
                let views = views.and_then(|views| views.as_number()).unwrap_or_default() as u32;
                let (views, complexity) = match self.saliency {
                    Saliency::First => (0, 0),
                    Saliency::Best => (0, candidate.complexity),
                    Saliency::BestLeastSeen | Saliency::RandomBestLeastSeen => (views, candidate.complexity),
                };
                ranked.push(((views, std::cmp::Reverse(complexity)), candidate));
            }
        }
        let Some(best) = ranked.iter().map(|entry| entry.0).min() else { return Ok(()) };
        let is_game = self.saliency == Saliency::RandomBestLeastSeen;
        if is_game && best.0 >= Candidate::most_views(candidates) {
            for &((views, _), candidate) in &ranked {
                if let Some(Cell::Variable(count)) =
                    candidate.views.as_ref().and_then(|views| self.engine.cell_read_by(views))
                {
                    self.set_variable(count, Value::Number((views - 1) as f32));
                }
            }
        }
        ranked.retain(|entry| entry.0 == best);
        let place = if is_game && ranked.len() > 1 {
            self.medium.roll(Roll::Whole(1, ranked.len() as i32))? as usize
        } else {
            1
        };
        self.go_to(ranked[place - 1].1.body);
        Ok(())
    }
}
