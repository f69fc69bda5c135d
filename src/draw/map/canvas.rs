//! Plain shapes and a few signs, drawn onto an image.

use std::ops::Range;

use image::{Rgba, RgbaImage};

use crate::world::Point;
use crate::world::box_around;

pub type Colour = [u8; 4];

/// Paints `over` onto a pixel, which may itself be translucent.
#[inline]
pub fn blend(pixel: &mut Rgba<u8>, over: Colour) {
    match over[3] {
        0 => {}
        255 => pixel.0 = over,
        opacity => {
            let (top, below) = (u32::from(opacity) * 255, u32::from(pixel[3]) * u32::from(255 - opacity));
            for part in 0..3 {
                pixel[part] = ((u32::from(over[part]) * top + u32::from(pixel[part]) * below) / (top + below)) as u8;
            }
            pixel[3] = ((top + below) / 255) as u8;
        }
    }
}

/// The columns and rows of the image whose centres lie between two corners.
pub fn pixels_between(image: &RgbaImage, low: Point, high: Point) -> (Range<u32>, Range<u32>) {
    let range = |low: f64, high: f64, size: u32| (low - 0.5).ceil() as u32..((high - 0.5).ceil() as u32).min(size);
    (range(low.0, high.0, image.width()), range(low.1, high.1, image.height()))
}

/// Asks for the colour at the centre of each pixel between two corners.
fn shade(image: &mut RgbaImage, low: Point, high: Point, colour: impl Fn(Point) -> Option<Colour>) {
    let (columns, rows) = pixels_between(image, low, high);
    for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
        if let Some(colour) = colour((f64::from(x) + 0.5, f64::from(y) + 0.5)) {
            blend(image.get_pixel_mut(x, y), colour);
        }
    }
}

/// A rectangle between two corners.
pub fn fill(image: &mut RgbaImage, low: Point, high: Point, colour: Colour) {
    shade(image, low, high, |_| Some(colour));
}

/// A faintly filled shape with a border, whose corners run clockwise.
pub fn frame(image: &mut RgbaImage, corners: [Point; 4], border: f64, colour: Colour) {
    let depth = |(x, y): Point| {
        let from_side = |side: usize| {
            let (a, b) = (corners[side], corners[(side + 1) % 4]);
            let (across, down) = (b.0 - a.0, b.1 - a.1);
            (across * (y - a.1) - down * (x - a.0)) / (across * across + down * down).sqrt()
        };
        (0..4).map(from_side).fold(f64::INFINITY, f64::min)
    };
    let (low, high) = box_around(corners);
    let faint = [colour[0], colour[1], colour[2], 60];
    shade(image, low, high, |point| {
        Some(depth(point)).filter(|&depth| depth >= 0.0).map(|depth| if depth < border { colour } else { faint })
    });
}

/// A ring between two radii; with an inner one of 0, a disc.
pub fn ring(image: &mut RgbaImage, (x, y): Point, radii: Range<f64>, colour: Colour) {
    let distance = |point: Point| ((point.0 - x).powi(2) + (point.1 - y).powi(2)).sqrt();
    let (low, high) = ((x - radii.end, y - radii.end), (x + radii.end, y + radii.end));
    shade(image, low, high, |point| radii.contains(&distance(point)).then_some(colour));
}

/// Three dots across and five down: one octal digit a row.
fn glyph(sign: char) -> u16 {
    const DIGITS: [u16; 10] =
        [0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717];
    match sign {
        '0'..='9' => DIGITS[sign as usize - '0' as usize],
        'B' => 0o65656,
        'C' => 0o34443,
        'D' => 0o65556,
        'N' => 0o65555,
        'P' => 0o65644,
        'S' => 0o34216,
        'T' => 0o72222,
        'W' => 0o55775,
        '=' => 0o07070,
        ',' => 0o00024,
        '^' => 0o02750,
        'v' => 0o05720,
        '<' => 0o13631,
        '>' => 0o46364,
        _ => 0,
    }
}

/// Half the width and height of a [`label`].
pub fn label_reach(text: &str, dot: f64) -> Point {
    ((text.len() as f64 * 4.0 + 1.0) * dot / 2.0, 3.5 * dot)
}

/// Text on a plate, around `centre`. `dot` is the side of each of a sign's dots.
pub fn label(image: &mut RgbaImage, centre: Point, text: &str, dot: f64, ink: Colour, plate: Colour) {
    let reach = label_reach(text, dot);
    let low = ((centre.0 - reach.0).round(), (centre.1 - reach.1).round());
    let is_ink = |(x, y): Point| {
        let column = (((x - low.0) / dot) as usize).checked_sub(1)?;
        let row = (((y - low.1) / dot) as usize).checked_sub(1).filter(|&row| row < 5 && column % 4 < 3)?;
        Some(glyph(text.chars().nth(column / 4)?) >> (14 - row * 3 - column % 4) & 1 == 1)
    };
    let high = (low.0 + 2.0 * reach.0, low.1 + 2.0 * reach.1);
    shade(image, low, high, |point| Some(if is_ink(point) == Some(true) { ink } else { plate }));
}
