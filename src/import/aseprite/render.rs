//! Flattens the visible layers of an Aseprite frame into one image.

use std::borrow::Cow;
use std::collections::BTreeMap;

use image::RgbaImage;

use super::blend::{Pixel, scale};
use super::bytes::{Fault, Result, damaged, inflate};
use super::document::{Cel, Colour, Document, Encoding, Frame, Layer, LayerKind, TileBits};

pub struct Renderer<'a> {
    document: &'a Document<'a>,
    /// The pixels of each tileset.
    tiles: BTreeMap<u32, Vec<u8>>,
    /// The layers that are drawn onto each group's own canvas, or, for `None`, onto the frame.
    members: BTreeMap<Option<usize>, Vec<usize>>,
}

impl<'a> Renderer<'a> {
    pub fn new(document: &'a Document) -> Result<Renderer<'a>> {
        let mut tiles = BTreeMap::new();
        for (&id, tileset) in &document.tilesets {
            if let Some(data) = tileset.data {
                let pixels = area(tileset.tile) * tileset.count as usize;
                tiles.insert(id, inflate(data, pixels * document.colour.bytes_per_pixel())?);
            }
        }
        let mut members = BTreeMap::<_, Vec<usize>>::new();
        for (index, layer) in document.layers.iter().enumerate().filter(|(_, layer)| layer.shown) {
            if document.composes_groups || layer.kind != LayerKind::Group {
                members.entry(layer.parent.filter(|_| document.composes_groups)).or_default().push(index);
            }
        }
        Ok(Renderer { document, tiles, members })
    }

    pub fn render(&self, frame: &Frame) -> Result<RgbaImage> {
        self.render_group(frame, None)
    }

    fn render_group(&self, frame: &Frame, group: Option<usize>) -> Result<RgbaImage> {
        let mut canvas = RgbaImage::new(self.document.size.0, self.document.size.1);
        let mut layers = self.members.get(&group).cloned().unwrap_or_default();
        layers.sort_by_key(|index| {
            let z = frame.cels.get(index).map_or(0, |cel| cel.z);
            (*index as i64 + i64::from(z), z)
        });
        for index in layers {
            let layer = &self.document.layers[index];
            if layer.kind == LayerKind::Group {
                for (under, top) in canvas.pixels_mut().zip(self.render_group(frame, Some(index))?.pixels()) {
                    paint(&mut under.0, top.0, layer, layer.opacity);
                }
            } else if let Some(cel) = frame.cels.get(&index) {
                self.draw_cel(&mut canvas, frame, layer, cel)?;
            }
        }
        Ok(canvas)
    }

    fn draw_cel(&self, canvas: &mut RgbaImage, frame: &Frame, layer: &Layer, cel: &Cel) -> Result<()> {
        let colour = self.document.colour;
        let pixel = |data: &[u8], at: usize| match colour {
            Colour::Rgba => data.as_chunks().0[at],
            Colour::Grey => [data[2 * at], data[2 * at], data[2 * at], data[2 * at + 1]],
            Colour::Indexed { transparent } if data[at] == transparent && !layer.background => [0; 4],
            Colour::Indexed { .. } => frame.palette[usize::from(data[at])],
        };
        let length = area(cel.size) * colour.bytes_per_pixel();
        let data = match cel.encoding {
            Encoding::Raw => Cow::Borrowed(cel.data.get(..length).ok_or(Fault::Truncated)?),
            Encoding::Compressed => Cow::Owned(inflate(cel.data, length)?),
            Encoding::Tiles(bits) => return self.draw_tiles(canvas, layer, cel, bits, pixel),
        };
        draw(canvas, layer, cel, cel.size, |x, y| pixel(&data, (y * cel.size.0 + x) as usize));
        Ok(())
    }

    fn draw_tiles(
        &self,
        canvas: &mut RgbaImage,
        layer: &Layer,
        cel: &Cel,
        bits: TileBits,
        pixel: impl Fn(&[u8], usize) -> Pixel,
    ) -> Result<()> {
        let LayerKind::Tilemap { tileset: id } = layer.kind else { return damaged("a plain layer holds tiles") };
        let Some(tileset) = self.document.tilesets.get(&id) else { return damaged("a layer's tileset is not in it") };
        let tiles = self.tiles.get(&id).ok_or_else(|| Fault::Unsupported("a tileset from another file".into()))?;
        let map = inflate(cel.data, area(cel.size) * 4)?;
        let (width, height) = tileset.tile;
        draw(canvas, layer, cel, (cel.size.0 * width, cel.size.1 * height), |x, y| {
            let tile = u32::from_le_bytes(map.as_chunks().0[(y / height * cel.size.0 + x / width) as usize]);
            let x = if tile & bits.flip_x == 0 { x % width } else { width - 1 - x % width };
            let y = if tile & bits.flip_y == 0 { y % height } else { height - 1 - y % height };
            let (x, y) = if tile & bits.transpose == 0 { (x, y) } else { (y, x) };
            let id = tile & bits.id;
            if id < tileset.count && x < width && y < height {
                pixel(tiles, ((id * height + y) * width + x) as usize)
            } else {
                [0; 4]
            }
        });
        Ok(())
    }
}

fn area((width, height): (u32, u32)) -> usize {
    width as usize * height as usize
}

/// Paints the part of a cel that lies on the canvas.
fn draw(canvas: &mut RgbaImage, layer: &Layer, cel: &Cel, size: (u32, u32), pixel: impl Fn(u32, u32) -> Pixel) {
    let clipped = |start: i32, length: u32, room: u32| {
        let on_canvas = i64::from(start.max(0))..(i64::from(start) + i64::from(length)).min(room.into());
        on_canvas.map(move |at| (at as u32, (at - i64::from(start)) as u32))
    };
    let opacity = scale(cel.opacity, layer.opacity);
    for (y, cel_y) in clipped(cel.at.1, size.1, canvas.height()) {
        for (x, cel_x) in clipped(cel.at.0, size.0, canvas.width()) {
            paint(&mut canvas.get_pixel_mut(x, y).0, pixel(cel_x, cel_y), layer, opacity);
        }
    }
}

fn paint(under: &mut Pixel, top: Pixel, layer: &Layer, opacity: u8) {
    if top[3] != 0 {
        *under = layer.blend.paint(*under, top, opacity);
    }
}
