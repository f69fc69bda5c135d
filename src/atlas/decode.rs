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
    pub fn run(self, each: impl FnMut(View)) -> Result<(), Box<Finding>> {
        self.run_scaled(1.0, each)
    }

    /// As [`Job::run`], with memory set aside for `each` to scale a frame.
    pub fn run_scaled(self, scale: f32, mut each: impl FnMut(View)) -> Result<(), Box<Finding>> {
        // Scaling holds the frame up to three times over, in four floats a pixel.
        let times = if scale == 1.0 { 1 } else { 8 * (scale * scale).ceil() as u64 };
        let _claim = Claim::wait_for(self.memory().saturating_mul(times));
        match self {
            Job::Image(file, cells) => {
                let image = &image::decode(file)?;
                let size = Size { w: cells.size.0, h: cells.size.1 };
                for (x, y) in cells.corners() {
                    each(View { image, x, y, size });
                }
                Ok(())
            }
            Job::Layered(layered) => aseprite::decode(layered, |image| each(View::whole(&image))),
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

struct Claims {
    /// Of [`DECODING_MEMORY`].
    bytes: u64,
    waiting_threads: usize,
}

static CLAIMS: Mutex<Claims> = Mutex::new(Claims { bytes: 0, waiting_threads: 0 });
static RELEASED: Condvar = Condvar::new();

/// So many bytes, until it is dropped.
struct Claim(u64);

impl Claim {
    /// A job that needs more than there is runs alone.
    fn wait_for(bytes: u64) -> Claim {
        let bytes = bytes.min(DECODING_MEMORY);
        let mut claims = CLAIMS.lock().unwrap_or_else(PoisonError::into_inner);
        claims.waiting_threads += 1;
        let is_full = |claims: &mut Claims| claims.bytes + bytes > DECODING_MEMORY;
        let mut claims = RELEASED.wait_while(claims, is_full).unwrap_or_else(PoisonError::into_inner);
        claims.waiting_threads -= 1;
        claims.bytes += bytes;
        Claim(bytes)
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let mut claims = CLAIMS.lock().unwrap_or_else(PoisonError::into_inner);
        claims.bytes -= self.0;
        if claims.waiting_threads > 0 {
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
