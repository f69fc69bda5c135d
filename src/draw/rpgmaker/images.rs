//! Loads a game's images.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use image::RgbaImage;

use crate::diagnostic::{Findings, counted};
use crate::import::image::{decode, read_header};
use crate::import::{Cache, Files};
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
