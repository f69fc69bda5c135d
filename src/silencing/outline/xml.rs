//! The outline of XML, where an item is an element.

use std::mem::take;

use super::{OpenItem, Outline};

pub fn outline(text: &str) -> Outline {
    let mut outline = Outline::default();
    let mut open = Vec::new();
    let mut comments = Vec::new();
    let mut end = 0;
    let mut elements = 0;
    while let Some(start) = text[end..].find('<').map(|at| end + at) {
        end = markup_length(&text[start..]).map_or(text.len(), |length| start + length);
        let markup = &text[start..end];
        if markup.starts_with("<!--") {
            comments.push(start..end);
        } else if markup.starts_with("</") {
            comments.clear();
            if let Some(element) = open.pop() {
                outline.close(element, end);
            }
        } else if !markup.starts_with("<!") && !markup.starts_with("<?") {
            elements += 1;
            let mut element = OpenItem { start, comments: take(&mut comments), leads_file: elements <= 2, name: None };
            for (name, value) in attributes(markup) {
                element.offer_name(name, value);
            }
            if markup.ends_with("/>") { outline.close(element, end) } else { open.push(element) }
        }
    }
    for element in open {
        outline.close(element, text.len());
    }
    outline
}

/// The length of the tag, comment or section that `rest` starts with; `None` if it is not closed.
fn markup_length(rest: &str) -> Option<usize> {
    for (opening, closing) in [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")] {
        if let Some(inside) = rest.strip_prefix(opening) {
            return Some(opening.len() + inside.find(closing)? + closing.len());
        }
    }
    let mut at = 0;
    loop {
        at += rest[at..].find(['>', '"', '\''])? + 1;
        match &rest[at - 1..at] {
            ">" => return Some(at),
            quote => at += rest[at..].find(quote)? + 1,
        }
    }
}

fn attributes(mut tag: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (before, after) = tag.split_once('=')?;
        let (quote, after) = after.trim_start().split_at_checked(1)?;
        let (value, rest) = after.split_once(quote)?;
        tag = rest;
        Some((before.split_whitespace().next_back()?, value))
    })
}
