//! One move of the search in an RPG Maker game: look for a fault, choose, play, and take stock.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::appeal::passed_key;
use super::choose::Chooser;
use super::course::Course;
use super::driver::{Driver, Move, reach_of};
use super::find::Find;
use super::geography::{Exit, Zone};
use super::knowledge::{Knowledge, Recorder};
use super::reach::{Reach, Wanderers};
use crate::engine::rpgmaker::{Game, Input, Status, Who};
use crate::playtest::tester::{Tester, Turn, Yield, key};
use crate::playtest::tries::Milestones;
use crate::script::Tile;
use crate::world::rpgmaker::{Button, Owner, Site};

/// A line of play that is held for so many inputs in a row is given up.
const LONGEST_HOLD: u32 = 600;

pub struct RpgTester<'e> {
    pub course: &'e Course<'e>,
    /// Where the game begins, and where the player first has control. Neither is ever a trap.
    pub first_maps: Vec<u32>,
}

#[derive(Clone)]
pub struct Line<'e> {
    pub game: Game<'e>,
    pub milestones: Milestones,
}

#[derive(Default)]
pub struct Plan {
    /// The exits that are still to take.
    pub route: VecDeque<Exit>,
    /// The answers that are still to give for the exit that is being taken.
    pub answers: VecDeque<Input>,
    pub taking: Option<Taking>,
    /// A command that has not run, and that this line tries to get to.
    pub aim: Option<Site>,
    /// The next command to run on the way to the aim.
    pub errand: Option<Site>,
    pub errands_run: u32,
    pub moves_at_random: u32,
    /// The keys of what this line has gone for.
    tried: FxHashSet<u64>,
    /// For how many inputs the player has not had control.
    pub held_for: u32,
    /// For how many inputs in a row the scene has run no command that it had not run before.
    pub stalled_for: u32,
    /// The commands that have run since the player last had control, by their numbers.
    scene: FixedBitSet,
    departure: Option<Departure>,
}

/// An exit of the route, while it is being taken. It has failed if the player is then still in the same zone.
pub struct Taking {
    pub exit_key: u64,
    pub from_zone: u64,
}

/// Where the player last had control, and the move that was made there. That is an exit if it leads to another zone.
struct Departure {
    zone_id: u64,
    zone: Zone,
    exit: Exit,
}

impl Plan {
    pub fn has_tried(&self, key: u64) -> bool {
        self.tried.contains(&key)
    }

    pub fn drop_aim(&mut self) {
        self.aim = None;
        self.errand = None;
    }

    pub fn note_try(&mut self, key: u64) {
        self.tried.insert(key);
    }
}

impl<'e> Chooser<'_, '_, 'e> {
    /// Plays a move, and says what was new in it.
    fn play(&mut self, chosen: Move, reach: Option<Reach<'e>>) -> Yield {
        let frame_before = self.line.game.state.tally.frame;
        let pushed_before = self.pushed_event(chosen);
        let mut recorder = Recorder::new(self.course, &mut self.turn.notes, &mut self.plan.scene);
        let mut driver = Driver::new(self.course, &mut self.line.game, &mut recorder);
        let is_made = driver.make(chosen, reach);
        self.turn.work += driver.work;
        let Recorder { has_run_new_commands, has_scene_advanced, mut milestones, .. } = recorder;
        self.plan.stalled_for = if has_scene_advanced { 0 } else { self.plan.stalled_for + 1 };
        self.turn.notes.note_place(self.course, &self.line.game);
        self.turn.notes.frames += self.line.game.state.tally.frame - frame_before;
        if is_made {
            self.turn.record(chosen);
        }
        milestones.push(key(self.line.game.state.scene.map));
        // A block that is pushed to a new tile may be a step of a puzzle.
        if let Some((page, tile)) = self.pushed_event(chosen)
            && let Some((page_before, tile_before)) = pushed_before
            && page == page_before
            && tile != tile_before
        {
            self.turn.keep(key((page, tile)), self.line.milestones.count(), self.line);
        }
        let mut first_ever = None;
        let mut yielded = if has_run_new_commands { Yield::Discovery } else { Yield::Nothing };
        for milestone in milestones {
            if self.line.milestones.pass(milestone) {
                yielded = yielded.max(Yield::Progress);
                self.plan.moves_at_random = 0;
                if self.turn.tries.add(passed_key(milestone)) == 0 {
                    first_ever = Some(milestone);
                }
            }
        }
        if let Some(milestone) = first_ever.filter(|_| !self.line.game.status().is_final()) {
            self.turn.keep(milestone, self.line.milestones.count(), self.line);
            yielded = Yield::Discovery;
        }
        yielded
    }

    /// The page and the tile of the event that a move sets off, unless that event wanders.
    fn pushed_event(&mut self, chosen: Move) -> Option<(Owner, Tile)> {
        let Move::SetOff { map, index, .. } = chosen else { return None };
        let machine = self.line.game.machine();
        let (owner, page) = (machine.scene.map == map).then(|| machine.page_of(index as usize))??;
        (!page.wanders()).then(|| (owner, machine.scene.character(Who::Event(index as usize)).tile))
    }

    /// Notes the exit that led to this zone, if one did.
    fn arrive(&mut self, reach: &Reach) {
        if let Some(Departure { zone_id, mut zone, exit }) = self.plan.departure.take()
            && zone_id != reach.zone
        {
            zone.add_exit(Exit { to: reach.zone, ..exit });
            self.turn.notes.geography.add_zone(zone_id, zone);
        }
        if let Some(taking) = self.plan.taking.take()
            && taking.from_zone == reach.zone
        {
            self.plan.note_try(taking.exit_key);
            self.plan.route.clear();
        }
        self.plan.answers.clear();
        self.plan.scene.clear();
        self.plan.held_for = 0;
        self.plan.stalled_for = 0;
    }

    fn act_freely(&mut self, first_maps: &[u32]) -> Yield {
        let reach = reach_of(self.course, &mut self.line.game, Wanderers::StepAside);
        self.turn.work += reach.work();
        self.arrive(&reach);
        let zone = self.zone(&reach);
        self.turn.notes.geography.add_zone(reach.zone, zone.clone());
        let is_new_zone = self.turn.tries.add(key(("zone", reach.zone))) == 0;
        let (chosen, worth) = match self.travel_on(&reach) {
            Some(chosen) => (chosen, Yield::Travel),
            None => {
                let prospects = self.prospects(&reach);
                if !prospects.has_free_exit && !first_maps.contains(&zone.map) {
                    self.look_for_trap(&reach, prospects.may_leave);
                }
                self.turn.keep(reach.zone, self.line.milestones.count(), self.line);
                self.choose(&reach, prospects)
            }
        };
        let exit = Exit { by: chosen, page: self.page_of(chosen), answers: Vec::new(), to: 0 };
        self.plan.departure = Some(Departure { zone_id: reach.zone, zone, exit });
        let yielded = self.play(chosen, Some(reach)).max(worth);
        if is_new_zone { Yield::Discovery } else { yielded }
    }

    fn act_while_held(&mut self) -> Yield {
        self.plan.held_for += 1;
        // A scene that stands still gets each key that it has asked about, before it is suspected.
        let polls = self.course.polls.iter().filter(|&&(number, _)| self.plan.scene.contains(number));
        let polled: Vec<Button> =
            Button::all().filter(|&button| polls.clone().any(|&(_, own)| own == button)).collect();
        let is_stalled = self.plan.stalled_for as usize > polled.len();
        if self.plan.held_for > LONGEST_HOLD || is_stalled && self.is_frozen() {
            return Yield::End;
        }
        let input = match self.line.game.status() {
            Status::Busy if polled.is_empty() => Input::Wait,
            Status::Busy => Input::Press(polled[self.turn.tries.add(key(&polled)) as usize % polled.len()]),
            _ => match self.answer() {
                Some(answer) => answer,
                None => return Yield::End,
            },
        };
        if self.line.game.status().asks()
            && let Some(departure) = &mut self.plan.departure
        {
            departure.exit.answers.push(input);
        }
        self.play(Move::Send(input), None).max(Yield::Travel)
    }
}

impl<'e> Tester for RpgTester<'e> {
    type Game = Line<'e>;
    type Move = Move;
    type Plan = Plan;
    type Knowledge = Knowledge;
    type Find = Find;

    fn act(&self, line: &mut Line<'e>, plan: &mut Plan, turn: &mut Turn<Self>) -> Yield {
        let mut chooser = Chooser { course: self.course, line, plan, turn };
        let yielded = match chooser.line.game.status() {
            status if status.is_final() => Yield::End,
            // A new game has not yet run what begins by itself.
            Status::Ready if chooser.line.game.state.tally.frame == 0 => chooser.play(Move::Send(Input::Wait), None),
            Status::Ready => chooser.act_freely(&self.first_maps),
            _ => chooser.act_while_held(),
        };
        chooser.report_outcome();
        yielded
    }

    fn replay(&self, line: &mut Line<'e>, chosen: &Move) -> Option<u64> {
        let mut nobody = ();
        let mut driver = Driver::new(self.course, &mut line.game, &mut nobody);
        driver.make(*chosen, None).then_some(driver.work)
    }

    fn whereabouts(&self, line: &Line<'e>) -> u64 {
        let scene = &line.game.state.scene;
        let question = (scene.status != Status::Ready).then(|| (scene.status.name(), scene.running()));
        key((scene.map, question, line.game.state.tally.frame == 0))
    }

    fn size_of(&self, line: &Line<'e>) -> usize {
        Milestones::BYTES + line.game.state.scene.bytes() + line.game.facts.bytes()
    }

    fn notes_for(&self, known: &Knowledge) -> Knowledge {
        known.blank_notes()
    }

    fn learn(&self, known: &mut Knowledge, notes: Knowledge) {
        known.add(self.course, notes);
    }
}
