//! `questwright.ron`.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::conventions::ConventionsRon;
use super::{Bare, OneOrMany, Pairs, Reader, Written, parse};
use crate::diagnostic::{Code, Findings, SourceFile, Spanned, did_you_mean};
use crate::script::{Alias, Glob, Globs, Host, HostFunction, HostVariable, Value};
use crate::world::*;

/// The newest content format that this release reads.
pub const FORMAT: u32 = 1;

/// `questwright.ron`: the manifest of a project.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "Manifest")]
pub struct ManifestRon {
    /// The version of the content format.
    format: Option<Spanned<u32>>,
    name: String,
    player: Option<PlayerRon>,
    /// The game is won while this condition holds.
    goal: Option<Written>,
    /// Conditions that must hold whenever the player is alive.
    always: OneOrMany<Written>,
    movement: Option<Bare<MovementRon>>,
    shop_quality: Option<ShopQualityRon>,
    atlas: Option<AtlasRon>,
    /// Globs of the only paths to search for content.
    include: OneOrMany<Written>,
    /// Globs of paths not to search.
    exclude: OneOrMany<Written>,
    /// The level of each code, or glob of codes.
    rules: Pairs<Level>,
    overrides: Vec<OverrideRon>,
    messages: Option<MessagesRon>,
    /// The code of the language that the game is written in; `"en"` if left out.
    language: Option<String>,
    /// The path of each other language's table of strings, by that language's code.
    translations: Pairs<Written>,
    conventions: Option<ConventionsRon>,
    host: Option<HostRon>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "Player")]
struct PlayerRon {
    /// An address.
    start: Written,
    actor: Option<Written>,
    sprite: Option<Written>,
    #[serde(default)]
    items: Pairs<u32>,
    /// If left out, the actor's, or else 10.
    health: Option<Spanned<u32>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "Movement")]
pub(super) enum MovementRon {
    Grid {
        /// Ticks between steps; 0 makes the game turn-based.
        delay: Option<u32>,
    },
    Pixel {
        /// Pixels a second.
        speed: Option<Spanned<f32>>,
        /// x, y, width and height within a cell.
        hitbox: Option<(i16, i16, u16, u16)>,
        talk_radius: Option<Spanned<f32>>,
    },
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "ShopQuality")]
struct ShopQualityRon {
    show: Option<ShowQuality>,
    /// Five texts, worst first.
    texts: Option<Spanned<Vec<String>>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "Atlas")]
struct AtlasRon {
    /// The longest side of a page, in pixels.
    max_size: Option<Spanned<u32>>,
    /// The least gap between two frames.
    padding: Option<u16>,
    /// How far a frame's edge pixels are repeated outside it.
    extrude: Option<u16>,
    trim: Option<bool>,
    power_of_two: Option<bool>,
    /// Globs of loose images to pack beside the sprites.
    images: OneOrMany<Written>,
    /// Pack every image that no sprite uses, as with no manifest.
    every_image: bool,
    exports: OneOrMany<Written>,
    /// Give transparent pixels the colour of the nearest visible one, against dark fringes.
    bleed: bool,
    /// Turn frames by a quarter where that gives smaller pages.
    rotate: bool,
    /// Each makes one more atlas, with every frame scaled by it.
    scales: OneOrMany<Spanned<f32>>,
    /// Scale by whole pixels, with no blending.
    pixel_art: bool,
    /// Write the pages as lossless WebP.
    webp: bool,
    /// For each name, globs of the sprites and images that get pages of their own.
    groups: Pairs<OneOrMany<Written>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "Override")]
struct OverrideRon {
    paths: OneOrMany<Written>,
    rules: Pairs<Level>,
}

/// The game's own wording, with `{name}` and `{count}`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "Messages")]
struct MessagesRon {
    picked_up: Option<Written>,
    found: Option<Written>,
    locked: Option<Written>,
    you_see: Option<Written>,
}

/// What the game's own code provides. Names may be globs.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "Host")]
struct HostRon {
    /// Variables that it sets or reads.
    variables: Vec<String>,
    /// The values that it can set each of these variables to.
    values: Pairs<OneOrMany<Value>>,
    commands: Vec<String>,
    /// Each function's value, or a list of its possible values.
    functions: Pairs<OneOrMany<Value>>,
    /// Conversations that it opens.
    conversations: Vec<String>,
    /// Items that it gives.
    items: Vec<String>,
    /// The effect that each of its commands amounts to.
    aliases: Pairs<Written>,
}

/// `None` if the manifest cannot be read.
pub fn read(source: &Arc<SourceFile>, findings: &mut Findings) -> Option<Settings> {
    // A later format may have fields that this release lacks, so its number is read first.
    #[derive(Deserialize)]
    #[serde(rename = "Manifest")]
    struct Versioned {
        format: Spanned<u32>,
    }
    if let Some(Versioned { format }) = parse::parse(source, &mut Findings::default())
        && !(1..=FORMAT).contains(&format.value)
    {
        findings
            .add(
                Code::FileSyntax,
                format.span,
                format!("this release reads format {FORMAT}, not format {}", format.value),
            )
            .help(format!("update questwright, or write `format: {FORMAT}`"));
        return None;
    }
    let manifest: ManifestRon = parse::parse(source, findings)?;
    Some(manifest.lower(&mut Reader { source, host: &Host::default(), findings }))
}

impl ManifestRon {
    fn lower(self, reader: &mut Reader) -> Settings {
        let lower_override = |entry: OverrideRon, reader: &mut Reader| Override {
            paths: entry.paths.0,
            rules: levels(entry.rules, reader),
        };
        Settings {
            manifest: Some(self.format.map_or(reader.whole_file(), |format| format.span)),
            name: self.name,
            player: self.player.map(|player| player.lower(reader)).unwrap_or_default(),
            goal: reader.condition(self.goal),
            always: self.always.0.into_iter().filter_map(|condition| reader.condition(Some(condition))).collect(),
            movement: self.movement.map(|movement| movement.0.lower(reader)).unwrap_or_default(),
            shop_quality: self.shop_quality.unwrap_or_default().lower(reader),
            atlas: self.atlas.unwrap_or_default().lower(reader),
            include: self.include.0,
            exclude: self.exclude.0,
            rules: levels(self.rules, reader),
            overrides: self.overrides.into_iter().map(|entry| lower_override(entry, reader)).collect(),
            messages: self.messages.unwrap_or_default().lower(reader),
            languages: Languages {
                base: self.language,
                localisations: self.translations.into_iter().map(localisation).collect(),
            },
            conventions: self.conventions.map(|conventions| conventions.lower(reader)).unwrap_or_default(),
            host: self.host.unwrap_or_default().lower(reader),
            skips_custom_data: false,
        }
    }
}

fn localisation((language, strings): (Written, Written)) -> Localisation {
    Localisation { language: language.value, strings: Some(strings), assets: None }
}

fn levels(rules: Pairs<Level>, reader: &mut Reader) -> Vec<RuleLevel> {
    let names = || Code::ALL.iter().map(|code| code.name());
    let lower = |(pattern, level): (Written, Level)| {
        let codes = Glob::new(&pattern.value);
        if !names().any(|name| codes.matches(name)) {
            let help = did_you_mean(&pattern.value, names(), "`questwright rules` lists the codes");
            reader.refuse(reader.inside(&pattern), format!("no code matches `{}`", pattern.value)).help(help);
        }
        RuleLevel { codes, level }
    };
    rules.into_iter().map(lower).collect()
}

impl PlayerRon {
    fn lower(self, reader: &mut Reader) -> Player {
        Player {
            start: Some(reader.address(&self.start)),
            actor: reader.optional_name(self.actor),
            sprite: reader.optional_name(self.sprite),
            items: reader.items(self.items),
            health: self.health.and_then(|health| reader.positive(health, "health")),
        }
    }
}

impl MovementRon {
    pub(super) fn lower(self, reader: &mut Reader) -> Movement {
        match self {
            MovementRon::Grid { delay } => Movement::Grid { delay: delay.unwrap_or(Movement::DEFAULT_DELAY) },
            MovementRon::Pixel { speed, hitbox, talk_radius } => Movement::Pixel(PixelMovement {
                speed: speed.and_then(|speed| reader.positive(speed, "speed")).unwrap_or(200.0),
                hitbox: hitbox
                    .map_or((8, 8, 24, 24), |(x, y, width, height)| (x.into(), y.into(), width.into(), height.into())),
                talk_radius: talk_radius.and_then(|radius| reader.positive(radius, "talk_radius")).unwrap_or(32.0),
            }),
        }
    }
}

impl ShopQualityRon {
    fn lower(self, reader: &mut Reader) -> ShopQuality {
        let mut quality = ShopQuality { show: self.show.unwrap_or_default(), ..ShopQuality::default() };
        if let Some(Spanned { value, span }) = self.texts {
            match <[String; 5]>::try_from(value) {
                Ok(texts) => quality.texts = texts,
                Err(texts) => {
                    reader
                        .refuse(span, format!("`texts` needs five texts, not {}", texts.len()))
                        .help("give one for each band of quality, worst first");
                }
            }
        }
        quality
    }
}

impl AtlasRon {
    fn lower(self, reader: &mut Reader) -> AtlasSettings {
        let default = AtlasSettings::default();
        let longest = crate::import::image::LONGEST_SIDE;
        if let Some(size) = self.max_size.filter(|size| size.value > longest) {
            let message = format!("a page's side may have {longest} pixels at most");
            reader
                .findings
                .add(Code::FileLimit, size.span, message)
                .help("lower `max_size`; what does not fit goes on further pages");
        }
        let mut scales = Vec::new();
        for scale in self.scales.0 {
            match AtlasSettings::check_scale(scale.value) {
                Ok(scale) => scales.push(scale),
                Err(rule) => {
                    reader.refuse(scale.span, rule).help("write `0.5` for half the size, or `2` for twice");
                }
            }
        }
        let mut groups = Vec::new();
        for (name, members) in self.groups {
            match AtlasGroup::check_name(&name.value) {
                Ok(()) => groups.push(AtlasGroup { name, members: members.0 }),
                Err(rule) => {
                    reader.refuse(name.span, rule).help("rename it, as in `\"dark-forest\"`");
                }
            }
        }
        AtlasSettings {
            max_size: self
                .max_size
                .and_then(|size| reader.positive(size, "max_size"))
                .unwrap_or(default.max_size)
                .min(longest),
            padding: self.padding.map_or(default.padding, u32::from),
            extrude: self.extrude.map_or(default.extrude, u32::from),
            trim: self.trim.unwrap_or(default.trim),
            power_of_two: self.power_of_two.unwrap_or(default.power_of_two),
            images: self.images.0,
            every_image: self.every_image,
            exports: self.exports.0,
            bleed: self.bleed,
            rotate: self.rotate,
            scales,
            pixel_art: self.pixel_art,
            webp: self.webp,
            groups,
        }
    }
}

impl MessagesRon {
    fn lower(self, reader: &mut Reader) -> Messages {
        let default = Messages::default();
        let mut or = |written: Option<Written>, default| {
            let Some(text) = written else { return default };
            reader.check_placeholders(&text, &["name", "count"]);
            text.value
        };
        Messages {
            picked_up: or(self.picked_up, default.picked_up),
            found: or(self.found, default.found),
            locked: or(self.locked, default.locked),
            you_see: or(self.you_see, default.you_see),
        }
    }
}

impl HostRon {
    fn lower(self, reader: &mut Reader) -> Host {
        let globs = |names: Vec<String>| Globs(names.iter().map(|name| Glob::new(name)).collect());
        let alias = |(pattern, meaning): (Written, Written)| Alias {
            pattern: pattern.value,
            meaning: meaning.value,
            span: meaning.span,
        };
        let values: Vec<HostVariable> =
            self.values.into_iter().filter_map(|(name, values)| host_variable(name, values.0, reader)).collect();
        let listed = values.iter().map(|variable| variable.name.clone());
        Host {
            owns_everything: false,
            variables: globs(self.variables.into_iter().chain(listed).collect()),
            values,
            commands: globs(self.commands),
            functions: self
                .functions
                .into_iter()
                .map(|(name, values)| host_function(&name, values.0, reader))
                .collect(),
            conversations: globs(self.conversations),
            items: globs(self.items),
            aliases: self.aliases.into_iter().map(alias).collect(),
            ..Host::default()
        }
    }
}

fn host_variable(name: Written, values: Vec<Value>, reader: &mut Reader) -> Option<HostVariable> {
    if !name.value.starts_with('$') || name.value.contains('*') {
        let message = format!("`{}` is not the name of one variable", name.value);
        reader.refuse(name.span, message).help("write its whole name, with its `$`, as in `\"$level\": [1, 5]`");
        return None;
    }
    if values.is_empty() || values.iter().any(|value| value.kind() != values[0].kind()) {
        let message = format!("`{}` needs one value or more, all of one type", name.value);
        reader.refuse(name.span, message).help("list what the game can set it to, as in `[1, 5]`");
        return None;
    }
    Some(HostVariable { name: crate::script::normalized(&name.value).into_owned(), span: name.span, values })
}

fn host_function(name: &Written, mut values: Vec<Value>, reader: &mut Reader) -> HostFunction {
    if values.is_empty() || values.iter().any(|value| value.kind() != values[0].kind()) {
        let message = format!("`{}` needs one value or more, all of one type", name.value);
        reader.refuse(name.span, message).help("list what it can return, as in `[false, true]`");
        values.resize(1, Value::Bool(false));
    }
    HostFunction { name: Glob::new(&name.value), values }
}
