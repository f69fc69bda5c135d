//! `*.data.ron`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::sprite::{AnimationRon, lower_animations};
use super::{AnyValue, Pairs, Reader, Written};
use crate::diagnostic::{Code, Findings, Spanned, did_you_mean};
use crate::import::{Content, Context, Input};
use crate::script::Value;
use crate::world::*;

/// `*.data.ron`: the game's tables. All such files are merged.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "Data")]
pub struct DataRon {
    items: Pairs<ItemRon>,
    /// Each `$name` and its starting value.
    variables: Pairs<Value>,
    factions: Pairs<FactionRon>,
    actors: Pairs<ActorRon>,
    names: Pairs<NameBankRon>,
    /// Animation tables that sprites share.
    animations: Pairs<Pairs<AnimationRon>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename = "Item")]
struct ItemRon {
    name: Option<String>,
    plural: Option<String>,
    /// The most that can be held.
    max: Option<u32>,
    /// For the game's own code. It passes through to the package.
    #[serde(default)]
    data: Pairs<AnyValue>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "Faction")]
struct FactionRon {
    name: Option<String>,
    /// One person, whose NPCs go by the faction's name.
    individual: bool,
    /// The player's reputation at the start, from -100 to 100.
    rep: Option<Spanned<i32>>,
    allies: Vec<Written>,
    enemies: Vec<Written>,
}

/// `health`, `stamina` and `mana` are formulas: `"base|ATTRIBUTE|N"` is base + attribute + a roll of an N-sided die.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "Actor")]
struct ActorRon {
    name: Option<String>,
    attributes: Pairs<i32>,
    health: Option<Written>,
    stamina: Option<Written>,
    mana: Option<Written>,
    /// For the game's own code. It passes through to the package.
    data: Pairs<AnyValue>,
}

/// Each list holds the choices for one part of a name.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "NameBank")]
struct NameBankRon {
    male: Vec<Spanned<Vec<String>>>,
    female: Vec<Spanned<Vec<String>>>,
    surname: Vec<Spanned<Vec<String>>>,
}

pub fn read(input: &Input, context: &Context, findings: &mut Findings) -> Content {
    let (mut reader, Some(data)) = Reader::open::<DataRon>(input, context, findings) else {
        return Content { gaps: Gaps { data: true, ..Gaps::default() }, ..Content::default() };
    };
    let reader = &mut reader;
    Content {
        items: data.items.into_iter().map(|(id, item)| item.lower(id)).collect(),
        variables: data.variables.into_iter().map(|(id, initial)| variable(id, initial, reader)).collect(),
        factions: data.factions.into_iter().map(|(id, faction)| faction.lower(id, reader)).collect(),
        actors: data.actors.into_iter().map(|(id, actor)| actor.lower(id, reader)).collect(),
        name_banks: data.names.into_iter().map(|(id, bank)| bank.lower(id, reader)).collect(),
        animation_tables: (data.animations.into_iter())
            .map(|(id, table)| AnimationTable {
                id: id.value,
                span: id.span,
                animations: lower_animations(table, reader),
            })
            .collect(),
        ..Content::default()
    }
}

impl ItemRon {
    fn lower(self, id: Written) -> Item {
        let name = self.name.unwrap_or_else(|| id.value.clone());
        let plural = self.plural.unwrap_or_else(|| format!("{name}s"));
        Item {
            id: id.value,
            span: id.span,
            name,
            plural,
            max: self.max.unwrap_or(Item::DEFAULT_MAX),
            data: self.data.into_data(),
        }
    }
}

fn variable(Spanned { value: mut id, span }: Written, initial: Value, reader: &mut Reader) -> Variable {
    if !id.starts_with('$') {
        id.insert(0, '$');
        reader.refuse(span, "a variable's name starts with `$`").help(format!("write `\"{id}\"`"));
    }
    Variable { id, span, kind: initial.kind(), initial, role: VariableRole::Story, namespace: None }
}

impl FactionRon {
    fn lower(self, id: Written, reader: &mut Reader) -> Faction {
        let rep = self.rep.unwrap_or_default();
        let kept = rep.value.clamp((-REP_LIMIT).into(), REP_LIMIT.into());
        if kept != rep.value {
            reader
                .refuse(rep.span, format!("`rep` must be from -{REP_LIMIT} to {REP_LIMIT}"))
                .help(format!("write {kept}"));
        }
        Faction {
            name: self.name.unwrap_or_else(|| id.value.clone()),
            id: id.value,
            span: id.span,
            individual: self.individual,
            rep: kept as i8,
            allies: reader.names(&self.allies),
            enemies: reader.names(&self.enemies),
        }
    }
}

impl ActorRon {
    fn lower(self, id: Written, reader: &mut Reader) -> Actor {
        let attributes: Vec<_> = self.attributes.into_iter().map(|(name, value)| (name.value, value)).collect();
        let written = [("health", self.health), ("stamina", self.stamina), ("mana", self.mana)];
        let formulas = written
            .into_iter()
            .filter_map(|(name, text)| Some((name.to_owned(), formula(&text?, &attributes, reader))))
            .collect();
        Actor { id: id.value, span: id.span, name: self.name, attributes, formulas, data: self.data.into_data() }
    }
}

/// A formula with a fault counts as 1, so that the actor is at least alive.
fn formula(written: &Written, attributes: &[(String, i32)], reader: &mut Reader) -> Formula {
    let span = reader.inside(written);
    let faulty = Formula { base: 1, die: 0 };
    let parts: Vec<&str> = written.value.split('|').map(str::trim).collect();
    let parsed = <[&str; 3]>::try_from(parts)
        .ok()
        .and_then(|[base, name, die]| Some((base.parse::<i32>().ok()?, name, die.parse().ok()?)));
    let Some((base, name, die)) = parsed else {
        reader
            .refuse(span, "this is not a formula")
            .help("write `base|ATTRIBUTE|N`, as in `20|CON|12`; `0` stands for no attribute or no die");
        return faulty;
    };
    let named = attributes.iter().find(|entry| entry.0 == name).map(|entry| entry.1);
    let Some(attribute) = named.or_else(|| name.parse().ok()) else {
        let help =
            did_you_mean(name, attributes.iter().map(|entry| entry.0.as_str()), "add it to this actor's `attributes`");
        reader.findings.add(Code::RefUnknown, span, format!("unknown attribute `{name}`")).help(help);
        return faulty;
    };
    Formula { base: base.saturating_add(attribute), die }
}

impl NameBankRon {
    fn lower(self, id: Written, reader: &mut Reader) -> NameBank {
        let mut parts = |lists: Vec<Spanned<Vec<String>>>| {
            let (empty, full): (Vec<_>, Vec<_>) = lists.into_iter().partition(|list| list.value.is_empty());
            for list in empty {
                reader.refuse(list.span, "this list of name parts is empty").help("add a part, or delete the list");
            }
            full.into_iter().map(|list| list.value).collect()
        };
        NameBank {
            id: id.value,
            span: id.span,
            male: parts(self.male),
            female: parts(self.female),
            surname: parts(self.surname),
        }
    }
}
