//! Paints pages and encodes them as PNGs.
//!
//! A page is painted and compressed in bands, side by side, so it is never in memory as a whole.

mod filter;
mod optimize;
mod quick;

use std::ops::Range;
use std::sync::Arc;

use super::layout::Size;
use super::picture::{Picture, Pixel};

/// About how many bytes of pixels a band has. Smaller bands compress worse, and larger ones leave the cache.
const BAND_BYTES: u32 = 1 << 20;

/// What a page shows.
pub struct Canvas {
    pub size: Size,
    pub extrude: u32,
    pub stamps: Vec<Stamp>,
}

/// A picture, and the top left corner of its extrusion.
pub struct Stamp {
    pub picture: Arc<Picture>,
    pub x: u32,
    pub y: u32,
}

/// Some rows of a page, and the stamps that reach into them.
struct Band<'a> {
    canvas: &'a Canvas,
    rows: Range<u32>,
    stamps: Vec<&'a Stamp>,
}

impl Canvas {
    pub fn encode(&self, optimize: bool) -> Vec<u8> {
        let quick = self.png(None, &quick::compress(&self.bands()));
        if optimize { std::cmp::min_by_key(quick, optimize::encode(self), Vec::len) } else { quick }
    }

    fn bands(&self) -> Vec<Band<'_>> {
        let height = (BAND_BYTES / 4 / self.size.w).max(1);
        let band = |top: u32| Band { canvas: self, rows: top..self.size.h.min(top + height), stamps: Vec::new() };
        let mut bands: Vec<Band> = (0..self.size.h).step_by(height as usize).map(band).collect();
        for stamp in &self.stamps {
            let last_row = stamp.y + stamp.picture.size.h + 2 * self.extrude - 1;
            (stamp.y / height..=last_row / height).for_each(|band| bands[band as usize].stamps.push(stamp));
        }
        bands
    }

    /// A PNG file around the pieces of a zlib stream.
    fn png(&self, palette: Option<&[Pixel]>, stream: &[Vec<u8>]) -> Vec<u8> {
        let mut file = Vec::with_capacity(stream.iter().map(|piece| piece.len() + 12).sum::<usize>() + 2048);
        file.extend(b"\x89PNG\r\n\x1a\n");
        let mut chunk = |kind: &[u8; 4], data: &[u8]| {
            file.extend((data.len() as u32).to_be_bytes());
            let start = file.len();
            file.extend(kind);
            file.extend(data);
            file.extend(crc32fast::hash(&file[start..]).to_be_bytes());
        };
        let (indexed, rgba) = (3, 6);
        let format = [8, if palette.is_some() { indexed } else { rgba }, 0, 0, 0];
        chunk(b"IHDR", &[&self.size.w.to_be_bytes()[..], &self.size.h.to_be_bytes(), &format].concat());
        if let Some(palette) = palette {
            chunk(b"PLTE", &palette.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<u8>>());
            chunk(b"tRNS", &palette.iter().map(|colour| colour[3]).collect::<Vec<u8>>());
        }
        stream.iter().for_each(|piece| chunk(b"IDAT", piece));
        chunk(b"IEND", &[]);
        file
    }
}

impl Band<'_> {
    /// The bytes of a row, with the one before it that names its filter.
    fn stride(&self) -> usize {
        1 + 4 * self.canvas.size.w as usize
    }

    /// Fills `rows` with the band's rows, unfiltered.
    fn paint(&self, rows: &mut Vec<u8>) {
        rows.clear();
        rows.resize(self.stride() * self.rows.len(), 0);
        let extrude = self.canvas.extrude;
        for Stamp { picture, x, y: top } in self.stamps.iter().copied() {
            let (width, edge) = (picture.size.w as usize, extrude as usize);
            for y in self.rows.start.max(*top)..self.rows.end.min(top + picture.size.h + 2 * extrude) {
                let source_row = (y - top).saturating_sub(extrude).min(picture.size.h - 1) as usize;
                let source = &picture.pixels[source_row * width..][..width];
                let start = (y - self.rows.start) as usize * self.stride() + 1 + 4 * *x as usize;
                let target: &mut [Pixel] = rows[start..][..4 * (width + 2 * edge)].as_chunks_mut().0;
                target[..edge].fill(source[0]);
                target[edge..edge + width].copy_from_slice(source);
                target[edge + width..].fill(source[width - 1]);
            }
        }
    }
}
