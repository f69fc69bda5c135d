//! Turns a plan into a witness: a playthrough that bears a verdict out.
//!
//! The plan is played for real, with the walks between its turns filled in. The text is then read back
//! and replayed as `simulate` would, so a fault in a search cannot give a playthrough that fails.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::explanation::Explanation;
use super::model::{Attempt, Sketch, Spot};
use super::subject::Subject;
use super::target::{Ruling, Target};
use super::turn::{Plan, Position, Turn};
use crate::diagnostic::{Findings, Span, Spanned};
use crate::engine::{Action, Cell, Engine, Event, Game, QuestStatus};
use crate::import::{Context, FileKind, Files, Input, ron};
use crate::play::Session;
use crate::play::route::{self, Destination};
use crate::play::write::{self, Entry};
use crate::project::link_step;
use crate::script::{Address, EntityId, Place, QuestId, quoted};
use crate::world::{Setup, Step};

/// The states that are tried to find the way out of a conversation that does not matter.
const EXIT_EFFORT: usize = 2000;

/// `goal` is the goal's text.
pub fn winning(sketch: &Sketch, plan: &Plan, goal: &str) -> Option<String> {
    let mut witness = Witness::new(sketch, plan)?;
    witness.play(&plan.turns)?;
    witness.expect(goal.to_owned());
    witness.replays().then(|| witness.text("Wins the game."))
}

/// A playthrough for each of the quests that the plan completes. Each is a start of the plan, so one replay vouches for all.
pub fn completing(sketch: &Sketch, plan: &Plan, quests: &[QuestId]) -> Option<Vec<(QuestId, String)>> {
    let mut witness = Witness::new(sketch, plan)?;
    let mut open = quests.to_vec();
    let mut texts = Vec::new();
    for turn in &plan.turns {
        witness.play(std::slice::from_ref(turn))?;
        let is_done =
            |quest: &mut QuestId| turn.after.facts.quests[*quest] == QuestStatus::Done && !turn.after.is_dead();
        for quest in open.extract_if(.., is_done) {
            let id = &sketch.engine().world.quests[quest].id;
            witness.expect(format!("done({})", quoted(id)));
            texts.push((quest, witness.text(&format!("Completes the quest `{id}`."))));
        }
    }
    witness.replays().then_some(texts)
}

/// A plan, written out and replayed. That vouches for each start of it too.
pub struct Trail {
    setup: Setup,
    entries: Vec<Entry>,
    /// For each turn, its own entries, without the walk there.
    turns: Vec<Range<usize>>,
    /// Where the player is at the start, and after each turn.
    spots: Vec<Spot>,
}

impl Trail {
    pub fn of(sketch: &Sketch, plan: &Plan) -> Option<Trail> {
        let mut witness = Witness::new(sketch, plan)?;
        let mut turns = Vec::new();
        let mut spots = vec![witness.spot()];
        for turn in &plan.turns {
            witness.approach(turn)?;
            let first = witness.entries.len();
            witness.take(turn)?;
            turns.push(first..witness.entries.len());
            spots.push(witness.spot());
        }
        witness.replays().then_some(Trail { setup: witness.setup, entries: witness.entries, turns, spots })
    }

    /// After so many `turns` the target is out of reach. `misstep` is the index of the step of no return, and the explanation.
    pub fn stuck(
        &self,
        sketch: &Sketch,
        turns: usize,
        target: Target,
        misstep: Option<(usize, Explanation)>,
    ) -> Ruling {
        let world = sketch.engine().world;
        let mut entries = self.entries[..self.turns[..turns].last().map_or(0, |last| last.end)].to_vec();
        if let Some((fatal, told)) = &misstep {
            let comment = format!("The step of no return: {}; {}.", told.step, told.loss);
            entries.insert(self.turns[*fatal].start, Entry::Comment(comment));
        }
        let (map, tile) = self.spots[turns];
        entries.push(Entry::Expect(format!("at({})", quoted(&world.address_of(Place::Tile(map, tile))))));
        let heading = format!("Ends with the player alive, where {}.", target.consequence(world));
        Ruling::Softlock(write::playthrough(&heading, &self.setup, &entries), misstep.map(|(_, told)| told))
    }
}

/// The plan ends with the step that breaks the slice's invariant.
pub fn breaching(sketch: &Sketch, plan: &Plan) -> Option<Ruling> {
    let mut witness = Witness::new(sketch, plan)?;
    witness.play(&plan.turns)?;
    let step = plan.turns.last().map(|turn| {
        let subject = Subject::of(sketch.engine(), turn.attempt, &turn.events);
        (subject.span, subject.step(&turn.rolls))
    });
    let is_broken = witness.position.breaks(sketch.engine(), sketch.slice.invariant?);
    let text = witness.text("Breaks a condition that must always hold, so its last step fails.");
    (is_broken && witness.replays()).then_some(Ruling::Breached(text, step))
}

/// A playthrough, as it is being written.
struct Witness<'s, 'a, 'w> {
    sketch: &'s Sketch<'a, 'w>,
    setup: Setup,
    entries: Vec<Entry>,
    /// Where the entries so far lead.
    position: Position,
    /// Only for finding routes.
    game: Game<'w>,
    /// The texts of the choices on offer.
    menu: Vec<String>,
}

fn address(engine: &Engine, place: Place) -> Address {
    Address::parse(&engine.world.address_of(place), Span::NOWHERE)
}

impl<'s, 'a, 'w> Witness<'s, 'a, 'w> {
    fn new(sketch: &'s Sketch<'a, 'w>, plan: &Plan) -> Option<Self> {
        let setup = plan.start.setup.clone();
        let position = plan.start.position.clone();
        let game = Game::start(sketch.engine(), &setup).ok()?;
        Some(Witness { sketch, setup, entries: Vec::new(), position, game, menu: Vec::new() })
    }

    fn engine(&self) -> &'a Engine<'w> {
        self.sketch.engine()
    }

    fn spot(&self) -> Spot {
        (self.position.scene.map, self.position.scene.tile)
    }

    fn turns<'p>(&'p self, position: &'p Position, attempt: Attempt) -> impl Iterator<Item = Turn> + 'p {
        position.turns(self.engine(), &self.sketch.random_thresholds, attempt)
    }

    fn text(&self, heading: &str) -> String {
        write::playthrough(heading, &self.setup, &self.entries)
    }

    fn play(&mut self, turns: &[Turn]) -> Option<()> {
        for turn in turns {
            self.approach(turn)?;
            self.take(turn)?;
        }
        Some(())
    }

    /// Goes to where a planned turn is taken.
    fn approach(&mut self, planned: &Turn) -> Option<()> {
        self.leave_small_talk()?;
        let engine = self.engine();
        let zones = &self.sketch.zones;
        let here = self.spot();
        match planned.attempt.action {
            Action::Use(_, entity)
                if engine.world.entities[entity].map == here.0
                    && Engine::reaches(here.1, engine.resting_area(entity))
                    && zones.zone_at(engine, here) == zones.zone_at(engine, planned.attempt.from) =>
            {
                Some(())
            }
            Action::Use(..) | Action::Step(_) => self.walk(planned.attempt.from),
            _ => Some(()),
        }
    }

    /// Takes a planned turn from where the player is, with the rolls that end as the plan does in all that is tracked.
    fn take(&mut self, planned: &Turn) -> Option<()> {
        let sketch = self.sketch;
        let agrees = |turn: &Turn| {
            let (real, wanted) = (&turn.after, &planned.after);
            sketch.agree(&real.facts, &wanted.facts)
                && sketch.between_actions(&real.scene) == sketch.between_actions(&wanted.scene)
        };
        let turn = self.turns(&self.position, Attempt { from: self.spot(), ..planned.attempt }).find(agrees)?;
        self.record(turn);
        Some(())
    }

    fn walk(&mut self, to: Spot) -> Option<()> {
        if self.spot() == to {
            return Some(());
        }
        (self.game.state.scene, self.game.state.facts) = (self.position.scene.clone(), self.position.facts.clone());
        let destination = Destination::of(&mut self.game, Place::Tile(to.0, to.1));
        if route::quiet(&self.game, &destination).is_some() {
            self.arrive(to);
            return Some(());
        }
        // Something that the proof does not track lies across every way.
        for direction in self.sketch.zones.way(self.engine(), self.spot(), to)? {
            let turn =
                self.turns(&self.position, Attempt { from: self.spot(), action: Action::Step(direction) }).next()?;
            if turn.after.facts == self.position.facts && turn.rolls.is_empty() && turn.after.scene.talk.is_none() {
                self.arrive((turn.after.scene.map, turn.after.scene.tile));
            } else {
                self.record(turn);
                self.leave_small_talk()?;
            }
        }
        Some(())
    }

    /// Writes a `WalkTo` by a route that changes nothing. It replaces a `WalkTo` just before it.
    fn arrive(&mut self, (map, tile): Spot) {
        self.entries.pop_if(|entry| matches!(entry, Entry::Step(Step::WalkTo(_))));
        self.entries.push(Entry::Step(Step::WalkTo(address(self.engine(), Place::Tile(map, tile)))));
        (self.position.scene.map, self.position.scene.tile) = (map, tile);
    }

    /// Takes the fewest choices that end a conversation which does not matter.
    fn leave_small_talk(&mut self) -> Option<()> {
        if self.position.scene.talk.as_ref().is_none_or(|talk| self.sketch.follows(talk)) {
            return Some(());
        }
        let mut queue = VecDeque::from([Vec::<Turn>::new()]);
        let mut seen = FxHashSet::default();
        while let Some(turns) = queue.pop_front().filter(|_| seen.len() < EXIT_EFFORT) {
            let position = turns.last().map_or(&self.position, |turn| &turn.after);
            let Some(talk) = &position.scene.talk else {
                for turn in turns {
                    self.record(turn);
                }
                return Some(());
            };
            for number in 0..talk.offered.len() {
                let turn = self.turns(position, Attempt { from: self.spot(), action: Action::Choose(number) }).next();
                if let Some(turn) = turn
                    && seen.insert(turn.after.scene.clone())
                {
                    queue.push_back([&turns[..], &[turn]].concat());
                }
            }
        }
        None
    }

    fn record(&mut self, turn: Turn) {
        let engine = self.engine();
        let world = self.engine().world;
        self.entries.extend(turn.rolls.iter().map(|&value| Entry::Step(Step::Roll(value))));
        let host = |name: &str, value| Step::Host(Spanned { value: name.to_owned(), span: Span::NOWHERE }, value);
        let step = match turn.attempt.action {
            Action::Step(direction) => Some(Step::Move(direction, turn.times)),
            Action::Use(verb, entity) => Some(Step::Use(verb, self.name(entity))),
            // The model lets the player try a choice that is not on offer, which does nothing.
            Action::Choose(number)
                if number >= self.position.scene.talk.as_ref().map_or(0, |talk| talk.offered.len()) =>
            {
                None
            }
            Action::Choose(number) => Some(
                match self.menu.get(number).filter(|text| self.menu.iter().filter(|other| other == text).count() == 1) {
                    Some(text) => Step::Choose(text.clone()),
                    None => Step::ChooseNumber(number + 1),
                },
            ),
            Action::Host(Cell::Variable(variable), value) => engine
                .host_values(variable)
                .map(|values| host(&world.variables[variable].id, values[value as usize].clone())),
            Action::Host(Cell::Input(input), value) => {
                engine.inputs().get_index(input).map(|(call, input)| host(call, input.values[value as usize].clone()))
            }
            Action::Host(..) | Action::Begin | Action::Open(_) => None,
        };
        self.entries.extend(step.map(Entry::Step));
        if let Some(menu) = turn
            .events
            .into_iter()
            .rev()
            .find_map(|event| if let Event::Menu(menu) = event { Some(menu) } else { None })
        {
            self.menu = menu;
        }
        self.position = turn.after;
    }

    /// By its id if that names it, else by one of its tiles.
    fn name(&self, entity: EntityId) -> Address {
        let engine = self.engine();
        let by_id = address(self.engine(), Place::Entity(entity));
        if engine.world.find_place(&by_id, None) == Ok(Place::Entity(entity)) {
            return by_id;
        }
        let entity = &engine.world.entities[entity];
        address(engine, Place::Tile(entity.map, entity.area.at))
    }

    fn expect(&mut self, condition: String) {
        self.entries.push(Entry::Expect(condition));
    }

    /// Reads the text back and plays it, as `simulate` would. Whether it passes, and ends where it was meant to.
    fn replays(&self) -> bool {
        let world = self.engine().world;
        let files = Files::new(Default::default());
        let mut findings = Findings::default();
        let source = files.sources().add(String::new(), write::playthrough("", &self.setup, &self.entries));
        let input = Input { kind: FileKind::RonPlaythrough, id: String::new(), source, readable: true };
        let read = ron::playthrough::read(&input, &Context { files: &files, settings: &world.settings }, &mut findings)
            .playthroughs;
        read.iter().all(|playthrough| {
            for step in &playthrough.steps {
                link_step(world, &step.value, &mut findings);
            }
            let Ok(game) = Game::start(self.engine(), &playthrough.setup) else { return false };
            let mut nobody = ();
            let mut session = Session::new(game, &mut nobody);
            session.checks_invariants = false;
            let passes =
                findings.is_empty() && playthrough.steps.iter().all(|step| session.perform(&step.value).is_ok());
            passes
                && (&session.game.state.scene, &session.game.state.facts)
                    == (&self.position.scene, &self.position.facts)
        })
    }
}
