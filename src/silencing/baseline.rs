//! Matches a report against a baseline, and brings a baseline up to date.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::path::Path;

use rustc_hash::FxHashMap;

use super::outline::Outline;
use crate::diagnostic::baseline::{Baseline, Key};
use crate::diagnostic::format::Results;
use crate::diagnostic::{Code, Diagnostic, Error, Report, Span, counted};
use crate::import::files::read_limited;
use crate::import::text;
use crate::project::Project;
use crate::script::normalized;

impl Baseline {
    /// A file that does not exist is an error, unless it is about to be written.
    pub fn read(path: &Path, may_be_new: bool) -> Result<Baseline, Error> {
        match read_limited(path) {
            Err(error) if error.kind() == ErrorKind::NotFound && may_be_new => Ok(Baseline::default()),
            Err(error) if error.kind() == ErrorKind::NotFound => Err(Error::Usage(format!(
                "the baseline `{}` does not exist: add `--update-baseline` to write it",
                path.display()
            ))),
            bytes => {
                let undecodable =
                    |fault: text::Undecodable| io::Error::other(format!("it is not {} text", fault.encoding));
                let text = bytes.and_then(|bytes| text::decode(bytes).map_err(undecodable));
                Baseline::parse(&text.map_err(Error::io("read", path))?, path)
            }
        }
    }

    /// Takes the known faults out of a report.
    pub fn hide(&self, report: &mut Report) {
        let mut known = vec![false; report.diagnostics().len()];
        for (key, alike) in by_key(report) {
            let (old, new) = alike.split_at(self.count(&key).min(alike.len()));
            for &index in old.iter() {
                known[index] = true;
            }
            // Faults with one key cannot be told apart. The one that is shown may be old and a hidden one new, so a
            // note points at the hidden ones.
            if let (Some(&first), Some(&surplus)) = (old.first(), new.first()) {
                let note = format!("the baseline hides {} like it, from here on", counted(old.len(), "fault"));
                let span = report.diagnostics()[first].finding.span;
                report.finding_mut(surplus).related(span, note);
            }
        }
        report.hide(&known);
    }
}

impl Project {
    /// Adds a report's faults to a baseline, and drops the entries of faults that are gone.
    ///
    /// `every_static` is the report of all the static rules, so that one command keeps the entries of another.
    pub(crate) fn update_baseline(
        &self,
        baseline: &mut Baseline,
        report: &Report,
        every_static: &Report,
        results: &Results,
    ) {
        let read: BTreeSet<String> =
            self.files.sources().all().iter().map(|source| normalized(&source.path).into()).collect();
        let played: BTreeSet<&str> = results.playthroughs().map(|(file, _)| file).collect();
        let played_all = self.world.playthroughs.iter().all(|playthrough| played.contains(playthrough.path.as_str()));
        let was_sought = |key: &Key| match Code::from_name(&key.code).map(Code::family) {
            Some("play") => played.contains(key.file.as_str()) || played_all && !played.is_empty(),
            Some("prove") => results.has_verdicts(),
            family => family.is_some(),
        };
        let is_deleted = |key: &Key| self.focus.is_none() && !self.files.path(&key.file).exists();
        let was_examined = |key: &Key| self.is_in_focus(&key.file) && read.contains(&key.file);
        let remaining = by_key(every_static);
        // While a file is broken, rules withhold some findings, in other files too. Those faults are not mended, so
        // their entries stay.
        let may_withhold = remaining.keys().any(|key| key.code.starts_with("file::") && baseline.count(key) == 0);
        baseline.recount(|key, count| {
            let is_settled = if was_examined(key) { was_sought(key) && !may_withhold } else { is_deleted(key) };
            if is_settled { count.min(remaining.get(key).map_or(0, Vec::len)) } else { count }
        });
        for (key, alike) in by_key(report) {
            baseline.raise(key, alike.len());
        }
    }
}

/// For each key, the indices of its diagnostics in the report.
fn by_key(report: &Report) -> BTreeMap<Key, Vec<usize>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    let mut outlines = FxHashMap::default();
    for (index, diagnostic) in report.diagnostics().iter().enumerate() {
        let item = diagnostic.finding.item.clone().unwrap_or_else(|| {
            let source =
                diagnostic.source.as_ref().filter(|source| diagnostic.finding.span != Span::whole_file(source.id));
            derived_item(
                diagnostic,
                source.map(|source| &*outlines.entry(source.id).or_insert_with(|| Outline::of(source))),
            )
        });
        let file = normalized(diagnostic.file().unwrap_or_default()).into_owned();
        groups.entry(Key { file, code: diagnostic.code().to_owned(), item }).or_default().push(index);
    }
    groups
}

/// The named items around a fault, then the names and tiles that its message gives. That outlasts
/// moved lines, changed counts and a reworded message.
fn derived_item(diagnostic: &Diagnostic, outline: Option<&Outline>) -> String {
    let offset = diagnostic.finding.span.start as usize;
    let around: Vec<&str> = outline.into_iter().flat_map(|outline| outline.names_around(offset)).collect();
    let mut terms = Vec::new();
    for (index, part) in diagnostic.message().split('`').enumerate() {
        if index % 2 == 1 { terms.push(part) } else { terms.extend(tiles(part)) }
    }
    terms.retain(|term| !around.contains(term));
    let parts = [around.join("/"), terms.join(" ")];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
}

fn tiles(prose: &str) -> impl Iterator<Item = &str> {
    let words = prose.split([' ', ':', '(', ')']).map(|word| word.trim_end_matches([',', '.', ';']));
    words.filter(|word| word.split_once(',').is_some_and(|(x, y)| x.parse::<i32>().is_ok() && y.parse::<i32>().is_ok()))
}
