//! `text::placeholder`.

use crate::diagnostic::{Code, Findings, listed};
use crate::strings::template::placeholders;
use crate::strings::{Entry, Kind, Original, State};

rule! {
    /// A translation has a `{0}` that its line lacks, or leaves one out.
    ///
    /// In a table, `{0}`, `{1}` and so on stand for the line's `{…}` parts, in their order. The game
    /// shows a number that stands for nothing as it is written, and a part that is left out is never shown.
    ///
    /// A translation may reorder them and repeat them. It may leave out one that only picks between
    /// words, as in `[select value={0} …/]`, because another language may need only one word there.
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
    /// <<declare $fare = 4>>
    /// That is {$fare} coins. #line:fare
    /// ===
    /// ```
    ///
    /// `de.csv`:
    ///
    /// ```csv
    /// id,text
    /// line:fare,Das macht {1} Münzen.
    /// ```
    ///
    /// ### Mended
    ///
    /// `de.csv`:
    ///
    /// ```csv
    /// id,text
    /// line:fare,Das macht {0} Münzen.
    /// ```
    TextPlaceholder
}

const MESSAGE_NAMES: [&str; 2] = ["name", "count"];

pub fn check(entry: &Entry, original: &Original, findings: &mut Findings) {
    let counts =
        |name: &str| if original.kind == Kind::Message { true } else { name.bytes().all(|byte| byte.is_ascii_digit()) };
    let own = placeholders(&entry.text);
    let wanted = placeholders(&original.template);
    let own = own.filter(|each| counts(each.1));
    let wanted = wanted.filter(|each| counts(each.1));
    let is_known = |name: &str| {
        wanted.clone().any(|each| each.1 == name) || original.kind == Kind::Message && MESSAGE_NAMES.contains(&name)
    };
    let unknown = written(own.clone().filter(|each| !is_known(each.1)));
    let is_left_out =
        |&(at, name): &(usize, &str)| own.clone().all(|each| each.1 != name) && is_shown(&original.template, at);
    let left_out = written(wanted.clone().filter(is_left_out));
    let message = match (unknown, left_out) {
        _ if entry.state == State::Untranslated => return,
        (None, None) => return,
        (Some(unknown), None) => format!("this translation has {unknown}, which its line lacks"),
        (None, Some(left_out)) => format!("this translation leaves out {left_out}"),
        (Some(unknown), Some(left_out)) => {
            format!("this translation has {unknown}, which its line lacks, and leaves out {left_out}")
        }
    };
    findings
        .add(Code::TextPlaceholder, entry.row.span, message)
        .related(original.span, "its line")
        .help(format!("keep the placeholders of `{}`", original.template));
}

/// "`{0}` and `{2}`"; `None` for none.
fn written<'a>(placeholders: impl Iterator<Item = (usize, &'a str)>) -> Option<String> {
    let mut names: Vec<&str> = placeholders.map(|(_, name)| name).collect();
    names.sort_unstable();
    names.dedup();
    (!names.is_empty()).then(|| listed(names.iter().map(|name| format!("{{{name}}}")), "and"))
}

/// The `value` of a marker is shown only where the marker has a `%`.
fn is_shown(template: &str, at: usize) -> bool {
    let (before, after) = template.split_at(at);
    let is_value =
        before.trim_end_matches([' ', '"']).strip_suffix('=').is_some_and(|name| name.trim_end().ends_with("value"));
    !is_value || after.split(']').next().is_some_and(|marker| marker.contains('%'))
}
