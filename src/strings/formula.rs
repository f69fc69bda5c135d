//! Keeps a spreadsheet from taking a cell for a formula, which it would replace with its result.

use std::borrow::Cow;

use super::template::speaker_end;

pub fn looks_like_formula(cell: &str) -> bool {
    cell.starts_with(['=', '+', '-', '@'])
}

/// What a spreadsheet leaves of a text that it took for a formula.
pub fn is_spreadsheet_error(cell: &str) -> bool {
    matches!(cell, "#NAME?" | "#VALUE!" | "#ERROR!" | "#REF!" | "#¿NOMBRE?" | "#NOM?" | "#NOME?" | "#NAAM?" | "#ИМЯ?")
        || cell.strip_prefix("Err:").is_some_and(|number| number.len() == 3 && number.parse::<u16>().is_ok())
}

/// For a cell that Yarn Spinner does not show.
pub fn with_apostrophe(cell: &str) -> String {
    if looks_like_formula(cell) { format!("'{cell}") } else { cell.to_owned() }
}

pub fn without_apostrophe(cell: Cow<str>) -> Cow<str> {
    match cell.strip_prefix('\'').filter(|rest| looks_like_formula(rest)) {
        Some(rest) => rest.to_owned().into(),
        None => cell,
    }
}

/// A Yarn line that [`looks_like_formula`], with its first sign in markup that shows it as it is. `None` if that
/// sign is part of a speaker's name, which the markup would change.
pub fn with_markup(line: &str) -> Option<String> {
    speaker_end(line).is_none().then(|| format!("[nomarkup]{}[/nomarkup]{}", &line[..1], &line[1..]))
}
