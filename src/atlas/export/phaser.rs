//! For Phaser's `load.multiatlas` and `load.animation`.

use serde::Serialize;
use serde_json::json;

use super::texture_packer::{Entry, Rect, Size};
use crate::atlas::index::{Animation, Index, Mode, Page};
use crate::atlas::json::to_lines;
use crate::output::OutputFile;

/// The animations name their texture, so the game must load the atlas under this key.
const TEXTURE_KEY: &str = "atlas";

#[derive(Serialize)]
struct MultiAtlas<'a> {
    textures: Vec<Texture<'a>>,
}

#[derive(Serialize)]
struct Texture<'a> {
    image: &'a str,
    format: &'a str,
    size: Size,
    scale: u32,
    frames: Vec<Entry<'a>>,
}

pub fn files(index: &Index) -> Vec<OutputFile> {
    let mut textures: Vec<Texture> = index.pages.iter().map(texture).collect();
    for (name, frame) in &index.frames {
        let mut entry = Entry::new(frame);
        entry.filename = Some(name);
        entry.scale9_borders = frame.border.map(|border| {
            let (_, _, w, h) = border.centre((frame.w, frame.h));
            Rect { x: border.left, y: border.top, w: w as u32, h: h as u32 }
        });
        textures[frame.page].frames.push(entry);
    }
    let anims: Vec<_> = index.animations.iter().map(|(name, each)| animation(name, each)).collect();
    vec![
        OutputFile::new("phaser.json", to_lines(&MultiAtlas { textures }, 4)),
        OutputFile::new("phaser-animations.json", to_lines(&json!({"anims": anims, "globalTimeScale": 1}), 2)),
    ]
}

fn texture(page: &Page) -> Texture<'_> {
    Texture {
        image: &page.image,
        format: "RGBA8888",
        size: Size { w: page.w, h: page.h },
        scale: 1,
        frames: Vec::new(),
    }
}

fn animation(name: &str, animation: &Animation) -> serde_json::Value {
    let shortest = animation.frames.iter().map(|step| step.ms).min().unwrap_or_default().max(1);
    // Early versions of Phaser 3 add a frame's own duration to the usual one, so it is given only where it differs.
    let frames = animation.frames.iter().map(|step| {
        json!({"key": TEXTURE_KEY, "frame": step.frame, "duration": if step.ms == shortest { 0 } else { step.ms }})
    });
    json!({
        "key": name,
        "type": "frame",
        "frameRate": 1000.0 / f64::from(shortest),
        "repeat": if animation.mode == Mode::Once { 0 } else { -1 },
        "yoyo": animation.mode == Mode::PingPong,
        "frames": frames.collect::<Vec<_>>(),
    })
}
