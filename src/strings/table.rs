//! One language's table, and which of the game's texts each of its rows translates.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Catalog, Original, formula};
use crate::diagnostic::{Code, Findings, SourceFile, Span, Spanned};
use crate::import::strings::{Column, Layout, Row};
use crate::project::{Project, tables};
use crate::script::{Language, NamespaceId};
use crate::world::{World, is_same_language};

/// Yarn Spinner puts this before a translation whose line has changed, and renews its lock.
pub const NEEDS_UPDATE: &str = "(NEEDS UPDATE)";
/// A shorter text may well be the same in two languages.
const FEWEST_WORDS_OF_A_COPY: usize = 5;

pub struct Table<'c> {
    project: &'c Project,
    pub language: &'c str,
    /// Its file, which may not exist yet.
    pub name: String,
    /// As the manifest or the Yarn project has it.
    pub path: &'c Spanned<String>,
    /// Yarn Spinner reads it too, so it may hold nothing that only questwright understands.
    pub is_yarn_spinners: bool,
    /// The texts that it is for.
    pub originals: Vec<&'c Original<'c>>,
    /// Every script that it is for was read, so a row for no line is a fault.
    pub knows_all_lines: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    /// It has no row, or no text there, or only a copy of the original.
    Untranslated,
    /// The original has changed since.
    Stale,
    Translated,
}

/// A row, and the text that it is for.
pub struct Entry<'r, 'c> {
    pub row: &'r Row<'r>,
    /// With its place among [`Table::originals`]. `None` if no text has the row's id.
    pub original: Option<(usize, &'c Original<'c>)>,
    /// As the game takes it.
    pub text: Cow<'r, str>,
    pub state: State,
}

/// What reading a table showed.
pub struct TableStatus {
    pub layout: Layout,
    /// For each of [`Table::originals`].
    pub states: Vec<State>,
    /// Every row could be read.
    pub is_whole: bool,
}

impl<'c> Table<'c> {
    /// The tables that the manifest and the Yarn projects list. Several of those may list the same table.
    pub fn all(project: &'c Project, catalog: &'c Catalog<'c>) -> Vec<Table<'c>> {
        let world = project.world();
        let mut tables = Vec::<(Table, Vec<Option<NamespaceId>>)>::new();
        for (owner, localisation) in world.localisations() {
            let Some(path) = &localisation.strings else { continue };
            let language = localisation.language.as_str();
            let name = tables::name_of(&project.files, path);
            let known = tables.iter().position(|(table, _)| table.name == name);
            let index = known.unwrap_or(tables.len());
            if known.is_none() {
                let table = Table {
                    project,
                    language,
                    name,
                    path,
                    is_yarn_spinners: false,
                    originals: Vec::new(),
                    knows_all_lines: true,
                };
                tables.push((table, Vec::new()));
            }
            let (table, scope) = &mut tables[index];
            table.is_yarn_spinners |= owner.is_some();
            scope.push(owner);
            if owner.is_none() {
                scope.extend(left_to_manifest(world, language).map(Some));
            }
        }
        tables.into_iter().map(|(table, scope)| table.covering(catalog, scope)).collect()
    }

    fn covering(mut self, catalog: &'c Catalog<'c>, mut scope: Vec<Option<NamespaceId>>) -> Table<'c> {
        let world = self.project.world();
        scope.dedup();
        self.originals = catalog.originals.iter().filter(|original| scope.contains(&original.namespace())).collect();
        // Two Yarn projects may hold one script.
        if scope.len() > 1 {
            let mut seen = FxHashSet::default();
            self.originals.retain(|original| original.yarn.is_none() || seen.insert(original.span));
        }
        self.knows_all_lines = scope.iter().all(|owner| match owner {
            Some(namespace) => !world.namespaces[*namespace].incomplete,
            None => world.has_all_scripts() && !world.gaps.data,
        });
        self
    }

    /// `None`, with the reason among the findings, if the file is missing or is no text.
    pub fn open(&self, findings: &mut Findings) -> Option<Arc<SourceFile>> {
        let files = &self.project.files;
        let mut own = Findings::default();
        let lister = files.sources().get(self.path.span.file)?;
        let name = files.locate(&lister, &self.path.value, self.path.span, &mut own);
        for finding in own {
            let has_no_hint = finding.help.as_ref().is_some_and(|help| help.starts_with("add "));
            let finding = findings.push(finding);
            if has_no_hint {
                finding.help("mend the path, or run `questwright strings --update` to write the table");
            }
        }
        match files.text(&name?) {
            Ok(source) => Some(source),
            Err(unreadable) => {
                findings.extend(files.findings().into_iter().filter(|each| each.span.file == unreadable.id));
                None
            }
        }
    }

    pub fn read(&self, findings: &mut Findings, visit: impl FnMut(Entry<'_, 'c>)) -> Option<TableStatus> {
        self.read_source(&*self.open(findings)?, findings, visit)
    }

    pub fn read_source(
        &self,
        source: &SourceFile,
        findings: &mut Findings,
        mut visit: impl FnMut(Entry<'_, 'c>),
    ) -> Option<TableStatus> {
        let layout = match Layout::of(source) {
            Ok(layout) => layout,
            Err(fault) => {
                findings.push(*fault);
                return None;
            }
        };
        let mut states = vec![State::Untranslated; self.originals.len()];
        let mut rows = vec![None; self.originals.len()];
        let mut unreadable = Findings::default();
        let mut next = 0;
        let places = OnceCell::new();
        layout.rows(source, &mut unreadable, |row| {
            let id = row.cell(Column::Id).trim();
            // Most rows follow the order of the scripts.
            let is_next = self.originals.get(next).is_some_and(|original| original.id.as_deref() == Some(id));
            let place = if is_next { Some(next) } else { places.get_or_init(|| self.places()).get(id).copied() };
            let text = if self.is_yarn_spinners { row.text() } else { formula::without_apostrophe(row.text()) };
            let mut entry = Entry { row, original: None, text, state: State::Untranslated };
            if let Some(place) = place {
                if let Some(first) = rows[place] {
                    return report_repeat(id, row.span, first, findings);
                }
                entry.state = self.state_of(self.originals[place], &entry.text, row.cell(Column::Lock).trim());
                entry.original = Some((place, self.originals[place]));
                states[place] = entry.state;
                rows[place] = Some(row.span);
                next = place + 1;
            }
            visit(entry);
        });
        let is_whole = unreadable.is_empty();
        findings.extend(unreadable);
        Some(TableStatus { layout, states, is_whole })
    }

    fn places(&self) -> FxHashMap<&str, usize> {
        let ids = self.originals.iter().enumerate().filter_map(|(place, each)| Some((each.id.as_deref()?, place)));
        ids.rev().collect()
    }

    /// A row with no lock is taken to be current.
    fn state_of(&self, original: &Original, text: &str, lock: &str) -> State {
        let is_copy = || {
            let base = Language::of(self.project.world().base_language(original.namespace()));
            base != Language::of(self.language) && original.words() >= FEWEST_WORDS_OF_A_COPY
        };
        let mut words = text.trim_start();
        // Each of Yarn Spinner's updates may add the mark again.
        while let Some(rest) = words.strip_prefix(NEEDS_UPDATE) {
            words = rest.trim_start();
        }
        if words.is_empty() || text == original.template && is_copy() {
            State::Untranslated
        } else if text.starts_with(NEEDS_UPDATE) || !lock.is_empty() && !original.lock.is_written_as(lock) {
            State::Stale
        } else {
            State::Translated
        }
    }
}

/// The manifest's table also takes the Yarn projects that have none of their own for its language.
fn left_to_manifest<'w>(world: &'w World, language: &'w str) -> impl Iterator<Item = NamespaceId> + 'w {
    world.namespaces.iter().filter_map(move |(id, namespace)| {
        let mut own = namespace.languages.localisations.iter();
        let has_table = own.any(|each| each.strings.is_some() && is_same_language(&each.language, language));
        (!has_table && !is_same_language(world.base_language(Some(id)), language)).then_some(id)
    })
}

fn report_repeat(id: &str, span: Span, first: Span, findings: &mut Findings) {
    findings
        .add(Code::FileDuplicateId, span, format!("two rows have the id `{id}`"))
        .related(first, "the first is here")
        .help("delete one of them");
}
