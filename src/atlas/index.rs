//! `atlas.json`: where each frame lies, and what each animation shows. Every export is made from it.

use std::ops::Range;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::layout::Size;
use super::scale::scaled;
use crate::world::{AnimationMode, Border, SliceKey, Sprite, SpriteSource};

/// `atlas.json`.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename = "Atlas")]
pub struct Index {
    /// The version of this format.
    pub format: u32,
    /// What every frame was scaled by. Only a scaled variant has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scale: Option<f32>,
    /// Which way the `rotated` frames were turned to lie on their pages. Only an atlas with such frames has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rotation: Option<Rotation>,
    pub pages: Vec<Page>,
    pub frames: IndexMap<String, Frame>,
    pub animations: IndexMap<String, Animation>,
}

/// A quarter turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Rotation {
    Clockwise,
    Counterclockwise,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Page {
    /// The name of a PNG or WebP file beside this one.
    pub image: String,
    pub w: u32,
    pub h: u32,
    /// The group whose frames it holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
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
    /// It lies turned on its page, where it is `h` wide and `w` high.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rotated: bool,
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

    /// The group of each run of pages, with their numbers. The pages of no group come first, and there may be none.
    pub fn groups(&self) -> Vec<Group<'_>> {
        let mut groups = vec![Group { name: None, pages: 0..0 }];
        for (number, page) in self.pages.iter().enumerate() {
            let name = page.group.as_deref();
            match groups.last_mut() {
                Some(group) if group.name == name => group.pages.end = number + 1,
                _ => groups.push(Group { name, pages: number..number + 1 }),
            }
        }
        groups
    }

    /// An animation goes with the page of its first frame.
    pub fn page_of(&self, animation: &Animation) -> usize {
        self.frames[&animation.frames[0].frame].page
    }
}

pub struct Group<'a> {
    pub name: Option<&'a str>,
    pub pages: Range<usize>,
}

/// The name of a group's own `file`: `forest-phaser.json`.
pub fn in_group(group: Option<&str>, file: &str) -> String {
    group.map_or_else(|| file.to_owned(), |group| format!("{group}-{file}"))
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
    /// They are in the pixels of the frame as it was drawn, which has the size `unscaled`.
    pub(super) fn annotate(&mut self, sprite: &Sprite, index: usize, unscaled: Size) {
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
            Border::around((x + i64::from(slice.x), y + i64::from(slice.y), w, h), (unscaled.w, unscaled.h))
        };
        self.border = sprite.border.or_else(|| self.slices.iter().find_map(border_in_frame));
        self.pivot = sprite.pivot.map(Pivot::from).or_else(|| self.slices.iter().find_map(|slice| slice.pivot));
    }

    pub(super) fn scale_annotations(&mut self, scale: f32) {
        let place = |at: i32| scaled(at, scale) as i32;
        let length = |pixels: u32| scaled(pixels, scale) as u32;
        let pivot = |pivot: Pivot| Pivot { x: place(pivot.x), y: place(pivot.y) };
        // Both of two opposite edges may round up, and must still fit.
        let border = |border: Border, width: u32, height: u32| {
            let left = length(border.left).min(width);
            let top = length(border.top).min(height);
            Border {
                left,
                top,
                right: length(border.right).min(width - left),
                bottom: length(border.bottom).min(height - top),
            }
        };
        self.pivot = self.pivot.map(pivot);
        self.border = self.border.map(|edges| border(edges, self.source_w, self.source_h));
        for slice in &mut self.slices {
            (slice.x, slice.y) = (place(slice.x), place(slice.y));
            (slice.w, slice.h) = (length(slice.w).max(1), length(slice.h).max(1));
            slice.pivot = slice.pivot.map(pivot);
            slice.border = slice.border.map(|edges| border(edges, slice.w, slice.h));
        }
    }
}

impl Animation {
    /// The steps of one whole turn: a ping-pong's way back is written out.
    pub fn one_turn(&self) -> Vec<&Step> {
        let inner = self.frames.get(1..self.frames.len().saturating_sub(1)).filter(|_| self.mode == Mode::PingPong);
        self.frames.iter().chain(inner.unwrap_or_default().iter().rev()).collect()
    }
}
