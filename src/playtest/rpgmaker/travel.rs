//! Finds the nearest zone with something worth doing, and the exits that lead there.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::appeal::{Appeal, Judge, Lure};
use super::driver::Move;
use super::geography::{Exit, Zone};
use super::reach::Reach;
use crate::engine::rpgmaker::{Machine, Who};
use crate::playtest::tester::key;
use crate::world::rpgmaker::{Owner, Trigger};

/// Whether the move of an exit can be made from here.
pub fn is_within_reach(exit: &Exit, machine: &Machine, reach: &Reach) -> bool {
    match exit.by {
        Move::SetOff { map, index, side } if map == machine.scene.map => {
            let Some((owner, page)) = machine.page_of(index as usize) else { return false };
            let body = machine.scene.character(Who::Event(index as usize));
            let mut approaches = reach.approaches(machine, body.tile, body.priority).into_iter();
            Some(owner) == exit.page && approaches.any(|approach| approach.side == side || page.wanders())
        }
        Move::Walk(place) | Move::Moor(place, _) => place.map == machine.scene.map && reach.has(place.tile),
        Move::SetOff { .. } => false,
        Move::Send(_) => true,
    }
}

/// The key under which a line of play notes that an exit did not lead where it had before.
pub fn exit_key(exit: &Exit) -> u64 {
    key((exit.by, exit.to))
}

/// A search through the known zones, breadth first, with the cells as they are.
pub struct Journey<'j, 'a, 'e> {
    judge: &'j mut Judge<'a, 'e>,
    lures: FxHashMap<Owner, Option<Lure>>,
    entered_maps: FxHashSet<u32>,
}

impl<'j, 'a, 'e> Journey<'j, 'a, 'e> {
    /// Goes for the nearest lure with at least this appeal.
    pub fn plan(judge: &'j mut Judge<'a, 'e>, reach: &Reach, least: Appeal) -> Option<(Lure, VecDeque<Exit>)> {
        let machine = judge.machine;
        let geography = &judge.turn.known.geography;
        let mut journey = Journey { judge, lures: FxHashMap::default(), entered_maps: FxHashSet::default() };
        let first_exits = geography.exits_on(machine.scene.map).filter(|exit| is_within_reach(exit, machine, reach));
        // Each exit that is taken, with the place in this list of the one before it.
        let mut taken: Vec<(&Exit, Option<usize>)> = first_exits.map(|exit| (exit, None)).collect();
        let mut seen = FxHashSet::from_iter([reach.zone]);
        let mut next = 0;
        while let Some(&(exit, _)) = taken.get(next) {
            next += 1;
            if seen.contains(&exit.to) || !journey.is_open(exit) {
                continue;
            }
            seen.insert(exit.to);
            let Some(zone) = geography.zones.get(&exit.to) else { continue };
            if let Some(lure) = journey.lure_in(exit.to, zone, least) {
                let mut route = VecDeque::new();
                let mut link = Some(next - 1);
                while let Some((exit, before)) = link.map(|link| taken[link]) {
                    route.push_front(exit.clone());
                    link = before;
                }
                return Some((lure, route));
            }
            taken.extend(zone.exits.iter().map(|exit| (exit, Some(next - 1))));
        }
        None
    }

    fn lure_of(&mut self, owner: Owner) -> Option<Lure> {
        *self.lures.entry(owner).or_insert_with(|| self.judge.of_list(owner).0)
    }

    /// The page that the event at this index would be on with the cells as they are, if that page can start.
    fn page(&self, map: u32, index: usize) -> Option<(Owner, Trigger)> {
        let event = self.judge.course.data.map(map)?.events.get(index)?;
        let number = event.page_in_force(|cell| self.judge.machine.get(cell))?;
        let page = &event.pages[usize::from(number)];
        page.can_start().then_some((Owner::Page { map, event: event.id, page: number }, page.trigger))
    }

    fn is_open(&self, exit: &Exit) -> bool {
        if self.judge.plan.has_tried(exit_key(exit)) {
            return false;
        }
        let Move::SetOff { map, index, .. } = exit.by else { return true };
        self.page(map, index as usize).is_some_and(|(owner, _)| Some(owner) == exit.page)
    }

    fn lure_in(&mut self, id: u64, zone: &Zone, least: Appeal) -> Option<Lure> {
        let is_first_entry = self.entered_maps.insert(zone.map);
        let count = self.judge.course.data.map(zone.map)?.events.len();
        self.judge.effort += count as u64;
        for index in (0..count).filter(|&index| is_first_entry || zone.events.contains(index)) {
            let Some((owner, trigger)) = self.page(zone.map, index) else { continue };
            if (zone.events.contains(index) || !trigger.is_by_player())
                && let Some(lure) = self.lure_of(owner).filter(|lure| lure.appeal >= least)
                && !self.judge.plan.has_tried(key((id, lure.key)))
            {
                return Some(lure);
            }
        }
        let tiles = Lure { appeal: Appeal::NewTile, key: key(("tiles", id)) };
        (zone.has_unwalked && least <= tiles.appeal && self.judge.is_hopeful(tiles.key)).then_some(tiles)
    }
}
