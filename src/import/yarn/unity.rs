//! Reads Unity's `.meta` files, in which a Yarn project from before Yarn Spinner 2.3 lists its scripts.

use rustc_hash::FxHashSet;

use crate::import::Files;

/// The guids under `sourceScripts`; `None` if the project has no such list.
pub fn source_guids(project: &str, files: &Files) -> Option<FxHashSet<String>> {
    let meta = files.peek(&format!("{project}.meta"), u64::MAX)?;
    let entries =
        meta.split_once("sourceScripts:")?.1.lines().skip(1).take_while(|line| line.trim_start().starts_with('-'));
    Some(entries.filter_map(guid_in).collect::<FxHashSet<_>>()).filter(|guids| !guids.is_empty())
}

/// What Unity calls the asset in this file.
pub fn guid_of(name: &str, files: &Files) -> Option<String> {
    guid_in(&files.peek(&format!("{name}.meta"), u64::MAX)?)
}

fn guid_in(text: &str) -> Option<String> {
    Some(text.split_once("guid:")?.1.trim_start().chars().take_while(char::is_ascii_hexdigit).collect())
}
