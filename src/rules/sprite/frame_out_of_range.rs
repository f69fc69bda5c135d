//! `sprite::frame-out-of-range`.

use super::borrowed_at;
use crate::diagnostic::{Code, Findings, Span, counted};
use crate::world::{Animation, Frames, SpriteSource, World};

rule! {
    /// An animation asks for a frame that its sprite does not have.
    ///
    /// Mend the numbers, or the `cell`. Frames, rows and columns are counted from 0. An animation with a
    /// `row` does not run on into the next row.
    ///
    /// If the animation comes from a shared table, the fault is reported at the sprite, because the table
    /// may suit other sprites. To replace it, give the sprite an animation of the same name.
    ///
    /// ### Example
    ///
    /// `coin.png` is 48x16 pixels.
    ///
    /// `coin.sprite.ron`:
    ///
    /// ```ron
    /// (image: "coin.png", cell: (16, 16), animations: {"spin": (frames: [1, 2, 3])})
    /// ```
    ///
    /// ### Mended
    ///
    /// `coin.sprite.ron`:
    ///
    /// ```ron
    /// (image: "coin.png", cell: (16, 16), animations: {"spin": (frames: [0, 1, 2])})
    /// ```
    SpriteFrameOutOfRange
}

pub(super) fn check(world: &World, findings: &mut Findings) {
    for sprite in world.sprites.values() {
        let Some(source) = &sprite.source else { continue };
        for animation in world.animations_of(sprite) {
            let Some((span, wanted, there)) = overreach(animation, source) else { continue };
            let name = format!("{}/{}", sprite.id, animation.name);
            let message = format!("`{name}` needs {wanted}, but the sprite has {there}");
            let borrowed = borrowed_at(sprite, animation);
            let finding = findings.add(Code::SpriteFrameOutOfRange, borrowed.unwrap_or(span), message).item(name);
            if borrowed.is_some() {
                let help = format!("draw the missing frames, or give this sprite its own `{}`", animation.name);
                finding.label("this table asks for it").related(span, "the table's animation").help(help);
            } else {
                finding.label("past the end").help("frames, rows and columns count from 0; check the `cell` too");
            }
        }
    }
}

/// If an animation asks for more than the sprite has: where it does, what it asks for, and what there is.
fn overreach(animation: &Animation, source: &SpriteSource) -> Option<(Span, String, String)> {
    let numbered = |count: usize, noun: &str| match count {
        0 => format!("no {noun}s"),
        1 => format!("only {noun} 0"),
        _ => format!("{}, 0 to {}", counted(count, noun), count - 1),
    };
    let (columns, rows) = source.shape();
    match animation.frames {
        Frames::Listed(ref frames) => {
            let frame = frames.iter().find(|frame| frame.value as usize >= source.frame_count())?;
            Some((frame.span, format!("frame {}", frame.value), numbered(source.frame_count(), "frame")))
        }
        Frames::Row { row, .. } if row >= rows => {
            Some((animation.span, format!("row {row}"), numbered(rows as usize, "row")))
        }
        Frames::Row { count, from, .. } => {
            let end = u64::from(from) + u64::from(count);
            (end > columns.into())
                .then(|| (animation.span, format!("column {}", end - 1), numbered(columns as usize, "column")))
        }
    }
}
