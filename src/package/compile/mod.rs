//! Turns a linked world into the package's form.

pub mod art;
mod map;
mod script;
mod story;

use super::form::{self, FORMAT};
use crate::script::{BinaryOp, Globs, MapId, Ref, Type};
use crate::world::*;

/// Each operator of the model, with its name in the format.
pub const OPERATORS: [(BinaryOp, form::script::Operator); 14] = {
    macro_rules! alike {
        ($($name:ident)*) => { [$((BinaryOp::$name, form::script::Operator::$name)),*] };
    }
    alike!(And Or Xor Equal NotEqual Less LessOrEqual Greater GreaterOrEqual Add Subtract Multiply Divide Remainder)
};

struct Compiler<'w> {
    world: &'w World,
}

/// The world must be whole, with all its names bound. `art` gives the name of each map's art file.
pub fn game(world: &World, art: &List<MapId, Option<String>>) -> form::Game {
    let compiler = Compiler { world };
    let settings = &world.settings;
    let Messages { picked_up, found, locked, you_see } = settings.messages.clone();
    form::Game {
        format: FORMAT,
        name: settings.name.clone(),
        player: compiler.player(&settings.player),
        goal: compiler.condition(&settings.goal),
        movement: movement(settings.movement),
        shop_quality: shop_quality(&settings.shop_quality),
        messages: form::Messages { picked_up, found, locked, you_see },
        host: host(world),
        items: world.items.values().map(item).collect(),
        variables: world.variables.values().map(variable).collect(),
        factions: world.factions.values().map(faction).collect(),
        actors: world.actors.values().map(actor).collect(),
        name_banks: world.name_banks.values().map(name_bank).collect(),
        sprites: world.sprites.values().map(|sprite| compiler.sprite(sprite)).collect(),
        maps: world.maps.iter().map(|(id, map)| compiler.map(map, art[id].clone())).collect(),
        yarn_projects: world.namespaces.values().map(|namespace| namespace.name.clone()).collect(),
        conversations: world.conversations.values().map(|conversation| compiler.conversation(conversation)).collect(),
        quests: world.quests.values().map(|quest| compiler.quest(quest)).collect(),
        base_languages: Vec::new(),
        translations: Default::default(),
    }
}

fn name<I>(reference: &Option<Ref<I>>) -> Option<String> {
    reference.as_ref().map(|reference| reference.name.clone())
}

fn names<I>(references: &[Ref<I>]) -> Vec<String> {
    references.iter().map(|reference| reference.name.clone()).collect()
}

fn stacks(counts: &[ItemCount]) -> Vec<form::Stack> {
    counts.iter().map(|entry| form::Stack { item: entry.item.name.clone(), count: entry.count }).collect()
}

impl Compiler<'_> {
    fn player(&self, player: &Player) -> form::Player {
        form::Player {
            start: player.start.as_ref().map(|start| self.place(start)),
            actor: name(&player.actor),
            sprite: name(&player.sprite),
            items: stacks(&player.items),
            health: player.health.and_then(std::num::NonZero::new),
        }
    }

    fn sprite(&self, sprite: &Sprite) -> form::Sprite {
        let animation = |animation: &Animation| {
            let steps = animation.steps(sprite.source.as_ref()?)?;
            Some(form::Animation {
                name: animation.name.clone(),
                mode: match animation.mode {
                    AnimationMode::Loop => form::Mode::Loop,
                    AnimationMode::Once => form::Mode::Once,
                    AnimationMode::PingPong => form::Mode::Pingpong,
                },
                frames: steps.iter().map(|step| step.frame as u32).collect(),
                timing: match &animation.timing {
                    Timing::Fps(fps) => form::Timing::Fps(*fps),
                    Timing::Each(times) => form::Timing::Ms(times.clone()),
                },
            })
        };
        form::Sprite {
            id: sprite.id.clone(),
            animations: self.world.animations_of(sprite).filter_map(animation).collect(),
        }
    }
}

fn movement(movement: Movement) -> form::Movement {
    match movement {
        Movement::Grid { delay } => form::Movement::Grid { delay },
        // The manifest gives the hitbox in 16 bits.
        Movement::Pixel(PixelMovement { speed, hitbox: (x, y, width, height), talk_radius }) => {
            form::Movement::Pixel { speed, hitbox: (x as i16, y as i16, width as u16, height as u16), talk_radius }
        }
    }
}

fn shop_quality(quality: &ShopQuality) -> form::ShopQuality {
    let show = match quality.show {
        ShowQuality::Hud => form::ShowQuality::Hud,
        ShowQuality::Popup => form::ShowQuality::Popup,
        ShowQuality::Off => form::ShowQuality::Off,
    };
    form::ShopQuality { show, texts: quality.texts.clone() }
}

fn host(world: &World) -> form::Host {
    let Settings { host, conventions, .. } = &world.settings;
    let patterns = |globs: &Globs| globs.patterns().map(str::to_owned).collect();
    let functions = host.functions.iter().map(|function| form::HostFunction {
        name: function.name.pattern().to_owned(),
        values: function.values.iter().map(script::value).collect(),
    });
    // A function that only a `.ysls.json` file defines gives its type's default, as in `simulate`.
    let defined = host.definitions.functions.keys().filter_map(|name| {
        let kind = world.namespaces.values().find_map(|namespace| namespace.functions.get(name))?;
        Some(form::HostFunction { name: name.clone(), values: vec![script::value(&kind.default_value())] })
    });
    form::Host {
        unlisted: host.owns_everything,
        variables: patterns(&host.variables),
        commands: patterns(&host.commands),
        functions: functions.chain(defined).collect(),
        conversations: patterns(&host.conversations),
        items: patterns(&host.items),
        maps: patterns(&conventions.external),
    }
}

fn item(item: &Item) -> form::Item {
    form::Item {
        id: item.id.clone(),
        name: item.name.clone(),
        plural: item.plural.clone(),
        max: item.max,
        data: item.data.clone(),
    }
}

fn variable(variable: &Variable) -> form::Variable {
    form::Variable {
        id: variable.id.clone(),
        initial: script::value(&variable.initial),
        untyped: variable.kind == Type::Any,
        role: match variable.role {
            VariableRole::Story => form::Role::Story,
            VariableRole::Host => form::Role::Host,
            VariableRole::Hidden => form::Role::Hidden,
            VariableRole::Wording => form::Role::Wording,
        },
    }
}

fn faction(faction: &Faction) -> form::Faction {
    form::Faction {
        id: faction.id.clone(),
        name: faction.name.clone(),
        individual: faction.individual,
        rep: faction.rep,
        allies: names(&faction.allies),
        enemies: names(&faction.enemies),
    }
}

fn actor(actor: &Actor) -> form::Actor {
    let Actor { id, name, attributes, formulas, data, .. } = actor.clone();
    form::Actor {
        id,
        name,
        attributes: attributes.into_iter().map(|(name, value)| form::Attribute { name, value }).collect(),
        rolled: formulas.into_iter().map(|(name, Formula { base, die })| form::Rolled { name, base, die }).collect(),
        data,
    }
}

fn name_bank(bank: &NameBank) -> form::NameBank {
    let NameBank { id, male, female, surname, .. } = bank.clone();
    form::NameBank { id, male, female, surname }
}
