//! Shares boxes out among pages, keeping each group on one page where it fits on one.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::pool::{Kinds, Pool};
use super::search::{Search, ordered};
use super::skyline::{Eagerness, Filling, fill};
use super::{Bounds, Placed, Size};

/// A page is taken for full once so many single clusters have failed to join it.
const MOST_REFUSALS: usize = 8;

/// Boxes that stay together, and are known to fit on a page.
struct Cluster {
    boxes: Vec<usize>,
    area: u64,
}

pub struct Paging<'a> {
    pub sizes: &'a [Size],
    pub bounds: Bounds,
}

impl Paging<'_> {
    /// Clusters go first, the largest first; boxes of no group then fill the holes and the remaining pages.
    pub fn pages(&self, boxes: &[usize], groups: &[Vec<usize>]) -> Vec<Filling> {
        let (clusters, singles) = self.clusters(boxes, groups);
        let kinds = Kinds::new(self.sizes, &singles);
        let order = ordered(&kinds, 1);
        let mut singles = Pool::new(&kinds, &order);
        let mut waiting: BTreeSet<_> =
            clusters.iter().enumerate().map(|(index, cluster)| (Reverse(cluster.area), index)).collect();
        let mut pages = Vec::new();
        while !waiting.is_empty() || singles.left > 0 {
            let mut page = self.page_of_clusters(&clusters, &mut waiting);
            for (x, y, hole) in std::mem::take(&mut page.holes) {
                let inside = fill(&mut singles, hole, Eagerness::Width);
                if !inside.placed.is_empty() {
                    page.used = page.used.max(Size { w: x + inside.used.w, h: y + inside.used.h });
                }
                page.placed.extend(inside.placed.iter().map(|at| Placed { x: x + at.x, y: y + at.y, ..*at }));
            }
            pages.push(page);
        }
        pages
    }

    fn fit(&self, boxes: &[usize]) -> Option<Filling> {
        Search::new(self.sizes, boxes, self.bounds).any_fit()
    }

    fn area(&self, boxes: &[usize]) -> u64 {
        boxes.iter().map(|&index| self.sizes[index].area()).sum()
    }

    /// Joins groups that share a box, as long as the result fits on a page. Every cluster's boxes are sorted.
    fn clusters(&self, boxes: &[usize], groups: &[Vec<usize>]) -> (Vec<Cluster>, Vec<usize>) {
        let mut clusters: Vec<Vec<usize>> = Vec::new();
        let mut cluster_of: Vec<Option<usize>> = vec![None; self.sizes.len()];
        for group in groups {
            let group: BTreeSet<usize> = group.iter().copied().collect();
            let touched: BTreeSet<usize> = group.iter().filter_map(|&index| cluster_of[index]).collect();
            let fresh: Vec<usize> = group.into_iter().filter(|&index| cluster_of[index].is_none()).collect();
            if fresh.len() + touched.len() < 2 {
                continue;
            }
            let mut joined: Vec<usize> = touched.iter().flat_map(|&at| &clusters[at]).chain(&fresh).copied().collect();
            if !self.holds(&joined) {
                continue;
            }
            joined.sort_unstable();
            for at in touched {
                clusters[at] = Vec::new();
            }
            for &index in joined.iter() {
                cluster_of[index] = Some(clusters.len());
            }
            clusters.push(joined);
        }
        let kept = clusters.into_iter().filter(|boxes| !boxes.is_empty());
        let singles = boxes.iter().copied().filter(|&index| cluster_of[index].is_none()).collect();
        (kept.map(|boxes| Cluster { area: self.area(&boxes), boxes }).collect(), singles)
    }

    pub fn holds(&self, boxes: &[usize]) -> bool {
        self.grid_columns(boxes).is_some() || self.fit(boxes).is_some()
    }

    /// The cell and the columns of a grid of equal cells that holds the boxes, if a page has room for one.
    fn grid_columns(&self, boxes: &[usize]) -> Option<(Size, u32)> {
        let room = self.bounds.room();
        let cell = boxes.iter().map(|&index| self.sizes[index]).fold(Size { w: 1, h: 1 }, Size::max);
        let grid = Size { w: room.w / cell.w, h: room.h / cell.h };
        (boxes.len() as u64 <= grid.area()).then_some((cell, grid.w))
    }

    /// The boxes in that grid, for the rare cluster that fits no other way.
    fn in_grid(&self, boxes: &[usize]) -> Option<Filling> {
        let (cell, columns) = self.grid_columns(boxes)?;
        let place = |(at, &index): (u32, _)| Placed { index, x: at % columns * cell.w, y: at / columns * cell.h };
        let placed: Vec<Placed> = (0..).zip(boxes).map(place).collect();
        let ends = placed.iter().map(|at| Size { w: at.x + self.sizes[at.index].w, h: at.y + self.sizes[at.index].h });
        Some(Filling { used: ends.fold(Size::default(), Size::max), placed, holes: Vec::new() })
    }

    /// Adds clusters in batches, each worth a share of the room that is left; the share halves when a batch fails.
    fn page_of_clusters(&self, clusters: &[Cluster], waiting: &mut BTreeSet<(Reverse<u64>, usize)>) -> Filling {
        let room = self.bounds.room();
        let mut page = Filling { holes: vec![(0, 0, room)], ..Filling::default() };
        let mut boxes = Vec::new();
        let mut free = room.area();
        let mut share = free;
        let mut largest = free;
        let mut refusals = 0;
        while refusals < MOST_REFUSALS {
            let batch = take_batch(waiting, largest.min(free), share.min(free));
            let Some(&(Reverse(first_area), _)) = batch.first() else { break };
            let added = batch.iter().flat_map(|&(_, cluster)| &clusters[cluster].boxes);
            let tried: Vec<usize> = boxes.iter().chain(added).copied().collect();
            let batch_area: u64 = batch.iter().map(|&(Reverse(area), _)| area).sum();
            if let Some(filling) = self.fit(&tried).or_else(|| self.in_grid(&tried)) {
                page = filling;
                boxes = tried;
                free -= batch_area;
                share = share.min(free * 3 / 4);
                continue;
            }
            if batch.len() == 1 {
                largest = first_area * 2 / 3;
                refusals += 1;
            }
            share = if boxes.is_empty() { batch_area * 7 / 8 } else { batch_area / 2 };
            waiting.extend(batch);
        }
        page
    }
}

/// The largest cluster of at most `largest` pixels, and the next largest ones while all stay within `total`.
fn take_batch(
    waiting: &mut BTreeSet<(Reverse<u64>, usize)>,
    largest: u64,
    mut total: u64,
) -> Vec<(Reverse<u64>, usize)> {
    let mut batch = Vec::new();
    let mut most = largest;
    while let Some(&next) = waiting.range((Reverse(most), 0)..).next() {
        waiting.remove(&next);
        batch.push(next);
        total = total.saturating_sub(next.0.0);
        most = most.min(total);
    }
    batch
}
