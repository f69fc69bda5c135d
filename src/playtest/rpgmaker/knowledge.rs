//! What all lines of play have covered and learned, and the observer that notes it during a move.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::course::{CommandNumbers, Course};
use super::driver::Observer;
use super::geography::Geography;
use crate::engine::rpgmaker::{Game, Input, Notice};
use crate::world::rpgmaker::{Cell, Site};

#[derive(Default)]
pub struct Knowledge {
    /// The commands that have run, by their numbers in the course.
    pub commands: FixedBitSet,
    /// The tiles that were stepped on. They are noted only on maps where a parallel event watches the player.
    pub walked: FixedBitSet,
    pub answers: FxHashSet<(Site, usize)>,
    pub maps: BTreeSet<u32>,
    /// The highest value that each cell has had.
    pub highest: FxHashMap<Cell, f64>,
    pub geography: Geography,
    /// The first command of each stretch of commands that has not run, on the maps that were reached and in common events.
    pub frontier: Vec<Site>,
    /// How many commands had run, and how many maps were reached, when the frontier was worked out.
    frontier_basis: (usize, usize),
    turns_since_frontier: u32,
    pub frames: u64,
}

impl Knowledge {
    pub fn new(course: &Course) -> Knowledge {
        let walked = FixedBitSet::with_capacity(course.tile_count);
        Knowledge { commands: course.uncounted.clone(), walked, ..Knowledge::default() }
    }

    /// For one turn. They start with the commands and tiles that are known, so that it can tell what is new.
    pub fn blank_notes(&self) -> Knowledge {
        Knowledge { commands: self.commands.clone(), walked: self.walked.clone(), ..Knowledge::default() }
    }

    /// Takes in one turn's notes.
    pub fn add(&mut self, course: &Course, notes: Knowledge) {
        const TURNS_BETWEEN_FRONTIERS: u32 = 32;
        self.commands.union_with(&notes.commands);
        self.walked.union_with(&notes.walked);
        self.answers.extend(notes.answers);
        self.maps.extend(notes.maps);
        for (cell, value) in notes.highest {
            let highest = self.highest.entry(cell).or_default();
            *highest = highest.max(value);
        }
        self.geography.add(notes.geography);
        self.frames += notes.frames;
        self.turns_since_frontier += 1;
        let basis = (self.commands.count_ones(..), self.maps.len());
        if basis != self.frontier_basis
            && (self.turns_since_frontier > TURNS_BETWEEN_FRONTIERS || self.frontier.is_empty())
        {
            self.survey_frontier(course);
            self.frontier_basis = basis;
            self.turns_since_frontier = 0;
        }
    }

    pub fn note_place(&mut self, course: &Course, game: &Game) {
        let place = game.state.scene.place();
        self.maps.insert(place.map);
        if course.is_watched(place.map) {
            self.walked.extend(course.tile_number(place.map, place.tile));
        }
    }

    pub fn survey_frontier(&mut self, course: &Course) {
        self.frontier.clear();
        for (owner, _) in
            course.data.lists().filter(|(owner, _)| owner.map().is_none_or(|map| self.maps.contains(&map)))
        {
            let mut is_in_run = false;
            for (index, number) in course.command_numbers(owner).enumerate() {
                if !course.uncounted.contains(number) {
                    let is_new = !self.commands.contains(number);
                    if is_new && !is_in_run {
                        self.frontier.push(owner.at(index));
                    }
                    is_in_run = is_new;
                }
            }
        }
    }
}

/// Notes what play covers.
pub struct Recorder<'a, 'e> {
    course: &'a Course<'e>,
    notes: &'a mut Knowledge,
    numbers: CommandNumbers,
    pub has_run_new_commands: bool,
    /// The commands that have run since the player last had control, by their numbers.
    scene: &'a mut FixedBitSet,
    pub has_scene_advanced: bool,
    pub milestones: Vec<u64>,
}

impl<'a, 'e> Recorder<'a, 'e> {
    pub fn new(course: &'a Course<'e>, notes: &'a mut Knowledge, scene: &'a mut FixedBitSet) -> Recorder<'a, 'e> {
        scene.grow(course.uncounted.len());
        let milestones = Vec::new();
        Recorder {
            course,
            notes,
            numbers: CommandNumbers::default(),
            has_run_new_commands: false,
            scene,
            has_scene_advanced: false,
            milestones,
        }
    }
}

impl Observer for Recorder<'_, '_> {
    fn before_input(&mut self, game: &mut Game, _: Input) {
        self.notes.note_place(self.course, game);
    }

    fn notice(&mut self, notice: Notice) {
        match notice {
            Notice::Command { site, in_parallel, .. } => {
                let number = self.numbers.of(self.course, site);
                let had_run = self.notes.commands.put(number);
                let had_run_in_scene = self.scene.put(number);
                self.has_run_new_commands |= !had_run;
                self.has_scene_advanced |= !had_run_in_scene && !in_parallel;
            }
            Notice::Chose(site, index) => _ = self.notes.answers.insert((site, index)),
            Notice::Transferred(to) => _ = self.notes.maps.insert(to.map),
            _ => {}
        }
    }

    fn changed(&mut self, cell: Cell, value: f64) {
        const MOST_MILESTONES_A_MOVE: usize = 512;
        let highest = self.notes.highest.entry(cell).or_default();
        *highest = highest.max(value);
        if let Some(milestone) = self.course.readings.milestone(cell, value)
            && self.milestones.len() < MOST_MILESTONES_A_MOVE
            && !self.milestones.contains(&milestone)
        {
            self.milestones.push(milestone);
        }
    }
}
