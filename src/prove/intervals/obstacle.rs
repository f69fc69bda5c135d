//! Names the first thing that keeps a target out of reach, rather than all that lies behind it.
//!
//! It plays toward the target as far as that goes. Then it asks what the target lacks, what would give that,
//! what that lacks in turn, and so on, until it comes to something that the player stands before.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;

use super::interval::{Interval, Term, Update, VariableIndex};
use super::planner::{Objective, Planner, Play};
use super::relaxed::{Relaxation, Relaxed};
use super::system::{System, Transition, TransitionId};
use crate::diagnostic::Span;
use crate::engine::{Action, Cell, Event, Game};
use crate::play::obstacle::in_the_way;
use crate::play::route::Destination;
use crate::prove::model::{ControlPoint, Held, PointId};
use crate::prove::starts::Start;
use crate::prove::subject::{Subject, amount_of};
use crate::prove::target::Target;
use crate::script::{EntityId, Place, Query};

/// The relaxed plans that are followed to see how far play gets.
const MOST_PLANS: usize = 50;

#[derive(Clone, Debug)]
pub struct Obstacle {
    /// "the door `gate` needs 1 key, and nothing gives one".
    pub words: String,
    pub span: Option<Span>,
}

/// `target` is the goal or a quest, and no play reaches it.
pub fn first_obstacle(system: &System, start: &Start, target: Target) -> Option<Obstacle> {
    let is_wanted = |transition: &Transition| match target {
        Target::Quest(quest) => system
            .variables
            .ending_of(quest)
            .is_some_and(|(variable, over)| transition.brings(variable, Interval::only(over.low))),
        _ => system.points[transition.to] == ControlPoint::Won,
    };
    let wanted: Vec<TransitionId> =
        (0..system.transitions.len()).filter(|&id| is_wanted(&system.transitions[id])).collect();
    let survivable = system.possible_where(|transition| is_wanted(transition) && !transition.may_die);
    let objective = Objective { wanted: &survivable, allowed: &system.possible, may_end: true };
    let mut play = Play::from(&system.start);
    Planner::new(system).press_on(&mut play, &objective, MOST_PLANS);
    let relaxed = Relaxation::new(system, &system.possible).explore([play.state.point], &play.state.bounds());
    if let Some(&id) = wanted.iter().find(|&&id| relaxed.taken[id]) {
        let subject = subject_of(system, id)?;
        let words = format!("the player does not survive {} {}", subject.doing, subject.noun);
        return (system.points[system.transitions[id].to] == ControlPoint::Dead)
            .then_some(Obstacle { words, span: Some(subject.span) });
    }
    let mut chase = Chase {
        system,
        start,
        relaxed,
        has_played: !play.transitions.is_empty(),
        seen: FixedBitSet::with_capacity(system.transitions.len()),
    };
    let obstacle = match chase.nearest(&wanted) {
        Some(id) => chase.blocking(id),
        None => chase.on_the_map_for(target),
    };
    obstacle.or_else(|| certain_death(system, &system.sketch.cells))
}

/// A blow that kills at any health, from an entity that would go on to change one of these cells. Nothing else changes it.
fn certain_death(system: &System, cells: &[Cell]) -> Option<Obstacle> {
    let health = system.variables.index_of(Cell::Health)?;
    let is_never_changed = |cell: Cell| {
        cells.contains(&cell)
            && system
                .variables
                .index_of(cell)
                .is_some_and(|index| system.writers[index].iter().all(|&id| !system.possible[id]))
    };
    let begins_with_the_entity = |transition: &Transition| match transition.attempt.map(|attempt| attempt.action) {
        Some(Action::Use(_, entity)) => system.sketch.slice.links.cells_changed_by(entity).any(is_never_changed),
        _ => false,
    };
    let mut seen = system.possible_where(begins_with_the_entity);
    let mut queue: VecDeque<TransitionId> = seen.ones().collect();
    while let Some(id) = queue.pop_front() {
        let transition = &system.transitions[id];
        let is_at_full_health = transition.term(health).is_some_and(|term| term.guard.high == term.range.high);
        if system.points[transition.to] == ControlPoint::Dead && is_at_full_health {
            let subject = subject_of(system, id)?;
            let words = format!("the player does not survive {} {}, even at full health", subject.doing, subject.noun);
            return Some(Obstacle { words, span: Some(subject.span) });
        }
        if !system.is_zone(transition.to) {
            queue.extend(
                system.outgoing[transition.to].clone().filter(|&next| system.possible[next] && !seen.put(next)),
            );
        }
    }
    None
}

struct Chase<'a> {
    system: &'a System<'a, 'a>,
    start: &'a Start,
    /// What can still happen.
    relaxed: Relaxed,
    /// Whether that is from later in play than the start.
    has_played: bool,
    /// The transitions that the chase has been through.
    seen: FixedBitSet,
}

impl Chase<'_> {
    fn unmet<'t>(&self, transition: &'t Transition) -> impl Iterator<Item = &'t Term> {
        transition.terms.iter().filter(|term| !self.relaxed.opens(term))
    }

    /// Of those that cannot be taken and have not been seen, the one that lacks the least.
    fn nearest(&self, candidates: &[TransitionId]) -> Option<TransitionId> {
        let lacks = |&id: &TransitionId| {
            let transition = &self.system.transitions[id];
            let has_no_source = self.unmet(transition).filter(|term| self.sources(term).is_empty()).count();
            (has_no_source, !self.relaxed.reached[transition.from], self.unmet(transition).count())
        };
        // One that needs an entity to be gone which nothing removes is no way that the author meant.
        let is_meant = |id: TransitionId| {
            let is_mark = |term: &Term| matches!(self.system.variables.all[term.variable].cell, Cell::Entity(_));
            !self.unmet(&self.system.transitions[id]).any(|term| is_mark(term) && self.sources(term).is_empty())
        };
        let open = candidates.iter().copied().filter(|&id| !self.relaxed.taken[id] && !self.seen[id]);
        open.min_by_key(|id| (!is_meant(*id), lacks(id)))
    }

    /// The transitions that cannot be taken now, and would move a variable toward a guard.
    fn sources(&self, wanted: &Term) -> Vec<TransitionId> {
        let sign = if wanted.guard.low > self.relaxed.hull[wanted.variable].high { 1 } else { -1 };
        let helps = |&id: &TransitionId| {
            let transition = &self.system.transitions[id];
            let is_spent =
                transition.quota.is_some_and(|quota| quota.afterwards.covers(self.relaxed.hull[quota.variable]));
            let moves_it =
                transition.brings(wanted.variable, wanted.guard) || transition.gain(wanted.variable) * sign > 0;
            let is_variant = transition.siblings.clone().any(|other| {
                self.relaxed.taken[other]
                    && self.system.transitions[other].term(wanted.variable).map(|term| term.update)
                        == transition.term(wanted.variable).map(|term| term.update)
            });
            let shares_quota = |&other: &TransitionId| {
                self.relaxed.taken[other] && self.system.transitions[other].quota == transition.quota
            };
            let is_counted =
                transition.quota.is_some() && self.system.writers[wanted.variable].iter().any(shares_quota);
            moves_it && !is_spent && !is_variant && !is_counted
        };
        self.system.writers[wanted.variable].iter().copied().filter(helps).collect()
    }

    /// What keeps this transition from being taken.
    fn blocking(&mut self, id: TransitionId) -> Option<Obstacle> {
        let system = self.system;
        let transition = &system.transitions[id];
        self.seen.insert(id);
        if !self.relaxed.reached[transition.from] {
            let entrance = self.entrance_to(transition.from)?;
            return self.blocking(entrance);
        }
        let unmet: Vec<Term> = self.unmet(transition).copied().collect();
        let term = unmet.iter().min_by_key(|term| !self.sources(term).is_empty())?;
        let sources = self.sources(term);
        if let Some(source) = self.nearest(&sources)
            && let Some(deeper) = self.blocking(source)
        {
            return Some(deeper);
        }
        let cell = system.variables.all[term.variable].cell;
        if sources.is_empty()
            && let Some(obstacle) = self.on_the_map(&[cell]).or_else(|| certain_death(system, &[cell]))
        {
            return Some(obstacle);
        }
        let subject = subject_of(system, id)?;
        let words = format!("{} {}", subject.noun, self.lack(term, !sources.is_empty()));
        Some(Obstacle { words, span: Some(subject.span) })
    }

    /// The first transition of a shortest way from the reached points to this one, whatever the guards.
    fn entrance_to(&self, point: PointId) -> Option<TransitionId> {
        let system = self.system;
        let mut is_queued = FixedBitSet::with_capacity(system.points.len());
        let mut queue = VecDeque::from([point]);
        while let Some(point) = queue.pop_front() {
            let from = |id: &TransitionId| system.transitions[*id].from;
            let entrances: Vec<TransitionId> =
                system.incoming[point].iter().copied().filter(|id| self.relaxed.reached[from(id)]).collect();
            if let Some(entrance) = self.nearest(&entrances) {
                return Some(entrance);
            }
            for from in system.incoming[point].iter().map(from) {
                if !self.relaxed.reached[from] && !is_queued.put(from) {
                    queue.push_back(from);
                }
            }
        }
        None
    }

    /// Reads on from a noun. `is_behind` says that what would help can only be had past this very obstacle.
    fn lack(&self, term: &Term, is_behind: bool) -> String {
        let world = self.system.sketch.engine().world;
        let variable = &self.system.variables.all[term.variable];
        let hull = self.relaxed.hull[term.variable];
        let is_short = term.guard.low > hull.high;
        let (needed, best) = if is_short { (term.guard.low, hull.high) } else { (term.guard.high, hull.low) };
        let by_then = if self.has_played { " by then" } else { "" };
        let otherwise = match () {
            () if is_behind => "that can only be had by getting past it first".to_owned(),
            () if variable.is_count() && is_short && best > 0 => format!("the player can have at most {best}{by_then}"),
            () if variable.is_count() && !is_short => format!("the player has at least {best}{by_then}"),
            () if self.system.hull[term.variable].overlaps(term.guard) && !variable.is_count() => {
                "that is ruled out by what else has to be done".to_owned()
            }
            () if self.system.hull[term.variable].overlaps(term.guard) => "that is used up on the way".to_owned(),
            () if matches!(variable.cell, Cell::Item(_)) => "nothing gives that".to_owned(),
            () => "nothing makes it so".to_owned(),
        };
        let at_most = if is_short { "" } else { "at most " };
        let need = match (variable.cell, variable.decode(needed)) {
            (Cell::Item(item), _) => format!("{at_most}{}", amount_of(&world.items[item], needed)),
            (Cell::Rep(faction), _) => {
                format!("a reputation of {at_most}{needed} with {}", world.factions[faction].name)
            }
            (Cell::Health, _) => format!("{at_most}{needed} health"),
            (Cell::Variable(id), Held::Value(value)) => {
                format!("`{}` to be {}", world.variables[id].id, value.literal())
            }
            (Cell::Quest(id), _) => {
                let quest = &world.quests[id];
                let stage = usize::try_from(needed - 1).ok().and_then(|index| quest.stages.values().nth(index));
                let status = match stage {
                    Some(stage) => format!("at the stage `{}`", stage.id),
                    None if needed == 0 => "not yet started".to_owned(),
                    None if needed == variable.range.high => "failed".to_owned(),
                    None => "done".to_owned(),
                };
                format!("the quest `{}` to be {status}", quest.id)
            }
            (Cell::Entity(id), _) => {
                format!("{} to be {}", world.entities[id].describe(), if is_short { "gone" } else { "still there" })
            }
            _ => "another value of the host's".to_owned(),
        };
        format!("needs {need}, and {otherwise}")
    }

    /// For a target that no transition leads to at all.
    fn on_the_map_for(&self, target: Target) -> Option<Obstacle> {
        let engine = self.system.sketch.engine();
        let mut cells = Vec::new();
        let mut places = Vec::new();
        match (target, &engine.world.settings.goal) {
            (Target::Quest(quest), _) => cells.push(Cell::Quest(quest)),
            (_, goal) => goal.as_ref()?.walk(&mut |part| {
                cells.extend(engine.cell_read_by(part));
                if let Some(Query::At(address)) = part.as_query() {
                    places.extend(address.place());
                }
            }),
        }
        self.on_the_map(&cells).or_else(|| places.into_iter().find_map(|place| self.before(engine.place_meant(place))))
    }

    /// What stands between the player and an entity that changes one of these cells, if no zone is beside that.
    /// Walls and people who never move make no transitions, so the map itself is asked.
    fn on_the_map(&self, cells: &[Cell]) -> Option<Obstacle> {
        let sketch = self.system.sketch;
        let zones = self.system.zones_among(0..self.system.points.len());
        let is_cut_off = |&id: &EntityId| {
            sketch.slice.links.cells_changed_by(id).any(|cell| cells.contains(&cell))
                && !sketch.zones.beside(sketch.engine(), id).iter().any(|(zone, _)| zones.contains(zone))
        };
        sketch.engine().world.entities.ids().iter().filter(is_cut_off).find_map(|id| self.before(Place::Entity(id)))
    }

    fn before(&self, place: Place) -> Option<Obstacle> {
        let world = self.system.sketch.engine().world;
        let mut game = Game::start(self.system.sketch.engine(), &self.start.setup).ok()?;
        // Whatever can be opened or removed is not the obstacle.
        for (variable, hull) in self.system.variables.all.iter().zip(&self.system.hull) {
            if let Cell::Entity(_) = variable.cell {
                game.state.facts.set_number(variable.cell, hull.high as i32);
            }
        }
        let destination = Destination::of(&mut game, place);
        let (reason, entity) = in_the_way(&mut game, &destination);
        let words = format!("there is no way to `{}`: {reason}", world.address_of(place));
        Some(Obstacle { words, span: entity.map(|id| world.entities[id].span) })
    }
}

/// What a transition's action is taken on; for the rest of an action, the quest that it settles or the action's own subject.
fn subject_of(system: &System, mut id: TransitionId) -> Option<Subject> {
    let engine = system.sketch.engine();
    for _ in 0..system.points.len() {
        let transition = &system.transitions[id];
        let Some(attempt) = transition.attempt else {
            let moved = |variable: VariableIndex| match system.variables.all[variable].cell {
                Cell::Quest(quest) => Some(&engine.world.quests[quest]),
                _ => None,
            };
            let changed = transition.terms.iter().filter(|term| term.update != Update::Keep);
            if let Some(quest) = changed.filter_map(|term| moved(term.variable)).next() {
                return Some(Subject { span: quest.span, noun: format!("the quest `{}`", quest.id), doing: "ending" });
            }
            if let Some(choice) = choice_offered_by(system, transition) {
                return Some(choice);
            }
            id = *system.incoming[transition.from].first()?;
            continue;
        };
        return match (attempt.action, &system.points[transition.from]) {
            (Action::Choose(number), ControlPoint::Rest(scene)) => {
                let talk = scene.talk.as_ref()?;
                let &(node, after) = talk.frames.last()?;
                Subject::of_choice(engine, (node, after - 1, *talk.offered.get(number)?))
            }
            (Action::Step(direction), _) => {
                let met = engine.occupants(attempt.from.0, direction.from(attempt.from.1)).last();
                Some(Subject::of(engine, attempt, &Vec::from_iter(met.map(|&id| Event::Met(id)))))
            }
            _ => Some(Subject::of(engine, attempt, &[])),
        };
    }
    None
}

/// A choice that is on offer after this transition, but not after one of its possible siblings.
fn choice_offered_by(system: &System, transition: &Transition) -> Option<Subject> {
    let talk_after = |transition: &Transition| match &system.points[transition.to] {
        ControlPoint::Rest(scene) => scene.talk.clone(),
        _ => None,
    };
    let talk = talk_after(transition)?;
    let others: Vec<_> = transition
        .siblings
        .clone()
        .filter(|&id| system.possible[id])
        .filter_map(|id| talk_after(&system.transitions[id]))
        .collect();
    let index = talk.offered.iter().find(|index| others.iter().all(|other| !other.offered.contains(index)))?;
    let &(node, after) = talk.frames.last()?;
    Subject::of_choice(system.sketch.engine(), (node, after - 1, *index))
}
