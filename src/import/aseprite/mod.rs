//! Reads Aseprite files: tags become animations, and slices give pivots and nine-patch borders.
//!
//! Loading leaves the pixels compressed; [`decode`] flattens the frames when they are needed.

mod blend;
mod bytes;
mod document;
mod render;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use image::RgbaImage;
use rustc_hash::FxHashMap;

use super::text::{LFS_HELP, LFS_POINTER};
use super::{Content, Context, Input, image as picture};
use crate::diagnostic::{Code, Finding, Findings, Span, Spanned};
use crate::script::normalized;
use crate::world::{Animation, AnimationMode, Frames, ImageFile, Layered, MOST_FRAMES, Sprite, SpriteSource, Timing};
use bytes::{Fault, Result};
use document::{Document, LayerKind, Tag};
use render::Renderer;

/// A limit of its own is needed: linked cels and empty frames take no room, so a small file can take long to draw.
const MOST_PIXELS_DRAWN: u64 = 1 << 32;

pub fn read(input: &Input, context: &Context, findings: &mut Findings) -> Content {
    let name = &input.source.path;
    let span = Span::whole_file(input.source.id);
    let mut sprite = Sprite::unreadable(input.id.clone(), span);
    if input.readable
        && let Ok(bytes) = context.files.bytes(name, findings)
    {
        let path = context.files.path(name);
        let image = ImageFile { name: name.clone(), path, file: span.file, width: 0, height: 0 };
        match describe(&bytes, image) {
            Ok((layered, animations)) => {
                sprite.source = Some(SpriteSource::Layered(Arc::new(layered)));
                sprite.animations = animations;
            }
            Err(fault) => {
                findings.push(finding(fault, &bytes, name, span));
            }
        }
    }
    Content { sprites: vec![sprite], ..Content::default() }
}

/// Hands over each frame in turn, flattened.
pub fn decode(layered: &Layered, mut each: impl FnMut(RgbaImage)) -> std::result::Result<(), Box<Finding>> {
    let image = &layered.image;
    let bytes = picture::read_bytes(image)?;
    let drawn = Document::parse(&bytes).and_then(|document| {
        if document.size != (image.width, image.height) || document.frames.len() != layered.frame_ms.len() {
            return bytes::damaged("it changed while it was being read");
        }
        let renderer = Renderer::new(&document)?;
        document.frames.iter().try_for_each(|frame| renderer.render(frame).map(&mut each))
    });
    drawn.map_err(|fault| Box::new(finding(fault, &bytes, &image.name, Span::whole_file(image.file))))
}

/// From a file's first bytes, if they are Aseprite's.
pub fn canvas_size(head: &[u8]) -> Option<(u32, u32)> {
    let (&[_, _, [0xe0, 0xa5], _, width, height, ..], _) = head.as_chunks() else { return None };
    Some((u16::from_le_bytes(width).into(), u16::from_le_bytes(height).into())).filter(|size| size.0 > 0 && size.1 > 0)
}

/// What a map editor shows of a file that serves as a tileset.
pub fn first_frame(image: &ImageFile, bytes: &[u8]) -> std::result::Result<RgbaImage, Box<Finding>> {
    let drawn = Document::parse(bytes).and_then(|document| {
        check_work(&document)?;
        match document.frames.first().filter(|_| document.size == (image.width, image.height)) {
            Some(frame) => Renderer::new(&document)?.render(frame),
            None => bytes::damaged("it changed while it was being read"),
        }
    });
    drawn.map_err(|fault| Box::new(finding(fault, bytes, &image.name, Span::whole_file(image.file))))
}

fn describe(bytes: &[u8], image: ImageFile) -> Result<(Layered, Vec<Animation>)> {
    let document = Document::parse(bytes)?;
    let (width, height) = document.size;
    let memory = bytes.len() as u64 + document.unpacked + check_work(&document)?;
    let frame_ms: Vec<u32> = document.frames.iter().map(|frame| frame.ms).collect();
    let animations = animations(&document.tags, &frame_ms, Span::whole_file(image.file))?;
    let image = ImageFile { width, height, ..image };
    Ok((Layered { image, frame_ms, slices: document.slices, memory }, animations))
}

/// Refuses what would take minutes or gigabytes to draw. Gives the bytes of the canvases that are needed at once.
fn check_work(document: &Document) -> Result<u64> {
    let area = |(width, height): (u32, u32)| u64::from(width) * u64::from(height);
    let canvas = area(document.size);
    let groups = (document.layers.iter())
        .filter(|layer| document.composes_groups && layer.shown && layer.kind == LayerKind::Group);
    let canvases = groups.clone().map(|group| group.depth as u64 + 2).max().unwrap_or(1) * canvas * 4;
    let frames = document.frames.len() as u64;
    let each_frame = (canvas * (1 + groups.count() as u64)).saturating_add(16 * document.layers.len() as u64);
    let cels =
        document.frames.iter().flat_map(|frame| &frame.cels).map(|(&layer, cel)| match document.layers[layer].kind {
            LayerKind::Tilemap { .. } => canvas.max(area(cel.size)),
            _ => area(cel.size),
        });
    let drawn = cels.fold(each_frame.saturating_mul(frames), u64::saturating_add);
    if drawn > MOST_PIXELS_DRAWN || canvases > picture::DECODING_MEMORY {
        return Err(Fault::TooLarge("has too many frames and layers for a canvas of its size".into()));
    }
    if frames * document.slices.len() as u64 > MOST_FRAMES {
        return Err(Fault::TooLarge("has too many slices for so many frames".into()));
    }
    Ok(canvases)
}

fn animations(tags: &[Tag], frame_ms: &[u32], span: Span) -> Result<Vec<Animation>> {
    let steps =
        tags.iter().map(|tag| u64::from(tag.frames.end() - tag.frames.start() + 1) * u64::from(tag.repeat.max(1)));
    if steps.sum::<u64>() > MOST_FRAMES {
        return Err(Fault::TooLarge(format!("has more than {MOST_FRAMES} frames in its tags")));
    }
    let mut uses = FxHashMap::<String, usize>::default();
    let animation = |tag: &Tag| {
        // Aseprite lets tags share a name; the later ones are numbered.
        let written = normalized(&tag.name).into_owned();
        let mut name = written.clone();
        while uses.contains_key(&name) {
            name = format!("{written}-{}", uses.entry(written.clone()).and_modify(|count| *count += 1).or_insert(1));
        }
        uses.insert(name.clone(), 1);
        let (frames, mode) = played(tag, frame_ms.len() as u32 - 1);
        let timing = Timing::Each(frames.iter().map(|&frame| frame_ms[frame as usize]).collect());
        let frames = Frames::Listed(frames.into_iter().map(|value| Spanned { value, span }).collect());
        Animation { name, span, frames, timing, mode }
    };
    Ok(tags.iter().map(animation).collect())
}

/// A tag that repeats a set number of times is written out, and plays once.
fn played(tag: &Tag, last_frame: u32) -> (Vec<u32>, AnimationMode) {
    // Deleting frames can leave a tag past the end, and Aseprite then stops at the last frame.
    let mut pass: Vec<u32> = (last_frame.min(*tag.frames.start())..=last_frame.min(*tag.frames.end())).collect();
    if tag.reverse {
        pass.reverse();
    }
    if tag.repeat == 0 {
        return (pass, if tag.ping_pong { AnimationMode::PingPong } else { AnimationMode::Loop });
    }
    let mut frames = pass.clone();
    for _ in 1..tag.repeat {
        if tag.ping_pong {
            pass.reverse();
        }
        frames.extend(&pass[usize::from(tag.ping_pong)..]);
    }
    (frames, AnimationMode::Once)
}

fn finding(fault: Fault, bytes: &[u8], name: &str, span: Span) -> Finding {
    let restore = "save it again from Aseprite, or restore it from version control";
    let (code, cause, help) = match fault {
        _ if bytes.is_empty() => (Code::FileSyntax, "is empty".into(), restore),
        _ if bytes.starts_with(LFS_POINTER.as_bytes()) => {
            (Code::FileSyntax, "is a Git LFS pointer, not an Aseprite file".into(), LFS_HELP)
        }
        Fault::Truncated => (Code::FileSyntax, "is truncated: it ends before its frames do".into(), restore),
        Fault::Damaged(what) => (Code::FileSyntax, format!("cannot be read: {what}"), restore),
        Fault::Unsupported(what) => {
            (Code::FileSyntax, format!("uses {what}, which cannot be drawn here"), "export it as a PNG sheet")
        }
        Fault::TooLarge(what) => (Code::FileLimit, what, "split it into smaller files"),
    };
    Finding::with_help(code, span, format!("`{name}` {cause}"), help)
}
