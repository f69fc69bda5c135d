//! Cuts the body of a node into statements, and marks where the bodies of options begin and end.

use super::file::Reader;
use super::line::{Said, read_said};
use super::stray;
use crate::diagnostic::Span;

pub enum Token<'a> {
    Line(Box<Said<'a>>),
    /// A line after `->` or `=>`.
    Item(Arrow, Box<Said<'a>>),
    Command(Command<'a>),
    Indent,
    Dedent,
    /// A blank line that ends a group of options.
    Gap(Span),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arrow {
    Option,
    LineGroup,
}

/// What stands between `<<` and `>>`. Each part is borrowed from the file.
#[derive(Clone, Copy)]
pub struct Command<'a> {
    pub whole: &'a str,
    pub keyword: &'a str,
    pub rest: &'a str,
}

impl<'a> Command<'a> {
    pub fn new(text: &'a str) -> Command<'a> {
        let whole = text.trim();
        let (keyword, rest) = whole.split_at(whole.find(char::is_whitespace).unwrap_or(whole.len()));
        Command { whole, keyword, rest: rest.trim_start() }
    }

    /// Reads the command that `text` starts with, and gives what follows it. `None` if it is never closed.
    pub fn split(text: &'a str) -> Option<(Command<'a>, &'a str)> {
        let inside = &text[2..];
        let is_expression =
            matches!(Command::new(inside).keyword, "if" | "elseif" | "once" | "set" | "declare" | "call" | "case");
        // With an unclosed quote or brace, the expression's parser has the better message.
        let end = closing_sign(inside, is_expression).or_else(|| inside.rfind(">>"))?;
        Some((Command::new(&inside[..end]), &inside[end + 2..]))
    }
}

/// The first `>>` outside quoted text, which only an expression can hold.
fn closing_sign(text: &str, is_expression: bool) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = 0;
    let mut braced = false;
    let mut quoted = false;
    loop {
        match *bytes.get(at)? {
            b'\\' if quoted => at += 1,
            b'"' if is_expression || braced => quoted = !quoted,
            _ if quoted => {}
            b'{' => braced = true,
            b'}' => braced = false,
            b'>' if bytes.get(at + 1) == Some(&b'>') => return Some(at),
            _ => {}
        }
        at += 1;
    }
}

/// Follows Yarn Spinner in counting the indentation of every line, blank ones and comments too.
#[derive(Default)]
pub struct Lexer<'a> {
    tokens: Vec<Token<'a>>,
    /// The indentation of each option's body that is open.
    indents: Vec<usize>,
    /// The indentation of the last line, if it was an option.
    option_above: Option<usize>,
    /// The last line, if it was blank and came straight after an option or its body.
    gap_above: Option<Span>,
}

impl<'a> Lexer<'a> {
    pub fn line(&mut self, line: &'a str, reader: &mut Reader<'a>) {
        let content = line.trim_start_matches([' ', '\t']);
        let indent = line[..line.len() - content.len()].bytes().map(|byte| if byte == b'\t' { 8 } else { 1 }).sum();
        self.tokens.extend(self.gap_above.take().map(Token::Gap));
        if self.indent_to(indent) && content.is_empty() {
            self.gap_above = Some(reader.span(line));
        }
        let mut rest = content;
        let mut follows_command = false;
        while let Some(after) = self.statement(rest, indent, follows_command, reader) {
            rest = after.trim_start();
            follows_command = true;
        }
    }

    pub fn finish(mut self) -> Vec<Token<'a>> {
        self.tokens.extend(self.gap_above.map(Token::Gap));
        self.tokens.extend(self.indents.iter().map(|_| Token::Dedent));
        self.tokens
    }

    /// Whether this line comes straight after an option, or after the outermost option's body.
    fn indent_to(&mut self, indent: usize) -> bool {
        let option = self.option_above.take();
        if option.is_some_and(|option| indent > option) {
            self.indents.push(indent);
            self.tokens.push(Token::Indent);
        }
        let was_inside = !self.indents.is_empty();
        while self.indents.pop_if(|open| indent < *open).is_some() {
            self.tokens.push(Token::Dedent);
        }
        option.is_some() || was_inside && self.indents.is_empty()
    }

    /// Reads one statement, and gives the rest of the line if more may follow.
    fn statement(
        &mut self,
        text: &'a str,
        indent: usize,
        follows_command: bool,
        reader: &mut Reader<'a>,
    ) -> Option<&'a str> {
        let arrow = match text.as_bytes() {
            [] | [b'/', b'/', ..] => return None,
            [b'<', b'<', ..] => {
                let text = stray::without_extra_openers(text, reader);
                let (command, after) = reader.command(text)?;
                self.tokens.push(Token::Command(command));
                return Some(after);
            }
            [b'#', ..] if matches!(self.tokens.last(), Some(Token::Command(_))) => return None,
            [b'-', b'>', ..] => Arrow::Option,
            [b'=', b'>', ..] => {
                reader.needs_yarn3(&text[..2], "line groups");
                Arrow::LineGroup
            }
            _ if text.trim().is_empty() => return None,
            _ => {
                let said = read_said(text, true, reader);
                if follows_command {
                    stray::report_text_after_command(said.written, reader);
                } else if said.line.speaker.is_none() {
                    stray::check_line(said.written, reader);
                }
                self.tokens.push(Token::Line(Box::new(said)));
                return None;
            }
        };
        self.option_above = Some(indent);
        let said = read_said(text[2..].trim_start(), arrow == Arrow::LineGroup, reader);
        self.tokens.push(Token::Item(arrow, Box::new(said)));
        None
    }
}
