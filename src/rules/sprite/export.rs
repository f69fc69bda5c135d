//! `sprite::export`. The exports report it themselves, while they are written.

rule! {
    /// An export cannot hold something that `atlas.json` has.
    ///
    /// PixiJS and libGDX show every frame of an animation for the same time, so a frame that lasts
    /// longer is repeated; with times that share no usable step, all frames get the mean time instead.
    /// PixiJS needs an animation's frames on one page. libGDX takes no colon in a name, and cannot
    /// tell an animation from a frame of the same name.
    ///
    /// The message says what was lost, and how to avoid it. `atlas.json` is exact in any case.
    SpriteExport
}
