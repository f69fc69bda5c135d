//! The record of the files that this tool wrote into a folder.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::names::stays_inside;
use crate::import::files::read_limited;

pub const RECORD: &str = ".questwright-output";

const HEADING: &str =
    "# The files that questwright wrote here. It replaces and removes no others, so keep this list.\n";

/// One line of the record. While a file is being replaced, it has one for each version.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub name: String,
    pub job: String,
    pub digest: String,
}

pub type Record = BTreeSet<Entry>;

pub fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].to_owned()
}

/// Empty if there is none. A line that makes no sense is skipped, which only makes the tool more careful.
pub fn read(folder: &Path) -> io::Result<Record> {
    let bytes = match read_limited(&folder.join(RECORD)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        result => result?,
    };
    let entry = |line: &str| {
        let (digest, rest) = line.split_once(' ').filter(|(digest, _)| *digest != "#")?;
        let (job, name) = rest.split_once(' ').filter(|(_, name)| stays_inside(name))?;
        Some(Entry { name: name.to_owned(), job: job.to_owned(), digest: digest.to_owned() })
    };
    Ok(String::from_utf8_lossy(&bytes).lines().filter_map(entry).collect())
}

pub fn text(record: &Record) -> String {
    let lines = record.iter().map(|Entry { name, job, digest }| format!("{digest} {job} {name}\n"));
    std::iter::once(HEADING.to_owned()).chain(lines).collect()
}

/// Takes out of `names`, which are relative to `root`, the files that this tool wrote into an output folder.
pub fn drop_written(root: &Path, names: &mut Vec<String>) {
    let mut folders = FxHashSet::from_iter([""]);
    for name in names.iter() {
        // The file's folders, from the innermost outwards. Once one is in the set, so are those around it.
        for (end, _) in name.rmatch_indices('/') {
            if !folders.insert(&name[..=end]) {
                break;
            }
        }
    }
    let written_in = |folder| {
        let record = read(&root.join(folder)).unwrap_or_default();
        record.into_iter().map(move |entry| format!("{folder}{}", entry.name))
    };
    let written: FxHashSet<String> = folders.into_iter().flat_map(written_in).collect();
    names.retain(|name| !written.contains(name));
}
