//! `text::untranslated`.

use crate::diagnostic::{Code, Findings};
use crate::project::Project;
use crate::strings::{State, Table};

rule! {
    /// Some lines of a script have no translation in a language.
    ///
    /// A line counts if it has no row, if its row has no text, or if it has five words or more and
    /// its row only repeats them. A Yarn line with no `#line:` tag can have no row. There is one
    /// finding for each language and file, at the first such line.
    ///
    /// `strings --tag` gives lines their ids, `strings --update` adds their rows, and `strings`
    /// shows how much is left.
    ///
    /// ### Example
    ///
    /// `Game.yarnproject`:
    ///
    /// ```json
    /// {"baseLanguage": "en", "localisation": {"de": {"strings": "de.csv"}}}
    /// ```
    ///
    /// `Ferry.yarn`:
    ///
    /// ```yarn
    /// title: Ferry
    /// ---
    /// We leave at dusk. #line:dusk
    /// ===
    /// ```
    ///
    /// `de.csv`:
    ///
    /// ```csv
    /// id,text
    /// line:dusk,
    /// ```
    ///
    /// ### Mended
    ///
    /// `de.csv`:
    ///
    /// ```csv
    /// id,text
    /// line:dusk,Wir fahren am Abend.
    /// ```
    TextUntranslated
}

pub fn check(project: &Project, table: &Table, states: &[State], findings: &mut Findings) {
    let mut states = states.iter();
    for lines in table.originals.chunk_by(|a, b| a.span.file == b.span.file) {
        let lacking = lines.iter().zip(states.by_ref()).filter(|(_, state)| **state == State::Untranslated);
        let lacking: Vec<_> = lacking.map(|(line, _)| line).collect();
        let Some(first) = lacking.first() else { continue };
        let file = project.files.sources().get(first.span.file).map(|source| source.path.clone()).unwrap_or_default();
        let share = match (lacking.len(), lines.len()) {
            (_, 1) => format!("the only line of `{file}` has"),
            (1, all) => format!("1 of the {all} lines of `{file}` has"),
            (count, all) => format!("{count} of the {all} lines of `{file}` have"),
        };
        let flags = if lacking.iter().any(|line| line.id.is_none()) { "--tag --update" } else { "--update" };
        let finding =
            findings.add(Code::TextUntranslated, first.span, format!("{share} no translation in `{}`", table.language));
        finding
            .item(table.language)
            .help(format!("run `questwright strings {flags}`, and translate their rows in `{}`; a copy of the original does not count", table.name));
        if lacking.len() > 1 {
            finding.label("this is the first");
        }
    }
}
