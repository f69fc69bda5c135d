//! Format 1 of a package's JSON files. Other programs read these, and every later release must:
//! optional keys may be added, and nothing may be renamed or take another meaning.
//!
//! Uses no type of the model, so that the model stays free to change.

pub mod art;
pub mod map;
pub mod script;
pub mod story;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::script::{Expr, Place, Value};

pub const FORMAT: u32 = 1;

/// Names with values of any kind, in the author's order.
pub type Properties = serde_json::Map<String, serde_json::Value>;

/// Gives each item the derives that every part of the format needs.
macro_rules! form {
    ($($item:item)*) => {$(
        #[derive(Debug, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "snake_case")]
        $item
    )*};
}
use form;

fn is_false(flag: &bool) -> bool {
    !flag
}

/// `questwright-index.json`: every other file of a package.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename = "PackageIndex")]
pub struct Index {
    /// The version of the whole package.
    pub format: u32,
    /// By path within the package, with `/`.
    pub files: BTreeMap<String, Entry>,
}

impl Index {
    pub const FILE: &str = "questwright-index.json";
}

impl Game {
    pub const FILE: &str = "game.json";
}

form! {
    pub struct Entry {
        pub bytes: u64,
        /// The BLAKE3 hash of the file, in lower-case hexadecimal.
        pub blake3: String,
    }

    /// `game.json`: all that play needs.
    pub struct Game {
        pub format: u32,
        pub name: String,
        pub player: Player,
        /// The game is won while this holds.
        pub goal: Option<Expr>,
        pub movement: Movement,
        pub shop_quality: ShopQuality,
        pub messages: Messages,
        pub host: Host,
        pub items: Vec<Item>,
        pub variables: Vec<Variable>,
        pub factions: Vec<Faction>,
        pub actors: Vec<Actor>,
        pub name_banks: Vec<NameBank>,
        pub sprites: Vec<Sprite>,
        pub maps: Vec<map::Map>,
        /// The name of each Yarn project.
        pub yarn_projects: Vec<String>,
        pub conversations: Vec<story::Conversation>,
        /// In the order in which they settle.
        pub quests: Vec<story::Quest>,
        /// The codes of the languages that the game is written in. Left out if it has no translation.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub base_languages: Vec<String>,
        /// The name of each translation's file, by its language's code.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub translations: BTreeMap<String, String>,
    }

    /// `strings/LANGUAGE.json`: one language's translations, by their ids. `{0}` stands for a text's first value.
    #[serde(rename = "PackageStrings")]
    pub struct Strings {
        /// Of all that is not in Yarn.
        pub texts: BTreeMap<String, String>,
        /// In the order of the game's `yarn_projects`.
        pub yarn_projects: Vec<BTreeMap<String, String>>,
    }

    pub struct Player {
        pub start: Option<Place>,
        pub actor: Option<String>,
        pub sprite: Option<String>,
        pub items: Vec<Stack>,
        /// If null, the actor's, or else 10.
        pub health: Option<std::num::NonZeroU32>,
    }

    pub struct Stack {
        pub item: String,
        pub count: u32,
    }

    pub enum Movement {
        /// `delay` ticks pass after each step.
        Grid { delay: u32 },
        /// In pixels and pixels a second. The hitbox is x, y, width and height within a cell.
        Pixel { speed: f32, hitbox: (i16, i16, u16, u16), talk_radius: f32 },
    }

    pub struct ShopQuality {
        pub show: ShowQuality,
        /// Worst first.
        pub texts: [String; 5],
    }

    pub enum ShowQuality {
        Hud,
        Popup,
        Off,
    }

    /// The engine's own texts, with `{name}` and `{count}`.
    pub struct Messages {
        pub picked_up: String,
        pub found: String,
        pub locked: String,
        pub you_see: String,
    }

    /// What the game's own code provides. In these names, `*` is any text.
    pub struct Host {
        /// The project had no manifest, so any command or function may be the host's.
        pub unlisted: bool,
        pub variables: Vec<String>,
        pub commands: Vec<String>,
        pub functions: Vec<HostFunction>,
        pub conversations: Vec<String>,
        pub items: Vec<String>,
        pub maps: Vec<String>,
    }

    pub struct HostFunction {
        pub name: String,
        /// What it can return, all of one type. The first stands in for it.
        #[schemars(length(min = 1))]
        pub values: Vec<Value>,
    }

    pub struct Item {
        pub id: String,
        pub name: String,
        pub plural: String,
        pub max: u32,
        /// The author's own, for the game's code.
        #[serde(default, skip_serializing_if = "Properties::is_empty")]
        pub data: Properties,
    }

    pub struct Variable {
        pub id: String,
        pub initial: Value,
        /// It may hold any type, rather than only that of `initial`.
        #[serde(default, skip_serializing_if = "is_false")]
        pub untyped: bool,
        pub role: Role,
    }

    pub enum Role {
        /// The author's.
        Story,
        /// The game's own code may set or read it.
        Host,
        /// Yarn's record of a `once`, a visit or a view.
        Hidden,
        /// A hidden one that only decides which lines are shown.
        Wording,
    }

    pub struct Faction {
        pub id: String,
        pub name: String,
        pub individual: bool,
        #[schemars(range(min = -100, max = 100))]
        pub rep: i8,
        pub allies: Vec<String>,
        pub enemies: Vec<String>,
    }

    pub struct Actor {
        pub id: String,
        pub name: Option<String>,
        pub attributes: Vec<Attribute>,
        /// Those of `health`, `stamina` and `mana` that it has, in the order in which they are rolled.
        pub rolled: Vec<Rolled>,
        /// The author's own, for the game's code.
        #[serde(default, skip_serializing_if = "Properties::is_empty")]
        pub data: Properties,
    }

    pub struct Attribute {
        pub name: String,
        pub value: i32,
    }

    /// `base` plus one roll of a die with so many sides; 0 is no die.
    pub struct Rolled {
        pub name: String,
        pub base: i32,
        pub die: u32,
    }

    /// Each inner list holds the choices for one part of a name.
    pub struct NameBank {
        pub id: String,
        pub male: Vec<Vec<String>>,
        pub female: Vec<Vec<String>>,
        pub surname: Vec<Vec<String>>,
    }

    /// Its frames are `ID/0`, `ID/1` and so on in `atlas.json`.
    pub struct Sprite {
        pub id: String,
        pub animations: Vec<Animation>,
    }

    pub struct Animation {
        pub name: String,
        pub mode: Mode,
        #[schemars(length(min = 1))]
        pub frames: Vec<u32>,
        pub timing: Timing,
    }

    pub enum Mode {
        Loop,
        Once,
        Pingpong,
    }

    pub enum Timing {
        Fps(f32),
        /// Milliseconds, one for each frame.
        Ms(Vec<u32>),
    }
}
