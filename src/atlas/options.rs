//! What the caller may choose about an atlas.

use super::Export;
use super::layout::Size;
use crate::project::Project;
use crate::world::AtlasSettings;

#[derive(Clone)]
pub struct Options<'a> {
    pub settings: AtlasSettings,
    /// Beside those that the settings name.
    pub exports: Vec<Export>,
    /// Packs every image that no sprite uses, beside those that the settings name.
    pub every_image: bool,
    /// Only a part of the project is packed, so a group may well be empty.
    pub is_partial: bool,
    /// If set, numbered loose frames become animations of this speed.
    pub numbered_fps: Option<f32>,
    /// Spends longer for smaller pages and files.
    pub optimize: bool,
    /// What the frames of this atlas are scaled by: 1, but for the variants that [`Options::variants`] gives.
    pub scale: f32,
    /// Is told of each stage with the number of its steps, and of steps as they are done, from any thread.
    pub progress: &'a (dyn Fn(Stage, usize) + Sync),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Reading,
    Placing,
    Encoding,
    /// Progress within the stage that was last begun.
    Step,
}

impl Options<'_> {
    /// What the manifest says. With no manifest, every image is packed.
    pub fn of(project: &Project) -> Options<'static> {
        let world = &project.world;
        Options {
            settings: world.settings.atlas.clone(),
            exports: Vec::new(),
            every_image: world.settings.manifest.is_none() || world.settings.atlas.every_image,
            is_partial: project.focus.is_some(),
            numbered_fps: None,
            optimize: false,
            scale: 1.0,
            progress: &|_, _| {},
        }
    }

    /// The options of each scaled atlas that the settings ask for, the smallest first.
    pub fn variants(&self) -> Vec<Self> {
        let mut scales: Vec<f32> = self.settings.scales.iter().copied().filter(|&scale| scale != 1.0).collect();
        scales.sort_by(f32::total_cmp);
        scales.dedup();
        scales.into_iter().map(|scale| Options { scale, ..self.clone() }).collect()
    }

    /// The most pixels that a side of a page can have.
    pub fn longest_side(&self) -> u32 {
        let most = self.settings.max_size.max(1);
        if self.settings.power_of_two { 1 << most.ilog2() } else { most }
    }

    /// Whether a trimmed frame of this size fits a page.
    pub fn fits(&self, size: Size) -> bool {
        size.w.max(size.h) + 2 * self.settings.extrude <= self.longest_side()
    }
}
