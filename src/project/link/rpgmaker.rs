//! Checks the names that the manifest and the playthroughs use in an RPG Maker game.
//!
//! Play looks them up again, as a bare name depends on where the player is.

use crate::diagnostic::{Findings, Span};
use crate::script::{Address, Expr};
use crate::world::rpgmaker::{Data, Formula, Unknown};
use crate::world::{ItemCount, Step, World};

pub fn link(world: &World, data: &Data, findings: &mut Findings) {
    // Any name may be in a table that could not be read.
    if !data.can_be_played() || data.map_infos.broken {
        return;
    }
    let mut linker = Linker { data, findings };
    let player = &world.settings.player;
    linker.beginning(player.start.as_ref(), &player.items);
    world.settings.goal.iter().chain(&world.settings.always).for_each(|condition| linker.condition(condition));
    for playthrough in &world.playthroughs {
        let setup = &playthrough.setup;
        linker.beginning(setup.start.as_ref(), setup.items.as_deref().unwrap_or_default());
        setup.set.iter().for_each(|setting| linker.require(data.find_setting(&setting.value), setting.span));
        playthrough.steps.iter().for_each(|step| linker.step(&step.value));
    }
}

struct Linker<'a> {
    data: &'a Data,
    findings: &'a mut Findings,
}

impl Linker<'_> {
    fn require<T>(&mut self, found: Result<T, Unknown>, span: Span) {
        self.findings.extend(found.err().map(|unknown| unknown.at(span)));
    }

    fn beginning(&mut self, start: Option<&Address>, items: &[ItemCount]) {
        if let Some(start) = start.filter(|start| !self.is_in_broken_map(start)) {
            self.require(self.data.find_tile(start), start.span);
        }
        items.iter().for_each(|entry| self.require(self.data.find_count(&entry.item.name), entry.item.span));
    }

    fn is_in_broken_map(&self, address: &Address) -> bool {
        let map = address.map.as_ref().and_then(|name| self.data.find_map(name).ok());
        map.is_some_and(|map| self.data.map(map).is_none())
    }

    fn condition(&mut self, condition: &Expr) {
        if let Err(Some(fault)) = Formula::bind(condition, self.data) {
            self.findings.push(*fault);
        }
    }

    fn step(&mut self, step: &Step) {
        match step {
            Step::WalkTo(address) | Step::Warp(address) | Step::Use(_, address)
                if address.map.is_some() && !self.is_in_broken_map(address) =>
            {
                self.require(self.data.find_spot(address, None), address.span);
            }
            Step::ChooseItem(item) | Step::UseItem(item) | Step::Buy(item) => {
                self.require(self.data.find_goods(&item.value), item.span);
            }
            Step::Give(item, _) => self.require(self.data.find_count(&item.value), item.span),
            Step::Set(setting) => self.require(self.data.find_setting(&setting.value), setting.span),
            Step::Expect(condition) => self.condition(condition),
            _ => {}
        }
    }
}
