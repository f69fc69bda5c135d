//! Cuts the way to a find down to the moves that it needs.

use super::tester::Tester;

/// The work that all trials for one find may take together. It is some seconds' worth at most.
const EFFORT: u64 = 4_000_000;
/// This many of the shortest cuts are each tried, as a walk, a talk and its choice can only be dropped together.
const SHORT_CUTS: usize = 4;

struct Shrinker<'a, T: Tester> {
    tester: &'a T,
    shows_find: &'a mut dyn FnMut(&mut T::Game) -> bool,
    moves: Vec<T::Move>,
    /// The tester's whereabouts before each move.
    whereabouts: Vec<u64>,
    work: u64,
}

/// Drops detours, long ones first, for as long as the rest still ends in a game that shows the find.
pub fn shrunk<T: Tester>(
    tester: &T,
    start: &T::Game,
    moves: &[T::Move],
    shows_find: &mut dyn FnMut(&mut T::Game) -> bool,
) -> Vec<T::Move> {
    let mut shrinker = Shrinker { tester, shows_find, moves: moves.to_vec(), whereabouts: Vec::new(), work: 0 };
    let Some(whereabouts) = shrinker.try_from(start, 0) else { return shrinker.moves };
    shrinker.whereabouts = whereabouts;
    // A trial costs as much as the moves after its cut, so a long way first loses only its long detours.
    let mut least_cut = moves.len() / 4;
    while shrinker.work < EFFORT {
        let length_before = shrinker.moves.len();
        shrinker.sweep(start, least_cut.max(1));
        if least_cut <= 1 && shrinker.moves.len() == length_before {
            break;
        }
        least_cut = least_cut.min(shrinker.moves.len()) / 3;
    }
    shrinker.moves
}

impl<T: Tester> Shrinker<'_, T> {
    /// Tries cuts of at least so many moves, from the first move to the last.
    fn sweep(&mut self, start: &T::Game, least_cut: usize) {
        let mut game = start.clone();
        let mut position = 0;
        // Where a long cut has failed, most that begin just after it would fail too.
        let mut failed_at: Vec<(u64, usize)> = Vec::new();
        while position < self.moves.len() && self.work < EFFORT {
            let here = self.whereabouts[position];
            failed_at.retain(|&(_, earlier)| position - earlier < least_cut);
            if failed_at.iter().all(|&(whereabouts, _)| whereabouts != here) {
                if self.cut(&game, position, least_cut) {
                    continue;
                }
                failed_at.push((here, position));
            }
            self.work += self.tester.replay(&mut game, &self.moves[position]).unwrap_or_default();
            position += 1;
        }
    }

    /// Drops the longest run of moves from `position` on that it finds needless. Says whether there was one.
    fn cut(&mut self, game: &T::Game, position: usize, least_cut: usize) -> bool {
        let returns = |&end: &usize| self.whereabouts.get(end).is_none_or(|&own| own == self.whereabouts[position]);
        let ends: Vec<usize> = (position + least_cut..=self.moves.len()).filter(returns).collect();
        let mut count = ends.len();
        while count > 0 && self.work < EFFORT {
            let end = ends[count - 1];
            if let Some(whereabouts) = self.try_from(game, end) {
                self.moves.drain(position..end);
                self.whereabouts.splice(position.., whereabouts);
                return true;
            }
            // The cut to the very end seldom works, so the one before it is always tried.
            let is_dense = count == ends.len() || least_cut == 1 && count <= SHORT_CUTS;
            count = if is_dense { count - 1 } else { count / 2 };
        }
        false
    }

    /// Makes the moves from `first` on. If they show the find, gives the whereabouts before each.
    fn try_from(&mut self, game: &T::Game, first: usize) -> Option<Vec<u64>> {
        const WORK_OF_A_COPY: u64 = 50;
        let mut game = game.clone();
        let mut whereabouts = Vec::new();
        self.work += WORK_OF_A_COPY;
        for chosen in &self.moves[first..] {
            whereabouts.push(self.tester.whereabouts(&game));
            self.work += self.tester.replay(&mut game, chosen)?;
        }
        (self.shows_find)(&mut game).then_some(whereabouts)
    }
}
