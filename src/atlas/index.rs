//! `atlas.json`: where each frame lies, and what each animation shows. Every export is made from it.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::world::{AnimationMode, Border, SliceKey, Sprite, SpriteSource};

/// `atlas.json`.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename = "Atlas")]
pub struct Index {
    /// The version of this format.
    pub format: u32,
    pub pages: Vec<Page>,
    pub frames: IndexMap<String, Frame>,
    pub animations: IndexMap<String, Animation>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Page {
    /// The name of a PNG file beside this one.
    pub image: String,
    pub w: u32,
    pub h: u32,
}

/// A rectangle of a page, to be drawn at the offset in a frame of the source's size.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Frame {
    pub page: usize,
    pub x: u32,
    pub y: u32,
    pub w: u32,
    pub h: u32,
    pub offset_x: u32,
    pub offset_y: u32,
    pub source_w: u32,
    pub source_h: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pivot: Option<Pivot>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub border: Option<Border>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub slices: Vec<Slice>,
}

/// In pixels from the top left corner of the untrimmed frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Pivot {
    pub x: i32,
    pub y: i32,
}

/// A named rectangle of the untrimmed frame, such as a hit box.
#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Slice {
    pub name: String,
    pub x: i32,
    pub y: i32,
    pub w: u32,
    pub h: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pivot: Option<Pivot>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub border: Option<Border>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Animation {
    pub mode: Mode,
    pub frames: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Loop,
    Once,
    /// There and back, for ever. The frames at both ends show once a turn.
    PingPong,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    pub frame: String,
    pub ms: u32,
}

impl Index {
    pub const FILE: &str = "atlas.json";
    pub const FORMAT: u32 = 1;
}

impl From<AnimationMode> for Mode {
    fn from(mode: AnimationMode) -> Mode {
        match mode {
            AnimationMode::Loop => Mode::Loop,
            AnimationMode::Once => Mode::Once,
            AnimationMode::PingPong => Mode::PingPong,
        }
    }
}

impl From<(i32, i32)> for Pivot {
    fn from((x, y): (i32, i32)) -> Pivot {
        Pivot { x, y }
    }
}

impl Frame {
    pub fn is_trimmed(&self) -> bool {
        (self.w, self.h) != (self.source_w, self.source_h)
    }

    /// Sets the pivot, the border and the slices of a sprite's frame. The first slice that has one decides.
    pub(super) fn mark(&mut self, sprite: &Sprite, index: usize) {
        if let Some(SpriteSource::Layered(layered)) = &sprite.source {
            let slice = |name: &String, SliceKey { x, y, w, h, border, pivot, .. }| Slice {
                name: name.clone(),
                x,
                y,
                w,
                h,
                border,
                pivot: pivot.map(Pivot::from),
            };
            self.slices = layered.slices.iter().filter_map(|each| Some(slice(&each.name, each.at(index)?))).collect();
        }
        let border_in_frame = |slice: &Slice| {
            let (x, y, w, h) = slice.border?.centre((slice.w, slice.h));
            Border::around((x + i64::from(slice.x), y + i64::from(slice.y), w, h), (self.source_w, self.source_h))
        };
        self.border = sprite.border.or_else(|| self.slices.iter().find_map(border_in_frame));
        self.pivot = sprite.pivot.map(Pivot::from).or_else(|| self.slices.iter().find_map(|slice| slice.pivot));
    }
}

impl Animation {
    /// The steps of one whole turn: a ping-pong's way back is written out.
    pub fn one_turn(&self) -> Vec<&Step> {
        let inner = self.frames.get(1..self.frames.len().saturating_sub(1)).filter(|_| self.mode == Mode::PingPong);
        self.frames.iter().chain(inner.unwrap_or_default().iter().rev()).collect()
    }
}
