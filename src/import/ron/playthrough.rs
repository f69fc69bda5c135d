//! `*.play.ron`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::manifest::MovementRon;
use super::{Bare, Pairs, Reader, Written};
use crate::diagnostic::{Findings, Spanned};
use crate::import::{Content, Context, Input};
use crate::script::Value;
use crate::world::rpgmaker::{BattleOutcome, Button};
use crate::world::{Direction, Playthrough, Setup, Step, Verb};

/// `*.play.ron`: a scripted run through the game. `start`, `items`, `health` and `movement` override the manifest's.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "Playthrough")]
pub struct PlaythroughRon {
    /// Seeds chance; 1 if left out.
    seed: Option<u64>,
    start: Option<Written>,
    items: Option<Pairs<u32>>,
    /// In an RPG Maker game, the switches and variables to set before the first frame: `"S12"`, `"V3=2"`.
    #[serde(default)]
    set: Vec<Written>,
    health: Option<Spanned<u32>>,
    movement: Option<Bare<MovementRon>>,
    steps: Vec<Spanned<StepRon>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "Step")]
enum StepRon {
    /// Tries that many steps.
    Move(Direction, u32),
    /// Holds the keys for that many ticks.
    Hold(Vec<Direction>, u32),
    Wait(u32),
    WalkTo(Written),
    Talk(Written),
    Grab(Written),
    Steal(Written),
    Info(Written),
    /// By its text, or a unique start of it.
    Choose(String),
    /// By its place among those on offer, from 1.
    ChooseNumber(usize),
    /// The next chance call returns this.
    Roll(f32),
    /// The game's own code sets a boolean variable (`"$night"`), or what a call (`"weather()"`) gives from now on.
    Host(Written, Value),
    /// Jumps ahead: gives so many of an item, or takes them if the count is negative.
    Give(Spanned<Value>, i32),
    /// Jumps ahead: `"$met=true"` or `"bell=done"`; in an RPG Maker game, `"S12"` or `"V3=2"`.
    Set(Written),
    /// Jumps ahead: puts the player on a tile, beside an entity, or at the entrance of a map.
    Warp(Written),
    Save(String),
    Load(String),
    Expect(Written),
    ExpectMessage(String),
    ExpectLine(String),
    ExpectChoices(Vec<String>),
    ExpectPixel(Written, f32, f32),
    ExpectWaypoint(Written, u32),
    ExpectFrame(String, usize),
    /// RPG Maker: the action button.
    Confirm,
    /// RPG Maker: half a second with no key.
    Idle,
    /// RPG Maker: backs out of a choice, or else presses the cancel key.
    Cancel,
    /// RPG Maker: a key that only events can ask about.
    Press(KeyRon),
    /// RPG Maker: answers Input Number.
    Enter(u32),
    /// RPG Maker: answers Select Item, with an item's name or number.
    ChooseItem(Spanned<Value>),
    /// RPG Maker: uses an item that calls a common event.
    Use(Spanned<Value>),
    /// RPG Maker: how the battle ends.
    Battle(BattleOutcome),
    /// RPG Maker: buys one, by its name or number.
    Buy(Spanned<Value>),
    /// RPG Maker: leaves the shop.
    Leave,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "Key")]
enum KeyRon {
    Shift,
    PageUp,
    PageDown,
}

pub fn read(input: &Input, context: &Context, findings: &mut Findings) -> Content {
    let (mut reader, file) = Reader::open::<PlaythroughRon>(input, context, findings);
    let mut playthrough = Playthrough {
        path: input.source.path.clone(),
        span: reader.whole_file(),
        broken: file.is_none(),
        ..Playthrough::default()
    };
    if let Some(file) = file {
        playthrough.setup = Setup {
            seed: file.seed.unwrap_or(playthrough.setup.seed),
            start: file.start.map(|start| reader.address(&start)),
            items: file.items.map(|items| reader.items(items)),
            set: file.set,
            health: file.health.and_then(|health| reader.positive(health, "health")),
            movement: file.movement.map(|movement| movement.0.lower(&mut reader)),
        };
        playthrough.steps = file.steps.into_iter().map(|step| step.map(|step| step.lower(&mut reader))).collect();
    }
    Content { playthroughs: vec![playthrough], ..Content::default() }
}

impl StepRon {
    fn lower(self, reader: &mut Reader) -> Step {
        match self {
            StepRon::Move(direction, steps) => Step::Move(direction, steps),
            StepRon::Hold(keys, ticks) => Step::Hold(keys, ticks),
            StepRon::Wait(ticks) => Step::Wait(ticks),
            StepRon::WalkTo(address) => Step::WalkTo(reader.address(&address)),
            StepRon::Talk(address) => Step::Use(Verb::Talk, reader.address(&address)),
            StepRon::Grab(address) => Step::Use(Verb::Grab, reader.address(&address)),
            StepRon::Steal(address) => Step::Use(Verb::Steal, reader.address(&address)),
            StepRon::Info(address) => Step::Use(Verb::Info, reader.address(&address)),
            StepRon::Choose(text) => Step::Choose(text),
            StepRon::ChooseNumber(number) => Step::ChooseNumber(number),
            StepRon::Roll(value) => Step::Roll(value),
            StepRon::Host(name, value) => Step::Host(name, value),
            StepRon::Give(item, count) => Step::Give(item.map(|item| item.to_string()), count),
            StepRon::Set(setting) => Step::Set(setting),
            StepRon::Warp(address) => Step::Warp(reader.address(&address)),
            StepRon::Save(slot) => Step::Save(slot),
            StepRon::Load(slot) => Step::Load(slot),
            StepRon::Expect(condition) => Step::Expect(reader.expression(&condition)),
            StepRon::ExpectMessage(text) => Step::ExpectMessage(text),
            StepRon::ExpectLine(text) => Step::ExpectLine(text),
            StepRon::ExpectChoices(texts) => Step::ExpectChoices(texts),
            StepRon::ExpectPixel(who, x, y) => {
                Step::ExpectPixel((who.value != "player").then(|| reader.address(&who)), x, y)
            }
            StepRon::ExpectWaypoint(address, reached) => Step::ExpectWaypoint(reader.address(&address), reached),
            StepRon::ExpectFrame(animation, frame) => Step::ExpectFrame(animation, frame),
            StepRon::Confirm => Step::Confirm,
            StepRon::Idle => Step::Idle,
            StepRon::Cancel => Step::Cancel,
            StepRon::Press(KeyRon::Shift) => Step::Press(Button::Shift),
            StepRon::Press(KeyRon::PageUp) => Step::Press(Button::PageUp),
            StepRon::Press(KeyRon::PageDown) => Step::Press(Button::PageDown),
            StepRon::Enter(number) => Step::Enter(number),
            StepRon::ChooseItem(item) => Step::ChooseItem(item.map(|item| item.to_string())),
            StepRon::Use(item) => Step::UseItem(item.map(|item| item.to_string())),
            StepRon::Battle(outcome) => Step::Battle(outcome),
            StepRon::Buy(item) => Step::Buy(item.map(|item| item.to_string())),
            StepRon::Leave => Step::Leave,
        }
    }
}
