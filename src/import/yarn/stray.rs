//! Finds commands that were mistyped so that Yarn shows them to the player as text.

use super::file::{Reader, is_name};
use crate::diagnostic::Code;

/// TextMesh Pro's tags that need no closing tag, and so may be a whole line.
const RICH_TEXT_TAGS: [&str; 3] = ["br", "page", "sprite"];

/// Checks the words of a line that has no speaker and is no option.
pub fn check_line(words: &str, reader: &mut Reader) {
    let Some(command) = meant_command(words) else { return };
    let span = reader.span(words);
    reader
        .findings
        .add(Code::TextStrayCommand, span, "this looks like a command, but the player sees it as text")
        .help(format!("write `<<{command}>>`"));
}

/// Reports what follows a command on its line.
pub fn report_text_after_command(text: &str, reader: &mut Reader) {
    let (message, help) = if text.bytes().all(|byte| byte == b'>') {
        ("this command has a `>` too many, which the player sees as a line", "end a command with exactly `>>`")
    } else {
        ("this text follows a command on the same line", "move it to a line of its own, or put `//` before a comment")
    };
    reader.findings.add(Code::TextStrayCommand, reader.span(text), message).help(help);
}

/// `text` without the extra `<` of a command such as `<<<wait 1>>`.
pub fn without_extra_openers<'a>(text: &'a str, reader: &mut Reader) -> &'a str {
    let extra = text.bytes().take_while(|&byte| byte == b'<').count() - 2;
    if extra > 0 {
        let message = "this command has a `<` too many, so the game does not know it";
        let span = reader.span(&text[..extra]);
        reader.findings.add(Code::TextStrayCommand, span, message).help("start a command with exactly `<<`");
    }
    &text[extra..]
}

/// What would stand between `<<` and `>>`, if the line was meant as a command.
fn meant_command(words: &str) -> Option<&str> {
    let inside = words.strip_prefix('<').unwrap_or(words);
    if let Some(command) = inside.strip_suffix(">>") {
        return starts_with_a_name(command).then_some(command.trim());
    }
    if let Some(command) = words.strip_prefix('<').and_then(|inside| inside.strip_suffix('>')) {
        let first_word = command.split_whitespace().next()?;
        // Rich text looks like `<i>Hm</i>`, and a stage direction like `<She sighs.>`.
        let is_text = RICH_TEXT_TAGS.contains(&first_word)
            || command.contains("</")
            || command.ends_with(['.', '!', '?', '\\', '>']);
        return (starts_with_a_name(command) && !is_text).then_some(command.trim());
    }
    let (keyword, rest) = words.split_once(' ')?;
    let is_command = match keyword {
        "set" | "declare" => rest.trim_start().starts_with('$'),
        "jump" | "detour" => is_name(rest.trim_start()) && rest.ends_with(char::is_alphanumeric),
        _ => false,
    };
    is_command.then_some(words)
}

fn starts_with_a_name(command: &str) -> bool {
    let first_word = command.split_whitespace().next().unwrap_or_default();
    first_word.starts_with(char::is_alphabetic) && first_word.chars().all(|sign| sign.is_alphanumeric() || sign == '_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_told_from_text() {
        for (line, command) in [
            ("<jump Cellar>", "jump Cellar"),
            ("<if $gold > 3>", "if $gold > 3"),
            ("<FadeOut 2>>", "FadeOut 2"),
            ("wait 1>>", "wait 1"),
            ("set $met = true", "set $met = true"),
            ("detour Inn", "detour Inn"),
        ] {
            assert_eq!(meant_command(line), Some(command));
        }
        for line in [
            "<i>Hm</i>",
            "<color=red>Stop<color=white>",
            "<sprite name=\"coin\">",
            "<She sighs.>",
            "<3 >",
            ">> ALERT >>",
            "set the table",
            "jump now!",
            "jump over it",
        ] {
            assert_eq!(meant_command(line), None, "{line}");
        }
    }
}
