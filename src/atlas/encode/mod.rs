//! Paints pages and encodes them, as PNG or WebP.
//!
//! A PNG is painted and compressed in bands, side by side, so it is never in memory as a whole.

mod filter;
#[cfg(feature = "cli")]
mod optimize;
mod quick;
mod webp;

use std::ops::Range;
use std::sync::Arc;

use image::ExtendedColorType;
use image::codecs::webp::WebPEncoder;

use super::Options;
use super::layout::Size;
use super::picture::{Picture, Pixel};
use crate::world::AtlasSettings;

/// About how many bytes of pixels a band has. Smaller bands compress worse, and larger ones leave the cache.
const BAND_BYTES: u32 = 1 << 20;

/// What a page shows.
pub struct Canvas {
    pub size: Size,
    extrude: u32,
    /// The pixels around each stamp take the colour of its edge, and stay transparent.
    has_halos: bool,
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
    pub fn new(size: Size, stamps: Vec<Stamp>, settings: &AtlasSettings) -> Canvas {
        // Filtering reaches one pixel past a frame's edge. An extrusion covers that already.
        let has_halos = settings.bleed && settings.padding > 0 && settings.extrude == 0;
        Canvas { size, extrude: settings.extrude, has_halos, stamps }
    }

    pub fn encode(&self, options: &Options) -> Vec<u8> {
        if options.settings.webp {
            return self.webp();
        }
        let quick = self.png(None, &quick::compress(&self.bands()));
        // Only the command line can ask for this.
        match options.optimize {
            #[cfg(feature = "cli")]
            true => std::cmp::min_by_key(quick, optimize::encode(self), Vec::len),
            _ => quick,
        }
    }

    fn bands(&self) -> Vec<Band<'_>> {
        let height = (BAND_BYTES / 4 / self.size.w).max(1);
        let band = |top: u32| Band { canvas: self, rows: top..self.size.h.min(top + height), stamps: Vec::new() };
        let mut bands: Vec<Band> = (0..self.size.h).step_by(height as usize).map(band).collect();
        for stamp in &self.stamps {
            let rows = self.rows_of(stamp);
            for band in rows.start / height..rows.end.div_ceil(height) {
                bands[band as usize].stamps.push(stamp);
            }
        }
        bands
    }

    /// The rows that a stamp paints, with its extrusion or halo.
    fn rows_of(&self, stamp: &Stamp) -> Range<u32> {
        let halo = u32::from(self.has_halos);
        stamp.y.saturating_sub(halo)..(stamp.y + stamp.picture.size.h + 2 * self.extrude + halo).min(self.size.h)
    }

    fn webp(&self) -> Vec<u8> {
        let mut pixels = Vec::with_capacity(4 * self.size.area() as usize);
        let mut rows = Vec::new();
        for band in self.bands() {
            band.paint(&mut rows);
            for row in rows.chunks_exact(band.stride()) {
                pixels.extend_from_slice(&row[1..]);
            }
        }
        let by_prediction = || {
            let mut file = Vec::new();
            WebPEncoder::new_lossless(&mut file)
                .encode(&pixels, self.size.w, self.size.h, ExtendedColorType::Rgba8)
                .expect("no page is larger than WebP allows, and memory takes any write");
            file
        };
        let by_repeats = || webp::encode(pixels.as_chunks().0, self.size.w);
        let (by_prediction, by_repeats) = rayon::join(by_prediction, by_repeats);
        std::cmp::min_by_key(by_prediction, by_repeats, Vec::len)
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
        const INDEXED: u8 = 3;
        const RGBA: u8 = 6;
        let format = [8, if palette.is_some() { INDEXED } else { RGBA }, 0, 0, 0];
        chunk(b"IHDR", &[&self.size.w.to_be_bytes()[..], &self.size.h.to_be_bytes(), &format].concat());
        if let Some(palette) = palette {
            chunk(b"PLTE", &palette.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<u8>>());
            chunk(b"tRNS", &palette.iter().map(|colour| colour[3]).collect::<Vec<u8>>());
        }
        for piece in stream {
            chunk(b"IDAT", piece);
        }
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
        for &stamp in &self.stamps {
            let Size { w: width, h: height } = stamp.picture.size;
            let painted = self.canvas.rows_of(stamp);
            for y in self.rows.start.max(painted.start)..self.rows.end.min(painted.end) {
                let source_row = y.saturating_sub(stamp.y + extrude).min(height - 1) as usize;
                let source = &stamp.picture.pixels[source_row * width as usize..][..width as usize];
                let row = &mut rows[(y - self.rows.start) as usize * self.stride()..][1..self.stride()];
                let row: &mut [Pixel] = row.as_chunks_mut().0;
                if self.canvas.has_halos {
                    let is_outside = !(stamp.y..stamp.y + height).contains(&y);
                    paint_with_halo(row, stamp.x as usize, source, is_outside);
                } else {
                    paint_extruded(&mut row[stamp.x as usize..], source, extrude as usize);
                }
            }
        }
    }
}

fn paint_extruded(target: &mut [Pixel], source: &[Pixel], extrude: usize) {
    let width = source.len();
    target[..extrude].fill(source[0]);
    target[extrude..][..width].copy_from_slice(source);
    target[extrude + width..][..extrude].fill(source[width - 1]);
}

/// `is_outside`: the row lies just above or below the picture, so all of it is halo.
fn paint_with_halo(row: &mut [Pixel], left: usize, source: &[Pixel], is_outside: bool) {
    let transparent = |[red, green, blue, _]: Pixel| [red, green, blue, 0];
    let right = left + source.len();
    row[left..right].copy_from_slice(source);
    if is_outside {
        for pixel in &mut row[left..right] {
            *pixel = transparent(*pixel);
        }
    }
    if left > 0 {
        row[left - 1] = transparent(row[left]);
    }
    if right < row.len() {
        row[right] = transparent(row[right - 1]);
    }
}
