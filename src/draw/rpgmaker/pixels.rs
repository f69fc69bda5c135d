//! Cuts, scales and pastes parts of images.

use image::{Rgba, RgbaImage};

use crate::draw::map::canvas::blend;
use crate::world::Point;

/// A copy of a rectangle of an image. What lies outside the image is clear.
pub fn cut(image: &RgbaImage, (left, top): (u32, u32), (width, height): (u32, u32)) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| image.get_pixel_checked(left + x, top + y).map_or(Rgba([0; 4]), |p| *p))
}

/// Each new pixel is the mean of those that it covers. Clear ones have no say in its colour, or edges would darken.
pub fn scaled(image: RgbaImage, scale: f64) -> RgbaImage {
    let (width, height) = image.dimensions();
    let side = |length: u32| ((f64::from(length) * scale).round() as u32).max(1);
    let size = (side(width), side(height));
    if size == (width, height) || image.is_empty() {
        return image;
    }
    let covered = |at: u32, old: u32, new: u32| {
        let edge = |at: u32| (u64::from(at) * u64::from(old) / u64::from(new)) as u32;
        edge(at)..edge(at + 1).max(edge(at) + 1)
    };
    RgbaImage::from_fn(size.0, size.1, |x, y| {
        let mut sum = [0_u64; 4];
        let mut count = 0;
        for row in covered(y, height, size.1) {
            for column in covered(x, width, size.0) {
                let [red, green, blue, opacity] = image.get_pixel(column, row).0.map(u64::from);
                sum = [sum[0] + red * opacity, sum[1] + green * opacity, sum[2] + blue * opacity, sum[3] + opacity];
                count += 1;
            }
        }
        let mean = |part: usize| (sum[part] / sum[3].max(1)) as u8;
        Rgba([mean(0), mean(1), mean(2), (sum[3] / count) as u8])
    })
}

/// Paints `part` over an image, with its top left corner at a pixel that may lie outside.
pub fn paste(image: &mut RgbaImage, part: &RgbaImage, corner: Point, opacity: u8) {
    let (left, top) = (corner.0.round() as i64, corner.1.round() as i64);
    let shown = |start: i64, length: u32, room: u32| start.max(0)..start.saturating_add(length.into()).min(room.into());
    for y in shown(top, part.height(), image.height()) {
        for x in shown(left, part.width(), image.width()) {
            let mut colour = part.get_pixel((x - left) as u32, (y - top) as u32).0;
            colour[3] = (u16::from(colour[3]) * u16::from(opacity) / 255) as u8;
            blend(image.get_pixel_mut(x as u32, y as u32), colour);
        }
    }
}
