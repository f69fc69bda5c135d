//! Event commands, with their parameters decoded.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::{Asset, Goods, Look, MapTile, Route, RouteStep, Wearer};
use crate::diagnostic::Span;
use crate::script::Tile;
use crate::world::Direction;

#[derive(Debug)]
pub struct Command {
    /// The editor's number for this kind of command.
    pub code: u16,
    pub indent: u16,
    pub span: Span,
    pub op: Op,
    /// The images and sounds that it names.
    pub assets: Box<[Asset]>,
    /// What it changes about how a character is drawn.
    pub look: Option<Box<(Wearer, Look)>>,
}

/// What a command does to play.
#[derive(Debug)]
pub enum Op {
    /// It only changes the picture or the sound, or ends a branch.
    Nothing,
    ShowText,
    ScrollText,
    /// A line of either kind of text.
    Line(Arc<str>),
    Choices(Arc<Choices>),
    WhenChoice(i32),
    WhenCancel,
    InputNumber {
        variable: u32,
        digits: u32,
    },
    SelectItem {
        variable: u32,
        item_type: u32,
    },
    Comment(Box<str>),
    Skip,
    If(Condition),
    Else,
    Loop,
    RepeatAbove,
    BreakLoop,
    Exit,
    Call(u32),
    Label(Box<str>),
    Jump(Box<str>),
    Switches {
        ids: RangeInclusive<u32>,
        on: bool,
    },
    Variables {
        ids: RangeInclusive<u32>,
        operator: Operator,
        operand: Operand,
    },
    SelfSwitch {
        letter: u8,
        on: bool,
    },
    /// Starts it with so many seconds, or stops it.
    Timer(Option<u32>),
    Gold(Amount),
    Goods {
        goods: Goods,
        amount: Amount,
        with_equipped: bool,
    },
    Party {
        actor: u32,
        joins: bool,
        resets: bool,
    },
    MenuAccess(bool),
    Encounters(bool),
    Transfer {
        to: Location,
        facing: Option<Direction>,
    },
    PlaceVehicle {
        vehicle: usize,
        to: Location,
    },
    PlaceEvent {
        who: Subject,
        to: Position,
        facing: Option<Direction>,
    },
    Scroll {
        direction: Option<Direction>,
        distance: f64,
        speed: i32,
        waits: bool,
    },
    Route {
        who: Subject,
        route: Box<Route>,
    },
    /// Gets on or off a vehicle.
    Board,
    Animation {
        who: Subject,
        id: u32,
        waits: bool,
    },
    Balloon {
        who: Subject,
        id: u32,
        waits: bool,
    },
    Erase,
    ShowFollowers(bool),
    Gather,
    Fade,
    /// Also any effect on the screen that is waited for.
    Wait(u32),
    Movie,
    Tileset(u32),
    LocationInfo {
        variable: u32,
        info: u32,
        at: Position,
    },
    Battle {
        /// `None` picks one as a random encounter does.
        troop: Option<Source>,
        can_escape: bool,
        can_lose: bool,
    },
    IfBattle(BattleOutcome),
    Shop(Ware),
    MoreWares(Ware),
    NameInput(u32),
    /// The menu or the save screen.
    OpenScreen,
    Actor {
        /// The number 0 means the whole party.
        who: Source,
        change: ActorChange,
    },
    GameOver,
    Title,
    /// A script, with all its lines, or a plugin command.
    Opaque(Box<str>),
    /// One that the manifest declares harmless.
    Harmless(Box<str>),
    /// Its parameters do not fit its code, for this reason.
    Malformed(Box<str>),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Choices {
    pub texts: Vec<String>,
    /// The answer that cancelling gives, which is negative if it has a branch of its own. `None` if it is not allowed.
    pub cancel: Option<i32>,
}

/// A number that is written out, or the variable that holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Constant(f64),
    Variable(u32),
}

impl Source {
    pub fn constant(self) -> Option<f64> {
        if let Source::Constant(number) = self { Some(number) } else { None }
    }

    pub fn variable(self) -> Option<u32> {
        if let Source::Variable(id) = self { Some(id) } else { None }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Amount {
    pub decreases: bool,
    pub size: Source,
}

#[derive(Clone, Copy, Debug)]
pub struct Location {
    pub map: Source,
    pub x: Source,
    pub y: Source,
}

impl Location {
    /// `None` if variables hold it.
    pub fn constant(self) -> Option<MapTile> {
        let tile = Tile::new(self.x.constant()? as i32, self.y.constant()? as i32);
        Some(MapTile { map: self.map.constant()? as u32, tile })
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Position {
    Tile(Source, Source),
    /// Where that character stands. Set Event Location swaps the two.
    Of(Subject),
}

/// The character that a command is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Player,
    ThisEvent,
    Event(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Set,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// The editor's numbers for what Control Variables can read of a character.
pub mod character_stat {
    pub const MAP_X: u32 = 0;
    pub const MAP_Y: u32 = 1;
    pub const DIRECTION: u32 = 2;
    pub const SCREEN_X: u32 = 3;
    pub const SCREEN_Y: u32 = 4;
}

#[derive(Debug)]
pub enum Operand {
    Plain(Source),
    Random(f64, f64),
    Count(Goods),
    /// Level, experience, HP, MP, the eight parameters, and TP, numbered from 0.
    Actor {
        actor: u32,
        stat: u32,
    },
    /// HP, MP and the eight parameters of a member of the last troop, numbered from 0.
    Enemy {
        index: u32,
        stat: u32,
    },
    /// One of [`character_stat`].
    Character {
        who: Subject,
        stat: u32,
    },
    /// The actor at this place in the party, from 0.
    Member(u32),
    MapId,
    PartySize,
    Gold,
    Steps,
    PlayTime,
    Timer,
    Battles,
    Wins,
    Escapes,
    /// The count of saves, or the last action of a battle. Play has neither.
    Unplayed,
    Opaque(Box<str>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    AtLeast,
    AtMost,
    More,
    Less,
    NotEqual,
}

impl Comparison {
    pub fn holds(self, left: f64, right: f64) -> bool {
        match self {
            Comparison::Equal => left == right,
            Comparison::AtLeast => left >= right,
            Comparison::AtMost => left <= right,
            Comparison::More => left > right,
            Comparison::Less => left < right,
            Comparison::NotEqual => left != right,
        }
    }
}

#[derive(Debug)]
pub enum Condition {
    Switch {
        id: u32,
        on: bool,
    },
    Variable {
        id: u32,
        comparison: Comparison,
        other: Source,
    },
    SelfSwitch {
        letter: u8,
        on: bool,
    },
    Timer {
        comparison: Comparison,
        seconds: f64,
    },
    Actor {
        actor: u32,
        test: ActorTest,
    },
    /// A member of the last troop has this state or, with none, is there.
    Enemy {
        index: u32,
        state: Option<u32>,
    },
    Facing {
        who: Subject,
        direction: Option<Direction>,
    },
    Gold {
        comparison: Comparison,
        amount: f64,
    },
    Has {
        goods: Goods,
        with_equipped: bool,
    },
    Button {
        button: Option<Button>,
        just_pressed: bool,
    },
    Riding(usize),
    Opaque(Box<str>),
}

#[derive(Debug)]
pub enum ActorTest {
    InParty,
    Name(Box<str>),
    Class(u32),
    Skill(u32),
    Wears(Goods),
    State(u32),
}

/// The id of the state of being dead. It is the same in every game.
pub const DEATH: u32 = 1;

#[derive(Debug)]
pub enum ActorChange {
    Hp {
        amount: Amount,
        can_kill: bool,
    },
    Mp(Amount),
    Tp(Amount),
    State {
        state: u32,
        adds: bool,
    },
    RecoverAll,
    Experience {
        amount: Amount,
        announces: bool,
    },
    Level {
        amount: Amount,
        announces: bool,
    },
    Parameter {
        parameter: usize,
        amount: Amount,
    },
    Skill {
        skill: u32,
        learns: bool,
    },
    /// The slot counts from 1. The number 0 takes off what is there.
    Equip {
        slot: u32,
        id: u32,
    },
    Name(Arc<str>),
    Class {
        class: u32,
        keeps_experience: bool,
    },
    Image {
        is_object: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Ware {
    pub goods: Goods,
    /// In place of its own.
    pub price: Option<f64>,
}

/// In the order of a battle's branches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize, schemars::JsonSchema)]
pub enum BattleOutcome {
    Win,
    Escape,
    Lose,
}

impl BattleOutcome {
    pub const ALL: [BattleOutcome; 3] = [BattleOutcome::Win, BattleOutcome::Escape, BattleOutcome::Lose];

    pub fn name(self) -> &'static str {
        ["win", "escape", "lose"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Button {
    Arrow(Direction),
    Ok,
    Cancel,
    Shift,
    PageUp,
    PageDown,
}

impl Button {
    pub fn all() -> impl Iterator<Item = Button> {
        let others = [Button::Ok, Button::Cancel, Button::Shift, Button::PageUp, Button::PageDown];
        Direction::ALL.into_iter().map(Button::Arrow).chain(others)
    }

    pub fn from_name(name: &str) -> Option<Button> {
        Button::all().find(|button| button.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Button::Arrow(direction) => direction.name(),
            Button::Ok => "ok",
            Button::Cancel => "cancel",
            Button::Shift => "shift",
            Button::PageUp => "pageup",
            Button::PageDown => "pagedown",
        }
    }
}

/// The data names a direction by its key on a number pad.
pub fn direction_of_key(key: i32) -> Option<Direction> {
    Direction::ALL.into_iter().find(|&direction| key_of_direction(direction) == key)
}

pub fn key_of_direction(direction: Direction) -> i32 {
    match direction {
        Direction::Down => 2,
        Direction::Left => 4,
        Direction::Right => 6,
        Direction::Up => 8,
    }
}

impl Command {
    /// Whether it is a further line of the command above it, which the engine takes along with that one.
    pub fn is_continuation(&self) -> bool {
        matches!(self.code, 401 | 405 | 408 | 605 | 655)
    }

    /// Whether it is more than a comment or the end of a list or branch.
    pub fn is_content(&self) -> bool {
        !matches!(self.code, 0 | 108 | 408 | 404 | 412 | 604)
    }

    /// In MV's form or in MZ's.
    pub fn is_plugin_command(&self) -> bool {
        matches!(self.code, 356 | 357)
    }

    /// The scripts and plugin commands in it.
    pub fn opaque_code(&self) -> impl Iterator<Item = &str> {
        let (own, steps): (_, &[RouteStep]) = match &self.op {
            Op::Opaque(code) | Op::If(Condition::Opaque(code)) => (Some(&**code), &[]),
            Op::Variables { operand: Operand::Opaque(code), .. } => (Some(&**code), &[]),
            Op::Route { route, .. } => (None, &route.steps),
            _ => (None, &[]),
        };
        own.into_iter().chain(steps.iter().filter_map(RouteStep::opaque_code))
    }
}

/// The commands that are indented under the one at `index`.
pub fn body_of(commands: &[Command], index: usize) -> Range<usize> {
    let inside = commands[index + 1..].iter().take_while(|command| command.indent > commands[index].indent);
    index + 1..index + 1 + inside.count()
}

/// The Else of the Conditional Branch at `index`.
pub fn else_of(commands: &[Command], index: usize) -> Option<usize> {
    let next = body_of(commands, index).end;
    matches!(commands.get(next)?.op, Op::Else).then_some(next)
}

/// Both arms of the Conditional Branch at `index`.
pub fn arms_of(commands: &[Command], index: usize) -> Range<usize> {
    index + 1..body_of(commands, else_of(commands, index).unwrap_or(index)).end
}

/// The further lines of the text, comment, shop or script at `index`.
pub fn further_lines(commands: &[Command], index: usize) -> &[Command] {
    let code = match commands[index].code {
        101 => 401,
        105 => 405,
        108 => 408,
        302 => 605,
        355 => 655,
        _ => return &[],
    };
    let following = &commands[index + 1..];
    &following[..following.iter().take_while(|line| line.code == code).count()]
}
