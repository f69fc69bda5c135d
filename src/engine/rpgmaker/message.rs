//! The message window, and the questions that it asks.

use std::sync::Arc;

use super::interpreter::{Awaited, Flow, Interpreter, Wait};
use super::{Machine, Notice, Scene, Status};
use crate::world::rpgmaker::{Choices, Command, Op, Site, further_lines};

/// What stands in for reading: a message ends, or asks, at the end of this frame.
pub const MESSAGE_FRAMES: u8 = 60;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Message {
    pub(super) lines: Vec<Arc<str>>,
    question: Option<Question>,
    pub frames_shown: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    Choice { choices: Arc<Choices>, site: Site },
    Number { variable: u32, digits: u32 },
    Item { variable: u32, item_type: u32 },
}

impl Message {
    pub fn is_busy(&self) -> bool {
        !self.lines.is_empty() || self.question.is_some()
    }

    /// The engine's own texts join whatever is showing.
    pub fn add(&mut self, line: String) {
        self.lines.push(line.into());
    }

    pub fn break_page(&mut self) {
        if let Some(last) = self.lines.last_mut() {
            *last = format!("{last}\u{c}").into();
        }
    }
}

impl Scene {
    pub fn question(&self) -> Option<&Question> {
        self.message.question.as_ref()
    }
}

/// Fills `%1`, `%2` and so on.
pub fn filled(template: &str, values: &[&str]) -> String {
    let mut parts = template.split('%');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (digits, rest) = part.split_at(part.bytes().take_while(u8::is_ascii_digit).count());
        text += match digits.parse::<usize>() {
            Ok(number) => values.get(number.wrapping_sub(1)).unwrap_or(&"undefined"),
            Err(_) => "%",
        };
        text += rest;
    }
    text
}

impl Machine<'_> {
    /// A question straight after Show Text is asked with that text still showing.
    pub(super) fn show_message(
        &mut self,
        interpreter: &mut Interpreter,
        commands: &[Command],
        site: &mut Site,
    ) -> Flow {
        if self.scene.message.is_busy() {
            return Flow::Stay;
        }
        let takes_question = matches!(commands[site.index].op, Op::ShowText);
        let lines = further_lines(commands, site.index);
        let texts =
            lines.iter().filter_map(|line| if let Op::Line(text) = &line.op { Some(Arc::clone(text)) } else { None });
        self.scene.message.lines.extend(texts);
        site.index += lines.len();
        let is_question =
            |next: &Command| matches!(next.op, Op::Choices(_) | Op::InputNumber { .. } | Op::SelectItem { .. });
        site.index += usize::from(takes_question && commands.get(site.index + 1).is_some_and(is_question));
        self.scene.message.question = match commands[site.index].op {
            Op::Choices(ref choices) if !choices.texts.is_empty() => {
                interpreter.awaits = Some(Awaited::Choice);
                Some(Question::Choice { choices: Arc::clone(choices), site: *site })
            }
            Op::InputNumber { variable: variable @ 1.., digits } => Some(Question::Number { variable, digits }),
            Op::SelectItem { variable: variable @ 1.., item_type } => Some(Question::Item { variable, item_type }),
            _ => None,
        };
        interpreter.wait = Some(Wait::Message);
        self.after_waiting_its_turn()
    }

    pub(super) fn update_message(&mut self) {
        let message = &mut self.scene.message;
        if !message.is_busy() {
            return;
        }
        message.frames_shown += 1;
        if message.frames_shown < MESSAGE_FRAMES {
            return;
        }
        message.frames_shown = 0;
        if !message.lines.is_empty() {
            self.medium.notice(Notice::Message(message.lines.join("\n")));
        }
        match message.question {
            Some(Question::Choice { .. }) => self.scene.status = Status::Choice,
            Some(Question::Number { .. }) => self.scene.status = Status::Number,
            Some(Question::Item { .. }) => self.scene.status = Status::Item,
            None => message.lines.clear(),
        }
    }

    /// A choice, a number or an item, whichever is asked for.
    pub(super) fn answer_question(&mut self, answer: f64) {
        match std::mem::take(&mut self.scene.message).question {
            Some(Question::Choice { site, .. }) => {
                if answer >= 0.0 {
                    self.medium.notice(Notice::Chose(site, answer as usize));
                }
                self.scene.answer(Awaited::Choice, answer as i32);
            }
            Some(Question::Number { variable, .. } | Question::Item { variable, .. }) => {
                self.set_variable(variable, answer)
            }
            None => {}
        }
    }
}
