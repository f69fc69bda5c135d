//! The games that the search may return to: the best one of each niche, such as a part of a map or an open question.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::chance::weighted_index;
use super::tester::Tester;
use super::tries::TryCounts;
use crate::engine::Dice;

const MOST_CHECKPOINTS: usize = 4096;
const MOST_BYTES: usize = 320 << 20;

pub struct Checkpoint<T: Tester> {
    pub game: T::Game,
    /// The moves that lead to it from the start.
    pub moves: Vec<T::Move>,
    /// How far its line of play has come.
    score: u32,
    /// How often play has resumed here since that last led to a discovery.
    misses: u32,
    /// Something could have been tried here that was not. The niche is the key under which its tries are counted.
    pub is_lead: bool,
}

impl<T: Tester> Checkpoint<T> {
    pub fn new(game: T::Game, moves: Vec<T::Move>, score: u32) -> Checkpoint<T> {
        Checkpoint { game, moves, score, misses: 0, is_lead: false }
    }

    /// Whether a game with this score and this many moves should replace it.
    pub fn yields_to(&self, score: u32, moves: usize) -> bool {
        score > self.score || score == self.score && moves < self.moves.len()
    }

    fn bytes(&self, tester: &T) -> usize {
        tester.size_of(&self.game) + size_of_val(&self.moves[..])
    }
}

/// By their niches.
pub type Checkpoints<T> = IndexMap<u64, Checkpoint<T>, FxBuildHasher>;

/// The first checkpoint is the start, which is never dropped.
pub struct Archive<T: Tester> {
    checkpoints: Checkpoints<T>,
    bytes: usize,
}

impl<T: Tester> Archive<T> {
    pub fn new(tester: &T, start: T::Game) -> Archive<T> {
        let mut archive = Archive { checkpoints: IndexMap::default(), bytes: 0 };
        archive.offer(tester, 0, Checkpoint::new(start, Vec::new(), 0));
        archive
    }

    pub fn get(&self, niche: u64) -> Option<&Checkpoint<T>> {
        self.checkpoints.get(&niche)
    }

    pub fn offer(&mut self, tester: &T, niche: u64, mut offered: Checkpoint<T>) {
        if let Some(rival) = self.checkpoints.get(&niche) {
            if !rival.yields_to(offered.score, offered.moves.len()) {
                return;
            }
            offered.misses = if offered.score > rival.score { rival.misses / 2 } else { rival.misses };
            self.bytes -= rival.bytes(tester);
        }
        self.bytes += offered.bytes(tester);
        self.checkpoints.insert(niche, offered);
        while self.checkpoints.len() > MOST_CHECKPOINTS || self.bytes > MOST_BYTES {
            let rank = |index: &usize| (self.checkpoints[*index].misses, u32::MAX - self.checkpoints[*index].score);
            let worst = (1..self.checkpoints.len()).max_by_key(rank);
            let Some((_, dropped)) = worst.and_then(|index| self.checkpoints.swap_remove_index(index)) else { return };
            self.bytes -= dropped.bytes(tester);
        }
    }

    /// Any checkpoint, but most likely a lead that nobody has followed, or one with few misses.
    pub fn pick_promising(&mut self, dice: &mut Dice, tries: &TryCounts) -> (u64, &Checkpoint<T>) {
        let weight = |(&niche, checkpoint): (&u64, &Checkpoint<T>)| {
            // A lead that nobody has followed far outweighs the rest. Once followed, it is worth less than they are.
            let promise: u64 = match checkpoint.is_lead {
                true if tries.count(niche) == 0 => 1 << 30,
                true => 1 << 21,
                false => 1 << 24,
            };
            1 + promise / u64::from(1 + checkpoint.misses).saturating_pow(if checkpoint.is_lead { 4 } else { 2 })
        };
        let weights: Vec<u64> = self.checkpoints.iter().map(weight).collect();
        self.resume(weighted_index(dice, &weights).unwrap_or(0))
    }

    /// The checkpoint that has come farthest. Each miss counts against it, as it may be a dead end.
    fn farthest(&self) -> usize {
        let standing = |index: &usize| {
            let checkpoint = &self.checkpoints[*index];
            (u64::from(1 + checkpoint.score) << 16) / u64::from(8 + checkpoint.misses)
        };
        (0..self.checkpoints.len()).max_by_key(standing).unwrap_or(0)
    }

    pub fn misses_of_farthest(&self) -> u32 {
        self.checkpoints[self.farthest()].misses
    }

    pub fn pick_farthest(&mut self) -> (u64, &Checkpoint<T>) {
        self.resume(self.farthest())
    }

    /// Counts a miss in advance. [`Archive::reward`] clears the misses if play from here makes a discovery.
    fn resume(&mut self, index: usize) -> (u64, &Checkpoint<T>) {
        self.checkpoints[index].misses += 1;
        (self.checkpoints.keys()[index], &self.checkpoints[index])
    }

    /// Play that resumed at this niche has made a discovery.
    pub fn reward(&mut self, niche: u64) {
        if let Some(checkpoint) = self.checkpoints.get_mut(&niche) {
            checkpoint.misses = 0;
        }
    }
}
