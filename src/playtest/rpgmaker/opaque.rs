//! Weighs whether opaque code, which is not run, may get a real player out of a freeze or a trap.
//!
//! Opaque code is scripts, plugins and plugin commands.

use super::course::Course;
use super::driver::reach_of;
use super::frozen::HeldRoute;
use super::reach::Wanderers;
use super::trapped::Trap;
use crate::engine::rpgmaker::{Blocker, Game, Who};
use crate::world::Direction;
use crate::world::rpgmaker::*;

/// Play stops at this place, but opaque code may well let a real player through.
pub struct Excuse {
    pub owner: Owner,
    pub reason: String,
}

pub fn first_opaque(data: &Data, sites: impl IntoIterator<Item = Site>) -> Option<Site> {
    sites.into_iter().filter(|&site| data.command(site).opaque_code().next().is_some()).min()
}

pub fn quoted(data: &Data, site: Site) -> String {
    format!("`{}`", data.listed(site.owner, data.command(site)))
}

/// A cell among these that a script, a plugin, a troop's page or a skill may set.
pub fn opaque_cell(course: &Course, cells: impl IntoIterator<Item = Cell>) -> Option<Cell> {
    let causes = &course.survey.causes;
    let is_unplayed = |&(site, _): &(Site, Change)| matches!(site.owner, Owner::Troop { .. });
    let is_opaque = |&cell: &Cell| causes.influence.may_set(cell) || causes.setters(cell).iter().any(is_unplayed);
    cells.into_iter().filter(|&cell| cell != Cell::Gold).find(is_opaque)
}

/// A script may do anything. A plugin command that moves a character names it, or its movement, as a rule.
pub fn may_move_anyone(command: &Command) -> bool {
    const WORDS: [&str; 8] = ["move", "event", "player", "through", "path", "route", "移動", "イベント"];
    let speaks_of_it = |code: &str| WORDS.iter().any(|word| code.to_lowercase().contains(word));
    !command.is_plugin_command() || command.opaque_code().any(speaks_of_it)
}

/// Why a real player may not be held by this route.
pub fn route_excuse(course: &Course, game: &Game, route: HeldRoute) -> Option<String> {
    let influence = &course.survey.causes.influence;
    let map = game.map();
    if course.data.command(route.site).opaque_code().next().is_some() {
        return Some("its route has a script, which is not run".to_owned());
    }
    let (_, toward, blocker) = route.block?;
    let is_governed =
        |who| matches!(who, Who::Event(index) if influence.is_governed(game.state.scene.map, map.events[index].id));
    let may_pass = influence.has_own_collisions
        || is_governed(route.who)
        || match blocker {
            Blocker::Wall => influence.heeds_regions && map.region_at(toward) != 0,
            Blocker::Event(index) => {
                let is_solid = game.state.scene.character(Who::Event(index)).is_solid();
                is_governed(Who::Event(index)) || influence.lets_events_overlap && !is_solid
            }
            _ => false,
        };
    may_pass.then(|| format!("its route is blocked at {toward}, where a plugin may let it through"))
}

/// Why a real player may get out of this trap.
pub fn trap_excuse<'e>(course: &Course<'e>, game: &mut Game<'e>, trap: &Trap) -> Option<String> {
    let data = course.data;
    let influence = &course.survey.causes.influence;
    let id = game.state.scene.map;
    let reach = reach_of(course, game, Wanderers::StepAside);
    let map = game.map();
    let beside = |tile| Direction::ALL.map(|side| map.neighbour(tile, side));
    let meets_regions = || reach.tiles.iter().flat_map(|&tile| beside(tile)).any(|tile| map.region_at(tile) != 0);
    if influence.has_own_collisions || influence.heeds_regions && meets_regions() {
        return Some("a plugin may decide where the player can walk".to_owned());
    }
    // What runs in parallel on every map is a display or a light, as a rule.
    let is_local = |&&(site, in_parallel): &&(Site, bool)| !in_parallel || may_lead_off(data.command(site));
    if let Some(site) = first_opaque(data, trap.commands.iter().filter(is_local).map(|&(site, _)| site)) {
        return Some(format!("{} is not run", quoted(data, site)));
    }
    let machine = game.machine();
    for (index, event) in map.events.iter().enumerate() {
        let tile = machine.scene.character(Who::Event(index)).tile;
        for (page, fields) in (0..).zip(&event.pages) {
            let owner = Owner::Page { map: id, event: event.id, page };
            let leaves = data.commands_with_callees(owner).any(|(_, command)| command.op.leaves());
            let is_near = !reach.approaches(&machine, tile, fields.priority).is_empty();
            let is_in_the_way = is_near && fields.priority == Priority::SameAsCharacters && event.pages.len() > 1;
            if leaves && influence.is_governed(id, event.id) {
                return Some(format!("a plugin may set off {}", data.describe_event(id, event.id)));
            }
            let could_help = is_in_the_way || leaves && (is_near || !fields.trigger.is_by_player());
            if let Some(cell) = opaque_cell(course, data.deciding_cells(owner)).filter(|_| could_help) {
                return Some(format!("opaque code may set {}", data.describe_cell(cell)));
            }
        }
    }
    None
}

/// Whether opaque code decides something, or speaks of what would take the player off the map.
pub fn may_lead_off(command: &Command) -> bool {
    const WORDS: [&str; 4] = ["transfer", "teleport", "scenemanager", "input."];
    let speaks_of_it = |code: &str| WORDS.iter().any(|word| code.to_lowercase().contains(word));
    matches!(command.op, Op::If(_) | Op::Variables { .. }) || command.opaque_code().any(speaks_of_it)
}
