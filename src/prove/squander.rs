//! Looks for a softlock by real play, where the sets grow too large to work back from the end.
//!
//! That happens where money is finite, since the sets must then tell every sum of coins apart. But
//! the worst case is plain: do all that there is to do, and waste the proceeds just before a way on.
//! Nothing here has to be sound, as a state counts as stuck only once a search from it says so.

use std::cmp::Ordering;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::diagram::Index;
use super::model::{DEAD, PointId, WON};
use super::search::{Plan, Search, Stop};
use super::turn::{Position, Turn};
use crate::engine::Cell;

/// Each turn keeps a whole state, so a plan may not grow without end.
const MOST_TURNS: usize = 10_000;

type Located<'p> = (&'p Position, &'p (PointId, Vec<Index>));

/// A plan that ends with its step of no return, and the turns that would have won instead.
pub struct Squandering<'a> {
    pub plan: Plan<'a>,
    pub rescue: Vec<Turn>,
}

/// What a turn does.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    /// At most the player's place and health change.
    Move,
    Earn,
    Waste,
    /// Something other than health and money changes.
    Progress,
    /// There is no way back, or the game is won.
    Depart,
}

impl<'a> Search<'a, '_> {
    /// `None` unless it finds both a way to win and a way to get stuck.
    pub fn squander(&mut self) -> Result<Option<Squandering<'a>>, Stop> {
        let Some((win, departures)) = self.play_thoroughly() else { return self.check().map(|()| None) };
        for &departure in departures.iter().rev() {
            let mut plan = Plan { start: win.start, turns: win.turns[..departure].to_vec() };
            let mut seen = FxHashSet::default();
            while plan.turns.len() < MOST_TURNS
                && let Some(turns) = self.seek(plan.end(), &[Change::Waste], &mut seen)
            {
                plan.turns.extend(turns);
            }
            if self.is_hopeless(plan.end())? {
                // The departure itself leads to a win, so the step of no return comes after it.
                let (mut hopeful, mut hopeless) = (departure, plan.turns.len());
                while hopeless - hopeful > 1 {
                    let middle = hopeful.midpoint(hopeless);
                    *if self.is_hopeless(plan.after(middle))? { &mut hopeless } else { &mut hopeful } = middle;
                }
                plan.turns.truncate(hopeless);
                return Ok(Some(Squandering { plan, rescue: win.turns[departure..].to_vec() }));
            }
        }
        Ok(None)
    }

    fn is_hopeless(&mut self, position: &Position) -> Result<bool, Stop> {
        // From a state that is not stuck, the search may be as large as the one that was given up.
        let ahead = self.readily_reached_from(position).unwrap_or_default();
        self.check().map(|()| ahead.iter().any(|set| !set.is_empty()) && ahead[WON].is_empty() && self.halt().is_none())
    }

    /// Wins, if leaving each part of the game only once nothing is left to do there wins. Also gives where each departure begins.
    fn play_thoroughly(&self) -> Option<(Plan<'a>, Vec<usize>)> {
        let (mut plan, mut departures, mut seen) =
            (Plan { start: &self.starts[0], turns: Vec::new() }, Vec::new(), FxHashSet::default());
        while self.locate(plan.end())?.0 != WON {
            let turns = self.seek(plan.end(), &[Change::Earn, Change::Progress], &mut seen).or_else(|| {
                departures.push(plan.turns.len());
                self.seek(plan.end(), &[Change::Depart], &mut seen)
            });
            plan.turns.extend(turns.filter(|_| plan.turns.len() < MOST_TURNS)?);
        }
        Some((plan, departures))
    }

    /// The moves to the nearest turn of a wanted kind, and that turn as often as it stays so.
    /// Money runs out by itself; any other turn must lead to a state that is not `seen` yet.
    fn seek(
        &self,
        from: &Position,
        wanted: &[Change],
        seen: &mut FxHashSet<(PointId, Vec<Index>)>,
    ) -> Option<Vec<Turn>> {
        let mut attempt = |position: &Position, before: &(PointId, Vec<Index>), deed| {
            let turn = self.turns(position, deed).next()?;
            let after = self.locate(&turn.after).filter(|after| after.0 != DEAD)?;
            let (point, change) = (after.0, self.change((position, before), (&turn.after, &after)));
            let is_found = wanted.contains(&change) && (change == Change::Waste || seen.insert(after));
            (is_found || change == Change::Move).then_some((turn, point, is_found))
        };
        let mut reached: IndexMap<PointId, Option<(usize, Turn)>> = IndexMap::from([(self.locate(from)?.0, None)]);
        for here in 0.. {
            let (&point, last) = reached.get_index(here).filter(|_| self.check().is_ok())?;
            let position = last.as_ref().map_or(from, |(_, turn)| &turn.after).clone();
            let before = self.locate(&position)?;
            for &deed in &self.model.deeds[point] {
                let Some((turn, next, is_found)) = attempt(&position, &before, deed) else { continue };
                if !is_found {
                    reached.entry(next).or_insert(Some((here, turn)));
                    continue;
                }
                let way = std::iter::successors(reached[here].as_ref(), |(earlier, _)| reached[*earlier].as_ref());
                let mut turns: Vec<Turn> = std::iter::once(&turn).chain(way.map(|(_, turn)| turn)).cloned().collect();
                turns.reverse();
                while let Some(now) = turns.last().map(|turn| &turn.after).filter(|_| turns.len() < MOST_TURNS)
                    && let Some(before) = self.locate(now).filter(|located| located.0 == point)
                    && let Some((again, _, true)) = attempt(now, &before, deed)
                {
                    turns.push(again);
                }
                return Some(turns);
            }
        }
        None
    }

    fn change(&self, (from, before): Located, (to, after): Located) -> Change {
        let (layout, resources) = (&self.sketch.layout, self.sketch.layout.resources as usize);
        let currencies =
            layout.columns[..resources].iter().map(|column| column.cell).filter(|&cell| cell != Cell::Health);
        let money =
            |position: &Position| currencies.clone().map(|cell| position.facts.number(cell)).collect::<Vec<_>>();
        match money(to).cmp(&money(from)) {
            _ if !self.leads_back(before.0, after.0) => Change::Depart,
            _ if after.1[resources..] != before.1[resources..] => Change::Progress,
            Ordering::Greater => Change::Earn,
            Ordering::Less => Change::Waste,
            Ordering::Equal => Change::Move,
        }
    }
}
