//! Each folder of `src/` uses only those that ARCHITECTURE.md allows it.

use crate::support::NOTHING;
use std::path::{Path, PathBuf};

/// A folder may use those of the rows above it.
const LAYERS: [&[&str]; 15] = [
    &["diagnostic"],
    &["script"],
    &["world"],
    &["import"],
    &["output"],
    &["project"],
    &["silencing", "init", "strings"],
    &["engine", "atlas"],
    &["rules", "play"],
    &["playtest"],
    &["prove"],
    &["draw"],
    &["report"],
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
