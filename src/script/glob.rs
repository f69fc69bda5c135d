//! Patterns for names, in which `*` is any text. (Paths use `globset`.)

use super::normalized;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Glob {
    pattern: String,
    any_case: bool,
}

impl Glob {
    pub fn new(pattern: &str) -> Glob {
        Glob { pattern: normalized(pattern).into_owned(), any_case: false }
    }

    pub fn any_case(pattern: &str) -> Glob {
        Glob { pattern: normalized(pattern).to_lowercase(), any_case: true }
    }

    pub fn pattern(&self) -> &str {
        &self.pattern
    }

    pub fn matches(&self, name: &str) -> bool {
        if self.any_case && name.bytes().any(|byte| !byte.is_ascii() || byte.is_ascii_uppercase()) {
            return self.fits(&normalized(name).to_lowercase());
        }
        self.fits(name)
    }

    fn fits(&self, name: &str) -> bool {
        let Some((head, tail)) = self.pattern.split_once('*') else { return name == self.pattern };
        let (middle, last) = tail.rsplit_once('*').unwrap_or(("", tail));
        let Some(rest) = name.strip_prefix(head).and_then(|rest| rest.strip_suffix(last)) else { return false };
        middle.split('*').try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
    }
}

/// Matches what any of its globs matches.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Globs(pub Vec<Glob>);

impl Globs {
    pub fn matches(&self, name: &str) -> bool {
        self.0.iter().any(|glob| glob.matches(name))
    }

    pub fn patterns(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(Glob::pattern)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_is_any_text() {
        assert!(Glob::new("a*b*c").matches("abc"));
        assert!(Glob::new("a*b*c").matches("a-c-b-c"));
        assert!(!Glob::new("ab*bc").matches("abc"));
        assert!(!Glob::new("wall").matches("Wall"));
        assert!(Glob::any_case("Mür*").matches("MÜRS"));
    }
}
