//! A native game at the prompt, or one of its conversations with no map.

use super::command::{Command, Scope, name_and_count, unplaced};
use super::screen::{Screen, Tone};
use super::{Interactive, Prompt, lookup, record};
use crate::diagnostic::Error;
use crate::engine::{Action, Engine, Event, Game, Halt};
use crate::play::{Failure, Session, Watcher, jump};
use crate::project::Project;
use crate::script::ConversationId;
use crate::world::{Playthrough, Setup, Step};

/// Of one command's events. A long walk over hazards or signs could give millions.
const MOST_EVENTS: usize = 10_000;

/// The latest events of one command.
#[derive(Default)]
pub struct Log(Vec<Event>);

impl Watcher for Log {
    fn event(&mut self, _: &mut Game, event: &Event) {
        if self.0.len() == MOST_EVENTS {
            self.0.drain(..MOST_EVENTS / 2);
        }
        self.0.push(event.clone());
    }
}

#[derive(Clone)]
pub struct Native<'p> {
    game: Game<'p>,
    /// The one conversation that is played, with no map.
    alone: Option<ConversationId>,
}

impl<'p> Prompt<'p, Native<'p>> {
    /// At the start of the game, or where a playthrough ends.
    pub fn game(project: &'p Project, after: Option<&Playthrough>, seed: u64, colour: bool) -> Result<Self, Halt> {
        let setup = after.map_or(Setup { seed, ..Setup::default() }, |playthrough| playthrough.setup.clone());
        let mut game = Game::start(&Engine::new(project.world()), &setup)?;
        let log = Log(std::mem::take(&mut game.events));
        Ok(Prompt::new(project, Native { game, alone: None }, setup, colour).open(log, after))
    }

    pub fn conversation(project: &'p Project, name: &str, seed: u64, colour: bool) -> Result<Self, Error> {
        let alone = Some(project.world().conversation_called(name)?);
        let setup = Setup { seed, ..Setup::default() };
        let game = Game::without_map(&Engine::new(project.world()), &setup);
        let mut prompt = Prompt::new(project, Native { game, alone }, setup, colour);
        prompt.screen.line(Tone::Faint, "Type a choice's number, or `help`.");
        prompt.enter("again");
        prompt.history.clear();
        Ok(prompt)
    }
}

impl Interactive for Native<'_> {
    type Log = Log;

    fn scope(&self) -> Scope {
        if self.alone.is_some() { Scope::Conversation } else { Scope::Game }
    }

    fn numbered_answers(&mut self) -> usize {
        self.game.state.choices.len()
    }

    fn obey(&mut self, command: Command, log: &mut Log, screen: &mut Screen) -> Result<Option<Vec<Step>>, Failure> {
        let mut session = Session::new(self.game.clone(), log);
        let game = &mut self.game;
        let steps = match (command, self.alone) {
            (Command::Journal, _) => {
                screen.journal(game);
                return Ok(None);
            }
            (Command::Items, _) => {
                screen.items(game);
                return Ok(None);
            }
            (Command::Choose(text), _) => play(&mut session, vec![lookup::choice(game, text)])?,
            (Command::Set(text), alone) => {
                let parts = text.rsplit_once('=').or(text.split_once(' '));
                let (name, value) = parts.ok_or_else(|| Failure::new("`set` needs a name and a value".into()))?;
                let (name, value) = (name.trim(), value.trim());
                // With no map nothing is recorded, and a fact may be changed while a choice waits.
                if alone.is_some() && jump::set_fact(&mut session.game, name, value)? {
                    Vec::new()
                } else if game.engine.inputs().contains_key(name)
                    || session.host_action(name, &jump::value(value)).is_ok()
                {
                    play(&mut session, vec![Step::Host(unplaced(name), jump::value(value))])?
                } else if alone.is_some() {
                    return Err(jump::unknown_fact(game.world(), name));
                } else {
                    play(&mut session, vec![Step::Set(unplaced(&format!("{name}={value}")))])?
                }
            }
            (Command::Steps(steps), _) if matches!(steps[..], [Step::Roll(_)]) => play(&mut session, steps)?,
            (Command::Again, Some(conversation)) => {
                session.game.state.scene.talk = None;
                session.act(Action::Open(conversation))?;
                Vec::new()
            }
            (_, Some(_)) => return Err(Failure::new("that needs a map, and `--talk` plays with none".into())),
            (Command::Near, None) => {
                screen.near(game);
                return Ok(None);
            }
            (Command::Map, None) => {
                self.show(None, &[], &Log::default(), screen);
                return Ok(None);
            }
            (Command::Steps(steps), None) if matches!(steps[..], [Step::Confirm]) => {
                session.require_freedom()?;
                play(&mut session, lookup::action(game)?)?
            }
            (Command::Give(text), None) => {
                let (name, count) = name_and_count(text, |name| game.world().items.find(name).is_some());
                play(&mut session, vec![Step::Give(unplaced(name), count)])?
            }
            (Command::Warp(place), None) => play(&mut session, lookup::warp(game, place)?)?,
            (Command::Steps(steps), None) => play(&mut session, steps)?,
            (Command::Go(place), None) => play(&mut session, lookup::walk(game, place)?)?,
            (Command::Use(verb, name), None) => play(&mut session, lookup::use_of(game, verb, name)?)?,
            (_, None) => return Err(Failure::new("`again` is for `--talk`".into())),
        };
        self.game = session.game;
        Ok(Some(steps))
    }

    fn replay(&mut self, steps: &[&Step]) -> Result<(), (usize, Failure)> {
        let mut nobody = ();
        let mut session = Session::new(self.game.clone(), &mut nobody);
        for (index, step) in steps.iter().enumerate() {
            session.perform(step).map_err(|failure| (index, failure))?;
            self.game.state.clone_from(&session.game.state);
        }
        Ok(())
    }

    fn expectation(&self, condition: &str) -> Result<Step, Failure> {
        lookup::expectation(self.game.world(), condition)
    }

    fn consequences(&self, _: &Self, Log(events): &Log) -> (Option<String>, Vec<String>) {
        let message = self.game.message().filter(|_| events.iter().any(|event| matches!(event, Event::Message(_))));
        (message.map(str::to_owned), record::consequences(&self.game, events))
    }

    fn whereabouts(&self) -> String {
        record::whereabouts(&self.game)
    }

    fn show(&mut self, before: Option<&Self>, steps: &[Step], Log(events): &Log, screen: &mut Screen) {
        let game = &mut self.game;
        let moment = |game: &Game| (game.state.clock.ticks, game.state.scene.map, game.state.scene.tile);
        if self.alone.is_none() && before.is_none_or(|before| moment(&before.game) != moment(game)) {
            screen.map(game);
        }
        events.iter().for_each(|event| screen.event(game, event));
        screen.choices(&game.state.choices);
        if game.is_dead() {
            screen.line(Tone::Alarm, "The player is dead. `undo` takes that back.");
        } else if game.is_won() && !before.is_some_and(|before| before.game.clone().is_won()) {
            screen.line(Tone::Good, "The goal is reached: the game is won.");
        }
        let has_talked = events.iter().any(|event| matches!(event, Event::Entered(_) | Event::Chose(..)));
        if self.alone.is_some() && has_talked && game.can_move() {
            screen.line(Tone::Faint, "The conversation is over. `again` opens it anew.");
        }
        if let [Step::Set(setting)] = steps {
            screen.line(Tone::Faint, &format!("({})", setting.value.replacen('=', " is ", 1)));
        }
        if matches!(steps.last(), Some(Step::Use(..)))
            && events.iter().all(|event| event.describe(game.world()).is_none())
        {
            screen.line(Tone::Faint, "Nothing happens.");
        }
    }
}

/// Stops early, as no failure, if a step opens a conversation or kills the player. Gives the steps that were taken.
fn play(session: &mut Session, mut steps: Vec<Step>) -> Result<Vec<Step>, Failure> {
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
}
