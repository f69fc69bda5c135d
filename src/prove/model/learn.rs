//! Learns what an action does by running the engine on a [`Probe`], once for each way that it can go.
//!
//! An action that reads much would have too many ways. So it is cut between two of the engine's
//! steps, and the rest of it becomes a point of its own.

use super::probe::{Fork, Interruption, Probe, Trace, Truths};
use super::zones::Attempt;
use super::{Control, ControlPoint, Sketch};
use crate::engine::Halt;
use crate::prove::budget::{Budget, Exhausted};

/// Once a run has forked this widely, its next step that forks begins a new point.
const BROADEST: usize = 6;
/// A loop that reads nothing must be cut too.
const MOST_STEPS: usize = 256;
/// Effects or detours that nest without end would make points without end.
const DEEPEST: usize = 512;
/// Effects that run inside themselves are not cut, and may fork at every level.
const DEEPEST_RECURSION: usize = 16;

/// The ways that one action, or the rest of one, can go.
#[derive(Default)]
pub struct Branches<'w> {
    pub leaves: Vec<(Trace, ControlPoint<'w>)>,
    /// For each, one of its alternatives is what happens, and the search does not know which.
    pub uncertainties: Vec<Vec<Branches<'w>>>,
}

impl PartialEq for Branches<'_> {
    fn eq(&self, other: &Self) -> bool {
        let same = |(a, b): (&(Trace, ControlPoint), &(Trace, ControlPoint))| a.0.terms == b.0.terms && a.1 == b.1;
        self.leaves.len() == other.leaves.len()
            && self.leaves.iter().zip(&other.leaves).all(same)
            && self.uncertainties == other.uncertainties
    }
}

pub struct Learner<'a, 'w> {
    sketch: &'a Sketch<'a, 'w>,
    budget: &'a Budget,
    truths: Truths,
    runs: usize,
    /// Roughly what the leaves of the action in hand take.
    bytes: usize,
}

impl<'a, 'w> Learner<'a, 'w> {
    pub fn new(sketch: &'a Sketch<'a, 'w>, budget: &'a Budget) -> Learner<'a, 'w> {
        Learner { sketch, budget, truths: Truths::default(), runs: 0, bytes: 0 }
    }

    /// From a point between actions with an attempt, or from one within an action with none.
    pub fn learn(&mut self, control: &Control<'w>, attempt: Option<Attempt>) -> Result<Branches<'w>, Exhausted> {
        let mut branches = Branches::default();
        self.bytes = 0;
        self.explore(control, attempt, &mut Vec::new(), &mut branches).map(|()| branches)
    }

    fn explore(
        &mut self,
        control: &Control<'w>,
        attempt: Option<Attempt>,
        decisions: &mut Vec<usize>,
        branches: &mut Branches<'w>,
    ) -> Result<(), Exhausted> {
        self.runs += 1;
        if self.runs.is_multiple_of(1 << 10) {
            self.budget.check(self.bytes)?;
        }
        let fork = match self.run(control, attempt, decisions) {
            Ok(leaf) => {
                self.bytes += 1024;
                branches.leaves.push(leaf);
                return Ok(());
            }
            Err(fork) => fork,
        };
        let mut alternatives: Vec<Branches> = Vec::new();
        for way in 0..fork.ways {
            decisions.push(way);
            let mut alternative = Branches::default();
            self.explore(control, attempt, decisions, if fork.is_uncertain { &mut alternative } else { branches })?;
            decisions.pop();
            if fork.is_uncertain && alternatives.last() != Some(&alternative) {
                alternatives.push(alternative);
            }
        }
        match <[Branches; 1]>::try_from(alternatives) {
            Ok([only]) => {
                branches.leaves.extend(only.leaves);
                branches.uncertainties.extend(only.uncertainties);
            }
            Err(several) => branches.uncertainties.extend((!several.is_empty()).then_some(several)),
        }
        Ok(())
    }

    /// One run, up to the end of the action or a cut; `Err` if it meets a fork that the decisions do not settle.
    fn run(
        &mut self,
        start: &Control<'w>,
        mut attempt: Option<Attempt>,
        decisions: &[usize],
    ) -> Result<(Trace, ControlPoint<'w>), Fork> {
        let sketch = self.sketch;
        let mut probe = Probe::new(sketch, &mut self.truths, decisions);
        let mut control = start.clone();
        for step in 0..MOST_STEPS {
            // A menu forks widely, and many attempts lead back to it. As a point of its own it is learned only once.
            let may_cut = probe.breadth > BROADEST || step > 0 && control.is_at_menu(sketch.engine().world);
            // A cut forgets what is known. Quests that start one another would seem to do so without end.
            let before = (may_cut && !control.agenda.is_recursive()).then(|| (probe.trace.clone(), control.clone()));
            probe.begin_step();
            let stepped = control.take_step(sketch, attempt.take(), &mut probe);
            match (probe.interruption.take(), before) {
                (Some(Interruption::Fork(_)), Some((trace, control))) => {
                    return Ok((trace, sketch.within_action(control)));
                }
                (Some(Interruption::Fork(fork)), None) => return Err(fork),
                (Some(Interruption::Overflow(cell, held)), _) => {
                    return Ok((probe.trace, ControlPoint::Overflow(cell, held)));
                }
                (None, _) => {}
            }
            let is_recursive = control.agenda.depth() > DEEPEST_RECURSION && control.agenda.is_recursive();
            let deepest = if is_recursive { DEEPEST_RECURSION } else { DEEPEST };
            match stepped {
                Err(Halt::Failed(span, reason)) => return Ok((probe.trace, ControlPoint::Halted(span, reason))),
                Err(halt) => return Ok((probe.trace, ControlPoint::Halted(Default::default(), halt.to_string()))),
                Ok(_) if probe.trace.has_died => return Ok((probe.trace, ControlPoint::Dead)),
                Ok(Some(end)) => return Ok((probe.trace, end)),
                Ok(None) if control.depth() > deepest => {
                    let reason = format!("effects or detours nest more than {deepest} deep");
                    return Ok((probe.trace, ControlPoint::Halted(control.span(sketch.engine().world), reason)));
                }
                Ok(None) => {}
            }
        }
        Ok((probe.trace, sketch.within_action(control)))
    }
}
