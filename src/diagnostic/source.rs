//! The text of every file that was read, and places in it.

use std::ops::Range;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

/// A file in [`Sources`]. Files load in parallel, so the number differs from run to run:
/// order by path, never by id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(u32);

/// A range of bytes in a file's decoded text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The place of something that no file holds, such as a default.
    pub const NOWHERE: Span = Span { file: FileId(u32::MAX), start: 0, end: 0 };

    /// Files are at most 256 MiB, so their offsets fit 32 bits.
    pub fn new(file: FileId, range: Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    /// Stands for a file as a whole: its first line, with nothing underlined.
    pub fn whole_file(file: FileId) -> Span {
        Span::new(file, 0..0)
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// A part of this span, by offsets from its start.
    pub fn part(self, range: Range<usize>) -> Span {
        let start = self.start as usize;
        Span::new(self.file, start + range.start..start + range.end)
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Span) -> Span {
        Span { file: self.file, start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }
}

impl Default for Span {
    fn default() -> Span {
        Span::NOWHERE
    }
}

/// A value and the place where it was written.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

impl<T> Spanned<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Spanned<U> {
        Spanned { value: convert(self.value), span: self.span }
    }
}

/// One file. A binary file, or one that could not be read, has no text.
#[derive(Debug)]
pub struct SourceFile {
    pub id: FileId,
    /// Relative to the project folder, with `/`.
    pub path: String,
    pub text: String,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.id, range)
    }

    /// The span of `slice`, which must be borrowed from this file's text.
    pub fn span_of(&self, slice: &str) -> Span {
        let start = slice.as_ptr().addr() - self.text.as_ptr().addr();
        self.span(start..start + slice.len())
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// The line and column of an offset, both from 1. Columns count characters.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_starts().partition_point(|&start| start as usize <= offset);
        let start = self.line_starts()[line - 1] as usize;
        (line, self.text[start..offset].chars().count() + 1)
    }

    /// The offset of a line and column, both from 1, kept within that line.
    pub fn offset(&self, line: usize, column: usize) -> usize {
        let range = self.line(line);
        let mut starts = self.text[range.clone()].char_indices();
        starts.nth(column.saturating_sub(1)).map_or(range.end, |(at, _)| range.start + at)
    }

    /// The bytes of a line (from 1), without its line end.
    pub fn line(&self, line: usize) -> Range<usize> {
        let start_of = |line: usize| self.line_starts().get(line).map_or(self.text.len(), |&start| start as usize);
        let start = start_of(line.saturating_sub(1));
        start..start + self.text[start..start_of(line.max(1))].trim_end_matches(['\n', '\r']).len()
    }

    pub fn line_count(&self) -> usize {
        self.line_starts().len()
    }

    /// The folder that holds this file, relative to the project folder.
    pub fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    // Built on first use: most files have no fault, and never need it.
    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect()
        })
    }
}

/// Every file of one run. Threads add to it side by side.
#[derive(Debug, Default)]
pub struct Sources {
    files: RwLock<Vec<Arc<SourceFile>>>,
}

impl Sources {
    pub fn add(&self, path: String, text: String) -> Arc<SourceFile> {
        let mut files = self.files.write().unwrap_or_else(PoisonError::into_inner);
        let id = FileId(files.len() as u32);
        let file = Arc::new(SourceFile { id, path, text, line_starts: OnceLock::new() });
        files.push(Arc::clone(&file));
        file
    }

    /// `None` for the file of [`Span::NOWHERE`].
    pub fn get(&self, id: FileId) -> Option<Arc<SourceFile>> {
        self.files.read().unwrap_or_else(PoisonError::into_inner).get(id.0 as usize).cloned()
    }

    /// Every file, ordered by path.
    pub fn all(&self) -> Vec<Arc<SourceFile>> {
        let mut files = self.files.read().unwrap_or_else(PoisonError::into_inner).clone();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files
    }

    /// `path:line`, to name a place inside a message.
    pub fn describe(&self, span: Span) -> String {
        self.get(span.file)
            .map_or_else(String::new, |file| format!("{}:{}", file.path, file.position(span.start as usize).0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_and_every_kind_of_line_end() {
        let file = Sources::default().add("a".into(), "a\r\nb\rçx\nlast".into());
        let at = |needle| file.position(file.text.find(needle).unwrap());
        assert_eq!([at("a"), at("b"), at("x"), at("l")], [(1, 1), (2, 1), (3, 2), (4, 1)]);
        assert_eq!(&file.text[file.line(1)], "a");
        assert_eq!(&file.text[file.offset(3, 2)..], "x\nlast");
        assert_eq!(file.position(999), (4, 5));
    }
}
