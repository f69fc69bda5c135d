//! Names every frame and animation, and remembers whose each is.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use indexmap::map::Entry;

use super::Options;
use super::cut::FrameSet;
use super::index::{Animation, Frame, Index, Mode, Step};
use super::layout::Size;
use super::picture::Picture;
use crate::diagnostic::{Code, Findings, Span};
use crate::import::ron::sprite::natural_order;
use crate::world::{Sprite, SpriteSource, Timing, World};

/// The index, with what is known of its entries beyond what is written.
#[derive(Default)]
pub struct Catalog<'a> {
    pub index: Index,
    /// For each frame of the index.
    pub pictures: Vec<Arc<Picture>>,
    pub frame_spans: Vec<Span>,
    /// A place among the settings' groups.
    pub frame_groups: Vec<Option<usize>>,
    /// For each animation of the index.
    pub animation_spans: Vec<Span>,
    /// Their frames and animations come first in the index; the rest are those of loose images.
    pub sprites: Vec<Owner<'a>>,
}

/// A sprite, and the places of its entries in the index.
pub struct Owner<'a> {
    pub sprite: &'a Sprite,
    pub frames: Range<usize>,
    pub animations: Range<usize>,
}

impl<'a> Catalog<'a> {
    /// The frames have no place on a page yet.
    pub fn new(world: &World, sets: &[FrameSet<'a>], options: &Options, findings: &mut Findings) -> Catalog<'a> {
        let mut catalog = Catalog::default();
        catalog.index.format = Index::FORMAT;
        catalog.index.scale = Some(options.scale).filter(|&scale| scale != 1.0);
        catalog.index.frames.reserve(sets.iter().map(|set| set.frames.len()).sum());
        for set in sets {
            let first_frame = catalog.index.frames.len();
            let first_animation = catalog.index.animations.len();
            catalog.add_frames(set, findings);
            if let Some(sprite) = set.sprite {
                catalog.add_animations(world, sprite, set, options, findings);
                let frames = first_frame..catalog.index.frames.len();
                let animations = first_animation..catalog.index.animations.len();
                catalog.sprites.push(Owner { sprite, frames, animations });
            }
        }
        if let Some(fps) = options.numbered_fps {
            catalog.add_numbered(Timing::Fps(fps).ms(0), findings);
        }
        catalog
    }

    pub fn loose_frames(&self) -> Range<usize> {
        self.sprites.last().map_or(0, |last| last.frames.end)..self.index.frames.len()
    }

    pub fn loose_animations(&self) -> Range<usize> {
        self.sprites.last().map_or(0, |last| last.animations.end)..self.index.animations.len()
    }

    fn add_frames(&mut self, set: &FrameSet, findings: &mut Findings) {
        for (number, cut) in set.frames.iter().enumerate() {
            let Some(picture) = &cut.picture else { continue };
            let Size { w, h } = cut.size;
            let (offset_x, offset_y) = cut.offset;
            let mut frame =
                Frame { w, h, offset_x, offset_y, source_w: cut.source.w, source_h: cut.source.h, ..Frame::default() };
            if let Some(sprite) = set.sprite {
                frame.annotate(sprite, number, cut.unscaled);
            }
            if let Some(scale) = self.index.scale {
                frame.scale_annotations(scale);
            }
            match self.index.frames.entry(set.frame_name(number)) {
                Entry::Occupied(first) => {
                    name_is_taken("a frame", first.key(), set.span, self.frame_spans[first.index()], findings)
                }
                Entry::Vacant(entry) => {
                    entry.insert(frame);
                    self.pictures.push(Arc::clone(picture));
                    self.frame_spans.push(set.span);
                    self.frame_groups.push(set.group);
                }
            }
        }
    }

    fn add_animations(
        &mut self,
        world: &World,
        sprite: &Sprite,
        set: &FrameSet,
        options: &Options,
        findings: &mut Findings,
    ) {
        let Some(source) = &sprite.source else { return };
        let step = |frame, ms| Step { frame: set.frame_name(frame), ms };
        for animation in world.animations_of(sprite) {
            let Some(steps) = animation.steps(source) else { continue };
            let frames = steps.iter().map(|each| step(each.frame, each.ms)).collect();
            let name = format!("{}/{}", sprite.id, animation.name);
            self.add_animation(name, Animation { mode: animation.mode.into(), frames }, animation.span, findings);
        }
        if let SpriteSource::Layered(layered) = source
            && options.numbered_fps.is_some()
            && sprite.animations.is_empty()
            && layered.frame_ms.len() > 1
        {
            let frames = layered.frame_ms.iter().enumerate().map(|(frame, &ms)| step(frame, ms)).collect();
            self.add_animation(
                format!("{}/default", sprite.id),
                Animation { mode: Mode::Loop, frames },
                sprite.span,
                findings,
            );
        }
    }

    /// One with a frame that could not be packed is left out; that frame has been reported.
    fn add_animation(&mut self, name: String, animation: Animation, span: Span, findings: &mut Findings) {
        if !animation.frames.iter().all(|step| self.index.frames.contains_key(&step.frame)) {
            return;
        }
        match self.index.animations.entry(name) {
            Entry::Occupied(first) => {
                name_is_taken("an animation", first.key(), span, self.animation_spans[first.index()], findings)
            }
            Entry::Vacant(entry) => {
                entry.insert(animation);
                self.animation_spans.push(span);
            }
        }
    }

    /// Two or more loose frames whose names differ only in a final number make an animation.
    fn add_numbered(&mut self, ms: u32, findings: &mut Findings) {
        let mut runs = BTreeMap::<String, Vec<(String, Span)>>::new();
        for (name, &span) in self.index.frames.keys().zip(&self.frame_spans).skip(self.loose_frames().start) {
            if let Some(stem) = without_number(name) {
                runs.entry(stem.to_owned()).or_default().push((name.clone(), span));
            }
        }
        for (name, mut frames) in runs.into_iter().filter(|(_, frames)| frames.len() > 1) {
            frames.sort_by(|a, b| natural_order(number_of(&a.0), number_of(&b.0)));
            let span = frames[0].1;
            let frames = frames.into_iter().map(|(frame, _)| Step { frame, ms }).collect();
            self.add_animation(name, Animation { mode: Mode::Loop, frames }, span, findings);
        }
    }
}

fn number_of(name: &str) -> &str {
    &name[name.trim_end_matches(|c: char| c.is_ascii_digit()).len()..]
}

/// `run_01` and `run.002` belong to `run`, and so does `run/3`.
fn without_number(name: &str) -> Option<&str> {
    let number = Some(number_of(name)).filter(|number| !number.is_empty())?;
    let stem = name.strip_suffix(number)?.trim_end_matches(['_', '.', '-', ' ']).trim_end_matches('/');
    Some(if stem.is_empty() { "default" } else { stem })
}

fn name_is_taken(what: &str, name: &str, span: Span, first: Span, findings: &mut Findings) {
    findings
        .add(Code::FileDuplicateId, span, format!("the atlas already has {what} named `{name}`"))
        .related(first, "the other comes from here")
        .help("rename one of the two; a loose image is named by its path, without the extension");
}

#[cfg(test)]
mod tests {
    use super::without_number;

    #[test]
    fn a_final_number_is_not_part_of_an_animations_name() {
        let stems = ["fx/run_01", "fx/run.002", "fx/run-3", "fx/run 4", "fx/run5", "fx/run/6"].map(without_number);
        assert_eq!(stems, [Some("fx/run"); 6]);
        assert_eq!(without_number("2nd_run"), None);
        assert_eq!(without_number("0001"), Some("default"));
    }
}
