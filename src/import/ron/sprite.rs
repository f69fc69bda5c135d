//! `*.sprite.ron`, and the animation tables of `*.data.ron`.

use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Pairs, Reader, Written};
use crate::diagnostic::{Code, Findings, Spanned, counted};
use crate::import::files::join;
use crate::import::{Content, Context, FileKind, Files, Input};
use crate::script::normalized;
use crate::world::*;

/// `*.sprite.ron`: one sprite, from a sheet or from loose files.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "Sprite")]
pub struct SpriteRon {
    /// A sheet.
    image: Option<Written>,
    /// The size of a frame of the sheet; if left out, the sheet is one frame.
    cell: Option<Spanned<(u32, u32)>>,
    margin: u16,
    spacing: u16,
    /// A glob of images, one frame each, in natural order.
    files: Option<Written>,
    /// A shared animation table.
    table: Option<Written>,
    animations: Pairs<AnimationRon>,
    /// The point that the sprite stands on, in pixels from a frame's top left corner.
    pivot: Option<(i32, i32)>,
    /// The edges of a nine-patch, in pixels: left, top, right and bottom.
    border: Option<Spanned<(u32, u32, u32, u32)>>,
}

/// Either `row` and `count`, or `frames`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename = "Animation")]
pub(super) struct AnimationRon {
    row: Option<u32>,
    count: Option<Spanned<u32>>,
    /// The column that a row's animation starts at.
    from: Option<u32>,
    frames: Option<Vec<Spanned<u32>>>,
    /// 5 if left out.
    fps: Option<Spanned<f32>>,
    /// Milliseconds, one for each frame.
    ms: Option<Spanned<Vec<u32>>>,
    mode: Option<AnimationMode>,
}

pub fn read(input: &Input, context: &Context, findings: &mut Findings) -> Content {
    let (mut reader, file) = Reader::open::<SpriteRon>(input, context, findings);
    let mut sprite = Sprite::unreadable(input.id.clone(), reader.whole_file());
    if let Some(file) = file {
        sprite.source = file.source(context.files, &mut reader);
        sprite.pivot = file.pivot;
        sprite.border =
            file.border.zip(sprite.source.as_ref()).and_then(|(edges, source)| border(edges, source, &mut reader));
        sprite.table = reader.optional_name(file.table);
        sprite.animations = lower_animations(file.animations, &mut reader);
    }
    Content { sprites: vec![sprite], ..Content::default() }
}

impl SpriteRon {
    fn source(&self, files: &Files, reader: &mut Reader) -> Option<SpriteSource> {
        match (&self.image, &self.files) {
            (Some(path), None) => self.sheet(path, files, reader),
            (None, Some(glob)) => frame_files(glob, files, reader),
            (_, glob) => {
                let span = glob.as_ref().map_or(reader.whole_file(), |glob| glob.span);
                reader
                    .refuse(span, "a sprite needs either `image` or `files`")
                    .help("name one sheet, or a glob of frames");
                None
            }
        }
    }

    fn sheet(&self, path: &Written, files: &Files, reader: &mut Reader) -> Option<SpriteSource> {
        let span = reader.inside(path);
        let image = files.needed_image(reader.source, &path.value, span, reader.findings);
        if let Some(cell) = self.cell {
            reader.positive(cell.map(|(width, height)| width.min(height)), "cell")?;
        }
        let image = Spanned { value: image?, span };
        let sheet =
            SpriteSource::Sheet { image, cell: self.cell, margin: self.margin.into(), spacing: self.spacing.into() };
        if let Some(cell) = self.cell.filter(|_| sheet.frame_count() as u64 > MOST_FRAMES) {
            let message =
                format!("this makes {} frames, and a sprite may have {MOST_FRAMES} at most", sheet.frame_count());
            reader.findings.add(Code::FileLimit, cell.span, message).help("`cell` is the size of one frame, in pixels");
            return None;
        }
        Some(sheet)
    }
}

fn border(edges: Spanned<(u32, u32, u32, u32)>, source: &SpriteSource, reader: &mut Reader) -> Option<Border> {
    let (left, top, right, bottom) = edges.value;
    let border = Border { left, top, right, bottom };
    let sizes = match source {
        SpriteSource::Files(images) => images.value.iter().map(|image| (image.width, image.height)).collect(),
        _ => Vec::from_iter(source.cells().map(|cells| cells.size)),
    };
    let Some((width, height)) =
        sizes.into_iter().find(|&size| matches!(border.centre(size), (_, _, ..0, _) | (.., ..0)))
    else {
        return Some(border);
    };
    reader
        .refuse(edges.span, format!("this border does not fit a frame of {width}x{height} pixels"))
        .help("`border` is the thickness of the left, top, right and bottom edges");
    None
}

fn frame_files(glob: &Written, files: &Files, reader: &mut Reader) -> Option<SpriteSource> {
    let span = reader.inside(glob);
    let folder = reader.source.folder();
    let find = |any_case| images_matching(&glob.value, folder, any_case, files);
    let mut names = match find(false) {
        Ok(names) => names,
        Err(error) => {
            reader.refuse(span, error.to_string());
            return None;
        }
    };
    if names.is_empty() {
        names = find(true).unwrap_or_default();
        let (code, message, help) = match names.first() {
            Some(name) => (
                Code::FileCase,
                format!("`{}` differs in letter case from files such as `{name}`", glob.value),
                "write the glob with the files' own letter case",
            ),
            None => {
                (Code::FileMissing, format!("no image matches `{}`", glob.value), "the glob is relative to this file")
            }
        };
        reader.findings.add(code, span, message).help(help);
        names.first()?;
    }
    let images: Vec<_> = names.iter().map(|name| files.image(name)).collect();
    Some(SpriteSource::Files(Spanned { value: images.into_iter().collect::<Option<_>>()?, span }))
}

/// In natural order. An ending matches in any letter case, as it does everywhere.
fn images_matching(glob: &str, folder: &str, any_case: bool, files: &Files) -> Result<Vec<String>, globset::Error> {
    let plain = |name: &str| match normalized(name).rsplit_once('.') {
        Some((stem, ending)) if FileKind::of(name).is_some() => format!("{stem}.{}", ending.to_ascii_lowercase()),
        _ => normalized(name).into_owned(),
    };
    let mut names = vec![folder.to_owned()];
    for part in glob.split(['/', '\\']).map(plain) {
        let matcher = globset::GlobBuilder::new(&part).case_insensitive(any_case).build()?.compile_matcher();
        let fits = |entry: &&String| {
            let spellings = [plain(entry), normalized(entry).into_owned()];
            spellings.iter().any(|entry| *entry == part || !entry.starts_with('.') && matcher.is_match(entry))
        };
        let entries = |folder: &String| match part.as_str() {
            "" | "." | ".." => vec![join(folder, &part)],
            "**" => all_within(folder, files),
            _ => files.listing(folder).iter().filter(fits).map(|entry| join(folder, entry)).collect(),
        };
        names = names.iter().flat_map(entries).collect();
    }
    names.retain(|name| FileKind::Image.fits(name));
    names.sort_by(|a, b| natural_order(a, b));
    names.dedup();
    Ok(names)
}

/// A folder and everything in it, at any depth. Linked folders are not entered, as they may lead in circles.
fn all_within(folder: &str, files: &Files) -> Vec<String> {
    let is_linked = |name: &str| files.root().join(name).is_symlink() && files.root().join(name).is_dir();
    let mut found = vec![folder.to_owned()];
    let mut next = 0;
    while let Some(folder) = found.get(next).cloned() {
        let listing = files.listing(&folder);
        let entries = listing.iter().filter(|entry| !entry.starts_with('.')).map(|entry| join(&folder, entry));
        found.extend(entries.filter(|name| !is_linked(name)));
        next += 1;
    }
    found
}

/// Runs of digits compare as numbers, so `run2` comes before `run10`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    fn runs(name: &str) -> impl Iterator<Item = (usize, &[u8])> {
        name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(|run| {
            let digits = &run[run.iter().take_while(|&&byte| byte == b'0').count()..];
            if run[0].is_ascii_digit() { (digits.len(), digits) } else { (usize::MAX, run) }
        })
    }
    runs(a).cmp(runs(b)).then_with(|| a.cmp(b))
}

pub(super) fn lower_animations(animations: Pairs<AnimationRon>, reader: &mut Reader) -> Vec<Animation> {
    animations.into_iter().filter_map(|(name, animation)| animation.lower(name, reader)).collect()
}

impl AnimationRon {
    fn lower(self, name: Written, reader: &mut Reader) -> Option<Animation> {
        let frames = match (self.row, self.count, self.frames) {
            (Some(row), Some(count), None) => {
                Frames::Row { row, count: reader.positive(count, "count")?, from: self.from.unwrap_or(0) }
            }
            (None, None, Some(frames)) if !frames.is_empty() && self.from.is_none() => Frames::Listed(frames),
            _ => {
                let message = format!("the animation `{}` needs either `row` and `count`, or `frames`", name.value);
                reader.refuse(name.span, message).help("write `(row: 0, count: 3)` or `(frames: [0, 1, 2])`");
                return None;
            }
        };
        let fps = self.fps.map_or(Some(Timing::DEFAULT_FPS), |fps| reader.positive(fps, "fps"))?;
        let mut animation = Animation {
            name: name.value,
            span: name.span,
            frames,
            timing: Timing::Fps(fps),
            mode: self.mode.unwrap_or_default(),
        };
        if let Some(times) = self.ms {
            let frames = animation.frame_count();
            if times.value.len() != frames || self.fps.is_some() {
                let message =
                    format!("`ms` needs one time for each of {}, and no `fps` beside it", counted(frames, "frame"));
                reader.refuse(times.span, message).help("list a time for each frame, or give only `fps`");
                return None;
            }
            animation.timing = Timing::Each(times.value);
        }
        Some(animation)
    }
}
