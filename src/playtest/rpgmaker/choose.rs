//! Picks the next move: an answer, the next exit of a journey, the best lure nearby or far off, or else the least tried.

use fixedbitset::FixedBitSet;

use super::appeal::{Appeal, Judge, Lure, count_try};
use super::course::Course;
use super::driver::Move;
use super::errand::ErrandSearch;
use super::geography::Zone;
use super::reach::Reach;
use super::tester::{Line, Plan, RpgTester, Taking};
use super::travel::{Journey, exit_key, is_within_reach};
use crate::engine::rpgmaker::{Input, Who};
use crate::playtest::chance::noisy_tries;
use crate::playtest::tester::{Turn, Yield, key};
use crate::script::Tile;
use crate::world::rpgmaker::*;

/// After a look for lures has found none, so many moves are made at random before the next.
const MOVES_AT_RANDOM: u32 = 8;
/// So many commands that have not run are drawn, to find one that an errand leads toward.
const AIMS_DRAWN: u32 = 12;
const MOST_ERRANDS: u32 = 40;
const MILESTONES_A_PUZZLE: u32 = 4;
const MOORINGS_DRAWN: usize = 3;
/// Reading so many commands ahead counts as one unit of work.
const COMMANDS_A_UNIT: u64 = 4;
const WORK_OF_AN_ERRAND: u64 = 20;

#[derive(Clone, Copy)]
struct Candidate {
    chosen: Move,
    lure: Option<Lure>,
    /// The key under which this very move is counted.
    key: u64,
    /// It may carry the player off, and so is done last.
    displaces: bool,
    distance: u32,
}

/// What the player could do from here.
pub struct Prospects {
    candidates: Vec<Candidate>,
    /// Some event or item may lead off the map.
    pub may_leave: bool,
    /// Some event leads off the map whatever the cells hold.
    pub has_free_exit: bool,
}

pub struct Chooser<'a, 't, 'e> {
    pub course: &'a Course<'e>,
    pub line: &'a mut Line<'e>,
    pub plan: &'a mut Plan,
    pub turn: &'a mut Turn<'t, RpgTester<'e>>,
}

impl<'e> Chooser<'_, '_, 'e> {
    pub fn with_judge<T>(&mut self, work: impl FnOnce(&mut Judge<'_, 'e>) -> T) -> T {
        let machine = self.line.game.machine();
        let course = self.course;
        let milestones = &self.line.milestones;
        let mut judge = Judge { course, machine: &machine, milestones, plan: self.plan, turn: self.turn, effort: 0 };
        let result = work(&mut judge);
        self.turn.work += judge.effort / COMMANDS_A_UNIT;
        result
    }

    pub fn go_for(&mut self, lure: Lure) {
        count_try(lure, &self.line.milestones, self.turn);
        self.plan.note_try(lure.key);
        if lure.appeal == Appeal::Errand {
            self.plan.errand = None;
        }
    }

    /// What the geography should know of the zone that the player is in.
    pub fn zone(&mut self, reach: &Reach) -> Zone {
        let has_unwalked = self.unwalked_tile(reach).is_some();
        let machine = self.line.game.machine();
        let mut events = FixedBitSet::with_capacity(machine.map().events.len());
        for (index, event) in machine.map().events.iter().enumerate() {
            let tile = machine.scene.character(Who::Event(index)).tile;
            let is_near = |page: &Page| !reach.approaches(&machine, tile, page.priority).is_empty();
            events.set(index, event.pages.iter().filter(|page| page.trigger.is_by_player()).any(is_near));
        }
        Zone { map: machine.scene.map, events, has_unwalked, exits: Vec::new() }
    }

    /// The next exit of the journey, if it can still be taken.
    pub fn travel_on(&mut self, reach: &Reach) -> Option<Move> {
        let exit = self.plan.route.pop_front()?;
        if !is_within_reach(&exit, &self.line.game.machine(), reach) {
            self.plan.note_try(exit_key(&exit));
            self.plan.route.clear();
            return None;
        }
        self.plan.answers = exit.answers.iter().copied().collect();
        self.plan.taking = Some(Taking { exit_key: exit_key(&exit), from_zone: reach.zone });
        Some(exit.by)
    }

    pub fn prospects(&mut self, reach: &Reach) -> Prospects {
        let mut prospects = self.with_judge(|judge| events_and_items(judge, reach));
        let map = self.line.game.state.scene.map;
        if let Some(tile) = self.unwalked_tile(reach) {
            let lure = Lure { appeal: Appeal::NewTile, key: key((map, tile)) };
            let is_hopeful = !self.turn.is_thorough && self.turn.tries.count(lure.key) < 2;
            let chosen = Move::Walk(MapTile { map, tile });
            prospects.candidates.push(Candidate {
                chosen,
                lure: is_hopeful.then_some(lure),
                key: key((reach.zone, "walk")),
                displaces: true,
                distance: 0,
            });
        }
        let machine = self.line.game.machine();
        let moorings: Vec<_> = reach.moorings(&machine).collect();
        for _ in 0..MOORINGS_DRAWN.min(moorings.len()) {
            let Some(&(tile, facing)) = self.turn.any_of(&moorings) else { break };
            // Shores that lie close together count as one.
            let lure = Lure { appeal: Appeal::NewSide, key: key((reach.zone, tile.x / 4, tile.y / 4)) };
            let lure = (self.turn.tries.count(lure.key) == 0).then_some(lure);
            let chosen = Move::Moor(MapTile { map, tile }, facing);
            prospects.candidates.push(Candidate {
                chosen,
                lure,
                key: key((reach.zone, "moor")),
                displaces: true,
                distance: 0,
            });
        }
        prospects
    }

    /// Where a parallel event watches the player, any tile may set something off. Most often that is at the map's edge.
    fn unwalked_tile(&mut self, reach: &Reach) -> Option<Tile> {
        let id = self.line.game.state.scene.map;
        let map = self.line.game.map();
        let first = self.course.tile_number(id, Tile::new(0, 0)).filter(|_| self.course.is_watched(id))?;
        let is_unwalked =
            |tile: &Tile| map.tile_number(*tile).is_some_and(|number| !self.turn.notes.walked.contains(first + number));
        let rank = |tile: &Tile| {
            let is_at_edge = tile.x == 0 || tile.y == 0 || tile.x == map.width - 1 || tile.y == map.height - 1;
            (!is_at_edge, map.region_at(*tile) == 0)
        };
        let unwalked: Vec<Tile> = reach.tiles[1..].iter().copied().filter(is_unwalked).collect();
        let best = unwalked.iter().map(rank).min()?;
        let equals: Vec<Tile> = unwalked.into_iter().filter(|tile| rank(tile) == best).take(16).collect();
        self.turn.any_of(&equals).copied()
    }

    /// Also says what the move is worth if it finds nothing new.
    pub fn choose(&mut self, reach: &Reach, mut prospects: Prospects) -> (Move, Yield) {
        if let Some(chosen) = self.follow_lure(&prospects, Appeal::Milestone) {
            return chosen;
        }
        if self.plan.moves_at_random == 0 {
            let least = if self.plan.aim.is_some() { Appeal::NewCommands } else { Appeal::Milestone };
            if let Some(chosen) = self.set_out(reach, least) {
                return chosen;
            }
        }
        if let Some(chosen) = self.follow_lure(&prospects, Appeal::NewTile) {
            return chosen;
        }
        if self.plan.moves_at_random == 0 {
            if self.find_errand() {
                prospects = self.prospects(reach);
            }
            let chosen = self.follow_lure(&prospects, Appeal::Errand).or_else(|| self.set_out(reach, Appeal::NewTile));
            if let Some(chosen) = chosen {
                return chosen;
            }
            self.plan.drop_aim();
            self.plan.moves_at_random = MOVES_AT_RANDOM;
        }
        self.plan.moves_at_random -= 1;
        (self.least_tried(reach, &prospects), Yield::Nothing)
    }

    fn follow_lure(&mut self, prospects: &Prospects, least: Appeal) -> Option<(Move, Yield)> {
        const STEPS_OF_NOISE: u64 = 24;
        let mut best = None;
        for candidate in &prospects.candidates {
            let Some(lure) = candidate.lure.filter(|lure| lure.appeal >= least) else { continue };
            let nearness = u64::MAX - u64::from(candidate.distance) - self.turn.dice.below(STEPS_OF_NOISE);
            // A thorough line finishes with a place before it leaves, as there may be no way back.
            let stays = self.turn.is_thorough && !candidate.displaces;
            let rank = (stays, lure.appeal, !candidate.displaces, nearness);
            if best.is_none_or(|(own, _, _)| rank > own) {
                best = Some((rank, lure, *candidate));
            }
        }
        let (_, lure, candidate) = best?;
        self.keep_leads(candidate, prospects);
        self.go_for(lure);
        self.turn.tries.add(candidate.key);
        let chosen = candidate.chosen;
        Some((chosen, if lure.appeal <= Appeal::NewSide { Yield::Progress } else { Yield::Travel }))
    }

    pub fn page_of(&mut self, chosen: Move) -> Option<Owner> {
        let Move::SetOff { index, .. } = chosen else { return None };
        self.line.game.machine().page_of(index as usize).map(|(owner, _)| owner)
    }

    /// There may be no way back, and an event may run only once. So the game is kept for what else is new here.
    fn keep_leads(&mut self, taken: Candidate, prospects: &Prospects) {
        let page = self.page_of(taken.chosen).filter(|&page| self.course.has_sides(page));
        let mut side = None;
        let mut commands = None;
        for other in prospects.candidates.iter().filter(|other| other.key != taken.key) {
            if page.is_some() && self.page_of(other.chosen) == page {
                side = side.or((self.turn.tries.count(other.key) == 0).then_some(other.key));
            } else if let Some(lure) = other.lure.filter(|lure| taken.displaces && lure.appeal == Appeal::NewCommands) {
                let is_another = taken.lure.is_none_or(|own| own.key != lure.key);
                commands = commands.or(is_another.then_some(lure.key));
            }
        }
        for lead in side.into_iter().chain(commands) {
            self.turn.keep_lead(lead, self.line.milestones.count(), self.line);
        }
    }

    fn set_out(&mut self, reach: &Reach, least: Appeal) -> Option<(Move, Yield)> {
        let (lure, route) = self.with_judge(|judge| Journey::plan(judge, reach, least))?;
        if lure.appeal != Appeal::Errand {
            count_try(lure, &self.line.milestones, self.turn);
        }
        self.plan.note_try(key((route.back()?.to, lure.key)));
        self.plan.route = route;
        Some((self.travel_on(reach)?, Yield::Travel))
    }

    /// Keeps to its aim for as long as there is a next errand toward it.
    fn find_errand(&mut self) -> bool {
        for _ in 0..AIMS_DRAWN {
            let is_open = |aim: &Site| !self.turn.notes.commands.contains(self.course.command_number(*aim));
            if self.plan.aim.filter(is_open).is_none() || self.plan.errands_run > MOST_ERRANDS {
                self.plan.aim = self.draw_aim();
                self.plan.errands_run = 0;
            }
            let Some(aim) = self.plan.aim else { continue };
            self.turn.work += WORK_OF_AN_ERRAND;
            self.plan.errand = ErrandSearch::errand_for(self.course, &self.line.game.facts, self.turn.dice, aim);
            // With nothing in its way, the aim is a lure like any other.
            if self.plan.errand.is_some_and(|errand| errand != aim) {
                self.plan.errands_run += 1;
                return true;
            }
            self.plan.drop_aim();
        }
        false
    }

    /// A command that has not run, in a list that play could get to. Draws two, and takes the one aimed at less.
    fn draw_aim(&mut self) -> Option<Site> {
        let known = self.turn.known;
        let drawn = [*self.turn.any_of(&known.frontier)?, *self.turn.any_of(&known.frontier)?];
        let aim = drawn.into_iter().min_by_key(|&site| self.turn.tries.count(key(("aim", site))))?;
        self.turn.tries.add(key(("aim", aim)));
        Some(aim)
    }

    fn least_tried(&mut self, reach: &Reach, prospects: &Prospects) -> Move {
        let map = self.line.game.state.scene.map;
        let mut moves: Vec<(Move, u64)> = prospects.candidates.iter().map(|each| (each.chosen, each.key)).collect();
        let stroll = self.turn.any_of(&reach.tiles[1..]).map(|&tile| Move::Walk(MapTile { map, tile }));
        moves.extend(stroll.map(|stroll| (stroll, key((reach.zone, "walk")))));
        let press = self.turn.any_of(&self.course.buttons).map(|&button| Input::Press(button));
        moves.extend(press.into_iter().chain([Input::Wait]).map(|input| (Move::Send(input), key((reach.zone, input)))));
        let mut least_load = u64::MAX;
        let mut best_move = Move::Send(Input::Wait);
        let mut best_key = 0;
        for (chosen, counted) in moves {
            let load = noisy_tries(self.turn.dice, self.turn.tries.count(counted));
            if load < least_load {
                least_load = load;
                best_move = chosen;
                best_key = counted;
            }
        }
        self.turn.tries.add(best_key);
        best_move
    }
}

fn events_and_items(judge: &mut Judge, reach: &Reach) -> Prospects {
    let machine = judge.machine;
    let mut prospects = Prospects { candidates: Vec::new(), may_leave: false, has_free_exit: false };
    for each in machine.events_in_play().filter(|each| each.page.trigger.is_by_player() && each.page.can_start()) {
        let approaches = reach.approaches(machine, each.body.tile, each.body.priority);
        let Some((page, _)) = machine.page_of(each.index).filter(|_| !approaches.is_empty()) else { continue };
        let (lure, outlook) = judge.of_list(page);
        prospects.may_leave |= outlook.leaves;
        prospects.has_free_exit |= outlook.leaves && is_free_exit(each.page);
        // A block that has been pushed has new sides on each tile, and again once more of a puzzle is solved.
        let is_pushed = each.body.tile != each.event.tile && !each.page.wanders();
        let pushed = is_pushed.then_some((each.body.tile, judge.milestones.count() / MILESTONES_A_PUZZLE));
        for approach in approaches {
            let chosen = Move::SetOff { map: machine.scene.map, index: each.index as u32, side: approach.side };
            let side = Lure { appeal: Appeal::NewSide, key: key((chosen, page, pushed)) };
            let has_sides = judge.course.has_sides(page);
            let tries = if has_sides { judge.turn.tries.count(side.key) } else { 0 };
            let lure = lure.or((has_sides && tries == 0).then_some(side));
            // Of the sides of one event, the one that has been tried least counts as nearest.
            let distance = reach.distance(approach.from).unwrap_or(0) + tries.min(4) * 32;
            prospects.candidates.push(Candidate {
                chosen,
                lure,
                key: side.key,
                displaces: outlook.displaces,
                distance,
            });
        }
    }
    for id in machine.usable_items() {
        for &called in judge.course.data.items.get(id).iter().flat_map(|item| &item.common_events) {
            let (lure, outlook) = judge.of_list(Owner::CommonEvent(called));
            prospects.may_leave |= outlook.leaves;
            let chosen = Move::Send(Input::Use(id));
            prospects.candidates.push(Candidate {
                chosen,
                lure,
                key: key((reach.zone, chosen)),
                displaces: outlook.displaces,
                distance: 0,
            });
        }
    }
    prospects
}

fn is_free_exit(page: &Page) -> bool {
    let leaves_freely =
        |index: usize| page.commands[index].op.leaves() && enclosing_conditions(&page.commands, index).is_empty();
    page.conditions.is_empty() && (0..page.commands.len()).any(leaves_freely)
}
