//! Decodes a sprite's files and slices them into frames, within the memory limit.

use std::sync::{Condvar, Mutex, PoisonError};

use super::layout::Size;
use super::picture::View;
use crate::diagnostic::Finding;
use crate::import::image::DECODING_MEMORY;
use crate::import::{aseprite, image};
use crate::world::{Cells, ImageFile, Layered, SpriteSource};

/// One file to decode.
#[derive(Clone, Copy)]
pub enum Job<'a> {
    Image(&'a ImageFile, Cells),
    Layered(&'a Layered),
}

impl<'a> Job<'a> {
    pub fn whole(image: &'a ImageFile) -> Job<'a> {
        Job::Image(image, Cells::whole(image))
    }

    /// In the order of the frames.
    pub fn all_of(source: &'a SpriteSource) -> Vec<Job<'a>> {
        match source {
            SpriteSource::Sheet { image, .. } => {
                Vec::from_iter(source.cells().map(|cells| Job::Image(&image.value, cells)))
            }
            SpriteSource::Files(images) => images.value.iter().map(|image| Job::whole(image)).collect(),
            SpriteSource::Layered(layered) => vec![Job::Layered(layered)],
        }
    }

    /// Hands over each frame in turn. `each` must not use rayon, as other jobs may be waiting for this one's memory.
    pub fn run(self, mut each: impl FnMut(View)) -> Result<(), Box<Finding>> {
        let _claim = Claim::wait_for(self.memory());
        match self {
            Job::Image(file, cells) => {
                let (image, size) = (&image::decode(file)?, Size { w: cells.size.0, h: cells.size.1 });
                cells.corners().for_each(|(x, y)| each(View { image, x, y, size }));
                Ok(())
            }
            Job::Layered(layered) => aseprite::decode(layered, |image| {
                each(View { image: &image, x: 0, y: 0, size: Size { w: image.width(), h: image.height() } });
            }),
        }
    }

    fn memory(self) -> u64 {
        match self {
            // The pixels, and as much again for the file and for the decoder's own form of them.
            Job::Image(image, _) => u64::from(image.width) * u64::from(image.height) * 8,
            Job::Layered(layered) => layered.memory,
        }
    }
}

/// The bytes of [`DECODING_MEMORY`] that are claimed, and how many threads wait for some.
static CLAIMED: Mutex<(u64, usize)> = Mutex::new((0, 0));
static RELEASED: Condvar = Condvar::new();

struct Claim(u64);

impl Claim {
    /// A job that needs more than there is runs alone.
    fn wait_for(bytes: u64) -> Claim {
        let bytes = bytes.min(DECODING_MEMORY);
        let mut state = CLAIMED.lock().unwrap_or_else(PoisonError::into_inner);
        state.1 += 1;
        let is_full = |state: &mut (u64, usize)| state.0 + bytes > DECODING_MEMORY;
        let mut state = RELEASED.wait_while(state, is_full).unwrap_or_else(PoisonError::into_inner);
        *state = (state.0 + bytes, state.1 - 1);
        Claim(bytes)
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let mut state = CLAIMED.lock().unwrap_or_else(PoisonError::into_inner);
        state.0 -= self.0;
        if state.1 > 0 {
            RELEASED.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn large_jobs_take_turns() {
        let running = AtomicUsize::new(0);
        std::thread::scope(|scope| {
            for bytes in [DECODING_MEMORY / 2 + 1, DECODING_MEMORY, u64::MAX].repeat(3) {
                let running = &running;
                scope.spawn(move || {
                    let _claim = Claim::wait_for(bytes);
                    assert_eq!(running.fetch_add(1, Ordering::SeqCst), 0);
                    std::thread::sleep(std::time::Duration::from_millis(2));
                    running.fetch_sub(1, Ordering::SeqCst);
                });
            }
        });
    }
}
