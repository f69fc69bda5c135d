//! `atlas.ron`: the data of `atlas.json`, for Rust engines.

use ron::ser::{PrettyConfig, to_string_pretty};

use crate::atlas::index::Index;
use crate::output::OutputFile;

pub fn files(index: &Index) -> Vec<OutputFile> {
    let text = to_string_pretty(index, PrettyConfig::new().depth_limit(2).new_line("\n"));
    vec![OutputFile::new("atlas.ron", text.expect("the index is plain data") + "\n")]
}
