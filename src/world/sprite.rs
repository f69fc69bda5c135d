//! Sprites, their sources and their animations.

use std::sync::Arc;

use super::{ImageFile, World};
use crate::diagnostic::{Span, Spanned};
use crate::script::{AnimationTableId, Ref};

/// The most frames that a sprite may have.
pub const MOST_FRAMES: u64 = 1 << 20;

#[derive(Clone, Debug)]
pub struct Sprite {
    pub id: String,
    pub span: Span,
    /// `None` if its file, or an image that it needs, could not be read.
    pub source: Option<SpriteSource>,
    pub table: Option<Ref<AnimationTableId>>,
    /// Its own; see [`World::animations_of`] for these and the table's.
    pub animations: Vec<Animation>,
    /// In pixels from the top left corner of each untrimmed frame.
    pub pivot: Option<(i32, i32)>,
    pub border: Option<Border>,
}

#[derive(Clone, Debug)]
pub enum SpriteSource {
    /// With no `cell`, the whole image is one frame.
    Sheet {
        image: Spanned<Arc<ImageFile>>,
        cell: Option<Spanned<(u32, u32)>>,
        margin: u32,
        spacing: u32,
    },
    /// One frame each, in natural order.
    Files(Spanned<Vec<Arc<ImageFile>>>),
    Layered(Arc<Layered>),
}

/// An editor's own file, whose layers are flattened into frames.
#[derive(Debug)]
pub struct Layered {
    /// With the size of one frame.
    pub image: ImageFile,
    /// How long each frame shows. Never empty.
    pub frame_ms: Vec<u32>,
    pub slices: Vec<Slice>,
    /// The bytes that drawing a frame may take.
    pub memory: u64,
}

/// A named part of a sprite, which may move from frame to frame.
#[derive(Clone, Debug)]
pub struct Slice {
    pub name: String,
    /// In the order of their frames. Each holds until the next.
    pub keys: Vec<SliceKey>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SliceKey {
    pub frame: u32,
    pub x: i32,
    pub y: i32,
    pub w: u32,
    pub h: u32,
    /// From the slice's own edges.
    pub border: Option<Border>,
    /// From the frame's top left corner.
    pub pivot: Option<(i32, i32)>,
}

/// The edges of a nine-patch, in pixels: they keep their thickness when the frame is stretched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Border {
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
}

/// How a sheet is cut into frames, row by row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cells {
    pub size: (u32, u32),
    pub columns: u32,
    pub rows: u32,
    margin: u32,
    spacing: u32,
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

/// One frame of an animation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AnimationStep {
    pub frame: usize,
    pub ms: u32,
    /// Where the frame is named.
    pub span: Span,
}

impl Sprite {
    /// A sprite of which only the id is known.
    pub fn unreadable(id: String, span: Span) -> Sprite {
        Sprite { id, span, source: None, table: None, animations: Vec::new(), pivot: None, border: None }
    }

    /// The sprite of one frame that an entity makes of an image, by naming it.
    pub fn of_loose_image(image: Arc<ImageFile>) -> Sprite {
        let span = Span::whole_file(image.file);
        let id = image.name_without_ending();
        let source = SpriteSource::Sheet { image: Spanned { value: image, span }, cell: None, margin: 0, spacing: 0 };
        Sprite { source: Some(source), ..Sprite::unreadable(id, span) }
    }

    pub fn is_loose_image(&self) -> bool {
        self.images().iter().any(|image| image.file == self.span.file)
    }

    /// Its sheet, or its frames' files.
    pub fn images(&self) -> &[Arc<ImageFile>] {
        match &self.source {
            Some(SpriteSource::Sheet { image, .. }) => std::slice::from_ref(&image.value),
            Some(SpriteSource::Files(images)) => &images.value,
            _ => &[],
        }
    }
}

impl SpriteSource {
    /// `None` for what is no sheet.
    pub fn cells(&self) -> Option<Cells> {
        let SpriteSource::Sheet { image, cell, margin, spacing } = self else { return None };
        let (width, height) = (image.value.width, image.value.height);
        let Some(Spanned { value: size, .. }) = *cell else { return Some(Cells::whole(&image.value)) };
        // The far margin may be missing: only the cells themselves have to be there.
        let count = |length: u32, cell: u32| (length + spacing).saturating_sub(*margin) / cell.saturating_add(*spacing);
        Some(Cells {
            size,
            columns: count(width, size.0),
            rows: count(height, size.1),
            margin: *margin,
            spacing: *spacing,
        })
    }

    /// The columns and rows of its frames. Frames that are no sheet's make one row.
    pub fn shape(&self) -> (u32, u32) {
        match self {
            SpriteSource::Sheet { .. } => self.cells().map_or((0, 0), |cells| (cells.columns, cells.rows)),
            SpriteSource::Files(images) => (images.value.len() as u32, 1),
            SpriteSource::Layered(layered) => (layered.frame_ms.len() as u32, 1),
        }
    }

    pub fn frame_count(&self) -> usize {
        let (columns, rows) = self.shape();
        columns as usize * rows as usize
    }
}

impl Cells {
    pub fn whole(image: &ImageFile) -> Cells {
        Cells { size: (image.width, image.height), columns: 1, rows: 1, margin: 0, spacing: 0 }
    }

    /// The top left corner of each frame.
    pub fn corners(self) -> impl Iterator<Item = (u32, u32)> {
        let start = move |index: u32, cell: u32| self.margin + index * (cell + self.spacing);
        (0..self.rows).flat_map(move |row| {
            (0..self.columns).map(move |column| (start(column, self.size.0), start(row, self.size.1)))
        })
    }
}

impl Slice {
    /// `None` before its first key, and where it is hidden.
    pub fn at(&self, frame: usize) -> Option<SliceKey> {
        let begun = &self.keys[..self.keys.partition_point(|key| key.frame as usize <= frame)];
        begun.last().copied().filter(|key| key.w > 0 && key.h > 0)
    }
}

impl Border {
    /// What lies around a centre (x, y, width and height) in a rectangle of `size`. `None` if the centre sticks out.
    pub fn around((x, y, width, height): (i64, i64, i64, i64), size: (u32, u32)) -> Option<Border> {
        let edges = [x, y, i64::from(size.0) - x - width, i64::from(size.1) - y - height];
        let [left, top, right, bottom] = edges.map(|edge| u32::try_from(edge).ok());
        Some(Border { left: left?, top: top?, right: right?, bottom: bottom? })
    }

    /// The centre's x, y, width and height. The last two are negative if the edges do not fit.
    pub fn centre(self, size: (u32, u32)) -> (i64, i64, i64, i64) {
        let [left, top, right, bottom] = [self.left, self.top, self.right, self.bottom].map(i64::from);
        (left, top, i64::from(size.0) - left - right, i64::from(size.1) - top - bottom)
    }
}

impl Timing {
    pub const DEFAULT_FPS: f32 = 5.0;

    /// How long the frame at this place in an animation shows.
    pub fn ms(&self, place: usize) -> u32 {
        match self {
            Timing::Fps(fps) => ((1000.0 / fps).round() as u32).max(1),
            Timing::Each(times) => times[place],
        }
    }
}

impl Animation {
    /// Its frames in `source`; `None` if it asks for one that is not there.
    pub fn steps(&self, source: &SpriteSource) -> Option<Vec<AnimationStep>> {
        let step = |(place, (frame, span))| AnimationStep { frame, ms: self.timing.ms(place), span };
        match &self.frames {
            &Frames::Row { row, count, from } => {
                let (columns, rows) = source.shape();
                let end = from.checked_add(count).filter(|&end| end <= columns && row < rows)?;
                let frames = (from..end).map(|column| (row as usize * columns as usize + column as usize, self.span));
                Some(frames.enumerate().map(step).collect())
            }
            Frames::Listed(frames) => {
                let frames = frames.iter().map(|frame| (frame.value as usize, frame.span));
                frames
                    .clone()
                    .all(|(frame, _)| frame < source.frame_count())
                    .then(|| frames.enumerate().map(step).collect())
            }
        }
    }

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
