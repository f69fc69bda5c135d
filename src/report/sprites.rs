//! Every sprite, with its animations playing. They run on style sheets alone.

use image::{RgbaImage, imageops};
use rayon::prelude::*;

use super::html::{Html, html};
use super::{Section, png};
use crate::atlas::sprite_frames;
use crate::diagnostic::{Error, counted};
use crate::output::OutputFile;
use crate::script::{Id, SpriteId};
use crate::world::{Animation, AnimationMode, AnimationStep, World};

/// Small frames are enlarged by a whole number to about this size, and larger ones than the next are shrunk.
const USUAL_SIDE: u32 = 64;
const LONGEST_SIDE: u32 = 256;
/// How long an animation that plays once rests on its last frame before it is shown again, in milliseconds.
const REST: u32 = 800;

/// A sprite's frames, in the cells of one picture.
struct Sheet {
    file: OutputFile,
    cell: (u32, u32),
    columns: u32,
    zoom: u32,
}

pub fn section(world: &World) -> Result<Section, Error> {
    let mut ids: Vec<_> = world.sprites.ids().iter().collect();
    ids.sort_by_key(|&id| &world.sprites[id].id);
    let cards: Vec<_> = ids.into_par_iter().filter_map(|id| card(world, id).transpose()).collect::<Result<_, _>>()?;
    let (cards, files): (Vec<Html>, Vec<OutputFile>) = cards.into_iter().unzip();
    let cards: Html = cards.into_iter().collect();
    Ok(Section {
        id: "sprites",
        title: "Sprites",
        switch: Some(html!(r#"<label><input type="checkbox" id="pause"> Pause</label>"#)),
        body: if cards.is_empty() { cards } else { html!(r#"<div class="sprites">{}</div>"#, cards) },
        files,
    })
}

/// `None` if it has no frames that can be read, which is among the faults.
fn card(world: &World, id: SpriteId) -> Result<Option<(Html, OutputFile)>, Error> {
    let sprite = &world.sprites[id];
    let (Some(source), Some(frames)) = (&sprite.source, sprite_frames(sprite).ok().filter(|frames| !frames.is_empty()))
    else {
        return Ok(None);
    };
    let (count, sheet) = (frames.len(), Sheet::of(frames, format!("sprites/{}.png", id.index() + 1))?);
    let reel = |(index, animation): (usize, &Animation)| {
        let name = format!("reel-{}-{index}", id.index());
        let (keyframes, milliseconds) = sheet.keyframes(&lap(animation.steps(source)?, animation.mode));
        let style = html!("<style>@keyframes {}{{{}}}</style>", name, keyframes);
        Some(html!("{}{}", style, sheet.figure(&animation.name, &format!("{name} {milliseconds}ms step-end infinite"))))
    };
    let mut reels: Html = world.animations_of(sprite).enumerate().filter_map(reel).collect();
    if reels.is_empty() {
        reels = sheet.figure("still", "none");
    }
    let card = html!(
        "<div class=\"card\"><h3>{} <small>{}</small></h3><div class=\"reels\">{}</div></div>\n",
        sprite.id,
        counted(count, "frame"),
        reels
    );
    Ok(Some((card, sheet.file)))
}

/// The steps until it repeats.
fn lap(mut steps: Vec<AnimationStep>, mode: AnimationMode) -> Vec<AnimationStep> {
    match mode {
        AnimationMode::Loop => {}
        AnimationMode::Once => steps.last_mut().into_iter().for_each(|last| last.ms = last.ms.saturating_add(REST)),
        AnimationMode::PingPong => {
            let way_back: Vec<_> = steps.iter().skip(1).rev().skip(1).copied().collect();
            steps.extend(way_back);
        }
    }
    steps
}

impl Sheet {
    fn of(mut frames: Vec<RgbaImage>, name: String) -> Result<Sheet, Error> {
        let largest = |frames: &[RgbaImage]| {
            frames.iter().fold((1, 1), |size, frame| (frame.width().max(size.0), frame.height().max(size.1)))
        };
        let shrink = largest(&frames).0.max(largest(&frames).1).div_ceil(LONGEST_SIDE);
        for frame in frames.iter_mut().filter(|_| shrink > 1) {
            *frame = imageops::thumbnail(frame, frame.width().div_ceil(shrink), frame.height().div_ceil(shrink));
        }
        let (cell, columns) = (largest(&frames), frames.len().isqrt() as u32);
        let mut picture = RgbaImage::new(cell.0 * columns, cell.1 * (frames.len() as u32).div_ceil(columns));
        for (index, frame) in (0_u32..).zip(&frames) {
            imageops::replace(
                &mut picture,
                frame,
                (index % columns * cell.0).into(),
                (index / columns * cell.1).into(),
            );
        }
        Ok(Sheet {
            file: png(name, &picture)?,
            cell,
            columns,
            zoom: (USUAL_SIDE / cell.0.min(cell.1).max(cell.0.max(cell.1) / 2)).max(1),
        })
    }

    /// With their whole length in milliseconds.
    fn keyframes(&self, steps: &[AnimationStep]) -> (String, u64) {
        let (length, mut time) = (steps.iter().map(|step| u64::from(step.ms)).sum::<u64>().max(1), 0);
        let keyframe = |step: &AnimationStep| {
            let (frame, percent) = (step.frame as u32, time as f64 / length as f64 * 100.0);
            time += u64::from(step.ms);
            let (x, y) = (frame % self.columns * self.cell.0, frame / self.columns * self.cell.1);
            format!("{percent:.3}%{{background-position:-{}px -{}px}}", x * self.zoom, y * self.zoom)
        };
        (steps.iter().map(keyframe).collect(), length)
    }

    fn figure(&self, caption: &str, animation: &str) -> Html {
        let (width, height) = (self.cell.0 * self.zoom, self.cell.1 * self.zoom);
        html!(
            "<figure><div><div class=\"reel\" style=\"width:{}px;height:{}px;background-image:url({});\
             background-size:{}px;animation:{}\"></div></div><figcaption>{}</figcaption></figure>",
            width,
            height,
            self.file.name,
            width * self.columns,
            animation,
            caption
        )
    }
}
