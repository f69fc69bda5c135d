//! Runs lists of commands: the map's own interpreter, and one for each parallel event.

use super::character::EffectKind;
use super::{Crash, Machine, Notice, Played, Scene, Who};
use crate::world::rpgmaker::{Cell, Owner, Site};

/// An interpreter gives up the frame after this many commands, so a loop with no wait only slows the game.
const MOST_COMMANDS_A_FRAME: u32 = 100_000;
/// Loops inside loops of common events multiply that limit. Past this, a real game would seem to hang.
const MOST_COMMANDS_AN_INPUT: u64 = 50_000_000;
const DEEPEST_CALL: u32 = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Interpreter {
    /// The next command, while it runs.
    pub at: Option<Site>,
    /// The map and the event that it began for.
    pub map: u32,
    pub event: Option<u32>,
    pub wait_frames: u32,
    pub wait: Option<Wait>,
    /// That of the last command.
    pub indent: u16,
    /// How the last branching command of each indent came out. A new list finds those of the one before.
    pub outcomes: Vec<Outcome>,
    pub awaits: Option<Awaited>,
    /// The common event that it has called.
    pub child: Option<Box<Interpreter>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wait {
    Message,
    Transfer,
    Scroll,
    Route(Who),
    Effect(Who, EffectKind),
    Gathering,
    Forever,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    Unset,
    /// A jump to a label has crossed this indent.
    Cleared,
    Holds(bool),
    /// A choice, or how a battle ended.
    Answer(i32),
}

/// The answer that becomes an interpreter's next outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Awaited {
    Choice,
    Battle,
}

/// What an interpreter does after a command.
pub enum Flow {
    Next,
    /// It goes to the next command, but not in this frame.
    NextFrame,
    /// It tries the command that it is now at in the next frame.
    Stay,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Parallel {
    Off,
    Ready(Box<Interpreter>),
    /// Its interpreter has been taken out to run.
    Running,
}

impl Parallel {
    pub fn fresh(is_on: bool) -> Parallel {
        if is_on { Parallel::Ready(Box::default()) } else { Parallel::Off }
    }
}

impl Interpreter {
    pub fn is_running(&self) -> bool {
        self.at.is_some()
    }

    pub fn outcome(&self) -> Outcome {
        self.outcomes.get(usize::from(self.indent)).copied().unwrap_or(Outcome::Unset)
    }

    pub fn set_outcome(&mut self, indent: u16, outcome: Outcome) {
        let index = usize::from(indent);
        if self.outcomes.len() <= index {
            self.outcomes.resize(index + 1, Outcome::Unset);
        }
        self.outcomes[index] = outcome;
    }

    /// The one that is really running: itself, or the last of the common events that it has called.
    pub fn innermost(&self) -> &Interpreter {
        self.child.as_deref().map_or(self, Interpreter::innermost)
    }

    pub fn innermost_mut(&mut self) -> &mut Interpreter {
        if self.child.is_none() {
            return self;
        }
        self.child.get_or_insert_default().innermost_mut()
    }
}

impl Scene {
    /// Hands an answer to whichever interpreter asked. That one may be gone, if its page has changed.
    pub(super) fn answer(&mut self, awaited: Awaited, answer: i32) {
        let parallels = self.events.iter_mut().map(|event| &mut event.parallel).chain(&mut self.common_parallels);
        let parallels =
            parallels.filter_map(|slot| if let Parallel::Ready(own) = slot { Some(&mut **own) } else { None });
        for interpreter in parallels.chain([&mut self.interpreter]).map(Interpreter::innermost_mut) {
            if interpreter.awaits.take_if(|own| *own == awaited).is_some() {
                interpreter.set_outcome(interpreter.indent, Outcome::Answer(answer));
            }
        }
    }

    /// The command that the map's interpreter is at.
    pub fn running(&self) -> Option<Site> {
        self.interpreter.innermost().at
    }
}

/// Where an interpreter stands among the others.
#[derive(Clone, Copy)]
pub struct Nesting {
    depth: u32,
    in_parallel: bool,
}

impl Machine<'_> {
    pub(super) fn set_up(&self, interpreter: &mut Interpreter, owner: Owner, event: Option<u32>) -> Played {
        if let Some(&cause) = self.engine.failing_preloads.get(&owner) {
            return Err(Crash::new(
                "it cannot load the images of an animation or a tileset that does not exist",
                Some(cause),
            ));
        }
        let outcomes = std::mem::take(&mut interpreter.outcomes);
        *interpreter =
            Interpreter { at: Some(owner.at(0)), map: self.scene.map, event, outcomes, ..Interpreter::default() };
        Ok(())
    }

    pub(super) fn call(&self, caller: &mut Interpreter, id: u32, nesting: Nesting) -> Played {
        if self.data.common_events.get(id).is_none() {
            return Ok(());
        }
        if nesting.depth + 1 >= DEEPEST_CALL {
            return Err(Crash::new(format!("common events call one another {DEEPEST_CALL} deep"), caller.at));
        }
        let event = caller.event.filter(|_| caller.map == self.scene.map);
        self.set_up(caller.child.insert(Box::default()), Owner::CommonEvent(id), event)
    }

    /// When one list ends, the next begins in the same frame.
    pub(super) fn update_main_interpreter(&mut self) -> Played {
        let mut commands_left = MOST_COMMANDS_A_FRAME;
        loop {
            if self.scene.interpreter.is_running() {
                let mut interpreter = std::mem::take(&mut self.scene.interpreter);
                self.in_main_interpreter = true;
                let played = self.run(&mut interpreter, Nesting { depth: 0, in_parallel: false }, &mut commands_left);
                self.in_main_interpreter = false;
                self.scene.interpreter = interpreter;
                played?;
                if self.scene.interpreter.is_running() {
                    return Ok(());
                }
                if let Some(id) = self.scene.interpreter.event.take() {
                    self.end_talk(id);
                }
            }
            if !self.begin_next_event()? {
                return Ok(());
            }
        }
    }

    /// Gives the map's interpreter the next list that is due, and says whether there was one.
    pub(super) fn begin_next_event(&mut self) -> Played<bool> {
        self.refresh_stale_pages();
        let reserved = self.take_reserved_common_event()?;
        let Some(owner) = reserved.or_else(|| self.take_starting_event()).or_else(|| self.due_autorun_common_event())
        else {
            return Ok(false);
        };
        self.begin(owner)?;
        Ok(true)
    }

    pub(super) fn begin(&mut self, owner: Owner) -> Played {
        self.medium.notice(Notice::Began(owner));
        self.tally.last_begun = Some(owner);
        let mut interpreter = std::mem::take(&mut self.scene.interpreter);
        self.set_up(&mut interpreter, owner, owner.event().map(|(_, event)| event))?;
        self.scene.interpreter = interpreter;
        Ok(())
    }

    fn take_reserved_common_event(&mut self) -> Played<Option<Owner>> {
        if self.scene.reserved.is_empty() {
            return Ok(None);
        }
        match self.scene.reserved.remove(0) {
            id if self.data.common_events.get(id).is_some() => Ok(Some(Owner::CommonEvent(id))),
            id if self.is_mz() || id == 0 => Ok(None),
            id => Err(Crash::new(format!("the item calls common event {id}, which does not exist"), None)),
        }
    }

    fn due_autorun_common_event(&self) -> Option<Owner> {
        let due = self.engine.autorun_common_events.iter().find(|(_, switch)| self.is_on(Cell::Switch(*switch)));
        due.map(|&(id, _)| Owner::CommonEvent(id))
    }

    /// A parallel list starts over in the frame after it ends.
    pub(super) fn run_parallel(&mut self, owner: Owner, slot: impl Fn(&mut Scene) -> &mut Parallel) -> Played {
        let is_at_start = match slot(self.scene) {
            Parallel::Ready(interpreter) => !interpreter.is_running(),
            Parallel::Off | Parallel::Running => return Ok(()),
        };
        if is_at_start && self.skip_if_steady(owner) {
            return Ok(());
        }
        let Parallel::Ready(mut interpreter) = std::mem::replace(slot(self.scene), Parallel::Running) else {
            return Ok(());
        };
        if is_at_start {
            self.set_up(&mut interpreter, owner, owner.event().map(|(_, event)| event))?;
        }
        self.run(&mut interpreter, Nesting { depth: 0, in_parallel: true }, &mut { MOST_COMMANDS_A_FRAME })?;
        self.end_trial(owner, !interpreter.is_running());
        // One that erased its own event, or changed its page, has run on to the end of the frame, but no further.
        if *slot(self.scene) == Parallel::Running {
            *slot(self.scene) = Parallel::Ready(interpreter);
        }
        Ok(())
    }

    fn run(&mut self, interpreter: &mut Interpreter, nesting: Nesting, commands_left: &mut u32) -> Played {
        let Some(Site { owner, .. }) = interpreter.at else { return Ok(()) };
        let mut list = None;
        loop {
            if let Some(child) = &mut interpreter.child {
                self.run(child, Nesting { depth: nesting.depth + 1, ..nesting }, &mut { MOST_COMMANDS_A_FRAME })?;
                if child.is_running() {
                    return Ok(());
                }
                interpreter.child = None;
            }
            if self.waits(interpreter) || self.next_screen.is_some() || self.commands_run > MOST_COMMANDS_AN_INPUT {
                return Ok(());
            }
            let Some(mut site) = interpreter.at else { return Ok(()) };
            let commands = *list.get_or_insert_with(|| self.data.commands(owner));
            self.commands_run += 1;
            let Some(command) = commands.get(site.index) else {
                interpreter.at = None;
                *commands_left = commands_left.saturating_sub(1);
                return Ok(());
            };
            let event = interpreter.event.filter(|_| interpreter.map == self.scene.map);
            self.medium.notice(Notice::Command { site, event, in_parallel: nesting.in_parallel });
            interpreter.indent = command.indent;
            if self.steady.is_on_trial() {
                self.weigh_for_trial(&command.op, interpreter);
            }
            let flow = self.execute(interpreter, commands, &mut site, nesting)?;
            interpreter.at = Some(owner.at(site.index + usize::from(!matches!(flow, Flow::Stay))));
            if !matches!(flow, Flow::Next) || *commands_left == 0 {
                return Ok(());
            }
            *commands_left -= 1;
        }
    }

    fn waits(&self, interpreter: &mut Interpreter) -> bool {
        if interpreter.wait_frames > 0 {
            interpreter.wait_frames -= 1;
            return true;
        }
        let Some(wait) = interpreter.wait else { return false };
        let goes_on = match wait {
            Wait::Message => self.scene.message.is_busy(),
            Wait::Transfer => self.scene.transfer.is_some(),
            Wait::Scroll => self.scene.camera.is_scrolling(),
            Wait::Route(who) => self.scene.character(who).routes.is_forced,
            Wait::Effect(who, kind) => self.effect_frames(who, kind) > 0,
            Wait::Gathering => self.scene.is_gathering,
            Wait::Forever => true,
        };
        if !goes_on {
            interpreter.wait = None;
        }
        goes_on
    }

    pub(super) fn effect_frames(&self, who: Who, kind: EffectKind) -> u32 {
        let effect = self.scene.effects.iter().find(|effect| effect.on == who && effect.kind == kind);
        effect.map_or(0, |effect| effect.frames_left)
    }

    /// The events of the map are about to go. MZ stops waiting for one; MV keeps waiting, though it never moves again.
    pub(super) fn outlast_events(&mut self) {
        let (wait, frames) = match self.scene.interpreter.innermost().wait {
            Some(Wait::Route(Who::Event(_)) | Wait::Effect(Who::Event(_), _)) if self.is_mz() => (None, 0),
            Some(Wait::Route(who @ Who::Event(_))) => {
                (self.scene.character(who).routes.is_forced.then_some(Wait::Forever), 0)
            }
            Some(Wait::Effect(who @ Who::Event(_), kind)) => (None, self.effect_frames(who, kind).saturating_sub(1)),
            _ => return,
        };
        let interpreter = self.scene.interpreter.innermost_mut();
        (interpreter.wait, interpreter.wait_frames) = (wait, frames);
    }
}
