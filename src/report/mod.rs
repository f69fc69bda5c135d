//! The HTML report: one page and its pictures, which need no network and run no script.

mod faults;
mod films;
mod graphs;
mod html;
mod layout;
mod map_card;
mod maps;
mod play;
mod rpgmaker;
mod sprites;
mod svg;

use image::RgbaImage;

use crate::diagnostic::{Error, Finding, Report, Severity, counted};
use crate::output::OutputFile;
use crate::play::Simulation;
use crate::play::coverage::{Coverage, Touched};
use crate::project::Project;
use crate::prove::Proof;
use crate::world::Playthrough;
use html::{Html, html, prose};

pub const PAGE: &str = "index.html";
/// Even markup that slipped through could neither run nor fetch anything.
const POLICY: &str = "default-src 'none'; img-src 'self' file: data:; style-src 'unsafe-inline'";

/// All that the report tells of.
pub struct Subject<'a> {
    pub project: &'a Project,
    pub report: &'a Report,
    pub simulation: &'a Simulation<'a>,
    /// By the playthroughs, and in an RPG Maker game by a playtest.
    pub touched: &'a Touched,
    pub coverage: &'a Coverage,
    /// `None` if the game has no start, or nothing to prove.
    pub proof: Option<&'a Proof>,
    /// Faults that a search found, each with the playthrough that shows it.
    pub witnesses: &'a [(Finding, Playthrough)],
}

/// A part of the page, and the files that it refers to. One with no body is left out.
#[derive(Default)]
struct Section {
    id: &'static str,
    title: &'static str,
    /// A checkbox beside the title.
    switch: Option<Html>,
    body: Html,
    files: Vec<OutputFile>,
}

/// The page comes last.
pub fn files(subject: &Subject) -> Result<Vec<OutputFile>, Error> {
    let mut sections = vec![
        faults::section(subject)?,
        play::verdicts(subject),
        match subject.project.rpgmaker() {
            Some(data) => rpgmaker::maps(subject, data)?,
            None => maps::section(subject)?,
        },
        graphs::section(subject),
        sprites::section(subject.project.world())?,
        play::coverage(subject),
    ];
    sections.retain(|section| !section.body.is_empty());
    let page = OutputFile::new(PAGE, page(subject, &sections).into_bytes());
    Ok(sections.into_iter().flat_map(|section| section.files).chain([page]).collect())
}

fn page(subject: &Subject, sections: &[Section]) -> Html {
    let (project, world) = (subject.project, subject.project.world());
    let folder = project.files.root().file_name().unwrap_or_default().to_string_lossy();
    let title = project.rpgmaker().map_or("", |data| &data.system.title);
    let name = [&world.settings.name, title].into_iter().find(|name| !name.is_empty()).unwrap_or(&folder);
    let rpgmaker_maps = || project.rpgmaker().into_iter().flat_map(|data| data.maps.values());
    let contents = [
        (subject.report.files, "file"),
        (world.maps.len() + rpgmaker_maps().count(), "map"),
        (rpgmaker_maps().map(|map| map.events.len()).sum(), "event"),
        (world.conversations.len(), "conversation"),
        (world.quests.len(), "quest"),
        (world.sprites.len(), "sprite"),
    ];
    let contents: Vec<_> = contents.iter().filter(|entry| entry.0 > 0).map(|entry| counted(entry.0, entry.1)).collect();
    let link = |section: &Section| html!(r##"<a href="#{}">{}</a>"##, section.id, section.title);
    let part = |Section { id, title, switch, body, .. }: &Section| {
        html!("<section id=\"{}\"><h2>{}{}</h2>\n{}</section>\n", *id, *title, *switch, *body)
    };
    html!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{0}">
<link rel="icon" href="data:,">
<title>{1}: questwright report</title>
<style>{2}</style>
<header><h1>{1}</h1><p class="note">{3}</p>{8}<div class="totals">{4}</div></header>
<nav><div>{5}</div></nav>
<main>{6}</main>
<footer>Written by questwright {7}.</footer>
</html>
"#,
        POLICY,
        name,
        Html::trusted(include_str!("style.css")),
        contents.join(" · "),
        totals(subject),
        sections.iter().map(link).collect::<Html>(),
        sections.iter().map(part).collect::<Html>(),
        env!("CARGO_PKG_VERSION"),
        project.extent().lines.iter().map(|line| html!(r#"<p class="note">{}</p>"#, prose(line))).collect::<Html>(),
    )
}

fn totals(subject: &Subject) -> Html {
    let faults = [Severity::Error, Severity::Warning].map(|severity| {
        let count = subject.report.count(severity);
        let tone = if count == 0 { "good".to_owned() } else { severity.to_string() };
        total("faults", &tone, count.to_string(), &format!("{severity}{}", if count == 1 { "" } else { "s" }))
    });
    faults.into_iter().chain(play::totals(subject)).collect()
}

/// One of the large figures at the top, which leads to its section.
fn total(section: &str, tone: &str, figure: String, meaning: &str) -> Html {
    html!(r##"<a href="#{}" class="{}"><b>{}</b>{}</a>"##, section, tone, figure, meaning)
}

fn badge(tone: impl ToString, text: impl ToString) -> Html {
    html!(r#"<span class="badge {}">{}</span>"#, tone.to_string(), text.to_string())
}

/// A badge for the errors among these, and one for the warnings.
fn fault_badges(severities: impl Iterator<Item = Severity> + Clone) -> Html {
    let badge_for = |severity: Severity| {
        let count = severities.clone().filter(|&other| other == severity).count();
        (count > 0).then(|| html!(" {}", badge(severity, counted(count, &severity.to_string()))))
    };
    [Severity::Error, Severity::Warning].into_iter().filter_map(badge_for).collect()
}

/// Pictures go by numbers, so no name in the content ever becomes a path or an address.
fn png(name: String, picture: &RgbaImage) -> Result<OutputFile, Error> {
    Ok(OutputFile::new(name, crate::draw::png::encode(picture)?))
}
