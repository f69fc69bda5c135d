//! Compiles terrain and entities.

use std::num::NonZeroU32;

use super::{Compiler, name, names, stacks};
use crate::package::form::map as form;
use crate::world::*;

impl Compiler<'_> {
    pub fn map(&self, map: &Map, art: Option<String>) -> form::Map {
        let side = |pixels| NonZeroU32::new(pixels).unwrap_or(NonZeroU32::MIN);
        form::Map {
            id: map.id.clone(),
            folder: map.folder.clone(),
            tile_size: (side(map.tile_size.0), side(map.tile_size.1)),
            orientation: match map.orientation {
                Orientation::Orthogonal => form::Orientation::Orthogonal {},
                Orientation::Isometric => form::Orientation::Isometric {},
                Orientation::Oblique(skew) => form::Orientation::Oblique { skew },
                Orientation::Staggered { columns, even, side } => form::Orientation::Staggered { columns, even, side },
            },
            terrain: map.terrain.parts_in(map.terrain.bounds()).map(|area| terrain_part(&map.terrain, area)).collect(),
            entities: map.entities.iter().map(|entity| self.entity(&self.world.entities[entity])).collect(),
            art,
        }
    }

    fn entity(&self, entity: &Entity) -> form::Entity {
        let convention = entity.convention.as_ref();
        // A package knows its maps only by their exact ids.
        let id_of = |name: &String| {
            self.world.find_map(name, Some(entity.map)).map_or(name, |map| &self.world.maps[map].id).clone()
        };
        form::Entity {
            id: entity.id_text().map(str::to_owned),
            at: (entity.area.at.x, entity.area.at.y),
            size: (entity.area.width, entity.area.height),
            kind: self.kind(&entity.kind),
            name: entity.name.clone(),
            sprite: name(&entity.sprite),
            info: self.optional_text(&entity.info),
            when: self.condition(&entity.when),
            convention: convention
                .map(|known| form::Convention { step_on: known.step_on, from: known.from.as_ref().map(id_of) }),
            editor_id: entity.editor_id.clone(),
            properties: entity.data.clone(),
        }
    }

    fn kind(&self, kind: &EntityKind) -> form::Kind {
        match kind {
            EntityKind::Spot => form::Kind::Spot {},
            EntityKind::Warp { to, run } => form::Kind::Warp { to: self.place(to), run: self.effects(run) },
            EntityKind::Pickup { item, count, run } => {
                form::Kind::Pickup { item: item.name.clone(), count: *count, run: self.effects(run) }
            }
            EntityKind::Chest(lock) => form::Kind::Chest(self.lock(lock).into()),
            EntityKind::Door(lock) => form::Kind::Door(self.lock(lock).into()),
            EntityKind::Npc(npc) => form::Kind::Npc(self.npc(npc).into()),
            EntityKind::Building(Building { door, to, quality }) => form::Kind::Building {
                door: door.map(|door| (door.value.x, door.value.y)),
                to: to.as_ref().map(|to| self.place(to)),
                quality: *quality,
            },
            EntityKind::Bridge => form::Kind::Bridge {},
            EntityKind::Thing(Thing { solid, touch, grab, once }) => {
                form::Kind::Thing { solid: *solid, touch: self.effects(touch), grab: self.effects(grab), once: *once }
            }
        }
    }

    fn lock(&self, lock: &Lock) -> form::Lock {
        form::Lock {
            items: stacks(&lock.items),
            key: name(&lock.key),
            keep_key: lock.keep_key,
            pick: self.condition(&lock.pick),
            opens_when: self.condition(&lock.opens_when),
            locked_text: self.optional_text(&lock.locked_text),
            run: self.effects(&lock.run),
        }
    }

    fn npc(&self, npc: &Npc) -> form::Npc {
        form::Npc {
            talk: names(&npc.talk),
            quests: names(&npc.quests),
            steal: self.effects(&npc.steal),
            actor: name(&npc.actor),
            faction: name(&npc.faction),
            names: name(&npc.names),
            gender: match npc.gender {
                Gender::Male => form::Gender::Male,
                Gender::Female => form::Gender::Female,
            },
            seed: npc.seed,
            motion: npc.motion.as_ref().map(|motion| self.motion(motion)),
        }
    }

    fn motion(&self, motion: &Motion) -> form::Motion {
        let seeks = match &motion.seeks {
            &Seeks::Points { ref points, radius, looping } => {
                form::Seeks::Patrol { points: points.iter().map(|point| point.value).collect(), radius, looping }
            }
            Seeks::Entity(target) => form::Seeks::Follow(self.place(target)),
            Seeks::Player => form::Seeks::Player {},
        };
        form::Motion { speed: motion.speed, turn: motion.turn, seeks }
    }
}

fn terrain_part(terrain: &Grid<Terrain>, area: Area) -> form::TerrainPart {
    let row = |first| {
        Area::new(first, area.width, 1).tiles().filter_map(|tile| terrain.get(tile)).map(Terrain::sign).collect()
    };
    form::TerrainPart {
        at: (area.at.x, area.at.y),
        rows: Area::new(area.at, 1, area.height).tiles().map(row).collect(),
    }
}
