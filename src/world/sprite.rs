//! Sprites, their sources and their animations.

use std::sync::Arc;

use super::{ImageFile, World};
use crate::diagnostic::{Span, Spanned};
use crate::script::{AnimationTableId, Ref};

#[derive(Clone, Debug)]
pub struct Sprite {
    pub id: String,
    pub span: Span,
    /// `None` if its file, or an image that it needs, could not be read.
    pub source: Option<SpriteSource>,
    pub table: Option<Ref<AnimationTableId>>,
    /// Its own; see [`World::animations_of`] for these and the table's.
    pub animations: Vec<Animation>,
}

#[derive(Clone, Debug)]
pub enum SpriteSource {
    /// With no `cell`, the whole image is one frame.
    Sheet { image: Spanned<Arc<ImageFile>>, cell: Option<Spanned<(u32, u32)>>, margin: u32, spacing: u32 },
    /// One frame each, in natural order.
    Files(Spanned<Vec<Arc<ImageFile>>>),
}

#[derive(Clone, Debug)]
pub struct AnimationTable {
    pub id: String,
    pub span: Span,
    pub animations: Vec<Animation>,
}

#[derive(Clone, Debug)]
pub struct Animation {
    pub name: String,
    pub span: Span,
    /// Never empty.
    pub frames: Frames,
    pub timing: Timing,
    pub mode: AnimationMode,
}

#[derive(Clone, Debug)]
pub enum Frames {
    Row { row: u32, count: u32, from: u32 },
    Listed(Vec<Spanned<u32>>),
}

#[derive(Clone, Debug)]
pub enum Timing {
    /// More than 0.
    Fps(f32),
    /// Milliseconds, one for each frame.
    Each(Vec<u32>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
pub enum AnimationMode {
    #[default]
    Loop,
    Once,
    PingPong,
}

impl Animation {
    pub fn frame_count(&self) -> usize {
        match &self.frames {
            Frames::Row { count, .. } => *count as usize,
            Frames::Listed(frames) => frames.len(),
        }
    }
}

impl World {
    /// The animations of a sprite's table, but for those that it has itself, and then its own.
    pub fn animations_of<'a>(&'a self, sprite: &'a Sprite) -> impl Iterator<Item = &'a Animation> {
        let table = sprite.table.as_ref().and_then(Ref::id).map(|table| &self.animation_tables[table]);
        let shared = table.into_iter().flat_map(|table| &table.animations);
        shared.filter(|shared| sprite.animations.iter().all(|own| own.name != shared.name)).chain(&sprite.animations)
    }
}
