//! Skips a parallel list that would only do again what changed nothing in the last frame.
//!
//! Many games redraw a display or test the player's place in every frame, with hundreds of commands. A list that ran
//! from its start to its end in one frame, and left every cell as it was, will do just that again until something that
//! it reads changes. All that is left of such a run is the random numbers that it drew and the commands that it counted.

use rustc_hash::FxHashMap;

use super::interpreter::Interpreter;
use super::{Machine, Who};
use crate::script::Tile;
use crate::world::Direction;
use crate::world::rpgmaker::character_stat::{DIRECTION, MAP_X, MAP_Y};
use crate::world::rpgmaker::*;

/// A shorter run is as quick as looking it up.
const FEWEST_COMMANDS: u64 = 6;
/// A run that changes more cells than this is not followed.
const MOST_WRITES: usize = 32;

/// It lasts only as long as its machine, so a listener hears each list in full at least once for each input.
#[derive(Default)]
pub struct SteadyLists {
    runs: FxHashMap<Owner, SteadyRun>,
    /// Goes up with each lasting change to a cell, an actor or the map.
    version: u64,
    /// The run that is being followed, for as long as it may prove steady.
    trial: Option<SteadyRun>,
    commands_skipped: u64,
}

struct SteadyRun {
    version: u64,
    controls: Controls,
    /// Where each character that it asked about stood, and which way it faced.
    characters: Vec<(Who, Tile, Direction)>,
    /// Each cell that it changed, with the value that it had before.
    writes: Vec<(Cell, f64)>,
    /// At first the counts at its start; once it has ended, how far it moved them on.
    random: u32,
    commands: u64,
}

/// The key that is held, whether that has just begun, and the vehicle in use.
type Controls = (Option<Button>, bool, Option<usize>);

impl SteadyLists {
    pub fn note_write(&mut self, cell: Cell, before: f64) {
        self.version += 1;
        self.trial.take_if(|trial| trial.writes.len() == MOST_WRITES);
        if let Some(trial) = self.trial.as_mut().filter(|trial| trial.writes.iter().all(|&(own, _)| own != cell)) {
            trial.writes.push((cell, before));
        }
    }

    /// For a change to anything but a cell or a character.
    pub fn note_change(&mut self) {
        self.version += 1;
        self.trial = None;
    }

    pub fn is_on_trial(&self) -> bool {
        self.trial.is_some()
    }
}

impl Machine<'_> {
    /// How many commands count as run, but were skipped.
    pub fn commands_skipped(&self) -> u64 {
        self.steady.commands_skipped
    }

    fn controls(&self) -> Controls {
        (self.held, self.just_pressed, self.vehicle_in_use())
    }

    /// Says whether the list was skipped. If not, it is about to run from its start, and that run is followed.
    pub(super) fn skip_if_steady(&mut self, owner: Owner) -> bool {
        let version = self.steady.version;
        let controls = self.controls();
        let is_unmoved = |&(who, tile, direction): &(Who, Tile, Direction)| {
            let character = self.scene.character(who);
            character.tile == tile && character.direction == direction
        };
        // No list runs on once a command has asked for another screen.
        if let Some(run) = self.steady.runs.get(&owner).filter(|_| self.next_screen.is_none())
            && (run.version, run.controls) == (version, controls)
            && run.characters.iter().all(is_unmoved)
        {
            // The generator's state moves on by the same amount with each draw.
            self.tally.random = self.tally.random.wrapping_add(run.random);
            self.commands_run += run.commands;
            self.steady.commands_skipped += run.commands;
            return true;
        }
        let random = self.tally.random;
        let commands = self.commands_run;
        self.steady.trial =
            Some(SteadyRun { version, controls, characters: Vec::new(), writes: Vec::new(), random, commands });
        false
    }

    /// Ends the trial at a command that does more than read and set cells.
    pub(super) fn weigh_for_trial(&mut self, op: &Op, interpreter: &Interpreter) {
        let subject = match op {
            Op::If(Condition::Facing { who, .. })
            | Op::Variables { operand: Operand::Character { who, stat: MAP_X | MAP_Y | DIRECTION }, .. }
            | Op::LocationInfo { at: Position::Of(who), info: 0 | 2.., .. } => *who,
            _ if keeps_to_cells(op) => return,
            _ => {
                self.steady.trial = None;
                return;
            }
        };
        if let Some(who) = self.find(subject, interpreter)
            && let Some(trial) = &mut self.steady.trial
        {
            let character = self.scene.character(who);
            trial.characters.push((who, character.tile, character.direction));
        }
    }

    pub(super) fn end_trial(&mut self, owner: Owner, has_ended: bool) {
        let Some(mut run) = self.steady.trial.take() else { return };
        if !has_ended || run.writes.iter().any(|&(cell, before)| self.get(cell) != before) {
            return;
        }
        // What it changed, it changed back.
        self.steady.version = run.version;
        run.random = self.tally.random.wrapping_sub(run.random);
        run.commands = self.commands_run - run.commands;
        if run.commands >= FEWEST_COMMANDS {
            self.steady.runs.insert(owner, run);
        }
    }
}

fn keeps_to_cells(op: &Op) -> bool {
    match op {
        Op::If(condition) => !matches!(condition, Condition::Timer { .. } | Condition::Enemy { .. }),
        Op::Variables { operand, .. } => matches!(
            operand,
            Operand::Plain(_)
                | Operand::Count(_)
                | Operand::Actor { .. }
                | Operand::Member(_)
                | Operand::MapId
                | Operand::PartySize
                | Operand::Gold
                | Operand::Unplayed
                | Operand::Opaque(_)
        ),
        // Info 1 is the event on the tile, which may walk off at any time.
        Op::LocationInfo { at: Position::Tile(..), info: 0 | 2.., .. } => true,
        Op::Nothing
        | Op::Comment(_)
        | Op::Opaque(_)
        | Op::Harmless(_)
        | Op::Switches { .. }
        | Op::SelfSwitch { .. } => true,
        Op::Else | Op::Loop | Op::RepeatAbove | Op::BreakLoop | Op::Exit | Op::Call(_) | Op::Label(_) | Op::Jump(_) => {
            true
        }
        _ => false,
    }
}
