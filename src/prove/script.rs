//! Turns a plan into a playthrough, by playing it for real; and replays that before anyone sees it.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::model::{Deed, Spot};
use super::search::{Plan, Search};
use super::turn::{Position, Turn};
use crate::diagnostic::{Findings, Span, Spanned};
use crate::engine::{Action, Cell, Engine, Event, Game};
use crate::import::{Context, FileKind, Files, Input, ron};
use crate::play::Session;
use crate::play::route::{self, Destination};
use crate::play::write::{self, Entry};
use crate::project::link_step;
use crate::script::{Address, Place, Value};
use crate::world::{Setup, Step};

/// The states that are tried to find the way out of a conversation that does not matter.
const EXIT_EFFORT: usize = 2000;

/// A playthrough, as it is being written.
pub struct Script<'s, 'a, 'w> {
    search: &'s Search<'a, 'w>,
    pub setup: Setup,
    pub entries: Vec<Entry>,
    /// Where the entries so far lead.
    pub position: Position,
    /// Only for finding routes.
    game: Game<'w>,
    /// The texts of the choices on offer.
    menu: Vec<String>,
}

fn address(engine: &Engine, place: Place) -> Address {
    Address::parse(&engine.world.address_of(place), Span::NOWHERE)
}

impl<'s, 'a, 'w> Script<'s, 'a, 'w> {
    pub fn new(search: &'s Search<'a, 'w>, plan: &Plan) -> Option<Self> {
        let (setup, position) = (plan.start.setup.clone(), plan.start.position.clone());
        let game = Game::start(search.sketch.engine(), &setup).ok()?;
        Some(Script { search, setup, entries: Vec::new(), position, game, menu: Vec::new() })
    }

    fn engine(&self) -> &'a Engine<'w> {
        self.search.sketch.engine()
    }

    fn spot(&self) -> Spot {
        (self.position.scene.map, self.position.scene.tile)
    }

    fn turns<'p>(&'p self, position: &'p Position, deed: Deed) -> impl Iterator<Item = Turn> + 'p {
        position.turns(self.engine(), &self.search.sketch.random_thresholds, deed)
    }

    /// Goes to where a planned turn is taken.
    pub fn approach(&mut self, planned: &Turn) -> Option<()> {
        self.leave_small_talk()?;
        let (engine, zones, here) = (self.engine(), &self.search.sketch.zones, self.spot());
        match planned.deed.action {
            Action::Use(_, entity)
                if engine.world.entities[entity].map == here.0
                    && Engine::reaches(here.1, engine.resting_area(entity))
                    && zones.zone_at(engine, here) == zones.zone_at(engine, planned.deed.from) =>
            {
                Some(())
            }
            Action::Use(..) | Action::Step(_) => self.walk(planned.deed.from),
            _ => Some(()),
        }
    }

    /// Takes a planned turn from where the player is, with the rolls that end as the plan does in all that is tracked.
    pub fn take(&mut self, planned: &Turn) -> Option<()> {
        let (layout, sketch) = (&self.search.sketch.layout, &self.search.sketch);
        let agrees = |turn: &Turn| {
            let (real, wanted) = (&turn.after, &planned.after);
            layout.held(&real.facts).eq(layout.held(&wanted.facts))
                && sketch.between_actions(&real.scene) == sketch.between_actions(&wanted.scene)
        };
        let turn = self.turns(&self.position, Deed { from: self.spot(), ..planned.deed }).find(agrees)?;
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
        for direction in self.search.sketch.zones.way(self.engine(), self.spot(), to)? {
            let turn =
                self.turns(&self.position, Deed { from: self.spot(), action: Action::Step(direction) }).next()?;
            if turn.after.facts == self.position.facts && turn.rolls.is_empty() && turn.after.scene.talk.is_none() {
                self.arrive((turn.after.scene.map, turn.after.scene.tile));
            } else {
                self.record(turn);
                self.leave_small_talk()?;
            }
        }
        Some(())
    }

    /// By a quiet route. Two in a row make one.
    fn arrive(&mut self, (map, tile): Spot) {
        self.entries.pop_if(|entry| matches!(entry, Entry::Step(Step::WalkTo(_))));
        self.entries.push(Entry::Step(Step::WalkTo(address(self.engine(), Place::Tile(map, tile)))));
        (self.position.scene.map, self.position.scene.tile) = (map, tile);
    }

    /// Takes the fewest choices that end a conversation which does not matter.
    fn leave_small_talk(&mut self) -> Option<()> {
        if self.position.scene.talk.as_ref().is_none_or(|talk| self.search.sketch.follows(talk)) {
            return Some(());
        }
        let (mut queue, mut seen) = (VecDeque::from([Vec::<Turn>::new()]), FxHashSet::default());
        while let Some(turns) = queue.pop_front().filter(|_| seen.len() < EXIT_EFFORT) {
            let position = turns.last().map_or(&self.position, |turn| &turn.after);
            let Some(talk) = &position.scene.talk else {
                turns.into_iter().for_each(|turn| self.record(turn));
                return Some(());
            };
            for number in 0..talk.offered.len() {
                let turn = self.turns(position, Deed { from: self.spot(), action: Action::Choose(number) }).next();
                queue.extend(
                    turn.filter(|turn| seen.insert(turn.after.scene.clone()))
                        .map(|turn| [&turns[..], &[turn]].concat()),
                );
            }
        }
        None
    }

    fn record(&mut self, turn: Turn) {
        let (engine, world) = (self.engine(), self.engine().world);
        self.entries.extend(turn.rolls.iter().map(|&value| Entry::Step(Step::Roll(value))));
        let host = |name: &str, value| Step::Host(Spanned { value: name.to_owned(), span: Span::NOWHERE }, value);
        let step = match turn.deed.action {
            Action::Step(direction) => Some(Step::Move(direction, turn.times)),
            Action::Use(verb, entity) => Some(Step::Use(verb, self.name(entity))),
            Action::Choose(number) => Some(
                match self.menu.get(number).filter(|text| self.menu.iter().filter(|other| other == text).count() == 1) {
                    Some(text) => Step::Choose(text.clone()),
                    None => Step::ChooseNumber(number + 1),
                },
            ),
            Action::Host(Cell::Variable(variable), value) => {
                Some(host(&world.variables[variable].id, Value::Bool(value != 0)))
            }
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
    fn name(&self, entity: crate::script::EntityId) -> Address {
        let (engine, by_id) = (self.engine(), address(self.engine(), Place::Entity(entity)));
        if engine.world.find_place(&by_id, None) == Ok(Place::Entity(entity)) {
            return by_id;
        }
        let entity = &engine.world.entities[entity];
        address(engine, Place::Tile(entity.map, entity.area.at))
    }

    pub fn expect(&mut self, condition: String) {
        self.entries.push(Entry::Expect(condition));
    }

    /// Reads the text back and plays it, as `simulate` would. Whether it passes, and ends where it was meant to.
    pub fn replays(&self) -> bool {
        let (world, files, mut findings) = (self.engine().world, Files::new(Default::default()), Findings::default());
        let source = files.sources().add(String::new(), write::playthrough("", &self.setup, &self.entries));
        let input = Input { kind: FileKind::RonPlaythrough, id: String::new(), source, readable: true };
        let read = ron::playthrough::read(&input, &Context { files: &files, settings: &world.settings }, &mut findings)
            .playthroughs;
        read.iter().all(|playthrough| {
            playthrough.steps.iter().for_each(|step| link_step(world, &step.value, &mut findings));
            let (Ok(game), mut nobody) = (Game::start(self.engine(), &playthrough.setup), ()) else { return false };
            let mut session = Session::new(game, &mut nobody);
            let passes =
                findings.is_empty() && playthrough.steps.iter().all(|step| session.perform(&step.value).is_ok());
            passes
                && (&session.game.state.scene, &session.game.state.facts)
                    == (&self.position.scene, &self.position.facts)
        })
    }
}
