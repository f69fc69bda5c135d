//! Words a freeze, a trap or a crash as the editor would.

use super::blame::Blame;
use super::course::Course;
use super::dismissal::Dismissal;
use super::driver::reach_of;
use super::frozen::{Freeze, HeldRoute};
use super::opaque::{Excuse, first_opaque, may_move_anyone, opaque_cell, quoted, route_excuse, trap_excuse};
use super::reach::Wanderers;
use super::trapped::Trap;
use crate::diagnostic::{Code, Finding, counted};
use crate::engine::rpgmaker::{Crash, Game, Who};
use crate::playtest::outcome::NO_CAUSE;
use crate::rules::rpgmaker::{describe_block, doubt};
use crate::world::rpgmaker::*;

/// `scene` is what ran since the player last had control.
pub fn frozen(course: &Course, game: &Game, freeze: &Freeze, scene: &[Site]) -> Result<Finding, Dismissal> {
    let data = course.data;
    let parallel = freeze.in_parallel.iter().find(|&&site| holds_player(&data.command(site).op));
    let root = freeze.holders.first().copied().or(freeze.route.map(|route| route.site.owner));
    let root = root.or(parallel.map(|site| site.owner)).ok_or(Dismissal::Unconfirmed(NO_CAUSE))?;
    let excuse = |reason: String| Dismissal::Excused(Excuse { owner: root, reason });
    let mut finding = match freeze.route {
        Some(route) => {
            if let Some(reason) = route_excuse(course, game, route) {
                return Err(excuse(reason));
            }
            held_by_route(data, game, route)
        }
        None => {
            let looping = freeze.looping.iter().chain(freeze.in_parallel.iter().filter(|site| site.owner == root));
            if let Some(site) = first_opaque(data, looping.copied()) {
                return Err(excuse(format!("it goes round through {}, which is not run", quoted(data, site))));
            }
            let cells = freeze.holders.iter().chain([&root]).flat_map(|&owner| data.deciding_cells(owner));
            if let Some(cell) = opaque_cell(course, cells) {
                return Err(excuse(format!("it waits for {}, which opaque code may set", data.describe_cell(cell))));
            }
            held_by_loop(data, freeze, root)
        }
    };
    if finding.span != data.span_of(root) && freeze.route.is_some_and(|route| route.site.owner != root) {
        finding.related(data.span_of(root), format!("the scene begins with {}", data.describe_owner(root)));
    }
    // A script in a condition may have led a real player elsewhere.
    let is_weighty = |site: &Site| {
        let command = data.command(*site);
        matches!(command.op, Op::If(_)) && scene.contains(site) || freeze.route.is_some() && may_move_anyone(command)
    };
    if let Some(site) = first_opaque(data, scene.iter().chain(&freeze.in_parallel).copied().filter(is_weighty)) {
        doubt(&mut finding, &format!("unless {} changes that", quoted(data, site)));
    }
    Ok(finding)
}

fn holds_player(op: &Op) -> bool {
    matches!(op, Op::ShowText | Op::ScrollText | Op::Choices(_) | Op::Transfer { .. } | Op::Battle { .. } | Op::Shop(_))
        || op.player_route().is_some()
}

fn held_by_route(data: &Data, game: &Game, route: HeldRoute) -> Finding {
    let map = game.state.scene.map;
    let mover = if let Who::Event(index) = route.who { Some(game.map().events[index].id) } else { None };
    let whose = match mover {
        None => "the player's route".to_owned(),
        Some(id) if route.site.owner.event() == Some((map, id)) => "this event's route".to_owned(),
        Some(id) => format!("the route of {}", data.describe_event(map, id)),
    };
    let (fault, help) = match route.block {
        Some(block) => (
            format!("it waits for a route, and {}", describe_block(data, map, route.site, &whose, block)),
            "tick Skip If Cannot Move, turn Through on for the route, or change its steps",
        ),
        None => (format!("it waits for {whose}, which never ends"), "untick Repeat Movements, or Wait for Completion"),
    };
    let fault = format!("the game freezes: {fault}");
    Finding { help: Some(help.to_owned()), ..data.finding_at(Code::PlayFrozen, route.site, &whose, &fault) }
}

fn held_by_loop(data: &Data, freeze: &Freeze, root: Owner) -> Finding {
    let repeats = |site: &&Site| matches!(data.command(**site).op, Op::RepeatAbove | Op::Jump(_));
    let (fault, help) = match data.trigger(root) {
        _ if freeze.asks => ("it asks again whatever the answer", "let one answer end it"),
        Some(Trigger::Parallel) => (
            "this parallel event takes control again as soon as it ends",
            "end it with a self switch and an empty page, or with Erase Event",
        ),
        _ if freeze.looping.iter().any(|site| repeats(&site)) => {
            ("it loops for ever", "give the loop a Break Loop that can be reached")
        }
        Some(Trigger::Autorun) if freeze.holders.len() > 1 => {
            ("this autorun and others take turns for ever", "let the last of them lead to a page that is no autorun")
        }
        Some(Trigger::Autorun) => (
            "this autorun starts again as soon as it ends",
            "end it with a self switch and an empty page, or with Erase Event",
        ),
        Some(Trigger::EventTouch) => {
            ("this event touches the player again as soon as it ends", "move or erase the event, or turn its page")
        }
        _ => ("it waits for something that never ends", "do not wait for an event's route across a Transfer Player"),
    };
    let fault = format!("the game freezes: {fault}");
    let mut finding = match freeze.looping.iter().rfind(repeats) {
        Some(&site) => data.finding_at(Code::PlayFrozen, site, "freeze", &fault),
        None => data.finding_on(Code::PlayFrozen, root, "freeze", &fault),
    };
    finding.help(help);
    for &other in freeze.holders.iter().filter(|&&other| other != root).take(3) {
        finding.related(data.span_of(other), format!("it takes turns with {}", data.describe_owner(other)));
    }
    finding
}

pub fn trapped<'e>(course: &Course<'e>, game: &mut Game<'e>, trap: &Trap, blame: Blame) -> Result<Finding, Dismissal> {
    let data = course.data;
    let place = game.state.scene.place();
    let (Blame::Transfer(site) | Blame::Command(site)) = blame;
    let owner = site.owner;
    if let Some(reason) = trap_excuse(course, game, trap) {
        let reason = format!("it leaves the player on {} with no way off, but {reason}", data.describe_map(place.map));
        return Err(Dismissal::Excused(Excuse { owner, reason }));
    }
    let reach = reach_of(course, game, Wanderers::StepAside);
    let room = match reach.tiles.len() {
        1 => "with no step to take".to_owned(),
        tiles => format!("with {} to walk on", counted(tiles, "tile")),
    };
    let whereabouts = format!("at {} on {}, {room}", place.tile, data.describe_map(place.map));
    let subject = data.map_id(place.map);
    let fault = match blame {
        Blame::Transfer(_) => format!("this transfer can trap the player {whereabouts} and no way off the map"),
        Blame::Command(_) => format!("after this the player can be trapped {whereabouts} and no way off the map"),
    };
    let mut finding = data.finding_at(Code::PlayTrapped, site, &subject, &fault);
    // Several doors into one dead end have one cause.
    finding.cause(format!("{subject} {}", reach.zone));
    finding.help("land the player elsewhere, or add a way out; if the game ends there, add Return to Title Screen");
    Ok(finding)
}

/// `None` if the cause is a file that could not be read, which has been reported.
pub fn crashed(course: &Course, game: &Game, crash: &Crash, scene: &[Site]) -> Option<Finding> {
    let data = course.data;
    let fault = format!("the game stops with an error: {}", crash.reason);
    let mut finding = match (crash.site, game.state.tally.last_begun) {
        _ if crash.is_broken_file => return None,
        (Some(site), _) => data.finding_at(Code::PlayCrash, site, "crash", &fault),
        (None, Some(owner)) => data.finding_on(Code::PlayCrash, owner, "crash", &fault),
        (None, None) => data.finding_in_database(Code::PlayCrash, data.system.span, "crash", fault),
    };
    finding.help("mend it: a player who gets here sees an error screen");
    let reads = crash.site.map(|site| data.command(site).op.reads(None)).unwrap_or_default();
    if let Some(cell) = opaque_cell(course, reads.into_iter().map(|(cell, _)| cell)) {
        doubt(&mut finding, &format!("unless opaque code sets {}", data.describe_cell(cell)));
    } else if let Some(site) = first_opaque(data, scene.iter().copied()) {
        doubt(&mut finding, &format!("unless {} changes that", quoted(data, site)));
    }
    Some(finding)
}

/// For the `always` condition at this place in the list.
pub fn breach(course: &Course, game: &Game, index: usize) -> Finding {
    let data = course.data;
    let place = game.state.scene.place();
    let message = format!(
        "this condition must always hold, but it can be false at {} on {}",
        place.tile,
        data.describe_map(place.map)
    );
    let help = "close that way, or change the condition";
    let mut finding = Finding::with_help(Code::ProveInvariant, course.always[index].1, message, help);
    if let Some(owner) = game.state.tally.last_begun {
        finding.related(data.span_of(owner), format!("the last to run was {}", data.describe_owner(owner)));
    }
    finding
}
