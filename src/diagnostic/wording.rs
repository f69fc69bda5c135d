//! Small pieces that messages share.

use std::borrow::Cow;

/// The candidate that `name` is most likely a misspelling of. Ties go to the first by alphabet.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 200;
    if name.len() > LONGEST_COMPARED {
        return None;
    }
    let wanted = name.to_lowercase();
    let length = wanted.chars().count();
    let allowed = (length / 3).max(1);
    let distance = |candidate: &str| {
        let other = candidate.to_lowercase();
        let gap = other.chars().count().abs_diff(length);
        let edits = if gap <= allowed { strsim::osa_distance(&wanted, &other) } else { gap };
        // A name that was cut short or grew a suffix is near, though many edits away.
        let extends = length.min(other.len()) >= 4 && (other.starts_with(&wanted) || wanted.starts_with(&other));
        (edits <= allowed && edits < length || extends).then_some(edits)
    };
    let scored = candidates.into_iter().filter(|&candidate| candidate != name).filter_map(|c| Some((distance(c)?, c)));
    scored.min().map(|(_, candidate)| candidate)
}

/// Whether `name` is `other` with other capitals, or with one letter wrong, added, dropped or swapped.
///
/// It is stricter than [`nearest`], because both names may be meant. So it passes over the ways in which
/// authors tell names apart on purpose.
pub fn is_one_slip(name: &str, other: &str) -> bool {
    if name == other || name.len().abs_diff(other.len()) > 4 {
        return false;
    }
    let (lower, other_lower) = (name.to_lowercase(), other.to_lowercase());
    if lower == other_lower {
        return true;
    }
    let is_plural = lower.strip_suffix('s') == Some(&other_lower) || other_lower.strip_suffix('s') == Some(&lower);
    if is_plural || without_label(name) == without_label(other) {
        return false;
    }
    // `Tim` and `Tom` are two names, but `Mae` and `Mea` are one.
    let letters = |text: &str| text.chars().filter(|sign| sign.is_alphabetic()).count();
    let is_short = letters(name).min(letters(other)) < 4;
    let is_swap = strsim::levenshtein(&lower, &other_lower) == 2;
    strsim::osa_distance(&lower, &other_lower) == 1 && (!is_short || is_swap)
}

/// A name without what only numbers it: the digits of `Guard 12`, and the last letter of `GuardB` or `door_b`.
fn without_label(name: &str) -> String {
    let mut signs: Vec<char> = name.chars().filter(|sign| !sign.is_numeric()).collect();
    if let [.., before, last] = signs[..]
        && (!before.is_alphabetic() || before.is_lowercase() && last.is_uppercase())
    {
        signs.pop();
    }
    signs.into_iter().collect()
}

/// A help line that names the nearest candidate, or else gives `advice`.
pub fn did_you_mean<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    advice: impl Into<String>,
) -> String {
    nearest(name, candidates).map_or_else(|| advice.into(), |near| format!("did you mean `{near}`?"))
}

/// "1 map", "2 maps".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "`a`, `b` and `c`", cut short after a dozen.
pub fn listed(names: impl IntoIterator<Item = impl std::fmt::Display>, conjunction: &str) -> String {
    const MOST: usize = 12;
    let mut names: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    if names.len() > MOST + 1 {
        let more = names.split_off(MOST).len();
        names.push(format!("{more} more"));
    }
    in_prose(&names, conjunction)
}

/// As [`listed`], but never cut short: for a format's own words, any of which the author may be looking for.
pub fn listed_whole(names: impl IntoIterator<Item = impl std::fmt::Display>, conjunction: &str) -> String {
    let names: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    in_prose(&names, conjunction)
}

fn in_prose(names: &[String], conjunction: &str) -> String {
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// Users' text made safe for a terminal: each control character becomes a visible sign.
pub fn printable(text: &str) -> Cow<'_, str> {
    let reorders = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let visible = |c: char| match c {
        '\t' => ' ',
        // Unicode's Control Pictures block mirrors the C0 range.
        '\0'..='\u{1f}' => char::from_u32(0x2400 + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ if c.is_control() || reorders(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    if text.chars().all(|c| visible(c) == c) { text.into() } else { text.chars().map(visible).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_near_names() {
        let names = ["gold", "lantern", "HermitFriendly", "x"];
        assert_eq!(nearest("glod", names), Some("gold"));
        assert_eq!(nearest("Lanturn", names), Some("lantern"));
        assert_eq!(nearest("HermitFriend", names), Some("HermitFriendly"));
        assert_eq!(nearest("sword", names), None);
        assert_eq!(nearest("y", names), None);
    }

    #[test]
    fn lists_read_as_prose() {
        assert_eq!(listed(["a"], "and"), "`a`");
        assert_eq!(listed(["a", "b", "c"], "or"), "`a`, `b` or `c`");
        assert!(listed(0..20, "and").ends_with("`11` and 8 more"));
    }

    #[test]
    fn control_characters_become_visible() {
        assert_eq!(printable("a\u{1b}[2J\n\u{9b}\u{202e}é"), "a␛[2J␊��é");
    }
}
