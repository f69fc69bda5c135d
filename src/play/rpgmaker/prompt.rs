//! An RPG Maker game at the prompt.

use super::session::Session;
use super::view::{choice_texts, sign_of, text_map};
use crate::diagnostic::{Findings, Span, listed};
use crate::engine::rpgmaker::{Engine, Game, IDLE_FRAMES, Input, Medium, Question, Status};
use crate::play::interactive::command::{Command, Scope, name_and_count, unplaced};
use crate::play::interactive::screen::{SIGHT, Screen, Tone};
use crate::play::interactive::{Interactive, Prompt};
use crate::play::{Failure, choices};
use crate::project::Project;
use crate::script::{Address, Dialect, Snippet, parse_expr, quoted};
use crate::world::rpgmaker::{Cell, Data, Goods, Priority, Spot};
use crate::world::{Playthrough, Setup, Step, Verb};

impl<'p> Prompt<'p, Game<'p>> {
    /// At the start of the game, or where a playthrough ends.
    pub fn rpgmaker(
        project: &'p Project,
        engine: &'p Engine<'p>,
        after: Option<&Playthrough>,
        seed: u64,
        colour: bool,
    ) -> Result<Self, Failure> {
        let setup = after.map_or(Setup { seed, ..Setup::default() }, |playthrough| playthrough.setup.clone());
        let game = Session::start(engine, &project.world().settings, &setup)?.game;
        Ok(Prompt::new(project, game, setup, colour).open(Vec::new(), after))
    }
}

impl Interactive for Game<'_> {
    /// The messages, as the player reads them.
    type Log = Vec<String>;

    fn scope(&self) -> Scope {
        Scope::RpgMaker
    }

    fn numbered_answers(&mut self) -> usize {
        match self.status() {
            Status::Item => offered_items(self).len(),
            Status::Shop(_) => self.machine().wares().len(),
            _ => choice_texts(self).len(),
        }
    }

    fn obey(
        &mut self,
        command: Command,
        log: &mut Vec<String>,
        screen: &mut Screen,
    ) -> Result<Option<Vec<Step>>, Failure> {
        let mut steps = match command {
            Command::Steps(steps) => match steps[..] {
                [Step::Wait(frames @ ..=3600)] => vec![Step::Idle; frames.div_ceil(IDLE_FRAMES) as usize],
                _ => steps,
            },
            Command::Choose(text) => vec![answer(self, text)],
            Command::Give(text) => {
                let (name, count) = name_and_count(text, |name| self.engine.data.find_count(name).is_ok());
                vec![Step::Give(unplaced(name), count)]
            }
            Command::Set(text) => vec![Step::Set(unplaced(&setting(self.engine.data, text)))],
            Command::Warp(place) => vec![Step::Warp(Address::parse(place, Span::NOWHERE))],
            Command::Go(place) => vec![Step::WalkTo(Address::parse(place, Span::NOWHERE))],
            Command::Use(Verb::Talk | Verb::Grab, "") => vec![Step::Confirm],
            Command::Use(Verb::Talk | Verb::Grab, name) => approach(self, Address::parse(name, Span::NOWHERE))?,
            Command::Map | Command::Near | Command::Items | Command::Journal => {
                match command {
                    Command::Map => self.show(None, &[], &Vec::new(), screen),
                    Command::Near => {
                        nearby(self).iter().for_each(|entry| screen.line(Tone::Plain, &format!("  {entry}")))
                    }
                    _ => show_facts(self, matches!(command, Command::Items), screen),
                }
                return Ok(None);
            }
            _ => {
                return Err(Failure::with_help(
                    "that does not apply to an RPG Maker game".into(),
                    "type `help` for what does",
                ));
            }
        };
        let mut session = Session::new(self.clone());
        for index in 0..steps.len() {
            session.take(&steps[index])?;
            log.extend(session.shown());
            if session.require_no_question().is_err() {
                steps.truncate(index + 1);
                break;
            }
        }
        *self = session.game;
        Ok(Some(steps))
    }

    fn replay(&mut self, steps: &[&Step]) -> Result<(), (usize, Failure)> {
        let mut session = Session::new(self.clone());
        for (index, step) in steps.iter().enumerate() {
            session.take(step).map_err(|failure| (index, failure))?;
            self.clone_from(&session.game);
        }
        Ok(())
    }

    fn expectation(&self, condition: &str) -> Result<Step, Failure> {
        let mut findings = Findings::default();
        let condition = parse_expr(&Snippet::opaque(condition, Span::NOWHERE), Dialect::Native, &mut findings);
        match findings.into_iter().next() {
            Some(fault) => Err(Failure::Unmet { message: fault.message, help: fault.help, related: None }),
            None => Ok(Step::Expect(condition)),
        }
    }

    /// Variables are left out, as parallel events change many of them all the time.
    fn consequences(&self, before: &Self, _: &Vec<String>) -> (Option<String>, Vec<String>) {
        let condition = |cell: Cell| match (cell, self.facts.get(cell)) {
            (Cell::Switch(id), 0.0) => Some(format!("not switch({id})")),
            (Cell::Switch(id), _) => Some(format!("switch({id})")),
            (Cell::Gold, gold) => Some(format!("count('gold') == {gold}")),
            (Cell::Goods(goods), count) => {
                Some(format!("count({}) == {count}", quoted(&self.engine.data.goods_address(goods))))
            }
            _ => None,
        };
        (None, changed_cells(before, self).into_iter().filter_map(condition).collect())
    }

    fn whereabouts(&self) -> String {
        format!("at('{}')", self.state.scene.place())
    }

    fn show(&mut self, before: Option<&Self>, steps: &[Step], messages: &Vec<String>, screen: &mut Screen) {
        let (data, place) = (self.engine.data, self.state.scene.place());
        let has_moved = before.is_none_or(|before| before.state.scene.place() != place);
        if has_moved
            || messages.is_empty() && !self.status().asks() && before.is_some_and(|before| before.state != self.state)
        {
            let heading =
                format!("{place}, {}, facing {}", data.describe_map(place.map), self.state.scene.facing().name());
            screen.draw_map(&heading, &text_map(self, SIGHT), nearby(self).into_iter());
        }
        messages.iter().flat_map(|message| message.lines()).for_each(|line| screen.line(Tone::Bright, line));
        for cell in before.map(|before| changed_cells(before, self)).unwrap_or_default() {
            if matches!(steps, [Step::Set(_)]) || !matches!(cell, Cell::Variable(_) | Cell::SelfSwitch { .. }) {
                screen.line(Tone::Faint, &format!("({})", fact(data, cell, self.facts.get(cell))));
            }
        }
        show_status(self, screen);
    }
}

/// As a playthrough writes it. The value may also follow a space, unless all of the text is a name.
fn setting(data: &Data, text: &str) -> String {
    let is_value =
        |word: &str| word.parse::<i64>().is_ok() || ["on", "off", "true", "false"].contains(&&*word.to_lowercase());
    match text.rsplit_once(' ') {
        Some((name, value)) if is_value(value) && !text.contains('=') && data.find_cell(text).is_err() => {
            format!("{}={value}", name.trim())
        }
        _ => text.to_owned(),
    }
}

/// A number or a text, for whatever is being asked.
fn answer(game: &mut Game, text: &str) -> Step {
    let (data, number) = (game.engine.data, text.parse::<u32>().ok());
    let index = number.map(|number| (number as usize).wrapping_sub(1));
    let name_among = |offered: Vec<Goods>| {
        index.and_then(|index| offered.get(index)).map_or(text.to_owned(), |&goods| data.goods_address(goods))
    };
    match (game.status().clone(), number) {
        (Status::Number, Some(number)) => Step::Enter(number),
        (Status::Item, _) => Step::ChooseItem(unplaced(&name_among(offered_items(game)))),
        (Status::Shop(_), _) => {
            Step::Buy(unplaced(&name_among(game.machine().wares().iter().map(|ware| ware.0).collect())))
        }
        _ => index.map_or_else(|| Step::Choose(text.to_owned()), |index| choices::step(&choice_texts(game), index)),
    }
}

fn offered_items(game: &mut Game) -> Vec<Goods> {
    let item = |offer| if let Input::Item(id @ 1..) = offer { Some(Goods::item(id)) } else { None };
    game.machine().offers().into_iter().filter_map(item).collect()
}

/// Walks to an event, and sets it off unless stepping onto it has.
fn approach(game: &mut Game, address: Address) -> Result<Vec<Step>, Failure> {
    let (data, here) = (game.engine.data, game.state.scene.map);
    let machine = game.machine();
    let page = match data.find_spot(&address, Some(here))? {
        Spot::Event { map, event } if map == here => {
            data.maps[&map].event_index(event).and_then(|index| machine.page_of(index)).map(|(_, page)| page)
        }
        Spot::Event { map, event } => data.event(map, event).and_then(|event| event.pages.first()),
        Spot::Tile(_) | Spot::Map(_) => return Ok(vec![Step::Use(Verb::Talk, address)]),
    };
    let is_stepped_on = page.is_some_and(|page| page.trigger.is_touch() && page.priority != Priority::SameAsCharacters);
    let talk = (!is_stepped_on).then(|| Step::Use(Verb::Talk, address.clone()));
    Ok([Step::WalkTo(address)].into_iter().chain(talk).collect())
}

/// The events that the player can set off, the nearest first: each one's tile, and how to name it.
fn nearby(game: &mut Game) -> Vec<String> {
    let machine = game.machine();
    let player = machine.scene.place().tile;
    let mut events: Vec<_> =
        machine.events_in_play().filter(|each| sign_of(each).is_some_and(|sign| sign.0 != 'T')).collect();
    events.sort_by_key(|each| {
        u64::from(each.body.tile.x.abs_diff(player.x)) + u64::from(each.body.tile.y.abs_diff(player.y))
    });
    let entry = |each: &crate::engine::rpgmaker::EventInPlay| {
        let id = format!("EV{:03}", each.event.id);
        let name = if each.event.name == id { "" } else { &each.event.name };
        format!("{:<7} {id} {name}", each.body.tile.to_string()).trim_end().to_owned()
    };
    events.iter().map(entry).collect()
}

fn changed_cells(before: &Game, now: &Game) -> Vec<Cell> {
    let mut cells: Vec<Cell> = before.facts.iter().chain(now.facts.iter()).map(|(cell, _)| cell).collect();
    cells.retain(|&cell| before.facts.get(cell) != now.facts.get(cell));
    cells.sort_unstable();
    cells.dedup();
    cells
}

fn fact(data: &Data, cell: Cell, value: f64) -> String {
    let name = data.describe_cell(cell);
    match cell {
        Cell::Switch(_) | Cell::SelfSwitch { .. } => format!("{name} is {}", if value == 0.0 { "off" } else { "on" }),
        Cell::Variable(_) => format!("{name} is {value}"),
        Cell::Goods(goods) => format!("the party has {value} {}", data.goods_name(goods)),
        Cell::Gold => format!("the party has {value} gold"),
        Cell::Member(_) => format!("{name} is {} the party", if value == 0.0 { "out of" } else { "in" }),
    }
}

/// Those of the party, or else the switches and variables.
fn show_facts(game: &Game, of_party: bool, screen: &mut Screen) {
    let is_wanted = |cell: Cell| match cell {
        Cell::Switch(_) | Cell::Variable(_) => !of_party,
        Cell::Goods(_) | Cell::Gold | Cell::Member(_) => of_party,
        Cell::SelfSwitch { .. } => false,
    };
    let facts: Vec<_> = game.facts.iter().filter(|&(cell, _)| is_wanted(cell)).collect();
    if facts.is_empty() {
        screen.line(Tone::Faint, if of_party { "The party has nothing." } else { "No switch or variable is set." });
    }
    facts
        .into_iter()
        .for_each(|(cell, value)| screen.line(Tone::Plain, &format!("  {}", fact(game.engine.data, cell, value))));
}

fn show_status(game: &mut Game, screen: &mut Screen) {
    let data = game.engine.data;
    match game.status().clone() {
        Status::Ready if game.machine().can_act() => {}
        Status::Ready | Status::Busy => screen.line(Tone::Faint, "An event is running. `wait` lets it go on."),
        Status::Choice => screen.choices(&choice_texts(game)),
        Status::Number => {
            if let Some(Question::Number { digits, .. }) = game.state.scene.question() {
                screen.line(Tone::Faint, &format!("Type a number of at most {digits} digits."));
            }
        }
        Status::Item => {
            screen.choices(
                &offered_items(game).into_iter().map(|goods| data.goods_name(goods).to_owned()).collect::<Vec<_>>(),
            );
            screen.line(Tone::Faint, "Pick an item by its place in the list, or `cancel`.");
        }
        Status::Battle => {
            let outcome = |offer| if let Input::Battle(outcome) = offer { Some(outcome.name()) } else { None };
            let outcomes = listed(game.machine().offers().into_iter().filter_map(outcome), "or");
            screen.line(Tone::Faint, &format!("A battle begins. Type {outcomes}."));
        }
        Status::Shop(_) => {
            let priced = |(goods, price): (Goods, Option<f64>)| {
                format!("{}, for {}", data.goods_name(goods), price.unwrap_or_default())
            };
            screen.choices(&game.machine().wares().into_iter().map(priced).collect::<Vec<_>>());
            screen.line(
                Tone::Faint,
                &format!(
                    "The party has {} gold. Pick one by its place in the list, or `leave`.",
                    game.facts.get(Cell::Gold)
                ),
            );
        }
        Status::Title => screen.line(Tone::Good, "The game has ended, and returns to its title."),
        Status::GameOver | Status::Crash(_) | Status::BadInput => {
            screen.line(Tone::Alarm, "The game is over. `undo` takes that back.")
        }
    }
}
