//! Learns what an action does by running the engine on a [`Probe`], once for each way that it can go.
//!
//! An action that reads much would have too many ways. So it is cut between two of the engine's
//! steps, and the rest of it becomes a point of its own.

use super::probe::{Fork, Interruption, Probe, Trace, Truths};
use super::zones::Deed;
use super::{Control, Point, Sketch};
use crate::engine::{Action, Halt, Machine, Scene};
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
pub struct Ways<'w> {
    pub leaves: Vec<(Trace, Point<'w>)>,
    /// For each, one of its alternatives is what happens, and the search does not know which.
    pub doubts: Vec<Vec<Ways<'w>>>,
}

impl PartialEq for Ways<'_> {
    fn eq(&self, other: &Self) -> bool {
        let same = |(a, b): (&(Trace, Point), &(Trace, Point))| a.0.terms == b.0.terms && a.1 == b.1;
        self.leaves.len() == other.leaves.len()
            && self.leaves.iter().zip(&other.leaves).all(same)
            && self.doubts == other.doubts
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

    /// From a point between actions with a deed, or from one within an action with none.
    pub fn learn(&mut self, control: &Control<'w>, deed: Option<Deed>) -> Result<Ways<'w>, Exhausted> {
        let mut ways = Ways::default();
        self.bytes = 0;
        self.explore(control, deed, &mut Vec::new(), &mut ways).map(|()| ways)
    }

    fn explore(
        &mut self,
        control: &Control<'w>,
        deed: Option<Deed>,
        script: &mut Vec<usize>,
        ways: &mut Ways<'w>,
    ) -> Result<(), Exhausted> {
        self.runs += 1;
        if self.runs.is_multiple_of(1 << 10) {
            self.budget.check(self.bytes)?;
        }
        let fork = match self.run(control, deed, script) {
            Ok(leaf) => {
                self.bytes += 1024;
                ways.leaves.push(leaf);
                return Ok(());
            }
            Err(fork) => fork,
        };
        let mut alternatives: Vec<Ways> = Vec::new();
        for way in 0..fork.ways {
            script.push(way);
            let mut alternative = Ways::default();
            self.explore(control, deed, script, if fork.is_doubt { &mut alternative } else { ways })?;
            script.pop();
            alternatives.extend((fork.is_doubt && alternatives.last() != Some(&alternative)).then_some(alternative));
        }
        match <[Ways; 1]>::try_from(alternatives) {
            Ok([only]) => {
                ways.leaves.extend(only.leaves);
                ways.doubts.extend(only.doubts);
            }
            Err(several) => ways.doubts.extend((!several.is_empty()).then_some(several)),
        }
        Ok(())
    }

    /// One run, up to the end of the action or a cut; `Err` if it meets a fork that the script does not settle.
    fn run(
        &mut self,
        start: &Control<'w>,
        mut deed: Option<Deed>,
        script: &[usize],
    ) -> Result<(Trace, Point<'w>), Fork> {
        let sketch = self.sketch;
        let (mut probe, mut control) = (Probe::new(sketch, &mut self.truths, script), start.clone());
        for step in 0..MOST_STEPS {
            // A menu forks widely, and many deeds lead back to it. As a point of its own it is learned only once.
            let may_cut = probe.breadth > BROADEST || step > 0 && control.is_at_menu(sketch.engine().world);
            // A cut forgets what is known. Quests that start one another would seem to do so without end.
            let before = (may_cut && !control.agenda.is_recursive()).then(|| (probe.trace.clone(), control.clone()));
            probe.begin_step();
            let stepped = take_step(sketch, &mut control, deed.take(), &mut probe);
            match (probe.interruption.take(), before) {
                (Some(Interruption::Fork(_)), Some((trace, control))) => {
                    return Ok((trace, sketch.within_action(control)));
                }
                (Some(Interruption::Fork(fork)), None) => return Err(fork),
                (Some(Interruption::Overflow(cell, held)), _) => return Ok((probe.trace, Point::Overflow(cell, held))),
                (None, _) => {}
            }
            let is_recursive = control.agenda.depth() > DEEPEST_RECURSION && control.agenda.is_recursive();
            let deepest = if is_recursive { DEEPEST_RECURSION } else { DEEPEST };
            match stepped {
                Err(Halt::Failed(span, reason)) => return Ok((probe.trace, Point::Halted(span, reason))),
                Err(halt) => return Ok((probe.trace, Point::Halted(Default::default(), halt.to_string()))),
                Ok(_) if probe.trace.has_died => return Ok((probe.trace, Point::Dead)),
                Ok(Some(end)) => return Ok((probe.trace, end)),
                Ok(None) if control.depth() > deepest => {
                    let reason = format!("effects or detours nest more than {deepest} deep");
                    return Ok((probe.trace, Point::Halted(control.span(sketch.engine().world), reason)));
                }
                Ok(None) => {}
            }
        }
        Ok((probe.trace, sketch.within_action(control)))
    }
}

/// Begins the deed, or else takes the engine's next step, or else tests the next part of the goal.
/// Gives the point that the action has ended in, if it has.
fn take_step<'w>(
    sketch: &Sketch<'_, 'w>,
    control: &mut Control<'w>,
    deed: Option<Deed>,
    probe: &mut Probe,
) -> Result<Option<Point<'w>>, Halt> {
    let engine = sketch.engine();
    if let Some(Deed { from, action: Action::Step(direction) }) = deed {
        control.scene =
            Scene { popup: super::popup_ahead(engine, (from.0, direction.from(from.1))), ..Scene::at(from.0, from.1) };
    }
    let left = (control.scene.map, control.scene.tile);
    let mut machine = Machine::new(engine, &mut control.scene, probe);
    machine.agenda = std::mem::take(&mut control.agenda);
    match (deed, control.goal_part) {
        (Some(deed), _) => machine.begin(deed.action)?,
        _ if !machine.agenda.is_empty() => machine.advance()?,
        (_, Some(part)) if part == sketch.goal.len() => return Ok(Some(Point::Won)),
        (_, Some(part)) if machine.holds(sketch.goal[part])? => {
            control.goal_part = Some(part + 1);
            return Ok(None);
        }
        _ => return Ok(Some(sketch.between_actions(&control.scene))),
    }
    control.agenda = machine.agenda;
    // The goal did not hold before the action, so it is tested only if something that it reads has changed.
    let crosses =
        |&place: &_| engine.is_at(place, left.0, left.1) != engine.is_at(place, control.scene.map, control.scene.tile);
    if probe.trace.touches_goal || sketch.goal_places.iter().any(crosses) {
        control.goal_part = Some(0);
    }
    Ok(None)
}
