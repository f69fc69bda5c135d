//! A language, as far as it decides the forms of `plural` and `ordinal`.

use fixed_decimal::Decimal;
use icu_locale_core::{LanguageIdentifier, subtags};
use icu_plurals::{PluralCategory, PluralRuleType, PluralRules};

/// The first part of a code: the `pt` of `pt-BR`. Yarn Spinner goes by that part too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Language(subtags::Language);

impl Default for Language {
    fn default() -> Language {
        Language(subtags::language!("en"))
    }
}

impl Language {
    /// A code that is none, such as `German`, has only the form `other`.
    pub fn of(code: &str) -> Language {
        Language(
            code.split(['-', '_']).next().and_then(|first| first.parse().ok()).unwrap_or(subtags::Language::UNKNOWN),
        )
    }

    pub fn code(&self) -> &str {
        self.0.as_str()
    }

    /// The form for a count. `None` if the text is no number.
    pub fn plural_form(self, number: &str) -> Option<&'static str> {
        self.form(PluralRuleType::Cardinal, number)
    }

    /// The form for a place in an order.
    pub fn ordinal_form(self, number: &str) -> Option<&'static str> {
        self.form(PluralRuleType::Ordinal, number)
    }

    fn form(self, kind: PluralRuleType, number: &str) -> Option<&'static str> {
        let rules = PluralRules::try_new(LanguageIdentifier::from(self.0).into(), kind.into()).ok()?;
        Some(match rules.category_for(&number.parse::<Decimal>().ok()?) {
            PluralCategory::Zero => "zero",
            PluralCategory::One => "one",
            PluralCategory::Two => "two",
            PluralCategory::Few => "few",
            PluralCategory::Many => "many",
            PluralCategory::Other => "other",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_has_its_own_forms() {
        let forms = |code| {
            ["0", "1", "2", "5", "22", "1.5"].map(|count| Language::of(code).plural_form(count).unwrap()).join(" ")
        };
        assert_eq!(forms("en-US"), "other one other other other other");
        assert_eq!(forms("pl"), "many one few many few other");
        assert_eq!(forms("fr_CA"), "one one other other other one");
        assert_eq!(forms("ar"), "zero one two few many other");
        assert_eq!(forms("zh-Hans"), "other other other other other other");
        assert_eq!(Language::of("sv").ordinal_form("2"), Some("one"));
    }
}
