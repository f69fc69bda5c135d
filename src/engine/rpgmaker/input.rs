//! What stands in for the player: one input, and then as many frames as it takes until the next is due.

use std::fmt;

use super::party::MOST_OF_A_KIND;
use super::{Jump, Machine, Question, Status};
use crate::world::rpgmaker::*;

/// How long `wait` lasts, and how long a key is held while the game is busy.
pub const IDLE_FRAMES: u32 = 30;
/// After so many frames or commands without control, the game counts as busy.
const MOST_FRAMES: u32 = 3600;
const MOST_COMMANDS: u64 = 300_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// The cancel key also backs out of a choice.
    Press(Button),
    Wait,
    /// An item, by its number.
    Use(u32),
    /// From 0.
    Choice(usize),
    Number(u32),
    /// An item by its number, or 0 for none.
    Item(u32),
    Battle(BattleOutcome),
    /// One of a shop's wares, from 0.
    Buy(usize),
    Leave,
    Jump(Jump),
    /// A key that no event can ask about.
    Other,
}

impl Input {
    /// Any line is one: what is nothing else is the name of some key.
    pub fn parse(line: &str) -> Input {
        let (word, argument) = line.split_once(' ').unwrap_or((line, ""));
        let number = argument.trim().parse::<u32>().ok();
        let parsed = match word {
            "wait" => Some(Input::Wait),
            "use" => Some(Input::Use(number.unwrap_or(0))),
            "choice" => number.map(|index| Input::Choice(index as usize)),
            "number" => number.map(Input::Number),
            "item" => number.map(Input::Item),
            "battle" => BattleOutcome::ALL.into_iter().find(|outcome| outcome.name() == argument).map(Input::Battle),
            "buy" => number.map(|index| Input::Buy(index as usize)),
            "leave" => Some(Input::Leave),
            "give" | "set" | "warp" => Jump::parse(line).map(Input::Jump),
            _ => Button::from_name(word).map(Input::Press),
        };
        parsed.unwrap_or(Input::Other)
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Input::Press(button) => f.write_str(button.name()),
            Input::Wait => f.write_str("wait"),
            Input::Use(item) => write!(f, "use {item}"),
            Input::Choice(index) => write!(f, "choice {index}"),
            Input::Number(number) => write!(f, "number {number}"),
            Input::Item(item) => write!(f, "item {item}"),
            Input::Battle(outcome) => write!(f, "battle {}", outcome.name()),
            Input::Buy(index) => write!(f, "buy {index}"),
            Input::Leave => f.write_str("leave"),
            Input::Jump(jump) => jump.fmt(f),
            Input::Other => f.write_str("other"),
        }
    }
}

impl Machine<'_> {
    /// Plays on until the player can act, something asks, the game stops, or it has been busy for a minute.
    pub fn input(&mut self, input: Input) {
        if self.scene.status.is_final() {
            return;
        }
        self.commands_run = 0;
        match input {
            _ if self.scene.status.asks() => self.answer(input),
            Input::Use(item) => self.use_item(item),
            Input::Jump(jump) => self.jump_ahead(jump),
            Input::Press(button) => self.hold(Some(button), self.scene.status == Status::Busy),
            _ => self.hold(None, input == Input::Wait || self.scene.status == Status::Busy),
        }
        // It takes two frames to see a change of page and the autorun that it starts.
        let (mut frames, mut frames_in_control) = (0, 0);
        while self.scene.status == Status::Ready && frames_in_control < 2 {
            if frames == MOST_FRAMES || self.commands_run > MOST_COMMANDS && !self.can_act() {
                self.scene.status = Status::Busy;
                return;
            }
            self.frame();
            frames += 1;
            frames_in_control = if self.can_act() { frames_in_control + 1 } else { 0 };
        }
    }

    fn hold(&mut self, button: Option<Button>, is_long: bool) {
        self.scene.status = Status::Ready;
        (self.held, self.just_pressed) = (button, true);
        for _ in 0..if is_long { IDLE_FRAMES } else { 1 } {
            if self.scene.status == Status::Ready && self.commands_run < MOST_COMMANDS {
                self.frame();
            }
        }
        self.held = None;
    }

    /// Every answer that the screen offers, but for the numbers that Input Number would take.
    pub fn offers(&self) -> Vec<Input> {
        match (&self.scene.status, self.scene.question()) {
            (Status::Choice, Some(Question::Choice { choices, .. })) => {
                let cancel = choices.cancel.map(|_| Input::Press(Button::Cancel));
                (0..choices.texts.len()).map(Input::Choice).chain(cancel).collect()
            }
            (Status::Item, Some(&Question::Item { item_type, .. })) => {
                let held = self.carried_items().filter(|(_, item)| item.item_type == item_type).map(|(id, _)| id);
                [0].into_iter().chain(held).map(Input::Item).collect()
            }
            (Status::Battle, _) => {
                let can_escape = self.scene.battle.is_some_and(|battle| battle.can_escape);
                let outcomes =
                    BattleOutcome::ALL.into_iter().filter(|&each| each != BattleOutcome::Escape || can_escape);
                outcomes.map(Input::Battle).collect()
            }
            (Status::Shop(_), _) => [Input::Leave].into_iter().chain((0..self.wares().len()).map(Input::Buy)).collect(),
            _ => Vec::new(),
        }
    }

    pub fn accepts(&self, answer: Input) -> bool {
        match (answer, self.scene.question()) {
            (Input::Number(number), Some(Question::Number { digits, .. })) => {
                self.scene.status == Status::Number && number.checked_ilog10().unwrap_or(0) < *digits
            }
            _ => self.offers().contains(&answer),
        }
    }

    /// It takes no frame.
    pub fn answer(&mut self, answer: Input) {
        if !self.accepts(answer) {
            self.scene.status = Status::BadInput;
            return;
        }
        if let Input::Buy(index) = answer {
            return self.buy(index);
        }
        self.scene.status = Status::Ready;
        match (answer, self.scene.question()) {
            (Input::Choice(index), _) => self.answer_question(index as f64),
            (Input::Press(_), Some(Question::Choice { choices, .. })) => {
                self.answer_question(choices.cancel.unwrap_or_default().into());
            }
            (Input::Number(number) | Input::Item(number), _) => self.answer_question(number.into()),
            (Input::Battle(outcome), _) => self.end_battle(outcome),
            _ => {}
        }
    }

    /// Those of the shop that is open, each with its price. A ware that the database lacks has none.
    pub fn wares(&self) -> Vec<(Goods, Option<f64>)> {
        let Status::Shop(site) = self.scene.status else { return Vec::new() };
        let commands = self.data.commands(site.owner);
        let rows = commands[site.index..=site.index + further_lines(commands, site.index).len()].iter();
        let priced = |ware: Ware| (ware.goods, self.data.price(ware.goods).map(|own| ware.price.unwrap_or(own)));
        rows.filter_map(|row| if let Op::Shop(ware) | Op::MoreWares(ware) = row.op { Some(priced(ware)) } else { None })
            .collect()
    }

    /// Whether the party has the gold and the room for one of the shop's wares.
    pub fn can_buy(&self, index: usize) -> bool {
        self.wares().get(index).is_some_and(|&(goods, price)| {
            price.is_some_and(|price| price <= self.get(Cell::Gold)) && self.get(Cell::Goods(goods)) < MOST_OF_A_KIND
        })
    }

    fn buy(&mut self, index: usize) {
        if let Some(&(goods, Some(price))) = self.wares().get(index).filter(|_| self.can_buy(index)) {
            self.gain_gold(-price);
            self.gain(goods, 1.0, false);
        }
    }

    fn carried_items(&self) -> impl Iterator<Item = (u32, &Row<Usable>)> {
        self.data.items.iter().filter(|&(id, _)| self.is_on(Cell::Goods(Goods::item(id))))
    }

    /// Those that the menu could use now, and that call a common event. What else an item does is not played.
    pub fn usable_items(&self) -> Vec<u32> {
        let menu_opens = !(self.scene.menu_is_off || self.is_event_running() || self.scene.message.is_busy());
        let is_usable = |item: &Usable| menu_opens && item.works_from_menu && !item.common_events.is_empty();
        self.carried_items().filter(|(_, item)| is_usable(item) && self.can_use_items()).map(|(id, _)| id).collect()
    }

    fn use_item(&mut self, id: u32) {
        self.scene.status = Status::Ready;
        let Some(item) = self.data.items.get(id).filter(|_| self.usable_items().contains(&id)) else { return };
        if item.is_consumed {
            self.gain(Goods::item(id), -1.0, false);
        }
        // MV has room for one, so only an item's last common event runs. MZ queues them.
        if self.is_mz() {
            self.scene.reserved.extend(&item.common_events);
        } else {
            self.scene.reserved = item.common_events.last().copied().into_iter().collect();
        }
    }
}
