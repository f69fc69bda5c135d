//! Yarn's markup: `[wave]hi[/wave]` is dropped, and `select`, `plural` and `ordinal` are filled in.

use super::Language;

/// The text as the player reads it. A bracket that starts no well-formed marker stays as it is.
pub fn without_markup(text: &str, language: Language) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(sign) = rest.find(['[', '\\']) {
        plain.push_str(&rest[..sign]);
        rest = &rest[sign..];
        if let Some((marker, after)) = Marker::read(rest) {
            rest = marker.apply(after, &mut plain, language);
        } else {
            let skipped = usize::from(matches!(rest.as_bytes(), [b'\\', b'[' | b']' | b':', ..]));
            plain.push_str(&rest[skipped..=skipped]);
            rest = &rest[skipped + 1..];
        }
    }
    plain + rest
}

struct Marker<'a> {
    /// Empty for a closing marker.
    name: &'a str,
    properties: Vec<(&'a str, String)>,
    closes_itself: bool,
}

impl<'a> Marker<'a> {
    /// The marker that `text` starts with, and what follows it.
    fn read(text: &'a str) -> Option<(Marker<'a>, &'a str)> {
        let mut rest = text.strip_prefix('[')?.trim_start();
        let mut marker = Marker { name: "", properties: Vec::new(), closes_itself: false };
        if let Some(closing) = rest.strip_prefix('/') {
            return Some((marker, split_word(closing).1.strip_prefix(']')?));
        }
        while let (name, after) = split_word(rest)
            && !name.is_empty()
        {
            rest = after;
            if let Some(assigned) = after.strip_prefix('=') {
                let (value, after) = split_value(assigned.trim_start())?;
                marker.properties.push((name, value));
                rest = after.trim_start();
            } else if !marker.name.is_empty() {
                return None;
            }
            if marker.name.is_empty() {
                marker.name = name;
            }
        }
        marker.closes_itself = rest.starts_with('/');
        let after = rest[usize::from(marker.closes_itself)..].trim_start().strip_prefix(']')?;
        (!marker.name.is_empty()).then_some((marker, after))
    }

    fn property(&self, name: &str) -> Option<&str> {
        self.properties.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Writes what the marker stands for, and gives the text that is still to be read.
    fn apply(&self, after: &'a str, plain: &mut String, language: Language) -> &'a str {
        if self.name == "nomarkup" && !self.closes_itself {
            let (raw, rest) =
                after.split_once("[/nomarkup]").or_else(|| after.split_once("[/]")).unwrap_or((after, ""));
            plain.push_str(raw);
            return rest;
        }
        let follows_space = plain.chars().next_back().is_none_or(char::is_whitespace);
        let replacement = self.replacement(language);
        let by_default = self.closes_itself && replacement.is_none();
        let trims = self.property("trimwhitespace").map_or(by_default, |value| value.eq_ignore_ascii_case("true"));
        plain.extend(replacement);
        after.strip_prefix(char::is_whitespace).filter(|_| trims && follows_space).unwrap_or(after)
    }

    fn replacement(&self, language: Language) -> Option<String> {
        let value = self.property("value")?;
        let case = match self.name {
            "select" => value,
            "plural" => language.plural_form(value).unwrap_or("other"),
            "ordinal" => language.ordinal_form(value)?,
            _ => return None,
        };
        let pattern = self.property(case).or_else(|| self.property("other")).unwrap_or("%");
        Some(pattern.split("\\%").map(|piece| piece.replace('%', value)).collect::<Vec<_>>().join("%"))
    }
}

/// A name or bare value, and what follows it and its spaces.
fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let end = text.find(|sign: char| !(sign.is_alphanumeric() || "_-.$".contains(sign))).unwrap_or(text.len());
    (&text[..end], text[end..].trim_start())
}

fn split_value(text: &str) -> Option<(String, &str)> {
    let Some(quoted) = text.strip_prefix('"') else {
        let (word, rest) = split_word(text);
        return Some((word.to_owned(), rest));
    };
    let mut value = String::new();
    let mut characters = quoted.chars();
    loop {
        match characters.next()? {
            '"' => return Some((value, characters.as_str())),
            '\\' if characters.as_str().starts_with(['"', '\\', ':', '[', ']']) => value.extend(characters.next()),
            other => value.push(other),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn without_markup(text: &str) -> String {
        super::without_markup(text, Language::default())
    }

    #[test]
    fn markers_go_and_their_text_stays() {
        assert_eq!(without_markup("[b][wave size = 2]hi[/b] there[/]"), "hi there");
        assert_eq!(without_markup("a [pause=500/] b[x/] c [x trimwhitespace=false/] d"), "a b c  d");
        assert_eq!(without_markup(r"\[a\] 5\:00 \ [nomarkup][b][/nomarkup]"), r"[a] 5:00 \ [b]");
        assert_eq!(without_markup("[not a marker] [] [é"), "[not a marker] [] [é");
    }

    #[test]
    fn replacements_follow_english() {
        let place =
            |n| without_markup(&format!(r#"[ordinal value={n} one="%st" two="%nd" few="%rd" other="%th"/] place"#));
        assert_eq!([place(21), place(12), place(103)], ["21st place", "12th place", "103rd place"]);
        assert_eq!(without_markup(r#"[plural value=1.5 one="a pie" other="% pies, 5\%"/]"#), "1.5 pies, 5%");
        assert_eq!(without_markup(r#"[select value=True true="yes" false=no /]!"#), "yes!");
    }
}
