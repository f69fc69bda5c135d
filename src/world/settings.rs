//! What the manifest says. The defaults are those of a folder with no manifest.

use super::{Conventions, ItemCount, Languages};
use crate::diagnostic::{Span, Spanned};
use crate::script::{ActorId, Address, Expr, Glob, Host, Ref, SpriteId};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The manifest as a whole, if there is one.
    pub manifest: Option<Span>,
    pub name: String,
    pub player: Player,
    pub goal: Option<Expr>,
    /// The invariants: conditions that must hold whenever the player is alive.
    pub always: Vec<Expr>,
    pub movement: Movement,
    pub shop_quality: ShopQuality,
    pub atlas: AtlasSettings,
    /// Globs of paths.
    pub include: Vec<Spanned<String>>,
    pub exclude: Vec<Spanned<String>>,
    pub rules: Vec<RuleLevel>,
    pub overrides: Vec<Override>,
    pub messages: Messages,
    pub languages: Languages,
    pub conventions: Conventions,
    pub host: Host,
    /// The command writes no package, so the readers save the time of gathering the author's own data.
    pub skips_custom_data: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Player {
    pub start: Option<Address>,
    pub actor: Option<Ref<ActorId>>,
    pub sprite: Option<Ref<SpriteId>>,
    pub items: Vec<ItemCount>,
    pub health: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Movement {
    /// `delay` ticks pass after each step.
    Grid {
        delay: u32,
    },
    Pixel(PixelMovement),
}

impl Movement {
    pub const DEFAULT_DELAY: u32 = 5;
}

impl Default for Movement {
    fn default() -> Movement {
        Movement::Grid { delay: Movement::DEFAULT_DELAY }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PixelMovement {
    /// Pixels a second.
    pub speed: f32,
    /// x, y, width and height within a cell.
    pub hitbox: (i32, i32, u32, u32),
    pub talk_radius: f32,
}

#[derive(Clone, Debug)]
pub struct ShopQuality {
    pub show: ShowQuality,
    /// Worst first.
    pub texts: [String; 5],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
pub enum ShowQuality {
    /// Says the text while the player enters.
    #[default]
    Hud,
    /// The first touch says the text, and a second one enters.
    Popup,
    Off,
}

impl Default for ShopQuality {
    fn default() -> ShopQuality {
        let texts = ["shabby", "plain", "decent", "fine", "splendid"].map(|word| format!("A {word} shop."));
        ShopQuality { show: ShowQuality::Hud, texts }
    }
}

#[derive(Clone, Debug)]
pub struct AtlasSettings {
    pub max_size: u32,
    pub padding: u32,
    pub extrude: u32,
    pub trim: bool,
    pub power_of_two: bool,
    /// Globs of loose images to pack beside the sprites.
    pub images: Vec<Spanned<String>>,
    /// `pack` takes every image that no sprite uses, as it does with no manifest.
    pub every_image: bool,
    pub exports: Vec<Spanned<String>>,
    /// Transparent pixels take the colour of the nearest visible one.
    pub bleed: bool,
    /// A frame may be turned by a quarter, where that gives smaller pages.
    pub rotate: bool,
    /// Each makes one more atlas, with every frame scaled by it.
    pub scales: Vec<f32>,
    /// Scaling repeats or drops whole pixels, and blends none.
    pub pixel_art: bool,
    /// The pages are lossless WebP, and not PNG.
    pub webp: bool,
    pub groups: Vec<AtlasGroup>,
}

/// Sprites and loose images that get pages of their own.
#[derive(Clone, Debug)]
pub struct AtlasGroup {
    pub name: Spanned<String>,
    /// Globs, of paths or of sprites' ids.
    pub members: Vec<Spanned<String>>,
}

impl AtlasGroup {
    /// The name starts the names of files, so it must be the same on every system.
    pub fn check_name(name: &str) -> Result<(), &'static str> {
        let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-_".contains(&byte);
        if (1..=64).contains(&name.len()) && name.bytes().all(is_allowed) {
            Ok(())
        } else {
            Err("a group's name has 1 to 64 small letters, digits, `-` and `_`")
        }
    }
}

impl AtlasSettings {
    pub fn check_scale(scale: f32) -> Result<f32, &'static str> {
        if (0.05..=8.0).contains(&scale) { Ok(scale) } else { Err("a scale is a number from 0.05 to 8") }
    }
}

impl Default for AtlasSettings {
    fn default() -> AtlasSettings {
        AtlasSettings {
            max_size: 4096,
            padding: 2,
            extrude: 0,
            trim: true,
            power_of_two: false,
            images: Vec::new(),
            every_image: false,
            exports: Vec::new(),
            bleed: false,
            rotate: false,
            scales: Vec::new(),
            pixel_art: false,
            webp: false,
            groups: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
pub enum Level {
    Allow,
    Warning,
    Error,
}

#[derive(Clone, Debug)]
pub struct RuleLevel {
    pub codes: Glob,
    pub level: Level,
}

/// Levels that hold only for some files.
#[derive(Clone, Debug)]
pub struct Override {
    pub paths: Vec<Spanned<String>>,
    pub rules: Vec<RuleLevel>,
}

/// The engine's own texts, with `{name}` and `{count}`.
#[derive(Clone, Debug)]
pub struct Messages {
    pub picked_up: String,
    pub found: String,
    pub locked: String,
    pub you_see: String,
}

impl Default for Messages {
    fn default() -> Messages {
        Messages {
            picked_up: "Picked up a {name}.".into(),
            found: "Found {count} {name}!".into(),
            locked: "It's locked and I don't have a key.".into(),
            you_see: "You see {name}.".into(),
        }
    }
}

/// Silences some codes within one item, as a `questwright_allow` property does.
#[derive(Clone, Debug)]
pub struct Allowance {
    pub codes: Glob,
    pub within: Span,
}
