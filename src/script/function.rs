//! Tells which function a call names.

use super::{Builtin, Call, Callee, Chance, Dialect, Host, HostFunctionId, Type};

const QUERIES: [(&str, Type); 12] = [
    ("has", Type::Bool),
    ("count", Type::Number),
    ("started", Type::Bool),
    ("active", Type::Bool),
    ("done", Type::Bool),
    ("failed", Type::Bool),
    ("stage", Type::Text),
    ("at", Type::Bool),
    ("gone", Type::Bool),
    ("rep", Type::Number),
    ("health", Type::Number),
    ("attribute", Type::Number),
];

fn named<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(known, _)| *known == name).map(|&(_, found)| found)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Builtin(Builtin),
    Chance(Chance),
    /// A question about the game's state, with the type of its answer.
    Query(Type),
    /// `None` if no manifest lists its values.
    Host(Option<HostFunctionId>),
    Unknown,
}

impl Function {
    pub fn of(call: &Call, host: &Host, dialect: Dialect) -> Function {
        if let Some(&Callee::Builtin(builtin)) = call.callee() {
            return Function::Builtin(builtin);
        }
        let name = call.name.as_str();
        let listed = host.function(name);
        let built_in = (named(Builtin::NAMES, name).map(Function::Builtin))
            .or_else(|| named(Chance::NAMES, name).map(Function::Chance))
            .or_else(|| named(&QUERIES, name).map(Function::Query));
        let is_hosts = match built_in {
            _ if dialect == Dialect::Native => built_in.is_none() && (listed.is_some() || host.owns_everything),
            // In Yarn a name of the host's hides a built-in one.
            _ if listed.is_some() || host.definitions.functions.contains_key(name) => true,
            None if host.definitions.incomplete => true,
            None | Some(Function::Query(_)) => host.owns_everything,
            // Yarn 2 lacked these, so its games brought their own.
            Some(Function::Builtin(Builtin::Min | Builtin::Max | Builtin::Format)) => {
                host.owns_everything && call.arguments.len() != 2
            }
            Some(_) => false,
        };
        if is_hosts { Function::Host(listed) } else { built_in.unwrap_or(Function::Unknown) }
    }

    pub fn is_query(name: &str) -> bool {
        named(&QUERIES, name).is_some()
    }

    /// Whether Yarn Spinner itself has it. A game's definitions file may list those too.
    pub fn is_yarns_own(name: &str) -> bool {
        let is_about_nodes = matches!(name, "visited" | "visited_count" | "has_any_content");
        let was_added_in_yarn3 = matches!(name, "min" | "max" | "format");
        is_about_nodes
            || named(Chance::NAMES, name).is_some()
            || named(Builtin::NAMES, name).is_some() && !was_added_in_yarn3
    }

    pub fn built_in_names<'a>() -> impl Iterator<Item = &'a str> {
        (QUERIES.iter().map(|entry| entry.0))
            .chain(Builtin::NAMES.iter().map(|entry| entry.0))
            .chain(Chance::NAMES.iter().map(|entry| entry.0))
    }
}
