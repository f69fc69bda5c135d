//! Gives every frame of a catalog its place on a page.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::Options;
use super::catalog::Catalog;
use super::encode::{Canvas, Stamp};
use super::index;
use super::layout::{Bounds, Layout, Page, Size};
use super::picture::Picture;

/// How many boxes the layout places while it searches: some 20 ms of work, or a second when asked for more.
const EFFORT: usize = 100_000;
const GREAT_EFFORT: usize = 4_000_000;

/// The distinct pictures, and which of them each frame shows.
struct Boxes {
    pictures: Vec<Arc<Picture>>,
    of_frame: Vec<usize>,
}

impl Boxes {
    /// Frames share a box if they have the same picture and the same `kin`.
    fn new(catalog: &Catalog, kin: impl Fn(usize) -> Option<usize>) -> Boxes {
        let (mut pictures, mut numbers) = (Vec::new(), FxHashMap::default());
        let number = |(frame, picture)| {
            *numbers.entry((Arc::as_ptr(picture), kin(frame))).or_insert_with(|| {
                pictures.push(Arc::clone(picture));
                pictures.len() - 1
            })
        };
        let of_frame = catalog.pictures.iter().enumerate().map(number).collect();
        Boxes { pictures, of_frame }
    }

    /// The distinct boxes of some frames.
    fn of(&self, frames: &[usize]) -> Vec<usize> {
        Vec::from_iter(frames.iter().map(|&frame| self.of_frame[frame]).collect::<BTreeSet<_>>())
    }

    fn sizes(&self, margin: u32) -> Vec<Size> {
        self.pictures.iter().map(|picture| Size { w: picture.size.w + margin, h: picture.size.h + margin }).collect()
    }
}

pub fn place(catalog: &mut Catalog, options: &Options) -> Vec<Canvas> {
    let (boxes, pages) = lay_out(catalog, options);
    let extrude = options.settings.extrude;
    let mut places = vec![(0, 0, 0); boxes.pictures.len()];
    let mut canvases = Vec::new();
    for (number, page) in pages.iter().enumerate() {
        // Boxes that were kept apart but met on one page share a rectangle after all.
        let mut seen = FxHashMap::default();
        let mut stamps = Vec::new();
        for placed in &page.placed {
            let picture = &boxes.pictures[placed.index];
            places[placed.index] = *seen.entry(Arc::as_ptr(picture)).or_insert_with(|| {
                stamps.push(Stamp { picture: Arc::clone(picture), x: placed.x, y: placed.y });
                (number, placed.x + extrude, placed.y + extrude)
            });
        }
        catalog.index.pages.push(index::Page { image: format!("atlas-{number}.png"), w: page.size.w, h: page.size.h });
        canvases.push(Canvas { size: page.size, extrude, stamps });
    }
    for (frame, &number) in catalog.index.frames.values_mut().zip(&boxes.of_frame) {
        (frame.page, frame.x, frame.y) = places[number];
    }
    canvases
}

fn lay_out(catalog: &Catalog, options: &Options) -> (Boxes, Vec<Page>) {
    let settings = &options.settings;
    let margin = settings.padding + 2 * settings.extrude;
    let bounds = Bounds { side: options.longest_side(), gap: settings.padding, power_of_two: settings.power_of_two };
    let effort = if options.optimize { GREAT_EFFORT } else { EFFORT };
    let boxes = Boxes::new(catalog, |_| None);
    if boxes.pictures.is_empty() {
        return (boxes, Vec::new());
    }
    let layout = Layout { sizes: &boxes.sizes(margin), bounds, effort };
    if let Some(page) = layout.one_page() {
        return (boxes, vec![page]);
    }
    let (groups, kin) = group_animations(catalog, &boxes, &layout);
    let boxes = Boxes::new(catalog, |frame| kin[frame]);
    let groups: Vec<Vec<usize>> = groups.iter().map(|frames| boxes.of(frames)).collect();
    let pages = Layout { sizes: &boxes.sizes(margin), bounds, effort }.several_pages(&groups);
    (boxes, pages)
}

/// The frames to keep on one page, and the kin of each frame.
///
/// Animations that share a picture go on one page. Where that is too much for a page, each gets its own copy of the
/// picture instead, as it always does of the blank pixel that stands for an empty frame.
fn group_animations(catalog: &Catalog, boxes: &Boxes, layout: &Layout) -> (Vec<Vec<usize>>, Vec<Option<usize>>) {
    let frames = &catalog.index.frames;
    let frames_of = |animation: &index::Animation| -> Vec<usize> {
        animation.frames.iter().filter_map(|step| frames.get_index_of(&step.frame)).collect()
    };
    let animations: Vec<Vec<usize>> = catalog.index.animations.values().map(frames_of).collect();
    let is_blank = |frame: usize| catalog.pictures[frame].pixels == [[0; 4]];

    // A frame has one place, so the animations that show it cannot be parted.
    let mut by_frame = UnionFind::new(frames.len());
    animations.iter().flat_map(|frames| frames.windows(2)).for_each(|pair| _ = by_frame.union(pair[0], pair[1]));
    let (mut by_picture, mut first_use) = (by_frame.clone(), vec![None; boxes.pictures.len()]);
    for &frame in animations.iter().flatten().filter(|&&frame| !is_blank(frame)) {
        by_picture.union(frame, *first_use[boxes.of_frame[frame]].get_or_insert(frame));
    }
    let mut tied = IndexMap::<usize, Vec<Vec<usize>>>::new();
    animations.into_iter().for_each(|frames| tied.entry(by_picture.find_mut(frames[0])).or_default().push(frames));

    let (mut groups, mut kin) = (Vec::new(), vec![None; frames.len()]);
    for animations in tied.into_values() {
        let all = animations.concat();
        let fits = layout.holds(&boxes.of(&all));
        for &frame in all.iter().filter(|&&frame| !fits || is_blank(frame)) {
            kin[frame] = Some(if fits { all[0] } else { by_frame.find_mut(frame) });
        }
        groups.extend(if fits { vec![all] } else { animations });
    }
    (groups, kin)
}
