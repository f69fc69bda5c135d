//! Binds addresses, and says what is wrong with those that name nothing.

use super::Linker;
use crate::diagnostic::{Code, Finding, Findings, did_you_mean};
use crate::script::{Address, AddressRole, MapId, Place, Target};
use crate::world::NoPlace;

impl Linker<'_> {
    /// The address that a bare name stands for in the current quest.
    pub fn named_in_quest(&self, address: &Address) -> Option<&Address> {
        let (None, Target::Name(wanted)) = (&address.map, &address.target) else { return None };
        self.world.quests[self.quest?].names.iter().find(|(name, _)| name.value == *wanted).map(|(_, address)| address)
    }

    /// Whether the address is sound.
    pub fn link_address(&self, address: &Address, role: AddressRole, findings: &mut Findings) -> bool {
        if self.follows_player && address.map.is_none() {
            return self.exists_somewhere(address, findings);
        }
        let found = match self.named_in_quest(address) {
            Some(named) => named.place().ok_or(NoPlace::Unknowable),
            None => self.world.find_place(address, self.home),
        };
        match found.map(|place| (place, self.misfit(address, place, role))) {
            Ok((place, None)) => address.bind(place),
            Ok((_, fault)) => findings.extend(fault),
            Err(reason) => findings.extend(self.explain(address, reason, role)),
        }
        address.place().is_some()
    }

    /// Binds the place where the player begins. It is checked as a warp's landing is, but its faults are
    /// `ref::unknown`.
    pub fn start(&self, address: &Address, findings: &mut Findings) {
        let mut faults = Findings::default();
        self.link_address(address, AddressRole::Landing, &mut faults);
        findings.extend(faults.into_iter().map(|fault| Finding { code: Code::RefUnknown, ..fault }));
    }

    /// Binds an address that must name an entity of the current map.
    pub fn neighbour(&self, address: &Address, findings: &mut Findings) {
        self.link_address(address, AddressRole::Entity, findings);
        if address.place().is_some_and(|place| Some(self.world.map_of(place)) != self.home) {
            findings
                .add(Code::RefUnknown, address.span, format!("`{address}` is on another map"))
                .help("name an entity of this map, or `player`");
        }
    }

    fn exists_somewhere(&self, address: &Address, findings: &mut Findings) -> bool {
        let (world, Target::Name(name)) = (self.world, &address.target) else { return true };
        let known = || world.entities.values().filter_map(|entity| entity.id_text()).chain(world.maps.names());
        let exists = known().any(|known| known == name);
        if !exists && !world.gaps.maps && world.maps.values().all(|map| !map.broken) {
            super::scope::report_unknown(
                "entity or map",
                name,
                address.span,
                known(),
                "give the entity this `id`".into(),
                findings,
            );
        }
        exists
    }

    /// The fault of a place that exists but cannot serve in this role.
    fn misfit(&self, address: &Address, place: Place, role: AddressRole) -> Option<Finding> {
        let map = &self.world.maps[self.world.map_of(place)];
        let (code, message, help) = match (role, place) {
            (AddressRole::Landing, Place::Map(_)) if address.target != Target::Anywhere => (
                Code::WarpUnknownSpot,
                format!("`{address}` is a whole map, not a place to land"),
                format!("write `{0}:SPOT` or `{0}:X,Y`", map.id),
            ),
            (AddressRole::Entity, Place::Map(_) | Place::Tile(..)) => (
                Code::RefUnknown,
                format!("`{address}` is not an entity"),
                format!("give the entity an `id`, and write `{}:ID`", map.id),
            ),
            (AddressRole::AnyPlace, Place::Tile(_, tile)) if map.terrain.get(tile).is_none() && !map.terrain_unsure => {
                let bounds = map.terrain.bounds();
                let help =
                    format!("`{}` is {}x{} tiles, counted from {}", map.id, bounds.width, bounds.height, bounds.at);
                (Code::RefUnknown, format!("the tile `{address}` is off its map"), help)
            }
            _ => return None,
        };
        Some(Finding::with_help(code, address.span, message, help))
    }

    fn explain(&self, address: &Address, reason: NoPlace, role: AddressRole) -> Option<Finding> {
        let world = self.world;
        let ids_on = |map: MapId| world.maps[map].entities.iter().filter_map(|entity| world.entities[entity].id_text());
        let no_entity = |map: MapId, name: &str| {
            let noun = if role == AddressRole::Landing { "spot" } else { "entity" };
            let advice = if !world.entities_called(map, name).is_empty() {
                "the one of that name only takes warps from other maps"
            } else {
                "add it there, or mend the name"
            };
            (
                Code::WarpUnknownSpot,
                format!("the map `{}` has no {noun} `{name}`", world.maps[map].id),
                did_you_mean(name, world.maps[map].speller.names_like(name, ids_on(map)), advice),
            )
        };
        let (warp_code, message, help) = match (reason, self.home) {
            (NoPlace::Unknowable, _) => return None,
            (NoPlace::UnknownMap(id), _) => {
                let advice = "add the map; if the game's code provides it, list it under `external` in the manifest's `conventions`";
                (
                    Code::WarpUnknownMap,
                    format!("there is no map `{id}`"),
                    did_you_mean(&id, world.maps.names_like(&id), advice),
                )
            }
            (NoPlace::UnknownName(_), _) if matches!(address.target, Target::Reference(_)) => (
                Code::WarpUnknownSpot,
                format!("the entity `{address}` that this refers to does not exist"),
                "pick its target again in the map editor".into(),
            ),
            (NoPlace::UnknownEntity(map, name), _) | (NoPlace::UnknownName(name), Some(map)) => no_entity(map, &name),
            (NoPlace::UnknownName(name), None) => {
                let owner = world.entities.values().find(|entity| entity.id_text() == Some(&name));
                let quest_names = self
                    .quest
                    .iter()
                    .flat_map(|&quest| &world.quests[quest].names)
                    .map(|(name, _)| name.value.as_str());
                let help = match owner {
                    Some(entity) => format!("name its map too: `{}:{name}`", world.maps[entity.map].id),
                    None => did_you_mean(
                        &name,
                        world.maps.names_like(&name).into_iter().chain(quest_names),
                        "write `MAP`, `MAP:ENTITY` or `MAP:X,Y`",
                    ),
                };
                (Code::WarpUnknownMap, format!("unknown place `{name}`"), help)
            }
            (NoPlace::NeedsMap, _) => {
                (Code::WarpUnknownMap, format!("the tile `{address}` names no map"), format!("write `MAP:{address}`"))
            }
        };
        let code = if role == AddressRole::Landing { warp_code } else { Code::RefUnknown };
        Some(Finding::with_help(code, address.span, message, help))
    }
}
