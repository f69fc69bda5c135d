//! Finds the place that an address names.

use rustc_hash::FxHashMap;

use super::World;
use crate::script::{Address, EntityId, MapId, Place, Target, Tile};

/// Why an address names no place.
#[derive(Clone, Debug, PartialEq)]
pub enum NoPlace {
    UnknownMap(String),
    UnknownEntity(MapId, String),
    /// A bare name that is neither an entity nor a map, or a reference to no entity.
    UnknownName(String),
    /// A tile, written where no map is implied.
    NeedsMap,
    /// It lies in a broken file or in the game's own code, so nothing can be said.
    Unknowable,
}

impl World {
    /// Where several maps share an id, the one in the folder of `home` wins, and then the nearest.
    pub fn find_map(&self, id: &str, home: Option<MapId>) -> Option<MapId> {
        if home.is_some_and(|home| self.maps[home].id == id) {
            return home;
        }
        let folder = home.map_or("", |home| &self.maps[home].folder);
        let distance = |map: &&MapId| {
            let other = &self.maps[**map].folder;
            let shared = other.split('/').zip(folder.split('/')).take_while(|(a, b)| a == b).count();
            (other != folder, std::cmp::Reverse(shared))
        };
        let exact = self.maps.find_all(id).iter().min_by_key(distance).copied();
        let conventions = &self.settings.conventions;
        if exact.is_some() || !conventions.any_case {
            return exact;
        }
        let alike = self.maps.iter().filter(|(_, map)| conventions.names_map(id, &map.id));
        let differs_by_more_than_case = |other: &str| other.to_lowercase() != id.to_lowercase();
        alike.min_by_key(|(map, found)| (distance(&map), differs_by_more_than_case(&found.id))).map(|(map, _)| map)
    }

    /// `home` is the map that the address was written in, or that the player is on.
    pub fn find_place(&self, address: &Address, home: Option<MapId>) -> Result<Place, NoPlace> {
        if let Target::Reference(reference) = &address.target {
            return self.find_reference(reference, home);
        }
        let map = match (&address.map, &address.target) {
            (Some(id), _) => self.find_map(id, home).ok_or_else(|| self.no_map(id, NoPlace::UnknownMap))?,
            (None, Target::Name(name)) => {
                let entity = home.and_then(|home| self.find_entity(home, name, None)).map(Place::Entity);
                return entity.or_else(|| self.find_map(name, home).map(Place::Map)).ok_or_else(|| {
                    let fault = self.no_map(name, NoPlace::UnknownName);
                    home.into_iter().fold(fault, |fault, home| self.no_entity(home, fault))
                });
            }
            (None, _) => home.ok_or(NoPlace::NeedsMap)?,
        };
        if self.maps[map].broken {
            return Err(NoPlace::Unknowable);
        }
        match &address.target {
            Target::Tile(tile) => Ok(Place::Tile(map, *tile)),
            Target::Pixel(x, y) => Ok(Place::Tile(map, self.maps[map].tile_at_pixel(*x, *y))),
            Target::Name(name) => self
                .find_entity(map, name, home)
                .map(Place::Entity)
                .ok_or_else(|| self.no_entity(map, NoPlace::UnknownEntity(map, name.clone()))),
            Target::Anywhere | Target::Reference(_) => Ok(Place::Map(map)),
        }
    }

    fn no_map(&self, id: &str, fault: fn(String) -> NoPlace) -> NoPlace {
        let unknowable = self.gaps.maps || self.gaps.settings || self.settings.conventions.external.matches(id);
        if unknowable { NoPlace::Unknowable } else { fault(id.to_owned()) }
    }

    fn no_entity(&self, map: MapId, fault: NoPlace) -> NoPlace {
        if self.maps[map].objects_unsure { NoPlace::Unknowable } else { fault }
    }

    pub fn entities_called(&self, map: MapId, id: &str) -> &[EntityId] {
        let index = || {
            let mut by_id = FxHashMap::<String, Vec<EntityId>>::default();
            for entity in self.maps[map].entities {
                if let Some(id) = self.entities[entity].id_text() {
                    by_id.entry(id.to_owned()).or_default().push(entity);
                }
            }
            by_id
        };
        self.maps[map].by_id.get_or_init(index).get(id).map_or(&[], Vec::as_slice)
    }

    /// A spot that only takes warps from one map is found only from there.
    fn find_entity(&self, map: MapId, id: &str, from: Option<MapId>) -> Option<EntityId> {
        self.entities_called(map, id).iter().copied().find(|&entity| {
            let entity = &self.entities[entity];
            let only_from = entity.convention.as_ref().and_then(|convention| convention.from.as_ref());
            only_from
                .zip(from)
                .is_none_or(|(only_from, from)| self.settings.conventions.names_map(only_from, &self.maps[from].id))
        })
    }

    /// A copy of an LDtk project has the same references, so each stays within its own.
    fn find_reference(&self, reference: &str, home: Option<MapId>) -> Result<Place, NoPlace> {
        let found = self.entities.iter().find(|(_, entity)| {
            entity.convention.as_ref().and_then(|convention| convention.reference.as_deref()) == Some(reference)
                && home.is_none_or(|home| self.maps[home].ldtk_project() == self.maps[entity.map].ldtk_project())
        });
        match found {
            Some((id, _)) => Ok(Place::Entity(id)),
            None if self.maps.values().any(|map| map.broken) => Err(NoPlace::Unknowable),
            None => Err(self.no_map(reference, NoPlace::UnknownName)),
        }
    }

    pub fn map_of(&self, place: Place) -> MapId {
        match place {
            Place::Map(map) | Place::Tile(map, _) => map,
            Place::Entity(entity) => self.entities[entity].map,
        }
    }

    /// The tile that a warp to this place lands on; `None` for a whole map.
    pub fn landing(&self, place: Place) -> Option<(MapId, Tile)> {
        match place {
            Place::Map(_) => None,
            Place::Tile(map, tile) => Some((map, tile)),
            Place::Entity(entity) => Some((self.entities[entity].map, self.entities[entity].area.at)),
        }
    }

    /// Where the manifest starts the player.
    pub fn start(&self) -> Option<(MapId, Tile)> {
        self.landing(self.settings.player.start.as_ref()?.place()?)
    }

    /// Each warp's address and the player's start, with the tile that it names.
    pub fn landings(&self) -> impl Iterator<Item = (&Address, (MapId, Tile))> {
        let addresses = self.warps().into_iter().map(|(_, address)| address).chain(&self.settings.player.start);
        addresses.filter_map(|address| Some((address, self.landing(address.place()?)?)))
    }

    /// The address that an author would write for a place. An entity with no id goes by its tile.
    pub fn address_of(&self, place: Place) -> String {
        let map = &self.maps[self.map_of(place)].id;
        match place {
            Place::Map(_) => map.clone(),
            Place::Tile(_, tile) => format!("{map}:{tile}"),
            Place::Entity(entity) => match &self.entities[entity] {
                super::Entity { id: Some(id), .. } => format!("{map}:{}", id.value),
                unnamed => format!("{map}:{}", unnamed.area.at),
            },
        }
    }
}
