//! Reads a table of strings in Yarn Spinner's format, also as a spreadsheet saves it.

use std::borrow::Cow;

use csv::{ByteRecord, ReaderBuilder};

use super::text::everyday_fault;
use crate::diagnostic::{Code, Finding, Findings, SourceFile, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Column {
    Language,
    Id,
    Text,
    File,
    Node,
    LineNumber,
    Lock,
    Comment,
}

pub const HEADER: &str = "language,id,text,file,node,lineNumber,lock,comment";

/// How one table is written. Its columns may be in any order, with others among them.
pub struct Layout {
    pub delimiter: u8,
    /// The place of each [`Column`].
    places: [Option<usize>; 8],
    pub width: usize,
    pub header: Span,
}

pub struct Row<'r> {
    /// Without its line end.
    pub span: Span,
    pub layout: &'r Layout,
    record: &'r ByteRecord,
}

impl Layout {
    /// A table needs only the columns `id` and `text`.
    pub fn of(source: &SourceFile) -> Result<Layout, Box<Finding>> {
        if let Some(fault) = everyday_fault(source) {
            return Err(Box::new(fault));
        }
        // Excel may be told the delimiter in a line of its own.
        let is_header = |line: &&str| !line.starts_with("sep=") && line.contains(char::is_alphabetic);
        let header = source.text.split(['\n', '\r']).find(is_header).unwrap_or(&source.text[..0]);
        let with_delimiter = |delimiter: u8| {
            let record = reader(delimiter, header).into_records().next()?.ok()?;
            let place = |name: &str| record.iter().position(|cell| cell.trim().eq_ignore_ascii_case(name));
            let mut names = HEADER.split(',');
            let places = std::array::from_fn(|_| place(names.next()?));
            place("id").and(place("text"))?;
            Some(Layout { delimiter, places, width: record.len(), header: source.span_of(header) })
        };
        [b',', b';', b'\t'].into_iter().find_map(with_delimiter).ok_or_else(|| {
            let message = "this table has no columns `id` and `text`";
            let help = format!("make its first row `{HEADER}`");
            Box::new(Finding::with_help(Code::FileSyntax, source.span_of(header), message, help))
        })
    }

    pub fn place(&self, column: Column) -> Option<usize> {
        self.places[column as usize]
    }

    /// Visits each row that is not empty. One whose cells cannot be told apart is reported instead.
    pub fn rows(&self, source: &SourceFile, findings: &mut Findings, mut visit: impl FnMut(&Row)) {
        let body = &source.text[self.header.end as usize..];
        let mut reader = reader(self.delimiter, body);
        let mut record = ByteRecord::new();
        let mut start = 0;
        // Bytes in memory, in rows of any length, cannot fail to be read.
        while reader.read_byte_record(&mut record).unwrap_or(false) {
            let end = reader.position().byte() as usize;
            let written = body[std::mem::replace(&mut start, end)..end].trim_matches(['\n', '\r']);
            let row = Row { span: source.span_of(written), layout: self, record: &record };
            match row.fault(source, written) {
                _ if record.as_slice().trim_ascii().is_empty() => {}
                Some(fault) => _ = findings.push(fault),
                None => visit(&row),
            }
        }
    }
}

fn reader(delimiter: u8, text: &str) -> csv::Reader<&[u8]> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

impl<'r> Row<'r> {
    /// Empty if the row has no such cell.
    pub fn cell(&self, column: Column) -> &'r str {
        self.layout.place(column).and_then(|place| self.record.get(place)).map_or("", as_text)
    }

    pub fn cells(&self) -> impl Iterator<Item = &'r str> {
        self.record.iter().map(as_text)
    }

    /// With one kind of line break, whichever the table has.
    pub fn text(&self) -> Cow<'r, str> {
        let text = self.cell(Column::Text);
        if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
    }

    fn fault(&self, source: &SourceFile, written: &str) -> Option<Finding> {
        let cells = self.record.len();
        let Layout { width, delimiter, .. } = *self.layout;
        let line_end = memchr::memchr2(b'\n', b'\r', written.as_bytes());
        let holds_a_row = |end: usize| written[end..].contains(&format!("{}line:", char::from(delimiter)));
        let (message, help) = if line_end.is_some_and(|end| cells != width || holds_a_row(end)) {
            let message = "a quotation mark in this row is never closed, so it takes in the next rows".to_owned();
            (message, "end the cell with `\"`, and write a quotation mark inside a cell twice".to_owned())
        } else if cells > width {
            let help = format!("put a text that holds a `{}` between quotation marks", char::from(delimiter));
            (format!("this row has {cells} cells, and the table has {width} columns"), help)
        } else {
            return None;
        };
        let first_line = source.span_of(&written[..line_end.unwrap_or(written.len())]);
        Some(Finding::with_help(Code::FileSyntax, first_line, message, help))
    }
}

/// A cell is cut from text at ASCII signs, so it is text too.
fn as_text(cell: &[u8]) -> &str {
    std::str::from_utf8(cell).unwrap_or_default()
}
