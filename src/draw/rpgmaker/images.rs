//! Loads a game's images, and copies parts of them.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use image::{Rgba, RgbaImage};

use crate::diagnostic::{Findings, counted};
use crate::draw::map::canvas::blend;
use crate::import::image::{decode, read_header};
use crate::import::{Cache, Files};
use crate::world::Point;
use crate::world::rpgmaker::{Asset, Data};

/// Serves many maps, on many threads.
pub struct Images<'a> {
    pub data: &'a Data,
    files: &'a Files,
    sheets: Cache<Option<Arc<RgbaImage>>>,
    unread: Mutex<BTreeSet<String>>,
}

impl<'a> Images<'a> {
    pub fn new(data: &'a Data, files: &'a Files) -> Images<'a> {
        Images { data, files, sheets: Cache::default(), unread: Mutex::default() }
    }

    /// A sheet of tiles or characters, which is kept for later.
    pub fn sheet(&self, asset: &Asset) -> Option<Arc<RgbaImage>> {
        self.sheets.get(&path_of(asset), || self.load(asset).map(Arc::new))
    }

    /// `None` if it is missing, encrypted or damaged.
    pub fn load(&self, asset: &Asset) -> Option<RgbaImage> {
        let pixels = self.read(asset);
        if pixels.is_none() {
            self.unread.lock().unwrap_or_else(PoisonError::into_inner).insert(path_of(asset));
        }
        pixels
    }

    fn read(&self, asset: &Asset) -> Option<RgbaImage> {
        let system = self.files.sources().get(self.data.system.span.file)?;
        // The rules report a file that is missing, or is spelled with other capitals.
        let written = format!("../{}", path_of(asset));
        let name = self.files.locate(&system, &written, self.data.system.span, &mut Findings::default())?;
        decode(&read_header(&name, self.files.path(&name), system.id).ok()?).ok()
    }

    /// Tells of the images that were wanted so far, and could not be read.
    pub fn remark(&self) -> Option<String> {
        let unread = self.unread.lock().unwrap_or_else(PoisonError::into_inner);
        let count = counted(unread.len(), "image");
        let first = unread.first()?;
        Some(format!("Plain colours stand in for {count} (missing, encrypted or damaged), such as `{first}`."))
    }
}

fn path_of(asset: &Asset) -> String {
    format!("{}/{}.png", asset.folder, asset.name)
}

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
