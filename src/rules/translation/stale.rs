//! `text::stale`.

use crate::diagnostic::{Code, Findings};
use crate::import::strings::Column;
use crate::strings::table::NEEDS_UPDATE;
use crate::strings::{Entry, Original, State};

rule! {
    /// A line has changed since it was translated.
    ///
    /// A row's `lock` is a fingerprint of the line as it was when the row was written. The game still
    /// shows the old translation. Mend it, and then empty the row's `lock`; `strings --update` fills
    /// that in again.
    ///
    /// A translation that Yarn Spinner has marked with `(NEEDS UPDATE)` is reported too.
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
    /// We leave at dawn. #line:leave
    /// ===
    /// ```
    ///
    /// `de.csv`:
    ///
    /// ```csv
    /// id,text,lock
    /// line:leave,Wir fahren am Abend.,7f078f7a
    /// ```
    ///
    /// ### Mended
    ///
    /// `de.csv`:
    ///
    /// ```csv
    /// id,text,lock
    /// line:leave,Wir fahren am Morgen.,
    /// ```
    TextStale
}

pub fn check(entry: &Entry, original: &Original, findings: &mut Findings) {
    if entry.state != State::Stale {
        return;
    }
    let id = entry.row.cell(Column::Id).trim();
    let help = match entry.text.starts_with(NEEDS_UPDATE) {
        true => format!("translate it again, and delete `{NEEDS_UPDATE}`, which players would see"),
        false => "translate it again, and empty its `lock`".to_owned(),
    };
    findings
        .add(Code::TextStale, entry.row.span, format!("`{id}` has changed since it was translated"))
        .related(original.span, "it now says this")
        .help(help);
}
