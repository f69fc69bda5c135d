//! Gives every frame of a catalog its place on a page.
//!
//! Each group is laid out by itself, as a [`Batch`]. Its frames become [`Boxes`], one for each distinct picture, and
//! the [`layout`](super::layout) places those.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Options;
use super::catalog::Catalog;
use super::encode::{Canvas, Stamp};
use super::index::{self, Rotation, in_group};
use super::layout::{Bounds, Layout, Page, Size};
use super::picture::Picture;

/// How many boxes the layout places while it searches: some 20 ms of work, or a second when asked for more.
const EFFORT: usize = 100_000;
const GREAT_EFFORT: usize = 4_000_000;

/// With a `rotation`, frames may be turned that way.
pub fn place(catalog: &mut Catalog, options: &Options, rotation: Option<Rotation>) -> Vec<Canvas> {
    let settings = &options.settings;
    let mut canvases = Vec::new();
    for group in [None].into_iter().chain((0..settings.groups.len()).map(Some)) {
        let batch = Batch::of(catalog, group);
        if batch.frames.is_empty() {
            continue;
        }
        let Arrangement { boxes, pages } = batch.best_arrangement(options, rotation.is_some());
        let name = group.map(|group| settings.groups[group].name.value.as_str());
        let ending = if settings.webp { "webp" } else { "png" };
        let mut places = vec![(0, 0, 0); boxes.pictures.len()];
        for (number, page) in pages.iter().enumerate() {
            // Boxes that were kept apart but met on one page share a rectangle after all.
            let mut seen = FxHashMap::default();
            let mut stamps = Vec::new();
            for placed in &page.placed {
                let picture = &boxes.pictures[placed.index];
                places[placed.index] = *seen.entry(Arc::as_ptr(picture)).or_insert_with(|| {
                    let rotation = rotation.filter(|_| boxes.is_turned[placed.index]);
                    stamps.push((picture, placed, rotation));
                    (canvases.len(), placed.x + settings.extrude, placed.y + settings.extrude)
                });
            }
            let stamps = stamps.into_par_iter().map(|(picture, placed, rotation)| Stamp {
                picture: rotation.map_or_else(|| Arc::clone(picture), |rotation| Arc::new(picture.turned(rotation))),
                x: placed.x,
                y: placed.y,
            });
            canvases.push(Canvas::new(page.size, stamps.collect(), settings));
            catalog.index.pages.push(index::Page {
                image: in_group(name, &format!("atlas-{number}.{ending}")),
                w: page.size.w,
                h: page.size.h,
                group: name.map(str::to_owned),
            });
        }
        for (&frame, &number) in batch.frames.iter().zip(&boxes.of_frame) {
            let frame = &mut catalog.index.frames[frame];
            (frame.page, frame.x, frame.y) = places[number];
            frame.rotated = boxes.is_turned[number];
        }
    }
    catalog.index.rotation = rotation.filter(|_| catalog.index.frames.values().any(|frame| frame.rotated));
    canvases
}

/// The frames of one group. Below, a frame's number is its place in `frames`.
struct Batch {
    /// Where each is in the index.
    frames: Vec<usize>,
    pictures: Vec<Arc<Picture>>,
    /// Whether each is a nine-patch, which engines cannot draw from a turned frame.
    has_border: Vec<bool>,
    /// The frames of each animation that has some here.
    animations: Vec<Vec<usize>>,
}

/// The distinct pictures of a batch, and which of them each frame shows.
struct Boxes {
    pictures: Vec<Arc<Picture>>,
    is_turned: Vec<bool>,
    of_frame: Vec<usize>,
}

struct Arrangement {
    boxes: Boxes,
    pages: Vec<Page>,
}

impl Batch {
    fn of(catalog: &Catalog, group: Option<usize>) -> Batch {
        let index = &catalog.index;
        let frames: Vec<usize> =
            (0..index.frames.len()).filter(|&frame| catalog.frame_groups[frame] == group).collect();
        let number = |step: &index::Step| frames.binary_search(&index.frames.get_index_of(&step.frame)?).ok();
        let animations = index.animations.values().map(|each| Vec::from_iter(each.frames.iter().filter_map(number)));
        Batch {
            pictures: frames.iter().map(|&frame| Arc::clone(&catalog.pictures[frame])).collect(),
            has_border: frames.iter().map(|&frame| index.frames[frame].border.is_some()).collect(),
            animations: animations.filter(|frames| !frames.is_empty()).collect(),
            frames,
        }
    }

    /// Once all frames lie flat, more of them share a width or a height, and leave fewer gaps. That is used only if it
    /// takes less area than leaving them upright, and no more pages.
    fn best_arrangement(&self, options: &Options, may_turn: bool) -> Arrangement {
        if !may_turn {
            return self.arrange(options, false);
        }
        let (upright, flat) = rayon::join(|| self.arrange(options, false), || self.arrange(options, true));
        let area = |arrangement: &Arrangement| arrangement.pages.iter().map(|page| page.size.area()).sum::<u64>();
        if area(&flat) < area(&upright) && flat.pages.len() <= upright.pages.len() { flat } else { upright }
    }

    fn arrange(&self, options: &Options, lays_flat: bool) -> Arrangement {
        let settings = &options.settings;
        let margin = settings.padding + 2 * settings.extrude;
        let bounds =
            Bounds { side: options.longest_side(), gap: settings.padding, power_of_two: settings.power_of_two };
        let effort = if options.optimize { GREAT_EFFORT } else { EFFORT };
        let boxes = self.boxes(lays_flat, |_| None);
        let layout = Layout { sizes: &boxes.sizes(margin), bounds, effort };
        if let Some(page) = layout.one_page() {
            return Arrangement { boxes, pages: vec![page] };
        }
        let Clusters { frames, copy_for } = self.cluster_animations(&boxes, &layout);
        let boxes = self.boxes(lays_flat, |frame| copy_for[frame]);
        let clusters: Vec<Vec<usize>> = frames.iter().map(|frames| boxes.of(frames)).collect();
        let pages = Layout { sizes: &boxes.sizes(margin), bounds, effort }.several_pages(&clusters);
        Arrangement { boxes, pages }
    }

    /// Frames share a box if they have the same picture, and `copy_for` gives the same for them.
    fn boxes(&self, lays_flat: bool, copy_for: impl Fn(usize) -> Option<usize>) -> Boxes {
        let with_border = self.pictures.iter().zip(&self.has_border).filter(|(_, has_border)| **has_border);
        let upright: FxHashSet<_> = with_border.map(|(picture, _)| Arc::as_ptr(picture)).collect();
        let mut boxes = Boxes { pictures: Vec::new(), is_turned: Vec::new(), of_frame: Vec::new() };
        let mut numbers = FxHashMap::default();
        for (frame, picture) in self.pictures.iter().enumerate() {
            let number = *numbers.entry((Arc::as_ptr(picture), copy_for(frame))).or_insert(boxes.pictures.len());
            if number == boxes.pictures.len() {
                let is_tall = picture.size.h > picture.size.w;
                boxes.is_turned.push(lays_flat && is_tall && !upright.contains(&Arc::as_ptr(picture)));
                boxes.pictures.push(Arc::clone(picture));
            }
            boxes.of_frame.push(number);
        }
        boxes
    }

    /// Animations that share a picture go on one page. Where that is too much for a page, each gets its own copy of the
    /// picture instead, as it always does of the blank pixel that stands for an empty frame.
    fn cluster_animations(&self, boxes: &Boxes, layout: &Layout) -> Clusters {
        let is_blank = |frame: usize| self.pictures[frame].pixels == [[0; 4]];

        // A frame has one place, so the animations that show it cannot be parted.
        let mut by_frame = UnionFind::new(self.frames.len());
        for pair in self.animations.iter().flat_map(|frames| frames.windows(2)) {
            by_frame.union(pair[0], pair[1]);
        }
        let mut by_picture = by_frame.clone();
        let mut first_use = vec![None; boxes.pictures.len()];
        for &frame in self.animations.iter().flatten().filter(|&&frame| !is_blank(frame)) {
            by_picture.union(frame, *first_use[boxes.of_frame[frame]].get_or_insert(frame));
        }
        let mut tied = IndexMap::<usize, Vec<Vec<usize>>>::new();
        for frames in &self.animations {
            tied.entry(by_picture.find_mut(frames[0])).or_default().push(frames.clone());
        }

        let mut clusters = Clusters { frames: Vec::new(), copy_for: vec![None; self.frames.len()] };
        for animations in tied.into_values() {
            let all = animations.concat();
            let fits = layout.holds(&boxes.of(&all));
            for &frame in all.iter().filter(|&&frame| !fits || is_blank(frame)) {
                clusters.copy_for[frame] = Some(if fits { all[0] } else { by_frame.find_mut(frame) });
            }
            clusters.frames.extend(if fits { vec![all] } else { animations });
        }
        clusters
    }
}

/// Frames that are to stay on one page.
struct Clusters {
    frames: Vec<Vec<usize>>,
    /// For each frame whose picture is copied: one frame of the cluster that the copy is for.
    copy_for: Vec<Option<usize>>,
}

impl Boxes {
    /// The distinct boxes of some frames.
    fn of(&self, frames: &[usize]) -> Vec<usize> {
        Vec::from_iter(frames.iter().map(|&frame| self.of_frame[frame]).collect::<BTreeSet<_>>())
    }

    fn sizes(&self, margin: u32) -> Vec<Size> {
        let size = |(picture, &is_turned): (&Arc<Picture>, &bool)| {
            let Size { w, h } = if is_turned { picture.size.turned() } else { picture.size };
            Size { w: w + margin, h: h + margin }
        };
        self.pictures.iter().zip(&self.is_turned).map(size).collect()
    }
}
