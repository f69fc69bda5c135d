//! A layer's cells, kept as runs of equal values: most layers are nearly empty or nearly uniform.

use super::{Area, Gid};
use crate::script::Tile;

/// A rectangle of a layer: all of it, or one chunk of an infinite map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    pub area: Area,
    /// Row by row.
    pub cells: Runs,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Runs {
    runs: Vec<(Gid, u32)>,
    len: u64,
}

impl Runs {
    /// The limits keep a layer far below 2^32 cells.
    #[inline]
    pub fn push(&mut self, value: Gid, count: u32) {
        self.len += u64::from(count);
        match self.runs.last_mut() {
            Some((last, length)) if *last == value => *length += count,
            _ => self.runs.push((value, count)),
        }
    }

    /// How many cells there are.
    pub fn len(&self) -> u64 {
        self.len
    }
}

impl FromIterator<u32> for Runs {
    fn from_iter<I: IntoIterator<Item = u32>>(values: I) -> Runs {
        let mut runs = Runs::default();
        for value in values {
            runs.push(Gid(value), 1);
        }
        runs
    }
}

impl Patch {
    /// The cells whose value is `wanted`, as pieces of rows. Cells past the area are left out.
    pub fn strips(&self, mut wanted: impl FnMut(Gid) -> bool) -> impl Iterator<Item = (Area, Gid)> {
        let area = self.area;
        let width = u64::from(self.area.width);
        let mut next = 0;
        let placed = self.cells.runs.iter().filter_map(move |&(value, length)| {
            let start = next;
            next += u64::from(length);
            wanted(value).then_some((value, start, next.min(area.cells())))
        });
        placed.flat_map(move |(value, mut start, end)| {
            std::iter::from_fn(move || {
                (start < end).then(|| {
                    let (x, y) = (start % width, start / width);
                    let length = (end - start).min(width - x);
                    start += length;
                    (Area::new(Tile::new(area.at.x + x as i32, area.at.y + y as i32), length as u32, 1), value)
                })
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_breaks_at_the_end_of_each_row_and_of_the_area() {
        let patch = Patch { area: Area::new(Tile::new(-1, 5), 3, 2), cells: Runs::from_iter([0, 7, 7, 7, 0, 9, 9]) };
        let strips: Vec<_> = patch.strips(|gid| gid.0 != 0).map(|(a, gid)| (a.at.x, a.at.y, a.width, gid.0)).collect();
        assert_eq!(strips, [(0, 5, 2, 7), (-1, 6, 1, 7), (1, 6, 1, 9)]);
    }
}
