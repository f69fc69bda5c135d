//! Trims a frame, and merges it with those that look the same.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};

use image::RgbaImage;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::bleed::bleed;
use super::index::Rotation;
use super::layout::Size;

pub type Pixel = [u8; 4];

/// The pixels of a trimmed frame, row by row. A wholly transparent pixel is all zeros, unless colour was bled into it.
#[derive(Debug, PartialEq, Eq)]
pub struct Picture {
    hash: u64,
    pub size: Size,
    pub pixels: Vec<Pixel>,
}

impl Picture {
    fn new(size: Size, pixels: Vec<Pixel>) -> Picture {
        Picture { hash: FxBuildHasher.hash_one((size, pixels.as_flattened())), size, pixels }
    }

    pub fn turned(&self, rotation: Rotation) -> Picture {
        let width = self.size.w as usize;
        let column = |x: usize| self.pixels[x..].iter().step_by(width);
        let mut pixels = Vec::with_capacity(self.pixels.len());
        for x in 0..width {
            match rotation {
                Rotation::Clockwise => pixels.extend(column(x).rev()),
                Rotation::Counterclockwise => pixels.extend(column(width - 1 - x)),
            }
        }
        Picture::new(self.size.turned(), pixels)
    }
}

impl Hash for Picture {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

/// Keeps one copy of each picture, so that memory follows the distinct frames.
#[derive(Default)]
pub struct Gallery(Mutex<FxHashSet<Arc<Picture>>>);

impl Gallery {
    pub fn keep(&self, view: View, bleeds: bool) -> Arc<Picture> {
        let mut pixels = Vec::with_capacity(view.size.area() as usize);
        for row in view.rows() {
            let cleaned = row
                .iter()
                .map(|&pixel| u32::from_le_bytes(pixel))
                .map(|pixel| if pixel >> 24 == 0 { 0 } else { pixel });
            pixels.extend(cleaned.map(u32::to_le_bytes));
        }
        if bleeds {
            bleed(&mut pixels, view.size.w as usize);
        }
        let picture = Picture::new(view.size, pixels);
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.get(&picture).cloned().unwrap_or_else(|| {
            let picture = Arc::new(picture);
            kept.insert(Arc::clone(&picture));
            picture
        })
    }
}

/// A rectangle of an image.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub image: &'a RgbaImage,
    pub x: u32,
    pub y: u32,
    pub size: Size,
}

impl<'a> View<'a> {
    pub fn whole(image: &'a RgbaImage) -> View<'a> {
        View { image, x: 0, y: 0, size: Size { w: image.width(), h: image.height() } }
    }

    fn rows(self) -> impl DoubleEndedIterator<Item = &'a [Pixel]> + ExactSizeIterator {
        let (pixels, width): (&[Pixel], _) = (self.image.as_raw().as_chunks().0, self.image.width() as usize);
        (self.y..self.y + self.size.h)
            .map(move |y| &pixels[y as usize * width + self.x as usize..][..self.size.w as usize])
    }

    pub fn to_image(self) -> RgbaImage {
        image::imageops::crop_imm(self.image, self.x, self.y, self.size.w, self.size.h).to_image()
    }

    /// The least rectangle around all that can be seen; `None` if nothing can.
    pub fn trimmed(self) -> Option<View<'a>> {
        // Without an early exit, this compiles to vector instructions.
        let shows = |row: &[Pixel]| row.iter().fold(0, |all, &pixel| all | u32::from_le_bytes(pixel)) >> 24 != 0;
        let (top, bottom) = (self.rows().position(shows)?, self.rows().rposition(shows)?);
        let (mut left, mut right) = (self.size.w as usize, 0);
        for row in self.rows().take(bottom + 1).skip(top) {
            if shows(&row[..left]) {
                left = row.iter().position(|pixel| pixel[3] != 0)?;
            }
            if shows(&row[right..]) {
                right = row.iter().rposition(|pixel| pixel[3] != 0)? + 1;
            }
        }
        let size = Size { w: (right - left) as u32, h: (bottom + 1 - top) as u32 };
        Some(View { x: self.x + left as u32, y: self.y + top as u32, size, ..self })
    }
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    #[test]
    fn trimming_keeps_the_faintest_pixel() {
        let mut image = RgbaImage::from_pixel(9, 7, Rgba([255, 0, 255, 0]));
        assert!(View::whole(&image).trimmed().is_none());
        image.put_pixel(6, 2, Rgba([0, 0, 0, 1]));
        image.put_pixel(3, 4, Rgba([9, 9, 9, 255]));
        let view = View::whole(&image).trimmed().unwrap();
        assert_eq!((view.x, view.y, view.size), (3, 2, Size { w: 4, h: 3 }));
    }

    #[test]
    fn frames_merge_if_they_differ_only_where_nothing_shows() {
        let image = |w, h, hidden| {
            RgbaImage::from_fn(w, h, |x, y| Rgba(if x + y == 0 { [1, 2, 3, 4] } else { [hidden, 0, 0, 0] }))
        };
        let gallery = Gallery::default();
        let [a, b, turned] =
            [image(2, 3, 0), image(2, 3, 99), image(3, 2, 0)].map(|image| gallery.keep(View::whole(&image), false));
        assert!(Arc::ptr_eq(&a, &b));
        assert!(!Arc::ptr_eq(&a, &turned));
    }
}
