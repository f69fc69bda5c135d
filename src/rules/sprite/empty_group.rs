//! `sprite::empty-group`.

use crate::atlas::{FrameSet, Options};
use crate::diagnostic::{Code, Findings};
use crate::world::World;

rule! {
    /// A group of the atlas has no sprite and no image.
    ///
    /// The group gets no pages, so a game that loads them fails. Its globs may have a slip in them. Or an earlier
    /// group may have taken all that they match: each sprite goes to the first group that fits it.
    ///
    /// ### Example
    ///
    /// `bat.png` is 16x16 pixels.
    ///
    /// `bat.sprite.ron`:
    ///
    /// ```ron
    /// (image: "bat.png")
    /// ```
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (atlas: (groups: {"cave": ["bats"]}))
    /// ```
    ///
    /// ### Mended
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (atlas: (groups: {"cave": ["bat"]}))
    /// ```
    SpriteEmptyGroup
}

pub(super) fn check(world: &World, sets: &[FrameSet], options: &Options, findings: &mut Findings) {
    // A sprite that cannot be read may be what the group was meant to hold.
    if options.is_partial || world.sprites.values().any(|sprite| sprite.source.is_none()) {
        return;
    }
    for (number, group) in options.settings.groups.iter().enumerate() {
        if sets.iter().all(|set| set.group != Some(number)) {
            findings
                .add(Code::SpriteEmptyGroup, group.name.span, format!("the group `{}` is empty", group.name.value))
                .help(
                    "list the ids of sprites, or the folders that hold their files; a loose image must be packed too",
                );
        }
    }
}
