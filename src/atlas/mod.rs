//! Slices, trims, merges, lays out and encodes sprite atlases.
//!
//! Writes no files: [`pack`] gives them as bytes. The same project and options give the same bytes.

mod bleed;
mod catalog;
mod cut;
mod decode;
mod encode;
mod export;
mod groups;
pub mod index;
mod json;
mod layout;
mod options;
mod picture;
mod place;
mod preview;
mod scale;

pub use cut::FrameSet;
pub use export::Export;
pub use options::{Options, Stage};
pub use preview::{decoding_faults, sprite_frames};

use rayon::prelude::*;

use crate::diagnostic::Findings;
use crate::output::OutputFile;
use crate::project::Project;
use crate::world::{Sprite, World};
use catalog::Catalog;
use cut::Cutter;
use index::Index;

/// A packed atlas. What has a fault is left out of it, so it should be used only if its findings allow.
#[derive(Debug)]
pub struct Atlas {
    /// The pages, then `atlas.json`, then the exports; then the same for each scaled variant.
    pub files: Vec<OutputFile>,
    /// This and the figures below are those of the unscaled atlas.
    pub index: Index,
    /// The folder of each scaled variant, such as `@2x`.
    pub scaled_folders: Vec<String>,
    /// Those of packing, not those of loading the project.
    pub findings: Findings,
    pub loose_images: usize,
    pub distinct_frames: usize,
    /// The share of the pages that frames cover, with their extrusions and gaps.
    pub fill: f64,
}

/// Runs the `sprite` rules. It is passed in because `rules` depends on this folder, which therefore cannot call it.
pub type Judge = fn(&World, &[FrameSet], &Options, &mut Findings);

pub fn pack(project: &Project, options: &Options, judge: Judge) -> Atlas {
    let mut atlas = pack_at_one_scale(project, options, judge);
    for options in options.variants() {
        let variant = pack_at_one_scale(project, &options, judge);
        let folder = format!("@{}x", options.scale);
        for file in variant.files {
            atlas.files.push(OutputFile::new(format!("{folder}/{}", file.name), file.bytes));
        }
        atlas.findings.extend(variant.findings);
        atlas.scaled_folders.push(folder);
    }
    atlas
}

fn pack_at_one_scale(project: &Project, options: &Options, judge: Judge) -> Atlas {
    let mut findings = Findings::default();
    let cutter = Cutter { project, options, gallery: Some(picture::Gallery::default()) };
    let loose = cutter.loose_images(&mut findings);
    let sets = cutter.cut(&sprites(project), &loose, &mut findings);
    judge(&project.world, &sets, options, &mut findings);
    let mut catalog = Catalog::new(&project.world, &sets, options, &mut findings);

    (options.progress)(Stage::Placing, 0);
    let rotation = Export::shared_rotation(&project.world, options, &mut findings);
    let canvases = place::place(&mut catalog, options, rotation);

    (options.progress)(Stage::Encoding, canvases.len());
    let encode = |(canvas, page): (&encode::Canvas, &index::Page)| {
        let file = OutputFile::new(&page.image, canvas.encode(options));
        (options.progress)(Stage::Step, 1);
        file
    };
    let (mut files, tables): (Vec<_>, _) = rayon::join(
        || canvases.par_iter().zip(&catalog.index.pages).map(encode).collect(),
        || export::tables(&catalog, options, &mut findings),
    );
    files.extend(tables);

    let distinct_frames = canvases.iter().map(|canvas| canvas.stamps.len()).sum();
    Atlas {
        files,
        index: catalog.index,
        scaled_folders: Vec::new(),
        findings,
        loose_images: loose.len(),
        distinct_frames,
        fill: fill(&canvases, options),
    }
}

/// Decodes and trims every frame as [`pack`] does, but keeps no pixels.
pub fn measure<'a>(project: &'a Project, options: &Options, findings: &mut Findings) -> Vec<FrameSet<'a>> {
    Export::chosen(options, findings);
    let cutter = Cutter { project, options, gallery: None };
    cutter.cut(&sprites(project), &cutter.loose_images(findings), findings)
}

/// The sprites in the part of the project that was asked about, sorted by id. Of two with one id, only the first
/// counts.
fn sprites(project: &Project) -> Vec<&Sprite> {
    let sprites = &project.world.sprites;
    let is_asked = |sprite: &Sprite| {
        project.files.sources().get(sprite.span.file).is_some_and(|file| project.is_in_focus(&file.path))
    };
    let chosen = sprites.iter().filter(|&(id, sprite)| sprites.find(&sprite.id) == Some(id) && is_asked(sprite));
    let mut chosen: Vec<&Sprite> = chosen.map(|(_, sprite)| sprite).collect();
    chosen.sort_by_key(|sprite| &sprite.id);
    chosen
}

fn fill(canvases: &[encode::Canvas], options: &Options) -> f64 {
    let gap = options.settings.padding;
    let extrude = options.settings.extrude;
    let grown = |size: layout::Size, by: u32| f64::from(size.w + by) * f64::from(size.h + by);
    let stamps = canvases.iter().flat_map(|canvas| &canvas.stamps);
    let covered: f64 = stamps.map(|stamp| grown(stamp.picture.size, gap + 2 * extrude)).sum();
    covered / canvases.iter().map(|canvas| grown(canvas.size, gap)).sum::<f64>().max(1.0)
}
