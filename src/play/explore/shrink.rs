//! Cuts a playthrough down to the steps that it needs to run into one endless loop.

use crate::diagnostic::Span;
use crate::engine::{Engine, Game, Halt};
use crate::play::{Failure, Session};
use crate::world::{Setup, Step};

/// The steps that all the trials together may play.
const EFFORT: usize = 200_000;
/// Runs of up to so many steps are tried at every place, as a walk, a talk and its choice only go together.
const SHORT_RUN: usize = 4;

/// Drops runs of steps, long ones first, for as long as the rest still loop at `span`.
pub fn shrunk(engine: &Engine, setup: &Setup, mut steps: Vec<Step>, span: Span) -> Vec<Step> {
    let (mut effort, mut run) = (0, steps.len().div_ceil(2));
    let mut length_before = steps.len();
    while run > 0 {
        let mut start = 0;
        while start + run <= steps.len() && effort < EFFORT {
            let mut trial = [&steps[..start], &steps[start + run..]].concat();
            if let Some(needed) = steps_until_loop(engine, setup, &trial, span, &mut effort) {
                trial.truncate(needed);
                steps = trial;
            } else {
                start += if run > SHORT_RUN { run } else { 1 };
            }
        }
        run = if run > 2 * SHORT_RUN { run / 2 } else { run - 1 };
        if run == 0 && steps.len() < length_before {
            (run, length_before) = (2 * SHORT_RUN, steps.len());
        }
    }
    steps
}

fn steps_until_loop(engine: &Engine, setup: &Setup, steps: &[Step], span: Span, effort: &mut usize) -> Option<usize> {
    let mut nobody = ();
    let mut session = Session::new(Game::start(engine, setup).ok()?, &mut nobody);
    let (index, failure) = steps.iter().enumerate().find_map(|(index, step)| {
        *effort += 1;
        Some((index, session.perform(step).err()?))
    })?;
    (failure == Failure::Halted(Halt::Runaway(span))).then_some(index + 1)
}
