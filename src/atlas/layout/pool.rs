//! The boxes that are still to be placed, indexed so that the best one for a gap is found in logarithmic time.

use rustc_hash::FxHashMap;

use super::Size;

/// Boxes grouped by size: those of one *kind* are interchangeable.
pub struct Kinds {
    /// By width, then by falling height.
    pub sizes: Vec<Size>,
    /// The boxes of each kind, in their given order, so that the frames of an animation end up side by side.
    pub members: Vec<Vec<usize>>,
    by_width: Lanes,
    by_height: Lanes,
}

/// Kinds that share the length of one side, by the falling length of the other.
struct Lanes {
    /// For each length, its run in `entries`.
    runs: FxHashMap<u32, (u32, u32)>,
    /// The other side's length, and the kind.
    entries: Vec<(u32, u32)>,
    /// Where each kind is in `entries`.
    places: Vec<u32>,
}

impl Kinds {
    pub fn new(sizes: &[Size], boxes: &[usize]) -> Kinds {
        let mut sorted = boxes.to_vec();
        sorted.sort_unstable_by_key(|&index| (sizes[index].w, !sizes[index].h, index));
        let members: Vec<Vec<usize>> = sorted.chunk_by(|&a, &b| sizes[a] == sizes[b]).map(<[_]>::to_vec).collect();
        let sizes: Vec<Size> = members.iter().map(|kind| sizes[kind[0]]).collect();
        let by_width = Lanes::new(sizes.iter().map(|size| (size.w, size.h)));
        let by_height = Lanes::new(sizes.iter().map(|size| (size.h, size.w)));
        Kinds { sizes, members, by_width, by_height }
    }
}

impl Lanes {
    fn new(sides: impl Iterator<Item = (u32, u32)>) -> Lanes {
        let mut sorted: Vec<_> = sides.zip(0..).collect();
        sorted.sort_unstable_by_key(|&((shared, other), _)| (shared, !other));
        let mut runs = FxHashMap::default();
        let mut places = vec![0; sorted.len()];
        for (place, &((shared, _), kind)) in (0..).zip(&sorted) {
            runs.entry(shared).or_insert((place, place)).1 += 1;
            places[kind as usize] = place;
        }
        Lanes { runs, entries: sorted.into_iter().map(|((_, other), kind)| (other, kind)).collect(), places }
    }

    /// The longest kind left whose shared side is `shared` and whose other side is at most `most`.
    fn longest(&self, next_left: &mut [u32], shared: u32, most: u32) -> Option<usize> {
        let &(start, end) = self.runs.get(&shared)?;
        let run = &self.entries[start as usize..end as usize];
        let mut place = start as usize + run.partition_point(|&(other, _)| other > most);
        while next_left[place] as usize != place {
            next_left[place] = next_left[next_left[place] as usize];
            place = next_left[place] as usize;
        }
        (place < end as usize).then(|| self.entries[place].1 as usize)
    }
}

pub struct Pool<'a> {
    pub kinds: &'a Kinds,
    /// The kinds, in the order in which they should be placed.
    order: &'a [usize],
    ranks: Vec<usize>,
    taken: Vec<usize>,
    pub left: usize,
    /// A binary tree over `order`. Each node has the least width and the least height left below it.
    least: Vec<Size>,
    /// Skip pointers, as in a union-find. From any place in a lane, they lead to the next kind that is not used up.
    next_by_width: Vec<u32>,
    next_by_height: Vec<u32>,
}

const NONE_LEFT: Size = Size { w: u32::MAX, h: u32::MAX };

impl<'a> Pool<'a> {
    pub fn new(kinds: &'a Kinds, order: &'a [usize]) -> Pool<'a> {
        let leaves = order.len().next_power_of_two();
        let mut least = vec![NONE_LEFT; 2 * leaves];
        let mut ranks = vec![0; order.len()];
        for (rank, &kind) in order.iter().enumerate() {
            least[leaves + rank] = kinds.sizes[kind];
            ranks[kind] = rank;
        }
        for node in (1..leaves).rev() {
            least[node] = least[2 * node].min(least[2 * node + 1]);
        }
        let places: Vec<u32> = (0..=order.len() as u32).collect();
        let taken = vec![0; order.len()];
        let left = kinds.members.iter().map(Vec::len).sum();
        Pool { kinds, order, ranks, taken, left, least, next_by_width: places.clone(), next_by_height: places }
    }

    /// The least width and the least height of the boxes that are left.
    pub fn smallest(&self) -> Size {
        self.least[1]
    }

    /// The first kind in `order` that has a box left and fits.
    pub fn first_within(&self, room: Size) -> Option<usize> {
        let leaves = self.least.len() / 2;
        let mut node = 1;
        loop {
            if !self.least[node].fits(room) {
                // On to the next subtree to the right.
                node = (node >> node.trailing_ones()) + 1;
                if node == 1 {
                    return None;
                }
            } else if node >= leaves {
                return Some(self.order[node - leaves]);
            } else {
                node *= 2;
            }
        }
    }

    pub fn tallest_of_width(&mut self, room: Size) -> Option<usize> {
        self.kinds.by_width.longest(&mut self.next_by_width, room.w, room.h)
    }

    pub fn widest_of_height(&mut self, room: Size) -> Option<usize> {
        self.kinds.by_height.longest(&mut self.next_by_height, room.h, room.w)
    }

    /// Takes out the next box of a kind.
    pub fn take(&mut self, kind: usize) -> usize {
        let members = &self.kinds.members[kind];
        self.taken[kind] += 1;
        self.left -= 1;
        if self.taken[kind] == members.len() {
            self.next_by_width[self.kinds.by_width.places[kind] as usize] += 1;
            self.next_by_height[self.kinds.by_height.places[kind] as usize] += 1;
            let mut node = self.least.len() / 2 + self.ranks[kind];
            let mut least = NONE_LEFT;
            while node > 0 && self.least[node] != least {
                self.least[node] = least;
                least = least.min(self.least[node ^ 1]);
                node /= 2;
            }
        }
        members[self.taken[kind] - 1]
    }
}
