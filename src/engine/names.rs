//! What the player sees things called.

use super::Engine;
use crate::script::{EntityId, Place, Ref};
use crate::world::{EntityKind, Gender, NameBank, Npc};

impl Engine<'_> {
    pub fn name_of(&self, id: EntityId) -> String {
        let entity = &self.world.entities[id];
        let given = entity
            .name
            .clone()
            .or_else(|| self.npc_name(entity.npc()?))
            .or_else(|| entity.id_text().map(str::to_owned));
        given.unwrap_or_else(|| match &entity.kind {
            EntityKind::Pickup { item, .. } => {
                format!("a {}", item.id().map_or(&item.name, |item| &self.world.items[item].name))
            }
            EntityKind::Npc(_) => "someone".to_owned(),
            kind => format!("a {}", kind.name().to_lowercase()),
        })
    }

    pub fn name_of_place(&self, place: Place) -> String {
        match place {
            Place::Entity(entity) => self.name_of(entity),
            Place::Map(map) | Place::Tile(map, _) => self.world.maps[map].id.clone(),
        }
    }

    fn npc_name(&self, npc: &Npc) -> Option<String> {
        let world = self.world;
        let faction = npc.faction.as_ref().and_then(Ref::id).map(|faction| &world.factions[faction]);
        (faction.filter(|faction| faction.individual).map(|faction| faction.name.clone()))
            .or_else(|| world.actors[npc.actor.as_ref()?.id()?].name.clone())
            .or_else(|| made_name(&world.name_banks[npc.names.as_ref()?.id()?], npc.gender, npc.seed))
    }
}

/// The numbers come from the NPC's own seed, so a name never depends on what was played.
fn made_name(bank: &NameBank, gender: Gender, mut seed: u32) -> Option<String> {
    let mut word = |lists: &[Vec<String>]| -> String {
        let part = |list: &Vec<String>| {
            seed = seed.wrapping_mul(1_103_515_245).wrapping_add(12_345);
            list[(seed >> 16 & 0x7fff) as usize % list.len()].clone()
        };
        lists.iter().map(part).collect()
    };
    let first = word(if gender == Gender::Male { &bank.male } else { &bank.female });
    let name = format!("{first} {}", word(&bank.surname));
    Some(name.trim().to_owned()).filter(|name| !name.is_empty())
}
