//! Guesses what the game's own code provides to its Yarn scripts.
//!
//! With no manifest, whatever Yarn lacks is taken to be the game's own. A new manifest must not turn that into
//! errors, but lists no more than it must, so that later slips are reported.

use std::collections::BTreeSet;
use std::path::Path;

use super::manifest::texts;
use super::stock::unplaced;
use super::{Guess, game_code};
use crate::diagnostic::{Error, listed};
use crate::import::ron::quoted;
use crate::project::{Project, Request};
use crate::script::{ConversationId, EffectKind, Function, Id, Value, is_effect};
use crate::world::{Instruction, Site, World};

pub(super) fn guess(root: &Path, guess: &mut Guess) -> Result<(), Error> {
    let request = Request { path: Some(root.to_owned()), folder_alone: true, ..Request::default() };
    let project = Project::open_with(&request, |settings| {
        settings.include = unplaced(&guess.include);
        settings.exclude = unplaced(&guess.exclude);
    })?;
    let world = project.world();
    // If the game has quests or items in questwright's files, its `give` and `has` are the built-in ones. Listing them
    // as the host's would hide those.
    let uses_built_ins = !world.quests.is_empty() || !world.items.is_empty();
    let variables = world.namespaces.values().flat_map(|namespace| namespace.variables.keys());
    let variables = game_code::named(root, &variables.filter(|name| name.starts_with('$')).cloned().collect());
    const INDENT: &str = "        ";
    let fields = [
        texts(INDENT, "variables", &variables),
        texts(INDENT, "commands", commands(world, uses_built_ins)),
        texts(INDENT, "conversations", opened_by_the_game(world)),
        functions(world, uses_built_ins),
    ]
    .concat();
    if !fields.is_empty() {
        guess.host = format!("    // What the game's own code provides to Yarn.\n    host: (\n{fields}    ),\n");
        guess.notes.push("found Yarn scripts: `host` lists what the game's own code seems to provide to them".into());
    }
    if !variables.is_empty() {
        guess.notes.push(format!("host variables: {}, which the game's code names", listed(&variables, "and")));
    }
    Ok(())
}

fn commands(world: &World, uses_built_ins: bool) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    world.effects(&mut |_, effect| {
        if let EffectKind::Host { command, .. } = &effect.kind {
            names.extend(command.outline().split_whitespace().next().map(str::to_owned));
        }
    });
    names.retain(|name| !(uses_built_ins && is_effect(name)));
    names
}

fn functions(world: &World, uses_built_ins: bool) -> String {
    let called = world.namespaces.values().flat_map(|namespace| &namespace.functions);
    let mut functions: Vec<_> = called.map(|(name, kind)| (name, kind.default_value())).collect();
    functions.retain(|(name, _)| !uses_built_ins || Function::built_in_names().all(|built_in| built_in != *name));
    functions.sort_by_key(|function| function.0);
    functions.dedup_by_key(|function| function.0);
    let entry = |(name, value): &(&String, Value)| match value {
        Value::Text(_) => format!("            {}: \"\",\n", quoted(name)),
        _ => format!("            {}: {},\n", quoted(name), value.literal()),
    };
    let entries: String = functions.iter().map(entry).collect();
    if entries.is_empty() { entries } else { format!("        functions: {{\n{entries}        }},\n") }
}

/// The conversations that nothing in the content leads to, so the game's code must open them. If the content opens none
/// at all, a glob for every one.
fn opened_by_the_game(world: &World) -> Vec<String> {
    let npcs = world.entities.values().filter_map(|entity| entity.npc());
    let mut opened: Vec<ConversationId> = npcs.flat_map(|npc| &npc.talk).filter_map(|talk| talk.id()).collect();
    let mut leads_to = vec![Vec::new(); world.conversations.len()];
    world.effects(&mut |site, effect| match (&effect.kind, site) {
        (EffectKind::Talk(talk), Site::Node(node, _)) => {
            leads_to[world.nodes[node].conversation.index()].extend(talk.id())
        }
        (EffectKind::Talk(talk), _) => opened.extend(talk.id()),
        _ => {}
    });
    if opened.is_empty() {
        return vec!["*".to_owned()];
    }
    let mut is_led_to = vec![false; world.conversations.len()];
    for node in world.nodes.values() {
        for instruction in &node.code {
            if let Instruction::Jump(target) | Instruction::Detour(target) = instruction {
                leads_to[node.conversation.index()].extend(target.id().map(|target| world.nodes[target].conversation));
            }
        }
    }
    for id in leads_to.iter().flatten() {
        is_led_to[id.index()] = true;
    }
    let mut candidates: Vec<_> = world.conversations.iter().collect();
    candidates.sort_by_key(|(id, _)| is_led_to[id.index()]);
    let mut is_live = vec![false; world.conversations.len()];
    let mut listed = Vec::new();
    for (id, conversation) in candidates {
        while let Some(next) = opened.pop() {
            if !std::mem::replace(&mut is_live[next.index()], true) {
                opened.extend(&leads_to[next.index()]);
            }
        }
        let needs_no_opener = conversation
            .namespace
            .is_some_and(|own| world.namespaces[own].standalone.contains(&conversation.start.name));
        if !is_live[id.index()] && !needs_no_opener {
            listed.push(conversation.id.clone());
            opened.push(id);
        }
    }
    listed
}
