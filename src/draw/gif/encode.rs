//! Writes pictures as the frames of a GIF, storing only what changed since the one before.

use crate::engine::TICKS_A_SECOND;
use crate::output::SIGNATURE;
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use image::RgbaImage;

/// Browsers stretch a shorter delay, in hundredths of a second, to ten.
const SHORTEST_DELAY: u64 = 2;
/// The sampling of a frame with more than 256 colours: 1 is best, 30 is fastest.
const QUANTIZER_SPEED: i32 = 20;

pub struct Animation {
    encoder: Encoder<Vec<u8>>,
    zoom: u16,
    /// The newest picture, and its frame, whose delay grows until a picture differs.
    showing: Option<(RgbaImage, Frame<'static>)>,
    ticks: u64,
    hundredths_written: u64,
}

impl Animation {
    /// The size is that of the pictures, before the zoom; zoomed, it must fit 16 bits.
    pub fn new((width, height): (u16, u16), zoom: u16) -> Result<Animation, EncodingError> {
        let mut encoder = Encoder::new(Vec::new(), width * zoom, height * zoom, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        encoder.write_raw_extension(gif::Extension::Comment.into(), &[SIGNATURE.as_bytes()])?;
        Ok(Animation { encoder, zoom, showing: None, ticks: 0, hundredths_written: 0 })
    }

    /// Shows an opaque picture for some ticks.
    pub fn show(&mut self, picture: RgbaImage, ticks: u32) -> Result<(), EncodingError> {
        let before = self.showing.as_ref().map(|showing| &showing.0);
        if before != Some(&picture) {
            let frame = zoomed(changes(before, &picture), self.zoom);
            self.write_showing()?;
            self.showing = Some((picture, frame));
        }
        self.ticks += u64::from(ticks);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<u8>, EncodingError> {
        self.write_showing()?;
        self.encoder.into_inner()
    }

    fn write_showing(&mut self) -> Result<(), EncodingError> {
        let Some((_, mut frame)) = self.showing.take() else { return Ok(()) };
        // Each delay makes up for the rounding of those before it.
        let delay =
            (self.ticks * 100 / u64::from(TICKS_A_SECOND)).saturating_sub(self.hundredths_written).max(SHORTEST_DELAY);
        self.hundredths_written += delay;
        frame.delay = u16::try_from(delay).unwrap_or(u16::MAX);
        self.encoder.write_frame(&frame)
    }
}

/// The smallest rectangle that holds every changed pixel.
fn changes(before: Option<&RgbaImage>, after: &RgbaImage) -> Frame<'static> {
    let changed = |x, y| before.is_none_or(|before| before.get_pixel(x, y) != after.get_pixel(x, y));
    let (mut left, mut top, mut right, mut bottom, mut count) = (u32::MAX, u32::MAX, 0, 0, 0);
    for y in (0..after.height()).filter(|&y| before.is_none_or(|before| row(before, y) != row(after, y))) {
        for x in (0..after.width()).filter(|&x| changed(x, y)) {
            (left, top, right, bottom, count) = (left.min(x), top.min(y), right.max(x + 1), y + 1, count + 1);
        }
    }
    let (width, height) = (right - left, bottom - top);
    // When the camera moves, scattered holes would only break up the repeats that compress well.
    let leaves_holes = count * 4 < width * height;
    let mut patch = RgbaImage::from_fn(width, height, |x, y| {
        if leaves_holes && !changed(left + x, top + y) { [0; 4].into() } else { *after.get_pixel(left + x, top + y) }
    });
    let frame = Frame::from_rgba_speed(width as u16, height as u16, &mut patch, QUANTIZER_SPEED);
    Frame { left: left as u16, top: top as u16, dispose: DisposalMethod::Keep, ..frame }
}

fn row(picture: &RgbaImage, y: u32) -> &[u8] {
    let length = picture.width() as usize * 4;
    &picture.as_raw()[y as usize * length..][..length]
}

fn zoomed(frame: Frame<'static>, zoom: u16) -> Frame<'static> {
    let times = usize::from(zoom);
    let mut buffer = Vec::with_capacity(frame.buffer.len() * times * times);
    for row in frame.buffer.chunks(frame.width.into()) {
        let start = buffer.len();
        buffer.extend(row.iter().flat_map(|&colour| std::iter::repeat_n(colour, times)));
        (1..times).for_each(|_| buffer.extend_from_within(start..start + row.len() * times));
    }
    let [left, top, width, height] = [frame.left, frame.top, frame.width, frame.height].map(|length| length * zoom);
    Frame { left, top, width, height, buffer: buffer.into(), ..frame }
}

#[cfg(test)]
mod tests {
    use image::{AnimationDecoder, Rgba, codecs::gif::GifDecoder, imageops};

    use super::*;

    #[test]
    fn decodes_to_the_same_pictures_and_merges_repeats() {
        let first = RgbaImage::from_fn(9, 7, |x, y| Rgba([x as u8 * 20, y as u8 * 30, 0, 255]));
        let mut second = first.clone();
        second.put_pixel(1, 1, Rgba([0, 0, 0, 255]));
        second.put_pixel(7, 5, Rgba([9, 9, 9, 255]));
        let mut animation = Animation::new((9, 7), 3).unwrap();
        for (picture, ticks) in [(&first, 4), (&first, 4), (&second, 52)] {
            animation.show(picture.clone(), ticks).unwrap();
        }
        let bytes = std::io::Cursor::new(animation.finish().unwrap());
        let frames = GifDecoder::new(bytes).unwrap().into_frames().collect_frames().unwrap();
        let delays: Vec<_> = frames.iter().map(|frame| frame.delay().numer_denom_ms().0).collect();
        assert_eq!(delays, [130, 870]);
        assert_eq!(*frames[1].buffer(), imageops::resize(&second, 27, 21, imageops::Nearest));
    }
}
