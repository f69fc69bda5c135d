//! Defines the items that only the manifest's `host.items` declares.

use crate::diagnostic::Span;
use crate::script::{EffectKind, Expr, ExprKind, Value};
use crate::world::{EntityKind, Item, World};

pub fn define(world: &mut World) {
    if world.settings.host.items.0.is_empty() {
        return;
    }
    let exact = world.settings.host.items.patterns().filter(|pattern| !pattern.contains('*'));
    let manifest = world.settings.manifest.unwrap_or_default();
    let names = named_items(world).into_iter().chain(exact.map(|name| (name, manifest)));
    let hosts: Vec<Item> = names
        .filter(|(name, _)| world.settings.host.items.matches(name))
        .map(|(name, span)| Item::plain(name, span))
        .collect();
    for item in hosts {
        if world.items.find(&item.id).is_none() {
            world.items.insert(item.id.clone(), item);
        }
    }
}

fn named_items<'w>(world: &'w World) -> Vec<(&'w str, Span)> {
    let in_playthroughs = world.playthroughs.iter().flat_map(|playthrough| playthrough.setup.items.iter().flatten());
    let mut names: Vec<_> =
        world.settings.player.items.iter().chain(in_playthroughs).map(|entry| &entry.item).collect();
    for entity in world.entities.values() {
        if let EntityKind::Pickup { item, .. } = &entity.kind {
            names.push(item);
        }
        names.extend(entity.lock().iter().flat_map(|lock| lock.items.iter().map(|entry| &entry.item).chain(&lock.key)));
    }
    world.effects(&mut |_, effect| match &effect.kind {
        EffectKind::Give { item, .. } | EffectKind::Take { item, .. } => names.push(item),
        EffectKind::Buy { item, currency, .. } => names.extend([item, currency]),
        _ => {}
    });
    let mut names: Vec<_> = names.into_iter().map(|item| (item.name.as_str(), item.span)).collect();
    let mut note = |whole: &'w Expr| {
        whole.walk(&mut |part| {
            if let ExprKind::Call(call) = &part.kind
                && let ("has" | "count", [argument]) = (call.name.as_str(), &call.arguments[..])
            {
                names.extend(argument.as_literal().and_then(Value::as_text).map(|name| (name, argument.span)));
            }
        });
    };
    world.scripts(&mut |_, script| script.expressions(&mut note));
    world.expectations().for_each(note);
    names
}
