//! Compresses a page's bands on all cores, and joins them into one zlib stream.

use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rayon::prelude::*;

use super::Band;
use super::filter::Filter;

pub fn compress(bands: &[Band]) -> Vec<Vec<u8>> {
    let compress = |rows: &mut Vec<u8>, band: &Band| {
        band.paint(rows);
        Filter::None.apply(rows, band.stride());
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(3));
        encoder.write_all(rows).unwrap();
        encoder.flush().unwrap();
        (encoder.get_ref().clone(), simd_adler32::adler32(&rows.as_slice()), rows.len())
    };
    let pieces: Vec<_> = bands.par_iter().map_init(Vec::new, compress).collect();
    let checksum = pieces.iter().fold(1, |sum, &(_, next, length)| join_checksums(sum, next, length));
    let mut stream: Vec<Vec<u8>> = pieces.into_iter().map(|piece| piece.0).collect();
    let (header, last_block) = ([0x78, 0x5e], [0x03, 0x00]);
    if let Some(first) = stream.first_mut() {
        first.splice(..0, header);
    }
    if let Some(last) = stream.last_mut() {
        last.extend(last_block.into_iter().chain(checksum.to_be_bytes()));
    }
    stream
}

/// The Adler-32 checksum of two texts in a row, from that of each and the length of the second.
fn join_checksums(first: u32, second: u32, length: usize) -> u32 {
    const PRIME: u64 = 65_521;
    let halves = |sum: u32| (u64::from(sum & 0xffff), u64::from(sum >> 16));
    let ((low, high), (next_low, next_high)) = (halves(first), halves(second));
    let carried = low + PRIME - 1;
    ((carried + next_low) % PRIME | (high + next_high + length as u64 % PRIME * carried) % PRIME << 16) as u32
}
