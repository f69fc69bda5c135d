//! Lowers terrain and entities.

use super::{Lowered, Lowering, at_least_zero, each, optional, require};
use crate::package::form::map as form;
use crate::script::Tile;
use crate::world::*;

impl Lowering<'_> {
    /// `cells_left` is how many cells all maps together may yet have beyond those that are written out.
    pub fn map(&self, map: &form::Map, cells_left: &mut u64) -> Lowered<(Map, Vec<Entity>)> {
        let lowered = Map {
            id: map.id.clone(),
            folder: map.folder.clone(),
            span: self.span,
            tile_size: (map.tile_size.0.get(), map.tile_size.1.get()),
            orientation: match map.orientation {
                form::Orientation::Orthogonal {} => Orientation::Orthogonal,
                form::Orientation::Isometric {} => Orientation::Isometric,
                form::Orientation::Oblique { skew } => Orientation::Oblique(skew),
                form::Orientation::Staggered { columns, even, side } => Orientation::Staggered { columns, even, side },
            },
            terrain: terrain(&map.terrain, cells_left)?,
            ..Map::default()
        };
        Ok((lowered, each(&map.entities, |entity| self.entity(entity))?))
    }

    fn entity(&self, entity: &form::Entity) -> Lowered<Entity> {
        let area = Area::new(Tile::new(entity.at.0, entity.at.1), entity.size.0, entity.size.1);
        let convention = entity.convention.as_ref();
        Ok(Entity {
            id: entity.id.clone().map(|id| self.spanned(id)),
            name: entity.name.clone(),
            sprite: self.optional_name(&entity.sprite),
            info: self.optional_text(&entity.info)?,
            when: self.condition(&entity.when)?,
            convention: convention.map(|known| Convention {
                step_on: known.step_on,
                from: known.from.clone(),
                ..Convention::default()
            }),
            data: entity.properties.clone(),
            editor_id: entity.editor_id.clone(),
            ..Entity::new(self.kind(&entity.kind)?, area, self.span)
        })
    }

    fn kind(&self, kind: &form::Kind) -> Lowered<EntityKind> {
        Ok(match kind {
            form::Kind::Spot {} => EntityKind::Spot,
            form::Kind::Warp { to, run } => EntityKind::Warp { to: self.address(to)?, run: self.effects(run)? },
            form::Kind::Pickup { item, count, run } => {
                EntityKind::Pickup { item: self.name(item), count: *count, run: self.effects(run)? }
            }
            form::Kind::Chest(lock) => EntityKind::Chest(self.lock(lock)?.into()),
            form::Kind::Door(lock) => EntityKind::Door(self.lock(lock)?.into()),
            form::Kind::Npc(npc) => EntityKind::Npc(self.npc(npc)?.into()),
            form::Kind::Building { door, to, quality } => {
                require(quality.is_none_or(|quality| (1..=20).contains(&quality)), "`quality` is out of range")?;
                let door = door.map(|(x, y)| self.spanned(Tile::new(x, y)));
                EntityKind::Building(Building { door, to: optional(to, |to| self.address(to))?, quality: *quality })
            }
            form::Kind::Bridge {} => EntityKind::Bridge,
            &form::Kind::Thing { solid, ref touch, ref grab, once } => {
                EntityKind::Thing(Thing { solid, touch: self.effects(touch)?, grab: self.effects(grab)?, once })
            }
        })
    }

    fn lock(&self, lock: &form::Lock) -> Lowered<Lock> {
        Ok(Lock {
            items: self.stacks(&lock.items),
            key: self.optional_name(&lock.key),
            keep_key: lock.keep_key,
            pick: self.condition(&lock.pick)?,
            opens_when: self.condition(&lock.opens_when)?,
            locked_text: self.optional_text(&lock.locked_text)?,
            run: self.effects(&lock.run)?,
        })
    }

    fn npc(&self, npc: &form::Npc) -> Lowered<Npc> {
        Ok(Npc {
            talk: self.names(&npc.talk),
            quests: self.names(&npc.quests),
            steal: self.effects(&npc.steal)?,
            actor: self.optional_name(&npc.actor),
            faction: self.optional_name(&npc.faction),
            names: self.optional_name(&npc.names),
            gender: match npc.gender {
                form::Gender::Male => Gender::Male,
                form::Gender::Female => Gender::Female,
            },
            seed: npc.seed,
            motion: optional(&npc.motion, |motion| self.motion(motion))?,
        })
    }

    fn motion(&self, motion: &form::Motion) -> Lowered<Motion> {
        let seeks = match &motion.seeks {
            &form::Seeks::Patrol { ref points, radius, looping } => {
                let points = points.iter().map(|&point| self.spanned(point)).collect();
                Seeks::Points { points, radius: at_least_zero(radius, "radius")?, looping }
            }
            form::Seeks::Follow(target) => Seeks::Entity(self.entity_address(target)?),
            form::Seeks::Player {} => Seeks::Player,
        };
        let speed = at_least_zero(motion.speed, "speed")?;
        let turn = at_least_zero(motion.turn, "turn")?;
        Ok(Motion { span: self.span, speed, turn, seeks })
    }
}

fn terrain(parts: &[form::TerrainPart], cells_left: &mut u64) -> Lowered<Grid<Terrain>> {
    let areas: Vec<Area> = each(parts, area_of)?;
    let bounds = areas.iter().copied().reduce(Area::joined).unwrap_or_default();
    let mut grid = Grid::covering(bounds, &areas, Terrain::Wall);
    let written: u64 = areas.iter().map(|area| area.cells()).sum();
    *cells_left =
        (*cells_left + written).checked_sub(grid.len() as u64).ok_or("the terrain is mostly gaps between its parts")?;
    for (part, area) in parts.iter().zip(areas) {
        for (sign, tile) in part.rows.iter().flat_map(|row| row.chars()).zip(area.tiles()) {
            grid.set(tile, Terrain::from_sign(sign).ok_or_else(|| format!("`{sign}` is no kind of terrain"))?);
        }
    }
    Ok(grid)
}

fn area_of(part: &form::TerrainPart) -> Lowered<Area> {
    let width = part.rows.first().map_or(0, String::len);
    require(
        width > 0 && part.rows.iter().all(|row| row.len() == width),
        "the rows of a part differ in length, or are empty",
    )?;
    let area = Area::new(Tile::new(part.at.0, part.at.1), width as u32, part.rows.len() as u32);
    require(area.right().max(area.bottom()) <= i32::MAX.into(), "a part of the terrain lies too far out")?;
    Ok(area)
}
