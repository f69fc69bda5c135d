//! For libGDX's `TextureAtlas`. Each frame is a region; an animation is a run of regions that share its name.

use super::Evened;
use crate::atlas::catalog::Catalog;
use crate::atlas::index::{Frame, Group, Mode, Page, in_group};
use crate::diagnostic::{Code, Findings, Span};
use crate::output::OutputFile;

pub fn files(catalog: &Catalog, findings: &mut Findings) -> Vec<OutputFile> {
    let index = &catalog.index;
    let mut pages: Vec<String> = index.pages.iter().map(header).collect();
    for ((name, frame), &span) in index.frames.iter().zip(&catalog.frame_spans) {
        pages[frame.page] += &region(&region_name(name, span, findings), frame);
    }
    for ((name, animation), &span) in index.animations.iter().zip(&catalog.animation_spans) {
        if index.frames.contains_key(name) {
            findings
                .add(
                    Code::SpriteExport,
                    span,
                    format!("libGDX cannot tell the animation `{name}` from the frame of that name"),
                )
                .help("rename one of the two, or `findRegions` will give that frame after the animation's");
        }
        let Evened { frames, ms } = Evened::new(name, animation, span, "libGDX", findings);
        let name = region_name(name, span, findings);
        let loops = u8::from(animation.mode != Mode::Once);
        for (place, frame) in frames.into_iter().map(|frame| &index.frames[frame]).enumerate() {
            pages[frame.page] += &format!("{}  index: {place}\n  ms: {ms}\n  loop: {loops}\n", region(&name, frame));
        }
    }
    let file = |group: Group| OutputFile::new(in_group(group.name, "atlas.atlas"), pages[group.pages].join("\n"));
    index.groups().into_iter().map(file).collect()
}

fn header(page: &Page) -> String {
    format!("{}\nsize: {}, {}\nformat: RGBA8888\nfilter: Nearest, Nearest\nrepeat: none\n", page.image, page.w, page.h)
}

/// libGDX counts offsets from the bottom. `bounds` has the size of the upright frame, also for a rotated one.
fn region(name: &str, frame: &Frame) -> String {
    let Frame { x, y, w, h, offset_x, offset_y, source_w, source_h, .. } = *frame;
    let below = source_h - offset_y - h;
    let mut text =
        format!("{name}\n  bounds: {x}, {y}, {w}, {h}\n  offsets: {offset_x}, {below}, {source_w}, {source_h}\n");
    if frame.rotated {
        text += "  rotate: true\n";
    }
    if let Some(border) = frame.border {
        text += &format!("  split: {}, {}, {}, {}\n", border.left, border.right, border.top, border.bottom);
    }
    if let Some(pivot) = frame.pivot {
        text += &format!("  pivot: {}, {}\n", pivot.x, i64::from(source_h) - i64::from(pivot.y));
    }
    text
}

/// The loader takes a line with a colon for a field, and trims names.
fn region_name(name: &str, span: Span, findings: &mut Findings) -> String {
    let is_at_end = |at: usize| at == 0 || at + 1 == name.len();
    let safe = |(at, c): (usize, char)| if c == ':' || c.is_control() || c == ' ' && is_at_end(at) { '_' } else { c };
    let written: String = name.char_indices().map(safe).collect();
    if written != name {
        findings
            .add(Code::SpriteExport, span, format!("libGDX cannot hold the name `{name}`, so it is `{written}` there"))
            .help("use no colon in the name, and no space at either end");
    }
    written
}
