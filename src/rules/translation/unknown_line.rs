//! `text::unknown-line`.

use crate::diagnostic::{Code, Findings};
use crate::import::strings::Column;
use crate::strings::{Entry, Table};

rule! {
    /// A table has a translation for a line that does not exist.
    ///
    /// The line was deleted, or its id has changed, so no player sees this translation. Give the row
    /// the id of the line that it is for, or delete it. `strings --update` never deletes a translation.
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
    /// line:dusk,Wir fahren am Abend.
    /// line:ropes,Vorsicht!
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
    TextUnknownLine
}

pub fn check(table: &Table, entry: &Entry, findings: &mut Findings) {
    if !table.knows_all_lines || entry.text.trim().is_empty() {
        return;
    }
    let message = match entry.row.cell(Column::Id).trim() {
        "" => "this translation has no id".to_owned(),
        id => format!("no line has the id `{id}`"),
    };
    findings
        .add(Code::TextUnknownLine, entry.row.span, message)
        .help("give the row the id of its line, or delete it if that line is gone");
}
