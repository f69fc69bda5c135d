//! Where the player could ever step, if every bridge were in place and no event stood in the way.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::survey::Causes;
use crate::rules::map::passability::{Along, Obstacle, Passability};
use crate::script::{Id, MapId, Tile};
use crate::world::rpgmaker::*;
use crate::world::{Area, Direction};

/// For the boat, the ship and the airship: the bit of the tiles that each cannot cross.
const VEHICLE_FLAGS: [Option<u16>; 3] = [Some(flag::NO_BOAT), Some(flag::NO_SHIP), None];

pub struct Ground<'a> {
    /// By [`MapId`], in the order of their numbers.
    maps: Vec<MapGround<'a>>,
    /// The numbers of the maps that each vehicle can be on.
    travelled: [BTreeSet<u32>; 3],
}

struct MapGround<'a> {
    number: u32,
    map: &'a Map,
    /// For each tile, the [`side_flag`] of each side by which it can be left or entered.
    open_sides: Vec<u8>,
}

impl<'a> Ground<'a> {
    pub fn of(data: &'a Data, causes: &Causes) -> Ground<'a> {
        let influence = &causes.influence;
        let travelled = [0, 1, 2].map(|vehicle| maps_of_vehicle(data, causes, vehicle));
        let changed_anywhere: Vec<u32> =
            tileset_changes(data.common_events.iter().map(|(_, event)| &event.commands)).collect();
        let survey = |(&number, map): (&u32, &'a Map)| {
            let mut open_sides = vec![0; map.bounds().cells() as usize];
            let changed_here = tileset_changes(data.pages_of_map(number).map(|(_, page)| &page.commands));
            let tilesets: BTreeSet<u32> =
                changed_here.chain(changed_anywhere.iter().copied()).chain([map.tileset]).collect();
            let vehicles: Vec<_> =
                (0..3).filter(|&each| travelled[each].contains(&number)).map(|each| VEHICLE_FLAGS[each]).collect();
            tilesets
                .into_iter()
                .for_each(|tileset| open_by_tiles(map, data.tileset_flags(tileset), &vehicles, &mut open_sides));
            let is_unknown = influence.has_own_collisions || data.tilesets.broken;
            for (sides, tile) in
                open_sides.iter_mut().zip(map.bounds().tiles()).filter(|_| is_unknown || influence.heeds_regions)
            {
                if is_unknown || map.region_at(tile) > 0 {
                    *sides = flag::ALL_SIDES as u8;
                }
            }
            MapGround { number, map, open_sides }
        };
        Ground { maps: data.maps.par_iter().map(survey).collect(), travelled }
    }

    pub fn id(&self, number: u32) -> Option<MapId> {
        self.maps.binary_search_by_key(&number, |map| map.number).ok().map(MapId::new)
    }

    pub fn has_vehicle(&self, number: u32) -> bool {
        self.travelled.iter().any(|maps| maps.contains(&number))
    }

    pub fn number(&self, map: MapId) -> u32 {
        self.maps[map.index()].number
    }

    /// The tile that a step leads to. It may start just off the map, where the engine lets the player walk back on.
    pub fn step(&self, map: MapId, tile: Tile, side: Direction) -> Option<Tile> {
        let MapGround { map, open_sides, .. } = &self.maps[map.index()];
        let is_open = |number: usize, side| u16::from(open_sides[number]) & side_flag(side) != 0;
        let to = map.neighbour(tile, side);
        (is_open(map.tile_number(to)?, side.opposite()) && map.tile_number(tile).is_none_or(|from| is_open(from, side)))
            .then_some(to)
    }

    fn has_step(&self, map: MapId, tile: Tile) -> bool {
        self.maps[map.index()].map.width > 0
            && Direction::ALL.into_iter().any(|side| self.step(map, tile, side).is_some())
    }
}

fn tileset_changes<'a>(lists: impl Iterator<Item = &'a Vec<Command>>) -> impl Iterator<Item = u32> {
    lists.flatten().filter_map(|command| if let Op::Tileset(id) = command.op { Some(id) } else { None })
}

fn open_by_tiles(map: &Map, flags: &[u16], vehicles: &[Option<u16>], open_sides: &mut [u8]) {
    // A side is one bit, so the topmost tile with no star decides all four.
    let sides_of = |tile_id: u16| {
        Some(flags_of(flags, tile_id)).filter(|own| own & flag::STAR == 0).map(|own| (!own & flag::ALL_SIDES) as u8)
    };
    for (sides, tile) in open_sides.iter_mut().zip(map.bounds().tiles()) {
        let layers = map.layers_at(tile);
        let is_ridden = vehicles.iter().any(|closed| closed.is_none_or(|closed| is_passable(flags, layers, closed)));
        *sides |= if is_ridden { flag::ALL_SIDES as u8 } else { layers.into_iter().find_map(sides_of).unwrap_or(0) };
    }
    for event in &map.events {
        let bridges = event.pages.iter().filter(|page| page.is_ground()).filter_map(|page| sides_of(page.tile_image));
        if let Some(number) = map.tile_number(event.tile) {
            open_sides[number] = bridges.fold(open_sides[number], |all, sides| all | sides);
        }
    }
}

/// Those on which it is put, and those to which a transfer on its waters leads.
fn maps_of_vehicle(data: &Data, causes: &Causes, vehicle: usize) -> BTreeSet<u32> {
    let mut waiting = vec![data.system.vehicles[vehicle].map];
    for (site, command) in data.all_commands() {
        if let Op::PlaceVehicle { vehicle: placed, to } = command.op
            && placed == vehicle
        {
            waiting.extend(to.map.constant().map(|map| map as u32).or(site.owner.map()));
        }
    }
    let mut found = BTreeSet::new();
    while let Some(number) = waiting.pop() {
        // The airship sets off no events, so it stays on its map.
        let (true, Some(map), Some(closed)) = (found.insert(number), data.map(number), VEHICLE_FLAGS[vehicle]) else {
            continue;
        };
        let is_afloat = |event: &Event| is_passable(data.tileset_flags(map.tileset), map.layers_at(event.tile), closed);
        let pages = data.pages_of_map(number).map(|(owner, _)| owner);
        for owner in pages.filter(|owner| owner.event().and_then(|(_, id)| map.event(id)).is_some_and(is_afloat)) {
            for (site, command) in data.commands_with_callees(owner) {
                if let Op::Transfer { to, .. } = command.op {
                    waiting.extend(causes.maps_of_transfer(site, to).into_iter().flatten());
                }
            }
        }
    }
    found
}

impl Passability for Ground<'_> {
    fn map_count(&self) -> usize {
        self.maps.len()
    }

    fn bounds(&self, map: MapId) -> Area {
        self.maps[map.index()].map.bounds()
    }

    fn tile_count(&self, map: MapId) -> usize {
        self.maps[map.index()].open_sides.len()
    }

    /// A tile from which there is no step to take is as good as a wall.
    fn footing(&self, map: MapId, tile: Tile) -> Option<usize> {
        self.maps[map.index()].map.tile_number(tile).filter(|_| self.has_step(map, tile))
    }

    fn tile(&self, map: MapId, number: usize) -> Tile {
        let width = self.maps[map.index()].map.width as usize;
        Tile::new((number % width) as i32, (number / width) as i32)
    }

    fn tiles_in(&self, map: MapId, area: Area) -> impl Iterator<Item = Tile> {
        area.clipped(self.bounds(map)).tiles()
    }

    /// Every step can be taken back.
    fn steps(&self, map: MapId, tile: Tile, _: Along, visit: impl FnMut(usize)) {
        let steps = Direction::ALL.into_iter().filter_map(|side| self.step(map, tile, side));
        steps.filter_map(|to| self.maps[map.index()].map.tile_number(to)).for_each(visit);
    }

    fn obstacle(&self, map: MapId, area: Area) -> Option<Obstacle> {
        let is_on_map = self.bounds(map).contains(area.at);
        (!self.has_step(map, area.at)).then_some(if is_on_map { Obstacle::Wall } else { Obstacle::Edge })
    }
}
