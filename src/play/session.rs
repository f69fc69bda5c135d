//! Carries out the steps of a playthrough on a game, one at a time.

use std::collections::{BTreeMap, VecDeque};

use super::playable::{EVENTS_KEPT, saved};
use super::{Failure, choices, expect};
use crate::diagnostic::{did_you_mean, listed};
use crate::engine::{Action, Cell, Event, Game, Halt, Keys, Line, TICKS_A_SECOND, save};
use crate::script::{Address, EntityId, Place, Value};
use crate::world::{Movement, Step, Verb};

/// The longest that one step may last: over nineteen days of play.
const MOST_TICKS: u64 = 100_000_000;

/// Follows a session, to draw it or to measure it.
pub trait Watcher {
    /// Called for each event, after its whole action has run. So `game` may already show later changes.
    fn event(&mut self, _game: &mut Game, _event: &Event) {}

    /// Whether to call [`Watcher::moment`]. If not, a wait passes in one go, which is much faster.
    fn wants_moments(&self) -> bool {
        false
    }

    /// Called after each tick, and after each action that passes no time.
    fn moment(&mut self, _game: &mut Game) {}
}

/// For a session that nobody follows.
impl Watcher for () {}

pub struct Session<'a, 'w> {
    pub game: Game<'w>,
    pub(super) watcher: &'a mut dyn Watcher,
    /// The lines that the last action showed.
    pub(super) lines: Vec<Line>,
    recent: VecDeque<(u64, Event)>,
    slots: BTreeMap<String, String>,
    /// Whether a step fails if it breaks one of the manifest's `always` conditions. Only the first such step does.
    pub checks_invariants: bool,
}

impl<'a, 'w> Session<'a, 'w> {
    pub fn new(game: Game<'w>, watcher: &'a mut dyn Watcher) -> Session<'a, 'w> {
        let mut session = Session {
            game,
            watcher,
            lines: Vec::new(),
            recent: VecDeque::new(),
            slots: BTreeMap::new(),
            checks_invariants: true,
        };
        session.collect();
        session
    }

    pub fn perform(&mut self, step: &Step) -> Result<(), Failure> {
        self.check_invariants()?;
        match step {
            Step::Move(direction, steps) => self.move_by(*direction, within_limit(*steps, self.ticks_a_step())?),
            Step::Hold(keys, ticks) => {
                let keys = Keys::held(keys);
                if self.game.can_move() {
                    self.begin_action();
                }
                for _ in 0..within_limit(*ticks, 1)? {
                    self.advance(|game| game.tick(keys))?;
                }
                Ok(())
            }
            Step::Wait(ticks) => {
                self.pass(within_limit(*ticks, 1)?, None);
                Ok(())
            }
            Step::WalkTo(address) => self.walk_to(address),
            Step::Use(verb, address) => self.use_verb(*verb, address),
            Step::Choose(text) => {
                choices::by_text(&self.game.state.choices, text).and_then(|number| self.act(Action::Choose(number)))
            }
            Step::ChooseNumber(number) => choices::by_number(&self.game.state.choices, *number)
                .and_then(|number| self.act(Action::Choose(number))),
            Step::Roll(value) => {
                self.game.state.dice.fix_next(*value);
                Ok(())
            }
            Step::Host(name, value) => self.host_action(&name.value, value).and_then(|action| self.act(action)),
            Step::Give(item, count) => self.give(&item.value, *count),
            Step::Set(setting) => self.set(&setting.value),
            Step::Warp(address) => self.warp(address),
            Step::Save(slot) => {
                self.slots.insert(slot.clone(), save::write(&self.game.engine, &self.game.state));
                Ok(())
            }
            Step::Load(slot) => self.load(slot),
            Step::Expect(condition) => self.expect(condition),
            Step::ExpectMessage(text) => expect::message(self.game.message(), text),
            Step::ExpectLine(text) => expect::line(self.lines.iter().map(|line| line.text.as_str()), text),
            Step::ExpectChoices(texts) => expect::choices(&self.game.state.choices, texts),
            Step::ExpectPixel(who, x, y) => self.expect_pixel(who.as_ref(), (*x, *y)),
            Step::ExpectWaypoint(who, reached) => self.expect_waypoint(who, *reached),
            Step::ExpectFrame(animation, place) => self.expect_frame(animation, *place),
            Step::Confirm
            | Step::Idle
            | Step::Cancel
            | Step::Press(_)
            | Step::Enter(_)
            | Step::ChooseItem(_)
            | Step::UseItem(_)
            | Step::Battle(_)
            | Step::Buy(_)
            | Step::Leave => Err(Failure::with_help(
                "this step is for RPG Maker games only".into(),
                "use `Talk`, `Grab`, `Choose` or `Wait`",
            )),
        }
    }

    /// One action that passes no time.
    pub fn act(&mut self, action: Action) -> Result<(), Failure> {
        self.begin_action();
        self.advance(|game| game.act(action))
    }

    /// The last few things that the player noticed, each with its tick.
    pub fn recent_events(&self) -> impl Iterator<Item = (u64, String)> {
        self.recent.iter().filter_map(|(tick, event)| Some((*tick, event.describe(self.game.world())?)))
    }

    /// Forgets the last action's lines. A dead player cannot act, so then they are kept for `ExpectLine`.
    pub(super) fn begin_action(&mut self) {
        if !self.game.is_dead() {
            self.lines.clear();
        }
    }

    /// Changes the game, and hands the resulting events to the watcher.
    pub(super) fn advance<T>(&mut self, change: impl FnOnce(&mut Game<'w>) -> Result<T, Halt>) -> Result<T, Failure> {
        let result = change(&mut self.game);
        self.collect();
        let result = result?;
        self.check_invariants()?;
        Ok(result)
    }

    fn check_invariants(&mut self) -> Result<(), Failure> {
        if self.checks_invariants
            && let Some(condition) = self.game.broken_invariant()
        {
            self.checks_invariants = false;
            return Err(Failure::BrokenInvariant(condition.span));
        }
        Ok(())
    }

    pub(super) fn collect(&mut self) {
        let mut events = std::mem::take(&mut self.game.events);
        for event in events.drain(..) {
            self.watcher.event(&mut self.game, &event);
            match &event {
                Event::Met(_) | Event::Entered(_) | Event::Chose(..) => continue,
                Event::Line(line) => self.lines.push(line.clone()),
                _ => {}
            }
            if self.recent.len() == EVENTS_KEPT {
                self.recent.pop_front();
            }
            self.recent.push_back((self.game.state.clock.ticks, event));
        }
        self.game.events = events;
        if self.watcher.wants_moments() {
            self.watcher.moment(&mut self.game);
        }
    }

    pub(super) fn ticks_a_step(&self) -> u32 {
        match self.game.state.movement {
            Movement::Grid { delay } => delay.max(1),
            Movement::Pixel(pixel) => {
                let (width, height) = self.game.map().tile_size;
                (width.max(height) as f32 * TICKS_A_SECOND as f32 / pixel.speed).ceil().max(1.0) as u32
            }
        }
    }

    pub(super) fn place(&mut self, address: &Address) -> Result<Place, Failure> {
        Ok(self.game.ask(|machine| machine.place(address))?)
    }

    /// Fails unless the player is alive and in no conversation.
    pub(super) fn require_freedom(&self) -> Result<(), Failure> {
        if self.game.is_dead() {
            return Err(Failure::new("the player is dead".into()));
        }
        if self.game.state.scene.talk.is_some() {
            let help = format!("first choose {}", listed(&self.game.state.choices, "or"));
            return Err(Failure::with_help("a conversation is waiting for a choice".into(), help));
        }
        Ok(())
    }

    fn use_verb(&mut self, verb: Verb, address: &Address) -> Result<(), Failure> {
        self.require_freedom()?;
        let world = self.game.world();
        let here = self.game.state.scene.map;
        let entity = match self.place(address)? {
            place if world.map_of(place) != here => {
                let message = format!("`{address}` is on another map: the player is on `{}`", world.maps[here].id);
                return Err(Failure::with_help(message, format!("put `WalkTo(\"{address}\")` before this step")));
            }
            Place::Entity(entity) => entity,
            Place::Tile(_, tile) if verb == Verb::Info => {
                self.begin_action();
                return self.advance(|game| game.look_at(tile));
            }
            Place::Tile(_, tile) => self
                .game
                .entity_for(verb, tile)
                .ok_or_else(|| Failure::new(format!("there is nothing at `{address}`")))?,
            Place::Map(_) => return Err(Failure::new(format!("`{address}` is a map, not an entity"))),
        };
        self.require_present(entity)?;
        if !self.game.reaches(verb, entity) {
            return Err(Failure::with_help(
                self.out_of_reach(entity),
                format!("put `WalkTo(\"{address}\")` before this step"),
            ));
        }
        self.act(Action::Use(verb, entity))
    }

    pub(super) fn require_present(&mut self, id: EntityId) -> Result<(), Failure> {
        if self.game.ask(|machine| machine.is_present(id))? {
            return Ok(());
        }
        let entity = &self.game.world().entities[id];
        let hidden_by = entity.when.as_ref().filter(|when| self.game.holds(when) == Ok(false));
        let (reason, span) =
            hidden_by.map_or(("it is gone", entity.span), |when| ("its `when` does not hold", when.span));
        Err(Failure::Unmet {
            message: format!("{} is absent: {reason}", entity.describe()),
            help: None,
            related: Some((span, "it is written here".into())),
        })
    }

    fn out_of_reach(&self, entity: EntityId) -> String {
        let game = &self.game;
        let name = game.world().entities[entity].describe();
        match game.state.movement {
            Movement::Grid { .. } => format!(
                "{name} is out of reach: it is at {}, and the player at {}",
                game.area_of(entity).at,
                game.state.scene.tile
            ),
            Movement::Pixel(pixel) => {
                format!(
                    "{name} is out of reach: it is {:.1} pixels away, and must be nearer than {}",
                    game.distance_to(entity),
                    pixel.talk_radius
                )
            }
        }
    }

    pub(super) fn host_action(&self, name: &str, value: &Value) -> Result<Action, Failure> {
        let world = self.game.world();
        let inputs = self.game.engine.inputs();
        if let Some(variable) = world.variables.find(name)
            && let Some(values) = self.game.engine.host_values(variable)
        {
            let Some(index) = values.iter().position(|listed| listed == value) else {
                let help = format!("it can be {}", listed(values.iter().map(Value::literal), "or"));
                return Err(Failure::with_help(format!("`{name}` cannot be set to {}", value.literal()), help));
            };
            return Ok(Action::Host(Cell::Variable(variable), index as i32));
        }
        let Some((cell, _, input)) = inputs.get_full(name) else {
            let help = did_you_mean(
                name,
                inputs.keys().map(String::as_str),
                "name a boolean variable of the host's, one that `host.values` lists, or a call whose function lists several values",
            );
            return Err(Failure::with_help(format!("`{name}` cannot be set to {}", value.literal()), help));
        };
        Ok(Action::Host(Cell::Input(cell), input.index_of(name, value).map_err(Failure::new)?))
    }

    fn load(&mut self, slot: &str) -> Result<(), Failure> {
        let text = saved(&self.slots, slot)?;
        self.game.state = save::read(&self.game.engine, text)
            .map_err(|reason| Failure::new(format!("cannot load `{slot}`: {reason}")))?;
        self.collect();
        Ok(())
    }
}

pub(super) fn within_limit(count: u32, ticks_each: u32) -> Result<u32, Failure> {
    if u64::from(count) * u64::from(ticks_each) <= MOST_TICKS {
        return Ok(count);
    }
    Err(Failure::with_help(format!("one step may last {MOST_TICKS} ticks at most"), "make it shorter"))
}

#[cfg(test)]
mod tests;
