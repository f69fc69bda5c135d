//! Finds the events that only ever get out of the way, such as a monster that is gone once it is beaten.
//!
//! Twenty of those make a million states. But one that is gone takes no choice from the player, and one that is still
//! there goes as soon as the player wants. So a search may clear each away at the first chance.

use rustc_hash::FxHashSet;

use crate::playtest::rpgmaker::Slice;
use crate::prove::safeguard::Safeguard;
use crate::world::rpgmaker::*;

/// The page by which each such event goes.
pub fn yielding_pages(data: &Data, slice: &Slice) -> FxHashSet<Owner> {
    let mut pages = FxHashSet::default();
    let maps: FxHashSet<u32> = slice.lists.iter().filter_map(|list| list.map()).collect();
    for map in maps {
        let events = data.map(map).map_or(&[][..], |fields| &fields.events);
        let stands_alone = |event: &&Event| events.iter().filter(|other| other.tile == event.tile).count() == 1;
        let yielding = events.iter().filter(stands_alone).filter(|event| yields(data, slice, map, event));
        let own: FxHashSet<Owner> = yielding.map(|event| Owner::Page { map, event: event.id, page: 0 }).collect();
        if !own.is_empty() && (is_still(data, slice, map, &own) || !Safeguard::StillMaps.holds()) {
            pages.extend(own);
        }
    }
    pages
}

/// Whether all that matters of the event is that its first page always erases it, or turns it to one that is in nobody's way.
fn yields(data: &Data, slice: &Slice, map: u32, event: &Event) -> bool {
    let owner = |page| Owner::Page { map, event: event.id, page };
    let Some((first, later)) = event.pages.split_first() else { return false };
    let mattering: Vec<&Command> = data
        .commands_with_callees(owner(0))
        .filter(|(site, _)| slice.commands.contains(site))
        .map(|(_, own)| own)
        .collect();
    let is_gone_for_good = match (&mattering[..], later) {
        ([Command { op: Op::Erase, indent: 0, .. }], []) => true,
        ([Command { op: Op::SelfSwitch { letter, on: true }, indent: 0, .. }], [gone]) => {
            let switch = Cell::SelfSwitch { map, event: event.id, letter: *letter };
            matches!(gone.conditions[..], [Requirement { cell, .. }] if cell == switch)
                && (gone.through || gone.priority != Priority::SameAsCharacters)
                && !gone.is_ground()
                && !slice.lists.contains(&owner(1))
        }
        _ => false,
    };
    is_gone_for_good && first.conditions.is_empty() && first.trigger.is_by_player() && !first.is_ground()
}

/// Whether it makes no difference to any other event of the map that the `yielding` ones are there.
fn is_still(data: &Data, slice: &Slice, map: u32, yielding: &FxHashSet<Owner>) -> bool {
    slice.lists.iter().filter(|list| !yielding.contains(list)).all(|&list| {
        let ops: Vec<&Op> = data.commands_with_callees(list).map(|(_, command)| &command.op).collect();
        if list.map().is_none_or(|own| own == map) {
            return !ops.iter().any(|op| minds_events(op)) && !data.page(list).is_some_and(Page::wanders);
        }
        // A list of another map runs on here once it has brought the player over.
        let may_come_here = |op: &&Op| {
            matches!(op, Op::Transfer { to, .. } if to.map.constant().is_none_or(|own| own == f64::from(map)))
        };
        let Some(arrival) = ops.iter().position(may_come_here) else { return true };
        let runs_in_order = !ops.iter().any(|op| matches!(op, Op::Call(_) | Op::Jump(_) | Op::RepeatAbove));
        !ops[if runs_in_order { arrival } else { 0 }..].iter().any(|op| minds_events(op))
    })
}

/// Whether what it does may hang on where the map's events stand.
fn minds_events(op: &Op) -> bool {
    match op {
        Op::Route { route, .. } => route.displaces() || route.leaves_through().is_some(),
        Op::Variables { operand: Operand::Character { who, .. }, .. } | Op::If(Condition::Facing { who, .. }) => {
            *who != Subject::Player
        }
        Op::PlaceEvent { .. } | Op::LocationInfo { .. } | Op::Board => true,
        _ => false,
    }
}
