//! A scripted run through the game.

use super::rpgmaker::{BattleOutcome, Button};
use super::{Direction, ItemCount, Movement};
use crate::diagnostic::{Span, Spanned};
use crate::script::{Address, Expr, Value};

#[derive(Clone, Debug, Default)]
pub struct Playthrough {
    /// Its file, relative to the project folder.
    pub path: String,
    pub span: Span,
    /// Its file could not be read.
    pub broken: bool,
    pub setup: Setup,
    pub steps: Vec<Spanned<Step>>,
}

/// How one game begins. What is `None` is as the manifest says.
#[derive(Clone, Debug)]
pub struct Setup {
    pub seed: u64,
    pub start: Option<Address>,
    pub items: Option<Vec<ItemCount>>,
    /// The switches and variables of an RPG Maker game: `S12`, `V3=2`.
    pub set: Vec<Spanned<String>>,
    pub health: Option<u32>,
    pub movement: Option<Movement>,
}

impl Default for Setup {
    fn default() -> Setup {
        Setup { seed: 1, start: None, items: None, set: Vec::new(), health: None, movement: None }
    }
}

/// What the player can do to an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verb {
    Talk,
    Grab,
    Steal,
    Info,
}

#[derive(Clone, Debug)]
pub enum Step {
    Move(Direction, u32),
    Hold(Vec<Direction>, u32),
    Wait(u32),
    WalkTo(Address),
    Use(Verb, Address),
    Choose(String),
    /// From 1, among the choices on offer.
    ChooseNumber(usize),
    Roll(f32),
    /// The game's own code sets a boolean variable, or what one of its calls gives from now on.
    Host(Spanned<String>, Value),
    /// These three jump ahead, as no player could. A negative count takes away.
    Give(Spanned<String>, i32),
    /// `NAME=VALUE`.
    Set(Spanned<String>),
    Warp(Address),
    Save(String),
    Load(String),
    Expect(Expr),
    ExpectMessage(String),
    ExpectLine(String),
    ExpectChoices(Vec<String>),
    /// Of an entity, or else of the player.
    ExpectPixel(Option<Address>, f32, f32),
    ExpectWaypoint(Address, u32),
    ExpectFrame(String, usize),
    // The rest are for RPG Maker games. An item goes by its name or its number.
    Confirm,
    Idle,
    Cancel,
    Press(Button),
    Enter(u32),
    ChooseItem(Spanned<String>),
    UseItem(Spanned<String>),
    Battle(BattleOutcome),
    Buy(Spanned<String>),
    Leave,
}
