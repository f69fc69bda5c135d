//! Lays a directed graph out in ranks, so that most edges run one way and few of them cross.
//!
//! Works along and across the flow, and leaves it to the caller which of them is x. An edge gets a
//! slot in each rank that it passes, which keeps it clear of the boxes; one slot holds its label.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;

const RANK_GAP: f32 = 22.0;
const SLOT_GAP: f32 = 14.0;
const SWEEPS: usize = 12;
/// Past this many slots a drawing helps nobody.
const MOST_SLOTS: usize = 60_000;

/// A size, or a place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extent {
    pub along: f32,
    pub across: f32,
}

/// Between two different boxes.
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub label: Extent,
}

pub struct Layout {
    pub size: Extent,
    /// The centre of each box.
    pub boxes: Vec<Extent>,
    pub routes: Vec<Route>,
}

pub struct Route {
    /// From the edge of one box to the edge of the other.
    pub points: Vec<Extent>,
    pub label: Extent,
}

#[derive(Default)]
struct Slot {
    rank: usize,
    size: Extent,
    centre: Extent,
    /// Its neighbours in the rank before, and in the rank after.
    neighbours: [Vec<usize>; 2],
}

/// `None` if the graph is too large to draw.
pub fn arrange(boxes: &[Extent], links: &[Link]) -> Option<Layout> {
    let rank_of = ranks(boxes.len(), links);
    if boxes.len() + links.iter().map(|link| rank_of[link.from].abs_diff(rank_of[link.to])).sum::<usize>() > MOST_SLOTS
    {
        return None;
    }
    let mut slots: Vec<_> =
        boxes.iter().zip(rank_of).map(|(&size, rank)| Slot { rank, size, ..Slot::default() }).collect();
    let chains: Vec<_> = links.iter().map(|link| thread(link, &mut slots)).collect();
    let mut rows = first_order(&slots);
    for sweep in 0..SWEEPS {
        untangle(&mut rows, &mut slots, sweep % 2);
    }
    for _ in 0..SWEEPS {
        rows.iter().chain(rows.iter().rev()).for_each(|row| straighten(row, &mut slots));
    }
    let size = spread(&rows, &mut slots);
    let routes = chains.iter().map(|chain| route(chain, &slots)).collect();
    Some(Layout { size, boxes: slots[..boxes.len()].iter().map(|slot| slot.centre).collect(), routes })
}

/// Boxes take the even ranks, and labels those between. A link that closes a cycle runs backward.
fn ranks(count: usize, links: &[Link]) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::from_edges(links.iter().map(|link| (link.from as u32, link.to as u32)));
    (graph.node_count()..count).for_each(|_| _ = graph.add_node(()));
    let (mut search, mut order) = (DfsPostOrder::empty(&graph), Vec::new());
    for root in graph.node_indices() {
        search.move_to(root);
        order.extend(std::iter::from_fn(|| search.next(&graph)));
    }
    let mut ranks: Vec<Option<usize>> = vec![None; count];
    let rank_of = |ranks: &[Option<usize>], node: NodeIndex| ranks[node.index()];
    for &node in order.iter().rev() {
        let deepest = graph.neighbors_undirected(node).filter_map(|other| rank_of(&ranks, other)).max();
        ranks[node.index()] = Some(deepest.map_or(0, |rank| rank + 2));
    }
    // A box that nothing leads to moves up to its nearest neighbour.
    for &node in &order {
        let nearest = graph.neighbors_undirected(node).filter_map(|other| rank_of(&ranks, other)).min();
        if nearest > rank_of(&ranks, node) {
            ranks[node.index()] = nearest.map(|rank| rank - 2);
        }
    }
    ranks.into_iter().flatten().collect()
}

/// Adds a link's slots, and lists them from box to box.
fn thread(link: &Link, slots: &mut Vec<Slot>) -> Vec<usize> {
    let backward = slots[link.from].rank > slots[link.to].rank;
    let (first, last) = if backward { (link.to, link.from) } else { (link.from, link.to) };
    let mut chain = vec![first];
    for rank in slots[first].rank + 1..slots[last].rank {
        chain.push(slots.len());
        slots.push(Slot { rank, ..Slot::default() });
    }
    chain.push(last);
    for pair in chain.windows(2) {
        slots[pair[0]].neighbours[1].push(pair[1]);
        slots[pair[1]].neighbours[0].push(pair[0]);
    }
    if backward {
        chain.reverse();
    }
    slots[chain[1]].size = link.label;
    chain
}

/// The slots of each rank, depth first, which keeps a tree or a separate part together.
fn first_order(slots: &[Slot]) -> Vec<Vec<usize>> {
    let mut rows = vec![Vec::new(); slots.iter().map(|slot| slot.rank + 1).max().unwrap_or(0)];
    let (mut placed, mut stack) = (vec![false; slots.len()], (0..slots.len()).rev().collect::<Vec<_>>());
    while let Some(slot) = stack.pop() {
        if !std::mem::replace(&mut placed[slot], true) {
            rows[slots[slot].rank].push(slot);
            stack.extend(slots[slot].neighbours.iter().flat_map(|side| side.iter().rev()));
        }
    }
    rows
}

fn mean_place<'a>(of: impl Iterator<Item = &'a usize>, slots: &[Slot]) -> Option<f32> {
    let (sum, count) = of.fold((0.0, 0.0), |(sum, count), &slot| (sum + slots[slot].centre.across, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// Sorts each rank by where its neighbours on one side are, starting from that side.
fn untangle(rows: &mut [Vec<usize>], slots: &mut [Slot], side: usize) {
    let count = rows.len();
    for rank in (0..count).map(|rank| if side == 0 { rank } else { count - 1 - rank }) {
        // A slot with no such neighbour stays beside the one before it.
        let mut key = f32::MIN;
        for &slot in &rows[rank] {
            key = mean_place(slots[slot].neighbours[side].iter(), slots).unwrap_or(key);
            slots[slot].centre.across = key;
        }
        rows[rank].sort_by(|&a, &b| slots[a].centre.across.total_cmp(&slots[b].centre.across));
        rows[rank].iter().enumerate().for_each(|(place, &slot)| slots[slot].centre.across = place as f32);
    }
}

/// Moves a rank's slots as near to their neighbours as their order and sizes allow, by pooling those that collide.
fn straighten(row: &[usize], slots: &mut [Slot]) {
    let (mut packed, mut end) = (Vec::new(), 0.0);
    // Runs of slots that touch, each with its wished-for shift from the packed places, and its length.
    let mut runs: Vec<(f32, usize)> = Vec::new();
    for slot in row.iter().map(|&slot| &slots[slot]) {
        let centre = end + slot.size.across / 2.0;
        end += slot.size.across + SLOT_GAP;
        packed.push(centre);
        let mut run = (mean_place(slot.neighbours.iter().flatten(), slots).unwrap_or(slot.centre.across) - centre, 1);
        while let Some(before) = runs.pop_if(|before| before.0 >= run.0) {
            let length = before.1 + run.1;
            run = ((before.0 * before.1 as f32 + run.0 * run.1 as f32) / length as f32, length);
        }
        runs.push(run);
    }
    let shifts = runs.into_iter().flat_map(|(shift, length)| std::iter::repeat_n(shift, length));
    for ((&slot, centre), shift) in row.iter().zip(packed).zip(shifts) {
        slots[slot].centre.across = centre + shift;
    }
}

/// Gives each rank its place along the flow, and moves the whole to the origin. Returns its size.
fn spread(rows: &[Vec<usize>], slots: &mut [Slot]) -> Extent {
    let least = slots.iter().map(|slot| slot.centre.across - slot.size.across / 2.0).fold(f32::MAX, f32::min);
    let (mut size, mut start) = (Extent::default(), 0.0);
    for row in rows {
        let depth = row.iter().map(|&slot| slots[slot].size.along).fold(0.0, f32::max);
        for &slot in row {
            let slot = &mut slots[slot];
            // An edge runs straight through the whole rank, and only bends between ranks.
            if slot.size == Extent::default() {
                slot.size.along = depth;
            }
            slot.centre = Extent { along: start + depth / 2.0, across: slot.centre.across - least };
            size.across = size.across.max(slot.centre.across + slot.size.across / 2.0);
        }
        size.along = start + depth;
        start = size.along + RANK_GAP;
    }
    size
}

fn route(chain: &[usize], slots: &[Slot]) -> Route {
    let mut points = Vec::new();
    for pair in chain.windows(2) {
        let (from, to) = (&slots[pair[0]], &slots[pair[1]]);
        points.extend([exit(from, to), exit(to, from)]);
    }
    points.dedup();
    Route { points, label: slots[chain[1]].centre }
}

/// Where an edge leaves a slot for its neighbour. Those of a box fan out over its side.
fn exit(slot: &Slot, toward: &Slot) -> Extent {
    let half = slot.size.along.copysign(toward.centre.along - slot.centre.along) / 2.0;
    let room = if slot.rank.is_multiple_of(2) { slot.size.across * 0.35 } else { 0.0 };
    let lean = ((toward.centre.across - slot.centre.across) * 0.3).clamp(-room, room);
    Extent { along: slot.centre.along + half, across: slot.centre.across + lean }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const BOX: Extent = Extent { along: 30.0, across: 80.0 };

    fn arranged(count: usize, pairs: &[(usize, usize)]) -> Layout {
        let links: Vec<_> = pairs.iter().map(|&(from, to)| Link { from, to, label: Extent::default() }).collect();
        arrange(&vec![BOX; count], &links).unwrap()
    }

    #[test]
    fn a_chain_runs_straight_and_forward() {
        let [b, c, a] = arranged(3, &[(2, 0), (0, 1)]).boxes[..] else { panic!() };
        assert!(a.along < b.along && b.along < c.along);
        assert!((a.across - c.across).abs() < 1.0);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(64) })]

        #[test]
        fn boxes_never_overlap_or_leave_the_drawing(mut pairs in prop::collection::vec((0..12_usize, 0..12_usize), 0..30)) {
            pairs.retain(|(from, to)| from != to);
            let Layout { boxes, size, .. } = arranged(12, &pairs);
            for (index, a) in boxes.iter().enumerate() {
                prop_assert!(a.across > 39.9 && a.across < size.across - 39.9 && a.along < size.along);
                for b in &boxes[..index] {
                    prop_assert!((a.along - b.along).abs() >= BOX.along || (a.across - b.across).abs() >= BOX.across);
                }
            }
        }
    }
}
