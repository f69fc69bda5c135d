//! Lowers the package's form back to the parts of a world, as a reader of any other format does.
//!
//! The file may have been edited, so this checks all that the model promises and that the linker
//! takes on trust. The linker then checks the names and types.

mod map;
mod script;
mod story;

use super::form;
use crate::diagnostic::{Span, Spanned};
use crate::import::Content;
use crate::script::{Glob, Globs, Host, HostFunction, Id, NamespaceId, Ref, Type, Value};
use crate::world::*;

/// `Err` says what is wrong.
type Lowered<T> = Result<T, String>;

/// The span of an address that is meant to stay unbound, so that the linker's complaint can be told from others.
pub const OUTSIDE: Span = Span::NOWHERE;

struct Lowering<'g> {
    game: &'g form::Game,
    /// The file as a whole, as no part of it has a place worth showing.
    span: Span,
    /// The id of each map's first entity, and of each conversation's first node.
    first_entities: Vec<usize>,
    first_nodes: Vec<usize>,
}

pub fn game(game: &form::Game, span: Span) -> Lowered<(Settings, Content)> {
    let first_entities = starts(game.maps.iter().map(|map| map.entities.len()));
    let first_nodes = starts(game.conversations.iter().map(|conversation| conversation.nodes.len()));
    let lowering = Lowering { game, span, first_entities, first_nodes };
    Ok((lowering.settings()?, lowering.content()?))
}

fn starts(lengths: impl Iterator<Item = usize>) -> Vec<usize> {
    lengths.scan(0, |next, length| Some(std::mem::replace(next, *next + length))).collect()
}

fn require(holds: bool, fault: &str) -> Lowered<()> {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

fn each<'a, T, U, C: FromIterator<U>>(values: &'a [T], lower: impl FnMut(&'a T) -> Lowered<U>) -> Lowered<C> {
    values.iter().map(lower).collect()
}

fn optional<'a, T, U>(value: &'a Option<T>, lower: impl FnOnce(&'a T) -> Lowered<U>) -> Lowered<Option<U>> {
    value.as_ref().map(lower).transpose()
}

/// For `map_err`: says where the fault is.
fn within(noun: &str, id: &str) -> impl FnOnce(String) -> String {
    move |fault| format!("{fault}, in the {noun} `{id}`")
}

fn at_least_zero(number: f32, field: &str) -> Lowered<f32> {
    if number.is_finite() && number >= 0.0 { Ok(number) } else { Err(format!("`{field}` is out of range")) }
}

fn above_zero(number: f32, field: &str) -> Lowered<f32> {
    at_least_zero(if number == 0.0 { -1.0 } else { number }, field)
}

impl Lowering<'_> {
    fn spanned<T>(&self, value: T) -> Spanned<T> {
        Spanned { value, span: self.span }
    }

    fn name<I: Copy>(&self, name: &str) -> Ref<I> {
        Ref::new(name, self.span)
    }

    fn optional_name<I: Copy>(&self, name: &Option<String>) -> Option<Ref<I>> {
        name.as_deref().map(|name| self.name(name))
    }

    fn names<I: Copy>(&self, names: &[String]) -> Vec<Ref<I>> {
        names.iter().map(|name| self.name(name)).collect()
    }

    fn stacks(&self, stacks: &[form::Stack]) -> Vec<ItemCount> {
        stacks.iter().map(|stack| ItemCount { item: self.name(&stack.item), count: stack.count }).collect()
    }

    fn settings(&self) -> Lowered<Settings> {
        let form::Game { player, messages, shop_quality, .. } = self.game;
        let show = match shop_quality.show {
            form::ShowQuality::Hud => ShowQuality::Hud,
            form::ShowQuality::Popup => ShowQuality::Popup,
            form::ShowQuality::Off => ShowQuality::Off,
        };
        Ok(Settings {
            manifest: (!self.game.host.unlisted).then_some(self.span),
            name: self.game.name.clone(),
            player: Player {
                start: optional(&player.start, |start| self.address(start))?,
                actor: self.optional_name(&player.actor),
                sprite: self.optional_name(&player.sprite),
                items: self.stacks(&player.items),
                health: player.health.map(u32::from),
            },
            goal: self.condition(&self.game.goal)?,
            movement: movement(&self.game.movement)?,
            shop_quality: ShopQuality { show, texts: shop_quality.texts.clone() },
            messages: Messages {
                picked_up: messages.picked_up.clone(),
                found: messages.found.clone(),
                locked: messages.locked.clone(),
                you_see: messages.you_see.clone(),
            },
            conventions: Conventions { external: globs(&self.game.host.maps), ..Conventions::default() },
            host: host(&self.game.host)?,
            ..Settings::default()
        })
    }

    fn content(&self) -> Lowered<Content> {
        let game = self.game;
        let span = self.span;
        let item = |form::Item { id, name, plural, max, data }: &form::Item| Item {
            id: id.clone(),
            span,
            name: name.clone(),
            plural: plural.clone(),
            max: *max,
            data: data.clone(),
        };
        let mut cells_left = MOST_CELLS;
        Ok(Content {
            items: game.items.iter().map(item).collect(),
            variables: game.variables.iter().map(|variable| self.variable(variable)).collect(),
            factions: each(&game.factions, |faction| self.faction(faction).map_err(within("faction", &faction.id)))?,
            actors: game.actors.iter().map(|actor| self.actor(actor)).collect(),
            name_banks: each(&game.name_banks, |bank| self.name_bank(bank).map_err(within("name bank", &bank.id)))?,
            sprites: each(&game.sprites, |sprite| self.sprite(sprite).map_err(within("sprite", &sprite.id)))?,
            maps: each(&game.maps, |map| self.map(map, &mut cells_left).map_err(within("map", &map.id)))?,
            namespaces: game
                .yarn_projects
                .iter()
                .map(|name| Namespace { name: name.clone(), ..Namespace::default() })
                .collect(),
            conversations: (game.conversations.iter().enumerate())
                .map(|(index, talk)| self.conversation(index, talk).map_err(within("conversation", &talk.id)))
                .collect::<Lowered<_>>()?,
            quests: each(&game.quests, |quest| self.quest(quest).map_err(within("quest", &quest.id)))?,
            ..Content::default()
        })
    }

    fn namespace(&self, project: usize) -> Lowered<NamespaceId> {
        require(project < self.game.yarn_projects.len(), "there is no such Yarn project")?;
        Ok(NamespaceId::new(project))
    }

    /// Every variable is declared here by its own id, so none needs a Yarn project to be found in.
    fn variable(&self, variable: &form::Variable) -> Variable {
        let initial = script::value(&variable.initial);
        let role = match variable.role {
            form::Role::Story => VariableRole::Story,
            form::Role::Host => VariableRole::Host,
            form::Role::Hidden => VariableRole::Hidden,
            form::Role::Wording => VariableRole::Wording,
        };
        let kind = if variable.untyped { Type::Any } else { initial.kind() };
        Variable { id: variable.id.clone(), span: self.span, kind, initial, role, namespace: None }
    }

    fn faction(&self, faction: &form::Faction) -> Lowered<Faction> {
        require((-REP_LIMIT..=REP_LIMIT).contains(&faction.rep), "`rep` is out of range")?;
        Ok(Faction {
            id: faction.id.clone(),
            span: self.span,
            name: faction.name.clone(),
            individual: faction.individual,
            rep: faction.rep,
            allies: self.names(&faction.allies),
            enemies: self.names(&faction.enemies),
        })
    }

    fn actor(&self, actor: &form::Actor) -> Actor {
        Actor {
            id: actor.id.clone(),
            span: self.span,
            name: actor.name.clone(),
            data: actor.data.clone(),
            attributes: actor.attributes.iter().map(|each| (each.name.clone(), each.value)).collect(),
            formulas: actor
                .rolled
                .iter()
                .map(|each| (each.name.clone(), Formula { base: each.base, die: each.die }))
                .collect(),
        }
    }

    fn name_bank(&self, form::NameBank { id, male, female, surname }: &form::NameBank) -> Lowered<NameBank> {
        require(male.iter().chain(female).chain(surname).all(|parts| !parts.is_empty()), "a list of parts is empty")?;
        Ok(NameBank {
            id: id.clone(),
            span: self.span,
            male: male.clone(),
            female: female.clone(),
            surname: surname.clone(),
        })
    }

    /// Play needs only a sprite's animations. Its pixels are in the atlas.
    fn sprite(&self, sprite: &form::Sprite) -> Lowered<Sprite> {
        let animations = each(&sprite.animations, |animation| self.animation(animation))?;
        Ok(Sprite { animations, ..Sprite::unreadable(sprite.id.clone(), self.span) })
    }

    fn animation(&self, animation: &form::Animation) -> Lowered<Animation> {
        require(!animation.frames.is_empty(), "an animation has no frames")?;
        let timing = match &animation.timing {
            form::Timing::Fps(fps) => Timing::Fps(above_zero(*fps, "fps")?),
            form::Timing::Ms(times) => {
                require(times.len() == animation.frames.len(), "`ms` needs one time for each frame")?;
                Timing::Each(times.clone())
            }
        };
        let mode = match animation.mode {
            form::Mode::Loop => AnimationMode::Loop,
            form::Mode::Once => AnimationMode::Once,
            form::Mode::Pingpong => AnimationMode::PingPong,
        };
        let frames = Frames::Listed(animation.frames.iter().map(|&frame| self.spanned(frame)).collect());
        Ok(Animation { name: animation.name.clone(), span: self.span, frames, timing, mode })
    }
}

fn movement(movement: &form::Movement) -> Lowered<Movement> {
    Ok(match *movement {
        form::Movement::Grid { delay } => Movement::Grid { delay },
        form::Movement::Pixel { speed, hitbox: (x, y, width, height), talk_radius } => Movement::Pixel(PixelMovement {
            speed: above_zero(speed, "speed")?,
            hitbox: (x.into(), y.into(), width.into(), height.into()),
            talk_radius: above_zero(talk_radius, "talk_radius")?,
        }),
    })
}

fn globs(patterns: &[String]) -> Globs {
    Globs(patterns.iter().map(|pattern| Glob::new(pattern)).collect())
}

fn host(host: &form::Host) -> Lowered<Host> {
    let function = |function: &form::HostFunction| {
        let values: Vec<Value> = function.values.iter().map(script::value).collect();
        let is_sound = values.first().is_some_and(|first| values.iter().all(|value| value.kind() == first.kind()));
        require(is_sound, "`values` needs one value or more, all of one type")
            .map_err(within("function", &function.name))?;
        Ok(HostFunction { name: Glob::new(&function.name), values })
    };
    Ok(Host {
        owns_everything: host.unlisted,
        variables: globs(&host.variables),
        values: Vec::new(),
        commands: globs(&host.commands),
        functions: each(&host.functions, function)?,
        conversations: globs(&host.conversations),
        items: globs(&host.items),
        ..Host::default()
    })
}
