//! Plays inputs, and notes what each picture of a film shows.
//!
//! The film has a clock of its own: the game stands still while a message is read, and a stretch in which nothing
//! new happens is cut short, so that a freeze takes seconds and not minutes.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::cast::Cast;
use super::figures::Figure;
use crate::draw::gif::caption::{Caption, Ink, reading_time};
use crate::draw::gif::{BEAT, ENDING, Extent, MOST_SHOTS};
use crate::engine::rpgmaker::{Engine, Facts, Game, Input, Machine, Medium, Notice, Scene, State, Status, Who};
use crate::play::rpgmaker::Replay;
use crate::play::rpgmaker::view::{choice_texts, plain_text};
use crate::world::Point;
use crate::world::rpgmaker::{BattleOutcome, Button, Cell, Goods, Look};

// In frames.
const SHOT: u32 = 4;
/// The longest that the film goes on while nothing new happens.
const LONGEST_LULL: u32 = 150;

/// In tiles from the player. No picture reaches further.
const FARTHEST: u32 = 32;

#[derive(Clone, PartialEq)]
pub struct Shot {
    pub map: u32,
    pub tileset: u32,
    /// In tiles.
    pub player: Point,
    pub figures: Rc<[Figure]>,
    pub caption: Rc<Caption>,
}

/// The shots, each with the frames that it lasts.
pub struct Reel {
    pub shots: VecDeque<(Shot, u32)>,
    /// Only one in so many shots is kept.
    pub speed: usize,
    extent: Extent,
    /// How many shots were offered, kept or not.
    called_for: usize,
    frames: u32,
}

impl Reel {
    fn add(&mut self, shot: Shot, frames: u32) {
        self.frames = self.frames.saturating_add(frames);
        if let Some(last) = self.shots.back_mut().filter(|last| last.0 == shot) {
            last.1 += frames / self.speed as u32;
            return;
        }
        self.called_for += 1;
        // Text is never skipped as it appears.
        let is_news = self.shots.back().is_none_or(|last| last.0.caption != shot.caption);
        if is_news || self.called_for.is_multiple_of(self.speed) {
            self.shots.push_back((shot, (frames / self.speed as u32).max(SHOT)));
        }
        while self.extent == Extent::Ending && self.frames > ENDING && self.shots.len() > 1 {
            self.frames -= self.shots.pop_front().map_or(0, |first| first.1);
        }
        if self.shots.len() == MOST_SHOTS {
            self.shots = std::mem::take(&mut self.shots).into_iter().step_by(2).collect();
            self.speed *= 2;
        }
    }
}

pub fn shoot(replay: Replay, extent: Extent) -> Reel {
    let Replay { start: mut game, inputs, failure } = replay;
    let reel = Reel { shots: VecDeque::new(), speed: 1, extent, called_for: 0, frames: 0 };
    let mut crew = Crew {
        engine: game.engine,
        facts: game.facts.clone(),
        cast: Cast::new(game.engine.data, game.state.scene.map),
        reel,
        frame: 0,
        raw_message: String::new(),
        message: Rc::default(),
        seen: FxHashSet::default(),
        lull: 0,
    };
    crew.cast.settle(&game.state.scene);
    for input in inputs {
        if game.status().asks() {
            let caption = answered(&mut game, &crew.message, Some(input));
            crew.hold(&game.state.scene, caption);
        }
        if *game.status() != Status::Busy {
            crew.seen.clear();
        }
        Machine::new(game.engine, &mut game.state, &mut crew).input(input);
        game.facts.clone_from(&crew.facts);
    }
    let caption = match failure {
        Some(failure) => Caption(vec![(Ink::Alarm, format!("This step fails: {failure}"))]),
        None => answered(&mut game, &crew.message, None),
    };
    let frames = 4 * BEAT + reading_time(caption.letters());
    let last = crew.shot(&game.state.scene, Rc::new(caption));
    crew.reel.shots.push_back((last, frames));
    crew.reel
}

/// What the game asks, or why it has stopped, with the answer that is about to be given.
fn answered(game: &mut Game, message: &Caption, answer: Option<Input>) -> Caption {
    let data = game.engine.data;
    let text = match (game.status().clone(), answer) {
        (Status::Choice, _) => {
            let row = |(index, text)| match answer {
                Some(Input::Choice(taken)) if taken == index => (Ink::Bright, format!("> {text}")),
                _ => (Ink::Faint, format!("- {text}")),
            };
            let cancelled = (answer == Some(Input::Press(Button::Cancel))).then(|| (Ink::Bright, "(cancels)".into()));
            let rows = choice_texts(game).into_iter().enumerate().map(row).chain(cancelled);
            return Caption(message.0.iter().cloned().chain(rows).collect());
        }
        (_, Some(Input::Number(number))) => format!("(enters {number})"),
        (_, Some(Input::Item(0))) => "(picks no item)".to_owned(),
        (_, Some(Input::Item(item))) => format!("(picks {})", data.goods_name(Goods::item(item))),
        (_, Some(Input::Battle(BattleOutcome::Win))) => "(wins a battle)".to_owned(),
        (_, Some(Input::Battle(BattleOutcome::Escape))) => "(escapes from a battle)".to_owned(),
        (_, Some(Input::Battle(BattleOutcome::Lose))) => "(loses a battle)".to_owned(),
        (_, Some(Input::Buy(index))) => {
            format!("(buys {})", game.machine().wares().get(index).map_or("nothing", |ware| data.goods_name(ware.0)))
        }
        (_, Some(Input::Leave)) => "(leaves the shop)".to_owned(),
        (Status::Title, _) => "(the game returns to its title)".to_owned(),
        (Status::GameOver, _) => "(game over)".to_owned(),
        (Status::Busy, _) => "(the player does not have control)".to_owned(),
        _ => return message.clone(),
    };
    Caption(message.0.iter().cloned().chain([(Ink::Bright, text)]).collect())
}

/// Holds the cells of the game that is filmed, and so hears of every frame.
struct Crew<'e> {
    engine: &'e Engine<'e>,
    facts: Facts,
    cast: Cast<'e>,
    reel: Reel,
    frame: u64,
    /// The text of the message window, with its escape codes.
    raw_message: String,
    /// The same text, as it is shown.
    message: Rc<Caption>,
    /// The hash of each situation since the player last had a say.
    seen: FxHashSet<u64>,
    /// The frames since the last new situation.
    lull: u32,
}

impl Crew<'_> {
    fn shot(&self, scene: &Scene, caption: Rc<Caption>) -> Shot {
        let map = self.engine.data.map(scene.map);
        let player = scene.place().tile;
        let is_near = |who: Who| {
            let (across, down) = map.map_or((0, 0), |map| map.offset(scene.character(who).tile, player));
            across.unsigned_abs().max(down.unsigned_abs()) <= FARTHEST
        };
        let near = scene.sightings().into_iter().filter(|seen| is_near(seen.who));
        let figures = near.filter_map(|seen| self.cast.figure(scene, &seen, self.frame)).collect();
        Shot { map: scene.map, tileset: scene.tileset(), player: scene.player_drawn_at(), figures, caption }
    }

    /// Time that passes only in the film.
    fn hold(&mut self, scene: &Scene, caption: Caption) {
        let frames = BEAT + reading_time(caption.letters()) / 2;
        self.reel.add(self.shot(scene, Rc::new(caption)), frames);
    }

    /// Says whether it has changed.
    fn read_message(&mut self, scene: &Scene) -> bool {
        let raw = scene.message_text();
        if raw == self.raw_message {
            return false;
        }
        let state = State { scene: scene.clone(), ..State::default() };
        let text = plain_text(&Game { engine: self.engine, state, facts: self.facts.clone() }, &raw);
        let rows = if text.is_empty() { Vec::new() } else { vec![(Ink::Plain, text)] };
        self.message = Rc::new(Caption(rows));
        self.raw_message = raw;
        true
    }

    /// Events that wander by themselves are no news.
    fn situation(&self, scene: &Scene) -> impl Hash {
        let directed = scene.sightings().into_iter().filter(|seen| seen.is_directed);
        let places: Vec<_> = directed.map(|seen| (seen.who, scene.character(seen.who).tile)).collect();
        (scene.place(), places, self.raw_message.clone())
    }
}

impl Medium for Crew<'_> {
    fn get(&self, cell: Cell) -> f64 {
        self.facts.get(cell)
    }

    fn set(&mut self, cell: Cell, value: f64) {
        self.facts.set(cell, value);
    }

    fn notice(&mut self, notice: Notice) {
        match notice {
            Notice::Command { site, .. } => {
                if let Some(change) = &self.engine.data.command(site).look {
                    self.cast.obey(change.0, &change.1);
                }
            }
            Notice::Transferred(_) => self.cast.reset_player_image(),
            _ => {}
        }
    }

    fn look_changed(&mut self, who: Who, look: &Look) {
        self.cast.change(who, look);
    }

    fn frame_ended(&mut self, scene: &Scene) {
        self.frame += 1;
        self.cast.settle(scene);
        let has_new_text = self.read_message(scene) && self.message.letters() > 0;
        if !has_new_text && !self.frame.is_multiple_of(SHOT.into()) {
            return;
        }
        let is_news = self.seen.insert(FxBuildHasher.hash_one(self.situation(scene)));
        self.lull = if is_news { 0 } else { self.lull.saturating_add(SHOT) };
        if self.lull <= LONGEST_LULL {
            let reading = if has_new_text && is_news { reading_time(self.message.letters()) } else { 0 };
            self.reel.add(self.shot(scene, Rc::clone(&self.message)), SHOT + reading);
        }
    }
}
