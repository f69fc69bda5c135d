//! Parses a layer's comma-separated numbers, which are most of the bytes of most games.

use std::ops::Range;

use crate::world::{Gid, Runs};

/// `Err` holds the place of what is not a number.
pub fn parse(text: &str) -> Result<Runs, Range<usize>> {
    let bytes = text.as_bytes().trim_ascii_end();
    let mut runs = Runs::default();
    let mut at = 0;
    while at < bytes.len() {
        let start = at;
        let value = entry(bytes, &mut at).ok_or_else(|| word_at(text, start))?;
        // Neighbours are mostly alike, and it is far quicker to compare their text than to parse it.
        let length = at - start;
        let same = common_start(&bytes[start..], &bytes[at..]);
        let repeats = if same < length { 0 } else { same as u32 / length as u32 };
        at += repeats as usize * length;
        runs.push(Gid(value), 1 + repeats);
    }
    Ok(runs)
}

/// Moves past one number and its comma. Some exporters write a flipped tile as a negative number, or add `.0`.
#[inline]
fn entry(bytes: &[u8], at: &mut usize) -> Option<u32> {
    const MOST_DIGITS: usize = 10;
    let mut rest = bytes[*at..].trim_ascii_start();
    let is_negative = rest.first() == Some(&b'-');
    rest = &rest[is_negative.into()..];
    let mut value = 0u64;
    let mut digits = 0;
    while let Some(digit @ b'0'..=b'9') = rest.get(digits).filter(|_| digits < MOST_DIGITS) {
        value = value * 10 + u64::from(digit - b'0');
        digits += 1;
    }
    rest = match &rest[digits..] {
        [b',', rest @ ..] => rest,
        [] | [b'.', b'0'] => &[],
        other => other.strip_prefix(b".0").unwrap_or(other).trim_ascii_start().strip_prefix(b",")?,
    };
    *at = bytes.len() - rest.len();
    let value = u32::try_from(value).ok().filter(|_| digits > 0)?;
    Some(if is_negative { value.wrapping_neg() } else { value })
}

/// How many bytes at their starts are the same, give or take the last few of the text.
#[inline]
fn common_start(a: &[u8], b: &[u8]) -> usize {
    let mut same = 0;
    for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        let difference = u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b);
        if difference != 0 {
            return same + difference.trailing_zeros() as usize / 8;
        }
        same += 8;
    }
    same
}

#[cold]
fn word_at(text: &str, at: usize) -> Range<usize> {
    const LONGEST: usize = 24;
    let rest = text[at..].trim_ascii_start();
    let word = rest[..rest.floor_char_boundary(LONGEST)].split(',').next().unwrap_or_default().trim_ascii_end();
    text.len() - rest.len()..text.len() - rest.len() + word.len()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_fault_is_located() {
        assert_eq!(parse("1,\n 2x,3"), Err(4..6));
        assert_eq!(parse("1,,3"), Err(2..2));
        assert_eq!(parse("1 2"), Err(0..3));
        assert_eq!(parse("4294967296"), Err(0..10));
        assert_eq!((parse("1.0, 2.0 ,3.0"), parse("1.05,2")), (Ok(Runs::from_iter([1, 2, 3])), Err(0..4)));
        assert_eq!(parse("-2147483647, 2 ,\n"), Ok(Runs::from_iter([0x8000_0001, 2])));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn skipping_repeats_changes_nothing(
            runs in prop::collection::vec((prop::sample::select(&[0, 1, 10, 11, 111, u32::MAX]), 1..20usize), 0..20),
            comma in prop::sample::select(&[",", ", ", ",\r\n"]),
        ) {
            let cells: Vec<u32> = runs.into_iter().flat_map(|(value, count)| vec![value; count]).collect();
            let text = cells.iter().map(u32::to_string).collect::<Vec<_>>().join(comma);
            prop_assert_eq!(parse(&text), Ok(Runs::from_iter(cells)));
        }
    }
}
