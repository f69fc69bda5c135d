//! The boat, the ship and the airship.

use super::character::Character;
use super::{Machine, Who};
use crate::script::Tile;
use crate::world::Direction;
use crate::world::rpgmaker::{MapTile, flag, side_flag};

const BOAT: usize = 0;
const SHIP: usize = 1;
pub const AIRSHIP: usize = 2;
/// The airship rises and sinks by one a frame.
const CRUISING_ALTITUDE: u8 = 48;
const WALKING_SPEED: i8 = 4;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Vehicle {
    pub body: Character,
    pub(super) map: u32,
    pub(super) altitude: u8,
    pub(super) is_driven: bool,
}

/// The vehicle that the player is in, from the start of getting on to the end of getting off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ride {
    pub vehicle: usize,
    is_getting_on: bool,
    is_getting_off: bool,
}

impl Vehicle {
    pub fn new(index: usize, start: MapTile) -> Vehicle {
        let mut body =
            Character { direction: Direction::Left, speed: WALKING_SPEED + index as i8, ..Character::default() };
        body.put_at(start.tile);
        Vehicle { body, map: start.map, altitude: 0, is_driven: false }
    }

    /// `None` while it goes where the player goes.
    pub fn place(&self) -> Option<MapTile> {
        (!self.is_driven).then_some(MapTile { map: self.map, tile: self.body.tile })
    }
}

impl Machine<'_> {
    /// `None` if it is on another map.
    pub fn vehicle_tile(&self, vehicle: usize) -> Option<Tile> {
        let vehicle = &self.scene.vehicles[vehicle];
        (vehicle.map == self.scene.map).then_some(vehicle.body.tile)
    }

    /// The vehicle that the player is in.
    pub fn vehicle_in_use(&self) -> Option<usize> {
        self.scene.ride.map(|ride| ride.vehicle)
    }

    fn is_vehicle_at(&self, vehicle: usize, tile: Tile) -> bool {
        self.vehicle_tile(vehicle) == Some(tile)
    }

    pub(super) fn has_boat_or_ship_at(&self, tile: Tile) -> bool {
        self.is_vehicle_at(BOAT, tile) || self.is_vehicle_at(SHIP, tile)
    }

    pub(super) fn is_riding(&self, vehicle: usize) -> bool {
        self.scene.ride.is_some_and(|ride| ride.vehicle == vehicle)
    }

    pub(super) fn is_in_airship(&self) -> bool {
        self.is_riding(AIRSHIP)
    }

    pub(super) fn is_in_ship(&self) -> bool {
        self.is_riding(SHIP)
    }

    pub(super) fn is_changing_vehicle(&self) -> bool {
        self.scene.ride.is_some_and(|ride| ride.is_getting_on || ride.is_getting_off)
    }

    pub(super) fn is_held_by_vehicle(&self) -> bool {
        self.is_changing_vehicle() || self.is_in_airship() && self.scene.vehicles[AIRSHIP].altitude < CRUISING_ALTITUDE
    }

    pub(super) fn carries(&self, vehicle: usize, tile: Tile) -> bool {
        match vehicle {
            BOAT => self.is_open(tile, flag::NO_BOAT),
            SHIP => self.is_open(tile, flag::NO_SHIP),
            _ => true,
        }
    }

    pub(super) fn place_vehicle(&mut self, vehicle: usize, place: MapTile) {
        self.scene.vehicles[vehicle].map = place.map;
        self.scene.vehicles[vehicle].body.put_at(place.tile);
        self.refresh_vehicle(vehicle);
    }

    /// One that is being driven comes along to the player, wherever it was put.
    pub(super) fn refresh_vehicle(&mut self, index: usize) {
        let (vehicle, player) = (&mut self.scene.vehicles[index], &self.scene.player);
        if vehicle.is_driven {
            vehicle.map = self.scene.map;
            vehicle.body.tile = player.tile;
            vehicle.body.direction = player.direction;
        }
    }

    pub(super) fn update_airship(&mut self) {
        let airship = &mut self.scene.vehicles[AIRSHIP];
        airship.altitude = if airship.is_driven {
            CRUISING_ALTITUDE.min(airship.altitude + 1)
        } else {
            airship.altitude.saturating_sub(1)
        };
    }

    pub(super) fn update_ride(&mut self) {
        let Some(ride) = self.scene.ride.filter(|_| !self.scene.is_gathering) else { return };
        let (vehicle, player) = (&mut self.scene.vehicles[ride.vehicle], &mut self.scene.player);
        if ride.is_getting_on {
            if !player.is_moving() {
                player.turn(Some(vehicle.body.direction));
                player.speed = vehicle.body.speed;
                player.through |= ride.vehicle == AIRSHIP;
                vehicle.is_driven = true;
                self.scene.ride = Some(Ride { is_getting_on: false, ..ride });
            }
        } else if !ride.is_getting_off {
            vehicle.body.tile = player.tile;
            vehicle.body.direction = player.direction;
        } else if vehicle.altitude == 0 {
            self.scene.ride = None;
        }
    }

    /// Says whether the player is now getting on or off.
    pub(super) fn board_or_land(&mut self) -> bool {
        match self.scene.ride {
            Some(ride) => self.land(ride),
            None => self.board(),
        }
    }

    fn board(&mut self) -> bool {
        let here = self.scene.player.tile;
        let ahead = self.map.neighbour(here, self.scene.player.direction);
        let mut candidates = [(AIRSHIP, here), (SHIP, ahead), (BOAT, ahead)].into_iter();
        let Some((vehicle, _)) = candidates.find(|&(vehicle, tile)| self.is_vehicle_at(vehicle, tile)) else {
            return false;
        };
        self.scene.ride = Some(Ride { vehicle, is_getting_on: true, is_getting_off: false });
        if vehicle != AIRSHIP {
            self.force_step_forward();
        }
        self.scene.is_gathering = true;
        true
    }

    fn land(&mut self, ride: Ride) -> bool {
        if !self.can_land(ride.vehicle, self.scene.player.tile, self.scene.player.direction) {
            return ride.is_getting_off;
        }
        if ride.vehicle == AIRSHIP {
            self.scene.player.turn(Some(Direction::Down));
        }
        self.put_followers_with_player();
        let vehicle = &mut self.scene.vehicles[ride.vehicle];
        vehicle.is_driven = false;
        vehicle.body.direction = Direction::Left;
        if ride.vehicle != AIRSHIP {
            self.force_step_forward();
        }
        self.scene.ride = Some(Ride { is_getting_off: true, ..ride });
        // Whatever speed a route had given the player is lost.
        self.scene.player.speed = WALKING_SPEED;
        self.scene.player.through = false;
        self.restart_encounter_countdown();
        self.scene.is_gathering = true;
        true
    }

    pub fn can_land(&self, vehicle: usize, here: Tile, facing: Direction) -> bool {
        if vehicle == AIRSHIP {
            // Even an event with no page is in the way.
            let is_free = self.scene.events.iter().all(|event| event.body.tile != here);
            return is_free && self.is_open(here, flag::NO_AIRSHIP_LANDING) && self.is_open(here, flag::ALL_SIDES);
        }
        let shore = self.map.neighbour(here, facing);
        self.map.contains(shore)
            && self.is_open(shore, side_flag(facing.opposite()))
            && self.occupant(Who::Vehicle(vehicle), shore).is_none()
    }

    fn force_step_forward(&mut self) {
        self.scene.player.through = true;
        _ = self.step_forward(Who::Player);
        self.scene.player.through = false;
    }
}
