//! What is worked out about a game once, before any search plays it.

use std::ops::Range;
use std::sync::OnceLock;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::reach::Floors;
use super::readings::Readings;
use super::slice::Slice;
use crate::diagnostic::Span;
use crate::engine::rpgmaker::{Game, Status};
use crate::play::rpgmaker::{breaks, holds, parts};
use crate::project::Project;
use crate::rules::rpgmaker::Survey;
use crate::script::Tile;
use crate::world::rpgmaker::character_stat::{MAP_X, MAP_Y, SCREEN_X, SCREEN_Y};
use crate::world::rpgmaker::*;

pub struct Course<'a> {
    pub data: &'a Data,
    pub survey: &'a Survey<'a>,
    pub goal: Option<Formula>,
    /// The manifest's `always` conditions, each with where it is written.
    pub always: Vec<(Formula, Span)>,
    pub floors: Floors,
    pub readings: Readings,
    /// Commands and tiles are numbered through the whole game, so that a set of them is a row of bits.
    first_commands: FxHashMap<Owner, usize>,
    first_tiles: FxHashMap<u32, usize>,
    pub tile_count: usize,
    /// The commands that coverage does not count.
    pub uncounted: FixedBitSet,
    /// The Common Event commands that call each common event.
    pub callers: FxHashMap<u32, Vec<Site>>,
    /// The keys that some condition asks about.
    pub buttons: Vec<Button>,
    /// Each condition that asks about a key: the number of its command, and that key.
    pub polls: Vec<(usize, Button)>,
    /// The maps where a parallel event watches where the player stands.
    watched_maps: FxHashSet<u32>,
    /// The pages that may do something else when they are set off from another side.
    sided_pages: FxHashSet<Owner>,
    slices: FxHashMap<u32, OnceLock<Slice>>,
}

impl<'a> Course<'a> {
    pub fn new(project: &Project, survey: &'a Survey<'a>) -> Course<'a> {
        let data = survey.data;
        let goal = project.world().settings.goal.as_ref().and_then(|goal| Formula::bind(goal, data).ok());
        let always = Formula::bind_all(&project.world().settings.always, data);
        let mut course = Course {
            data,
            survey,
            readings: Readings::of(data, goal.iter().chain(always.iter().map(|(condition, _)| condition))),
            goal,
            always,
            floors: Floors::default(),
            first_commands: FxHashMap::default(),
            first_tiles: FxHashMap::default(),
            tile_count: 0,
            uncounted: FixedBitSet::new(),
            callers: FxHashMap::default(),
            buttons: Vec::new(),
            polls: Vec::new(),
            watched_maps: FxHashSet::default(),
            sided_pages: FxHashSet::default(),
            slices: data.maps.keys().map(|&map| (map, OnceLock::new())).collect(),
        };
        course.index_commands();
        course.index_maps();
        course
    }

    fn index_commands(&mut self) {
        for (owner, commands) in self.data.lists() {
            let first = self.uncounted.len();
            self.first_commands.insert(owner, first);
            self.uncounted.grow(first + commands.len());
            let is_played = parts::is_played(owner, commands);
            for (index, command) in commands.iter().enumerate() {
                self.uncounted.set(first + index, !(is_played && parts::is_counted(commands, index)));
                match command.op {
                    Op::Call(id) if is_played => self.callers.entry(id).or_default().push(owner.at(index)),
                    Op::If(Condition::Button { button: Some(button), .. }) => self.polls.push((first + index, button)),
                    _ => {}
                }
            }
        }
        self.buttons = Button::all().filter(|&button| self.polls.iter().any(|&(_, own)| own == button)).collect();
    }

    fn index_maps(&mut self) {
        let data = self.data;
        let has =
            |owner: Owner, test: fn(&Op) -> bool| data.commands_with_callees(owner).any(|(_, each)| test(&each.op));
        let mut watchers: FxHashMap<Owner, bool> = FxHashMap::default();
        for (&id, map) in &data.maps {
            self.first_tiles.insert(id, self.tile_count);
            self.tile_count += map.bounds().cells() as usize;
            let mut parallels = data.triggered_on(id, Trigger::Parallel);
            if parallels.any(|owner| *watchers.entry(owner).or_insert_with(|| has(owner, reads_place_of_player))) {
                self.watched_maps.insert(id);
            }
        }
        let pages = data.pages().filter(|(_, page)| page.trigger.is_by_player());
        self.sided_pages = pages.map(|(owner, _)| owner).filter(|&owner| has(owner, hangs_on_side)).collect();
    }

    /// The numbers of a list's commands.
    pub fn command_numbers(&self, owner: Owner) -> Range<usize> {
        let first = self.first_command(owner);
        first..first + self.data.commands(owner).len()
    }

    pub fn command_number(&self, site: Site) -> usize {
        self.first_command(site.owner) + site.index
    }

    fn first_command(&self, owner: Owner) -> usize {
        self.first_commands.get(&owner).copied().unwrap_or(0)
    }

    /// `None` off the map.
    pub fn tile_number(&self, map: u32, tile: Tile) -> Option<usize> {
        Some(self.first_tiles.get(&map)? + self.data.map(map)?.tile_number(tile)?)
    }

    pub fn is_watched(&self, map: u32) -> bool {
        self.watched_maps.contains(&map)
    }

    pub fn has_sides(&self, page: Owner) -> bool {
        self.sided_pages.contains(&page)
    }

    /// All that bears on whether the player can leave this map.
    pub fn slice_of_map(&self, map: u32) -> Option<&Slice> {
        Some(self.slices.get(&map)?.get_or_init(|| Slice::of_map(self, map)))
    }

    /// The goal and the `always` conditions.
    pub fn conditions(&self) -> impl Iterator<Item = &Formula> {
        self.goal.iter().chain(self.always.iter().map(|(condition, _)| condition))
    }

    /// The `always` conditions that are false, by their places in the list.
    pub fn breached(&self, game: &Game) -> Vec<usize> {
        (0..self.always.len()).filter(|&index| breaks(game, &self.always[index].0)).collect()
    }

    /// An ending is the manifest's goal, or else a return to the title.
    pub fn is_ending(&self, game: &Game) -> bool {
        match &self.goal {
            Some(goal) => !matches!(game.status(), Status::GameOver | Status::Crash(_)) && holds(game, goal),
            None => *game.status() == Status::Title,
        }
    }
}

/// Gives [`Course::command_number`] with one look-up for a whole run of commands from the same list.
#[derive(Default)]
pub struct CommandNumbers {
    /// The last list that was asked about, with the number of its first command.
    last_list: Option<(Owner, usize)>,
}

impl CommandNumbers {
    pub fn of(&mut self, course: &Course, site: Site) -> usize {
        if let Some((owner, first)) = self.last_list
            && owner == site.owner
        {
            return first + site.index;
        }
        let first = course.first_command(site.owner);
        self.last_list = Some((site.owner, first));
        first + site.index
    }
}

pub fn reads_place_of_player(op: &Op) -> bool {
    matches!(
        op,
        Op::Variables {
            operand: Operand::Character { who: Subject::Player, stat: MAP_X | MAP_Y | SCREEN_X | SCREEN_Y },
            ..
        } | Op::LocationInfo { at: Position::Of(Subject::Player), .. }
    )
}

pub fn hangs_on_side(op: &Op) -> bool {
    match op {
        Op::Route { route, .. } => route.displaces(),
        Op::If(Condition::Facing { .. }) | Op::Variables { operand: Operand::Character { .. }, .. } => true,
        _ => reads_place_of_player(op),
    }
}
