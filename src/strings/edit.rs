//! A change to one of the author's files, which leaves every other byte of it as it is.

use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Error, SourceFile, counted};
use crate::import::Files;
use crate::import::files::read_limited;
use crate::import::text::{decode, encode_like};
use crate::output::{replace, write_atomic};

/// Without it, Excel takes a table for one in the computer's own code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Edit {
    /// The text that is changed. For a new file, it is what that starts from.
    pub source: Arc<SourceFile>,
    pub is_new: bool,
    /// Ranges that do not overlap, and what takes the place of each.
    pub replacements: Vec<(Range<usize>, String)>,
    pub change: Change,
}

/// What `--tag` or `--update` does to one file.
#[derive(Clone, Default, serde::Serialize, schemars::JsonSchema)]
#[serde(rename = "StringsChange")]
pub struct Change {
    pub file: String,
    /// Lines of a script that get an id.
    pub tagged: usize,
    /// Rows of a table.
    pub added: usize,
    pub refreshed: usize,
    /// Those with no translation, whose lines are gone.
    pub removed: usize,
}

impl Change {
    /// "3 rows added, 1 row refreshed".
    pub fn summary(&self) -> String {
        let rows = [(self.added, "added"), (self.refreshed, "refreshed"), (self.removed, "removed")];
        let all = [(self.tagged, "line", "tagged")].into_iter().chain(rows.map(|(count, done)| (count, "row", done)));
        let parts: Vec<String> = all
            .filter(|each| each.0 > 0)
            .map(|(count, noun, done)| format!("{} {done}", counted(count, noun)))
            .collect();
        if parts.is_empty() { "no rows yet".to_owned() } else { parts.join(", ") }
    }
}

impl Edit {
    /// Of several texts for one place, the earlier comes first.
    pub fn text(&self) -> String {
        let mut replacements: Vec<_> = self.replacements.iter().collect();
        replacements.sort_by_key(|(range, _)| (range.start, range.end));
        let mut text = String::with_capacity(self.source.text.len());
        let mut done = 0;
        for (range, replacement) in replacements {
            text.extend([&self.source.text[done..range.start], replacement]);
            done = range.end;
        }
        text + &self.source.text[done..]
    }

    pub fn write(&self, files: &Files) -> Result<(), Error> {
        let path = files.path(&self.source.path);
        if self.is_new {
            return write_atomic(&path, [BYTE_ORDER_MARK, &self.text()].concat().as_bytes());
        }
        let bytes = read_limited(&path).map_err(Error::io("read", &path))?;
        if decode(bytes.clone()).ok().is_none_or(|now| now != self.source.text) {
            return Err(Error::Usage(format!("`{}` has changed meanwhile: run the command again", path.display())));
        }
        replace(&path, &encode_like(&bytes, &self.text()))
    }
}
