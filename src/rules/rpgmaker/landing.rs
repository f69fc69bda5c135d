//! Transfers and starts that go wrong: `warp::*`, `map::blocked-start`, and `file::missing` for a map.

use std::collections::BTreeSet;

use super::survey::{Survey, doubt};
use super::trials::Trial;
use super::ways::stances;
use crate::diagnostic::{Code, Finding, Findings};
use crate::rules::map::blocked_start;
use crate::rules::map::landing::{self, BadLanding};
use crate::rules::map::passability::Passability;
use crate::world::Area;
use crate::world::rpgmaker::*;

/// What may get a player out of a tile with no step to take.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rescue {
    None,
    Perhaps(&'static str),
    Likely,
}

const BY_OPAQUE_CODE: Rescue = Rescue::Perhaps("unless a script or a plugin command moves the player on");

pub fn check(survey: &Survey, findings: &mut Findings) {
    let data = survey.data;
    findings.extend(check_start(survey));
    findings.extend(survey.routes.landings.iter().filter_map(|&(site, to)| judge(survey, site, to, "")));
    let entered: BTreeSet<u32> =
        survey.routes.landings.iter().map(|(_, to)| to.map).chain([survey.start.map]).collect();
    for (number, info) in
        data.map_infos.iter().filter(|(number, _)| !data.maps.contains_key(number) && !entered.contains(number))
    {
        let id = data.map_id(number);
        let message =
            format!("{} is in the list of maps, but `data/{id}.json` does not exist", data.describe_map(number));
        findings
            .push(data.finding_in_database(Code::FileMissing, info.span, &id, message))
            .lower()
            .help("restore the file from version control");
    }
}

/// One finding for each transfer, however many of the tiles that set it off lead to a bad one.
pub fn check_by_variables(survey: &Survey, trials: &[Trial], findings: &mut Findings) {
    let mut reported = BTreeSet::new();
    for attempt in trials.iter().flat_map(|trial| &trial.attempts) {
        for &(site, to) in &attempt.computed_landings {
            let circumstance = format!(" {}", attempt.opening.describe(survey.data));
            findings.extend(judge(survey, site, to, &circumstance).filter(|_| reported.insert(site)));
        }
    }
}

fn check_start(survey: &Survey) -> Option<Finding> {
    let (data, start) = (survey.data, survey.start);
    if data.system.broken {
        return None;
    }
    let fault = |code, message: String| data.finding_in_database(code, data.system.start_span, "start", message);
    let Some(map) = survey.routes.ground().id(start.map) else {
        let message = match start.map {
            0 => "the player has no starting position".to_owned(),
            number => format!(
                "the player starts on {}, but `data/{}.json` does not exist",
                data.describe_map(number),
                data.map_id(number)
            ),
        };
        let code = if data.map_infos.get(start.map).is_some() { Code::FileMissing } else { Code::MapBlockedStart };
        return Some(Finding {
            help: Some("right-click a tile in the editor, and choose Set Starting Position".into()),
            ..fault(code, message)
        });
    };
    data.map(start.map)?;
    let (place, help) = blocked_start::judge(survey.routes.ground(), map, Area::of(start.tile))?;
    let message = format!("the player starts {place}, at {} of {}", start.tile, data.describe_map(start.map));
    unless_rescued(
        Finding { help: Some(help), ..fault(Code::MapBlockedStart, message) },
        rescue_on_map(survey, None, start),
    )
}

fn judge(survey: &Survey, site: Site, to: MapTile, circumstance: &str) -> Option<Finding> {
    let data = survey.data;
    let fault = |code, fault: String, help: String| Finding {
        help: Some(help),
        ..data.finding_at(code, site, &to.to_string(), &format!("{fault}{circumstance}"))
    };
    let Some(map) = survey.routes.ground().id(to.map) else {
        let finding = if data.map_infos.get(to.map).is_some() {
            let what = format!(
                "the transfer leads to {}, but `data/{}.json` does not exist",
                data.describe_map(to.map),
                data.map_id(to.map)
            );
            fault(Code::FileMissing, what, "restore the file from version control".into())
        } else {
            let what = format!("the transfer leads to map {}, which does not exist", to.map);
            fault(Code::WarpUnknownMap, what, "the game stops with an error here: choose another map".into())
        };
        return Some(survey.weigh(finding, site.owner));
    };
    data.map(to.map)?;
    let BadLanding { code, fault: place, help } =
        landing::judge(survey.routes.ground(), map, Area::of(to.tile), to.tile)?;
    // Rows of transfers along a map's edge often run on over its walls and its sea.
    let is_by_player = data.trigger(site.owner).is_some_and(Trigger::is_by_player);
    if is_by_player && !survey.routes.reaches(site.owner) && survey.routes.stances(site.owner).is_empty() {
        return None;
    }
    let finding =
        fault(code, format!("the transfer lands {place} {}, at {}", data.describe_map(to.map), to.tile), help);
    let rescue = rescue_in_list(survey, site).max(rescue_on_map(survey, Some(site.owner), to));
    unless_rescued(survey.weigh(finding, site.owner), rescue)
}

fn unless_rescued(mut finding: Finding, rescue: Rescue) -> Option<Finding> {
    if let Rescue::Perhaps(reason) = rescue {
        doubt(&mut finding, reason);
    }
    (rescue != Rescue::Likely).then_some(finding)
}

fn rescue_by(data: &Data, command: &Command) -> Rescue {
    let own = |command: &Command| match &command.op {
        op if op.leaves() || matches!(op, Op::Board | Op::PlaceVehicle { .. }) => Rescue::Likely,
        op if op.player_route().is_some_and(|route| route.displaces() || route.leaves_through() == Some(true)) => {
            Rescue::Likely
        }
        Op::Opaque(_) => BY_OPAQUE_CODE,
        _ => Rescue::None,
    };
    match command.op {
        Op::Call(id) => data
            .commands_with_callees(Owner::CommonEvent(id))
            .map(|(_, called)| own(called))
            .max()
            .unwrap_or(Rescue::None),
        _ => own(command),
    }
}

fn rescue_by_list(data: &Data, owner: Owner) -> Rescue {
    data.commands(owner).iter().map(|command| rescue_by(data, command)).max().unwrap_or(Rescue::None)
}

/// By what the transferring list itself does, or one that called it.
fn rescue_in_list(survey: &Survey, site: Site) -> Rescue {
    let data = survey.data;
    let after = |site: Site| {
        let commands = data.commands(site.owner);
        // Another transfer in a branch of its own is for some other case.
        let is_alternative =
            |later: &Command| later.op.leaves() && later.indent > 0 && later.indent >= commands[site.index].indent;
        let in_same_arm =
            commands[site.index..].iter().take_while(|later| later.indent >= commands[site.index].indent).count();
        let later = following(commands, site.index).into_iter();
        let later = later.filter(|&index| index < site.index + in_same_arm || !is_alternative(&commands[index]));
        later.map(|index| rescue_by(data, &commands[index])).max().unwrap_or(Rescue::None)
    };
    let before = data.commands(site.owner)[..site.index].iter().rev();
    if before.filter_map(|command| command.op.player_route()?.leaves_through()).next() == Some(true) {
        return Rescue::Likely;
    }
    let Owner::CommonEvent(id) = site.owner else { return after(site) };
    let callers = data.all_commands().filter(|(_, command)| matches!(command.op, Op::Call(called) if called == id));
    callers.map(|(call, _)| after(call)).fold(after(site), Rescue::max)
}

/// By what runs by itself on the map, or can be set off from the tile.
fn rescue_on_map(survey: &Survey, source: Option<Owner>, to: MapTile) -> Rescue {
    let data = survey.data;
    let mut rescue = Rescue::None;
    for owner in
        [Trigger::Autorun, Trigger::Parallel].into_iter().flat_map(|trigger| data.triggered_on(to.map, trigger))
    {
        let most = match runs_on_arrival(survey, owner, source, to.map) {
            Some(true) => Rescue::Likely,
            Some(false) => continue,
            None => Rescue::Perhaps("unless an autorun or parallel event moves the player on"),
        };
        let is_next_scene = data.trigger(owner) == Some(Trigger::Autorun)
            && survey.causes.ends_itself(owner)
            && starts_another(survey, owner, to.map);
        rescue = rescue.max(if is_next_scene { Rescue::Likely } else { rescue_by_list(data, owner) }.min(most));
    }
    for (owner, page) in data.pages_of_map(to.map).filter(|(_, page)| page.has_content()) {
        let comes_by = page.trigger == Trigger::EventTouch && page.wanders();
        if comes_by || stances(data, survey.routes.ground(), owner).iter().any(|each| each.from == to.tile) {
            let is_talk = rescue_by_list(data, owner) == Rescue::None && data.changes_of_list(owner).is_empty();
            rescue = rescue.max(if is_talk {
                Rescue::Perhaps("an event is within reach, but it only talks")
            } else {
                Rescue::Likely
            });
        }
    }
    if survey.causes.influence.has_tagged_map(to.map) {
        rescue = rescue.max(Rescue::Perhaps("unless a plugin changes that map"));
    }
    if source.and_then(Owner::map).is_some_and(|map| survey.routes.may_have_through(map)) {
        rescue = rescue.max(Rescue::Perhaps("unless the player still has Through on"));
    }
    // A map with no floor at all is a backdrop, as for the credits, and nobody is meant to walk there.
    let ground = survey.routes.ground();
    let is_backdrop = |map| ground.bounds(map).tiles().all(|tile| ground.footing(map, tile).is_none());
    if rescue != Rescue::None && ground.id(to.map).is_some_and(is_backdrop) { Rescue::Likely } else { rescue }
}

/// Whether a scene hands over to another on the same map that moves the player on.
fn starts_another(survey: &Survey, scene: Owner, map: u32) -> bool {
    let changes = survey.data.changes_of_list(scene);
    let is_started = |next: &Owner| {
        survey.data.requirements(*next).iter().any(|each| changes.iter().any(|(cell, _)| *cell == each.cell))
    };
    survey
        .data
        .triggered_on(map, Trigger::Autorun)
        .filter(is_started)
        .any(|next| rescue_by_list(survey.data, next) > Rescue::None)
}

/// `None` if that hangs on what happened earlier in the game.
fn runs_on_arrival(survey: &Survey, owner: Owner, source: Option<Owner>, map: u32) -> Option<bool> {
    let data = survey.data;
    let (held, changed) =
        source.map(|source| (data.requirements(source), data.changes_of_list(source))).unwrap_or_default();
    let mut open = data.requirements(owner);
    open.retain(|each| {
        each.least > 0.0 && !each.follows_from(&held) && !changed.iter().any(|(cell, _)| *cell == each.cell)
    });
    // A switch that only other doors to this map turn on belongs to their scenes.
    let is_another_door =
        |setter: Site| survey.routes.landings.iter().any(|(site, to)| site.owner == setter.owner && to.map == map);
    let is_anothers = |each: &Requirement| {
        !survey.causes.may_hold_by_itself(*each)
            && (source.is_none() || survey.causes.fulfillers(*each).all(is_another_door))
    };
    if open.is_empty() { Some(true) } else { open.iter().any(is_anothers).then_some(false) }
}
