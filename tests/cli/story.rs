//! The story rules. A line that ends in `//~ CODE` must draw that finding, and no other line may draw any.

use crate::support::Game;

mod expr;
mod host;
mod loopholes;
mod quest;
mod slips;
mod talk;

const MANIFEST: &str = r#"(format: 1, name: "Test", host: (commands: ["play_*"]))"#;
const DATA: &str = r#"(items: {"gold": (), "ore": (), "key": (max: 1)})"#;

/// Lints exactly these files.
#[track_caller]
pub fn assert_marked(files: &[(&str, &str)]) {
    let mut expected = Vec::new();
    for (name, text) in files {
        for (line, number) in text.lines().zip(1..) {
            expected.extend(line.split("//~").skip(1).map(|code| format!("{} {name}:{number}", code.trim())));
        }
    }
    let game = Game::new(files);
    let mut found = game.findings("lint");
    expected.sort();
    found.sort();
    assert_eq!(found, expected, "{:#?}", game.messages("lint"));
}

/// Lints these files in a game with gold, ore and a key to be found, and an NPC for each conversation named.
#[track_caller]
fn assert_in_game(talks: &[&str], files: &[(&str, &str)]) {
    let npcs: String = talks.iter().map(|talk| format!(r#"Npc(at: (0, 0), talk: ["{talk}"]),"#)).collect();
    let chest = r#"Chest(at: (1, 0), items: {"gold": 9, "ore": 1, "key": 1})"#;
    let map = format!(r#"(collision: ["..."], entities: [{npcs} {chest}])"#);
    let mut all = files.to_vec();
    for default in [("questwright.ron", MANIFEST), ("game.data.ron", DATA), ("room.map.ron", &map)] {
        all.extend(files.iter().all(|file| file.0 != default.0).then_some(default));
    }
    assert_marked(&all);
}

/// Lints one Yarn node, `A`, in that game.
#[track_caller]
fn assert_node(body: &str) {
    assert_in_game(&["A"], &[("a.yarn", &format!("title: A\n---\n{body}\n===\n"))]);
}
