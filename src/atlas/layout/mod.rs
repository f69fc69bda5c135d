//! Places boxes on as few and as small pages as it can find. Knows nothing of pixels.
//!
//! A box is a frame with its extrusion and with the gap to its right and below it. The gap may hang over the page's
//! edge, so the boxes have a little more room than the page has pixels.

mod paging;
mod pool;
mod search;
mod skyline;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use paging::Paging;
use search::Search;
use skyline::Filling;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Size {
    pub w: u32,
    pub h: u32,
}

impl Size {
    pub fn area(self) -> u64 {
        u64::from(self.w) * u64::from(self.h)
    }

    pub fn turned(self) -> Size {
        Size { w: self.h, h: self.w }
    }

    pub fn fits(self, room: Size) -> bool {
        self.w <= room.w && self.h <= room.h
    }

    fn min(self, other: Size) -> Size {
        Size { w: self.w.min(other.w), h: self.h.min(other.h) }
    }

    fn max(self, other: Size) -> Size {
        Size { w: self.w.max(other.w), h: self.h.max(other.h) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placed {
    /// Which box.
    pub index: usize,
    pub x: u32,
    pub y: u32,
}

#[derive(Debug, PartialEq)]
pub struct Page {
    /// In pixels.
    pub size: Size,
    pub placed: Vec<Placed>,
}

/// What a page may be.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// The longest side in pixels. A power of two, if the sides must be.
    pub side: u32,
    pub gap: u32,
    pub power_of_two: bool,
}

impl Bounds {
    fn room(self) -> Size {
        Size { w: self.side + self.gap, h: self.side + self.gap }
    }

    fn powers_of_two(self) -> impl Iterator<Item = u32> {
        (0..=self.side.ilog2()).map(move |power| (1 << power) + self.gap)
    }

    /// The page for boxes that reach so far.
    fn page(self, used: Size) -> Size {
        let [w, h] = [used.w, used.h].map(|length| length.saturating_sub(self.gap).max(1));
        if self.power_of_two { Size { w: w.next_power_of_two(), h: h.next_power_of_two() } } else { Size { w, h } }
    }

    /// A page's area with its overhang, which keeps a thin strip from winning by the gaps that it saves, and a
    /// little more the farther it is from a square.
    fn cost(self, used: Size) -> u64 {
        let page = self.page(used);
        let area = if self.power_of_two { page.area() } else { used.area() };
        self.cost_of_area(area) + area * u64::from(page.w.abs_diff(page.h)) / u64::from(page.w.min(page.h))
    }

    fn cost_of_area(self, area: u64) -> u64 {
        area << 9
    }

    /// The most height with which boxes in a room of this width would need a page no larger than `used` does.
    fn height_to_beat(self, used: Size, width: u32) -> u32 {
        if self.power_of_two {
            return self.page(used).h / 2 + self.gap;
        }
        (used.area() / u64::from(width)).min(self.room().h.into()) as u32
    }

    fn finish(self, filling: Filling) -> Page {
        Page { size: self.page(filling.used), placed: filling.placed }
    }
}

/// Every box must fit a page by itself.
pub struct Layout<'a> {
    pub sizes: &'a [Size],
    pub bounds: Bounds,
    /// About how many boxes to place in all while looking for smaller pages.
    pub effort: usize,
}

impl Layout<'_> {
    /// All boxes on one page, if that can be done. There must be a box.
    pub fn one_page(&self) -> Option<Page> {
        let boxes: Vec<usize> = (0..self.sizes.len()).collect();
        Search::new(self.sizes, &boxes, self.bounds).smallest(self.effort).map(|filling| self.bounds.finish(filling))
    }

    /// Whether these boxes can be put on one page.
    pub fn holds(&self, boxes: &[usize]) -> bool {
        Paging { sizes: self.sizes, bounds: self.bounds }.holds(boxes)
    }

    /// Keeps each group on one page where it fits on one.
    pub fn several_pages(&self, groups: &[Vec<usize>]) -> Vec<Page> {
        let boxes: Vec<usize> = (0..self.sizes.len()).collect();
        let pages = Paging { sizes: self.sizes, bounds: self.bounds }.pages(&boxes, groups);
        pages.into_par_iter().map(|page| self.bounds.finish(self.shrink(page))).collect()
    }

    fn shrink(&self, page: Filling) -> Filling {
        let boxes: Vec<usize> = page.placed.iter().map(|placed| placed.index).collect();
        let effort = self.effort / self.sizes.len() * boxes.len();
        let smaller = Search::new(self.sizes, &boxes, self.bounds).smallest(effort);
        smaller.filter(|smaller| self.bounds.cost(smaller.used) < self.bounds.cost(page.used)).unwrap_or(page)
    }
}
