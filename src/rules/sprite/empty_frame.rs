//! `sprite::empty-frame`.

use std::collections::BTreeSet;

use super::borrowed_at;
use crate::atlas::FrameSet;
use crate::diagnostic::{Code, Findings, listed};
use crate::world::World;

rule! {
    /// An animation shows a frame that is wholly transparent.
    ///
    /// The sprite vanishes for that time. Usually a row has fewer drawings than its `count` says. Lower the
    /// `count`, or take the frame out of the list. Empty cells that no animation shows are not reported.
    ///
    /// If the sprite is meant to blink or fade away, put `// questwright: allow(sprite::empty-frame)` above
    /// the animation.
    ///
    /// ### Example
    ///
    /// `coin.png` is 64x16 pixels, and its right half is blank.
    ///
    /// `coin.sprite.ron`:
    ///
    /// ```ron
    /// (image: "coin.png", cell: (16, 16), animations: {"spin": (row: 0, count: 4)})
    /// ```
    ///
    /// ### Mended
    ///
    /// `coin.sprite.ron`:
    ///
    /// ```ron
    /// (image: "coin.png", cell: (16, 16), animations: {"spin": (row: 0, count: 2)})
    /// ```
    SpriteEmptyFrame
}

pub(super) fn check(world: &World, sets: &[FrameSet], findings: &mut Findings) {
    for (set, sprite) in sets.iter().filter_map(|set| Some((set, set.sprite?))) {
        let Some(source) = &sprite.source else { continue };
        for animation in world.animations_of(sprite) {
            let mut blank = animation.steps(source).unwrap_or_default();
            blank.retain(|step| set.frames[step.frame].blank);
            let Some(first) = blank.first() else { continue };
            let frames: BTreeSet<usize> = blank.iter().map(|step| step.frame).collect();
            let which = if frames.len() == 1 { "an empty frame" } else { "empty frames" };
            let name = format!("{}/{}", sprite.id, animation.name);
            let message = format!(
                "`{name}` shows {which}: {}",
                listed(frames.into_iter().map(|frame| set.frame_name(frame)), "and")
            );
            findings
                .add(Code::SpriteEmptyFrame, borrowed_at(sprite, animation).unwrap_or(first.span), message)
                .label("the sprite vanishes here")
                .help("draw the frame, or leave it out of the animation; if the gap is meant, allow this rule")
                .item(name);
        }
    }
}
