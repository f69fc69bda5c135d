//! Fills one rectangle from a pool of boxes: it takes the lowest gap, and gives it the box that suits it best.
//!
//! A box suits a gap if it is just as wide, or if its far edge lines up with a neighbour's, as both keep the outline
//! simple. Here "low" means a small `y`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::pool::Pool;
use super::{Placed, Size};

/// How eagerly a box that suits a gap is taken ahead of its turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Eagerness {
    /// Never: the pool's order decides.
    InOrder,
    /// If it is as wide as the gap.
    Width,
    /// Also if it is as high as the gap's wall.
    WidthAndHeight,
}

/// What became of a rectangle.
#[derive(Clone, Debug, Default)]
pub struct Filling {
    pub placed: Vec<Placed>,
    /// The extent of the boxes.
    pub used: Size,
    /// The gaps that stayed empty: x, y and size.
    pub holes: Vec<(u32, u32, Size)>,
}

/// A level stretch of the outline, in a doubly linked list. One with no width has been absorbed.
#[derive(Clone, Copy)]
struct Ledge {
    x: u32,
    y: u32,
    w: u32,
    before: usize,
    after: usize,
}

/// The index of the ledge that stands for both sides of the rectangle.
const WALL: usize = 0;

struct Skyline {
    ledges: Vec<Ledge>,
    /// By `y` and then `x`. Entries that no longer match their ledge are skipped.
    lowest: BinaryHeap<Reverse<(u32, u32, u32)>>,
}

/// Places boxes until the pool is empty or none fits.
pub fn fill(pool: &mut Pool, room: Size, eagerness: Eagerness) -> Filling {
    let mut skyline = Skyline::new(room);
    let mut filling = Filling::default();
    while let Some(index) = skyline.pop_lowest().filter(|&index| skyline.ledges[index].y < room.h) {
        let gap = skyline.ledges[index];
        let walls = (skyline.ledges[gap.before].y - gap.y, skyline.ledges[gap.after].y - gap.y);
        let Some((kind, at_left)) = choose(pool, Size { w: gap.w, h: room.h - gap.y }, walls, eagerness) else {
            let hole = Size { w: gap.w, h: walls.0.min(walls.1) };
            filling.holes.push((gap.x, gap.y, hole));
            skyline.raise(index, hole, true);
            continue;
        };
        let size = pool.kinds.sizes[kind];
        let x = skyline.raise(index, size, at_left);
        filling.placed.push(Placed { index: pool.take(kind), x, y: gap.y });
        filling.used = filling.used.max(Size { w: x + size.w, h: gap.y + size.h });
    }
    filling
}

/// The kind for a gap, and whether it goes to the left end. `walls` are the heights of the gap's two sides.
fn choose(pool: &mut Pool, room: Size, walls: (u32, u32), eagerness: Eagerness) -> Option<(usize, bool)> {
    let sizes = &pool.kinds.sizes;
    let first = pool.first_within(room)?;
    let (high, low) = (walls.0.max(walls.1), walls.0.min(walls.1));
    let at_left = walls.0 >= walls.1;
    if eagerness == Eagerness::InOrder {
        return Some((first, at_left));
    }
    if let Some(tallest) = pool.tallest_of_width(room) {
        let mut flush = |h| pool.tallest_of_width(Size { h, ..room }).filter(|&kind| sizes[kind].h == h);
        return Some((flush(high).or_else(|| flush(low)).unwrap_or(tallest), at_left));
    }
    // What is left of the gap should still take the narrowest box.
    let spare = Size { w: room.w - pool.smallest().w, ..room };
    if eagerness == Eagerness::WidthAndHeight {
        for (h, at_left) in [(high, at_left), (low, !at_left)] {
            if let Some(kind) = pool.widest_of_height(Size { h, ..spare }) {
                return Some((kind, at_left));
            }
        }
    }
    Some((first, at_left))
}

impl Skyline {
    fn new(room: Size) -> Skyline {
        let wall = Ledge { x: 0, y: room.h, w: 0, before: 1, after: 1 };
        let floor = Ledge { x: 0, y: 0, w: room.w, before: WALL, after: WALL };
        Skyline { ledges: vec![wall, floor], lowest: BinaryHeap::from([Reverse((0, 0, 1))]) }
    }

    fn pop_lowest(&mut self) -> Option<usize> {
        let is_current = |ledge: &Ledge, y| ledge.w > 0 && ledge.y == y;
        std::iter::from_fn(|| self.lowest.pop())
            .find(|&Reverse((y, _, index))| is_current(&self.ledges[index as usize], y))
            .map(|Reverse((_, _, index))| index as usize)
    }

    fn queue(&mut self, index: usize) {
        self.lowest.push(Reverse((self.ledges[index].y, self.ledges[index].x, index as u32)));
    }

    /// Puts a box on one end of a ledge, and gives its `x`.
    fn raise(&mut self, index: usize, size: Size, at_left: bool) -> u32 {
        let mut top = index;
        let whole = self.ledges[index].w;
        if size.w < whole {
            let right = self.split(index, if at_left { size.w } else { whole - size.w });
            let rest;
            (top, rest) = if at_left { (index, right) } else { (right, index) };
            self.queue(rest);
        }
        self.ledges[top].y += size.h;
        let Ledge { x, before, .. } = self.ledges[top];
        self.absorb_next(top);
        if !self.absorb_next(before) {
            self.queue(top);
        }
        x
    }

    /// Cuts a ledge after `width`, and gives the right part.
    fn split(&mut self, index: usize, width: u32) -> usize {
        let ledge = self.ledges[index];
        let right = self.ledges.len();
        self.ledges.push(Ledge { x: ledge.x + width, w: ledge.w - width, before: index, ..ledge });
        self.ledges[index] = Ledge { w: width, after: right, ..ledge };
        self.ledges[ledge.after].before = right;
        right
    }

    /// Joins a ledge and the next, if they are level.
    fn absorb_next(&mut self, index: usize) -> bool {
        let after = self.ledges[index].after;
        let next = self.ledges[after];
        let is_level = index != WALL && after != WALL && next.y == self.ledges[index].y;
        if is_level {
            self.ledges[index].w += next.w;
            self.ledges[index].after = next.after;
            self.ledges[next.after].before = index;
            self.ledges[after].w = 0;
        }
        is_level
    }
}
