//! The first manifest of an RPG Maker game. It needs none, so this one only shows what a manifest can say.

use std::collections::BTreeMap;

use crate::import::ron::quoted;
use crate::world::rpgmaker::{Data, Op};

const MOST_LISTED: usize = 20;

pub fn manifest(data: &Data) -> String {
    let mut text = format!("(\n    format: 1,\n    name: {},\n", quoted(&data.system.title));
    text += "    // Change the level of a code, or turn it off:\n";
    text += "    // rules: {\"map::unreachable-map\": Allow},\n";
    let commands = plugin_commands(data);
    if !commands.is_empty() {
        text += "    host: (\n";
        text +=
            "        // Plugin commands that only change the picture or the sound. Take the `//` from those that do,\n";
        text += "        // and faults near them are no longer held back.\n        commands: [\n";
        for name in commands.into_iter().take(MOST_LISTED) {
            text += &format!("            // {},\n", quoted(name));
        }
        text += "        ],\n    ),\n";
    }
    text + ")\n"
}

/// The first word of each, the most used first.
fn plugin_commands(data: &Data) -> Vec<&str> {
    let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
    for (_, command) in data.all_commands().filter(|(_, command)| command.is_plugin_command()) {
        if let Op::Opaque(code) = &command.op
            && let Some(name) = code.split_whitespace().next()
        {
            *uses.entry(name).or_default() += 1;
        }
    }
    let mut names: Vec<&str> = uses.keys().copied().collect();
    names.sort_by_key(|name| std::cmp::Reverse(uses[name]));
    names
}
