//! `sprite::export`. The exports report it themselves, while they are written.

rule! {
    /// An export cannot hold something that `atlas.json` has.
    ///
    /// The message says what was lost, and how to avoid it. `atlas.json` itself is always exact.
    ///
    /// PixiJS and libGDX show every frame of an animation for the same time, so a longer frame is repeated.
    /// If the times have no useful common step, all frames get the average time instead.
    ///
    /// PixiJS needs all the frames of an animation on one page. libGDX takes no colon in a name, and cannot
    /// tell an animation from a frame of the same name.
    ///
    /// ### Example
    ///
    /// `questwright pack -o out --export pixi` finds this one. `coin.png` is 32x16 pixels.
    ///
    /// `coin.sprite.ron`:
    ///
    /// ```ron
    /// (image: "coin.png", cell: (16, 16), animations: {"spin": (frames: [0, 1], ms: [997, 101])})
    /// ```
    ///
    /// ### Mended
    ///
    /// `coin.sprite.ron`:
    ///
    /// ```ron
    /// (image: "coin.png", cell: (16, 16), animations: {"spin": (frames: [0, 1], ms: [1000, 100])})
    /// ```
    SpriteExport
}
