//! Spreads colour under transparent pixels.
//!
//! Linear filtering mixes a pixel's colour with its neighbours', whatever their alpha. Next to transparent black, that
//! gives a dark fringe.

use super::picture::Pixel;

/// Gives each transparent pixel the colour of the nearest visible one, counting steps along rows and columns.
/// No alpha changes. `pixels` are rows of `width`.
pub fn bleed(pixels: &mut [Pixel], width: usize) {
    if pixels.iter().all(|pixel| pixel[3] != 0) {
        return;
    }
    let mut nearest: Vec<NearestColour> = pixels.iter().map(|&pixel| NearestColour::of(pixel)).collect();
    for row in nearest.chunks_exact_mut(width) {
        spread_along(row.iter_mut());
        spread_along(row.iter_mut().rev());
    }
    spread_across(nearest.chunks_exact_mut(width));
    spread_across(nearest.chunks_exact_mut(width).rev());
    for (pixel, source) in pixels.iter_mut().zip(nearest) {
        let [red, green, blue, _] = source.0.to_le_bytes();
        *pixel = [red, green, blue, pixel[3]];
    }
}

/// A colour in the three low bytes, and in the high one how far away its pixel is. So the lesser of two is the nearer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct NearestColour(u32);

impl NearestColour {
    /// Black, and so far that no colour spreads farther. One more step still fits the byte.
    const NONE: NearestColour = NearestColour(254 << 24);

    fn of([red, green, blue, alpha]: Pixel) -> NearestColour {
        if alpha == 0 { NearestColour::NONE } else { NearestColour(u32::from_le_bytes([red, green, blue, 0])) }
    }

    fn one_step_on(self) -> NearestColour {
        NearestColour(self.0 + (1 << 24))
    }
}

fn spread_along<'a>(row: impl Iterator<Item = &'a mut NearestColour>) {
    let mut previous = NearestColour::NONE;
    for source in row {
        *source = previous.one_step_on().min(*source);
        previous = *source;
    }
}

fn spread_across<'a>(mut rows: impl Iterator<Item = &'a mut [NearestColour]>) {
    let Some(mut previous) = rows.next() else { return };
    for row in rows {
        for (source, beside) in row.iter_mut().zip(previous.iter()) {
            *source = beside.one_step_on().min(*source);
        }
        previous = row;
    }
}

#[test]
fn a_transparent_pixel_takes_the_nearest_colour_and_stays_transparent() {
    let (red, blue) = (|alpha| [200, 0, 0, alpha], |alpha| [0, 0, 200, alpha]);
    let mut pixels = [[0; 4]; 10];
    pixels[0] = red(255);
    pixels[9] = blue(1);
    bleed(&mut pixels, 5);
    assert_eq!(pixels[..5], [red(255), red(0), red(0), blue(0), blue(0)]);
    assert_eq!(pixels[5..], [red(0), red(0), blue(0), blue(0), blue(1)]);
}
