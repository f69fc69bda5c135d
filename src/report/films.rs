//! A short film of the last steps of each fault that has a playthrough.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Subject;
use super::html::{Html, html};
use crate::diagnostic::{Error, Finding, folded};
use crate::draw::gif::{Extent, Gif};
use crate::draw::studio::Studio;
use crate::output::OutputFile;
use crate::world::Playthrough;

/// Each takes up to a few megabytes.
const MOST_FILMS: usize = 40;

/// The markup for each fault by its number, and the files that it refers to.
pub fn of(subject: &Subject) -> Result<(BTreeMap<usize, Html>, Vec<OutputFile>), Error> {
    let entries = folded(subject.report.diagnostics());
    let shown: Vec<(usize, &Playthrough)> = entries
        .iter()
        .filter_map(|entry| Some((entry.places[0] + 1, playthrough_of(subject, &entry.first.finding)?)))
        .collect();
    let (filmed, left_out) = shown.split_at(shown.len().min(MOST_FILMS));
    let studio = Studio::of(subject.project);
    let gifs: Vec<Option<Gif>> = filmed
        .par_iter()
        .map(|(_, playthrough)| studio.film(playthrough, Extent::Ending, 1))
        .collect::<Result<_, _>>()?;

    let mut markup = BTreeMap::new();
    let mut files = Vec::new();
    for (&(number, playthrough), gif) in filmed.iter().zip(gifs) {
        let Some(Gif { bytes, size, .. }) = gif else { continue };
        let file = OutputFile::new(format!("films/{number}.gif"), bytes);
        let film = html!(
            r#"<details class="film" open><summary>The last steps of <code>{}</code></summary><img src="{}" width="{}" height="{}" loading="lazy" alt="A film of these steps"></details>"#,
            playthrough.path,
            file.name,
            size.0,
            size.1
        );
        markup.insert(number, film);
        files.push(file);
    }
    for (number, playthrough) in left_out {
        let advice = "<code>questwright simulate --gif</code> films";
        markup.insert(
            *number,
            html!("<p><small>{} <code>{}</code>.</small></p>", Html::trusted(advice), playthrough.path),
        );
    }
    Ok((markup, files))
}

/// One that was written to show the fault, or else the author's own, if the fault is that it fails.
fn playthrough_of<'a>(subject: &'a Subject, finding: &Finding) -> Option<&'a Playthrough> {
    let is_same =
        |other: &Finding| (other.code, other.span, &other.message) == (finding.code, finding.span, &finding.message);
    let own = || {
        let has_failed =
            subject.simulation.outcomes.iter().any(|outcome| outcome.finding.as_ref().is_some_and(is_same));
        subject.project.world().playthroughs.iter().find(|each| has_failed && each.span.file == finding.span.file)
    };
    subject.witnesses.iter().find(|(shown, _)| is_same(shown)).map(|(_, playthrough)| playthrough).or_else(own)
}
