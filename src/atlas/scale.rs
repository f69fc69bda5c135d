//! Scales one frame, by itself, so that its neighbours on a sheet cannot leak into it.

use std::sync::LazyLock;

use image::imageops::{self, FilterType};
use image::{Rgba, Rgba32FImage, RgbaImage};

use super::layout::Size;
use super::picture::View;

/// A length or a place in a frame, once that is scaled.
pub fn scaled(pixels: impl Into<f64>, scale: f32) -> f64 {
    (pixels.into() * f64::from(scale)).round()
}

pub fn scaled_size(size: Size, scale: f32) -> Size {
    Size { w: (scaled(size.w, scale) as u32).max(1), h: (scaled(size.h, scale) as u32).max(1) }
}

/// Each pixel takes the source's pixel under its centre.
pub fn nearest(view: View, size: Size) -> RgbaImage {
    let under =
        |at: u32, length: u32, source: u32| (u64::from(2 * at + 1) * u64::from(source) / u64::from(2 * length)) as u32;
    RgbaImage::from_fn(size.w, size.h, |x, y| {
        view.image[(view.x + under(x, size.w, view.size.w), view.y + under(y, size.h, view.size.h))]
    })
}

/// Catmull-Rom, in linear light so that detail does not darken, and with each colour weighed by its alpha so that
/// transparent pixels add none.
pub fn smooth(view: View, size: Size) -> RgbaImage {
    let light = Rgba32FImage::from_fn(view.size.w, view.size.h, |x, y| {
        let [red, green, blue, alpha] = view.image[(view.x + x, view.y + y)].0;
        let alpha = f32::from(alpha) / 255.0;
        let weighed = |value: u8| LIGHT[usize::from(value)] * alpha;
        Rgba([weighed(red), weighed(green), weighed(blue), alpha].map(|value| value * HEADROOM))
    });
    let light = imageops::resize(&light, size.w, size.h, FilterType::CatmullRom);
    RgbaImage::from_fn(size.w, size.h, |x, y| {
        let [red, green, blue, alpha] = light[(x, y)].0;
        match (alpha / HEADROOM * 255.0).round() as u8 {
            0 => Rgba([0; 4]),
            opacity => Rgba([stored(red / alpha), stored(green / alpha), stored(blue / alpha), opacity]),
        }
    })
}

/// The filter overshoots at an edge, and `resize` cuts values off at 1. An alpha that was cut would brighten its colour.
const HEADROOM: f32 = 0.5;

/// The light of each sRGB value, from 0 to 1. `libm` gives the same bits on every system.
static LIGHT: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|value| match value as f32 / 255.0 {
        value if value <= 0.04045 => value / 12.92,
        value => libm::powf((value + 0.055) / 1.055, 2.4),
    })
});

/// The sRGB value whose light is nearest.
fn stored(light: f32) -> u8 {
    let above = LIGHT.partition_point(|&known| known < light).clamp(1, 255);
    let is_below_nearer = light - LIGHT[above - 1] < LIGHT[above] - light;
    (above - usize::from(is_below_nearer)) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn black_and_white_blend_to_the_grey_of_half_the_light() {
        let board = RgbaImage::from_fn(2, 2, |x, y| Rgba(if x == y { [0, 0, 0, 255] } else { [255; 4] }));
        assert_eq!(smooth(View::whole(&board), Size { w: 1, h: 1 })[(0, 0)].0, [188, 188, 188, 255]);
    }

    #[test]
    fn the_colour_of_a_transparent_pixel_does_not_leak() {
        let image = RgbaImage::from_fn(8, 1, |x, _| Rgba(if x < 4 { [200, 90, 10, 255] } else { [0, 255, 0, 0] }));
        let large = smooth(View::whole(&image), Size { w: 16, h: 2 });
        assert!(large.pixels().any(|pixel| (1..255).contains(&pixel[3])));
        assert!(large.pixels().all(|pixel| pixel[3] == 0 || pixel.0[..3] == [200, 90, 10]));
    }
}
