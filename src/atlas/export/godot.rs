//! For Godot 4: a `SpriteFrames` for each sprite and numbered animation, and an `AtlasTexture` for each loose image.

use std::collections::BTreeSet;

use crate::atlas::catalog::{Catalog, Owner};
use crate::atlas::index::{Animation, Frame, Index, Mode, Step};
use crate::output::{FileNames, OutputFile};
use crate::world::{SpriteSource, Timing};

pub fn files(catalog: &Catalog) -> Vec<OutputFile> {
    let index = &catalog.index;
    let mut names = FileNames::default();
    let mut files = Vec::new();
    for owner in &catalog.sprites {
        let all_frames = owner.animations.is_empty().then(|| all_frames(index, owner));
        let own = index.animations[owner.animations.clone()].iter();
        let own = own.map(|(name, animation)| (&name[owner.sprite.id.len() + 1..], animation));
        let animations: Vec<_> = own.chain(all_frames.as_ref().map(|animation| ("default", animation))).collect();
        files.push(sprite_frames(names.claim(&owner.sprite.id, "tres"), index, &animations));
    }
    for (name, animation) in &index.animations[catalog.loose_animations()] {
        files.push(sprite_frames(names.claim(&format!("animations/{name}"), "tres"), index, &[("default", animation)]));
    }
    for (name, frame) in &index.frames[catalog.loose_frames()] {
        let file = names.claim(&format!("images/{name}"), "tres");
        let text = format!("{}\n[resource]\n{}", head("AtlasTexture", &file, index, &[frame], 0), texture(frame));
        files.push(OutputFile::new(file, text));
    }
    files
}

/// For a sprite with no animation, as a `SpriteFrames` holds frames only in animations.
fn all_frames(index: &Index, owner: &Owner) -> Animation {
    let ms = |place: usize| match &owner.sprite.source {
        Some(SpriteSource::Layered(layered)) => layered.frame_ms[place],
        _ => Timing::Fps(Timing::DEFAULT_FPS).ms(place),
    };
    let frames = index.frames[owner.frames.clone()].keys().enumerate();
    Animation {
        mode: Mode::Loop,
        frames: frames.map(|(place, frame)| Step { frame: frame.clone(), ms: ms(place) }).collect(),
    }
}

/// The first line, and the pages that `frames` lie on, by their way from `file`.
fn head(kind: &str, file: &str, index: &Index, frames: &[&Frame], sub_resources: usize) -> String {
    let pages: BTreeSet<usize> = frames.iter().map(|frame| frame.page).collect();
    let up = "../".repeat(file.matches('/').count());
    let mut text = format!("[gd_resource type=\"{kind}\" load_steps={} format=3]\n\n", pages.len() + sub_resources + 1);
    for page in pages {
        text +=
            &format!("[ext_resource type=\"Texture2D\" path=\"{up}{}\" id=\"page_{page}\"]\n", index.pages[page].image);
    }
    text
}

/// The margin's position is the offset, and its size is all that was trimmed.
fn texture(frame: &Frame) -> String {
    let Frame { page, x, y, w, h, offset_x, offset_y, source_w, source_h, .. } = *frame;
    let mut text = format!("atlas = ExtResource(\"page_{page}\")\nregion = Rect2({x}, {y}, {w}, {h})\n");
    text += &format!("margin = Rect2({offset_x}, {offset_y}, {}, {})\n", source_w - w, source_h - h);
    if let Some(pivot) = frame.pivot {
        text += &format!("metadata/pivot = Vector2({}, {})\n", pivot.x, pivot.y);
    }
    if let Some(border) = frame.border {
        text += &format!(
            "metadata/border = Vector4i({}, {}, {}, {})\n",
            border.left, border.top, border.right, border.bottom
        );
    }
    text
}

fn sprite_frames(file: String, index: &Index, animations: &[(&str, &Animation)]) -> OutputFile {
    let steps = animations.iter().flat_map(|(_, animation)| &animation.frames);
    let numbers: BTreeSet<usize> = steps.filter_map(|step| index.frames.get_index_of(&step.frame)).collect();
    let numbers = Vec::from_iter(numbers);
    let frames: Vec<&Frame> = numbers.iter().map(|&number| &index.frames[number]).collect();
    let mut text = head("SpriteFrames", &file, index, &frames, frames.len());
    for (id, frame) in frames.iter().enumerate() {
        text += &format!("\n[sub_resource type=\"AtlasTexture\" id=\"frame_{id}\"]\n{}", texture(frame));
    }
    let id = |step: &Step| numbers.partition_point(|&number| Some(number) < index.frames.get_index_of(&step.frame));
    let entries: Vec<String> = animations.iter().map(|(name, animation)| entry(name, animation, id)).collect();
    text += &format!("\n[resource]\nanimations = [{}]\n", entries.join(", "));
    OutputFile::new(file, text)
}

/// A frame shows for its `duration` divided by the animation's `speed`, in seconds.
fn entry(name: &str, animation: &Animation, id: impl Fn(&Step) -> usize) -> String {
    let shortest = f64::from(animation.frames.iter().map(|step| step.ms).min().unwrap_or_default().max(1));
    let frame = |step: &Step| {
        format!(
            "{{\n\"duration\": {:?},\n\"texture\": SubResource(\"frame_{}\")\n}}",
            f64::from(step.ms) / shortest,
            id(step)
        )
    };
    let frames = animation.one_turn().into_iter().map(frame).collect::<Vec<_>>().join(", ");
    let name = name.replace('\\', "\\\\").replace('"', "\\\"");
    let loops = animation.mode != Mode::Once;
    format!(
        "{{\n\"frames\": [{frames}],\n\"loop\": {loops},\n\"name\": &\"{name}\",\n\"speed\": {:?}\n}}",
        1000.0 / shortest
    )
}
