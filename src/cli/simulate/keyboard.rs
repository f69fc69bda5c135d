//! Reads commands from a terminal: typed lines, which can be edited, and keys that act at once.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustyline::error::ReadlineError;
use rustyline::{
    Cmd, ConditionalEventHandler, Config, DefaultEditor, Event, EventContext, EventHandler, KeyCode, KeyEvent,
    Modifiers, RepeatCount,
};

use crate::play::interactive::Key;
use crate::world::Direction;

/// How long an Escape waits for the rest of an arrow key's sequence.
const ESCAPE_MILLISECONDS: u16 = 50;

pub struct Keyboard {
    editor: DefaultEditor,
    shortcuts: Shortcuts,
}

/// Shared with the editor, which asks about every key.
#[derive(Clone, Default)]
struct Shortcuts(Arc<Mutex<Bindings>>);

#[derive(Default)]
struct Bindings {
    keys: Vec<(Key, String)>,
    /// The command of the one that ended the line.
    pressed: Option<String>,
}

impl Keyboard {
    pub fn open() -> io::Result<Keyboard> {
        let config = Config::builder().keyseq_timeout(Some(ESCAPE_MILLISECONDS)).auto_add_history(true).build();
        let mut editor = DefaultEditor::with_config(config).map_err(io::Error::other)?;
        let shortcuts = Shortcuts::default();
        editor.bind_sequence(Event::Any, EventHandler::Conditional(Box::new(shortcuts.clone())));
        Ok(Keyboard { editor, shortcuts })
    }

    /// A typed line, or the command of one of these `keys`. `None` after Ctrl-C or Ctrl-D.
    pub fn read(&mut self, prompt: &str, keys: Vec<(Key, String)>) -> io::Result<Option<String>> {
        self.shortcuts.lock().keys = keys;
        match self.editor.readline(prompt) {
            Ok(line) => Ok(Some(self.shortcuts.lock().pressed.take().unwrap_or(line))),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(error) => Err(io::Error::other(error)),
        }
    }
}

impl Shortcuts {
    fn lock(&self) -> MutexGuard<'_, Bindings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ConditionalEventHandler for Shortcuts {
    fn handle(&self, event: &Event, _: RepeatCount, _: bool, context: &EventContext) -> Option<Cmd> {
        let key = key_of(*event.get(0)?).filter(|_| context.line().is_empty())?;
        let mut bindings = self.lock();
        bindings.pressed = Some(bindings.keys.iter().find(|binding| binding.0 == key)?.1.clone());
        Some(Cmd::AcceptLine)
    }
}

fn key_of(KeyEvent(code, modifiers): KeyEvent) -> Option<Key> {
    Some(match code {
        _ if modifiers != Modifiers::NONE => return None,
        KeyCode::Up => Key::Arrow(Direction::Up),
        KeyCode::Down => Key::Arrow(Direction::Down),
        KeyCode::Left => Key::Arrow(Direction::Left),
        KeyCode::Right => Key::Arrow(Direction::Right),
        KeyCode::Esc => Key::Escape,
        KeyCode::Char(' ') => Key::Space,
        KeyCode::Char(sign) => Key::Digit(sign.to_digit(10)? as u8),
        _ => return None,
    })
}
