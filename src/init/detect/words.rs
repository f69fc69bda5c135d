//! What the names in a game's maps suggest. A suggestion is only ever tried, never trusted.

/// Words that speak of going somewhere.
pub const GOING: &[&str] = &[
    "warp",
    "teleport",
    "portal",
    "door",
    "exit",
    "entrance",
    "transition",
    "transfer",
    "transport",
    "travel",
    "stair",
    "gate",
    "link",
    "connect",
    "dest",
    "target",
    "goto",
    "next",
    "passage",
    "change",
];
/// These only do so as whole words.
const GOING_WORDS: &[&str] = &["to", "go", "tp", "enter", "load"];
/// These may as well be an enemy's level, or the zone of an encounter.
pub const PLACES: &[&str] = &["map", "level", "room", "scene", "zone"];
/// What has these in its name may hold a map's name, but leads nowhere.
const STAYING: &[&str] = &[
    "from",
    "prev",
    "origin",
    "source",
    "music",
    "bgm",
    "song",
    "sound",
    "audio",
    "label",
    "title",
    "text",
    "dialog",
    "image",
    "sprite",
    "texture",
    "background",
    "tileset",
];
const ARRIVING: &[&str] = &["spawn", "start", "arriv", "from", "marker"];

pub const SOLID: &[&str] = &[
    "collis", "collid", "colis", "kollis", "solid", "block", "obstac", "obstruct", "impass", "barrier", "unwalk",
    "nowalk", "nonwalk", "notwalk", "unpass", "hitbox",
];
/// These may as well be scenery, with doorways drawn in them.
pub const MAYBE_SOLID: &[&str] = &["wall", "physics"];
/// What is drawn to keep the player on the map.
pub const BORDERS: &[&str] = &["border", "boundar", "bounds"];
/// A layer of such a name marks the floor in some games, and the walls in others.
pub const WALKABLE: &[&str] = &["walkable", "passable", "walkarea", "walkmap", "navmesh", "passability"];
/// Parts of the land that stop the player.
pub const OBSTACLES: &[&str] = &["wall", "stone", "rock", "cliff", "fence", "tree", "mountain"];
/// Parts of the land that do not.
pub const OPEN: &[&str] = &[
    "floor", "ladder", "path", "grass", "door", "bridge", "platform", "stair", "empty", "trigger", "oneway", "one_way",
    "walkable", "spawn", "spike", "rope",
];
/// What stands on the floor.
pub const ACTORS: &[&str] = &["player", "hero", "spawn", "start", "npc", "enem", "monster", "character"];

/// Whether a name holds one of some words, in any letter case.
pub fn mentions(name: &str, words: &[&str]) -> bool {
    let name = name.to_lowercase();
    words.iter().any(|word| name.contains(word))
}

/// Where each word of `toTestCave` or `to_test_cave` starts and ends.
pub fn word_ranges(name: &str) -> Vec<std::ops::Range<usize>> {
    let mut words = Vec::<std::ops::Range<usize>>::new();
    let mut previous = ' ';
    for (at, letter) in name.char_indices() {
        let end = at + letter.len_utf8();
        let goes_on = previous.is_alphanumeric() && (previous.is_uppercase() || !letter.is_uppercase());
        match words.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            Some(word) if goes_on => word.end = end,
            _ => words.push(at..end),
        }
        previous = letter;
    }
    words
}

pub fn words_of(name: &str) -> impl Iterator<Item = String> {
    word_ranges(name).into_iter().map(|word| name[word].to_lowercase())
}

pub fn has_word(name: &str, words: &[&str]) -> bool {
    words_of(name).any(|word| words.contains(&word.as_str()))
}

pub fn goes(name: &str) -> bool {
    mentions(name, GOING) || has_word(name, GOING_WORDS)
}

pub fn is_about_travel(name: &str) -> bool {
    goes(name) || mentions(name, PLACES)
}

pub fn stays(name: &str) -> bool {
    words_of(name).any(|word| STAYING.iter().any(|start| word.starts_with(start)))
}

pub fn arrives(name: &str) -> bool {
    mentions(name, ARRIVING)
}

/// Whether the text around a map's name only says to go there, as in `to_cave` or `cave_scene`.
pub fn is_frame(text: &str) -> bool {
    words_of(text).all(|word| is_about_travel(&word) || word == "switch")
}

/// Whether a name says that something is one of `words` to the player.
pub fn sounds_like(name: &str, words: &[&str]) -> bool {
    const SCENERY: &[&str] = &["shadow", "top", "decor", "paper", "sight", "light"];
    const OTHERS: &[&str] = &["enem", "npc", "monster", "bullet", "projectile", "camera", "ship", "boat"];
    let lower = name.to_lowercase().replace(['_', '-', ' '], "");
    let is_denied = |word: &&str| ["no", "non", "not", "un"].iter().any(|no| lower.contains(&format!("{no}{word}")));
    mentions(&lower, words)
        && !words.iter().any(is_denied)
        && !mentions(name, SCENERY)
        && !mentions(name, OTHERS)
        && !has_word(name, &["line", "lines", "outline"])
}

/// Whether a property with this value says that the player cannot pass.
pub fn means_wall(name: &str, value: &str) -> bool {
    match value.to_lowercase().as_str() {
        _ if mentions(name, &["left", "right", "_up", "down", "bottom", "north", "south", "east", "west"]) => false,
        "true" | "1" | "yes" | "" => sounds_like(name, SOLID) || sounds_like(name, &["wall"]),
        "false" | "0" | "no" => !mentions(name, SOLID) && sounds_like(name, &["walkable", "passable", "canwalk"]),
        value => {
            (mentions(name, &["type", "kind", "terrain", "class"]) || sounds_like(name, SOLID))
                && (sounds_like(value, SOLID) || value == "wall")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_fall_into_words() {
        assert_eq!(words_of("toTest2_cave MAP_1").collect::<Vec<_>>(), ["to", "test2", "cave", "map", "1"]);
    }

    #[test]
    fn what_is_denied_or_meant_for_others_is_no_wall() {
        let names = ["trees_blocking", "decorative_nonblocking", "no_collision", "enemy_collision", "Non-walkable"];
        assert_eq!(names.map(|name| sounds_like(name, SOLID)), [true, false, false, false, true]);
    }
}
