//! Every way in which a game can go on, for a search that must miss none.
//!
//! Walking over tiles where nothing happens changes nothing, so the player is put straight on each side of each event
//! that matters, and the engine plays the rest. Chance goes every way. A wanderer is taken to step aside in the end,
//! and to come by wherever it can walk. Where that cannot be done, the answer is a [`Doubt`].

use std::hash::{DefaultHasher, Hash, Hasher};

use super::answer::{answers, question_site};
use super::course::{Course, hangs_on_side};
use super::driver::{Driver, Move, Observer, reach_of};
use super::reach::{Approach, Reach, Wanderers, is_pressed_underfoot};
use super::slice::Slice;
use crate::engine::rpgmaker::{EventInPlay, Game, Input, Machine, Notice, Question, Status, Who};
use crate::script::Tile;
use crate::world::Direction;
use crate::world::rpgmaker::*;

/// So many outcomes of chance are played for one move at most.
const MOST_OUTCOMES: usize = 300;
/// A scene is waited out for so many minutes before it counts as a state of its own.
const MINUTES_OF_A_SCENE: usize = 30;
/// The player waits for a parallel event for as long as all its waits and steps take, and so many frames more.
const FRAMES_TO_SPARE: u64 = 1200;
/// What a step takes at the lowest speed.
const FRAMES_A_STEP: u64 = 128;
const LONGEST_WAIT: u64 = 60 * 3600;
/// A loop with no wait in it makes each frame very slow.
const MOST_WORK_A_WAIT: u64 = 2_000_000;
const WORK_OF_A_COPY: u64 = 30;

/// Why not every way on can be played. The site is the command that is the cause.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    Chance(Option<Site>),
    AnyNumber(Option<Site>),
    /// An item does something else on each tile.
    ItemByPlace(Owner),
    Tally(Site),
}

/// A move that begins where the player would have walked to.
#[derive(Clone, Copy)]
pub enum Leap {
    SetOff(usize, Approach),
    /// An event that wanders comes by.
    Meet(usize),
    Step(Tile, Direction),
    Moor(Tile, Direction),
    /// The player stands on an event, turns toward something that is in the way, and presses the action button.
    TurnOnEvent(Tile, Direction),
    Send(Input),
    /// Until something changes.
    Wait,
    Encounter(u32),
}

impl Leap {
    /// The move with which a real player would do it. For a wait or an encounter, it may take several.
    pub fn as_move<'e>(self, course: &Course<'e>, game: &mut Game<'e>) -> Move {
        let map = game.state.scene.map;
        let walk = |tile| Move::Walk(MapTile { map, tile });
        match self {
            Leap::SetOff(index, approach) => Move::SetOff { map, index: index as u32, side: approach.side },
            Leap::Meet(index) => Move::SetOff { map, index: index as u32, side: None },
            Leap::Step(from, direction) => walk(game.map().neighbour(from, direction)),
            Leap::Moor(tile, facing) | Leap::TurnOnEvent(tile, facing) => Move::Moor(MapTile { map, tile }, facing),
            Leap::Send(input) => Move::Send(input),
            Leap::Wait => Move::Send(Input::Wait),
            Leap::Encounter(_) => {
                let farthest = reach_of(course, game, Wanderers::StepAside).tiles.pop();
                farthest.map_or(Move::Send(Input::Wait), walk)
            }
        }
    }
}

pub struct Expander<'a, 'e> {
    course: &'a Course<'e>,
    slice: &'a Slice,
    pub work: u64,
    /// Whether the last leap met one of the slice's open conditions. The player then has no say in its outcome.
    pub has_forked: bool,
}

/// Settles each chance that matters, and each open condition, by a list of outcomes that grows as more are asked for.
struct Fate<'a> {
    slice: &'a Slice,
    listener: &'a mut dyn FnMut(Notice),
    /// Each outcome, with how many there are.
    draws: &'a mut Vec<(usize, usize)>,
    drawn: usize,
    last_command: Option<Site>,
    last_chance: Option<Site>,
    has_forked: bool,
}

impl<'a> Fate<'a> {
    fn new(slice: &'a Slice, listener: &'a mut dyn FnMut(Notice), draws: &'a mut Vec<(usize, usize)>) -> Fate<'a> {
        Fate { slice, listener, draws, drawn: 0, last_command: None, last_chance: None, has_forked: false }
    }

    fn draw(&mut self, outcomes: usize) -> usize {
        if self.drawn == self.draws.len() {
            self.draws.push((0, outcomes));
        }
        self.drawn += 1;
        self.last_chance = self.last_command;
        self.draws[self.drawn - 1].0
    }
}

/// Notes whether play meets an open condition.
struct ForkWatch<'a> {
    slice: &'a Slice,
    has_forked: bool,
}

impl Observer for ForkWatch<'_> {
    fn settle_condition(&mut self, site: Site) -> Option<bool> {
        self.has_forked |= self.slice.open_conditions.contains(&site);
        None
    }
}

impl Observer for Fate<'_> {
    fn notice(&mut self, notice: Notice) {
        if let Notice::Command { site, .. } = notice {
            self.last_command = Some(site);
        }
        (self.listener)(notice);
    }

    fn settle_chance(&mut self, cell: Cell, outcomes: f64) -> Option<f64> {
        if !self.slice.cells.contains(&cell) {
            return None;
        }
        Some(self.draw(outcomes as usize) as f64)
    }

    fn settle_condition(&mut self, site: Site) -> Option<bool> {
        if !self.slice.open_conditions.contains(&site) {
            return None;
        }
        self.has_forked = true;
        Some(self.draw(2) == 1)
    }
}

impl<'a, 'e> Expander<'a, 'e> {
    pub fn new(course: &'a Course<'e>, slice: &'a Slice) -> Expander<'a, 'e> {
        Expander { course, slice, work: 0, has_forked: false }
    }

    /// The same for two games from which play can go on in the same ways.
    pub fn fingerprint(&mut self, game: &mut Game<'e>) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash_all_but_place(game, &mut hasher);
        if game.status().is_final() {
            (self.course.is_ending(game), self.course.breached(game)).hash(&mut hasher);
        } else if *game.status() == Status::Ready && !self.is_watched(game) {
            let reach = self.unflooded(game).flood(&game.machine());
            self.work += reach.work();
            (reach.zone, reach.tiles.len()).hash(&mut hasher);
            if self.stands_on_event_that_minds_facing(&game.machine()) {
                (game.state.scene.place().tile, game.state.scene.facing()).hash(&mut hasher);
            }
        } else {
            (game.state.scene.place().tile, game.state.scene.facing()).hash(&mut hasher);
        }
        hasher.finish()
    }

    fn hash_all_but_place(&self, game: &mut Game, hasher: &mut DefaultHasher) {
        let is_mid_list = *game.status() != Status::Ready;
        for (cell, value) in game.facts.iter().filter(|(cell, _)| self.slice.cells.contains(cell)) {
            self.course.readings.hash_cell(cell, value, is_mid_list, hasher);
        }
        let machine = game.machine();
        machine.scene.hash_footing(hasher);
        for (index, event) in machine.map().events.iter().enumerate() {
            machine.scene.hash_event(index, !event.pages.iter().any(Page::wanders), hasher);
            if self.slice.reads_facings {
                machine.scene.character(Who::Event(index)).direction.hash(hasher);
            }
        }
        if is_mid_list {
            machine.scene.running().hash(hasher);
        }
        if self.slice.reads_party {
            machine.scene.hash_party(hasher);
        }
        if self.slice.reads_timer {
            machine.scene.timer_left().hash(hasher);
        }
    }

    fn hash_without_place(&self, game: &mut Game) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash_all_but_place(game, &mut hasher);
        hasher.finish()
    }

    /// The lists that matter and that run by themselves now.
    pub fn running_by_themselves(&self, game: &mut Game) -> Vec<Owner> {
        let machine = game.machine();
        let runs = |page: &Page| page.trigger == Trigger::Parallel || page.route.changes().next().is_some();
        let pages = (0..machine.map().events.len()).filter_map(|index| machine.page_of(index));
        let common = self.course.data.common_events.iter().filter(|(_, event)| {
            event.trigger == Some(Trigger::Parallel) && machine.get(Cell::Switch(event.switch)) != 0.0
        });
        let pages = pages.filter(|(_, page)| runs(page)).map(|(owner, _)| owner);
        pages
            .chain(common.map(|(id, _)| Owner::CommonEvent(id)))
            .filter(|owner| self.slice.lists.contains(owner))
            .collect()
    }

    /// Whether a parallel list, or the manifest, tells one tile of this map from another.
    fn is_watched(&self, game: &mut Game) -> bool {
        self.course.conditions().any(|condition| condition.names_a_tile(self.course.data, game.state.scene.map))
            || self.course.is_watched(game.state.scene.map)
                && self.running_by_themselves(game).iter().any(|owner| self.slice.place_readers.contains(owner))
    }

    fn matters(&self, machine: &Machine, event: &EventInPlay) -> bool {
        event.page.trigger.is_by_player()
            && machine.page_of(event.index).is_some_and(|(owner, _)| self.slice.lists.contains(&owner))
    }

    /// A transfer may have left the player there, facing a way that no walk could end in.
    fn stands_on_event_that_minds_facing(&self, machine: &Machine) -> bool {
        let minds_facing = |owner: Owner| {
            self.slice.lists.contains(&owner)
                && self.course.data.commands_with_callees(owner).any(|(_, command)| hangs_on_side(&command.op))
        };
        let here = machine.events_in_play().filter(|each| each.body.tile == machine.scene.place().tile);
        here.filter(is_pressed_underfoot)
            .any(|each| machine.page_of(each.index).is_some_and(|(owner, _)| minds_facing(owner)))
    }

    fn unflooded(&self, game: &mut Game<'e>) -> Reach<'e> {
        let avoids = |machine: &Machine, event: &EventInPlay| self.matters(machine, event) && !event.page.wanders();
        Reach::prepare(&self.course.floors, game.map(), &mut game.machine(), Wanderers::StepAside, avoids)
    }

    /// All that the player can do. What may lead off the map comes first.
    pub fn leaps(&mut self, game: &mut Game<'e>) -> Result<Vec<Leap>, Doubt> {
        if let Some(site) = self.slice.reads_tally {
            return Err(Doubt::Tally(site));
        }
        let buttons = if self.slice.button_readers.is_empty() { &[][..] } else { &self.course.buttons };
        let keys = buttons.iter().map(|&button| Leap::Send(Input::Press(button)));
        match game.status() {
            Status::Ready => {}
            Status::Busy => return Ok(keys.chain([Leap::Wait]).collect()),
            _ => return self.answers(game),
        }
        let mut leaps = Vec::new();
        let reach = self.reach(game, &mut leaps);
        let running = self.running_by_themselves(game);
        let events = self.events(game, &reach);
        let data = self.course.data;
        let machine = game.machine();
        leaps.splice(0..0, events);
        let here = machine.scene.place().tile;
        let facing_matters = self.stands_on_event_that_minds_facing(&machine);
        if facing_matters {
            leaps.push(Leap::Send(Input::Press(Button::Ok)));
        }
        // A first step does change something if it cannot be taken back, as when a transfer has landed on an event.
        if facing_matters || !reach.can_return_to(here) {
            let ways_off = Direction::ALL.into_iter().filter(|&direction| reach.can_step(here, direction));
            leaps.extend(ways_off.map(|direction| Leap::Step(here, direction)));
        }
        for id in machine.usable_items() {
            let mut called =
                data.items.get(id).into_iter().flat_map(|item| &item.common_events).map(|&id| Owner::CommonEvent(id));
            if let Some(reader) = called.clone().find(|owner| self.slice.place_readers.contains(owner)) {
                return Err(Doubt::ItemByPlace(reader));
            }
            if self.slice.cells.contains(&Cell::Goods(Goods::item(id)))
                || called.any(|owner| self.slice.lists.contains(&owner))
            {
                leaps.push(Leap::Send(Input::Use(id)));
            }
        }
        leaps.extend(reach.moorings(&machine).map(|(tile, facing)| Leap::Moor(tile, facing)));
        if running.iter().any(|owner| self.slice.button_readers.contains(owner)) {
            leaps.extend(keys);
        }
        if !running.is_empty() || self.slice.reads_timer && machine.scene.timer_left().is_some() {
            leaps.push(Leap::Wait);
        }
        let troops = machine.map().encounters.iter().map(|encounter| encounter.troop);
        let troops = troops.filter(|&troop| machine.has_encounters() && self.slice.wants_spoils(data, troop));
        leaps.extend(troops.filter(|_| reach.tiles.len() > 1).map(Leap::Encounter));
        Ok(leaps)
    }

    fn answers(&self, game: &mut Game) -> Result<Vec<Leap>, Doubt> {
        const MOST_DIGITS: u32 = 2;
        let machine = game.machine();
        let mut offers = answers(self.course, &machine);
        if let Some(&Question::Number { variable, digits }) = machine.scene.question() {
            let cell = Cell::Variable(variable);
            if self.slice.cells.contains(&cell) && !self.course.readings.is_only_compared(cell) {
                if digits > MOST_DIGITS {
                    return Err(Doubt::AnyNumber(question_site(self.course.data, &machine)));
                }
                offers = (0..10_u32.pow(digits)).map(Input::Number).collect();
            }
        }
        let wares = machine.wares();
        let matters = |cell| self.slice.cells.contains(&cell);
        offers.retain(|&offer| !matches!(offer, Input::Buy(index) if !matters(Cell::Gold) && !matters(Cell::Goods(wares[index].0))));
        Ok(offers.into_iter().map(Leap::Send).collect())
    }

    /// Where the player's place is watched, each step is played. One that does anything ends the walk, as a leap.
    fn reach(&mut self, game: &mut Game<'e>, leaps: &mut Vec<Leap>) -> Reach<'e> {
        let reach = self.unflooded(game);
        if !self.is_watched(game) {
            return reach.flood(&game.machine());
        }
        let start = game.state.scene.place();
        let map = game.map();
        let original = game.clone();
        let unchanged = self.hash_without_place(game);
        let mut scout = original.clone();
        reach.flood_with(&game.machine(), start.tile, |from, direction| {
            scout.machine().put_player(from, direction);
            let mut watch = ForkWatch { slice: self.slice, has_forked: false };
            let mut driver = Driver::new(self.course, &mut scout, &mut watch);
            driver.send(Input::Press(Button::Arrow(direction)));
            self.work += driver.work;
            // A wanderer may be in the way for now.
            let ahead = map.neighbour(from, direction);
            let is_quiet = !watch.has_forked
                && scout.state.scene.map == start.map
                && [ahead, from].contains(&scout.state.scene.place().tile)
                && !self.course.is_ending(&scout)
                && self.course.breached(&scout) == self.course.breached(&original)
                && self.hash_without_place(&mut scout) == unchanged;
            if !is_quiet {
                leaps.push(Leap::Step(from, direction));
                scout = original.clone();
            }
            is_quiet
        })
    }

    fn events(&self, game: &mut Game<'e>, reach: &Reach) -> Vec<Leap> {
        let mut leaps: Vec<(bool, Leap)> = Vec::new();
        let mut far_wanderers = Vec::new();
        let machine = game.machine();
        for each in machine.events_in_play().filter(|each| self.matters(&machine, each)) {
            let stays = !each.page.commands.iter().any(|command| command.op.leaves());
            let approaches = reach.approaches(&machine, each.body.tile, each.body.priority);
            if !each.page.wanders() {
                let tile = each.body.tile;
                if is_pressed_underfoot(&each) && reach.has(tile) {
                    let is_new = |&facing: &Direction| {
                        !reach.can_step(tile, facing) && approaches.iter().all(|approach| approach.side != Some(facing))
                    };
                    let facings = Direction::ALL.into_iter().filter(is_new);
                    leaps.extend(facings.map(|facing| (stays, Leap::TurnOnEvent(tile, facing))));
                }
                leaps.extend(approaches.into_iter().map(|approach| (stays, Leap::SetOff(each.index, approach))));
            } else if !approaches.is_empty() || each.body.through {
                leaps.push((stays, Leap::Meet(each.index)));
            } else {
                far_wanderers.push((each.index, each.body.tile, each.body.priority));
            }
        }
        for (index, home, priority) in far_wanderers {
            let range = self.unflooded(game).flood_with(&game.machine(), home, |_, _| true);
            let machine = game.machine();
            if range.tiles.iter().any(|&tile| !reach.approaches(&machine, tile, priority).is_empty()) {
                leaps.push((true, Leap::Meet(index)));
            }
        }
        leaps.sort_by_key(|&(stays, _)| stays);
        leaps.into_iter().map(|(_, leap)| leap).collect()
    }

    /// The games that a leap can end in, one for each way that chance can go.
    pub fn outcomes(
        &mut self,
        game: &Game<'e>,
        leap: Leap,
        listener: &mut dyn FnMut(Notice),
    ) -> Result<Vec<Game<'e>>, Doubt> {
        let mut outcomes = Vec::new();
        let mut draws: Vec<(usize, usize)> = Vec::new();
        self.has_forked = false;
        loop {
            let mut after = game.clone();
            let mut fate = Fate::new(self.slice, &mut *listener, &mut draws);
            let mut driver = Driver::new(self.course, &mut after, &mut fate);
            self.play(&mut driver, leap);
            self.work += driver.work + WORK_OF_A_COPY;
            self.has_forked |= fate.has_forked;
            let last_chance = fate.last_chance;
            outcomes.push(after);
            let combinations = draws.iter().try_fold(1_usize, |product, &(_, count)| product.checked_mul(count));
            if outcomes.len() > MOST_OUTCOMES || combinations.is_none_or(|count| count > MOST_OUTCOMES) {
                return Err(Doubt::Chance(last_chance));
            }
            // On to the next combination: the last draw that has outcomes left takes its next, and later ones start again.
            while draws.pop_if(|(outcome, count)| *outcome + 1 >= *count).is_some() {}
            let Some((outcome, _)) = draws.last_mut() else { return Ok(outcomes) };
            *outcome += 1;
        }
    }

    fn play(&self, driver: &mut Driver<'_, 'e>, leap: Leap) {
        match leap {
            Leap::SetOff(index, approach) => {
                let facing = approach.side.unwrap_or(driver.game.state.scene.facing());
                driver.game.machine().put_player(approach.from, facing);
                driver.set_off(index, approach);
            }
            Leap::Meet(index) => {
                driver.game.machine().set_off(index);
                driver.send(Input::Other);
            }
            Leap::Step(from, direction) => {
                driver.game.machine().put_player(from, direction);
                driver.send(Input::Press(Button::Arrow(direction)));
            }
            Leap::Moor(tile, facing) => {
                driver.game.machine().put_player(tile, facing);
                driver.moor(facing);
            }
            Leap::TurnOnEvent(tile, facing) => {
                driver.game.machine().put_player(tile, facing.opposite());
                driver.moor(facing);
            }
            Leap::Send(input) => driver.send(input),
            Leap::Wait => self.wait_for_change(driver),
            Leap::Encounter(troop) => driver.fight(troop),
        }
        // A scene that asks about keys is a state of its own, so that each key is tried in it.
        let minutes = if self.slice.button_readers.is_empty() { MINUTES_OF_A_SCENE } else { 0 };
        for _ in 0..minutes {
            let before = driver.game.state.scene.running();
            if *driver.game.status() != Status::Busy {
                break;
            }
            driver.send(Input::Wait);
            if driver.game.state.scene.running() == before {
                break;
            }
        }
    }

    fn wait_for_change(&self, driver: &mut Driver<'_, 'e>) {
        let look = |game: &mut Game| (self.hash_without_place(game), game.state.scene.place());
        let before = look(driver.game);
        let lists = self.running_by_themselves(driver.game);
        let scene = driver.game.state.scene.running().map(|site| site.owner);
        let frames = FRAMES_TO_SPARE
            + lists.into_iter().chain(scene).map(|owner| duration(self.course.data, owner)).sum::<u64>();
        let end = driver.game.state.tally.frame + frames.min(LONGEST_WAIT);
        while driver.game.state.tally.frame < end && driver.work < MOST_WORK_A_WAIT {
            driver.send(Input::Wait);
            if look(driver.game) != before {
                break;
            }
        }
    }
}

/// In frames: no less than one run through a list takes, and through its page's own route.
fn duration(data: &Data, owner: Owner) -> u64 {
    let of_step = |step: &RouteStep| match *step {
        RouteStep::Wait(frames) => frames.unsigned_abs().into(),
        _ if step.displaces() => FRAMES_A_STEP,
        _ => 1,
    };
    let of_route = |route: &Route| route.steps.iter().map(of_step).sum::<u64>();
    let of_command = |(_, command): (Site, &Command)| match &command.op {
        Op::Wait(frames) => u64::from(*frames),
        Op::Route { route, .. } if route.waits => of_route(route),
        Op::Fade | Op::Animation { .. } | Op::Balloon { .. } | Op::Scroll { .. } => FRAMES_A_STEP,
        _ => 0,
    };
    data.commands_with_callees(owner).map(of_command).sum::<u64>()
        + data.page(owner).map_or(0, |page| of_route(&page.route))
}
