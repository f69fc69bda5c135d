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
    // The playthroughs, the player and the goal are about the RPG Maker game. They are set aside while any other
    // content beside it is linked.
    let playthroughs = std::mem::take(&mut world.playthroughs);
    let player = std::mem::take(&mut world.settings.player);
    let goal = world.settings.goal.take();
    let always = std::mem::take(&mut world.settings.always);
    let mut world = link_native(world, findings);
    world.playthroughs = playthroughs;
    world.settings.player = player;
    world.settings.goal = goal;
    world.settings.always = always;
    world
}

fn link_native(mut world: World, findings: &mut Findings) -> World {
    host_items::define(&mut world);
    variables::define(&mut world, findings);
    let top = Linker::at(&world, Site::Goal);
    link_player(&top, findings);
    for faction in world.factions.values() {
        for other in faction.allies.iter().chain(&faction.enemies) {
            top.faction(other, findings);
        }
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
    for conversation in world.conversations.values() {
        nodes::link(&world, conversation, findings);
    }
    for playthrough in &world.playthroughs {
        playthroughs::link(&world, playthrough, findings);
    }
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
    if let Some(start) = &player.start {
        linker.start(start, findings);
    }
    if let Some(actor) = &player.actor {
        linker.actor(actor, findings);
    }
    if let Some(sprite) = &player.sprite {
        linker.sprite(sprite, findings);
    }
    link_items(linker, &player.items, findings);
}

fn link_items(linker: &Linker, items: &[ItemCount], findings: &mut Findings) {
    for entry in items.iter() {
        linker.item(&entry.item, findings);
    }
}

fn link_entity(linker: &Linker, entity: &Entity, findings: &mut Findings) {
    if let Some(sprite) = &entity.sprite {
        linker.sprite(sprite, findings);
    }
    if let Some(destination) = entity.destination() {
        linker.address(destination, AddressRole::Landing, findings);
    }
    match &entity.kind {
        EntityKind::Pickup { item, .. } => linker.item(item, findings),
        EntityKind::Chest(lock) | EntityKind::Door(lock) => {
            link_items(linker, &lock.items, findings);
            if let Some(key) = &lock.key {
                linker.item(key, findings);
            }
        }
        EntityKind::Npc(npc) => {
            for conversation in &npc.talk {
                linker.conversation(conversation, findings);
            }
            for quest in &npc.quests {
                linker.quest(quest, findings);
            }
            if let Some(actor) = &npc.actor {
                linker.actor(actor, findings);
            }
            if let Some(faction) = &npc.faction {
                linker.faction(faction, findings);
            }
            if let Some(bank) = &npc.names {
                linker.data_name(&linker.world.name_banks, bank, "name bank", "names", findings);
            }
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
