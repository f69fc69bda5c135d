//! How much a line of play wants to run a list, or to give an answer.

use super::course::{CommandNumbers, Course};
use super::preview::{Foreseen, Outlook, Preview};
use super::tester::{Plan, RpgTester};
use crate::engine::rpgmaker::Machine;
use crate::playtest::tester::{Turn, key};
use crate::playtest::tries::Milestones;
use crate::world::rpgmaker::{Cell, Owner, Site};

/// After so many tries in vain, a thing is tried only once more at each stage of the game.
const FIRST_TRIES: u32 = 6;
const MILESTONES_A_STAGE: u32 = 24;

/// Why a move is worth making, from the weakest reason to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Appeal {
    NewTile,
    NewSide,
    Milestone,
    NewCommands,
    Errand,
}

/// An appeal, with the key under which a try of it is counted.
#[derive(Clone, Copy)]
pub struct Lure {
    pub appeal: Appeal,
    pub key: u64,
}

/// What one line of play knows when it weighs its options.
pub struct Judge<'a, 'e> {
    pub course: &'a Course<'e>,
    pub machine: &'a Machine<'a>,
    pub milestones: &'a Milestones,
    pub plan: &'a Plan,
    pub turn: &'a Turn<'a, RpgTester<'e>>,
    /// How many commands it has read.
    pub effort: u64,
}

/// The key whose count of tries says how many lines of play have passed this milestone.
pub fn passed_key(milestone: u64) -> u64 {
    key(("passed", milestone))
}

/// Notes that a line of play goes for a lure.
pub fn count_try(lure: Lure, milestones: &Milestones, turn: &mut Turn<RpgTester>) {
    turn.tries.add(lure.key);
    turn.tries.add(stage_key(lure.key, milestones));
}

fn stage_key(lure: u64, milestones: &Milestones) -> u64 {
    key((lure, milestones.count() / MILESTONES_A_STAGE))
}

impl Judge<'_, '_> {
    pub fn of_list(&mut self, owner: Owner) -> (Option<Lure>, Outlook) {
        let mut outlook = Outlook::default();
        let mut weighing = Weighing::new(self, owner);
        let mut see = |foreseen| {
            if let Foreseen::Command(_, command) = foreseen {
                outlook.add(&command.op, owner.map());
            }
            weighing.see(foreseen);
        };
        let read = Preview::new(self.course.data, self.machine, owner.event(), &mut see).of_list(owner);
        let best = weighing.best;
        self.effort += u64::from(read);
        (best, outlook)
    }

    pub fn of_answer(&self, question: Site, event: Option<(u32, u32)>, answer: i32) -> Option<Lure> {
        let mut weighing = Weighing::new(self, question.owner);
        Preview::new(self.course.data, self.machine, event, &mut |foreseen| weighing.see(foreseen))
            .of_answer(question, answer);
        weighing.best
    }

    /// The lure of giving a cell this value. `source` is the list that would do it.
    pub fn of_write(&self, cell: Cell, value: f64, source: Owner) -> Option<Lure> {
        let milestone = self.course.readings.milestone(cell, value).filter(|&own| !self.milestones.has(own))?;
        let lure = Lure { appeal: Appeal::Milestone, key: key((milestone, source)) };
        let is_wanted = match self.turn.tries.count(passed_key(milestone)) {
            0 => self.is_hopeful(lure.key),
            _ => self.turn.is_thorough && !self.plan.has_tried(lure.key),
        };
        is_wanted.then_some(lure)
    }

    /// Whether the lure with this key is worth another try.
    pub fn is_hopeful(&self, lure: u64) -> bool {
        let tries = &self.turn.tries;
        !self.plan.has_tried(lure)
            && (tries.count(lure) < FIRST_TRIES || tries.count(stage_key(lure, self.milestones)) == 0)
    }
}

/// Finds the best lure in what one preview foresees.
struct Weighing<'j, 'a, 'e> {
    judge: &'j Judge<'a, 'e>,
    source: Owner,
    best: Option<Lure>,
    numbers: CommandNumbers,
    is_in_new_commands: bool,
}

impl<'j, 'a, 'e> Weighing<'j, 'a, 'e> {
    fn new(judge: &'j Judge<'a, 'e>, source: Owner) -> Weighing<'j, 'a, 'e> {
        Weighing { judge, source, best: None, numbers: CommandNumbers::default(), is_in_new_commands: false }
    }

    fn wants(&self, appeal: Appeal) -> bool {
        self.best.is_none_or(|best| best.appeal < appeal)
    }

    fn see(&mut self, foreseen: Foreseen) {
        let judge = self.judge;
        match foreseen {
            Foreseen::Write(cell, value) if self.wants(Appeal::Milestone) => {
                self.best = judge.of_write(cell, value, self.source);
            }
            Foreseen::Write(..) => {}
            Foreseen::Command(site, _) if judge.plan.errand == Some(site) => {
                self.best = Some(Lure { appeal: Appeal::Errand, key: key(("errand", site)) });
            }
            Foreseen::Command(site, _) => {
                let number = self.numbers.of(judge.course, site);
                if judge.course.uncounted.contains(number) {
                    return;
                }
                let is_new = !judge.turn.notes.commands.contains(number);
                // A run of new commands is known by its first.
                if is_new && !self.is_in_new_commands && self.wants(Appeal::NewCommands) && judge.is_hopeful(key(site))
                {
                    self.best = Some(Lure { appeal: Appeal::NewCommands, key: key(site) });
                }
                self.is_in_new_commands = is_new;
            }
        }
    }
}
