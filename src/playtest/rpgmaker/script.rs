//! Writes moves as the steps of a playthrough that gives exactly the same inputs.

use super::course::Course;
use super::driver::{Driver, Move, Observer};
use crate::diagnostic::{Span, Spanned};
use crate::engine::rpgmaker::{Game, Input, Notice, Status};
use crate::play::rpgmaker::{Session, choice_texts};
use crate::play::write::Entry;
use crate::play::{Playable, choices};
use crate::playtest::outcome::steps_of;
use crate::world::Step;
use crate::world::rpgmaker::{Button, Data, Goods, Site};

/// Follows the moves of a find.
pub struct Transcript<'d> {
    data: &'d Data,
    pub entries: Vec<Entry>,
    /// What has run since the player last had control, apart from parallel lists.
    pub last_scene: Vec<Site>,
}

impl<'e> Transcript<'e> {
    /// Also gives the game that the moves end in. `None` unless the steps, played as `simulate` would, end in the same.
    pub fn replayed(course: &Course<'e>, start: &Game<'e>, moves: &[Move]) -> Option<(Transcript<'e>, Game<'e>)> {
        let mut game = start.clone();
        let transcript = Transcript::of(course, &mut game, moves)?;
        let mut session = Session::new(start.clone());
        for step in steps_of(&transcript.entries) {
            // The last step of a crash fails, as it should.
            if session.perform(&step.value).is_err() {
                break;
            }
        }
        (session.game.state == game.state && session.game.facts == game.facts).then_some((transcript, game))
    }

    fn of(course: &Course<'e>, game: &mut Game<'e>, moves: &[Move]) -> Option<Transcript<'e>> {
        let data = course.data;
        let mut transcript = Transcript { data, entries: Vec::new(), last_scene: Vec::new() };
        for &chosen in moves {
            let remark = match chosen {
                Move::SetOff { map, index, .. } => {
                    let event = data.map(map)?.events.get(index as usize)?;
                    Some(format!(
                        "{}: {} at {}",
                        data.describe_map(map),
                        data.describe_event(map, event.id),
                        event.tile
                    ))
                }
                Move::Walk(place) | Move::Moor(place, _) => {
                    Some(format!("{}: to {}", data.describe_map(place.map), place.tile))
                }
                Move::Send(_) => None,
            };
            transcript.entries.extend(remark.map(Entry::Comment));
            if !Driver::new(course, game, &mut transcript).make(chosen, None) {
                return None;
            }
        }
        Some(transcript)
    }

    fn step_for(&self, game: &mut Game, input: Input) -> Option<Step> {
        let name = |goods| Spanned { value: self.data.goods_address(goods), span: Span::NOWHERE };
        Some(match input {
            Input::Press(Button::Arrow(direction)) => Step::Move(direction, 1),
            Input::Press(Button::Ok) => Step::Confirm,
            Input::Press(Button::Cancel) | Input::Item(0) => Step::Cancel,
            Input::Press(button) => Step::Press(button),
            Input::Wait => Step::Idle,
            Input::Use(item) => Step::UseItem(name(Goods::item(item))),
            Input::Choice(index) => choices::step(&choice_texts(game), index),
            Input::Number(number) => Step::Enter(number),
            Input::Item(item) => Step::ChooseItem(name(Goods::item(item))),
            Input::Battle(outcome) => Step::Battle(outcome),
            Input::Buy(index) => Step::Buy(name(game.machine().wares().get(index)?.0)),
            Input::Leave => Step::Leave,
            Input::Other | Input::Jump(_) => return None,
        })
    }
}

impl Observer for Transcript<'_> {
    fn before_input(&mut self, game: &mut Game, input: Input) {
        if *game.status() == Status::Ready {
            self.last_scene.clear();
        }
        match (self.step_for(game, input), self.entries.last_mut()) {
            (Some(Step::Move(direction, _)), Some(Entry::Step(Step::Move(own, count)))) if direction == *own => {
                *count += 1
            }
            (step, _) => self.entries.extend(step.map(Entry::Step)),
        }
    }

    fn notice(&mut self, notice: Notice) {
        const LONGEST_SCENE: usize = 10_000;
        if let Notice::Command { site, in_parallel: false, .. } = notice
            && self.last_scene.len() < LONGEST_SCENE
        {
            self.last_scene.push(site);
        }
    }
}
