//! Reads one `.yarn` file into nodes. What spans files (groups, smart variables, visits) is left for later.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{Body, lower_body};
use super::hidden::Condition;
use super::lexer::{Command, Lexer};
use super::line::Guard;
use crate::diagnostic::{Code, Findings, SourceFile, Span, Spanned};
use crate::import::text::everyday_fault;
use crate::script::{Dialect, Expr, ExprKind, Host, Snippet, normalized, parse_expr};
use crate::world::{Declaration, Enum, Instruction};

#[derive(Clone, Default)]
pub struct YarnFile<'a> {
    pub nodes: Vec<Passage>,
    pub declarations: Vec<Declaration>,
    pub enums: Vec<Enum>,
    pub tags: Vec<LineTag<'a>>,
    /// Each use of something that Yarn 2 lacks, named in the plural.
    pub yarn3_features: Vec<Spanned<&'static str>>,
    /// A fault may have hidden a declaration.
    pub incomplete: bool,
    /// A fault may have hidden a node too.
    pub lacks_titles: bool,
}

impl YarnFile<'_> {
    pub fn unreadable() -> Self {
        YarnFile { incomplete: true, lacks_titles: true, ..YarnFile::default() }
    }

    /// Whether every jump stays among its own nodes.
    pub fn is_self_contained(&self) -> bool {
        let titles: FxHashSet<&str> = self.nodes.iter().map(|node| node.title.value.as_str()).collect();
        self.nodes.iter().flat_map(|node| &node.body.code).all(|instruction| match instruction {
            Instruction::Jump(target) | Instruction::Detour(target) => titles.contains(target.name.as_str()),
            _ => true,
        })
    }
}

/// A node as it was written.
#[derive(Clone)]
pub struct Passage {
    pub title: Spanned<String>,
    /// Its title; in a node group, also what tells it from the others.
    pub id: String,
    pub subtitle: Option<Spanned<String>>,
    /// Only a member of a node group has one.
    pub when: Option<Condition>,
    /// From `tracking: always` or `tracking: never`.
    pub tracked: Option<bool>,
    pub body: Body,
    pub broken: bool,
}

/// A `#line:` or `#shadow:` tag.
#[derive(Clone)]
pub struct LineTag<'a> {
    pub id: &'a str,
    pub span: Span,
    pub is_shadow: bool,
    /// The words of its line.
    pub written: &'a str,
    pub is_computed: bool,
}

/// What the steps of reading one file share. Every `&str` that it is handed is borrowed from that file.
pub struct Reader<'a> {
    source: &'a SourceFile,
    pub host: &'a Host,
    pub findings: Findings,
    pub declarations: Vec<Declaration>,
    pub enums: Vec<Enum>,
    pub tags: Vec<LineTag<'a>>,
    yarn3_features: Vec<Spanned<&'static str>>,
    /// Whether the current node has a fault that leaves its flow unknown.
    pub broken: bool,
}

impl<'a> Reader<'a> {
    pub fn span(&self, text: &str) -> Span {
        self.source.span_of(text)
    }

    pub fn snippet(&self, text: &'a str) -> Snippet<'a> {
        Snippet::verbatim(text, self.span(text))
    }

    pub fn name(&self, text: &str) -> Spanned<String> {
        Spanned { value: normalized(text).into_owned(), span: self.span(text) }
    }

    pub fn needs_yarn3(&mut self, at: &str, feature: &'static str) {
        self.yarn3_features.push(Spanned { value: feature, span: self.span(at) });
    }

    pub fn fault(&mut self, at: &str, message: impl Into<String>, help: impl Into<String>) {
        self.fault_at(self.span(at), message, help);
    }

    pub fn fault_at(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.findings.add(Code::FileSyntax, span, message).help(help);
        self.broken = true;
    }

    /// The command that `text` starts with, and what follows it.
    pub fn command(&mut self, text: &'a str) -> Option<(Command<'a>, &'a str)> {
        let found = Command::split(text);
        if found.is_none() {
            self.fault(text.trim_end(), "this command is never closed", "end it with `>>` on the same line");
        }
        found
    }

    pub fn expression(&mut self, text: &'a str) -> Expr {
        parse_expr(&self.snippet(text), Dialect::Yarn, &mut self.findings)
    }

    /// The expression after a command's keyword.
    pub fn argument(&mut self, command: Command<'a>) -> Expr {
        if !command.rest.is_empty() {
            return self.expression(command.rest);
        }
        let span = self.span(command.keyword);
        self.findings
            .add(Code::ExprSyntax, span, format!("`{}` needs an expression", command.keyword))
            .help("write one after it, such as `$met_before`");
        Expr::new(ExprKind::Invalid, span)
    }
}

#[derive(Default)]
struct Headers<'a> {
    first: Option<&'a str>,
    title: Option<&'a str>,
    subtitle: Option<&'a str>,
    tracked: Option<bool>,
    /// One for each `when` header.
    guards: Vec<Guard>,
}

pub fn read_script<'a>(source: &'a SourceFile, host: &'a Host) -> (YarnFile<'a>, Findings) {
    // Such a file gets one finding, not one for each line.
    if let Some(fault) = everyday_fault(source) {
        return (YarnFile::unreadable(), Findings::from_iter([fault]));
    }
    let mut reader = Reader {
        source,
        host,
        findings: Findings::default(),
        declarations: Vec::new(),
        enums: Vec::new(),
        tags: Vec::new(),
        yarn3_features: Vec::new(),
        broken: false,
    };
    let mut lines = lines(&source.text);
    let mut nodes = Vec::<Passage>::new();
    let mut incomplete = false;
    let mut members = FxHashMap::default();
    while let Some(headers) = read_headers(&mut lines, &mut reader) {
        nodes.extend(read_node(headers, &mut lines, &mut members, &mut reader));
        incomplete |= std::mem::take(&mut reader.broken);
    }
    let Reader { declarations, enums, tags, yarn3_features, findings, broken, .. } = reader;
    let is_title = |line: &&str| line.trim_start().to_ascii_lowercase().starts_with("title");
    let lacks_titles = broken
        || incomplete
            && (self::lines(&source.text).filter(is_title).count() != nodes.len()
                || source.text.matches("---").count() != nodes.len()
                || !nodes.iter().all(|node| is_name(&node.title.value)));
    (
        YarnFile { nodes, declarations, enums, tags, yarn3_features, incomplete: incomplete || broken, lacks_titles },
        findings,
    )
}

/// Lines may end in `\n`, `\r\n` or `\r`.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = memchr::memchr2(b'\n', b'\r', text.as_bytes());
        rest = end.map(|end| &text[end + if text[end..].starts_with("\r\n") { 2 } else { 1 }..]);
        Some(&text[..end.unwrap_or(text.len())])
    })
}

/// Reads up to and including the `---`. `None` at the end of the file.
fn read_headers<'a>(lines: &mut impl Iterator<Item = &'a str>, reader: &mut Reader<'a>) -> Option<Headers<'a>> {
    let mut headers = Headers::default();
    for line in lines.map(str::trim) {
        if line.starts_with("---") {
            headers.first.get_or_insert(line);
            return Some(headers);
        }
        if line.is_empty() || line.starts_with("//") || line.starts_with('#') && headers.first.is_none() {
            continue;
        }
        headers.first.get_or_insert(line);
        match line.split_once(':').map(|(key, value)| (key.trim_end(), without_comment(value))) {
            Some((key, value)) if is_name(key) => read_header(key, value, &mut headers, reader),
            _ if reader.broken => {}
            _ => reader.fault(line, "expected a header such as `title: Name`", "dialogue goes between `---` and `===`"),
        }
    }
    if let Some(first) = headers.first.filter(|_| !reader.broken) {
        reader.fault(first, "this node has no body", "add a `---` line, the dialogue, and a `===` line");
    }
    None
}

fn without_comment(value: &str) -> &str {
    let is_outside_quotes = |&at: &usize| value[..at].matches('"').count().is_multiple_of(2);
    let comment = value.match_indices("//").map(|(at, _)| at).take(64).find(is_outside_quotes);
    value[..comment.unwrap_or(value.len())].trim()
}

/// As lenient as Yarn 2, which also took dots, dashes and leading digits.
pub fn is_name(text: &str) -> bool {
    !text.is_empty() && !text.contains(|sign: char| sign.is_whitespace() || "<>[]{}|:#$\"".contains(sign))
}

fn read_header<'a>(key: &'a str, value: &'a str, headers: &mut Headers<'a>, reader: &mut Reader<'a>) {
    match key {
        "title" if headers.title.is_some() => reader.fault(key, "this node has two titles", "remove one of them"),
        "title" => {
            if !is_name(value) {
                let at = if value.is_empty() { key } else { value };
                reader.fault(at, format!("`{value}` cannot be a node's title"), "use letters, digits and `_`");
            }
            headers.title = Some(value);
        }
        "subtitle" => headers.subtitle = Some(value).filter(|value| !value.is_empty()),
        "tracking" if matches!(value, "always" | "never") => headers.tracked = Some(value == "always"),
        "when" if value == "always" => headers.guards.push(Guard::default()),
        "when" => {
            let once = Some(Command::new(value)).filter(|command| command.keyword == "once");
            let guard = once.and_then(|once| Guard::read(once, reader)).unwrap_or_else(|| Guard {
                condition: Some(reader.argument(Command { whole: value, keyword: key, rest: value })),
                once: None,
            });
            headers.guards.push(guard);
        }
        _ => {}
    }
}

/// `members` counts this file's members of each node group so far.
fn read_node<'a>(
    headers: Headers<'a>,
    lines: &mut impl Iterator<Item = &'a str>,
    members: &mut FxHashMap<&'a str, usize>,
    reader: &mut Reader<'a>,
) -> Option<Passage> {
    let first = headers.first?;
    if headers.title.is_none() && !reader.broken {
        reader.fault(first, "this node has no title", "add a header such as `title: Start`");
    }
    let mut lexer = Lexer::default();
    let is_closed = lines.any(|line| {
        let is_end = line.trim_start().starts_with("===");
        if !is_end {
            lexer.line(line, reader);
        }
        is_end
    });
    if !is_closed {
        reader.fault(headers.title.unwrap_or(first), "this node is never closed", "end it with a `===` line");
    }
    let written = headers.title?;
    let title = reader.name(written);
    let id = match headers.subtitle {
        _ if headers.guards.is_empty() => title.value.clone(),
        Some(subtitle) => format!("{}.{}", title.value, normalized(subtitle)),
        None => {
            let number = members.entry(written).and_modify(|count| *count += 1).or_insert(1);
            format!("{} ({} #{number})", title.value, reader.source.path)
        }
    };
    let when =
        (!headers.guards.is_empty()).then(|| Condition::of(headers.guards, || id.clone(), &mut reader.declarations));
    let body = lower_body(lexer.finish(), &id, reader);
    Some(Passage {
        title,
        id,
        subtitle: headers.subtitle.map(|subtitle| reader.name(subtitle)),
        when,
        tracked: headers.tracked,
        body,
        broken: reader.broken,
    })
}
