//! Tries each page that moves someone, from every tile and facing that sets it off, and from every door if it is an autorun.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::local_run::LocalRun;
use super::survey::Survey;
use super::ways::Stance;
use super::witnesses;
use crate::engine::rpgmaker::{Blocker, Input, Notice, Status, Who};
use crate::script::Tile;
use crate::world::Direction;
use crate::world::rpgmaker::*;

/// What one opening may cost, over all its answers. A scene that lasts longer is given up.
const MOST_FRAMES: u32 = 30_000;
const MOST_COMMANDS: u64 = 200_000;
const MOST_FORKS: usize = 12;
/// A route is stuck once nobody has moved for so many frames.
const PATIENCE: u32 = 20;

pub struct Trial {
    pub owner: Owner,
    /// One for each opening.
    pub attempts: Vec<Attempt>,
}

/// How a page comes to run.
#[derive(Clone, Copy)]
pub enum Opening {
    SetOff(Stance),
    /// By this transfer, or else as the game starts.
    Arrival(Option<Site>, MapTile),
}

pub struct Attempt {
    pub opening: Opening,
    pub stuck: Vec<Stuck>,
    pub computed_landings: Vec<(Site, MapTile)>,
}

/// A route that holds the player up for good.
pub struct Stuck {
    pub route: Site,
    pub map: u32,
    /// The number of the event that follows it. With `None`, it is the player.
    pub mover: Option<u32>,
    /// The step, the tile that it is toward, and what is in the way. With `None`, the route repeats for ever.
    pub block: Option<(usize, Tile, Blocker)>,
    pub guess: Option<Site>,
    pub opaque: Option<Site>,
}

impl Opening {
    pub fn describe(self, data: &Data) -> String {
        match self {
            Opening::SetOff(Stance { tile, facing, from }) if tile != from => {
                format!("when the player steps {} onto {tile}", facing.name())
            }
            Opening::SetOff(Stance { tile, facing, .. }) => {
                format!("when the player is at {tile}, facing {}", facing.name())
            }
            Opening::Arrival(Some(door), to) => match door.owner.map() {
                Some(map) => format!("when the player arrives at {} from {}", to.tile, data.describe_map(map)),
                None => format!("when the player arrives at {}", to.tile),
            },
            Opening::Arrival(None, _) => "when a new game starts".to_owned(),
        }
    }
}

pub fn run_all(survey: &Survey) -> Vec<Trial> {
    let data = survey.data;
    if !data.can_be_played() || survey.causes.influence.has_own_collisions {
        return Vec::new();
    }
    let risky: BTreeSet<Owner> = data
        .lists()
        .filter(|(_, commands)| commands.iter().any(|command| is_risky(&command.op)))
        .map(|(owner, _)| owner)
        .collect();
    let is_risky = |owner: Owner| data.with_callees(owner).iter().any(|list| risky.contains(list));
    // A chain of autoruns may lead up to a risky one, so any switch of a map that has one counts.
    let autoruns =
        || data.lists().map(|(owner, _)| owner).filter(|&owner| data.trigger(owner) == Some(Trigger::Autorun));
    let risky_maps: BTreeSet<Option<u32>> = autoruns().filter(|&owner| is_risky(owner)).map(Owner::map).collect();
    let cues: BTreeSet<Cell> = autoruns()
        .filter(|owner| risky_maps.contains(&owner.map()))
        .flat_map(|owner| data.requirements(owner))
        .map(|each| each.cell)
        .collect();
    let is_worth_trying =
        |owner: Owner| is_risky(owner) || data.changes_of_list(owner).iter().any(|(cell, _)| cues.contains(cell));
    let pages: Vec<Owner> = data
        .pages()
        .filter(|(_, page)| page.can_start() && page.trigger != Trigger::Parallel)
        .map(|(owner, _)| owner)
        .collect();
    let try_page = |owner: Owner| Trial {
        owner,
        attempts: openings(survey, owner).into_iter().filter_map(|opening| attempt(survey, owner, opening)).collect(),
    };
    pages
        .into_par_iter()
        .with_max_len(8)
        .filter(|&owner| is_worth_trying(owner) && survey.causes.may_start(owner))
        .map(try_page)
        .collect()
}

fn is_risky(op: &Op) -> bool {
    match op {
        Op::Transfer { to, .. } => to.map.variable().is_some(),
        Op::Route { who, route } => {
            let may_be_blocked = !route.skippable && route.steps.iter().any(RouteStep::walks);
            (route.waits || *who == Subject::Player) && (may_be_blocked || route.repeats)
        }
        _ => false,
    }
}

fn openings(survey: &Survey, owner: Owner) -> Vec<Opening> {
    let (data, Some((map, event))) = (survey.data, owner.event()) else { return Vec::new() };
    if data.trigger(owner) != Some(Trigger::Autorun) {
        let wanders = data.event(map, event).is_some_and(|event| event.pages.iter().any(Page::wanders));
        let stays_put = !wanders
            && survey.causes.movers(map, event).iter().all(|&mover| mover == owner)
            && !survey.causes.influence.is_governed(map, event);
        return survey.routes.stances(owner).into_iter().filter(|_| stays_put).map(Opening::SetOff).collect();
    }
    // One that waits for what happens on its own map, or what a door sets, is met by the run of that.
    let is_door =
        |site: Site| survey.routes.landings.iter().any(|(door, to)| door.owner == site.owner && to.map == map);
    let is_set_before = |each: Requirement| {
        let is_elsewhere = |site: Site| site.owner.map().is_some_and(|own| own != map) && !is_door(site);
        each.least <= 0.0 || !survey.causes.may_hold_by_itself(each) && survey.causes.fulfillers(each).all(is_elsewhere)
    };
    if !data.requirements(owner).into_iter().all(is_set_before) {
        return Vec::new();
    }
    let opens_game = map == survey.start.map && data.requirements(owner).is_empty();
    let new_game = opens_game.then_some(Opening::Arrival(None, survey.start));
    if opens_game && survey.causes.ends_itself(owner) {
        return Vec::from_iter(new_game);
    }
    let doors = survey.routes.landings.iter().filter(|(site, to)| to.map == map && site.owner.map() != Some(map));
    let doors = doors.filter(|(site, _)| survey.routes.reaches(site.owner) || !survey.routes.enters(map));
    new_game.into_iter().chain(doors.map(|&(site, to)| Opening::Arrival(Some(site), to))).collect()
}

/// `None` if the page would not run that way.
fn attempt(survey: &Survey, owner: Owner, opening: Opening) -> Option<Attempt> {
    let (data, (map, event)) = (survey.data, owner.event()?);
    let mut run = match opening {
        Opening::SetOff(Stance { tile, facing, .. }) => {
            LocalRun::stage(survey, MapTile { map, tile }, facing, &[owner])
        }
        Opening::Arrival(None, start) => LocalRun::stage(survey, start, Direction::Down, &[owner]),
        Opening::Arrival(Some(door), to) => {
            let place =
                door.owner.event().and_then(|(map, event)| Some(MapTile { map, tile: data.event(map, event)?.tile }));
            let mut run = LocalRun::stage(survey, place.unwrap_or(to), Direction::Down, &[door.owner, owner]);
            run.world.knows_facing = false;
            run.machine().resume_at(door);
            run
        }
    };
    if let Opening::SetOff(_) = opening {
        let index = data.map(map)?.event_index(event).filter(|_| run.is_in_force(owner))?;
        run.machine().set_off(index);
    }
    let mut attempt = Attempt { opening, stuck: Vec::new(), computed_landings: Vec::new() };
    let mut budget = Budget { frames: MOST_FRAMES, commands: MOST_COMMANDS };
    let is_fresh = matches!(opening, Opening::Arrival(..));
    let mut waiting = vec![Scene { run, root: owner, played: Vec::new(), is_fresh, asked: Vec::new() }];
    let (mut forks, mut has_run) = (0, false);
    while let Some(mut scene) = waiting.pop() {
        attempt.stuck.extend(scene.play(survey, &mut budget));
        attempt.computed_landings.append(&mut scene.run.world.computed_landings);
        has_run |= scene.played.contains(&owner);
        for answer in scene.answers().into_iter().take(MOST_FORKS.saturating_sub(forks) + 1) {
            let mut fork = scene.clone();
            fork.run.machine().answer(answer);
            waiting.push(fork);
            forks += 1;
        }
    }
    has_run.then_some(attempt)
}

struct Budget {
    frames: u32,
    commands: u64,
}

/// A local run, with the lists that it has been through.
#[derive(Clone)]
pub struct Scene<'s> {
    pub run: LocalRun<'s>,
    root: Owner,
    pub played: Vec<Owner>,
    /// The map was entered in this run, so that nothing else can have moved its events.
    pub is_fresh: bool,
    asked: Vec<Option<Site>>,
}

impl Scene<'_> {
    /// Until the player has control, something asks, or nothing more can be told.
    fn play(&mut self, survey: &Survey, budget: &mut Budget) -> Option<Stuck> {
        let (mut frames_in_control, mut frames_still) = (0, 0);
        while *self.run.status() == Status::Ready && frames_in_control < 2 {
            budget.frames = budget.frames.checked_sub(1)?;
            let mut machine = self.run.machine();
            machine.stop_wanderers();
            machine.frame();
            budget.commands = budget.commands.checked_sub(machine.commands_run())?;
            frames_in_control = if machine.can_act() { frames_in_control + 1 } else { 0 };
            let has_movement = machine.has_movement();
            frames_still = if has_movement { 0 } else { frames_still + 1 };
            if !has_movement && (frames_still >= PATIENCE || !machine.has_forced_route()) {
                machine.cut_waits_short();
            }
            let holder = machine.route_holding_player();
            let mut block = None;
            for notice in std::mem::take(&mut self.run.world.notices) {
                match notice {
                    Notice::Began(owner) if self.is_sure_to_run(survey.data, owner) => self.played.push(owner),
                    Notice::Command { site, .. } if matches!(survey.data.command(site).op, Op::Route { .. }) => {
                        frames_still = 0
                    }
                    Notice::Began(_) => self.run.world.is_lost = true,
                    Notice::Transferred(_) => {
                        self.is_fresh |= self.played.iter().all(|owner| owner.map() != Some(self.run.state.scene.map))
                    }
                    Notice::Blocked { who, route, step, toward, by } if holder == Some((who, route)) => {
                        block = Some((step, toward, by))
                    }
                    _ => {}
                }
                // A step that was skipped may have been taken in the real world.
                if let Notice::Blocked { by: Blocker::Event(_) | Blocker::Follower, route, .. } = notice {
                    self.run.world.is_lost |= route_at(survey.data, route).is_some_and(|route| route.skippable);
                }
            }
            if self.run.world.is_lost {
                return None;
            }
            let Some((who, route)) = holder else { continue };
            let repeats = route_at(survey.data, route).is_some_and(|route| route.repeats);
            if repeats || block.is_some() && frames_still >= PATIENCE {
                return self.stuck(survey, who, route, block.filter(|_| !repeats));
            }
        }
        None
    }

    /// The page under trial, the door that leads to it, or an autorun whose switch this run has turned on.
    fn is_sure_to_run(&self, data: &Data, owner: Owner) -> bool {
        let (world, required) = (&self.run.world, data.requirements(owner));
        let is_cued = required.iter().any(|each| world.written.contains(&each.cell))
            && required.iter().all(|&each| world.holds(each) == Some(true));
        !self.played.contains(&owner)
            && (owner == self.root || self.played.is_empty() && owner.map() != self.root.map() || is_cued)
    }

    fn stuck(
        &mut self,
        survey: &Survey,
        who: Who,
        route: Site,
        block: Option<(usize, Tile, Blocker)>,
    ) -> Option<Stuck> {
        let map = self.run.state.scene.map;
        let mover = if let Who::Event(index) = who { Some(survey.data.map(map)?.events[index].id) } else { None };
        let stuck = Stuck { route, map, mover, block, guess: self.run.world.guess, opaque: self.run.world.opaque };
        witnesses::is_sure(survey, self, &stuck).then_some(stuck)
    }

    /// Those worth trying to the question that is being asked. None if it was asked before, as a menu that loops does.
    fn answers(&mut self) -> Vec<Input> {
        let site = self.run.state.scene.running();
        if !self.run.status().asks() || self.run.world.is_lost || self.asked.contains(&site) {
            return Vec::new();
        }
        self.asked.push(site);
        let mut answers = self.run.machine().offers();
        answers.retain(|answer| !matches!(answer, Input::Buy(_)));
        if answers.is_empty() { vec![Input::Number(0)] } else { answers }
    }
}

pub fn route_at(data: &Data, site: Site) -> Option<&Route> {
    if let Op::Route { route, .. } = &data.command(site).op { Some(route) } else { None }
}
