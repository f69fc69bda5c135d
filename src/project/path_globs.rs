//! Globs of paths, as the manifest writes them.

use globset::{GlobBuilder, GlobSet};

use crate::diagnostic::{Code, Findings, Spanned};
use crate::script::normalized;

/// As in `.gitignore`: a glob with no `/` matches at any depth, and one that matches a folder matches all that is in it.
#[derive(Debug, Default)]
pub struct PathGlobs(GlobSet);

impl PathGlobs {
    /// A glob that does not parse is reported, and matches nothing.
    pub fn new(patterns: &[Spanned<String>], findings: &mut Findings) -> PathGlobs {
        let mut set = GlobSet::builder();
        for Spanned { value, span } in patterns {
            let pattern = normalized(value).replace('\\', "/");
            let pattern = pattern.trim_end_matches('/');
            let anchored = pattern.trim_start_matches("./").trim_start_matches('/');
            let whole = if pattern.contains('/') { anchored.to_owned() } else { format!("**/{pattern}") };
            match GlobBuilder::new(&whole).literal_separator(true).build() {
                Ok(glob) => {
                    set.add(glob);
                }
                Err(error) => {
                    findings
                        .add(Code::FileSyntax, *span, format!("this glob does not parse: {}", error.kind()))
                        .help("`*` matches within a name and `**` across folders; for a plain `[`, write `[[]`");
                }
            }
        }
        PathGlobs(set.build().unwrap_or_default())
    }

    /// How many of the globs parsed.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn matches(&self, name: &str) -> bool {
        let name = normalized(name);
        let mut folders = name.match_indices('/').map(|(at, _)| &name[..at]);
        !self.0.is_empty() && (self.0.is_match(&*name) || folders.any(|folder| self.0.is_match(folder)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str, name: &str) -> bool {
        PathGlobs::new(&[Spanned { value: pattern.to_owned(), ..Spanned::default() }], &mut Findings::default())
            .matches(name)
    }

    #[test]
    fn globs_read_as_in_gitignore() {
        assert!(matches("maps/**", "maps/town/inn.tmx"));
        assert!(matches("drafts", "maps/drafts/inn.tmx"));
        assert!(matches("*.tmx", "maps/inn.tmx"));
        assert!(matches(r".\maps\*.tmx", "maps/inn.tmx"));
        assert!(!matches("maps/*.tmx", "maps/town/inn.tmx"));
        assert!(!matches("./inn.tmx", "maps/inn.tmx"));
    }
}
