//! Brings a table up to date with the game's texts. It never changes what a translation says, and never removes one.

use std::sync::Arc;

use super::edit::{Change, Edit};
use super::formula::{looks_like_formula, with_apostrophe, with_markup};
use super::table::NEEDS_UPDATE;
use super::{Entry, Original, State, Table};
use crate::diagnostic::{Code, Findings, SourceFile, Sources, Span};
use crate::import::strings::{Column, HEADER, Layout};
use crate::project::Project;

/// A row's comment shows the text that is to be translated, after one of these. The rare brackets tell it from
/// whatever else people write there.
const ORIGINAL: &str = "Original: ⟦";
const CHANGED: &str = "Changed to: ⟦";
const NOTE_END: char = '⟧';
/// Yarn Spinner lists a line's other hashtags after this.
const METADATA: &str = "Line metadata:";

/// `None` if it is up to date, or has a fault that must be mended first.
pub fn update(project: &Project, table: &Table, findings: &mut Findings) -> Option<Edit> {
    let sources = project.files.sources();
    let mut faults = Findings::default();
    let opened = table.open(&mut faults);
    let is_new = opened.is_none() && project.files.path(&table.name).symlink_metadata().is_err();
    let source = match opened {
        _ if is_new => sources.add(table.name.clone(), format!("{HEADER}\r\n")),
        opened => {
            findings.extend(std::mem::take(&mut faults));
            opened?
        }
    };
    let change = Change { file: source.path.clone(), ..Change::default() };
    let edit = Edit { source: Arc::clone(&source), is_new, replacements: Vec::new(), change };
    let mut updater =
        Updater { table, sources, edit, row_ends: vec![None; table.originals.len()], warnings: Findings::default() };
    let mut faults = Findings::default();
    let status = table.read_source(&source, &mut faults, |entry| updater.refresh(&entry));
    if let Some(status) = status.filter(|_| faults.is_empty()) {
        updater.add_rows(&status.layout);
        findings.extend(updater.warnings);
        return Some(updater.edit).filter(|edit| edit.is_new || !edit.replacements.is_empty());
    }
    findings.extend(faults);
    None
}

struct Updater<'a> {
    table: &'a Table<'a>,
    sources: &'a Sources,
    edit: Edit,
    /// For each original, where its row ends.
    row_ends: Vec<Option<usize>>,
    warnings: Findings,
}

/// The cells of one row, to be changed by their columns. A column that the table lacks is not added.
struct Cells<'l> {
    layout: &'l Layout,
    cells: Vec<String>,
}

impl Cells<'_> {
    fn get(&self, column: Column) -> &str {
        self.layout.place(column).map_or("", |place| &self.cells[place])
    }

    fn set(&mut self, column: Column, cell: impl Into<String>) {
        if let Some(place) = self.layout.place(column) {
            self.cells[place] = cell.into();
        }
    }

    fn written(&self) -> String {
        let mut writer = csv::WriterBuilder::new().delimiter(self.layout.delimiter).from_writer(Vec::new());
        let bytes = writer.write_record(&self.cells).ok().and_then(|()| writer.into_inner().ok());
        let mut row = bytes.and_then(|bytes| String::from_utf8(bytes).ok()).expect("text is written to memory");
        row.pop();
        row
    }
}

impl Updater<'_> {
    fn refresh(&mut self, entry: &Entry) {
        let span = entry.row.span;
        let layout = entry.row.layout;
        let before: Vec<String> =
            entry.row.cells().chain(std::iter::repeat("")).take(layout.width).map(str::to_owned).collect();
        let mut row = Cells { layout, cells: before.clone() };
        match entry.original {
            Some((place, original)) => {
                self.row_ends[place] = Some(span.end as usize);
                self.describe(&mut row, original, entry.state);
            }
            None if self.table.knows_all_lines && holds_no_work(&row) => return self.remove(span),
            None => {}
        }
        self.guard(&mut row, span);
        if row.cells != before {
            self.edit.replacements.push((span.range(), row.written()));
            self.edit.change.refreshed += 1;
        }
    }

    /// Removes a row, with the line end before it.
    fn remove(&mut self, row: Span) {
        let before = &self.edit.source.text[..row.start as usize];
        let start = before.len() - if before.ends_with("\r\n") { 2 } else { 1 };
        self.edit.replacements.push((start..row.end as usize, String::new()));
        self.edit.change.removed += 1;
    }

    /// Fills in where a text is, and what it says. A stale row keeps its lock, or it would pass for current.
    fn describe(&self, row: &mut Cells, original: &Original, state: State) {
        if let Some(source) = self.sources.get(original.span.file) {
            // Other tools write the same file's path from another folder.
            let file_name = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
            if file_name(row.get(Column::File)) != file_name(&source.path) {
                row.set(Column::File, with_apostrophe(&source.path));
            }
            row.set(Column::LineNumber, source.position(original.span.start as usize).0.to_string());
        }
        row.set(Column::Node, with_apostrophe(&original.owner));
        if state != State::Stale {
            row.set(Column::Lock, original.lock.to_string());
        }
        let (comment, had_note) = without_note(row.get(Column::Comment));
        let is_marked = row.get(Column::Text).starts_with(NEEDS_UPDATE);
        if had_note || state != State::Translated {
            let start = if state == State::Stale && !is_marked { CHANGED } else { ORIGINAL };
            let note = format!("{start}{}{NOTE_END} {comment}", original.template.replace(['\n', '\r', NOTE_END], " "));
            row.set(Column::Comment, note.trim_end());
        }
    }

    /// Keeps a spreadsheet from taking the text for a formula.
    fn guard(&mut self, row: &mut Cells, span: Span) {
        let text = row.get(Column::Text).to_owned();
        if !looks_like_formula(&text) {
            return;
        }
        if !self.table.is_yarn_spinners {
            row.set(Column::Text, with_apostrophe(&text));
        } else if let Some(guarded) = with_markup(&text) {
            row.set(Column::Text, guarded);
        } else {
            let message = format!("a spreadsheet takes this text for a formula, as it starts with `{}`", &text[..1]);
            let help = "that sign is part of the speaker's name: rename the speaker, or import the column as text";
            self.warnings.add(Code::TextFormula, span, message).help(help);
        }
    }

    /// Each goes after the row of the text before it.
    fn add_rows(&mut self, layout: &Layout) {
        let mut at = layout.header.end as usize;
        let line_end = line_end(&self.edit.source, layout);
        for (original, row_end) in self.table.originals.iter().zip(std::mem::take(&mut self.row_ends)) {
            at = row_end.unwrap_or(at);
            let Some(id) = original.id.as_deref().filter(|_| row_end.is_none()) else { continue };
            let mut row = Cells { layout, cells: vec![String::new(); layout.width] };
            row.set(Column::Language, with_apostrophe(self.table.language));
            row.set(Column::Id, id);
            row.set(Column::Comment, metadata(original));
            self.describe(&mut row, original, State::Untranslated);
            self.edit.replacements.push((at..at, format!("{line_end}{}", row.written())));
            self.edit.change.added += 1;
        }
    }
}

fn metadata(original: &Original) -> String {
    let hashtags = original.yarn.and_then(|(_, line)| line.tags.as_ref()).map_or(&[][..], |tags| &tags.others);
    if hashtags.is_empty() { String::new() } else { format!("{METADATA} {}", hashtags.join(" ")) }
}

fn line_end(source: &SourceFile, layout: &Layout) -> &'static str {
    let after_header = &source.text[layout.header.end as usize..];
    ["\r\n", "\r"].into_iter().find(|end| after_header.starts_with(end)).unwrap_or("\n")
}

/// A comment less the note that shows the original, and whether it had one.
fn without_note(comment: &str) -> (String, bool) {
    let start = [ORIGINAL, CHANGED].into_iter().filter_map(|start| comment.find(start)).min();
    match start.and_then(|start| Some((&comment[..start], comment[start..].split_once(NOTE_END)?.1))) {
        Some((before, after)) => ([before.trim(), after.trim()].join(" ").trim().to_owned(), true),
        None => (comment.trim().to_owned(), false),
    }
}

/// Whether a row has an id, and nothing that a person wrote.
fn holds_no_work(row: &Cells) -> bool {
    let comment = without_note(row.get(Column::Comment)).0;
    let mut rest = Cells { layout: row.layout, cells: row.cells.clone() };
    for column in
        [Column::Language, Column::Id, Column::File, Column::Node, Column::LineNumber, Column::Lock, Column::Comment]
    {
        rest.set(column, "");
    }
    row.get(Column::Id).contains(':')
        && (comment.is_empty() || comment.starts_with(METADATA))
        && rest.cells.iter().all(|cell| cell.trim().is_empty())
}
