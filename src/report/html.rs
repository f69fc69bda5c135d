//! Markup in which a value is text unless it is itself markup, so that nothing in a game can become a tag.

use std::fmt::{self, Display, Formatter, Write};

use crate::diagnostic::printable;

#[derive(Clone, Debug, Default)]
pub struct Html(String);

/// Like `format!`, but escapes each argument that is not [`Html`]. Attribute values must be in double quotes.
macro_rules! html {
    ($template:literal $(, $value:expr)* $(,)?) => {
        // Through `concat!`, a template cannot capture a variable and so skip the escaping.
        $crate::report::html::Html::trusted(format!(
            concat!($template) $(, $crate::report::html::Escaped(&$value))*
        ))
    };
}
pub(super) use html;

impl Html {
    /// Only for markup that is part of this program.
    pub fn trusted(markup: impl Into<String>) -> Html {
        Html(markup.into())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0.into_bytes()
    }
}

impl FromIterator<Html> for Html {
    fn from_iter<I: IntoIterator<Item = Html>>(parts: I) -> Html {
        Html(parts.into_iter().map(|part| part.0).collect())
    }
}

/// A message, with what stands between backticks set as code.
pub fn prose(text: &str) -> Html {
    let last = text.matches('`').count();
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => html!("{}", part),
        _ if index == last => html!("`{}", part),
        _ => html!("<code>{}</code>", part),
    };
    text.split('`').enumerate().map(part).collect()
}

pub trait Content {
    fn write(&self, f: &mut Formatter) -> fmt::Result;
}

pub struct Escaped<'a>(pub &'a dyn Content);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.0.write(f)
    }
}

impl Content for Html {
    fn write(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Content for Option<Html> {
    fn write(&self, f: &mut Formatter) -> fmt::Result {
        self.iter().try_for_each(|markup| markup.write(f))
    }
}

impl Content for f32 {
    fn write(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}", (self * 100.0).round() / 100.0)
    }
}

macro_rules! as_text {
    ($($kind:ty),*) => {$(
        impl Content for $kind {
            fn write(&self, f: &mut Formatter) -> fmt::Result {
                escape(&self.to_string(), f)
            }
        }
    )*};
}
as_text!(&str, String, &String, usize, u32, u64, crate::diagnostic::Severity);

fn escape(text: &str, f: &mut Formatter) -> fmt::Result {
    for (index, line) in text.split('\n').enumerate() {
        f.write_str(if index > 0 { "\n" } else { "" })?;
        printable(line).chars().try_for_each(|letter| match letter {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            _ => f.write_char(letter),
        })?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_escaped_and_markup_is_not() {
        let markup = html!(r#"<a title="{}">{}</a>"#, "\"><i>&\0", prose("a `<b>` and ` alone"));
        assert_eq!(markup.0, r#"<a title="&quot;&gt;&lt;i&gt;&amp;␀">a <code>&lt;b&gt;</code> and ` alone</a>"#);
    }
}
