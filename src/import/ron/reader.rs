//! Turns the strings of one RON file into names, addresses and scripts.

use serde::de::DeserializeOwned;

use super::{Pairs, Written, parse};
use crate::diagnostic::{Code, Finding, Findings, SourceFile, Span, Spanned, nearest};
use crate::import::{Context, Input};
use crate::script::{self, Address, Dialect, Effect, Expr, Host, Ref, Snippet, Text};
use crate::world::ItemCount;

pub struct Reader<'a> {
    pub source: &'a SourceFile,
    pub host: &'a Host,
    pub findings: &'a mut Findings,
}

impl<'a> Reader<'a> {
    /// The reader, and the file's value if it parses.
    pub fn open<T: DeserializeOwned>(
        input: &'a Input,
        context: &'a Context,
        findings: &'a mut Findings,
    ) -> (Reader<'a>, Option<T>) {
        let file = input.readable.then(|| parse::parse(&input.source, findings)).flatten();
        (Reader { source: &input.source, host: &context.settings.host, findings }, file)
    }

    pub fn whole_file(&self) -> Span {
        Span::whole_file(self.source.id)
    }

    /// A value that parses but that the format does not allow.
    pub fn refuse(&mut self, span: Span, message: impl Into<String>) -> &mut Finding {
        self.findings.add(Code::FileSyntax, span, message)
    }

    /// Reports a number that is not above 0, and then gives `None`.
    pub fn positive<T: Copy + Into<f64>>(&mut self, number: Spanned<T>, field: &str) -> Option<T> {
        let is_positive = number.value.into() > 0.0 && number.value.into().is_finite();
        if !is_positive {
            self.refuse(number.span, format!("`{field}` must be more than 0")).help("write a number above 0");
        }
        is_positive.then_some(number.value)
    }

    /// The span of a string without its quotes.
    pub fn inside(&self, written: &Written) -> Span {
        let literal = self.source.slice(written.span);
        match (literal.find('"'), literal.rfind('"')) {
            (Some(open), Some(close)) if open + 1 < close => written.span.part(open + 1..close),
            _ => written.span,
        }
    }

    /// The span of the name that a variant such as `Npc(…)` starts with.
    pub fn head(&self, span: Span) -> Span {
        let text = self.source.slice(span);
        span.part(0..text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()))
    }

    fn snippet<'w>(&self, written: &'w Written) -> Snippet<'w> {
        let span = self.inside(written);
        Snippet::decoded(&written.value, self.source.slice(span), span)
    }

    pub fn name<I: Copy>(&self, written: &Written) -> Ref<I> {
        Ref::new(&written.value, self.inside(written))
    }

    pub fn names<I: Copy>(&self, written: &[Written]) -> Vec<Ref<I>> {
        written.iter().map(|name| self.name(name)).collect()
    }

    pub fn optional_name<I: Copy>(&self, written: Option<Written>) -> Option<Ref<I>> {
        written.map(|name| self.name(&name))
    }

    pub fn address(&self, written: &Written) -> Address {
        Address::parse(&written.value, self.inside(written))
    }

    pub fn items(&self, counts: Pairs<u32>) -> Vec<ItemCount> {
        counts.into_iter().map(|(item, count)| ItemCount { item: self.name(&item), count }).collect()
    }

    pub fn expression(&mut self, written: &Written) -> Expr {
        script::parse_expr(&self.snippet(written), Dialect::Native, self.findings)
    }

    pub fn condition(&mut self, written: Option<Written>) -> Option<Expr> {
        written.map(|condition| self.expression(&condition))
    }

    pub fn text(&mut self, written: &Written) -> Text {
        script::parse_text(&self.snippet(written), Dialect::Native, self.findings)
    }

    pub fn optional_text(&mut self, written: Option<Written>) -> Option<Text> {
        written.map(|text| self.text(&text))
    }

    pub fn effects(&mut self, written: &[Written]) -> Vec<Effect> {
        written
            .iter()
            .map(|effect| script::parse_effect(&self.snippet(effect), Dialect::Native, self.host, self.findings))
            .collect()
    }

    /// Reports each `{word}` that is nearly one of the `known` placeholders. Any other is plain text.
    pub fn check_placeholders(&mut self, written: &Written, known: &[&str]) {
        let words = written.value.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        for word in words.filter(|word| !known.contains(word)) {
            if let Some(meant) = nearest(word, known.iter().copied()) {
                let span = self.inside(written);
                self.refuse(span, format!("`{{{word}}}` stands for nothing"))
                    .help(format!("did you mean `{{{meant}}}`?"));
            }
        }
    }

    /// Reports each id that an earlier one already has.
    pub fn refuse_repeats<'i>(&mut self, noun: &str, ids: impl Iterator<Item = (&'i str, Span)>) {
        let mut seen = rustc_hash::FxHashMap::default();
        for (id, span) in ids {
            let first = *seen.entry(id).or_insert(span);
            if first != span {
                self.findings
                    .add(Code::FileDuplicateId, span, format!("another {noun} here already has the id `{id}`"))
                    .related(first, "the first is here")
                    .help("rename one of them");
            }
        }
    }
}
