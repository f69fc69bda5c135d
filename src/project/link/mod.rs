//! Binds every name in the world to its index, and type-checks every script.

mod addresses;
mod host_items;
mod infer;
mod nodes;
mod playthroughs;
mod rpgmaker;
mod scope;
mod types;
mod variables;

pub use playthroughs::link_step;
use scope::Linker;

use rayon::prelude::*;

use crate::diagnostic::Findings;
use crate::script::{AddressRole, Checker, Scope};
use crate::world::{Entity, EntityKind, ItemCount, Script, Seeks, Site, World};

pub fn link(mut world: World, findings: &mut Findings) -> World {
    let Some(data) = &world.rpgmaker else { return link_native(world, findings) };
    rpgmaker::link(&world, data, findings);
    // These speak of the RPG Maker game, so they are kept from whatever other content lies beside it.
    let playthroughs = std::mem::take(&mut world.playthroughs);
    let player = std::mem::take(&mut world.settings.player);
    let goal = world.settings.goal.take();
    let mut world = link_native(world, findings);
    (world.playthroughs, world.settings.player, world.settings.goal) = (playthroughs, player, goal);
    world
}

fn link_native(mut world: World, findings: &mut Findings) -> World {
    host_items::define(&mut world);
    variables::define(&mut world, findings);
    let top = Linker::at(&world, Site::Goal);
    link_player(&top, findings);
    for faction in world.factions.values() {
        faction.allies.iter().chain(&faction.enemies).for_each(|other| top.faction(other, findings));
    }
    for table in world.sprites.values().filter_map(|sprite| sprite.table.as_ref()) {
        top.data_name(&world.animation_tables, table, "animation table", "animations", findings);
    }
    // Scripts may use these names, so they are bound first.
    for (_, address) in world.quests.values().flat_map(|quest| &quest.names) {
        top.address(address, AddressRole::AnyPlace, findings);
    }
    for (id, entity) in world.entities.iter() {
        link_entity(&Linker::at(&world, Site::Entity(id)), entity, findings);
    }
    check_scripts(&world, findings);
    world.conversations.values().for_each(|conversation| nodes::link(&world, conversation, findings));
    world.playthroughs.iter().for_each(|playthrough| playthroughs::link(&world, playthrough, findings));
    world
}

/// No script needs another's names, so they are checked side by side.
fn check_scripts(world: &World, findings: &mut Findings) {
    const SCRIPTS_A_TASK: usize = 2048;
    let mut scripts = Vec::new();
    world.scripts(&mut |site, script| scripts.push((site, script)));
    let check = |scripts: &[(Site, Script)]| {
        let mut findings = Findings::default();
        for &(site, script) in scripts {
            let linker = Linker::at(world, site);
            let mut checker = Checker::new(&linker, &mut findings);
            match script {
                Script::Condition(condition) => checker.condition(condition),
                Script::Effect(effect) => checker.effect(effect),
                Script::Text(text) => checker.text(text),
                Script::Value(value) => checker.value(value),
            }
        }
        findings
    };
    findings.extend(scripts.par_chunks(SCRIPTS_A_TASK).map(check).collect::<Vec<_>>().into_iter().flatten());
}

fn link_player(linker: &Linker, findings: &mut Findings) {
    let player = &linker.world.settings.player;
    player.start.iter().for_each(|start| linker.start(start, findings));
    player.actor.iter().for_each(|actor| linker.actor(actor, findings));
    player.sprite.iter().for_each(|sprite| linker.sprite(sprite, findings));
    link_items(linker, &player.items, findings);
}

fn link_items(linker: &Linker, items: &[ItemCount], findings: &mut Findings) {
    items.iter().for_each(|entry| linker.item(&entry.item, findings));
}

fn link_entity(linker: &Linker, entity: &Entity, findings: &mut Findings) {
    entity.sprite.iter().for_each(|sprite| linker.sprite(sprite, findings));
    if let Some(destination) = entity.destination() {
        linker.address(destination, AddressRole::Landing, findings);
    }
    match &entity.kind {
        EntityKind::Pickup { item, .. } => linker.item(item, findings),
        EntityKind::Chest(lock) | EntityKind::Door(lock) => {
            link_items(linker, &lock.items, findings);
            lock.key.iter().for_each(|key| linker.item(key, findings));
        }
        EntityKind::Npc(npc) => {
            npc.talk.iter().for_each(|conversation| linker.conversation(conversation, findings));
            npc.quests.iter().for_each(|quest| linker.quest(quest, findings));
            npc.actor.iter().for_each(|actor| linker.actor(actor, findings));
            npc.faction.iter().for_each(|faction| linker.faction(faction, findings));
            npc.names
                .iter()
                .for_each(|bank| linker.data_name(&linker.world.name_banks, bank, "name bank", "names", findings));
            if let Some(Seeks::Entity(target)) = entity.motion().map(|motion| &motion.seeks) {
                linker.neighbour(target, findings);
            }
        }
        EntityKind::Spot
        | EntityKind::Warp { .. }
        | EntityKind::Building(_)
        | EntityKind::Bridge
        | EntityKind::Thing(_) => {}
    }
}
