//! Turns each step of a playthrough into inputs.

use super::session::Session;
use super::view::{choice_texts, plain_text};
use crate::diagnostic::listed;
use crate::engine::rpgmaker::{IDLE_FRAMES, Input, Question, Status};
use crate::play::playable::saved;
use crate::play::session::within_limit;
use crate::play::{Failure, choices, expect};
use crate::world::rpgmaker::{Button, Cell, Goods, GoodsKind};
use crate::world::{Step, Verb};

/// At the speed of walking.
const FRAMES_A_STEP: u32 = 17;

impl Session<'_> {
    pub(super) fn take(&mut self, step: &Step) -> Result<(), Failure> {
        match step {
            Step::Expect(condition) => return self.expect(condition),
            Step::ExpectMessage(text) => return expect::message(self.shown().last().map(String::as_str), text),
            Step::ExpectLine(text) => {
                let shown = self.shown();
                return expect::line(shown.iter().flat_map(|message| message.lines().chain([message.as_str()])), text);
            }
            Step::ExpectChoices(texts) => return expect::choices(&choice_texts(&self.game), texts),
            Step::Save(slot) => _ = self.slots.insert(slot.clone(), (self.game.clone(), self.inputs.clone())),
            Step::Load(slot) => (self.game, self.inputs) = saved(&self.slots, slot)?.clone(),
            _ => {
                self.messages.clear();
                self.act(step)?;
            }
        }
        Ok(())
    }

    /// The last step's messages, as the player reads them.
    pub(super) fn shown(&self) -> Vec<String> {
        self.messages.iter().map(|message| plain_text(&self.game, message)).collect()
    }

    fn act(&mut self, step: &Step) -> Result<(), Failure> {
        match step {
            Step::Move(direction, steps) => {
                self.repeat(Input::Press(Button::Arrow(*direction)), within_limit(*steps, FRAMES_A_STEP)?)
            }
            Step::Wait(ticks) => self.repeat(Input::Wait, within_limit(*ticks, 1)?.div_ceil(IDLE_FRAMES)),
            Step::Idle => self.repeat(Input::Wait, 1),
            Step::Confirm => self.repeat(Input::Press(Button::Ok), 1),
            Step::Press(button) => self.repeat(Input::Press(*button), 1),
            Step::Cancel => match self.game.status() {
                Status::Choice => self.answer(Input::Press(Button::Cancel), "this choice cannot be cancelled"),
                Status::Item => self.send(Input::Item(0)),
                Status::Shop(_) => self.send(Input::Leave),
                _ => self.repeat(Input::Press(Button::Cancel), 1),
            },
            Step::WalkTo(address) => self.walk_to(address),
            Step::Use(Verb::Talk | Verb::Grab, address) => self.talk_to(address),
            Step::UseItem(name) => self.use_item(self.data().find_goods(&name.value)?),
            Step::Give(item, count) => self.give(&item.value, *count),
            Step::Set(setting) => self.set(&setting.value),
            Step::Warp(address) => self.warp(address),
            Step::Choose(text) => {
                self.await_question("a choice", |status| *status == Status::Choice)?;
                let index = choices::by_text(&choice_texts(&self.game), &plain_text(&self.game, text))?;
                self.send(Input::Choice(index))
            }
            Step::ChooseNumber(number) => {
                self.await_question("a choice", |status| *status == Status::Choice)?;
                self.send(Input::Choice(choices::by_number(&choice_texts(&self.game), *number)?))
            }
            Step::Enter(number) => {
                self.await_question("a number", |status| *status == Status::Number)?;
                let digits = if let Some(Question::Number { digits, .. }) = self.game.state.scene.question() {
                    *digits
                } else {
                    0
                };
                self.answer(
                    Input::Number(*number),
                    &format!("{number} does not fit: the event takes {digits} digits at most"),
                )
            }
            Step::ChooseItem(name) => {
                let goods = self.data().find_goods(&name.value)?;
                self.await_question("an item", |status| *status == Status::Item)?;
                let answer = if goods.kind == GoodsKind::Item { Input::Item(goods.id) } else { Input::Other };
                self.answer(
                    answer,
                    &format!(
                        "`{}` is not on offer: the party must carry it, and it must be of the type that is asked for",
                        name.value
                    ),
                )
            }
            Step::Battle(outcome) => {
                self.await_question("a battle's outcome", |status| *status == Status::Battle)?;
                self.answer(Input::Battle(*outcome), "this battle cannot be escaped")
            }
            Step::Buy(name) => self.buy(self.data().find_goods(&name.value)?),
            Step::Leave => {
                self.await_question("a purchase", |status| matches!(status, Status::Shop(_)))?;
                self.send(Input::Leave)
            }
            _ => {
                let help = "its steps include `Move`, `WalkTo`, `Talk`, `Confirm`, `Idle`, `Choose`, `Battle`, `Buy` and `Expect`";
                Err(Failure::with_help("this step does not apply to an RPG Maker game".into(), help))
            }
        }
    }

    /// Stops early, as no failure, once something asks or the game ends.
    fn repeat(&mut self, input: Input, times: u32) -> Result<(), Failure> {
        self.require_no_question()?;
        for _ in 0..times {
            if self.require_no_question().is_err() {
                break;
            }
            self.send(input)?;
        }
        Ok(())
    }

    fn await_question(&mut self, wanted: &str, is_asked: fn(&Status) -> bool) -> Result<(), Failure> {
        self.wait_out_scene()?;
        if is_asked(self.game.status()) {
            return Ok(());
        }
        self.require_no_question()?;
        let help = match wanted {
            "a battle's outcome" => "a battle that can be neither escaped nor lost is won at once, and needs no step",
            _ => "set off the event first, with `Talk` or `Confirm`",
        };
        Err(Failure::with_help(format!("nothing is waiting for {wanted}"), help))
    }

    fn answer(&mut self, input: Input, refusal: &str) -> Result<(), Failure> {
        if self.game.machine().accepts(input) { self.send(input) } else { Err(Failure::new(refusal.to_owned())) }
    }

    fn buy(&mut self, goods: Goods) -> Result<(), Failure> {
        self.await_question("a purchase", |status| matches!(status, Status::Shop(_)))?;
        let (data, machine) = (self.data(), self.game.machine());
        let (wares, name) = (machine.wares(), data.goods_name(goods));
        let Some(index) = wares.iter().position(|ware| ware.0 == goods) else {
            let sold = listed(wares.iter().map(|ware| data.goods_name(ware.0)), "and");
            return Err(Failure::new(format!("the shop does not sell `{name}`; it sells {sold}")));
        };
        match (wares[index].1.unwrap_or_default(), machine.get(Cell::Gold)) {
            _ if machine.can_buy(index) => self.send(Input::Buy(index)),
            (price, gold) if price > gold => {
                Err(Failure::new(format!("`{name}` costs {price}, and the party has {gold}")))
            }
            _ => Err(Failure::new(format!("the party has no room for another `{name}`"))),
        }
    }

    fn use_item(&mut self, goods: Goods) -> Result<(), Failure> {
        self.wait_out_scene()?;
        self.require_no_question()?;
        let (data, machine) = (self.data(), self.game.machine());
        let reason = match data.items.get(goods.id).filter(|_| goods.kind == GoodsKind::Item) {
            Some(_) if machine.usable_items().contains(&goods.id) => return self.send(Input::Use(goods.id)),
            _ if machine.get(Cell::Goods(goods)) == 0.0 => "the party has none",
            Some(item) if item.works_from_menu && !item.common_events.is_empty() => "the menu cannot be opened now",
            Some(item) if !item.works_from_menu => "its occasion is not the menu screen",
            _ => "only an item that calls a common event is played",
        };
        Err(Failure::new(format!("`{}` cannot be used: {reason}", data.goods_name(goods))))
    }
}
