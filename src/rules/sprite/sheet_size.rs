//! `sprite::sheet-size`.

use crate::diagnostic::{Code, Findings};
use crate::world::{SpriteSource, World};

rule! {
    /// A sheet cannot be cut into a whole number of cells.
    ///
    /// The pixels that are left over at the right or the bottom belong to no frame. Usually `cell`,
    /// `margin` or `spacing` is wrong, and then every frame but the first is cut in the wrong place. Mend
    /// the numbers, or crop the image.
    ///
    /// A sheet of N columns is 2 × margin + N × cell + (N − 1) × spacing pixels wide. It may also lack the
    /// far margin, or end with one more spacing.
    ///
    /// ### Example
    ///
    /// `coin.png` is 52x16 pixels.
    ///
    /// `coin.sprite.ron`:
    ///
    /// ```ron
    /// (image: "coin.png", cell: (16, 16))
    /// ```
    ///
    /// ### Mended
    ///
    /// `coin.sprite.ron`:
    ///
    /// ```ron
    /// (image: "coin.png", cell: (16, 16), spacing: 2)
    /// ```
    SpriteSheetSize
}

pub(super) fn check(world: &World, findings: &mut Findings) {
    for sprite in world.sprites.values() {
        let Some(source @ SpriteSource::Sheet { image, cell: Some(cell), margin, spacing }) = &sprite.source else {
            continue;
        };
        let image = &image.value;
        let (columns, rows) = source.shape();
        // After the last cell there may be nothing, a margin, a spacing, or both.
        let is_whole = |length: u32, count: u32, cell: u32| {
            count > 0
                && [0, *margin, *spacing, margin + spacing]
                    .contains(&(length + spacing - margin - count * (cell + spacing)))
        };
        let (width, height) = cell.value;
        if is_whole(image.width, columns, width) && is_whole(image.height, rows, height) {
            continue;
        }
        let message = format!(
            "`{}` is {}x{} pixels, which is not a whole number of {width}x{height} cells",
            image.name, image.width, image.height
        );
        let label = match source.frame_count() {
            0 => "not one cell fits, so the sprite has no frames".to_owned(),
            _ => format!("{columns} across and {rows} down, with pixels left over"),
        };
        findings
            .add(Code::SpriteSheetSize, cell.span, message)
            .label(label)
            .help("check `cell`, `margin` and `spacing` against the image, or crop it")
            .item(&sprite.id);
    }
}
