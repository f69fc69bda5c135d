//! Spends longer on a page for a smaller file: a palette if its colours allow, else the best filter for each band.

use indexmap::IndexSet;
use libdeflater::{CompressionLvl, Compressor};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::filter::Filter;
use super::{Band, Canvas, Pixel};

type Palette = IndexSet<Pixel, FxBuildHasher>;

pub fn encode(canvas: &Canvas) -> Vec<u8> {
    let palette = palette(canvas);
    let scanlines = |band: &Band| {
        let mut rows = Vec::new();
        band.paint(&mut rows);
        match &palette {
            Some(palette) => indexed(&rows, band.stride(), palette),
            None => best_filtered(&rows, band.stride()),
        }
    };
    let rows = canvas.bands().par_iter().map(scanlines).collect::<Vec<_>>().concat();
    let colours = palette.map(Vec::from_iter);
    canvas.png(colours.as_deref(), &[zlib(&rows, CompressionLvl::best())])
}

/// `None` if there are more colours than a palette holds.
fn palette(canvas: &Canvas) -> Option<Palette> {
    let mut palette = Palette::from_iter([[0; 4]]);
    let mut rows = Vec::new();
    for band in canvas.bands() {
        band.paint(&mut rows);
        for &pixel in rows.chunks_exact(band.stride()).flat_map(|row| row[1..].as_chunks().0) {
            palette.insert(pixel);
            if palette.len() > 256 {
                return None;
            }
        }
    }
    Some(palette)
}

fn indexed(rows: &[u8], stride: usize, palette: &Palette) -> Vec<u8> {
    let index = |pixel: &Pixel| palette.get_index_of(pixel).unwrap_or_default() as u8;
    let row = |row: &'_ [u8]| {
        Vec::from_iter([Filter::None as u8].into_iter().chain(row[1..].as_chunks().0.iter().map(index)))
    };
    rows.chunks_exact(stride).flat_map(row).collect()
}

fn best_filtered(rows: &[u8], stride: usize) -> Vec<u8> {
    let tries = [Filter::None, Filter::Sub, Filter::Up, Filter::Paeth].into_iter().map(|filter| {
        let mut rows = rows.to_vec();
        filter.apply(&mut rows, stride);
        rows
    });
    tries.min_by_key(|rows| zlib(rows, CompressionLvl::default()).len()).unwrap_or_default()
}

fn zlib(bytes: &[u8], level: CompressionLvl) -> Vec<u8> {
    let mut compressor = Compressor::new(level);
    let mut packed = vec![0; compressor.zlib_compress_bound(bytes.len())];
    let length = compressor.zlib_compress(bytes, &mut packed).expect("the buffer has the size that is always enough");
    packed.truncate(length);
    packed
}
