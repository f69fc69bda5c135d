//! Puts what the manifest's `host` says of scripts and plugin commands in their place.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Findings, Span};
use crate::script::{Address, Host};
use crate::world::rpgmaker::*;

pub fn apply(data: &mut Data, host: &Host, findings: &mut Findings) {
    // With no manifest nothing is declared, although every command is then the game's own.
    if host.aliases.is_empty() && host.commands.0.is_empty() {
        return;
    }
    let mut effects = FxHashMap::default();
    for (_, command) in data.all_commands() {
        let Op::Opaque(code) = &command.op else { continue };
        let words: Vec<&str> = code.split_whitespace().collect();
        let Some((alias, meaning)) = host.aliases.iter().find_map(|alias| Some((alias, alias.expand(&words)?))) else {
            continue;
        };
        match effect(data, &meaning, alias.span) {
            Ok(op) => _ = effects.insert(command.span, op),
            Err(unknown) if data.can_be_played() => _ = findings.push(unknown.at(alias.span)),
            Err(_) => {}
        }
    }
    let is_harmless = |code: &str| {
        host.commands.matches(code.trim())
            || code.split_whitespace().next().is_some_and(|name| host.commands.matches(name))
    };
    for command in data.all_commands_mut() {
        match (effects.remove(&command.span), &mut command.op) {
            (Some(effect), op) => *op = effect,
            (None, Op::Opaque(code)) if is_harmless(code) => command.op = Op::Harmless(std::mem::take(code)),
            (None, Op::Route { route, .. }) => {
                for step in route.steps.iter_mut().filter(|step| step.opaque_code().is_some_and(is_harmless)) {
                    *step = RouteStep::Cosmetic;
                }
            }
            (None, _) => {}
        }
    }
}

/// The command that does what an alias says.
fn effect(data: &Data, meaning: &str, span: Span) -> Result<Op, Unknown> {
    let (verb, rest) = meaning.trim().split_once(' ').unwrap_or((meaning, ""));
    match verb {
        "give" | "take" => {
            let counted =
                rest.trim().rsplit_once(' ').and_then(|(name, count)| Some((name, count.parse::<u32>().ok()?)));
            let (name, count) = counted.unwrap_or((rest, 1));
            let amount = Amount { decreases: verb == "take", size: Source::Constant(count.into()) };
            Ok(match data.find_count(unquoted(name))? {
                Cell::Goods(goods) => Op::Goods { goods, amount, with_equipped: false },
                _ => Op::Gold(amount),
            })
        }
        "set" => setting(data, rest),
        "warp" => {
            let MapTile { map, tile } = data.find_tile(&Address::parse(unquoted(rest), span))?;
            let [map, x, y] = [f64::from(map), tile.x.into(), tile.y.into()].map(Source::Constant);
            Ok(Op::Transfer { to: Location { map, x, y }, facing: None })
        }
        _ => {
            let help = "write `give ITEM N`, `take ITEM N`, `set S12`, `set V3 = 2` or `warp Map002:4,7`";
            Err(Unknown::new(format!("`{verb}` is no effect in an RPG Maker game"), help))
        }
    }
}

/// `S12`, `S12 = false`, `V3 = 2` or `V3 += 1`.
fn setting(data: &Data, text: &str) -> Result<Op, Unknown> {
    let (operator, text) = match text.trim().trim_start_matches('$') {
        text if text.contains("+=") => (Operator::Add, text.replace("+=", "=")),
        text if text.contains("-=") => (Operator::Subtract, text.replace("-=", "=")),
        text => (Operator::Set, text.to_owned()),
    };
    match data.find_setting(&text)? {
        (Cell::Switch(id), value) => Ok(Op::Switches { ids: id..=id, on: value != 0.0 }),
        (Cell::Variable(id), value) => {
            Ok(Op::Variables { ids: id..=id, operator, operand: Operand::Plain(Source::Constant(value)) })
        }
        _ => Err(Unknown::new("`set` changes a switch or a variable", "use `give` for an item")),
    }
}

fn unquoted(name: &str) -> &str {
    name.trim().trim_matches(['\'', '"'])
}
