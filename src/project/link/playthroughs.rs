//! Binds the names in playthroughs, as far as they do not depend on where the player is.

use super::{Linker, link_items};
use crate::diagnostic::{Code, Findings};
use crate::script::{AddressRole, Checker, Scope};
use crate::world::{Playthrough, Site, Step, World};

pub fn link(world: &World, playthrough: &Playthrough, findings: &mut Findings) {
    let top = Linker::at(world, Site::Goal);
    playthrough.setup.start.iter().for_each(|start| top.start(start, findings));
    playthrough.setup.items.iter().for_each(|items| link_items(&top, items, findings));
    for setting in &playthrough.setup.set {
        let finding = findings.add(Code::RefUnknown, setting.span, "`set` is for the switches of an RPG Maker game");
        finding.help("use a `Host` step for what the game's own code sets");
    }
    playthrough.steps.iter().for_each(|step| link_step(world, &step.value, findings));
}

pub fn link_step(world: &World, step: &Step, findings: &mut Findings) {
    let linker = Linker { follows_player: true, ..Linker::at(world, Site::Goal) };
    match step {
        // For a verb, a tile stands for the entity on it, which is how an entity with no id is named.
        Step::WalkTo(address) | Step::Warp(address) | Step::Use(_, address) => {
            _ = linker.address(address, AddressRole::AnyPlace, findings)
        }
        Step::ExpectPixel(Some(address), ..) | Step::ExpectWaypoint(address, _) => {
            _ = linker.address(address, AddressRole::Entity, findings)
        }
        Step::Expect(condition) => Checker::new(&linker, findings).condition(condition),
        _ => {}
    }
}
