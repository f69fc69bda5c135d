//! Looks for the smallest page that holds a set of boxes.
//!
//! Every strategy is tried at a spread of widths, and the best tries are then varied. The effort is counted in boxes
//! placed, never in time, so the result is the same on any machine.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::pool::{Kinds, Pool};
use super::skyline::{Eagerness, Filling, fill};
use super::{Bounds, Size};
use crate::world::next_random;

/// The orders to take boxes in: the greatest key first.
const ORDERS: [fn(Size) -> (u64, u32); 4] = [
    |size| (size.h.into(), size.w),
    |size| (size.area(), size.h),
    |size| (size.w.into(), size.h),
    |size| (size.w.max(size.h).into(), size.w.min(size.h)),
];

/// An index into [`ORDERS`] and an eagerness, the likeliest to win first.
const STRATEGIES: [(usize, Eagerness); 8] = [
    (0, Eagerness::Width),
    (1, Eagerness::WidthAndHeight),
    (3, Eagerness::Width),
    (0, Eagerness::InOrder),
    (2, Eagerness::WidthAndHeight),
    (0, Eagerness::WidthAndHeight),
    (1, Eagerness::Width),
    (1, Eagerness::InOrder),
];

/// How many of the first tries are varied further, side by side.
const CLIMBERS: usize = 4;

pub fn ordered(kinds: &Kinds, order: usize) -> Vec<usize> {
    let mut ordered: Vec<usize> = (0..kinds.sizes.len()).collect();
    ordered.sort_by_key(|&kind| Reverse(ORDERS[order](kinds.sizes[kind])));
    ordered
}

#[derive(Clone)]
struct Try {
    order: Vec<usize>,
    eagerness: Eagerness,
    width: u32,
    filling: Filling,
    /// The area that found no place, and then the page's cost.
    score: (u64, u64),
}

pub struct Search<'a> {
    kinds: Kinds,
    orders: [Vec<usize>; ORDERS.len()],
    sizes: &'a [Size],
    bounds: Bounds,
    count: usize,
    area: u64,
    largest: Size,
}

impl<'a> Search<'a> {
    pub fn new(sizes: &'a [Size], boxes: &[usize], bounds: Bounds) -> Search<'a> {
        let kinds = Kinds::new(sizes, boxes);
        let orders = std::array::from_fn(|order| ordered(&kinds, order));
        let area = boxes.iter().map(|&index| sizes[index].area()).sum();
        let largest = kinds.sizes.iter().copied().fold(Size::default(), Size::max);
        Search { kinds, orders, sizes, bounds, count: boxes.len(), area, largest }
    }

    /// Any way to put all boxes on a page of the greatest size.
    pub fn any_fit(&self) -> Option<Filling> {
        let room = self.bounds.room();
        let strategies = if self.area <= room.area() { &STRATEGIES[..4] } else { &[] };
        let mut tries = strategies.iter().map(|&(order, eager)| self.attempt(self.orders[order].clone(), eager, room));
        tries.find(|tried| tried.score.0 == 0).map(|tried| tried.filling)
    }

    /// The smallest page that is found by placing about `effort` boxes in all.
    pub fn smallest(&self, effort: usize) -> Option<Filling> {
        let room = self.bounds.room();
        if self.area > room.area() {
            return None;
        }
        let tries = (effort / self.count.max(1)).clamp(2 * STRATEGIES.len(), 40 * self.count.max(1));
        let widths = self.widths((tries / 2 / STRATEGIES.len()).clamp(1, 64));
        let first: Vec<_> = widths.iter().flat_map(|&width| STRATEGIES.map(|strategy| (width, strategy))).collect();
        let attempt = |&(w, (order, eagerness)): &(u32, (usize, _))| {
            self.attempt(self.orders[order].clone(), eagerness, Size { w, ..room })
        };
        let mut best: Vec<Try> = first.par_iter().map(attempt).collect();
        best.sort_by_key(|tried| tried.score);
        best.truncate(CLIMBERS);
        let steps = if self.kinds.sizes.len() == 1 { 0 } else { tries.saturating_sub(first.len()) / CLIMBERS };
        let climbed: Vec<Try> =
            best.into_par_iter().enumerate().map(|(seed, start)| self.climb(start, steps, Dice(seed as u64))).collect();
        climbed.into_iter().min_by_key(|tried| tried.score).filter(|best| best.score.0 == 0).map(|best| best.filling)
    }

    /// About `count` widths, around that of a square page.
    fn widths(&self, count: usize) -> Vec<u32> {
        let side = self.bounds.room().w;
        let narrowest = self.largest.w.max(self.area.div_ceil(side.into()) as u32);
        if self.bounds.power_of_two {
            return self.bounds.powers_of_two().filter(|&width| width >= narrowest).collect();
        }
        if self.kinds.sizes.len() == 1 {
            return Vec::from_iter(self.best_grid_width());
        }
        let square = self.area.isqrt() as u32;
        let from = (square * 2 / 3).max(narrowest + narrowest / 32 * u32::from(narrowest > self.largest.w)).min(side);
        let to = (from.max(square) * 3 / 2).max(2 * self.largest.w).min(side);
        let spread = (0..count as u32).map(|step| from + (to - from) * (2 * step + 1) / (2 * count as u32));
        let mut widths: Vec<u32> = spread.chain([side]).collect();
        if count > 2 {
            widths.push(self.largest.w.max(narrowest));
        }
        widths.sort_unstable();
        widths.dedup();
        widths
    }

    /// Equal boxes need no search.
    fn best_grid_width(&self) -> Option<u32> {
        let cell = self.largest;
        let count = self.count as u32;
        let room = self.bounds.room();
        let columns = (1..=count.min(room.w / cell.w)).filter(|&columns| count.div_ceil(columns) <= room.h / cell.h);
        let grids = columns.map(|columns| Size { w: columns * cell.w, h: count.div_ceil(columns) * cell.h });
        grids.min_by_key(|&grid| self.bounds.cost(grid)).map(|grid| grid.w)
    }

    fn attempt(&self, order: Vec<usize>, eagerness: Eagerness, room: Size) -> Try {
        let mut pool = Pool::new(&self.kinds, &order);
        let filling = fill(&mut pool, room, eagerness);
        let placed = || filling.placed.iter().map(|placed| self.sizes[placed.index].area()).sum::<u64>();
        let unplaced = if pool.left == 0 { 0 } else { self.area - placed() };
        Try { score: (unplaced, self.bounds.cost(filling.used)), order, eagerness, width: room.w, filling }
    }

    /// Keeps each random change that leaves the page no worse.
    fn climb(&self, mut best: Try, steps: usize, mut dice: Dice) -> Try {
        let side = self.bounds.room().w;
        let perfect = self.bounds.cost_of_area(self.area);
        for _ in 0..steps {
            if best.score <= (0, perfect) {
                break;
            }
            let mut order = best.order.clone();
            let mut room = Size { w: best.width, h: side };
            let change = dice.below(4);
            if change > 0 {
                // The first boxes shape the page, so they are moved most often.
                let reach = dice.below(order.len()) + 1;
                let (a, b) = (dice.below(reach), dice.below((2 * reach).min(order.len())));
                order.swap(a, b);
            }
            if change < 2 && !self.bounds.power_of_two {
                let reach = (self.largest.w.max(best.width / 8) >> dice.below(5)).max(1);
                let width = (best.filling.used.w + dice.below(2 * reach as usize + 1) as u32).saturating_sub(reach);
                room.w = width.clamp(self.largest.w, side);
            }
            if best.score.0 == 0 && dice.below(2) == 0 {
                // Limiting the height keeps tall boxes out of the last rows.
                room.h = self.bounds.height_to_beat(best.filling.used, room.w).clamp(self.largest.h, side);
            }
            let tried = self.attempt(order, best.eagerness, room);
            if tried.score <= best.score {
                best = tried;
            }
        }
        best
    }
}

pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, end: usize) -> usize {
        (next_random(&mut self.0) % end as u64) as usize
    }
}
