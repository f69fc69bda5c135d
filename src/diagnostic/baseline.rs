//! The baseline file: the faults that a project already had, so that only new ones fail a run.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Error;

const FORMAT: u32 = 1;

/// How many faults of each key are known.
#[derive(Debug, Default, PartialEq)]
pub struct Baseline(BTreeMap<Key, usize>);

/// What a fault is known by. It has no line, which would change with every edit above it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Key {
    /// Relative to the project folder, with `/`.
    pub file: String,
    pub code: String,
    /// What the fault is about, such as a node and the name that is unknown in it.
    pub item: String,
}

/// The faults that `--baseline` hides.
#[derive(Deserialize, JsonSchema)]
#[serde(rename = "Baseline")]
pub struct BaselineFile {
    #[schemars(range(min = 1, max = FORMAT))]
    format: u32,
    /// Ordered by file, code and item.
    faults: Vec<Entry>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Entry {
    #[serde(flatten)]
    key: Key,
    /// How many such faults are known.
    count: usize,
}

impl Baseline {
    /// `path` is only for the error.
    pub fn parse(text: &str, path: &Path) -> Result<Baseline, Error> {
        let refuse = |cause: String| Error::Usage(format!("`{}` is not a usable baseline: {cause}", path.display()));
        if text.trim().is_empty() {
            return Ok(Baseline::default());
        }
        if let Some(line) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
            return Err(refuse(format!(
                "a merge conflict was left at line {}; keep the entries of both sides",
                line + 1
            )));
        }
        // A later format may have another shape, so its number is read first.
        let value: serde_json::Value = serde_json::from_str(text).map_err(|error| refuse(error.to_string()))?;
        if let Some(format) = value["format"].as_u64().filter(|&format| format > FORMAT.into()) {
            return Err(refuse(format!(
                "it has format {format}, and this release reads format {FORMAT}; update questwright"
            )));
        }
        let file: BaselineFile = serde_json::from_str(text).map_err(|error| refuse(error.to_string()))?;
        if file.format == 0 {
            return Err(refuse("there is no format 0".into()));
        }
        let mut baseline = Baseline::default();
        // A merge may leave one key twice.
        for entry in file.faults {
            baseline.raise(entry.key, entry.count);
        }
        Ok(baseline)
    }

    /// One entry a line, so that branches which mend different faults merge by themselves.
    pub fn to_json(&self) -> String {
        let line = |(key, &count): (&Key, _)| format!("\n    {}", serde_json::json!(Entry { key: key.clone(), count }));
        let entries: Vec<String> = self.0.iter().map(line).collect();
        format!("{{\n  \"format\": {FORMAT},\n  \"faults\": [{}\n  ]\n}}\n", entries.join(","))
    }

    pub fn count(&self, key: &Key) -> usize {
        self.0.get(key).copied().unwrap_or_default()
    }

    pub fn total(&self) -> usize {
        self.0.values().fold(0, |total, &count| total.saturating_add(count))
    }

    /// Makes a key's count at least this.
    pub fn raise(&mut self, key: Key, count: usize) {
        let known = self.0.entry(key).or_default();
        *known = count.max(*known);
    }

    /// Gives each key a new count, and drops it if that is 0.
    pub fn recount(&mut self, new_count: impl Fn(&Key, usize) -> usize) {
        self.0.retain(|key, count| {
            *count = new_count(key, *count);
            *count > 0
        });
    }
}
