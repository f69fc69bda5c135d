//! Defines the variables that no data file declares: Yarn's, and those that only a `host` glob covers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Linker;
use super::infer::{Inference, Key, Slot};
use super::types::{Known, Term};
use crate::diagnostic::{Code, Findings, Span, Spanned, did_you_mean};
use crate::script::{ExprKind, NamespaceId, Type, Value};
use crate::world::{Declaration, Instruction, NamespaceKind, Script, Site, Variable, VariableRole, World};

type Declared<'w> = FxHashMap<Key<'w>, &'w Declaration>;

pub fn define(world: &mut World, findings: &mut Findings) {
    define_listed(world);
    let (variables, functions) = infer(world, findings);
    for (namespace, name, kind) in functions {
        world.namespaces[namespace].functions.insert(name, kind);
    }
    let mut owners: FxHashMap<String, usize> = FxHashMap::default();
    if world.namespaces.len() > 1 {
        for variable in variables.iter() {
            *owners.entry(variable.id.clone()).or_default() += 1;
        }
    }
    for mut variable in variables {
        let name = variable.id.clone();
        let used_in = variable.namespace;
        let shared = world.variables.find(&name).filter(|&id| world.variables[id].namespace.is_none());
        let id = shared.unwrap_or_else(|| {
            if world.settings.host.has_variable(&name) {
                variable.role = VariableRole::Host;
                variable.namespace = None;
            } else if let Some(namespace) = used_in.filter(|_| owners.get(&name) > Some(&1)) {
                variable.id = world.namespaces[namespace].qualified(&name);
            }
            world.variables.insert(variable.id.clone(), variable)
        });
        if let Some(namespace) = used_in {
            world.namespaces[namespace].variables.insert(name.clone(), id);
        }
    }
    check_listed(world, findings);
}

/// A variable that only `host.values` names starts at the first of its values.
fn define_listed(world: &mut World) {
    for listed in &world.settings.host.values {
        let mut declarations = world.namespaces.values().flat_map(|namespace| &namespace.declarations);
        if world.variables.find(&listed.name).is_some() || declarations.any(|each| each.name.value == listed.name) {
            continue;
        }
        let initial = listed.values[0].clone();
        let (id, kind) = (listed.name.clone(), initial.kind());
        let variable = Variable { id, span: listed.span, kind, initial, role: VariableRole::Host, namespace: None };
        world.variables.insert(listed.name.clone(), variable);
    }
}

fn check_listed(world: &World, findings: &mut Findings) {
    for listed in &world.settings.host.values {
        let Some(variable) = world.variables.find(&listed.name).map(|id| &world.variables[id]) else { continue };
        let kind = listed.values[0].kind();
        if !kind.fits(variable.kind) {
            let message = format!("`{}` is {}, but each of its values here is {kind}", listed.name, variable.kind);
            findings
                .add(Code::ExprType, listed.span, message)
                .related(variable.span, "it is declared here")
                .help("change the values or the declaration");
        }
    }
}

/// Gives one variable for each name in each namespace, declared ones first. Also gives the return type of each function
/// that the manifest does not list.
fn infer(world: &World, findings: &mut Findings) -> (Vec<Variable>, Vec<(NamespaceId, String, Type)>) {
    let mut inference = Inference {
        world,
        findings,
        types: Default::default(),
        namespace: None,
        variables: Default::default(),
        functions: Default::default(),
        enums: Default::default(),
        owners: Default::default(),
        open_cases: Default::default(),
    };
    let mut declared = Declared::default();
    for (id, namespace) in world.namespaces.iter() {
        inference.namespace = Some(id);
        inference.define_enums(id);
        let (smart, stored): (Vec<_>, Vec<_>) = namespace.declarations.iter().partition(|each| each.smart);
        for declaration in stored.into_iter().chain(smart) {
            inference.declare(declaration, &mut declared);
        }
    }
    inference.visit_uses();
    inference.settle_cases();

    let slots = std::mem::take(&mut inference.variables);
    let results: Vec<_> = inference.functions.iter().map(|(key, signature)| (*key, signature.result)).collect();
    let mut functions = Vec::new();
    let mut from_functions = FxHashSet::default();
    for ((namespace, name), result) in results {
        match inference.types.resolve(result) {
            Term::Known(known) => functions.extend(namespace.map(|id| (id, name.to_owned(), known.stored()))),
            Term::Open(open) => {
                from_functions.insert(open);
            }
            Term::Faulty => {}
        }
    }
    let define = |(key, slot)| inference.define_variable(key, &slot, declared.get(&key).copied(), &from_functions);
    let (mut first, rest): (Vec<_>, Vec<_>) = slots.into_iter().partition(|(key, _)| declared.contains_key(key));
    first.extend(rest);
    (first.into_iter().filter_map(define).collect(), functions)
}

impl<'w> Inference<'w, '_> {
    fn report_repeat(&mut self, noun: &str, name: &Spanned<String>, first: Span) {
        self.findings
            .add(Code::FileDuplicateId, name.span, format!("the {noun} `{}` is declared twice", name.value))
            .related(first, "also declared here")
            .help("remove or rename one of them");
    }

    fn define_enums(&mut self, id: NamespaceId) {
        for cases in &self.world.namespaces[id].enums {
            let first = *self.enums.entry((Some(id), &cases.name.value)).or_insert(cases);
            if !std::ptr::eq(first, cases) {
                self.report_repeat("enum", &cases.name, first.name.span);
                continue;
            }
            for (name, value) in &cases.cases {
                self.owners.entry((Some(id), name)).or_default().push((cases, value));
            }
        }
    }

    fn declare(&mut self, declaration: &'w Declaration, declared: &mut Declared<'w>) {
        let Declaration { name, value, stated_type, role, .. } = declaration;
        let first = *declared.entry((self.namespace, &name.value)).or_insert(declaration);
        let given = self.expression(value);
        if !std::ptr::eq(first, declaration) {
            // Two hidden variables share a name only where two nodes share a title or two lines an id, and that has
            // been reported.
            if *role == VariableRole::Story && value.kind != ExprKind::Invalid {
                self.report_repeat("variable", name, first.name.span);
            }
            return;
        }
        if let Some((stated, span)) = stated_type.as_ref().and_then(|name| Some((self.type_named(name)?, name.span))) {
            self.must_agree(Term::Known(stated), given, value.span, span);
        }
        let held = self.variable(&name.value, name.span).term;
        let elsewhere = self.world.variables.find(&name.value).map_or(name.span, |id| self.world.variables[id].span);
        self.must_agree(held, given, value.span, elsewhere);
    }

    fn must_agree(&mut self, wanted: Term<'w>, given: Term<'w>, span: Span, reason: Span) {
        match (self.types.known(wanted), self.types.known(given)) {
            (Some(wanted), Some(given)) if !wanted.stored().fits(given.stored()) => {
                self.findings
                    .add(Code::ExprType, span, format!("this variable is {wanted}, but its value is {given}"))
                    .related(reason, format!("declared as {wanted} here"))
                    .help("change the value or the type");
            }
            _ => self.unify(wanted, given, span),
        }
    }

    fn type_named(&mut self, name: &'w Spanned<String>) -> Option<Known<'w>> {
        let plain = [("number", Type::Number), ("string", Type::Text), ("bool", Type::Bool)];
        let found =
            self.enums.get(&(self.namespace, name.value.as_str())).map(|cases| Known::Enum(cases)).or_else(|| {
                plain
                    .iter()
                    .find(|(known, _)| known.eq_ignore_ascii_case(&name.value))
                    .map(|&(_, kind)| Known::Plain(kind))
            });
        let namespace = &self.world.namespaces[self.namespace?];
        if found.is_none() && !namespace.incomplete {
            let known = namespace.enums.iter().map(|cases| cases.name.value.as_str()).chain(plain.map(|entry| entry.0));
            self.findings
                .add(Code::RefUnknown, name.span, format!("unknown type `{}`", name.value))
                .help(did_you_mean(&name.value, known, "a type is `number`, `string`, `bool` or an enum"));
        }
        found
    }

    fn visit_uses(&mut self) {
        let world = self.world;
        world.scripts(&mut |site, script| {
            self.namespace = Linker::at(world, site).namespace;
            match (site, script) {
                (Site::Declaration(_), _) => {}
                (Site::Node(node, label), Script::Value(title))
                    if matches!(world.nodes[node].code[label], Instruction::Computed { .. }) =>
                {
                    self.convert(title, Type::Text);
                }
                _ => self.script(script),
            }
        });
        self.namespace = None;
        for condition in world.expectations() {
            self.script(Script::Condition(condition));
        }
    }

    /// `from_functions` holds the open types that an unlisted function returns, which only the game knows.
    fn define_variable(
        &mut self,
        (namespace, name): Key,
        slot: &Slot<'w>,
        declaration: Option<&Declaration>,
        from_functions: &FxHashSet<usize>,
    ) -> Option<Variable> {
        let is_hosts = self.world.settings.host.has_variable(name);
        if declaration.is_some_and(|declaration| declaration.smart) || namespace.is_none() && !is_hosts {
            return None;
        }
        let term = self.types.resolve(slot.term);
        if let (Term::Open(open), Some(id), false) = (term, namespace, is_hosts) {
            let namespace = &self.world.namespaces[id];
            let gaps = self.world.gaps;
            let left_to_game =
                from_functions.contains(&open) && (slot.is_read || namespace.kind == NamespaceKind::Game);
            if !(left_to_game || namespace.incomplete || gaps.data || gaps.settings) {
                let advice = format!("declare it, as in `<<declare {name} = 0>>`");
                self.findings
                    .add(Code::ExprType, slot.span, format!("`{name}` is not declared, and nothing tells its type"))
                    .help(did_you_mean(
                        name,
                        namespace.declared_like(name).into_iter().chain(self.world.variables.names_like(name)),
                        advice,
                    ));
                return None;
            }
        }
        let known = self.types.known(term);
        let stated = declaration.and_then(|declaration| declaration.value.as_literal().cloned());
        Some(Variable {
            id: name.to_owned(),
            span: slot.span,
            kind: known.map_or(Type::Any, Known::stored),
            initial: stated.or(known.map(Known::default_value)).unwrap_or(Value::Text("".into())),
            role: declaration.map_or(VariableRole::Story, |declaration| declaration.role),
            namespace,
        })
    }
}
