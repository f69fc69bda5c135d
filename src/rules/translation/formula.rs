//! `text::formula`.

use crate::diagnostic::{Code, Findings};
use crate::strings::{Entry, is_spreadsheet_error};

rule! {
    /// A spreadsheet has taken a translation for a formula, or would.
    ///
    /// A spreadsheet works out any cell that starts with `=`, `+`, `-` or `@`, and saves an error such
    /// as `#NAME?` in its place. `lint` reports such errors.
    ///
    /// `strings --update` writes these texts so that they stay text, and read the same in the game. It
    /// gives this warning where it cannot: in a Yarn project's table, if the sign starts a speaker's name.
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
    /// +5 health #line:heal
    /// ===
    /// ```
    ///
    /// `de.csv`:
    ///
    /// ```csv
    /// id,text
    /// line:heal,#NAME?
    /// ```
    ///
    /// ### Mended
    ///
    /// `de.csv`:
    ///
    /// ```csv
    /// id,text
    /// line:heal,[nomarkup]+[/nomarkup]5 Leben
    /// ```
    TextFormula
}

/// Says whether it reported the row.
pub fn check(entry: &Entry, findings: &mut Findings) -> bool {
    let is_lost = is_spreadsheet_error(&entry.text);
    if is_lost {
        findings
            .add(
                Code::TextFormula,
                entry.row.span,
                format!("a spreadsheet has replaced this translation with `{}`", entry.text),
            )
            .help(
                "write it again, and run `questwright strings --update` before the table goes back into a spreadsheet",
            );
    }
    is_lost
}
