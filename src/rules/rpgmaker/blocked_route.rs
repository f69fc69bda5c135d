//! `event::blocked-route`.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::local_run::LocalRun;
use super::survey::{Survey, doubt};
use super::trials::{Attempt, Opening, Stuck, Trial, route_at};
use crate::diagnostic::{Code, Finding, Findings, Severity};
use crate::engine::rpgmaker::{Blocker, Who};
use crate::script::Tile;
use crate::world::Direction;
use crate::world::rpgmaker::*;

rule! {
    /// In an RPG Maker game, the game waits for a move route that can never finish.
    ///
    /// The route runs into something that does not move away. The game waits for the route, and the route
    /// waits for the way to clear, so the game freezes. Often the scene works when the player comes from
    /// the side that you tried, and not from another.
    ///
    /// Tick Skip If Cannot Move. Or begin the route with Through ON and end it with Through OFF. Or change
    /// its steps.
    ///
    /// ### Example
    ///
    /// The event at 3,2 walks into the player, if they talk to it from above:
    ///
    /// ```text
    /// Page 1: Action Button
    /// ◆Text : After you.
    /// ◆Set Movement Route : This Event (Wait) ◇Move Up
    /// ```
    ///
    /// ### Mended
    ///
    /// The event at 3,2:
    ///
    /// ```text
    /// Page 1: Action Button
    /// ◆Text : After you.
    /// ◆Set Movement Route : This Event (Skip, Wait) ◇Move Up
    /// ```
    EventBlockedRoute
}

pub fn check(survey: &Survey, trials: &[Trial], findings: &mut Findings) {
    let mut by_route: BTreeMap<Site, Finding> = BTreeMap::new();
    for trial in trials.iter().filter(|trial| trial.attempts.iter().any(|attempt| !attempt.stuck.is_empty())) {
        for finding in judge(survey, trial) {
            let known = by_route.entry(finding.0).or_insert_with(|| finding.1.clone());
            if known.severity() == Severity::Warning && finding.1.severity() == Severity::Error {
                *known = finding.1;
            }
        }
    }
    findings.extend(by_route.into_values());
}

/// A page that gives way to another may do so on the first visit, so only the ways that are open by then count.
fn judge(survey: &Survey, trial: &Trial) -> Vec<(Site, Finding)> {
    let (data, owner, Some(map)) = (survey.data, trial.owner, trial.owner.map()) else { return Vec::new() };
    let is_passing = survey.causes.may_end(owner);
    let has_conditions = !data.requirements(owner).is_empty();
    let early =
        (is_passing && survey.routes.enters(map)).then(|| survey.routes.before_first_visit(&survey.causes, map));
    let is_early = |door: Owner| early.as_ref().is_none_or(|early| early.contains(&door));
    let doors = survey
        .routes
        .landings
        .iter()
        .filter(|(site, to)| to.map == map && is_early(site.owner) && survey.routes.reaches(site.owner));
    let landings =
        doors.map(|(_, to)| *to).chain([survey.start]).filter(|to| to.map == map).map(|to| to.tile).collect();
    let walked = walkable_from(survey, owner, map, landings);
    let is_open = |attempt: &&Attempt| match attempt.opening {
        Opening::SetOff(approach) => walked.contains(&approach.from),
        Opening::Arrival(door, _) => has_conditions || door.is_none_or(|door| is_early(door.owner)),
    };
    let is_stuck = |attempt: &Attempt| !attempt.stuck.is_empty();
    let is_arrival = data.trigger(owner) == Some(Trigger::Autorun);
    let is_always_stuck = trial.attempts.iter().filter(|attempt| !is_arrival || is_open(attempt)).all(is_stuck);
    // With conditions, there is no telling which door or side the player will be at when they come to hold.
    let is_untold = is_passing && !is_always_stuck && (is_arrival || has_conditions);
    let mut attempts: Vec<&Attempt> =
        trial.attempts.iter().filter(|attempt| is_open(attempt) || is_always_stuck && !is_arrival).collect();
    attempts.sort_by_key(|attempt| !is_open(attempt));
    let mut found = Vec::new();
    for attempt in attempts.into_iter().filter(|_| !(is_untold && is_arrival && has_conditions)) {
        for stuck in &attempt.stuck {
            let mut finding = survey.weigh(report(data, owner, attempt.opening, stuck), owner);
            if let Some(site) = stuck.opaque {
                doubt(&mut finding, &format!("unless `{}` changes that", data.listed(site.owner, data.command(site))));
            } else if let Some(site) = stuck.guess {
                doubt(&mut finding, &format!("depending on `{}`", data.listed(site.owner, data.command(site))));
            } else if is_untold {
                doubt(&mut finding, "if the player can come that way first");
            }
            found.push((stuck.route, finding));
        }
    }
    found
}

/// The tiles that the player can walk to from the landings while the page is in force, without setting anything off.
fn walkable_from(survey: &Survey, owner: Owner, number: u32, landings: BTreeSet<Tile>) -> FxHashSet<Tile> {
    let (Some(map), Some(&first)) = (survey.data.map(number), landings.first()) else { return FxHashSet::default() };
    let mut run = LocalRun::stage(survey, MapTile { map: number, tile: first }, Direction::Down, &[owner]);
    let machine = run.machine();
    let triggers: FxHashSet<Tile> = machine
        .events_in_play()
        .filter(|each| each.page.trigger.is_touch() && each.page.has_content())
        .map(|each| each.body.tile)
        .collect();
    let mut waiting: Vec<Tile> = landings.into_iter().collect();
    let mut reached: FxHashSet<Tile> = waiting.iter().copied().collect();
    while let Some(tile) = waiting.pop() {
        for side in Direction::ALL.into_iter().filter(|&side| machine.blocker(Who::Player, tile, side).is_none()) {
            let next = map.neighbour(tile, side);
            if !triggers.contains(&next) && reached.insert(next) {
                waiting.push(next);
            }
        }
    }
    reached
}

fn report(data: &Data, root: Owner, opening: Opening, stuck: &Stuck) -> Finding {
    let whose = match stuck.mover {
        None => "the player's route".to_owned(),
        Some(id) if stuck.route.owner.event() == Some((stuck.map, id)) => "this event's route".to_owned(),
        Some(id) => format!("the route of {}", data.describe_event(stuck.map, id)),
    };
    let Some(block) = stuck.block else {
        let fault = format!("the game waits for {whose}, which repeats for ever");
        let help = Some("untick Repeat Movements, or for an event's route, Wait for Completion".to_owned());
        return Finding { help, ..data.finding_at(Code::EventBlockedRoute, stuck.route, &whose, &fault) };
    };
    let block = describe_block(data, stuck.map, stuck.route, &whose, block);
    let fault = format!("the game freezes {}: {block}", opening.describe(data));
    let mut finding = data.finding_at(Code::EventBlockedRoute, stuck.route, &whose, &fault);
    finding.help("tick Skip If Cannot Move, turn Through on for the route, or change its steps");
    if root != stuck.route.owner {
        finding.related(data.span_of(root), format!("the scene begins with {}", data.describe_owner(root)));
    }
    finding
}

/// "step 3 of the player's route (Move Left) runs into a wall at 4,7", for the route at this site.
pub fn describe_block(
    data: &Data,
    map: u32,
    route: Site,
    whose: &str,
    (step, toward, blocker): (usize, Tile, Blocker),
) -> String {
    let obstacle = match blocker {
        Blocker::Edge => "the edge of the map".to_owned(),
        Blocker::Wall => format!("a wall at {toward}"),
        Blocker::Event(index) => format!("{} at {toward}", data.describe_event(map, data.maps[&map].events[index].id)),
        Blocker::Player | Blocker::Follower => format!("the player at {toward}"),
        Blocker::Vehicle => format!("a vehicle at {toward}"),
    };
    let name = route_at(data, route).and_then(|route| route.steps[step].name()).unwrap_or_default();
    format!("step {} of {whose} ({name}) runs into {obstacle}", step + 1)
}
