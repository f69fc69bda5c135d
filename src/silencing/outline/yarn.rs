//! The outline of Yarn. Among headers an item is the whole node; in a body it is one statement with
//! all that belongs to it.

use std::mem::take;
use std::ops::Range;

use super::{OpenItem, Outline};
use crate::diagnostic::SourceFile;

struct Line<'a> {
    range: Range<usize>,
    indent: usize,
    /// Trimmed, and without its comment.
    code: &'a str,
    comment: Option<Range<usize>>,
}

pub fn outline(source: &SourceFile) -> Outline {
    let lines: Vec<Line> = (1..=source.line_count()).map(|number| Line::new(source, number)).collect();
    let mut outline = Outline::default();
    for (index, node) in lines.split_inclusive(|line| line.code.starts_with("===")).enumerate() {
        let (headers, body) = node.split_at(node.iter().position(|line| line.code == "---").unwrap_or(node.len()));
        let comments = headers.iter().filter_map(|line| line.comment.clone()).collect();
        let mut item = OpenItem { start: node[0].range.start, comments, leads_file: index == 0, name: None };
        for (_, title) in
            headers.iter().filter_map(|line| line.code.split_once(':')).filter(|(key, _)| key.trim() == "title")
        {
            item.offer_name("id", title.trim());
        }
        outline.close(item, node[node.len() - 1].range.end);
        add_statements(&mut outline, body);
    }
    outline
}

fn add_statements(outline: &mut Outline, body: &[Line]) {
    let mut comments = Vec::new();
    for (index, line) in body.iter().enumerate() {
        if !comments.is_empty() && !line.code.is_empty() && !line.code.starts_with("===") {
            let item = OpenItem { start: line.range.start, comments: take(&mut comments), ..OpenItem::default() };
            outline.close(item, last_line(line, &body[index + 1..]).range.end);
        }
        comments.extend(line.comment.clone());
    }
}

/// Where the statement that starts at `first` ends.
fn last_line<'a>(first: &'a Line<'a>, later: &'a [Line<'a>]) -> &'a Line<'a> {
    let mut later = later.iter().filter(|line| !line.code.is_empty());
    let last = if first.nesting() > 0 {
        let mut depth = 1;
        later.find(|line| {
            depth += line.nesting();
            depth == 0
        })
    } else if first.code.starts_with("->") || first.code.starts_with("=>") {
        later.take_while(|line| line.indent > first.indent).last()
    } else {
        None
    };
    last.unwrap_or(first)
}

impl Line<'_> {
    fn new(source: &SourceFile, number: usize) -> Line<'_> {
        let range = source.line(number);
        let text = &source.text[range.clone()];
        let comment = comment_start(text.as_bytes());
        let blanks = text.bytes().take_while(u8::is_ascii_whitespace);
        Line {
            indent: blanks.map(|blank| if blank == b'\t' { 8 } else { 1 }).sum(),
            code: text[..comment.unwrap_or(text.len())].trim(),
            comment: comment.map(|at| range.start + at..range.end),
            range,
        }
    }

    /// 1 if the line opens a block, and -1 if it closes one.
    fn nesting(&self) -> isize {
        let command = self.code.strip_prefix("<<").unwrap_or_default().trim_start();
        match command.split(|c: char| !c.is_alphanumeric() && c != '_').next() {
            Some("if" | "once" | "enum") => 1,
            Some("endif" | "endonce" | "endenum") => -1,
            _ => 0,
        }
    }
}

/// `//` starts no comment after a `\`, or inside a command or an expression.
fn comment_start(line: &[u8]) -> Option<usize> {
    let mut at = 0;
    let mut depth = 0;
    let mut in_string = false;
    loop {
        match line.get(at..)? {
            [b'\\', ..] => at += 1,
            [b'"', ..] if depth > 0 => in_string = !in_string,
            _ if in_string => {}
            [b'/', b'/', ..] if depth == 0 => return Some(at),
            [b'<', b'<', ..] | [b'{', ..] => depth += 1,
            [b'>', b'>', ..] | [b'}', ..] if depth > 0 => depth -= 1,
            _ => {}
        }
        at += 1;
    }
}
