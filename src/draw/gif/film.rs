//! Plays a playthrough and notes what each picture shows.
//!
//! The film has a clock of its own: the game's stands still while a line is read, and a long wait is cut short.

use std::cell::Cell;
use std::rc::Rc;

use super::camera::LARGEST;
use super::caption::{Caption, Ink, reading_time};
use super::{BEAT, MOST_SHOTS};
use crate::draw::figures::{Figure, Pose};
use crate::engine::{Engine, Event, Game, Line, Mark, QuestStatus, TICKS_A_SECOND};
use crate::play::{Session, Watcher};
use crate::script::{EntityId, Id, MapId};
use crate::world::{Direction, Movement, Playthrough, Step};

// In ticks.
const SHOT: u32 = 3;
const SHOT_AT_REST: u32 = 12;
const NOTICE: u64 = 150;
/// What a step of a turn-based game seems to take.
const TURN: u32 = 6;
/// The longest that the player is shown standing still.
const LONGEST_WAIT: u32 = 10 * TICKS_A_SECOND;

pub struct Shot {
    pub map: MapId,
    /// The player is last.
    pub figures: Vec<Figure>,
    pub notices: Caption,
    pub dialogue: Rc<Caption>,
    /// The film's clock, and how long the shot lasts.
    pub time: u64,
    pub ticks: u32,
}

/// With the factor by which it had to be sped up.
pub fn shoot(engine: &Engine, playthrough: &Playthrough) -> Option<(Vec<Shot>, usize)> {
    let game = Game::start(engine, &playthrough.setup).ok().filter(|_| !playthrough.broken)?;
    let rolling = Cell::new(true);
    let mut film = Film::new(&game, &rolling);
    let mut session = Session::new(game, &mut film);
    let outcome = playthrough.steps.iter().try_for_each(|step| match step.value {
        Step::Wait(ticks) if ticks > LONGEST_WAIT => {
            session.perform(&Step::Wait(LONGEST_WAIT))?;
            // Unwatched, the rest passes in one leap.
            rolling.set(false);
            session.perform(&Step::Wait(ticks - LONGEST_WAIT)).inspect(|()| rolling.set(true))
        }
        _ => session.perform(&step.value),
    });
    let mut game = session.game;
    film.moment(&mut game);
    let last_words = match outcome {
        Err(failure) => Caption(vec![(Ink::Alarm, format!("This step fails: {failure}"))]),
        Ok(()) => film.menu(None),
    };
    film.rest(&mut game, 4 * BEAT + reading_time(last_words.letters()), last_words);
    Some((film.shots, film.speed))
}

struct Film<'a> {
    rolling: &'a Cell<bool>,
    shots: Vec<Shot>,
    /// How many were called for; only one in `speed` is kept.
    called_for: usize,
    speed: usize,
    time: u64,
    game_ticks: u64,
    still_for: u32,
    player: Walker,
    /// The events of the action at hand.
    events: Vec<Event>,
    /// A change of a quest, and a message, each with the time at which it goes.
    notices: [Option<(Ink, String, u64)>; 2],
    /// The line before the choices that wait, and each one's index and text.
    question: Option<Line>,
    choices: Vec<(usize, String)>,
}

/// The player as shown, who glides from tile to tile where the engine's jumps.
struct Walker {
    map: MapId,
    at: (f32, f32),
    target: (f32, f32),
    /// Until it gets there.
    ticks_left: u32,
    facing: Direction,
    walked: u64,
}

impl Walker {
    fn tick(&mut self) {
        if self.ticks_left > 0 {
            let part = |at: f32, target: f32| at + (target - at) / self.ticks_left as f32;
            self.at = (part(self.at.0, self.target.0), part(self.at.1, self.target.1));
            (self.ticks_left, self.walked) = (self.ticks_left - 1, self.walked + 1);
        }
    }

    fn face(&mut self, toward: (f32, f32)) {
        let facing = direction_of(toward.0 - self.at.0, toward.1 - self.at.1).unwrap_or(self.facing);
        if facing != self.facing {
            (self.facing, self.walked) = (facing, 0);
        }
    }
}

/// Horizontal wins on a diagonal.
fn direction_of(across: f32, down: f32) -> Option<Direction> {
    match (across.abs() >= down.abs() * 0.99, across < 0.0, down < 0.0) {
        _ if across == 0.0 && down == 0.0 => None,
        (true, true, _) => Some(Direction::Left),
        (true, false, _) => Some(Direction::Right),
        (false, _, true) => Some(Direction::Up),
        (false, _, false) => Some(Direction::Down),
    }
}

impl Watcher for Film<'_> {
    fn event(&mut self, _: &mut Game, event: &Event) {
        self.events.push(event.clone());
    }

    fn wants_moments(&self) -> bool {
        self.rolling.get()
    }

    fn moment(&mut self, game: &mut Game) {
        let ticks = game.state.clock.ticks;
        let elapsed = ticks.wrapping_sub(std::mem::replace(&mut self.game_ticks, ticks));
        self.track_player(game);
        if elapsed > 0 {
            self.still_for = self.still_for.saturating_add(1);
            if self.still_for <= LONGEST_WAIT || self.player.ticks_left > 0 {
                self.tick(game);
            }
        }
        if matches!(game.state.movement, Movement::Grid { delay: 0 }) {
            self.finish_step(game);
        }
        let events = std::mem::take(&mut self.events);
        // A message from the walk here would seem to be part of the conversation.
        if events.iter().any(|event| matches!(event, Event::Entered(_))) {
            self.notices[1] = None;
        }
        (0..events.len()).for_each(|index| self.tell(game, &events[index], &events[index + 1..]));
    }
}

impl<'a> Film<'a> {
    fn new(game: &Game, rolling: &'a Cell<bool>) -> Film<'a> {
        let (map, at) = (game.state.scene.map, game.player_pixel());
        Film {
            rolling,
            shots: Vec::new(),
            called_for: 0,
            speed: 1,
            time: 0,
            game_ticks: 0,
            still_for: 0,
            player: Walker { map, at, target: at, ticks_left: 0, facing: Direction::Down, walked: 0 },
            events: Vec::new(),
            notices: [None, None],
            question: None,
            choices: Vec::new(),
        }
    }

    fn track_player(&mut self, game: &Game) {
        let (map, target, player) = (game.state.scene.map, game.player_pixel(), &mut self.player);
        if (map, target) == (player.map, player.target) {
            return;
        }
        let (width, height) = game.map().tile_size;
        let tiles =
            (target.0 - player.target.0).abs() / width as f32 + (target.1 - player.target.1).abs() / height as f32;
        if map == player.map && tiles < 1.01 {
            player.at = player.target;
            player.face(target);
            player.ticks_left = match game.state.movement {
                Movement::Grid { delay: 0 } => TURN,
                Movement::Grid { delay } => delay.min(LONGEST_WAIT),
                Movement::Pixel(_) => 1,
            };
        } else {
            (player.at, player.ticks_left) = (target, 0);
        }
        (player.map, player.target, self.still_for) = (map, target, 0);
    }

    fn tick(&mut self, game: &mut Game) {
        self.player.tick();
        self.time += 1;
        if self.time.is_multiple_of(SHOT.into()) {
            self.shoot(game, SHOT, Rc::default());
        }
    }

    fn finish_step(&mut self, game: &mut Game) {
        while self.player.ticks_left > 0 {
            self.tick(game);
        }
    }

    /// Time that passes only in the film.
    fn rest(&mut self, game: &mut Game, ticks: u32, dialogue: Caption) {
        self.finish_step(game);
        (self.player.walked, self.still_for) = (0, 0);
        let dialogue = Rc::new(dialogue);
        for _ in 0..ticks.div_ceil(SHOT_AT_REST) {
            self.shoot(game, SHOT_AT_REST, Rc::clone(&dialogue));
            self.time += u64::from(SHOT_AT_REST);
        }
    }

    fn tell(&mut self, game: &mut Game, event: &Event, later: &[Event]) {
        let next = later.iter().find(|event| matches!(event, Event::Line(_) | Event::Menu(_) | Event::Message(_)));
        match event {
            Event::Met(entity)
                if self.player.ticks_left == 0 && game.world().entities[*entity].map == self.player.map =>
            {
                let is_walking =
                    matches!(game.state.movement, Movement::Pixel(_)) && self.still_for <= 1 && next.is_none();
                self.player.face(if is_walking { self.player.at } else { game.pixel_of(*entity) });
            }
            Event::Message(text) => {
                self.notices[1] = Some((Ink::Plain, text.clone(), self.time + NOTICE));
                self.rest(
                    game,
                    if next.is_some() { BEAT + reading_time(text.len()) } else { BEAT / 2 },
                    Caption::default(),
                );
            }
            Event::Quest(id, status) => {
                let quest = &game.world().quests[*id];
                let news = match status {
                    QuestStatus::Active(stage) if stage.index() == 0 => "New quest",
                    QuestStatus::Done => "Quest done",
                    QuestStatus::Failed => "Quest failed",
                    _ => return,
                };
                self.notices[0] = Some((Ink::Bright, format!("{news}: {}", quest.title), self.time + NOTICE));
            }
            Event::Line(line) if matches!(next, Some(Event::Menu(_))) => self.question = Some(line.clone()),
            Event::Line(line) => self.rest(game, BEAT + reading_time(line.text.len()), Caption(spoken(line))),
            Event::Menu(texts) => {
                let offered = game.state.scene.talk.iter().flat_map(|talk| talk.offered.iter().copied());
                self.choices = offered.zip(texts.iter().cloned()).collect();
            }
            Event::Chose(.., index) => {
                let menu = self.menu(None);
                self.rest(game, BEAT + reading_time(menu.letters()) * 2 / 3, menu);
                self.rest(game, BEAT, self.menu(Some(*index)));
                (self.question, self.choices) = (None, Vec::new());
            }
            _ => {}
        }
    }

    /// Empty if no choice waits.
    fn menu(&self, taken: Option<usize>) -> Caption {
        let choices = self.choices.iter().map(|(index, text)| match taken {
            Some(taken) if taken == *index => (Ink::Bright, format!("> {text}")),
            _ => (Ink::Faint, format!("- {text}")),
        });
        Caption(self.question.iter().flat_map(spoken).chain(choices).collect())
    }

    fn shoot(&mut self, game: &mut Game, ticks: u32, dialogue: Rc<Caption>) {
        self.called_for += 1;
        if !(self.called_for - 1).is_multiple_of(self.speed) {
            return;
        }
        let mut figures: Vec<_> = game.map().entities.iter().filter_map(|id| self.figure(game, id)).collect();
        let Walker { map, at, facing, walked, .. } = self.player;
        figures.push(Figure { entity: None, at, pose: Pose::Walking(facing, walked) });
        let showing = self.notices.iter().flatten().filter(|notice| notice.2 > self.time);
        let notices = Caption(showing.map(|(ink, text, _)| (*ink, text.clone())).collect());
        self.shots.push(Shot { map, figures, notices, dialogue, time: self.time, ticks });
        if self.shots.len() == MOST_SHOTS {
            self.shots = std::mem::take(&mut self.shots).into_iter().step_by(2).collect();
            self.speed *= 2;
        }
    }

    /// `None` if it is absent, or too far off for any picture.
    fn figure(&self, game: &mut Game, id: EntityId) -> Option<Figure> {
        let (at, area, map) = (game.pixel_of(id), game.area_of(id), game.map());
        let reach =
            2.0 * LARGEST.0 as f32 + area.width.max(area.height) as f32 * map.tile_size.0.max(map.tile_size.1) as f32;
        if (at.0 - self.player.at.0).abs().max((at.1 - self.player.at.1).abs()) > reach || !game.is_present(id) {
            return None;
        }
        let pose = match game.mover(id).map(|mover| libm::sincosf(mover.heading)) {
            Some((down, across)) => Pose::Walking(direction_of(across, down)?, self.game_ticks),
            None if game.state.facts.marks[id] == Mark::Used && game.world().entities[id].lock().is_some() => {
                Pose::Open
            }
            None => Pose::Idle,
        };
        Some(Figure { entity: Some(id), at, pose })
    }
}

fn spoken(line: &Line) -> Vec<(Ink, String)> {
    line.speaker.iter().map(|speaker| (Ink::Bright, speaker.clone())).chain([(Ink::Plain, line.text.clone())]).collect()
}
