//! The static rules: one small file each, whose doc comment is its `explain` text.
//!
//! A native rule never asks which format a thing came from, and `rpgmaker` has the rules for those games. Each group of rules lists its own, and
//! works out once whatever analysis they share.

/// Declares a file's `RULE`. The doc comment is what `explain` prints: one summary line, then
/// why the fault matters and how to mend it.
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
mod rpgmaker;
mod running;
pub mod sprite;
pub mod story;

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
        [map::RULES, sprite::RULES, story::RULES, rpgmaker::RULES, running::RULES]
            .into_iter()
            .flatten()
            .find(|rule| rule.code == code)
            .copied()
    }

    pub fn summary(self) -> &'static str {
        self.doc.lines().next().unwrap_or_default().trim()
    }

    pub fn explanation(self) -> String {
        self.doc.lines().flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()
    }
}
