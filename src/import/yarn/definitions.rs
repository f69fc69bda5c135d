//! Reads `.ysls.json` files, in which a game defines its commands and functions for Yarn Spinner's editor.
//!
//! There are two forms. The older has `YarnName` and `ReturnType`, and the newer `yarnName` and `return.type`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::project::{Project, plain_json};
use crate::diagnostic::{Finding, Findings, SourceFile, Span};
use crate::import::files::join;
use crate::import::{FileKind, Files, syntax_fault};
use crate::script::{Definition, Function, Glob, Host, Parameter, Type, is_effect, normalized};

/// What `schema --for yarn` writes. It defines questwright's own effects, not the game's.
const OWN_FILE: &str = "questwright.ysls.json";

/// Adds what the project's definitions files say to the host. `found` names the project's files.
pub fn add_to_host(files: &Files, found: &[String], host: &mut Host, findings: &mut Findings) {
    if !found.iter().any(|name| FileKind::Yarn.fits(name)) {
        return;
    }
    for name in definitions_files(files, found) {
        let Ok(source) = files.text(&name) else {
            host.definitions.incomplete = true;
            continue;
        };
        if let Err(fault) = read(&source, host) {
            findings.push(*fault);
            host.definitions.incomplete = true;
        }
    }
    // A game that has quests or items in questwright's own files means questwright's `give` and `has`.
    let uses_built_ins = found.iter().any(|name| FileKind::RonQuest.fits(name) || FileKind::Data.fits(name));
    host.definitions.functions.retain(|name, _| {
        let is_query = Function::is_query(name);
        !(Function::is_yarns_own(name) || is_query && uses_built_ins)
    });
    let commands = host.definitions.commands.keys().filter(|name| !(is_effect(name) && uses_built_ins));
    host.commands.0.extend(commands.map(|name| Glob::new(name)));
}

/// Those in the project, and those elsewhere that a `.yarnproject` names.
fn definitions_files(files: &Files, found: &[String]) -> BTreeSet<String> {
    let mut names: BTreeSet<String> =
        found.iter().filter(|name| name.to_lowercase().ends_with(".ysls.json")).cloned().collect();
    for name in found.iter().filter(|name| FileKind::YarnProject.fits(name)) {
        // The reader of scripts reports a project file that is broken.
        let Ok(source) = files.text(name) else { continue };
        let Ok(project) = Project::read(&source) else { continue };
        for pattern in &project.definitions {
            let path = match pattern.strip_prefix("${workspaceRoot}/") {
                Some(from_root) => join("", from_root),
                None => join(source.folder(), pattern),
            };
            let (folder, file_pattern) = path.rsplit_once('/').unwrap_or(("", &path));
            let glob = Glob::any_case(file_pattern);
            let entries = files.listing(folder);
            names.extend(entries.iter().filter(|entry| glob.matches(entry)).map(|entry| join(folder, entry)));
        }
    }
    names.retain(|name| name.to_lowercase().ends_with(".json") && !name.ends_with(OWN_FILE));
    names
}

fn read(source: &SourceFile, host: &mut Host) -> Result<(), Box<Finding>> {
    let help = r#"a definitions file is JSON: `{"commands": [{"yarnName": "fade", "parameters": []}]}`"#;
    let fault = |span, message: &str| Box::new(syntax_fault(source, span, message, help));
    let json: Value = serde_json::from_slice(&plain_json(&source.text)).map_err(|error| {
        let at = source.offset(error.line(), error.column());
        fault(source.span(at..at), error.to_string().split(" at line ").next().unwrap_or_default())
    })?;
    let definitions = &mut host.definitions;
    for (key, table) in [("commands", &mut definitions.commands), ("functions", &mut definitions.functions)] {
        for entry in member(&json, key).as_array().into_iter().flatten() {
            let Some(name) = member(entry, "yarnName").as_str() else {
                return Err(fault(Span::whole_file(source.id), &format!("one of the `{key}` has no `yarnName`")));
            };
            add(table, name, definition(entry));
        }
    }
    Ok(())
}

/// Two scenes of a game may define one name differently. Its arguments are then not checked.
fn add(table: &mut BTreeMap<String, Definition>, name: &str, new: Definition) {
    let known = table.entry(normalized(name).into_owned()).or_insert_with(|| new.clone());
    if *known != new {
        *known = Definition::unchecked(if known.result == new.result { new.result } else { Type::Any });
    }
}

fn definition(entry: &Value) -> Definition {
    let result = match member(entry, "return") {
        Value::Null => type_named(member(entry, "returnType")),
        result => type_named(member(result, "type")),
    };
    match member(entry, "parameters").as_array() {
        Some(parameters) => Definition { parameters: parameters.iter().map(parameter).collect(), result },
        None => Definition::unchecked(result),
    }
}

fn parameter(entry: &Value) -> Parameter {
    Parameter {
        name: member(entry, "name").as_str().unwrap_or("value").to_owned(),
        kind: type_named(member(entry, "type")),
        is_optional: !member(entry, "defaultValue").is_null(),
        is_repeated: member(entry, "isParamsArray") == true,
    }
}

/// The older form often has the names of C#.
fn type_named(name: &Value) -> Type {
    match name.as_str().unwrap_or_default().to_lowercase().as_str() {
        "number" | "int" | "float" | "double" => Type::Number,
        "bool" | "boolean" => Type::Bool,
        "string" | "node" => Type::Text,
        _ => Type::Any,
    }
}

/// Null if there is none. The key matches in any letter case.
fn member<'a>(object: &'a Value, key: &str) -> &'a Value {
    let mut members = object.as_object().into_iter().flatten();
    members.find(|(name, _)| name.eq_ignore_ascii_case(key)).map_or(&Value::Null, |(_, value)| value)
}
