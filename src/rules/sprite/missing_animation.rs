//! `sprite::missing-animation`.

use std::collections::BTreeSet;

use crate::diagnostic::{Code, Findings, listed, nearest};
use crate::script::{Ref, SpriteId};
use crate::world::{Direction, World};

rule! {
    /// The sprite of someone who walks lacks the animation for one of the four directions.
    ///
    /// Play asks the player, and each NPC that patrols or follows, for the animation `up`, `down`, `left` or `right`.
    /// Add the one that is missing, or mend its name.
    ///
    /// A sprite with no animations is a still picture, and is not reported. Nor is an NPC's sprite with neither
    /// `up` nor `down`, such as a goose that is always seen from the side.
    ///
    /// ### Example
    ///
    /// `hero.png` is 64x16 pixels.
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (player: (start: "yard:0,0", sprite: "hero"))
    /// ```
    ///
    /// `yard.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."])
    /// ```
    ///
    /// `hero.sprite.ron`:
    ///
    /// ```ron
    /// (image: "hero.png", cell: (16, 16), animations: {
    ///     "up": (frames: [0]), "down": (frames: [1]), "west": (frames: [2]), "right": (frames: [3]),
    /// })
    /// ```
    ///
    /// ### Mended
    ///
    /// `hero.sprite.ron`:
    ///
    /// ```ron
    /// (image: "hero.png", cell: (16, 16), animations: {
    ///     "up": (frames: [0]), "down": (frames: [1]), "left": (frames: [2]), "right": (frames: [3]),
    /// })
    /// ```
    SpriteMissingAnimation
}

pub(super) fn check(world: &World, findings: &mut Findings) {
    let mut seen = BTreeSet::new();
    let player = world.settings.player.sprite.iter().map(|sprite| (sprite, true));
    let walking_npcs = world.entities.values().filter(|entity| entity.motion().is_some());
    let npcs = walking_npcs.filter_map(|entity| Some((entity.sprite.as_ref()?, false)));
    for (name, is_player) in player.chain(npcs) {
        if seen.insert(&name.name) {
            check_walker(world, name, is_player, findings);
        }
    }
}

fn check_walker(world: &World, name: &Ref<SpriteId>, is_player: bool, findings: &mut Findings) {
    let Some(sprite) = name.id().map(|id| &world.sprites[id]) else { return };
    let is_table_unknown = sprite.table.as_ref().is_some_and(|table| table.id().is_none());
    if sprite.source.is_none() || is_table_unknown {
        return;
    }
    let animations: Vec<&str> = world.animations_of(sprite).map(|animation| animation.name.as_str()).collect();
    let directions = [Direction::Up, Direction::Down, Direction::Left, Direction::Right].map(Direction::name);
    let faces_four_ways = is_player || animations.contains(&"up") || animations.contains(&"down");
    let missing: Vec<&str> = directions.into_iter().filter(|direction| !animations.contains(direction)).collect();
    if missing.is_empty() || animations.is_empty() || !faces_four_ways {
        return;
    }
    let others = animations.iter().copied().filter(|animation| !directions.contains(animation));
    let help = match nearest(missing[0], others) {
        Some(near) => format!("rename its animation `{near}` to `{}`", missing[0]),
        None => format!("add {} to its animations; it has {}", listed(&missing, "and"), listed(&animations, "and")),
    };
    let walker = if is_player { "the player" } else { "this NPC" };
    let message = format!("{walker} walks, but the sprite `{}` has no animation {}", sprite.id, listed(&missing, "or"));
    findings.add(Code::SpriteMissingAnimation, name.span, message).related(sprite.span, "the sprite").help(help);
}
