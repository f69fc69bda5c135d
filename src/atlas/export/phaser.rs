//! For Phaser's `load.multiatlas` and `load.animation`.

use serde::Serialize;
use serde_json::json;

use super::texture_packer::{Entry, Rect, Size, scale_of};
use crate::atlas::index::{Animation, Group, Index, Mode, Page, Step, in_group};
use crate::atlas::json::to_lines;
use crate::output::OutputFile;

/// The animations name their texture, so the game must load the atlas under this key, and a group's under
/// `GROUP-atlas`.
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
    scale: serde_json::Number,
    frames: Vec<Entry<'a>>,
}

pub fn files(index: &Index) -> Vec<OutputFile> {
    index.groups().iter().flat_map(|group| files_of(group, index)).collect()
}

fn files_of(group: &Group, index: &Index) -> Vec<OutputFile> {
    let mut textures: Vec<Texture> = index.pages[group.pages.clone()].iter().map(|page| texture(page, index)).collect();
    for (name, frame) in index.frames.iter().filter(|(_, frame)| group.pages.contains(&frame.page)) {
        let mut entry = Entry::new(frame);
        entry.filename = Some(name);
        entry.scale9_borders = frame.border.map(|border| {
            let (_, _, w, h) = border.centre((frame.w, frame.h));
            Rect { x: border.left, y: border.top, w: w as u32, h: h as u32 }
        });
        textures[frame.page - group.pages.start].frames.push(entry);
    }
    let own = index.animations.iter().filter(|(_, each)| group.pages.contains(&index.page_of(each)));
    let anims: Vec<_> = own.map(|(name, each)| animation(name, each, index)).collect();
    vec![
        OutputFile::new(in_group(group.name, "phaser.json"), to_lines(&MultiAtlas { textures }, 4)),
        OutputFile::new(
            in_group(group.name, "phaser-animations.json"),
            to_lines(&json!({"anims": anims, "globalTimeScale": 1}), 2),
        ),
    ]
}

fn texture<'a>(page: &'a Page, index: &Index) -> Texture<'a> {
    Texture {
        image: &page.image,
        format: "RGBA8888",
        size: Size { w: page.w, h: page.h },
        scale: scale_of(index),
        frames: Vec::new(),
    }
}

fn animation(name: &str, animation: &Animation, index: &Index) -> serde_json::Value {
    let shortest = animation.frames.iter().map(|step| step.ms).min().unwrap_or_default().max(1);
    let key = |step: &Step| in_group(index.pages[index.frames[&step.frame].page].group.as_deref(), TEXTURE_KEY);
    // Early versions of Phaser 3 add a frame's own duration to the usual one, so it is given only where it differs.
    let frames = animation.frames.iter().map(|step| {
        json!({"key": key(step), "frame": step.frame, "duration": if step.ms == shortest { 0 } else { step.ms }})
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
