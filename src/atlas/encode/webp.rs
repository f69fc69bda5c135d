//! Encodes a page as lossless WebP (RFC 9649).
//!
//! The `image` crate's encoder looks for no repeats, and on sprites its files are half as large again as PNG. This
//! one has what sprites gain most from: copies of earlier pixels, and a cache of recent colours. Painted art gains
//! more from predicting each pixel from its neighbours, which that encoder does, so the caller keeps the smaller file.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Red, green, blue and alpha.
type Pixel = [u8; 4];

const CACHE_BITS: u32 = 10;
/// The green alphabet also holds the lengths of copies, and then the places in the cache.
const FIRST_LENGTH: usize = 256;
const FIRST_CACHED: usize = FIRST_LENGTH + 24;
/// The sizes of the five alphabets, in the order of the file.
const ALPHABETS: [usize; 5] = [FIRST_CACHED + (1 << CACHE_BITS), 256, 256, 256, 40];
const GREEN: usize = 0;
const RED: usize = 1;
const BLUE: usize = 2;
const ALPHA: usize = 3;
const DISTANCE: usize = 4;

const LONGEST_COPY: usize = 4096;
/// Distance codes up to this one stand for pixels nearby, in two dimensions.
const NEARBY_CODES: usize = 120;
const FARTHEST_COPY: usize = (1 << 20) - NEARBY_CODES;
/// A copy from far away takes some 25 bits, which fewer pixels than this would not repay.
const SHORTEST_FAR_COPY: usize = 4;

#[derive(Clone, Copy)]
enum Token {
    Literal(Pixel),
    Cached(u16),
    Copy { length: u16, distance_code: u32 },
}

/// `pixels` are rows of `width`. A side may have 16,384 pixels at most.
pub fn encode(pixels: &[Pixel], width: u32) -> Vec<u8> {
    let tokens = tokens(pixels, width as usize);
    let mut counts = ALPHABETS.map(|size| vec![0; size]);
    for &token in &tokens {
        token.symbols(|alphabet, symbol, _| counts[alphabet][symbol] += 1);
    }
    let mut bits = Bits::default();
    bits.put(0x2f, 8);
    bits.put(width - 1, 14);
    bits.put(pixels.len() as u32 / width - 1, 14);
    bits.put(1, 1); // It may have alpha.
    bits.put(0, 3); // The version.
    bits.put(0, 1); // No transform follows.
    bits.put(1, 1); // It has a colour cache.
    bits.put(CACHE_BITS, 4);
    bits.put(0, 1); // One set of codes serves the whole image.
    let codes = counts.map(|counts| PrefixCode::new(&counts, 15));
    for code in &codes {
        code.describe(&mut bits);
    }
    for token in tokens {
        token.symbols(|alphabet, symbol, (extra, width)| {
            codes[alphabet].put(symbol, &mut bits);
            bits.put(extra, width);
        });
    }
    riff(bits.finish())
}

fn riff(stream: Vec<u8>) -> Vec<u8> {
    let length = stream.len() as u32;
    let padding = vec![0; stream.len() % 2];
    let rest = 12 + length + padding.len() as u32;
    [&b"RIFF"[..], &rest.to_le_bytes(), b"WEBPVP8L", &length.to_le_bytes(), &stream, &padding].concat()
}

fn tokens(pixels: &[Pixel], width: usize) -> Vec<Token> {
    let mut finder = RepeatFinder { pixels, width, newest: vec![0; 1 << RepeatFinder::HASH_BITS] };
    let mut cache = vec![None; 1 << CACHE_BITS];
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(&pixel) = pixels.get(at) {
        let token = finder.copy_at(at).unwrap_or_else(|| match cache_slot(pixel) {
            slot if cache[slot] == Some(pixel) => Token::Cached(slot as u16),
            _ => Token::Literal(pixel),
        });
        let length = if let Token::Copy { length, .. } = token { usize::from(length) } else { 1 };
        for (place, &pixel) in pixels.iter().enumerate().skip(at).take(length) {
            cache[cache_slot(pixel)] = Some(pixel);
            finder.remember(place);
        }
        tokens.push(token);
        at += length;
    }
    tokens
}

/// The format fixes this hash, as the decoder keeps the same cache.
fn cache_slot([red, green, blue, alpha]: Pixel) -> usize {
    (u32::from_be_bytes([alpha, red, green, blue]).wrapping_mul(0x1e35_a7bd) >> (32 - CACHE_BITS)) as usize
}

struct RepeatFinder<'a> {
    pixels: &'a [Pixel],
    width: usize,
    /// By the hash of a few pixels in a row, the last place where they were seen.
    newest: Vec<u32>,
}

impl RepeatFinder<'_> {
    const HASH_BITS: u32 = 19;
    /// With fewer, the last place would mostly be a run of transparent pixels that goes on differently.
    const HASHED: usize = 6;

    fn hash(&self, at: usize) -> Option<usize> {
        let mix =
            |hash: u32, pixel: &Pixel| (hash.rotate_left(9) ^ u32::from_le_bytes(*pixel)).wrapping_mul(0x9e37_79b1);
        Some((self.pixels.get(at..at + Self::HASHED)?.iter().fold(0, mix) >> (32 - Self::HASH_BITS)) as usize)
    }

    fn remember(&mut self, at: usize) {
        if let Some(hash) = self.hash(at) {
            self.newest[hash] = at as u32;
        }
    }

    /// How many pixels from `at` on equal those that lie `distance` before them.
    fn repeats(&self, at: usize, distance: usize) -> usize {
        if distance == 0 || distance > at.min(FARTHEST_COPY) {
            return 0;
        }
        let pairs = self.pixels[at..].iter().zip(&self.pixels[at - distance..]);
        pairs.take(LONGEST_COPY).take_while(|(pixel, earlier)| pixel == earlier).count()
    }

    fn copy_at(&self, at: usize) -> Option<Token> {
        // The codes 1 to 4 stand for the pixels above, to the left, above left and above right.
        let distances = [self.width, 1, self.width + 1, self.width - 1];
        let nearby = (1..5).zip(distances).map(|(code, distance)| (self.repeats(at, distance), Reverse(code)));
        let (mut length, Reverse(mut code)) = nearby.max()?;
        if let Some(hash) = self.hash(at) {
            let distance = at - self.newest[hash] as usize;
            let far = self.repeats(at, distance);
            if far >= length + SHORTEST_FAR_COPY {
                length = far;
                code = (distance + NEARBY_CODES) as u32;
            }
        }
        (length > 0).then_some(Token::Copy { length: length as u16, distance_code: code })
    }
}

impl Token {
    /// Hands over each alphabet and symbol that the token is written with, and the value and width of its extra bits.
    fn symbols(self, mut each: impl FnMut(usize, usize, (u32, u32))) {
        match self {
            Token::Literal([red, green, blue, alpha]) => {
                for (alphabet, value) in [(GREEN, green), (RED, red), (BLUE, blue), (ALPHA, alpha)] {
                    each(alphabet, value.into(), (0, 0));
                }
            }
            Token::Cached(slot) => each(GREEN, FIRST_CACHED + usize::from(slot), (0, 0)),
            Token::Copy { length, distance_code } => {
                let (symbol, extra) = in_ranges(length.into());
                each(GREEN, FIRST_LENGTH + symbol, extra);
                let (symbol, extra) = in_ranges(distance_code);
                each(DISTANCE, symbol, extra);
            }
        }
    }
}

/// A number from 1 up, as the symbol for its two highest bits, and the value and width of the bits below them.
fn in_ranges(number: u32) -> (usize, (u32, u32)) {
    let number = number - 1;
    if number < 4 {
        return (number as usize, (0, 0));
    }
    let width = number.ilog2() - 1;
    ((2 * width + (number >> width)) as usize, (number & ((1 << width) - 1), width))
}

/// A canonical Huffman code.
struct PrefixCode {
    lengths: Vec<u32>,
    /// With their bits reversed, ready to be written.
    words: Vec<u32>,
}

impl PrefixCode {
    fn new(counts: &[u64], longest: u32) -> PrefixCode {
        // A code of fewer than two symbols has a form of its own, which two unused symbols avoid.
        let mut counts = counts.to_vec();
        counts[0] = counts[0].max(1);
        counts[1] = counts[1].max(1);
        let mut lengths = huffman_lengths(&counts);
        while lengths.iter().any(|&length| length > longest) {
            for count in &mut counts {
                *count = count.div_ceil(2);
            }
            lengths = huffman_lengths(&counts);
        }
        let mut words = vec![0; lengths.len()];
        let mut next: u32 = 0;
        for length in 1..=longest {
            for symbol in (0..lengths.len()).filter(|&symbol| lengths[symbol] == length) {
                words[symbol] = next.reverse_bits() >> (32 - length);
                next += 1;
            }
            next <<= 1;
        }
        PrefixCode { lengths, words }
    }

    fn put(&self, symbol: usize, bits: &mut Bits) {
        bits.put(self.words[symbol], self.lengths[symbol]);
    }

    /// Writes the length of each symbol, in a second prefix code.
    fn describe(&self, bits: &mut Bits) {
        const ORDER: [usize; 19] = [17, 18, 0, 1, 2, 3, 4, 5, 16, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
        let mut counts = [0; ORDER.len()];
        for &length in &self.lengths {
            counts[length as usize] += 1;
        }
        let of_lengths = PrefixCode::new(&counts, 7);
        bits.put(0, 1); // It is not the short form.
        bits.put(ORDER.len() as u32 - 4, 4);
        for length in ORDER {
            bits.put(of_lengths.lengths[length], 3);
        }
        bits.put(0, 1); // Every symbol follows.
        for &length in &self.lengths {
            of_lengths.put(length as usize, bits);
        }
    }
}

/// The length of each symbol's word; 0 for one that never occurs.
fn huffman_lengths(counts: &[u64]) -> Vec<u32> {
    let used = counts.iter().enumerate().filter(|&(_, &count)| count > 0);
    let mut trees: BinaryHeap<_> = used.map(|(symbol, &count)| Reverse((count, vec![symbol]))).collect();
    let mut lengths = vec![0; counts.len()];
    while let (Some(Reverse((count, mut symbols))), Some(Reverse((more, others)))) = (trees.pop(), trees.pop()) {
        symbols.extend(others);
        for &symbol in &symbols {
            lengths[symbol] += 1;
        }
        trees.push(Reverse((count + more, symbols)));
    }
    lengths
}

/// Bits in bytes, the lowest first.
#[derive(Default)]
struct Bits {
    bytes: Vec<u8>,
    pending: u64,
    pending_width: u32,
}

impl Bits {
    fn put(&mut self, value: u32, width: u32) {
        self.pending |= u64::from(value) << self.pending_width;
        self.pending_width += width;
        while self.pending_width >= 8 {
            self.bytes.push(self.pending as u8);
            self.pending >>= 8;
            self.pending_width -= 8;
        }
    }

    fn finish(mut self) -> Vec<u8> {
        self.put(0, 7);
        self.bytes
    }
}

#[test]
fn a_decoder_gets_every_pixel_back() {
    let mut seed = 1;
    for (width, height) in [(1, 1), (1, 50), (50, 1), (2, 9), (90, 90)] {
        for colours in [1, 3, 5000] {
            let colour = |_| (crate::world::next_random(&mut seed) % colours * 0x0103_0507) as u32;
            // The second half repeats the first, from far away.
            let half: Vec<Pixel> = (0..width * height).map(colour).map(u32::to_le_bytes).collect();
            let pixels = half.repeat(2);
            let decoded = image::load_from_memory(&encode(&pixels, width)).unwrap().into_rgba8();
            assert_eq!(decoded.dimensions(), (width, 2 * height));
            assert!(decoded.as_raw() == pixels.as_flattened(), "{width}x{height} in {colours} colours");
        }
    }
}
