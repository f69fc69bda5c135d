//! Steps on the grid, and what touching an entity or using a verb on it does.

use super::machine::Task;
use super::state::count;
use super::{Cell, Engine, Event, Halt, Machine, Mark};
use crate::script::{EntityId, MapId, Tile};
use crate::world::{Area, Building, Direction, EntityKind, Lock, ShowQuality, Terrain, Verb};

/// The highest quality of each band but the last.
const QUALITY_BANDS: [u8; 4] = [3, 7, 13, 17];

/// Whether a ledge forbids a step between two tiles: it cannot be entered or left against its arrow.
pub fn is_against_ledge(from: Option<Terrain>, to: Option<Terrain>, direction: Direction) -> bool {
    [from, to].contains(&Some(Terrain::Ledge(direction.opposite())))
}

impl Engine<'_> {
    /// The terrain that a step meets; `None` if it leaves the map or goes against a ledge.
    pub fn terrain_ahead(&self, map: MapId, from: Tile, direction: Direction) -> Option<Terrain> {
        let terrain = &self.world.maps[map].terrain;
        let ahead = terrain.get(direction.from(from));
        if is_against_ledge(terrain.get(from), ahead, direction) { None } else { ahead }
    }

    /// What a step does if that is the same in every state and changes nothing but the player's
    /// place: `Some(true)` if it moves, `Some(false)` if not. It lets searches skip the machine.
    pub fn plain_step(&self, map: MapId, from: Tile, direction: Direction) -> Option<bool> {
        let Some(terrain) = self.terrain_ahead(map, from, direction) else { return Some(false) };
        let to = direction.from(from);
        let crosses = |&(_, place): &_| self.is_at(place, map, from) != self.is_at(place, map, to);
        match terrain {
            _ if !self.occupants(map, to).is_empty() || !self.restless_quests().is_empty() => None,
            Terrain::Wall | Terrain::Hole => Some(false),
            Terrain::Hazard => None,
            Terrain::Floor | Terrain::Ledge(_) => (!self.place_watchers(map).iter().any(crosses)).then_some(true),
        }
    }

    pub fn is_door_of(&self, building: EntityId, tile: Tile) -> bool {
        matches!(&self.world.entities[building].kind, EntityKind::Building(Building { door: Some(door), .. }) if door.value == tile)
    }

    /// Whether a player on `tile` reaches `area` on the grid: it covers that tile or a neighbour.
    pub fn reaches(tile: Tile, area: Area) -> bool {
        area.contains(tile) || Direction::ALL.into_iter().any(|direction| area.contains(direction.from(tile)))
    }
}

impl<'w> Machine<'_, 'w> {
    pub(super) fn mark(&mut self, entity: EntityId) -> Mark {
        Mark::from_number(self.get(Cell::Entity(entity)))
    }

    pub(super) fn set_mark(&mut self, entity: EntityId, mark: Mark) {
        self.set(Cell::Entity(entity), mark as i32);
    }

    pub fn is_present(&mut self, id: EntityId) -> Result<bool, Halt> {
        let entity = &self.engine.world.entities[id];
        let absent = match self.mark(id) {
            Mark::Fresh => false,
            Mark::Used => matches!(entity.kind, EntityKind::Door(_)),
            Mark::Removed => true,
        };
        Ok(!absent && self.holds_or_absent(entity.when.as_ref())?)
    }

    /// The tiles that an entity covers now.
    pub fn area_of(&self, entity: EntityId) -> Area {
        self.medium.whereabouts(entity).map_or(self.engine.resting_area(entity), Area::of)
    }

    /// A tile's terrain, once bridges and opened doors are allowed for. `None` off the map.
    pub fn ground(&mut self, tile: Tile) -> Result<Option<Terrain>, Halt> {
        let engine = self.engine;
        let terrain = engine.world.maps[self.scene.map].terrain.get(tile);
        if terrain.is_some_and(|terrain| !terrain.is_open()) {
            for &id in engine.occupants(self.scene.map, tile) {
                let makes_floor = match engine.world.entities[id].kind {
                    EntityKind::Door(_) => self.mark(id) == Mark::Used,
                    EntityKind::Bridge => terrain == Some(Terrain::Hole) && self.is_present(id)?,
                    _ => false,
                };
                if makes_floor {
                    return Ok(Some(Terrain::Floor));
                }
            }
        }
        Ok(terrain)
    }

    pub(super) fn step(&mut self, direction: Direction) -> Result<(), Halt> {
        let engine = self.engine;
        let map = self.scene.map;
        let tile = direction.from(self.scene.tile);
        if engine.terrain_ahead(map, self.scene.tile, direction).is_none() {
            return Ok(());
        }
        let mut noted = Vec::new();
        for &entity in engine.occupants(map, tile) {
            if self.is_present(entity)? {
                noted.push((entity, tile));
            }
        }
        let is_solid = |&(entity, _): &(EntityId, Tile)| engine.world.entities[entity].is_solid();
        if noted.iter().any(is_solid) {
            noted.retain(is_solid);
            self.touch_each(&noted);
        } else if self.ground(tile)?.is_some_and(Terrain::is_open) {
            self.touch_each(&noted);
            self.enter_tile(tile);
        }
        Ok(())
    }

    pub(super) fn enter_tile(&mut self, tile: Tile) {
        self.move_to(self.scene.map, tile);
        if self.engine.world.maps[self.scene.map].terrain.get(tile) == Some(Terrain::Hazard) {
            self.change_health(-1);
        }
    }

    /// Puts a touch of each entity on the agenda. Each comes with the tile on which it is touched.
    pub(super) fn touch_each(&mut self, touched: &[(EntityId, Tile)]) {
        for &(entity, tile) in touched.iter().rev() {
            self.agenda.tasks.push(Task::Touch(entity, self.engine.is_door_of(entity, tile)));
        }
    }

    pub(super) fn touch(&mut self, id: EntityId, on_door: bool) -> Result<(), Halt> {
        self.medium.emit(Event::Met(id));
        match &self.engine.world.entities[id].kind {
            EntityKind::Warp { to, run } => {
                self.schedule(run);
                self.warp(to)?;
            }
            EntityKind::Pickup { run, .. } => {
                self.set_mark(id, Mark::Removed);
                self.schedule(run);
                self.agenda.tasks.push(Task::Loot(id, 0));
            }
            EntityKind::Chest(lock) | EntityKind::Door(lock) => self.try_lock(id, lock)?,
            EntityKind::Building(building) if on_door => self.enter_building(id, building)?,
            EntityKind::Thing(thing) => self.fire(id, &thing.touch, thing.once),
            EntityKind::Building(_) | EntityKind::Spot | EntityKind::Bridge | EntityKind::Npc(_) => {}
        }
        Ok(())
    }

    fn fire(&mut self, thing: EntityId, effects: &'w [crate::script::Effect], once: bool) {
        if once && !effects.is_empty() {
            self.agenda.tasks.push(Task::Spend(thing));
        }
        self.schedule(effects);
    }

    fn try_lock(&mut self, id: EntityId, lock: &'w Lock) -> Result<(), Halt> {
        if self.mark(id) != Mark::Fresh {
            return Ok(());
        }
        let key = lock.key.as_ref().map(|key| key.id().ok_or(Halt::Broken)).transpose()?;
        if key.is_some_and(|key| !self.is_at_least(Cell::Item(key), 1))
            || !self.holds_or_absent(lock.opens_when.as_ref())?
        {
            let default = &self.engine.world.settings.messages.locked;
            return self.say(|machine| match &lock.locked_text {
                Some(text) => machine.text(text),
                None => Ok(fill(default, &machine.engine.name_of(id), 1)),
            });
        }
        if let Some(key) = key.filter(|_| !lock.keep_key) {
            self.change_item(key, -1);
        }
        self.open_lock(id, lock);
        Ok(())
    }

    fn open_lock(&mut self, id: EntityId, lock: &'w Lock) {
        self.set_mark(id, Mark::Used);
        self.schedule(&lock.run);
        if !lock.items.is_empty() {
            self.agenda.tasks.push(Task::Loot(id, 0));
        }
    }

    pub(super) fn loot(&mut self, id: EntityId, index: usize) -> Result<(), Halt> {
        let world = self.engine.world;
        if let EntityKind::Pickup { item, count: found, .. } = &world.entities[id].kind {
            let item = item.id().ok_or(Halt::Broken)?;
            self.change_item(item, count(*found));
            let item = &world.items[item];
            let messages = &world.settings.messages;
            let (message, name) =
                if *found == 1 { (&messages.picked_up, &item.name) } else { (&messages.found, &item.plural) };
            return self.say(|_| Ok(fill(message, name, *found)));
        }
        let items = world.entities[id].lock().map_or(&[][..], |lock| &lock.items);
        if index + 1 < items.len() {
            self.agenda.tasks.push(Task::Loot(id, index + 1));
        }
        self.change_item(items[index].item.id().ok_or(Halt::Broken)?, count(items[index].count));
        Ok(())
    }

    fn enter_building(&mut self, id: EntityId, building: &Building) -> Result<(), Halt> {
        let shop = &self.engine.world.settings.shop_quality;
        let was_shown = shop.show == ShowQuality::Popup && self.agenda.popup_shown == Some(id);
        if let Some(quality) = building.quality.filter(|_| shop.show != ShowQuality::Off && !was_shown) {
            self.say(|_| Ok(shop.texts[QUALITY_BANDS.partition_point(|&highest| highest < quality)].clone()))?;
            if shop.show == ShowQuality::Popup {
                self.scene.popup = Some(id);
                return Ok(());
            }
        }
        building.to.as_ref().map_or(Ok(()), |inside| self.warp(inside))
    }

    pub(super) fn use_verb(&mut self, verb: Verb, id: EntityId) -> Result<(), Halt> {
        let world = self.engine.world;
        if !self.is_present(id)? {
            return Ok(());
        }
        self.medium.emit(Event::Met(id));
        match (verb, &world.entities[id].kind) {
            (Verb::Talk, EntityKind::Npc(npc)) => {
                for name in &npc.talk {
                    let conversation = name.id().ok_or(Halt::Broken)?;
                    if self.holds_or_absent(world.conversations[conversation].when.as_ref())? {
                        return self.open(conversation);
                    }
                }
            }
            (Verb::Grab, EntityKind::Pickup { .. } | EntityKind::Chest(_) | EntityKind::Door(_)) => {
                self.touch(id, false)?
            }
            (Verb::Grab, EntityKind::Thing(thing)) => self.fire(id, &thing.grab, thing.once),
            (Verb::Steal, EntityKind::Npc(npc)) if !npc.steal.is_empty() && self.mark(id) == Mark::Fresh => {
                self.set_mark(id, Mark::Used);
                self.schedule(&npc.steal);
            }
            (Verb::Steal, EntityKind::Chest(lock) | EntityKind::Door(lock))
                if self.mark(id) == Mark::Fresh
                    && lock.pick.is_some()
                    && self.holds_or_absent(lock.pick.as_ref())? =>
            {
                self.open_lock(id, lock)
            }
            (Verb::Info, _) => self.say(|machine| match &world.entities[id].info {
                Some(info) => machine.text(info),
                None => Ok(fill(&world.settings.messages.you_see, &machine.engine.name_of(id), 1)),
            })?,
            _ => {}
        }
        Ok(())
    }
}

/// Fills in a message. `{count}` is replaced first, so that a name which contains "{count}" is shown as it is.
pub(super) fn fill(message: &str, name: &str, count: u32) -> String {
    message.replace("{count}", &count.to_string()).replace("{name}", name)
}
