//! The faults, by file, each with its line of the source.

use super::html::{Html, html, prose};
use super::{Section, Subject, badge, fault_badges, films};
use crate::diagnostic::{Diagnostic, Error, Folded, Report, SourceFile, Span, folded};

/// With more faults than this, each file starts folded, unless it has a film.
const MOST_UNFOLDED: usize = 30;
/// The bytes shown to each side of a fault, and of the fault itself: a whole map may be one line.
const CONTEXT: usize = 90;

/// Faults are numbered from 1 throughout the report.
pub fn section(subject: &Subject) -> Result<Section, Error> {
    let (report, (films, files)) = (subject.report, films::of(subject)?);
    let entries = folded(report.diagnostics());
    let numbered: Vec<_> = entries.iter().map(|entry| (entry, entry.first)).collect();
    let has_film = |(entry, _): &(&Folded, &Diagnostic)| films.contains_key(&(entry.places[0] + 1));
    let file = |faults: &[(&Folded, &Diagnostic)]| {
        html!(
            "<details class=\"card\"{}><summary>{}{}</summary>\n{}</details>\n",
            if numbered.len() <= MOST_UNFOLDED || faults.iter().any(has_film) { " open" } else { "" },
            faults[0].1.file().unwrap_or("The project"),
            fault_badges(faults.iter().map(|fault| fault.1.severity())),
            faults
                .iter()
                .map(|&(entry, _)| fault(report, entry, films.get(&(entry.places[0] + 1)).cloned()))
                .collect::<Html>()
        )
    };
    let mut body: Html = numbered.chunk_by(|a, b| a.1.file() == b.1.file()).map(file).collect();
    let gaps = report.covered.iter().flat_map(|covered| &covered.gaps);
    let gaps: Html = gaps.map(|gap| html!(r#"<div class="card"><p>{}</p></div>"#, prose(gap))).collect();
    if !gaps.is_empty() {
        body = html!("{}{}", gaps, body);
    } else if body.is_empty() {
        body = html!(r#"<div class="card"><p>{} No rule found anything to mend.</p></div>"#, badge("good", "clean"));
    }
    Ok(Section { id: "faults", title: "Faults", body, files, switch: None })
}

fn fault(report: &Report, entry: &Folded, film: Option<Html>) -> Html {
    let (number, diagnostic) = (entry.places[0] + 1, entry.first);
    // The maps link to each fault by its number, also to one that is folded into this.
    let anchors: Html =
        entry.places[1..].iter().map(|place| html!("<span id=\"fault-{}\"></span>", place + 1)).collect();
    let finding = &diagnostic.finding;
    let related = |(span, note): &(Span, String)| {
        let source = report.sources.get(span.file).filter(|_| finding.listing.is_none());
        let place = report.sources.describe(*span);
        match source.and_then(|source| excerpt(&source, *span, Some(note))) {
            Some(excerpt) => html!("<p><small>{}</small></p>{}", place, excerpt),
            None => html!("<p><small>{}: {}</small></p>", place, prose(note)),
        }
    };
    let shown = match &finding.listing {
        Some(listing) => (!listing.is_empty()).then(|| html!("<pre>{}</pre>", listing)),
        None => diagnostic.source.as_ref().and_then(|source| excerpt(source, finding.span, finding.label.as_ref())),
    };
    html!(
        "<article class=\"fault {0}\" id=\"fault-{1}\"><small>#{1}</small> {2} <small><code>{3}</code></small>\
         <p>{4}</p>{5}{6}{7}{8}{9}{10}</article>\n",
        diagnostic.severity(),
        number,
        badge(diagnostic.severity(), diagnostic.severity()),
        diagnostic.code(),
        prose(diagnostic.message()),
        shown,
        finding.related.iter().map(related).collect::<Html>(),
        finding.details.as_ref().map(|details| html!("<pre>{}</pre>", details)),
        diagnostic.help().map(|help| html!("<p><small>Help:</small> {}</p>", prose(help))),
        entry.note().map(|note| html!("<p><small>Note: {}</small>{}</p>", note, anchors)),
        film
    )
}

/// The first line of a span; `None` for a file as a whole.
fn excerpt(source: &SourceFile, span: Span, label: Option<&String>) -> Option<Html> {
    if span.end == 0 || source.text.is_empty() {
        return None;
    }
    let (text, number) = (&source.text, source.position(span.start as usize).0);
    let line = source.line(number);
    let at = |offset: usize| text.floor_char_boundary(offset.clamp(line.start, line.end));
    let start = at(span.start as usize);
    let end = at((span.end as usize).clamp(start, start + CONTEXT));
    let (from, to) = (at(start.saturating_sub(CONTEXT)), at(end + CONTEXT));
    Some(html!(
        "<pre><span>{} │ {}</span>{}<mark>{}</mark>{}<span>{}</span>{}</pre>",
        number,
        if from > line.start { "…" } else { "" },
        text[from..start].trim_start(),
        &text[start..end],
        &text[end..to],
        if to < line.end { "…" } else { "" },
        label.map(|label| html!("\n<i>{}↳ {}</i>", " ".repeat(number.to_string().len() + 3), label))
    ))
}
