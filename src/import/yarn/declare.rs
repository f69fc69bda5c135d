//! Reads `<<declare>>` and `<<enum>>`.

use rustc_hash::FxHashMap;

use super::file::{Reader, is_name};
use super::lexer::Command;
use crate::diagnostic::{Code, Spanned};
use crate::script::{Dialect, Expr, ExprKind, Parser, Value};
use crate::world::{Declaration, Enum, VariableRole};

pub fn read_declaration<'a>(command: Command<'a>, reader: &mut Reader<'a>) {
    let (assignment, stated_type) = split_type(command.rest);
    let snippet = reader.snippet(assignment);
    let (name, value) = match Parser::new(&snippet, 0, Dialect::Yarn).assignment() {
        Ok((name, None, value)) => (Spanned { value: name.name, span: name.span }, value),
        Ok(_) => return reader.fault(assignment, "a declaration takes `=`", "write `<<declare $name = value>>`"),
        Err(fault) => {
            reader.findings.push(*fault).help("write `<<declare $name = value>>`");
            // The name still counts as declared, so that its uses draw no further findings.
            let name = assignment.split([' ', '=']).next().unwrap_or_default();
            (reader.name(name), Expr::new(ExprKind::Invalid, snippet.span()))
        }
    };
    let smart = !matches!(value.kind, ExprKind::Literal(_) | ExprKind::Case(_));
    if smart && !matches!(value.kind, ExprKind::Invalid | ExprKind::Negate(_)) {
        reader.needs_yarn3(assignment, "smart variables");
    }
    let stated_type = stated_type.map(|name| reader.name(name));
    reader.declarations.push(Declaration { name, value, stated_type, smart, role: VariableRole::Story });
}

/// Splits off a final `as Type`.
fn split_type(text: &str) -> (&str, Option<&str>) {
    let typed = text.rsplit_once(char::is_whitespace).filter(|(_, name)| is_name(name)).and_then(|(before, name)| {
        let assignment = before.trim_end().strip_suffix("as")?;
        assignment.ends_with([' ', '\t', '"', ')']).then_some((assignment, Some(name)))
    });
    typed.unwrap_or((text, None))
}

pub struct WrittenCase {
    name: Spanned<String>,
    value: Option<Expr>,
}

pub fn read_case<'a>(command: Command<'a>, reader: &mut Reader<'a>) -> WrittenCase {
    let (name, rest) = command.rest.split_at(command.rest.find([' ', '\t', '=']).unwrap_or(command.rest.len()));
    let rest = rest.trim_start();
    let value = rest.strip_prefix('=').or_else(|| rest.strip_prefix("to "));
    if !is_name(name) || value.is_none() && !rest.is_empty() {
        reader.fault(command.whole, "this case is malformed", "write `<<case Name>>`, or `<<case Name = value>>`");
    }
    WrittenCase { name: reader.name(name), value: value.map(|value| reader.expression(value)) }
}

pub fn read_enum<'a>(opener: Command<'a>, written: Vec<WrittenCase>, reader: &mut Reader<'a>) {
    reader.needs_yarn3(opener.whole, "enums");
    if !is_name(opener.rest) {
        return reader.fault(opener.whole, "`enum` needs one name", "write `<<enum Name>>`");
    }
    if written.is_empty() {
        reader.fault(opener.whole, format!("the enum `{}` has no cases", opener.rest), "add a `<<case Name>>`");
    }
    let has_values = written.iter().any(|case| case.value.is_some());
    let mut cases: Vec<(String, Value)> = Vec::new();
    let mut names = FxHashMap::default();
    let mut values = FxHashMap::default();
    for (index, case) in written.iter().enumerate() {
        let Spanned { value: name, span } = &case.name;
        if let Some(first) = names.insert(name, *span) {
            reader
                .findings
                .add(Code::FileDuplicateId, *span, format!("`{}` has two cases called `{name}`", opener.rest))
                .related(first, "the other one")
                .help("rename or remove one of them");
            continue;
        }
        let given = case.value.as_ref().map(|value| &value.kind);
        let fault = match given {
            None if has_values => Some("has no value, though other cases have one".to_owned()),
            None | Some(ExprKind::Invalid) => None,
            Some(ExprKind::Literal(value @ (Value::Number(_) | Value::Text(_)))) => {
                let other_type = cases.first().map(|first| first.1.kind()).filter(|&kind| kind != value.kind());
                let twin = values.insert(value, name).map(|twin| format!("has the same value as `{twin}`"));
                other_type.map(|kind| format!("is {}, but the first case is {kind}", value.kind())).or(twin)
            }
            Some(_) => Some("must be a plain number or text".to_owned()),
        };
        if let Some(fault) = fault {
            reader
                .findings
                .add(Code::ExprType, *span, format!("the case `{name}` {fault}"))
                .help("give every case its own number, or every case its own text, or none a value");
        }
        let value = case.value.as_ref().and_then(Expr::as_literal).cloned();
        cases.push((name.clone(), value.unwrap_or(Value::Number(index as f32))));
    }
    reader.enums.push(Enum { name: reader.name(opener.rest), cases });
}
