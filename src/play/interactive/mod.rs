//! The interactive prompt: one typed line in, text out. Touches no terminal itself.
//!
//! Each command becomes playthrough steps, and one that fails is taken back whole. So the steps
//! that are kept replay to the very same game, which is what makes a recording a passing test.

mod command;
mod lookup;
mod record;
mod screen;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::write::Entry;
use super::{Failure, Session, Watcher};
use crate::diagnostic::{Error, Span, counted};
use crate::engine::{Action, Engine, Event, Game, Halt, State};
use crate::project::Project;
use crate::script::ConversationId;
use crate::world::{Playthrough, Setup, Step};
use command::{Command, Scope};
use screen::{Screen, Tone};

pub use record::destination;

const MOST_UNDONE: usize = 200;
/// Of one command's events. A long walk over hazards or signs could give millions.
const MOST_EVENTS: usize = 10_000;

/// The latest events of one command.
#[derive(Default)]
struct Log(Vec<Event>);

impl Watcher for Log {
    fn event(&mut self, _: &mut Game, event: &Event) {
        if self.0.len() == MOST_EVENTS {
            self.0.drain(..MOST_EVENTS / 2);
        }
        self.0.push(event.clone());
    }
}

pub struct Prompt<'p> {
    project: &'p Project,
    game: Game<'p>,
    setup: Setup,
    /// The one conversation that is played, with no map.
    alone: Option<ConversationId>,
    screen: Screen,
    entries: Vec<Entry>,
    /// The state, and the count of entries, before each of the latest commands.
    history: VecDeque<(State, usize)>,
    /// Where `save` writes if it is given no name.
    pub recording: Option<PathBuf>,
    /// An `expect` failed, or play ran into a fault of the content.
    pub met_fault: bool,
    pub has_quit: bool,
}

impl<'p> Prompt<'p> {
    /// At the start of the game, or where a playthrough ends.
    pub fn game(project: &'p Project, after: Option<&Playthrough>, seed: u64, colour: bool) -> Result<Self, Halt> {
        let setup = after.map_or(Setup { seed, ..Setup::default() }, |playthrough| playthrough.setup.clone());
        let mut prompt = Prompt::new(project, Game::start(&Engine::new(project.world()), &setup)?, setup, colour);
        prompt.screen.line(Tone::Faint, "Type `help` for the commands.");
        let mut events = std::mem::take(&mut prompt.game.events);
        if let Some(playthrough) = after {
            events.clear();
            prompt.catch_up(playthrough);
        }
        prompt.show(&events, true, false);
        Ok(prompt)
    }

    pub fn conversation(project: &'p Project, name: &str, seed: u64, colour: bool) -> Result<Self, Error> {
        let conversation = project.world().conversation_called(name)?;
        let setup = Setup { seed, ..Setup::default() };
        let game = Game::without_map(&Engine::new(project.world()), &setup);
        let mut prompt = Prompt { alone: Some(conversation), ..Prompt::new(project, game, setup, colour) };
        prompt.screen.line(Tone::Faint, "Type a choice's number, or `help`.");
        prompt.enter("again");
        prompt.history.clear();
        Ok(prompt)
    }

    fn new(project: &'p Project, game: Game<'p>, setup: Setup, colour: bool) -> Prompt<'p> {
        Prompt {
            project,
            game,
            setup,
            alone: None,
            screen: Screen { colour, text: String::new() },
            entries: Vec::new(),
            history: VecDeque::new(),
            recording: None,
            met_fault: false,
            has_quit: false,
        }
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
        let place = self.checked(record::whereabouts(&self.game));
        record::save(path, &self.setup, self.entries.iter().cloned().chain(place))
    }

    fn obey(&mut self, command: Command) -> Result<(), Failure> {
        let scope = if self.alone.is_some() { Scope::Conversation } else { Scope::Game };
        match (command, self.alone) {
            (Command::Help, _) => command::help(scope).for_each(|line| self.screen.line(Tone::Plain, &line)),
            (Command::Quit, _) => self.has_quit = true,
            (Command::Journal, _) => self.screen.journal(&mut self.game),
            (Command::Items, _) => self.screen.items(&self.game),
            (Command::Undo, _) => self.undo()?,
            (Command::Expect(condition), _) => self.expect(condition)?,
            (Command::Choose(text), _) => self.play(vec![lookup::choice(&self.game, text)])?,
            (Command::Set(name, value), _) => self.set(name, value)?,
            (Command::Steps(steps), _) if matches!(steps[..], [Step::Roll(_)]) => self.play(steps)?,
            (Command::Again, Some(conversation)) => self.attempt(|session| {
                session.game.state.scene.talk = None;
                session.act(Action::Open(conversation)).map(|()| Vec::new())
            })?,
            (_, Some(_)) => return Err(Failure::new("that needs a map, and `--talk` plays with none".into())),
            (Command::Again, None) => return Err(Failure::new("`again` is for `--talk`".into())),
            (Command::Map, None) => self.show(&[], true, true),
            (Command::Near, None) => self.screen.near(&mut self.game),
            (Command::Save(name), None) => self.save_as(name).map_err(|error| Failure::new(error.to_string()))?,
            (Command::Steps(steps), None) => self.play(steps)?,
            (Command::Go(place), None) => lookup::walk(&mut self.game, place).and_then(|steps| self.play(steps))?,
            (Command::Use(verb, name), None) => {
                lookup::use_of(&mut self.game, verb, name).and_then(|steps| self.play(steps))?
            }
        }
        Ok(())
    }

    /// Stops early, as no failure, if a step opens a conversation or kills the player.
    fn play(&mut self, mut steps: Vec<Step>) -> Result<(), Failure> {
        self.attempt(|session| {
            if matches!(steps.first(), Some(Step::Move(..) | Step::Hold(..))) {
                session.require_freedom()?;
            }
            for index in 0..steps.len() {
                session.perform(&steps[index])?;
                if !session.game.can_move() {
                    steps.truncate(index + 1);
                    break;
                }
            }
            Ok(steps)
        })
    }

    /// Plays on a copy of the game. Only if that succeeds is it kept, with the steps that it returns, and shown.
    fn attempt(
        &mut self,
        play: impl FnOnce(&mut Session<'_, 'p>) -> Result<Vec<Step>, Failure>,
    ) -> Result<(), Failure> {
        let (mut log, was_won) = (Log::default(), self.game.is_won());
        let mut session = Session::new(self.game.clone(), &mut log);
        let steps = play(&mut session)?;
        let before = std::mem::replace(&mut self.game, session.game).state;
        let (scene, now) = (&before.scene, &self.game.state.scene);
        let passes_time = before.clock.ticks != self.game.state.clock.ticks;
        let redraw = self.alone.is_none() && (passes_time || (scene.map, scene.tile) != (now.map, now.tile));
        if self.history.len() == MOST_UNDONE {
            self.history.pop_front();
        }
        self.history.push_back((before, self.entries.len()));
        let is_use = matches!(steps.last(), Some(Step::Use(..)));
        self.record(steps, &log.0);
        self.show(&log.0, redraw, was_won);
        if is_use && log.0.iter().all(|event| event.describe(self.game.world()).is_none()) {
            self.screen.line(Tone::Faint, "Nothing happens.");
        }
        Ok(())
    }

    fn record(&mut self, steps: Vec<Step>, events: &[Event]) {
        self.entries.extend(steps.into_iter().map(Entry::Step));
        let message = self.game.message().filter(|_| events.iter().any(|event| matches!(event, Event::Message(_))));
        self.entries.extend(message.map(|text| Entry::Step(Step::ExpectMessage(text.to_owned()))));
        let conditions = record::consequences(&self.game, events);
        let check = self.checked(conditions.join(" and "));
        self.entries.extend(check);
    }

    /// `None` unless it reads back and holds, which a name with odd signs may prevent.
    fn checked(&mut self, condition: String) -> Option<Entry> {
        let Ok(Step::Expect(parsed)) = lookup::expectation(self.game.world(), &condition) else { return None };
        (self.game.holds(&parsed) == Ok(true)).then_some(Entry::Expect(condition))
    }

    fn show(&mut self, events: &[Event], with_map: bool, was_won: bool) {
        if with_map {
            self.screen.map(&mut self.game);
        }
        events.iter().for_each(|event| self.screen.event(&mut self.game, event));
        self.screen.choices(&self.game);
        if self.game.is_dead() {
            self.screen.line(Tone::Alarm, "The player is dead. `undo` takes that back.");
        } else if !was_won && self.game.is_won() {
            self.screen.line(Tone::Good, "The goal is reached: the game is won.");
        }
        let has_talked = events.iter().any(|event| matches!(event, Event::Entered(_) | Event::Chose(..)));
        if self.alone.is_some() && has_talked && self.game.can_move() {
            self.screen.line(Tone::Faint, "The conversation is over. `again` opens it anew.");
        }
    }

    fn complain(&mut self, failure: Failure) {
        self.met_fault |= matches!(failure, Failure::Halted(Halt::Runaway(_) | Halt::Broken));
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
        let outcome = lookup::expectation(self.game.world(), condition)
            .and_then(|step| Session::new(self.game.clone(), &mut ()).perform(&step));
        outcome.inspect_err(|_| self.met_fault = true)?;
        self.attempt(|_| Ok(Vec::new()))?;
        self.entries.push(Entry::Expect(condition.to_owned()));
        self.screen.line(Tone::Good, "It holds.");
        Ok(())
    }

    /// In a whole game only the host's inputs can be set, as a playthrough can set nothing else.
    fn set(&mut self, name: &str, value: &str) -> Result<(), Failure> {
        let (is_alone, input) = (self.alone.is_some(), lookup::host_input(name, value));
        self.attempt(|session| {
            if !(is_alone && lookup::set_fact(&mut session.game, name, value)?) {
                session.perform(&input)?;
            }
            Ok(vec![input])
        })
    }

    fn undo(&mut self) -> Result<(), Failure> {
        let (state, entries) =
            self.history.pop_back().ok_or_else(|| Failure::new("there is nothing to undo".into()))?;
        self.game.state = state;
        self.entries.truncate(entries);
        self.screen.line(Tone::Faint, "Undone.");
        self.show(&[], self.alone.is_none(), true);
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
        let (mut nobody, sources) = ((), self.project.files.sources());
        let mut session = Session::new(self.game.clone(), &mut nobody);
        for step in &playthrough.steps {
            if let Err(failure) = session.perform(&step.value) {
                self.screen.line(Tone::Alarm, &format!("The step at {} fails:", sources.describe(step.span)));
                self.complain(failure);
                break;
            }
            self.game.state.clone_from(&session.game.state);
            self.entries.extend(record::entry_of(step, sources));
        }
        let played = counted(self.entries.len(), "step");
        self.screen.line(Tone::Faint, &format!("Played {played} of `{}`.", playthrough.path));
    }
}
