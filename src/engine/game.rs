//! A game in progress: a state, and the events that have not been collected yet.

use super::mover::corner;
use super::{Action, Cell, Dice, Engine, Event, Facts, Halt, Machine, Medium, Mover, QuestStatus, Roll, Scene, State};
use crate::script::{EntityId, Expr, QuestId, Tile, Value, VariableId};
use crate::world::{Area, Map, Movement, Setup, Verb, World};

#[derive(Clone, Debug)]
pub struct Game<'w> {
    pub engine: Engine<'w>,
    pub state: State,
    /// In order. Whoever drives the game takes them out.
    pub events: Vec<Event>,
}

/// The medium of real play.
struct Live<'a> {
    engine: &'a Engine<'a>,
    facts: &'a mut Facts,
    dice: &'a mut Dice,
    movers: &'a [Mover],
    events: &'a mut Vec<Event>,
}

impl Medium for Live<'_> {
    fn number(&mut self, cell: Cell) -> i32 {
        self.facts.number(cell)
    }

    fn set_number(&mut self, cell: Cell, number: i32) {
        self.facts.set_number(cell, number);
    }

    fn variable(&mut self, variable: VariableId) -> Value {
        self.facts.variables[variable].clone()
    }

    fn set_variable(&mut self, variable: VariableId, value: Value) {
        self.facts.variables[variable] = value;
    }

    fn roll(&mut self, roll: Roll) -> Result<f32, Halt> {
        self.dice.roll(roll)
    }

    fn listens(&self) -> bool {
        true
    }

    fn emit(&mut self, event: Event) {
        self.events.push(event);
    }

    fn whereabouts(&self, entity: EntityId) -> Option<Tile> {
        let world = self.engine.world;
        let index = self.engine.movers().binary_search(&entity).ok()?;
        Some(self.movers[index].tile(&world.maps[world.entities[entity].map]))
    }
}

impl<'w> Game<'w> {
    /// Starts where `setup`, or else the manifest, says.
    pub fn start(engine: &Engine<'w>, setup: &Setup) -> Result<Game<'w>, Halt> {
        let world = engine.world;
        let settings = &engine.world.settings;
        if world.gaps.settings {
            return Err(Halt::Broken);
        }
        let Some(start) = setup.start.as_ref().or(settings.player.start.as_ref()) else {
            let reason = "the player has nowhere to start: give the manifest a `player: (start: \"MAP:X,Y\")`";
            return Err(Halt::Failed(settings.manifest.unwrap_or_default(), reason.into()));
        };
        let (map, tile) = start.place().and_then(|place| world.landing(place)).ok_or(Halt::Broken)?;
        if world.maps[map].terrain.get(tile).is_none() {
            return Err(Halt::Failed(start.span, format!("the start `{start}` is off its map")));
        }
        let mut game = Game::resume(engine, State::new(engine, setup, map, tile));
        game.arrive()?;
        game.act(Action::Begin)?;
        Ok(game)
    }

    /// A game for conversations alone, which needs no map. Only `Open` and `Choose` may be played.
    pub fn without_map(engine: &Engine<'w>, setup: &Setup) -> Game<'w> {
        let setup = Setup { movement: Some(Movement::default()), ..setup.clone() };
        let (map, tile) = engine.world.start().unwrap_or_default();
        Game::resume(engine, State::new(engine, &setup, map, tile))
    }

    pub fn resume(engine: &Engine<'w>, state: State) -> Game<'w> {
        Game { engine: engine.clone(), state, events: Vec::new() }
    }

    pub fn world(&self) -> &'w World {
        self.engine.world
    }

    pub fn map(&self) -> &'w Map {
        &self.world().maps[self.state.scene.map]
    }

    pub fn is_dead(&self) -> bool {
        self.state.facts.health == 0
    }

    /// Whether the player is alive and no conversation waits.
    pub fn can_move(&self) -> bool {
        !self.is_dead() && self.state.scene.talk.is_none()
    }

    /// Carries out one action, which passes no time. A dead player's do nothing.
    pub fn act(&mut self, action: Action) -> Result<(), Halt> {
        if self.is_dead() { Ok(()) } else { self.with_machine(|machine| machine.act(action)) }
    }

    /// Runs `work` on a machine over the real state. Then updates the message, the choices and the player's body to match.
    pub fn with_machine<T>(&mut self, work: impl FnOnce(&mut Machine<'_, 'w>) -> Result<T, Halt>) -> Result<T, Halt> {
        let State { scene, facts, dice, movers, .. } = &mut self.state;
        let before = self.events.len();
        let mut medium = Live { engine: &self.engine, facts, dice, movers, events: &mut self.events };
        let result = work(&mut Machine::new(&self.engine, scene, &mut medium));
        let mut warped = false;
        for event in &self.events[before..] {
            match event {
                Event::Message(text) => self.state.clock.show(text),
                Event::Menu(choices) => self.state.choices.clone_from(choices),
                Event::Warped(..) => warped = true,
                _ => {}
            }
        }
        if self.state.scene.talk.is_none() {
            self.state.choices.clear();
        }
        if warped {
            self.arrive()?;
        }
        result
    }

    /// Runs `question` on a machine. It works on a copy of the scene and the dice, and must change no facts.
    pub fn ask<T>(&mut self, question: impl FnOnce(&mut Machine<'_, 'w>) -> T) -> T {
        let State { scene, facts, dice, movers, .. } = &mut self.state;
        let mut medium = Live { engine: &self.engine, facts, dice: &mut dice.clone(), movers, events: &mut Vec::new() };
        question(&mut Machine::new(&self.engine, &mut Scene::at(scene.map, scene.tile), &mut medium))
    }

    pub fn holds(&mut self, condition: &Expr) -> Result<bool, Halt> {
        self.ask(|machine| machine.holds(condition))
    }

    /// Whether the manifest's goal holds, with the player alive.
    pub fn is_won(&mut self) -> bool {
        !self.is_dead() && self.world().settings.goal.as_ref().is_some_and(|goal| self.holds(goal) == Ok(true))
    }

    /// The first of the manifest's `always` conditions that is false now. None is while the player is dead.
    pub fn broken_invariant(&mut self) -> Option<&'w Expr> {
        if self.is_dead() {
            return None;
        }
        self.world().settings.always.iter().find(|condition| self.holds(condition) == Ok(false))
    }

    pub fn is_present(&mut self, entity: EntityId) -> bool {
        self.ask(|machine| machine.is_present(entity)) == Ok(true)
    }

    pub fn mover(&self, entity: EntityId) -> Option<&Mover> {
        self.engine.movers().binary_search(&entity).ok().map(|index| &self.state.movers[index])
    }

    /// The tiles that an entity covers now.
    pub fn area_of(&self, entity: EntityId) -> Area {
        let map = &self.world().maps[self.world().entities[entity].map];
        self.mover(entity).map_or(self.engine.resting_area(entity), |mover| Area::of(mover.tile(map)))
    }

    /// The top left of an entity's cell, in pixels.
    pub fn pixel_of(&self, id: EntityId) -> (f32, f32) {
        let entity = &self.world().entities[id];
        self.mover(id).map_or_else(|| corner(&self.world().maps[entity.map], entity.area.at), |mover| mover.position)
    }

    /// The top left of the player's cell, in pixels.
    pub fn player_pixel(&self) -> (f32, f32) {
        match self.state.movement {
            Movement::Grid { .. } => corner(self.map(), self.state.scene.tile),
            Movement::Pixel(_) => self.state.body.position,
        }
    }

    /// Whether a verb reaches an entity from where the player is.
    pub fn reaches(&self, verb: Verb, entity: EntityId) -> bool {
        self.world().entities[entity].map == self.state.scene.map
            && match self.state.movement {
                _ if verb == Verb::Info => true,
                Movement::Grid { .. } => Engine::reaches(self.state.scene.tile, self.area_of(entity)),
                Movement::Pixel(pixel) => self.distance_to(entity) < pixel.talk_radius,
            }
    }

    /// The present entities that cover a tile of the player's map, in file order.
    pub fn entities_at(&mut self, tile: Tile) -> Vec<EntityId> {
        self.map()
            .entities
            .iter()
            .filter(|&entity| self.area_of(entity).contains(tile) && self.is_present(entity))
            .collect()
    }

    /// The entity that a verb means by a tile: the first present one that it can act on.
    pub fn entity_for(&mut self, verb: Verb, tile: Tile) -> Option<EntityId> {
        let world = self.world();
        self.entities_at(tile).into_iter().min_by_key(|&entity| !world.entities[entity].answers_to(verb))
    }

    /// Info on a tile: names the building there, else another entity, else the ground.
    pub fn look_at(&mut self, tile: Tile) -> Result<(), Halt> {
        use crate::world::{EntityKind, Terrain};
        let world = self.world();
        let rank = |&entity: &EntityId| match world.entities[entity].kind {
            EntityKind::Building(_) => 0,
            EntityKind::Spot | EntityKind::Bridge => 2,
            _ => 1,
        };
        if let Some(entity) = self.entities_at(tile).into_iter().min_by_key(rank) {
            return self.act(Action::Use(Verb::Info, entity));
        }
        let name = match self.map().terrain.get(tile) {
            Some(Terrain::Wall) => "a wall",
            Some(Terrain::Hole) => "a hole",
            Some(Terrain::Hazard) => "a hazard",
            Some(Terrain::Ledge(_)) => "a ledge",
            Some(Terrain::Floor) | None => "nothing",
        };
        self.with_machine(|machine| machine.say(|_| Ok(super::touch::fill(&world.settings.messages.you_see, name, 1))))
    }

    /// Each active quest, with its stage's journal text.
    pub fn journal(&mut self) -> Vec<(QuestId, Option<String>)> {
        let world = self.world();
        let entry = |(id, quest): (QuestId, &'w crate::world::Quest)| {
            let QuestStatus::Active(stage) = self.state.facts.quests[id] else { return None };
            Some((
                id,
                quest.stages[stage].journal.as_ref().and_then(|text| self.ask(|machine| machine.text(text)).ok()),
            ))
        };
        world.quests.iter().filter_map(entry).collect()
    }
}
