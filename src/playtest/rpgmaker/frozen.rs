//! Shows that the player never gets control back, by giving every input until nothing new happens.
//!
//! Events wander and parallel lists loop, so a whole state never repeats. Two states count as one if they agree in
//! every cell that anything reads, in what holds the player and in where the player is, and no new command ran between.

use std::collections::{BTreeSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::answer::answers;
use super::course::Course;
use super::driver::{Driver, Observer};
use crate::engine::rpgmaker::{Blocker, Game, Input, Notice, Question, Status, Who};
use crate::script::Tile;
use crate::world::rpgmaker::*;

/// Beyond so many states, or so much work, the question is left open.
const MOST_STATES: usize = 240;
const MOST_WORK: u64 = 3_000_000;
/// Chance gets so many more minutes to end a freeze: a wanderer may step out of the way of a route.
const MINUTES_OF_GRACE: usize = 10;

#[derive(Clone, Debug)]
pub struct Freeze {
    /// The lists that hold the player.
    pub holders: BTreeSet<Owner>,
    pub route: Option<HeldRoute>,
    pub asks: bool,
    /// The commands that keep running for those lists, and in parallel.
    pub looping: BTreeSet<Site>,
    pub in_parallel: BTreeSet<Site>,
}

/// A route that the game waits for.
#[derive(Clone, Copy, Debug)]
pub struct HeldRoute {
    pub who: Who,
    pub site: Site,
    /// The step that is blocked, the tile that it is toward, and what is in the way.
    pub block: Option<(usize, Tile, Blocker)>,
}

/// What holds the player, as far as a glance tells: a route, or else the list that began last.
pub type Holder = (Option<Site>, Option<Owner>);

pub fn holder(game: &mut Game) -> Holder {
    match game.machine().route_holding_player() {
        Some((_, route)) => (Some(route), None),
        None => (None, game.state.tally.last_begun),
    }
}

/// What has begun, run and been blocked while the inputs were tried.
#[derive(Default)]
struct RunLog {
    began: BTreeSet<Owner>,
    /// The commands that have run, by list and by whether that ran in parallel.
    commands: Vec<((Owner, bool), FixedBitSet)>,
    /// Where in `commands` the list is that ran last.
    current: usize,
    command_count: usize,
    blocks: Vec<(Who, Site, (usize, Tile, Blocker))>,
}

impl RunLog {
    /// An endless loop comes here millions of times, and lists come in the same order in each frame.
    fn note_command(&mut self, site: Site, in_parallel: bool) {
        let list = (site.owner, in_parallel);
        let mut places = (self.current..self.commands.len()).chain(0..self.current);
        self.current = places.find(|&place| self.commands[place].0 == list).unwrap_or(self.commands.len());
        if self.current == self.commands.len() {
            self.commands.push((list, FixedBitSet::new()));
        }
        let run = &mut self.commands[self.current].1;
        if !run.contains(site.index) {
            run.grow_and_insert(site.index);
            self.command_count += 1;
        }
    }

    fn sites(&self, in_parallel: bool) -> BTreeSet<Site> {
        let lists = self.commands.iter().filter(|((_, own), _)| *own == in_parallel);
        lists.flat_map(|((owner, _), run)| run.ones().map(|index| owner.at(index))).collect()
    }
}

impl Observer for RunLog {
    fn notice(&mut self, notice: Notice) {
        match notice {
            Notice::Began(owner) => _ = self.began.insert(owner),
            Notice::Command { site, in_parallel, .. } => self.note_command(site, in_parallel),
            Notice::Blocked { who, route, step, toward, by } => {
                self.blocks.retain(|&(own, ..)| own != who);
                self.blocks.push((who, route, (step, toward, by)));
            }
            _ => {}
        }
    }
}

pub fn is_frozen<'e>(course: &Course<'e>, game: &Game<'e>) -> bool {
    search(course, game, &mut 0).is_some()
}

/// `None` if some input frees the player, or there are too many states to tell.
pub fn examine<'e>(course: &Course<'e>, game: &Game<'e>, work: &mut u64) -> Option<Freeze> {
    let mut spent = 0;
    let freeze = search(course, game, &mut spent);
    *work += spent;
    freeze
}

fn search<'e>(course: &Course<'e>, game: &Game<'e>, work: &mut u64) -> Option<Freeze> {
    // Waiting alone ends a long scene, at a tenth of the cost.
    try_all(course, game, &[Input::Wait], &mut RunLog::default(), work)?;
    let every_input: Vec<Input> = Button::all().map(Input::Press).chain([Input::Wait]).collect();
    let mut last = try_all(course, game, &every_input, &mut RunLog::default(), work)?;
    for _ in 0..MINUTES_OF_GRACE {
        if *last.status() == Status::Busy {
            let mut nobody = ();
            let mut driver = Driver::new(course, &mut last, &mut nobody);
            driver.send(Input::Wait);
            *work += driver.work;
        }
    }
    // By now all that ran only once is over, so what still runs is the cause.
    let mut log = RunLog::default();
    try_all(course, &last, &[Input::Wait], &mut log, work)?;
    let route = last.machine().route_holding_player().map(|(who, site)| {
        let block = log.blocks.iter().find(|&&(own, route, _)| (own, route) == (who, site));
        HeldRoute { who, site, block: block.map(|&(.., block)| block) }
    });
    let mut holders = log.began.clone();
    if last.state.scene.running().is_some() {
        holders.extend(last.state.tally.last_begun);
    }
    Some(Freeze { holders, route, asks: last.status().asks(), looping: log.sites(false), in_parallel: log.sites(true) })
}

/// Gives each input in each state that can follow. `None` if the player gets free; else the last state.
fn try_all<'e>(
    course: &Course<'e>,
    start: &Game<'e>,
    inputs: &[Input],
    log: &mut RunLog,
    work: &mut u64,
) -> Option<Game<'e>> {
    let mut seen = FxHashSet::default();
    let mut waiting = VecDeque::from([start.clone()]);
    let mut last = None;
    while let Some(mut game) = waiting.pop_front() {
        let status = game.status();
        if *status == Status::Ready || status.is_final() || course.is_ending(&game) || seen.len() > MOST_STATES {
            return None;
        }
        if let Some(&Question::Number { variable, .. }) = game.state.scene.question()
            && !course.readings.is_only_compared(Cell::Variable(variable))
        {
            return None;
        }
        let offered = if status.asks() { answers(course, &game.machine()) } else { inputs.to_vec() };
        for input in offered {
            let commands_before = log.command_count;
            let mut after = game.clone();
            let mut driver = Driver::new(course, &mut after, log);
            driver.send(input);
            *work += driver.work;
            if *work > MOST_WORK || *after.status() == Status::Ready {
                return None;
            }
            if seen.insert(fingerprint(course, &mut after)) || log.command_count > commands_before {
                waiting.push_back(after);
            }
        }
        last = Some(game);
    }
    last
}

fn fingerprint(course: &Course, game: &mut Game) -> u64 {
    let mut hasher = DefaultHasher::new();
    let holding = game.machine().route_holding_player();
    let scene = &game.state.scene;
    scene.hash_footing(&mut hasher);
    scene.hash_route(Who::Player, &mut hasher);
    if let Some((who, site)) = holding {
        site.hash(&mut hasher);
        scene.hash_route(who, &mut hasher);
    }
    scene.timer_left().hash(&mut hasher);
    for (cell, value) in game.facts.iter() {
        course.readings.hash_cell(cell, value, true, &mut hasher);
    }
    hasher.finish()
}
