//! Looks for names in the game's own code, in whatever language that is.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;

use crate::import::files::read_limited;
use crate::project::discover;

const ENDINGS: &[&str] = &[
    "c", "cc", "cpp", "cs", "dart", "gd", "gml", "go", "h", "hpp", "hx", "java", "js", "json", "jsx", "kt", "lua",
    "mjs", "nim", "odin", "py", "rb", "rs", "swift", "ts", "tsx", "zig", "asset", "prefab", "unity", "tscn", "tres",
    "as", "clj", "coffee", "cxx", "fnl", "groovy", "m", "mm", "moon", "nut", "php", "scala", "svelte", "vue", "wren",
];
/// A larger file is data, or a bundle of everything.
const LARGEST: u64 = 4 << 20;

/// Those of `names` that the code has as a whole text in quotes; or, for a Yarn variable, anywhere.
pub fn named(root: &Path, names: &BTreeSet<String>) -> BTreeSet<String> {
    if names.is_empty() {
        return BTreeSet::new();
    }
    let mut walk = discover::walk(root);
    walk.filter_entry(|entry| entry.file_name() != "node_modules");
    let is_code = |entry: &ignore::DirEntry| {
        entry.path().extension().is_some_and(|ending| ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
            && entry.metadata().is_ok_and(|file| file.len() <= LARGEST)
    };
    let files: Vec<_> = walk.build().flatten().filter(is_code).collect();
    let in_file = |entry: &ignore::DirEntry| {
        let bytes = read_limited(entry.path()).unwrap_or_default();
        in_text(&String::from_utf8_lossy(&bytes), names)
    };
    files.par_iter().flat_map_iter(in_file).collect()
}

fn in_text(text: &str, names: &BTreeSet<String>) -> Vec<String> {
    // An exported map or a compiled script repeats every name of its source, the wrong ones too.
    if ["tilewidth", "layerInstances", "initialValues"].iter().any(|key| text.contains(key)) {
        return Vec::new();
    }
    let variables = text.match_indices('$').map(|(at, _)| {
        let length = text[at + 1..].find(|sign: char| !sign.is_alphanumeric() && sign != '_');
        &text[at..length.map_or(text.len(), |length| at + 1 + length)]
    });
    text.split(['"', '\'']).chain(variables).filter_map(|found| names.get(found).cloned()).collect()
}
