//! Parses an Aseprite file's chunks. Pixels stay compressed, borrowed from the file's bytes.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::blend::{Blend, Pixel};
use super::bytes::{Bytes, Fault, Result, damaged};
use crate::import::files::LARGEST_FILE;
use crate::import::image::LONGEST_SIDE;
use crate::script::DEEPEST_NESTING;
use crate::world::{Border, Slice, SliceKey};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Colour {
    Rgba,
    Grey,
    Indexed { transparent: u8 },
}

impl Colour {
    pub fn bytes_per_pixel(self) -> usize {
        match self {
            Colour::Rgba => 4,
            Colour::Grey => 2,
            Colour::Indexed { .. } => 1,
        }
    }
}

pub type Palette = [Pixel; 256];

pub struct Document<'a> {
    pub size: (u32, u32),
    pub colour: Colour,
    has_layer_opacity: bool,
    /// Whether a group is drawn apart, and then blended as one layer.
    pub composes_groups: bool,
    /// From the bottom up; a group comes before its children.
    pub layers: Vec<Layer>,
    pub frames: Vec<Frame<'a>>,
    pub tilesets: BTreeMap<u32, Tileset<'a>>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
    /// The bytes of all pixels, once decompressed.
    pub unpacked: u64,
}

pub struct Layer {
    pub kind: LayerKind,
    pub parent: Option<usize>,
    pub depth: usize,
    /// It and all of its groups are visible, and it is no reference picture.
    pub shown: bool,
    pub background: bool,
    pub blend: Blend,
    pub opacity: u8,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LayerKind {
    Image,
    Group,
    Tilemap { tileset: u32 },
}

pub struct Frame<'a> {
    pub ms: u32,
    pub palette: Rc<Palette>,
    /// By layer.
    pub cels: BTreeMap<usize, Cel<'a>>,
}

#[derive(Clone, Copy)]
pub struct Cel<'a> {
    pub at: (i32, i32),
    pub opacity: u8,
    /// Moves the cel up or down by so many layers.
    pub z: i32,
    /// In pixels, or in tiles.
    pub size: (u32, u32),
    pub encoding: Encoding,
    pub data: &'a [u8],
}

#[derive(Clone, Copy)]
pub enum Encoding {
    Raw,
    Compressed,
    Tiles(TileBits),
}

/// The masks of the parts of a 32-bit tile.
#[derive(Clone, Copy)]
pub struct TileBits {
    pub id: u32,
    pub flip_x: u32,
    pub flip_y: u32,
    pub transpose: u32,
}

pub struct Tileset<'a> {
    pub count: u32,
    pub tile: (u32, u32),
    /// One tile below the other; `None` if they are kept in another file.
    pub data: Option<&'a [u8]>,
}

pub struct Tag {
    pub name: String,
    pub frames: std::ops::RangeInclusive<u32>,
    pub reverse: bool,
    pub ping_pong: bool,
    /// 0 is for ever.
    pub repeat: u16,
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Document<'a>> {
        if bytes.get(4..6).is_some_and(|magic| magic != [0xe0, 0xa5]) {
            return damaged("it does not start as an Aseprite file does");
        }
        let mut file = Bytes(bytes);
        let mut header = Bytes(file.take(128)?);
        let frames = header.skip(6)?.word()?;
        let size = header.size()?;
        let depth = header.word()?;
        let flags = header.dword()?;
        let usual_ms = header.word()?;
        let transparent = header.skip(8)?.byte()?;
        let colour = match depth {
            32 => Colour::Rgba,
            16 => Colour::Grey,
            8 => Colour::Indexed { transparent },
            _ => return Err(Fault::Unsupported(format!("{depth} bits a pixel"))),
        };
        if frames == 0 || size.0 == 0 || size.1 == 0 {
            return damaged("it has no frames, or they have no size");
        }
        if size.0.max(size.1) > LONGEST_SIDE {
            let (width, height) = size;
            return Err(Fault::TooLarge(format!(
                "is {width}x{height} pixels, and a side may have {LONGEST_SIDE} at most"
            )));
        }
        let has_layer_opacity = flags & 1 != 0;
        let composes_groups = flags & 2 != 0;
        let mut document = Document {
            size,
            colour,
            has_layer_opacity,
            composes_groups,
            layers: Default::default(),
            frames: Vec::new(),
            tilesets: Default::default(),
            tags: Default::default(),
            slices: Default::default(),
            unpacked: 0,
        };
        for _ in 0..frames {
            document.read_frame(file.block()?, usual_ms)?;
        }
        Ok(document)
    }

    fn read_frame(&mut self, mut bytes: Bytes<'a>, usual_ms: u16) -> Result<()> {
        if bytes.word()? != 0xf1fa {
            return damaged("a frame does not start as one should");
        }
        let short_count = bytes.word()?;
        let ms = bytes.word()?;
        let long_count = bytes.skip(2)?.dword()?;
        let palette = self.frames.last().map_or_else(|| Rc::new([[0; 4]; 256]), |last| Rc::clone(&last.palette));
        let ms = if ms == 0 { usual_ms.max(1) } else { ms };
        let mut frame = Frame { ms: ms.into(), palette, cels: BTreeMap::new() };
        let mut has_new_palette = false;
        for _ in 0..if long_count == 0 { short_count.into() } else { long_count } {
            let mut chunk = bytes.block()?;
            match chunk.word()? {
                0x0004 if !has_new_palette => read_old_palette(chunk, Rc::make_mut(&mut frame.palette), |value| value)?,
                0x0011 if !has_new_palette => {
                    read_old_palette(chunk, Rc::make_mut(&mut frame.palette), |value| value << 2 | value >> 4)?;
                }
                0x2004 => self.read_layer(chunk)?,
                0x2005 => frame.cels.extend(self.read_cel(chunk)?),
                0x2018 => self.read_tags(chunk)?,
                0x2019 => {
                    has_new_palette = true;
                    read_palette(chunk, Rc::make_mut(&mut frame.palette))?;
                }
                0x2022 => self.slices.push(read_slice(chunk)?),
                0x2023 => self.read_tileset(chunk)?,
                _ => {}
            }
        }
        self.frames.push(frame);
        Ok(())
    }

    fn read_layer(&mut self, mut bytes: Bytes) -> Result<()> {
        let flags = bytes.word()?;
        let kind = bytes.word()?;
        let depth = usize::from(bytes.word()?);
        let mode = bytes.skip(4)?.word()?;
        let opacity = bytes.byte()?;
        bytes.skip(3)?.text()?;
        let kind = match kind {
            0 => LayerKind::Image,
            1 => LayerKind::Group,
            2 => LayerKind::Tilemap { tileset: bytes.dword()? },
            _ => return Err(Fault::Unsupported(format!("layers of kind {kind}"))),
        };
        if depth > DEEPEST_NESTING {
            return Err(Fault::TooLarge(format!("nests its groups more than {DEEPEST_NESTING} deep")));
        }
        let mut enclosing = std::iter::successors(self.layers.len().checked_sub(1), |&layer| self.layers[layer].parent);
        let parent =
            enclosing.find(|&layer| self.layers[layer].depth < depth && self.layers[layer].kind == LayerKind::Group);
        let visible = flags & 1 != 0;
        let background = flags & 8 != 0;
        let reference = flags & 64 != 0;
        let blend = Blend::from_number(mode).ok_or_else(|| Fault::Unsupported(format!("blend mode {mode}")))?;
        self.layers.push(Layer {
            kind,
            parent,
            depth,
            shown: visible && !reference && parent.is_none_or(|group| self.layers[group].shown),
            background,
            blend: if self.colour == Colour::Grey { blend.in_grey() } else { blend },
            opacity: if self.has_layer_opacity && !background { opacity } else { 255 },
        });
        Ok(())
    }

    /// `None` for a link to a cel that is not there, which Aseprite takes for an empty one.
    fn read_cel(&mut self, mut bytes: Bytes<'a>) -> Result<Option<(usize, Cel<'a>)>> {
        let layer = usize::from(bytes.word()?);
        let at = (bytes.short()?, bytes.short()?);
        let opacity = bytes.byte()?;
        let kind = bytes.word()?;
        let z = bytes.short()?;
        bytes.skip(5)?;
        if layer >= self.layers.len() {
            return damaged("a cel lies on a layer that does not exist");
        }
        if kind == 1 {
            let linked = self.frames.get(usize::from(bytes.word()?)).and_then(|frame| frame.cels.get(&layer));
            return Ok(linked.map(|&linked| (layer, Cel { at, opacity, z, ..linked })));
        }
        let size = bytes.size()?;
        let (encoding, unit) = match kind {
            0 => (Encoding::Raw, self.colour.bytes_per_pixel()),
            2 => (Encoding::Compressed, self.colour.bytes_per_pixel()),
            3 if bytes.word()? == 32 => {
                let id = bytes.dword()?;
                let flip_x = bytes.dword()?;
                let flip_y = bytes.dword()?;
                let transpose = bytes.dword()?;
                bytes.skip(10)?;
                (Encoding::Tiles(TileBits { id, flip_x, flip_y, transpose }), 4)
            }
            _ => return Err(Fault::Unsupported(format!("this kind of cel ({kind})"))),
        };
        self.count_unpacked(size, unit as u64)?;
        Ok(Some((layer, Cel { at, opacity, z, size, encoding, data: bytes.0 })))
    }

    fn read_tileset(&mut self, mut bytes: Bytes<'a>) -> Result<()> {
        let id = bytes.dword()?;
        let flags = bytes.dword()?;
        let count = bytes.dword()?;
        let tile = bytes.size()?;
        bytes.skip(16)?.text()?;
        bytes.skip(if flags & 1 != 0 { 8 } else { 0 })?;
        if tile.0 == 0 || tile.1 == 0 {
            return damaged("its tiles have no size");
        }
        let data = if flags & 2 != 0 { Some(bytes.skip(4)?.0) } else { None };
        self.count_unpacked(tile, u64::from(count) * self.colour.bytes_per_pixel() as u64)?;
        self.tilesets.insert(id, Tileset { count, tile, data });
        Ok(())
    }

    fn count_unpacked(&mut self, (width, height): (u32, u32), unit: u64) -> Result<()> {
        self.unpacked = self.unpacked.saturating_add((u64::from(width) * u64::from(height)).saturating_mul(unit));
        if self.unpacked > LARGEST_FILE {
            return Err(Fault::TooLarge(format!("is larger than {} MiB once decompressed", LARGEST_FILE >> 20)));
        }
        Ok(())
    }

    fn read_tags(&mut self, mut bytes: Bytes) -> Result<()> {
        let count = bytes.word()?;
        bytes.skip(8)?;
        for _ in 0..count {
            let (from, to) = bytes.size()?;
            let direction = bytes.byte()?;
            let repeat = bytes.word()?;
            let name = bytes.skip(10)?.text()?;
            let frames = from.min(to)..=from.max(to);
            let reverse = matches!(direction, 1 | 3);
            let ping_pong = matches!(direction, 2 | 3);
            self.tags.push(Tag { name, frames, reverse, ping_pong, repeat });
        }
        Ok(())
    }
}

fn read_palette(mut bytes: Bytes, palette: &mut Palette) -> Result<()> {
    let (first, last) = (bytes.skip(4)?.dword()?, bytes.dword()?);
    bytes.skip(8)?;
    // A pixel's index is one byte, so later entries are never drawn.
    for index in first..=last.min(255) {
        let is_named = bytes.word()? & 1 != 0;
        palette[index as usize] = bytes.array()?;
        if is_named {
            bytes.text()?;
        }
    }
    Ok(())
}

fn read_old_palette(mut bytes: Bytes, palette: &mut Palette, widen: fn(u8) -> u8) -> Result<()> {
    let mut next = 0;
    for _ in 0..bytes.word()? {
        next += usize::from(bytes.byte()?);
        // A count of 0 stands for 256.
        for _ in 0..=bytes.byte()?.wrapping_sub(1) {
            let [r, g, b] = bytes.array()?.map(widen);
            if let Some(entry) = palette.get_mut(next) {
                *entry = [r, g, b, 255];
            }
            next += 1;
        }
    }
    Ok(())
}

fn read_slice(mut bytes: Bytes) -> Result<Slice> {
    let count = bytes.dword()?;
    let flags = bytes.dword()?;
    let name = bytes.skip(4)?.text()?;
    let mut read_key = |_| {
        let frame = bytes.dword()?;
        let x = bytes.long()?;
        let y = bytes.long()?;
        let w = bytes.dword()?;
        let h = bytes.dword()?;
        let mut key = SliceKey { frame, x, y, w, h, border: None, pivot: None };
        if flags & 1 != 0 {
            let centre = (bytes.long()?.into(), bytes.long()?.into(), bytes.dword()?.into(), bytes.dword()?.into());
            key.border = Border::around(centre, (w, h));
        }
        if flags & 2 != 0 {
            key.pivot = Some((x.saturating_add(bytes.long()?), y.saturating_add(bytes.long()?)));
        }
        Ok(key)
    };
    let mut keys = (0..count).map(&mut read_key).collect::<Result<Vec<_>>>()?;
    keys.sort_by_key(|key| key.frame);
    Ok(Slice { name, keys })
}
