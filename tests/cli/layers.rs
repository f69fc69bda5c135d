//! The repository keeps its own promises: the order of its folders, and the examples in its manual.

use std::path::{Path, PathBuf};

use crate::support::{Game, NOTHING};

/// A folder may use those of the rows above it.
const LAYERS: [&[&str]; 11] = [
    &["diagnostic"],
    &["script"],
    &["world"],
    &["import"],
    &["project"],
    &["engine", "atlas"],
    &["rules", "play"],
    &["prove"],
    &["draw"],
    &["package"],
    &["cli"],
];

fn layer(folder: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&folder))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path())
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let files = entries(folder).flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|ending| ending == "rs")).collect()
}

/// The first word of what follows `crate::`, or of each part of a `{…}` group. An empty one stands for the unknown.
fn folders_named(path: &str) -> impl Iterator<Item = &str> {
    let parts = path.strip_prefix('{').map_or(vec![path], |group| group.split(',').collect());
    parts.into_iter().map(|part| part.trim().split(|c: char| !c.is_alphanumeric()).next().unwrap())
}

#[test]
fn a_folder_uses_only_those_before_it() {
    let mut breaches = Vec::new();
    for folder in entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).filter(|path| path.is_dir()) {
        let name = folder.file_name().unwrap().to_str().unwrap();
        let own = layer(name).unwrap_or_else(|| panic!("`{name}` has no layer"));
        for file in rust_files(&folder) {
            let text = std::fs::read_to_string(&file).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            for path in code.flat_map(|line| line.split("crate::").skip(1)) {
                if folders_named(path).any(|used| used != name && layer(used).is_none_or(|used| used >= own)) {
                    breaches.push(format!("{}: crate::{path}", file.display()));
                }
            }
        }
    }
    assert_eq!(breaches, NOTHING);
}

fn ron_blocks(page: &str) -> impl Iterator<Item = &str> {
    page.split("```ron").skip(1).map(|rest| rest.split("```").next().unwrap())
}

#[test]
fn the_examples_of_the_manual_make_a_game_that_is_won() {
    let names = ["questwright.ron", "a.data.ron", "quay.map.ron", "mara.talk.ron", "beacon.quest.ron", "a.play.ron"];
    let playthrough = ron_blocks(include_str!("../../docs/play.md")).take(1);
    let blocks: Vec<_> = ron_blocks(include_str!("../../docs/content.md")).chain(playthrough).collect();
    assert_eq!(blocks.len(), names.len());
    let game = Game::new(&names.into_iter().zip(blocks).collect::<Vec<_>>());
    assert_eq!(game.findings("check"), NOTHING);
    assert_eq!(game.json("simulate")["playthroughs"][0]["passed"], true, "{:?}", game.messages("simulate"));
}
