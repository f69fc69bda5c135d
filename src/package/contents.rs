//! The files of a package, and the index of their hashes.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::form::{Entry, FORMAT, Index};
use crate::diagnostic::Error;
use crate::import::files::LARGEST_FILE;
use crate::output::OutputFile;

/// The most bytes that a package's files may have together, as an archive may swell.
const LARGEST_PACKAGE: u64 = 2 << 30;
/// Each level of a script is up to four levels of JSON, and the file's own come on top.
const DEEPEST_JSON: usize = 5 * crate::script::DEEPEST_NESTING;

/// Every file that the index lists, each checked against its hash.
pub struct Contents {
    /// For messages.
    pub path: PathBuf,
    pub files: BTreeMap<String, Vec<u8>>,
}

fn entry(bytes: &[u8]) -> Entry {
    Entry { bytes: bytes.len() as u64, blake3: blake3::hash(bytes).to_hex().to_string() }
}

pub fn index_of(files: &[OutputFile]) -> OutputFile {
    let files = files.iter().map(|file| (file.name.clone(), entry(&file.bytes))).collect();
    OutputFile::new(Index::FILE, format!("{:#}\n", serde_json::json!(Index { format: FORMAT, files })))
}

impl Contents {
    /// `read` gives one file of the package, and fails on one that is past the size limit.
    pub fn read(path: &Path, mut read: impl FnMut(&str) -> io::Result<Vec<u8>>) -> Result<Contents, Error> {
        let mut contents = Contents { path: path.to_owned(), files: BTreeMap::new() };
        let mut fetch = |name: &str| {
            read(name).map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => "is missing".to_owned(),
                _ => format!("cannot be read: {error}"),
            })
        };
        let index = fetch(Index::FILE).and_then(|bytes| parse_index(&bytes));
        for (name, expected) in index.map_err(|fault| contents.refuse(Index::FILE, fault))?.files {
            let bytes = fetch(&name).map_err(|fault| contents.refuse(&name, fault))?;
            let found = entry(&bytes);
            if (found.bytes, found.blake3) != (expected.bytes, expected.blake3) {
                return Err(contents.refuse(&name, format!("does not match its hash in `{}`", Index::FILE)));
            }
            contents.files.insert(name, bytes);
        }
        Ok(contents)
    }

    /// `fault` continues a sentence that starts with the file's name.
    pub fn refuse(&self, file: &str, fault: impl Into<String>) -> Error {
        Error::Package { path: self.path.clone(), file: file.to_owned(), fault: fault.into() }
    }

    pub fn file(&self, name: &str) -> Result<&[u8], Error> {
        let unlisted = || self.refuse(name, format!("is needed, but `{}` does not list it", Index::FILE));
        self.files.get(name).map(Vec::as_slice).ok_or_else(unlisted)
    }

    pub fn json<T: DeserializeOwned>(&self, name: &str) -> Result<T, Error> {
        parse(self.file(name)?).map_err(|fault| self.refuse(name, fault))
    }
}

fn parse_index(bytes: &[u8]) -> Result<Index, String> {
    // A later format may have another shape, so its number is read first.
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    check_format(parse::<Versioned>(bytes)?.format)?;
    let index: Index = parse(bytes)?;
    let leaves =
        |name: &&String| name.split('/').any(|part| matches!(part, "" | "." | "..") || part.contains(['\\', ':']));
    if let Some(name) = index.files.keys().find(leaves) {
        return Err(format!("lists `{name}`, which lies outside the package"));
    }
    let sizes = index.files.values().map(|entry| entry.bytes);
    if sizes.clone().any(|bytes| bytes > LARGEST_FILE) || sizes.sum::<u64>() > LARGEST_PACKAGE {
        return Err(format!(
            "lists more than {} MiB in one file, or {} GiB in all",
            LARGEST_FILE >> 20,
            LARGEST_PACKAGE >> 30
        ));
    }
    Ok(index)
}

pub fn check_format(format: u32) -> Result<(), String> {
    if format == FORMAT {
        Ok(())
    } else {
        Err(format!("has format {format}, and this release of questwright reads format {FORMAT}"))
    }
}

/// Serde's own limit on nesting is lower than what content may have.
fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    if depth(bytes) > DEEPEST_JSON {
        return Err(format!("nests more than {DEEPEST_JSON} deep"));
    }
    let mut reader = serde_json::Deserializer::from_slice(bytes);
    reader.disable_recursion_limit();
    let value = T::deserialize(&mut reader).and_then(|value| reader.end().map(|()| value));
    value.map_err(|error| format!("does not fit the format: {error}"))
}

fn depth(json: &[u8]) -> usize {
    let mut depth = 0_usize;
    let mut deepest = 0;
    let mut in_string = false;
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => {
                bytes.next();
            }
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}
