//! What the search needs of an engine, and what it offers in return.

use std::hash::{BuildHasher, Hash};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::archive::{Archive, Checkpoint, Checkpoints};
use super::chance::any_index;
use super::tries::Tries;
use crate::engine::Dice;

/// Plays one engine's games.
pub trait Tester: Sized + Sync {
    /// A game in progress, with all that a checkpoint must hold.
    type Game: Clone + Send + Sync;
    /// One action, such as walking to an event and setting it off. The same move in the same game does the same.
    type Move: Clone + Send + Sync;
    /// What one line of play means to do next. It starts empty at a checkpoint.
    type Plan: Default + Send;
    /// What all lines of play have learned about the game.
    type Knowledge: Send + Sync;
    /// A fault or an ending.
    type Find: Send + Sync;

    /// Picks one move, makes it, and records it in `turn`.
    fn act(&self, game: &mut Self::Game, plan: &mut Self::Plan, turn: &mut Turn<Self>) -> Yield;

    /// Makes a recorded move again, and gives the work that it took. `None` if it cannot be made here.
    fn replay(&self, game: &mut Self::Game, chosen: &Self::Move) -> Option<u64>;

    /// A hash of roughly where the player is. Moves that come back to the same whereabouts may be a detour.
    fn whereabouts(&self, game: &Self::Game) -> u64;

    /// Roughly how many bytes a copy takes.
    fn size_of(&self, game: &Self::Game) -> usize;

    /// Where one turn notes what it learns.
    fn notes_for(&self, known: &Self::Knowledge) -> Self::Knowledge;

    fn learn(&self, known: &mut Self::Knowledge, notes: Self::Knowledge);
}

/// What came of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Yield {
    Nothing,
    /// It was a step on the way to something else.
    Travel,
    /// It did what this line of play had not done, though another had.
    Progress,
    /// It did what no line of play had done.
    Discovery,
    /// This line of play cannot go on.
    End,
}

/// A find, with the moves that lead to it from the start.
pub struct Found<T: Tester> {
    pub find: T::Find,
    pub moves: Vec<T::Move>,
}

/// The finds by a hash of their cause, in the order in which they were first found.
pub type Finds<T> = IndexMap<u64, Found<T>, FxBuildHasher>;

/// One line of play's share of a round. It reads what earlier rounds left, and changes only what is its own.
pub struct Turn<'a, T: Tester> {
    pub known: &'a T::Knowledge,
    pub notes: T::Knowledge,
    pub tries: Tries<'a>,
    pub dice: &'a mut Dice,
    /// Whether this line should do all that it has not done itself, and not only what no line has done.
    pub is_thorough: bool,
    /// In units of about one frame of play.
    pub work: u64,
    pub(super) moves: &'a mut Vec<T::Move>,
    pub(super) archive: &'a Archive<T>,
    pub(super) earlier_finds: &'a Finds<T>,
    pub(super) checkpoints: Checkpoints<T>,
    pub(super) finds: Finds<T>,
}

impl<T: Tester> Turn<'_, T> {
    pub fn record(&mut self, chosen: T::Move) {
        self.moves.push(chosen);
    }

    /// Takes back the last move that was recorded.
    pub fn retract(&mut self) {
        self.moves.pop();
    }

    /// Offers the game as the checkpoint of a niche, which holds the one with the highest score.
    pub fn keep(&mut self, niche: u64, score: u32, game: &T::Game) {
        let rivals = [self.archive.get(niche), self.checkpoints.get(&niche)];
        if rivals.into_iter().flatten().all(|rival| rival.yields_to(score, self.moves.len())) {
            self.checkpoints.insert(niche, Checkpoint::new(game.clone(), self.moves.clone(), score));
        }
    }

    /// Keeps the game for something that could be tried here, whose tries are counted under this key.
    pub fn keep_lead(&mut self, key: u64, score: u32, game: &T::Game) {
        self.keep(key, score, game);
        if let Some(checkpoint) = self.checkpoints.get_mut(&key) {
            checkpoint.is_lead = true;
        }
    }

    /// Whether a find with this cause would be new, or have a much shorter way to it.
    pub fn wants(&self, cause: u64) -> bool {
        let known = [self.earlier_finds.get(&cause), self.finds.get(&cause)];
        known.into_iter().flatten().all(|found| self.moves.len() * 2 < found.moves.len())
    }

    pub fn report(&mut self, cause: u64, find: T::Find) {
        if self.wants(cause) {
            self.finds.insert(cause, Found { find, moves: self.moves.clone() });
        }
    }

    /// One of the options, or `None` if there are none.
    pub fn any_of<'o, O>(&mut self, options: &'o [O]) -> Option<&'o O> {
        options.get(any_index(self.dice, options.len()))
    }
}

/// Names a niche, a cause or something tried. Two that collide only mislead the search a little.
pub fn key(parts: impl Hash) -> u64 {
    FxBuildHasher.hash_one(parts)
}
