//! Whether a route that is stuck in a local run would be stuck in the real game too.
//!
//! Everyone who has a part in it must be where the run has them, and as solid, whatever happened earlier in the game.

use super::survey::Survey;
use super::trials::{Scene, Stuck};
use crate::engine::rpgmaker::{Blocker, Who};
use crate::world::rpgmaker::*;

pub fn is_sure(survey: &Survey, scene: &Scene, stuck: &Stuck) -> bool {
    let (data, number) = (survey.data, stuck.map);
    let Some(map) = data.map(number) else { return false };
    let parallels = || data.triggered_on(number, Trigger::Parallel).filter(|&owner| survey.causes.may_start(owner));
    let frees_player =
        |owner: Owner| data.commands_with_callees(owner).any(|(_, command)| command.op.player_route().is_some());
    let Some((_, toward, blocker)) = stuck.block else {
        // In MV a change of page ends the route, and a parallel event may bring that about.
        return parallels().next().is_none()
            && stuck.mover.is_none_or(|id| is_as_seen(survey, scene, number, id, |_| true));
    };
    let mover_is_sure = match stuck.mover {
        Some(id) => is_as_seen(survey, scene, number, id, |page| !page.through),
        None => !parallels().any(frees_player) && !survey.routes.may_have_through(number),
    };
    let mover = stuck.mover.and_then(|id| map.event_index(id)).map_or(Who::Player, Who::Event);
    let tiles = [scene.run.state.scene.character(mover).tile, toward];
    mover_is_sure
        && match blocker {
            Blocker::Edge => true,
            Blocker::Wall => {
                let may_be_bridged = map
                    .events
                    .iter()
                    .any(|event| tiles.contains(&event.tile) && event.pages.iter().any(Page::is_ground));
                let may_be_opened =
                    survey.causes.influence.heeds_regions && tiles.iter().any(|&tile| map.region_at(tile) > 0);
                let changes_tileset = data
                    .pages_of_map(number)
                    .any(|(_, page)| page.commands.iter().any(|command| matches!(command.op, Op::Tileset(_))));
                !(may_be_bridged
                    || may_be_opened
                    || changes_tileset
                    || stuck.mover.is_none() && survey.routes.ground().has_vehicle(number))
            }
            Blocker::Event(index) => {
                let is_level = |page: &Page| page.priority == Priority::SameAsCharacters;
                let may_overlap = survey.causes.influence.lets_events_overlap;
                let blocks = |page: &Page| !page.through && (is_level(page) || stuck.mover.is_some() && !may_overlap);
                (!may_overlap || stuck.mover.is_none_or(|id| is_as_seen(survey, scene, number, id, is_level)))
                    && is_as_seen(survey, scene, number, map.events[index].id, blocks)
            }
            Blocker::Player => !parallels().any(frees_player) && !survey.routes.may_have_through(number),
            Blocker::Follower | Blocker::Vehicle => false,
        }
}

/// Whether nothing outside the run can have moved an event, and every page that it may be on `fits`.
fn is_as_seen(survey: &Survey, scene: &Scene, map: u32, id: u32, fits: impl Fn(&Page) -> bool) -> bool {
    let (data, world) = (survey.data, &scene.run.world);
    let comes_later = |mover: Owner| scene.is_fresh && data.trigger(mover).is_some_and(Trigger::is_by_player);
    let is_unmoved =
        survey.causes.movers(map, id).iter().all(|&mover| scene.played.contains(&mover) || comes_later(mover));
    let Some(event) = data.event(map, id).filter(|_| is_unmoved && !survey.causes.influence.is_governed(map, id))
    else {
        return false;
    };
    let erases_itself =
        event.pages.iter().flat_map(|page| &page.commands).any(|command| matches!(command.op, Op::Erase));
    if event.pages.iter().any(Page::wanders)
        || erases_itself && scene.played.iter().all(|owner| owner.event() != Some((map, id)))
    {
        return false;
    }
    for (owner, page) in data
        .pages_of_map(map)
        .filter(|(owner, _)| owner.event() == Some((map, id)))
        .collect::<Vec<_>>()
        .into_iter()
        .rev()
    {
        let holds: Vec<Option<bool>> = page.conditions.iter().map(|&each| world.holds(each)).collect();
        if holds.contains(&Some(false)) {
            continue;
        }
        if !fits(page) {
            return false;
        }
        if !holds.contains(&None) || scene.played.last() == Some(&owner) {
            return true;
        }
    }
    // It may be on no page, and then it blocks nobody and nothing blocks it.
    false
}
