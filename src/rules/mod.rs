//! The static rules: one small file each, whose doc comment is its `explain` text.
//!
//! The rules in `map`, `story` and `sprite` read the one model, and never ask which file format a
//! thing came from. `rpgmaker` has the rules for RPG Maker games. Each of these folders lists its
//! own rules, and works out once the analysis that they share.

/// Declares a file's `RULE`. The doc comment is the rule's manual entry, in Markdown: one summary
/// line, why the fault matters and how to mend it, and then the sections `### Example` and
/// `### Mended`. `tests/cli/docs/rule_examples.rs` runs both, and says how to write them.
macro_rules! rule {
    ($(#[doc = $line:literal])+ $code:ident) => {
        rule! { $(#[doc = $line])+ RULE = $code }
    };
    ($(#[doc = $line:literal])+ $name:ident = $code:ident) => {
        $(#[doc = $line])+
        pub const $name: $crate::rules::Rule =
            $crate::rules::Rule { code: $crate::diagnostic::Code::$code, doc: concat!($($line, "\n"),+) };
    };
}

mod checks;
pub mod map;
pub mod rpgmaker;
mod running;
pub mod sprite;
pub mod story;
mod translation;

pub use checks::Checks;

use crate::diagnostic::Code;

/// The manual entry of one code.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub code: Code,
    doc: &'static str,
}

impl Rule {
    /// Every rule, in the order of the table of codes.
    pub fn all() -> impl Iterator<Item = Rule> {
        Code::ALL.iter().filter_map(|&code| Rule::of(code))
    }

    pub fn of(code: Code) -> Option<Rule> {
        [map::RULES, sprite::RULES, story::RULES, translation::RULES, rpgmaker::RULES, running::RULES]
            .into_iter()
            .flatten()
            .find(|rule| rule.code == code)
            .copied()
    }

    pub fn summary(self) -> &'static str {
        self.doc.lines().next().unwrap_or_default().trim()
    }

    /// The whole entry, in Markdown.
    pub fn explanation(self) -> String {
        self.doc.lines().flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()
    }

    /// The whole entry for a terminal: the examples are indented instead of fenced.
    pub fn plain_explanation(self) -> String {
        let mut text = String::new();
        let mut is_in_example = false;
        for line in self.explanation().lines() {
            if line.starts_with("```") {
                is_in_example = !is_in_example;
            } else if is_in_example {
                text += &format!("    {line}\n");
            } else if let Some(heading) = line.strip_prefix("### ") {
                text += &format!("{heading}\n{}\n", "-".repeat(heading.len()));
            } else {
                text += &format!("{line}\n");
            }
        }
        text
    }
}
