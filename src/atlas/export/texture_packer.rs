//! The frame entry of TexturePacker's JSON, which Phaser and PixiJS both read.

use serde::Serialize;

use crate::atlas::index::{Frame, Index};
use crate::world::Border;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry<'a> {
    /// Where the entry is in a list, and has no key to name it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filename: Option<&'a str>,
    /// Its size is that of the upright frame, also if it is `rotated`.
    frame: Rect,
    rotated: bool,
    trimmed: bool,
    sprite_source_size: Rect,
    source_size: Size,
    /// As a share of the source's size.
    #[serde(skip_serializing_if = "Option::is_none")]
    anchor: Option<Pivot>,
    /// PixiJS's form of a nine-patch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub borders: Option<Border>,
    /// Phaser's form: the centre.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale9_borders: Option<Rect>,
}

#[derive(Serialize)]
pub struct Rect {
    pub x: u32,
    pub y: u32,
    pub w: u32,
    pub h: u32,
}

#[derive(Serialize)]
pub struct Size {
    pub w: u32,
    pub h: u32,
}

#[derive(Serialize)]
struct Pivot {
    x: f64,
    y: f64,
}

/// As a whole number where it is one, which is how TexturePacker writes it.
pub fn scale_of(index: &Index) -> serde_json::Number {
    index.scale.unwrap_or(1.0).to_string().parse().expect("a scale is a finite number")
}

impl Entry<'_> {
    pub fn new(frame: &Frame) -> Self {
        let Frame { x, y, w, h, source_w, source_h, .. } = *frame;
        let share = |pixels: i32, of: u32| f64::from(pixels) / f64::from(of);
        Entry {
            filename: None,
            frame: Rect { x, y, w, h },
            rotated: frame.rotated,
            trimmed: frame.is_trimmed(),
            sprite_source_size: Rect { x: frame.offset_x, y: frame.offset_y, w, h },
            source_size: Size { w: source_w, h: source_h },
            anchor: frame.pivot.map(|pivot| Pivot { x: share(pivot.x, source_w), y: share(pivot.y, source_h) }),
            borders: None,
            scale9_borders: None,
        }
    }
}
