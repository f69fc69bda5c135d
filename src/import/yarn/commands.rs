//! Checks a command of the game's own against its definition.

use super::file::Reader;
use super::lexer::Command;
use crate::diagnostic::{Code, is_one_slip};
use crate::script::{Definition, Parameter, Type};

pub fn check(command: Command, reader: &mut Reader) {
    let definitions = &reader.host.definitions;
    if let Some(definition) = definitions.commands.get(command.keyword) {
        check_arguments(command, definition, reader);
    } else if command.keyword == "wait" {
        let seconds = Parameter { name: "seconds".into(), kind: Type::Number, is_optional: false, is_repeated: false };
        check_arguments(command, &Definition { parameters: vec![seconds], result: Type::Any }, reader);
    } else if reader.host.owns_everything
        && let Some(meant) = definitions.commands.keys().find(|name| is_one_slip(command.keyword, name))
    {
        // A game may add commands as it runs, so with no manifest only a likely slip is reported.
        let message = format!("the game defines no command `{}`", command.keyword);
        let span = reader.span(command.keyword);
        reader.findings.add(Code::ExprCommand, span, message).help(format!("did you mean `{meant}`?"));
    }
}

fn check_arguments(command: Command, definition: &Definition, reader: &mut Reader) {
    let arguments = split_arguments(command.rest);
    let Some((at, message)) = first_fault(command, &arguments, definition) else { return };
    let usage = [vec![command.keyword.to_owned()], definition.parameter_names()].concat().join(" ");
    let span = reader.span(at);
    reader.findings.add(Code::ExprCommand, span, message).help(format!("write `<<{usage}>>`"));
}

/// The text at fault, and the message.
fn first_fault<'a>(command: Command<'a>, arguments: &[&'a str], definition: &Definition) -> Option<(&'a str, String)> {
    // The game splits a command after it has filled in each `{…}`, so one of those may become several arguments.
    let written_out = arguments.iter().take_while(|argument| !argument.contains('{')).count();
    let may_grow = written_out < arguments.len() && arguments.len() < definition.fewest_arguments();
    if !may_grow && let Some(message) = definition.miscount(command.keyword, arguments.len()) {
        return Some((command.whole, message));
    }
    arguments[..written_out].iter().enumerate().find_map(|(position, &argument)| {
        let Parameter { name, kind, .. } = definition.parameter(position)?;
        let value = argument.trim_matches('"');
        let fits = match kind {
            Type::Number => value.parse::<f32>().is_ok(),
            // Yarn Spinner also takes a parameter's own name for `true`.
            Type::Bool => ["true", "false", name].iter().any(|word| word.eq_ignore_ascii_case(value)),
            _ => true,
        };
        (!fits).then(|| (argument, format!("the `{name}` of `{}` must be {kind}, but is `{value}`", command.keyword)))
    })
}

/// Spaces part the arguments, except inside quotes or braces.
fn split_arguments(text: &str) -> Vec<&str> {
    let mut arguments = Vec::new();
    let mut start = 0;
    let (mut is_quoted, mut is_braced, mut is_escaped) = (false, false, false);
    for (at, sign) in text.char_indices() {
        match sign {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = is_quoted,
            '{' => is_braced = true,
            '}' => is_braced = false,
            '"' if !is_braced => is_quoted = !is_quoted,
            _ if sign.is_whitespace() && !is_quoted && !is_braced => {
                arguments.push(&text[start..at]);
                start = at + sign.len_utf8();
            }
            _ => {}
        }
    }
    arguments.push(&text[start..]);
    arguments.retain(|argument| !argument.is_empty());
    arguments
}
