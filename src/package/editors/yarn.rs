//! The effects and functions as a `.ysls.json` file, from which Yarn Spinner's editor completes and checks them.

use serde_json::{Value, json};

/// Each with its parameters, of which those in brackets may be left out. Yarn has its own `set` and `if`.
const COMMANDS: [(&str, &str); 14] = [
    ("give ITEM [N]", "Gives the player an item."),
    ("take ITEM [N]", "Takes an item from the player."),
    ("buy ITEM PRICE [CURRENCY]", "Pays for one item, if the player has the price and room for it."),
    ("say TEXT", "Shows a message."),
    ("start QUEST", "Starts a quest."),
    ("advance QUEST [STAGE]", "Moves a quest to its next stage, or to the one named."),
    ("complete QUEST", "Completes a quest."),
    ("fail QUEST", "Fails a quest."),
    ("warp ADDRESS", "Moves the player to an address such as cave:altar."),
    ("remove ADDRESS", "Makes an entity absent for good."),
    ("hurt N", "Lowers the player's health."),
    ("heal N", "Raises the player's health."),
    ("rep FACTION N", "Changes the player's reputation with a faction."),
    ("talk CONVERSATION", "Opens a conversation, unless one is open."),
];

const FUNCTIONS: [(&str, &str, &str); 12] = [
    ("has ITEM", "boolean", "Whether the player holds the item."),
    ("count ITEM", "number", "How many of the item the player holds."),
    ("started QUEST", "boolean", "Whether the quest has ever begun."),
    ("active QUEST", "boolean", "Whether the quest is under way."),
    ("done QUEST", "boolean", "Whether the quest is completed."),
    ("failed QUEST", "boolean", "Whether the quest has failed."),
    ("stage QUEST", "string", "The id of the quest's active stage, or empty text."),
    ("at ADDRESS", "boolean", "Whether the player is on that map, tile or entity."),
    ("gone ADDRESS", "boolean", "Whether that entity was picked up, opened or removed."),
    ("rep FACTION", "number", "The player's reputation with the faction."),
    ("health", "number", "The player's health."),
    ("attribute NAME", "number", "An attribute of the player's actor."),
];

pub fn definitions() -> Value {
    let function = |(form, returns, documentation)| {
        let mut function = action(form, documentation);
        function["ReturnType"] = json!(returns);
        function
    };
    json!({
        "Commands": COMMANDS.map(|(form, documentation)| action(form, documentation)),
        "Functions": FUNCTIONS.map(function),
    })
}

fn action(form: &str, documentation: &str) -> Value {
    let mut words = form.split(' ');
    let name = words.next();
    let parameters = words.map(parameter).collect::<Value>();
    json!({"YarnName": name, "Language": "text", "Documentation": documentation, "Parameters": parameters})
}

fn parameter(word: &str) -> Value {
    let name = word.trim_matches(['[', ']']);
    let kind = if matches!(name, "N" | "PRICE") { "number" } else { "string" };
    let mut parameter = json!({"Name": name.to_lowercase(), "Type": kind});
    match word {
        "[N]" => parameter["DefaultValue"] = json!("1"),
        "[CURRENCY]" => parameter["DefaultValue"] = json!("gold"),
        "[STAGE]" => parameter["DefaultValue"] = json!("next"),
        "TEXT" => parameter["IsParamsArray"] = json!(true),
        _ => {}
    }
    parameter
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::script::{Builtin, Chance, Function, is_effect};

    #[test]
    fn the_names_are_those_of_the_language() {
        let name = |form: &'static str| form.split(' ').next().unwrap();
        assert!(COMMANDS.iter().all(|(form, _)| is_effect(name(form))));
        let is_yarns = |own: &&str| {
            Builtin::NAMES.iter().any(|entry| entry.0 == *own)
                || Chance::NAMES.iter().any(|entry| entry.0 == *own)
                || own.starts_with("visited")
        };
        let queries: Vec<_> = Function::built_in_names().filter(|own| !is_yarns(own)).collect();
        assert_eq!(FUNCTIONS.map(|(form, ..)| name(form)).to_vec(), queries);
    }
}
