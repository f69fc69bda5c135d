//! How far each translation has come, and how much each speaker says.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::edit::Change;
use super::{Catalog, Kind, State, Table};
use crate::diagnostic::{Findings, counted};
use crate::project::Project;

/// What `strings` adds to the JSON report.
#[derive(Serialize, JsonSchema)]
#[serde(rename = "Strings")]
pub struct Progress {
    /// Every text of the game.
    pub lines: usize,
    pub words: usize,
    /// The Yarn lines that have no `#line:` tag.
    pub untagged: usize,
    pub languages: Vec<LanguageProgress>,
    /// The one with the most words first.
    pub speakers: Vec<Speaker>,
    /// With `--dry-run`, those that would be made.
    pub changes: Vec<Change>,
}

/// One for each table.
#[derive(Serialize, JsonSchema)]
pub struct LanguageProgress {
    pub language: String,
    pub file: String,
    pub lines: usize,
    pub translated: usize,
    pub stale: usize,
    pub untranslated: usize,
    /// In the originals of the stale and the untranslated lines.
    pub words_left: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Speaker {
    /// `null` for the lines that have none.
    pub name: Option<String>,
    pub lines: usize,
    pub words: usize,
}

impl LanguageProgress {
    /// With no `states`, the table could not be read.
    pub fn of(table: &Table, states: Option<Vec<State>>) -> LanguageProgress {
        let states = states.unwrap_or_else(|| vec![State::Untranslated; table.originals.len()]);
        let count = |wanted: State| states.iter().filter(|&&state| state == wanted).count();
        let left = table.originals.iter().zip(&states).filter(|(_, state)| **state != State::Translated);
        LanguageProgress {
            language: table.language.to_owned(),
            file: table.name.clone(),
            lines: states.len(),
            translated: count(State::Translated),
            stale: count(State::Stale),
            untranslated: count(State::Untranslated),
            words_left: left.map(|(original, _)| original.words()).sum(),
        }
    }
}

impl Progress {
    /// The faults that keep a table from being read go to `findings`.
    pub fn of(project: &Project, catalog: &Catalog, tables: &[Table], findings: &mut Findings) -> Progress {
        let language = |table| LanguageProgress::of(table, table.read(findings, |_| {}).map(|status| status.states));
        let languages = tables.iter().map(language).collect();
        let mut progress =
            Progress { lines: 0, words: 0, untagged: 0, languages, speakers: Vec::new(), changes: Vec::new() };
        let mut speakers = BTreeMap::<Option<String>, (usize, usize)>::new();
        let mut seen = FxHashSet::default();
        let sources = project.files.sources();
        let is_asked_for = |file| sources.get(file).is_none_or(|source| project.is_in_focus(&source.path));
        // Two Yarn projects may hold one script.
        for original in catalog.originals.iter().filter(|each| each.yarn.is_none() || seen.insert(each.span)) {
            if is_asked_for(original.span.file) {
                let words = original.words();
                progress.lines += 1;
                progress.words += words;
                progress.untagged += usize::from(original.id.is_none());
                if original.kind == Kind::Line {
                    let (lines_spoken, words_spoken) = speakers.entry(original.speaker()).or_default();
                    *lines_spoken += 1;
                    *words_spoken += words;
                }
            }
        }
        progress.speakers = speakers.into_iter().map(|(name, (lines, words))| Speaker { name, lines, words }).collect();
        progress.speakers.sort_by_key(|speaker| Reverse(speaker.words));
        progress
    }

    /// For people.
    pub fn lines(&self) -> Vec<String> {
        let speaker = |each: &Speaker| {
            [each.name.clone().unwrap_or("(no speaker)".into()), each.lines.to_string(), each.words.to_string()]
        };
        let language = |each: &LanguageProgress| {
            // Rounded down, so that 100 means all.
            let percent = (each.translated * 100).checked_div(each.lines).unwrap_or(100);
            let done = format!("{} of {} ({percent}%)", each.translated, each.lines);
            [each.language.clone(), done, each.stale.to_string(), each.words_left.to_string(), each.file.clone()]
        };
        let mut lines = columns(["Speaker", "Lines", "Words"], self.speakers.iter().map(speaker).collect());
        lines.extend(columns(
            ["Language", "Translated", "Stale", "Words left", "Table"],
            self.languages.iter().map(language).collect(),
        ));
        lines.push(format!(
            "The game has {} of text, with {}.",
            counted(self.lines, "line"),
            counted(self.words, "word")
        ));
        // Only a dry run leaves lines without the ids that its changes give them.
        if self.untagged > 0 && !self.changes.iter().any(|change| change.tagged > 0) {
            let untagged = counted(self.untagged, "line");
            lines.push(format!(
                "`questwright strings --tag` gives an id to the {untagged} with none, which no table can hold yet."
            ));
        }
        lines
    }
}

/// A table, and an empty line after it. With no rows, nothing.
fn columns<const N: usize>(headings: [&str; N], mut rows: Vec<[String; N]>) -> Vec<String> {
    if rows.is_empty() {
        return Vec::new();
    }
    rows.insert(0, headings.map(str::to_owned));
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells: Vec<String> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).chain([String::new()]).collect()
}
