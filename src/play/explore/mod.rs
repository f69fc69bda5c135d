//! Plays at random, favouring what it has not yet touched, to find actions that never come to rest.
//!
//! Whenever play touches something new, that state is kept. Once play dies, wins or goes stale, it
//! resumes from one of those, so a long game is not played from its start again and again.

mod moves;
mod shrink;

use std::hash::BuildHasher;
use std::path::Path;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::coverage::{Part, Touched};
use super::write::{self, Entry};
use super::{Failure, Session};
use crate::diagnostic::{Code, Error, Findings, Span, counted};
use crate::engine::{Dice, Engine, Game, Halt, State};
use crate::output::{OutputFile, write_folder};
use crate::world::{Setup, Step};
use moves::Move;

/// Actions that touch nothing new, after which play resumes elsewhere.
const PATIENCE: u32 = 150;
const MOST_CHECKPOINTS: usize = 128;
/// Past this many, the record of what was tried where is emptied.
const MOST_TRIED: usize = 1 << 20;

pub struct Exploration {
    pub touched: Touched,
    runaways: Vec<Runaway>,
    actions: u64,
    setup: Setup,
}

struct Runaway {
    /// A node or quest on the loop.
    span: Span,
    /// From the start. The last one never ends; with none, the start itself does not.
    steps: Vec<Step>,
}

#[derive(Clone)]
struct Checkpoint {
    state: State,
    steps: Vec<Step>,
}

struct Explorer<'w> {
    game: Game<'w>,
    /// Those that lead from the start to `game`.
    steps: Vec<Step>,
    dice: Dice,
    /// The first is the start.
    checkpoints: Vec<Checkpoint>,
    /// Hashes of each move together with the facts in which it was made.
    tried: FxHashSet<u64>,
    found: Exploration,
}

/// Makes so many moves. The seed decides them, and the game's own chance too.
pub fn explore(engine: &Engine, actions: u64, seed: u64) -> Result<Exploration, Halt> {
    let setup = Setup { seed, ..Setup::default() };
    let mut found = Exploration { touched: Touched::default(), runaways: Vec::new(), actions, setup };
    let mut game = match Game::start(engine, &found.setup) {
        Err(Halt::Runaway(span)) => {
            return Ok(Exploration { runaways: vec![Runaway { span, steps: vec![] }], ..found });
        }
        started => started?,
    };
    game.events.drain(..).for_each(|event| found.touched.note(&event));
    let checkpoints = vec![Checkpoint { state: game.state.clone(), steps: Vec::new() }];
    let mut explorer =
        Explorer { game, steps: Vec::new(), dice: Dice::new(!seed), checkpoints, tried: FxHashSet::default(), found };
    let mut stale = 0;
    for _ in 0..actions {
        stale = if explorer.act() { 0 } else { stale + 1 };
        if stale >= PATIENCE || explorer.game.is_dead() || explorer.game.is_won() && stale >= PATIENCE / 4 {
            explorer.resume_elsewhere();
            stale = 0;
        }
    }
    Ok(explorer.found)
}

impl Explorer<'_> {
    /// Makes one move, and says whether it touched anything new. One that fails is taken back.
    fn act(&mut self) -> bool {
        let Some(chosen) = self.pick() else { return false };
        let (known, length) = (self.found.touched.count(), self.steps.len());
        let mut session = Session::new(self.game.clone(), &mut self.found.touched);
        let outcome =
            chosen.steps(&self.game).into_iter().try_for_each(|step| session.perform(self.steps.push_mut(step)));
        let after = session.game;
        match outcome {
            Ok(()) => self.game = after,
            Err(failure) => {
                if let Failure::Halted(Halt::Runaway(span)) = failure {
                    self.report(span);
                }
                self.steps.truncate(length);
                return false;
            }
        }
        let is_new = self.found.touched.count() > known;
        if is_new && !self.game.is_dead() {
            self.keep();
        }
        is_new
    }

    fn pick(&mut self) -> Option<Move> {
        let facts = FxBuildHasher.hash_one(&self.game.state.facts);
        let key = |candidate: &Move| FxBuildHasher.hash_one((facts, candidate.aim()));
        let candidates = moves::open_to(&mut self.game, &mut self.dice);
        let weigh = |candidate: &Move| {
            let is_untouched = |part: Part| !self.found.touched.has(part);
            match (self.tried.contains(&key(candidate)), candidate.part()) {
                (false, Some(part)) if is_untouched(part) => 64,
                (false, Some(_)) => 12,
                // The way to what is new often leads through a warp that is not.
                _ if candidate.leaves_map(self.game.world()) => 4,
                _ => 1,
            }
        };
        let weights: Vec<u64> = candidates.iter().map(weigh).collect();
        let mut left = self.dice.below(weights.iter().sum::<u64>().max(1));
        let index = weights.iter().position(|&weight| left.checked_sub(weight).map(|rest| left = rest).is_none())?;
        if self.tried.len() >= MOST_TRIED {
            self.tried.clear();
        }
        self.tried.insert(key(&candidates[index]));
        candidates.into_iter().nth(index)
    }

    fn keep(&mut self) {
        if self.checkpoints.len() == MOST_CHECKPOINTS {
            self.checkpoints.remove(1 + self.dice.below(MOST_CHECKPOINTS as u64 - 1) as usize);
        }
        self.checkpoints.push(Checkpoint { state: self.game.state.clone(), steps: self.steps.clone() });
    }

    fn resume_elsewhere(&mut self) {
        let index = self.dice.below(self.checkpoints.len() as u64) as usize;
        Checkpoint { state: self.game.state, steps: self.steps } = self.checkpoints[index].clone();
    }

    fn report(&mut self, span: Span) {
        if self.found.runaways.iter().all(|known| known.span != span) {
            let steps = shrink::shrunk(&self.game.engine, &self.found.setup, self.steps.clone(), span);
            self.found.runaways.push(Runaway { span, steps });
        }
    }
}

/// What `--explore` adds to the JSON report.
#[derive(serde::Serialize, schemars::JsonSchema)]
#[serde(rename = "Exploration")]
pub struct Summary {
    pub actions: u64,
    pub seed: u64,
    /// The playthrough that was written for each runaway.
    pub scripts: Vec<String>,
}

impl Exploration {
    /// Writes a playthrough for each runaway into `folder`, in place of those of an earlier run, and reports each.
    pub fn write(&self, folder: &Path, findings: &mut Findings) -> Result<Summary, Error> {
        const HEADING: &str = "Found by `questwright simulate --explore`. It fails until the endless loop is mended.";
        let (mut files, mut scripts) = (Vec::new(), Vec::new());
        for (number, Runaway { span, steps }) in (1..).zip(&self.runaways) {
            let name = format!("runaway-{number}.play.ron");
            let script = scripts.push_mut(folder.join(&name).display().to_string());
            let help = format!(
                "give the loop a condition that ends it, or a choice; `{script}` gets here in {}",
                counted(steps.len(), "step")
            );
            findings.add(Code::PlayRunaway, *span, "play can loop through here without end").help(help);
            let entries: Vec<_> = steps.iter().cloned().map(Entry::Step).collect();
            files.push(OutputFile::new(name, write::playthrough(HEADING, &self.setup, &entries)));
        }
        if !files.is_empty() || folder.is_dir() {
            write_folder(folder, "explore", &files)?;
        }
        Ok(Summary { actions: self.actions, seed: self.setup.seed, scripts })
    }
}
