//! Binds the names in playthroughs, as far as they do not depend on where the player is.

use super::{Linker, link_items};
use crate::diagnostic::Findings;
use crate::script::{AddressRole, Checker, Scope};
use crate::world::{Playthrough, Site, Step, World};

pub fn link(world: &World, playthrough: &Playthrough, findings: &mut Findings) {
    let top = Linker::at(world, Site::Goal);
    playthrough.setup.start.iter().for_each(|start| top.start(start, findings));
    playthrough.setup.items.iter().for_each(|items| link_items(&top, items, findings));
    playthrough.steps.iter().for_each(|step| link_step(world, &step.value, findings));
}

pub fn link_step(world: &World, step: &Step, findings: &mut Findings) {
    let linker = Linker { follows_player: true, ..Linker::at(world, Site::Goal) };
    match step {
        // For a verb, a tile stands for the entity on it, which is how an entity with no id is named.
        Step::WalkTo(address) | Step::Use(_, address) => _ = linker.address(address, AddressRole::AnyPlace, findings),
        Step::ExpectPixel(Some(address), ..) | Step::ExpectWaypoint(address, _) => {
            _ = linker.address(address, AddressRole::Entity, findings)
        }
        Step::Expect(condition) => Checker::new(&linker, findings).condition(condition),
        _ => {}
    }
}
