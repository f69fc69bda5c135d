//! Finds what is to be packed, and cuts it into trimmed frames on all cores.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::decode::Job;
use super::layout::Size;
use super::picture::{Gallery, Picture, View};
use super::{Options, Stage, groups, scale};
use crate::diagnostic::{Code, FileId, Findings, Span};
use crate::import::FileKind;
use crate::import::image::LONGEST_SIDE;
use crate::project::{PathGlobs, Project};
use crate::world::{ImageFile, Sprite, SpriteSource};

/// The frames of one sprite, or the one frame of a loose image.
pub struct FrameSet<'a> {
    pub name: String,
    pub span: Span,
    /// `None` for a loose image.
    pub sprite: Option<&'a Sprite>,
    pub frames: Vec<Cut>,
    /// Its place among the settings' groups.
    pub group: Option<usize>,
    /// It is packed only because every image is, so the atlas can do without it.
    pub is_optional: bool,
}

/// One frame, trimmed.
pub struct Cut {
    /// The whole frame, as it was drawn.
    pub unscaled: Size,
    /// The whole frame, at the atlas's scale.
    pub source: Size,
    /// Where the part that is kept lies in the source.
    pub offset: (u32, u32),
    pub size: Size,
    /// Nothing of it can be seen.
    pub blank: bool,
    /// `None` if it is too large for a page, or was only measured.
    pub(super) picture: Option<Arc<Picture>>,
}

impl FrameSet<'_> {
    pub fn frame_name(&self, index: usize) -> String {
        if self.sprite.is_some() { format!("{}/{index}", self.name) } else { self.name.clone() }
    }
}

pub(super) struct LooseImage {
    image: Arc<ImageFile>,
    is_optional: bool,
}

pub(super) struct Cutter<'a> {
    pub project: &'a Project,
    pub options: &'a Options<'a>,
    /// With none, frames are only measured.
    pub gallery: Option<Gallery>,
}

impl Cutter<'_> {
    /// Sprites by id, and then loose images by path. What cannot be decoded is reported and left out.
    pub fn cut<'w>(&self, sprites: &[&'w Sprite], loose: &[LooseImage], findings: &mut Findings) -> Vec<FrameSet<'w>> {
        let mut sets = Vec::new();
        let mut jobs = Vec::new();
        for &sprite in sprites {
            let Some(source) = &sprite.source else { continue };
            jobs.extend(Job::all_of(source).into_iter().map(|job| (sets.len(), job)));
            sets.push(FrameSet {
                name: sprite.id.clone(),
                span: sprite.span,
                sprite: Some(sprite),
                frames: Vec::new(),
                group: None,
                is_optional: false,
            });
        }
        for &LooseImage { ref image, is_optional } in loose {
            jobs.push((sets.len(), Job::whole(image)));
            sets.push(FrameSet {
                name: image.name_without_ending(),
                span: Span::whole_file(image.file),
                sprite: None,
                frames: Vec::new(),
                group: None,
                is_optional,
            });
        }
        groups::assign(&mut sets, self.project, self.options, findings);
        (self.options.progress)(Stage::Reading, jobs.len());
        let cut = |&(set, job): &(usize, Job)| {
            let may_trim = !sets[set].sprite.is_some_and(is_nine_patch);
            let mut frames = Vec::new();
            let result = job.run_scaled(self.options.scale, |view| frames.push(self.scale_and_trim(view, may_trim)));
            (self.options.progress)(Stage::Step, 1);
            (set, result.map(|()| frames))
        };
        let mut broken = vec![false; sets.len()];
        for (set, result) in jobs.par_iter().with_max_len(16).map(cut).collect::<Vec<_>>() {
            match result {
                Ok(frames) if sets[set].frames.is_empty() => sets[set].frames = frames,
                Ok(frames) => sets[set].frames.extend(frames),
                Err(fault) => {
                    findings.push(*fault);
                    broken[set] = true;
                }
            }
        }
        sets.into_iter().zip(broken).filter_map(|(set, broken)| (!broken).then_some(set)).collect()
    }

    fn scale_and_trim(&self, view: View, may_trim: bool) -> Cut {
        let size = scale::scaled_size(view.size, self.options.scale);
        if size == view.size {
            return self.trim(view, may_trim);
        }
        // No image may be larger, and so no page. Scaling it would only use up memory.
        if size.w.max(size.h) > LONGEST_SIDE {
            return Cut { unscaled: view.size, source: size, offset: (0, 0), size, blank: false, picture: None };
        }
        let image =
            if self.options.settings.pixel_art { scale::nearest(view, size) } else { scale::smooth(view, size) };
        Cut { unscaled: view.size, ..self.trim(View::whole(&image), may_trim) }
    }

    fn trim(&self, view: View, may_trim: bool) -> Cut {
        let visible = view.trimmed();
        let kept = match visible {
            _ if !(may_trim && self.options.settings.trim) => view,
            Some(visible) => visible,
            // Engines take an empty rectangle for an error, or for the whole page.
            None => View { size: Size { w: 1, h: 1 }, ..view },
        };
        let gallery = self.gallery.as_ref().filter(|_| self.options.fits(kept.size));
        Cut {
            unscaled: view.size,
            source: view.size,
            offset: (kept.x - view.x, kept.y - view.y),
            size: kept.size,
            blank: visible.is_none(),
            picture: gallery.map(|gallery| gallery.keep(kept, self.options.settings.bleed)),
        }
    }

    /// The loose images to pack: those that the settings or the command name and, under `every_image`, all that no
    /// sprite uses.
    pub fn loose_images(&self, findings: &mut Findings) -> Vec<LooseImage> {
        let project = self.project;
        let globs = PathGlobs::new(&self.options.settings.images, findings);
        let sprites = project.world.sprites.values().filter(|sprite| !sprite.is_loose_image());
        let used: FxHashSet<FileId> = sprites.flat_map(Sprite::images).map(|image| image.file).collect();
        let is_named = |name: &str| project.part.as_deref() == Some(name);
        let wanted = |name: &&str| self.options.every_image || globs.matches(name) || is_named(name);
        let has_manifest = project.world.settings.manifest.is_some();
        let is_optional = |name: &str| !(is_named(name) || has_manifest && globs.matches(name));
        let names: Vec<&str> =
            project.found_of(FileKind::Image).filter(wanted).filter(|name| project.is_in_focus(name)).collect();
        let images = names.par_iter().filter_map(|name| project.files.image(name));
        let images = images.filter(|image| !used.contains(&image.file) || globs.matches(&image.name));
        let images = images.map(|image| LooseImage { is_optional: is_optional(&image.name), image }).collect();
        for mut fault in project.files.findings() {
            // A fault in a tileset or a template is no reason not to pack.
            let Some(file) = project.files.sources().get(fault.span.file) else { continue };
            if !FileKind::Image.fits(&file.path) {
                continue;
            }
            // It is too large even to be read. Where something uses it, loading has reported that as an error.
            if fault.code == Code::FileLimit && is_optional(&file.path) && !project.findings.contains(&fault) {
                fault.message += "; it is left out of the atlas";
                fault.lower();
            }
            findings.push(fault);
        }
        images
    }
}

/// A nine-patch is never trimmed, as engines measure its borders on the packed rectangle.
fn is_nine_patch(sprite: &Sprite) -> bool {
    match &sprite.source {
        Some(SpriteSource::Layered(layered)) => {
            layered.slices.iter().flat_map(|slice| &slice.keys).any(|key| key.border.is_some())
        }
        _ => sprite.border.is_some(),
    }
}
