//! `sprite::too-large`.

use crate::atlas::{FrameSet, Options};
use crate::diagnostic::{Code, Findings, counted};
use crate::world::SpriteSource;

rule! {
    /// A frame does not fit on an atlas page, even after trimming.
    ///
    /// Frames are never split. Each must fit within `max_size` at every one of the `scales`, together with its
    /// `extrude` on both sides. With `power_of_two`, the limit is the largest power of two within `max_size`.
    ///
    /// A loose image that the manifest's `images` does not name is left out, with a warning.
    ///
    /// If the image is a sheet of frames, give its `cell`. Otherwise raise `max_size` under `atlas` in the
    /// manifest, or keep the image out of the atlas.
    ///
    /// ### Example
    ///
    /// `hero.png` is 512x32 pixels.
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (atlas: (max_size: 256))
    /// ```
    ///
    /// `hero.sprite.ron`:
    ///
    /// ```ron
    /// (image: "hero.png")
    /// ```
    ///
    /// ### Mended
    ///
    /// `hero.sprite.ron`:
    ///
    /// ```ron
    /// (image: "hero.png", cell: (32, 32))
    /// ```
    SpriteTooLarge
}

pub(super) fn check(sets: &[FrameSet], options: &Options, findings: &mut Findings) {
    for set in sets {
        let mut large = set.frames.iter().enumerate().filter(|(_, frame)| !options.fits(frame.size));
        let Some((number, frame)) = large.next() else { continue };
        let name = set.frame_name(number);
        let size = frame.size;
        let side = options.longest_side();
        let trimmed = if size == frame.source { "" } else { " after trimming" };
        let scaled = if options.scale == 1.0 { String::new() } else { format!(" at scale {}", options.scale) };
        let extruded = if options.settings.extrude == 0 { "" } else { ", with its extrusion," };
        let mut message = format!(
            "`{name}` is {}x{} pixels{scaled}{trimmed}, and{extruded} does not fit a page of {side}x{side}",
            size.w, size.h
        );
        if let others @ 1.. = large.count() {
            message += &format!("; the same goes for {}", counted(others, "other frame"));
        }
        let (span, other_way) = match set.sprite.map(|sprite| &sprite.source) {
            Some(Some(SpriteSource::Sheet { image, cell: None, .. })) => (image.span, "give the `cell` of this sheet"),
            Some(Some(SpriteSource::Sheet { cell: Some(cell), .. })) => (cell.span, "use smaller cells"),
            Some(Some(SpriteSource::Files(files))) => (files.span, "use smaller images"),
            _ => (set.span, "leave the file out with `exclude`"),
        };
        if set.is_optional {
            message += ", so it is left out";
        }
        let finding = findings.add(Code::SpriteTooLarge, span, message);
        finding.help(format!("raise the atlas's `max_size` (`--max-size`), or {other_way}")).item(&set.name);
        if set.is_optional {
            finding.lower();
        }
    }
}
