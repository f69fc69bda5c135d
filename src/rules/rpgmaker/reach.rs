//! `map::unreachable-map` and `map::one-way-trap`.

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;

use super::survey::Survey;
use crate::diagnostic::{Code, Findings, counted};
use crate::rules::map::one_way_trap::traps;
use crate::rules::map::passability::Along;
use crate::rules::map::ways::Node;
use crate::world::rpgmaker::{Command, Op, Owner, Page};

pub fn check(survey: &Survey, findings: &mut Findings) {
    // A list that was not read may hold the way in, or the way out.
    if survey.data.has_all_commands() && !survey.data.system.broken && survey.routes.enters(survey.start.map) {
        check_ways_in(survey, findings);
        check_ways_out(survey, findings);
    }
}

fn check_ways_in(survey: &Survey, findings: &mut Findings) {
    let (data, routes, influence) = (survey.data, &survey.routes, &survey.causes.influence);
    let ways = routes.ways();
    let mut seen = routes.reach.possible.clone();
    let entered_by_code =
        ways.maps().filter(|&map| influence.may_enter(ways.ground.number(map)) && !routes.reach.enters(map));
    let called_by_code = data
        .common_events
        .iter()
        .filter(|&(id, _)| influence.may_call(id))
        .filter_map(|(id, _)| routes.node(Owner::CommonEvent(id)));
    routes.spread(&mut seen, entered_by_code.map(|map| ways.whole(map)).chain(called_by_code).collect());
    if routes.transfers_anywhere.iter().filter_map(|&owner| routes.node(owner)).any(|node| seen.contains(node)) {
        return;
    }
    let is_entered = |seen: &FixedBitSet, number: u32| {
        ways.ground
            .id(number)
            .is_some_and(|map| seen.contains(ways.whole(map)) || seen.contains_any_in_range(ways.tiles(map)))
    };
    let mut doors: BTreeMap<u32, Vec<Owner>> = BTreeMap::new();
    for (site, to) in routes.landings.iter().filter(|(site, to)| site.owner.map() != Some(to.map)) {
        doors.entry(to.map).or_default().push(site.owner);
    }
    // One with nothing to play is a folder of the editor's list, or a sketch.
    let matters = |number: u32| {
        data.map_infos.get(number).is_some() && data.pages_of_map(number).any(|(_, page)| Page::has_content(page))
    };
    let mut left: BTreeSet<u32> =
        data.maps.keys().copied().filter(|&number| !is_entered(&seen, number) && matters(number)).collect();
    // Maps that lie behind another go with it: first those with a door that is out of reach, then those with none.
    let is_near = |number: &u32| {
        doors.get(number).is_some_and(|doors| doors.iter().any(|door| door.map().is_none_or(|map| routes.enters(map))))
    };
    let mut firsts: Vec<u32> = left.iter().copied().collect();
    firsts.sort_by_key(|number| (!is_near(number), doors.contains_key(number)));
    for number in firsts {
        let (true, Some(map)) = (left.remove(&number), ways.ground.id(number)) else { continue };
        routes.spread(&mut seen, vec![ways.whole(map)]);
        let behind = left.extract_if(.., |&other| is_entered(&seen, other)).count();
        let door =
            doors.get(&number).into_iter().flatten().find(|door| door.map().is_none_or(|map| routes.enters(map)));
        // A door that can never be in force has a finding of its own.
        if door.is_some_and(|&door| !survey.causes.may_start(door)) {
            continue;
        }
        let others = if behind > 0 { format!(", nor to {} beyond it", counted(behind, "map")) } else { String::new() };
        let message = format!("the player cannot get to {}{others}", data.describe_map(number));
        let finding = findings.push(data.finding_on_map(Code::MapUnreachableMap, number, "map", message));
        match door {
            Some(&door) => finding
                .related(
                    data.span_of(door),
                    format!("{} leads there, but nothing sets it off", data.describe_owner(door)),
                )
                .help("open a way to the transfer that leads there"),
            None => finding.help(
                "add a transfer that leads there; if it is a draft, write `questwright: allow(map::*)` in its note",
            ),
        };
    }
}

fn check_ways_out(survey: &Survey, findings: &mut Findings) {
    let (data, routes) = (survey.data, &survey.routes);
    let ways = routes.ways();
    let may_leave = |owner: Owner, command: &Command| match command.op {
        Op::Transfer { to, .. } => to.map.constant().is_none_or(|map| Some(map as u32) != owner.map()),
        // Losing one is a way to end the game, and many unfinished games end so.
        Op::Title | Op::GameOver | Op::Battle { .. } | Op::Malformed(_) => true,
        _ => command.opaque_code().next().is_some(),
    };
    let exits = routes.owners().filter(|&owner| data.commands(owner).iter().any(|command| may_leave(owner, command)));
    let mut seeds: Vec<Node> = exits.filter_map(|owner| routes.node(owner)).collect();
    for map in ways.maps() {
        let number = ways.ground.number(map);
        let is_governed =
            data.maps[&number].events.iter().any(|event| survey.causes.influence.is_governed(number, event.id));
        seeds.push(ways.whole(map));
        seeds.extend((number == survey.start.map || is_governed).then(|| ways.anywhere(map)));
    }
    let mut safe = FixedBitSet::with_capacity(ways.len());
    ways.flood(&mut safe, seeds, Along::Backward);
    for (from, entry) in traps(&routes.reach, &safe) {
        let (Some(door), Some((map, tile))) = (routes.owner(from), ways.place(entry)) else { continue };
        let number = ways.ground.number(map);
        let has_exit = data
            .pages_of_map(number)
            .any(|(owner, page)| page.commands.iter().any(|command| may_leave(owner, command)));
        let fault = if has_exit {
            format!("has no way out from {tile}, where a transfer lands")
        } else {
            "has no way out".to_owned()
        };
        let message = format!("{} {fault}", data.describe_map(number));
        findings
            .push(data.finding_on_map(Code::MapOneWayTrap, number, &tile.to_string(), message))
            .related(data.span_of(door), format!("{} leads there", data.describe_owner(door)))
            .help(if has_exit {
                "move the landing, or open a way from it to an exit"
            } else {
                "add a transfer, or end the game there with Return to Title Screen"
            });
    }
}
