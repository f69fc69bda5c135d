//! Folds the diagnostics that have one cause into the first of them, for the formats that people read.

use rustc_hash::FxHashMap;

use super::{Code, Diagnostic, counted};

/// Up to this many diagnostics with one cause are each shown in full.
const FEW: usize = 3;

pub struct Folded<'a> {
    pub first: &'a Diagnostic,
    others: Vec<&'a Diagnostic>,
    /// The indices of `first` and `others` in the report.
    pub places: Vec<usize>,
}

impl Folded<'_> {
    /// Says how many others there are, and where; `None` if there are none.
    pub fn note(&self) -> Option<String> {
        let second = self.others.first()?;
        let mut files: Vec<_> = self.others.iter().map(|other| other.file()).chain([self.first.file()]).collect();
        files.sort_unstable();
        files.dedup();
        let next = second.file().zip(second.line()).map(|(file, line)| format!("; the next is {file}:{line}"));
        let places = counted(self.others.len() + 1, "place");
        let files = counted(files.len(), "file");
        Some(format!("this has the same cause in {places}, in {files}{}", next.unwrap_or_default()))
    }
}

/// What diagnostics are folded by: the finding's `cause`, or for some codes the message, which names the missing thing.
fn cause(diagnostic: &Diagnostic) -> Option<impl std::hash::Hash + Eq> {
    let finding = &diagnostic.finding;
    let names_it =
        matches!(finding.code, Code::WarpUnknownMap | Code::WarpUnknownSpot | Code::RefUnknown | Code::MapNearMiss);
    let cause = finding.cause.as_deref().or(names_it.then_some(&finding.message))?;
    Some((finding.code, diagnostic.severity(), cause))
}

pub fn folded(diagnostics: &[Diagnostic]) -> Vec<Folded<'_>> {
    let mut counts = FxHashMap::<_, usize>::default();
    for cause in diagnostics.iter().filter_map(cause) {
        *counts.entry(cause).or_default() += 1;
    }
    let mut entries = Vec::<Folded>::new();
    let mut by_cause = FxHashMap::default();
    for (place, diagnostic) in diagnostics.iter().enumerate() {
        let shared = cause(diagnostic).filter(|cause| counts[cause] > FEW);
        let known = shared.map_or(entries.len(), |cause| *by_cause.entry(cause).or_insert(entries.len()));
        match entries.get_mut(known) {
            Some(entry) => {
                entry.others.push(diagnostic);
                entry.places.push(place);
            }
            None => entries.push(Folded { first: diagnostic, others: Vec::new(), places: vec![place] }),
        }
    }
    entries
}
