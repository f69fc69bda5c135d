//! Gives every frame of a catalog its place on a page.

use std::sync::Arc;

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
    fn new(catalog: &Catalog, kin: impl Fn(usize) -> usize) -> Boxes {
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
    let boxes = Boxes::new(catalog, |_| 0);
    if boxes.pictures.is_empty() {
        return (boxes, Vec::new());
    }
    if let Some(page) = (Layout { sizes: &boxes.sizes(margin), bounds, effort }).one_page() {
        return (boxes, vec![page]);
    }
    let frames = &catalog.index.frames;
    let frames_of = |animation: &index::Animation| -> Vec<usize> {
        animation.frames.iter().filter_map(|step| frames.get_index_of(&step.frame)).collect()
    };
    let animations: Vec<Vec<usize>> = catalog.index.animations.values().map(frames_of).collect();
    // One blank pixel would tie together all animations that have an empty frame, so each has its own.
    let mut kin = vec![0; frames.len()];
    for (number, animation) in animations.iter().enumerate() {
        for &frame in animation.iter().filter(|&&frame| catalog.pictures[frame].pixels == [[0; 4]]) {
            kin[frame] = number + 1;
        }
    }
    let boxes = Boxes::new(catalog, |frame| kin[frame]);
    let groups: Vec<Vec<usize>> =
        animations.iter().map(|frames| frames.iter().map(|&frame| boxes.of_frame[frame]).collect()).collect();
    let pages = Layout { sizes: &boxes.sizes(margin), bounds, effort }.several_pages(&groups);
    (boxes, pages)
}
