//! Pixels for those who need no atlas.

use image::RgbaImage;
use rayon::prelude::*;

use super::decode::Job;
use crate::diagnostic::{Finding, Findings};
use crate::world::{ImageFile, Sprite};

/// A sprite's frames, untrimmed and in order; none if its source is unknown.
/// [`Animation::steps`](crate::world::Animation::steps) says which of them an animation shows.
pub fn sprite_frames(sprite: &Sprite) -> Result<Vec<RgbaImage>, Box<Finding>> {
    let mut frames = Vec::new();
    for job in sprite.source.iter().flat_map(Job::all_of) {
        job.run(|view| frames.push(view.to_image()))?;
    }
    Ok(frames)
}

/// Reports the images whose pixels do not decode.
pub fn decoding_faults(images: &[&ImageFile]) -> Findings {
    let faults: Vec<_> = images.par_iter().filter_map(|image| Job::whole(image).run(|_| {}).err()).collect();
    faults.into_iter().map(|fault| *fault).collect()
}
