//! Compresses a page's bands on all cores, and joins them into one zlib stream.

use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rayon::prelude::*;

use super::Band;
use super::filter::Filter;

/// On pixel art, each higher level takes a quarter longer to save a twentieth.
const LEVEL: Compression = Compression::new(3);

/// How many of a band's rows are compressed on trial.
const SAMPLE_ROWS: usize = 4;

pub fn compress(bands: &[Band]) -> Vec<Vec<u8>> {
    let compress = |rows: &mut Vec<u8>, band: &Band| {
        band.paint(rows);
        likely_filter(rows, band.stride()).apply(rows, band.stride());
        (deflate(rows), simd_adler32::adler32(&rows.as_slice()), rows.len())
    };
    let pieces: Vec<_> = bands.par_iter().map_init(Vec::new, compress).collect();
    let checksum = pieces.iter().fold(1, |sum, &(_, next, length)| join_checksums(sum, next, length));
    let mut stream: Vec<Vec<u8>> = pieces.into_iter().map(|piece| piece.0).collect();
    let header = [0x78, 0x5e];
    let last_block = [0x03, 0x00];
    if let Some(first) = stream.first_mut() {
        first.splice(..0, header);
    }
    if let Some(last) = stream.last_mut() {
        last.extend(last_block.into_iter().chain(checksum.to_be_bytes()));
    }
    stream
}

/// Deflates without ending the stream, and up to a whole byte, so that the next band's blocks can follow.
fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = DeflateEncoder::new(Vec::new(), LEVEL);
    encoder.write_all(bytes).and_then(|()| encoder.flush()).expect("memory takes any write");
    std::mem::take(encoder.get_mut())
}

/// Tries a filter on a few rows. Unfiltered rows gain from repeats that so small a sample misses, so the filter must
/// win clearly.
fn likely_filter(rows: &[u8], stride: usize) -> Filter {
    let mut sample: Vec<u8> =
        rows[rows.len() / stride / 2 * stride..].iter().take(SAMPLE_ROWS * stride).copied().collect();
    let plain = deflate(&sample).len();
    Filter::Paeth.apply(&mut sample, stride);
    if deflate(&sample).len() * 8 < plain * 7 { Filter::Paeth } else { Filter::None }
}

/// The Adler-32 checksum of two texts in a row, from that of each and the length of the second.
fn join_checksums(first: u32, second: u32, length: usize) -> u32 {
    const PRIME: u64 = 65_521;
    let halves = |sum: u32| (u64::from(sum & 0xffff), u64::from(sum >> 16));
    let (low, high) = halves(first);
    let (next_low, next_high) = halves(second);
    let carried = low + PRIME - 1;
    let high = (high + next_high + length as u64 % PRIME * carried) % PRIME;
    ((high << 16) | ((carried + next_low) % PRIME)) as u32
}

#[test]
fn checksums_join() {
    let text: Vec<u8> = (0..200_000u32).map(|at| (at * 31 % 251) as u8).collect();
    let sum = |bytes: &[u8]| simd_adler32::adler32(&bytes);
    for at in [0, 1, 65_521, 150_000] {
        assert_eq!(join_checksums(sum(&text[..at]), sum(&text[at..]), text.len() - at), sum(&text));
    }
}
