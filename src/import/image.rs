//! Reads images: the header for a size, or all of it for pixels.

use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::PathBuf;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbaImage};

use super::aseprite;
use super::files::{LARGEST_FILE, open_limited, read_limited};
use super::text::{LFS_HELP, LFS_POINTER};
use crate::diagnostic::{Code, FileId, Finding, Span};
use crate::world::ImageFile;

/// The most pixels that a side of an image may have.
pub const LONGEST_SIDE: u32 = 16_384;

/// The most bytes that the images which are being decoded may take together.
pub const DECODING_MEMORY: u64 = 2 << 30;

/// `Err(None)` for a format that editors take but this tool does not read, such as SVG: no fault, and no size.
pub fn read_header(name: &str, path: PathBuf, file: FileId) -> Result<ImageFile, Option<Box<Finding>>> {
    let mut image = ImageFile { name: name.to_owned(), path, file, width: 0, height: 0 };
    let mut head = Vec::with_capacity(64);
    let opened = open_limited(&image.path).and_then(|(file, _)| (&file).take(64).read_to_end(&mut head).map(|_| file));
    let opened = opened.map_err(|error| fault(&image, &head, &error.into()))?;
    (image.width, image.height) = match quick_size(&head).or_else(|| aseprite::canvas_size(&head)) {
        Some(size) => size,
        None => match slow_size(&image, opened) {
            Err(ImageError::Unsupported(_)) if !is_meant_to_be_readable(&image, &head) => return Err(None),
            size => size.map_err(|error| fault(&image, &head, &error))?,
        },
    };
    if image.width.max(image.height) > LONGEST_SIDE {
        let message =
            format!("`{name}` is {}x{} pixels, and a side may have {LONGEST_SIDE} at most", image.width, image.height);
        return Err(Some(Box::new(Finding::with_help(
            Code::FileLimit,
            Span::whole_file(file),
            message,
            "split it into smaller images",
        ))));
    }
    Ok(image)
}

/// The size from a PNG's first chunk.
fn quick_size(head: &[u8]) -> Option<(u32, u32)> {
    let (&[width, height, ..], _) = head.strip_prefix(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")?.as_chunks() else {
        return None;
    };
    Some((u32::from_be_bytes(width), u32::from_be_bytes(height))).filter(|&(width, height)| width > 0 && height > 0)
}

fn slow_size(image: &ImageFile, mut file: std::fs::File) -> Result<(u32, u32), ImageError> {
    file.rewind()?;
    reader(image, BufReader::new(file))?.into_dimensions()
}

fn is_meant_to_be_readable(image: &ImageFile, head: &[u8]) -> bool {
    head.is_empty()
        || head.starts_with(LFS_POINTER.as_bytes())
        || ImageFormat::from_path(&image.path).is_ok_and(|format| format.reading_enabled())
}

/// The content decides the format, and the ending only where the content does not say.
fn reader<R: io::BufRead + Seek>(image: &ImageFile, bytes: R) -> io::Result<ImageReader<R>> {
    let mut reader = ImageReader::new(bytes);
    if let Ok(format) = ImageFormat::from_path(&image.path) {
        reader.set_format(format);
    }
    // The header's size has been checked against this tool's own limit.
    reader.no_limits();
    reader.with_guessed_format()
}

pub fn read_bytes(image: &ImageFile) -> Result<Vec<u8>, Box<Finding>> {
    read_limited(&image.path).map_err(|error| fault(image, &[], &error.into()))
}

/// All of an image's pixels, as 8-bit RGBA. It has the size that its header gave.
pub fn decode(image: &ImageFile) -> Result<RgbaImage, Box<Finding>> {
    let bytes = read_bytes(image)?;
    if aseprite::canvas_size(&bytes).is_some() {
        return aseprite::first_frame(image, &bytes);
    }
    let decoded = if quick_size(&bytes).is_some() { decode_png(image, &bytes) } else { decode_any(image, &bytes) };
    decoded.map_err(|error| fault(image, &bytes, &error))
}

fn expect_size(image: &ImageFile, size: (u32, u32)) -> io::Result<()> {
    if size == (image.width, image.height) {
        Ok(())
    } else {
        Err(io::Error::other("it changed while it was being read"))
    }
}

fn decode_any(image: &ImageFile, bytes: &[u8]) -> Result<RgbaImage, ImageError> {
    let mut decoder = reader(image, Cursor::new(bytes))?.into_decoder()?;
    expect_size(image, decoder.dimensions())?;
    // A GIF's frame may claim any size, whatever its header says.
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(2 * decoder.total_bytes() + LARGEST_FILE / 4);
    decoder.set_limits(limits)?;
    DynamicImage::from_decoder(decoder).map(DynamicImage::into_rgba8)
}

/// Decodes straight to four bytes a pixel, and skips the chunks that only describe the image.
fn decode_png(image: &ImageFile, bytes: &[u8]) -> Result<RgbaImage, ImageError> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let as_io = |error| match error {
        png::DecodingError::IoError(error) => error,
        error => io::Error::other(error),
    };
    let mut reader = decoder.read_info().map_err(as_io)?;
    expect_size(image, reader.info().size())?;
    const BEST_DEFLATION: usize = 1032;
    if reader.info().raw_bytes() / BEST_DEFLATION > bytes.len() {
        return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
    }
    let mut pixels = RgbaImage::new(image.width, image.height);
    let frame = reader.next_frame(&mut pixels).map_err(as_io)?;
    expect_size(image, (frame.width, frame.height))?;
    if frame.color_type == png::ColorType::GrayscaleAlpha {
        let bytes: &mut [u8] = &mut pixels;
        // From the end, so that no pixel is overwritten before it is read.
        for at in (0..bytes.len() / 4).rev() {
            let grey = bytes[2 * at];
            let alpha = bytes[2 * at + 1];
            bytes[4 * at..4 * at + 4].copy_from_slice(&[grey, grey, grey, alpha]);
        }
    }
    Ok(pixels)
}

/// A decoder's own words, less its dump of the chunk at fault.
fn plainly(error: &ImageError) -> String {
    let text = error.to_string();
    match (text.contains("ChunkType"), text.contains("CRC")) {
        (true, true) => "it is damaged, as its checksum does not match".to_owned(),
        (true, false) => "it is damaged, as a chunk has a wrong name, length or place".to_owned(),
        (false, _) => text,
    }
}

fn fault(image: &ImageFile, head: &[u8], error: &ImageError) -> Box<Finding> {
    let restore = "export it again, or restore it from version control";
    let io_kind = if let ImageError::IoError(error) = error { Some(error.kind()) } else { None };
    let (code, cause, help) = match io_kind {
        _ if head.starts_with(LFS_POINTER.as_bytes()) => {
            (Code::FileSyntax, "is a Git LFS pointer, not an image".to_owned(), LFS_HELP)
        }
        _ if matches!(error, ImageError::Limits(_)) => {
            (Code::FileLimit, "holds a frame that is far larger than the image".to_owned(), restore)
        }
        Some(io::ErrorKind::FileTooLarge) => {
            (Code::FileLimit, format!("cannot be read: {error}"), "split it into smaller images")
        }
        Some(io::ErrorKind::NotFound) => {
            (Code::FileMissing, "does not exist".to_owned(), "if it is a link, mend or delete it")
        }
        Some(io::ErrorKind::UnexpectedEof) | None if head.is_empty() => {
            (Code::FileSyntax, "is empty".to_owned(), restore)
        }
        Some(io::ErrorKind::UnexpectedEof) => {
            (Code::FileSyntax, "is truncated: it ends before its pixels do".to_owned(), restore)
        }
        _ => (Code::FileSyntax, format!("cannot be read as an image: {}", plainly(error)), restore),
    };
    Box::new(Finding::with_help(code, Span::whole_file(image.file), format!("`{}` {cause}", image.name), help))
}
