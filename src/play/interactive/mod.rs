//! The interactive prompt: one typed line in, text out. Touches no terminal itself.
//!
//! Each command becomes playthrough steps, and one that fails is taken back whole. So the steps
//! that are kept replay to the very same game, which is what makes a recording a passing test.

pub(super) mod command;
mod keys;
mod lookup;
mod native;
mod record;
pub(super) mod screen;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::Failure;
use super::write::Entry;
use crate::diagnostic::{Error, Span, counted};
use crate::engine::Halt;
use crate::project::Project;
use crate::world::{Playthrough, Setup, Step};
use command::{Command, Scope};
use screen::{Screen, Tone};

pub use keys::Key;
pub use record::destination;

const MOST_UNDONE: usize = 200;

/// A game of either engine, as the prompt sees it. The prompt plays on a copy, and keeps that only if all went well.
pub trait Interactive: Clone {
    /// What the player noticed during one command.
    type Log: Default;

    fn scope(&self) -> Scope;

    /// How many answers can be picked by their numbers now.
    fn numbered_answers(&mut self) -> usize;

    /// Carries out a command that the prompt has no part in. Gives the steps that it came to, or `None` if it only showed something.
    fn obey(
        &mut self,
        command: Command,
        log: &mut Self::Log,
        screen: &mut Screen,
    ) -> Result<Option<Vec<Step>>, Failure>;

    /// Takes steps as a playthrough would. On `Err` it stands just before the one at that index.
    fn replay(&mut self, steps: &[&Step]) -> Result<(), (usize, Failure)>;

    /// The `Expect` step for a typed condition.
    fn expectation(&self, condition: &str) -> Result<Step, Failure>;

    /// What a recording should check after a command: the message that it showed, and conditions that now hold.
    fn consequences(&self, before: &Self, log: &Self::Log) -> (Option<String>, Vec<String>);

    /// A condition that says where the player is.
    fn whereabouts(&self) -> String;

    /// Shows what `steps` did. With no game `before` them, it shows the game afresh.
    fn show(&mut self, before: Option<&Self>, steps: &[Step], log: &Self::Log, screen: &mut Screen);
}

pub struct Prompt<'p, G> {
    project: &'p Project,
    game: G,
    setup: Setup,
    screen: Screen,
    entries: Vec<Entry>,
    /// The game, and the count of entries, before each of the latest commands.
    history: VecDeque<(G, usize)>,
    /// Where `save` writes if it is given no name.
    pub recording: Option<PathBuf>,
    /// An `expect` failed, or play ran into a fault of the content.
    pub met_fault: bool,
    pub has_quit: bool,
}

impl<'p, G: Interactive> Prompt<'p, G> {
    pub(super) fn new(project: &'p Project, game: G, setup: Setup, colour: bool) -> Self {
        Prompt {
            project,
            game,
            setup,
            screen: Screen { colour, text: String::new() },
            entries: Vec::new(),
            history: VecDeque::new(),
            recording: None,
            met_fault: false,
            has_quit: false,
        }
    }

    /// Shows the game as it began with `log`, or else where a playthrough ends.
    pub(super) fn open(mut self, mut log: G::Log, after: Option<&Playthrough>) -> Self {
        self.screen.line(Tone::Faint, "Type `help` for the commands.");
        if let Some(playthrough) = after {
            log = G::Log::default();
            self.catch_up(playthrough);
        }
        self.game.show(None, &[], &log, &mut self.screen);
        self
    }

    /// What there is to print since the last call.
    pub fn output(&mut self) -> String {
        std::mem::take(&mut self.screen.text)
    }

    /// Carries out one line. An empty one, or a comment, does nothing.
    pub fn enter(&mut self, line: &str) {
        let line = line.trim().trim_start_matches('\u{feff}');
        if line.is_empty() || line.starts_with('#') || line.starts_with("//") {
            return;
        }
        if let Err(failure) = command::parse(line).map_err(Failure::new).and_then(|command| self.obey(command)) {
            self.complain(failure);
        }
    }

    /// Writes what was played, with a last check of where the player is.
    pub fn save(&mut self, path: &Path) -> Result<(), Error> {
        let place = self.checked(self.game.whereabouts());
        record::save(path, &self.setup, self.entries.iter().cloned().chain(place))
    }

    fn obey(&mut self, command: Command) -> Result<(), Failure> {
        let scope = self.game.scope();
        match command {
            Command::Help => command::help(scope).for_each(|line| self.screen.line(Tone::Plain, &line)),
            Command::Quit => self.has_quit = true,
            Command::Undo => self.undo()?,
            Command::Expect(condition) => self.expect(condition)?,
            Command::Save(name) if scope != Scope::Conversation => {
                self.save_as(name).map_err(|error| Failure::new(error.to_string()))?;
            }
            command => {
                let (mut game, mut log) = (self.game.clone(), G::Log::default());
                if let Some(steps) = game.obey(command, &mut log, &mut self.screen)? {
                    self.keep(game, steps, &log);
                }
            }
        }
        Ok(())
    }

    /// Goes on with the game that `steps` led to, and records and shows them.
    fn keep(&mut self, game: G, steps: Vec<Step>, log: &G::Log) {
        let (before, entries_before) = (std::mem::replace(&mut self.game, game), self.entries.len());
        self.game.show(Some(&before), &steps, log, &mut self.screen);
        let (message, conditions) = self.game.consequences(&before, log);
        self.entries.extend(steps.into_iter().chain(message.map(Step::ExpectMessage)).map(Entry::Step));
        self.entries.extend(self.checked(conditions.join(" and ")));
        if self.history.len() == MOST_UNDONE {
            self.history.pop_front();
        }
        self.history.push_back((before, entries_before));
    }

    fn test(&self, condition: &str) -> Result<(), Failure> {
        self.game.clone().replay(&[&self.game.expectation(condition)?]).map_err(|(_, failure)| failure)
    }

    /// `None` unless it reads back and holds, which a name with odd signs may prevent.
    fn checked(&self, condition: String) -> Option<Entry> {
        self.test(&condition).is_ok().then_some(Entry::Expect(condition))
    }

    fn complain(&mut self, failure: Failure) {
        self.met_fault |= matches!(failure, Failure::Halted(Halt::Runaway(_) | Halt::Broken) | Failure::Crashed { .. });
        self.screen.line(Tone::Alarm, &format!("! {failure}"));
        match failure {
            Failure::Unmet { help: Some(help), .. } => self.screen.line(Tone::Faint, &format!("  {help}")),
            Failure::Halted(Halt::Runaway(span) | Halt::Failed(span, _)) if span != Span::NOWHERE => {
                self.screen.line(Tone::Faint, &format!("  see {}", self.project.files.sources().describe(span)));
            }
            _ => {}
        }
    }

    fn expect(&mut self, condition: &str) -> Result<(), Failure> {
        self.test(condition).inspect_err(|_| self.met_fault = true)?;
        self.keep(self.game.clone(), Vec::new(), &G::Log::default());
        self.entries.push(Entry::Expect(condition.to_owned()));
        self.screen.line(Tone::Good, "It holds.");
        Ok(())
    }

    fn undo(&mut self) -> Result<(), Failure> {
        let (game, entries) = self.history.pop_back().ok_or_else(|| Failure::new("there is nothing to undo".into()))?;
        self.game = game;
        self.entries.truncate(entries);
        self.screen.line(Tone::Faint, "Undone.");
        self.game.show(None, &[], &G::Log::default(), &mut self.screen);
        Ok(())
    }

    fn save_as(&mut self, name: &str) -> Result<(), Error> {
        let path = match (name, &self.recording) {
            ("", Some(path)) => path.clone(),
            ("", None) => return Err(Error::Usage("`save` needs a name for the playthrough".into())),
            _ => destination(Path::new(name))?,
        };
        self.save(&path)?;
        self.screen.line(Tone::Good, &format!("Wrote `{}`.", path.display()));
        Ok(())
    }

    /// Plays a playthrough up to its end, or to just before its first failing step.
    fn catch_up(&mut self, playthrough: &Playthrough) {
        let (mut played, sources) = (&playthrough.steps[..], self.project.files.sources());
        if let Err((index, failure)) = self.game.replay(&played.iter().map(|step| &step.value).collect::<Vec<_>>()) {
            self.screen.line(Tone::Alarm, &format!("The step at {} fails:", sources.describe(played[index].span)));
            self.complain(failure);
            played = &played[..index];
        }
        self.entries.extend(played.iter().filter_map(|step| record::entry_of(step, sources)));
        let played = counted(self.entries.len(), "step");
        self.screen.line(Tone::Faint, &format!("Played {played} of `{}`.", playthrough.path));
    }
}
