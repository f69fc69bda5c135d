//! What playing showed: the prover's verdicts, the playthroughs, and what those leave untouched.

use std::path::Path;

use super::html::{Html, html};
use super::{Section, Subject, badge, total};
use crate::engine::TICKS_A_SECOND;
use crate::output::OutputFile;
use crate::play::Outcome;
use crate::play::coverage::{Tally, Untouched};
use crate::prove::Verdict;

const PROOFS: &str = "proofs";
const MOST_UNFOLDED: usize = 25;

fn tone(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Proved => "good",
        Verdict::Softlock | Verdict::Unwinnable => "error",
        Verdict::Unknown => "warning",
    }
}

pub fn totals(subject: &Subject) -> impl Iterator<Item = Html> {
    let goal = subject.proof.and_then(|proof| proof.summary(None).goal);
    let goal = goal.map(|goal| total("verdicts", tone(goal.verdict), goal.verdict.to_string(), "the goal"));
    let (passed, played) = (subject.simulation.passed(), subject.simulation.outcomes.len());
    let tallies = subject.coverage.tallies();
    let (touched, parts) = tallies.iter().fold((0, 0), |sum, entry| (sum.0 + entry.2.touched, sum.1 + entry.2.total));
    let playthroughs = [
        total(
            "coverage",
            if passed == played { "good" } else { "error" },
            format!("{passed} of {played}"),
            "playthroughs pass",
        ),
        total("coverage", "neutral", format!("{}%", percent(touched, parts)), "covered"),
    ];
    goal.into_iter().chain(playthroughs.into_iter().filter(move |_| played > 0))
}

/// Rounded down, so that 100 means all.
fn percent(part: usize, whole: usize) -> usize {
    (part * 100).checked_div(whole).unwrap_or(100)
}

fn table(headings: &[&str], rows: impl Iterator<Item = Html>) -> Html {
    let headings: Html = headings.iter().map(|heading| html!("<th>{}</th>", *heading)).collect();
    html!("<table><tr>{}</tr>\n{}</table>", headings, rows.map(|cells| html!("<tr>{}</tr>\n", cells)).collect::<Html>())
}

/// A list of parts of the game, each with its kind, name and place.
fn parts(title: &str, rows: Vec<(&str, &String, String)>) -> Option<Html> {
    let row = |(kind, name, place): &(&str, &String, String)| {
        html!("<td>{}</td><td>{}</td><td><small>{}</small></td>", *kind, *name, *place)
    };
    (!rows.is_empty()).then(|| {
        html!(
            r#"<details class="card"{}><summary>{} {}</summary>{}</details>"#,
            if rows.len() <= MOST_UNFOLDED { " open" } else { "" },
            title,
            badge("neutral", rows.len()),
            table(&["Kind", "Name", "Place"], rows.iter().map(row))
        )
    })
}

pub fn verdicts(subject: &Subject) -> Section {
    let Some(proof) = subject.proof else { return Section::default() };
    let (world, summary) = (subject.project.world(), proof.summary(Some(Path::new(""))));
    let goal = summary.goal.iter().map(|entry| (html!("The goal"), entry));
    let quests = summary.quests.iter().map(|(id, entry)| {
        let title = world.quests.find(id).map_or("", |quest| &world.quests[quest].title);
        (html!("{} <small>quest {}</small>", title, id), entry)
    });
    let rows = goal.chain(quests).map(|(name, entry)| {
        let meaning = match entry.verdict {
            Verdict::Proved => "The player can always still get there.",
            Verdict::Softlock => "The player can get stuck short of it.",
            Verdict::Unwinnable => "No way of playing gets there.",
            Verdict::Unknown => "There is no verdict; the faults say why.",
        };
        let script = entry.script.as_ref().map(|name| html!("<code>{}/{}</code>", PROOFS, name));
        html!(
            "<td>{}</td><td>{}</td><td>{}</td><td>{}</td>",
            name,
            badge(tone(entry.verdict), entry.verdict),
            meaning,
            script
        )
    });
    let never = summary.never.iter().map(|never| (never.kind, &never.name, format!("{}:{}", never.file, never.line)));
    let body = html!(
        r#"<p class="note">These hold for every way of playing, on the turn-based grid.</p><div class="card">{}</div>{}"#,
        table(&["Subject", "Verdict", "Meaning", "Playthrough that shows it"], rows),
        parts("Reached by no way of playing", never.collect())
    );
    let scripts =
        proof.scripts.iter().map(|script| OutputFile::new(format!("{PROOFS}/{}", script.name), &*script.bytes));
    Section { id: "verdicts", title: "Verdicts", body, files: scripts.collect(), switch: None }
}

pub fn coverage(subject: &Subject) -> Section {
    let section = Section { id: "coverage", title: "Coverage", ..Section::default() };
    let outcomes = &subject.simulation.outcomes;
    if outcomes.is_empty() && subject.touched.is_empty() {
        let advice = "There are no playthroughs yet. <code>questwright simulate --interactive</code> can record one.";
        return Section { body: html!(r#"<div class="card"><p>{}</p></div>"#, Html::trusted(advice)), ..section };
    }
    let meter = |(_, kinds, tally): (&str, &str, &Tally)| {
        html!(
            r#"<div>{} <small>{} of {}</small><div class="meter"><div style="width:{}%"></div></div></div>"#,
            kinds,
            tally.touched,
            tally.total,
            percent(tally.touched, tally.total)
        )
    };
    let played = |outcome: &Outcome| {
        let result = if outcome.passed { badge("good", "passed") } else { badge("error", "failed") };
        let seconds = format!("{:.1} s", outcome.ticks as f64 / f64::from(TICKS_A_SECOND));
        html!("<td>{}</td><td>{}</td><td>{}</td>", outcome.file, result, seconds)
    };
    let playthroughs = table(&["Playthrough", "Result", "Game time"], outcomes.iter().map(played));
    let untouched = subject.coverage.untouched().into_iter();
    let untouched = untouched.map(|(Untouched { file, line, name, .. }, kind)| (kind, name, format!("{file}:{line}")));
    let body = html!(
        r#"<div class="card meters">{}</div>{}{}"#,
        subject.coverage.tallies().into_iter().filter(|entry| entry.2.total > 0).map(meter).collect::<Html>(),
        (!outcomes.is_empty()).then(|| html!(r#"<div class="card">{}</div>"#, playthroughs)),
        parts(
            if subject.project.rpgmaker().is_some() { "Never reached" } else { "Touched by no playthrough" },
            untouched.collect()
        )
    );
    Section { body, ..section }
}
