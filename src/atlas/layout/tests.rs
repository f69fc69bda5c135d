//! Tests that any layout is sound, and that usual ones are tight.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::search::Dice;
use super::*;

const ROOMY: Bounds = Bounds { side: 4096, gap: 2, power_of_two: false };

fn lay_out(sizes: &[Size], groups: &[Vec<usize>], bounds: Bounds) -> Vec<Page> {
    let layout = Layout { sizes, bounds, effort: 4000 };
    layout.one_page().map_or_else(|| layout.several_pages(groups), |page| vec![page])
}

fn random_sizes(count: usize, least: usize, most: usize) -> Vec<Size> {
    let mut dice = Dice(7);
    let mut side = || (least + dice.below(most - least + 1)) as u32;
    (0..count).map(|_| Size { w: side(), h: side() }).collect()
}

/// Gives the page of each box.
fn assert_sound(pages: &[Page], sizes: &[Size], bounds: Bounds) -> Vec<usize> {
    let mut page_of = vec![None; sizes.len()];
    for (number, Page { size, placed }) in pages.iter().enumerate() {
        assert!(!placed.is_empty() && size.w.max(size.h) <= bounds.side);
        assert!(!bounds.power_of_two || size.w.is_power_of_two() && size.h.is_power_of_two());
        let end = |at: &Placed| (at.x + sizes[at.index].w, at.y + sizes[at.index].h);
        for (count, a) in placed.iter().enumerate() {
            assert_eq!(page_of[a.index].replace(number), None, "placed twice");
            assert!(end(a).0 <= size.w + bounds.gap && end(a).1 <= size.h + bounds.gap, "{a:?} leaves the page");
            let is_apart = |b: &Placed| end(a).0 <= b.x || end(b).0 <= a.x || end(a).1 <= b.y || end(b).1 <= a.y;
            assert!(placed[..count].iter().all(is_apart), "{a:?} overlaps");
        }
    }
    page_of.into_iter().map(|page| page.expect("every box is placed")).collect()
}

fn waste(sizes: &[Size], bounds: Bounds) -> f64 {
    let pages = lay_out(sizes, &[], bounds);
    assert_sound(&pages, sizes, bounds);
    let area = |page: &Page| Size { w: page.size.w + bounds.gap, h: page.size.h + bounds.gap }.area();
    pages.iter().map(area).sum::<u64>() as f64 / sizes.iter().map(|size| size.area()).sum::<u64>() as f64 - 1.0
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_layout_is_sound(
        frames in prop::collection::vec((1..=32u32, 1..=32u32), 1..60),
        groups in prop::collection::vec(prop::collection::vec(0..60usize, 1..8), 0..12),
        side in prop_oneof![Just(32u32), Just(64), Just(256)],
        gap in 0..4u32,
        power_of_two: bool,
    ) {
        let sizes: Vec<Size> = frames.iter().map(|&(w, h)| Size { w: w + gap, h: h + gap }).collect();
        let groups: Vec<Vec<usize>> = groups.iter().map(|group| group.iter().map(|at| at % sizes.len()).collect()).collect();
        let bounds = Bounds { side, gap, power_of_two };
        assert_sound(&lay_out(&sizes, &groups, bounds), &sizes, bounds);
    }
}

#[test]
fn layouts_are_tight() {
    assert_eq!(waste(&[Size { w: 18, h: 18 }; 144], ROOMY), 0.0);
    assert!(waste(&random_sizes(12, 6, 50), ROOMY) < 0.12);
    assert!(waste(&random_sizes(1500, 6, 50), ROOMY) < 0.015);
    assert!(waste(&[random_sizes(10, 100, 400), random_sizes(800, 4, 30)].concat(), ROOMY) < 0.03);
    assert!(waste(&random_sizes(1500, 6, 50), Bounds { side: 400, ..ROOMY }) < 0.03);
}

#[test]
fn frames_can_fill_a_page_to_its_edge() {
    let pages = lay_out(&[Size { w: 33, h: 33 }; 4], &[], Bounds { side: 64, gap: 2, power_of_two: true });
    assert_eq!(pages.iter().map(|page| page.size).collect::<Vec<_>>(), [Size { w: 64, h: 64 }]);
}

#[test]
fn groups_that_fit_a_page_stay_on_one() {
    let (sizes, bounds) = (random_sizes(400, 6, 30), Bounds { side: 128, ..ROOMY });
    let boxes: Vec<usize> = (0..sizes.len()).collect();
    let mut groups: Vec<Vec<usize>> = boxes[..300].chunks(6).map(<[_]>::to_vec).collect();
    // One that ties two others together, and one that is too large to keep.
    groups.extend([vec![0, 299], boxes[200..].to_vec()]);
    let pages = lay_out(&sizes, &groups, bounds);
    let page_of = assert_sound(&pages, &sizes, bounds);
    assert!(groups[..51].iter().all(|group| group.iter().all(|&at| page_of[at] == page_of[group[0]])));
    assert!(pages.len() <= 9, "{} pages", pages.len());
}
