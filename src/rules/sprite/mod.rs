//! The `sprite` family: what is wrong with sheets, frames and animations.

mod empty_frame;
mod empty_group;
mod export;
mod frame_out_of_range;
mod missing_animation;
mod sheet_size;
mod too_large;

use rustc_hash::FxHashSet;

use super::Rule;
use crate::atlas::{self, FrameSet, Options};
use crate::diagnostic::{Finding, Findings, Span};
use crate::import::FileKind;
use crate::project::Project;
use crate::world::{Animation, ImageFile, Sprite, Tileset, World};

pub const RULES: &[Rule] = &[
    frame_out_of_range::RULE,
    too_large::RULE,
    sheet_size::RULE,
    empty_frame::RULE,
    missing_animation::RULE,
    empty_group::RULE,
    export::RULE,
];

/// Reports the faults that `pack` would, and the tilesets' images that cannot be decoded.
pub fn check(project: &Project, findings: &mut Findings) {
    // With no manifest, `pack` takes every image for a frame. `check` looks only at sprites.
    let options = Options::of(project);
    let options = Options { every_image: false, is_partial: options.is_partial || options.every_image, ..options };
    let sets = atlas::measure(project, &options, findings);
    judge(&project.world, &sets, &options, findings);
    // Only the largest variant can have a frame that is too large where the others have none.
    if let Some(largest) = options.variants().pop().filter(|largest| largest.scale > 1.0) {
        judge(&project.world, &atlas::measure(project, &largest, findings), &largest, findings);
    }
    missing_animation::check(&project.world, findings);
    findings.extend(atlas::decoding_faults(&tile_images(&project.world)));
}

/// The images of all tilesets, once each. Loading reads only their headers, and so misses one that is cut short.
fn tile_images(world: &World) -> Vec<&ImageFile> {
    let mut tilesets: Vec<&Tileset> =
        world.maps.values().flat_map(|map| &map.art.tilesets).map(|(_, tileset)| &**tileset).collect();
    let mut seen = FxHashSet::default();
    tilesets.retain(|&tileset| seen.insert(std::ptr::from_ref(tileset)));
    let images = tilesets
        .into_iter()
        .flat_map(|tileset| tileset.image.iter().chain(tileset.collection.values().map(|tile| &tile.image)));
    let mut seen = FxHashSet::default();
    images.map(|image| &**image).filter(|image| seen.insert(image.file)).collect()
}

/// Runs the rules on frames that are already cut. `pack` calls this as its [`atlas::Judge`].
pub fn judge(world: &World, sets: &[FrameSet], options: &Options, findings: &mut Findings) {
    if options.scale == 1.0 {
        sheet_size::check(world, findings);
        frame_out_of_range::check(world, findings);
        empty_frame::check(world, sets, findings);
        empty_group::check(world, sets, options, findings);
    }
    // With the manifest broken, the page's size is unknown.
    if !world.gaps.settings {
        too_large::check(sets, options, findings);
    }
}

/// The faults of loading that bear on the atlas. A broken map or conversation does not keep it from being packed.
pub fn loading_findings(project: &Project) -> Findings {
    let uses_tables = project.world.sprites.values().any(|sprite| sprite.table.is_some());
    let matters = |finding: &&Finding| {
        let is_in_manifest = project.world.settings.manifest.is_some_and(|manifest| manifest.file == finding.span.file);
        let is_unreadable = finding.code.family() == "file";
        match FileKind::at(finding.span, project.files.sources()) {
            Some(FileKind::RonSprite | FileKind::Aseprite | FileKind::Image) => true,
            Some(FileKind::Data) => is_unreadable && uses_tables,
            _ => is_unreadable && is_in_manifest,
        }
    };
    project.findings.iter().filter(matters).cloned().collect()
}

/// Where the sprite names its `table`, if the animation comes from there.
///
/// A fault is reported at that place, and not in the table, because the table may suit other sprites.
fn borrowed_at(sprite: &Sprite, animation: &Animation) -> Option<Span> {
    let is_own = sprite.animations.iter().any(|own| own.name == animation.name);
    sprite.table.as_ref().filter(|_| !is_own).map(|table| table.span)
}
