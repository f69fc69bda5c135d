//! Learns the transitions of a [`System`] by running the engine on a [`Tracer`], once for each way that an action can go.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::interval::{Cube, Term, Update};
use super::system::Transition;
use super::tracer::{Interruption, Tracer, Truths};
use super::variables::Variables;
use crate::engine::{Cell, Machine, QuestStatus, Scene};
use crate::prove::budget::{Budget, Exhausted};
use crate::prove::model::{Attempt, Control, ControlPoint, Held, PointId, Sketch};
use crate::script::{Callee, Expr, Query};

/// Once a run has forked this widely, its next step that forks begins a new point.
const BROADEST: usize = 16;
/// A loop that reads nothing must be cut too.
const MOST_STEPS: usize = 256;
/// Effects or detours that nest without end would make points without end.
const DEEPEST: usize = 24;
/// The most ways that one action may go between two cuts, and the most that may be left once like ones are joined.
const MOST_RUNS: usize = 70_000;
const MOST_LEAVES: usize = 5000;
const BYTES_A_TRANSITION: usize = 512;

pub struct Learner<'a, 'w> {
    sketch: &'a Sketch<'a, 'w>,
    variables: &'a Variables,
    truths: Truths,
    pub points: IndexSet<ControlPoint<'w>, FxBuildHasher>,
}

/// One way that a run can go: what it asks and does, and the point that it ends in.
type Leaf = (Vec<Term>, PointId);

/// Runs the engine with some decisions. Gives a leaf, or else the ways of a fork that they leave open.
type Run<'r, L> = dyn FnMut(&mut L, &[usize]) -> Result<Leaf, usize> + 'r;

impl<'a, 'w> Learner<'a, 'w> {
    pub fn new(sketch: &'a Sketch<'a, 'w>, variables: &'a Variables, first: ControlPoint<'w>) -> Self {
        let points = ControlPoint::ENDS.into_iter().chain([first]).collect();
        Learner { sketch, variables, truths: Truths::default(), points }
    }

    /// Every transition from the first point on, in the order of their points. Those of one action stand together.
    pub fn transitions(&mut self, budget: &Budget) -> Result<Vec<Transition>, Exhausted> {
        let mut transitions: Vec<Transition> = Vec::new();
        for from in 0.. {
            budget.check(transitions.len() * BYTES_A_TRANSITION)?;
            let (control, attempts) = match self.points.get_index(from).cloned() {
                None => break,
                Some(ControlPoint::Rest(scene)) => {
                    // Plays take transitions in about this order, and so have short walks between them.
                    let mut attempts = self.sketch.attempts(&scene);
                    attempts.sort_by_key(|attempt| attempt.from.0);
                    (Control::at(scene.clone()), attempts.into_iter().map(Some).collect())
                }
                Some(ControlPoint::Within(control)) => (control, vec![None]),
                Some(_) => continue,
            };
            let mut known = FxHashSet::default();
            for attempt in attempts {
                let mut leaves = Vec::new();
                self.explore(&mut |learner, decisions| learner.run(&control, attempt, decisions), &mut leaves)?;
                let does_nothing =
                    |(terms, to): &Leaf| *to == from && terms.iter().all(|term| term.update == Update::Keep);
                if attempt.is_some() && leaves.iter().all(does_nothing) || !known.insert(leaves.clone()) {
                    continue;
                }
                let siblings = transitions.len()..transitions.len() + leaves.len();
                for (terms, to) in leaves {
                    transitions.push(Transition::new(from, to, attempt, terms, siblings.clone()));
                }
            }
        }
        Ok(transitions)
    }

    /// States that never occur between two actions: an active quest would have moved on, or play would have stopped.
    pub fn unsettled_cubes(&mut self) -> Result<Vec<Cube>, Exhausted> {
        let world = self.sketch.engine().world;
        let mut cubes = Vec::new();
        if let Some(goal) = &world.settings.goal {
            cubes.extend(self.cubes_of(goal, None)?);
        }
        for &cell in &self.sketch.cells {
            let Cell::Quest(id) = cell else { continue };
            for (stage_id, stage) in world.quests[id].stages.iter() {
                let status = Held::Whole(QuestStatus::Active(stage_id).number());
                for condition in stage.until.iter().chain(&world.quests[id].fail_when) {
                    cubes.extend(self.cubes_of(condition, Some((cell, &status)))?);
                }
            }
        }
        Ok(cubes)
    }

    /// States in which the condition surely holds, wherever the player is, and in which a cell holds a `given` value.
    fn cubes_of(&mut self, condition: &Expr, given: Option<(Cell, &Held)>) -> Result<Vec<Cube>, Exhausted> {
        use crate::engine::Medium;
        const HOLDS: PointId = 1;
        let mut is_plain = true;
        condition.walk(&mut |part| {
            is_plain &= !matches!(part.callee(), Some(Callee::Chance(_) | Callee::Query(Query::At(_))));
        });
        let mut leaves = Vec::new();
        let mut test = |learner: &mut Self, decisions: &[usize]| {
            let mut tracer = Tracer::new(learner.sketch, learner.variables, &mut learner.truths, decisions);
            let holds = given.is_none_or(|(cell, held)| Held::Whole(tracer.number(cell)) == *held)
                && Machine::new(learner.sketch.engine(), &mut Scene::default(), &mut tracer).holds(condition)
                    == Ok(true);
            match tracer.interruption {
                Some(Interruption::Fork(ways)) => Err(ways),
                interruption => Ok((tracer.terms, if holds && interruption.is_none() { HOLDS } else { 0 })),
            }
        };
        if is_plain {
            self.explore(&mut test, &mut leaves)?;
        }
        let cube = |terms: Vec<Term>| terms.iter().map(|term| (term.variable, term.guard)).collect();
        Ok(leaves.into_iter().filter(|leaf| leaf.1 == HOLDS).map(|leaf| cube(leaf.0)).collect())
    }

    /// Calls `run` with each sequence of decisions.
    fn explore(&mut self, run: &mut Run<'_, Self>, leaves: &mut Vec<Leaf>) -> Result<(), Exhausted> {
        let mut pending = vec![Vec::new()];
        let mut found = 0;
        while let Some(decisions) = pending.pop() {
            match run(self, &decisions) {
                Err(ways) => pending.extend((0..ways).rev().map(|way| [&decisions[..], &[way]].concat())),
                Ok(_) if found == MOST_RUNS || leaves.len() == MOST_LEAVES => return Err(Exhausted::Memory),
                Ok(leaf) => {
                    found += 1;
                    merge(leaves, leaf);
                }
            }
        }
        Ok(())
    }

    /// One run, up to the end of the action or a cut.
    fn run(&mut self, start: &Control<'w>, mut attempt: Option<Attempt>, decisions: &[usize]) -> Result<Leaf, usize> {
        let sketch = self.sketch;
        let mut tracer = Tracer::new(sketch, self.variables, &mut self.truths, decisions);
        let mut control = start.clone();
        let halted = || ControlPoint::Halted(Default::default(), String::new());
        let mut end = None;
        for step in 0..MOST_STEPS {
            // Many choices lead back to their menu. As a point of its own, it is learned only once.
            let may_cut = step > 0 && (tracer.breadth > BROADEST || control.is_at_menu(sketch.engine().world));
            let before = (may_cut && !control.is_recursive()).then(|| (tracer.terms.clone(), control.clone()));
            let stepped = control.take_step(sketch, attempt.take(), &mut tracer);
            end = match (tracer.interruption, before, stepped) {
                (Some(Interruption::Fork(_)), Some((terms, control)), _) => {
                    tracer.terms = terms;
                    Some(sketch.within_action(control))
                }
                (Some(Interruption::Fork(ways)), None, _) => return Err(ways),
                (Some(Interruption::Unfollowable), ..) | (None, _, Err(_)) => Some(halted()),
                _ if tracer.has_died => Some(ControlPoint::Dead),
                _ if control.depth() > DEEPEST => Some(halted()),
                (None, _, Ok(end)) => end,
            };
            if end.is_some() {
                break;
            }
        }
        let end = end.unwrap_or_else(|| sketch.within_action(control));
        Ok((tracer.terms, self.points.insert_full(end).0))
    }
}

/// Adds a leaf, joined with any other that differs only in an adjoining guard of one variable.
fn merge(leaves: &mut Vec<Leaf>, (mut terms, to): Leaf) {
    for term in &mut terms {
        if term.unchanged() == term.guard {
            term.update = Update::Keep;
        }
    }
    loop {
        terms.retain(|term| term.update != Update::Keep || term.guard != term.range);
        let joined = leaves
            .iter()
            .enumerate()
            .rev()
            .find_map(|(place, other)| Some((place, union(&terms, &other.0).filter(|_| other.1 == to)?)));
        let Some((place, union)) = joined else { return leaves.push((terms, to)) };
        leaves.remove(place);
        terms = union;
    }
}

fn union(a: &[Term], b: &[Term]) -> Option<Vec<Term>> {
    if a.len() != b.len() {
        return None;
    }
    let mut differing = (0..a.len()).filter(|&place| a[place] != b[place]);
    let Some(place) = differing.next() else { return Some(a.to_vec()) };
    let mine = a[place];
    let theirs = b[place];
    if differing.next().is_some() || mine.variable != theirs.variable || !mine.guard.adjoins(theirs.guard) {
        return None;
    }
    let update = common_update(mine, theirs)?;
    let mut terms = a.to_vec();
    terms[place] = Term { guard: mine.guard.hull(theirs.guard), update, ..mine };
    Some(terms)
}

/// An update that does to each term's values what that term does. A refill adds more to less, and so sets its count.
fn common_update(a: Term, b: Term) -> Option<Update> {
    let results = a.image(a.guard).hull(b.image(b.guard));
    match (a.update, b.update) {
        _ if a.update == b.update => Some(a.update),
        // This says more as it is: what is taken only if it is held can still be counted.
        (Update::Keep, Update::Add(_)) | (Update::Add(_), Update::Keep) => None,
        _ => (results.low == results.high).then_some(Update::Set(results.low)),
    }
}
