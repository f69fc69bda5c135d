//! The comment that silences codes: `questwright: allow(CODE, …)`.

pub const ALLOW_MARKER: &str = "questwright:";

/// The codes, or globs of codes, that a comment lists.
pub fn allowed_codes(comment: &str) -> impl Iterator<Item = &str> {
    fn list(directive: &str) -> Option<&str> {
        Some(directive.trim_start().strip_prefix("allow")?.trim_start().strip_prefix('(')?.split_once(')')?.0)
    }
    let lists = comment.split(ALLOW_MARKER).skip(1).filter_map(list);
    lists
        .flat_map(|list| list.split(|c: char| c.is_whitespace() || matches!(c, ',' | '"')))
        .filter(|code| !code.is_empty())
}
