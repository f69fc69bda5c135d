//! A game that is being played by steps, and what has been seen of it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::expect::breaks;
use super::view;
use crate::diagnostic::Span;
use crate::engine::Halt;
use crate::engine::rpgmaker::{Beginning, Engine, Game, Input, Notice, Status};
use crate::play::Failure;
use crate::play::coverage::{Part, Touched};
use crate::play::playable::{EVENTS_KEPT, Playable, circumstances};
use crate::world::rpgmaker::{Data, Formula, Owner, Unknown};
use crate::world::{Settings, Setup, Step};

/// How often a step waits for a busy game. Each wait lasts a minute of play.
const MOST_WAITS: usize = 60;

#[derive(Clone)]
pub struct Session<'e> {
    pub game: Game<'e>,
    /// Those that lead from the beginning to `game`.
    pub inputs: Vec<Input>,
    /// Those that the last step showed, raw.
    pub messages: Vec<String>,
    pub touched: Touched,
    recent: VecDeque<(u64, Notice)>,
    /// The manifest's `always` conditions. Only the first input that breaks one fails.
    invariants: Arc<[(Formula, Span)]>,
    pub(super) slots: BTreeMap<String, (Game<'e>, Vec<Input>)>,
}

/// How a game begins by a playthrough's `setup`, and for the rest by the manifest.
pub fn beginning(data: &Data, settings: &Settings, setup: &Setup) -> Result<Beginning, Unknown> {
    let start =
        setup.start.as_ref().or(settings.player.start.as_ref()).map(|start| data.find_tile(start)).transpose()?;
    let mut cells = Vec::new();
    for setting in &setup.set {
        cells.push(data.find_setting(&setting.value)?);
    }
    for entry in setup.items.as_ref().unwrap_or(&settings.player.items) {
        cells.push((data.find_count(&entry.item.name)?, entry.count.into()));
    }
    Ok(Beginning { seed: setup.seed as u32, start, cells })
}

/// A name that stands for nothing has been reported when the project was loaded.
pub fn new_game<'e>(engine: &'e Engine<'e>, settings: &Settings, setup: &Setup) -> Result<Game<'e>, Failure> {
    let beginning = beginning(engine.data, settings, setup).ok().filter(|_| engine.data.can_be_played());
    Ok(Game::new(engine, &beginning.ok_or(Halt::Broken)?))
}

impl<'e> Session<'e> {
    pub fn start(engine: &'e Engine<'e>, settings: &Settings, setup: &Setup) -> Result<Session<'e>, Failure> {
        if setup.health.is_some() || setup.movement.is_some() {
            let message = "`health` and `movement` do not apply to an RPG Maker game".to_owned();
            return Err(Failure::with_help(message, "delete them; `start`, `items` and `set` say how it begins"));
        }
        let invariants = Formula::bind_all(&settings.always, engine.data).into();
        let session = Session { invariants, ..Session::new(new_game(engine, settings, setup)?) };
        session.require_no_crash()?;
        Ok(session)
    }

    pub fn new(game: Game<'e>) -> Session<'e> {
        let (inputs, messages, touched, recent, slots) = Default::default();
        Session { game, invariants: Arc::new([]), inputs, messages, touched, recent, slots }
    }

    pub fn data(&self) -> &'e Data {
        self.game.engine.data
    }

    pub(super) fn send(&mut self, input: Input) -> Result<(), Failure> {
        let mut noticed = Vec::new();
        let touched = &mut self.touched;
        let mut last_list = None;
        self.inputs.push(input);
        touched.insert(Part::Map(self.game.state.scene.map));
        self.game.input(input, |notice| match notice {
            Notice::Command { site, .. } => {
                touched.insert(Part::Command(site));
                if last_list.replace(site.owner) != Some(site.owner) {
                    touched.insert_list(site.owner);
                }
            }
            Notice::Chose(site, index) => touched.insert(Part::Answer(site, index)),
            // An autorun may begin many thousand times in one input.
            Notice::Began(_) if noticed.len() > EVENTS_KEPT => {}
            Notice::Transferred(to) => {
                touched.insert(Part::Map(to.map));
                noticed.push(notice);
            }
            Notice::Began(_) | Notice::Message(_) => noticed.push(notice),
            Notice::Blocked { .. } => {}
        });
        for notice in noticed {
            if let Notice::Message(text) = &notice {
                self.messages.push(text.clone());
            }
            if self.recent.len() == EVENTS_KEPT {
                self.recent.pop_front();
            }
            self.recent.push_back((self.game.state.tally.frame, notice));
        }
        self.require_no_crash()?;
        if let Some(&(_, span)) = self.invariants.iter().find(|(condition, _)| breaks(&self.game, condition)) {
            self.invariants = Arc::new([]);
            return Err(Failure::BrokenInvariant(span));
        }
        Ok(())
    }

    fn require_no_crash(&self) -> Result<(), Failure> {
        let Status::Crash(crash) = self.game.status() else { return Ok(()) };
        if crash.is_broken_file {
            return Err(Halt::Broken.into());
        }
        let place =
            crash.site.map(|site| format!(" in {}", self.data().describe_owner(site.owner))).unwrap_or_default();
        let cause = crash.site.map(|site| self.data().command(site).span);
        Err(Failure::Crashed { message: format!("the game stops with an error{place}: {}", crash.reason), cause })
    }

    /// Lets a scene play to its end, or to its first question.
    pub(super) fn wait_out_scene(&mut self) -> Result<(), Failure> {
        for _ in 0..MOST_WAITS {
            if !matches!(self.game.status(), Status::Ready | Status::Busy) || self.game.machine().can_act() {
                return Ok(());
            }
            self.send(Input::Wait)?;
        }
        let running = self.running().map(|owner| format!(": {} keeps running", self.data().describe_owner(owner)));
        let message = format!("the player does not get control back{}", running.unwrap_or_default());
        Err(Failure::with_help(message, "if it waits for a key, press that first; otherwise the game is frozen here"))
    }

    /// The list that holds the player, or did last.
    pub(super) fn running(&self) -> Option<Owner> {
        let last_begun = self
            .recent
            .iter()
            .rev()
            .find_map(|(_, notice)| if let Notice::Began(owner) = notice { Some(*owner) } else { None });
        self.game.state.scene.running().map(|site| site.owner).or(last_begun)
    }

    /// Fails if the game has ended, or waits for an answer.
    pub(super) fn require_no_question(&self) -> Result<(), Failure> {
        let (message, help) = match self.game.status() {
            Status::Ready | Status::Busy => return Ok(()),
            Status::Choice => ("an event is waiting for a choice", "answer it first, with `Choose` or `Cancel`"),
            Status::Number => ("an event is waiting for a number", "answer it first, with `Enter`"),
            Status::Item => ("an event is waiting for an item", "answer it first, with `ChooseItem` or `Cancel`"),
            Status::Battle => ("a battle is waiting for its outcome", "end it first, with `Battle(Win)`"),
            Status::Shop(_) => ("a shop is open", "go on with `Buy` or `Leave`"),
            Status::Title => ("the game has returned to its title", "only `Expect` can follow an ending"),
            Status::GameOver | Status::Crash(_) | Status::BadInput => {
                ("the game is over", "only `Expect` can follow that")
            }
        };
        Err(Failure::with_help(message.to_owned(), help))
    }
}

impl Playable for Session<'_> {
    fn perform(&mut self, step: &Step) -> Result<(), Failure> {
        self.take(step)
    }

    fn ticks(&self) -> u64 {
        self.game.state.tally.frame
    }

    fn circumstances(&mut self) -> String {
        let data = self.data();
        let describe = |(tick, notice): &(u64, Notice)| match notice {
            Notice::Began(owner) => Some((*tick, format!("ran {}", data.describe_owner(*owner)))),
            Notice::Message(text) => Some((*tick, format!("showed `{}`", text.replace('\n', " ")))),
            Notice::Transferred(to) => Some((*tick, format!("moved to {to}"))),
            _ => None,
        };
        let whereabouts = format!("at tick {} the player is at {}:", self.ticks(), self.game.state.scene.place());
        let map = view::text_map(&mut self.game, (10, 3));
        circumstances(self.recent.iter().filter_map(describe), whereabouts, &map)
    }
}
