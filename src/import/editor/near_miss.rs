//! Tells a misspelt field from a property of the game's own.

use super::Object;
use super::classes::Class;
use super::fields::{holds, is_exactly};
use crate::diagnostic::{Code, Findings};

/// Words that games use, and that happen to be one letter from a field.
const WORDS: [&str; 8] = ["speed", "side", "torch", "steam", "steel", "pack", "sold", "factor"];

pub fn check(object: &Object, class: &Class, findings: &mut Findings) {
    let is_given = |field: &str| object.properties.given().any(|property| holds(property, field));
    for property in object.properties.given() {
        let name = &property.name;
        if class.fields().any(|(field, _)| is_exactly(property, field)) {
            continue;
        }
        let same = class.fields().find(|(field, _)| holds(property, field));
        let near = || class.fields().find(|(field, _)| is_slip(name, field) && !is_given(field));
        let Some((field, _)) = same.or_else(near) else { continue };
        let outcome = if same.is_some() { "is taken for" } else { "is not read, but looks like" };
        let message = format!("the property `{name}` {outcome} the field `{field}` of a `{}`", class.name);
        findings
            .add(Code::MapNearMiss, property.span, message)
            .help(format!("rename it to `{field}`; if it is the game's own, allow `map::near-miss` for this object"));
    }
}

/// A typo seldom hits the first letter. A field of two letters is not tried, as too many words are one letter from it.
fn is_slip(name: &str, field: &str) -> bool {
    let name = name.trim().to_lowercase();
    let allowed = match field.len() {
        ..=2 => 0,
        3..=8 => 1,
        _ => 2,
    };
    let starts_alike =
        name.chars().take(2).any(|letter| field.starts_with(letter)) && name.get(1..) != Some(field) || field.len() > 5;
    name.len().abs_diff(field.len()) <= allowed
        && starts_alike
        && !WORDS.contains(&name.as_str())
        && strsim::osa_distance(&name, field) <= allowed
}

#[cfg(test)]
mod tests {
    use super::is_slip;

    #[test]
    fn other_words_are_no_slips() {
        for (name, field) in [("kye", "key"), ("tlak", "talk"), ("items", "item"), ("lockd_txt", "locked_text")] {
            assert!(is_slip(name, field), "{name}");
        }
        for (name, field) in [("walk", "talk"), ("atk", "at"), ("speed", "seed"), ("gun", "run"), ("hkey", "key")] {
            assert!(!is_slip(name, field), "{name}");
        }
    }
}
