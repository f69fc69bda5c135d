//! A playthrough as the inputs that it comes to, for whoever wants to watch it frame by frame.

use super::session::Session;
use crate::engine::rpgmaker::{Engine, Game, Input};
use crate::play::Failure;
use crate::world::{Playthrough, Settings};

pub struct Replay<'e> {
    pub start: Game<'e>,
    pub inputs: Vec<Input>,
    /// That of the step at which it stopped.
    pub failure: Option<Failure>,
}

impl<'e> Replay<'e> {
    /// `None` if the game cannot start.
    pub fn of(engine: &'e Engine<'e>, settings: &Settings, playthrough: &Playthrough) -> Option<Replay<'e>> {
        let mut session = Session::start(engine, settings, &playthrough.setup).ok().filter(|_| !playthrough.broken)?;
        let start = session.game.clone();
        let failure = playthrough.steps.iter().find_map(|step| session.take(&step.value).err());
        Some(Replay { start, inputs: session.inputs, failure })
    }
}
